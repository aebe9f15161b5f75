//! Finds included files on disk.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use glisk_syntax::{FileId, Include, Includer, Sources};

use super::Shader;

/// The files of one compilation, each read once however it is spelled.
#[derive(Debug, Default)]
pub(super) struct Files {
    /// Where to look after the including file's folder.
    pub folders: Vec<PathBuf>,
    paths: HashMap<FileId, PathBuf>,
    by_spelling: HashMap<PathBuf, Option<FileId>>,
    by_real_path: HashMap<PathBuf, FileId>,
    /// Shaders that were handed in. Their real paths are looked up only once something is included.
    unresolved: Vec<FileId>,
    /// What to read in place of the files at these real paths.
    substitutes: HashMap<PathBuf, Shader>,
}

impl Files {
    pub fn add(&mut self, shader: &Shader, sources: &mut Sources) -> FileId {
        let file = sources.add(shader.path.to_string_lossy(), &shader.bytes);
        self.paths.insert(file, shader.path.clone());
        self.unresolved.push(file);
        file
    }

    pub fn substitute(&mut self, texts: &[Shader]) {
        self.substitutes.extend(texts.iter().filter_map(|text| Some((text.path.canonicalize().ok()?, text.clone()))));
    }

    fn open(&mut self, path: PathBuf, sources: &mut Sources) -> Result<Option<FileId>, String> {
        if let Some(&known) = self.by_spelling.get(&path) {
            return Ok(known);
        }
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        let file = match real {
            Some(real) if let Some(&file) = self.by_real_path.get(&real) => Some(file),
            Some(real) => {
                // Through a symbolic link, `a/../b` need not be `b`.
                let short = Some(without_dots(&path)).filter(|short| short.canonicalize().is_ok_and(|it| it == real));
                let shader = match self.substitutes.get(&real) {
                    Some(substitute) => substitute.clone(),
                    None => Shader::read(short.as_ref().unwrap_or(&path)).map_err(|error| error.to_string())?,
                };
                let file = sources.add(shader.path.to_string_lossy(), &shader.bytes);
                self.paths.insert(file, shader.path);
                self.by_real_path.insert(real, file);
                Some(file)
            }
            None => None,
        };
        self.by_spelling.insert(path, file);
        Ok(file)
    }
}

impl Includer for Files {
    fn include(&mut self, request: Include, sources: &mut Sources) -> Result<FileId, String> {
        for file in std::mem::take(&mut self.unresolved) {
            self.by_real_path.extend(self.paths[&file].canonicalize().map(|real| (real, file)));
            self.by_spelling.clear();
        }
        let beside = self.paths.get(&request.from).and_then(|path| path.parent()).unwrap_or(Path::new(""));
        let mut folders = self.folders.clone();
        folders.insert(if request.angled { folders.len() } else { 0 }, beside.into());
        let wanted = request.path.replace('\\', "/");
        // To ARB_shading_language_include, a path that begins with `/` starts at the root of a search folder.
        let rooted = folders.iter().map(|folder| folder.join(wanted.trim_start_matches('/')));
        for path in rooted.chain(wanted.starts_with('/').then(|| wanted.clone().into())) {
            if let Some(file) = self.open(path, sources)? {
                return Ok(file);
            }
        }
        let shown =
            |folder: &PathBuf| format!("`{}`", if folder.is_empty() { Path::new(".") } else { folder }.display());
        Err(format!("it is not in {}", folders.iter().map(shown).collect::<Vec<_>>().join(" or ")))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if short.file_name().is_some() => _ = short.pop(),
            _ => short.push(part),
        }
    }
    short
}
