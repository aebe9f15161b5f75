//! What the host gives each kernel: which buffer is at which slot, and which constant in which word.

use glisk_sema::{Block, Program};

use crate::Framebuffer;

/// The values of the uniforms outside blocks.
pub const UNIFORMS: u32 = 0;
/// The words in [`constant`], and then a [`descriptor`] for each opaque uniform.
pub const CONSTANTS: u32 = 1;
/// What one run is to do. The fragment stage has [its own lists](crate::raster::work). Earlier stages have a table:
/// the number of invocations, and then columns with a word for each, padded to whole batches.
pub const WORK: u32 = 2;
/// The vertex records that a stage reads.
pub const INPUT: u32 = 3;
/// The vertex records that a stage writes.
pub const OUTPUT: u32 = 4;
/// The records of whole patches, a geometry shader's counts of vertices, or a workgroup's shared variables.
pub const EXTRA: u32 = 5;
/// The words in [`cursor`].
pub const CURSOR: u32 = 6;
pub const DEPTH: u32 = 7;
pub const STENCIL: u32 = 8;
/// The words of a [`Probe`](glisk_ir::Probe).
pub const PROBE: u32 = 9;
pub const FIRST_COLOR: u32 = 10;
/// After this come the program's opaque uniforms, then each element of its blocks, then the draw's attributes.
pub const FIRST_OPAQUE: u32 = FIRST_COLOR + Framebuffer::MAX_COLORS as u32;

/// How many buffers a block takes.
pub fn elements(block: &Block) -> u32 {
    block.dimensions.iter().product()
}

pub fn first_of_block(program: &Program, index: usize) -> u32 {
    FIRST_OPAQUE + program.opaques.len() as u32 + program.blocks[..index].iter().map(elements).sum::<u32>()
}

pub fn first_attribute(program: &Program) -> u32 {
    first_of_block(program, program.blocks.len())
}

/// Draw state that is not compiled in, by its first word.
pub mod constant {
    /// The framebuffer's width and height, as floats.
    pub const SIZE: u32 = 0;
    pub const PLANE_LEN: u32 = 2;
    pub const BLEND_COLOR: u32 = 3;
    pub const POLYGON_OFFSET: u32 = 7;
    /// The lowest and the highest depth.
    pub const DEPTH_LIMITS: u32 = 9;
    pub const BASE_VERTEX: u32 = 11;
    pub const BASE_INSTANCE: u32 = 12;
    pub const DRAW_ID: u32 = 13;
    /// The vertices in each patch of the draw.
    pub const PATCH_VERTICES: u32 = 14;
    pub const GROUPS: u32 = 15;
    pub const LEN: u32 = 18;
}

/// What is not compiled in about one texture, by its first word.
pub mod descriptor {
    /// The width, height and slices of level 0.
    pub const EXTENT: u32 = 0;
    pub const LAYERS: u32 = 3;
    pub const BASE_LEN: u32 = 4;
    pub const LAYER_STRIDE: u32 = 5;
    /// The level that the shader sees as 0.
    pub const BASE_LEVEL: u32 = 6;
    /// The last level, as the shader counts them.
    pub const LAST_LEVEL: u32 = 7;
    /// The bias, the minimum and the maximum.
    pub const LOD: u32 = 8;
    pub const BORDER: u32 = 11;
    pub const LEN: u32 = 15;

    pub fn start(opaque: usize) -> u32 {
        super::constant::LEN + opaque as u32 * LEN
    }
}

/// Which part of a workgroup or a dispatch one run is for.
pub mod cursor {
    /// The first invocation of the batch, when each batch has a run of its own.
    pub const FIRST: u32 = 0;
    /// The x, y and z of the first workgroup.
    pub const GROUP: u32 = 1;
    /// How many workgroups to run, along x.
    pub const GROUPS: u32 = 4;
    pub const LEN: usize = 5;
}
