//! The limits past which a shader is refused, so that no input exhausts time, memory or the stack.

/// The deepest nest of brackets and blocks.
pub const NESTING: u32 = 256;
/// The longest path from a declaration down to a leaf of its tree. A sum of n terms is n deep, and so is a chain of
/// n `else if`s. Later passes may recurse this far.
pub const TREE_DEPTH: u32 = 2048;
/// The most tokens of one shader, and the most that its macros may produce over all the steps of their expansion.
pub const TOKENS: usize = 8_000_000;
/// The deepest nest of `#include`s.
pub const INCLUDE_DEPTH: usize = 64;
/// The most bytes of one shader, counting a file each time that it is included.
pub const SOURCE_BYTES: usize = 64 << 20;
/// The most syntax errors that are reported for one shader.
pub const ERRORS: usize = 1000;

pub(crate) fn too_many_errors() -> String {
    format!("stopped after {ERRORS} errors")
}

pub(crate) fn too_nested() -> String {
    format!("brackets are nested more than {NESTING} deep")
}
