//! The code for loads, stores and atomics. Every access is checked against its descriptor here, or masked by the
//! check that selection put before a gather, a scatter or an atomic: this is what keeps generated code inside its
//! buffers.

use super::Isa;
use super::allocate::Allocator;
use super::assembler::{Address, FRAME, Operand, POOL, Real, asm};
use super::frame::{self, Descriptor};
use super::machine::{Action, Virtual, Words};
use super::opcode::Opcode;
use glisk_ir::Shape;
use glisk_sema::AtomicOp;
use iced_x86::Register::{self, EAX, ECX, EDX, K0, R9, R10, R10D, R11, R11D, RAX, RDX};
use iced_x86::{Code, MemoryOperand};

/// The words that the last check has found.
const FOUND: Address = Address(R9, 0);

/// The word that [`Allocator::each_lane`] is at.
fn lane_word() -> Operand {
    Operand::Memory(MemoryOperand::with_base_index_scale(R9, R11, 4))
}

/// Which lane of a register scalar code is working on.
#[derive(Clone, Copy)]
enum Lane {
    At(u32),
    InRdx,
}

impl Lane {
    fn of(self, vector: Address) -> Operand {
        if let Lane::At(lane) = self { vector.plus(4 * lane).into() } else { vector.lane(RDX) }
    }
}

