//! The built-in functions on textures, images, memory and the pipeline (GLSL 4.60, 8.9 to 8.19).
//!
//! A row needs no gate for what its sampler's type already needs.

use std::convert::identity;

use super::math::{BOOL, F, FLOAT, INT, IU, UINT, VEC2, VEC4, VOID};
use super::overload::Domain::*;
use super::overload::Slot::{self, *};
use super::overload::{FLOAT_ONLY, Overload, overloads, shape};
use crate::AtomicOp::*;
use crate::Axis::*;
use crate::Builtin::{self, *};
use crate::extension::Extension::*;
use crate::features::*;
use crate::gate::{FRAG, GEOM, GROUPED, Gate, NO, TESC, VERT, since};
use crate::{Access, BarrierScope, Dimension, Granularity, InterpolateAt, Lookup, Opaque, Scalar, Type};

pub const D1: u32 = shape(Dimension::D1, false, false, false);
pub const D2: u32 = shape(Dimension::D2, false, false, false);
pub const D3: u32 = shape(Dimension::D3, false, false, false);
pub const CUBE: u32 = shape(Dimension::Cube, false, false, false);
pub const RECT: u32 = shape(Dimension::Rect, false, false, false);
pub const BUFFER: u32 = shape(Dimension::Buffer, false, false, false);
pub const MS: u32 = shape(Dimension::D2, false, true, false) | shape(Dimension::D2, true, true, false);

pub const fn array(shapes: u32) -> u32 {
    shapes << 2
}

pub const fn shadow(shapes: u32) -> u32 {
    shapes << 1
}

/// The shapes, and their shadow forms.
pub const fn both(shapes: u32) -> u32 {
    shapes | shadow(shapes)
}

/// The float samplers of these shapes, which is all that the old names take.
const fn old(shapes: u32) -> super::overload::Domain {
    Samplers(shapes | FLOAT_ONLY)
}

const PROJECTABLE: u32 = both(D1 | D2) | D3;
/// What takes an offset at a given level.
pub const FLAT: u32 = PROJECTABLE | array(both(D1) | D2);
pub const MIPMAPPED: u32 = FLAT | both(CUBE) | array(shadow(D2) | both(CUBE));
pub const GATHERED: u32 = D2 | array(D2) | RECT;
pub const CUBES: u32 = CUBE | array(CUBE);
pub const FIU: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Uint];

const COUNTER: Slot = Is(Type::from_opaque(Opaque::AtomicCounter));
pub const IVEC2: Slot = Is(Type::vector(Scalar::Int, 2));

const fn lookup(access: Access, projective: bool, offset: bool) -> Builtin {
    Texture(Lookup { access, projective, offset })
}

pub const PLAIN: Builtin = lookup(Access::Implicit, false, false);
const PROJ: Builtin = lookup(Access::Implicit, true, false);
pub const LOD: Builtin = lookup(Access::Level, false, false);
const PROJ_LOD: Builtin = lookup(Access::Level, true, false);
pub const GRAD: Builtin = lookup(Access::Gradient, false, false);
const PROJ_GRAD: Builtin = lookup(Access::Gradient, true, false);
pub const FETCH: Builtin = lookup(Access::Fetch, false, false);
pub const GATHER: Builtin = lookup(Access::Gather, false, false);

pub const fn offset(without: Builtin) -> Builtin {
    let Texture(lookup) = without else { panic!("only lookups have offsets") };
    Texture(Lookup { offset: true, ..lookup })
}

