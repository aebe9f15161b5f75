//! The built-in functions of Vulkan and its extensions, and those on 8-, 16- and 64-bit types.

use std::convert::identity;

use glisk_ops::Formula::*;

use super::math::{BOOL, F, FLOAT, INT, UINT, VEC2, VOID};
use super::overload::Domain::*;
use super::overload::Slot::{self, *};
use super::overload::{Overload, overloads};
use super::resources::{
    BUFFER, CUBE, CUBES, D1, D2, D3, FETCH, FIU, GATHER, GATHERED, GRAD, IVEC2, LOD, MIPMAPPED, MS,
};
use super::resources::{PLAIN, RECT, array, both, offset, shadow};
use crate::Builtin::{self, Atomic, Extended, Formula as Math, ImageAtomic, QueryLevels, Samples, Size};
use crate::Extended::{self as Meaning, Combine, DebugPrintf, Dereference, NonUniform, SubgroupMemoryBarrier};
use crate::Scalar::{self, *};
use crate::extension::Extension::*;
use crate::features::*;
use crate::gate::*;
use crate::{AtomicOp, BarrierScope, Opaque, RayQuery, Reduction, Scan, Subgroup, Type};

const H: &[Scalar] = &[Float16];
const SIGNED: &[Scalar] = &[Float16, Int8, Int16, Int64];
const SIZES: &[Scalar] = &[Float16, Int8, Uint8, Int16, Uint16, Int64, Uint64];
const NUMBERS: &[Scalar] = &[Float, Int, Uint, Double, Float16, Int8, Uint8, Int16, Uint16, Int64, Uint64];
const BITWISE: &[Scalar] = &[Int, Uint, Bool, Int8, Uint8, Int16, Uint16, Int64, Uint64];
const EVERY: &[Scalar] = &[Float, Int, Uint, Bool, Double, Float16, Int8, Uint8, Int16, Uint16, Int64, Uint64];

const I8V2: Slot = Is(Type::vector(Int8, 2));
const U8V2: Slot = Is(Type::vector(Uint8, 2));
const I8V4: Slot = Is(Type::vector(Int8, 4));
const U8V4: Slot = Is(Type::vector(Uint8, 4));
const I16: Slot = Is(Type::vector(Int16, 1));
const U16: Slot = Is(Type::vector(Uint16, 1));
const I16V2: Slot = Is(Type::vector(Int16, 2));
const U16V2: Slot = Is(Type::vector(Uint16, 2));
const I16V4: Slot = Is(Type::vector(Int16, 4));
const U16V4: Slot = Is(Type::vector(Uint16, 4));
const I64: Slot = Is(Type::vector(Int64, 1));
const U64: Slot = Is(Type::vector(Uint64, 1));
const F16V2: Slot = Is(Type::vector(Float16, 2));
const UVEC2: Slot = Is(Type::vector(Uint, 2));
const UVEC4: Slot = Is(Type::vector(Uint, 4));
const VEC3: Slot = Is(Type::vector(Float, 3));
const I16S: Slot = Of(Int16);
const U16S: Slot = Of(Uint16);
const I64S: Slot = Of(Int64);
const U64S: Slot = Of(Uint64);
const F16S: Slot = Of(Float16);
const BOOLS: Slot = Of(Bool);
const F64S: Slot = Of(Double);
const MAT4X3: Slot = Is(Type::matrix(Float, 4, 3));
const SCENE: Slot = Is(Type::from_opaque(Opaque::AccelerationStructure));
const QUERY: Slot = Is(Type::from_opaque(Opaque::RayQuery));
const COMMITTED: Slot = Const(Type::BOOL);

const SHIFTED: u32 = both(D2 | array(D2)) | D3;
const FILTERED: u32 = SHIFTED | CUBES | shadow(CUBE);

