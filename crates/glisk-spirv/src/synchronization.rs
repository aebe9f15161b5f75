//! Atomics, barriers and subgroup operations.

use glisk_sema::{AtomicOp, BarrierScope, Builtin, ExprId, Opaque, Reduction, Scalar, Scan, Subgroup, Type, Vote};
use glisk_syntax::Stage;
use spirv::{Capability, GroupOperation, MemorySemantics, Op, Scope, StorageClass};

use crate::emitter::{Emitter, Ids};
use crate::operators::by_kind;
use crate::writer::Id;

fn scalar_of(ty: Type) -> Scalar {
    ty.numeric().map_or(Scalar::Uint, |shape| shape.scalar)
}

impl Emitter<'_> {
    /// Any function on an atomic counter, and the atomics on images and memory.
    pub fn atomic(&mut self, function: Builtin, args: &[ExprId], ty: Type) -> Id {
        let (place, scalar) = (self.place(args[0]), scalar_of(ty));
        let (mut pointer, mut rest) = (self.address(&place), &args[1..]);
        if let Some(Opaque::Image(image)) = place.ty.opaque() {
            let mut operands = Ids::from([pointer]);
            operands.extend(self.values(rest.split_off(..1 + usize::from(image.multisampled)).unwrap_or_default()));
            operands.extend((!image.multisampled).then(|| self.uint(0)));
            let pointee = self.plain(ty);
            let texel = self.pointer(StorageClass::Image, pointee);
            let id = self.op_with(Op::ImageTexelPointer, texel, &operands);
            pointer = self.diverge(id, self.nonuniform.contains(&pointer));
        }
        let (values, relaxed) = (self.values(rest), self.uint(0));
        let mut operands = Ids::from([pointer, self.uint(Scope::Device as u32), relaxed]);
        let op = match function {
            Builtin::Atomic(op) | Builtin::ImageAtomic(op) | Builtin::CounterAtomic(op) => self.atomic_op(op, scalar),
            Builtin::CounterIncrement => Op::AtomicIIncrement,
            Builtin::CounterDecrement => Op::AtomicIDecrement,
            _ => Op::AtomicLoad,
        };
        if matches!(function, Builtin::CounterAtomic(_)) {
            self.out.require(Capability::AtomicStorageOps);
        }
        match *values {
            [expected, new] => operands.extend([relaxed, new, expected]),
            _ => operands.extend(values),
        }
        let old = self.op(op, ty, &operands);
        if function != Builtin::CounterDecrement {
            return old;
        }
        let one = self.uint(1);
        self.op(Op::ISub, ty, &[old, one])
    }

    fn atomic_op(&mut self, op: AtomicOp, scalar: Scalar) -> Op {
        match (op, scalar) {
            (AtomicOp::Add, Scalar::Float) => self.out.require(Capability::AtomicFloat32AddEXT),
            (AtomicOp::Add, Scalar::Double) => self.out.require(Capability::AtomicFloat64AddEXT),
            (_, Scalar::Int64 | Scalar::Uint64) => self.out.require(Capability::Int64Atomics),
            _ => {}
        }
        match op {
            AtomicOp::Add if scalar.is_float() => Op::AtomicFAddEXT,
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Subtract => Op::AtomicISub,
            AtomicOp::Min if scalar.is_signed() => Op::AtomicSMin,
            AtomicOp::Min => Op::AtomicUMin,
            AtomicOp::Max if scalar.is_signed() => Op::AtomicSMax,
            AtomicOp::Max => Op::AtomicUMax,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::CompareSwap => Op::AtomicCompareExchange,
        }
    }

    /// The memory that a barrier orders (GL_KHR_vulkan_glsl, Mapping to SPIR-V).
    fn semantics(&mut self, what: BarrierScope) -> Id {
        use MemorySemantics as M;
        let counters = if self.is_vulkan() { M::UNIFORM_MEMORY } else { M::ATOMIC_COUNTER_MEMORY };
        let memory = match what {
            BarrierScope::All | BarrierScope::Group => {
                M::UNIFORM_MEMORY | M::WORKGROUP_MEMORY | M::IMAGE_MEMORY | counters
            }
            BarrierScope::AtomicCounter => counters,
            BarrierScope::Buffer => M::UNIFORM_MEMORY,
            BarrierScope::Image => M::IMAGE_MEMORY,
            BarrierScope::Shared => M::WORKGROUP_MEMORY,
        };
        self.uint((memory | M::ACQUIRE_RELEASE).bits())
    }

    pub fn memory_barrier(&mut self, scope: Scope, what: BarrierScope) {
        let operands = [self.uint(scope as u32), self.semantics(what)];
        self.effect(Op::MemoryBarrier, &operands);
    }

    pub fn barrier(&mut self) {
        let group = self.uint(Scope::Workgroup as u32);
        let operands = match self.module.stage {
            Stage::TessControl => [group, self.uint(Scope::Invocation as u32), self.uint(0)],
            _ => [group, group, self.semantics(BarrierScope::Shared)],
        };
        self.effect(Op::ControlBarrier, &operands);
    }

    pub fn vote(&mut self, vote: Vote, args: &[ExprId]) -> Id {
        self.out.require(Capability::SubgroupVoteKHR);
        let op = match vote {
            Vote::Any => Op::SubgroupAnyKHR,
            Vote::All => Op::SubgroupAllKHR,
            Vote::AllEqual => Op::SubgroupAllEqualKHR,
        };
        let operands = self.values(args);
        self.op(op, Type::BOOL, &operands)
    }

    pub fn use_subgroups(&mut self, capability: Capability) {
        self.require_from(Capability::GroupNonUniform, 3, "subgroups");
        self.out.require(capability);
    }

    pub fn subgroup(&mut self, operation: Subgroup, args: &[ExprId], ty: Type) -> Id {
        use Capability::{
            GroupNonUniform as Basic, GroupNonUniformShuffle as Shuffles, GroupNonUniformShuffleRelative as Shifts,
        };
        use Capability::{
            GroupNonUniformBallot as Ballots, GroupNonUniformQuad as Quads, GroupNonUniformVote as Votes,
        };
        use Subgroup::*;
        let (op, capability) = match operation {
            Barrier => (Op::ControlBarrier, Basic),
            Elect => (Op::GroupNonUniformElect, Basic),
            All => (Op::GroupNonUniformAll, Votes),
            Any => (Op::GroupNonUniformAny, Votes),
            AllEqual => (Op::GroupNonUniformAllEqual, Votes),
            Broadcast => (Op::GroupNonUniformBroadcast, Ballots),
            BroadcastFirst => (Op::GroupNonUniformBroadcastFirst, Ballots),
            Ballot => (Op::GroupNonUniformBallot, Ballots),
            InverseBallot => (Op::GroupNonUniformInverseBallot, Ballots),
            BallotBitExtract => (Op::GroupNonUniformBallotBitExtract, Ballots),
            BallotFindLsb => (Op::GroupNonUniformBallotFindLSB, Ballots),
            BallotFindMsb => (Op::GroupNonUniformBallotFindMSB, Ballots),
            Shuffle => (Op::GroupNonUniformShuffle, Shuffles),
            ShuffleXor => (Op::GroupNonUniformShuffleXor, Shuffles),
            ShuffleUp => (Op::GroupNonUniformShuffleUp, Shifts),
            ShuffleDown => (Op::GroupNonUniformShuffleDown, Shifts),
            QuadBroadcast => (Op::GroupNonUniformQuadBroadcast, Quads),

            BallotBitCount | BallotInclusiveBitCount | BallotExclusiveBitCount => {
                (Op::GroupNonUniformBallotBitCount, Ballots)
            }
            QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal => (Op::GroupNonUniformQuadSwap, Quads),
        };
        self.use_subgroups(capability);
        let mut operands = Ids::from([self.uint(Scope::Subgroup as u32)]);
        match (operation, args) {
            (Broadcast | QuadBroadcast, &[value, lane]) if self.out.minor < 5 => {
                operands.push(self.expr(value));
                operands.push(match self.module.value(lane) {
                    Some(_) => self.constant_expr(lane),
                    None => {
                        self.refuse("a broadcast from a variable invocation needs `--target-env vulkan1.2` or later")
                    }
                });
            }
            _ => operands.extend(self.values(args)),
        }
        match operation {
            BallotBitCount => operands.insert(1, GroupOperation::Reduce as u32),
            BallotInclusiveBitCount => operands.insert(1, GroupOperation::InclusiveScan as u32),
            BallotExclusiveBitCount => operands.insert(1, GroupOperation::ExclusiveScan as u32),
            QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal => {
                operands.push(self.uint(operation as u32 - QuadSwapHorizontal as u32))
            }
            Barrier => {
                let all = self.semantics(BarrierScope::All);
                self.effect(op, &[operands[0], operands[0], all]);
                return 0;
            }
            _ => {}
        }
        self.op(op, ty, &operands)
    }

    pub fn scan(&mut self, scan: Scan, reduction: Reduction, args: &[ExprId], ty: Type) -> Id {
        use Op::*;
        let ops = match reduction {
            Reduction::Add => [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd, Nop],
            Reduction::Mul => [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul, Nop],
            Reduction::Min => [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin, Nop],
            Reduction::Max => [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax, Nop],
            Reduction::And => [Nop, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd],
            Reduction::Or => [Nop, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr],
            Reduction::Xor => [Nop, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor],
        };
        let (group, capability) = match scan {
            Scan::Reduce => (GroupOperation::Reduce, spirv::Capability::GroupNonUniformArithmetic),
            Scan::Inclusive => (GroupOperation::InclusiveScan, spirv::Capability::GroupNonUniformArithmetic),
            Scan::Exclusive => (GroupOperation::ExclusiveScan, spirv::Capability::GroupNonUniformArithmetic),
            Scan::Clustered => (GroupOperation::ClusteredReduce, spirv::Capability::GroupNonUniformClustered),
        };
        self.use_subgroups(capability);
        let mut operands = Ids::from([self.uint(Scope::Subgroup as u32), group as u32, self.expr(args[0])]);
        operands.extend(args.get(1).map(|&size| self.constant_expr(size)));
        self.op(by_kind(scalar_of(ty), ops), ty, &operands)
    }
}
