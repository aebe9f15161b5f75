//! How many lanes a batch should have.
//!
//! More registers for each value hide more latency. They also spill more, grow the code, and make more lanes wait
//! for the slowest. Over real shaders four is best on average, whatever their register pressure.

use super::Isa;
use glisk_ir::{Code, Function, Storage};
use glisk_ops::{Kind, Op};

/// Beyond this many machine instructions, more lanes cost more in compile time and in caches than they gain.
const MAX_CODE: usize = 200_000;
/// Beyond this many words, a batch's local arrays would crowd out the second-level cache.
const MAX_LOCAL_WORDS: u64 = 1 << 16;

/// Chooses for an optimised function.
pub fn choose_lanes(function: &Function, isa: Isa, max_lanes: u32) -> u32 {
    let local = |storage: &Storage| if let Storage::Local(words) = storage { u64::from(*words) } else { 0 };
    let local_words = function.memories().iter().map(local).sum::<u64>() * u64::from(isa.lanes());
    // A double takes two registers a part, which hides as much latency as two parts would.
    let count = |kind| function.insts().iter().filter(|inst| inst.code == Code::Op(Op::Mul, kind)).count();
    let most = if isa == Isa::Avx2 && 8 * count(Kind::Double) > count(Kind::Float) { 2 } else { 4 };
    let fits = |&parts: &u32| {
        parts <= most
            && parts as usize * function.insts().len() <= MAX_CODE
            && u64::from(parts) * local_words <= MAX_LOCAL_WORDS
            && parts * isa.lanes() <= max_lanes
    };
    [4, 2].into_iter().find(fits).unwrap_or(1) * isa.lanes()
}