const ARITHMETIC: Gate = NEVER.or(&[KHR_shader_subgroup_arithmetic]);
const CLUSTERED: Gate = NEVER.or(&[KHR_shader_subgroup_clustered]);
const SPARSE: Gate = NEVER.or(&[ARB_sparse_texture2]);
const CLAMPS: Gate = NEVER.or(&[ARB_sparse_texture_clamp]);
const SAMPLERLESS: Gate = NEVER.or(&[EXT_samplerless_texture_functions]);
const DEMOTION: Gate = NEVER.or(&[EXT_demote_to_helper_invocation]).only(FRAG);
const WIDE_ATOMICS: Gate = NEVER.or(&[EXT_shader_atomic_int64]);
const FLOAT_ATOMICS: Gate = NEVER.or(&[EXT_shader_atomic_float]);

const BITS: Builtin = Extended(Meaning::BitCast);

const fn scan(scan: Scan, reduction: Reduction) -> Builtin {
    Extended(Meaning::Scan(scan, reduction))
}

const fn subgroup(operation: Subgroup) -> Builtin {
    Extended(Meaning::Subgroup(operation))
}

const fn query(operation: RayQuery) -> Builtin {
    Extended(Meaning::RayQuery(operation))
}

const fn extend(plain: Builtin, sparse: bool, clamp: bool) -> Builtin {
    let Builtin::Texture(lookup) = plain else { panic!("only lookups are sparse or clamped") };
    Extended(Meaning::Lookup { lookup, sparse, clamp })
}

const fn sparse(plain: Builtin) -> Builtin {
    extend(plain, true, false)
}

const fn clamped(plain: Builtin) -> Builtin {
    extend(plain, false, true)
}

const fn sparse_clamped(plain: Builtin) -> Builtin {
    extend(plain, true, true)
}

