//! What the host tells the preprocessor.

use crate::{FileId, Sources, Target, Version};

/// How to preprocess a shader.
#[derive(Clone, Debug)]
pub struct Options {
    /// The version of a shader that has no `#version`.
    pub default_version: Version,
    /// Whether `#version` may stand anywhere, so that a whole shader can be included. The first one counts.
    pub version_anywhere: bool,
    /// The API whose rules apply.
    pub target: Target,
    /// Macros as `-D` gives them: a name, perhaps with parameters, and a body.
    pub defines: Vec<(String, String)>,
    /// Files that are read just after the shader's `#version`, or first if it has none.
    pub preludes: Vec<FileId>,
    /// Files that are read after the shader.
    pub epilogues: Vec<FileId>,
    /// Whether the extension of this name (`GL_` included) exists in a version. It is asked for `#extension` and for
    /// the macro of the same name.
    pub has_extension: fn(&str, Version) -> bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            default_version: Version::desktop(110),
            version_anywhere: false,
            target: Target::default(),
            defines: Vec::new(),
            preludes: Vec::new(),
            epilogues: Vec::new(),
            has_extension: |_, _| false,
        }
    }
}

/// One `#include` directive.
#[derive(Clone, Copy, Debug)]
pub struct Include<'a> {
    /// The text between the quotes or the angle brackets.
    pub path: &'a str,
    /// Whether it was written `<path>`.
    pub angled: bool,
    /// The file that holds the directive.
    pub from: FileId,
}

/// Finds included files.
pub trait Includer {
    /// Adds the file to `sources`, or says why it cannot. One file must always get the same id, which is how
    /// `#pragma once` and cycles are recognised.
    fn include(&mut self, request: Include, sources: &mut Sources) -> Result<FileId, String>;
}

/// Refuses every `#include`.
#[derive(Clone, Copy, Debug)]
pub struct NoIncludes;

impl Includer for NoIncludes {
    fn include(&mut self, _: Include, _: &mut Sources) -> Result<FileId, String> {
        Err("this shader was given as text, with no folder to search".into())
    }
}
