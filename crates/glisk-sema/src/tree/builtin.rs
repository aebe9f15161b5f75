//! The meanings of built-in functions and variables, so that no consumer matches on names.

use glisk_ops::Formula;

use super::{ExprId, Extended};
use crate::{Dimension, TextureType};

/// What a built-in function does. Its arguments are in GLSL's order, converted to the parameters' types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// Pure mathematics. Arguments for `out` parameters (`modf`, `frexp`, `uaddCarry`) are l-values.
    Formula(Formula),
    /// A lookup through a sampler. [`Lookup::args`] names the arguments.
    Texture(Lookup),
    /// `textureSize(sampler, [level])` or `imageSize(image)`.
    Size,
    /// `textureSamples(sampler)` or `imageSamples(image)`.
    Samples,
    /// `textureQueryLevels(sampler)`
    QueryLevels,
    /// `textureQueryLod(sampler, coordinate)`
    QueryLod,
    /// `imageLoad(image, coordinate, [sample])`
    ImageLoad,
    /// `imageStore(image, coordinate, [sample], texel)`
    ImageStore,
    /// `imageAtomic*(image, coordinate, [sample], [compare], data)`, which gives the old value.
    ImageAtomic(AtomicOp),
    /// `atomic*(l-value, [compare], data)` on buffer or shared memory, which gives the old value.
    Atomic(AtomicOp),
    /// `atomicCounter*(counter, [compare], data)`, which gives the old value.
    CounterAtomic(AtomicOp),
    /// `atomicCounter(counter)`
    CounterLoad,
    /// `atomicCounterIncrement(counter)`, which gives the old value.
    CounterIncrement,
    /// `atomicCounterDecrement(counter)`, which gives the new value.
    CounterDecrement,
    /// `dFdx`, `dFdy` or `fwidth`.
    Derivative(Axis, Granularity),
    /// `interpolateAt*(input, [sample or offset])`. The first argument is a fragment input, or a part of one.
    Interpolate(InterpolateAt),
    /// `barrier()`
    Barrier,
    /// `memoryBarrier()` and its kin.
    MemoryBarrier(BarrierScope),
    /// `EmitVertex()` or `EmitStreamVertex(constant)`.
    EmitVertex,
    /// `EndPrimitive()` or `EndStreamPrimitive(constant)`.
    EndPrimitive,
    /// A vote on one `bool` among neighbouring invocations.
    Vote(Vote),
    /// What Vulkan or one of its extensions adds.
    Extended(Extended),
}

impl Builtin {
    /// How GLSL spells the function in this row of the table.
    pub fn name(overload: u16) -> &'static str {
        crate::builtins::FUNCTIONS[usize::from(overload)].name
    }

    /// Which way the argument at `index` goes, for this row of the table.
    pub fn direction(overload: u16, index: usize) -> crate::Direction {
        let parameter = crate::builtins::FUNCTIONS[usize::from(overload)].parameters.get(index);
        parameter.map_or(crate::Direction::In, |parameter| parameter.direction())
    }

    /// Whether a call of this row of the table only gives a value.
    pub(crate) fn is_pure(self, overload: u16) -> bool {
        match self {
            Self::Formula(_) => {
                let parameters = crate::builtins::FUNCTIONS[usize::from(overload)].parameters;
                parameters.last().is_some_and(|last| last.direction() == crate::Direction::In)
            }
            Self::Texture(_)
            | Self::Size
            | Self::Samples
            | Self::QueryLevels
            | Self::QueryLod
            | Self::Derivative(..)
            | Self::Extended(Extended::Combine | Extended::NonUniform | Extended::Dereference)
            | Self::Interpolate(_) => true,
            _ => false,
        }
    }
}

/// A read-modify-write operation. `Min` and `Max` are signed or not as their operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum AtomicOp {
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareSwap,
}

/// The direction of a derivative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// `dFdx`
    X,
    /// `dFdy`
    Y,
    /// `fwidth`: the sum of both magnitudes.
    Width,
}

/// Which neighbours a derivative uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Granularity {
    /// The implementation's choice.
    Any,
    /// One result for a quad.
    Coarse,
    /// The invocation's own row or column.
    Fine,
}

/// Where `interpolateAt*` evaluates an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum InterpolateAt {
    Centroid,
    Sample,
    Offset,
}

/// Which accesses a memory barrier orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum BarrierScope {
    All,
    AtomicCounter,
    Buffer,
    Image,
    Shared,
    Group,
}

/// What a vote asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Vote {
    Any,
    All,
    AllEqual,
}

/// A texture lookup. A shadow lookup whose call has type `vec4` and that is no gather is a legacy `shadow2D`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    /// How texels are chosen.
    pub access: Access,
    /// Whether the coordinate, and a reference inside it, are divided by its last component.
    pub projective: bool,
    /// Whether there is a texel offset.
    pub offset: bool,
}

/// How a lookup chooses texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Filtered, at a level found from derivatives, perhaps with a bias.
    Implicit,
    /// Filtered, at a given level.
    Level,
    /// Filtered, at a level found from given gradients.
    Gradient,
    /// One texel, at integer coordinates.
    Fetch,
    /// One component of four texels.
    Gather,
}

