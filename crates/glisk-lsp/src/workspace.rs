//! The open documents, and the way to the other files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glisk_syntax::{File, FileRange, Sources};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::index::Index;
use crate::protocol::{Range, path_of, uri_of};
use crate::{Host, Texts};

pub struct Workspace<'a> {
    pub host: &'a dyn Host,
    pub roots: Vec<PathBuf>,
    pub texts: Texts,
    pub documents: BTreeMap<PathBuf, Document>,
}

/// What is known of an open file besides its text.
pub struct Document {
    /// As the client spells it.
    pub uri: String,
    pub version: i64,
    /// The files that its diagnostics depend on.
    pub reads: BTreeSet<PathBuf>,
}

#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

impl Workspace<'_> {
    pub fn open(&mut self, uri: &str, version: i64, text: &str) {
        self.texts.insert(path_of(uri), text.into());
        self.documents.insert(path_of(uri), Document { uri: uri.into(), version, reads: BTreeSet::new() });
    }

    pub fn change(&mut self, path: &Path, version: i64, changes: Vec<Change>) {
        let Some((text, document)) = self.texts.get_mut(path).zip(self.documents.get_mut(path)) else { return };
        document.version = version;
        for change in changes {
            *text = match change.range {
                Some(Range { start, end }) => {
                    let file = as_file(text);
                    let [start, end] = [start, end.max(start)].map(|position| position.offset(&file));
                    [&file.text[..start], &change.text, &file.text[end..]].concat().into()
                }
                None => change.text.into(),
            };
        }
    }

    pub fn index(&self, path: &Path) -> Result<Index, String> {
        self.index_with(path, &self.texts)
    }

    pub fn index_with(&self, path: &Path, texts: &Texts) -> Result<Index, String> {
        self.host.outline(path, texts).map(|(sources, outline)| Index::new(sources, outline))
    }

    /// The open shaders, and those in the workspace's folders. With no such folder, those beside `near`.
    pub fn shaders(&self, near: Option<&Path>) -> BTreeSet<PathBuf> {
        let outside = near.filter(|near| !self.roots.iter().any(|root| near.starts_with(root)));
        let folders = self.roots.iter().map(PathBuf::as_path).chain(outside.and_then(Path::parent));
        let found = folders.filter(|folder| folder.is_absolute()).flat_map(|folder| self.host.shaders_under(folder));
        found.chain(self.texts.keys().cloned()).collect()
    }

    /// The path of a source. Text that glisk adds, such as Shadertoy's uniforms, has none.
    pub fn path(&self, file: &File) -> Option<PathBuf> {
        let path = Path::new(&file.name);
        if self.texts.contains_key(path) {
            return Some(path.into());
        }
        std::path::absolute(path).ok().filter(|path| path.is_file())
    }

    pub fn uri(&self, path: &Path) -> String {
        self.documents.get(path).map_or_else(|| uri_of(path), |document| document.uri.clone())
    }

    pub fn location(&self, sources: &Sources, at: &FileRange) -> Option<Value> {
        let file = sources.file(at.file);
        Some(json!({ "uri": self.uri(&self.path(file)?), "range": Range::of(file, &at.range) }))
    }
}

/// A text with its table of lines.
pub fn as_file(text: &str) -> File {
    let mut sources = Sources::default();
    let file = sources.add("", text);
    sources.file(file).clone()
}
