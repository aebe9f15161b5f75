//! Runs generated AVX-512 code on a processor without it, so that tests cover that back end everywhere.
//!
//! It decodes the very bytes that would be executed, and follows the pseudocode in Intel's manual.
#![expect(unsafe_code, reason = "it reads and writes what the generated code would")]

mod vector;

use iced_x86::{ConditionCode, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The words of a register of any class, or of a memory operand.
type Words = [u32; 16];

struct Processor {
    general: [u64; 16],
    vectors: [Words; 32],
    masks: [u32; 8],
    is_zero: bool,
    is_below: bool,
    is_less: bool,
}

/// # Safety
/// As for calling the code itself.
pub(super) unsafe fn call(entry: *const u8, frame: *mut u8, pool: *const u8, next: *const u8) -> u32 {
    // Registers start with junk, as real ones do.
    const JUNK: u32 = 0x7fc0_dead;
    let (general, vectors, masks) = ([u64::MAX / 3; 16], [[JUNK; 16]; 32], [JUNK & 0xffff; 8]);
    let mut cpu = Processor { general, vectors, masks, is_zero: false, is_below: false, is_less: false };
    for (register, pointer) in [(Register::RDI, frame.cast_const()), (Register::RSI, pool), (Register::RDX, next)] {
        cpu.general[register.number()] = pointer.expose_provenance() as u64;
    }
    let mut at = entry.expose_provenance() as u64;
    loop {
        // SAFETY: Code is followed by enough padding for the longest instruction.
        let bytes = unsafe { *std::ptr::with_exposed_provenance::<[u8; 15]>(at as usize) };
        let instruction = Decoder::with_ip(64, &bytes, at, DecoderOptions::NONE).decode();
        at = match instruction.mnemonic() {
            Mnemonic::Ret => return cpu.general[0] as u32,
            Mnemonic::Jmp if instruction.op0_kind() == OpKind::Register => cpu.scalar(&instruction, 0),
            _ if instruction.op0_kind() == OpKind::NearBranch64 && cpu.holds(&instruction) => {
                instruction.near_branch64()
            }
            _ => {
                cpu.execute(&instruction);
                instruction.next_ip()
            }
        };
    }
}

fn word_at(address: u64) -> &'static AtomicU32 {
    assert!(address.is_multiple_of(4), "generated code makes only aligned accesses");
    // SAFETY: The caller of `call` vouches for every address that the code uses.
    unsafe { AtomicU32::from_ptr(std::ptr::with_exposed_provenance_mut(address as usize)) }
}

fn narrow(value: u64) -> Words {
    let mut words = [0; 16];
    (words[0], words[1]) = (value as u32, (value >> 32) as u32);
    words
}

impl Processor {
    fn holds(&self, instruction: &Instruction) -> bool {
        match instruction.condition_code() {
            ConditionCode::None => true,
            ConditionCode::e => self.is_zero,
            ConditionCode::ne => !self.is_zero,
            ConditionCode::a => !self.is_below && !self.is_zero,
            ConditionCode::ae => !self.is_below,
            ConditionCode::b => self.is_below,
            ConditionCode::g => !self.is_less && !self.is_zero,
            ConditionCode::l => self.is_less,
            other => panic!("the emulator lacks the condition {other:?}"),
        }
    }

    /// The address of the memory operand. `index` stands for a vector index register.
    fn address(&self, instruction: &Instruction, index: u64) -> u64 {
        let value = |register: Register| match register {
            Register::None => 0,
            _ if register.is_gpr64() => self.general[register.number()],
            _ => index,
        };
        let scaled = value(instruction.memory_index()).wrapping_mul(instruction.memory_index_scale().into());
        value(instruction.memory_base()).wrapping_add(scaled).wrapping_add(instruction.memory_displacement64())
    }

