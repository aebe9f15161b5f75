//! The x86-64 code generator.
//!
//! `select` turns each step of a plan into vector instructions, one for each register of the batch. `emit` walks
//! those once, while `allocate` keeps track of which virtual register is where.

mod allocate;
mod assembler;
mod edge;
mod emit;
#[cfg(feature = "emulator")]
mod emulator;
mod frame;
mod lanes;
mod liveness;
mod machine;
mod memory;
mod native;
mod opcode;
mod select;

pub use lanes::choose_lanes;
pub use native::{Batch, Native, State};

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Avx2,
    Avx512,
}

impl Isa {
    fn pick<T>(self, avx2: T, avx512: T) -> T {
        if self == Isa::Avx2 { avx2 } else { avx512 }
    }

    /// How many lanes a register holds.
    fn lanes(self) -> u32 {
        self.pick(8, 16)
    }

    /// The size of a vector register.
    fn bytes(self) -> u32 {
        4 * self.lanes()
    }
}
