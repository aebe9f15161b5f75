//! Encoding instructions, with labels.

use super::Isa;
use iced_x86::{Code, Encoder, Instruction, MemoryOperand, Register};

/// Holds the address of the frame.
pub const FRAME: Register = Register::RDI;
/// Holds the address of the constants.
pub const POOL: Register = Register::RSI;
/// Holds the fuel that is left.
pub const FUEL: Register = Register::R8D;

/// A vector register (0 to 31) or a mask register (32 to 39).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Real(pub u8);

impl Real {
    pub fn is_mask(self) -> bool {
        self.0 >= 32
    }

    pub fn bit(self) -> u64 {
        1 << self.0
    }

    /// The low 128 bits.
    pub fn quad(self) -> Register {
        Register::XMM0 + u32::from(self.0)
    }

    pub fn half(self, isa: Isa) -> Register {
        isa.pick(Register::XMM0, Register::YMM0) + u32::from(self.0)
    }

    pub fn full(self, isa: Isa) -> Register {
        let first = if self.is_mask() { Register::K0 } else { isa.pick(Register::YMM0, Register::ZMM0) };
        first + u32::from(self.0 % 32)
    }
}

/// A place in the frame or among the constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub Register, pub u32);

impl Address {
    pub fn plus(self, bytes: u32) -> Self {
        Address(self.0, self.1 + bytes)
    }

    /// The word of this vector whose lane number is in `lane`.
    pub fn lane(self, lane: Register) -> Operand {
        Operand::Memory(MemoryOperand::with_base_index_scale_displ_size(self.0, lane, 4, self.1.into(), 1))
    }
}

#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    Memory(MemoryOperand),
    Immediate(i32),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Operand::Register(register)
    }
}

impl From<Address> for Operand {
    fn from(Address(base, offset): Address) -> Self {
        Operand::Memory(MemoryOperand::with_base_displ(base, offset.into()))
    }
}

impl From<u32> for Operand {
    fn from(immediate: u32) -> Self {
        Operand::Immediate(immediate.cast_signed())
    }
}

/// Encodes one instruction: `asm!(assembler, Mov_r32_rm32, EAX, address)`, or with a `Code` in brackets.
macro_rules! asm {
    ($assembler:expr, $code:ident $(, $operand:expr)*) => { asm!($assembler, (iced_x86::Code::$code) $(, $operand)*) };
    ($assembler:expr, ($code:expr) $(, $operand:expr)*) => {{
        let (code, operands) = ($code, [$($operand.into()),*]);
        $assembler.encode(code, &operands, iced_x86::Register::None)
    }};
}
pub(super) use asm;

pub struct Assembler {
    pub isa: Isa,
    encoder: Encoder,
    length: u32,
    labels: Vec<Target>,
    /// Where each jump ends, and its label.
    jumps: Vec<(u32, u32)>,
    /// A jump that is left out if its label comes next, and the labels that have come since it.
    pending: Option<(u32, Vec<u32>)>,
    /// The ends of the conditional jumps that are to test the opposite.
    inverted: Vec<u32>,
    /// Where the last conditional jump ends, unless a label has come since.
    open_branch: Option<u32>,
    /// Code that is kept out of the way of the usual path.
    detours: Vec<Detour>,
}

type Detour = Box<dyn FnOnce(&mut Assembler)>;

#[derive(Clone, Copy)]
enum Target {
    Offset(u32),
    Label(u32),
}

impl Assembler {
    pub fn new(isa: Isa, labels: u32) -> Self {
        let labels = vec![Target::Offset(0); labels as usize];
        Assembler {
            isa,
            encoder: Encoder::new(64),
            length: 0,
            labels,
            jumps: Vec::new(),
            pending: None,
            inverted: Vec::new(),
            open_branch: None,
            detours: Vec::new(),
        }
    }

    /// Adds an instruction that writes only the lanes in `mask`, unless that is `None`.
    pub fn encode(&mut self, code: Code, operands: &[Operand], mask: Register) {
        use Operand::{Immediate as I, Memory as M, Register as R};
        let built = match *operands {
            [] => Ok(Instruction::with(code)),
            [R(a)] => Instruction::with1(code, a),
            [R(a), R(b)] => Instruction::with2(code, a, b),
            [R(a), M(b)] => Instruction::with2(code, a, b),
            [R(a), I(b)] => Instruction::with2(code, a, b),
            [M(a), R(b)] => Instruction::with2(code, a, b),
            [M(a), I(b)] => Instruction::with2(code, a, b),
            [R(a), R(b), R(c)] => Instruction::with3(code, a, b, c),
            [R(a), R(b), M(c)] => Instruction::with3(code, a, b, c),
            [R(a), R(b), I(c)] => Instruction::with3(code, a, b, c),
            [R(a), M(b), R(c)] => Instruction::with3(code, a, b, c),
            [R(a), M(b), I(c)] => Instruction::with3(code, a, b, c),
            [M(a), R(b), I(c)] => Instruction::with3(code, a, b, c),
            [R(a), R(b), R(c), R(d)] => Instruction::with4(code, a, b, c, d),
            [R(a), R(b), M(c), R(d)] => Instruction::with4(code, a, b, c, d),
            [R(a), R(b), R(c), I(d)] => Instruction::with4(code, a, b, c, d),
            [R(a), R(b), M(c), I(d)] => Instruction::with4(code, a, b, c, d),
            _ => unreachable!("no instruction in use has such operands"),
        };
        let mut instruction = built.expect("the operands fit the instruction");
        instruction.set_op_mask(mask);
        self.add(&instruction);
    }

