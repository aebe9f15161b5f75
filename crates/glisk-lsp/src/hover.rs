//! What is under the pointer.

use std::cmp::Reverse;
use std::path::Path;

use glisk_sema::{EntryKind, ExprId, Layout, Meaning, Packing, Parts, Type, Types, Variable};
use glisk_syntax::FileRange;
use serde_json::{Value, json};

use crate::index::{Index, Kind, Name};
use crate::protocol::{Position, Range, code_block, markdown};
use crate::typing::{Before, rest_of_directive, word_around};
use crate::workspace::Workspace;
use crate::{manual, spelling};

pub fn hover(workspace: &Workspace, path: &Path, position: Position) -> Result<Value, String> {
    let Ok(index) = workspace.index(path) else { return Ok(Value::Null) };
    let offset = position.offset(index.file());
    let word = word_around(&index.file().text, offset);
    let (paragraphs, range) = match index.name_at(position) {
        Some(name) => (describe(&index, name), name.at.range.clone()),
        None if Before::new(&index.file().text[..offset]).in_comment => return Ok(Value::Null),
        // A call that is still being typed may not have reached the checker.
        None if let paragraphs @ [_, ..] = &built_in(&index, &index.file().text[word.clone()])[..] => {
            (paragraphs.to_vec(), word)
        }
        None if let Some((expr, range)) = expression_at(&index, offset) => (vec![expression(&index, expr)], range),
        None => return Ok(Value::Null),
    };
    let hover = json!({ "contents": markdown(paragraphs.join("\n\n")), "range": Range::of(index.file(), &range) });
    Ok(if paragraphs.is_empty() { Value::Null } else { hover })
}

/// The smallest expression at `offset`. All that a macro makes has one range, and the outermost is meant.
fn expression_at(index: &Index, offset: usize) -> Option<(ExprId, std::ops::Range<usize>)> {
    let typed = index.module().exprs.iter().filter(|(_, expr)| expr.ty != Type::ERROR);
    let written = typed.filter(|(_, expr)| !matches!(expr.kind, glisk_sema::ExprKind::Convert(_)));
    let ranges = written.filter_map(|(id, expr)| Some((id, index.own_range(expr.span)?)));
    ranges.filter(|(_, range)| range.contains(&offset)).min_by_key(|(id, range)| (range.len(), Reverse(id.index())))
}

fn expression(index: &Index, expr: ExprId) -> String {
    let (module, ty) = (index.module(), index.module()[expr].ty);
    let value = module.value(expr).map(|scalars| format!(" = {}", spelling::value(&module.types, ty, scalars)));
    code_block(&format!("{}{}", module.types.display(ty), value.unwrap_or_default()))
}

/// Paragraphs of Markdown.
fn describe(index: &Index, name: &Name) -> Vec<String> {
    let (module, text) = (index.module(), index.text(&name.at));
    let types = &module.types;
    let commented = |code: String, at: Option<&FileRange>| code_block(&format!("{}{code}", comment_above(index, at)));
    let declared = |code| commented(code, name.declaration.as_ref());
    let own_expression = || expression_at(index, name.at.range.start).map(|(expr, _)| expr);
    let known_value = || own_expression().filter(|&it| module.value(it).is_some()).map(|it| expression(index, it));
    match name.kind {
        Kind::Macro => {
            let definition = name.declaration.as_ref().map(|at| declared(macro_definition(index, at)));
            definition.into_iter().chain(known_value()).collect()
        }
        Kind::Code(Meaning::Variable(id)) => {
            let variable = &module[id];
            let size = types.as_block(variable.ty).and_then(|_| block_size(types, variable));
            if text.starts_with("gl_") {
                return built_in(index, text);
            }
            [declared(spelling::variable(module, variable))].into_iter().chain(size).collect()
        }
        Kind::Code(Meaning::Part { of, root }) => match index.member(of, text) {
            Some(member) => {
                let owner = types.display(types.innermost(of));
                let code = declared(spelling::typed(types, member.ty, &format!("{owner}.{text}")));
                let place = root.and_then(|root| member_place(types, &module[root], types.innermost(of), text));
                [code].into_iter().chain(place).chain(known_value()).collect()
            }
            None => own_expression().map(|expr| expression(index, expr)).into_iter().collect(),
        },
        Kind::Code(Meaning::Type(ty)) => vec![declared(spelling::definition(types, ty))],
        Kind::Code(Meaning::Block) => {
            let is_it = |it: &&Variable| types.as_block(it.ty).is_some_and(|block| block.name == text);
            let Some(variable) = module.variables.items().iter().find(is_it) else { return Vec::new() };
            let code = declared(spelling::definition(types, types.innermost(variable.ty)));
            [code].into_iter().chain(block_size(types, variable)).collect()
        }
        Kind::Code(Meaning::Functions) if let overloads @ [_, ..] = &index.overloads(name)[..] => {
            let each =
                overloads.iter().map(|it| commented(spelling::function(module, it), index.spelled(it.span).as_ref()));
            each.collect()
        }
        Kind::Code(Meaning::Functions | Meaning::Undeclared) => {
            let is_callee = |&expr: &ExprId| module[expr].span.before() == name.span.before();
            let result = own_expression().filter(is_callee).and_then(|_| known_value());
            built_in(index, text).into_iter().chain(result).collect()
        }
    }
}

