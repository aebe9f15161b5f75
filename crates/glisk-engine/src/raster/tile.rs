//! Drawing the shapes of one tile.

use fearless_simd::Level;

use super::coverage::{self, Coverage, Visitor};
use super::occlusion::{DepthPlane, Occluders};
use super::work::{Blocks, Quads, pack_xy};
use super::{Rect, Shape, TILE};
use crate::Result;
use crate::geometry::Chunk;
use crate::resource::surface::{BLOCK, Extent};

/// Work is handed over at about these sizes, so that it stays in the cache.
const QUADS_AT_ONCE: usize = 1024;
const BLOCK_WORDS_AT_ONCE: usize = 1 << 12;

/// Fewer large shapes than this in a tile seldom hide each other.
const SHAPES_FOR_OCCLUSION: usize = 4;

/// What the rasteriser needs from the fragment stage.
pub trait Shade {
    /// Shades the list, and empties it.
    fn quads(&mut self, quads: &mut Quads) -> Result<()>;
    /// Shades the words of a list of [`Blocks`].
    fn blocks(&mut self, work: &[u32]) -> Result<()>;
}

/// One thread's part in drawing tiles. At most one of its lists is in use at a time, which keeps shapes in order.
pub struct Rasterizer {
    extent: Extent,
    /// Set if hidden blocks may be dropped. See [`DepthPlane::sign`].
    depth_sign: Option<f32>,
    level: Level,
    tile: Rect,
    /// Copies of the tile's shapes. Making them all first lets their cache misses overlap.
    shapes: Vec<Shape>,
    occluders: Option<Occluders>,
    blocks: Blocks,
    quads: Quads,
}

/// Calls a method that is generic over the number of samples.
macro_rules! with_samples {
    ($this:ident.$method:ident($($argument:expr),*)) => {
        match $this.extent.samples {
            1 => $this.$method::<1>($($argument),*),
            2 => $this.$method::<2>($($argument),*),
            4 => $this.$method::<4>($($argument),*),
            _ => $this.$method::<8>($($argument),*),
        }
    };
}

impl Rasterizer {
    pub fn new(extent: Extent, depth_sign: Option<f32>) -> Self {
        let (tile, (blocks, quads)) = (Rect { min: [0; 2], max: [0; 2] }, Default::default());
        Self { extent, depth_sign, level: Level::new(), tile, shapes: Vec::new(), occluders: None, blocks, quads }
    }

    /// Draws the chunks' shapes in the tile with this number, counting row by row. `records` has all their vertices.
    pub fn draw(&mut self, number: u32, chunks: &[Chunk], records: &[u32], shader: &mut dyn Shade) -> Result<()> {
        let across = self.extent.width.div_ceil(TILE as u32);
        let min = [number % across, number / across].map(|index| index as i32 * TILE);
        self.tile = Rect { min, max: min.map(|min| min + TILE) };
        let (mut shapes, mut start) = (std::mem::take(&mut self.shapes), 0);
        shapes.clear();
        for chunk in chunks {
            let moved = |shape: &Shape| Shape { vertices: shape.vertices.map(|vertex| vertex + start), ..*shape };
            shapes.extend(chunk.bins.shapes(number).map(moved));
            start += chunk.records.len() as u32;
        }
        self.occluders = self.depth_sign.and_then(|sign| with_samples!(self.find_occluders(&shapes, records, sign)));
        let drawn = with_samples!(self.draw_shapes(&shapes, records, shader));
        self.shapes = shapes;
        drawn
    }

    fn find_occluders<const SAMPLES: usize>(&self, shapes: &[Shape], records: &[u32], sign: f32) -> Option<Occluders> {
        let with_plane = |shape| (shape, DepthPlane::new(shape, records, self.tile.min, sign));
        let mut large = Vec::from_iter(shapes.iter().filter(|shape| shape.large).map(with_plane));
        if large.len() < SHAPES_FOR_OCCLUSION {
            return None;
        }
        // Once the nearest are in, few of the rest need their coverage.
        let nearness = |plane: &DepthPlane| plane.range(TILE / 2, TILE / 2)[0];
        large.sort_unstable_by(|(_, a), (_, b)| nearness(a).total_cmp(&nearness(b)));
        let mut occluders = Occluders::default();
        for (shape, plane) in &large {
            coverage::cover::<SAMPLES>(&shape.outline, shape.bounds, self.tile, (plane, &mut occluders));
        }
        Some(occluders)
    }

