//! The code for loads, stores and atomics. Every access is checked against its descriptor here, or masked by the
//! check that selection put before a gather: this is what keeps generated code inside its buffers.

use super::Isa;
use super::allocate::Allocator;
use super::assembler::{Address, FRAME, Operand, POOL, Real, asm};
use super::frame::{self, Descriptor};
use super::machine::{Action, Virtual, Words};
use super::opcode::Opcode;
use glisk_ir::Shape;
use glisk_sema::AtomicOp;
use iced_x86::Register::{self, EAX, ECX, EDX, K0, R9, R10, R10D, RAX, RDX};
use iced_x86::{Code, MemoryOperand};

/// The words that the last check has found.
const FOUND: Address = Address(R9, 0);

impl Allocator<'_> {
    pub fn memory(&mut self, action: Action, result: Virtual, operands: [Virtual; 4]) {
        match action {
            Action::Load(words) => self.load(words, result, operands[0]),
            Action::Store(words) => self.store(words, operands),
            Action::Gather { memory, is_pair, is_regular } => {
                self.gather(memory, is_pair, is_regular, result, operands)
            }
            Action::Scatter { memory, is_regular } => self.scatter(memory, is_regular, operands),
            Action::Atomic { memory, op, is_signed, locks } => {
                let [index, values, compares] = [0, 2, 3].map(|i| self.in_memory(operands[i]));
                let (olds, zero) = (self.home(result), self.take(self.class(result)));
                self.asm.load(zero, Address(FRAME, frame::ZEROS));
                self.asm.store(olds, zero);
                self.lanes_to_bits(operands[1]);
                self.each_lane(memory, index, |this| {
                    this.atomic(op, is_signed, locks, values.lane(RDX), compares.lane(RDX));
                    asm!(this.asm, Mov_rm32_r32, olds.lane(RDX), EAX);
                });
            }
            _ => unreachable!("{action:?} touches no memory"),
        }
        self.release(&operands);
    }

    /// Finds `count` words at the index in `eax`, and sets the flags to "above" if they are not all in range.
    fn check(&mut self, memory: Descriptor, count: u32) {
        let word = MemoryOperand::with_base_index_scale(R9, RAX, 4);
        asm!(self.asm, Mov_r64_rm64, R9, Address(FRAME, memory.pointer()));
        asm!(self.asm, Lea_r64_m, R9, Operand::Memory(word));
        asm!(self.asm, Lea_r64_m, R10, Address(RAX, count));
        asm!(self.asm, Cmp_r64_rm64, R10, Address(FRAME, memory.length()));
    }

    /// Finds `count` words, or else takes those behind the pointer at `fallback`.
    fn find(&mut self, words: Words, index: Address, count: u32, fallback: u32) {
        asm!(self.asm, Mov_r32_rm32, EAX, index);
        if words.offset != 0 {
            asm!(self.asm, Add_EAX_imm32, EAX, words.offset);
        }
        self.check(words.memory, count);
        asm!(self.asm, Cmova_r64_rm64, R9, Address(FRAME, fallback));
    }

    fn broadcast(&mut self, real: Real, from: Operand, is_pair: bool) {
        let isa = self.asm.isa;
        let code = match (from, is_pair) {
            (Operand::Register(_), _) => {
                isa.pick(Code::VEX_Vbroadcastss_ymm_xmm, Code::EVEX_Vbroadcastss_zmm_k1z_xmmm32)
            }
            (_, false) => isa.pick(Code::VEX_Vbroadcastss_ymm_m32, Code::EVEX_Vbroadcastss_zmm_k1z_xmmm32),
            (_, true) => isa.pick(Code::VEX_Vbroadcastsd_ymm_m64, Code::EVEX_Vbroadcastsd_zmm_k1z_xmmm64),
        };
        asm!(self.asm, (code), real.full(isa), from);
    }

    fn load(&mut self, words: Words, result: Virtual, index: Virtual) {
        let (isa, indices) = (self.asm.isa, self.in_memory(index));
        let real = self.result(result, &[index]);
        match words.shape {
            Shape::Lane => {
                self.find(words, indices, 1 + u32::from(words.is_pair), frame::ZEROS_POINTER);
                self.broadcast(real, FOUND.into(), words.is_pair);
            }
            Shape::Run => {
                self.find(words, indices, isa.lanes(), frame::ZEROS_POINTER);
                self.asm.load(real, FOUND);
            }
            Shape::Quad => {
                let first = isa.pick(Code::VEX_Vmovups_xmm_xmmm128, Code::EVEX_Vmovups_xmm_k1z_xmmm128);
                let insert = isa
                    .pick(Code::VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, Code::EVEX_Vinsertf32x4_zmm_k1z_zmm_xmmm128_imm8);
                for quad in 0..isa.lanes() / 4 {
                    self.find(words, indices.plus(16 * quad), 4, frame::ZEROS_POINTER);
                    match quad {
                        0 => asm!(self.asm, (first), real.quad(), FOUND),
                        _ => asm!(self.asm, (insert), real.full(isa), real.full(isa), FOUND, quad),
                    }
                }
            }
        }
    }

    fn store(&mut self, words: Words, [index, value, ..]: [Virtual; 4]) {
        let (isa, indices, real) = (self.asm.isa, self.in_memory(index), self.in_register(value));
        if words.shape == Shape::Run {
            self.find(words, indices, isa.lanes(), frame::SINK_POINTER);
            return self.asm.store(FOUND, real);
        }
        let extract = isa.pick(Code::VEX_Vextractf128_xmmm128_ymm_imm8, Code::EVEX_Vextractf32x4_xmmm128_k1z_zmm_imm8);
        for quad in 0..isa.lanes() / 4 {
            self.find(words, indices.plus(16 * quad), 4, frame::SINK_POINTER);
            asm!(self.asm, (extract), FOUND, real.full(isa), quad);
        }
    }

    /// Puts the first index in `eax`, and each lane's distance from it in `scratch`.
    fn distances(&mut self, index: Real, scratch: Real) {
        let isa = self.asm.isa;
        asm!(self.asm, (isa.pick(Code::VEX_Vmovd_rm32_xmm, Code::EVEX_Vmovd_rm32_xmm)), EAX, index.quad());
        self.broadcast(scratch, index.quad().into(), false);
        asm!(self.asm, (Opcode::Sub.code(isa)), scratch.full(isa), index.full(isa), scratch.full(isa));
    }

    fn jump_unless_zero(&mut self, real: Real, label: u32) {
        let vector = real.full(self.asm.isa);
        if self.asm.isa == Isa::Avx2 {
            asm!(self.asm, VEX_Vptest_ymm_ymmm256, vector, vector);
        } else {
            asm!(self.asm, EVEX_Vptestmd_kr_k1_zmm_zmmm512b32, K0, vector, vector);
            asm!(self.asm, VEX_Kortestw_kr_kr, K0, K0);
        }
        self.asm.jump_if(Code::Jne_rel32_64, label);
    }

    /// Finds a register's worth of words if the `distances` count up from 0 and all are in range.
    fn find_consecutive(&mut self, memory: Descriptor, distances: Real, otherwise: u32) {
        let (isa, vector) = (self.asm.isa, distances.full(self.asm.isa));
        asm!(self.asm, (Opcode::Xor.code(isa)), vector, vector, Address(POOL, 0));
        self.jump_unless_zero(distances, otherwise);
        self.check(memory, isa.lanes());
        self.asm.jump_if(Code::Ja_rel32_64, otherwise);
    }

    fn gather(&mut self, memory: Descriptor, is_pair: bool, is_regular: bool, result: Virtual, operands: [Virtual; 4]) {
        let (isa, [index, mask]) = (self.asm.isa, [0, 1].map(|i| self.in_register(operands[i])));
        let real = self.take(self.class(result));
        let [unequal, irregular, done] = [(); 3].map(|()| self.asm.new_label());
        if is_regular {
            self.distances(index, real);
            self.jump_unless_zero(real, unequal);
            self.check(memory, 1);
            asm!(self.asm, Cmova_r64_rm64, R9, Address(FRAME, frame::ZEROS_POINTER));
            self.broadcast(real, FOUND.into(), false);
            self.asm.jump(done);
            self.asm.bind(unequal);
            self.find_consecutive(memory, real, irregular);
            self.asm.load(real, FOUND);
            self.asm.jump(done);
            self.asm.bind(irregular);
        }
        let (vector, mask) = (real.full(isa), mask.full(isa));
        let words = Operand::Memory(MemoryOperand::with_base_index_scale(R9, index.full(isa), 4));
        asm!(self.asm, Mov_r64_rm64, R9, Address(FRAME, memory.pointer()));
        asm!(self.asm, (Opcode::Xor.code(isa)), vector, vector, vector);
        match (isa, is_pair) {
            (Isa::Avx2, false) => asm!(self.asm, VEX_Vpgatherdd_ymm_vm32y_ymm, vector, words, mask),
            (Isa::Avx2, true) => asm!(self.asm, VEX_Vpgatherqq_ymm_vm64y_ymm, vector, words, mask),
            (Isa::Avx512, false) => self.asm.encode(Code::EVEX_Vpgatherdd_zmm_k1_vm32z, &[vector.into(), words], mask),
            (Isa::Avx512, true) => self.asm.encode(Code::EVEX_Vpgatherqq_zmm_k1_vm64z, &[vector.into(), words], mask),
        }
        self.asm.bind(done);
        self.assign(real, result, true);
    }

    fn scatter(&mut self, memory: Descriptor, is_regular: bool, [index, mask, value, _]: [Virtual; 4]) {
        let [indices, values] = [index, value].map(|operand| self.in_memory(operand));
        let [irregular, done] = [(); 2].map(|()| self.asm.new_label());
        self.lanes_to_bits(mask);
        if is_regular {
            let (index, value, scratch) =
                (self.in_register(index), self.in_register(value), self.take(self.class(value)));
            asm!(self.asm, Cmp_rm32_imm32, ECX, (1 << self.asm.isa.lanes()) - 1u32);
            self.asm.jump_if(Code::Jne_rel32_64, irregular);
            self.distances(index, scratch);
            self.find_consecutive(memory, scratch, irregular);
            self.asm.store(FOUND, value);
            self.asm.jump(done);
            self.asm.bind(irregular);
        }
        self.each_lane(memory, indices, |this| {
            asm!(this.asm, Mov_r32_rm32, EAX, values.lane(RDX));
            asm!(this.asm, Mov_rm32_r32, FOUND, EAX);
        });
        self.asm.bind(done);
    }

    /// Puts a bit for each set lane in `ecx`.
    fn lanes_to_bits(&mut self, mask: Virtual) {
        let (isa, mask) = (self.asm.isa, self.in_register(mask));
        asm!(self.asm, (isa.pick(Code::VEX_Vmovmskps_r32_ymm, Code::VEX_Kmovw_r32_kr)), ECX, mask.full(isa));
    }

    /// Runs `body` for each lane in `ecx` whose word is in range, with the lane's number in `rdx`.
    fn each_lane(&mut self, memory: Descriptor, indices: Address, body: impl FnOnce(&mut Self)) {
        let [again, next, done] = [(); 3].map(|()| self.asm.new_label());
        asm!(self.asm, Test_rm32_r32, ECX, ECX);
        self.asm.jump_if(Code::Je_rel32_64, done);
        self.asm.bind(again);
        asm!(self.asm, Tzcnt_r32_rm32, EDX, ECX);
        asm!(self.asm, Mov_r32_rm32, EAX, indices.lane(RDX));
        self.check(memory, 1);
        self.asm.jump_if(Code::Ja_rel32_64, next);
        body(self);
        self.asm.bind(next);
        asm!(self.asm, VEX_Blsr_r32_rm32, ECX, ECX);
        self.asm.jump_if(Code::Jne_rel32_64, again);
        self.asm.bind(done);
    }

    /// Changes the word that was found, and leaves the old one in `eax`.
    fn atomic(&mut self, op: AtomicOp, is_signed: bool, locks: bool, value: Operand, compare: Operand) {
        const NEW: Register = R10D;
        let (retry, asm) = (self.asm.new_label(), &mut self.asm);
        asm!(asm, Mov_r32_rm32, EAX, FOUND);
        asm.bind(retry);
        asm!(asm, Mov_r32_rm32, NEW, EAX);
        let (test, change) = match op {
            AtomicOp::Add => (None, Code::Add_r32_rm32),
            AtomicOp::Subtract => (None, Code::Sub_r32_rm32),
            AtomicOp::And => (None, Code::And_r32_rm32),
            AtomicOp::Or => (None, Code::Or_r32_rm32),
            AtomicOp::Xor => (None, Code::Xor_r32_rm32),
            AtomicOp::Exchange => (None, Code::Mov_r32_rm32),
            AtomicOp::CompareSwap => (Some(compare), Code::Cmove_r32_rm32),
            AtomicOp::Min => (Some(value), if is_signed { Code::Cmovg_r32_rm32 } else { Code::Cmova_r32_rm32 }),
            AtomicOp::Max => (Some(value), if is_signed { Code::Cmovl_r32_rm32 } else { Code::Cmovb_r32_rm32 }),
        };
        test.inspect(|&operand| asm!(asm, Cmp_r32_rm32, EAX, operand));
        asm!(asm, (change), NEW, value);
        if locks {
            asm.lock();
            asm!(asm, Cmpxchg_rm32_r32, FOUND, NEW);
            asm.jump_if(Code::Jne_rel32_64, retry);
        } else {
            asm!(asm, Mov_rm32_r32, FOUND, NEW);
        }
    }
}
