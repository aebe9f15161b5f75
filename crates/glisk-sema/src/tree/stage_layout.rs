//! Layout qualifiers that describe a whole stage.

/// What a stage's `layout(...) in;` and `layout(...) out;` declarations say.
///
/// After linking, whatever the stage requires is present: `local_size` for compute; `output_vertices` for
/// tessellation control; `input_primitive` for tessellation evaluation; and for geometry both primitives and
/// `output_vertices`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StageLayout {
    /// The size of a workgroup.
    pub local_size: Option<[u32; 3]>,
    /// What a geometry shader takes, or what the tessellator divides.
    pub input_primitive: Option<Primitive>,
    /// What a geometry shader emits.
    pub output_primitive: Option<Primitive>,
    /// `max_vertices` of a geometry shader, or `vertices` of a tessellation control shader.
    pub output_vertices: Option<u32>,
    /// How often a geometry shader runs for each primitive. `None` means once.
    pub invocations: Option<u32>,
    /// `None` means equal spacing.
    pub spacing: Option<Spacing>,
    /// Whether tessellated triangles wind clockwise. `None` means that they do not.
    pub clockwise: Option<bool>,
    /// Whether the tessellator makes points.
    pub point_mode: bool,
    /// Whether depth and stencil tests come before the fragment shader.
    pub early_fragment_tests: bool,
    /// Whether `gl_FragCoord.y` counts from the top.
    pub origin_upper_left: bool,
    /// Whether `gl_FragCoord.xy` is whole at pixel centres.
    pub pixel_center_integer: bool,
    /// What the shader promises about `gl_FragDepth`.
    pub depth: Option<DepthLayout>,
    /// The declared stride of each transform feedback buffer.
    pub xfb_strides: [Option<u32>; 4],
}

/// A primitive named in a layout qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Primitive {
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
    LineStrip,
    TriangleStrip,
    Quads,
    Isolines,
}

impl Primitive {
    /// How many vertices one such primitive has.
    pub fn vertices(self) -> u32 {
        match self {
            Self::Points => 1,
            Self::Lines | Self::LineStrip | Self::Isolines => 2,
            Self::Triangles | Self::TriangleStrip => 3,
            Self::LinesAdjacency | Self::Quads => 4,
            Self::TrianglesAdjacency => 6,
        }
    }
}

/// How the tessellator divides an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

/// How `gl_FragDepth` compares with `gl_FragCoord.z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum DepthLayout {
    Any,
    Greater,
    Less,
    Unchanged,
}
