//! The regions that points, lines and triangles cover (OpenGL 4.6, 14.4 to 14.6), in snapped window coordinates.

use super::{PIXEL, Rect, SUBPIXEL_BITS};

/// A position in 256ths of a pixel.
pub type Point = [i32; 2];

const HALF: i32 = PIXEL / 2;

/// The edges of a convex region. Corners run anticlockwise.
#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// None: the bounds are the region.
    Bounds,
    Triangle([Point; 3]),
    /// The first and third sides of a parallelogram; the bounds close its ends.
    Band([Point; 4]),
    Quad([Point; 4]),
}

/// Twice the signed area of a triangle.
#[inline]
pub fn double_area([a, b, c]: [Point; 3]) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1]) - i64::from(c[0] - a[0]) * i64::from(b[1] - a[1])
}

/// The first pixel whose centre is at or after a coordinate.
#[inline]
fn first_centre(coordinate: i32) -> i32 {
    (coordinate + HALF - 1) >> SUBPIXEL_BITS
}

/// The pixels that a polygon can cover. Its lowest and leftmost edges are inside it, and the others are not.
#[inline]
pub fn bounds<const N: usize>(corners: [Point; N], multisample: bool) -> Rect {
    let reach = if multisample { HALF } else { 0 };
    let (min, max) = corners[1..].iter().fold((corners[0], corners[0]), |(min, max), [x, y]| {
        ([min[0].min(*x), min[1].min(*y)], [max[0].max(*x), max[1].max(*y)])
    });
    Rect {
        min: [first_centre(min[0] - reach), first_centre(min[1] - reach)],
        max: [first_centre(max[0] + reach), first_centre(max[1] + reach)],
    }
}

/// A square, `size` pixels wide.
#[inline]
pub fn point([x, y]: Point, size: f32, multisample: bool) -> (Outline, Rect) {
    let side = (size * PIXEL as f32 + 0.5) as i32;
    let [left, bottom] = [x - side / 2, y - side / 2];
    let corners = [[left, bottom], [left + side, bottom], [left + side, bottom + side], [left, bottom + side]];
    (if multisample { Outline::Quad(corners) } else { Outline::Bounds }, bounds(corners, multisample))
}

/// A line of one sample a pixel: `width` pixels in each column, or in each row if it is steep.
pub fn aliased_line(from: Point, to: Point, width: f32) -> (Outline, Rect) {
    let major = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
    let forward = to[major] > from[major];
    let mut reach = [0; 2];
    reach[1 - major] = width.round() as i32 * if forward == (major == 0) { HALF } else { -HALF };
    let corners = widen(from, to, reach);

    // The diamond-exit rule: an end inside a pixel's diamond counts as being before that pixel's centre.
    let boundary = |end: Point| {
        let in_diamond = end.map(|coordinate| ((coordinate & (PIXEL - 1)) - HALF).abs()).iter().sum::<i32>() < HALF;
        if in_diamond { (end[major] >> SUBPIXEL_BITS) + i32::from(!forward) } else { first_centre(end[major]) }
    };
    let (start, end) = (boundary(from), boundary(to));
    let mut bounds = bounds(corners, true);
    (bounds.min[major], bounds.max[major]) = if forward { (start, end) } else { (end, start) };
    (Outline::Band(corners), bounds)
}

/// A multisampled line: a rectangle.
pub fn rectangular_line(from: Point, to: Point, width: f32) -> (Outline, Rect) {
    let [dx, dy] = [0, 1].map(|axis| f64::from(to[axis] - from[axis]));
    let scale = f64::from(width) * f64::from(HALF) / (dx * dx + dy * dy).sqrt();
    let corners = widen(from, to, [-dy, dx].map(|offset| (offset * scale).round() as i32));
    (Outline::Quad(corners), bounds(corners, true))
}

/// The parallelogram that reaches both ways from a line. `reach` points to the line's left.
fn widen(from: Point, to: Point, reach: [i32; 2]) -> [Point; 4] {
    [(from, -1), (to, -1), (to, 1), (from, 1)].map(|([x, y], sign)| [x + sign * reach[0], y + sign * reach[1]])
}