const NEW: Gate = GLSL_130;
const BIAS: Gate = GLSL_130.only(FRAG);
const OLD_BIAS: Gate = LEGACY.only(FRAG);
const OLD_DESKTOP: Gate = DESKTOP.legacy();
const OLD_LOD: Gate = since(130, NO).or(&[ARB_shader_texture_lod]).legacy();
const OLD_ARRAYS: Gate = NEVER.or(&[EXT_texture_array]);
const ARB_LOD: Gate = NEVER.or(&[ARB_shader_texture_lod]);
const EXT_LOD: Gate = NEVER.or(&[EXT_shader_texture_lod]);
const EXT_SHADOW: Gate = NEVER.or(&[EXT_shadow_samplers]);
const BASIC_GATHER: Gate = BIT_FUNCTIONS.or(&[ARB_texture_gather]);
const SAMPLE_COUNTS: Gate = since(450, NO).or(&[ARB_shader_texture_image_samples]);
const IMAGE_SIZE: Gate = since(430, 310).or(&[ARB_shader_image_size]);
const IMAGE_ATOMICS: Gate = since(420, 320).or(&[ARB_shader_image_load_store, OES_shader_image_atomic]);
const FLOAT_EXCHANGE: Gate = since(450, 320).or(&[ARB_ES3_1_compatibility, OES_shader_image_atomic]);
const MEMORY_ATOMICS: Gate = STORAGE_BLOCKS.or(&[ARB_compute_shader]);
const ARB_COUNTERS: Gate = NEVER.or(&[ARB_shader_atomic_counter_ops]);
const DERIVATIVES: Gate = since(110, 300).or(&[OES_standard_derivatives]).only(FRAG);
const DERIVATIVE_CONTROL: Gate = since(450, NO).or(&[ARB_derivative_control]).only(FRAG);
const INTERPOLATION: Gate = since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]).only(FRAG);

