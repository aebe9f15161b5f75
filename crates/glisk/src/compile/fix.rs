//! Applies the fixes that are safe.

use glisk_lint::rules::LINTS;
use glisk_syntax::{Diagnostic, Edit, Version, rules::EXTRA_SEMICOLON};

use super::{Checked, Compilation, Shader};
use crate::Report;

/// One fix can uncover another, or wait for one that it overlaps.
const ROUNDS: usize = 8;

/// A file after [`fix`].
#[derive(Debug)]
pub struct Fixed {
    /// Its new contents, in its own encoding.
    pub bytes: Vec<u8>,
    /// How many fixes were made.
    pub count: usize,
    /// The version that it was moved to, if it was.
    pub moved_to: Option<Version>,
    /// Why it was not moved to [`portable_to`](super::Settings::portable_to): the errors that it would have had.
    pub obstacles: Option<Report>,
}

/// Applies the safe fixes to one file, which is given in each of its variants. A legacy shader is also moved to its
/// [`portable_to`](super::Settings::portable_to) version. Edits that would add an error are never kept.
pub fn fix(variants: &[Shader]) -> Fixed {
    let bytes = variants.first().map(|shader| shader.bytes.to_vec()).unwrap_or_default();
    let mut fixed = Fixed { bytes, count: 0, moved_to: None, obstacles: None };
    for shader in variants {
        let mut target = None;
        let outcome = fixed.attempt(shader, variants, |compilation, checked| {
            let subject = checked.subject(&compilation.sources)?;
            target = destination(shader, checked);
            Some(vec![glisk_lint::migrate(subject, target?)])
        });
        let is_move = |target: &Version| Some(*target) == shader.settings.portable_to;
        match outcome {
            Ok(changed) => fixed.moved_to = fixed.moved_to.or(target.filter(is_move).filter(|_| changed)),
            Err(report) => fixed.obstacles = target.as_ref().is_some_and(is_move).then_some(report),
        }
        for _ in 0..ROUNDS {
            if !fixed.attempt(shader, variants, safe_fixes).unwrap_or(false) {
                break;
            }
        }
    }
    fixed
}

/// The version whose names the shader should use, if it does not.
fn destination(shader: &Shader, checked: &Checked) -> Option<Version> {
    let own = checked.unit.version;
    let is_whole_file = checked.stage.is_some() && checked.dialect.shadertoy.is_none();
    let newer =
        shader.settings.portable_to.filter(|&target| glisk_lint::is_legacy(own) && !glisk_lint::is_legacy(target));
    let has_removed_names = checked.diagnostics.iter().any(|found| found.rule == &glisk_sema::rules::REMOVED);
    newer.filter(|_| is_whole_file && checked.errors() == 0).or(has_removed_names.then_some(own))
}

fn safe_fixes(compilation: &Compilation, checked: &Checked) -> Option<Vec<Vec<Edit>>> {
    let is_safe = |found: &Diagnostic| {
        found.rule == &EXTRA_SEMICOLON || LINTS.iter().any(|lint| lint.has_safe_fix && lint.rule == found.rule)
    };
    let mut found: Vec<_> = checked.diagnostics.iter().filter(|found| is_safe(found)).cloned().collect();
    checked.policy.as_ref()?.apply(&compilation.sources, &mut found);
    Some(found.into_iter().map(|found| found.fix).collect())
}

impl Fixed {
    /// Makes the fixes that `choose` picks for `shader`. Gives whether there were any, or the errors that they add.
    fn attempt(
        &mut self,
        shader: &Shader,
        variants: &[Shader],
        choose: impl FnOnce(&Compilation, &Checked) -> Option<Vec<Vec<Edit>>>,
    ) -> Result<bool, Report> {
        let mut compilation = Compilation::default();
        compilation.enable_lints();
        compilation.add(&with_bytes(shader, &self.bytes));
        let checked = &compilation.shaders[0];
        let fixes = choose(&compilation, checked).unwrap_or_default();
        let (bytes, count) = glisk_lint::apply_edits(
            &compilation.sources,
            checked.unit.file,
            &self.bytes,
            fixes.iter().map(Vec::as_slice),
        );
        if count == 0 {
            return Ok(false);
        }
        let (before, after) = (errors(variants, &self.bytes), errors(variants, &bytes));
        if after.diagnostics.len() > before.diagnostics.len() {
            return Err(after);
        }
        (self.bytes, self.count) = (bytes, self.count + count);
        Ok(true)
    }
}

fn with_bytes(shader: &Shader, bytes: &[u8]) -> Shader {
    Shader { bytes: bytes.into(), ..shader.clone() }
}

fn errors(variants: &[Shader], bytes: &[u8]) -> Report {
    let mut compilation = Compilation::default();
    variants.iter().for_each(|shader| _ = compilation.add(&with_bytes(shader, bytes)));
    let mut report = compilation.into_report();
    report.diagnostics.retain(Diagnostic::is_error);
    report
}
