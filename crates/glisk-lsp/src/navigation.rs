//! Definitions and references.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glisk_sema::{Meaning, Storage, VariableId};
use glisk_syntax::{FileRange, Stage};
use serde_json::{Value, json};

use crate::index::{Index, Kind, Name};
use crate::protocol::{Position, Range};
use crate::workspace::Workspace;

pub fn definition(workspace: &Workspace, path: &Path, position: Position) -> Result<Value, String> {
    let Ok(index) = workspace.index(path) else { return Ok(Value::Null) };
    let places = match index.name_at(position) {
        Some(name) if name.kind == Kind::Code(Meaning::Functions) => {
            index.overloads(name).into_iter().filter_map(|function| index.spelled(function.span)).collect()
        }
        Some(name) => Vec::from_iter(name.declaration.clone()),
        None => return Ok(included_file(workspace, &index, position).into()),
    };
    Ok(places.iter().filter_map(|at| workspace.location(&index.sources, at)).collect())
}

fn included_file(workspace: &Workspace, index: &Index, position: Position) -> Option<Value> {
    let line = |span| index.own_range(span).map(|range| Position::of(index.file(), range.start).line);
    let file = index.sources.files().iter().find(|file| file.included_at.and_then(line) == Some(position.line))?;
    Some(json!([{ "uri": workspace.uri(&workspace.path(file)?), "range": Range::default() }]))
}

pub fn highlights(workspace: &Workspace, path: &Path, position: Position) -> Result<Value, String> {
    let Ok(index) = workspace.index(path) else { return Ok(Value::Null) };
    let Some(name) = index.name_at(position).filter(|name| name.declaration.is_some()) else { return Ok(Value::Null) };
    let same = index.names.iter().filter(|it| it.declaration == name.declaration && it.at.file == index.outline.file);
    let ranges: BTreeSet<Range> = same.map(|it| Range::of(index.file(), &it.at.range)).collect();
    Ok(ranges.into_iter().map(|range| json!({ "range": range })).collect())
}

pub fn references(workspace: &Workspace, path: &Path, position: Position, declarations: bool) -> Result<Value, String> {
    let Ok(index) = workspace.index(path) else { return Ok(Value::Null) };
    let Some(name) = index.name_at(position).cloned() else { return Ok(Value::Null) };
    let mut places = BTreeSet::new();
    for Uses { index, names, .. } in search(workspace, path, index, &name) {
        for name in names.iter().filter(|name| declarations || !name.is_declaration()) {
            let file = index.sources.file(name.at.file);
            places.extend(workspace.path(file).map(|path| (path, Range::of(file, &name.at.range))));
        }
    }
    Ok(places.into_iter().map(|(path, range)| json!({ "uri": workspace.uri(&path), "range": range })).collect())
}

/// The mentions of one thing in one shader and in what that includes.
pub struct Uses {
    pub path: PathBuf,
    pub index: Index,
    pub names: Vec<Name>,
}

/// Finds what `name` stands for in its own shader, in every shader that includes its declaration, and, if it is a
/// part of the program's interface, in the other stages.
pub fn search(workspace: &Workspace, path: &Path, index: Index, name: &Name) -> Vec<Uses> {
    let place = |index: &Index, at: &FileRange| (workspace.path(index.sources.file(at.file)), at.range.start);
    let text = index.text(&name.at).to_owned();
    let home = name.declaration.as_ref().map(|at| place(&index, at));
    let interface = interface_name(&index, name);
    let siblings = if interface.is_some() { workspace.host.siblings(path) } else { Vec::new() };
    let uses = |path: PathBuf, index: Index| {
        let is_stage = siblings.contains(&path);
        let is_same = |other: &&Name| match (&home, &other.declaration) {
            (Some(home), Some(at)) => {
                at.range.start == home.1 && place(&index, at) == *home
                    || is_stage && interface_name(&index, other) == interface
            }
            (None, None) => true,
            _ => false,
        };
        let names = index.names.iter().filter(|other| index.text(&other.at) == text).filter(is_same).cloned().collect();
        Uses { path, index, names }
    };
    let mut others = BTreeSet::from_iter(siblings.clone());
    if name.global && home.is_some() {
        others.extend(workspace.shaders(Some(path)));
    }
    others.remove(path);
    let others = others.into_iter().filter_map(|path| Some(uses(path.clone(), workspace.index(&path).ok()?)));
    [uses(path.into(), index)].into_iter().chain(others).filter(|uses| !uses.names.is_empty()).collect()
}

/// The name by which stages match this variable, block or member, if they do.
fn interface_name(index: &Index, name: &Name) -> Option<String> {
    let (module, text) = (index.module(), index.text(&name.at));
    let is_shared = |id: VariableId| match module[id].storage {
        Storage::Input => module.stage != Stage::Vertex,
        Storage::Output => module.stage != Stage::Fragment,
        Storage::Uniform | Storage::Buffer => true,
        _ => false,
    };
    match name.kind {
        Kind::Code(Meaning::Variable(id)) if is_shared(id) && module.types.as_block(module[id].ty).is_none() => {
            Some(text.into())
        }
        Kind::Code(Meaning::Part { of, .. }) => module.types.as_block(of).map(|block| format!("{}.{text}", block.name)),
        Kind::Code(Meaning::Block) => Some(format!("{text} {{}}")),
        _ => None,
    }
}
