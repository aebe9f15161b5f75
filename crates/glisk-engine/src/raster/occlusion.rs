//! Dropping blocks that an opaque triangle will hide, whether it is drawn before them or after.

use super::{Shape, VertexFormat};
use crate::Compare;
use crate::resource::surface::BLOCK;

/// More than one step of the coarsest depth format.
const STEP: f32 = 1.0 / 16384.0;

/// Bounds on a triangle's depth over each block of a tile, signed so that less is nearer.
pub struct DepthPlane {
    /// At the middle of the tile's first block.
    first: f32,
    slopes: [f32; 2],
    /// How far from its middle a block's depths can be, rounding included.
    reach: f32,
}

impl DepthPlane {
    /// The factor that makes nearer depths less, if a test keeps the nearest fragment whatever the order.
    pub fn sign(compare: Compare) -> Option<f32> {
        match compare {
            Compare::Less | Compare::LessEqual => Some(1.0),
            Compare::Greater | Compare::GreaterEqual => Some(-1.0),
            _ => None,
        }
    }

    pub fn new(shape: &Shape, records: &[u32], origin: [i32; 2], sign: f32) -> Self {
        let word = |corner: usize, axis: usize| records[shape.vertices[corner] as usize + VertexFormat::WINDOW + axis];
        let value = |corner, axis| f64::from(f32::from_bits(word(corner, axis)));
        let edge = |corner| [0, 1, 2].map(|axis| value(corner, axis) - value(0, axis));
        let ([x1, y1, z1], [x2, y2, z2]) = (edge(1), edge(2));
        let scale = f64::from(sign) / (x1 * y2 - x2 * y1);
        let slopes = [(z1 * y2 - z2 * y1) * scale, (z2 * x1 - z1 * x2) * scale];
        let middle = |axis: usize| f64::from(origin[axis] + BLOCK as i32 / 2) - value(0, axis);
        // The kernel works in floats, and its weights are differences of terms that are large in a sliver.
        let length = x1.abs() + y1.abs() + x2.abs() + y2.abs();
        let rounding = 1e-6 * length * length * scale.abs() * (z1.abs() + z2.abs());
        Self {
            first: (f64::from(sign) * value(0, 2) + slopes[0] * middle(0) + slopes[1] * middle(1)) as f32,
            slopes: slopes.map(|slope| slope as f32),
            reach: ((slopes[0].abs() + slopes[1].abs()) * 0.501 * f64::from(BLOCK) + rounding) as f32 + STEP,
        }
    }

    /// The least and the greatest depth in the block at `x`, `y` of the tile.
    #[inline(always)]
    pub fn range(&self, x: i32, y: i32) -> [f32; 2] {
        let middle = self.first + self.slopes[0] * x as f32 + self.slopes[1] * y as f32;
        [middle - self.reach, middle + self.reach]
    }
}

/// For each block of a tile, a depth beyond which nothing will show.
pub struct Occluders([f32; 64]);

impl Default for Occluders {
    fn default() -> Self {
        Self([f32::INFINITY; _])
    }
}

impl Occluders {
    /// Notes a triangle that covers every sample of a block, no farther away than `depth`.
    #[inline(always)]
    pub fn add(&mut self, x: i32, y: i32, depth: f32) {
        let limit = &mut self.0[Self::place(x, y)];
        *limit = limit.min(depth);
    }

    /// Whether something no nearer than `depth` is hidden in a block.
    #[inline(always)]
    pub fn hides(&self, x: i32, y: i32, depth: f32) -> bool {
        depth > self.0[Self::place(x, y)]
    }

    #[inline(always)]
    fn place(x: i32, y: i32) -> usize {
        (y & 0o70 | x >> 3 & 0o7) as usize
    }
}
