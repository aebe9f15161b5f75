//! The gates of language features that more than one rule asks about.

use crate::extension::Extension::*;
use crate::gate::{Gate, NO, since};

pub const ALWAYS: Gate = since(110, 100);
pub const NEVER: Gate = since(NO, NO);
pub const DESKTOP: Gate = since(110, NO);
pub const LEGACY: Gate = ALWAYS.legacy();
pub const COMPATIBILITY: Gate = DESKTOP.compatibility();
pub const GLSL_120: Gate = since(120, 300);
pub const GLSL_130: Gate = since(130, 300);

pub const IMPLICIT_CONVERSIONS: Gate = since(120, NO).or(&[EXT_shader_implicit_conversions]);
/// Also the ranking of overloads that need conversions.
pub const INT_TO_UINT: Gate = since(400, NO).or(&[ARB_gpu_shader5, EXT_shader_implicit_conversions]);
pub const DOUBLES: Gate = since(400, NO).or(&[ARB_gpu_shader_fp64, EXT_shader_explicit_arithmetic_types_float64]);
pub const GPU_SHADER5: Gate = since(400, 320).or(&[ARB_gpu_shader5, OES_gpu_shader5, EXT_gpu_shader5]);
/// What `GL_ARB_gpu_shader5` brought and ES 310 took up.
pub const BIT_FUNCTIONS: Gate = since(400, 310).or(&[ARB_gpu_shader5]);
pub const STREAMS: Gate = since(400, NO).or(&[ARB_gpu_shader5]);
/// `GL_ARB_shading_language_420pack`: initialiser lists, scalar swizzles, run-time `const`.
pub const PACK_420: Gate = since(420, NO).or(&[ARB_shading_language_420pack]);
/// The part of it that ES 310 has: bindings, `.length()` of vectors, qualifiers in any order.
pub const PACK_420_OR_ES: Gate = since(420, 310).or(&[ARB_shading_language_420pack]);
pub const RETURN_CONVERSIONS: Gate = PACK_420.or(&[EXT_shader_implicit_conversions]);
pub const CONTROL_FLOW_ATTRIBUTES: Gate = NEVER.or(&[EXT_control_flow_attributes]);
pub const ARRAYS_OF_ARRAYS: Gate = since(430, 310).or(&[ARB_arrays_of_arrays]);
pub const ENHANCED_LAYOUTS: Gate = since(440, NO).or(&[ARB_enhanced_layouts]);

pub const GEOMETRY: Gate = since(150, 320).or(&[OES_geometry_shader, EXT_geometry_shader]);
pub const TESSELLATION: Gate =
    since(400, 320).or(&[ARB_tessellation_shader, OES_tessellation_shader, EXT_tessellation_shader]);
pub const COMPUTE: Gate = since(430, 310).or(&[ARB_compute_shader]);
pub const INSTANCED_GEOMETRY: Gate = since(400, 320).or(&[ARB_gpu_shader5, OES_geometry_shader, EXT_geometry_shader]);

pub const UNIFORM_BLOCKS: Gate = since(140, 300).or(&[ARB_uniform_buffer_object]);
pub const STORAGE_BLOCKS: Gate = since(430, 310).or(&[ARB_shader_storage_buffer_object]);
pub const IO_BLOCKS: Gate =
    GEOMETRY.or(&[OES_shader_io_blocks, EXT_shader_io_blocks, OES_tessellation_shader, EXT_tessellation_shader]);
pub const ATTRIBUTE_LOCATIONS: Gate = since(330, 300).or(&[ARB_explicit_attrib_location]);
pub const VARYING_LOCATIONS: Gate = since(410, 310).or(&[ARB_separate_shader_objects, EXT_separate_shader_objects]);
pub const MEMBER_LOCATIONS: Gate = since(440, 310).or(&[ARB_enhanced_layouts]);
pub const UNIFORM_LOCATIONS: Gate = since(430, 310).or(&[ARB_explicit_uniform_location]);

pub const IMAGES: Gate = since(420, 310).or(&[ARB_shader_image_load_store]);
pub const ATOMIC_COUNTERS: Gate = since(420, 310).or(&[ARB_shader_atomic_counters]).opengl();
pub const CLIP_DISTANCES: Gate = since(130, NO).or(&[EXT_clip_cull_distance]);
pub const CULL_DISTANCES: Gate = since(450, NO).or(&[ARB_cull_distance, EXT_clip_cull_distance]);
pub const VIEWPORTS: Gate = since(410, NO).or(&[ARB_viewport_array, OES_viewport_array]);

pub const VULKAN: Gate = NEVER.or(&[KHR_vulkan_glsl]);
pub const NON_UNIFORM: Gate = NEVER.or(&[EXT_nonuniform_qualifier]);
pub const SCALAR_LAYOUT: Gate = NEVER.or(&[EXT_scalar_block_layout]);
pub const REFERENCES: Gate = NEVER.or(&[EXT_buffer_reference]);
pub const DEBUG_PRINTF: Gate = NEVER.or(&[EXT_debug_printf]);
pub const MESHES: Gate = NEVER.or(&[EXT_mesh_shader]);
pub const RAY_TRACING: Gate = NEVER.or(&[EXT_ray_tracing]);
pub const RAY_QUERIES: Gate = NEVER.or(&[EXT_ray_query]);
pub const RAYS: Gate = RAY_TRACING.or(&[EXT_ray_query]);
pub const SUBGROUPS: Gate = NEVER.or(&[KHR_shader_subgroup_basic]);
pub const BALLOTS: Gate = NEVER.or(&[KHR_shader_subgroup_ballot]);
pub const INT8: Gate = NEVER.or(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage]);
pub const INT16: Gate = NEVER.or(&[EXT_shader_explicit_arithmetic_types_int16, EXT_shader_16bit_storage]);
pub const INT64: Gate = NEVER.or(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64]);
pub const FLOAT16: Gate = NEVER.or(&[EXT_shader_explicit_arithmetic_types_float16, EXT_shader_16bit_storage]);
/// Arithmetic on any of the 8-, 16- and 64-bit types, other than `double`.
pub const SIZED: Gate = NEVER.or(&[
    ARB_gpu_shader_int64,
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types_float16,
]);
