//! Textures and their layout in memory.
//!
//! A layer holds its own chain of levels; a level holds slices of rows of texels. Two choices keep lookups cheap:
//! each row ends with a copy of its first texel and each slice with a copy of its first row, so that a bilinear
//! footprint is always two pairs of neighbours; and a level starts where a formula says, so no table is gathered.

use std::fmt;

use super::{Format, Words};
use crate::{Error, Result};

/// The shape of a texture, which must match the sampler or image type that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureKind {
    /// `sampler1D`.
    D1,
    /// `sampler2D`.
    D2,
    /// `sampler3D`.
    D3,
    /// `samplerCube`: six layers, in the order +x, -x, +y, -y, +z, -z.
    Cube,
    /// `sampler2DRect`.
    Rect,
    /// `samplerBuffer`.
    Buffer,
    /// `sampler1DArray`.
    D1Array,
    /// `sampler2DArray`.
    D2Array,
    /// `samplerCubeArray`: six layers for each cube.
    CubeArray,
    /// `sampler2DMS`.
    D2Multisample,
    /// `sampler2DMSArray`.
    D2MultisampleArray,
}

impl TextureKind {
    /// How many coordinates name a texel within a layer.
    pub(crate) fn axes(self) -> usize {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D3 => 3,
            _ => 2,
        }
    }

    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray | Self::D2MultisampleArray)
    }

    pub(crate) fn is_multisample(self) -> bool {
        matches!(self, Self::D2Multisample | Self::D2MultisampleArray)
    }
}

impl fmt::Display for TextureKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::D1 => "1D",
            Self::D2 => "2D",
            Self::D3 => "3D",
            Self::Cube => "cube",
            Self::Rect => "rectangle",
            Self::Buffer => "buffer",
            Self::D1Array => "1D array",
            Self::D2Array => "2D array",
            Self::CubeArray => "cube array",
            Self::D2Multisample => "multisample",
            Self::D2MultisampleArray => "multisample array",
        })
    }
}

/// Texels for shaders to sample, load or store. Row 0 is at `t = 0`. A clone refers to the same memory.
#[derive(Clone, Debug)]
pub struct Texture {
    kind: TextureKind,
    format: Format,
    /// Width, height and slices. The samples of a multisample texture are its slices.
    pub(crate) extent: [u32; 3],
    pub(crate) layers: u32,
    levels: u32,
    pub(crate) words: Words,
}

/// Spare texels for each level, which cover the padding of levels too small to shrink by half.
pub(crate) const LEVEL_SLACK: u32 = 8;

impl Texture {
    /// The most texels along an axis, and the most layers.
    pub const MAX_SIZE: u32 = 16384;
    /// The most texels in a buffer texture.
    pub const MAX_BUFFER_SIZE: u32 = 1 << 27;
    /// Asks [`Texture::new`] for a whole mipmap chain.
    pub const ALL_LEVELS: u32 = u32::MAX;

    /// A texture of zeroes. `size` is the width, the height (1 for one-dimensional kinds), and the depth or number
    /// of layers (6 for a cube). `levels` is cut to what the size allows. Multisample kinds take their number of
    /// samples in its place.
    pub fn new(kind: TextureKind, format: Format, size: [u32; 3], levels: u32) -> Result<Self> {
        check_size(kind, size)?;
        let [width, height, depth] = size;
        let (slices, layers) = if kind == TextureKind::D3 { (depth, 1) } else { (1, depth) };
        let (slices, levels) = match kind {
            _ if kind.is_multisample() => (super::surface::check_samples(levels)?, 1),
            TextureKind::Rect | TextureKind::Buffer => (1, 1),
            _ => (slices, levels.clamp(1, width.max(height).max(slices).ilog2() + 1)),
        };
        let mut texture =
            Self { kind, format, extent: [width, height, slices], layers, levels, words: Words::default() };
        let texels = texture.layer_stride() as u64 * u64::from(layers);
        texture.words = Words::zeroed(texels * format.words() as u64, "this texture")?;
        Ok(texture)
    }

    /// A mipmapped 2D texture from RGBA bytes, with the row at `t = 0` first.
    pub fn from_rgba8(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let texture = Self::new(TextureKind::D2, Format::Rgba8, [width, height, 1], Self::ALL_LEVELS)?;
        texture.write_bytes(0, rgba)?;
        texture.generate_mipmaps();
        Ok(texture)
    }

    /// The shape.
    pub fn kind(&self) -> TextureKind {
        self.kind
    }

    /// How texels are stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many mipmap levels there are.
    pub fn levels(&self) -> u32 {
        self.levels
    }

    /// The width, the height, and the depth or number of layers of a level.
    pub fn size(&self, level: u32) -> [u32; 3] {
        let [width, height, slices] = self.level_extent(level);
        [width, height, if self.kind == TextureKind::D3 { slices } else { self.layers }]
    }

    /// Fills a level, layer after layer, with texels packed as [`Format::encode`] packs them.
    pub fn write_words(&self, level: u32, words: impl ExactSizeIterator<Item = u32>) -> Result<()> {
        let (rows, row_len) = (self.rows(level)?, self.row_len(level));
        let wanted = rows.clone().count() * row_len;
        if words.len() != wanted {
            let ([width, height, depth], name) = (self.size(level), self.format.name());
            let (wanted, given) = (wanted / self.format.words(), words.len() / self.format.words());
            let message = format!("a {width}x{height}x{depth} {name} texture takes {wanted} texels, not {given}");
            return Err(Error::Invalid(message));
        }
        let mut words = words;
        for start in rows {
            self.words.write(start, words.by_ref().take(row_len));
        }
        self.repeat_edges(level);
        Ok(())
    }

