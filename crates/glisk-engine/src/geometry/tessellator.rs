//! The tessellation primitive generator (OpenGL 4.6, 11.2.2).

use glisk_sema::{Primitive, Spacing, StageLayout};

const MAX_LEVEL: f32 = 64.0;

/// An edge cut into segments.
#[derive(Clone, Copy)]
struct Division {
    segments: usize,
    /// How many full-length segments would fill the edge. Two short ones near the middle make up the difference.
    level: f32,
}

impl Division {
    fn new(level: f32, spacing: Spacing) -> Self {
        let level = if level >= 1.0 { level.min(MAX_LEVEL) } else { 1.0 };
        let (level, segments) = match spacing {
            Spacing::Equal => (level.ceil(), level.ceil() as usize),
            Spacing::FractionalEven => (level.max(2.0), (level.ceil() as usize).next_multiple_of(2)),
            Spacing::FractionalOdd => (level.min(MAX_LEVEL - 1.0), level.min(MAX_LEVEL - 1.0).ceil() as usize | 1),
        };
        Self { segments, level }
    }

    /// An inner level of one stands for a little more, unless the whole patch is undivided.
    fn inner(level: f32, spacing: Spacing) -> Self {
        Self::new(level.max(1.0 + 1.0 / 65536.0), spacing)
    }

    /// Where cut `i` is. Cut `segments - i` is at exactly one minus this, so that neighbouring patches meet.
    fn at(self, i: usize) -> f32 {
        let near = i.min(self.segments - i);
        let t = match self.segments - 2 * near {
            0 => 0.5,
            1 if near > 0 => 0.5 - 0.5 / self.level,
            _ => near as f32 / self.level,
        };
        if near == i { 1.0 - (1.0 - t) } else { 1.0 - t }
    }
}

/// The points along one side of a ring, each with how far along the patch's side it is.
type Side = Vec<(u32, f32)>;

/// One tessellated patch.
#[derive(Default)]
pub struct Pattern {
    /// The `gl_TessCoord` of each vertex.
    pub points: Vec<[f32; 3]>,
    /// The corners of each primitive in turn.
    pub indices: Vec<u32>,
}

impl Pattern {
    /// How many corners the primitives have.
    pub fn corners(layout: &StageLayout) -> usize {
        match layout.input_primitive {
            _ if layout.point_mode => 1,
            Some(Primitive::Isolines) => 2,
            _ => 3,
        }
    }

