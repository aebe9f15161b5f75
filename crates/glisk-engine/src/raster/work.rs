//! The lists of work that a fragment kernel reads.

use super::{Shape, TILE};

/// How pixels are grouped into batches. Each has its own kernel, and both give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// A batch is any quads of any shapes. See [`Quads`].
    Quads,
    /// A batch is part of one block of one shape: its vertices are uniform and its pixels consecutive. See [`Blocks`].
    Blocks,
}

/// A pixel's coordinates in one word.
#[inline]
pub fn pack_xy(x: i32, y: i32) -> u32 {
    (x | y << 16) as u32
}

/// For each shape a header, and then its blocks.
///
/// The header is [`Shape::vertices`], [`Shape::id_and_side`], and the index of the word after its last block.
/// A block is its first pixel's coordinates, that pixel's index, and two words of coverage for each sample.
#[derive(Default)]
pub struct Blocks {
    pub words: Vec<u32>,
    header: usize,
}

impl Blocks {
    pub const HEADER: u32 = 6;

    pub fn block_len(samples: u32) -> u32 {
        2 + 2 * samples
    }

    pub fn begin(&mut self, shape: &Shape) {
        self.header = self.words.len();
        self.words.extend_from_slice(&shape.vertices);
        self.words.extend_from_slice(&[shape.id_and_side, 0]);
    }

    #[inline(always)]
    pub fn add<const SAMPLES: usize>(&mut self, xy: u32, index: u32, masks: [u64; SAMPLES]) {
        self.words.extend_from_slice(&[xy, index]);
        masks.iter().for_each(|&mask| self.words.extend_from_slice(&[mask as u32, (mask >> 32) as u32]));
    }

    pub fn end(&mut self) {
        let (len, header_end) = (self.words.len(), self.header + Self::HEADER as usize);
        self.words[header_end - 1] = len as u32;
        if len == header_end {
            self.words.truncate(self.header);
        }
    }
}

/// Batches of two runs, each with four words for each quad.
///
/// The first run has [`Shape::vertices`]. The second has the quad's coordinates, its index, four bits of coverage
/// for each sample, and [`Shape::id_and_side`].
///
/// The quads of a batch are read and written together, so no two may be in one place. A quad's round is the number
/// of earlier quads in its place. Each round has batches of its own, which keeps every pixel's order.
pub struct Quads {
    /// Each quad's two groups of words, and its round.
    added: Vec<([[u32; 4]; 2], u32)>,
    /// How many quads each place in the tile has.
    counts: Box<[u16; (TILE * TILE / 4) as usize]>,
    /// For each round, its number of quads, and then its next free slot.
    rounds: Vec<u32>,
    words: Vec<[u32; 4]>,
}

impl Default for Quads {
    fn default() -> Self {
        Self { added: Vec::new(), counts: Box::new([0; _]), rounds: Vec::new(), words: Vec::new() }
    }
}

impl Quads {
    /// Covers nothing, at an index past the end of any surface.
    const PADDING: [u32; 4] = [0, 1 << 30, 0, 0];

    pub fn len(&self) -> usize {
        self.added.len()
    }

    /// Adds the quad whose corner is at `xy`.
    #[inline(always)]
    pub fn add(&mut self, shape: &Shape, xy: u32, index: u32, coverage: u32) {
        let count = &mut self.counts[Self::place(xy)];
        self.added.push(([shape.vertices, [xy, index, coverage, shape.id_and_side]], u32::from(*count)));
        *count += 1;
    }

    #[inline(always)]
    fn place(xy: u32) -> usize {
        const ACROSS: u32 = TILE as u32 / 2;
        ((xy >> 17) % ACROSS * ACROSS + (xy >> 1) % ACROSS) as usize
    }

    /// Sorts the quads into batches of this many lanes, and starts a new list.
    pub fn take(&mut self, lanes: u32) -> &[u32] {
        let per_batch = lanes / 4;
        self.rounds.clear();
        self.rounds.resize(self.added.len(), 0);
        self.added.iter().for_each(|&(_, round)| self.rounds[round as usize] += 1);
        let rounds = self.rounds.iter_mut().take_while(|count| **count > 0);
        let slots = rounds.fold(0, |start, count| start + std::mem::replace(count, start).next_multiple_of(per_batch));
        self.words.clear();
        self.words.resize(2 * slots as usize, Self::PADDING);
        for ([vertices, pixels], round) in self.added.drain(..) {
            let slot = &mut self.rounds[round as usize];
            let first = (*slot + (*slot & !(per_batch - 1))) as usize;
            (self.words[first], self.words[first + per_batch as usize]) = (vertices, pixels);
            (*slot, self.counts[Self::place(pixels[0])]) = (*slot + 1, 0);
        }
        self.words.as_flattened()
    }
}
