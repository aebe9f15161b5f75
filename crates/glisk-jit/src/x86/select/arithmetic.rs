//! The primitive operations.

use super::{Pair, Selector, single};
use crate::x86::Isa;
use crate::x86::machine::{Action, Virtual};
use crate::x86::opcode::{Fused, Opcode};
use glisk_ir::{Code, Value, Width};
use glisk_ops::{Kind, Op};

/// The controls of `vshufps` that take the even words of both operands, and the odd ones.
const EVEN: u8 = 0b10_00_10_00;
const ODD: u8 = 0b11_01_11_01;

impl Selector<'_> {
    pub(super) fn op(&mut self, op: Op, kind: Kind, args: [Value; 4]) -> Pair {
        let [a, b, c, _] = args;
        match (op, kind) {
            (Op::Select, _) => self.select(a, b, c),
            (Op::Convert(to), _) => self.convert(kind, to, a),
            (Op::Low | Op::High, _) => {
                let halves = self.pair(a);
                single(self.compute_with(Opcode::Shuffle, &halves, if op == Op::Low { EVEN } else { ODD }))
            }
            (Op::Join, _) => {
                let words = [self.word(a), self.word(b)];
                self.unpack(words)
            }
            (Op::And | Op::Or | Op::Xor | Op::Not, _) => single(self.bitwise(op, a, b)),
            (_, Kind::Float) => single(self.float(op, args, None)),
            (Op::Eq | Op::Ne | Op::Lt | Op::Le, Kind::Double) => {
                let halves = [0, 1].map(|half| self.float(op, args, Some(half)));
                single(self.pack_masks(halves))
            }
            (_, Kind::Double) => [0, 1].map(|half| self.float(op, args, Some(half))),
            (Op::Eq | Op::Ne, Kind::Bool) => {
                let differ = self.bitwise(Op::Xor, a, b);
                single(if op == Op::Eq { self.not(differ) } else { differ })
            }
            _ => single(self.integer(op, kind == Kind::Int, a, b)),
        }
    }

    /// The operand of `value` if that is a negation, and otherwise `value`, with whether it was.
    fn strip_sign(&self, kind: Kind, value: Value) -> (Value, bool) {
        let inst = &self.plan.function[value];
        if inst.code == Code::Op(Op::Neg, kind) { (inst.args[0], true) } else { (value, false) }
    }

    /// A float operation, or the given half of a double one.
    fn float(&mut self, op: Op, args: [Value; 4], half: Option<usize>) -> Virtual {
        use Opcode::*;
        let (kind, sign) = if half.is_some() { (Kind::Double, 1 << 63) } else { (Kind::Float, 1 << 31) };
        let sized = |single, double| if half.is_some() { double } else { single };
        let [a, b] = [args[0], args[op.arity().min(2) - 1]].map(|arg| self.pair(arg)[half.unwrap_or(0)]);
        let mut round = |mode: u8| self.compute_with(sized(RoundF32, RoundF64), &[a], 8 | mode);
        match op {
            Op::RoundEven => round(0),
            Op::Floor => round(1),
            Op::Ceil => round(2),
            Op::Trunc => round(3),
            Op::Add => self.compute(sized(AddF32, AddF64), &[a, b]),
            Op::Sub => self.compute(sized(SubF32, SubF64), &[a, b]),
            Op::Mul => self.compute(sized(MulF32, MulF64), &[a, b]),
            Op::Div => self.compute(sized(DivF32, DivF64), &[a, b]),
            // On a NaN these give their second operand.
            Op::Min => self.compute(sized(MinF32, MinF64), &[b, a]),
            Op::Max => self.compute(sized(MaxF32, MaxF64), &[b, a]),
            Op::Sqrt => self.compute(sized(SqrtF32, SqrtF64), &[a]),
            Op::Neg | Op::Abs => {
                let bits = self.constant(kind.into(), if op == Op::Neg { sign } else { sign - 1 })[0];
                self.compute(if op == Op::Neg { Xor } else { And }, &[a, bits])
            }
            Op::Fma => {
                let [a, b, c] = [0, 1, 2].map(|i| self.strip_sign(kind, args[i]));
                let fused = Fused { is_double: half.is_some(), negates_product: a.1 != b.1, negates_term: c.1 };
                let (operands, result) =
                    ([a, b, c].map(|(arg, _)| self.pair(arg)[half.unwrap_or(0)]), self.fresh(false));
                self.push(Action::Fused(fused), result, &operands)
            }
            // With a constant first, the mirrored predicate lets it stay in memory.
            _ if self.plan.function.known(args[0]).is_some() && matches!(op, Op::Lt | Op::Le) => {
                self.compute_with(sized(CompareF32, CompareF64), &[b, a], if op == Op::Lt { 14 } else { 13 })
            }
            _ => self.compute_with(sized(CompareF32, CompareF64), &[a, b], predicate(op)),
        }
    }

    fn integer(&mut self, op: Op, is_signed: bool, a: Value, b: Value) -> Virtual {
        use Opcode::*;
        let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
        let count = self.plan.function.known(b).map(|count| count as u8 % 32);
        let (a, b) = (self.word(a), self.word(b));
        match op {
            Op::Add => self.compute(Add, &[a, b]),
            Op::Sub => self.compute(Sub, &[a, b]),
            Op::Mul => self.compute(Mul, &[a, b]),
            Op::MulLow16 => self.compute(MulLow16, &[a, b]),
            Op::MulHigh16 => self.compute(MulHigh16, &[a, b]),
            Op::Min => self.compute(by_sign(MinSigned, MinUnsigned), &[a, b]),
            Op::Max => self.compute(by_sign(MaxSigned, MaxUnsigned), &[a, b]),
            Op::Abs => self.compute(by_sign(Abs, Or), &[a, a][..if is_signed { 1 } else { 2 }]),
            Op::Neg => {
                let zero = self.splat(0);
                self.compute(Sub, &[zero, a])
            }
            Op::Shl => self.shift([ShiftLeftBy, ShiftLeft], a, b, count),
            Op::Shr if is_signed => self.shift([ShiftRightSignedBy, ShiftRightSigned], a, b, count),
            Op::Shr => self.shift([ShiftRightBy, ShiftRight], a, b, count),
            _ => self.compare(op, is_signed, a, b),
        }
    }

    fn shift(&mut self, [fixed, variable]: [Opcode; 2], a: Virtual, b: Virtual, count: Option<u8>) -> Virtual {
        if let Some(count) = count {
            return self.compute_with(fixed, &[a], count);
        }
        let width = self.splat(31);
        let count = self.compute(Opcode::And, &[b, width]);
        self.compute(variable, &[a, count])
    }

    pub(super) fn compare(&mut self, op: Op, is_signed: bool, a: Virtual, b: Virtual) -> Virtual {
        use Opcode::*;
        let (holds, negate) = match op {
            _ if self.isa == Isa::Avx512 => (
                self.compute_with(if is_signed { CompareSigned } else { CompareUnsigned }, &[a, b], predicate(op)),
                false,
            ),
            Op::Eq | Op::Ne => (self.compute(Equal, &[a, b]), op == Op::Ne),
            Op::Lt if is_signed => (self.compute(Greater, &[b, a]), false),
            Op::Le if is_signed => (self.compute(Greater, &[a, b]), true),
            _ => {
                let chosen = self.compute(if op == Op::Le { MinUnsigned } else { MaxUnsigned }, &[a, b]);
                (self.compute(Equal, &[chosen, a]), op == Op::Lt)
            }
        };
        if negate { self.not(holds) } else { holds }
    }

    fn bitwise(&mut self, op: Op, a: Value, b: Value) -> Virtual {
        let a = self.word(a);
        let opcode = match op {
            Op::Not => return self.not(a),
            Op::And => Opcode::And,
            Op::Or => Opcode::Or,
            _ => Opcode::Xor,
        };
        let b = self.word(b);
        self.logic(opcode, a, b)
    }

    /// What `operand` is the complement of, and otherwise `operand`, with whether it was one.
    pub(super) fn strip_not(&self, operand: Virtual) -> (Virtual, bool) {
        self.complements.get(&operand).map_or((operand, false), |&original| (original, true))
    }

    /// A bitwise operation on vectors or on masks.
    pub(super) fn logic(&mut self, opcode: Opcode, a: Virtual, b: Virtual) -> Virtual {
        let (opcode, a, b) = match (opcode, self.strip_not(a), self.strip_not(b)) {
            (Opcode::And, (a, true), _) => (Opcode::AndNot, a, b),
            (Opcode::And, _, (b, true)) => (Opcode::AndNot, b, a),
            (Opcode::AndNot, (a, true), _) => (Opcode::And, a, b),
            _ => (opcode, a, b),
        };
        let opcode = match opcode {
            _ if !self.machine.registers[a.index()].is_mask => opcode,
            Opcode::And => Opcode::MaskAnd,
            Opcode::AndNot => Opcode::MaskAndNot,
            Opcode::Or => Opcode::MaskOr,
            _ => Opcode::MaskXor,
        };
        self.compute(opcode, &[a, b])
    }

    fn not(&mut self, operand: Virtual) -> Virtual {
        if let (original, true) = self.strip_not(operand) {
            return original;
        }
        let ones = self.vector(self.machine.registers[operand.index()].is_mask, |_| u32::MAX);
        let complement = self.logic(Opcode::Xor, operand, ones);
        self.complements.insert(complement, operand);
        complement
    }

    fn select(&mut self, condition: Value, if_set: Value, if_clear: Value) -> Pair {
        let (function, mask) = (&self.plan.function, self.word(condition));
        let (mask, is_negated) = self.strip_not(mask);
        let (if_set, if_clear) = if is_negated { (if_clear, if_set) } else { (if_set, if_clear) };
        let (width, known) = (function[if_set].width, [if_set, if_clear].map(|value| function.known(value)));
        let (set, clear) = (self.pair(if_set), self.pair(if_clear));
        if width == Width::Wide {
            let masks = self.spread_mask(mask);
            return [0, 1].map(|half| self.compute(Opcode::BlendF64, &[clear[half], set[half], masks[half]]));
        }
        single(match (self.isa, known) {
            (Isa::Avx512, _) if width == Width::Bool => {
                let parts = [self.logic(Opcode::And, mask, set[0]), self.logic(Opcode::AndNot, mask, clear[0])];
                self.logic(Opcode::Or, parts[0], parts[1])
            }
            (Isa::Avx2, [_, Some(0)]) => self.compute(Opcode::And, &[mask, set[0]]),
            (Isa::Avx2, [Some(0), _]) => self.compute(Opcode::AndNot, &[mask, clear[0]]),
            _ => self.compute(Opcode::BlendF32, &[clear[0], set[0], mask]),
        })
    }

    pub(super) fn unpack(&mut self, words: Pair) -> Pair {
        [Opcode::UnpackLow, Opcode::UnpackHigh].map(|opcode| self.compute(opcode, &words))
    }

    /// The masks for the two halves of a double.
    pub(super) fn spread_mask(&mut self, mask: Virtual) -> Pair {
        if self.isa == Isa::Avx2 {
            return self.unpack([mask; 2]);
        }
        let words = self.compute(Opcode::MaskToWords, &[mask]);
        self.unpack([words; 2]).map(|half| self.compute(Opcode::PairsToMask, &[half]))
    }

    fn pack_masks(&mut self, halves: Pair) -> Virtual {
        if self.isa == Isa::Avx2 {
            return self.compute_with(Opcode::Shuffle, &halves, EVEN);
        }
        let halves = halves.map(|half| self.compute(Opcode::MaskToPairs, &[half]));
        let words = self.compute_with(Opcode::Shuffle, &halves, EVEN);
        self.compute(Opcode::WordsToMask, &[words])
    }

    fn convert(&mut self, from: Kind, to: Kind, value: Value) -> Pair {
        let (operand, half) = (self.pair(value), self.isa.lanes() / 2);
        if to == Kind::Double {
            let order = self.vector(false, |i| i % half / 2 * 4 + i / half * 2 + i % 2);
            let low = self.compute(Opcode::Permute, &[order, operand[0]]);
            let high = self.compute_with(Opcode::HighHalf, &[low], 1);
            let opcode = if from == Kind::Float { Opcode::F32ToF64 } else { Opcode::IntToF64 };
            return [low, high].map(|half| self.compute(opcode, &[half]));
        }
        if from == Kind::Double {
            let opcode = if to == Kind::Float { Opcode::F64ToF32 } else { Opcode::F64ToInt };
            let halves = operand.map(|half| self.compute(opcode, &[half]));
            let joined = self.compute_with(Opcode::JoinHalves, &halves, 1);
            let order = self.vector(false, |lane| lane / 2 % 2 * half + lane / 4 * 2 + lane % 2);
            return single(self.compute(Opcode::Permute, &[order, joined]));
        }
        single(self.compute(if to == Kind::Float { Opcode::IntToF32 } else { Opcode::F32ToInt }, &operand[..1]))
    }
}

/// The immediate of a comparison, which is the same for floats and for integers.
fn predicate(op: Op) -> u8 {
    match op {
        Op::Eq => 0,
        Op::Lt => 1,
        Op::Le => 2,
        _ => 4,
    }
}
