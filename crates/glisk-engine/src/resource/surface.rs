//! Render targets.
//!
//! Pixels are stored in 8x8 blocks, in Morton order within a block, so that a batch of any lane count is a compact
//! patch of whole 2x2 quads at consecutive addresses. Each word of each sample has a plane of its own.

use std::sync::atomic::Ordering::Relaxed;

use super::{Format, Texture, Words};
use crate::{Error, Result};

/// The side of a block of pixels.
pub(crate) const BLOCK: u32 = 8;

/// The part of a pixel's index within its block that comes from its x; y's is twice this.
pub(crate) const MORTON: [u32; BLOCK as usize] = [0, 1, 4, 5, 16, 17, 20, 21];

/// The size that all of a framebuffer's surfaces share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    pub samples: u32,
}

impl Extent {
    #[inline]
    pub fn blocks_across(self) -> u32 {
        self.width.div_ceil(BLOCK)
    }

    pub fn layer_len(self) -> u32 {
        self.blocks_across() * self.height.div_ceil(BLOCK) * BLOCK * BLOCK
    }

    pub fn plane_len(self) -> usize {
        self.layer_len() as usize * self.layers as usize
    }

    /// Where a pixel lies within a layer.
    #[inline]
    pub fn index(self, x: u32, y: u32) -> u32 {
        let block = y / BLOCK * self.blocks_across() + x / BLOCK;
        block * BLOCK * BLOCK + MORTON[(x % BLOCK) as usize] + 2 * MORTON[(y % BLOCK) as usize]
    }
}

/// A colour, depth or stencil target. Row 0 is the bottom. A clone refers to the same memory.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(super) format: Format,
    pub(crate) extent: Extent,
    pub(crate) words: Words,
}

impl Surface {
    /// A surface of zeroes, with one layer and one sample a pixel.
    pub fn new(format: Format, width: u32, height: u32) -> Result<Self> {
        Self::with_layers_and_samples(format, width, height, 1, 1)
    }

    /// A surface of zeroes, with layers for `gl_Layer` to choose from and 1, 2, 4 or 8 samples a pixel.
    pub fn with_layers_and_samples(format: Format, width: u32, height: u32, layers: u32, samples: u32) -> Result<Self> {
        let max = Texture::MAX_SIZE;
        if [width, height, layers].iter().any(|size| !(1..=max).contains(size)) {
            return Err(Error::Limit(format!("a picture cannot be {width}x{height}: each size is from 1 to {max}")));
        }
        let extent = Extent { width, height, layers, samples: check_samples(samples)? };
        let len = extent.plane_len() as u64 * u64::from(samples) * format.words() as u64;
        Ok(Self { format, extent, words: Words::zeroed(len, "this picture")? })
    }

    /// A surface that starts as a copy of a texture's level, with a layer for each of its layers or slices.
    pub fn from_texture(texture: &Texture, level: u32) -> Result<Self> {
        let [width, height, layers] = texture.size(level);
        let surface = Self::with_layers_and_samples(texture.format(), width, height, layers, samples_of(texture))?;
        surface.copy_from(texture, level)?;
        Ok(surface)
    }

    /// Sets the pixels from a level of a texture with the same format and size.
    pub fn copy_from(&self, texture: &Texture, level: u32) -> Result<()> {
        self.check_match(texture, level)?;
        let mut words = texture.read_words(level)?.into_iter();
        for (layer, sample) in self.images() {
            self.visit(layer, sample, |index| self.words.set(index, words.next().unwrap_or(0)));
        }
        Ok(())
    }

    /// Copies the pixels to a level of a texture with the same format and size, so that shaders can sample them.
    pub fn copy_to(&self, texture: &Texture, level: u32) -> Result<()> {
        self.check_match(texture, level)?;
        let mut words = Vec::with_capacity(self.words.len());
        for (layer, sample) in self.images() {
            self.append(layer, sample, &mut words);
        }
        texture.write_words(level, words.into_iter())
    }

    fn check_match(&self, texture: &Texture, level: u32) -> Result<()> {
        let Extent { width, height, layers, samples } = self.extent;
        let same = texture.format() == self.format && texture.size(level) == [width, height, layers];
        if same && samples_of(texture) == samples {
            return Ok(());
        }
        Err(Error::Invalid("pixels can only be copied to the same format, size and number of samples".into()))
    }

