//! Loads, stores and atomics.

use super::{Pair, Selector, single};
use crate::x86::frame::{self, Descriptor};
use crate::x86::machine::{Action, Atomic, Home, Virtual, Words};
use crate::x86::opcode::Opcode;
use glisk_ir::{Access, Code, Memory, Shape, Storage, Value, Width};
use glisk_ops::{Kind, Op};
use rustc_hash::FxHashMap;

/// The checks since the last label or barrier: by memory, index, a run's offset and whether they are for stores.
pub(super) type Checks = FxHashMap<(Memory, Virtual, Option<u32>, bool), Found>;

/// An [`Action::Find`] that later accesses may share.
#[derive(Clone, Copy)]
pub(super) struct Found {
    addresses: Virtual,
    offset: u32,
    span: u32,
}

impl Selector<'_> {
    pub(super) fn memory(&mut self, value: Value) -> Pair {
        let inst = &self.plan.function[value];
        let ([index, _, stored, _], is_pair) = (inst.args, inst.width == Width::Wide);
        let spacing = self.spacings[index.index()];
        single(match inst.code {
            Code::Length(memory) => self.limit(memory, false),
            Code::Load(memory, Shape::Lane) if self.plan.divergence.is_varying(index) => {
                return self.lane_load(memory, index, is_pair);
            }
            Code::Load(memory, Shape::Lane) => {
                let ((words, index), result) = (self.words(memory, index), self.fresh(false));
                let index = self.word(index);
                self.push(Action::Broadcast { words, is_pair }, result, &[index]);
                return if is_pair { [result; 2] } else { single(result) };
            }
            Code::Load(memory, shape) => {
                let ((found, offset), result) = (self.find(memory, shape, index, false), self.fresh(false));
                self.push(Action::Load(shape, offset), result, &[found])
            }
            Code::Store(memory, Shape::Lane) => {
                // Shaders can have thousands of stores to local arrays, so those stay small.
                let (operands, unrolls) = (self.checked(memory, inst.args), !self.plan.function[memory].is_local());
                let (memory, is_regular) = (self.descriptor(memory), spacing.window() == Some(1));
                self.push(Action::Scatter { memory, is_regular, unrolls }, Virtual::NONE, &operands[..3])
            }
            Code::Store(memory, shape) => {
                let ((found, offset), stored) = (self.find(memory, shape, index, true), self.word(stored));
                self.push(Action::Store(shape, offset), Virtual::NONE, &[found, stored])
            }
            Code::Atomic(memory, op, kind) => {
                let locks = matches!(self.plan.function[memory], Storage::Bound(_, Access::Shared));
                let (operands, result) = (self.checked(memory, inst.args), self.fresh(false));
                let (memory, is_uniform) = (self.descriptor(memory), !self.plan.divergence.is_varying(index));
                let atomic = Atomic { op, is_signed: kind == Kind::Int, locks, is_uniform };
                self.push(Action::Atomic(memory, atomic), result, &operands)
            }
            code => unreachable!("a plan has no step for {code:?}"),
        })
    }

    /// The operands of a store or an atomic, with the lanes that are out of range taken from its mask.
    fn checked(&mut self, memory: Memory, args: [Value; 4]) -> [Virtual; 4] {
        let ([index, mask, value, compare], limit) = (args.map(|arg| self.word(arg)), self.limit(memory, false));
        let in_range = self.below(index, limit);
        [index, self.logic(Opcode::And, mask, in_range), value, compare]
    }

    pub(super) fn descriptor(&mut self, memory: Memory) -> Descriptor {
        let memories = &mut self.machine.memories;
        *self.descriptors[memory.index()].get_or_insert_with(|| {
            memories.push(memory);
            Descriptor(frame::DESCRIPTORS + (memories.len() as u32 - 1) * Descriptor::SIZE)
        })
    }

    pub(super) fn limit(&mut self, memory: Memory, is_pair: bool) -> Virtual {
        let offset = self.descriptor(memory).limit(is_pair);
        self.at(false, Home::Frame(offset))
    }

    /// An access whose index is read by scalar code, which can add a constant for nothing.
    pub(super) fn words(&mut self, memory: Memory, index: Value) -> (Words, Value) {
        let (function, inst) = (&self.plan.function, &self.plan.function[index]);
        let (index, offset) = match (inst.code, function.known(inst.args[1])) {
            (Code::Op(Op::Add, Kind::Int | Kind::Uint), Some(offset)) => (inst.args[0], offset as u32),
            _ => (index, 0),
        };
        (Words { memory: self.descriptor(memory), offset }, index)
    }

    /// What found the words of a run or of quads, and how far past its start this part's are. All the parts of a run
    /// share one check, and so do quads at one index plus small constants.
    fn find(&mut self, memory: Memory, shape: Shape, index: Value, is_store: bool) -> (Virtual, u32) {
        if let Some(fixed) = self.find_fixed(memory, index).filter(|_| shape == Shape::Run) {
            return fixed;
        }
        let ((words, index), is_run) = (self.words(memory, index), shape == Shape::Run);
        let index = self.part_of(index, if is_run { 0 } else { self.part })[0];
        let (count, part_start) = if is_run { (self.plan.lanes, self.part as u32 * self.isa.lanes()) } else { (4, 0) };
        let key = (memory, index, is_run.then_some(words.offset), is_store);
        let reaches = |found: &&Found| words.offset.wrapping_sub(found.offset) <= frame::MAX_SPAN - count;
        let found = self.found.get(&key).filter(reaches).copied().unwrap_or_else(|| {
            let (span, addresses) = (self.machine.spans.len() as u32, self.fresh(false));
            self.machine.spans.push(0);
            self.push(Action::Find { words, shape, span, is_store }, addresses, &[index]);
            Found { addresses, offset: words.offset, span }
        });
        self.found.insert(key, found);
        let (past, span) = (words.offset.wrapping_sub(found.offset), &mut self.machine.spans[found.span as usize]);
        *span = (*span).max(past + count);
        (found.addresses, past + part_start)
    }

    /// The same for a run at a constant index inside a local array, whose size is known and needs no check.
    fn find_fixed(&mut self, memory: Memory, index: Value) -> Option<(Virtual, u32)> {
        let (Storage::Local(words), lanes) = (&self.plan.function[memory], u64::from(self.plan.lanes)) else {
            return None;
        };
        let first = self.plan.function.known(index).filter(|first| first + lanes <= u64::from(*words) * lanes)?;
        let key = (memory, Virtual::NONE, None, false);
        let addresses = self.found.get(&key).map(|found| found.addresses).unwrap_or_else(|| {
            let (memory, addresses) = (self.descriptor(memory), self.fresh(false));
            self.push(Action::FindFixed(memory), addresses, &[])
        });
        self.found.insert(key, Found { addresses, offset: 0, span: 0 });
        Some((addresses, first as u32 + self.part as u32 * self.isa.lanes()))
    }
}
