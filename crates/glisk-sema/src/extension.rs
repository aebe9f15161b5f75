//! The extensions that glisk knows, and the versions in which each exists.

use glisk_syntax::Version;

use crate::gate::NO;

/// Declares [`Extension`] from rows of name, first desktop version, and first and last ES version.
macro_rules! extensions {
    ($($name:ident $desktop:tt $es:tt $($last_es:literal)?;)*) => {
        /// An extension, named without its `GL_`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[expect(non_camel_case_types, reason = "these are the registry's names")]
        pub(crate) enum Extension { $($name),* }

        impl Extension {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The extension's place in a set.
            pub const fn bit(self) -> u128 {
                1 << self as u8
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$name => concat!("GL_", stringify!($name))),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name.strip_prefix("GL_")? {
                    $(stringify!($name) => Some(Self::$name),)*
                    // These only allow what glisk always does: subgroup functions on the types that are enabled.
                    name if let Some("int8" | "int16" | "int64" | "float16") =
                        name.strip_prefix("EXT_shader_subgroup_extended_types_") => Some(Self::KHR_shader_subgroup_basic),
                    _ => None,
                }
            }

            pub fn exists_in(self, version: Version) -> bool {
                match self {
                    $(Self::$name => {
                        version.at_least($desktop, $es) $(&& (!version.is_es() || version.number <= $last_es))?
                    })*
                }
            }
        }
    };
}

extensions! {
    ANDROID_extension_pack_es31a NO 310;
    ARB_ES3_1_compatibility 110 NO;
    ARB_arrays_of_arrays 110 NO;
    ARB_compatibility 110 NO;
    ARB_compute_shader 110 NO;
    ARB_conservative_depth 110 NO;
    ARB_cull_distance 110 NO;
    ARB_derivative_control 110 NO;
    ARB_draw_buffers 110 NO;
    ARB_draw_instanced 110 NO;
    ARB_enhanced_layouts 110 NO;
    ARB_explicit_attrib_location 110 NO;
    ARB_explicit_uniform_location 110 NO;
    ARB_fragment_coord_conventions 110 NO;
    ARB_fragment_layer_viewport 110 NO;
    ARB_gl_spirv 330 NO;
    ARB_gpu_shader5 110 NO;
    ARB_gpu_shader_fp64 110 NO;
    ARB_gpu_shader_int64 400 NO;
    ARB_sample_shading 110 NO;
    ARB_separate_shader_objects 110 NO;
    ARB_shader_atomic_counter_ops 110 NO;
    ARB_shader_atomic_counters 110 NO;
    ARB_shader_bit_encoding 110 NO;
    ARB_shader_draw_parameters 110 NO;
    ARB_shader_group_vote 110 NO;
    ARB_shader_image_load_store 110 NO;
    ARB_shader_image_size 110 NO;
    ARB_shader_precision 110 NO;
    ARB_shader_storage_buffer_object 110 NO;
    ARB_shader_subroutine 110 NO;
    ARB_shader_texture_image_samples 110 NO;
    ARB_shader_texture_lod 110 NO;
    ARB_shader_viewport_layer_array 110 NO;
    ARB_shading_language_420pack 110 NO;
    ARB_shading_language_include 110 NO;
    ARB_shading_language_packing 110 NO;
    ARB_sparse_texture2 450 NO;
    ARB_sparse_texture_clamp 450 NO;
    ARB_tessellation_shader 110 NO;
    ARB_texture_cube_map_array 110 NO;
    ARB_texture_gather 110 NO;
    ARB_texture_multisample 110 NO;
    ARB_texture_query_levels 110 NO;
    ARB_texture_query_lod 110 NO;
    ARB_texture_rectangle 110 NO;
    ARB_uniform_buffer_object 110 NO;
    ARB_vertex_attrib_64bit 110 NO;
    ARB_viewport_array 110 NO;
    EXT_buffer_reference 450 320;
    EXT_buffer_reference2 450 320;
    EXT_buffer_reference_uvec2 450 320;
    EXT_clip_cull_distance NO 300;
    EXT_control_flow_attributes 110 100;
    EXT_debug_printf 140 310;
    EXT_demote_to_helper_invocation 140 310;
    EXT_draw_buffers NO 100;
    EXT_frag_depth NO 100 100;
    EXT_fragment_shader_barycentric 450 320;
    EXT_fragment_shading_rate 450 310;
    EXT_geometry_point_size NO 310;
    EXT_geometry_shader NO 310;
    EXT_gpu_shader5 NO 310;
    EXT_mesh_shader 450 320;
    EXT_multiview 140 310;
    EXT_nonuniform_qualifier 140 310;
    EXT_primitive_bounding_box NO 310;
    EXT_ray_query 460 NO;
    EXT_ray_tracing 460 NO;
    EXT_ray_tracing_position_fetch 460 NO;
    EXT_samplerless_texture_functions 140 310;
    EXT_scalar_block_layout 140 310;
    EXT_separate_shader_objects NO 100;
    EXT_shader_16bit_storage 450 310;
    EXT_shader_8bit_storage 450 310;
    EXT_shader_atomic_float 450 NO;
    EXT_shader_atomic_int64 440 NO;
    EXT_shader_explicit_arithmetic_types 450 310;
    EXT_shader_explicit_arithmetic_types_float16 450 310;
    EXT_shader_explicit_arithmetic_types_float32 450 310;
    EXT_shader_explicit_arithmetic_types_float64 450 310;
    EXT_shader_explicit_arithmetic_types_int16 450 310;
    EXT_shader_explicit_arithmetic_types_int32 450 310;
    EXT_shader_explicit_arithmetic_types_int64 450 310;
    EXT_shader_explicit_arithmetic_types_int8 450 310;
    EXT_shader_image_load_formatted 420 NO;
    EXT_shader_implicit_conversions NO 310;
    EXT_shader_integer_mix 130 300;
    EXT_shader_io_blocks NO 310;
    EXT_shader_non_constant_global_initializers NO 100;
    EXT_shader_texture_lod NO 100 100;
    EXT_shadow_samplers NO 100 100;
    EXT_tessellation_point_size NO 310;
    EXT_tessellation_shader NO 310;
    EXT_texture_array 110 NO;
    EXT_texture_buffer NO 310;
    EXT_texture_cube_map_array NO 310;
    GOOGLE_cpp_style_line_directive 110 100;
    GOOGLE_include_directive 110 100;
    KHR_shader_subgroup_arithmetic 140 310;
    KHR_shader_subgroup_ballot 140 310;
    KHR_shader_subgroup_basic 140 310;
    KHR_shader_subgroup_clustered 140 310;
    KHR_shader_subgroup_quad 140 310;
    KHR_shader_subgroup_shuffle 140 310;
    KHR_shader_subgroup_shuffle_relative 140 310;
    KHR_shader_subgroup_vote 140 310;
    KHR_vulkan_glsl 140 310;
    OES_geometry_point_size NO 310;
    OES_geometry_shader NO 310;
    OES_gpu_shader5 NO 310;
    OES_primitive_bounding_box NO 310;
    OES_sample_variables NO 300;
    OES_shader_image_atomic NO 310;
    OES_shader_io_blocks NO 310;
    OES_shader_multisample_interpolation NO 300;
    OES_standard_derivatives NO 100;
    OES_tessellation_point_size NO 310;
    OES_tessellation_shader NO 310;
    OES_texture_3D NO 100;
    OES_texture_buffer NO 310;
    OES_texture_cube_map_array NO 310;
    OES_texture_storage_multisample_2d_array NO 310;
    OES_viewport_array NO 310;
}

