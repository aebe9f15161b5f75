//! The ranges that operators and built-in functions give.

use std::f32::consts::{FRAC_PI_2, PI};

use glisk_ops::{Formula, Kind, Operator};
use glisk_sema::{Builtin, ExprId, ExprKind, Module, Type};

use super::{Inputs, Range, Value};
use crate::tree::{kind_of, same, width};

/// The value of an expression without side effects or branches, from the `values` of its operands.
pub fn evaluate(module: &Module, values: &[Value], expr: ExprId) -> Value {
    let of = |operand: ExprId| &values[operand.index()];
    let (kind, ty) = (module[expr].kind, module[expr].ty);
    let mut value = Value::unknown(Inputs::NONE);
    for operand in module.operands(expr) {
        value.inputs |= of(operand).inputs;
        value.tested |= of(operand).tested;
        value.history = value.history.max(of(operand).history);
    }
    if width(ty).is_none() {
        return value;
    }
    let hull = |operand: ExprId| width(module[operand].ty).map_or(Range::ANY, |count| of(operand).hull(count));
    value.ranges = match kind {
        ExprKind::Swizzle { base, swizzle } => each(ty, |at| of(base).ranges[usize::from(swizzle.components()[at])]),
        ExprKind::Index { base, .. } => [hull(base).blurred(); 4],
        ExprKind::Convert(operand) | ExprKind::Plus(operand) => each(ty, |at| of(operand).ranges[at]),
        ExprKind::Negate(operand) => each(ty, |at| -of(operand).ranges[at]),
        ExprKind::Length(_) => [Range::NOT_NEGATIVE; 4],
        ExprKind::Construct(args) => {
            let parts = module[args].iter().flat_map(|&arg| match width(module[arg].ty) {
                Some(count) => &of(arg).ranges[..count],
                None => &[Range::ANY; 4],
            });
            let mut parts = parts.copied();
            let mut last = Range::ANY;
            each(ty, |_| {
                last = parts.next().unwrap_or(last);
                last
            })
        }
        ExprKind::Binary { op: Operator::Mul, left, right } if same(module, left, right) => {
            each(ty, |at| of(left).ranges[at].abs().rising(|x| x * x))
        }
        ExprKind::Binary { op, left, right } | ExprKind::Assign { op: Some(op), target: left, value: right } => {
            each(ty, |at| operator(op, of(left).ranges[at], of(right).ranges[at]))
        }
        ExprKind::Builtin { function: Builtin::Formula(Formula::Dot), args, .. } => {
            let [a, b] = [module[args][0], module[args][1]];
            [match () {
                _ if same(module, a, b) || hull(a).low.at >= 0.0 && hull(b).low.at >= 0.0 => Range::NOT_NEGATIVE,
                _ if of(a).unit && of(b).unit => Range::spanning(-1.0, 1.0),
                _ => Range::ANY,
            }; 4]
        }
        ExprKind::Builtin { function: Builtin::Formula(function), args, .. } => {
            let args = &module[args];
            each(ty, |at| formula(function, args.len(), |index| of(args[index]).ranges[at]))
        }
        ExprKind::Builtin { function: Builtin::Size, .. } => [Range::NOT_NEGATIVE; 4],
        ExprKind::Builtin { function: Builtin::Derivative(glisk_sema::Axis::Width, _), .. } => [Range::NOT_NEGATIVE; 4],
        _ => value.ranges,
    };
    value.unit = match kind {
        ExprKind::Negate(operand) => of(operand).unit,
        ExprKind::Builtin { function: Builtin::Formula(Formula::Normalize), .. } => true,
        ExprKind::Builtin { function: Builtin::Formula(Formula::Reflect), args, .. } => {
            module[args].iter().all(|&arg| of(arg).unit)
        }
        _ => false,
    };
    value
}

