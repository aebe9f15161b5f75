//! The memory that shaders read and write: buffers, textures and render targets.
//!
//! Each is a cheap handle: a clone refers to the same memory, as a name does in OpenGL.

mod buffer;
mod format;
mod framebuffer;
mod mipmap;
mod resolve;
mod sampler;
pub(crate) mod surface;
pub(crate) mod texture;
mod words;

pub use buffer::{Buffer, BufferRange};
pub(crate) use format::Field;
pub use format::{Encoding, Format};
pub use framebuffer::Framebuffer;
pub use sampler::{Channel, Filter, Sampler, Wrap};
pub use surface::Surface;
pub use texture::{Texture, TextureKind};
pub(crate) use words::Words;
