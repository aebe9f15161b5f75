//! Clip planes and the projection to the window (OpenGL 4.6, 13.7 and 13.8).

use wide::f32x4;

use super::outline::Point;
use super::{PIXEL, Rect, VertexFormat};
use crate::{DrawState, Viewport};

/// Shapes are cut at these window coordinates rather than at the viewport, so that few need cutting.
/// The span is under 2^15 pixels even with the widest line, as the rasteriser's 32-bit arithmetic requires.
const GUARD_BAND: [f32; 2] = [-5800.0, 22200.0];

/// The least `w` that is drawn.
const MIN_W: f32 = 1e-30;

/// A set of planes: the low and the high limits of x, y, z and w, then 8 clip distances, then 8 cull distances.
pub type Planes = u32;
const FIRST_HIGH: u32 = 4;
const FIRST_CLIP: u32 = 8;
const FIRST_CULL: u32 = 16;
/// The planes that cut a primitive; the rest can only drop it whole.
pub const CUTTING: Planes = (1 << FIRST_CULL) - 1;

#[inline]
fn vector(record: &[u32], start: usize) -> [f32; 4] {
    record[start..].first_chunk().map_or([0.0; 4], |words| words.map(f32::from_bits))
}

/// One viewport, as arithmetic.
pub struct Window {
    scale: f32x4,
    offset: f32x4,
    /// The limits of each of x, y, z and w, as multiples of w.
    low: f32x4,
    high: f32x4,
    /// The pixels that lines and triangles may cover.
    pub bounds: Rect,
}

impl Window {
    pub fn new(viewport: &Viewport, scissor: Rect) -> Self {
        let (Viewport { origin, size, .. }, [near, far]) = (*viewport, viewport.depths());
        let scale = [size[0] / 2.0, size[1] / 2.0, (far - near) / 2.0, 0.0];
        let offset = [origin[0] + scale[0], origin[1] + scale[1], (far + near) / 2.0, 0.0];
        let sorted = |[a, b]: [f32; 2]| [a.min(b), a.max(b)];
        let [x, y] = [0, 1].map(|axis| sorted(GUARD_BAND.map(|limit| (limit - offset[axis]) / scale[axis])));
        let [across, up] =
            [0, 1].map(|axis| sorted([origin[axis], origin[axis] + size[axis]]).map(|at| (at - 0.5).ceil() as i32));
        Self {
            scale: scale.into(),
            offset: offset.into(),
            low: [x[0], y[0], -1.0, 0.0].into(),
            high: [x[1], y[1], 1.0, 1.0].into(),
            bounds: scissor.intersect(Rect { min: [across[0], up[0]], max: [across[1], up[1]] }),
        }
    }

    /// Fills the window coordinates of a record, and gives its snapped position.
    #[inline]
    pub fn project(&self, record: &mut [u32]) -> Point {
        let position = vector(record, VertexFormat::POSITION);
        let inverse_w = 1.0 / position[3];
        let window = f32x4::from(position) * inverse_w * self.scale + self.offset;
        let [low, high] = [GUARD_BAND[0] - 8.0, GUARD_BAND[1] + 8.0].map(f32x4::splat);
        let snapped = (window.fast_max(low).fast_min(high) * PIXEL as f32).fast_round_int();
        let ([x, y, ..], [.., depth, _]) =
            ((snapped.round_float() * (1.0 / PIXEL as f32)).to_array(), window.to_array());
        record[VertexFormat::WINDOW..][..4].copy_from_slice(&[x, y, depth, inverse_w].map(f32::to_bits));
        let [x, y, ..] = snapped.to_array();
        [x, y]
    }

    /// How far inside each of the eight limits a position is.
    #[inline]
    fn distances(&self, record: &[u32]) -> [f32x4; 2] {
        let position = vector(record, VertexFormat::POSITION);
        let (w, position) = (position[3], f32x4::from(position));
        [position - self.low * w - f32x4::from_array([0.0, 0.0, 0.0, MIN_W]), self.high * w - position]
    }
}

/// The planes of one draw.
pub struct Clipper<'a> {
    format: &'a VertexFormat,
    user_planes: &'a [[f32; 4]],
    enabled: Planes,
}

