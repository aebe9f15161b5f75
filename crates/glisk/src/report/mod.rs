//! Diagnostics together with the sources that they point into.

mod human;
pub(crate) mod run_rules;

use std::fmt;
use std::sync::Arc;

use glisk_syntax::{Diagnostic, Edit, Location, Rule, Severity, Sources, Span};

/// Every rule that glisk can report, by name.
pub fn rules() -> Vec<&'static Rule> {
    let mut rules = [
        glisk_syntax::rules::ALL,
        glisk_sema::rules::ALL,
        glisk_reflect::verify::rules::ALL,
        glisk_spirv::rules::ALL,
        run_rules::ALL,
        glisk_lint::Policy::RULES,
    ]
    .concat();
    rules.extend(glisk_lint::rules::LINTS.iter().map(|lint| lint.rule));
    #[cfg(feature = "engine")]
    rules.extend(glisk_debug::rules::ALL);
    rules.sort_by_key(|rule| rule.name);
    rules.dedup_by_key(|rule| rule.name);
    rules
}

/// Errors and warnings. It displays as `glisk check` shows them, without colour.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The files that the diagnostics' spans refer to.
    pub sources: Arc<Sources>,
    /// What was found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Each diagnostic with its place.
    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        self.diagnostics.iter().map(|diagnostic| {
            let Location { path, line, column } = locate(&self.sources, diagnostic.span);
            Message { path, line, column, diagnostic, sources: &self.sources }
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.messages().map(|message| message.with_source(false)).collect::<Vec<_>>().join("\n\n"))
    }
}

/// One diagnostic and where it is. It displays as one line: `path:line:column: error[rule]: message`.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    /// The file.
    pub path: &'a str,
    /// Counted from 1, after `#line`.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// What was found.
    pub diagnostic: &'a Diagnostic,
    sources: &'a Sources,
}

impl<'a> Message<'a> {
    /// `error` or `warning`.
    pub fn severity(&self) -> &'static str {
        match self.diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }

    /// Where one of the diagnostic's spans starts and ends.
    pub fn extent(&self, span: Span) -> [Location<'a>; 2] {
        let start = locate(self.sources, span);
        [start, self.sources.range(span).map_or(start, |at| self.sources.location_in(at.file, at.range.end))]
    }

    /// The edits that fix it. There are none if any would fall in a macro's body, which other code shares.
    pub fn fix(&self) -> &'a [Edit] {
        let in_macro = |edit: &Edit| self.sources.expansions(edit.span).next().is_some();
        if self.diagnostic.fix.iter().any(in_macro) { &[] } else { &self.diagnostic.fix }
    }

    /// The message with its source lines, carets, notes and help, in ANSI colours if `color`.
    pub fn with_source(&self, color: bool) -> String {
        human::render(self.diagnostic, self.sources, color)
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Message { path, line, column, diagnostic, .. } = self;
        let text =
            format!("{path}:{line}:{column}: {}[{}]: {}", self.severity(), diagnostic.rule.name, diagnostic.message);
        // A path or an `#error` can hold anything, and must not steer the terminal.
        f.write_str(&text.replace(char::is_control, " "))
    }
}

fn locate(sources: &Sources, span: Span) -> Location<'_> {
    let first_file = || Location { path: sources.files().first().map_or("", |file| &file.name), line: 1, column: 1 };
    sources.location(span).unwrap_or_else(first_file)
}
