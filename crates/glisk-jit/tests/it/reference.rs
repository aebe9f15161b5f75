//! The IR's meaning for one lane at a time: no masks, no optimiser.

use crate::harness::{PIXELS, UNIFORMS};
use glisk_ir::{Block, Code, Flow, Function, Label, Stmt, Storage, Value};

struct Lane<'f> {
    function: &'f Function,
    values: Vec<u64>,
    memories: Vec<Vec<u32>>,
}

/// What `harness::shade` should give, for a function that does not look at its quad.
pub fn shade(function: &Function) -> Vec<u32> {
    let function = &glisk_ir::passes::expand(function);
    let memory = |storage: &Storage| match storage {
        Storage::Bound(0, _) => vec![0; 4 * PIXELS],
        Storage::Bound(..) => UNIFORMS.to_vec(),
        Storage::Table(words) => words.to_vec(),
        Storage::Local(words) => vec![0xdead; *words as usize],
    };
    let values = function.insts().iter().map(|inst| if let Code::Const(bits) = inst.code { bits } else { 0 }).collect();
    let mut lane = Lane { function, values, memories: function.memories().iter().map(memory).collect() };
    lane.block(&function.body);
    lane.memories.swap_remove(0)
}

impl Lane<'_> {
    fn all(&self, values: &[Value]) -> Vec<u64> {
        values.iter().map(|value| self.values[value.index()]).collect()
    }

    fn assign(&mut self, values: &[Value], bits: &[u64]) {
        values.iter().zip(bits).for_each(|(value, &bits)| self.values[value.index()] = bits);
    }

    /// Gives the jump that ends the block.
    fn block(&mut self, block: &Block) -> Option<(Label, Vec<u64>)> {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => self.values[value.index()] = self.inst(*value),
                Stmt::Region(region) => {
                    let (target, args) = match &region.flow {
                        Flow::If(condition, arms) => {
                            self.block(&arms[usize::from(self.values[condition.index()] == 0)])?
                        }
                        Flow::Scope(body) => self.block(body)?,
                        Flow::Loop { entry, body, .. } => {
                            let mut jump = (region.label, self.all(entry));
                            while jump.0 == region.label {
                                self.assign(&region.merged, &jump.1);
                                jump = self.block(body)?;
                            }
                            jump
                        }
                    };
                    if target != region.label {
                        return Some((target, args));
                    }
                    self.assign(&region.merged, &args);
                }
                Stmt::Call(_) | Stmt::Note(_) => unreachable!(),
            }
        }
        block.exit.map(|jump| (self.function[jump].target, self.all(&self.function[jump].args)))
    }

    fn inst(&mut self, value: Value) -> u64 {
        let [a, b, c, _] = self.function[value].args.map(|arg| self.values[arg.index()]);
        match self.function[value].code {
            Code::Op(op, kind) => op.eval(kind, [a, b, c]),
            Code::Lane => 0,
            Code::Lanes => 1,
            Code::Length(memory) => self.memories[memory.index()].len() as u64,
            Code::Load(memory, _) => self.memories[memory.index()].get(a as usize).map_or(0, |&word| word.into()),
            Code::Store(memory, _) => {
                if let Some(word) = self.memories[memory.index()].get_mut(a as usize).filter(|_| b != 0) {
                    *word = c as u32;
                }
                0
            }
            code => panic!("one lane cannot do {code:?}"),
        }
    }
}
