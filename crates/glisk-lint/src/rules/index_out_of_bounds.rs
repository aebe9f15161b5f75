use glisk_sema::ExprKind;

use crate::context::{Context, Findings};

rule! {
    /// A computed index leaves its array, vector or matrix, often through a loop that tests `<=`. The result is
    /// undefined: GPUs clamp the index, give zero or read a neighbour. Clamp it, or bound the loop by `.length()`.
    INDEX_OUT_OF_BOUNDS = "index-out-of-bounds"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (_, kind) in cx.operations() {
        let ExprKind::Index { base, index } = kind else { continue };
        let Some((_, count)) = cx.module.types.indexed(cx.module[base].ty) else { continue };
        let count = count.filter(|_| cx.module.types.specialized_size(cx.module[base].ty).is_none());
        let (range, name) = (cx.range(index), cx.text(base, "the array"));
        let message = match count {
            _ if range.goes_below(0.0) => {
                format!("this index goes down to {}", if range.low.reached { range.low.at } else { range.high.at })
            }
            Some(count) if range.goes_above(count as f32 - 1.0) => {
                let highest = if range.high.reached { range.high.at } else { range.low.at };
                format!("this index reaches {highest}, but the last of `{name}` is {}", count - 1)
            }
            _ => continue,
        };
        found.report(cx.span(index), message).help(format!("keep it from 0 to `{name}.length() - 1`"));
    }
}
