//! The stages that turn a draw's vertices into primitives in clip space.

mod assembly;
mod tessellator;

pub use assembly::Primitives;
