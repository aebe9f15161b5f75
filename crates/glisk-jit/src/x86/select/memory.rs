//! Loads, stores and atomics.

use super::{Pair, Selector, single};
use crate::x86::Isa;
use crate::x86::frame::{self, Descriptor};
use crate::x86::machine::{Action, Atomic, Home, Virtual, Words};
use crate::x86::opcode::Opcode;
use glisk_ir::{Access, Code, Memory, Shape, Storage, Value, Width};
use glisk_ops::{Kind, Op};
use rustc_hash::FxHashMap;

/// A table that fills up to this many registers is looked up by permuting them.
const MAX_PERMUTED: usize = 3;

/// The most words that an address's displacement adds.
const MAX_OFFSET: u32 = 1 << 28;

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
                let (whole, index) = (index, self.word(index));
                match &self.plan.function[memory] {
                    _ if is_pair => return self.gather_pairs(memory, index),
                    Storage::Table(words) if words.len() <= MAX_PERMUTED * self.isa.lanes() as usize => {
                        self.permute(words, index)
                    }
                    _ if let Some(width) = spacing.window() => self.window(memory, whole, width),
                    _ => {
                        let limit = self.limit(memory, false);
                        let mask = self.below(index, limit);
                        self.gather(memory, [index, mask], false)
                    }
                }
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

    fn descriptor(&mut self, memory: Memory) -> Descriptor {
        let memories = &mut self.machine.memories;
        *self.descriptors[memory.index()].get_or_insert_with(|| {
            memories.push(memory);
            Descriptor(frame::DESCRIPTORS + (memories.len() as u32 - 1) * Descriptor::SIZE)
        })
    }

    fn limit(&mut self, memory: Memory, is_pair: bool) -> Virtual {
        let offset = self.descriptor(memory).limit(is_pair);
        self.at(false, Home::Frame(offset))
    }

    /// An access whose index is read by scalar code, which can add a constant for nothing.
    fn words(&mut self, memory: Memory, index: Value) -> (Words, Value) {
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

    /// A load whose indices are likely to be close together. Those at one index plus constants share the test of that.
    fn window(&mut self, memory: Memory, whole: Value, width: u32) -> Virtual {
        let (words, index) = self.words(memory, whole);
        let (words, index) =
            if words.offset <= MAX_OFFSET { (words, index) } else { (Words { offset: 0, ..words }, whole) };
        let index = self.word(index);
        let [located, distances] = self.windows.get(&(memory, index, width)).copied().unwrap_or_else(|| {
            let (zero, lanes, located) = (self.splat(0), self.splat(width * self.isa.lanes()), self.fresh(false));
            let first = self.compute(Opcode::Permute, &[zero, index]);
            let distances = self.compute(Opcode::Sub, &[index, first]);
            let near = self.below(distances, lanes);
            [self.push(Action::Locate(words.memory), located, &[index, near]), distances]
        });
        self.windows.insert((memory, index, width), [located, distances]);
        let (offset, result) = (self.splat(words.offset), self.fresh(false));
        self.push(Action::Window(words, width), result, &[located, index, distances, offset])
    }

    /// The mask of unsigned `index < limit`, for a limit below 2^31.
    fn below(&mut self, index: Virtual, limit: Virtual) -> Virtual {
        if self.isa == Isa::Avx512 {
            return self.compare(Op::Lt, false, index, limit);
        }
        let capped = self.compute(Opcode::MinUnsigned, &[index, limit]);
        self.compute(Opcode::Greater, &[limit, capped])
    }

    fn gather(&mut self, memory: Memory, operands: Pair, is_pair: bool) -> Virtual {
        let (memory, result) = (self.descriptor(memory), self.fresh(false));
        self.push(Action::Gather { memory, is_pair }, result, &operands)
    }

    fn gather_pairs(&mut self, memory: Memory, index: Virtual) -> Pair {
        let (limit, zero) = (self.limit(memory, true), self.splat(0));
        let mask = self.below(index, limit);
        let (indices, masks) = (self.unpack([index, zero]), self.spread_mask(mask));
        [0, 1].map(|half| self.gather(memory, [indices[half], masks[half]], true))
    }

    fn permute(&mut self, table: &[u32], index: Virtual) -> Virtual {
        let lanes = self.isa.lanes() as usize;
        let zero = self.splat(0);
        table.chunks(lanes).enumerate().rev().fold(zero, |beyond, (i, chunk)| {
            let words = self.vector(false, |lane| chunk.get(lane as usize).copied().unwrap_or(0));
            let end = self.splat((i * lanes + chunk.len()) as u32);
            let mask = self.in_range.get(&[index, end]).copied().unwrap_or_else(|| self.below(index, end));
            self.in_range.insert([index, end], mask);
            let found = self.compute(Opcode::Permute, &[index, words]);
            match self.isa {
                Isa::Avx2 if beyond == zero => self.compute(Opcode::And, &[found, mask]),
                _ => self.compute(Opcode::BlendF32, &[beyond, found, mask]),
            }
        })
    }
}
