//! Spells out the primitives that vector units lack, so that no back end has to.

use glisk_ops::{Kind, Num, Op};

const TWO_31: f64 = 2_147_483_648.0;

/// The operation in terms of others, unless back ends have it.
pub(super) fn legalize<'a>(op: Op, a: Num<'a>, b: Num<'a>) -> Option<Num<'a>> {
    Some(match (op, a.kind()) {
        (Op::Div, Kind::Int | Kind::Uint) => divide(a, b),
        (Op::Rem, Kind::Uint) if b.known().is_some_and(u64::is_power_of_two) => a & (b - 1),
        (Op::Rem, _) => a - divide(a, b) * b,
        (Op::Convert(Kind::Float), Kind::Uint) => {
            let [high, low] = [a >> 16, a & 0xffff].map(|half| half.to(Kind::Int).to(Kind::Float));
            high.fma(65536, low)
        }
        (Op::Convert(Kind::Double), Kind::Uint) => to_double(a),
        (Op::Convert(Kind::Uint), _) => to_uint(a),
        _ => return None,
    })
}

fn to_double(x: Num) -> Num {
    match x.kind() {
        Kind::Uint => (x.to(Kind::Int) ^ i32::MIN).to(Kind::Double) + TWO_31,
        _ => x.to(Kind::Double),
    }
}

fn to_uint(x: Num) -> Num {
    x.ge(TWO_31).select((x - TWO_31).to(Kind::Int) ^ i32::MIN, x.to(Kind::Int)).to(Kind::Uint)
}

/// A double holds any 32-bit quotient with room to spare, so truncating it is exact.
fn divide<'a>(a: Num<'a>, b: Num<'a>) -> Num<'a> {
    let is_signed = a.kind() == Kind::Int;
    match b.known().map(|bits| a.kind().decode(bits)).filter(|divisor| divisor.abs() >= 2.0) {
        Some(divisor) if divisor > 0.0 && (divisor as u32).is_power_of_two() => {
            let toward_zero = if is_signed { a + ((a >> 31) & (b - 1)) } else { a };
            toward_zero >> (divisor as u32).ilog2()
        }
        // A little more than the reciprocal, so that exact multiples do not fall short.
        Some(divisor) => (to_double(a) * ((1.0 + 4.0 * f64::EPSILON) / divisor)).to(Kind::Int).to(a.kind()),
        None if is_signed => (to_double(a) / to_double(b)).to(Kind::Int),
        None => b.ne(0).select(to_uint(to_double(a) / to_double(b)), u32::MAX),
    }
}