    pub fn new(layout: &StageLayout, outer: [f32; 4], inner: [f32; 2]) -> Self {
        let (mut pattern, spacing) = (Self::default(), layout.spacing.unwrap_or(Spacing::Equal));
        let domain = layout.input_primitive.unwrap_or(Primitive::Triangles);
        let sides = domain.vertices() as usize;
        if !outer[..sides].iter().all(|&level| level > 0.0) {
            return pattern;
        }
        let edges = outer.map(|level| Division::new(level, spacing));
        let is_whole = |level: &f32| Division::new(*level, spacing).segments == 1;
        let divided = !outer[..sides].iter().chain(&inner[..sides - 2]).all(is_whole);
        let inner = divided.then(|| inner.map(|level| Division::inner(level, spacing)));
        match domain {
            Primitive::Isolines => pattern.isolines(Division::new(outer[0], Spacing::Equal), edges[1]),
            Primitive::Quads => pattern.quad(edges, inner),
            _ => pattern.triangle(edges, inner.map(|inner| inner[0])),
        }
        if layout.point_mode {
            pattern.indices = (0..pattern.points.len() as u32).collect();
        } else if sides > 2 && layout.clockwise == Some(true) {
            pattern.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(0, 1));
        }
        pattern
    }

    fn add(&mut self, point: [f32; 3]) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    fn isolines(&mut self, lines: Division, along: Division) {
        for line in 0..lines.segments {
            for i in 0..=along.segments {
                let point = self.add([along.at(i), lines.at(line), 0.0]);
                self.indices.extend((i > 0).then(|| [point - 1, point]).into_iter().flatten());
            }
        }
    }

    fn triangle(&mut self, outer: [Division; 4], inner: Option<Division>) {
        let place = |side: usize, t: f32, inset: f32| {
            let mut point = [1.0 - t - inset / 3.0, t - inset / 3.0, 2.0 * inset / 3.0];
            point.rotate_right(side);
            point
        };
        let mut ring = self.ring(&[outer[2], outer[0], outer[1]], 0, |side, t| place(side, t, 0.0));
        for (depth, inner) in inner.into_iter().flat_map(|inner| (1..=inner.segments / 2).map(move |d| (d, inner))) {
            let next = if 2 * depth == inner.segments {
                vec![vec![(self.add([1.0 / 3.0; 3]), 0.5)]; 3]
            } else {
                self.ring(&[inner; 3], depth, |side, t| place(side, t, inner.at(depth)))
            };
            ring.iter().zip(&next).for_each(|(outside, inside)| self.stitch(outside, inside));
            ring = next;
        }
        if ring[0].len() == 2 {
            self.indices.extend(ring.iter().map(|side| side[0].0));
        }
    }

    fn quad(&mut self, outer: [Division; 4], inner: Option<[Division; 2]>) {
        let place =
            |side: usize, t: f32| [[t, 0.0, 0.0], [1.0, t, 0.0], [1.0 - t, 1.0, 0.0], [0.0, 1.0 - t, 0.0]][side];
        let ring = self.ring(&[outer[1], outer[2], outer[3], outer[0]], 0, place);
        let Some([across, up]) = inner else {
            return self.indices.extend([0, 1, 2, 0, 2, 3]);
        };
        let (first, columns, rows) = (self.points.len(), across.segments - 1, up.segments - 1);
        let grid = |column: usize, row: usize| (first + (row - 1) * columns + column - 1) as u32;
        for (column, row) in (1..=rows).flat_map(|row| (1..=columns).map(move |column| (column, row))) {
            self.add([across.at(column), up.at(row), 0.0]);
            if column < columns && row < rows {
                let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| grid(column + x, row + y));
                self.indices.extend([a, b, c, a, c, d]);
            }
        }
        let border: [Side; 4] = [
            (1..=columns).map(|i| (grid(i, 1), across.at(i))).collect(),
            (1..=rows).map(|i| (grid(columns, i), up.at(i))).collect(),
            (1..=columns).map(|i| (grid(columns + 1 - i, rows), across.at(i))).collect(),
            (1..=rows).map(|i| (grid(1, rows + 1 - i), up.at(i))).collect(),
        ];
        ring.iter().zip(&border).for_each(|(outside, inside)| self.stitch(outside, inside));
    }

    /// Adds a closed, anticlockwise ring that leaves out `depth` cuts at both ends of each side.
    fn ring(&mut self, sides: &[Division], depth: usize, place: impl Fn(usize, f32) -> [f32; 3]) -> Vec<Side> {
        let first = self.points.len() as u32;
        let mut ring = Vec::new();
        for (side, division) in sides.iter().enumerate() {
            let cuts = (depth..division.segments - depth).map(|i| division.at(i));
            let mut points: Side = cuts.map(|t| (self.add(place(side, t)), t)).collect();
            let next = if side + 1 == sides.len() { first } else { self.points.len() as u32 };
            points.push((next, division.at(division.segments - depth)));
            ring.push(points);
        }
        ring
    }

    /// Fills the band between two sides, always stepping along the one that lags.
    fn stitch(&mut self, mut outside: &[(u32, f32)], mut inside: &[(u32, f32)]) {
        while outside.len() > 1 || inside.len() > 1 {
            let progress = |side: &[(u32, f32)]| side.get(1).map_or(f32::INFINITY, |next| side[0].1 + next.1);
            if progress(outside) <= progress(inside) {
                self.indices.extend([outside[0].0, outside[1].0, inside[0].0]);
                outside = &outside[1..];
            } else {
                self.indices.extend([outside[0].0, inside[1].0, inside[0].0]);
                inside = &inside[1..];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(domain: Primitive, spacing: Spacing, outer: [f32; 4], inner: [f32; 2]) -> Pattern {
        Pattern::new(
            &StageLayout { input_primitive: Some(domain), spacing: Some(spacing), ..Default::default() },
            outer,
            inner,
        )
    }

    #[test]
    fn triangles_tile_the_domain_anticlockwise() {
        let levels = [1.0, 1.5, 2.0, 3.0, 4.2, 7.0, 100.0];
        for (domain, whole) in [(Primitive::Triangles, 0.5), (Primitive::Quads, 1.0)] {
            for spacing in [Spacing::Equal, Spacing::FractionalEven, Spacing::FractionalOdd] {
                for [a, b, c] in (0..343).map(|i| [i % 7, i / 7 % 7, i / 49].map(|i| levels[i])) {
                    let Pattern { points, indices } = pattern(domain, spacing, [a, b, a, c], [b, c]);
                    let areas = indices.as_chunks::<3>().0.iter().map(|triangle| {
                        let [p, q, r] = triangle.map(|index| points[index as usize].map(f64::from));
                        ((q[0] - p[0]) * (r[1] - p[1]) - (r[0] - p[0]) * (q[1] - p[1])) / 2.0
                    });
                    assert!(areas.clone().all(|area| area > -1e-7), "{domain:?} {spacing:?} {a} {b} {c}");
                    assert!((areas.sum::<f64>() - whole).abs() < 1e-5, "{domain:?} {spacing:?} {a} {b} {c}");
                }
            }
        }
    }

    #[test]
    fn counts_match_the_specification() {
        let triangles = pattern(Primitive::Triangles, Spacing::Equal, [4.0, 1.0, 6.0, 0.0], [5.0, 0.0]);
        assert_eq!(triangles.points.len(), 11 + 9 + 3);
        let lines = pattern(Primitive::Isolines, Spacing::Equal, [3.0, 6.0, 0.0, 0.0], [0.0; 2]);
        assert_eq!(lines.indices.len(), 3 * 6 * 2);
        assert!(pattern(Primitive::Quads, Spacing::Equal, [1.0, 1.0, f32::NAN, 1.0], [1.0; 2]).points.is_empty());
    }
}
