//! Samplers, images and atomic counters.
//!
//! A texture's kind, format, filters and wrap modes are compiled in. Its size is read from a descriptor.

mod bytes;
mod cube;
mod filter;
mod image;
mod lookup;

use glisk_ir::{Access, Builder, Memory, OpaqueOp};
use glisk_ops::{Kind, Num};

use super::Context;
use super::slots::{self, descriptor};
use super::texel::{self, Color};
use crate::resource::texture::LEVEL_SLACK;
use crate::{Channel, Compare, Filter, Format, TextureKind, Wrap};

/// What is compiled in about one opaque uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueKey {
    /// Nothing suitable is bound, which is an error only if a kernel uses it.
    Unbound,
    Counter,
    Image(TextureKind, Format),
    Sampler(TextureKind, Format, Sampling),
}

/// The parts of a [`Sampler`](crate::Sampler) that shape the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub mag: Filter,
    pub min: Filter,
    pub mip: Option<Filter>,
    pub wrap: [Wrap; 3],
    pub compare: Compare,
    pub swizzle: [Channel; 4],
}

/// Writes one operation on the opaque uniform at `index`, which gives `count` scalars of `kind`.
pub fn operate<'a>(cx: &Context<'a>, index: usize, operation: &OpaqueOp<'a>, kind: Kind, count: usize) -> Vec<Num<'a>> {
    let mut results = match cx.opaques[index] {
        OpaqueKey::Unbound => Vec::new(),
        OpaqueKey::Counter => image::counter(cx, index, operation),
        OpaqueKey::Image(kind, format) => {
            let view = View::new(cx, index, kind, format, Access::Shared);
            view.query(operation).unwrap_or_else(|| view.access_image(operation))
        }
        OpaqueKey::Sampler(kind, format, sampling) => {
            let view = View::new(cx, index, kind, format, Access::ReadOnly);
            view.query(operation).unwrap_or_else(|| lookup::Unit { view, sampling }.look_up(operation, count))
        }
    };
    results.resize(count, cx.b.number(kind, 0.0));
    results
}

/// A texture as generated code sees it.
#[derive(Clone, Copy)]
struct View<'a, 'cx> {
    cx: &'cx Context<'a>,
    b: &'a Builder,
    kind: TextureKind,
    format: Format,
    memory: Memory,
    descriptor: u32,
}

/// One mipmap level. All are `int`s.
#[derive(Clone, Copy)]
struct Level<'a> {
    /// The first texel, within a layer.
    start: Num<'a>,
    extent: [Num<'a>; 3],
}

impl<'a, 'cx> View<'a, 'cx> {
    fn new(cx: &'cx Context<'a>, index: usize, kind: TextureKind, format: Format, access: Access) -> Self {
        let memory = cx.buffer(slots::FIRST_OPAQUE + index as u32, access);
        Self { cx, b: cx.b, kind, format, memory, descriptor: descriptor::start(index) }
    }

    fn int(self, word: u32) -> Num<'a> {
        self.cx.constant(Kind::Int, self.descriptor + word)
    }

    fn float(self, word: u32) -> Num<'a> {
        self.int(word).reinterpret(Kind::Float)
    }

    /// The twin of [`Texture::level_start`](crate::Texture::level_start). `level` counts from the base level.
    fn level(self, level: Num<'a>) -> Level<'a> {
        let (level, base_len) = (level + self.int(descriptor::BASE_LEVEL), self.int(descriptor::BASE_LEN));
        let start = ((base_len - (base_len >> level)) << 1) + level * LEVEL_SLACK;
        Level { start, extent: [0, 1, 2].map(|axis| (self.int(descriptor::EXTENT + axis) >> level).max(1)) }
    }

    /// The number of a texel, from as many coordinates as it has: x, y, and a slice or sample.
    fn index(self, level: Level<'a>, layer: Num<'a>, position: &[Num<'a>]) -> Num<'a> {
        let axes = position.iter().zip(level.extent).rev();
        let within_level = axes.fold(self.b.int(0), |outer, (&at, size)| outer * (size + 1) + at);
        layer * self.int(descriptor::LAYER_STRIDE) + level.start + within_level
    }

    fn load(self, index: Num<'a>) -> Color<'a> {
        let len = self.format.words() as u32;
        texel::decode(self.format, &texel::load_words(self.b, self.memory, index.to(Kind::Uint) * len, len))
    }

    /// The texel at integer coordinates, which end with any layer, and whether there is such a texel.
    fn locate(self, level: Num<'a>, coordinate: &[Num<'a>], sample: Option<Num<'a>>) -> (Num<'a>, Num<'a>) {
        let below = |value: Num<'a>, limit: Num<'a>| value.to(Kind::Uint).lt(limit);
        let (position, layer) = coordinate.split_at(self.kind.axes());
        let position: Vec<_> = position.iter().copied().chain(sample).collect();
        let (layer, place) = (layer.first().copied().unwrap_or(self.b.int(0)), self.level(level));
        let exists = below(level, self.int(descriptor::LAST_LEVEL) + 1) & below(layer, self.int(descriptor::LAYERS));
        let exists = position.iter().zip(place.extent).fold(exists, |exists, (&at, size)| exists & below(at, size));
        (self.index(place, layer, &position), exists)
    }

    /// Loads the texel at integer coordinates, or zeroes if there is none.
    fn fetch(self, level: Num<'a>, coordinate: &[Num<'a>], sample: Option<Num<'a>>) -> Color<'a> {
        let (index, exists) = self.locate(level, coordinate, sample);
        self.load(index).map(|value| exists.select(value, 0))
    }

    /// Answers the questions about size that samplers and images share.
    fn query(self, operation: &OpaqueOp<'a>) -> Option<Vec<Num<'a>>> {
        Some(match *operation {
            OpaqueOp::Size { level } => {
                let extent = self.level(level.unwrap_or(self.b.int(0)).clamp(0, 16)).extent;
                let layers = self.int(descriptor::LAYERS) / if self.kind.is_cube() { 6 } else { 1 };
                extent.into_iter().take(self.kind.axes()).chain(self.kind.is_array().then_some(layers)).collect()
            }
            OpaqueOp::Samples => vec![self.int(descriptor::EXTENT + 2)],
            OpaqueOp::Levels => vec![self.int(descriptor::LAST_LEVEL) + 1],
            _ => return None,
        })
    }
}
