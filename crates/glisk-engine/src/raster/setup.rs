//! Clipping, culling and binning one chunk of primitives.

use std::ops::Range;

use super::clip::{self, Clipper, Planes, Window};
use super::outline::{self, Point};
use super::{Outline, PIXEL, Rect, Shape, TILE, VertexFormat};
use crate::geometry::Primitives;
use crate::resource::surface::Extent;
use crate::{Cull, DrawState, PolygonMode, Viewport};

/// The least and greatest size of a point, and width of a line.
const SIZE_RANGE: [f32; 2] = [1.0, 1024.0];

/// A shape of this many pixels fills enough of its batches to have them to itself.
const LARGE_AREA: i64 = 400;

/// Where shapes have this many pixels on average, all count as large, since changing between the two lists is slow.
const LARGE_MEAN_AREA: i64 = 64;

/// With fewer shapes than this, packing small ones cannot pay for generating a second kernel.
const FEW_SHAPES: usize = 64;

/// The shapes of one chunk, sorted into tiles.
#[derive(Default)]
pub struct Bins {
    shapes: Vec<Shape>,
    /// The only tiles that have shapes.
    pub tiles: Range<u32>,
    /// The shapes of each of those in turn, and where each one's part of that ends.
    sorted: Vec<u32>,
    ends: Vec<u32>,
    /// Whether there are small shapes, and whether there are large ones.
    pub sizes: [bool; 2],
    /// The shapes' pixels, with no more than [`LARGE_AREA`] for each.
    area: i64,
    /// Each vertex's snapped position, and the planes that it is outside of.
    corners: Vec<(Point, Planes)>,
}

impl Bins {
    /// The shapes that may touch a tile, in order.
    pub fn shapes(&self, tile: u32) -> impl ExactSizeIterator<Item = &Shape> {
        let end = |tile: u32| tile.checked_sub(self.tiles.start).and_then(|tile| self.ends.get(tile as usize)).copied();
        let (start, end) = end(tile).map_or((0, 0), |last| (end(tile.wrapping_sub(1)).unwrap_or(0), last));
        self.sorted[start as usize..end as usize].iter().map(|&index| &self.shapes[index as usize])
    }

    fn sort(&mut self, extent: Extent) {
        let across = extent.width.div_ceil(TILE as u32);
        let Self { shapes, sorted, tiles, ends, sizes, area, .. } = self;
        let rows =
            |(low, high): (i32, i32), shape: &Shape| (low.min(shape.bounds.min[1]), high.max(shape.bounds.max[1]));
        let (low, high) = shapes.iter().fold((extent.height as i32, 0), rows);
        *tiles = low as u32 / TILE as u32 * across..(high as u32).div_ceil(TILE as u32) * across;
        let first = tiles.start as usize;
        let all_large = shapes.len() < FEW_SHAPES || *area >= LARGE_MEAN_AREA * shapes.len() as i64;
        *sizes = [false; 2];
        ends.clear();
        ends.resize(tiles.len(), 0);
        for shape in shapes.iter_mut() {
            shape.large |= all_large;
            sizes[usize::from(shape.large)] = true;
            for_each_tile(shape.bounds, across, |tile| ends[tile - first] += 1);
        }
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        sorted.resize(total as usize, 0);
        for (index, shape) in (0..).zip(shapes) {
            for_each_tile(shape.bounds, across, |tile| {
                sorted[ends[tile - first] as usize] = index;
                ends[tile - first] += 1;
            });
        }
    }
}

#[inline(always)]
fn for_each_tile(Rect { min, max }: Rect, across: u32, mut visit: impl FnMut(usize)) {
    let tile = |pixel: i32| pixel as u32 / TILE as u32;
    let ([left, bottom], [right, top]) = ([tile(min[0]), tile(min[1])], [tile(max[0] - 1), tile(max[1] - 1)]);
    if (left, bottom) == (right, top) {
        return visit((bottom * across + left) as usize);
    }
    (bottom..=top).for_each(|row| (left..=right).for_each(|column| visit((row * across + column) as usize)));
}

/// What set-up needs to know about a draw.
pub struct Setup<'a> {
    state: &'a DrawState,
    format: &'a VertexFormat,
    extent: Extent,
    clipper: Clipper<'a>,
    windows: Vec<Window>,
    scissor: Rect,
}

