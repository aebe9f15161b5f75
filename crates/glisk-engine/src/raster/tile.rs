//! Drawing the shapes of one tile.

use super::coverage::{self, Coverage, Visitor};
use super::work::{Packing, Patches, Quads, morton_xy, pack_xy};
use super::{Rect, Shape, TILE};
use crate::Result;
use crate::resource::surface::{BLOCK, Extent};

/// Work is handed over at about this many batches, so that it stays in the cache.
const BATCHES_AT_ONCE: usize = 256;

/// What the rasteriser needs from the fragment stage.
pub trait Shade {
    /// The lane count of the kernel for a packing.
    fn lanes(&self, packing: Packing) -> u32;
    /// Runs that kernel over a list of work.
    fn shade(&mut self, packing: Packing, work: &[u32]) -> Result<()>;
}

/// One thread's lists of work. At most one of them is in use at a time, which keeps shapes in order.
#[derive(Default)]
pub struct Rasterizer {
    patches: Patches,
    quads: Quads,
}

impl Rasterizer {
    /// Draws the parts of `shapes` that lie in the tile with this number, counting row by row.
    pub fn draw<'a>(
        &mut self,
        extent: Extent,
        tile: u32,
        shapes: impl Iterator<Item = &'a Shape>,
        shader: &mut impl Shade,
    ) -> Result<()> {
        let across = extent.width.div_ceil(TILE as u32);
        let min = [tile % across, tile / across].map(|index| index as i32 * TILE);
        let tile = Rect { min, max: min.map(|min| min + TILE) };
        match extent.samples {
            1 => self.draw_samples::<1>(extent, tile, shapes, shader),
            2 => self.draw_samples::<2>(extent, tile, shapes, shader),
            4 => self.draw_samples::<4>(extent, tile, shapes, shader),
            _ => self.draw_samples::<8>(extent, tile, shapes, shader),
        }
    }

    fn draw_samples<'a, const SAMPLES: usize>(
        &mut self,
        extent: Extent,
        tile: Rect,
        shapes: impl Iterator<Item = &'a Shape>,
        shader: &mut impl Shade,
    ) -> Result<()> {
        for shape in shapes {
            if self.quads.batches() >= if shape.large { 1 } else { BATCHES_AT_ONCE } {
                self.flush_quads(shader)?;
            }
            if self.patches.words.len() >= if shape.large { 4 * BATCHES_AT_ONCE } else { 1 } {
                self.flush_patches(shader)?;
            }
            let lanes = shader.lanes(if shape.large { Packing::Patches } else { Packing::Quads });
            let emitter = Emitter { lists: self, shape, extent, origin: tile.min, lanes };
            coverage::cover::<SAMPLES>(&shape.outline, shape.bounds, tile, emitter);
        }
        self.flush_quads(shader)?;
        self.flush_patches(shader)
    }

    fn flush_quads(&mut self, shader: &mut impl Shade) -> Result<()> {
        let work = self.quads.words.as_flattened();
        let result = if work.is_empty() { Ok(()) } else { shader.shade(Packing::Quads, work) };
        self.quads.clear();
        result
    }

    fn flush_patches(&mut self, shader: &mut impl Shade) -> Result<()> {
        let work = &mut self.patches.words;
        let result = if work.is_empty() { Ok(()) } else { shader.shade(Packing::Patches, work) };
        work.clear();
        result
    }
}

/// Adds one shape's pixels to a list.
struct Emitter<'a> {
    lists: &'a mut Rasterizer,
    shape: &'a Shape,
    extent: Extent,
    origin: [i32; 2],
    lanes: u32,
}

impl Emitter<'_> {
    /// The packed coordinates and the index of a pixel of the tile.
    #[inline]
    fn locate(&self, x: i32, y: i32) -> (u32, u32) {
        let (x, y) = (self.origin[0] + x, self.origin[1] + y);
        (pack_xy(x, y), self.shape.layer_start + self.extent.index(x as u32, y as u32))
    }

    #[inline]
    fn add_quad<const SAMPLES: usize>(&mut self, (xy, index): (u32, u32), masks: [u32; SAMPLES]) {
        let coverage = masks.iter().rev().fold(0, |coverage, mask| coverage << 4 | mask);
        self.lists.quads.add(self.lanes as usize / 4, self.shape, xy, index, coverage);
    }

    fn add_block<const SAMPLES: usize>(&mut self, (xy, index): (u32, u32), masks: [u64; SAMPLES]) {
        if self.shape.large {
            return self.lists.patches.add_block(self.lanes, xy, index, masks);
        }
        let mut left = masks.iter().fold(0, |any, mask| any | mask);
        while left != 0 {
            let first = left.trailing_zeros() & !3;
            self.add_quad((xy + morton_xy(first), index + first), masks.map(|mask| (mask >> first) as u32 & 0b1111));
            left &= !(0b1111 << first);
        }
    }
}

impl<const SAMPLES: usize> Visitor<SAMPLES> for Emitter<'_> {
    #[inline]
    fn visit<const EDGES: usize>(mut self, coverage: &Coverage<EDGES, SAMPLES>) {
        let bounds = coverage.bounds;
        if !self.shape.large && bounds.area() <= (BLOCK * BLOCK) as i32 {
            return for_each_corner(bounds, 2, |x, y| {
                let masks = coverage.quad(x, y);
                if masks != [0; SAMPLES] {
                    self.add_quad(self.locate(x, y), masks);
                }
            });
        }
        if self.shape.large {
            self.lists.patches.begin(self.shape);
        }
        for_each_corner(bounds, BLOCK as i32, |x, y| self.add_block(self.locate(x, y), coverage.block(x, y)));
        if self.shape.large {
            self.lists.patches.end();
        }
    }
}

/// Visits the aligned squares, a power of two wide, that touch `bounds`.
#[inline]
fn for_each_corner(Rect { min, max }: Rect, side: i32, mut visit: impl FnMut(i32, i32)) {
    let mut y = min[1] & -side;
    while y < max[1] {
        let mut x = min[0] & -side;
        while x < max[0] {
            visit(x, y);
            x += side;
        }
        y += side;
    }
}