impl Extension {
    /// Whether only Vulkan has it.
    pub fn needs_vulkan(self) -> bool {
        use Extension::*;
        matches!(
            self,
            EXT_buffer_reference
                | EXT_buffer_reference2
                | EXT_buffer_reference_uvec2
                | EXT_debug_printf
                | EXT_fragment_shading_rate
                | EXT_multiview
                | EXT_ray_query
                | EXT_ray_tracing
                | EXT_ray_tracing_position_fetch
                | EXT_samplerless_texture_functions
                | EXT_scalar_block_layout
                | KHR_vulkan_glsl
        )
    }

    /// The set of this extension and those that it stands for.
    pub fn with_implied(self) -> u128 {
        use Extension::*;
        let implied: &[_] = match self {
            ANDROID_extension_pack_es31a => &[
                EXT_geometry_shader,
                EXT_gpu_shader5,
                EXT_primitive_bounding_box,
                EXT_shader_io_blocks,
                EXT_tessellation_shader,
                EXT_texture_buffer,
                EXT_texture_cube_map_array,
                OES_sample_variables,
                OES_shader_image_atomic,
                OES_shader_multisample_interpolation,
                OES_texture_storage_multisample_2d_array,
            ],
            EXT_buffer_reference2 | EXT_buffer_reference_uvec2 => &[EXT_buffer_reference],
            EXT_shader_explicit_arithmetic_types => &[
                EXT_shader_explicit_arithmetic_types_int8,
                EXT_shader_explicit_arithmetic_types_int16,
                EXT_shader_explicit_arithmetic_types_int32,
                EXT_shader_explicit_arithmetic_types_int64,
                EXT_shader_explicit_arithmetic_types_float16,
                EXT_shader_explicit_arithmetic_types_float32,
                EXT_shader_explicit_arithmetic_types_float64,
            ],
            _ if self.name().starts_with("GL_KHR_shader_subgroup") => &[KHR_shader_subgroup_basic],
            _ => &[],
        };
        implied.iter().fold(self.bit(), |set, extension| set | extension.bit())
    }
}

/// Whether the extension `name`, such as `GL_ARB_gpu_shader5`, exists in `version`.
pub fn has_extension(name: &str, version: Version) -> bool {
    Extension::from_name(name).is_some_and(|extension| extension.exists_in(version))
}

/// Whether only Vulkan has the extension `name`.
pub fn is_vulkan_extension(name: &str) -> bool {
    Extension::from_name(name).is_some_and(Extension::needs_vulkan)
}

/// The name of every extension that glisk knows.
pub fn extension_names() -> impl Iterator<Item = &'static str> {
    Extension::ALL.iter().map(|extension| extension.name())
}
