//! What a draw draws.

use crate::{Buffer, Format};

/// How a list of vertices makes primitives (OpenGL 4.6, 10.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are OpenGL's")]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
    /// Each is drawn as two triangles with one `gl_PrimitiveID`, as are those of a strip.
    Quads,
    QuadStrip,
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency,
    /// For tessellation, with this many vertices each: from 1 to 32.
    Patches(u32),
}

/// How one attribute of one vertex is stored. Missing components read as (0, 0, 0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeFormat {
    /// Like a texel: [`Format::Rgb32F`] is a `vec3`.
    Packed(Format),
    /// This many `f64`s, from 1 to 4.
    Doubles(u8),
}

impl From<Format> for AttributeFormat {
    fn from(format: Format) -> Self {
        Self::Packed(format)
    }
}

/// The source of the vertex shader's input at one location.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// The location. Each column of a matrix and each element of an array has its own.
    pub location: u32,
    /// The memory. Reads past its end give zero.
    pub buffer: Buffer,
    /// Where the first value is, in bytes: a multiple of 4.
    pub offset: u32,
    /// From one value to the next, in bytes: a multiple of 4. With 0, all vertices share one value.
    pub stride: u32,
    /// How a value is stored.
    pub format: AttributeFormat,
    /// 0 gives each vertex its own value; otherwise this many instances share each.
    pub divisor: u32,
}

impl Attribute {
    /// One value for each vertex, with no gaps between them.
    pub fn new(location: u32, buffer: &Buffer, format: Format) -> Self {
        let stride = 4 * format.words() as u32;
        Self { location, buffer: buffer.clone(), offset: 0, stride, format: format.into(), divisor: 0 }
    }
}

/// The vertices of one draw.
#[derive(Clone, Copy, Debug)]
pub struct Vertices<'a> {
    /// How they make primitives.
    pub topology: Topology,
    /// The first vertex or, with indices, what is added to each index.
    pub first: i32,
    /// How many vertices there are. With indices, their number is used.
    pub count: u32,
    /// Which vertices to use. [`Vertices::RESTART`] starts a new strip, fan or loop.
    pub indices: Option<&'a [u32]>,
    /// How many times to draw them all.
    pub instances: u32,
    /// The first value of each attribute that has a divisor.
    pub base_instance: u32,
    /// The value of `gl_DrawID`.
    pub draw_id: u32,
    /// The vertex shader's inputs. One that is missing reads (0, 0, 0, 1).
    pub attributes: &'a [Attribute],
}

impl<'a> Vertices<'a> {
    /// The index that ends one strip, fan or loop and starts the next.
    pub const RESTART: u32 = u32::MAX;

    /// One instance of the first `count` vertices.
    pub fn new(topology: Topology, count: u32, attributes: &'a [Attribute]) -> Self {
        Self { topology, first: 0, count, indices: None, instances: 1, base_instance: 0, draw_id: 0, attributes }
    }

    /// One instance of the vertices that `indices` pick.
    pub fn indexed(topology: Topology, indices: &'a [u32], attributes: &'a [Attribute]) -> Self {
        Self { indices: Some(indices), ..Self::new(topology, 0, attributes) }
    }
}
