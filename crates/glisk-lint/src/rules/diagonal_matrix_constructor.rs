use glisk_sema::ExprKind;

use crate::context::{Context, Findings};
use crate::tree::{is_matrix, width};

rule! {
    /// A matrix is made from one scalar other than 0 or 1. `vec3(s)` fills every component, but `mat3(s)` fills only
    /// the diagonal. List the columns if every element should have the value.
    DIAGONAL_MATRIX_CONSTRUCTOR = "diagonal-matrix-constructor"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (expr, kind) in cx.operations() {
        if let ExprKind::Construct(args) = kind
            && let &[only] = &cx.module[args]
            && is_matrix(cx.module[expr].ty)
            && width(cx.module[only].ty) == Some(1)
            && !matches!(cx.constant(only), Some(0.0 | 1.0))
        {
            found
                .report(cx.span(expr), "this sets the diagonal, and leaves the rest of the matrix 0")
                .help("list the columns to fill it");
        }
    }
}