/// What all the pieces of one primitive share.
#[derive(Clone, Copy)]
struct Source<'a> {
    window: &'a Window,
    provoking: u32,
    id: u32,
    front: bool,
}

impl<'a> Setup<'a> {
    pub fn new(state: &'a DrawState, format: &'a VertexFormat, extent: Extent) -> Self {
        let whole = Rect { min: [0; 2], max: [extent.width as i32, extent.height as i32] };
        let scissor = state.scissor.map_or(whole, |[x, y, width, height]| {
            let [x, y, width, height] = [x, y, width, height].map(|value| value.min(1 << 20) as i32);
            whole.intersect(Rect { min: [x, y], max: [x + width, y + height] })
        });
        let default = [Viewport::new(0.0, 0.0, extent.width as f32, extent.height as f32)];
        let viewports = if state.viewports.is_empty() { &default } else { &state.viewports[..] };
        let windows = viewports.iter().map(|viewport| Window::new(viewport, scissor)).collect();
        Self { state, format, extent, clipper: Clipper::new(format, state), windows, scissor }
    }

    /// Fills `bins`. The records get their window coordinates, and more records where clipping makes vertices.
    pub fn run(&self, records: &mut Vec<u32>, primitives: &Primitives, bins: &mut Bins) {
        bins.shapes.clear();
        bins.area = 0;
        bins.corners.clear();
        bins.corners.extend(records.chunks_exact_mut(self.format.stride).map(|record| {
            let window = self.window(record);
            (window.project(record), self.clipper.outside(window, record))
        }));
        let mut chunk = Chunk { setup: self, records, bins };
        match primitives.corners {
            1 => chunk.add_all::<1>(primitives),
            2 => chunk.add_all::<2>(primitives),
            _ => chunk.add_all::<3>(primitives),
        }
        bins.sort(self.extent);
    }

    #[inline]
    fn window(&self, record: &[u32]) -> &Window {
        self.format.viewport.and_then(|word| self.windows.get(record[word] as usize)).unwrap_or(&self.windows[0])
    }
}

struct Chunk<'a> {
    setup: &'a Setup<'a>,
    records: &'a mut Vec<u32>,
    bins: &'a mut Bins,
}