impl<'a> Clipper<'a> {
    pub fn new(format: &'a VertexFormat, state: &'a DrawState) -> Self {
        let user_planes = &state.compatibility.clip_planes[..];
        let first = |count: usize| (1 << count.min(8)) - 1;
        let clips =
            first(if format.clip_distances.is_empty() { user_planes.len() } else { format.clip_distances.len() });
        let limits = if state.depth_clamp { 0b1011_1011 } else { 0b1111_1111 };
        let distances = clips & u32::from(state.clip_distances) | first(format.cull_distances.len()) << 8;
        Self { format, user_planes, enabled: limits | distances << FIRST_CLIP }
    }

    /// The planes that a vertex is outside of. A NaN is outside all.
    #[inline]
    pub fn outside(&self, window: &Window, record: &[u32]) -> Planes {
        let [low, high] = window.distances(record).map(|distances| distances.simd_ge(f32x4::splat(0.0)).to_bitmask());
        let mut inside = low | high << FIRST_HIGH;
        for plane in each(self.enabled >> FIRST_CLIP << FIRST_CLIP) {
            inside |= u32::from(self.distance(window, record, plane) >= 0.0) << plane;
        }
        self.enabled & !inside
    }

    fn distance(&self, window: &Window, record: &[u32], plane: u32) -> f32 {
        let VertexFormat { clip_distances, cull_distances, clip_vertex, .. } = self.format;
        match plane {
            ..FIRST_CLIP => window.distances(record)[(plane / FIRST_HIGH) as usize].to_array()[(plane % 4) as usize],
            FIRST_CULL.. => f32::from_bits(record[cull_distances.start + (plane - FIRST_CULL) as usize]),
            _ if clip_distances.is_empty() => {
                let vertex = vector(record, clip_vertex.unwrap_or(VertexFormat::POSITION));
                vertex.iter().zip(self.user_planes[(plane - FIRST_CLIP) as usize]).map(|(a, b)| a * b).sum()
            }
            _ => f32::from_bits(record[clip_distances.start + (plane - FIRST_CLIP) as usize]),
        }
    }

    /// Cuts a line or a convex polygon, given by its vertices' numbers, and appends the new vertices to `records`.
    pub fn cut(&self, window: &Window, records: &mut Vec<u32>, polygon: &mut Vec<u32>, planes: Planes) {
        let stride = self.format.stride;
        for plane in each(planes & CUTTING) {
            let distance = |&vertex: &u32| (vertex, self.distance(window, &records[vertex as usize * stride..], plane));
            let corners: Vec<_> = polygon.iter().map(distance).collect();
            polygon.clear();
            if !corners.iter().all(|(_, distance)| distance.is_finite()) {
                return;
            }
            for (i, &from) in corners.iter().enumerate() {
                let to = corners[(i + 1) % corners.len()];
                polygon.extend((from.1 >= 0.0).then_some(from.0));
                let closes_a_line = corners.len() == 2 && i == 1;
                if (from.1 >= 0.0) != (to.1 >= 0.0) && !closes_a_line {
                    // Always going from the inside out gives both triangles on an edge the same new vertex.
                    let (inside, outside) = if from.1 >= 0.0 { (from, to) } else { (to, from) };
                    polygon.push(self.mix(records, inside, outside));
                }
            }
        }
    }

    /// Appends the vertex at which the distance is zero. Doubles keep it exact when one end is very far away.
    fn mix(&self, records: &mut Vec<u32>, inside: (u32, f32), outside: (u32, f32)) -> u32 {
        let (stride, start) = (self.format.stride, records.len());
        let t = f64::from(inside.1) / (f64::from(inside.1) - f64::from(outside.1));
        let ends = |records: &[u32], word: usize| {
            [inside.0, outside.0].map(|vertex| f64::from(f32::from_bits(records[vertex as usize * stride + word])))
        };
        let mix = |[a, b]: [f64; 2], t: f64| ((a + t * (b - a)) as f32).to_bits();
        for word in 0..stride {
            records.push(mix(ends(records, word), t));
        }
        let [inside_w, outside_w] = ends(records, VertexFormat::POSITION + 3);
        let on_screen = t * outside_w / (inside_w + t * (outside_w - inside_w));
        for &word in &self.format.no_perspective {
            records[start + word] = mix(ends(records, word), on_screen);
        }
        (start / stride) as u32
    }
}

/// Whether a point's centre is within the viewport.
#[inline]
pub fn shows_point(record: &[u32]) -> bool {
    let [x, y, _, w] = vector(record, VertexFormat::POSITION);
    x.abs() <= w && y.abs() <= w
}

#[inline]
fn each(mut planes: Planes) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let plane = (planes != 0).then_some(planes.trailing_zeros())?;
        planes &= planes - 1;
        Some(plane)
    })
}