    /// An operand, extended with zeros.
    fn read(&self, instruction: &Instruction, operand: u32) -> Words {
        let (register, size) = (instruction.op_register(operand), instruction.memory_size().size());
        let (words, size) = match instruction.op_kind(operand) {
            OpKind::Register if register.is_gpr() => (narrow(self.general[register.number()]), register.size()),
            OpKind::Register if register.is_k() => (narrow(self.masks[register.number()].into()), 4),
            OpKind::Register => (self.vectors[register.number()], register.size()),
            OpKind::Memory if size == 2 => {
                (narrow((word_at(self.address(instruction, 0)).load(Relaxed) & 0xffff).into()), 4)
            }
            OpKind::Memory => {
                let word = |i: usize| word_at(self.address(instruction, 0) + 4 * i as u64).load(Relaxed);
                (std::array::from_fn(|i| if 4 * i < size { word(i) } else { 0 }), size)
            }
            _ => (narrow(instruction.immediate(operand)), 4),
        };
        std::array::from_fn(|i| if 4 * i < size { words[i] } else { 0 })
    }

    fn scalar(&self, instruction: &Instruction, operand: u32) -> u64 {
        let words = self.read(instruction, operand);
        u64::from(words[0]) | u64::from(words[1]) << 32
    }

    /// Writes the first operand. The rest of a register becomes zero.
    fn write(&mut self, instruction: &Instruction, words: Words) {
        let register = instruction.op0_register();
        let cut: Words = std::array::from_fn(|i| if 4 * i < register.size() { words[i] } else { 0 });
        match instruction.op0_kind() {
            OpKind::Register if register.is_gpr() => {
                self.general[register.number()] = u64::from(cut[0]) | u64::from(cut[1]) << 32
            }
            OpKind::Register if register.is_k() => self.masks[register.number()] = words[0] & 0xffff,
            OpKind::Register => self.vectors[register.number()] = cut,
            _ => {
                let (address, size) = (self.address(instruction, 0), instruction.memory_size().size());
                let kept = if size == 2 { word_at(address).load(Relaxed) & !0xffff } else { 0 };
                (0..size.div_ceil(4)).for_each(|i| word_at(address + 4 * i as u64).store(words[i] | kept, Relaxed));
            }
        }
    }

    fn execute(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        let operand = |i| self.scalar(instruction, i);
        let last = instruction.op_count().saturating_sub(1);
        let (result, sets_zero) = match instruction.mnemonic() {
            Vzeroupper => return self.vectors[..16].iter_mut().for_each(|vector| vector[4..].fill(0)),
            Je | Jne | Ja | Jae | Jl | Nop => return,
            Cmp => {
                let (a, b) = (operand(0), operand(1));
                let is_wide = instruction.op0_register().is_gpr64() || instruction.memory_size().size() == 8;
                let is_less = if is_wide { (a as i64) < (b as i64) } else { (a as i32) < (b as i32) };
                return (self.is_zero, self.is_below, self.is_less) = (a == b, a < b, is_less);
            }
            Test => return self.is_zero = operand(0) & operand(1) == 0,
            Kortestw => return self.is_zero = operand(0) | operand(1) == 0,
            Cmpxchg => {
                let (word, expected) = (word_at(self.address(instruction, 0)), self.general[0] as u32);
                let outcome = word.compare_exchange(expected, operand(1) as u32, Relaxed, Relaxed);
                return (self.is_zero, self.general[0]) = (outcome.is_ok(), outcome.unwrap_or_else(|old| old).into());
            }
            Lea => (self.address(instruction, 0), false),
            Mov | Kmovw | Vmovd => (operand(1), false),
            Cmova | Cmovb | Cmove | Cmovne | Cmovg | Cmovl => (operand(u32::from(self.holds(instruction))), false),
            Add => (operand(0).wrapping_add(operand(1)), true),
            Sub => (operand(0).wrapping_sub(operand(1)), true),
            Dec => (operand(0).wrapping_sub(1), true),
            And | Kandw => (operand(last - 1) & operand(last), last == 1),
            Or | Korw => (operand(last - 1) | operand(last), last == 1),
            Xor | Kxorw => (operand(last - 1) ^ operand(last), last == 1),
            Kandnw => (!operand(1) & operand(2), false),
            Tzcnt => ((operand(1) as u32).trailing_zeros().into(), true),
            Blsr => (operand(1) & operand(1).wrapping_sub(1), true),
            _ => return self.execute_vector(instruction),
        };
        if sets_zero {
            self.is_zero = result as u32 == 0;
        }
        self.write(instruction, narrow(result));
    }
}
