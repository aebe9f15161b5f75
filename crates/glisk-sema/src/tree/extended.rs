//! The meanings of the built-in functions that Vulkan and its extensions add.

use super::{BarrierScope, Lookup};

/// What such a function does. Its arguments are in GLSL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extended {
    /// `sampler2D(texture, sampler)` and its kin.
    Combine,
    /// `nonuniformEXT(value)`, which is the value.
    NonUniform,
    /// The block that a buffer reference points to. It is only ever the base of a member, which is an l-value.
    Dereference,
    /// `gl_WorkGroupSize`, where specialisation constants can change it.
    WorkgroupSize,
    /// `subpassLoad(input, [sample])`
    SubpassLoad,
    /// `debugPrintfEXT(format, ...)`. The format is a constant `uint[]` with a byte in each element.
    DebugPrintf,
    /// `demote`
    Demote,
    /// `helperInvocationEXT()`
    IsHelper,
    /// The same bits as another type, as with `pack32` and `doubleBitsToInt64`.
    BitCast,
    /// A lookup with more arguments before any bias or component: the clamp, then the texel.
    Lookup {
        /// The rest of what it does.
        lookup: Lookup,
        /// Whether it gives a residency code, and writes the texel to an l-value.
        sparse: bool,
        /// Whether there is a lowest level.
        clamp: bool,
    },
    /// `sparseImageLoadARB(image, coordinate, [sample], texel)`
    SparseImageLoad,
    /// `sparseTexelsResidentARB(code)`
    TexelsResident,
    /// `subgroup` and then the operation's name.
    Subgroup(Subgroup),
    /// `subgroupAdd`, `subgroupInclusiveMin` and their kin.
    Scan(Scan, Reduction),
    /// `subgroupMemoryBarrier()` and its kin.
    SubgroupMemoryBarrier(BarrierScope),
    /// `SetMeshOutputsEXT`
    SetMeshOutputs,
    /// `EmitMeshTasksEXT`, which ends the invocation.
    EmitMeshTasks,
    /// `traceRayEXT`. [`Module::payload`](super::Module::payload) finds what its last argument means.
    TraceRay,
    /// `executeCallableEXT`, likewise.
    ExecuteCallable,
    /// `reportIntersectionEXT`
    ReportIntersection,
    /// `ignoreIntersectionEXT`, which ends the invocation.
    IgnoreIntersection,
    /// `terminateRayEXT`, which ends the invocation.
    TerminateRay,
    /// `rayQuery`, perhaps `Get` or `GetIntersection`, and then the operation's name.
    RayQuery(RayQuery),
}

/// An operation across a subgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Subgroup {
    Elect,
    Barrier,
    All,
    Any,
    AllEqual,
    Broadcast,
    BroadcastFirst,
    Ballot,
    InverseBallot,
    BallotBitExtract,
    BallotBitCount,
    BallotInclusiveBitCount,
    BallotExclusiveBitCount,
    BallotFindLsb,
    BallotFindMsb,
    Shuffle,
    ShuffleXor,
    ShuffleUp,
    ShuffleDown,
    QuadBroadcast,
    QuadSwapHorizontal,
    QuadSwapVertical,
    QuadSwapDiagonal,
}

/// Which invocations of a subgroup contribute to each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Scan {
    Reduce,
    Inclusive,
    Exclusive,
    Clustered,
}

/// How the values of a subgroup are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Reduction {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// An operation on a `rayQueryEXT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum RayQuery {
    Initialize,
    Proceed,
    CandidateAabbOpaque,
    Terminate,
    ConfirmIntersection,
    GenerateIntersection,
    RayTMin,
    RayFlags,
    WorldRayOrigin,
    WorldRayDirection,
    Type,
    InstanceShaderBindingTableRecordOffset,
    T,
    InstanceCustomIndex,
    InstanceId,
    GeometryIndex,
    PrimitiveIndex,
    Barycentrics,
    FrontFace,
    ObjectRayOrigin,
    ObjectRayDirection,
    ObjectToWorld,
    WorldToObject,
    TriangleVertexPositions,
}
