//! Loads at each lane's own index.

use super::FOUND;
use crate::x86::Isa;
use crate::x86::allocate::Allocator;
use crate::x86::assembler::{Address, Assembler, FRAME, Operand, Real, asm};
use crate::x86::frame::{self, Descriptor};
use crate::x86::machine::{Virtual, Words};
use crate::x86::opcode::Opcode;
use iced_x86::Register::{EAX, R9, R10, RAX};
use iced_x86::{Code, MemoryOperand};

impl Allocator<'_> {
    pub(super) fn broadcast(&mut self, words: Words, is_pair: bool, result: Virtual, index: Virtual) {
        let (index, real, asm) = (self.in_memory(index), self.result(result, &[index]), &mut self.asm);
        let code = match is_pair {
            false => asm.isa.pick(Code::VEX_Vbroadcastss_ymm_m32, Code::EVEX_Vbroadcastss_zmm_k1z_xmmm32),
            true => asm.isa.pick(Code::VEX_Vbroadcastsd_ymm_m64, Code::EVEX_Vbroadcastsd_zmm_k1z_xmmm64),
        };
        asm!(asm, Mov_r32_rm32, EAX, index);
        if words.offset != 0 {
            asm!(asm, Add_EAX_imm32, EAX, words.offset);
        }
        asm!(asm, Cmp_r32_rm32, EAX, Address(FRAME, words.memory.limit(is_pair)));
        asm.either(
            Code::Jae_rel32_64,
            move |asm| asm.load(real, Address(FRAME, frame::ZEROS)),
            |asm| {
                asm.point_at(words.memory);
                asm!(
                    asm,
                    (code),
                    real.full(asm.isa),
                    Operand::Memory(MemoryOperand::with_base_index_scale(R9, RAX, 4))
                );
            },
        );
    }

    pub(super) fn gather(&mut self, memory: Descriptor, is_pair: bool, result: Virtual, operands: [Virtual; 4]) {
        let [index, mask] = [0, 1].map(|i| self.in_register(operands[i]));
        let real = self.take(self.class(result));
        self.asm.gather(memory, is_pair, real, index, mask);
        self.assign(real, result, true);
    }

    pub(super) fn locate(&mut self, memory: Descriptor, result: Virtual, [index, near, ..]: [Virtual; 4]) {
        let (index, located) = (self.in_register(index), self.home(result));
        self.lanes_to_bits(near);
        let asm = &mut self.asm;
        asm.first_lane(index);
        asm.point_at(memory);
        asm!(asm, Lea_r64_m, R9, Operand::Memory(MemoryOperand::with_base_index_scale(R9, RAX, 4)));
        asm!(asm, Mov_rm64_r64, located, R9);
        asm!(asm, Mov_r64_rm64, R10, Address(FRAME, memory.length()));
        asm!(asm, Sub_r64_rm64, R10, RAX);
        asm.compare_with_all_lanes();
        asm!(asm, Cmovne_r64_rm64, R10, Address(FRAME, frame::ZEROS));
        asm!(asm, Mov_rm64_r64, located.plus(8), R10);
    }

    pub(super) fn window(&mut self, words: Words, width: u32, result: Virtual, operands: [Virtual; 4]) {
        let [located, index, distances, offset] = operands;
        let (isa, located, index, offset) =
            (self.asm.isa, self.home(located), self.in_memory(index), self.home(offset));
        let distances = self.in_register(distances);
        let registers @ [real, sum, mask] = self.take_for_gather(result);
        let scattered = move |asm: &mut Assembler| {
            asm.load(sum, index);
            asm.gather_past(words.memory, offset, registers);
        };
        asm!(self.asm, Cmp_rm64_imm32, located.plus(8), words.offset + width * isa.lanes());
        self.asm.either(Code::Jl_rel32_64, scattered, |asm| {
            asm!(asm, Mov_r64_rm64, R9, located);
            asm.permute(real, distances, FOUND.plus(4 * words.offset), width, [sum, mask]);
        });
        self.assign(real, result, true);
    }

    pub(super) fn row(
        &mut self,
        words: Words,
        position: u8,
        result: Virtual,
        [located, index, offsets, _]: [Virtual; 4],
    ) {
        let (isa, located, index, offsets) =
            (self.asm.isa, self.home(located), self.in_memory(index), self.home(offsets));
        let registers @ [real, sum, _] = self.take_for_gather(result);
        let scattered = move |asm: &mut Assembler| {
            asm!(asm, (Opcode::Swizzle.code(isa)), sum.full(isa), index, u32::from(position * 0b01_01_01_01));
            asm.gather_past(words.memory, offsets, registers);
        };
        asm!(self.asm, Cmp_rm64_imm32, located.plus(8), 1u32);
        self.asm.either(Code::Jl_rel32_64, scattered, |asm| {
            let four = MemoryOperand::with_base_index_scale_displ_size(R9, RAX, 4, (4 * words.offset).into(), 1);
            asm.point_at(words.memory);
            for quad in 0..isa.lanes() / 4 {
                asm!(asm, Mov_r32_rm32, EAX, index.plus(16 * quad + 4 * u32::from(position)));
                asm.load_quad(real, quad, Operand::Memory(four));
            }
        });
        self.assign(real, result, true);
    }

    /// Registers for a result, for indices and for a mask.
    fn take_for_gather(&mut self, result: Virtual) -> [Real; 3] {
        let vectors = self.class(result);
        [vectors, vectors, self.asm.isa.pick(vectors, Self::MASKS)].map(|class| self.take(class))
    }
}

