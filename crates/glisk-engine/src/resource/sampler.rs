//! How a texture is looked up.

use crate::Compare;

/// How neighbouring texels, or neighbouring mipmap levels, are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Takes the closest.
    Nearest,
    /// Mixes the two closest on each axis.
    Linear,
}

/// What lies outside 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture, tiled.
    Repeat,
    /// The texture, tiled with every other copy flipped.
    MirroredRepeat,
    /// The closest texel.
    ClampToEdge,
    /// [`Sampler::border`].
    ClampToBorder,
    /// One flipped copy below 0, and then the closest texel.
    MirrorClampToEdge,
}

/// Where one component of a lookup's result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    Zero,
    One,
}

impl Channel {
    /// The swizzle that changes nothing.
    pub const RGBA: [Channel; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];
}

/// The state of a texture unit. The default is mipmapped, trilinear and repeating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    /// The filter for a texture that is shown larger than it is.
    pub mag: Filter,
    /// The filter for a texture that is shown smaller than it is.
    pub min: Filter,
    /// The filter between mipmap levels, or `None` to use the base level alone.
    pub mip: Option<Filter>,
    /// For the s, t and r axes. Cube maps are always seamless.
    pub wrap: [Wrap; 3],
    /// The colour outside the texture under [`Wrap::ClampToBorder`].
    pub border: [f32; 4],
    /// How a shadow sampler compares its reference with the texel.
    pub compare: Compare,
    /// Added to the level of detail.
    pub lod_bias: f32,
    /// The lowest level of detail.
    pub min_lod: f32,
    /// The highest level of detail.
    pub max_lod: f32,
    /// The level that shaders see as level 0.
    pub base_level: u32,
    /// The last level that shaders see.
    pub max_level: u32,
    /// The source of the result's red, green, blue and alpha.
    pub swizzle: [Channel; 4],
}

impl Sampler {
    /// A sampler with one filter and one wrap mode, which ignores mipmaps.
    pub fn new(filter: Filter, wrap: Wrap) -> Self {
        Self {
            mag: filter,
            min: filter,
            mip: None,
            wrap: [wrap; 3],
            border: [0.0; 4],
            compare: Compare::LessEqual,
            lod_bias: 0.0,
            min_lod: -1000.0,
            max_lod: 1000.0,
            base_level: 0,
            max_level: 1000,
            swizzle: Channel::RGBA,
        }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self { mip: Some(Filter::Linear), ..Self::new(Filter::Linear, Wrap::Repeat) }
    }
}
