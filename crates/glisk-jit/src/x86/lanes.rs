//! How many lanes a batch should have.
//!
//! More registers for each value hide more latency. They also spill more, grow the code, and make more lanes wait
//! for the slowest.

use super::Isa;
use glisk_ir::{Block, Code, Flow, Function, Stmt, Storage};
use glisk_ops::Op;

/// Beyond this many machine instructions, more lanes cost more in compile time and in caches than they gain.
const MAX_CODE: usize = 200_000;
/// Beyond this many words, a batch's local arrays would crowd out the second-level cache.
const MAX_LOCAL_WORDS: u64 = 1 << 16;

/// Chooses for an optimised function.
pub fn choose_lanes(function: &Function, isa: Isa, max_lanes: u32) -> u32 {
    let mut survey = Survey { function, ready: vec![0; function.insts().len()], work: 0.0, latency: 0.0 };
    survey.turn(&function.body, 1.0);
    if crate::tune("SHOW", 0) == 1 { eprintln!("{}", survey.work / survey.latency); } // TUNE
    // One register's chain of dependent instructions keeps the processor this busy.
    let wanted = crate::tune("PARTS", if survey.work < 0.5 * survey.latency { 8 } else { 4 });
    let local = |storage: &Storage| if let Storage::Local(words) = storage { u64::from(*words) } else { 0 };
    let local_words = function.memories().iter().map(local).sum::<u64>() * u64::from(isa.lanes());
    let fits = |parts: &u32| {
        *parts as usize * function.insts().len() <= MAX_CODE
            && u64::from(*parts) * local_words <= MAX_LOCAL_WORDS
            && parts * isa.lanes() <= max_lanes.min(64)
    };
    [8, 4, 2].into_iter().filter(|&parts| parts <= wanted).find(fits).unwrap_or(1) * isa.lanes()
}

/// Adds up instructions and the cycles of their longest chains, taking each loop to turn a few times.
struct Survey<'f> {
    function: &'f Function,
    /// The cycle at which each value is ready, from the start of the innermost loop's turn.
    ready: Vec<u32>,
    work: f32,
    latency: f32,
}

impl Survey<'_> {
    fn turn(&mut self, body: &Block, weight: f32) {
        self.latency += weight * self.block(body, weight) as f32;
    }

    /// Gives the last cycle of the block.
    fn block(&mut self, block: &Block, weight: f32) -> u32 {
        let mut end = 0;
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => {
                    let inst = &self.function[*value];
                    let (cost, cycles) = match inst.code {
                        Code::Op(Op::Div | Op::Sqrt, _) | Code::Load(..) => (4.0, 14),
                        Code::Op(_, kind) if kind.is_float() => (1.0, 3),
                        _ => (1.0, 1),
                    };
                    let start = inst.operands().iter().map(|operand| self.ready[operand.index()]).max();
                    self.ready[value.index()] = start.unwrap_or(0) + cycles;
                    self.work += weight * cost;
                    end = end.max(self.ready[value.index()]);
                }
                Stmt::Region(region) => glisk_ir::with_stack(|| {
                    if let Flow::Loop { body, .. } = &region.flow {
                        return self.turn(body, (weight * 16.0).min(1e9));
                    }
                    end = region.blocks().iter().fold(end, |end, block| end.max(self.block(block, weight)));
                    region.merged.iter().for_each(|merged| self.ready[merged.index()] = end);
                }),
                Stmt::Call(_) | Stmt::Name(_) => {}
            }
        }
        end
    }
}
