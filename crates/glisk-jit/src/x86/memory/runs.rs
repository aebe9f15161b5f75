//! Words that lie side by side: a run for the whole batch, or four for each quad.

use super::FOUND;
use crate::x86::allocate::Allocator;
use crate::x86::assembler::{Address, Assembler, FRAME, Operand, Real, asm};
use crate::x86::frame::{self, Descriptor};
use crate::x86::machine::{Virtual, Words};
use glisk_ir::Shape;
use iced_x86::Register::{EAX, R9, R10, R11, RAX, RDX};
use iced_x86::{Code, MemoryOperand};

impl Allocator<'_> {
    pub(super) fn find(
        &mut self,
        words: Words,
        shape: Shape,
        span: u32,
        is_store: bool,
        result: Virtual,
        index: Virtual,
    ) {
        let (indices, found, asm) = (self.in_memory(index), self.home(result), &mut self.asm);
        let fallback = Address(FRAME, if is_store { frame::SINK_POINTER } else { frame::ZEROS_POINTER });
        asm.point_at(words.memory);
        // The last index that is in range, which is negative if the memory is too short.
        asm!(asm, Mov_r64_rm64, R10, Address(FRAME, words.memory.length()));
        asm!(asm, Sub_rm64_imm32, R10, self.machine.spans[span as usize]);
        asm!(asm, Mov_r64_rm64, RDX, fallback);
        for quad in 0..if shape == Shape::Quad { asm.isa.lanes() / 4 } else { 1 } {
            asm!(asm, Mov_r32_rm32, EAX, indices.plus(16 * quad));
            if words.offset != 0 {
                asm!(asm, Add_EAX_imm32, EAX, words.offset);
            }
            asm!(asm, Lea_r64_m, R11, Operand::Memory(MemoryOperand::with_base_index_scale(R9, RAX, 4)));
            asm!(asm, Cmp_r64_rm64, RAX, R10);
            asm!(asm, Cmovg_r64_rm64, R11, RDX);
            asm!(asm, Mov_rm64_r64, found.plus(8 * quad), R11);
        }
    }

    pub(super) fn find_fixed(&mut self, memory: Descriptor, result: Virtual) {
        let found = self.home(result);
        self.asm.point_at(memory);
        asm!(self.asm, Mov_rm64_r64, found, R9);
    }

    /// The words at `offset` from what was found for one quad, or for the batch.
    fn found(&mut self, found: Address, quad: u32, offset: u32) -> Address {
        asm!(self.asm, Mov_r64_rm64, R9, found.plus(8 * quad));
        FOUND.plus(4 * offset)
    }

    pub(super) fn load(&mut self, shape: Shape, offset: u32, result: Virtual, found: Virtual) {
        let (isa, addresses) = (self.asm.isa, self.home(found));
        let (real, words) = (self.result(result, &[found]), self.found(addresses, 0, offset));
        if shape == Shape::Run {
            return self.asm.load(real, words);
        }
        self.asm.load_quad(real, 0, words.into());
        for quad in 1..isa.lanes() / 4 {
            let words = self.found(addresses, quad, offset);
            self.asm.load_quad(real, quad, words.into());
        }
    }

    pub(super) fn store(&mut self, shape: Shape, offset: u32, [found, value, ..]: [Virtual; 4]) {
        let (isa, addresses, real) = (self.asm.isa, self.home(found), self.in_register(value));
        if shape == Shape::Run {
            let words = self.found(addresses, 0, offset);
            return self.asm.store(words, real);
        }
        let extract = isa.pick(Code::VEX_Vextractf128_xmmm128_ymm_imm8, Code::EVEX_Vextractf32x4_xmmm128_k1z_zmm_imm8);
        for quad in 0..isa.lanes() / 4 {
            let words = self.found(addresses, quad, offset);
            asm!(self.asm, (extract), words, real.full(isa), quad);
        }
    }
}

impl Assembler {
    /// Loads four words into one quad of a register. Quad 0 comes first, and clears the rest.
    pub(super) fn load_quad(&mut self, real: Real, quad: u32, words: Operand) {
        let isa = self.isa;
        if quad == 0 {
            let first = isa.pick(Code::VEX_Vmovups_xmm_xmmm128, Code::EVEX_Vmovups_xmm_k1z_xmmm128);
            return asm!(self, (first), real.quad(), words);
        }
        let insert =
            isa.pick(Code::VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, Code::EVEX_Vinsertf32x4_zmm_k1z_zmm_xmmm128_imm8);
        asm!(self, (insert), real.full(isa), real.full(isa), words, quad);
    }
}
