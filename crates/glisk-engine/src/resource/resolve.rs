//! Averaging the samples of each pixel.

use super::surface::{BLOCK, Extent};
use super::{Surface, Words};
use crate::{Error, Result};

const BLOCK_LEN: usize = (BLOCK * BLOCK) as usize;

impl Surface {
    /// Sets each sample to the average of those at the same pixel of `source`, which has the same size and layers.
    pub fn resolve_from(&self, source: &Surface) -> Result<()> {
        if (Extent { samples: self.extent.samples, ..source.extent }) != self.extent {
            return Err(Error::Invalid("pixels can only be copied to a surface of the same size".into()));
        }
        self.fill_from(source);
        Ok(())
    }

    /// This surface with one sample a pixel.
    pub(super) fn resolved(&self) -> Self {
        if self.extent.samples == 1 {
            return self.clone();
        }
        let words = Words::from(vec![0; self.extent.plane_len() * self.format.words()]);
        let resolved = Self { format: self.format, extent: Extent { samples: 1, ..self.extent }, words };
        resolved.fill_from(self);
        resolved
    }

    fn fill_from(&self, source: &Surface) {
        let (plane_len, len) = (self.extent.plane_len(), self.format.words());
        let planes = || (0..self.extent.samples as usize * len).map(|plane| (plane * plane_len, plane % len));
        if self.format == source.format && self.format.is_linear_bytes() {
            for block in (0..plane_len).step_by(BLOCK_LEN) {
                let texels = source.average_bytes(block);
                planes().for_each(|(start, _)| self.words.write(start + block, texels));
            }
            return;
        }
        for index in 0..plane_len {
            let first = source.sample(index, 0);
            let is_even =
                self.format == source.format && (1..source.extent.samples).all(|i| source.sample(index, i) == first);
            let texel = if is_even { first } else { self.format.encode(source.average(index)) };
            planes().for_each(|(start, word)| self.words.set(start + index, texel[word]));
        }
    }

    /// Averages a block, two channels at a time, each in half of a word.
    fn average_bytes(&self, block: usize) -> [u32; BLOCK_LEN] {
        const EVEN: u32 = 0x00ff_00ff;
        let (samples, shift) = (self.extent.samples, self.extent.samples.ilog2());
        let [mut even, mut odd] = [[samples / 2 * 0x1_0001; BLOCK_LEN]; 2];
        for plane in self.words.chunks(self.extent.plane_len()) {
            let cells = &plane[block..][..BLOCK_LEN];
            let texels: [u32; BLOCK_LEN] = std::array::from_fn(|i| cells[i].load(std::sync::atomic::Ordering::Relaxed));
            for ((even, odd), texel) in even.iter_mut().zip(&mut odd).zip(texels) {
                *even += texel & EVEN;
                *odd += texel >> 8 & EVEN;
            }
        }
        std::array::from_fn(|i| even[i] >> shift & EVEN | (odd[i] >> shift & EVEN) << 8)
    }

    /// Integers and depths cannot be averaged, so they take the first sample (OpenGL 4.6, 18.3.1).
    pub(super) fn average(&self, index: usize) -> [f64; 4] {
        let count = if self.format.is_integer() || self.format.is_depth() { 1 } else { self.extent.samples };
        let colors = (0..count).map(|sample| self.format.decode(&self.sample(index, sample)));
        colors.fold([0.0; 4], |sum, color| std::array::from_fn(|c| sum[c] + color[c] / f64::from(count)))
    }

    fn sample(&self, index: usize, sample: u32) -> [u32; 4] {
        let len = self.format.words();
        let read = |word| self.words.get((sample as usize * len + word) * self.extent.plane_len() + index);
        std::array::from_fn(|word| if word < len { read(word) } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Format, Surface};

    #[test]
    fn bytes_average_as_any_format_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for samples in [1, 2, 4, 8] {
            let source = Surface::with_layers_and_samples(Format::Rgba8, 11, 9, 1, samples).unwrap();
            source.words.write(0, std::iter::repeat_with(|| random.u32(..)));
            let [bytes, floats] = [Format::Rgba8, Format::Rgba32F].map(|format| {
                let target = Surface::new(format, 11, 9).unwrap();
                target.resolve_from(&source).unwrap();
                target.read_rgba32f()
            });
            assert!(bytes.iter().zip(floats).all(|(a, b)| (a - b).abs() <= 0.501 / 255.0), "{samples}");
        }
    }
}
