//! What a declaration says about a variable or a block member besides its type.

pub use glisk_syntax::ast::Precision;

use crate::Scalar;

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// Declared in a function body.
    Local,
    /// A function's parameter.
    Parameter(Direction),
    /// A global of which each invocation has its own copy.
    Global,
    /// An input of the stage: `in`, `attribute`, or `varying` in a fragment shader.
    Input,
    /// An output of the stage.
    Output,
    /// A uniform, a uniform block or a subroutine uniform.
    Uniform,
    /// A shader storage block.
    Buffer,
    /// Shared by a workgroup.
    Shared,
    /// Passed between the stages of a ray tracing or a mesh pipeline.
    Payload(Payload),
}

/// The kinds of payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Payload {
    /// `rayPayloadEXT`
    Ray,
    /// `rayPayloadInEXT`
    IncomingRay,
    /// `hitAttributeEXT`
    HitAttribute,
    /// `callableDataEXT`
    Callable,
    /// `callableDataInEXT`
    IncomingCallable,
    /// `taskPayloadSharedEXT`
    Task,
}

/// Which way a parameter's value is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From the argument, before the call.
    In,
    /// To the argument, after the call.
    Out,
    /// Both.
    InOut,
}

/// How a fragment input varies across a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Correct under perspective.
    Smooth,
    /// The provoking vertex's value.
    Flat,
    /// Linear in screen space.
    NoPerspective,
    /// `pervertexEXT`: an array of the three vertices' own values.
    PerVertex,
}

/// Where in the pixel a fragment input is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sampling {
    /// At the centre.
    #[default]
    Center,
    /// Inside the covered area.
    Centroid,
    /// At each sample.
    Sample,
}

/// The memory qualifiers of an image, a storage block or one of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each field is the qualifier of that name")]
pub struct Memory {
    pub coherent: bool,
    pub volatile: bool,
    pub restrict: bool,
    pub readonly: bool,
    pub writeonly: bool,
}

/// The rules that place a block's members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Left to the implementation, but the same in every program. glisk uses std140.
    #[default]
    Shared,
    /// Left to the implementation. glisk uses std140.
    Packed,
    /// Arrays, matrix columns and structs are aligned to 16 bytes.
    Std140,
    /// As std140, without that rounding.
    Std430,
    /// Everything is aligned to its scalars.
    Scalar,
}

/// Declares [`ImageFormat`] from rows of variant, GLSL name and the scalar kind that shaders see.
macro_rules! image_formats {
    ($($kind:ident: $($variant:ident $name:literal)*;)*) => {
        /// An image's format qualifier.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ImageFormat {
            $($(#[doc = concat!("`", $name, "`")] $variant,)*)*
        }

        impl ImageFormat {
            /// The format that GLSL spells `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$variant),)*)*
                    _ => None,
                }
            }

            /// How GLSL spells the format.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }

            /// The kind of the scalars that a load gives.
            pub fn scalar(self) -> Scalar {
                match self {
                    $($(Self::$variant)|* => Scalar::$kind,)*
                }
            }
        }
    };
}

image_formats! {
    Float: Rgba32f "rgba32f" Rgba16f "rgba16f" Rg32f "rg32f" Rg16f "rg16f" R11fG11fB10f "r11f_g11f_b10f" R32f "r32f"
        R16f "r16f" Rgba16 "rgba16" Rgb10A2 "rgb10_a2" Rgba8 "rgba8" Rg16 "rg16" Rg8 "rg8" R16 "r16" R8 "r8"
        Rgba16Snorm "rgba16_snorm" Rgba8Snorm "rgba8_snorm" Rg16Snorm "rg16_snorm" Rg8Snorm "rg8_snorm"
        R16Snorm "r16_snorm" R8Snorm "r8_snorm";
    Int: Rgba32i "rgba32i" Rgba16i "rgba16i" Rgba8i "rgba8i" Rg32i "rg32i" Rg16i "rg16i" Rg8i "rg8i" R32i "r32i"
        R16i "r16i" R8i "r8i";
    Uint: Rgba32ui "rgba32ui" Rgba16ui "rgba16ui" Rgb10A2ui "rgb10_a2ui" Rgba8ui "rgba8ui" Rg32ui "rg32ui"
        Rg16ui "rg16ui" Rg8ui "rg8ui" R32ui "r32ui" R16ui "r16ui" R8ui "r8ui";
}

impl ImageFormat {
    /// Whether a texel is one 32-bit scalar, as atomic operations need.
    pub fn is_one_word(self) -> bool {
        matches!(self, Self::R32f | Self::R32i | Self::R32ui)
    }
}

/// The `layout(...)` of a declaration, with the defaults in force there applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each field is the qualifier of that name")]
pub struct LayoutQualifiers {
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub index: Option<u32>,
    pub binding: Option<u32>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub stream: Option<u32>,
    pub xfb_buffer: Option<u32>,
    pub xfb_offset: Option<u32>,
    pub set: Option<u16>,
    pub constant_id: Option<u32>,
    pub input_attachment_index: Option<u16>,
    pub push_constant: bool,
    pub shader_record: bool,
    pub format: Option<ImageFormat>,
    /// Set on every uniform and storage block.
    pub packing: Option<Packing>,
    /// Set on every member of a uniform or storage block.
    pub row_major: Option<bool>,
}

/// The qualifiers of a variable or a member. A block's members have already inherited the block's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    /// As written, or else the default in scope. Desktop GLSL has no defaults, and `None` means full precision.
    pub precision: Option<Precision>,
    /// As written. `None` means smooth.
    pub interpolation: Option<Interpolation>,
    /// `centroid` or `sample`.
    pub sampling: Sampling,
    /// `const`
    pub constant: bool,
    /// `patch`: one value for a whole tessellation patch.
    pub patch: bool,
    /// `perprimitiveEXT`: one value for each primitive of a mesh.
    pub per_primitive: bool,
    /// `nonuniformEXT`
    pub nonuniform: bool,
    /// `invariant`
    pub invariant: bool,
    /// `precise`
    pub precise: bool,
    /// `coherent`, `readonly` and the rest.
    pub memory: Memory,
    /// `layout(...)`
    pub layout: LayoutQualifiers,
}
