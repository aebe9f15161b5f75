//! Atomics, one lane after another. Selection has taken the lanes that are out of range from the mask.

use super::scatter::{Lane, lane_word};
use crate::x86::allocate::Allocator;
use crate::x86::assembler::{Address, Assembler, FRAME, asm};
use crate::x86::frame::{self, Descriptor};
use crate::x86::machine::{Atomic, Virtual};
use glisk_sema::AtomicOp;
use iced_x86::Code;
use iced_x86::Register::{self, EAX, ECX, EDX, R10D, R11D};

/// What the word is to become. What it was is in `eax`.
const NEW: Register = R10D;

/// An atomic with its vectors, which are in memory.
#[derive(Clone, Copy)]
struct Update {
    atomic: Atomic,
    indices: Address,
    values: Address,
    compares: Address,
    /// Where the old words go, if anything reads them.
    olds: Option<Address>,
}

impl Allocator<'_> {
    pub(super) fn atomic(&mut self, memory: Descriptor, atomic: Atomic, result: Virtual, operands: [Virtual; 4]) {
        let [indices, values, compares] = [0, 2, 3].map(|i| self.in_memory(operands[i]));
        let olds = (!self.is_dead(result)).then(|| {
            let (olds, zero) = (self.home(result), self.take(self.class(result)));
            self.asm.load(zero, Address(FRAME, frame::ZEROS));
            self.asm.store(olds, zero);
            olds
        });
        let update = Update { atomic, indices, values, compares, olds };
        self.lanes_to_bits(operands[1]);
        self.asm.point_at(memory);
        if !atomic.is_uniform {
            return self.asm.each_lane(!atomic.locks, |asm, lane| update.one_lane(asm, lane));
        }
        // All lanes change the word in a register, so that a counter costs one lock and not one for each.
        let (lanes, done) = (self.new_slot(self.at), self.asm.new_label());
        asm!(self.asm, Test_rm32_r32, ECX, ECX);
        self.asm.jump_if(Code::Je_rel32_64, done);
        asm!(self.asm, Mov_rm32_r32, lanes, ECX);
        asm!(self.asm, Tzcnt_r32_rm32, EDX, ECX);
        update.exchange(&mut self.asm, Lane::InRdx, |asm| {
            asm!(asm, Mov_r32_rm32, ECX, lanes);
            asm.each_lane(true, |asm, lane| update.change(asm, lane));
        });
        self.asm.bind(done);
    }
}

impl Update {
    fn one_lane(self, asm: &mut Assembler, lane: Lane) {
        if (self.atomic.op, self.olds) != (AtomicOp::Add, None) {
            return self.exchange(asm, lane, |asm| self.change(asm, lane));
        }
        asm!(asm, Mov_r32_rm32, R11D, lane.of(self.indices));
        asm!(asm, Mov_r32_rm32, EAX, lane.of(self.values));
        if self.atomic.locks {
            asm.lock();
        }
        asm!(asm, Add_rm32_r32, lane_word(), EAX);
    }

    /// Replaces a lane's word with what `change` makes of it in [`NEW`].
    fn exchange(self, asm: &mut Assembler, lane: Lane, change: impl FnOnce(&mut Assembler)) {
        let retry = asm.new_label();
        asm!(asm, Mov_r32_rm32, R11D, lane.of(self.indices));
        asm!(asm, Mov_r32_rm32, EAX, lane_word());
        asm.bind(retry);
        asm!(asm, Mov_r32_rm32, NEW, EAX);
        change(asm);
        if self.atomic.locks {
            asm.lock();
            asm!(asm, Cmpxchg_rm32_r32, lane_word(), NEW);
            asm.jump_if(Code::Jne_rel32_64, retry);
        } else {
            asm!(asm, Mov_rm32_r32, lane_word(), NEW);
        }
    }

    fn change(self, asm: &mut Assembler, lane: Lane) {
        let (value, is_signed) = (lane.of(self.values), self.atomic.is_signed);
        let (test, change) = match self.atomic.op {
            AtomicOp::Add => (None, Code::Add_r32_rm32),
            AtomicOp::Subtract => (None, Code::Sub_r32_rm32),
            AtomicOp::And => (None, Code::And_r32_rm32),
            AtomicOp::Or => (None, Code::Or_r32_rm32),
            AtomicOp::Xor => (None, Code::Xor_r32_rm32),
            AtomicOp::Exchange => (None, Code::Mov_r32_rm32),
            AtomicOp::CompareSwap => (Some(lane.of(self.compares)), Code::Cmove_r32_rm32),
            AtomicOp::Min => (Some(value), if is_signed { Code::Cmovg_r32_rm32 } else { Code::Cmova_r32_rm32 }),
            AtomicOp::Max => (Some(value), if is_signed { Code::Cmovl_r32_rm32 } else { Code::Cmovb_r32_rm32 }),
        };
        self.olds.inspect(|&olds| asm!(asm, Mov_rm32_r32, lane.of(olds), NEW));
        test.inspect(|&operand| asm!(asm, Cmp_r32_rm32, NEW, operand));
        asm!(asm, (change), NEW, value);
    }
}