    /// How pixels are stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.extent.width, self.extent.height]
    }

    /// How many samples each pixel has.
    pub fn samples(&self) -> u32 {
        self.extent.samples
    }

    /// Sets every pixel. Depth and stencil take the first value.
    pub fn clear(&self, color: [f64; 4]) {
        let texel = self.format.encode(color);
        let words = texel[..self.format.words()].iter().cycle();
        for (plane, &word) in self.words.chunks(self.extent.plane_len()).zip(words) {
            for run in plane.as_chunks::<16>().0 {
                run.iter().for_each(|slot| slot.store(word, Relaxed));
            }
        }
    }

    /// The colour at a place in layer 0, averaged over its samples; `None` outside the surface.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[f64; 4]> {
        (x < self.extent.width && y < self.extent.height).then(|| self.average(self.extent.index(x, y) as usize))
    }

    /// A layer's pixels, packed for [`Format::decode`], with the bottom row first. Samples are averaged.
    pub fn read_words(&self, layer: u32) -> Result<Vec<u32>> {
        if layer >= self.extent.layers {
            return Err(Error::Invalid(format!("a surface with {} layers has no layer {layer}", self.extent.layers)));
        }
        Ok(self.resolved_words(layer))
    }

    /// Layer 0 as RGBA bytes, with the bottom row first. sRGB formats give the bytes that they store.
    pub fn read_rgba8(&self) -> Vec<u8> {
        let words = self.resolved_words(0);
        let pixels: Vec<_> = match self.format {
            Format::Rgba8 | Format::Srgb8Alpha8 => words.into_iter().map(u32::to_le_bytes).collect(),
            Format::Rgb8 | Format::Srgb8 => words.into_iter().map(|word| (word | 0xff << 24).to_le_bytes()).collect(),
            _ => self.decode(&words).map(|color| Format::Rgba8.encode(color)[0].to_le_bytes()).collect(),
        };
        pixels.into_flattened()
    }

    /// Layer 0 as RGBA floats, with the bottom row first.
    pub fn read_rgba32f(&self) -> Vec<f32> {
        let words = self.resolved_words(0);
        match self.format {
            Format::Rgba32F => words.into_iter().map(f32::from_bits).collect(),
            _ => self.decode(&words).flat_map(|color| color.map(|value| value as f32)).collect(),
        }
    }

    fn decode(&self, words: &[u32]) -> impl Iterator<Item = [f64; 4]> {
        words.chunks(self.format.words()).map(|texel| self.format.decode(texel))
    }

    fn resolved_words(&self, layer: u32) -> Vec<u32> {
        let mut words = Vec::with_capacity(self.extent.layer_len() as usize * self.format.words());
        self.resolved().append(layer, 0, &mut words);
        words
    }

    fn images(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.extent.layers).flat_map(|layer| (0..self.extent.samples).map(move |sample| (layer, sample)))
    }

    /// Appends one sample of one layer, row by row.
    fn append(&self, layer: u32, sample: u32, words: &mut Vec<u32>) {
        if self.format.words() > 1 {
            return self.visit(layer, sample, |index| words.push(self.words.get(index)));
        }
        let Extent { width, height, .. } = self.extent;
        let start = sample as usize * self.extent.plane_len() + layer as usize * self.extent.layer_len() as usize;
        let blocks = self.words[start..].as_chunks::<{ (BLOCK * BLOCK) as usize }>().0;
        for (y, row) in (0..height).map(|y| (y, (y / BLOCK * self.extent.blocks_across()) as usize)) {
            let (end, first) = (words.len() + width as usize, 2 * MORTON[(y % BLOCK) as usize]);
            for block in &blocks[row..][..self.extent.blocks_across() as usize] {
                words.extend_from_slice(&MORTON.map(|x| block[((first + x) % (BLOCK * BLOCK)) as usize].load(Relaxed)));
            }
            words.truncate(end);
        }
    }

    /// Calls `action` with the index of each word of one sample of one layer, row by row.
    fn visit(&self, layer: u32, sample: u32, mut action: impl FnMut(usize)) {
        let (plane_len, len) = (self.extent.plane_len(), self.format.words());
        let start = sample as usize * len * plane_len + layer as usize * self.extent.layer_len() as usize;
        for y in 0..self.extent.height {
            for x in 0..self.extent.width {
                (0..len).for_each(|word| action(start + word * plane_len + self.extent.index(x, y) as usize));
            }
        }
    }
}

fn samples_of(texture: &Texture) -> u32 {
    if texture.kind().is_multisample() { texture.extent[2] } else { 1 }
}

pub(super) fn check_samples(samples: u32) -> Result<u32> {
    match samples {
        1 | 2 | 4 | 8 => Ok(samples),
        _ => Err(Error::Invalid(format!("a pixel has 1, 2, 4 or 8 samples, not {samples}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TextureKind;

    #[test]
    fn pixels_survive_the_trip_from_a_texture_and_back() {
        for format in [Format::R32Ui, Format::Rg32Ui] {
            let texture = Texture::new(TextureKind::D2Array, format, [19, 10, 2], 1).unwrap();
            texture.fill(0, |[x, y, layer]| [x + 100 * y + 10_000 * layer, y, 0, 0].map(f64::from)).unwrap();
            let surface = Surface::from_texture(&texture, 0).unwrap();
            assert_eq!(surface.pixel(18, 9).unwrap()[0], 918.0);
            let copy = Texture::new(TextureKind::D2Array, format, [19, 10, 2], 1).unwrap();
            surface.copy_to(&copy, 0).unwrap();
            assert_eq!(copy.read_words(0).unwrap(), texture.read_words(0).unwrap());
        }
    }
}
