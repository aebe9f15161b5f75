use glisk_sema::{Access, Builtin, ExprKind};
use glisk_syntax::Stage;

use super::non_uniform_derivative::has_levels;
use crate::context::{Context, Findings};

rule! {
    /// `texture` is called outside a fragment shader. There are no derivatives there, so it always reads the base
    /// level and mipmaps have no effect. Say so with `textureLod(sampler, at, 0.0)`, as `--fix` does, or pick a level.
    IMPLICIT_LOD_OUTSIDE_FRAGMENT = "implicit-lod-outside-fragment"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    for site in cx.builtins.iter().filter(|_| module.stage != Stage::Fragment && !cx.subject.is_library) {
        let ExprKind::Builtin { function: Builtin::Texture(lookup), args, .. } = module[site.expr].kind else {
            continue;
        };
        let args = &module[args];
        let can_run =
            site.function.is_none_or(|function| module.main.is_none() || cx.flow.functions[function.index()].reached);
        if lookup.access != Access::Implicit || !has_levels(cx, args[0]) || !can_run {
            continue;
        }
        let warning =
            found.report(cx.span(site.expr), format!("in a {} shader, this always reads the base level", module.stage));
        warning.help("use `textureLod`, and give the level");
        let sources = cx.subject.sources;
        let name = sources.text(cx.span(site.expr)).split(['(', ' ']).next().unwrap_or_default();
        if matches!(name, "texture" | "textureProj" | "texture2D" | "textureCube")
            && let Some(at) = sources.range(cx.span(site.expr)).filter(|_| cx.is_spelled_out(site.expr))
        {
            let end = at.range.start + name.len();
            warning.fix(sources.file(at.file).span(end..end), "Lod").fix(cx.written_span(args[1]).after(), ", 0.0");
        }
    }
}
