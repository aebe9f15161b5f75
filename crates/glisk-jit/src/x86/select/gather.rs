//! Loads at each lane's own index. Gathers are slow, so they are the last resort.

use super::{Pair, Selector, single};
use crate::x86::Isa;
use crate::x86::machine::{Action, Virtual, Words};
use crate::x86::opcode::Opcode;
use glisk_ir::{Code, Memory, Shape, Step, Storage, Value};
use glisk_ops::Op;

/// A table that fills up to this many registers is looked up by permuting them.
const MAX_PERMUTED: usize = 3;

/// The most words that an address's displacement adds.
const MAX_OFFSET: u32 = 1 << 28;

/// How many instructions ahead a load looks for its neighbours.
const LOOKAHEAD: usize = 32;

/// The controls of `vshufps` that take the low half of each quad of both operands, and the high half.
const LOW: u8 = 0b01_00_01_00;
const HIGH: u8 = 0b11_10_11_10;

impl Selector<'_> {
    pub(super) fn lane_load(&mut self, memory: Memory, whole: Value, is_pair: bool) -> Pair {
        let index = self.word(whole);
        single(match &self.plan.function[memory] {
            _ if is_pair => return self.gather_pairs(memory, index),
            Storage::Table(words) if words.len() <= MAX_PERMUTED * self.isa.lanes() as usize => {
                self.permute(words, index)
            }
            _ if let Some(width) = self.spacings[whole.index()].window() => self.window(memory, whole, width),
            _ if let Some(field) = self.field(memory, whole) => field,
            _ => {
                let limit = self.limit(memory, false);
                let mask = self.below(index, limit);
                self.gather(memory, [index, mask], false)
            }
        })
    }

    /// A load whose indices are likely to be close together. Those at one index plus constants share the test of that.
    fn window(&mut self, memory: Memory, whole: Value, width: u32) -> Virtual {
        let (words, index) = self.displaced(memory, whole);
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

    /// An index as a value, and a constant that an address can add.
    fn displaced(&mut self, memory: Memory, whole: Value) -> (Words, Value) {
        let (words, index) = self.words(memory, whole);
        if words.offset <= MAX_OFFSET { (words, index) } else { (Words { offset: 0, ..words }, whole) }
    }

    /// A word of a vector or a struct, if one of the next three is soon loaded too. All four are then loaded together.
    fn field(&mut self, memory: Memory, whole: Value) -> Option<Virtual> {
        let (words, base) = self.displaced(memory, whole);
        let index = self.word(base);
        if !self.fields.contains_key(&(memory, index, words.offset)) && self.is_followed(memory, base, words.offset) {
            let fields = self.four_words(memory, words, index);
            self.fields.extend((words.offset..).zip(fields).map(|(offset, field)| ((memory, index, offset), field)));
        }
        self.fields.get(&(memory, index, words.offset)).copied()
    }

    fn is_followed(&mut self, memory: Memory, base: Value, offset: u32) -> bool {
        let (function, steps) = (&self.plan.function, self.coming);
        let insts =
            steps.iter().map_while(|step| if let Step::Inst(value) = step { Some(&function[*value]) } else { None });
        let mut loads = insts
            .take(LOOKAHEAD)
            .take_while(|inst| !inst.code.has_effect())
            .filter(|inst| inst.code == Code::Load(memory, Shape::Lane));
        loads.any(|load| {
            let (words, other) = self.displaced(memory, load.args[0]);
            other == base && (offset + 1..offset + 4).contains(&words.offset)
        })
    }

    /// Loads each lane's four words as one row, and transposes the rows of each quad.
    fn four_words(&mut self, memory: Memory, words: Words, index: Virtual) -> [Virtual; 4] {
        let (limit, reach, located) = (self.limit(memory, false), self.splat(words.offset + 3), self.fresh(false));
        let last = self.compute(Opcode::Add, &[index, reach]);
        let highest = self.compute(Opcode::MaxUnsigned, &[index, last]);
        let in_range = self.below(highest, limit);
        self.push(Action::Locate(words.memory), located, &[index, in_range]);
        let offsets = self.vector(false, |lane| words.offset + lane % 4);
        let [[first, second], [third, fourth]] = [[0, 1], [2, 3]].map(|positions| {
            let rows = positions.map(|position| {
                let row = self.fresh(false);
                self.push(Action::Row(words, position), row, &[located, index, offsets])
            });
            self.unpack(rows)
        });
        [([first, third], LOW), ([first, third], HIGH), ([second, fourth], LOW), ([second, fourth], HIGH)]
            .map(|(halves, control)| self.compute_with(Opcode::Shuffle, &halves, control))
    }

    /// The mask of unsigned `index < limit`, for a limit below 2^31.
    pub(super) fn below(&mut self, index: Virtual, limit: Virtual) -> Virtual {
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
