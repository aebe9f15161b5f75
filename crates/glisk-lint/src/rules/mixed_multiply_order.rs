use glisk_ops::Operator;
use glisk_sema::{ExprId, ExprKind, Storage};
use rustc_hash::FxHashMap;

use crate::context::{Context, Findings};
use crate::tree::{is_matrix, same, sides, width};

rule! {
    /// One uniform matrix is used both as `M * v` and as `v * M`. The second multiplies by the transpose, so unless
    /// that is meant, one of the two is wrong. Keep the matrix on one side, and write `transpose(M) * v` where the
    /// transpose is wanted.
    MIXED_MULTIPLY_ORDER = "mixed-multiply-order"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    // For each uniform, and member of one: its first use on the left, and on the right.
    let mut uses = FxHashMap::<_, [Option<(ExprId, ExprId)>; 2]>::default();
    for (expr, _) in cx.operations() {
        let Some(pair) = sides(module, expr, Operator::Mul) else { continue };
        let Some(side) =
            (0..2).find(|&side| is_matrix(module[pair[side]].ty) && width(module[pair[1 - side]].ty) > Some(1))
        else {
            continue;
        };
        let matrix = pair[side];
        let Some(uniform) = module.root_variable(matrix).filter(|&it| module[it].storage == Storage::Uniform) else {
            continue;
        };
        let member = if let ExprKind::Member { index, .. } = module[matrix].kind { Some(index) } else { None };
        let firsts = uses.entry((uniform, member)).or_default();
        if firsts[side].is_none()
            && let Some((other, _)) = firsts[1 - side].filter(|&(_, other)| same(module, other, matrix))
        {
            found
                .report(
                    cx.span(expr),
                    format!("`{}` multiplies vectors from both sides", cx.text(matrix, "this matrix")),
                )
                .label(cx.span(other), "here it is on the other side")
                .help("`v * M` is `transpose(M) * v`; keep to one side");
        }
        firsts[side].get_or_insert((expr, matrix));
    }
}
