//! Loads, stores and atomics. An index is a `uint` that counts 32-bit words.

use super::Builder;
use crate::{Access, Code, Memory, Shape, Storage};
use glisk_ops::{Kind, Num};
use glisk_sema::AtomicOp;
use std::sync::Arc;

impl Builder {
    /// The buffer at position `slot` among those given to each run.
    pub fn buffer(&self, slot: u32, access: Access) -> Memory {
        self.memory(Storage::Bound(slot, access))
    }

    /// Constant words. Looking up a short table costs about as much as an addition.
    pub fn table(&self, words: impl Into<Arc<[u32]>>) -> Memory {
        self.memory(Storage::Table(words.into()))
    }

    /// An array of `words` for each lane. Only [`Shape::Lane`] applies to it.
    pub fn local(&self, words: u32) -> Memory {
        self.memory(Storage::Local(words))
    }

    fn memory(&self, storage: Storage) -> Memory {
        let memories = &mut self.state.borrow_mut().function.memories;
        memories.push(storage);
        Memory(memories.len() as u32 - 1)
    }

    /// How many words a bound buffer has.
    pub fn length(&self, buffer: Memory) -> Num<'_> {
        self.inst(Code::Length(buffer), Kind::Uint, &[])
    }

    /// Reads a value. A `Bool` is a word that is not zero. A `Double` is two words, and needs [`Shape::Lane`].
    pub fn load<'a>(&'a self, memory: Memory, shape: Shape, kind: Kind, index: Num<'a>) -> Num<'a> {
        match kind {
            Kind::Bool => self.load(memory, shape, Kind::Uint, index).ne(0),
            _ if kind.is_wide() => {
                let [low, high] = [index, index + 1].map(|index| self.load(memory, shape, Kind::Uint, index));
                low.join(high).reinterpret(kind)
            }
            _ => self.inst(Code::Load(memory, shape), kind, &[index.into()]),
        }
    }

    /// Reads the words at `index` and after it from a bound buffer, in one gather. Both are zero unless both exist.
    pub fn load_pair<'a>(&'a self, buffer: Memory, index: Num<'a>) -> [Num<'a>; 2] {
        let pair = self.inst(Code::Load(buffer, Shape::Lane), Kind::Double, &[index.into()]);
        [pair.low(), pair.high()]
    }

    /// Writes a value in the form that [`Builder::load`] reads.
    pub fn store<'a>(&'a self, memory: Memory, shape: Shape, index: Num<'a>, value: Num<'a>) {
        self.write(memory, shape, index, self.bool(true), value);
    }

    /// Writes a value at each lane's own index, where `condition` holds.
    pub fn store_if<'a>(&'a self, condition: Num<'a>, memory: Memory, index: Num<'a>, value: Num<'a>) {
        self.write(memory, Shape::Lane, index, condition, value);
    }

    fn write<'a>(&'a self, memory: Memory, shape: Shape, index: Num<'a>, condition: Num<'a>, value: Num<'a>) {
        match value.kind() {
            Kind::Bool => self.write(memory, shape, index, condition, value.to(Kind::Uint)),
            kind if kind.is_wide() => {
                self.write(memory, shape, index, condition, value.low());
                self.write(memory, shape, index + 1, condition, value.high());
            }
            _ => _ = self.inst(Code::Store(memory, shape), Kind::Uint, &[index, condition, value].map(Into::into)),
        }
    }

    /// Changes a word of a bound buffer where `condition` holds, and gives the old word, or else zero.
    /// `operands` are as in GLSL: the data, after the value to compare with if there is one.
    pub fn atomic<'a>(
        &'a self,
        condition: Num<'a>,
        op: AtomicOp,
        buffer: Memory,
        index: Num<'a>,
        operands: &[Num<'a>],
    ) -> Num<'a> {
        let (compare, value) = (operands[0], operands[operands.len() - 1]);
        let code = Code::Atomic(buffer, op, value.kind());
        self.inst(code, value.kind(), &[index, condition, value, compare].map(Into::into))
    }
}
