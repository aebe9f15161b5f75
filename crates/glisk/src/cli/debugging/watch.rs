//! `--watch`: painting the value of an expression over the whole picture.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glisk::debug::Watcher;
use glisk::sema::{Stmt, StmtKind};
use glisk::syntax::{File, FileId, FileRange};
use glisk::{Error, Program, Result, Shader, Stage};

use crate::cli::{output, picture};

/// What pixels get where the line did not run, and where the value is NaN or infinite.
const UNREACHED: [u8; 4] = [0, 0, 64, 255];
const NOT_FINITE: [u8; 4] = [255, 0, 255, 255];

/// An expression that has been written into a fragment shader as a statement of its own.
pub struct Watch {
    file: String,
    /// Where it is in the file's new text.
    range: Range<usize>,
}

impl Watch {
    /// Writes `expression` in at `line` of the last fragment shader. No line moves.
    pub fn insert(expression: &str, line: u32, shaders: &mut [Shader]) -> Result<Watch> {
        let program = Program::link(shaders)?;
        let (sources, mut statements) = (&program.warnings().sources, statements(&program));
        let is_in = |shader: &Shader, it: &Statement| shader.path == Path::new(&sources.file(it.file).name);
        let shader = shaders.iter_mut().rfind(|shader| statements.iter().any(|it| is_in(shader, it)));
        let shader = shader.ok_or_else(|| Error::Invalid("--watch needs the code of a fragment shader".into()))?;
        statements.retain(|it| is_in(shader, it));
        let file = sources.file(statements[0].file);
        let problem = || Error::file(&shader.path, format!("line {line} neither has a statement nor leads to one"));
        let (statement, is_after) = place(&statements, file, line).ok_or_else(problem)?;

        let Range { start, mut end } = statement.range;
        // One of several variables in a declaration ends before the semicolon, and so may a macro.
        if !file.text[..end].ends_with([';', '}']) {
            end += file.text[end..].find(';').map_or(0, |at| at + 1);
        }
        // Braces keep both statements under an `if` or a loop that has none, but would hide a declaration.
        let (open, close) = if matches!(statement.kind, StmtKind::Declare { .. }) { ("", "") } else { ("{", "}") };
        let (at, added) = (if is_after { end } else { start }, format!("({});", expression.replace(['\n', '\r'], " ")));
        let text = &*file.text;
        let text = [&text[..start], open, &text[start..at], &added, &text[at..end], close, &text[end..]].concat();
        shader.bytes = text.as_bytes().into();
        Ok(Watch { file: file.name.clone(), range: at + open.len()..at + open.len() + added.len() })
    }

    /// Finds the statement in the program that the changed shader is a part of.
    pub fn attach(&self, program: &mut Program, picture: [u32; 2]) -> Option<Arc<Watcher>> {
        let (module, sources) = (&program.interface().stage(Stage::Fragment)?.module, &program.warnings().sources);
        let inserted = |it: Statement| match it.kind {
            StmtKind::Expr(expr) if sources.file(it.file).name == self.file && self.range.contains(&it.range.start) => {
                Some(module[expr].span)
            }
            _ => None,
        };
        let watcher = Arc::new(Watcher::new(statements(program).into_iter().find_map(inserted)?, picture));
        program.set_probe(watcher.clone());
        Some(watcher)
    }
}

struct Statement {
    kind: StmtKind,
    file: FileId,
    range: Range<usize>,
}

/// The statements of the fragment stage, but for the first parts of `for` loops.
fn statements(program: &Program) -> Vec<Statement> {
    let Some(stage) = program.interface().stage(Stage::Fragment) else { return Vec::new() };
    let (module, sources) = (&stage.module, &program.warnings().sources);
    let header = |stmt: &Stmt| {
        let StmtKind::Loop { body, .. } = stmt.kind else { return None };
        let whole = sources.range(stmt.span)?;
        Some((whole.file, whole.range.start + 1..sources.range(module[body].span)?.range.start))
    };
    let headers: Vec<_> = module.stmts.items().iter().filter_map(header).collect();
    let statement = |stmt: &Stmt| {
        let FileRange { file, range } = sources.range(stmt.span)?;
        let is_in_header = headers.iter().any(|(other, header)| *other == file && header.contains(&range.start));
        (!is_in_header).then_some(Statement { kind: stmt.kind, file, range })
    };
    module.stmts.items().iter().filter_map(statement).collect()
}

/// The statement that `line` stands for, and whether to look after it or before it.
fn place<'a>(statements: &'a [Statement], file: &File, line: u32) -> Option<(&'a Statement, bool)> {
    use StmtKind::*;
    let lines = |it: &Statement| file.line_of(it.range.start)..=file.line_of(it.range.end.saturating_sub(1));
    let candidates = || statements.iter().filter(|it| !matches!(it.kind, Block(_)));
    let is_there = |it: &&Statement| match it.kind {
        If { .. } | Switch { .. } | Loop { .. } => *lines(it).end() == line,
        _ => lines(it).contains(&line),
    };
    let rank = |it: &&Statement| (*lines(it).start() == line, it.range.end, Reverse(it.range.start));
    if let Some(last) = candidates().filter(is_there).max_by_key(rank) {
        return Some((last, !matches!(last.kind, Break | Continue | Discard | Return(_))));
    }
    // The line opens a block, or is blank.
    let around = statements.iter().filter(|it| lines(it).contains(&line)).max_by_key(|it| it.range.len())?;
    let later = candidates().filter(|it| *lines(it).start() > line && it.range.end <= around.range.end);
    Some((later.min_by_key(|it| (it.range.start, Reverse(it.range.end)))?, false))
}

/// Saves the values as colours. Those within 0..1 keep their brightness, and a wider range is squeezed into it.
pub fn paint(watcher: &Watcher, size @ [width, height]: [u32; 2], path: &Path) -> Result<()> {
    let pixels = || (0..height).flat_map(|y| (0..width).map(move |x| watcher.at(x, y)));
    let finite = pixels().flatten().filter(|part| part.is_finite());
    let (least, most) = finite.fold((f32::INFINITY, f32::NEG_INFINITY), |(least, most), x| (least.min(x), most.max(x)));
    let (black, white) = (least.min(0.0), most.max(1.0));
    let shade = |x: f32| ((x - black) / (white - black) * 255.0).round() as u8;
    let color = |parts: Vec<f32>| match parts[..] {
        [] => UNREACHED,
        _ if parts.iter().any(|part| !part.is_finite()) => NOT_FINITE,
        [grey] => [shade(grey), shade(grey), shade(grey), 255],
        [red, green, ref rest @ ..] => [shade(red), shade(green), rest.first().map_or(0, |&blue| shade(blue)), 255],
    };
    let colors: Vec<u8> = pixels().flat_map(|parts| color(parts.collect())).collect();
    picture::save(path, &super::surface(size, &colors)?)?;
    output::print(&match least <= most {
        true => format!("the values run from {least:?} to {most:?}; black is {black:?} and white is {white:?}\n"),
        false => "no pixel has a finite value there\n".into(),
    });
    Ok(())
}
