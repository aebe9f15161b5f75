//! The fast path: linear filtering of 8-bit 2D textures in fixed point.
//!
//! Each row of a footprint is one 64-bit load. Two channels share a word, as 16-bit numbers with 8 bits of fraction,
//! so one multiply serves both. Weights have 8 bits, as on most GPUs.

use glisk_ops::{Kind, Num};

use super::Color;
use super::lookup::{Place, Unit};
use crate::{Filter, TextureKind, Wrap};

/// Red with blue, and green with alpha.
type Pairs<'a> = [Num<'a>; 2];

impl<'a> Unit<'a, '_> {
    /// Whether this path can do a lookup.
    pub fn filters_bytes(self, place: &Place) -> bool {
        let (view, sampling) = (self.view, self.sampling);
        view.format.is_linear_bytes()
            && matches!(view.kind, TextureKind::D2 | TextureKind::D2Array)
            && (sampling.min, sampling.mag) == (Filter::Linear, Filter::Linear)
            && !sampling.wrap[..2].contains(&Wrap::ClampToBorder)
            && place.reference.is_none()
    }

    pub fn bilinear_bytes(self, place: &Place<'a>, level: Num<'a>) -> Pairs<'a> {
        let (view, level) = (self.view, self.view.level(level));
        let [x, y] = [0, 1].map(|axis| {
            let (at, size) = (place.position[axis], level.extent[axis]);
            let at = place.offset.get(axis).map_or(at, |&offset| at + offset / size.to(Kind::Float));
            first_texel(at, size, self.sampling.wrap[axis])
        });
        let first = view.index(level, place.layer, &[x >> 8, y >> 8]).to(Kind::Uint);
        let [across, up] = [x, y].map(|at| in_both_halves(at.to(Kind::Uint) & 0xff));
        let [lower, upper] = [first, first + (level.extent[0] + 1)].map(|index| {
            let [left, right] = view.b.load_pair(view.memory, index);
            let low_bytes =
                (left & 0x00ff_00ff).mul_low16(0x0100_0100 - across) + (right & 0x00ff_00ff).mul_low16(across);
            [low_bytes, mix_fixed(left & 0xff00_ff00_u32, right & 0xff00_ff00_u32, across << 8)]
        });
        [0, 1].map(|pair| mix_fixed(lower[pair], upper[pair], up << 8))
    }

    pub fn unpack_bytes(self, pairs: Pairs<'a>) -> Color<'a> {
        std::array::from_fn(|channel| match channel {
            _ if channel >= self.view.format.channels() => self.view.b.float(if channel == 3 { 1.0 } else { 0.0 }),
            0 | 1 => (pairs[channel] & 0xffff).to(Kind::Int).to(Kind::Float) * (1.0 / 65280.0),
            _ => (pairs[channel - 2] >> 16).to(Kind::Int).to(Kind::Float) * (1.0 / 65280.0),
        })
    }
}

/// The lower of the two texels around a coordinate, above 8 bits of the way to the other. The row's padding makes
/// the next texel the right one, or else it has no weight.
fn first_texel<'a>(at: Num<'a>, size: Num<'a>, mode: Wrap) -> Num<'a> {
    let (period, scale) = (size << 8, (size << 8).to(Kind::Float));
    let at = match mode {
        Wrap::Repeat => {
            // Only the first half texel is negative, and as a `uint` it is larger than its wrapped twin.
            let fixed = (at - at.floor()).fma(scale, 0.5).to(Kind::Int).to(Kind::Uint);
            return (fixed - 128).min(fixed + (period - 128)).to(Kind::Int);
        }
        Wrap::MirroredRepeat => (at * 0.5).round_even().fma(-2, at).abs(),
        Wrap::MirrorClampToEdge => at.abs(),
        Wrap::ClampToEdge | Wrap::ClampToBorder => at,
    };
    at.fma(scale, -127.5).clamp(0, scale - 256).to(Kind::Int)
}

fn in_both_halves(value: Num) -> Num {
    value | (value << 16)
}

/// Mixes two pairs by a float in 0..1.
pub fn mix<'a>(a: Num<'a>, b: Num<'a>, weight: Num<'a>) -> Num<'a> {
    mix_fixed(a, b, in_both_halves((weight * 65536.0).to(Kind::Int).to(Kind::Uint)))
}

/// Exact where both are the same. Each half of the result is in range, so borrows between halves cancel.
fn mix_fixed<'a>(a: Num<'a>, b: Num<'a>, weights: Num<'a>) -> Num<'a> {
    a - a.mul_high16(weights) + b.mul_high16(weights)
}
