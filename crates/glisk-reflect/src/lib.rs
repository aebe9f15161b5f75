//! What the host sees of a linked program.
//!
//! A [`Reflection`] lists its inputs, outputs, uniforms and blocks. It displays as a picture of each block, [`generate`]
//! writes host structs from it, and [`verify`] checks the host's own structs against it.

mod block;
mod generate;
mod interface;
mod picture;
pub mod verify;

pub use crate::block::{Block, BlockKind, Member, Reordering};
pub use crate::generate::{Language, generate};
pub use crate::interface::{Port, Reflection, Sampler, Uniform};
