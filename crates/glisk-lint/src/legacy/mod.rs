//! Rewrites a shader for another version.

mod names;

use glisk_sema::{Dimension, ExprKind, Opaque, Scalar};
use glisk_syntax::{Edit, FileRange, Profile, Span, Stage, Version};

pub(crate) use self::names::names;
use crate::context::Subject;
use crate::words::{Piece, pieces};

/// Whether `version` is from before `in`, `out` and `texture`.
pub fn is_legacy(version: Version) -> bool {
    !version.at_least(130, 300)
}

/// The edits that move a shader to `target`, which is no legacy version: its `#version`, its legacy names, and what
/// GLSL ES wants spelled out. Check the result, as some things, such as `gl_ModelViewMatrix`, have no translation.
pub fn migrate(subject: Subject, target: Version) -> Vec<Edit> {
    let mut edits = Vec::new();
    if subject.module.version != target {
        let profile = match target.profile {
            Profile::Es => " es",
            Profile::Compatibility if target.number >= 150 => " compatibility",
            Profile::Core if target.number >= 150 => " core",
            _ => "",
        };
        edits.extend(set_version(subject, &format!("#version {}{profile}", target.number), target.is_es()));
        edits.extend(precisions(subject, target).filter(|_| target.is_es() && !subject.module.version.is_es()));
        edits.extend(conversions(subject, target).into_iter().flat_map(|conversion| conversion.edits));
    }
    edits.extend(names(subject, target).into_iter().flat_map(|name| name.edits));
    edits
}

/// GLSL ES wants its `#version` on the very first line.
fn set_version(subject: Subject, directive: &str, first_line: bool) -> Vec<Edit> {
    let file = subject.sources.file(subject.unit.file);
    let at_top = Edit { span: file.span(0..0), text: format!("{directive}\n") };
    match version_range(subject) {
        Some(range) if first_line && file.line_of(range.start) > 1 => {
            vec![at_top, Edit { span: file.span(range), text: String::new() }]
        }
        Some(range) => vec![Edit { span: file.span(range), text: directive.into() }],
        None => vec![at_top],
    }
}

/// The `#version` directive of the shader's own file, without any comment after it.
fn version_range(subject: Subject) -> Option<std::ops::Range<usize>> {
    subject.sources.range(subject.unit.version_span?).filter(|at| at.file == subject.unit.file).map(|at| at.range)
}

/// Where declarations can be added: after `#version` and any `#extension`, before the first code, outside any `#if`.
fn top(subject: Subject) -> Span {
    let file = subject.sources.file(subject.unit.file);
    let (mut place, mut depth, mut directive_line, mut needed, mut after_hash) = (0, 0, 0, false, false);
    for (piece, range) in pieces(&file.text).filter(|(piece, _)| *piece != Piece::Comment) {
        let (line, word) = (file.line_of(range.start), &file.text[range]);
        if word == "#" || word == "\\" && line == directive_line {
            directive_line = line + u32::from(word == "\\");
        } else if line > directive_line && !needed && depth == 0 {
            break;
        } else if after_hash && piece == Piece::Word {
            depth += i32::from(word.starts_with("if")) - i32::from(word == "endif");
            needed |= matches!(word, "version" | "extension");
            if needed && depth == 0 {
                (place, needed) = (file.line_range(line).end, false);
            }
        }
        after_hash = word == "#";
    }
    file.span(place..place)
}

/// Gives everything the full precision that it has on the desktop.
pub(crate) fn precisions(subject: Subject, target: Version) -> Option<Edit> {
    let module = subject.module;
    let mut types: Vec<String> =
        if module.stage == Stage::Fragment { vec!["float".into(), "int".into()] } else { Vec::new() };
    for opaque in module.variables.items().iter().filter_map(|variable| module.types.innermost(variable.ty).opaque()) {
        let has_default = matches!(opaque, Opaque::Sampler(it) if it.scalar == Scalar::Float && !it.shadow && !it.arrayed && !it.multisampled && matches!(it.dimension, Dimension::D2 | Dimension::Cube));
        if !has_default && opaque.texture().is_some() && !types.contains(&opaque.to_string()) {
            types.push(opaque.to_string());
        }
    }
    let text: String = types.iter().map(|ty| format!("precision highp {ty};\n")).collect();
    (target.is_es() && !text.is_empty()).then(|| Edit { span: top(subject), text })
}

/// An implicit conversion, and how to spell it out.
pub(crate) struct Conversion {
    pub at: FileRange,
    pub edits: Vec<Edit>,
}

/// The implicit conversions that `target` lacks (GLSL 4.60, Implicit Conversions), in the order of their places.
pub(crate) fn conversions(subject: Subject, target: Version) -> Vec<Conversion> {
    let Subject { sources, module, .. } = subject;
    let conversion = |expr: &glisk_sema::Expr| {
        let (ExprKind::Convert(inner), to) = (expr.kind, expr.ty.numeric()?) else { return None };
        let has_it = target.at_least(if to.scalar == Scalar::Float { 120 } else { 400 }, Version::NEVER);
        let at = sources.range(expr.span).filter(|_| !has_it)?;
        let (span, text) = (sources.file(at.file).span(at.range.clone()), sources.text(expr.span));
        // Inside a macro's body, the conversion is only a part of what the macro's use stands for.
        let is_whole = sources.expansions(expr.span).next().is_none()
            || matches!(module[inner].kind, ExprKind::Literal) && is_whole_body(subject, expr.span);
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_decimal =
            digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
        let edits = match to.scalar {
            Scalar::Float if is_decimal => vec![Edit { span: span.after(), text: ".0".into() }],
            Scalar::Uint if is_decimal => vec![Edit { span: span.after(), text: "u".into() }],
            _ => vec![
                Edit { span: span.before(), text: format!("{to}(") },
                Edit { span: span.after(), text: ")".into() },
            ],
        };
        is_whole.then_some(Conversion { at, edits })
    };
    let mut all: Vec<_> = module.exprs.items().iter().filter_map(conversion).collect();
    all.sort_by_key(|it| (it.at.file, it.at.range.start, std::cmp::Reverse(it.at.range.end)));
    all.dedup_by(|a, b| a.at == b.at);
    all
}

/// Whether a literal is all that the macro at `span` stands for, as in `#define COUNT 8`.
fn is_whole_body(subject: Subject, span: Span) -> bool {
    let sources = subject.sources;
    sources.expansions(span).all(|step| {
        sources.range(step.spelling).is_some_and(|at| {
            let file = sources.file(at.file);
            let line = &file.text[file.line_range(file.line_of(at.range.start))];
            pieces(line).filter(|(piece, _)| *piece != Piece::Comment).count()
                == "# define NAME BODY".split(' ').count()
        })
    })
}
