use glisk_ops::Formula;

use crate::context::{Context, Findings};
use crate::flow::Inputs;
use crate::tree::formula;

rule! {
    /// `inverse`, `transpose` or `determinant` of uniforms is computed again in every invocation, although the result
    /// is the same for the whole draw. Compute it on the host, and upload it.
    UNIFORM_ONLY_COMPUTATION = "uniform-only-computation"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let name = |expr| match formula(cx.module, expr)?.0 {
        Formula::Inverse => Some("inverse"),
        Formula::Transpose => Some("transpose"),
        Formula::Determinant => Some("determinant"),
        _ => None,
    };
    for site in &cx.builtins {
        let Some(function) = name(site.expr) else { continue };
        let is_first = cx.module.operands(site.expr).all(|arg| name(arg).is_none());
        if is_first && cx.flow.resolve(cx.value(site.expr).inputs, site.function) == Inputs::UNIFORM {
            found
                .report(cx.span(site.expr), format!("every invocation computes this same `{function}`"))
                .help("compute it on the host, and pass it as a uniform");
        }
    }
}
