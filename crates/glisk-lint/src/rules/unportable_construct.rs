use glisk_sema::{ExprKind, Module, Precision, Type};
use glisk_syntax::{Diagnostic, Edit, Sources, Span, Version};

use crate::context::Subject;
use crate::legacy;
use crate::tree::{is_float, is_integer};

rule! {
    /// The shader is legal as it stands, but would fail or change in the version that `--portable-to` names: an
    /// implicit conversion, a global's run-time initialiser, a missing default precision, a built-in that the version
    /// lacks. `--fix` writes conversions and precisions in the way that both versions accept.
    UNPORTABLE_CONSTRUCT = "unportable-construct"
}

/// Says what would fail or change in `target`, given what the checker made of the same text in that version.
/// `own_span` finds a span of that second reading in the subject.
pub fn check_portability(
    subject: Subject,
    target: Version,
    diagnostics: &[Diagnostic],
    there: Option<&Module>,
    own_span: impl Fn(Span) -> Span,
) -> Vec<Diagnostic> {
    let sources = subject.sources;
    let conversions = legacy::conversions(subject, target);
    let mut found = Vec::new();
    for error in diagnostics.iter().filter(|found| found.is_error()) {
        let warning = found.push_mut(Diagnostic::warning(
            &UNPORTABLE_CONSTRUCT,
            own_span(error.span),
            format!("in {target}: {}", error.message),
        ));
        warning.help.clone_from(&error.help);
        warning.fix = match error.rule {
            rule if rule == &glisk_sema::rules::MISSING_PRECISION && subject.module.version.at_least(130, 100) => {
                legacy::precisions(subject, target).into_iter().collect()
            }
            _ => inside(sources, &conversions, warning.span),
        };
    }
    if let Some(there) = there.filter(|_| target.is_es() && !subject.module.version.is_es()) {
        found.extend(narrowed(there, target, own_span));
    }
    found
}

/// Warns of the first float and the first integer that lose bits in `target`, where the shader became `there`.
fn narrowed(there: &Module, target: Version, own_span: impl Fn(Span) -> Span) -> Vec<Diagnostic> {
    let first = |is_of_kind: fn(Type) -> bool, help: &str| {
        let used = there.variables.items().iter().filter(|it| it.is_used() && !it.span.is_none() && is_of_kind(it.ty));
        let (variable, precision) =
            used.filter_map(|it| Some((it, it.qualifiers.precision?))).find(|(_, it)| *it < Precision::High)?;
        let message =
            format!("in {target}: `{}` is `{precision}`, so it may have only 16 bits or fewer", variable.name);
        let mut warning = Diagnostic::warning(&UNPORTABLE_CONSTRUCT, own_span(variable.span), message);
        warning.help(help);
        Some(warning)
    };
    let float = first(is_float, "declare it `highp` unless that is enough");
    let integer = first(is_integer, "add `precision highp int;`").filter(|_| has_wide_integers(there));
    float.into_iter().chain(integer).collect()
}

/// Floats lose bits at any size. Integers overflow only if the shader has a large one, or shifts.
fn has_wide_integers(module: &Module) -> bool {
    module.exprs.items().iter().any(|expr| match expr.kind {
        ExprKind::Binary { op: glisk_ops::Operator::Shl, .. } => true,
        ExprKind::Literal => is_integer(expr.ty) && module[expr.value][0].number() > 32767.0,
        _ => false,
    })
}

/// The edits of the conversions that lie within `span`. They are in the order of their places.
fn inside(sources: &Sources, conversions: &[legacy::Conversion], span: Span) -> Vec<Edit> {
    let Some(outer) = sources.range(span) else { return Vec::new() };
    let first = conversions.partition_point(|it| (it.at.file, it.at.range.start) < (outer.file, outer.range.start));
    let within =
        conversions[first..].iter().take_while(|it| it.at.file == outer.file && it.at.range.start < outer.range.end);
    within.flat_map(|conversion| conversion.edits.iter().cloned()).collect()
}
