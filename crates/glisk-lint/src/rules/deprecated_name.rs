use glisk_ops::Formula;
use glisk_sema::{Builtin, ExprKind};

use crate::context::{Context, Findings};
use crate::legacy;

rule! {
    /// From GLSL 130 on, `attribute`, `varying`, `texture2D` and its kin, `gl_FragColor` and `gl_FragData` are
    /// deprecated, and strict core drivers refuse them. Use `in` and `out`, `texture` and a declared output, as `--fix`
    /// does. `noise1` to `noise4` return 0 on nearly every driver: write a noise function of your own.
    DEPRECATED_NAME = "deprecated-name"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for site in &cx.builtins {
        if let ExprKind::Builtin { function: Builtin::Formula(Formula::Noise(size)), .. } = cx.module[site.expr].kind {
            found
                .report(cx.span(site.expr), format!("`noise{size}` is deprecated, and returns 0"))
                .help("write a noise function of your own");
        }
    }
    let version = cx.module.version;
    if version.is_es() || cx.module.vulkan || version.number < 130 || cx.subject.unit.version_span.is_none() {
        return;
    }
    for name in legacy::names(cx.subject, version) {
        let Some(span) = name.first_use else { continue };
        let warning = found.report(span, format!("`{}` is deprecated since GLSL 130", name.old));
        warning.help(name.help).fix = name.edits;
    }
}
