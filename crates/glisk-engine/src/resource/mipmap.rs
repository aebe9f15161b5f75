//! Building mipmaps: each texel is the level above, filtered linearly at the texel's centre.

use super::Texture;

/// The two texels of the larger level that a texel mixes along one axis, and the weight of the second in sixteenths.
#[derive(Clone, Copy)]
struct Taps {
    texels: [u32; 2],
    weight: u32,
}

impl Taps {
    fn new(index: u32, from: u32, to: u32) -> Self {
        let centre = ((u64::from(16 * index + 8) * u64::from(from) + u64::from(to / 2)) / u64::from(to)) as u32 - 8;
        Self { texels: [centre / 16, (centre / 16 + 1).min(from - 1)], weight: centre % 16 }
    }

    fn weighted(self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.texels.into_iter().zip([16 - self.weight, self.weight]).filter(|&(_, weight)| weight > 0)
    }
}

impl Texture {
    /// Fills every level after the first from the one before it.
    pub fn generate_mipmaps(&self) {
        for level in 1..self.levels() {
            let (from, to) = (self.level_extent(level - 1), self.level_extent(level));
            let [columns, rows, slices] =
                [0, 1, 2].map(|axis| Vec::from_iter((0..to[axis]).map(|index| Taps::new(index, from[axis], to[axis]))));
            let mut sources = Vec::new();
            for layer in 0..self.layers {
                for (z, slice) in (0..).zip(&slices) {
                    for (y, row) in (0..).zip(&rows) {
                        sources.clear();
                        for (z, z_weight) in slice.weighted() {
                            let start = |y| self.row_start(level - 1, layer, z, y);
                            sources.extend(row.weighted().map(|(y, weight)| (start(y), weight * z_weight)));
                        }
                        self.shrink_row(&sources, &columns, self.row_start(level, layer, z, y));
                    }
                }
            }
            self.repeat_edges(level);
        }
    }

    /// Writes the row at `target` from rows given by their first word and their weight in 256ths.
    fn shrink_row(&self, sources: &[(usize, u32)], columns: &[Taps], target: usize) {
        let format = self.format();
        if format.is_linear_bytes() {
            return self.words.write(target, columns.iter().map(|&taps| self.mix_bytes(sources, taps)));
        }
        let (len, fields) = (format.words(), Vec::from_iter(format.fields()));
        let mut words = vec![0; columns.len() * len];
        for (texel, taps) in words.chunks_mut(len).zip(columns) {
            for field in &fields {
                let mut sum = 0.0;
                for &(start, row_weight) in sources {
                    for (x, weight) in taps.weighted() {
                        let word = self.words.get(start + x as usize * len + field.word);
                        sum += field.decode(word) * f64::from(weight * row_weight) / 4096.0;
                    }
                }
                texel[field.word] |= (field.encode(sum) & field.mask()) << field.shift;
            }
        }
        self.words.write(target, words);
    }

    /// Mixes two channels at a time, each in half of a 64-bit sum.
    fn mix_bytes(&self, sources: &[(usize, u32)], Taps { texels, weight }: Taps) -> u32 {
        const LOW_BYTES: u64 = 0xff_0000_00ff;
        let spread = |word: u32| u64::from(word & 0xffff) | u64::from(word >> 16) << 32;
        let mut sums = [0x800_0000_0800_u64; 2];
        for &(start, row_weight) in sources {
            let [left, right] = texels.map(|x| spread(self.words.get(start + x as usize)));
            for (sum, shift) in sums.iter_mut().zip([0, 8]) {
                let row = (left >> shift & LOW_BYTES) * u64::from(16 - weight)
                    + (right >> shift & LOW_BYTES) * u64::from(weight);
                *sum += row * u64::from(row_weight);
            }
        }
        let mixed = sums[0] >> 12 & LOW_BYTES | (sums[1] >> 12 & LOW_BYTES) << 8;
        (mixed | mixed >> 16) as u32
    }
}

#[cfg(test)]
mod tests {
    use crate::{Format, Texture, TextureKind};

    #[test]
    fn even_sizes_average_boxes() {
        for format in [Format::Rgba8, Format::Rgba16F] {
            let texture = Texture::new(TextureKind::D3, format, [4, 2, 2], Texture::ALL_LEVELS).unwrap();
            texture.fill(0, |[x, y, z]| [f64::from(x / 2), f64::from(y), f64::from(z * y), 1.0]).unwrap();
            texture.generate_mipmaps();
            let expected = [[0.0, 0.5, 0.25, 1.0], [1.0, 0.5, 0.25, 1.0]].map(|color| format.encode(color));
            let expected: Vec<_> = expected.iter().flat_map(|words| &words[..format.words()]).copied().collect();
            assert_eq!(texture.read_words(1).unwrap(), expected);
        }
    }

    #[test]
    fn odd_sizes_stay_centred() {
        let texture = Texture::new(TextureKind::D1, Format::R32F, [5, 1, 1], Texture::ALL_LEVELS).unwrap();
        texture.fill(0, |[x, ..]| [f64::from(x); 4]).unwrap();
        texture.generate_mipmaps();
        assert_eq!(texture.read_words(1).unwrap(), [0.75f32, 3.25].map(f32::to_bits));
    }
}
