//! Turning a draw's list of vertices into primitives, any range of which can be made on its own.

use std::ops::Range;

use crate::{Topology, Vertices};

/// The most vertices in one primitive.
pub const MAX_PATCH_VERTICES: usize = 32;

impl Topology {
    /// The vertices in each primitive.
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines | Self::LineStrip | Self::LineLoop => 2,
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan | Self::Quads | Self::QuadStrip => 3,
            Self::LinesAdjacency | Self::LineStripAdjacency => 4,
            Self::TrianglesAdjacency | Self::TriangleStripAdjacency => 6,
            Self::Patches(count) => count as usize,
        }
    }

    /// How many whole primitives `vertices` make.
    pub(crate) fn primitives(self, vertices: u32) -> u32 {
        let corners = self.corners() as u32;
        match self {
            _ if vertices < corners => 0,
            Self::Quads => vertices / 4 * 2,
            Self::QuadStrip => vertices / 2 * 2 - 2,
            Self::LineLoop => vertices,
            Self::LineStrip | Self::TriangleStrip | Self::TriangleFan | Self::LineStripAdjacency => {
                vertices - corners + 1
            }
            Self::TriangleStripAdjacency => vertices / 2 - 2,
            _ => vertices / corners,
        }
    }

    /// Calls `corner` with each position in the list that primitive `i` of `count` uses. The provoking vertex comes
    /// first or last, as asked, and the winding is kept (OpenGL 4.6, tables 10.1 and 13.2).
    #[inline]
    pub(crate) fn visit(self, i: u32, count: u32, provoking_first: bool, corner: impl FnMut(u32)) {
        let (odd, corners) = (i % 2 == 1, self.corners() as u32);
        match self {
            Self::LineLoop => [i, (i + 1) % count].into_iter().for_each(corner),
            Self::TriangleStrip if odd && provoking_first => [i, i + 2, i + 1].into_iter().for_each(corner),
            Self::TriangleStrip if odd => [i + 1, i, i + 2].into_iter().for_each(corner),
            Self::TriangleFan if provoking_first => [i + 1, i + 2, 0].into_iter().for_each(corner),
            Self::TriangleFan => [0, i + 1, i + 2].into_iter().for_each(corner),
            Self::LineStrip | Self::TriangleStrip | Self::LineStripAdjacency => (i..i + corners).for_each(corner),
            Self::Quads | Self::QuadStrip => {
                let (first, mut ring) =
                    if self == Self::Quads { (i / 2 * 4, [0, 1, 2, 3]) } else { (i / 2 * 2, [0, 1, 3, 2]) };
                // Both halves meet at the provoking vertex.
                ring.rotate_left(if provoking_first { 0 } else { 3 - usize::from(self == Self::QuadStrip) });
                let [shared, b, c] = [0, 1 + usize::from(odd), 2 + usize::from(odd)].map(|corner| first + ring[corner]);
                if provoking_first { [shared, b, c] } else { [b, c, shared] }.into_iter().for_each(corner);
            }
            Self::TriangleStripAdjacency => {
                let v = 2 * i;
                let (before, after) = (if i == 0 { 1 } else { v - 2 }, if i + 1 == count { v + 5 } else { v + 6 });
                let positions = match (odd, provoking_first) {
                    (false, _) => [v, before, v + 2, after, v + 4, v + 3],
                    (true, false) => [v + 2, before, v, v + 3, v + 4, after],
                    (true, true) => [v, v + 3, v + 4, after, v + 2, before],
                };
                positions.into_iter().for_each(corner);
            }
            _ => (i * corners..(i + 1) * corners).for_each(corner),
        }
    }
}

/// Primitives whose corners are numbered within some list of vertices.
#[derive(Default)]
pub struct Primitives {
    /// How many corners each has.
    pub corners: usize,
    /// The corners of each in turn.
    pub indices: Vec<u32>,
    /// The `gl_PrimitiveID` of each.
    pub ids: Vec<u32>,
}

impl Primitives {
    pub fn reset(&mut self, corners: usize) {
        self.corners = corners;
        self.indices.clear();
        self.ids.clear();
    }

    /// Drops the vertices that only a geometry shader would see.
    pub fn drop_adjacency(&mut self) {
        let (kept, corners): (&[bool], _) = match self.corners {
            4 => (&[false, true, true, false], 2),
            6 => (&[true, false], 3),
            _ => return,
        };
        let mut kept = kept.iter().cycle();
        self.indices.retain(|_| kept.next() == Some(&true));
        self.corners = corners;
    }
}

/// The vertices that the vertex shader must run for.
#[derive(Default)]
pub struct Invocations {
    pub vertex_ids: Vec<u32>,
    pub instance_ids: Vec<u32>,
}

/// A part of the list between restarts.
struct Run {
    start: u32,
    /// The primitives of one instance that it makes.
    primitives: Range<u32>,
}

/// All the primitives of a draw, numbered through its instances.
pub struct Assembler<'a> {
    vertices: Vertices<'a>,
    provoking_first: bool,
    runs: Vec<Run>,
    per_instance: u64,
}

impl<'a> Assembler<'a> {
    pub fn new(vertices: Vertices<'a>, provoking_first: bool) -> Self {
        let (mut runs, mut start, mut total) = (Vec::new(), 0, 0);
        let mut add_run = |len: u32| {
            let count = vertices.topology.primitives(len);
            runs.extend((count > 0).then_some(Run { start, primitives: total..total + count }));
            (start, total) = (start.wrapping_add(len).wrapping_add(1), total + count);
        };
        match vertices.indices {
            Some(indices) => {
                indices.split(|&index| index == Vertices::RESTART).for_each(|run| add_run(run.len() as u32))
            }
            None => add_run(vertices.count),
        }
        Self { vertices, provoking_first, runs, per_instance: total.into() }
    }