    fn draw_shapes<const SAMPLES: usize>(
        &mut self,
        shapes: &[Shape],
        records: &[u32],
        shader: &mut dyn Shade,
    ) -> Result<()> {
        let tile = self.tile;
        for shape in shapes {
            let placed = Placed { shape, extent: self.extent, origin: tile.min, level: self.level };
            if shape.large {
                self.flush(0, BLOCK_WORDS_AT_ONCE, shader)?;
                let plane = |(occluders, sign)| (occluders, DepthPlane::new(shape, records, tile.min, sign));
                let occlusion = self.occluders.as_ref().zip(self.depth_sign).map(plane);
                coverage::cover::<SAMPLES>(&shape.outline, shape.bounds, tile, (placed, occlusion, &mut self.blocks));
            } else {
                self.flush(QUADS_AT_ONCE, 0, shader)?;
                coverage::cover::<SAMPLES>(&shape.outline, shape.bounds, tile, (placed, &mut self.quads));
            }
        }
        self.flush(0, 0, shader)
    }

    /// Hands over each list that is longer than its limit.
    #[inline(always)]
    fn flush(&mut self, quads: usize, block_words: usize, shader: &mut dyn Shade) -> Result<()> {
        if self.quads.len() > quads {
            shader.quads(&mut self.quads)?;
        }
        if self.blocks.words.len() > block_words {
            shader.blocks(&self.blocks.words)?;
            self.blocks.words.clear();
        }
        Ok(())
    }
}

/// A shape in a tile.
#[derive(Clone, Copy)]
struct Placed<'a> {
    shape: &'a Shape,
    extent: Extent,
    origin: [i32; 2],
    level: Level,
}

impl Placed<'_> {
    /// The packed coordinates and the index of a pixel of the tile.
    #[inline(always)]
    fn locate(&self, x: i32, y: i32) -> (u32, u32) {
        let (x, y) = (self.origin[0] + x, self.origin[1] + y);
        (pack_xy(x, y), self.shape.layer_start + self.extent.index(x as u32, y as u32))
    }
}

/// Notes the blocks that a shape covers whole.
impl<const SAMPLES: usize> Visitor<SAMPLES> for (&DepthPlane, &mut Occluders) {
    fn visit<const EDGES: usize>(self, coverage: &Coverage<EDGES, SAMPLES>) {
        let (plane, occluders) = self;
        for_each_block(coverage.bounds, BLOCK as i32, |x, y| {
            let [_, farthest] = plane.range(x, y);
            if !occluders.hides(x, y, farthest) && coverage.fills_block(x, y) {
                occluders.add(x, y, farthest);
            }
        });
    }
}

/// Lists the blocks of a large shape that are not hidden.
impl<const SAMPLES: usize> Visitor<SAMPLES> for (Placed<'_>, Option<(&Occluders, DepthPlane)>, &mut Blocks) {
    fn visit<const EDGES: usize>(self, coverage: &Coverage<EDGES, SAMPLES>) {
        let (placed, occlusion, blocks) = self;
        blocks.begin(placed.shape);
        for_each_block(coverage.bounds, BLOCK as i32, |x, y| {
            if occlusion.as_ref().is_some_and(|(occluders, plane)| occluders.hides(x, y, plane.range(x, y)[0])) {
                return;
            }
            let masks = match () {
                () if coverage.fills_block(x, y) => [u64::MAX; SAMPLES],
                () if coverage.misses_block(x, y) => return,
                () => coverage.block(placed.level, x, y),
            };
            if masks != [0; SAMPLES] {
                let (xy, index) = placed.locate(x, y);
                blocks.add(xy, index, masks);
            }
        });
        blocks.end();
    }
}

/// Lists the quads of a small shape.
impl<const SAMPLES: usize> Visitor<SAMPLES> for (Placed<'_>, &mut Quads) {
    #[inline(always)]
    fn visit<const EDGES: usize>(self, coverage: &Coverage<EDGES, SAMPLES>) {
        let (placed, quads) = self;
        for_each_block(coverage.bounds, 2, |x, y| {
            let masks = coverage.block(placed.level, x, y);
            let mut left = masks.iter().fold(0, |any, mask| any | mask);
            while left != 0 {
                let first = left.trailing_zeros() as i32 & !3;
                let (xy, index) =
                    placed.locate(x + (first >> 1 & 2 | first >> 2 & 4), y + (first >> 2 & 2 | first >> 3 & 4));
                let nibbles =
                    masks.iter().rev().fold(0, |nibbles, mask| nibbles << 4 | (mask >> first) as u32 & 0b1111);
                quads.add(placed.shape, xy, index, nibbles);
                left &= !(0b1111 << first);
            }
        });
    }
}

/// Covers the bounds with squares of 8x8 pixels, the first of which starts at a multiple of `alignment`.
#[inline(always)]
fn for_each_block(Rect { min, max }: Rect, alignment: i32, mut visit: impl FnMut(i32, i32)) {
    let mut y = min[1] & -alignment;
    while y < max[1] {
        let mut x = min[0] & -alignment;
        while x < max[0] {
            visit(x, y);
            x += BLOCK as i32;
        }
        y += BLOCK as i32;
    }
}
