use glisk_sema::{Expr, ExprKind, Precision, Scalar, Type};
use glisk_syntax::{Diagnostic, Edit, Sources, Span, Version};

use crate::context::Subject;
use crate::legacy;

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
    there: Option<&glisk_sema::Module>,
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
        let is_narrow = |variable: &&glisk_sema::Variable| {
            variable.is_used()
                && !variable.span.is_none()
                && variable.qualifiers.precision.is_some_and(|it| it < Precision::High)
        };
        let is_integer = |ty: Type| ty.numeric().is_some_and(|it| matches!(it.scalar, Scalar::Int | Scalar::Uint));
        for integers in [false, true] {
            let narrow = there.variables.items().iter().filter(is_narrow);
            let mut narrow =
                narrow.filter(|it| it.ty.numeric().is_some() && is_integer(it.ty) == integers && matters(there, it.ty));
            let Some(variable) = narrow.next() else { continue };
            let precision = variable.qualifiers.precision.unwrap_or(Precision::Medium);
            let message =
                format!("in {target}: `{}` is `{precision}`, so it may have only 16 bits or fewer", variable.name);
            let warning = found.push_mut(Diagnostic::warning(&UNPORTABLE_CONSTRUCT, own_span(variable.span), message));
            warning.help(if integers {
                "add `precision highp int;`"
            } else {
                "declare it `highp` unless that is enough"
            });
        }
    }
    found
}

/// Floats lose bits at any size. Integers overflow only if the shader has a large one, or shifts.
fn matters(module: &glisk_sema::Module, ty: Type) -> bool {
    let is_wide = |expr: &Expr| match expr.kind {
        ExprKind::Binary { op: glisk_ops::Operator::Shl, .. } => true,
        ExprKind::Literal => crate::tree::is_integer(expr.ty) && module[expr.value][0].number() > 32767.0,
        _ => false,
    };
    !crate::tree::is_integer(ty) || module.exprs.items().iter().any(is_wide)
}

/// The edits of the conversions that lie within `span`. They are in the order of their places.
fn inside(sources: &Sources, conversions: &[legacy::Conversion], span: Span) -> Vec<Edit> {
    let Some(outer) = sources.range(span) else { return Vec::new() };
    let first = conversions.partition_point(|it| (it.at.file, it.at.range.start) < (outer.file, outer.range.start));
    let within =
        conversions[first..].iter().take_while(|it| it.at.file == outer.file && it.at.range.start < outer.range.end);
    within.flat_map(|conversion| conversion.edits.iter().cloned()).collect()
}
