//! The built-in constants (GLSL 4.60, 7.3).

use super::variables::SHADING_RATE;
use crate::extension::Extension::*;
use crate::features::{self as has, ALWAYS, COMPATIBILITY, DESKTOP};
use crate::gate::{Gate, NO, since};
use crate::limits::*;

/// Constants with one gate and one value, which is an `int` or an `ivec3`. Their names follow `gl_`.
pub struct Constants {
    pub gate: Gate,
    pub value: &'static [u32],
    pub names: &'static [&'static str],
}

macro_rules! constants {
    ($($gate:expr, $value:tt: $($name:ident)+;)*) => {
        &[$(Constants { gate: $gate, value: &$value, names: &[$(stringify!($name)),+] }),*]
    };
}

const VECTORS: Gate = since(410, 100);
const ES_BUFFERS: Gate = since(420, 310);
const OUTPUT_RESOURCES: Gate = since(430, 310).or(&[ARB_ES3_1_compatibility]);

#[rustfmt::skip]
pub static CONSTANTS: &[Constants] = constants! {
    ALWAYS, [ATTRIBUTES]: MaxVertexAttribs;
    ALWAYS, [SAMPLERS]: MaxVertexTextureImageUnits MaxTextureImageUnits;
    ALWAYS, [TEXTURE_UNITS]: MaxCombinedTextureImageUnits;
    ALWAYS, [DRAW_BUFFERS]: MaxDrawBuffers;
    DESKTOP, [UNIFORM_COMPONENTS]: MaxVertexUniformComponents MaxFragmentUniformComponents;
    DESKTOP.legacy(), [4 * VARYINGS]: MaxVaryingFloats;
    VECTORS, [UNIFORM_COMPONENTS / 4]: MaxVertexUniformVectors MaxFragmentUniformVectors;
    VECTORS, [VARYINGS]: MaxVaryingVectors;
    since(410, 300), [VARYINGS]: MaxVertexOutputVectors MaxFragmentInputVectors;
    COMPATIBILITY, [LEGACY_UNITS]: MaxLights MaxClipPlanes MaxTextureUnits MaxTextureCoords;
    since(130, NO), [4 * VARYINGS]: MaxVaryingComponents;
    has::GLSL_130, [TEXEL_OFFSETS[0] as u32]: MinProgramTexelOffset;
    has::GLSL_130, [TEXEL_OFFSETS[1] as u32]: MaxProgramTexelOffset;
    has::CLIP_DISTANCES, [CLIP_DISTANCES]: MaxClipDistances;
    has::CULL_DISTANCES, [CLIP_DISTANCES]: MaxCullDistances MaxCombinedClipAndCullDistances;
    has::GEOMETRY, [4 * VARYINGS]: MaxVertexOutputComponents MaxGeometryInputComponents MaxGeometryOutputComponents
        MaxFragmentInputComponents MaxGeometryVaryingComponents;
    has::GEOMETRY, [SAMPLERS]: MaxGeometryTextureImageUnits;
    has::GEOMETRY, [GEOMETRY_VERTICES]: MaxGeometryOutputVertices;
    has::GEOMETRY, [4 * GEOMETRY_VERTICES]: MaxGeometryTotalOutputComponents;
    has::GEOMETRY, [UNIFORM_COMPONENTS]: MaxGeometryUniformComponents;
    has::TESSELLATION, [4 * VARYINGS]: MaxTessControlInputComponents MaxTessControlOutputComponents
        MaxTessEvaluationInputComponents MaxTessEvaluationOutputComponents MaxTessPatchComponents;
    has::TESSELLATION, [4 * VARYINGS * PATCH_VERTICES]: MaxTessControlTotalOutputComponents;
    has::TESSELLATION, [SAMPLERS]: MaxTessControlTextureImageUnits MaxTessEvaluationTextureImageUnits;
    has::TESSELLATION, [UNIFORM_COMPONENTS]: MaxTessControlUniformComponents MaxTessEvaluationUniformComponents;
    has::TESSELLATION, [PATCH_VERTICES]: MaxPatchVertices;
    has::TESSELLATION, [64]: MaxTessGenLevel;
    has::VIEWPORTS, [16]: MaxViewports;
    has::ATOMIC_COUNTERS, [COUNTERS]: MaxVertexAtomicCounters MaxTessControlAtomicCounters
        MaxTessEvaluationAtomicCounters MaxGeometryAtomicCounters MaxFragmentAtomicCounters MaxCombinedAtomicCounters;
    has::ATOMIC_COUNTERS, [COUNTER_BINDINGS]: MaxAtomicCounterBindings;
    ES_BUFFERS, [COUNTER_BINDINGS]: MaxVertexAtomicCounterBuffers MaxTessControlAtomicCounterBuffers
        MaxTessEvaluationAtomicCounterBuffers MaxGeometryAtomicCounterBuffers MaxFragmentAtomicCounterBuffers
        MaxCombinedAtomicCounterBuffers;
    ES_BUFFERS, [4 * COUNTERS]: MaxAtomicCounterBufferSize;
    has::IMAGES, [IMAGES]: MaxImageUnits MaxVertexImageUniforms MaxTessControlImageUniforms
        MaxTessEvaluationImageUniforms MaxGeometryImageUniforms MaxFragmentImageUniforms MaxCombinedImageUniforms
        MaxCombinedImageUnitsAndFragmentOutputs;
    has::IMAGES, [4]: MaxImageSamples;
    OUTPUT_RESOURCES, [IMAGES]: MaxCombinedShaderOutputResources;
    has::COMPUTE, [0x7fff_ffff, 65535, 65535]: MaxComputeWorkGroupCount;
    has::COMPUTE, [WORKGROUP_SIZE, WORKGROUP_SIZE, WORKGROUP_SIZE]: MaxComputeWorkGroupSize;
    has::COMPUTE, [UNIFORM_COMPONENTS]: MaxComputeUniformComponents;
    has::COMPUTE, [SAMPLERS]: MaxComputeTextureImageUnits;
    has::COMPUTE, [IMAGES]: MaxComputeImageUniforms;
    has::COMPUTE, [COUNTERS]: MaxComputeAtomicCounters;
    has::COMPUTE, [COUNTER_BINDINGS]: MaxComputeAtomicCounterBuffers;
    has::ENHANCED_LAYOUTS, [STREAMS]: MaxTransformFeedbackBuffers;
    has::ENHANCED_LAYOUTS, [FEEDBACK_COMPONENTS]: MaxTransformFeedbackInterleavedComponents;
    since(450, 320).or(&[OES_sample_variables, ARB_ES3_1_compatibility]), [4]: MaxSamples;
    SHADING_RATE, [1]: ShadingRateFlag2VerticalPixelsEXT;
    SHADING_RATE, [2]: ShadingRateFlag4VerticalPixelsEXT;
    SHADING_RATE, [4]: ShadingRateFlag2HorizontalPixelsEXT;
    SHADING_RATE, [8]: ShadingRateFlag4HorizontalPixelsEXT;
};