/// The arguments of a [`Lookup`] by role. The roles' order here is also the order of evaluation.
#[derive(Clone, Copy, Debug)]
pub struct LookupArgs {
    /// The sampler.
    pub sampler: ExprId,
    /// Position, then layer, then perhaps the reference and the projective divisor.
    pub coordinate: ExprId,
    /// What a shadow lookup compares with.
    pub reference: Option<Reference>,
    /// The level of detail: a `float`, or an `int` for a fetch.
    pub level: Option<ExprId>,
    /// The sample of a multisample fetch.
    pub sample: Option<ExprId>,
    /// The gradients along x and y.
    pub gradients: Option<[ExprId; 2]>,
    /// The texel offset: integers, or for `textureGatherOffsets` an `ivec2[4]`.
    pub offset: Option<ExprId>,
    /// What is added to an implicit level.
    pub bias: Option<ExprId>,
    /// The constant that picks a gather's component.
    pub component: Option<ExprId>,
}

/// Where a shadow lookup's reference value is.
#[derive(Clone, Copy, Debug)]
pub enum Reference {
    /// In this component of the coordinate.
    Component(usize),
    /// In an argument of its own.
    Argument(ExprId),
}

impl Lookup {
    /// Names the arguments of a call whose first argument has type `texture`.
    pub fn args(self, texture: TextureType, args: &[ExprId]) -> LookupArgs {
        let mut rest = args[2..].iter().copied();
        let mut take = |present: bool| if present { rest.next() } else { None };
        let used = texture.dimension.coordinates() + usize::from(texture.arrayed);
        let reference = match take(texture.shadow && (self.access == Access::Gather || used == 4)) {
            Some(argument) => Some(Reference::Argument(argument)),
            None => texture.shadow.then_some(Reference::Component(used.max(2))),
        };
        let fetch = self.access == Access::Fetch;
        let has_levels = !texture.multisampled && !matches!(texture.dimension, Dimension::Rect | Dimension::Buffer);
        let gradient = self.access == Access::Gradient;
        LookupArgs {
            sampler: args[0],
            coordinate: args[1],
            reference,
            level: take(self.access == Access::Level || (fetch && has_levels)),
            sample: take(texture.multisampled),
            gradients: take(gradient).zip(take(gradient)).map(Into::into),
            offset: take(self.offset),
            bias: take(self.access == Access::Implicit),
            component: take(self.access == Access::Gather),
        }
    }
}

/// A built-in variable: `gl_` and then the variant's name.
///
/// It tags a variable, or a member of `gl_in[]` or `gl_out[]`. Built-in uniforms such as `gl_DepthRange` and
/// `gl_ModelViewMatrix` have no tag: they are ordinary uniforms of the program. Built-in constants fold away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum BuiltinVariable {
    /// Also `gl_VertexIndex`.
    VertexId,
    InstanceId,
    InstanceIndex,
    DrawId,
    BaseVertex,
    BaseInstance,
    Position,
    PointSize,
    ClipDistance,
    CullDistance,
    PatchVerticesIn,
    /// Also `gl_PrimitiveIDIn`, which is the input of a geometry shader.
    PrimitiveId,
    InvocationId,
    TessLevelOuter,
    TessLevelInner,
    TessCoord,
    BoundingBox,
    Layer,
    ViewportIndex,
    FragCoord,
    FrontFacing,
    PointCoord,
    SampleId,
    SamplePosition,
    SampleMaskIn,
    HelperInvocation,
    FragDepth,
    SampleMask,
    NumWorkGroups,
    WorkGroupId,
    LocalInvocationId,
    GlobalInvocationId,
    LocalInvocationIndex,
    FragColor,
    FragData,
    /// A legacy vertex attribute such as `gl_Vertex`. The program lists it among its attributes, by name.
    LegacyAttribute,
    ClipVertex,
    FrontColor,
    BackColor,
    FrontSecondaryColor,
    BackSecondaryColor,
    TexCoord,
    FogFragCoord,
    /// The fragment input that takes `gl_FrontColor` or `gl_BackColor`.
    Color,
    /// The fragment input that takes `gl_FrontSecondaryColor` or `gl_BackSecondaryColor`.
    SecondaryColor,
    ViewIndex,
    BaryCoord,
    BaryCoordNoPersp,
    ShadingRate,
    PrimitiveShadingRate,
    SubgroupSize,
    SubgroupInvocationId,
    NumSubgroups,
    SubgroupId,
    SubgroupEqMask,
    SubgroupGeMask,
    SubgroupGtMask,
    SubgroupLeMask,
    SubgroupLtMask,
    PrimitivePointIndices,
    PrimitiveLineIndices,
    PrimitiveTriangleIndices,
    LaunchId,
    LaunchSize,
    InstanceCustomIndex,
    GeometryIndex,
    ObjectRayOrigin,
    ObjectRayDirection,
    ObjectToWorld,
    WorldToObject,
    WorldRayOrigin,
    WorldRayDirection,
    RayTmin,
    RayTmax,
    IncomingRayFlags,
    HitKind,
    HitTriangleVertexPositions,
    CullPrimitive,
}

impl BuiltinVariable {
    /// Whether it comes from one of Vulkan's extensions.
    pub fn is_extended(self) -> bool {
        self >= Self::ViewIndex
    }
}
