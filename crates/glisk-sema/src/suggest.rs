//! "Did you mean".

use glisk_syntax::Diagnostic;

/// The candidate that `name` is most likely a slip for.
pub(crate) fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let allowed = (name.len() + 1) / 4;
    let lower = name.to_ascii_lowercase();
    candidates
        .filter(|candidate| {
            *candidate != name && name.len() <= LONGEST && candidate.len().abs_diff(name.len()) <= allowed
        })
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Suggests the closest candidate in place of `name`, which is at the diagnostic's span.
pub(crate) fn offer<'a>(diagnostic: &mut Diagnostic, name: &str, candidates: impl Iterator<Item = &'a str>) {
    if let Some(candidate) = closest(name, candidates) {
        let span = diagnostic.span;
        diagnostic.help(format!("did you mean `{candidate}`?")).fix(span, candidate);
    }
}
