//! Angle and trigonometry functions, for `float`.

use super::common::with_sign;
use super::polynomial;
use crate::{Kind, Num};
use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, PI};

/// The part of pi that a float holds.
const PI_HEAD: f64 = PI as f32 as f64;

/// An angle less its nearest multiple of pi. `sin` and `cos` of one angle share this work.
struct Reduced<'a> {
    /// Within pi/2 of zero, give or take 0.005, while the angle is below 1e5.
    rest: Num<'a>,
    /// The sign bit, set if the multiple is odd.
    odd: Num<'a>,
}

impl<'a> Reduced<'a> {
    fn new(angle: Num<'a>) -> Self {
        // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
        const ROUNDER: f64 = 12_582_912.0;
        let shifted = angle.fma(FRAC_1_PI, ROUNDER);
        let multiple = shifted - ROUNDER;
        let rest = multiple.fma(PI_HEAD - PI, multiple.fma(-PI_HEAD, angle));
        Reduced { rest, odd: shifted.reinterpret(Kind::Uint) << 31 }
    }

    fn sin(&self) -> Num<'a> {
        let square = self.rest * self.rest;
        let tail = polynomial(square, &[-0.166_666_57, 0.008_333_009, -0.000_198_060_17, 2.598_761_3e-6]);
        (self.rest * square).fma(tail, self.rest)
    }

    fn cos(&self) -> Num<'a> {
        // The limit matters only for huge angles, where it keeps the result in range.
        let square = (self.rest * self.rest).min(2.5);
        polynomial(square, &[1.0, -0.499_999_3, 0.041_663_952, -0.001_385_557_1, 2.318_506e-5])
    }

    fn signed(&self, value: Num<'a>) -> Num<'a> {
        (self.odd ^ value).reinterpret(Kind::Float)
    }
}

/// Within 3e-7 for angles up to 1e5, and always in [-1, 1].
pub fn sin(angle: Num) -> Num {
    let reduced = Reduced::new(angle);
    reduced.signed(reduced.sin().min(1).max(-1))
}

/// Within 3e-7 for angles up to 1e5, and always in [-1, 1].
pub fn cos(angle: Num) -> Num {
    let reduced = Reduced::new(angle);
    reduced.signed(reduced.cos())
}

/// Keeps its relative accuracy near the poles, by taking the cosine as the sine of the distance to them.
pub fn tan(angle: Num) -> Num {
    let reduced = Reduced::new(angle);
    let to_pole = (PI_HEAD / 2.0 - reduced.rest.abs()) + (PI - PI_HEAD) / 2.0;
    reduced.sin() / Reduced { rest: to_pole, ..reduced }.sin()
}

/// The angle of the point (`x`, `y`), within 1e-6. The origin gives 0.
pub fn atan2<'a>(y: Num<'a>, x: Num<'a>) -> Num<'a> {
    const TAIL: [f64; 6] = [-0.333_253_95, 0.198_618_59, -0.133_988_14, 0.082_168_04, -0.035_520_133, 0.007_374_090_6];
    let (rise, run) = (y.abs(), x.abs());
    let ratio = rise.min(run) / run.max(rise).max(f64::from(f32::MIN_POSITIVE));
    let square = ratio * ratio;
    let octant = (ratio * square).fma(polynomial(square, &TAIL), ratio);
    let quadrant = rise.gt(run).select(FRAC_PI_2 - octant, octant);
    with_sign(x.lt(0).select(PI - quadrant, quadrant), y)
}

/// Within 1e-6.
pub fn asin(x: Num) -> Num {
    atan2(x, (-x).fma(x, 1).sqrt())
}

/// Within 1e-6.
pub fn acos(x: Num) -> Num {
    const FIT: [f64; 7] =
        [FRAC_PI_2, -0.214_596_05, 0.088_884_18, -0.049_390_752, 0.028_129_902, -0.012_332_206, 0.002_723_615];
    let angle = (1.0 - x.abs()).sqrt() * polynomial(x.abs(), &FIT);
    x.lt(0).select(PI - angle, angle)
}
