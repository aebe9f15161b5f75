use glisk_ops::Formula;
use glisk_sema::{ExprId, ExprKind, Interpolation};
use glisk_syntax::Stage;

use crate::context::{Context, Findings};
use crate::tree::{formula, width};

rule! {
    /// A direction that must have length 1 does not: the normal of `reflect`, either vector of `refract`, or a side of
    /// the dot product in lighting. Interpolation shortens a vector even when every vertex has a unit one, which dims
    /// the middle of each triangle. Call `normalize` in the fragment shader.
    NON_UNIT_DIRECTION = "non-unit-direction"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut report = |direction: ExprId, user: &str| {
        if cx.input(direction).is_some_and(|input| !seen.insert(input.span)) {
            return;
        }
        let why =
            if cx.is_constant(cx.origin(direction)) { "this one has not" } else { "interpolation shortens this one" };
        found
            .report(cx.span(direction), format!("{user} needs a direction of length 1, and {why}"))
            .help(format!("write `normalize({})`", cx.text(direction, "direction")));
    };
    for (call, args) in cx.calls(&[Formula::Reflect, Formula::Refract]) {
        let (user, directions) = if args.len() == 2 { ("`reflect`", &args[1..]) } else { ("`refract`", &args[..2]) };
        let is_vector = width(cx.module[call].ty) > Some(1);
        let is_wrong = |&&it: &&ExprId| is_vector && (is_interpolated(cx, it) || has_other_length(cx, it));
        directions.iter().filter(is_wrong).for_each(|&direction| report(direction, user));
    }
    // Lighting is a dot product of two directions that is cut off at zero.
    for (_, args) in cx.calls(&[Formula::Max, Formula::Clamp]) {
        let product =
            [(args[0], args[1]), (args[1], args[0])].into_iter().find(|&(_, floor)| cx.constant(floor) == Some(0.0));
        if let Some((Formula::Dot, factors)) = product.and_then(|(product, _)| formula(cx.module, cx.origin(product))) {
            let is_wrong = |&&it: &&ExprId| width(cx.module[it].ty) == Some(3) && is_interpolated(cx, it);
            factors.iter().filter(is_wrong).for_each(|&direction| report(direction, "lighting"));
        }
    }
}

fn is_interpolated(cx: &Context, expr: ExprId) -> bool {
    if let ExprKind::Negate(inner) = cx.module[cx.origin(expr)].kind {
        return is_interpolated(cx, inner);
    }
    cx.module.stage == Stage::Fragment
        && cx.input(expr).is_some_and(|input| input.qualifiers.interpolation != Some(Interpolation::Flat))
}

fn has_other_length(cx: &Context, expr: ExprId) -> bool {
    let square = |parts: &[glisk_sema::Constant]| parts.iter().map(|part| part.number().powi(2)).sum::<f64>();
    cx.module.value(cx.origin(expr)).is_some_and(|parts| (square(parts) - 1.0).abs() > 0.05)
}
