//! Draws a diagnostic with its source lines.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use glisk_syntax::{Diagnostic, FileId, Severity, Sources, Span};

/// Marks this many lines apart share an excerpt.
const NEAR_LINES: u32 = 40;
/// A longer excerpt, as of a minified file, is named and not shown.
const LONGEST_EXCERPT: usize = 16 << 10;
/// How many steps of a chain of macros or includes are shown.
const CHAIN: usize = 4;

/// A part of one line to underline.
struct Mark {
    file: FileId,
    line: u32,
    range: Range<usize>,
    text: Option<String>,
    kind: AnnotationKind,
}

pub(super) fn render(diagnostic: &Diagnostic, sources: &Sources, color: bool) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.rule.name));
    let mut marks = marks(diagnostic, sources);
    while let Some(first) = marks.first() {
        let (file, line, shift) = (first.file, first.line, line_shift(first, sources));
        let near = |mark: &mut Mark| {
            mark.file == file && mark.line.abs_diff(line) <= NEAR_LINES && line_shift(mark, sources) == shift
        };
        group = excerpt(group, marks.extract_if(.., near).collect(), sources);
    }
    let plain = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', " ");
    for note in include_chain(diagnostic.span, sources).chain(diagnostic.notes.iter().cloned()) {
        group = group.element(Level::NOTE.message(plain(&note)));
    }
    group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(plain(help))));
    if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// The diagnostic's own place first, then its labels and the macros that it came through.
fn marks(diagnostic: &Diagnostic, sources: &Sources) -> Vec<Mark> {
    let mark = |span: Span, text: Option<String>, kind| {
        let at = sources.range(span)?;
        let file = sources.file(at.file);
        let length = file.text[at.range.clone()].find(['\n', '\r']).unwrap_or(at.range.len());
        let range = at.range.start..at.range.start + length;
        Some(Mark { file: at.file, line: file.line_of(range.start), range, text, kind })
    };
    let (own, others): (Vec<_>, Vec<_>) = diagnostic.labels.iter().partition(|label| label.span == diagnostic.span);
    let primary = mark(diagnostic.span, own.first().map(|label| label.message.clone()), AnnotationKind::Primary);
    let labels = others.into_iter().map(|label| (label.span, label.message.clone()));
    let macros = sources.expansions(diagnostic.span).take(CHAIN);
    let macros = macros.map(|step| (step.spelling, format!("in the macro `{}`", sources.name(step.name))));
    let context = labels.chain(macros).filter_map(|(span, text)| mark(span, Some(text), AnnotationKind::Context));
    primary.into_iter().chain(context).collect()
}

/// What `#line` adds to the number of a mark's line.
fn line_shift(mark: &Mark, sources: &Sources) -> i64 {
    i64::from(sources.file(mark.file).declared_line_of(mark.range.start)) - i64::from(mark.line)
}

fn excerpt<'a>(group: Group<'a>, marks: Vec<Mark>, sources: &'a Sources) -> Group<'a> {
    let (file, place) = (sources.file(marks[0].file), sources.location_in(marks[0].file, marks[0].range.start));
    let (first, last) =
        marks.iter().fold((u32::MAX, 0), |(first, last), mark| (first.min(mark.line), last.max(mark.line)));
    let lines = file.line_range(first).start..file.line_range(last).end;
    let path = place.path.replace(char::is_control, " ");
    if lines.len() > LONGEST_EXCERPT {
        return group.element(Origin::path(path).line(place.line as usize).char_column(place.column as usize));
    }
    let text = &file.text[lines.clone()];
    let text = if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
    let number = place.line.saturating_sub(marks[0].line - first);
    let annotations = marks
        .into_iter()
        .map(|mark| mark.kind.span(mark.range.start - lines.start..mark.range.end - lines.start).label(mark.text));
    group.element(Snippet::source(text).path(path).line_start(number as usize).annotations(annotations))
}

fn include_chain(span: Span, sources: &Sources) -> impl Iterator<Item = String> {
    let includer = |span: &Span| sources.file(sources.range(*span)?.file).included_at;
    let places = std::iter::successors(includer(&span), includer).take(CHAIN);
    places.filter_map(|span| Some(format!("included from {}", sources.location(span)?)))
}
