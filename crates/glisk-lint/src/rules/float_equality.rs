use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, ExprKind, Interpolation};

use crate::context::{Context, Findings};
use crate::flow::Inputs;
use crate::tree::{formula, is_float};

rule! {
    /// `==` or `!=` compares a float that has been rounded on the way, by interpolation, a division or a function such
    /// as `sqrt`. GPUs round differently, so the test holds on one and fails on another. Compare with a tolerance:
    /// `abs(a - b) < 1e-4`. Tests for zero, and of values that were only copied or chosen by `min`, are left alone.
    FLOAT_EQUALITY = "float-equality"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (expr, kind) in cx.operations() {
        let ExprKind::Binary { op: Operator::Eq | Operator::Ne, left, right } = kind else { continue };
        if !is_float(cx.module[left].ty) || cx.is_constant(expr) || cx.origin(left) == cx.origin(right) {
            continue;
        }
        let is_target = |side| {
            let is_given = cx.value(side).inputs == Inputs::UNIFORM;
            if cx.is_constant(side) { cx.constant(side) != Some(0.0) } else { is_given || is_rounded(cx, side, 3) }
        };
        if is_rounded(cx, left, 3) && is_target(right) || is_rounded(cx, right, 3) && is_target(left) {
            let [a, b] = [cx.text(left, "a"), cx.text(right, "b")];
            found
                .report(cx.span(expr), "this compares a rounded float exactly")
                .help(format!("compare with a tolerance, as in `distance({a}, {b}) < 1e-4`"));
        }
    }
}

/// Whether the last `depth` operations that made `expr` surely round.
fn is_rounded(cx: &Context, expr: ExprId, depth: u32) -> bool {
    use Formula::*;
    let expr = cx.origin(expr);
    // Such a constant, as 0.1 is, fills the whole mantissa.
    let is_long = |side| cx.constant(side).is_some_and(|value| value.to_bits().trailing_zeros() < 8);
    let is_power_of_two = |side| cx.constant(side).is_some_and(|value| value.to_bits().trailing_zeros() >= 23);
    match cx.module[expr].kind {
        _ if depth == 0 || cx.is_constant(expr) => false,
        _ if let Some(input) = cx.input(expr) => {
            let is_interpolated = cx.module.stage == glisk_syntax::Stage::Fragment && input.builtin.is_none();
            is_interpolated && input.qualifiers.interpolation != Some(Interpolation::Flat)
        }
        // A ratio of uniforms is compared to spot an exact default, such as a mouse at zero.
        ExprKind::Binary { op: Operator::Div, right, .. } if !cx.is_constant(right) => {
            cx.value(expr).inputs != Inputs::UNIFORM
        }
        ExprKind::Binary { op: Operator::Div, right, .. } if !is_power_of_two(right) => true,
        ExprKind::Binary { left, right, .. } => {
            [left, right].iter().any(|&side| is_long(side) || is_rounded(cx, side, depth - 1))
        }
        _ => matches!(
            formula(cx.module, expr),
            Some((
                Sin | Cos
                    | Tan
                    | Asin
                    | Acos
                    | Atan
                    | Pow
                    | Exp
                    | Log
                    | Sqrt
                    | InverseSqrt
                    | Length
                    | Distance
                    | Normalize,
                _
            ))
        ),
    }
}