impl Assembler {
    /// Gathers at the indices plus `offsets`, and checks each lane.
    fn gather_past(&mut self, memory: Descriptor, offsets: Address, [result, indices, mask]: [Real; 3]) {
        asm!(self, (Opcode::Add.code(self.isa)), indices.full(self.isa), indices.full(self.isa), offsets);
        self.below(mask, indices, Address(FRAME, memory.limit(false)), result);
        self.gather(memory, false, result, indices, mask);
    }

    /// Puts a vector's first word in `eax`.
    pub(super) fn first_lane(&mut self, vector: Real) {
        asm!(self, (self.isa.pick(Code::VEX_Vmovd_rm32_xmm, Code::EVEX_Vmovd_rm32_xmm)), EAX, vector.quad());
    }

    /// Picks each lane's word from `width` registers' worth, which is 1 or 2.
    fn permute(&mut self, result: Real, indices: Real, words: Address, width: u32, scratch: [Real; 2]) {
        let (isa, more) = (self.isa, words.plus(self.isa.bytes()));
        let [to, indices, upper, is_upper] = [result, indices, scratch[0], scratch[1]].map(|real| real.full(isa));
        if (isa, width) == (Isa::Avx512, 2) {
            self.load(result, words);
            return asm!(self, EVEX_Vpermt2ps_zmm_k1z_zmm_zmmm512b32, to, indices, more);
        }
        asm!(self, (Opcode::Permute.code(isa)), to, indices, words);
        if width == 2 {
            asm!(self, (Opcode::Permute.code(isa)), upper, indices, more);
            asm!(self, (Opcode::ShiftLeftBy.code(isa)), is_upper, indices, 28u32);
            asm!(self, (Opcode::BlendF32.code(isa)), to, to, upper, is_upper);
        }
    }

    /// The mask of unsigned `index < limit`, for a limit below 2^31.
    fn below(&mut self, mask: Real, index: Real, limit: Address, scratch: Real) {
        let (isa, [mask, index, other]) = (self.isa, [mask, index, scratch].map(|real| real.full(self.isa)));
        if isa == Isa::Avx512 {
            return asm!(self, (Opcode::CompareUnsigned.code(isa)), mask, index, limit, 1u32);
        }
        self.load(scratch, limit);
        asm!(self, (Opcode::MinUnsigned.code(isa)), mask, index, other);
        asm!(self, (Opcode::Greater.code(isa)), mask, other, mask);
    }

    /// Destroys the mask.
    fn gather(&mut self, memory: Descriptor, is_pair: bool, result: Real, index: Real, mask: Real) {
        let (isa, [result, index, mask]) = (self.isa, [result, index, mask].map(|real| real.full(self.isa)));
        let words = Operand::Memory(MemoryOperand::with_base_index_scale(R9, index, 4));
        self.point_at(memory);
        asm!(self, (Opcode::Xor.code(isa)), result, result, result);
        match (isa, is_pair) {
            (Isa::Avx2, false) => asm!(self, VEX_Vpgatherdd_ymm_vm32y_ymm, result, words, mask),
            (Isa::Avx2, true) => asm!(self, VEX_Vpgatherqq_ymm_vm64y_ymm, result, words, mask),
            (Isa::Avx512, false) => self.encode(Code::EVEX_Vpgatherdd_zmm_k1_vm32z, &[result.into(), words], mask),
            (Isa::Avx512, true) => self.encode(Code::EVEX_Vpgatherqq_zmm_k1_vm64z, &[result.into(), words], mask),
        }
    }
}