#[rustfmt::skip]
pub const ROWS: &[Overload] = overloads! { identity;
    // No signature describes these. The checker builds them itself, and the rows give their names.
    NEVER, Plain, VOID(): "a sampler constructor" Extended(Combine), "a buffer reference" Extended(Dereference),
        "nonuniformEXT" Extended(NonUniform), "debugPrintfEXT" Extended(DebugPrintf),
        "gl_WorkGroupSize" Extended(Meaning::WorkgroupSize);

    VULKAN, Subpasses(false), Texel(T): "subpassLoad" Extended(Meaning::SubpassLoad);
    VULKAN, Subpasses(true), Texel(T, INT): "subpassLoad" Extended(Meaning::SubpassLoad);
    VULKAN, Textures(BUFFER), Texel(T, Address): "texelFetch" FETCH;
    VULKAN, Textures(BUFFER), Extent(T): "textureSize" Size;
    SAMPLERLESS, Textures(D1 | D2 | D3 | array(D1 | D2) | MS), Texel(T, Address, INT): "texelFetch" FETCH;
    SAMPLERLESS, Textures(D1 | D2 | D3 | array(D1 | D2)), Texel(T, Address, INT, Offset):
        "texelFetchOffset" offset(FETCH);
    SAMPLERLESS, Textures(MIPMAPPED), Extent(T, INT): "textureSize" Size;
    SAMPLERLESS, Textures(RECT | MS), Extent(T): "textureSize" Size;
    SAMPLERLESS, Textures(MIPMAPPED), INT(T): "textureQueryLevels" QueryLevels;
    SAMPLERLESS, Textures(MS), INT(T): "textureSamples" Samples;
    DEMOTION, Plain, VOID(): "demote" Extended(Meaning::Demote);
    DEMOTION, Plain, BOOL(): "helperInvocationEXT" Extended(Meaning::IsHelper);
    WIDE_ATOMICS, Scalars(&[Int64, Uint64]), T(Memory, T): "atomicAdd" Atomic(AtomicOp::Add),
        "atomicMin" Atomic(AtomicOp::Min), "atomicMax" Atomic(AtomicOp::Max), "atomicAnd" Atomic(AtomicOp::And),
        "atomicOr" Atomic(AtomicOp::Or), "atomicXor" Atomic(AtomicOp::Xor), "atomicExchange" Atomic(AtomicOp::Exchange);
    WIDE_ATOMICS, Scalars(&[Int64, Uint64]), T(Memory, T, T): "atomicCompSwap" Atomic(AtomicOp::CompareSwap);
    FLOAT_ATOMICS, Scalars(&[Float, Double]), T(Memory, T): "atomicAdd" Atomic(AtomicOp::Add),
        "atomicExchange" Atomic(AtomicOp::Exchange);
    FLOAT_ATOMICS, Images(F, false), S(T, Address, S): "imageAtomicAdd" ImageAtomic(AtomicOp::Add);

    MESHES.only(MESH), Plain, VOID(UINT, UINT): "SetMeshOutputsEXT" Extended(Meaning::SetMeshOutputs);
    MESHES.only(TASK), Plain, VOID(UINT, UINT, UINT): "EmitMeshTasksEXT" Extended(Meaning::EmitMeshTasks);
    RAY_TRACING.only(RGEN | RCHIT | RMISS), Plain,
        VOID(SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, Const(Type::INT)):
        "traceRayEXT" Extended(Meaning::TraceRay);
    RAY_TRACING.only(RGEN | RCHIT | RMISS | RCALL), Plain, VOID(UINT, Const(Type::INT)):
        "executeCallableEXT" Extended(Meaning::ExecuteCallable);
    RAY_TRACING.only(RINT), Plain, BOOL(FLOAT, UINT): "reportIntersectionEXT" Extended(Meaning::ReportIntersection);
    RAY_TRACING.only(RAHIT), Plain, VOID(): "ignoreIntersectionEXT" Extended(Meaning::IgnoreIntersection),
        "terminateRayEXT" Extended(Meaning::TerminateRay);
    RAY_QUERIES, Plain, VOID(QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT):
        "rayQueryInitializeEXT" query(RayQuery::Initialize);
    RAY_QUERIES, Plain, BOOL(QUERY): "rayQueryProceedEXT" query(RayQuery::Proceed),
        "rayQueryGetIntersectionCandidateAABBOpaqueEXT" query(RayQuery::CandidateAabbOpaque);
    RAY_QUERIES, Plain, VOID(QUERY): "rayQueryTerminateEXT" query(RayQuery::Terminate),
        "rayQueryConfirmIntersectionEXT" query(RayQuery::ConfirmIntersection);
    RAY_QUERIES, Plain, VOID(QUERY, FLOAT): "rayQueryGenerateIntersectionEXT" query(RayQuery::GenerateIntersection);
    RAY_QUERIES, Plain, FLOAT(QUERY): "rayQueryGetRayTMinEXT" query(RayQuery::RayTMin);
    RAY_QUERIES, Plain, UINT(QUERY): "rayQueryGetRayFlagsEXT" query(RayQuery::RayFlags);
    RAY_QUERIES, Plain, VEC3(QUERY): "rayQueryGetWorldRayOriginEXT" query(RayQuery::WorldRayOrigin),
        "rayQueryGetWorldRayDirectionEXT" query(RayQuery::WorldRayDirection);
    RAY_QUERIES, Plain, UINT(QUERY, COMMITTED): "rayQueryGetIntersectionTypeEXT" query(RayQuery::Type),
        "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT" query(RayQuery::InstanceShaderBindingTableRecordOffset);
    RAY_QUERIES, Plain, FLOAT(QUERY, COMMITTED): "rayQueryGetIntersectionTEXT" query(RayQuery::T);
    RAY_QUERIES, Plain, INT(QUERY, COMMITTED):
        "rayQueryGetIntersectionInstanceCustomIndexEXT" query(RayQuery::InstanceCustomIndex),
        "rayQueryGetIntersectionInstanceIdEXT" query(RayQuery::InstanceId),
        "rayQueryGetIntersectionGeometryIndexEXT" query(RayQuery::GeometryIndex),
        "rayQueryGetIntersectionPrimitiveIndexEXT" query(RayQuery::PrimitiveIndex);
    RAY_QUERIES, Plain, VEC2(QUERY, COMMITTED): "rayQueryGetIntersectionBarycentricsEXT" query(RayQuery::Barycentrics);
    RAY_QUERIES, Plain, BOOL(QUERY, COMMITTED): "rayQueryGetIntersectionFrontFaceEXT" query(RayQuery::FrontFace);
    RAY_QUERIES, Plain, VEC3(QUERY, COMMITTED):
        "rayQueryGetIntersectionObjectRayOriginEXT" query(RayQuery::ObjectRayOrigin),
        "rayQueryGetIntersectionObjectRayDirectionEXT" query(RayQuery::ObjectRayDirection);
    RAY_QUERIES, Plain, MAT4X3(QUERY, COMMITTED):
        "rayQueryGetIntersectionObjectToWorldEXT" query(RayQuery::ObjectToWorld),
        "rayQueryGetIntersectionWorldToObjectEXT" query(RayQuery::WorldToObject);
    NEVER.or(&[EXT_ray_tracing_position_fetch]), Plain, VOID(QUERY, COMMITTED, OutCorners):
        "rayQueryGetIntersectionTriangleVertexPositionsEXT" query(RayQuery::TriangleVertexPositions);

    ARITHMETIC, Gen(NUMBERS), T(T): "subgroupAdd" scan(Scan::Reduce, Reduction::Add),
        "subgroupInclusiveAdd" scan(Scan::Inclusive, Reduction::Add),
        "subgroupExclusiveAdd" scan(Scan::Exclusive, Reduction::Add), "subgroupMul" scan(Scan::Reduce, Reduction::Mul),
        "subgroupInclusiveMul" scan(Scan::Inclusive, Reduction::Mul),
        "subgroupExclusiveMul" scan(Scan::Exclusive, Reduction::Mul), "subgroupMin" scan(Scan::Reduce, Reduction::Min),
        "subgroupInclusiveMin" scan(Scan::Inclusive, Reduction::Min),
        "subgroupExclusiveMin" scan(Scan::Exclusive, Reduction::Min), "subgroupMax" scan(Scan::Reduce, Reduction::Max),
        "subgroupInclusiveMax" scan(Scan::Inclusive, Reduction::Max),
        "subgroupExclusiveMax" scan(Scan::Exclusive, Reduction::Max);
    CLUSTERED, Gen(NUMBERS), T(T, Const(Type::UINT)): "subgroupClusteredAdd" scan(Scan::Clustered, Reduction::Add),
        "subgroupClusteredMul" scan(Scan::Clustered, Reduction::Mul),
        "subgroupClusteredMin" scan(Scan::Clustered, Reduction::Min),
        "subgroupClusteredMax" scan(Scan::Clustered, Reduction::Max);
    ARITHMETIC, Gen(BITWISE), T(T): "subgroupAnd" scan(Scan::Reduce, Reduction::And),
        "subgroupInclusiveAnd" scan(Scan::Inclusive, Reduction::And),
        "subgroupExclusiveAnd" scan(Scan::Exclusive, Reduction::And), "subgroupOr" scan(Scan::Reduce, Reduction::Or),
        "subgroupInclusiveOr" scan(Scan::Inclusive, Reduction::Or),
        "subgroupExclusiveOr" scan(Scan::Exclusive, Reduction::Or), "subgroupXor" scan(Scan::Reduce, Reduction::Xor),
        "subgroupInclusiveXor" scan(Scan::Inclusive, Reduction::Xor),
        "subgroupExclusiveXor" scan(Scan::Exclusive, Reduction::Xor);
    CLUSTERED, Gen(BITWISE), T(T, Const(Type::UINT)): "subgroupClusteredAnd" scan(Scan::Clustered, Reduction::And),
        "subgroupClusteredOr" scan(Scan::Clustered, Reduction::Or),
        "subgroupClusteredXor" scan(Scan::Clustered, Reduction::Xor);
    SUBGROUPS, Plain, BOOL(): "subgroupElect" subgroup(Subgroup::Elect);
    SUBGROUPS, Plain, VOID(): "subgroupBarrier" subgroup(Subgroup::Barrier);
    SUBGROUPS, Plain, VOID(): "subgroupMemoryBarrier" Extended(SubgroupMemoryBarrier(BarrierScope::All)),
        "subgroupMemoryBarrierBuffer" Extended(SubgroupMemoryBarrier(BarrierScope::Buffer)),
        "subgroupMemoryBarrierImage" Extended(SubgroupMemoryBarrier(BarrierScope::Image)),
        "subgroupMemoryBarrierShared" Extended(SubgroupMemoryBarrier(BarrierScope::Shared));
    NEVER.or(&[KHR_shader_subgroup_vote]), Plain, BOOL(BOOL): "subgroupAll" subgroup(Subgroup::All),
        "subgroupAny" subgroup(Subgroup::Any);
    NEVER.or(&[KHR_shader_subgroup_vote]), Gen(EVERY), BOOL(T): "subgroupAllEqual" subgroup(Subgroup::AllEqual);
    BALLOTS, Gen(EVERY), T(T, UINT): "subgroupBroadcast" subgroup(Subgroup::Broadcast);
    BALLOTS, Gen(EVERY), T(T): "subgroupBroadcastFirst" subgroup(Subgroup::BroadcastFirst);
    BALLOTS, Plain, UVEC4(BOOL): "subgroupBallot" subgroup(Subgroup::Ballot);
    BALLOTS, Plain, BOOL(UVEC4): "subgroupInverseBallot" subgroup(Subgroup::InverseBallot);
    BALLOTS, Plain, BOOL(UVEC4, UINT): "subgroupBallotBitExtract" subgroup(Subgroup::BallotBitExtract);
    BALLOTS, Plain, UINT(UVEC4): "subgroupBallotBitCount" subgroup(Subgroup::BallotBitCount),
        "subgroupBallotInclusiveBitCount" subgroup(Subgroup::BallotInclusiveBitCount),
        "subgroupBallotExclusiveBitCount" subgroup(Subgroup::BallotExclusiveBitCount),
        "subgroupBallotFindLSB" subgroup(Subgroup::BallotFindLsb),
        "subgroupBallotFindMSB" subgroup(Subgroup::BallotFindMsb);
    NEVER.or(&[KHR_shader_subgroup_shuffle]), Gen(EVERY), T(T, UINT): "subgroupShuffle" subgroup(Subgroup::Shuffle),
        "subgroupShuffleXor" subgroup(Subgroup::ShuffleXor);
    NEVER.or(&[KHR_shader_subgroup_shuffle_relative]), Gen(EVERY), T(T, UINT):
        "subgroupShuffleUp" subgroup(Subgroup::ShuffleUp), "subgroupShuffleDown" subgroup(Subgroup::ShuffleDown);
    NEVER.or(&[KHR_shader_subgroup_quad]), Gen(EVERY), T(T, UINT):
        "subgroupQuadBroadcast" subgroup(Subgroup::QuadBroadcast);
    NEVER.or(&[KHR_shader_subgroup_quad]), Gen(EVERY), T(T):
        "subgroupQuadSwapHorizontal" subgroup(Subgroup::QuadSwapHorizontal),
        "subgroupQuadSwapVertical" subgroup(Subgroup::QuadSwapVertical),
        "subgroupQuadSwapDiagonal" subgroup(Subgroup::QuadSwapDiagonal);

    SPARSE, Samplers(FILTERED), INT(T, Coordinate, OutFiltered): "sparseTextureARB" sparse(PLAIN);
    SPARSE.only(FRAG), Samplers(FILTERED), INT(T, Coordinate, OutFiltered, FLOAT): "sparseTextureARB" sparse(PLAIN);
    SPARSE, Samplers(SHIFTED), INT(T, Coordinate, Offset, OutFiltered): "sparseTextureOffsetARB" sparse(offset(PLAIN));
    SPARSE.only(FRAG), Samplers(SHIFTED), INT(T, Coordinate, Offset, OutFiltered, FLOAT):
        "sparseTextureOffsetARB" sparse(offset(PLAIN));
    SPARSE, Samplers(FILTERED), INT(T, Coordinate, Position, Position, OutFiltered):
        "sparseTextureGradARB" sparse(GRAD);
    SPARSE, Samplers(SHIFTED), INT(T, Coordinate, Position, Position, Offset, OutFiltered):
        "sparseTextureGradOffsetARB" sparse(offset(GRAD));
    CLAMPS, Samplers(FILTERED), INT(T, Coordinate, FLOAT, OutFiltered): "sparseTextureClampARB" sparse_clamped(PLAIN);
    CLAMPS.only(FRAG), Samplers(FILTERED), INT(T, Coordinate, FLOAT, OutFiltered, FLOAT):
        "sparseTextureClampARB" sparse_clamped(PLAIN);
    CLAMPS, Samplers(SHIFTED), INT(T, Coordinate, Offset, FLOAT, OutFiltered):
        "sparseTextureOffsetClampARB" sparse_clamped(offset(PLAIN));
    CLAMPS.only(FRAG), Samplers(SHIFTED), INT(T, Coordinate, Offset, FLOAT, OutFiltered, FLOAT):
        "sparseTextureOffsetClampARB" sparse_clamped(offset(PLAIN));
    CLAMPS, Samplers(FILTERED), INT(T, Coordinate, Position, Position, FLOAT, OutFiltered):
        "sparseTextureGradClampARB" sparse_clamped(GRAD);
    CLAMPS, Samplers(SHIFTED), INT(T, Coordinate, Position, Position, Offset, FLOAT, OutFiltered):
        "sparseTextureGradOffsetClampARB" sparse_clamped(offset(GRAD));
    CLAMPS, Samplers(FILTERED), Filtered(T, Coordinate, FLOAT): "textureClampARB" clamped(PLAIN);
    CLAMPS.only(FRAG), Samplers(FILTERED), Filtered(T, Coordinate, FLOAT, FLOAT): "textureClampARB" clamped(PLAIN);
    CLAMPS, Samplers(SHIFTED), Filtered(T, Coordinate, Offset, FLOAT): "textureOffsetClampARB" clamped(offset(PLAIN));
    CLAMPS.only(FRAG), Samplers(SHIFTED), Filtered(T, Coordinate, Offset, FLOAT, FLOAT):
        "textureOffsetClampARB" clamped(offset(PLAIN));
    CLAMPS, Samplers(FILTERED), Filtered(T, Coordinate, Position, Position, FLOAT): "textureGradClampARB" clamped(GRAD);
    CLAMPS, Samplers(SHIFTED), Filtered(T, Coordinate, Position, Position, Offset, FLOAT):
        "textureGradOffsetClampARB" clamped(offset(GRAD));
    SPARSE, Samplers(FILTERED), INT(T, Coordinate, FLOAT, OutFiltered): "sparseTextureLodARB" sparse(LOD);
    SPARSE, Samplers(SHIFTED), INT(T, Coordinate, FLOAT, Offset, OutFiltered):
        "sparseTextureLodOffsetARB" sparse(offset(LOD));
    SPARSE, Samplers(D2 | D3 | array(D2) | MS), INT(T, Address, INT, OutFiltered): "sparseTexelFetchARB" sparse(FETCH);
    SPARSE, Samplers(D2 | D3 | array(D2)), INT(T, Address, INT, Offset, OutFiltered):
        "sparseTexelFetchOffsetARB" sparse(offset(FETCH));
    SPARSE, Samplers(GATHERED | CUBES), INT(T, Place, OutTexel): "sparseTextureGatherARB" sparse(GATHER);
    SPARSE, Samplers(GATHERED | CUBES), INT(T, Place, OutTexel, ConstInt): "sparseTextureGatherARB" sparse(GATHER);
    SPARSE, Samplers(shadow(GATHERED | CUBES)), INT(T, Place, FLOAT, OutTexel): "sparseTextureGatherARB" sparse(GATHER);
    SPARSE, Samplers(GATHERED), INT(T, Place, IVEC2, OutTexel): "sparseTextureGatherOffsetARB" sparse(offset(GATHER));
    SPARSE, Samplers(GATHERED), INT(T, Place, IVEC2, OutTexel, ConstInt):
        "sparseTextureGatherOffsetARB" sparse(offset(GATHER));
    SPARSE, Samplers(shadow(GATHERED)), INT(T, Place, FLOAT, IVEC2, OutTexel):
        "sparseTextureGatherOffsetARB" sparse(offset(GATHER));
    SPARSE, Samplers(GATHERED), INT(T, Place, Offsets, OutTexel):
        "sparseTextureGatherOffsetsARB" sparse(offset(GATHER));
    SPARSE, Samplers(GATHERED), INT(T, Place, Offsets, OutTexel, ConstInt):
        "sparseTextureGatherOffsetsARB" sparse(offset(GATHER));
    SPARSE, Samplers(shadow(GATHERED)), INT(T, Place, FLOAT, Offsets, OutTexel):
        "sparseTextureGatherOffsetsARB" sparse(offset(GATHER));
    SPARSE, Images(FIU, false), INT(T, Address, OutTexel): "sparseImageLoadARB" Extended(Meaning::SparseImageLoad);
    SPARSE, Images(FIU, true), INT(T, Address, INT, OutTexel): "sparseImageLoadARB" Extended(Meaning::SparseImageLoad);
    SPARSE, Plain, BOOL(INT): "sparseTexelsResidentARB" Extended(Meaning::TexelsResident);

    SIZED, Gen(H), T(T): "radians" Math(Radians), "degrees" Math(Degrees), "sin" Math(Sin),
        "cos" Math(Cos), "tan" Math(Tan), "asin" Math(Asin), "acos" Math(Acos),
        "atan" Math(Atan), "sinh" Math(Sinh), "cosh" Math(Cosh), "tanh" Math(Tanh),
        "asinh" Math(Asinh), "acosh" Math(Acosh), "atanh" Math(Atanh), "exp" Math(Exp),
        "log" Math(Log), "exp2" Math(Exp2), "log2" Math(Log2), "sqrt" Math(Sqrt),
        "inversesqrt" Math(InverseSqrt), "floor" Math(Floor), "ceil" Math(Ceil),
        "fract" Math(Fract), "trunc" Math(Trunc), "round" Math(Round),
        "roundEven" Math(RoundEven), "normalize" Math(Normalize);
    SIZED, Gen(SIGNED), T(T): "abs" Math(Abs), "sign" Math(Sign);
    SIZED, Gen(H), T(T, T): "atan" Math(Atan), "pow" Math(Pow), "mod" Math(Mod),
        "step" Math(Step), "reflect" Math(Reflect);
    SIZED, Gen(H), T(T, OutT): "modf" Math(Modf);
    SIZED, Gen(H), T(T, OutInt): "frexp" Math(Frexp);
    SIZED, Gen(H), T(T, Of(Int)): "ldexp" Math(Ldexp);
    SIZED, Vectors(H), T(T, S): "mod" Math(Mod);
    SIZED, Gen(SIZES), T(T, T): "min" Math(Min), "max" Math(Max);
    SIZED, Vectors(SIZES), T(T, S): "min" Math(Min), "max" Math(Max);
    SIZED, Gen(SIZES), T(T, T, T): "clamp" Math(Clamp);
    SIZED, Vectors(SIZES), T(T, S, S): "clamp" Math(Clamp);
    SIZED, Gen(H), T(T, T, T): "mix" Math(Mix), "smoothstep" Math(Smoothstep),
        "faceforward" Math(Faceforward), "fma" Math(Fma);
    SIZED, Vectors(H), T(T, T, S): "mix" Math(Mix);
    SIZED, Gen(SIZES), T(T, T, Of(Bool)): "mix" Math(Mix);
    SIZED, Vectors(H), T(S, T): "step" Math(Step);
    SIZED, Vectors(H), T(S, S, T): "smoothstep" Math(Smoothstep);
    SIZED, Gen(H), BOOLS(T): "isnan" Math(IsNan), "isinf" Math(IsInf);
    SIZED, Gen(H), S(T): "length" Math(Length);
    SIZED, Gen(H), S(T, T): "distance" Math(Distance), "dot" Math(Dot);
    SIZED, Vector3(H), T(T, T): "cross" Math(Cross);
    SIZED, Gen(H), T(T, T, S): "refract" Math(Refract);
    SIZED, Matrices(H), T(T, T): "matrixCompMult" Math(MatrixCompMult);
    SIZED, Matrices(H), T(Column, Row): "outerProduct" Math(OuterProduct);
    SIZED, Matrices(H), Transposed(T): "transpose" Math(Transpose);
    SIZED, Squares(H), S(T): "determinant" Math(Determinant);
    SIZED, Squares(H), T(T): "inverse" Math(Inverse);
    SIZED, Vectors(SIZES), BOOLS(T, T): "lessThan" Math(LessThan), "lessThanEqual" Math(LessThanEqual),
        "greaterThan" Math(GreaterThan), "greaterThanEqual" Math(GreaterThanEqual),
        "equal" Math(Equal), "notEqual" Math(NotEqual);

    SIZED, Plain, I16(I8V2): "pack16" BITS;
    SIZED, Plain, I8V2(I16): "unpack8" BITS;
    SIZED, Plain, U16(U8V2): "pack16" BITS;
    SIZED, Plain, U8V2(U16): "unpack8" BITS;
    SIZED, Plain, INT(I8V4): "pack32" BITS;
    SIZED, Plain, I8V4(INT): "unpack8" BITS;
    SIZED, Plain, UINT(U8V4): "pack32" BITS;
    SIZED, Plain, U8V4(UINT): "unpack8" BITS;
    SIZED, Plain, INT(I16V2): "pack32" BITS, "packInt2x16" BITS;
    SIZED, Plain, I16V2(INT): "unpack16" BITS, "unpackInt2x16" BITS;
    SIZED, Plain, UINT(U16V2): "pack32" BITS, "packUint2x16" BITS;
    SIZED, Plain, U16V2(UINT): "unpack16" BITS, "unpackUint2x16" BITS;
    SIZED, Plain, I64(I16V4): "pack64" BITS, "packInt4x16" BITS;
    SIZED, Plain, I16V4(I64): "unpack16" BITS, "unpackInt4x16" BITS;
    SIZED, Plain, U64(U16V4): "pack64" BITS, "packUint4x16" BITS;
    SIZED, Plain, U16V4(U64): "unpack16" BITS, "unpackUint4x16" BITS;
    SIZED, Plain, I64(IVEC2): "pack64" BITS, "packInt2x32" BITS;
    SIZED, Plain, IVEC2(I64): "unpack32" BITS, "unpackInt2x32" BITS;
    SIZED, Plain, U64(UVEC2): "pack64" BITS, "packUint2x32" BITS;
    SIZED, Plain, UVEC2(U64): "unpack32" BITS, "unpackUint2x32" BITS;
    SIZED, Plain, UINT(F16V2): "packFloat2x16" BITS;
    SIZED, Plain, F16V2(UINT): "unpackFloat2x16" BITS;
    SIZED, Gen(&[Double]), I64S(T): "doubleBitsToInt64" BITS;
    SIZED, Gen(&[Double]), U64S(T): "doubleBitsToUint64" BITS;
    SIZED, Gen(&[Int64]), F64S(T): "int64BitsToDouble" BITS;
    SIZED, Gen(&[Uint64]), F64S(T): "uint64BitsToDouble" BITS;
    SIZED, Gen(&[Float16]), I16S(T): "halfBitsToInt16" BITS, "float16BitsToInt16" BITS;
    SIZED, Gen(&[Float16]), U16S(T): "halfBitsToUint16" BITS, "float16BitsToUint16" BITS;
    SIZED, Gen(&[Int16]), F16S(T): "int16BitsToHalf" BITS, "int16BitsToFloat16" BITS;
    SIZED, Gen(&[Uint16]), F16S(T): "uint16BitsToHalf" BITS, "uint16BitsToFloat16" BITS;
};