    /// Makes the next instruction atomic.
    pub fn lock(&mut self) {
        self.settle();
        self.encoder.write_u8(0xf0);
        self.length += 1;
    }

    fn add(&mut self, instruction: &Instruction) {
        self.settle();
        self.length += self.encoder.encode(instruction, 0).expect("the instruction can be encoded") as u32;
    }

    /// Copies a register.
    pub fn copy(&mut self, to: Real, from: Real) {
        let code = if to.is_mask() { Code::VEX_Kmovw_kr_km16 } else { self.unaligned_load() };
        asm!(self, (code), to.full(self.isa), from.full(self.isa));
    }

    pub fn load(&mut self, to: Real, from: Address) {
        let code = if to.is_mask() { Code::VEX_Kmovw_kr_km16 } else { self.unaligned_load() };
        asm!(self, (code), to.full(self.isa), from);
    }

    pub fn store(&mut self, to: Address, from: Real) {
        let vector = self.isa.pick(Code::VEX_Vmovups_ymmm256_ymm, Code::EVEX_Vmovups_zmmm512_k1z_zmm);
        asm!(self, (if from.is_mask() { Code::VEX_Kmovw_m16_kr } else { vector }), to, from.full(self.isa));
    }

    fn unaligned_load(&self) -> Code {
        self.isa.pick(Code::VEX_Vmovups_ymm_ymmm256, Code::EVEX_Vmovups_zmm_k1z_zmmm512)
    }

    pub fn new_label(&mut self) -> u32 {
        self.labels.push(Target::Offset(0));
        self.labels.len() as u32 - 1
    }

    pub fn bind(&mut self, label: u32) {
        let follows_branch = self.open_branch.take() == Some(self.length);
        match (&mut self.pending, self.jumps.last_mut()) {
            // A branch over a jump is the opposite branch.
            (Some((far, _)), Some((end, near))) if follows_branch && *near == label && *far != label => {
                *near = *far;
                self.inverted.push(*end);
                self.pending = None;
            }
            (Some((target, since)), _) if *target != label => return since.push(label),
            (Some((_, since)), _) if since.is_empty() => self.pending = None,
            _ => self.settle(),
        }
        self.labels[label as usize] = Target::Offset(self.length);
    }

    /// The offset of the next instruction.
    pub fn offset(&mut self) -> u32 {
        self.settle();
        self.length
    }

    pub fn jump(&mut self, label: u32) {
        match &mut self.pending {
            // Nothing but labels stands between two jumps, so those labels lead where the second does.
            Some((_, since)) => since.drain(..).for_each(|alias| self.labels[alias as usize] = Target::Label(label)),
            None => self.pending = Some((label, Vec::new())),
        }
    }

    /// A conditional jump with a 32-bit distance.
    pub fn jump_if(&mut self, code: Code, label: u32) {
        self.add(&Instruction::with_branch(code, 0).expect("the code is a branch"));
        self.jumps.push((self.length, label));
        self.open_branch = (code != Code::Jmp_rel32_64).then_some(self.length);
    }

    /// Runs `rare` if `condition` holds, and otherwise `usual`. The first is written behind all other code.
    pub fn either(&mut self, condition: Code, rare: impl FnOnce(&mut Self) + 'static, usual: impl FnOnce(&mut Self)) {
        let (start, back) = (self.new_label(), self.new_label());
        self.jump_if(condition, start);
        usual(self);
        self.bind(back);
        self.detours.push(Box::new(move |this| {
            this.bind(start);
            rare(this);
            this.jump_if(Code::Jmp_rel32_64, back);
        }));
    }

    fn settle(&mut self) {
        if let Some((label, since)) = self.pending.take() {
            self.jump_if(Code::Jmp_rel32_64, label);
            since.into_iter().for_each(|label| self.bind(label));
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.settle();
        std::mem::take(&mut self.detours).into_iter().for_each(|detour| detour(&mut self));
        let mut bytes = self.encoder.take_buffer();
        self.inverted.iter().for_each(|&end| bytes[end as usize - 5] ^= 1);
        for (end, mut label) in self.jumps {
            let offset = loop {
                match self.labels[label as usize] {
                    Target::Offset(offset) => break offset,
                    Target::Label(next) => label = next,
                }
            };
            bytes[end as usize - 4..end as usize].copy_from_slice(&offset.wrapping_sub(end).to_le_bytes());
        }
        // A stray jump past the end traps, and a decoder can read ahead.
        bytes.extend([0xcc; 16]);
        bytes
    }
}
