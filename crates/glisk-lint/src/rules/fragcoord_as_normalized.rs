use glisk_ops::{Formula, Operator};
use glisk_sema::{Access, Builtin, BuiltinVariable, Dimension, ExprId, ExprKind};

use crate::context::{Context, Findings};
use crate::tree::{nearby, sides};

rule! {
    /// `gl_FragCoord.xy` is used as if it ran from 0 to 1: as a texture coordinate, a weight or a colour, in
    /// `xy * 2.0 - 1.0`, or against a fraction. It counts pixels. Divide it by the resolution first.
    FRAGCOORD_AS_NORMALIZED = "fragcoord-as-normalized"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    if !module.variables.items().iter().any(|variable| variable.builtin == Some(BuiltinVariable::FragCoord)) {
        return;
    }
    let is_fraction = |expr| cx.is_constant(expr) && cx.range(expr).is_within(0.0, 1.0);
    for (expr, kind) in cx.operations() {
        let suspect = match kind {
            ExprKind::Builtin { function, args, .. } => match (function, &module[args]) {
                (Builtin::Texture(lookup), &[sampler, at, ..]) => {
                    let texture = module[sampler].ty.opaque().and_then(|opaque| opaque.texture());
                    (lookup.access != Access::Fetch && texture.is_some_and(|it| it.dimension == Dimension::D2))
                        .then_some(at)
                }
                (Builtin::Formula(Formula::Mix), &[_, _, weight]) => Some(weight),
                (Builtin::Formula(Formula::Smoothstep), &[_, high, x]) => is_fraction(high).then_some(x),
                (Builtin::Formula(Formula::Step), &[edge, x]) => {
                    (is_fraction(edge) && cx.range(edge).high.at <= 0.5).then_some(x)
                }
                _ => None,
            },
            // The first pixel's centre is at 0.5, so `< 0.9` is a way to pick it.
            ExprKind::Binary { op: Operator::Lt | Operator::Gt | Operator::Le | Operator::Ge, left, right } => {
                let below_centre = |limit| limit > 0.0 && limit <= 0.5;
                cx.constant(right).is_some_and(below_centre).then_some(left)
            }
            ExprKind::Binary { op: Operator::Sub, left, right }
                if cx.constant(right) == Some(1.0) && !goes_on(cx, expr) =>
            {
                let factors = sides(module, left, Operator::Mul);
                factors
                    .and_then(|[a, b]| [(a, b), (b, a)].into_iter().find(|&(_, two)| cx.constant(two) == Some(2.0)))
                    .map(|(it, _)| it)
            }
            ExprKind::Assign { op: None, target, value } if is_color(cx, target) => match module[value].kind {
                ExprKind::Construct(args) => module[args].first().copied(),
                _ => None,
            },
            _ => None,
        };
        if let Some(pixels) = suspect.filter(|&suspect| counts_pixels(cx, suspect)) {
            found
                .report(cx.span(pixels), "this counts pixels, but is used as if it ran from 0 to 1")
                .label(cx.span(expr), "used here")
                .help("divide it by the resolution");
        }
    }
}

/// Whether more is subtracted from `expr` or it is divided, as in `(2.0 * xy - 1.0 - size) / size`.
fn goes_on(cx: &Context, expr: ExprId) -> bool {
    let continues = |other: ExprId| matches!(cx.module[other].kind, ExprKind::Binary { op: Operator::Sub | Operator::Div, left, .. } if left == expr);
    nearby(cx.module, expr).any(continues)
}

fn is_color(cx: &Context, target: ExprId) -> bool {
    let output = cx.module.root_variable(target).filter(|&it| cx.module[it].storage == glisk_sema::Storage::Output);
    output.is_some() && crate::tree::is_float(cx.module[target].ty)
}

/// Whether it is `x`, `y` or both of `gl_FragCoord`.
fn counts_pixels(cx: &Context, expr: ExprId) -> bool {
    let ExprKind::Swizzle { base, swizzle } = cx.module[cx.origin(expr)].kind else { return false };
    let is_frag_coord = matches!(cx.module[cx.origin(base)].kind, ExprKind::Variable(it) if cx.module[it].builtin == Some(BuiltinVariable::FragCoord));
    swizzle.components().iter().all(|&at| at < 2) && (is_frag_coord || counts_pixels(cx, base))
}
