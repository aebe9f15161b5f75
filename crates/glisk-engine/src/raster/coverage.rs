//! Which samples of a tile lie inside an outline.

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*};

use super::outline::Point;
use super::{Outline, PIXEL, Rect, SUBPIXEL_BITS};
use crate::resource::surface::{BLOCK, MORTON};

/// From the first pixel of a block to its last, along one axis.
const LAST: i32 = BLOCK as i32 - 1;

/// `dx * x + dy * y + constant` is not negative on the inner side of an edge, for pixels within one tile.
#[derive(Clone, Copy)]
struct Edge<const SAMPLES: usize> {
    dx: i32,
    dy: i32,
    /// For each sample.
    constants: [i32; SAMPLES],
}

impl<const SAMPLES: usize> Edge<SAMPLES> {
    /// The guard band keeps an edge's change across a tile below this, so larger values all act alike.
    const FAR: i64 = 1 << 30;
    /// The same for a short edge across one block.
    const FAR_16: i32 = 1 << 14;

    #[inline(always)]
    fn new(from: Point, to: Point, origin: [i32; 2]) -> Self {
        let (dx, dy) = (from[1] - to[1], to[0] - from[0]);
        // A sample exactly on a shared edge belongs to the primitive on its right, or else above it.
        let excluded = i64::from((dx < 0) | ((dx == 0) & (dy <= 0)));
        let mut constants = [0; SAMPLES];
        for (constant, offset) in constants.iter_mut().zip(super::sample_positions(SAMPLES as u32)) {
            let along = |axis: usize| i64::from(origin[axis] * PIXEL + offset[axis] * PIXEL / 16 - from[axis]);
            // Whole pixels add multiples of 256, so the low bits cannot change the sign.
            let value = (i64::from(dx) * along(0) + i64::from(dy) * along(1) - excluded) >> SUBPIXEL_BITS;
            *constant = value.clamp(-Self::FAR, Self::FAR) as i32;
        }
        Self { dx, dy, constants }
    }

    #[inline(always)]
    fn at(&self, x: i32, y: i32, sample: usize) -> i32 {
        self.dx * x + self.dy * y + self.constants[sample]
    }

    /// From a block's first pixel to its lowest.
    #[inline(always)]
    fn fall(&self) -> i32 {
        LAST * (self.dx.min(0) + self.dy.min(0))
    }

    /// From a block's first pixel to its highest.
    #[inline(always)]
    fn rise(&self) -> i32 {
        LAST * (self.dx.max(0) + self.dy.max(0))
    }

    #[inline(always)]
    fn is_short(&self) -> bool {
        LAST * (self.dx.abs() + self.dy.abs()) < Self::FAR_16
    }
}

/// An outline as seen from one tile. Coordinates count from the tile's corner.
pub struct Coverage<const EDGES: usize, const SAMPLES: usize> {
    edges: [Edge<SAMPLES>; EDGES],
    pub bounds: Rect,
}

/// Something to do with a [`Coverage`], however many edges it has.
pub trait Visitor<const SAMPLES: usize> {
    fn visit<const EDGES: usize>(self, coverage: &Coverage<EDGES, SAMPLES>);
}

/// Calls `visitor` with the part of an outline that lies in `tile`.
#[inline(always)]
pub fn cover<const SAMPLES: usize>(outline: &Outline, bounds: Rect, tile: Rect, visitor: impl Visitor<SAMPLES>) {
    let (Rect { min, max }, origin) = (bounds.intersect(tile), tile.min);
    let bounds = Rect { min: [min[0] - origin[0], min[1] - origin[1]], max: [max[0] - origin[0], max[1] - origin[1]] };
    macro_rules! visit {
        ($($from:ident $to:ident),*) => {
            visitor.visit(&Coverage { edges: [$(Edge::new($from, $to, origin)),*], bounds })
        };
    }
    match *outline {
        Outline::Bounds => visit!(),
        Outline::Band([a, b, c, d]) => visit!(a b, c d),
        Outline::Triangle([a, b, c]) => visit!(a b, b c, c a),
        Outline::Quad([a, b, c, d]) => visit!(a b, b c, c d, d a),
    }
}

