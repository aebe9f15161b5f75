//! The outline of a file, and the search for a name in the workspace.

use std::ops::Range as Offsets;
use std::path::Path;

use glisk_sema::{Meaning, Type};
use serde_json::{Value, json};

use crate::index::{Index, Kind};
use crate::protocol::Range;
use crate::spelling;
use crate::workspace::Workspace;

/// The protocol's `SymbolKind`.
#[derive(Clone, Copy)]
enum Icon {
    Field = 8,
    Block = 11,
    Function = 12,
    Variable = 13,
    Constant = 14,
    Struct = 23,
}

struct Symbol {
    name: String,
    icon: Icon,
    detail: String,
    at: Offsets<usize>,
    /// Where its body or its last member ends.
    end: usize,
    members: Vec<Symbol>,
}

pub fn of_document(workspace: &Workspace, path: &Path) -> Result<Value, String> {
    let Ok(index) = workspace.index(path) else { return Ok(Value::Null) };
    Ok(symbols(&index).iter().map(|symbol| nested(&index, symbol)).collect())
}

fn nested(index: &Index, symbol: &Symbol) -> Value {
    json!({
        "name": symbol.name,
        "kind": symbol.icon as u8,
        "detail": symbol.detail,
        "range": Range::of(index.file(), &(symbol.at.start..symbol.end.max(symbol.at.end))),
        "selectionRange": Range::of(index.file(), &symbol.at),
        "children": symbol.members.iter().map(|member| nested(index, member)).collect::<Vec<_>>(),
    })
}

pub fn of_workspace(workspace: &Workspace, query: &str) -> Value {
    const MOST: usize = 1000;
    let query = query.to_lowercase();
    let indexed = workspace.shaders(None).into_iter().filter_map(|path| Some((workspace.index(&path).ok()?, path)));
    let found = indexed.flat_map(|(index, path)| {
        let matching = symbols(&index).into_iter().filter(|symbol| symbol.name.to_lowercase().contains(&query));
        matching.map(move |symbol| {
            let location = json!({ "uri": workspace.uri(&path), "range": Range::of(index.file(), &symbol.at) });
            json!({ "name": symbol.name, "kind": symbol.icon as u8, "location": location })
        })
    });
    found.take(MOST).collect()
}

/// What the shader's own file declares outside functions, in order.
fn symbols(index: &Index) -> Vec<Symbol> {
    let (module, types) = (index.module(), &index.module().types);
    let symbol = |name: &str, span, icon, detail| {
        let at = index.own_range(span)?;
        Some(Symbol { name: name.into(), icon, detail, end: at.end, at, members: Vec::new() })
    };
    let with_members = |symbol_of_type: Option<Symbol>, ty: Type| {
        let members = types.as_struct(types.innermost(ty)).into_iter().flat_map(|definition| &definition.members);
        let members = members.filter_map(|it| symbol(&it.name, it.span, Icon::Field, types.display(it.ty).to_string()));
        let members: Vec<Symbol> = members.collect();
        Some(Symbol { end: members.last().map_or(0, |last| last.end), members, ..symbol_of_type? })
    };
    let functions = module.functions.items().iter().filter_map(|function| {
        let named = symbol(&function.name, function.span, Icon::Function, spelling::function(module, function))?;
        Some(Symbol { end: index.extent(function)?.range.end, ..named })
    });
    let others = index.names.iter().filter(|name| name.global && name.is_declaration()).filter_map(|name| {
        let text = index.text(&name.at);
        let named = |icon, detail| symbol(text, name.span, icon, detail);
        match name.kind {
            Kind::Macro => named(Icon::Constant, "#define".into()),
            Kind::Code(Meaning::Variable(id)) => {
                let icon = if module[id].qualifiers.constant { Icon::Constant } else { Icon::Variable };
                named(icon, types.display(module[id].ty).to_string())
            }
            Kind::Code(Meaning::Type(ty)) => with_members(named(Icon::Struct, String::new()), ty),
            Kind::Code(Meaning::Block) => {
                let mut blocks = module.variables.items().iter().map(|variable| variable.ty);
                let ty = blocks.find(|&ty| types.as_block(ty).is_some_and(|block| block.name == text))?;
                with_members(named(Icon::Block, String::new()), ty)
            }
            _ => None,
        }
    });
    let mut all: Vec<Symbol> = functions.chain(others).collect();
    all.sort_by_key(|symbol| symbol.at.start);
    all
}
