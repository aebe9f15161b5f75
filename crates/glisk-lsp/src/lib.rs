//! The language server. It reads what the checker found, and never resolves a name or works out a type by itself.
//!
//! Which files there are and how to read them is the [`Host`]'s business, so the editor sees what `glisk check` sees.

mod client;
mod completion;
mod diagnostics;
mod hover;
mod index;
mod manual;
mod navigation;
mod protocol;
mod rename;
mod server;
mod signature;
mod spelling;
mod symbols;
mod typing;
mod workspace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glisk_sema::Outline;
use glisk_syntax::{Diagnostic, Sources};

pub use server::serve;

/// The texts that are open in the editor, which stand in for the files at their paths.
pub type Texts = BTreeMap<PathBuf, Arc<str>>;

/// Checks shaders for the server. An error is a message for the user.
pub trait Host {
    /// The errors and lints of a shader, and the errors of linking it with its siblings.
    fn diagnose(&self, path: &Path, texts: &Texts) -> Result<(Arc<Sources>, Vec<Diagnostic>), String>;

    /// What the names in a shader stand for.
    fn outline(&self, path: &Path, texts: &Texts) -> Result<(Arc<Sources>, Outline), String>;

    /// The other stages of a shader's program.
    fn siblings(&self, path: &Path) -> Vec<PathBuf>;

    /// The shaders in a folder and below it.
    fn shaders_under(&self, folder: &Path) -> Vec<PathBuf>;
}
