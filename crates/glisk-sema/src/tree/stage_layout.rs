//! Layout qualifiers that describe a whole stage.

use glisk_syntax::{Span, Stage};

use crate::{Interpolation, Storage, Variable, limits};

/// What a stage's `layout(...) in;` and `layout(...) out;` declarations say.
///
/// After linking, whatever the stage requires is present: `local_size` for compute; `output_vertices` for
/// tessellation control; `input_primitive` for tessellation evaluation; and for geometry both primitives and
/// `output_vertices`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StageLayout {
    /// The size of a workgroup.
    pub local_size: Option<[u32; 3]>,
    /// The specialisation constants that replace it, axis by axis.
    pub local_size_ids: [Option<u32>; 3],
    /// `max_primitives` of a mesh shader.
    pub output_primitives: Option<u32>,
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

impl StageLayout {
    /// How many elements the stage's per-vertex inputs or outputs have, if that is known.
    pub(crate) fn vertices(&self, stage: Stage, storage: Storage) -> Option<u32> {
        match (stage, storage) {
            (Stage::Geometry, Storage::Input) => self.input_primitive.map(Primitive::vertices),
            (Stage::TessControl | Stage::Mesh, Storage::Output) => self.output_vertices,
            (Stage::TessControl | Stage::TessEvaluation, Storage::Input) => Some(limits::PATCH_VERTICES),
            _ => None,
        }
    }

    /// As [`Self::vertices`], for a variable that may instead have an element for each primitive or corner.
    pub(crate) fn elements(&self, stage: Stage, variable: &Variable) -> Option<u32> {
        match variable.qualifiers.interpolation {
            Some(Interpolation::PerVertex) => Some(3),
            _ if variable.qualifiers.per_primitive => self.output_primitives,
            _ => self.vertices(stage, variable.storage),
        }
    }

    /// What this contradicts in one of the `earlier` declarations, and where that is.
    pub(crate) fn conflict_among(&self, earlier: &[(Span, Self)]) -> Option<(&'static str, Span)> {
        fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_some_and(|(a, b)| a != b)
        }
        earlier.iter().find_map(|(span, other)| {
            let conflicts = [
                ("workgroup size", differ(self.local_size, other.local_size)),
                ("input primitive", differ(self.input_primitive, other.input_primitive)),
                ("output primitive", differ(self.output_primitive, other.output_primitive)),
                ("vertex count", differ(self.output_vertices, other.output_vertices)),
                ("primitive count", differ(self.output_primitives, other.output_primitives)),
                ("invocation count", differ(self.invocations, other.invocations)),
                ("spacing", differ(self.spacing, other.spacing)),
                ("winding", differ(self.clockwise, other.clockwise)),
                ("`xfb_stride`", self.xfb_strides.iter().zip(other.xfb_strides).any(|(&a, b)| differ(a, b))),
            ];
            conflicts.into_iter().find(|&(_, differs)| differs).map(|(what, _)| (what, *span))
        })
    }

    /// What either says.
    pub(crate) fn merged(self, other: Self) -> Self {
        Self {
            local_size: self.local_size.or(other.local_size),
            local_size_ids: std::array::from_fn(|axis| self.local_size_ids[axis].or(other.local_size_ids[axis])),
            output_primitives: self.output_primitives.or(other.output_primitives),
            input_primitive: self.input_primitive.or(other.input_primitive),
            output_primitive: self.output_primitive.or(other.output_primitive),
            output_vertices: self.output_vertices.or(other.output_vertices),
            invocations: self.invocations.or(other.invocations),
            spacing: self.spacing.or(other.spacing),
            clockwise: self.clockwise.or(other.clockwise),
            point_mode: self.point_mode || other.point_mode,
            early_fragment_tests: self.early_fragment_tests || other.early_fragment_tests,
            origin_upper_left: self.origin_upper_left || other.origin_upper_left,
            pixel_center_integer: self.pixel_center_integer || other.pixel_center_integer,
            depth: self.depth.or(other.depth),
            xfb_strides: std::array::from_fn(|buffer| self.xfb_strides[buffer].or(other.xfb_strides[buffer])),
        }
    }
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
