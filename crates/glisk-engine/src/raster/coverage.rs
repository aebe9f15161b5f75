//! Which samples of a tile lie inside an outline.

use wide::{i16x8, i32x4};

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
    pub fn block(&self, x: i32, y: i32) -> [u64; SAMPLES] {
        let span = |axis: usize, start: i32| {
            let before = |limit: i32| BEFORE[axis][(limit - start).clamp(0, BLOCK as i32) as usize];
            before(self.bounds.max[axis]) & !before(self.bounds.min[axis])
        };
        let short = self.edges.iter().fold(true, |short, edge| short & edge.is_short());
        let mut masks = [span(0, x) & span(1, y); SAMPLES];
        for (sample, mask) in masks.iter_mut().enumerate() {
            *mask &= !if short { self.outside_short(x, y, sample) } else { self.outside(x, y, sample) };
        }
        masks
    }

    /// Whether [`Coverage::block`] would have every bit set.
    #[inline(always)]
    pub fn fills_block(&self, x: i32, y: i32) -> bool {
        let Rect { min, max } = self.bounds;
        let inside = |edge: &Edge<SAMPLES>| (0..SAMPLES).all(|sample| edge.at(x, y, sample) + edge.fall() >= 0);
        self.edges.iter().all(inside) && min[0] <= x && min[1] <= y && x + LAST < max[0] && y + LAST < max[1]
    }

    /// Tests the block's corners first, since most blocks of a large shape are wholly on one side of each edge.
    #[inline(always)]
    fn outside(&self, x: i32, y: i32, sample: usize) -> u64 {
        let mut outside = 0;
        for edge @ &Edge { dx, dy, .. } in &self.edges {
            let first = edge.at(x, y, sample);
            if first + LAST * (dx.max(0) + dy.max(0)) < 0 {
                return u64::MAX;
            }
            if first + edge.fall() < 0 {
                let mut row = i32x4::from_array([first, first + dx, first + dy, first + dx + dy]);
                for y in (0..BLOCK as usize).step_by(2) {
                    for x in (0..BLOCK as usize).step_by(2) {
                        let quad = row + i32x4::splat(x as i32 * dx);
                        outside |= u64::from(quad.to_bitmask()) << (MORTON[x] + 2 * MORTON[y]);
                    }
                    row += i32x4::splat(2 * dy);
                }
            }
        }
        outside
    }

    /// Tests every pixel, eight at a time in 16 bits and with no branch, which suits the smallest shapes.
    #[inline(always)]
    fn outside_short(&self, x: i32, y: i32, sample: usize) -> u64 {
        let [columns, rows] = [[0, 1, 0, 1, 2, 3, 2, 3], [0, 0, 1, 1, 0, 0, 1, 1]].map(i16x8::from_array);
        let mut signs = [i16x8::splat(0); 8];
        for edge in &self.edges {
            let far = Edge::<SAMPLES>::FAR_16;
            let (dx, dy) = (i16x8::splat(edge.dx as i16), i16x8::splat(edge.dy as i16));
            let first = i16x8::splat(edge.at(x, y, sample).clamp(-far, far) as i16) + dx * columns + dy * rows;
            let (two_up, four_across, four_up) = (dy << 1, dx << 2, dy << 2);
            let lower = [first, first + two_up, first + four_across, first + four_across + two_up];
            for (i, values) in lower.into_iter().enumerate() {
                signs[i] |= values;
                signs[i + 4] |= values + four_up;
            }
        }
        signs.iter().rev().fold(0, |outside, signs| outside << 8 | u64::from(signs.to_bitmask()))
    }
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
