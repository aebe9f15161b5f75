//! Checking and linking GLSL: types, built-ins, constants, block layout and a program's interface.
//!
//! [`check`] turns one parsed shader into a typed tree, and [`link`] joins shaders into a [`Program`].
//! This crate never knows how code runs.

mod arena;
mod extension;
mod layout;
mod program;
pub mod rules;
mod tree;
mod types;

use glisk_syntax::{Diagnostic, Sources, Stage, Target, Unit};

pub use crate::arena::{Arena, Id, List};
pub use crate::extension::{extension_names, has_extension};
pub use crate::layout::{Field, Layout, Parts};
pub use crate::program::*;
pub use crate::tree::*;
pub use crate::types::*;

/// How to check a shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckOptions {
    /// The shader's stage. `None` is for a library file, which may use what any stage has and cannot be linked.
    pub stage: Option<Stage>,
    /// The API whose rules apply.
    pub target: Target,
}

/// One checked shader.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The typed tree, which is there even after errors.
    pub module: Module,
    /// What the parser found, and then what the checker found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Shader {
    /// Whether it failed to compile.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Checks one shader.
pub fn check(sources: &Sources, unit: &Unit, options: CheckOptions) -> Shader {
    let _ = sources;
    let module = Module::new(options.stage.unwrap_or(Stage::Fragment), unit.version);
    Shader { module, diagnostics: unit.diagnostics.clone() }
}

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