/// The constants of type `uint`.
#[rustfmt::skip]
pub static UNSIGNED_CONSTANTS: &[Constants] = constants! {
    has::RAYS, [0]: RayFlagsNoneEXT;
    has::RAYS, [1]: RayFlagsOpaqueEXT;
    has::RAYS, [2]: RayFlagsNoOpaqueEXT;
    has::RAYS, [4]: RayFlagsTerminateOnFirstHitEXT;
    has::RAYS, [8]: RayFlagsSkipClosestHitShaderEXT;
    has::RAYS, [16]: RayFlagsCullBackFacingTrianglesEXT;
    has::RAYS, [32]: RayFlagsCullFrontFacingTrianglesEXT;
    has::RAYS, [64]: RayFlagsCullOpaqueEXT;
    has::RAYS, [128]: RayFlagsCullNoOpaqueEXT;
    has::RAY_TRACING, [0xfe]: HitKindFrontFacingTriangleEXT;
    has::RAY_TRACING, [0xff]: HitKindBackFacingTriangleEXT;
    has::RAY_QUERIES, [0]: RayQueryCommittedIntersectionNoneEXT RayQueryCandidateIntersectionTriangleEXT;
    has::RAY_QUERIES, [1]: RayQueryCommittedIntersectionTriangleEXT RayQueryCandidateIntersectionAABBEXT;
    has::RAY_QUERIES, [2]: RayQueryCommittedIntersectionGeneratedEXT;
};