    /// [`Texture::write_words`] from little-endian bytes. Texels narrower than a word are padded to four bytes.
    pub fn write_bytes(&self, level: u32, bytes: &[u8]) -> Result<()> {
        self.write_words(level, bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
    }

    /// Fills a level with the colour that `color` gives for each `[x, y, slice or layer]`.
    pub fn fill(&self, level: u32, mut color: impl FnMut([u32; 3]) -> [f64; 4]) -> Result<()> {
        let ([width, height, _], words) = (self.level_extent(level), self.format.words());
        for (row, start) in (0..).zip(self.rows(level)?) {
            for x in 0..width {
                let texel = self.format.encode(color([x, row % height, row / height]));
                self.words.write(start + x as usize * words, texel.into_iter().take(words));
            }
        }
        self.repeat_edges(level);
        Ok(())
    }

    /// Copies out a level, layer after layer, for [`Format::decode`].
    pub fn read_words(&self, level: u32) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        for start in self.rows(level)? {
            words.extend(self.words.read(start, self.row_len(level)));
        }
        Ok(words)
    }

    pub(crate) fn level_extent(&self, level: u32) -> [u32; 3] {
        self.extent.map(|size| size.unbounded_shr(level).max(1))
    }

    /// Texels in level 0 of one layer, with padding.
    pub(crate) fn base_len(&self) -> usize {
        let [width, height, slices] = self.extent.map(|size| size as usize);
        (width + 1) * (height + usize::from(self.kind.axes() > 1)) * slices
    }

    /// Each level gets half the room of the one before it.
    pub(crate) fn level_start(&self, level: u32) -> usize {
        2 * (self.base_len() - (self.base_len() >> level)) + (LEVEL_SLACK * level) as usize
    }

    pub(crate) fn layer_stride(&self) -> usize {
        self.level_start(self.levels)
    }

    /// The index of a row's first word.
    pub(crate) fn row_start(&self, level: u32, layer: u32, slice: u32, y: u32) -> usize {
        let [width, height, _] = self.level_extent(level).map(|size| size as usize);
        let row = slice as usize * (height + 1) + y as usize;
        (layer as usize * self.layer_stride() + self.level_start(level) + row * (width + 1)) * self.format.words()
    }

    fn row_len(&self, level: u32) -> usize {
        self.level_extent(level)[0] as usize * self.format.words()
    }

    /// The first word of each row of a level.
    fn rows(&self, level: u32) -> Result<impl Iterator<Item = usize> + Clone> {
        if level >= self.levels {
            return Err(Error::Invalid(format!("a texture with {} levels has no level {level}", self.levels)));
        }
        let [_, height, slices] = self.level_extent(level);
        let planes = (0..self.layers * slices).map(move |plane| (plane / slices, plane % slices));
        Ok(planes.flat_map(move |(layer, slice)| (0..height).map(move |y| self.row_start(level, layer, slice, y))))
    }

    /// Brings the padding of a level up to date, after anything has written to it.
    pub(crate) fn repeat_edges(&self, level: u32) {
        let [_, height, slices] = self.level_extent(level);
        let (row_len, texel_len) = (self.row_len(level), self.format.words());
        for plane in 0..self.layers * slices {
            let row = |y| self.row_start(level, plane / slices, plane % slices, y);
            for start in (0..height).map(row) {
                self.words.write(start + row_len, self.words.read(start, texel_len));
            }
            if self.kind.axes() > 1 {
                self.words.write(row(height), self.words.read(row(0), row_len + texel_len));
            }
        }
    }
}

fn check_size(kind: TextureKind, size @ [width, height, depth]: [u32; 3]) -> Result<()> {
    let max = if kind == TextureKind::Buffer { Texture::MAX_BUFFER_SIZE } else { Texture::MAX_SIZE };
    if size.iter().any(|size| !(1..=max).contains(size)) {
        return Err(Error::Limit(format!(
            "a texture cannot be {width}x{height}x{depth}: each size is from 1 to {max}"
        )));
    }
    let problem = match kind {
        _ if kind.axes() == 1 && height != 1 => "a one-dimensional texture has a height of 1",
        _ if kind.is_cube() && width != height => "the faces of a cube map are square",
        TextureKind::Cube if depth != 6 => "a cube map has 6 layers",
        TextureKind::CubeArray if depth % 6 != 0 => "a cube map array has a multiple of 6 layers",
        TextureKind::Cube | TextureKind::D3 => return Ok(()),
        _ if !kind.is_array() && depth != 1 => "only arrays, cube maps and 3D textures have a third size",
        _ => return Ok(()),
    };
    Err(Error::Invalid(format!("{problem}, but this one is {width}x{height}x{depth}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_never_overlap() {
        let sizes = [1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 63, 100];
        for (width, height, depth) in (0..12 * 12 * 12).map(|i| (sizes[i % 12], sizes[i / 12 % 12], sizes[i / 144])) {
            let texture = Texture::new(TextureKind::D3, Format::R8, [width, height, depth], u32::MAX).unwrap();
            for level in 0..texture.levels {
                let end = texture.row_start(level, 0, texture.level_extent(level)[2], 0);
                assert!(end <= texture.level_start(level + 1), "{width}x{height}x{depth}, level {level}");
            }
        }
    }

    #[test]
    fn texels_read_back_as_written() {
        let texture = Texture::new(TextureKind::D2Array, Format::Rg32Ui, [6, 4, 2], 2).unwrap();
        texture.write_words(1, 0..24).unwrap();
        assert_eq!(texture.read_words(1).unwrap(), Vec::from_iter(0..24));
        assert_eq!(texture.read_words(0).unwrap(), [0; 96]);
        assert!(texture.write_words(1, 0..22).unwrap_err().to_string().contains("12 texels, not 11"));
    }
}
