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

impl Access<'_> {
    pub fn apply(&self, code: Code, registers: &mut [Register], result: Slot, args: [u32; 4]) {
        let [indices, conditions, values, compares] = args.map(|arg| &registers[arg as usize].0);
        let mut words = [[0; LANES]; 2];
        match code {
            Code::Load(_, shape) => self.load(shape, indices, &mut words[..if result[1] == 0 { 1 } else { 2 }]),
            Code::Store(_, shape) => {
                for lane in (0..self.lanes).filter(|&lane| shape != Shape::Lane || conditions[lane] != 0) {
                    self.cell(index(shape, indices, lane)).inspect(|cell| cell.store(values[lane], Relaxed));
                }
                return;
            }
            Code::Atomic(_, op, kind) => {
                for lane in (0..self.lanes).filter(|&lane| conditions[lane] != 0) {
                    let change = |old| changed(op, kind, old, values[lane], compares[lane]);
                    words[0][lane] =
                        self.cell(indices[lane] as usize).map_or(0, |c| c.update(Relaxed, Relaxed, change));
                }
            }
            _ => words[0].fill(self.len() as u32),
        }
        for (&register, words) in result.iter().zip(&words).filter(|&(&register, _)| register != 0) {
            registers[register as usize].0 = *words;
        }
    }

    fn load(&self, shape: Shape, indices: &[u32; LANES], halves: &mut [[u32; LANES]]) {
        let (count, last) = (if self.is_uniform { 1 } else { self.lanes }, halves.len() - 1);
        for (offset, half) in halves.iter_mut().enumerate() {
            for (lane, word) in half[..count].iter_mut().enumerate() {
                let index = index(shape, indices, lane);
                *word = if index + last < self.len() { self.word(index + offset) } else { 0 };
            }
            if self.is_uniform {
                *half = [half[0]; LANES];
            }
        }
    }

    fn len(&self) -> usize {
        match self.words {
            Binding::Read(words) => words.len(),
            Binding::Write(words) => words.len(),
        }
    }

    fn word(&self, index: usize) -> u32 {
        match self.words {
            Binding::Read(words) => words[index],
            Binding::Write(words) => words[index].load(Relaxed),
        }
    }

    fn cell(&self, index: usize) -> Option<&AtomicU32> {
        if let Binding::Write(words) = self.words { words.get(index) } else { None }
    }
}

fn index(shape: Shape, indices: &[u32; LANES], lane: usize) -> usize {
    match shape {
        Shape::Lane => indices[lane] as usize,
        Shape::Quad => indices[lane & !3] as usize + lane % 4,
        Shape::Run => indices[0] as usize + lane,
    }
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
