use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, ExprKind};

use crate::context::{Context, Findings};
use crate::tree::{formula, is_float, is_integer, sides};

rule! {
    /// A float becomes an integer with no rounding, or `round` gets an exact half. `int(x)` cuts towards zero, so
    /// 2.9999998 gives 2, and `round(2.5)` may be 2 or 3. Say which is meant: `int(roundEven(x))`, `int(floor(x))` or
    /// `int(floor(x + 0.5))`.
    TRUNCATING_CONVERSION = "truncating-conversion"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    for (expr, kind) in cx.operations() {
        if matches!(kind, ExprKind::Construct(_)) && is_integer(module[expr].ty) {
            // Cutting is the right way from `gl_FragCoord` to a pixel.
            let cuts = |&arg: &ExprId| is_float(module[arg].ty) && cx.input(arg).is_none_or(|it| it.builtin.is_none());
            if let Some(arg) = module.operands(expr).filter(cuts).find(|&arg| !is_rounded(cx, arg)) {
                let (ty, text) = (module.types.display(module[expr].ty), cx.text(arg, "x"));
                found
                    .report(cx.span(expr), "this conversion cuts towards zero")
                    .help(format!("for the nearest integer, write `{ty}(floor({text} + 0.5))`"));
            }
        }
    }
    for (call, args) in cx.calls(&[Formula::Round]) {
        let is_half = |expr| cx.constant(expr).is_some_and(|value| value.fract().abs() == 0.5);
        let whole_and_half =
            sides(module, cx.origin(args[0]), Operator::Add).is_some_and(|[a, b]| is_rounded(cx, a) && is_half(b));
        if is_half(args[0]) || whole_and_half {
            found
                .report(cx.span(call), "`round` may send this exact half either way")
                .help("use `roundEven` or `floor(x + 0.5)`");
        }
    }
}

fn is_rounded(cx: &Context, expr: ExprId) -> bool {
    use Formula::*;
    let (module, expr) = (cx.module, cx.origin(expr));
    match module[expr].kind {
        _ if let Some(value) = cx.constant(expr) => value.fract() == 0.0,
        ExprKind::Binary { op: Operator::Add, right, .. } => cx.constant(right) == Some(0.5),
        ExprKind::Convert(_) | ExprKind::Construct(_) => module.operands(expr).all(|arg| !is_float(module[arg].ty)),
        _ => matches!(formula(module, expr), Some((Floor | Ceil | Trunc | Round | RoundEven | Sign | Step, _))),
    }
}