impl Allocator<'_> {
    pub fn memory(&mut self, action: Action, result: Virtual, operands: [Virtual; 4]) {
        match action {
            Action::Broadcast { words, is_pair } => {
                let (index, real) = (self.in_memory(operands[0]), self.result(result, &operands));
                self.find(words, index, 1 + u32::from(is_pair), frame::ZEROS_POINTER);
                self.broadcast(real, FOUND.into(), is_pair);
            }
            Action::Find { words, shape, span, is_store } => {
                let (indices, found) = (self.in_memory(operands[0]), self.home(result));
                let fallback = if is_store { frame::SINK_POINTER } else { frame::ZEROS_POINTER };
                for quad in 0..if shape == Shape::Quad { self.asm.isa.lanes() / 4 } else { 1 } {
                    self.find(words, indices.plus(16 * quad), self.machine.spans[span as usize], fallback);
                    asm!(self.asm, Mov_rm64_r64, found.plus(8 * quad), R9);
                }
            }
            Action::Load(shape, offset) => self.load(shape, offset, result, operands[0]),
            Action::Store(shape, offset) => self.store(shape, offset, operands),
            Action::Gather { memory, is_pair, is_regular } => {
                self.gather(memory, is_pair, is_regular, result, operands)
            }
            Action::Scatter { memory, is_regular, unrolls } => self.scatter(memory, is_regular, unrolls, operands),
            Action::Atomic { memory, op, is_signed, locks } => {
                let [index, values, compares] = [0, 2, 3].map(|i| self.in_memory(operands[i]));
                let olds = (!self.is_dead(result)).then(|| {
                    let (olds, zero) = (self.home(result), self.take(self.class(result)));
                    self.asm.load(zero, Address(FRAME, frame::ZEROS));
                    self.asm.store(olds, zero);
                    olds
                });
                self.lanes_to_bits(operands[1]);
                self.each_lane(memory, index, !locks, |this, lane| {
                    this.atomic(op, is_signed, locks, lane.of(values), lane.of(compares));
                    olds.inspect(|&olds| asm!(this.asm, Mov_rm32_r32, lane.of(olds), EAX));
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

    /// The words at `offset` from what was found for one quad, or for the batch.
    fn found(&mut self, found: Address, quad: u32, offset: u32) -> Address {
        asm!(self.asm, Mov_r64_rm64, R9, found.plus(8 * quad));
        FOUND.plus(4 * offset)
    }

    fn load(&mut self, shape: Shape, offset: u32, result: Virtual, found: Virtual) {
        let (isa, addresses) = (self.asm.isa, self.home(found));
        let (real, words) = (self.result(result, &[found]), self.found(addresses, 0, offset));
        if shape == Shape::Run {
            return self.asm.load(real, words);
        }
        asm!(
            self.asm,
            (isa.pick(Code::VEX_Vmovups_xmm_xmmm128, Code::EVEX_Vmovups_xmm_k1z_xmmm128)),
            real.quad(),
            words
        );
        let insert =
            isa.pick(Code::VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, Code::EVEX_Vinsertf32x4_zmm_k1z_zmm_xmmm128_imm8);
        for quad in 1..isa.lanes() / 4 {
            let words = self.found(addresses, quad, offset);
            asm!(self.asm, (insert), real.full(isa), real.full(isa), words, quad);
        }
    }

    fn store(&mut self, shape: Shape, offset: u32, [found, value, ..]: [Virtual; 4]) {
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
        let [scattered, irregular, done] = [(); 3].map(|()| self.asm.new_label());
        if is_regular {
            self.distances(index, real);
            self.find_consecutive(memory, real, scattered);
            self.asm.load(real, FOUND);
            self.asm.jump(done);
            self.asm.bind(scattered);
            self.distances(index, real);
            self.jump_unless_zero(real, irregular);
            self.check(memory, 1);
            asm!(self.asm, Cmova_r64_rm64, R9, Address(FRAME, frame::ZEROS_POINTER));
            self.broadcast(real, FOUND.into(), false);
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

    fn scatter(&mut self, memory: Descriptor, is_regular: bool, unrolls: bool, [index, mask, value, _]: [Virtual; 4]) {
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
        self.each_lane(memory, indices, unrolls, |this, lane| {
            asm!(this.asm, Mov_r32_rm32, EAX, lane.of(values));
            asm!(this.asm, Mov_rm32_r32, lane_word(), EAX);
        });
        self.asm.bind(done);
    }

    /// Puts a bit for each set lane in `ecx`.
    fn lanes_to_bits(&mut self, mask: Virtual) {
        let (isa, mask) = (self.asm.isa, self.in_register(mask));
        asm!(self.asm, (isa.pick(Code::VEX_Vmovmskps_r32_ymm, Code::VEX_Kmovw_r32_kr)), ECX, mask.full(isa));
    }

    /// Runs `body` on the [`lane_word`] of each lane in `ecx`, all of which are in range.
    fn each_lane(&mut self, memory: Descriptor, indices: Address, unrolls: bool, body: impl Fn(&mut Self, Lane)) {
        let ([some, again, done], lanes) = ([(); 3].map(|()| self.asm.new_label()), self.asm.isa.lanes());
        let run = |this: &mut Self, lane: Lane| {
            asm!(this.asm, Mov_r32_rm32, R11D, lane.of(indices));
            body(this, lane);
        };
        asm!(self.asm, Mov_r64_rm64, R9, Address(FRAME, memory.pointer()));
        if unrolls {
            asm!(self.asm, Cmp_rm32_imm32, ECX, (1 << lanes) - 1u32);
            self.asm.jump_if(Code::Jne_rel32_64, some);
            (0..lanes).for_each(|lane| run(self, Lane::At(lane)));
            self.asm.jump(done);
        }
        self.asm.bind(some);
        asm!(self.asm, Test_rm32_r32, ECX, ECX);
        self.asm.jump_if(Code::Je_rel32_64, done);
        self.asm.bind(again);
        asm!(self.asm, Tzcnt_r32_rm32, EDX, ECX);
        run(self, Lane::InRdx);
        asm!(self.asm, VEX_Blsr_r32_rm32, ECX, ECX);
        self.asm.jump_if(Code::Jne_rel32_64, again);
        self.asm.bind(done);
    }

    /// Changes the lane's word, and leaves the old one in `eax`.
    fn atomic(&mut self, op: AtomicOp, is_signed: bool, locks: bool, value: Operand, compare: Operand) {
        const NEW: Register = R10D;
        let (retry, asm) = (self.asm.new_label(), &mut self.asm);
        asm!(asm, Mov_r32_rm32, EAX, lane_word());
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
            asm!(asm, Cmpxchg_rm32_r32, lane_word(), NEW);
            asm.jump_if(Code::Jne_rel32_64, retry);
        } else {
            asm!(asm, Mov_rm32_r32, lane_word(), NEW);
        }
    }
}
