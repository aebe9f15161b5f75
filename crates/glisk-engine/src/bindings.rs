//! Texture units, image units and buffer binding points.

use std::collections::BTreeMap;

use crate::{BufferRange, Sampler, Texture};

/// One level of a texture, on an image unit.
#[derive(Clone, Debug)]
pub struct Image {
    /// The memory. Its texels must be as large as those of the shader's format qualifier.
    pub texture: Texture,
    /// The mipmap level.
    pub level: u32,
    /// A single layer, face or slice to show as an image with one dimension fewer, or `None` for all of them.
    pub layer: Option<u32>,
}

impl From<&Texture> for Image {
    fn from(texture: &Texture) -> Self {
        Self { texture: texture.clone(), level: 0, layer: None }
    }
}

/// The resources that shaders can reach, each by the number of its unit or binding point.
/// Several programs can share one set.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// For samplers.
    pub textures: BTreeMap<u32, (Texture, Sampler)>,
    /// For images.
    pub images: BTreeMap<u32, Image>,
    /// For `uniform` blocks.
    pub uniform_buffers: BTreeMap<u32, BufferRange>,
    /// For `buffer` blocks.
    pub storage_buffers: BTreeMap<u32, BufferRange>,
    /// For atomic counters.
    pub counter_buffers: BTreeMap<u32, BufferRange>,
}