impl Chunk<'_> {
    fn add_all<const CORNERS: usize>(&mut self, primitives: &Primitives) {
        let setup = self.setup;
        for (&vertices, &id) in primitives.indices.as_chunks::<CORNERS>().0.iter().zip(&primitives.ids) {
            let planes = vertices.iter().map(|&vertex| self.bins.corners[vertex as usize].1);
            let (all, any) = planes.fold((!0, 0), |(all, any), planes| (all & planes, any | planes));
            if all != 0 {
                continue;
            }
            let provoking = vertices[if setup.state.provoking_first { 0 } else { CORNERS - 1 }];
            let source = Source { window: setup.window(self.record(provoking)), provoking, id, front: true };
            if any & clip::CUTTING == 0 {
                self.add(&vertices, source);
            } else {
                self.add_clipped(vertices.to_vec(), any, source);
            }
        }
    }

    #[inline]
    fn record(&self, vertex: u32) -> &[u32] {
        &self.records[vertex as usize * self.setup.format.stride..]
    }

    #[inline]
    fn position(&self, vertex: u32) -> Point {
        self.bins.corners[vertex as usize].0
    }

    #[cold]
    fn add_clipped(&mut self, mut polygon: Vec<u32>, planes: Planes, source: Source) {
        let (corners, stride) = (polygon.len(), self.setup.format.stride);
        self.setup.clipper.cut(source.window, self.records, &mut polygon, planes);
        let new_records = self.records[self.bins.corners.len() * stride..].chunks_exact_mut(stride);
        self.bins.corners.extend(new_records.map(|record| (source.window.project(record), 0)));
        if polygon.len() >= corners {
            self.add(&polygon, source);
        }
    }

    #[inline(always)]
    fn add(&mut self, vertices: &[u32], source: Source) {
        match *vertices {
            [point] => self.add_point(point, source),
            [from, to] => self.add_line(from, to, source),
            _ => self.add_polygon(vertices, source),
        }
    }

    #[inline(always)]
    fn add_polygon(&mut self, vertices: &[u32], source: Source) {
        let (state, count) = (self.setup.state, vertices.len());
        let mut total = 0;
        for last in 2..count {
            total += self.fan_triangle(vertices, last).1;
        }
        let source = Source { front: (total > 0) != state.front_is_clockwise, ..source };
        if matches!((state.cull, source.front), (Cull::Both, _) | (Cull::Front, true) | (Cull::Back, false)) {
            return;
        }
        match state.polygon_mode {
            PolygonMode::Fill if let &[a, b, c] = vertices => self.add_triangle(([a, b, c], total), source),
            PolygonMode::Fill => {
                (2..count).for_each(|last| self.add_triangle(self.fan_triangle(vertices, last), source))
            }
            PolygonMode::Point => vertices.iter().for_each(|&vertex| self.add_point(vertex, source)),
            PolygonMode::Line => (0..count).for_each(|i| self.add_line(vertices[i], vertices[(i + 1) % count], source)),
        }
    }

    /// One triangle of a polygon, and twice its signed area.
    #[inline(always)]
    fn fan_triangle(&self, vertices: &[u32], last: usize) -> ([u32; 3], i64) {
        let triangle @ [a, b, c] = [vertices[0], vertices[last - 1], vertices[last]];
        (triangle, outline::double_area([self.position(a), self.position(b), self.position(c)]))
    }

    #[inline(always)]
    fn add_triangle(&mut self, (vertices @ [a, b, c], double_area): ([u32; 3], i64), source: Source) {
        if double_area == 0 {
            return;
        }
        let (b, c) = if double_area > 0 { (b, c) } else { (c, b) };
        let corners = [self.position(a), self.position(b), self.position(c)];
        let bounds = outline::bounds(corners, self.setup.extent.samples > 1).intersect(source.window.bounds);
        let pixels = double_area.abs() / i64::from(2 * PIXEL * PIXEL);
        self.push(Outline::Triangle(corners), bounds, pixels, vertices, source);
    }

    fn add_line(&mut self, from: u32, to: u32, source: Source) {
        let ends = [from, to].map(|vertex| self.position(vertex));
        if ends[0] != ends[1] {
            let line = if self.setup.extent.samples > 1 { outline::rectangular_line } else { outline::aliased_line };
            let (outline, bounds) = line(ends[0], ends[1], limit_size(self.setup.state.line_width));
            self.push(outline, bounds.intersect(source.window.bounds), 0, [from, to, to], source);
        }
    }

    #[inline(always)]
    fn add_point(&mut self, vertex: u32, source: Source) {
        let Setup { state, format, extent, scissor, .. } = *self.setup;
        let record = self.record(vertex);
        if clip::shows_point(record) {
            let written = format.point_size.map_or(1.0, |word| f32::from_bits(record[word]));
            let size = limit_size(state.point_size.unwrap_or(written));
            self.records[vertex as usize * format.stride + VertexFormat::WINDOW + 3] = size.to_bits();
            let (outline, bounds) = outline::point(self.position(vertex), size, extent.samples > 1);
            self.push(outline, bounds.intersect(scissor), (size * size) as i64, [vertex; 3], source);
        }
    }

    #[inline(always)]
    fn push(&mut self, outline: Outline, bounds: Rect, pixels: i64, [a, b, c]: [u32; 3], source: Source) {
        if bounds.is_empty() {
            return;
        }
        let Setup { format, extent, .. } = *self.setup;
        let layer = format.layer.map(|word| self.record(source.provoking)[word]).filter(|&layer| layer < extent.layers);
        let stride = format.stride as u32;
        self.bins.area += pixels.min(LARGE_AREA);
        self.bins.shapes.push(Shape {
            outline,
            bounds,
            vertices: [a * stride, b * stride, c * stride, source.provoking * stride],
            id_and_side: source.id << 1 | u32::from(source.front),
            layer_start: layer.map_or(0, |layer| layer * extent.layer_len()),
            large: pixels >= LARGE_AREA,
        });
    }
}

/// A NaN counts as the least size.
#[inline]
fn limit_size(size: f32) -> f32 {
    if size >= SIZE_RANGE[0] { size.min(SIZE_RANGE[1]) } else { SIZE_RANGE[0] }
}
