use glisk_sema::{ExprKind, Storage};

use crate::context::{Context, Findings};
use crate::flow::Inputs;

rule! {
    /// A uniform array of 32 elements or more has an index that differs between invocations. Many GPUs serve one
    /// uniform address at a time, so this is slow. Use a storage buffer or a texture.
    DYNAMIC_UNIFORM_INDEX = "dynamic-uniform-index"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    for site in &cx.flow.sites {
        if let ExprKind::Index { base, index } = module[site.expr].kind
            && let Some((_, Some(count @ 32..))) = module.types.indexed(module[base].ty)
            && module.root_variable(base).is_some_and(|variable| module[variable].storage == Storage::Uniform)
            && cx.flow.resolve(cx.value(index).inputs, site.function).has(Inputs::VARYING)
        {
            found
                .report(cx.span(site.expr), format!("each invocation picks its own of these {count} uniforms"))
                .help("a storage buffer or a texture is faster for this");
        }
    }
}
