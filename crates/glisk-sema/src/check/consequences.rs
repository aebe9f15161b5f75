//! Drops the errors that may only follow from a syntax error.

use glisk_syntax::{Diagnostic, Span, Unit};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::rules::*;

impl Checker<'_> {
    pub(super) fn drop_consequences(&mut self, unit: &Unit) {
        let sources = self.sources;
        let line = |span: Span| sources.range(span).map(|at| (at.file, sources.file(at.file).line_of(at.range.start)));
        let errors =
            unit.diagnostics.iter().filter(|found| found.is_error() && found.rule == &glisk_syntax::rules::SYNTAX);
        let broken: FxHashSet<_> = errors.filter_map(|error| line(error.span)).collect();
        if broken.is_empty() && !unit.incomplete {
            return;
        }
        // An error is often found at the start of the line after the declaration that it spoils.
        let near =
            broken.iter().flat_map(|&(file, line)| [line.max(2) - 1, line].map(|line| (sources.file(file), line)));
        let lost: FxHashSet<_> = near
            .flat_map(|(file, line)| file.text[file.line_range(line)].split(|c: char| !c.is_alphanumeric() && c != '_'))
            .collect();
        let needs_no_other_line = [
            &TYPE_MISMATCH,
            &INVALID_OPERANDS,
            &INVALID_SWIZZLE,
            &NOT_ASSIGNABLE,
            &REMOVED,
            &WRONG_STAGE,
            &MISSING_FLAT,
        ];
        let stands = |found: &Diagnostic| {
            (!unit.incomplete || needs_no_other_line.contains(&found.rule))
                && line(found.span).is_none_or(|line| !broken.contains(&line))
                && !(found.rule == &UNDECLARED && lost.contains(sources.text(found.span)))
        };
        let own = self.diagnostics.split_off(unit.diagnostics.len());
        self.diagnostics.extend(own.into_iter().filter(stands));
    }
}
