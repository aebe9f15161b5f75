//! Packing and unpacking texels in generated code. [`Format::encode`] and [`Format::decode`] are the host's twins.

use glisk_ir::{Builder, Memory, Shape};
use glisk_ops::math::{exponential::pow, packing};
use glisk_ops::{Kind, Num};

use crate::resource::Field;
use crate::{Encoding, Format};

/// Red, green, blue and alpha.
pub type Color<'a> = [Num<'a>; 4];

/// What shaders see of a format.
pub fn kind(format: Format) -> Kind {
    match format.encoding() {
        Encoding::Uint => Kind::Uint,
        Encoding::Sint => Kind::Int,
        _ => Kind::Float,
    }
}

/// Loads `len` neighbouring words for each lane.
pub fn load_words<'a>(b: &'a Builder, memory: Memory, first: Num<'a>, len: u32) -> Vec<Num<'a>> {
    (0..len).map(|word| b.load(memory, Shape::Lane, Kind::Uint, first + word)).collect()
}

/// Unpacks a texel. Missing colours are 0, and missing alpha is 1.
pub fn decode<'a>(format: Format, words: &[Num<'a>]) -> Color<'a> {
    let mut color = [0.0, 0.0, 0.0, 1.0].map(|value| words[0].machine().number(kind(format), value));
    for (field, value) in format.fields().zip(&mut color) {
        *value = decode_field(field, (words[field.word] >> field.shift) & field.mask());
    }
    color
}

/// Packs a texel. Each channel's bits are taken as the format's kind of number.
pub fn encode<'a>(format: Format, color: Color<'a>) -> Vec<Num<'a>> {
    let mut words = vec![color[0].machine().uint(0); format.words()];
    for (field, value) in format.fields().zip(color) {
        words[field.word] |= encode_field(field, value.reinterpret(kind(format))) << field.shift;
    }
    words
}

fn decode_field(field: Field, raw: Num) -> Num {
    let unorm = || match field.bits {
        // The reciprocals of these widths' highest values give exactly 1 for them, and need no division.
        8 | 16 => raw.to(Kind::Int).to(Kind::Float) * (1.0 / f64::from(field.mask())),
        bits => packing::from_unorm(raw, bits),
    };
    match field.encoding {
        Encoding::Unorm => unorm(),
        Encoding::Srgb => from_srgb(unorm()),
        Encoding::Snorm => packing::from_snorm(raw, field.bits),
        Encoding::Uint => raw,
        Encoding::Sint => (raw.to(Kind::Int) << (32 - field.bits)) >> (32 - field.bits),
        Encoding::Float => match field.bits {
            32 => raw.reinterpret(Kind::Float),
            16 => packing::from_half(raw),
            bits => packing::from_half(raw << (15 - bits)),
        },
    }
}

fn encode_field(field: Field, value: Num) -> Num {
    let (bits, signed_max) = (field.bits, (field.mask() >> 1).cast_signed());
    match field.encoding {
        Encoding::Unorm if bits == 24 => (value.clamp(0, 1) * field.mask()).round_even().to(Kind::Int).to(Kind::Uint),
        Encoding::Unorm => packing::to_unorm(value, bits),
        Encoding::Srgb => packing::to_unorm(to_srgb(value.clamp(0, 1)), bits),
        Encoding::Snorm => packing::to_snorm(value, bits),
        _ if bits == 32 => value.reinterpret(Kind::Uint),
        Encoding::Uint => value.min(field.mask()),
        Encoding::Sint => value.clamp(-signed_max - 1, signed_max).to(Kind::Uint) & field.mask(),
        Encoding::Float if bits == 16 => packing::to_half(value),
        Encoding::Float => packing::to_half(value.like(0).max(value)) >> (15 - bits),
    }
}

/// OpenGL 4.6, 8.24.
fn from_srgb(x: Num) -> Num {
    x.le(0.04045).select(x * (1.0 / 12.92), pow(x.fma(1.0 / 1.055, 0.055 / 1.055).min(1), x.like(2.4)))
}

/// OpenGL 4.6, 17.3.7.
fn to_srgb(x: Num) -> Num {
    x.lt(0.0031308).select(x * 12.92, pow(x, x.like(1.0 / 2.4)).fma(1.055, -0.055))
}

/// `a + t * (b - a)`, which is exact where both are the same.
pub fn mix<'a>(a: Num<'a>, b: Num<'a>, t: Num<'a>) -> Num<'a> {
    t.fma(b - a, a)
}

#[cfg(test)]
mod tests {
    use glisk_ops::{Folder, Machine};

    use super::*;

    #[test]
    fn generated_code_agrees_with_the_host() {
        let machine: &dyn Machine = &Folder;
        let bits = |nums: &[Num]| Vec::from_iter(nums.iter().map(|num| num.known().unwrap() as u32));
        for &format in Format::ALL {
            for color in [[0.0, 1.0, 0.3125, 0.875], [-0.6875, 300.0, 0.001953125, 2.0], [1.0, 70000.0, -40000.0, 1.0]]
            {
                let color = color.map(|value: f64| match format.encoding() {
                    Encoding::Uint => value.abs().trunc(),
                    Encoding::Sint => value.trunc(),
                    _ => value,
                });
                let words = encode(format, color.map(|value| machine.number(kind(format), value)));
                assert_eq!(bits(&words), format.encode(color)[..format.words()], "{format:?} {color:?}");
                for (ours, host) in decode(format, &words).into_iter().zip(format.decode(&bits(&words))) {
                    let ours = ours.kind().decode(ours.known().unwrap());
                    assert!(ours == host || (host.fract() != 0.0 && (ours - host).abs() < 1e-6), "{format:?} {ours}");
                }
            }
        }
    }
}
