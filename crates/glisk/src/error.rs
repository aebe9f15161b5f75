//! What can go wrong.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::Report;

/// Why glisk did not do what it was asked.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shader is at fault: it does not compile or link, or it ran past the timeout.
    #[error("{0}")]
    Shader(Report),
    /// The request is at fault, as with an unknown uniform.
    #[error("{0}")]
    Invalid(String),
    /// The shader uses a sampler, an image, a block or an attribute that was given nothing.
    #[error("the {kind} `{name}` is used but has no {}; the shader has {}", kind.contents(), list(all))]
    Unbound {
        /// Which of those it is.
        kind: Resource,
        /// Its name.
        name: String,
        /// The names of all of that kind.
        all: Vec<String>,
    },
    /// A file cannot be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

/// Something through which a shader is given data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// A sampler uniform.
    Sampler,
    /// An image uniform.
    Image,
    /// A uniform or storage block.
    Block,
    /// An input of the vertex shader.
    Attribute,
}

impl Resource {
    fn contents(self) -> &'static str {
        ["texture", "texture", "buffer", "values"][self as usize]
    }
}

impl std::fmt::Display for Resource {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(["sampler", "image", "block", "attribute"][*self as usize])
    }
}

fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: BTreeSet<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.is_empty() { "none".into() } else { Vec::from_iter(names).join(", ") }
}

impl Error {
    /// An error about a name that is not among the `known` ones, which it lists.
    pub fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
        Error::Invalid(format!("there is no {what} `{name}`; the shader has {}", list(known)))
    }

    /// An error about the file at `path`.
    pub fn file(path: impl AsRef<Path>, source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        Error::File { path: path.as_ref().into(), source: source.into() }
    }
}

#[cfg(feature = "engine")]
impl From<glisk_engine::Error> for Error {
    fn from(error: glisk_engine::Error) -> Error {
        Error::Invalid(error.to_string())
    }
}

/// The same as `Display`, so that `unwrap` and a `main` that returns this error show the shader's source.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

/// The result of anything that can give an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
