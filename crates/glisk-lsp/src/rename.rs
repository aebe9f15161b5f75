//! Renaming, which is refused unless checking the result shows that every name keeps its meaning.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use glisk_sema::Meaning;
use glisk_syntax::{File, FileRange, Span};
use serde_json::{Value, json};

use crate::index::{Index, Kind, Name};
use crate::navigation::{Uses, search};
use crate::protocol::{Position, Range};
use crate::typing::{Before, is_word_letter, rest_of_directive, word_around};
use crate::workspace::Workspace;

pub fn prepare(workspace: &Workspace, path: &Path, position: Position) -> Result<Value, String> {
    let index = workspace.index(path)?;
    Ok(json!(Range::of(index.file(), &target(workspace, &index, position)?.at.range)))
}

fn target(workspace: &Workspace, index: &Index, position: Position) -> Result<Name, String> {
    let name = index.name_at(position).ok_or("there is no name here")?;
    let text = index.text(&name.at);
    let home = name.declaration.as_ref().and_then(|at| workspace.path(index.sources.file(at.file)));
    if home.is_none() || text == "main" || text.starts_with("gl_") {
        return Err(format!("`{text}` is not the shader's own to rename"));
    }
    Ok(name.clone())
}

pub fn rename(workspace: &Workspace, path: &Path, position: Position, new: &str) -> Result<Value, String> {
    if !new.chars().all(is_word_letter) || !new.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err(format!("`{new}` cannot be a name in GLSL"));
    }
    let index = workspace.index(path)?;
    let name = target(workspace, &index, position)?;
    let (old, shaders) = (index.text(&name.at).to_owned(), search(workspace, path, index, &name));
    let mut files: BTreeMap<PathBuf, (&File, BTreeSet<usize>)> = BTreeMap::new();
    for Uses { index, names, .. } in &shaders {
        for at in names.iter().map(|name| name.at.clone()).chain(unchecked(index, &names[0])) {
            let file = index.sources.file(at.file);
            let path = workspace.path(file).ok_or_else(|| format!("{} also uses `{old}`", file.name))?;
            files.entry(path).or_insert((file, BTreeSet::new())).1.insert(at.range.start);
        }
    }

    let mut texts = workspace.texts.clone();
    for (path, (file, starts)) in &files {
        let mut text = file.text.to_string();
        starts.iter().rev().for_each(|&start| text.replace_range(start..start + old.len(), new));
        texts.insert(path.clone(), text.into());
    }
    for Uses { path, index, .. } in &shaders {
        compare(index, &workspace.index_with(path, &texts)?)?;
    }

    let changes = files.iter().map(|(path, (file, starts))| {
        let edit = |&start: &usize| json!({ "range": Range::of(file, &(start..start + old.len())), "newText": new });
        (workspace.uri(path), starts.iter().map(edit).collect::<Value>())
    });
    Ok(json!({ "changes": changes.collect::<serde_json::Map<_, _>>() }))
}

/// Where `name` is spelled in text that the checker never saw: what `#if` left out, and macros that nothing uses.
fn unchecked(index: &Index, name: &Name) -> Vec<FileRange> {
    let skipped = index.outline.skipped.iter().filter_map(|&span| index.sources.range(span));
    let word = index.text(&name.at);
    let is_part = matches!(name.kind, Kind::Code(Meaning::Part { root, .. })
        if root.is_none_or(|root| !index.module()[root].name.is_empty()));
    let mut extents = index.module().functions.items().iter().filter_map(|function| index.extent(function));
    let is_within = |outer: &FileRange, at: &FileRange| outer.file == at.file && outer.range.contains(&at.range.start);
    let scope = extents.find(|extent| !name.global && is_within(extent, &name.at));

    let mut found = Vec::new();
    for region in skipped.chain(unused_macros(index, word)) {
        let code = Before::new(index.text(&region)).code;
        for (at, _) in code.match_indices(word).filter(|&(at, _)| word_around(&code, at).len() == word.len()) {
            let (start, lead) = (region.range.start + at, code[..at].trim_end());
            let place = FileRange { file: region.file, range: start..start + word.len() };
            let in_path = lead.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with("#include"));
            if lead.ends_with('.') == is_part && !in_path && scope.as_ref().is_none_or(|it| is_within(it, &place)) {
                found.push(place);
            }
        }
    }
    found
}

/// The bodies of the macros that nothing uses, other than those with a parameter named `word`.
fn unused_macros(index: &Index, word: &str) -> Vec<FileRange> {
    let mut mentions: HashMap<Span, usize> = HashMap::new();
    index.outline.macros.iter().for_each(|it| *mentions.entry(it.definition).or_default() += 1);
    let unused = mentions.into_iter().filter(|&(_, count)| count == 1);
    let body = |name: FileRange| {
        let at = FileRange { range: rest_of_directive(&index.sources.file(name.file).text, name.range.end), ..name };
        let parameters = index.text(&at).strip_prefix('(').and_then(|rest| rest.split(')').next()).unwrap_or("");
        parameters.split(',').all(|parameter| parameter.trim() != word).then_some(at)
    };
    unused.filter_map(|(span, _)| body(index.sources.range(span)?)).collect()
}

fn compare(before: &Index, after: &Index) -> Result<(), String> {
    let errors = |index: &Index| {
        let errors = index.outline.shader.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        errors.map(|error| error.message.clone()).collect::<Vec<_>>()
    };
    let (old, new) = (errors(before), errors(after));
    match new.iter().find(|message| !old.contains(message)) {
        Some(message) if new.len() > old.len() => Err(format!("that would break the shader: {message}")),
        _ if bindings(before) != bindings(after) => Err("that would change what another name stands for".into()),
        _ => Ok(()),
    }
}

/// For each name, the number of the first name with the same declaration.
fn bindings(index: &Index) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let keys = index.names.iter().map(|name| name.declaration.as_ref().map(|at| (at.file, at.range.start)));
    keys.enumerate().map(|(number, key)| *firsts.entry(key).or_insert(number)).collect()
}
