//! Samplers, images and atomic counters.

use super::Scalar;

/// A handle to something outside the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    /// A texture with its sampling state, such as `sampler2D`.
    Sampler(TextureType),
    /// One level of a texture, for loads and stores, such as `image2D`.
    Image(TextureType),
    /// `atomic_uint`
    AtomicCounter,
    /// A texture without sampling state, such as `texture2D`.
    Texture(TextureType),
    /// `sampler`, or `samplerShadow` if `shadow`.
    SamplerState {
        /// Whether lookups compare depths.
        shadow: bool,
    },
    /// An attachment of an earlier subpass, such as `subpassInput`.
    Subpass(TextureType),
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `rayQueryEXT`
    RayQuery,
}

impl Opaque {
    /// The texture behind a sampler or an image.
    pub const fn texture(self) -> Option<TextureType> {
        match self {
            Self::Sampler(texture) | Self::Image(texture) | Self::Texture(texture) | Self::Subpass(texture) => {
                Some(texture)
            }
            _ => None,
        }
    }
}

/// What the name of a sampler or image type says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureType {
    /// `Float`, `Int` or `Uint`.
    pub scalar: Scalar,
    /// The shape of one layer.
    pub dimension: Dimension,
    /// Whether there are layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
    /// Whether lookups compare depths.
    pub shadow: bool,
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
}

impl Dimension {
    /// How many coordinates pick a place within one layer.
    pub const fn coordinates(self) -> usize {
        match self {
            Self::D1 | Self::Buffer => 1,
            Self::D2 | Self::Rect => 2,
            Self::D3 | Self::Cube => 3,
        }
    }
}
