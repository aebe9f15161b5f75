//! Loads, stores and atomics.

use super::{Pair, Selector, single};
use crate::x86::Isa;
use crate::x86::frame::{self, Descriptor};
use crate::x86::machine::{Action, Home, Virtual, Words};
use crate::x86::opcode::Opcode;
use glisk_ir::{Access, Code, Memory, Shape, Storage, Value, Width};
use glisk_ops::{Kind, Op};

/// A table that fills up to this many registers is looked up by permuting them.
const MAX_PERMUTED: usize = 3;

impl Selector<'_> {
    pub(super) fn memory(&mut self, value: Value) -> Pair {
        let inst = &self.plan.function[value];
        let ([index, _, stored, _], is_pair) = (inst.args, inst.width == Width::Wide);
        let is_regular = self.is_regular[index.index()];
        single(match inst.code {
            Code::Length(memory) => self.limit(memory, false),
            Code::Load(memory, Shape::Lane) if self.plan.divergence.is_varying(index) => {
                let index = self.word(index);
                match &self.plan.function[memory] {
                    _ if is_pair => return self.gather_pairs(memory, index),
                    Storage::Table(words) if words.len() <= MAX_PERMUTED * self.isa.lanes() as usize => {
                        self.permute(words, index)
                    }
                    _ => {
                        let limit = self.limit(memory, false);
                        let mask = self.below(index, limit);
                        self.gather(memory, [index, mask], false, is_regular)
                    }
                }
            }
            Code::Load(memory, shape) => {
                let ((words, index), result) = (self.words(memory, shape, index), self.fresh(false));
                self.push(Action::Load(Words { is_pair, ..words }), result, &[index]);
                return if is_pair { [result; 2] } else { single(result) };
            }
            Code::Store(memory, Shape::Lane) => {
                let operands = [0, 1, 2].map(|i| self.word(inst.args[i]));
                let memory = self.descriptor(memory);
                self.push(Action::Scatter { memory, is_regular }, Virtual::NONE, &operands)
            }
            Code::Store(memory, shape) => {
                let ((words, index), stored) = (self.words(memory, shape, index), self.word(stored));
                self.push(Action::Store(words), Virtual::NONE, &[index, stored])
            }
            Code::Atomic(memory, op, kind) => {
                let locks = matches!(self.plan.function[memory], Storage::Bound(_, Access::Shared));
                let (operands, result) = (inst.args.map(|arg| self.word(arg)), self.fresh(false));
                let memory = self.descriptor(memory);
                self.push(Action::Atomic { memory, op, is_signed: kind == Kind::Int, locks }, result, &operands)
            }
            code => unreachable!("a plan has no step for {code:?}"),
        })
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
    fn words(&mut self, memory: Memory, shape: Shape, index: Value) -> (Words, Virtual) {
        let (function, inst) = (&self.plan.function, &self.plan.function[index]);
        let (index, offset) = match (inst.code, function.known(inst.args[1])) {
            (Code::Op(Op::Add, Kind::Int | Kind::Uint), Some(offset)) => (inst.args[0], offset as u32),
            _ => (index, 0),
        };
        let (index, offset) = match shape {
            Shape::Run => (self.part_of(index, 0)[0], offset.wrapping_add(self.part as u32 * self.isa.lanes())),
            _ => (self.word(index), offset),
        };
        (Words { memory: self.descriptor(memory), shape, is_pair: false, offset }, index)
    }

    /// The mask of unsigned `index < limit`, for a limit below 2^31.
    fn below(&mut self, index: Virtual, limit: Virtual) -> Virtual {
        if self.isa == Isa::Avx512 {
            return self.compare(Op::Lt, false, index, limit);
        }
        let capped = self.compute(Opcode::MinUnsigned, &[index, limit]);
        self.compute(Opcode::Greater, &[limit, capped])
    }

    fn gather(&mut self, memory: Memory, operands: Pair, is_pair: bool, is_regular: bool) -> Virtual {
        let (memory, result) = (self.descriptor(memory), self.fresh(false));
        self.push(Action::Gather { memory, is_pair, is_regular }, result, &operands)
    }

    fn gather_pairs(&mut self, memory: Memory, index: Virtual) -> Pair {
        let (limit, zero) = (self.limit(memory, true), self.splat(0));
        let mask = self.below(index, limit);
        let (indices, masks) = (self.unpack([index, zero]), self.spread_mask(mask));
        [0, 1].map(|half| self.gather(memory, [indices[half], masks[half]], true, false))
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
