//! Stores at each lane's own index, which go one lane at a time unless they are consecutive.

use super::FOUND;
use crate::x86::Isa;
use crate::x86::allocate::Allocator;
use crate::x86::assembler::{Address, Assembler, FRAME, Operand, POOL, Real, asm};
use crate::x86::frame::Descriptor;
use crate::x86::machine::Virtual;
use crate::x86::opcode::Opcode;
use iced_x86::Register::{EAX, ECX, EDX, K0, R9, R11, R11D, RAX, RDX};
use iced_x86::{Code, MemoryOperand};

/// The word whose index is in `r11`.
pub(super) fn lane_word() -> Operand {
    Operand::Memory(MemoryOperand::with_base_index_scale(R9, R11, 4))
}

/// Which lane of a register scalar code is working on.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    At(u32),
    InRdx,
}

impl Lane {
    pub fn of(self, vector: Address) -> Operand {
        if let Lane::At(lane) = self { vector.plus(4 * lane).into() } else { vector.lane(RDX) }
    }
}

impl Allocator<'_> {
    pub(super) fn scatter(&mut self, memory: Descriptor, is_regular: bool, unrolls: bool, operands: [Virtual; 4]) {
        let [index, mask, value, _] = operands;
        let [indices, values] = [index, value].map(|operand| self.in_memory(operand));
        let [irregular, done] = [(); 2].map(|()| self.asm.new_label());
        self.lanes_to_bits(mask);
        self.asm.point_at(memory);
        if is_regular {
            let (index, value, scratch) =
                (self.in_register(index), self.in_register(value), self.take(self.class(value)));
            self.asm.store_if_consecutive(memory, index, value, scratch, irregular);
            self.asm.jump(done);
            self.asm.bind(irregular);
        }
        self.asm.each_lane(unrolls, |asm, lane| {
            asm!(asm, Mov_r32_rm32, R11D, lane.of(indices));
            asm!(asm, Mov_r32_rm32, EAX, lane.of(values));
            asm!(asm, Mov_rm32_r32, lane_word(), EAX);
        });
        self.asm.bind(done);
    }
}

impl Assembler {
    /// Stores a whole register if `ecx` has every lane, and the indices count up and are all in range.
    fn store_if_consecutive(&mut self, memory: Descriptor, index: Real, value: Real, scratch: Real, otherwise: u32) {
        let (isa, vector) = (self.isa, scratch.full(self.isa));
        self.compare_with_all_lanes();
        self.jump_if(Code::Jne_rel32_64, otherwise);
        let spread = isa.pick(Code::VEX_Vbroadcastss_ymm_xmm, Code::EVEX_Vbroadcastss_zmm_k1z_xmmm32);
        asm!(self, (spread), vector, index.quad());
        asm!(self, (Opcode::Sub.code(isa)), vector, index.full(isa), vector);
        asm!(self, (Opcode::Xor.code(isa)), vector, vector, Address(POOL, 0));
        if isa == Isa::Avx2 {
            asm!(self, VEX_Vptest_ymm_ymmm256, vector, vector);
        } else {
            asm!(self, EVEX_Vptestmd_kr_k1_zmm_zmmm512b32, K0, vector, vector);
            asm!(self, VEX_Kortestw_kr_kr, K0, K0);
        }
        self.jump_if(Code::Jne_rel32_64, otherwise);
        self.first_lane(index);
        asm!(self, Lea_r64_m, R11, Address(RAX, isa.lanes()));
        asm!(self, Cmp_r64_rm64, R11, Address(FRAME, memory.length()));
        self.jump_if(Code::Ja_rel32_64, otherwise);
        asm!(self, Lea_r64_m, R9, Operand::Memory(MemoryOperand::with_base_index_scale(R9, RAX, 4)));
        self.store(FOUND, value);
    }

    /// Runs `body` for each lane in `ecx`. If it `unrolls`, a full mask takes a path with no loop.
    pub(super) fn each_lane(&mut self, unrolls: bool, body: impl Fn(&mut Self, Lane)) {
        let [some, again, done] = [(); 3].map(|()| self.new_label());
        if unrolls {
            self.compare_with_all_lanes();
            self.jump_if(Code::Jne_rel32_64, some);
            (0..self.isa.lanes()).for_each(|lane| body(self, Lane::At(lane)));
            self.jump(done);
        }
        self.bind(some);
        asm!(self, Test_rm32_r32, ECX, ECX);
        self.jump_if(Code::Je_rel32_64, done);
        self.bind(again);
        asm!(self, Tzcnt_r32_rm32, EDX, ECX);
        body(self, Lane::InRdx);
        asm!(self, VEX_Blsr_r32_rm32, ECX, ECX);
        self.jump_if(Code::Jne_rel32_64, again);
        self.bind(done);
    }
}
