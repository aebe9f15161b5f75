//! The lists of work that a fragment kernel reads.

use super::{Shape, TILE};
use crate::resource::surface::BLOCK;

/// How pixels are grouped into batches. Each has its own kernel, and both give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// A batch is a patch of one shape: its vertices are uniform and its pixels are consecutive. See [`Patches`].
    Patches,
    /// A batch is any quads of any shapes. See [`Quads`].
    Quads,
}

/// A pixel's coordinates in one word.
#[inline]
pub fn pack_xy(x: i32, y: i32) -> u32 {
    (x | y << 16) as u32
}

/// For each shape a header, and then its batches.
///
/// The header is [`Shape::vertices`], [`Shape::id_and_side`], and the index of the word after its last batch.
/// A batch is its first pixel's coordinates, that pixel's index, and two words of coverage for each sample.
#[derive(Default)]
pub struct Patches {
    pub words: Vec<u32>,
    header: usize,
}

impl Patches {
    pub const HEADER: u32 = 6;

    pub fn batch_len(samples: u32) -> u32 {
        2 + 2 * samples
    }

    pub fn begin(&mut self, shape: &Shape) {
        self.header = self.words.len();
        self.words.extend(shape.vertices);
        self.words.extend([shape.id_and_side, 0]);
    }

    /// Adds the batches of one block that have anything to draw.
    #[inline]
    pub fn add_block<const SAMPLES: usize>(&mut self, lanes: u32, xy: u32, index: u32, masks: [u64; SAMPLES]) {
        let any = masks.iter().fold(0, |any, mask| any | mask);
        for first in (0..BLOCK * BLOCK).step_by(lanes as usize) {
            if (any >> first) << (64 - lanes) != 0 {
                self.words.extend([xy + morton_xy(first), index + first]);
                for mask in masks.map(|mask| mask >> first) {
                    self.words.extend([mask as u32, (mask >> 32) as u32]);
                }
            }
        }
    }

    pub fn end(&mut self) {
        let (len, header_end) = (self.words.len(), self.header + Self::HEADER as usize);
        self.words[header_end - 1] = len as u32;
        if len == header_end {
            self.words.truncate(self.header);
        }
    }
}

/// The packed coordinates, within its block, of a quad's first pixel.
#[inline]
pub fn morton_xy(index: u32) -> u32 {
    (index >> 1 & 2 | index >> 2 & 4) | (index >> 2 & 2 | index >> 3 & 4) << 16
}

/// Batches of two runs, each with four words for each quad.
///
/// The first run has [`Shape::vertices`]. The second has the quad's coordinates, its index, four bits of coverage
/// for each sample, and [`Shape::id_and_side`].
///
/// The quads of a batch are read and written together, so no two may be in one place. A quad goes into the first batch
/// that has room and comes after the last to hold its place, which fills batches and keeps each pixel's order.
pub struct Quads {
    pub words: Vec<[u32; 4]>,
    /// How many quads each batch holds so far.
    filled: Vec<u8>,
    /// No batch before this one has room.
    first_open: usize,
    /// For each place in the tile, the first batch that may hold it. Numbers go on from one list to the next, so
    /// that nothing needs clearing.
    earliest: Box<[u64; (TILE * TILE / 4) as usize]>,
    batches_done: u64,
}

impl Default for Quads {
    fn default() -> Self {
        Self { words: Vec::new(), filled: Vec::new(), first_open: 0, earliest: Box::new([0; _]), batches_done: 0 }
    }
}

impl Quads {
    /// Covers nothing, at an index past the end of any surface.
    const PADDING: [u32; 4] = [0, 1 << 30, 0, 0];

    pub fn batches(&self) -> usize {
        self.filled.len()
    }

    pub fn clear(&mut self) {
        self.batches_done += self.filled.len() as u64;
        self.words.clear();
        self.filled.clear();
        self.first_open = 0;
    }

    /// Adds the quad whose corner is at `xy`, for batches of `per_batch` quads.
    #[inline]
    pub fn add(&mut self, per_batch: usize, shape: &Shape, xy: u32, index: u32, coverage: u32) {
        const ACROSS: u32 = TILE as u32 / 2;
        let earliest = &mut self.earliest[((xy >> 17) % ACROSS * ACROSS + (xy >> 1) % ACROSS) as usize];
        let start = self.first_open.max(earliest.saturating_sub(self.batches_done) as usize);
        let skipped = self.filled[start..].iter().take_while(|&&filled| usize::from(filled) == per_batch).count();
        let batch = start + skipped;
        if start == self.first_open {
            self.first_open = batch;
        }
        if batch == self.filled.len() {
            self.filled.push(0);
            self.words.resize(self.words.len() + 2 * per_batch, Self::PADDING);
        }
        let slot = 2 * per_batch * batch + usize::from(self.filled[batch]);
        self.words[slot] = shape.vertices;
        self.words[slot + per_batch] = [xy, index, coverage, shape.id_and_side];
        self.filled[batch] += 1;
        *earliest = self.batches_done + batch as u64 + 1;
    }
}
