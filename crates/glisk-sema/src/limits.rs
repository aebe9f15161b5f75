//! The limits past which a shader or a program is refused. The `gl_Max*` constants report the resource limits.

/// The most scalars in one type.
pub const TYPE_SCALARS: u32 = 1 << 26;
/// The most members in one type, counting those of nested structs.
pub const TYPE_MEMBERS: u32 = 1 << 16;
/// The deepest nest of structs and arrays in one type.
pub const TYPE_DEPTH: u32 = 64;
/// The most scalars in all the constant arrays and structs that one shader makes or compares.
pub const CONSTANT_SCALARS: usize = 1 << 22;
/// The most functions of one name.
pub const OVERLOADS: usize = 256;
/// The largest `align` of a block member.
pub const ALIGN: u32 = 1 << 12;
/// The largest `offset` of a block member.
pub const OFFSET: u32 = 1 << 28;

/// Vertex attribute locations.
pub const ATTRIBUTES: u32 = 32;
/// Locations between two stages. Patch varyings have as many again.
pub const VARYINGS: u32 = 32;
/// Fragment output locations.
pub const DRAW_BUFFERS: u32 = 8;
/// Clip and cull distances together.
pub const CLIP_DISTANCES: u32 = 8;
/// Legacy texture coordinate sets, lights and clip planes.
pub const LEGACY_UNITS: u32 = 8;
/// Uniform locations.
pub const UNIFORM_LOCATIONS: u32 = 1 << 16;
/// Scalars in one stage's uniforms outside blocks.
pub const UNIFORM_COMPONENTS: u32 = 1 << 16;
/// Samplers in one stage.
pub const SAMPLERS: u32 = 32;
/// Texture units.
pub const TEXTURE_UNITS: u32 = 6 * SAMPLERS;
/// Images in one stage, and image units.
pub const IMAGES: u32 = 64;
/// Uniform blocks in one stage, and also storage blocks.
pub const BLOCKS: u32 = 32;
/// Uniform buffer bindings, and also storage buffer bindings.
pub const BLOCK_BINDINGS: u32 = 6 * BLOCKS;
/// Bytes in a uniform block.
pub const UNIFORM_BLOCK_BYTES: u32 = 1 << 20;
/// Atomic counter buffer bindings.
pub const COUNTER_BINDINGS: u32 = 16;
/// Atomic counters in one stage.
pub const COUNTERS: u32 = 4096;
/// Subroutine functions in one stage, and also subroutine uniform locations.
pub const SUBROUTINES: u32 = 1024;
/// Vertices in a patch.
pub const PATCH_VERTICES: u32 = 32;
/// Vertices that one geometry invocation emits.
pub const GEOMETRY_VERTICES: u32 = 1024;
/// Invocations of a geometry shader for one primitive.
pub const GEOMETRY_INVOCATIONS: u32 = 32;
/// Vertex streams, and also transform feedback buffers.
pub const STREAMS: u32 = 4;
/// Scalars in one vertex of a transform feedback buffer.
pub const FEEDBACK_COMPONENTS: u32 = 128;
/// Invocations in a workgroup, along each axis and in all.
pub const WORKGROUP_SIZE: u32 = 1024;
/// Bytes of `shared` variables.
pub const SHARED_BYTES: u32 = 1 << 16;
/// The lowest and the highest texel offset.
pub const TEXEL_OFFSETS: [i32; 2] = [-32, 31];
