//! Checking and linking GLSL: types, built-ins, constants, block layout and a program's interface.
//!
//! [`check`] turns one parsed shader into a typed tree, and [`link`] joins shaders into a [`Program`].
//! This crate never knows how code runs.

mod arena;
mod builtins;
mod call_graph;
mod catalog;
mod check;
mod conversions;
mod extension;
mod features;
mod gate;
mod layout;
pub mod limits;
mod link;
mod program;
pub mod rules;
mod suggest;
mod tree;
mod types;

pub use crate::arena::{Arena, Id, List};
pub use crate::catalog::{Entry, EntryKind, Signature};
pub use crate::check::{CheckOptions, Meaning, Mention, Outline, Shader, check, outline};
pub use crate::extension::{extension_names, has_extension, is_vulkan_extension};
pub use crate::layout::{Field, Layout, Parts};
pub use crate::link::{LinkOptions, Linked, link};
pub use crate::program::*;
pub use crate::tree::*;
pub use crate::types::*;
