//! Diagnostics and their quick fixes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glisk_syntax::{Diagnostic, FileRange, Sources, Span};
use serde_json::{Value, json};

use crate::protocol::Range;
use crate::workspace::Workspace;

/// The diagnostics of a document, and the files that they depend on.
pub fn of(workspace: &Workspace, path: &Path) -> (Vec<Value>, BTreeSet<PathBuf>) {
    let (sources, diagnostics) = match workspace.host.diagnose(path, &workspace.texts) {
        Ok(found) => found,
        Err(message) => return failure(&message),
    };
    let view = View { workspace, sources: &sources, path };
    let mut seen = BTreeSet::new();
    let placed = diagnostics.iter().filter_map(|diagnostic| Some((view.place(diagnostic)?, diagnostic)));
    // Each variant of a file reports what they have in common.
    let distinct = placed.filter(|(range, diagnostic)| seen.insert((*range, &diagnostic.message)));
    let found = distinct.map(|(range, diagnostic)| view.describe(range, diagnostic)).collect();
    (found, sources.files().iter().filter_map(|file| workspace.path(file)).collect())
}

/// What [`of`] gives for a document that could not be checked.
pub fn failure(message: &str) -> (Vec<Value>, BTreeSet<PathBuf>) {
    (vec![json!({ "range": Range::default(), "severity": 1, "source": "glisk", "message": message })], BTreeSet::new())
}

pub fn fixes(workspace: &Workspace, path: &Path, wanted: Range) -> Result<Value, String> {
    let Ok((sources, diagnostics)) = workspace.host.diagnose(path, &workspace.texts) else { return Ok(json!([])) };
    let view = View { workspace, sources: &sources, path };
    let mut actions = Vec::new();
    for diagnostic in &diagnostics {
        if let Some(range) = view.place(diagnostic).filter(|range| range.touches(wanted))
            && let Some(changes) = view.changes(diagnostic)
        {
            let action = json!({
                "title": diagnostic.help.as_ref().unwrap_or(&diagnostic.message),
                "kind": "quickfix",
                "diagnostics": [view.describe(range, diagnostic)],
                "edit": { "changes": changes },
            });
            if actions.iter().all(|other: &Value| other["edit"] != action["edit"]) {
                actions.push(action);
            }
        }
    }
    Ok(actions.into())
}

/// A compilation as seen from one of its files.
struct View<'a> {
    workspace: &'a Workspace<'a>,
    sources: &'a Sources,
    path: &'a Path,
}

impl View<'_> {
    fn is_own(&self, at: &FileRange) -> bool {
        *self.path == *self.sources.file(at.file).name
    }

    /// Where `span` is in this file, or the `#include` here that leads to it.
    fn own_range(&self, span: Span) -> Option<Range> {
        let outward = |at: &FileRange| self.sources.range(self.sources.file(at.file).included_at?);
        let mut chain = std::iter::successors(self.sources.range(span), outward).take(self.sources.files().len());
        chain.find(|at| self.is_own(at)).map(|at| Range::of(self.sources.file(at.file), &at.range))
    }

    /// Where to show a diagnostic. One about a sibling shows only if it also points here.
    fn place(&self, diagnostic: &Diagnostic) -> Option<Range> {
        let at = self.sources.range(diagnostic.span);
        let is_included = at.as_ref().is_some_and(|at| !self.is_own(at) && self.own_range(diagnostic.span).is_some());
        // An included file's warnings belong to that file, and would only bury the includer's own.
        if is_included && !diagnostic.is_error() {
            return None;
        }
        let mut spans = [diagnostic.span].into_iter().chain(diagnostic.labels.iter().map(|label| label.span));
        let is_sibling = |at: FileRange| {
            let file = self.sources.file(at.file);
            file.included_at.is_some() || self.workspace.host.siblings(self.path).iter().any(|it| *it == *file.name)
        };
        // What is left is in a prelude, which has no place here but the top.
        let at_top = || (diagnostic.is_error() && !at.is_some_and(is_sibling)).then(Range::default);
        spans.find_map(|span| self.own_range(span)).or_else(at_top)
    }

    fn describe(&self, range: Range, diagnostic: &Diagnostic) -> Value {
        let elsewhere = self.sources.range(diagnostic.span).is_some_and(|at| !self.is_own(&at));
        let origin = elsewhere.then(|| (diagnostic.span, diagnostic.message.clone()));
        let labels = diagnostic.labels.iter().map(|label| (label.span, label.message.clone()));
        let macros = self.sources.expansions(diagnostic.span).take(8);
        let macros = macros.map(|step| (step.spelling, format!("in the macro `{}`", self.sources.name(step.name))));
        let related = origin.into_iter().chain(labels).chain(macros).filter_map(|(span, message)| {
            let location = self.workspace.location(self.sources, &self.sources.range(span)?)?;
            Some(json!({ "location": location, "message": message }))
        });
        let mut message = diagnostic.message.clone();
        if let Some(place) = self.sources.location(diagnostic.span).filter(|_| elsewhere) {
            let name = Path::new(place.path).file_name().unwrap_or_default().display();
            message = format!("{name}:{}: {message}", place.line);
        }
        message.extend(diagnostic.notes.iter().map(|note| format!("\nnote: {note}")));
        message.extend(diagnostic.help.iter().map(|help| format!("\nhelp: {help}")));
        json!({
            "range": range,
            "severity": if diagnostic.is_error() { 1 } else { 2 },
            "code": diagnostic.rule.name,
            "source": "glisk",
            "message": message,
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    /// The edits of a fix by file. There are none if any would fall in a macro's body, which other code shares.
    fn changes(&self, diagnostic: &Diagnostic) -> Option<BTreeMap<String, Vec<Value>>> {
        let mut changes: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for edit in &diagnostic.fix {
            let at = self.sources.range(edit.span).filter(|_| self.sources.expansions(edit.span).next().is_none())?;
            let file = self.sources.file(at.file);
            let edit = json!({ "range": Range::of(file, &at.range), "newText": edit.text });
            changes.entry(self.workspace.uri(&self.workspace.path(file)?)).or_default().push(edit);
        }
        (!changes.is_empty()).then_some(changes)
    }
}
