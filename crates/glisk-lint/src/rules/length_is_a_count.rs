use glisk_sema::ExprKind;

use crate::context::{Context, Findings};
use crate::tree::{is_float, width};

rule! {
    /// `v.length()` is used as a float. On a vector it gives the number of components, so it is 3 for every `vec3`.
    /// The distance from the origin is `length(v)`. If the count is meant, write `float(v.length())`.
    LENGTH_IS_A_COUNT = "length-is-a-count"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    for (expr, kind) in cx.operations() {
        if let ExprKind::Convert(count) = kind
            && let ExprKind::Length(vector) = module[count].kind
            && let Some(components) = width(module[vector].ty).filter(|_| is_float(module[expr].ty))
        {
            found
                .report(cx.span(count), format!("`.length()` counts this vector's components, so it is {components}"))
                .help(format!("its magnitude is `length({})`", cx.text(vector, "v")));
        }
    }
}
