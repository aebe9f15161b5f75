//! Textures, buffers, draws and dispatches on the CPU.
//!
//! A [`Device`] runs a [`Program`] with the resources in a [`Bindings`]. Each stage becomes one kernel, with the
//! draw state and the textures' formats and filters compiled in. Results are the same bits on every back end, with
//! any number of threads.
//!
//! This crate knows no files and no terminal.

mod bindings;
mod codegen;
mod device;
mod error;
mod geometry;
mod placement;
mod program;
mod raster;
mod resource;
mod run;
mod state;
mod vertices;

pub use bindings::{Bindings, Image};
pub use device::{Backend, Device, DeviceOptions, Progress};
pub use error::{Error, Result};
pub use glisk_ir::check_support;
pub use placement::Placement;
pub use program::{Instruments, Program};
pub use resource::{
    Buffer, BufferRange, Channel, Encoding, Filter, Format, Framebuffer, Sampler, Surface, Texture, TextureKind, Wrap,
};
pub use state::*;
pub use vertices::{Attribute, AttributeFormat, Topology, Vertices};
