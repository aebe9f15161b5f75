//! Common functions, for both widths of float unless noted.

use crate::{Kind, Num};

/// -1, 0 or 1. Also for integers.
pub fn sign(x: Num) -> Num {
    if x.kind().is_float() { x.gt(0).select(x.like(1), x.lt(0).select(x.like(-1), 0)) } else { x.clamp(-1, 1) }
}

/// `magnitude`, which is not negative, with the sign bit of `sign`. For `float`.
pub fn with_sign<'a>(magnitude: Num<'a>, sign: Num<'a>) -> Num<'a> {
    ((sign.reinterpret(Kind::Uint) & 0x8000_0000u32) ^ magnitude).reinterpret(Kind::Float)
}

/// The lesser operand, also for integers. A NaN is ignored, as on GPUs, which shaders rely on; two give infinity.
pub fn min<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    if x.kind().is_float() { x.like(f64::INFINITY).min(x).min(y) } else { x.min(y) }
}

/// The greater operand. See [`min`].
pub fn max<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    if x.kind().is_float() { x.like(f64::NEG_INFINITY).max(x).max(y) } else { x.max(y) }
}

/// The distance above the next lower integer.
pub fn fract(x: Num) -> Num {
    x - x.floor()
}

/// GLSL's `mod`. Not fused, so that a rounded multiple of `y` gives exactly 0.
pub fn modulo<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    x - y * (x / y).floor()
}

/// The linear blend, exact at both ends. A `Bool` weight selects, for any kind.
pub fn mix<'a>(x: Num<'a>, y: Num<'a>, weight: Num<'a>) -> Num<'a> {
    if weight.kind() == Kind::Bool { weight.select(y, x) } else { weight.fma(y, (-weight).fma(x, x)) }
}

/// 0 below the edge, and 1 from there on.
pub fn step<'a>(edge: Num<'a>, x: Num<'a>) -> Num<'a> {
    x.ge(edge).to(x.kind())
}

/// The Hermite step. Reversed edges mirror it, as on every driver.
pub fn smoothstep<'a>(edge0: Num<'a>, edge1: Num<'a>, x: Num<'a>) -> Num<'a> {
    let t = ((x - edge0) / (edge1 - edge0)).clamp(0, 1);
    t * t * t.fma(-2, 3)
}

/// Whether `x` is infinite.
pub fn is_infinite(x: Num) -> Num {
    x.abs().eq(f64::INFINITY)
}

/// The fractional and whole parts, both with the sign of `x`.
pub fn modf(x: Num) -> (Num, Num) {
    let whole = x.trunc();
    (is_infinite(x).select(x.like(0), x - whole), whole)
}

/// Where a float keeps its exponent, within its top word.
struct Exponent {
    shift: i32,
    bias: i32,
}

impl Exponent {
    fn of(kind: Kind) -> Self {
        if kind == Kind::Double { Exponent { shift: 20, bias: 1023 } } else { Exponent { shift: 23, bias: 127 } }
    }
}

fn top_word(x: Num) -> Num {
    if x.kind() == Kind::Double { x.high() } else { x }.reinterpret(Kind::Int)
}

fn with_top_word<'a>(x: Num<'a>, word: Num<'a>) -> Num<'a> {
    if x.kind() == Kind::Double { x.low().join(word) } else { word.reinterpret(Kind::Float) }
}

/// The significand in [0.5, 1) and the exponent. Zero and subnormals give zeros, and infinity or NaN gives NaN.
pub fn frexp(x: Num) -> (Num, Num) {
    let Exponent { shift, bias } = Exponent::of(x.kind());
    let (word, field) = (top_word(x), (2 * bias + 1) << shift);
    let biased = (word & field) >> shift;
    let significand = with_top_word(x, (word & !field) | ((bias - 1) << shift));
    let is_normal = biased.ne(0) & biased.ne(2 * bias + 1);
    (is_normal.select(significand, x * 0.0), is_normal.select(biased - (bias - 1), 0))
}

/// `x * 2^exponent`, in three steps so that each factor is a normal number. A subnormal result becomes zero.
pub fn ldexp<'a>(x: Num<'a>, exponent: Num<'a>) -> Num<'a> {
    let Exponent { shift, bias } = Exponent::of(x.kind());
    let mut rest = exponent;
    let product = (0..3).fold(x, |product, _| {
        let part = rest.clamp(1 - bias, bias);
        rest -= part;
        product * with_top_word(x.like(0), (part + bias) << shift)
    });
    product.abs().lt(with_top_word(x.like(0), exponent.like(1 << shift))).select(product * 0.0, product)
}
