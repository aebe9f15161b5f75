use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, ExprKind, Type};

use crate::context::{Context, Findings};
use crate::tree::{formula, nearby, same, sides};

rule! {
    /// `atan(y / x)` gives the same angle for opposite directions, and divides by zero on the vertical axis. Write
    /// `atan(y, x)`. A divisor that cannot be negative, or whose sign is tested, is left alone.
    ATAN_LOSES_QUADRANT = "atan-loses-quadrant"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (call, args) in cx.calls(&[Formula::Atan]) {
        let &[ratio] = args else { continue };
        let Some([y, x]) = sides(cx.module, cx.origin(ratio), Operator::Div) else { continue };
        if cx.is_constant(x) || cx.is_constant(y) || cx.range(x).low.at >= 0.0 || cx.value(x).tested {
            continue;
        }
        // A size over a plain number is a slope, and code that tests the divisor's sign mends the quadrant itself.
        let is_slope = cx.range(y).low.at >= 0.0 && cx.module[x].kind.base().is_none();
        let tests_sign = |expr: ExprId| match cx.module[expr].kind {
            ExprKind::Binary { op: Operator::Lt | Operator::Le | Operator::Gt | Operator::Ge, left, right } => {
                same(cx.module, left, x) && cx.constant(right) == Some(0.0)
            }
            _ => {
                matches!(formula(cx.module, expr), Some((Formula::Sign | Formula::Step, args)) if args.iter().any(|&arg| same(cx.module, arg, x)))
            }
        };
        // In the half-angle formula the divisor is `length + x`, which is never negative.
        let is_length = |&side: &ExprId| matches!(formula(cx.module, side), Some((Formula::Sqrt | Formula::Length, _)));
        let is_half_angle = sides(cx.module, x, Operator::Add).is_some_and(|terms| terms.iter().any(is_length));
        if is_slope || is_half_angle || cx.module[call].ty != Type::FLOAT || nearby(cx.module, call).any(tests_sign) {
            continue;
        }
        let (y, x) = (cx.text(y, "y"), cx.text(x, "x"));
        found
            .report(cx.span(call), "`atan` of a ratio cannot tell opposite directions apart")
            .help(format!("write `atan({y}, {x})`"));
    }
}
