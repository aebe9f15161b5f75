//! Integer functions, for `int` and `uint`.

use crate::{Kind, Num};

/// The lowest `bits` bits, for `bits` in 0..=32.
fn low_bits(bits: Num) -> Num {
    bits.lt(32).select((1 << bits) - 1, -1)
}

/// `bits` bits from `offset` on, with the sign extended for `int`.
pub fn bitfield_extract<'a>(value: Num<'a>, offset: Num<'a>, bits: Num<'a>) -> Num<'a> {
    bits.ne(0).select((value << (32 - offset - bits)) >> (32 - bits), 0)
}

/// `base` with `bits` bits from `offset` on taken from the low end of `insert`.
pub fn bitfield_insert<'a>(base: Num<'a>, insert: Num<'a>, offset: Num<'a>, bits: Num<'a>) -> Num<'a> {
    let field = low_bits(bits) << offset;
    (base & !field) | ((insert << offset) & field)
}

/// The bits in reverse order.
pub fn bitfield_reverse(value: Num) -> Num {
    let steps = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0xffff)];
    let swap = |x, (by, mask): (i32, i32)| ((x >> by) & mask) | ((x & mask) << by);
    steps.into_iter().fold(value.to(Kind::Uint), swap).to(value.kind())
}

/// The number of set bits.
pub fn bit_count(value: Num) -> Num {
    let x = value.to(Kind::Uint);
    let pairs = x - ((x >> 1) & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + ((pairs >> 2) & 0x3333_3333);
    let bytes = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f;
    ((bytes * 0x0101_0101) >> 24).to(Kind::Int)
}

/// The position of the lowest set bit, or -1.
pub fn find_lsb(value: Num) -> Num {
    find_msb((value & -value).to(Kind::Uint))
}

/// The position of the highest set bit (for a negative `int`, the highest clear one), or -1.
pub fn find_msb(value: Num) -> Num {
    let x = if value.kind() == Kind::Int { value ^ (value >> 31) } else { value }.to(Kind::Uint);
    // The exponent of the nearest float. Clearing the bit below the top one keeps it from rounding up.
    let float = (x & !(x >> 1)).to(Kind::Float);
    ((float.reinterpret(Kind::Int) >> 23) - 127).max(-1)
}

/// The high word of the 64-bit product.
pub fn mul_high<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    let (x_low, x_high, y_low, y_high) = (x & 0xffff, x >> 16, y & 0xffff, y >> 16);
    let first = x_high * y_low + ((x_low * y_low).to(Kind::Uint) >> 16);
    let second = x_low * y_high + (first & 0xffff);
    x_high * y_high + (first >> 16) + (second >> 16)
}
