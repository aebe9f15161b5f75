use glisk_sema::{Access, Builtin, Dimension, ExprKind};
use glisk_syntax::Stage;
use rustc_hash::FxHashSet;

use crate::context::{Context, Findings};
use crate::flow::Inputs;

rule! {
    /// `dFdx`, `dFdy`, `fwidth` or a mipmapped `texture` runs for some pixels and not for their neighbours: in a branch
    /// or a loop that depends on the pixel, or after such a `discard` or `return`. Derivatives are then undefined,
    /// which shows as seams along the branch's edge. Move the call before the branch, or use `textureGrad` or
    /// `textureLod`. A texture that has no mipmaps is not affected.
    NON_UNIFORM_DERIVATIVE = "non-uniform-derivative"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    let mut causes = FxHashSet::default();
    for site in cx.builtins.iter().filter(|_| module.stage == Stage::Fragment) {
        let ExprKind::Builtin { function, args, .. } = module[site.expr].kind else { continue };
        let (operand, is_lookup) = match function {
            Builtin::Derivative(..) => (module[args][0], false),
            Builtin::Texture(lookup) if lookup.access == Access::Implicit && has_levels(cx, module[args][0]) => {
                (module[args][1], true)
            }
            _ => continue,
        };
        // A bias such as -100 is an old way to ask for the base level.
        if is_lookup && module[args][2..].iter().any(|&bias| cx.constant(bias).is_some_and(|bias| bias <= -8.0)) {
            continue;
        }
        let varies = cx.flow.resolve(cx.value(operand).inputs, site.function).has(Inputs::VARYING);
        let Some(cause) = cx.flow.divergence(site).filter(|&cause| varies && causes.insert((cause, is_lookup))) else {
            continue;
        };
        let (message, help) = match is_lookup {
            true => (
                "this lookup's mipmap level is undefined where neighbouring pixels skip it",
                "move it before the condition, or use `textureGrad` or `textureLod`",
            ),
            false => ("this derivative is undefined where neighbouring pixels skip it", "move it before the condition"),
        };
        found.report(cx.span(site.expr), message).label(cx.span(cause), "this differs from pixel to pixel").help(help);
    }
}

/// Whether the textures of this sampler are likely to have mipmaps.
pub(super) fn has_levels(cx: &Context, sampler: glisk_sema::ExprId) -> bool {
    let texture = cx.module[sampler].ty.opaque().and_then(|opaque| opaque.texture());
    texture.is_some_and(|texture| texture.dimension != Dimension::Rect && !texture.shadow)
}
