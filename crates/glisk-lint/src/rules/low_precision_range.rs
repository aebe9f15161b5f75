use glisk_ops::Kind;
use glisk_sema::{Builtin, BuiltinVariable, ExprId, ExprKind, Precision};
use rustc_hash::FxHashSet;

use crate::context::{Context, Findings};
use crate::tree::{any_part, kind_of};

rule! {
    /// In GLSL ES, a value needs more than its `mediump` or `lowp` gives: a position or a depth, a `lowp` texture
    /// coordinate or counter, or a number past the guaranteed range, which is 16,384 for a `mediump float` and 2 for a
    /// `lowp` one. Desktop GPUs ignore precision, so this shows only on phones. Declare that variable `highp`.
    LOW_PRECISION_RANGE = "low-precision-range"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    let is_low = |precision: Option<Precision>| precision.filter(|&it| it < Precision::High);
    if !module.version.is_es()
        || !module
            .variables
            .items()
            .iter()
            .any(|it| is_low(it.qualifiers.precision).is_some() && it.ty.numeric().is_some())
    {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut report = |expr: ExprId, precision: Precision, what: String| {
        // One warning for each variable is enough.
        let first = module.root_variable(crate::tree::first_part(module, expr));
        if first.is_none_or(|variable| seen.insert(variable)) {
            found
                .report(cx.span(expr), format!("{what} is too much for `{precision}`"))
                .help("declare its variables `highp`");
        }
    };
    for (expr, kind) in cx.operations() {
        match kind {
            ExprKind::Assign { target, value, .. } if let Some(what) = exact_output(cx, target) => {
                let is_narrow_variable = |part: ExprId| {
                    matches!(module[part].kind, ExprKind::Variable(_))
                        && module[part].ty.numeric().is_some()
                        && is_low(module[part].precision).is_some()
                };
                let is_narrow =
                    |part| cx.input(part).is_some_and(|it| it.builtin.is_none()) && is_narrow_variable(part);
                if let Some(precision) =
                    is_low(module[value].precision).or(any_part(module, value, &is_narrow).then_some(Precision::Medium))
                {
                    report(value, precision, what.into());
                }
            }
            ExprKind::Builtin { function: Builtin::Texture(_), args, .. }
                if module[module[args][1]].precision == Some(Precision::Low) =>
            {
                report(module[args][1], Precision::Low, "a texture coordinate".into());
            }
            ExprKind::Binary { left, right, .. } | ExprKind::Assign { target: left, value: right, .. } => {
                let precision = if matches!(kind, ExprKind::Binary { .. }) {
                    module[left].precision.max(module[right].precision)
                } else {
                    module[left].precision
                };
                if let Some((precision, number)) =
                    is_low(precision).and_then(|it| Some((it, excess(cx, [left, right], it)?)))
                {
                    report(expr, precision, format!("the value {number}"));
                }
            }
            _ => {}
        }
    }
}

/// What an output that needs full precision is.
fn exact_output(cx: &Context, target: ExprId) -> Option<&'static str> {
    match cx.module[cx.module.root_variable(target)?].builtin? {
        BuiltinVariable::Position => Some("a position"),
        BuiltinVariable::FragDepth => Some("a depth"),
        _ => None,
    }
}

/// A value that one of `operands` reaches, and `precision` need not hold (GLSL ES 3.20, Range and Precision).
fn excess(cx: &Context, operands: [ExprId; 2], precision: Precision) -> Option<f32> {
    operands.into_iter().find_map(|operand| {
        let limit = match (kind_of(cx.module[operand].ty)?, precision) {
            (Kind::Float, Precision::Low) => 2.0,
            (Kind::Float, _) => 16384.0,
            (Kind::Int, Precision::Low) => 256.0,
            (Kind::Int, _) => 32768.0,
            (_, Precision::Low) => 512.0,
            _ => 65536.0,
        };
        let size = cx.range(operand).abs();
        (size.high.reached && size.high.at > limit).then_some(size.high.at)
    })
}
