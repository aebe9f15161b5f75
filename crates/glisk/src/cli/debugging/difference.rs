//! Comparing two pictures.

use std::path::Path;

use glisk::Result;

use crate::cli::picture;

/// A pixel is wrong if a channel is off by more than this, of 255. Less is the rounding of any 16-bit colour.
pub const TOLERANCE: u8 = 4;
/// A picture is wrong if more than one pixel in this many is. A few on edges always flip.
const PIXELS_PER_STRAY: usize = 200;

/// How two pictures of one size differ.
pub struct Difference {
    size: [u32; 2],
    /// For each pixel, the most that a channel is off.
    errors: Vec<u8>,
}

impl Difference {
    pub fn new(size: [u32; 2], a: &[u8], b: &[u8]) -> Self {
        let error = |(a, b): (&[u8], &[u8])| a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
        Difference { size, errors: a.chunks(4).zip(b.chunks(4)).map(error).collect() }
    }

    /// How many pixels are off by more than `tolerance`.
    pub fn count(&self, tolerance: u8) -> usize {
        self.errors.iter().filter(|&&error| error > tolerance).count()
    }

    pub fn summary(&self, tolerance: u8) -> String {
        let (wrong, most) = (self.count(tolerance), self.errors.iter().max().unwrap_or(&0));
        format!(
            "{wrong} of {} pixels differ by more than {tolerance} of 255, and the worst by {most}",
            self.errors.len()
        )
    }

    /// Black where the pictures agree, and from blue through red to yellow as they differ more.
    pub fn save(&self, path: &Path) -> Result<()> {
        let color = |&error: &u8| match error {
            0 => [0, 0, 0, 255],
            _ => [
                error.saturating_mul(16),
                error.saturating_sub(32).saturating_mul(4),
                160u8.saturating_sub(error.saturating_mul(8)),
                255,
            ],
        };
        picture::save(path, &super::surface(self.size, &self.errors.iter().flat_map(color).collect::<Vec<_>>())?)
    }

    /// A pixel that is off by the most, unless the pictures are the same.
    pub fn worst(&self) -> Option<[u32; 2]> {
        let (at, _) = (0..).zip(&self.errors).filter(|(_, error)| **error > 0).max_by_key(|(_, error)| **error)?;
        Some([at % self.size[0], at / self.size[0]])
    }

    pub fn is_visible(&self) -> bool {
        self.count(TOLERANCE) * PIXELS_PER_STRAY > self.errors.len()
    }
}
