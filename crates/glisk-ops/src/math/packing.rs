//! Floating-point pack and unpack functions. The first component takes the lowest bits.

use crate::{Kind, Num, Tensor};

/// Packs equal fields, each made by `encode(component, bits)`, into a `uint`.
pub fn pack<'a>(v: &[Num<'a>], encode: impl Fn(Num<'a>, u32) -> Num<'a>) -> Num<'a> {
    let bits = 32 / v.len() as u32;
    let fields = v.iter().zip(0u32..).map(|(&x, i)| encode(x, bits) << (i * bits));
    fields.reduce(|word, field| word | field).expect("a vector has components")
}

/// Splits `word` into `count` equal fields, each read by `decode(field, bits)`.
pub fn unpack<'a>(word: Num<'a>, count: u32, decode: impl Fn(Num<'a>, u32) -> Num<'a>) -> Tensor<'a> {
    let bits = 32 / count;
    Tensor::vector((0..count).map(|i| decode((word >> (i * bits)) & highest(bits), bits)))
}

fn highest(bits: u32) -> u32 {
    (1 << bits) - 1
}

/// The unsigned fixed-point number of `bits` bits (at most 23) that is nearest to `x`. A NaN gives 0.
pub fn to_unorm(x: Num, bits: u32) -> Num {
    // Adding 2^23 leaves the rounded product in the low bits of the float.
    (x.clamp(0, 1) * highest(bits) + 8_388_608.0).reinterpret(Kind::Uint) & highest(bits)
}

/// The value of an unsigned fixed-point number of `bits` bits.
pub fn from_unorm(field: Num, bits: u32) -> Num {
    field.to(Kind::Int).to(Kind::Float) / highest(bits)
}

/// The signed fixed-point number of `bits` bits that is nearest to `x`.
pub fn to_snorm(x: Num, bits: u32) -> Num {
    (x.clamp(-1, 1) * highest(bits - 1)).round_even().to(Kind::Int).to(Kind::Uint) & highest(bits)
}

/// The value of a signed fixed-point number of `bits` bits.
pub fn from_snorm(field: Num, bits: u32) -> Num {
    let signed = (field.to(Kind::Int) << (32 - bits)) >> (32 - bits);
    signed.like(-1).to(Kind::Float).max(signed.to(Kind::Float) / highest(bits - 1))
}

/// How far the exponent field moves between half and single precision.
const REBIAS: i32 = (127 - 15) << 23;
/// The smallest normal half.
const HALF_MIN: f64 = 1.0 / 16384.0;

/// The bits of the nearest half-precision float, ties to even.
pub fn to_half(x: Num) -> Num {
    let (magnitude, bits) = (x.abs(), x.abs().reinterpret(Kind::Int));
    let normal = ((bits + (0xfff - REBIAS) + ((bits >> 13) & 1)) >> 13).min(0x7c00);
    // The last place of 0.5 is that of a subnormal half, so the addition does the rounding.
    let subnormal = (magnitude + 0.5).reinterpret(Kind::Int) & 0x7ff;
    let half = magnitude.lt(HALF_MIN).select(subnormal, normal);
    x.eq(x).select(((x.reinterpret(Kind::Uint) >> 16) & 0x8000) | half, 0x7e00)
}

/// The value of the half-precision float in the low bits of `field`.
pub fn from_half(field: Num) -> Num {
    let magnitude = field.to(Kind::Int) & 0x7fff;
    let normal = (magnitude << 13) + magnitude.lt(0x7c00).select(magnitude.like(REBIAS), 2 * REBIAS);
    let subnormal = magnitude.to(Kind::Float) * (HALF_MIN / 1024.0);
    let value = magnitude.lt(0x400).select(subnormal, normal.reinterpret(Kind::Float));
    (((field & 0x8000) << 16) | value).reinterpret(Kind::Float)
}

/// What a 16-bit type holds of `x`: the nearest half-precision float, or the low bits of an integer.
pub fn narrow(x: Num) -> Num {
    match x.kind() {
        Kind::Int | Kind::Uint => (x << 16) >> 16,
        Kind::Float => {
            // The last place of 2^13 times the leading power of two is that of a half, so the addition rounds.
            let power = (x.reinterpret(Kind::Int) & 0x7f80_0000).reinterpret(Kind::Float);
            let rounder = power.clamp(HALF_MIN, 65536) * 8192;
            let rounded = (x.abs() + rounder) - rounder;
            super::common::with_sign(rounded.gt(65504).select(x.like(f64::INFINITY), rounded), x)
        }
        _ => x,
    }
}
