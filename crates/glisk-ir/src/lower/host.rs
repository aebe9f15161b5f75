//! What lowering asks of the code that surrounds a shader.

use crate::{Memory, Var};
use glisk_ops::Num;
use glisk_sema::{AtomicOp, Field, InterpolateAt, Layout, Lookup, Parts, Type, TypeKind, Types, VariableId};

/// Says where a stage's interface lives, and writes the operations that depend on what is bound.
///
/// Values are flat scalars. Methods write their code through the same [`Builder`](crate::Builder) as the lowering,
/// and may be called inside its control flow.
pub trait Host<'a> {
    /// Where an input, output, uniform, buffer or shared variable lives. Asked before any code is written, once for
    /// each such variable that the code names, except for `gl_HelperInvocation` and those that are wholly opaque.
    fn home(&mut self, variable: VariableId) -> Home<'a>;

    /// For a fragment shader: whether the lane is a real fragment and not a helper. `discard` clears it.
    fn alive(&self) -> Option<Var<'a>>;

    /// Three `uint`s that tell instruments which invocation a lane is.
    fn identity(&self) -> [Num<'a>; 3];

    /// Carries out an operation on the sampler, image or atomic counter at this index in
    /// [`Program::opaques`](glisk_sema::Program::opaques). Gives as many scalars as `result` has.
    fn opaque(&mut self, index: usize, operation: &OpaqueOp<'a>, result: Type) -> Vec<Num<'a>>;

    /// Interpolates all of an input variable somewhere else. `argument` is the sample, the offset or nothing.
    fn interpolate(&mut self, variable: VariableId, at: InterpolateAt, argument: &[Num<'a>]) -> Vec<Num<'a>>;

    /// `EmitStreamVertex`
    fn emit_vertex(&mut self, stream: u32);

    /// `EndStreamPrimitive`
    fn end_primitive(&mut self, stream: u32);
}

/// Where a variable of the interface lives.
pub enum Home<'a> {
    /// In a builder variable for each flat scalar, of that scalar's kind.
    Variables(Vec<Var<'a>>),
    /// In memory, from the word at `base` on. Opaque parts are never read.
    Memory {
        /// The buffer.
        memory: Memory,
        /// A `uint`, which may differ by lane.
        base: Num<'a>,
        /// Where the parts are, in bytes. See [`flat_layout`].
        layout: Layout,
    },
    /// A uniform or storage block with the program's layout: one buffer, or one for each element of an array.
    Blocks(Vec<Memory>),
}

/// An operation on a sampler, an image or an atomic counter.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are the arguments of the GLSL function")]
pub enum OpaqueOp<'a> {
    /// A lookup through a sampler.
    Texture(Lookup, Box<TextureArgs<'a>>),
    /// `textureSize` or `imageSize`.
    Size { level: Option<Num<'a>> },
    /// `textureSamples` or `imageSamples`.
    Samples,
    /// `textureQueryLevels`
    Levels,
    /// `textureQueryLod`
    Lod { coordinate: Vec<Num<'a>> },
    /// `imageLoad`, or `atomicCounter` with no coordinate.
    Load { coordinate: Vec<Num<'a>>, sample: Option<Num<'a>> },
    /// `imageStore`, to be done only where `enabled` holds.
    Store { enabled: Num<'a>, coordinate: Vec<Num<'a>>, sample: Option<Num<'a>>, texel: Vec<Num<'a>> },
    /// `imageAtomic*`, or `atomicCounter*` with no coordinate. See [`Builder::atomic`](crate::Builder::atomic).
    Atomic { enabled: Num<'a>, op: AtomicOp, coordinate: Vec<Num<'a>>, sample: Option<Num<'a>>, operands: Vec<Num<'a>> },
}

/// The evaluated [`LookupArgs`](glisk_sema::LookupArgs) of a texture lookup.
#[derive(Clone, Debug, Default)]
pub struct TextureArgs<'a> {
    /// The position and then the layer, already divided if the lookup is projective.
    pub coordinate: Vec<Num<'a>>,
    /// What a shadow lookup compares with, already divided if the lookup is projective.
    pub reference: Option<Num<'a>>,
    /// The level of detail: a `float`, or an `int` for a fetch.
    pub level: Option<Num<'a>>,
    /// The sample of a multisample fetch.
    pub sample: Option<Num<'a>>,
    /// The gradients along x and y.
    pub gradients: Option<[Vec<Num<'a>>; 2]>,
    /// The texel offset if there is one, or the eight integers of `textureGatherOffsets`.
    pub offset: Vec<Num<'a>>,
    /// What is added to an implicit level.
    pub bias: Option<Num<'a>>,
    /// The component that a gather takes.
    pub component: usize,
}

/// The layout that puts the flat scalars of `ty` in order with no padding: two words for a double, and one for
/// anything else.
pub fn flat_layout(types: &Types, ty: Type) -> Layout {
    let (size, parts) = match types.kind(ty) {
        TypeKind::Numeric(numeric) => {
            let width = if numeric.scalar.kind().is_wide() { 8 } else { 4 };
            let matrix = Parts::Matrix { column_stride: width * u32::from(numeric.rows), row_stride: width };
            (width * numeric.count() as u32, if numeric.is_matrix() { matrix } else { Parts::Scalars { width } })
        }
        TypeKind::Array { element, .. } => {
            let (element, count) = (flat_layout(types, element), types.dimensions(ty).next().unwrap_or(0));
            (element.size * count, Parts::Array { stride: element.size, element: Box::new(element) })
        }
        TypeKind::Struct(definition) => {
            let mut end = 0;
            let fields = definition.members.iter().map(|member| {
                let field = Field { offset: end, layout: flat_layout(types, member.ty) };
                end += field.layout.size;
                field
            });
            let fields = fields.collect();
            (end, Parts::Struct(fields))
        }
        _ => (4, Parts::Scalars { width: 4 }),
    };
    Layout { size, align: 4, parts }
}