    pub fn count(&self) -> u64 {
        self.per_instance * u64::from(self.vertices.instances)
    }

    /// Makes a range of primitives. A vertex that several of them share is almost always shaded once.
    pub fn assemble(&self, range: Range<u64>, invocations: &mut Invocations, primitives: &mut Primitives) {
        let Vertices { topology, indices, .. } = self.vertices;
        let Invocations { vertex_ids, instance_ids } = invocations;
        vertex_ids.clear();
        instance_ids.clear();
        primitives.reset(topology.corners());
        let mut recent = Vec::new();
        for (instance, run, ids) in self.pieces(range) {
            let (start, first) = (primitives.indices.len(), run.primitives.start);
            for number in ids.start - first..ids.end - first {
                let add = |position| primitives.indices.push(run.start + position);
                topology.visit(number, run.primitives.end - first, self.provoking_first, add);
            }
            let corners = &mut primitives.indices[start..];
            if indices.is_some() || matches!(topology, Topology::TriangleFan | Topology::LineLoop) {
                let instance_start = instance_ids.partition_point(|&id| id < instance);
                self.number_scattered(corners, vertex_ids, instance_start, &mut recent);
            } else {
                self.number_consecutive(corners, vertex_ids);
            }
            instance_ids.resize(vertex_ids.len(), instance);
            let halves = matches!(topology, Topology::Quads | Topology::QuadStrip);
            primitives.ids.extend(ids.map(|id| id >> u32::from(halves)));
        }
    }

    /// Turns positions in the draw's list into numbers of invocations, when they leave no gaps.
    fn number_consecutive(&self, corners: &mut [u32], vertex_ids: &mut Vec<u32>) {
        let count = self.vertices.topology.corners();
        let low = corners[..count].iter().copied().min().unwrap_or(0);
        let high = corners[corners.len() - count..].iter().copied().max().unwrap_or(0);
        corners.iter_mut().for_each(|corner| *corner = *corner - low + vertex_ids.len() as u32);
        vertex_ids.extend((low..high + 1).map(|position| position.wrapping_add_signed(self.vertices.first)));
    }

    /// The same for any positions. Invocations from `reusable` on are of this instance, and `recent` finds them.
    fn number_scattered(&self, corners: &mut [u32], vertex_ids: &mut Vec<u32>, reusable: usize, recent: &mut Vec<u32>) {
        const CACHE: usize = 1024;
        let Vertices { indices, first, .. } = self.vertices;
        recent.resize(CACHE, u32::MAX);
        for corner in corners {
            let vertex = indices.map_or(*corner, |indices| indices[*corner as usize]).wrapping_add_signed(first);
            let slot = &mut recent[vertex as usize % CACHE];
            if (*slot as usize) < reusable || vertex_ids.get(*slot as usize) != Some(&vertex) {
                *slot = vertex_ids.len() as u32;
                vertex_ids.push(vertex);
            }
            *corner = *slot;
        }
    }

    /// Splits a range of primitives where the instance or the run changes.
    fn pieces(&self, mut range: Range<u64>) -> impl Iterator<Item = (u32, &Run, Range<u32>)> {
        std::iter::from_fn(move || {
            if range.is_empty() {
                return None;
            }
            let (instance, first) =
                ((range.start / self.per_instance) as u32, (range.start % self.per_instance) as u32);
            let run = &self.runs[self.runs.partition_point(|run| run.primitives.end <= first)];
            let count = u64::from(run.primitives.end - first).min(range.end - range.start);
            range.start += count;
            Some((instance, run, first..first + count as u32))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assemble(vertices: Vertices, range: Range<u64>) -> (Vec<u32>, usize) {
        let (mut invocations, mut primitives) = Default::default();
        Assembler::new(vertices, false).assemble(range, &mut invocations, &mut primitives);
        let name =
            |&index: &u32| 100 * invocations.instance_ids[index as usize] + invocations.vertex_ids[index as usize];
        (primitives.indices.iter().map(name).collect(), invocations.vertex_ids.len())
    }

    #[test]
    fn a_range_can_start_inside_a_strip_and_cross_instances() {
        let vertices = Vertices { instances: 2, ..Vertices::new(Topology::TriangleStrip, 4, &[]) };
        assert_eq!(assemble(vertices, 1..4), (vec![2, 1, 3, 100, 101, 102, 102, 101, 103], 7));
    }

    #[test]
    fn restarts_close_each_loop() {
        let indices = [5, 6, 7, Vertices::RESTART, 9, Vertices::RESTART, 1, 2];
        let vertices = Vertices::indexed(Topology::LineLoop, &indices, &[]);
        assert_eq!(assemble(vertices, 0..5).0, [5, 6, 6, 7, 7, 5, 1, 2, 2, 1]);
    }

    #[test]
    fn both_halves_of_a_quad_end_with_its_last_vertex() {
        assert_eq!(assemble(Vertices::new(Topology::Quads, 9, &[]), 1..4).0, [1, 2, 3, 4, 5, 7, 5, 6, 7]);
        assert_eq!(assemble(Vertices::new(Topology::QuadStrip, 6, &[]), 1..4).0, [0, 1, 3, 4, 2, 5, 2, 3, 5]);
    }

    #[test]
    fn strips_with_adjacency_follow_the_table() {
        let vertices = Vertices::new(Topology::TriangleStripAdjacency, 8, &[]);
        assert_eq!(assemble(vertices, 0..2).0, [0, 1, 2, 6, 4, 3, 4, 0, 2, 5, 6, 7]);
    }
}
