//! The code for loads, stores and atomics. Every access is checked against its descriptor here, or masked by the
//! check that selection put before a gather, a scatter or an atomic: this is what keeps generated code inside its
//! buffers.

mod atomic;
mod gather;
mod runs;
mod scatter;

use super::allocate::Allocator;
use super::assembler::{Address, Assembler, FRAME, asm};
use super::frame::Descriptor;
use super::machine::{Action, Virtual};
use iced_x86::Code;
use iced_x86::Register::{ECX, R9};

/// The words that the last check has found.
const FOUND: Address = Address(R9, 0);

impl Allocator<'_> {
    pub fn memory(&mut self, action: Action, result: Virtual, operands: [Virtual; 4]) {
        match action {
            Action::Broadcast { words, is_pair } => self.broadcast(words, is_pair, result, operands[0]),
            Action::Find { words, shape, span, is_store } => {
                self.find(words, shape, span, is_store, result, operands[0])
            }
            Action::FindFixed(memory) => self.find_fixed(memory, result),
            Action::Load(shape, offset) => self.load(shape, offset, result, operands[0]),
            Action::Store(shape, offset) => self.store(shape, offset, operands),
            Action::Gather { memory, is_pair } => self.gather(memory, is_pair, result, operands),
            Action::Locate(memory) => self.locate(memory, result, operands),
            Action::Window(words, width) => self.window(words, width, result, operands),
            Action::Row(words, position) => self.row(words, position, result, operands),
            Action::Scatter { memory, is_regular, unrolls } => self.scatter(memory, is_regular, unrolls, operands),
            Action::Atomic(memory, atomic) => self.atomic(memory, atomic, result, operands),
            _ => unreachable!("{action:?} touches no memory"),
        }
        self.release(&operands);
    }

    /// Puts a bit for each set lane in `ecx`.
    fn lanes_to_bits(&mut self, mask: Virtual) {
        let (isa, mask) = (self.asm.isa, self.in_register(mask));
        asm!(self.asm, (isa.pick(Code::VEX_Vmovmskps_r32_ymm, Code::VEX_Kmovw_r32_kr)), ECX, mask.full(isa));
    }
}

impl Assembler {
    /// Makes [`FOUND`] the first word of a memory.
    fn point_at(&mut self, memory: Descriptor) {
        asm!(self, Mov_r64_rm64, R9, Address(FRAME, memory.pointer()));
    }

    /// Sets the flags to "equal" if `ecx` has every lane.
    fn compare_with_all_lanes(&mut self) {
        asm!(self, Cmp_rm32_imm32, ECX, (1 << self.isa.lanes()) - 1u32);
    }
}
