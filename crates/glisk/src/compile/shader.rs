//! A shader's text, and how to read it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glisk_lint::Levels;
use glisk_syntax::{Stage, Target, Version, limits};

use super::ShadertoyPass;
use crate::{Error, Result};

/// The source of one shader.
#[derive(Clone, Debug)]
pub struct Shader {
    /// What messages call it. Its suffix gives the stage, and includes are looked for beside it.
    pub path: PathBuf,
    /// The text as it is on disk: UTF-8, or UTF-16 with a byte-order mark.
    pub bytes: Arc<[u8]>,
    /// How to read it.
    pub settings: Settings,
}

/// How to read a shader. What is `None` is worked out from the shader itself.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The stage.
    pub stage: Option<Stage>,
    /// The version, if the shader has no `#version`.
    pub version: Option<Version>,
    /// Whether the first `#version` counts wherever it is, as it must for a test that includes a whole shader.
    pub version_anywhere: bool,
    /// The API whose rules apply.
    pub target: Option<Target>,
    /// Macros, each a name and a body.
    pub defines: Vec<(String, String)>,
    /// Where `#include` looks, after the including file's own folder.
    pub include_folders: Vec<PathBuf>,
    /// What the host puts after the shader's `#version`. Their own settings are not used.
    pub preludes: Vec<Shader>,
    /// What the host puts after the shader.
    pub epilogues: Vec<Shader>,
    /// What `#include` reads in place of the files at their paths. See [`Shader::substitute`].
    pub substitutes: Vec<Shader>,
    /// The rules to allow, to warn of and to deny. Except in a library, errors that leave the shader without a meaning
    /// are reported even when allowed.
    pub levels: Levels,
    /// Another version that the shader should also work in.
    pub portable_to: Option<Version>,
    /// The kind of Shadertoy pass that this is. A file with `mainImage` and no `main` is recognised without it.
    pub shadertoy: Option<ShadertoyPass>,
    /// Whether a `mainImage` that is recognised so keeps its alpha, as a Buffer tab does.
    pub keeps_alpha: bool,
}

impl Shader {
    /// A shader from text in memory. `path` need not exist.
    pub fn new(path: impl Into<PathBuf>, text: impl AsRef<[u8]>) -> Shader {
        Shader { path: path.into(), bytes: text.as_ref().into(), settings: Settings::default() }
    }

    /// A shader from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Shader> {
        let path = path.as_ref();
        Shader::read_from(path, std::fs::File::open(path).map_err(|error| Error::file(path, error))?)
    }

    /// A shader from a stream, under the name `path`.
    pub fn read_from(path: impl Into<PathBuf>, stream: impl Read) -> Result<Shader> {
        let (path, mut bytes) = (path.into(), Vec::with_capacity(16 << 10));
        match stream.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes) {
            Ok(..=limits::SOURCE_BYTES) => Ok(Shader::new(path, bytes)),
            Ok(_) => Err(Error::file(path, format!("a shader has at most {} MiB", limits::SOURCE_BYTES >> 20))),
            Err(error) => Err(Error::file(path, error)),
        }
    }

    /// Reads `texts`, such as an editor's unsaved ones, in place of the files at their paths: this shader, its
    /// preludes and epilogues, and what they include.
    pub fn substitute(&mut self, texts: &[Shader]) {
        let absolute = |path: &Path| std::path::absolute(path).ok();
        let Settings { preludes, epilogues, substitutes, .. } = &mut self.settings;
        let around = preludes.iter_mut().chain(epilogues).map(|other| (&other.path, &mut other.bytes));
        for (path, bytes) in around.chain([(&self.path, &mut self.bytes)]) {
            if let Some(text) = texts.iter().find(|text| absolute(&text.path) == absolute(path)) {
                *bytes = text.bytes.clone();
            }
        }
        *substitutes = texts.into();
    }

    /// Sets the stage.
    #[must_use]
    pub fn stage(mut self, stage: Stage) -> Shader {
        self.settings.stage = Some(stage);
        self
    }

    /// Defines a macro.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, body: impl ToString) -> Shader {
        self.settings.defines.push((name.into(), body.to_string()));
        self
    }
}
