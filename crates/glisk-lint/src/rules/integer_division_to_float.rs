use glisk_ops::Operator;
use glisk_sema::{ExprId, ExprKind};

use crate::context::{Context, Findings};
use crate::tree::{is_float, is_integer, nearby, same, sides};

rule! {
    /// The quotient of two integers is used as a float. The division has already dropped the fraction, so `1 / 2` is
    /// 0 and `float(i / count)` is 0 for every `i` below `count`. Make an operand a float: `float(i) / float(count)`.
    /// A quotient that has a matching `%`, as in the row and column of a grid, is taken to be meant.
    INTEGER_DIVISION_TO_FLOAT = "integer-division-to-float"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    for (expr, kind) in cx.operations() {
        if !matches!(kind, ExprKind::Convert(_) | ExprKind::Construct(_)) || !is_float(module[expr].ty) {
            continue;
        }
        for quotient in module.operands(expr).filter(|&operand| is_integer(module[operand].ty)) {
            let Some([dividend, divisor]) = sides(module, quotient, Operator::Div) else { continue };
            let is_implicit =
                matches!(kind, ExprKind::Convert(_)) || module.operands(expr).count() > 1 && cx.is_constant(quotient);
            let is_mistake = match (cx.constant(dividend), cx.constant(divisor)) {
                (Some(dividend), Some(divisor)) => {
                    dividend % divisor != 0.0 && (is_implicit || dividend.abs() < divisor.abs())
                }
                (_, Some(1.0)) => false,
                _ if cx.range(quotient).constant() == Some(0.0) => true,
                (_, Some(_)) if !is_implicit && !is_whole_value(cx, expr, dividend) => false,
                _ => true,
            };
            if is_mistake && !has_remainder(cx, dividend, divisor) && !is_macro_argument(cx, dividend, divisor) {
                let [dividend, divisor] = [cx.text(dividend, "a"), cx.text(divisor, "b")];
                found
                    .report(cx.span(quotient), "this integer division drops its fraction before it becomes a float")
                    .help(format!("divide floats: `float({dividend}) / float({divisor})`"));
            }
        }
    }
}

/// Whether `conversion` makes one float from a quotient of a uniform, as in `float(frame / 60)`. Dividing a local by a
/// constant is the usual way to number the cells of a grid.
fn is_whole_value(cx: &Context, conversion: ExprId, dividend: ExprId) -> bool {
    let is_uniform = |variable: glisk_sema::VariableId| cx.module[variable].storage == glisk_sema::Storage::Uniform;
    cx.module[conversion].ty == glisk_sema::Type::FLOAT
        && matches!(cx.module[dividend].kind, ExprKind::Variable(it) if is_uniform(it))
}

/// Whether nearby code also takes the remainder, by `%` or by multiplying back.
fn has_remainder(cx: &Context, dividend: ExprId, divisor: ExprId) -> bool {
    let module = cx.module;
    nearby(module, divisor).any(|expr| match module[expr].kind {
        ExprKind::Binary { op: Operator::Rem | Operator::And, left, right } => {
            same(module, left, dividend) || same(module, right, divisor)
        }
        ExprKind::Binary { op: Operator::Mul, left, right } => {
            is_integer(module[expr].ty) && [left, right].iter().any(|&side| same(module, side, divisor))
        }
        _ => false,
    })
}

/// Whether a macro divides its constant argument, as those that unpack a character or a colour do.
fn is_macro_argument(cx: &Context, dividend: ExprId, divisor: ExprId) -> bool {
    let [argument, call] = [dividend, divisor].map(|side| cx.subject.sources.range(cx.span(side)));
    cx.is_constant(dividend)
        && argument.zip(call).is_some_and(|(it, call)| it != call && call.range.contains(&it.range.start))
}
