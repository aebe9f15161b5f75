//! A linked program: one module for each stage, and the interface that the host sees.

use std::sync::Arc;

use glisk_syntax::{Span, Stage};

use crate::{Constant, ImageFormat, Layout, Module, Opaque, Packing, Type, Types, VariableId};

/// Shaders that were linked without errors.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The types of every stage and of the interface. Structs that match across stages are one type.
    pub types: Arc<Types>,
    /// The stages that are present, in pipeline order.
    pub stages: Vec<LinkedStage>,
    /// The vertex shader's inputs. Legacy ones such as `gl_Vertex` are listed when used; `gl_VertexID` is not.
    pub attributes: Vec<Port>,
    /// The fragment shader's colour outputs, including `gl_FragColor` and `gl_FragData` when used.
    pub outputs: Vec<Port>,
    /// The uniforms outside blocks, including samplers, images and atomic counters.
    /// Such a variable's [`resource`](crate::Variable::resource) is its index here.
    pub uniforms: Vec<Uniform>,
    /// Each sampler, image and atomic counter inside [`uniforms`](Self::uniforms), one for each array element.
    pub opaques: Vec<OpaqueUniform>,
    /// The uniform and storage blocks. A block variable's [`resource`](crate::Variable::resource) is its index here.
    pub blocks: Vec<Block>,
}

impl Program {
    /// The linked form of `stage`, if the program has it.
    pub fn stage(&self, stage: Stage) -> Option<&LinkedStage> {
        self.stages.iter().find(|linked| linked.module.stage == stage)
    }
}

/// All the shaders of one stage, merged.
#[derive(Clone, Debug)]
pub struct LinkedStage {
    /// The code. It has a `main`, no recursion and no array of unknown size, and whatever it calls has a body.
    pub module: Module,
    /// The stage's user-defined inputs, unless it is the vertex stage. Built-in ones match by their tags.
    pub varyings: Vec<Varying>,
    /// The stage's subroutine uniforms.
    /// Such a variable's [`resource`](crate::Variable::resource) is its index here.
    pub subroutine_uniforms: Vec<Uniform>,
}

/// An input, and the output of the stage before that feeds it. An interface block is one varying.
///
/// Both have the same flat scalars, apart from the outer array of a [`per_vertex`](crate::Variable::per_vertex) variable.
/// The input's qualifiers, or those of its members, decide how it is interpolated.
#[derive(Clone, Copy, Debug)]
pub struct Varying {
    /// The variable in this stage.
    pub input: VariableId,
    /// The variable in the stage before. `None` if there is no such stage or it has no such output.
    pub output: Option<VariableId>,
}

/// A vertex attribute or a fragment output.
#[derive(Clone, Debug)]
pub struct Port {
    /// The variable's name.
    pub name: String,
    /// Its type. Each matrix column and array element takes the next location, also for a `dvec4` attribute.
    pub ty: Type,
    /// The variable in its stage's module.
    pub variable: VariableId,
    /// The first location, as written or as the linker chose it.
    pub location: u32,
    /// The first component within that location.
    pub component: u32,
    /// 1 for the second source of dual-source blending, and otherwise 0.
    pub index: u32,
}

/// A uniform outside any block, shared by all stages that declare it.
#[derive(Clone, Debug)]
pub struct Uniform {
    /// The variable's name. [`Types::select`] follows the rest of a path such as `lights[1].colour`.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// One of its declarations.
    pub span: Span,
    /// The first location, as written or as the linker chose it. Each array element and member takes one.
    pub location: u32,
    /// Its initialiser, as flat scalars. Without one it starts as zero.
    pub initial: Option<Vec<Constant>>,
    /// Whether any stage's code names it.
    pub used: bool,
}

/// One sampler, image or atomic counter.
#[derive(Clone, Debug)]
pub struct OpaqueUniform {
    /// The full path, such as `materials[1].albedo`.
    pub name: String,
    /// What it is.
    pub opaque: Opaque,
    /// The index of the uniform that it is, or is a part of.
    pub uniform: u32,
    /// Its position among that uniform's flat scalars.
    pub slot: u32,
    /// The texture unit, image unit or counter buffer that the shader gives. OpenGL's default is 0.
    pub binding: Option<u32>,
    /// The descriptor set that the shader gives. Vulkan's default is 0.
    pub set: Option<u16>,
    /// An atomic counter's byte offset in its buffer.
    pub offset: u32,
    /// An image's format qualifier.
    pub format: Option<ImageFormat>,
}

/// A uniform or storage block, or an array of them, shared by all stages that declare it.
#[derive(Clone, Debug)]
pub struct Block {
    /// The block's name, not that of its instance.
    pub name: String,
    /// Whether it is a `buffer` block.
    pub storage: bool,
    /// The type of one block: a struct.
    pub ty: Type,
    /// The array sizes, outermost first. Empty for a single block.
    pub dimensions: Vec<u32>,
    /// One of its declarations.
    pub span: Span,
    /// Whether it has an instance name, which makes OpenGL call its members `Block.member`.
    pub has_instance_name: bool,
    /// The binding that the shader gives. Array elements take consecutive bindings. OpenGL's default is 0.
    pub binding: Option<u32>,
    /// The descriptor set that the shader gives. Vulkan's default is 0.
    pub set: Option<u16>,
    /// Whether it holds Vulkan's push constants.
    pub push_constant: bool,
    /// The rules that gave `layout`.
    pub packing: Packing,
    /// Where the members of one block are.
    pub layout: Layout,
    /// Whether any stage's code names it.
    pub used: bool,
}
