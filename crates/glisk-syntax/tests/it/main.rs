//! Source text in, and a tree or diagnostics out.

mod grammar;
mod limits;
mod macros;
mod places;
mod recovery;

use std::collections::HashMap;

use glisk_syntax::ast::{Ast, DeclarationKind, ExprId, ExprKind, Item, UnaryOp};
use glisk_syntax::{FileId, Include, Includer, Options, Sources, Unit};

/// Includes from among the files that were given.
struct Folder(HashMap<String, FileId>);

impl Includer for Folder {
    fn include(&mut self, request: Include, _: &mut Sources) -> Result<FileId, String> {
        self.0.get(request.path).copied().ok_or_else(|| "no such file".into())
    }
}

/// Parses the first of the files, each a name and its bytes.
fn parse_files(files: &[(&str, &[u8])]) -> (Sources, Unit) {
    let mut sources = Sources::default();
    let mut folder = Folder(files.iter().map(|&(name, bytes)| (name.into(), sources.add(name, bytes))).collect());
    let options = Options { has_extension: |name, _| name.starts_with("GL_ARB_"), ..Options::default() };
    let unit = glisk_syntax::parse(&mut sources, folder.0[files[0].0], &options, &mut folder);
    (sources, unit)
}

fn parse(text: &str) -> (Sources, Unit) {
    parse_files(&[("main", text.as_bytes())])
}

/// Each diagnostic as `path:line:column rule`.
fn found((sources, unit): &(Sources, Unit)) -> Vec<String> {
    unit.diagnostics.iter().map(|it| format!("{} {}", sources.location(it.span).unwrap(), it.rule.name)).collect()
}

/// Asserts that the diagnostics are exactly those that the lines name in a final `// rule` comment.
#[track_caller]
fn check(text: &str) {
    let marked = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.rsplit_once(" // ")?.1)));
    let (sources, unit) = parse(text);
    let mut actual: Vec<_> =
        unit.diagnostics.iter().map(|it| (sources.location(it.span).unwrap().line, it.rule.name)).collect();
    actual.sort();
    assert_eq!(actual, marked.collect::<Vec<_>>(), "{:#?}", unit.diagnostics);
}

/// The initializer of the last declaration, with every operation in brackets.
#[track_caller]
fn initializer(text: &str) -> String {
    let parsed @ (sources, unit) = &parse(text);
    assert_eq!(found(parsed), [""; 0]);
    let Some(&Item::Declaration(last)) = unit.ast.items.last() else { panic!("no declaration") };
    let DeclarationKind::Variables(variables) = unit.ast[last].kind else { panic!("no variable") };
    show(&unit.ast, sources, unit.ast[variables.declarators][0].initializer.unwrap())
}

fn show(ast: &Ast, sources: &Sources, expr: ExprId) -> String {
    let mut parts = Vec::new();
    ast.for_each_child(expr, |child| parts.push(show(ast, sources, child)));
    match ast[expr].kind {
        ExprKind::Int { value, suffix, .. } => format!("{value}{suffix}"),
        ExprKind::Float { value, suffix } => format!("{value:?}{suffix}"),
        ExprKind::Name(name) => sources.name(name).into(),
        ExprKind::Unary { op: op @ (UnaryOp::PostIncrement | UnaryOp::PostDecrement), .. } => {
            format!("({}{op})", parts[0])
        }
        ExprKind::Unary { op, .. } => format!("({op}{})", parts[0]),
        ExprKind::Binary { op, .. } => format!("({})", parts.join(&format!(" {op} "))),
        ExprKind::Assign { op, .. } => format!("({} {}= {})", parts[0], op.map_or("", |op| op.text()), parts[1]),
        ExprKind::Conditional { .. } => format!("({} ? {} : {})", parts[0], parts[1], parts[2]),
        ExprKind::Index { .. } => format!("{}[{}]", parts[0], parts[1]),
        ExprKind::Field { name, .. } => format!("{}.{}", parts[0], sources.name(name.name)),
        ExprKind::Method { name, .. } => format!("{}.{}()", parts[0], sources.name(name.name)),
        ExprKind::Call { callee, .. } => format!("{}({})", sources.name(callee.name), parts.join(", ")),
        ExprKind::ArrayCall { callee, .. } => format!("{}[]({})", sources.name(callee.name), parts.join(", ")),
        ExprKind::Sequence(_) => format!("({})", parts.join(", ")),
        ExprKind::InitializerList(_) => format!("{{{}}}", parts.join(", ")),
        other => format!("{other:?}"),
    }
}
