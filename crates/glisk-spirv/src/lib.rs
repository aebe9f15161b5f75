//! SPIR-V from a linked program, for Vulkan 1.0 to 1.4 and OpenGL.
//!
//! The code follows the source closely and is not optimised, since every driver does that itself. The same input
//! always gives the same words.

mod assign;
mod builtin_variables;
mod constants;
mod emitter;
mod entry;
mod expressions;
mod functions;
mod images;
mod interface;
mod math;
mod operators;
mod options;
mod pipeline;
mod places;
mod statements;
mod synchronization;
mod types;
mod writer;

use glisk_sema::Module;
use glisk_syntax::{Diagnostic, Sources};

pub use crate::assign::{assign_bindings, assign_locations};
pub use crate::options::{Environment, Options};

/// The kinds of diagnostic that making SPIR-V reports.
pub mod rules {
    glisk_syntax::rules! {
        /// SPIR-V matches inputs, outputs and resources by number, so each needs a `location` or a `binding`.
        /// Write one, or let `--auto-locations` and `--auto-bindings` choose.
        UNPLACED = "unplaced";
        /// The shader is valid GLSL, but SPIR-V has no way to say this, or not for the chosen `--target-env`.
        NOT_IN_SPIRV = "not-in-spirv";
    }
}

/// The words of a SPIR-V module for one stage of a linked program.
///
/// # Errors
/// If something lacks a location or a binding, or the environment cannot express it.
pub fn emit(module: &Module, sources: &Sources, options: &Options) -> Result<Vec<u32>, Vec<Diagnostic>> {
    emitter::Emitter::new(module, sources, options).run()
}
