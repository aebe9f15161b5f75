//! Loads, stores and atomics on whole registers.

use super::{LANES, Register, Slot};
use crate::{Binding, Code, Shape};
use glisk_ops::{Kind, Op};
use glisk_sema::AtomicOp;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(super) struct Access<'a> {
    pub words: Binding<'a>,
    pub lanes: usize,
    /// Whether every lane gets the same result.
    pub is_uniform: bool,
}

/// A word of either kind of buffer.
trait Word {
    fn get(&self) -> u32;
}

impl Word for u32 {
    fn get(&self) -> u32 {
        *self
    }
}

impl Word for AtomicU32 {
    fn get(&self) -> u32 {
        self.load(Relaxed)
    }
}

impl Access<'_> {
    pub fn apply(&self, code: Code, registers: &mut [Register], result: Slot, args: [u32; 4]) {
        let operand = |i: usize| &registers[args[i] as usize].0;
        let cells = if let Binding::Write(cells) = self.words { cells } else { &[] };
        let found = match (code, self.words) {
            (Code::Load(_, shape), words) => {
                let (indices, halves) = (*operand(0), if result[1] == 0 { 1 } else { 2 });
                for (half, register) in result.into_iter().enumerate().take(halves) {
                    // Cutting the words short leaves just the indices at which both halves are in range.
                    let (to, ends) = (&mut registers[register as usize].0, [half, halves - 1 - half]);
                    match words {
                        Binding::Read(words) => self.load(trim(words, ends), shape, &indices, to),
                        Binding::Write(words) => self.load(trim(words, ends), shape, &indices, to),
                    }
                }
                return;
            }
            (Code::Store(_, shape), _) => return self.store(cells, shape, [0, 1, 2].map(operand)),
            (Code::Atomic(_, op, kind), _) => std::array::from_fn(|lane| {
                let [index, condition, value, compare] = [0, 1, 2, 3].map(|i| operand(i)[lane]);
                let cell = cells.get(index as usize).filter(|_| lane < self.lanes && condition != 0);
                cell.map_or(0, |cell| cell.update(Relaxed, Relaxed, |old| changed(op, kind, old, value, compare)))
            }),
            (_, Binding::Read(words)) => [words.len() as u32; LANES],
            (_, Binding::Write(words)) => [words.len() as u32; LANES],
        };
        registers[result[0] as usize].0 = found;
    }

    fn load(&self, words: &[impl Word], shape: Shape, indices: &[u32; LANES], to: &mut [u32; LANES]) {
        let word = |index: u32| words.get(index as usize).map_or(0, Word::get);
        let copy = |first: u32, to: &mut [u32]| match span(words, first, to.len()) {
            Some(words) => to.iter_mut().zip(words).for_each(|(to, word)| *to = word.get()),
            None => to.fill(0),
        };
        match shape {
            Shape::Lane if self.is_uniform => to.fill(word(indices[0])),
            Shape::Lane => to[..self.lanes].iter_mut().zip(indices).for_each(|(to, &index)| *to = word(index)),
            Shape::Run => copy(indices[0], &mut to[..self.lanes]),
            Shape::Quad => {
                let quads = to[..self.lanes].as_chunks_mut::<4>().0.iter_mut();
                quads.zip(indices.as_chunks::<4>().0).for_each(|(quad, indices)| copy(indices[0], quad));
            }
        }
    }

    fn store(&self, cells: &[AtomicU32], shape: Shape, [indices, conditions, values]: [&[u32; LANES]; 3]) {
        let copy = |first: usize, len: usize| {
            let cells = span(cells, indices[first], len).unwrap_or_default();
            cells.iter().zip(&values[first..]).for_each(|(cell, &value)| cell.store(value, Relaxed));
        };
        match shape {
            Shape::Lane => (0..self.lanes).filter(|&lane| conditions[lane] != 0).for_each(|lane| copy(lane, 1)),
            Shape::Quad => (0..self.lanes / 4).for_each(|quad| copy(4 * quad, 4)),
            Shape::Run => copy(0, self.lanes),
        }
    }
}

#[inline(always)]
fn span<T>(words: &[T], first: u32, len: usize) -> Option<&[T]> {
    words.get(first as usize..)?.get(..len)
}

/// Drops some words from the start and some from the end.
fn trim<T>(words: &[T], [start, end]: [usize; 2]) -> &[T] {
    words.get(start..words.len().saturating_sub(end)).unwrap_or_default()
}

fn changed(op: AtomicOp, kind: Kind, old: u32, value: u32, compare: u32) -> u32 {
    let op = match op {
        AtomicOp::Exchange => return value,
        AtomicOp::CompareSwap => return if old == compare { value } else { old },
        AtomicOp::Add => Op::Add,
        AtomicOp::Subtract => Op::Sub,
        AtomicOp::Min => Op::Min,
        AtomicOp::Max => Op::Max,
        AtomicOp::And => Op::And,
        AtomicOp::Or => Op::Or,
        AtomicOp::Xor => Op::Xor,
    };
    op.eval(kind, [old.into(), value.into(), 0]) as u32
}
