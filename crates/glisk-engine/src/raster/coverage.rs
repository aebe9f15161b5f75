//! Which samples of a tile lie inside an outline.

use wide::i32x4;

use super::outline::Point;
use super::{Outline, PIXEL, Rect, SUBPIXEL_BITS};
use crate::resource::surface::{BLOCK, MORTON};

/// `dx * x + dy * y + constant` is not negative on the inner side of an edge, for pixels within one tile.
#[derive(Clone, Copy)]
struct Edge<const SAMPLES: usize> {
    dx: i32,
    dy: i32,
    /// For each sample, the value at the four pixels of the tile's first quad.
    first_quad: [i32x4; SAMPLES],
}

impl<const SAMPLES: usize> Edge<SAMPLES> {
    /// The guard band keeps an edge's change across a tile below this, so larger values all act alike.
    const FAR: i64 = 1 << 30;

    #[inline]
    fn new(from: Point, to: Point, origin: [i32; 2]) -> Self {
        let (dx, dy) = (from[1] - to[1], to[0] - from[0]);
        // A sample exactly on a shared edge belongs to the primitive on its right, or else above it.
        let excluded = i64::from(dx < 0 || (dx == 0 && dy <= 0));
        let steps = i32x4::from_array([0, dx, dy, dx + dy]);
        let first_quad = std::array::from_fn(|sample| {
            let offset = super::sample_positions(SAMPLES as u32)[sample];
            let [x, y] = [0, 1].map(|axis| i64::from(origin[axis] * PIXEL + offset[axis] * PIXEL / 16 - from[axis]));
            // Whole pixels add multiples of 256, so the low bits cannot change the sign.
            let value = (i64::from(dx) * x + i64::from(dy) * y - excluded) >> SUBPIXEL_BITS;
            i32x4::splat(value.clamp(-Self::FAR, Self::FAR) as i32) + steps
        });
        Self { dx, dy, first_quad }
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
#[inline]
pub fn cover<const SAMPLES: usize>(outline: &Outline, bounds: Rect, tile: Rect, visitor: impl Visitor<SAMPLES>) {
    let (Rect { min, max }, origin) = (bounds.intersect(tile), tile.min);
    let bounds = Rect { min: [min[0] - origin[0], min[1] - origin[1]], max: [max[0] - origin[0], max[1] - origin[1]] };
    let edge = |from, to| Edge::new(from, to, origin);
    match *outline {
        Outline::Bounds => visitor.visit(&Coverage { edges: [], bounds }),
        Outline::Band([a, b, c, d]) => visitor.visit(&Coverage { edges: [edge(a, b), edge(c, d)], bounds }),
        Outline::Triangle([a, b, c]) => {
            visitor.visit(&Coverage { edges: [edge(a, b), edge(b, c), edge(c, a)], bounds })
        }
        Outline::Quad([a, b, c, d]) => {
            visitor.visit(&Coverage { edges: [edge(a, b), edge(b, c), edge(c, d), edge(d, a)], bounds });
        }
    }
}

impl<const EDGES: usize, const SAMPLES: usize> Coverage<EDGES, SAMPLES> {
    /// For each sample, a bit for each pixel of the quad whose corner is at `x`, `y`.
    #[inline]
    pub fn quad(&self, x: i32, y: i32) -> [u32; SAMPLES] {
        let Rect { min, max } = self.bounds;
        let columns =
            u32::from(x >= min[0] && x < max[0]) * 0b0101 + u32::from(x + 1 >= min[0] && x + 1 < max[0]) * 0b1010;
        let rows =
            u32::from(y >= min[1] && y < max[1]) * 0b0011 + u32::from(y + 1 >= min[1] && y + 1 < max[1]) * 0b1100;
        self.inside_edges(x, y).map(|mask| mask & columns & rows)
    }

    #[inline]
    fn inside_edges(&self, x: i32, y: i32) -> [u32; SAMPLES] {
        let mut signs = [i32x4::splat(0); SAMPLES];
        for edge in &self.edges {
            let step = i32x4::splat(edge.dx * x + edge.dy * y);
            for (signs, first) in signs.iter_mut().zip(edge.first_quad) {
                *signs |= first + step;
            }
        }
        signs.map(|signs| signs.to_bitmask() ^ 0b1111)
    }

    /// For each sample, a bit for each pixel of the block whose corner is at `x`, `y`, in Morton order.
    #[inline]
    pub fn block(&self, x: i32, y: i32) -> [u64; SAMPLES] {
        const LAST: i32 = BLOCK as i32 - 1;
        let mut crossed = false;
        for edge in &self.edges {
            let corner = edge.dx * x + edge.dy * y;
            let fall = corner + LAST * (edge.dx.min(0) + edge.dy.min(0));
            let rise = corner + LAST * (edge.dx.max(0) + edge.dy.max(0));
            let values = edge.first_quad.map(|quad| quad.to_array()[0]);
            if values.iter().all(|value| value + rise < 0) {
                return [0; SAMPLES];
            }
            crossed |= values.iter().any(|value| value + fall < 0);
        }
        let Rect { min, max } = self.bounds;
        let span = |axis: usize, start: i32| {
            let before = |limit: i32| BEFORE[axis][(limit - start).clamp(0, BLOCK as i32) as usize];
            before(max[axis]) & !before(min[axis])
        };
        let mut masks = [span(0, x) & span(1, y); SAMPLES];
        if crossed {
            for (row, column) in (0..16).map(|quad| (quad / 4 * 2, quad % 4 * 2)) {
                let inside = self.inside_edges(x + column as i32, y + row as i32);
                for (mask, inside) in masks.iter_mut().zip(inside) {
                    *mask &= !(u64::from(inside ^ 0b1111) << (MORTON[column] + 2 * MORTON[row]));
                }
            }
        }
        masks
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
