//! The primitive operations on whole registers. Each loop is [`Op::eval`] with its operation and kind fixed.

use super::{LANES, Register, Slot};
use glisk_ops::{Kind, Op};

/// The number of an operation on one kind, which makes one jump enough to reach its loop.
#[derive(Clone, Copy)]
pub(super) struct Primitive(u8);

macro_rules! primitives {
    ($($kind:ident: $($op:ident $(($to:ident))?)*;)*) => {
        const PRIMITIVES: &[(Op, Kind)] = &[$($((Op::$op $((Kind::$to))?, Kind::$kind),)*)*];

        impl Primitive {
            #[inline(always)]
            pub fn apply(self, registers: &mut [Register], result: Slot, args: &[Slot; 3]) {
                let mut number = 0;
                $($(
                    number += 1;
                    if self.0 == number - 1 {
                        return each_lane(Op::$op $((Kind::$to))?, Kind::$kind, registers, result, args);
                    }
                )*)*
            }
        }
    };
}

primitives! {
    Float: Add Sub Mul Div Neg Abs Min Max Fma Sqrt Floor Ceil Trunc RoundEven Eq Ne Lt Le Convert(Int) Convert(Double);
    Double: Add Sub Mul Div Neg Abs Min Max Fma Sqrt Floor Ceil Trunc RoundEven Eq Ne Lt Le
        Convert(Int) Convert(Float) Select Low High Join;
    Int: Abs Min Max Shr Lt Le Convert(Float) Convert(Double);
    Uint: Abs Min Max Shr Lt Le Add Sub Mul Neg And Or Xor Not Shl Eq Ne Select MulLow16 MulHigh16;
    Bool: Not;
}

impl Primitive {
    /// An operation that is not listed for its kind treats every word alike.
    pub fn new(op: Op, kind: Kind) -> Self {
        let find = |kind| PRIMITIVES.iter().position(|&listed| listed == (op, kind));
        let found = find(kind).or_else(|| find(Kind::Uint).filter(|_| !kind.is_wide()));
        Primitive(found.unwrap_or_else(|| unreachable!("a plan has no {op:?} on {kind:?}")) as u8)
    }
}

/// The usual patterns have loops of their own, which become shuffles.
#[inline(always)]
pub(super) fn swizzle(source: &[u32; LANES], pattern: [u8; 4]) -> [u32; LANES] {
    macro_rules! patterns {
        ($($usual:tt)*) => {
            match pattern {
                $($usual => each_quad(source, |quad| [quad[$usual[0]], quad[$usual[1]], quad[$usual[2]], quad[$usual[3]]]),)*
                _ => each_quad(source, |quad| pattern.map(|lane| quad[usize::from(lane % 4)])),
            }
        };
    }
    patterns!([0, 0, 0, 0] [1, 1, 1, 1] [2, 2, 2, 2] [3, 3, 3, 3] [1, 0, 3, 2] [2, 3, 0, 1])
}

#[inline(always)]
fn each_quad(source: &[u32; LANES], shuffle: impl Fn(&[u32; 4]) -> [u32; 4]) -> [u32; LANES] {
    let mut result = [0; LANES];
    for (to, from) in result.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0) {
        *to = shuffle(from);
    }
    result
}

#[inline(always)]
fn each_lane(op: Op, kind: Kind, registers: &mut [Register], result: Slot, args: &[Slot; 3]) {
    let wide = [kind.is_wide() && !matches!(op, Op::Join | Op::Select), kind.is_wide() && op != Op::Join];
    let a = halves(registers, args[0], wide[0]);
    let b = if op.arity() > 1 { halves(registers, args[1], wide[1]) } else { a };
    let c = if op.arity() > 2 { halves(registers, args[2], wide[1]) } else { a };
    let (mut low, mut high) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let value = op.eval(kind, [bits(a, lane, wide[0]), bits(b, lane, wide[1]), bits(c, lane, wide[1])]);
        (low[lane], high[lane]) = (value as u32, (value >> 32) as u32);
    }
    registers[result[0] as usize].0 = low;
    if op.result(kind).is_wide() {
        registers[result[1] as usize].0 = high;
    }
}

#[inline(always)]
fn halves(registers: &[Register], slot: Slot, is_wide: bool) -> [&[u32; LANES]; 2] {
    [&registers[slot[0] as usize].0, &registers[slot[usize::from(is_wide)] as usize].0]
}

#[inline(always)]
fn bits([low, high]: [&[u32; LANES]; 2], lane: usize, is_wide: bool) -> u64 {
    u64::from(low[lane]) | if is_wide { u64::from(high[lane]) << 32 } else { 0 }
}