#[rustfmt::skip]
pub const ROWS: &[Overload] = overloads! { identity;
    NEW, Samplers(MIPMAPPED), Extent(T, INT): "textureSize" Size;
    NEW, Samplers(both(RECT) | BUFFER | MS), Extent(T): "textureSize" Size;
    since(400, NO).only(FRAG), Samplers(MIPMAPPED), VEC2(T, Position): "textureQueryLod" QueryLod;
    NEVER.or(&[ARB_texture_query_lod]).only(FRAG), Samplers(MIPMAPPED), VEC2(T, Position):
        "textureQueryLod" QueryLod, "textureQueryLOD" QueryLod;
    since(430, NO).or(&[ARB_texture_query_levels]), Samplers(MIPMAPPED), INT(T): "textureQueryLevels" QueryLevels;
    SAMPLE_COUNTS, Samplers(MS), INT(T): "textureSamples" Samples;

    NEW, Samplers(MIPMAPPED & !shadow(array(CUBE)) | both(RECT)), Filtered(T, Coordinate): "texture" PLAIN;
    NEW, Samplers(shadow(array(CUBE))), FLOAT(T, Coordinate, FLOAT): "texture" PLAIN;
    BIAS, Samplers(FLAT | CUBES | shadow(CUBE)), Filtered(T, Coordinate, FLOAT): "texture" PLAIN;
    NEW, Samplers(PROJECTABLE | both(RECT)), Filtered(T, Projective): "textureProj" PROJ;
    BIAS, Samplers(PROJECTABLE), Filtered(T, Projective, FLOAT): "textureProj" PROJ;
    NEW, Samplers(FLAT | CUBES), Filtered(T, Coordinate, FLOAT): "textureLod" LOD;
    NEW, Samplers(FLAT | both(RECT)), Filtered(T, Coordinate, Offset): "textureOffset" offset(PLAIN);
    since(130, NO), Samplers(shadow(array(D2))), FLOAT(T, Coordinate, Offset): "textureOffset" offset(PLAIN);
    BIAS, Samplers(FLAT), Filtered(T, Coordinate, Offset, FLOAT): "textureOffset" offset(PLAIN);
    NEW, Samplers(D1 | D2 | D3 | array(D1 | D2) | MS), Texel(T, Address, INT): "texelFetch" FETCH;
    NEW, Samplers(RECT | BUFFER), Texel(T, Address): "texelFetch" FETCH;
    NEW, Samplers(D1 | D2 | D3 | array(D1 | D2)), Texel(T, Address, INT, Offset): "texelFetchOffset" offset(FETCH);
    NEW, Samplers(RECT), Texel(T, Address, Offset): "texelFetchOffset" offset(FETCH);
    NEW, Samplers(PROJECTABLE | both(RECT)), Filtered(T, Projective, Offset): "textureProjOffset" offset(PROJ);
    BIAS, Samplers(PROJECTABLE), Filtered(T, Projective, Offset, FLOAT): "textureProjOffset" offset(PROJ);
    NEW, Samplers(FLAT), Filtered(T, Coordinate, FLOAT, Offset): "textureLodOffset" offset(LOD);
    NEW, Samplers(PROJECTABLE), Filtered(T, Projective, FLOAT): "textureProjLod" PROJ_LOD;
    NEW, Samplers(PROJECTABLE), Filtered(T, Projective, FLOAT, Offset): "textureProjLodOffset" offset(PROJ_LOD);
    NEW, Samplers(MIPMAPPED & !shadow(array(CUBE)) | both(RECT)), Filtered(T, Coordinate, Position, Position):
        "textureGrad" GRAD;
    NEW, Samplers(FLAT | both(RECT) | shadow(array(D2))), Filtered(T, Coordinate, Position, Position, Offset):
        "textureGradOffset" offset(GRAD);
    NEW, Samplers(PROJECTABLE | both(RECT)), Filtered(T, Projective, Position, Position): "textureProjGrad" PROJ_GRAD;
    NEW, Samplers(PROJECTABLE | both(RECT)), Filtered(T, Projective, Position, Position, Offset):
        "textureProjGradOffset" offset(PROJ_GRAD);

    BASIC_GATHER, Samplers(GATHERED | CUBES), Texel(T, Place): "textureGather" GATHER;
    BIT_FUNCTIONS, Samplers(GATHERED | CUBES), Texel(T, Place, ConstInt): "textureGather" GATHER;
    BIT_FUNCTIONS, Samplers(shadow(GATHERED | CUBES)), VEC4(T, Place, FLOAT): "textureGather" GATHER;
    GPU_SHADER5, Samplers(GATHERED), Texel(T, Place, IVEC2): "textureGatherOffset" offset(GATHER);
    GPU_SHADER5, Samplers(GATHERED), Texel(T, Place, IVEC2, ConstInt): "textureGatherOffset" offset(GATHER);
    GPU_SHADER5, Samplers(shadow(GATHERED)), VEC4(T, Place, FLOAT, IVEC2): "textureGatherOffset" offset(GATHER);
    BASIC_GATHER, Samplers(GATHERED), Texel(T, Place, Offset): "textureGatherOffset" offset(GATHER);
    BIT_FUNCTIONS, Samplers(GATHERED), Texel(T, Place, Offset, ConstInt): "textureGatherOffset" offset(GATHER);
    BIT_FUNCTIONS, Samplers(shadow(GATHERED)), VEC4(T, Place, FLOAT, Offset): "textureGatherOffset" offset(GATHER);
    GPU_SHADER5, Samplers(GATHERED), Texel(T, Place, Offsets): "textureGatherOffsets" offset(GATHER);
    GPU_SHADER5, Samplers(GATHERED), Texel(T, Place, Offsets, ConstInt): "textureGatherOffsets" offset(GATHER);
    GPU_SHADER5, Samplers(shadow(GATHERED)), VEC4(T, Place, FLOAT, Offsets): "textureGatherOffsets" offset(GATHER);

    OLD_DESKTOP, old(D1), VEC4(T, Coordinate): "texture1D" PLAIN;
    LEGACY, old(D2), VEC4(T, Coordinate): "texture2D" PLAIN;
    LEGACY, old(D3), VEC4(T, Coordinate): "texture3D" PLAIN;
    LEGACY, old(CUBE), VEC4(T, Coordinate): "textureCube" PLAIN;
    DESKTOP, old(RECT), VEC4(T, Coordinate): "texture2DRect" PLAIN;
    OLD_DESKTOP, old(shadow(D1)), VEC4(T, Coordinate): "shadow1D" PLAIN;
    OLD_DESKTOP, old(shadow(D2)), VEC4(T, Coordinate): "shadow2D" PLAIN;
    DESKTOP, old(shadow(RECT)), VEC4(T, Coordinate): "shadow2DRect" PLAIN;
    OLD_BIAS, old(D1), VEC4(T, Coordinate, FLOAT): "texture1D" PLAIN;
    OLD_BIAS, old(D2), VEC4(T, Coordinate, FLOAT): "texture2D" PLAIN;
    OLD_BIAS, old(D3), VEC4(T, Coordinate, FLOAT): "texture3D" PLAIN;
    OLD_BIAS, old(CUBE), VEC4(T, Coordinate, FLOAT): "textureCube" PLAIN;
    OLD_DESKTOP.only(FRAG), old(shadow(D1)), VEC4(T, Coordinate, FLOAT): "shadow1D" PLAIN;
    OLD_DESKTOP.only(FRAG), old(shadow(D2)), VEC4(T, Coordinate, FLOAT): "shadow2D" PLAIN;
    OLD_DESKTOP, old(D1), VEC4(T, Projective): "texture1DProj" PROJ;
    LEGACY, old(D2), VEC4(T, Projective): "texture2DProj" PROJ;
    LEGACY, old(D3), VEC4(T, Projective): "texture3DProj" PROJ;
    DESKTOP, old(RECT), VEC4(T, Projective): "texture2DRectProj" PROJ;
    OLD_DESKTOP, old(shadow(D1)), VEC4(T, Projective): "shadow1DProj" PROJ;
    OLD_DESKTOP, old(shadow(D2)), VEC4(T, Projective): "shadow2DProj" PROJ;
    DESKTOP, old(shadow(RECT)), VEC4(T, Projective): "shadow2DRectProj" PROJ;
    OLD_BIAS, old(D1), VEC4(T, Projective, FLOAT): "texture1DProj" PROJ;
    OLD_BIAS, old(D2), VEC4(T, Projective, FLOAT): "texture2DProj" PROJ;
    OLD_BIAS, old(D3), VEC4(T, Projective, FLOAT): "texture3DProj" PROJ;
    OLD_DESKTOP.only(FRAG), old(shadow(D1)), VEC4(T, Projective, FLOAT): "shadow1DProj" PROJ;
    OLD_DESKTOP.only(FRAG), old(shadow(D2)), VEC4(T, Projective, FLOAT): "shadow2DProj" PROJ;
    OLD_LOD, old(D1), VEC4(T, Coordinate, FLOAT): "texture1DLod" LOD;
    OLD_LOD, old(D2), VEC4(T, Coordinate, FLOAT): "texture2DLod" LOD;
    OLD_LOD, old(D3), VEC4(T, Coordinate, FLOAT): "texture3DLod" LOD;
    OLD_LOD, old(CUBE), VEC4(T, Coordinate, FLOAT): "textureCubeLod" LOD;
    OLD_LOD, old(shadow(D1)), VEC4(T, Coordinate, FLOAT): "shadow1DLod" LOD;
    OLD_LOD, old(shadow(D2)), VEC4(T, Coordinate, FLOAT): "shadow2DLod" LOD;
    OLD_LOD, old(D1), VEC4(T, Projective, FLOAT): "texture1DProjLod" PROJ_LOD;
    OLD_LOD, old(D2), VEC4(T, Projective, FLOAT): "texture2DProjLod" PROJ_LOD;
    OLD_LOD, old(D3), VEC4(T, Projective, FLOAT): "texture3DProjLod" PROJ_LOD;
    OLD_LOD, old(shadow(D1)), VEC4(T, Projective, FLOAT): "shadow1DProjLod" PROJ_LOD;
    OLD_LOD, old(shadow(D2)), VEC4(T, Projective, FLOAT): "shadow2DProjLod" PROJ_LOD;
    LEGACY.only(VERT), old(D1), VEC4(T, Coordinate, FLOAT): "texture1DLod" LOD;
    LEGACY.only(VERT), old(D2), VEC4(T, Coordinate, FLOAT): "texture2DLod" LOD;
    LEGACY.only(VERT), old(D3), VEC4(T, Coordinate, FLOAT): "texture3DLod" LOD;
    LEGACY.only(VERT), old(CUBE), VEC4(T, Coordinate, FLOAT): "textureCubeLod" LOD;
    OLD_DESKTOP.only(VERT), old(shadow(D1)), VEC4(T, Coordinate, FLOAT): "shadow1DLod" LOD;
    OLD_DESKTOP.only(VERT), old(shadow(D2)), VEC4(T, Coordinate, FLOAT): "shadow2DLod" LOD;
    LEGACY.only(VERT), old(D1), VEC4(T, Projective, FLOAT): "texture1DProjLod" PROJ_LOD;
    LEGACY.only(VERT), old(D2), VEC4(T, Projective, FLOAT): "texture2DProjLod" PROJ_LOD;
    LEGACY.only(VERT), old(D3), VEC4(T, Projective, FLOAT): "texture3DProjLod" PROJ_LOD;
    OLD_DESKTOP.only(VERT), old(shadow(D1)), VEC4(T, Projective, FLOAT): "shadow1DProjLod" PROJ_LOD;
    OLD_DESKTOP.only(VERT), old(shadow(D2)), VEC4(T, Projective, FLOAT): "shadow2DProjLod" PROJ_LOD;

    ARB_LOD, old(D1), VEC4(T, Coordinate, Position, Position): "texture1DGradARB" GRAD;
    ARB_LOD, old(D2), VEC4(T, Coordinate, Position, Position): "texture2DGradARB" GRAD;
    ARB_LOD, old(D3), VEC4(T, Coordinate, Position, Position): "texture3DGradARB" GRAD;
    ARB_LOD, old(CUBE), VEC4(T, Coordinate, Position, Position): "textureCubeGradARB" GRAD;
    ARB_LOD, old(RECT), VEC4(T, Coordinate, Position, Position): "texture2DRectGradARB" GRAD;
    ARB_LOD, old(shadow(D1)), VEC4(T, Coordinate, Position, Position): "shadow1DGradARB" GRAD;
    ARB_LOD, old(shadow(D2)), VEC4(T, Coordinate, Position, Position): "shadow2DGradARB" GRAD;
    ARB_LOD, old(shadow(RECT)), VEC4(T, Coordinate, Position, Position): "shadow2DRectGradARB" GRAD;
    ARB_LOD, old(D1), VEC4(T, Projective, Position, Position): "texture1DProjGradARB" PROJ_GRAD;
    ARB_LOD, old(D2), VEC4(T, Projective, Position, Position): "texture2DProjGradARB" PROJ_GRAD;
    ARB_LOD, old(D3), VEC4(T, Projective, Position, Position): "texture3DProjGradARB" PROJ_GRAD;
    ARB_LOD, old(RECT), VEC4(T, Projective, Position, Position): "texture2DRectProjGradARB" PROJ_GRAD;
    ARB_LOD, old(shadow(D1)), VEC4(T, Projective, Position, Position): "shadow1DProjGradARB" PROJ_GRAD;
    ARB_LOD, old(shadow(D2)), VEC4(T, Projective, Position, Position): "shadow2DProjGradARB" PROJ_GRAD;
    ARB_LOD, old(shadow(RECT)), VEC4(T, Projective, Position, Position): "shadow2DRectProjGradARB" PROJ_GRAD;
    EXT_LOD, old(D2), VEC4(T, Coordinate, FLOAT): "texture2DLodEXT" LOD;
    EXT_LOD, old(CUBE), VEC4(T, Coordinate, FLOAT): "textureCubeLodEXT" LOD;
    EXT_LOD, old(D2), VEC4(T, Projective, FLOAT): "texture2DProjLodEXT" PROJ_LOD;
    EXT_LOD, old(D2), VEC4(T, Coordinate, Position, Position): "texture2DGradEXT" GRAD;
    EXT_LOD, old(CUBE), VEC4(T, Coordinate, Position, Position): "textureCubeGradEXT" GRAD;
    EXT_LOD, old(D2), VEC4(T, Projective, Position, Position): "texture2DProjGradEXT" PROJ_GRAD;
    EXT_SHADOW, old(shadow(D2)), FLOAT(T, Coordinate): "shadow2DEXT" PLAIN;
    EXT_SHADOW, old(shadow(D2)), FLOAT(T, Projective): "shadow2DProjEXT" PROJ;
    OLD_ARRAYS, old(array(D1)), VEC4(T, Coordinate): "texture1DArray" PLAIN;
    OLD_ARRAYS, old(array(D2)), VEC4(T, Coordinate): "texture2DArray" PLAIN;
    OLD_ARRAYS, old(shadow(array(D1))), VEC4(T, Coordinate): "shadow1DArray" PLAIN;
    OLD_ARRAYS, old(shadow(array(D2))), VEC4(T, Coordinate): "shadow2DArray" PLAIN;
    OLD_ARRAYS, old(array(D1)), VEC4(T, Coordinate, FLOAT): "texture1DArray" PLAIN, "texture1DArrayLod" LOD;
    OLD_ARRAYS, old(array(D2)), VEC4(T, Coordinate, FLOAT): "texture2DArray" PLAIN, "texture2DArrayLod" LOD;
    OLD_ARRAYS, old(shadow(array(D1))), VEC4(T, Coordinate, FLOAT): "shadow1DArray" PLAIN, "shadow1DArrayLod" LOD;

    IMAGE_SIZE, Images(FIU, false), Extent(T): "imageSize" Size;
    IMAGE_SIZE, Images(FIU, true), Extent(T): "imageSize" Size;
    SAMPLE_COUNTS, Images(FIU, true), INT(T): "imageSamples" Samples;
    IMAGES, Images(FIU, false), Texel(T, Address): "imageLoad" ImageLoad;
    IMAGES, Images(FIU, true), Texel(T, Address, INT): "imageLoad" ImageLoad;
    IMAGES, Images(FIU, false), VOID(T, Address, Texel): "imageStore" ImageStore;
    IMAGES, Images(FIU, true), VOID(T, Address, INT, Texel): "imageStore" ImageStore;
    IMAGE_ATOMICS, Images(IU, false), S(T, Address, S): "imageAtomicAdd" ImageAtomic(Add),
        "imageAtomicMin" ImageAtomic(Min), "imageAtomicMax" ImageAtomic(Max), "imageAtomicAnd" ImageAtomic(And),
        "imageAtomicOr" ImageAtomic(Or), "imageAtomicXor" ImageAtomic(Xor), "imageAtomicExchange" ImageAtomic(Exchange);
    IMAGE_ATOMICS, Images(IU, true), S(T, Address, INT, S): "imageAtomicAdd" ImageAtomic(Add),
        "imageAtomicMin" ImageAtomic(Min), "imageAtomicMax" ImageAtomic(Max), "imageAtomicAnd" ImageAtomic(And),
        "imageAtomicOr" ImageAtomic(Or), "imageAtomicXor" ImageAtomic(Xor), "imageAtomicExchange" ImageAtomic(Exchange);
    IMAGE_ATOMICS, Images(IU, false), S(T, Address, S, S): "imageAtomicCompSwap" ImageAtomic(CompareSwap);
    IMAGE_ATOMICS, Images(IU, true), S(T, Address, INT, S, S): "imageAtomicCompSwap" ImageAtomic(CompareSwap);
    FLOAT_EXCHANGE, Images(F, false), S(T, Address, S): "imageAtomicExchange" ImageAtomic(Exchange);
    FLOAT_EXCHANGE, Images(F, true), S(T, Address, INT, S): "imageAtomicExchange" ImageAtomic(Exchange);

    MEMORY_ATOMICS, Scalars(IU), T(Memory, T): "atomicAdd" Atomic(Add), "atomicMin" Atomic(Min),
        "atomicMax" Atomic(Max), "atomicAnd" Atomic(And), "atomicOr" Atomic(Or), "atomicXor" Atomic(Xor),
        "atomicExchange" Atomic(Exchange);
    MEMORY_ATOMICS, Scalars(IU), T(Memory, T, T): "atomicCompSwap" Atomic(CompareSwap);
    ATOMIC_COUNTERS, Plain, UINT(COUNTER): "atomicCounter" CounterLoad, "atomicCounterIncrement" CounterIncrement,
        "atomicCounterDecrement" CounterDecrement;
    since(460, NO), Plain, UINT(COUNTER, UINT): "atomicCounterAdd" CounterAtomic(Add),
        "atomicCounterSubtract" CounterAtomic(Subtract), "atomicCounterMin" CounterAtomic(Min),
        "atomicCounterMax" CounterAtomic(Max), "atomicCounterAnd" CounterAtomic(And),
        "atomicCounterOr" CounterAtomic(Or), "atomicCounterXor" CounterAtomic(Xor),
        "atomicCounterExchange" CounterAtomic(Exchange);
    since(460, NO), Plain, UINT(COUNTER, UINT, UINT): "atomicCounterCompSwap" CounterAtomic(CompareSwap);
    ARB_COUNTERS, Plain, UINT(COUNTER, UINT): "atomicCounterAddARB" CounterAtomic(Add),
        "atomicCounterSubtractARB" CounterAtomic(Subtract), "atomicCounterMinARB" CounterAtomic(Min),
        "atomicCounterMaxARB" CounterAtomic(Max), "atomicCounterAndARB" CounterAtomic(And),
        "atomicCounterOrARB" CounterAtomic(Or), "atomicCounterXorARB" CounterAtomic(Xor),
        "atomicCounterExchangeARB" CounterAtomic(Exchange);
    ARB_COUNTERS, Plain, UINT(COUNTER, UINT, UINT): "atomicCounterCompSwapARB" CounterAtomic(CompareSwap);

    DERIVATIVES, Gen(F), T(T): "dFdx" Derivative(X, Granularity::Any), "dFdy" Derivative(Y, Granularity::Any),
        "fwidth" Derivative(Width, Granularity::Any);
    DERIVATIVE_CONTROL, Gen(F), T(T): "dFdxFine" Derivative(X, Granularity::Fine),
        "dFdyFine" Derivative(Y, Granularity::Fine), "fwidthFine" Derivative(Width, Granularity::Fine),
        "dFdxCoarse" Derivative(X, Granularity::Coarse), "dFdyCoarse" Derivative(Y, Granularity::Coarse),
        "fwidthCoarse" Derivative(Width, Granularity::Coarse);
    INTERPOLATION, Gen(F), T(Interpolant): "interpolateAtCentroid" Interpolate(InterpolateAt::Centroid);
    INTERPOLATION, Gen(F), T(Interpolant, INT): "interpolateAtSample" Interpolate(InterpolateAt::Sample);
    INTERPOLATION, Gen(F), T(Interpolant, VEC2): "interpolateAtOffset" Interpolate(InterpolateAt::Offset);

    GEOMETRY.only(GEOM), Plain, VOID(): "EmitVertex" EmitVertex, "EndPrimitive" EndPrimitive;
    STREAMS.only(GEOM), Plain, VOID(ConstInt): "EmitStreamVertex" EmitVertex, "EndStreamPrimitive" EndPrimitive;
    ALWAYS.only(TESC | GROUPED), Plain, VOID(): "barrier" Barrier;
    IMAGES, Plain, VOID(): "memoryBarrier" MemoryBarrier(BarrierScope::All);
    COMPUTE, Plain, VOID(): "memoryBarrierAtomicCounter" MemoryBarrier(BarrierScope::AtomicCounter),
        "memoryBarrierBuffer" MemoryBarrier(BarrierScope::Buffer),
        "memoryBarrierImage" MemoryBarrier(BarrierScope::Image);
    COMPUTE.only(GROUPED), Plain, VOID(): "memoryBarrierShared" MemoryBarrier(BarrierScope::Shared),
        "groupMemoryBarrier" MemoryBarrier(BarrierScope::Group);
    since(460, NO), Plain, BOOL(BOOL): "anyInvocation" Vote(crate::Vote::Any), "allInvocations" Vote(crate::Vote::All),
        "allInvocationsEqual" Vote(crate::Vote::AllEqual);
    NEVER.or(&[ARB_shader_group_vote]), Plain, BOOL(BOOL): "anyInvocationARB" Vote(crate::Vote::Any),
        "allInvocationsARB" Vote(crate::Vote::All), "allInvocationsEqualARB" Vote(crate::Vote::AllEqual);
};