pub fn macro_definition(index: &Index, name: &FileRange) -> String {
    let text = &index.sources.file(name.file).text;
    format!("#define {}", &text[rest_of_directive(text, name.range.start)])
}

/// The `//` lines that stand directly above a declaration.
fn comment_above(index: &Index, declaration: Option<&FileRange>) -> String {
    let Some(at) = declaration else { return String::new() };
    let file = index.sources.file(at.file);
    let line = file.line_range(file.line_of(at.range.start));
    // A parameter or a member on its owner's line does not share the owner's comment.
    if file.text[line.start..at.range.start]
        .rsplit("layout")
        .next()
        .is_some_and(|it| it.matches(['(', '{']).count() > it.matches([')', '}']).count())
    {
        return String::new();
    }
    let above = file.text[..line.start].lines().rev().map(str::trim).take_while(|line| line.starts_with("//"));
    let lines: Vec<&str> = above.take(20).collect();
    lines.iter().rev().flat_map(|line| [line, "\n"]).collect()
}

fn built_in(index: &Index, name: &str) -> Vec<String> {
    let shader = &index.outline.shader;
    let mut rows: Vec<_> = shader.catalog().into_iter().filter(|entry| entry.name == name).collect();
    rows.sort_by_key(|entry| !entry.available);
    let Some(entry) = rows.first() else { return Vec::new() };
    let code = match entry.kind {
        EntryKind::Function => {
            let mut signatures = shader.signatures(name);
            signatures.sort_by_key(|it| (!it.available, it.requires.clone()));
            let groups = signatures.chunk_by(|a, b| (a.available, &a.requires) == (b.available, &b.requires));
            let groups = groups.map(|group| {
                let lines = group
                    .iter()
                    .map(|it| format!("\n{} {name}({})", it.result, manual::parameters(name, it).join(", ")));
                format!("// {}{}", requirement(group[0].available, &group[0].requires), lines.collect::<String>())
            });
            groups.collect::<Vec<_>>().join("\n")
        }
        EntryKind::Type => format!("// {}\n{name}", requirement(entry.available, &entry.requires)),
        _ => format!("// {}\n{}", requirement(entry.available, &entry.requires), entry.declaration),
    };
    manual::describe(name).map(String::from).into_iter().chain([code_block(&code)]).collect()
}

fn requirement(available: bool, requires: &str) -> String {
    if available { requires.into() } else { format!("not in this shader: {requires}") }
}

/// The layout of a uniform or storage block, and the name of its rules.
fn block_layout(types: &Types, block: &Variable) -> Option<(Layout, &'static str)> {
    let packing = block.qualifiers.layout.packing?;
    let rules = match packing {
        Packing::Std140 => "std140",
        Packing::Std430 => "std430",
        Packing::Scalar => "scalar",
        Packing::Shared | Packing::Packed => "as std140, but drivers may differ",
    };
    Some((Layout::of(types, types.innermost(block.ty), packing), rules))
}

fn block_size(types: &Types, block: &Variable) -> Option<String> {
    block_layout(types, block).map(|(layout, rules)| format!("size {} ({rules})", layout.size))
}

/// Where the member `name` of the struct `of` lies, when that struct is `block` or a part of it.
fn member_place(types: &Types, block: &Variable, of: Type, name: &str) -> Option<String> {
    let (whole, rules) = block_layout(types, block)?;
    let Parts::Struct(fields) = &layout_within(types, types.innermost(block.ty), &whole, of)?.parts else {
        return None;
    };
    let definition = types.as_struct(of)?;
    let field = &fields[definition.members.iter().position(|member| member.name == name)?];
    let within = if definition.is_block { String::new() } else { format!(" in `{}`", definition.name) };
    let mut text =
        format!("offset {}{within}, size {}, alignment {}", field.offset, field.layout.size, field.layout.align);
    if let Parts::Array { stride, .. } = field.layout.parts {
        text += &format!(", array stride {stride}");
    }
    text.extend(field.layout.matrix_stride().map(|(stride, _)| format!(", matrix stride {stride}")));
    Some(format!("{text} ({rules})"))
}

fn layout_within<'a>(types: &Types, ty: Type, layout: &'a Layout, wanted: Type) -> Option<&'a Layout> {
    match &layout.parts {
        _ if ty == wanted => Some(layout),
        Parts::Array { element, .. } => layout_within(types, types.as_array(ty)?.0, element, wanted),
        Parts::Struct(fields) => {
            let mut members = types.as_struct(ty)?.members.iter().zip(fields);
            members.find_map(|(member, field)| layout_within(types, member.ty, &field.layout, wanted))
        }
        _ => None,
    }
}