impl<const EDGES: usize, const SAMPLES: usize> Coverage<EDGES, SAMPLES> {
    /// For each sample, a bit for each of the 8x8 pixels from `x`, `y` on, in Morton order.
    #[inline(always)]
    pub fn block(&self, level: Level, x: i32, y: i32) -> [u64; SAMPLES] {
        let span = |axis: usize, start: i32| {
            let before = |limit: i32| BEFORE[axis][(limit - start).clamp(0, BLOCK as i32) as usize];
            before(self.bounds.max[axis]) & !before(self.bounds.min[axis])
        };
        let outside = match EDGES {
            0 => [0; SAMPLES],
            _ if self.edges.iter().fold(true, |short, edge| short & edge.is_short()) => {
                dispatch!(level, simd => self.outside_short(simd, x, y))
            }
            _ => dispatch!(level, simd => self.outside(simd, x, y)),
        };
        let within = span(0, x) & span(1, y);
        outside.map(|outside| within & !outside)
    }

    /// Whether the block is wholly on the outer side of some edge, as many blocks of a large shape are.
    #[inline(always)]
    pub fn misses_block(&self, x: i32, y: i32) -> bool {
        self.edges.iter().any(|edge| (0..SAMPLES).all(|sample| edge.at(x, y, sample) + edge.rise() < 0))
    }

    /// Whether [`Coverage::block`] would have every bit set.
    #[inline(always)]
    pub fn fills_block(&self, x: i32, y: i32) -> bool {
        let Rect { min, max } = self.bounds;
        let inside = |edge: &Edge<SAMPLES>| (0..SAMPLES).all(|sample| edge.at(x, y, sample) + edge.fall() >= 0);
        self.edges.iter().all(inside) && min[0] <= x && min[1] <= y && x + LAST < max[0] && y + LAST < max[1]
    }

    /// Tests every pixel, a quarter of the block at a time.
    #[inline(always)]
    fn outside<S: Simd>(&self, simd: S, x: i32, y: i32) -> [u64; SAMPLES] {
        let columns = i32x16::from_fn(simd, |pixel| coordinate(pixel).into());
        let rows = i32x16::from_fn(simd, |pixel| coordinate(pixel >> 1).into());
        let mut outside = [0; SAMPLES];
        for (sample, outside) in outside.iter_mut().enumerate() {
            for quarter in 0..4 {
                let mut signs = i32x16::splat(simd, 0);
                for edge in &self.edges {
                    signs |=
                        columns * edge.dx + rows * edge.dy + edge.at(x + quarter % 2 * 4, y + quarter / 2 * 4, sample);
                }
                *outside |= signs.simd_lt(0).to_bitmask() << (16 * quarter);
            }
        }
        outside
    }

    /// The same in 16 bits, half of the block at a time.
    #[inline(always)]
    fn outside_short<S: Simd>(&self, simd: S, x: i32, y: i32) -> [u64; SAMPLES] {
        let (columns, rows) =
            (i16x32::from_fn(simd, coordinate), i16x32::from_fn(simd, |pixel| coordinate(pixel >> 1)));
        let (far, mut outside) = (Edge::<SAMPLES>::FAR_16, [0; SAMPLES]);
        for (sample, outside) in outside.iter_mut().enumerate() {
            let [mut lower, mut upper] = [i16x32::splat(simd, 0); 2];
            for edge in &self.edges {
                let first = edge.at(x, y, sample).clamp(-far, far) as i16;
                let values = columns * edge.dx as i16 + rows * edge.dy as i16 + first;
                lower |= values;
                upper |= values + 4 * edge.dy as i16;
            }
            *outside = lower.simd_lt(0).to_bitmask() | upper.simd_lt(0).to_bitmask() << 32;
        }
        outside
    }
}

/// The x of a block's pixel, by its place in Morton order. Half of that place gives its y.
#[inline(always)]
fn coordinate(pixel: usize) -> i16 {
    (pixel & 1 | pixel >> 1 & 2 | pixel >> 2 & 4) as i16
}

/// For each axis, the pixels of a block that come before each column or row.
const BEFORE: [[u64; BLOCK as usize + 1]; 2] = {
    const FIRST_COLUMN: u64 = 0x0000_0505_0000_0505;
    const FIRST_ROW: u64 = 0x0000_0000_0033_0033;
    let mut table = [[0; BLOCK as usize + 1]; 2];
    let mut i = 0;
    while i < BLOCK as usize {
        table[0][i + 1] = table[0][i] | FIRST_COLUMN << MORTON[i];
        table[1][i + 1] = table[1][i] | FIRST_ROW << (2 * MORTON[i]);
        i += 1;
    }
    table
};