/// Computes each component, and keeps the result to what `ty` can hold.
pub fn each(ty: Type, mut component: impl FnMut(usize) -> Range) -> [Range; 4] {
    /// Past this an integer may have wrapped, and an `f32` no longer holds it exactly.
    const EXACT: f32 = (1 << 24) as f32;
    let kind = kind_of(ty);
    let mut fitted = |index| {
        let range: Range = component(index);
        match kind {
            Some(Kind::Float | Kind::Double) => range,
            Some(Kind::Bool) | None => Range::ANY,
            Some(Kind::Uint | Kind::Uint64) if !range.is_within(0.0, EXACT) => Range::NOT_NEGATIVE,
            _ if range.goes_above(EXACT) || range.goes_below(-EXACT) => Range::ANY,
            _ => range.rising(f32::trunc),
        }
    };
    let mut ranges = [fitted(0); 4];
    (1..width(ty).unwrap_or(1)).for_each(|index| ranges[index] = fitted(index));
    ranges
}

pub fn operator(op: Operator, a: Range, b: Range) -> Range {
    match op {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mul => a * b,
        Operator::Div => a / b,
        Operator::Rem if a.low.at >= 0.0 && a.high.at < b.low.at => a,
        Operator::Rem if a.low.at >= 0.0 && a.low.reached && a.high.reached && b.constant().is_some() => {
            let last = b.high.at - 1.0;
            if a.high.at - a.low.at >= last { Range::spanning(0.0, last) } else { Range::within(0.0, last) }
        }
        Operator::Rem => {
            Range::within(if a.low.at >= 0.0 { 0.0 } else { 1.0 - b.abs().high.at }, b.abs().high.at - 1.0)
        }
        Operator::And if b.low.at >= 0.0 => Range::within(0.0, b.high.at),
        Operator::And | Operator::Shr if a.low.at >= 0.0 => Range::within(0.0, a.high.at),
        _ => Range::ANY,
    }
}

fn formula(function: Formula, count: usize, arg: impl Fn(usize) -> Range) -> Range {
    let x = arg(0);
    match function {
        Formula::Sin | Formula::Cos if x.high.at - x.low.at < 2.0 * PI => Range::within(-1.0, 1.0),
        Formula::Sin | Formula::Cos => Range::spanning(-1.0, 1.0),
        Formula::Normalize | Formula::Tanh | Formula::Sign if x.low.at >= 0.0 => Range::within(0.0, 1.0),
        Formula::Normalize | Formula::Tanh | Formula::Sign => Range::within(-1.0, 1.0),
        Formula::Atan if count == 2 => Range::within(-PI, PI),
        Formula::Atan | Formula::Asin => Range::within(-FRAC_PI_2, FRAC_PI_2),
        Formula::Acos => Range::within(0.0, PI),
        Formula::Fract => Range::spanning(0.0, 1f32.next_down()),
        Formula::Step | Formula::Smoothstep => Range::within(0.0, 1.0),
        Formula::Mod if arg(1).low.at >= 0.0 => Range::within(0.0, arg(1).high.at.next_down()),
        Formula::Abs => x.abs(),
        Formula::Floor => x.rising(f32::floor),
        Formula::Ceil => x.rising(f32::ceil),
        Formula::Trunc => x.rising(f32::trunc),
        Formula::Round | Formula::RoundEven => x.rising(f32::round_ties_even),
        Formula::Radians => x.rising(f32::to_radians),
        Formula::Sqrt => x.at_least(0.0).rising(f32::sqrt).at_least(0.0),
        Formula::Min => x.min(arg(1)),
        Formula::Max => x.max(arg(1)),
        Formula::Clamp => x.max(arg(1)).min(arg(2)),
        Formula::Mix if arg(2).is_within(0.0, 1.0) => x.join(arg(1)).blurred(),
        Formula::Pow if x.is_within(0.0, 1.0) && arg(1).low.at >= 0.0 => Range::within(0.0, 1.0),
        Formula::Exp | Formula::Exp2 if x.high.at <= 0.0 => Range::within(0.0, 1.0),
        Formula::Pow | Formula::Exp | Formula::Exp2 | Formula::InverseSqrt | Formula::Length | Formula::Distance => {
            Range::NOT_NEGATIVE
        }
        _ => Range::ANY,
    }
}
