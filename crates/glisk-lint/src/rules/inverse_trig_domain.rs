use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, ExprKind};

use crate::context::{Context, Findings};
use crate::tree::{formula, sides};

rule! {
    /// `acos` or `asin` gets a value that can leave [-1, 1], where the result is undefined and usually NaN. Even the
    /// dot product of two unit vectors can round to 1.0000001. Write `clamp(x, -1.0, 1.0)`, as `--fix` does.
    INVERSE_TRIG_DOMAIN = "inverse-trig-domain"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (call, args) in cx.calls(&[Formula::Acos, Formula::Asin]) {
        let (arg, range) = (args[0], cx.range(args[0]));
        let name = if matches!(formula(cx.module, call), Some((Formula::Acos, _))) { "acos" } else { "asin" };
        let message = match () {
            _ if range.goes_below(-1.0) || range.goes_above(1.0) => format!("the argument of `{name}` leaves [-1, 1]"),
            _ if !cx.value(arg).tested && is_cosine(cx, arg) => {
                format!("`{name}` of a dot product is undefined when rounding takes it past 1")
            }
            _ if !cx.value(arg).tested && !range.is_within(-1.0, 1.0) && is_scaled_input(cx, arg) => {
                format!("nothing keeps the argument of `{name}` within [-1, 1]")
            }
            _ => continue,
        };
        let warning = found.report(cx.span(arg), message);
        warning.help(format!("write `clamp({}, -1.0, 1.0)`", cx.text(arg, "x")));
        // The dot product may be far away, but the clamp belongs here.
        if cx.is_spelled_out(call) && cx.is_spelled_out(arg) {
            warning.fix(cx.span(arg).before(), "clamp(").fix(cx.span(arg).after(), ", -1.0, 1.0)");
        }
    }
}

/// Whether it is a dot product, perhaps negated or divided by lengths.
fn is_cosine(cx: &Context, expr: ExprId) -> bool {
    let expr = cx.origin(expr);
    match (cx.module[expr].kind, formula(cx.module, expr)) {
        _ if cx.is_constant(expr) => false,
        (ExprKind::Negate(inner), _) => is_cosine(cx, inner),
        (ExprKind::Binary { op: Operator::Div, left, right }, _) => !cx.is_constant(right) && is_cosine(cx, left),
        (_, Some((Formula::Abs, args))) => is_cosine(cx, args[0]),
        (_, Some((Formula::Max, &[a, b]))) => is_cosine(cx, if cx.is_constant(a) { b } else { a }),
        (_, call) => matches!(call, Some((Formula::Dot, _))),
    }
}

/// Whether it is an interpolated input, perhaps scaled up.
fn is_scaled_input(cx: &Context, expr: ExprId) -> bool {
    let scales = |input, factor| cx.input(input).is_some() && cx.constant(factor).is_some_and(|it| it.abs() > 1.0);
    let product = sides(cx.module, cx.origin(expr), Operator::Mul);
    cx.input(expr).is_some() || product.is_some_and(|[a, b]| scales(a, b) || scales(b, a))
}
