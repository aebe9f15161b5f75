//! Which bits of each word can be set. This shows most indices into shared memory to be in range.

use super::State;
use crate::{Code, Value, Width};
use glisk_ops::{Kind, Op};

impl State {
    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        self.possible[value.index()].into()
    }

    /// The same for an instruction that is about to be added.
    pub(super) fn bits_of(&self, code: Code, width: Width, args: &[Value; 4]) -> u32 {
        let (op, kind) = match code {
            _ if width == Width::Bool => return 1,
            Code::Const(bits) if width == Width::Word => return bits as u32,
            Code::Lane => return self.max_lanes - 1,
            Code::Op(op, kind @ (Kind::Int | Kind::Uint)) => (op, kind),
            _ => return u32::MAX,
        };
        let [a, b, c, _] = args.map(|arg| self.possible[arg.index()]);
        let is_unsigned = kind == Kind::Uint || (a | b) >> 31 == 0;
        match (op, self.function.known(args[1])) {
            (Op::And, _) => a & b,
            (Op::Or | Op::Xor, _) => a | b,
            (Op::Select, _) => b | c,
            (Op::Add, _) if a & b == 0 => a | b,
            (Op::Add, _) => up_to(a.saturating_add(b)) & (u32::MAX << (a | b).trailing_zeros()),
            (Op::Mul, _) => up_to(a.saturating_mul(b)),
            (Op::Shl, Some(count)) => a.wrapping_shl(count as u32),
            (Op::Shr, Some(count)) if is_unsigned => a.wrapping_shr(count as u32),
            (Op::Min, _) if is_unsigned => up_to(a.min(b)),
            _ => u32::MAX,
        }
    }
}

/// The bits of all the numbers from 0 to `highest`.
fn up_to(highest: u32) -> u32 {
    u32::MAX.unbounded_shr(highest.leading_zeros())
}
