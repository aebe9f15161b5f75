//! `--watch`: painting the value of an expression over the whole picture.

use std::path::Path;
use std::sync::Arc;

use glisk::debug::Watcher;
use glisk::sema::StmtKind;
use glisk::{Error, Program, Result, Shader, Stage};

use crate::cli::{output, picture};

/// What pixels get where the line did not run, and where the value is NaN or infinite.
const UNREACHED: [u8; 4] = [0, 0, 64, 255];
const NOT_FINITE: [u8; 4] = [255, 0, 255, 255];

/// An expression, and the line after which it is evaluated.
pub struct Watch<'a> {
    pub expression: &'a str,
    pub line: u32,
}

impl Watch<'_> {
    /// Puts the expression at the start of the next line as a statement, so that no line moves.
    pub fn insert(&self, shader: &mut Shader) -> Result<()> {
        let lines = shader.bytes.split_inclusive(|&byte| byte == b'\n');
        if lines.clone().count() <= self.line as usize {
            return Err(Error::file(&shader.path, format!("line {} is not inside a function", self.line)));
        }
        let (before, after) = shader.bytes.split_at(lines.take(self.line as usize).map(<[u8]>::len).sum());
        let statement = format!("({});", self.expression.replace(['\n', '\r'], " "));
        shader.bytes = [before, statement.as_bytes(), after].concat().into();
        Ok(())
    }

    /// Finds the statement in the program that `path` is a part of.
    pub fn attach(&self, program: &mut Program, path: &Path, picture: [u32; 2]) -> Option<Arc<Watcher>> {
        let (module, sources) = (&program.interface().stage(Stage::Fragment)?.module, &program.warnings().sources);
        let is_inserted = |stmt: &glisk::sema::Stmt| {
            let (StmtKind::Expr(expr), at) = (stmt.kind, sources.range(stmt.span)?) else { return None };
            let file = sources.file(at.file);
            let is_first = path == file.name.as_str() && at.range.start <= file.line_range(self.line + 1).start + 1;
            (is_first && file.line_of(at.range.start) == self.line + 1).then_some(module[expr].span)
        };
        let watcher = Arc::new(Watcher::new(module.stmts.items().iter().find_map(is_inserted)?, picture));
        program.set_probe(watcher.clone());
        Some(watcher)
    }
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
