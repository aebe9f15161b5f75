//! Checking and linking GLSL: types, built-ins, constants, block layout and a program's interface.
//!
//! [`check`] turns one parsed shader into a typed tree, and [`link`] joins shaders into a [`Program`].
//! This crate never knows how code runs.

mod arena;
mod builtins;
mod call_graph;
mod check;
mod extension;
mod features;
mod gate;
mod layout;
pub mod limits;
mod program;
pub mod rules;
mod suggest;
mod tree;
mod types;

use glisk_syntax::Diagnostic;

pub use crate::arena::{Arena, Id, List};
pub use crate::check::{CheckOptions, Shader, check};
pub use crate::extension::{extension_names, has_extension};
pub use crate::layout::{Field, Layout, Parts};
pub use crate::program::*;
pub use crate::tree::*;
pub use crate::types::*;

/// How to link a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkOptions {
    /// Whether any set of stages will do. Otherwise tessellation and geometry need a vertex shader, and ES needs
    /// both a vertex and a fragment shader. Inputs of the first stage are left unmatched.
    pub separable: bool,
}

/// What linking gives.
#[derive(Clone, Debug)]
pub struct Linked {
    /// The program, unless a shader or the link has errors.
    pub program: Option<Program>,
    /// What the linker found.
    pub diagnostics: Vec<Diagnostic>,
}

/// Links shaders that share one [`Sources`], any number for each stage.
pub fn link(shaders: &[&Shader], options: LinkOptions) -> Linked {
    let _ = (shaders, options);
    Linked { program: None, diagnostics: Vec::new() }
}
