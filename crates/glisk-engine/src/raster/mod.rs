//! From primitives in clip space to lists of pixels for the fragment kernel.
//!
//! [`setup`] clips, culls and snaps each primitive to a [`Shape`], and bins it into tiles. [`tile`] then finds the
//! samples that a tile's shapes cover, in exact integer arithmetic, and packs them into batches.

mod clip;
mod coverage;
pub mod occlusion;
mod outline;
pub mod setup;
pub mod tile;
pub mod work;

use std::ops::Range;

pub use outline::Outline;

/// The side of a tile in pixels. One thread draws a tile at a time, in submission order.
pub const TILE: i32 = 64;

/// Window coordinates are snapped to this many bits below the pixel.
pub const SUBPIXEL_BITS: u32 = 8;
const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// Where the samples of a pixel are, in sixteenths: the standard patterns of Vulkan and Direct3D.
pub fn sample_positions(samples: u32) -> &'static [[i32; 2]] {
    match samples {
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        8 => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
        _ => &[[8, 8]],
    }
}

/// Which words of a vertex's record the rasteriser reads.
#[derive(Clone, Debug, Default)]
pub struct VertexFormat {
    /// The length of a record: a multiple of 4.
    pub stride: usize,
    pub point_size: Option<usize>,
    pub layer: Option<usize>,
    pub viewport: Option<usize>,
    pub clip_vertex: Option<usize>,
    pub clip_distances: Range<usize>,
    pub cull_distances: Range<usize>,
    /// The words that vary linearly on the screen.
    pub no_perspective: Vec<usize>,
}

impl VertexFormat {
    /// The four words of `gl_Position`.
    pub const POSITION: usize = 0;
    /// The four words that set-up fills: x and y in pixels, depth, and 1/w (for a point, its size).
    pub const WINDOW: usize = 4;
    /// Where everything else starts.
    pub const VARYINGS: usize = 8;
}

/// A rectangle of pixels, with `max` just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Rect {
    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        let min = [self.min[0].max(other.min[0]), self.min[1].max(other.min[1])];
        Self { min, max: [self.max[0].min(other.max[0]), self.max[1].min(other.max[1])] }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min[0] >= self.max[0] || self.min[1] >= self.max[1]
    }
}

/// A point, line or triangle, or a clipped piece of one, that is ready to draw.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub outline: Outline,
    /// The only pixels that it may cover.
    pub bounds: Rect,
    /// The first words of its three vertices, and of the provoking one. Lines and points repeat their last.
    pub vertices: [u32; 4],
    /// The primitive's number, above one bit that is set if its front shows.
    pub id_and_side: u32,
    /// Where its layer starts in each plane of the framebuffer.
    pub layer_start: u32,
    /// Whether it can fill whole batches on its own.
    pub large: bool,
}
