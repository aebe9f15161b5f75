use glisk_sema::{BuiltinVariable, ExprKind};

use crate::context::{Context, Findings};

rule! {
    /// `gl_FragDepth` is written on some paths only, or is given the value that it has anyway. Once a shader writes it
    /// anywhere, a path that does not leaves the depth undefined, and the GPU can no longer test depth before shading.
    /// Remove the write; or write on every path, and promise a direction with `layout(depth_greater)`.
    FRAG_DEPTH_WRITE = "frag-depth-write"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    let writes: Vec<_> =
        cx.flow.writes.iter().filter(|it| module[it.variable].builtin == Some(BuiltinVariable::FragDepth)).collect();
    let (Some(first), Some(main)) = (writes.first(), module.main) else { return };
    if let Some(condition) = cx.flow.functions[main.index()].skips_depth {
        found
            .report(cx.span(first.expr), "`gl_FragDepth` is undefined on the paths that skip this write")
            .label(cx.span(condition), "this decides whether it is written")
            .help("start `main` with `gl_FragDepth = gl_FragCoord.z;`");
    } else if let ([_], ExprKind::Assign { op: None, value, .. }) = (&writes[..], module[first.expr].kind)
        && matches!(module[cx.origin(value)].kind, ExprKind::Swizzle { swizzle, .. } if swizzle.components() == [2])
        && cx.input(value).is_some_and(|input| input.builtin == Some(BuiltinVariable::FragCoord))
        && module.layout.depth.is_none()
    {
        found
            .report(cx.span(first.expr), "this write changes nothing, but turns off the early depth test")
            .help("remove it");
    }
}
