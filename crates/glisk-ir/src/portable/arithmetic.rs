//! The primitive operations on whole registers. Each loop is [`Op::eval`] with its operation and kind fixed.

use super::{LANES, Register, Slot};
use glisk_ops::{Kind, Op};

#[inline(always)]
pub(super) fn apply(op: Op, kind: Kind, registers: &mut [Register], result: Slot, args: [Slot; 4]) {
    macro_rules! loops {
        ($($kind:ident $(| $alias:ident)*: $($op:ident $(($to:ident))?)*;)*) => {
            match kind {
                $(Kind::$kind $(| Kind::$alias)* => match op {
                    $(Op::$op $((Kind::$to))? => {
                        return each_lane(Op::$op $((Kind::$to))?, Kind::$kind, registers, result, args);
                    })*
                    _ => {}
                })*
                _ => {}
            }
        };
    }
    loops! {
        Float: Add Sub Mul Div Neg Abs Min Max Fma Sqrt Floor Ceil Trunc RoundEven Eq Ne Lt Le
            Convert(Int) Convert(Double);
        Double: Add Sub Mul Div Neg Abs Min Max Fma Sqrt Floor Ceil Trunc RoundEven Eq Ne Lt Le
            Convert(Int) Convert(Float) Select Low High Join;
        Int: Abs Min Max Shr Lt Le Convert(Float) Convert(Double);
        Uint: Abs Min Max Shr Lt Le;
        Bool: Not;
    }
    // The rest treat every word alike.
    loops! {
        Uint | Int | Float | Bool: Add Sub Mul Neg And Or Xor Not Shl Eq Ne Select MulLow16 MulHigh16;
    }
    unreachable!("a plan has no {op:?} on {kind:?}");
}

#[inline(always)]
fn each_lane(op: Op, kind: Kind, registers: &mut [Register], result: Slot, args: [Slot; 4]) {
    let is_wide = |i: usize| kind.is_wide() && op != Op::Join && (op != Op::Select || i > 0);
    let halves = |i: usize| [&registers[args[i][0] as usize].0, &registers[args[i][1] as usize].0];
    let (a, b, c) = (halves(0), halves(1), halves(2));
    let (mut low, mut high) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let bits = |i, [low, high]: [&[u32; LANES]; 2]| {
            u64::from(low[lane]) | if is_wide(i) { u64::from(high[lane]) << 32 } else { 0 }
        };
        let value = op.eval(kind, [bits(0, a), bits(1, b), bits(2, c)]);
        (low[lane], high[lane]) = (value as u32, (value >> 32) as u32);
    }
    registers[result[0] as usize].0 = low;
    if op.result(kind).is_wide() {
        registers[result[1] as usize].0 = high;
    }
}
