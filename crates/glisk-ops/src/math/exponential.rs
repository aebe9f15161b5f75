//! Exponential and hyperbolic functions, for `float`.

use super::common::with_sign;
use super::polynomial;
use crate::{Kind, Num};
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Within 3 ULP. Results below 2^-126 are 0.
pub fn exp2(x: Num) -> Num {
    // Adding this leaves the biased exponent in the low bits.
    const BIASER: f64 = 12_582_912.0 + 127.0;
    const FIT: [f64; 6] = [1.0, 0.693_151_3, 0.240_164_6, 0.055_799_514, 0.009_017_481, 0.001_866_952_5];
    let x = x.min(128).max(-127);
    let whole = x.floor();
    let scale = (whole + BIASER).reinterpret(Kind::Uint) << 23;
    polynomial(x - whole, &FIT) * scale.reinterpret(Kind::Float)
}

/// Within 3 + 2|x| ULP.
pub fn exp(x: Num) -> Num {
    exp2(x * LOG2_E)
}

/// The logarithm of a finite `x`: `at_zero` for 0 and subnormals, and NaN for negative numbers.
fn log2_finite(x: Num, at_zero: f64) -> Num {
    const FIT: [f64; 8] = [
        1.442_694_8,
        -0.721_357_1,
        0.480_938_9,
        -0.360_088_23,
        0.286_716_25,
        -0.250_066_8,
        0.236_841_99,
        -0.145_700_04,
    ];
    // Splitting at the square root of 1/2 keeps the significand near 1, and so results near 0 accurate.
    let bits = x.reinterpret(Kind::Int);
    let exponent = (bits - x.like(FRAC_1_SQRT_2).reinterpret(Kind::Int)) >> 23;
    let offset = (bits - (exponent << 23)).reinterpret(Kind::Float) - 1;
    let logarithm = offset.fma(polynomial(offset, &FIT), exponent.to(Kind::Float));
    nan_unless(x.ge(0), x.ge(f64::from(f32::MIN_POSITIVE)).select(logarithm, at_zero))
}

fn nan_unless<'a>(valid: Num<'a>, value: Num<'a>) -> Num<'a> {
    valid.select(value, value.machine().bits(Kind::Float, u32::MAX.into()))
}

/// Within 3 ULP, or 2^-21 for `x` in [0.5, 2].
pub fn log2(x: Num) -> Num {
    x.eq(f64::INFINITY).select(x, log2_finite(x, f64::NEG_INFINITY))
}

/// Within 3 ULP, or 2^-21 for `x` in [0.5, 2].
pub fn log(x: Num) -> Num {
    log2(x) * LN_2
}

/// As accurate as `exp2(y * log2(x))`. A negative base gives NaN, and `pow(0, 0)` is 1.
pub fn pow<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    exp2(y * log2_finite(x, f64::from(f32::MIN)))
}

/// `x` to a positive whole power, by repeated squaring.
pub fn pow_integer(x: Num, exponent: u8) -> Num {
    let power = (0..exponent.ilog2()).rev().fold(x, |power, bit| {
        let square = power * power;
        if exponent >> bit & 1 == 1 { square * x } else { square }
    });
    // A negative base is undefined. Drivers multiply out the small powers, which shaders rely on, and no others.
    if exponent <= 4 { power } else { nan_unless(x.ge(0), power) }
}

/// From [`exp`], so the error near 0 is absolute.
pub fn sinh(x: Num) -> Num {
    let growth = exp(x.abs());
    with_sign(growth.fma(0.5, -0.5 / growth), x)
}

/// From [`exp`].
pub fn cosh(x: Num) -> Num {
    let growth = exp(x.abs());
    growth.fma(0.5, 0.5 / growth)
}

/// From [`exp`], in a form that gives 1 and not NaN for large arguments.
pub fn tanh(x: Num) -> Num {
    with_sign(1.0 - 2.0 / (exp2(x.abs() * (2.0 * LOG2_E)) + 1), x)
}

/// From [`log`].
pub fn asinh(x: Num) -> Num {
    with_sign(log(x.abs() + x.fma(x, 1).sqrt()), x)
}

/// From [`log`].
pub fn acosh(x: Num) -> Num {
    log(x + x.fma(x, -1).sqrt())
}

/// From [`log`].
pub fn atanh(x: Num) -> Num {
    log2((1.0 + x) / (1.0 - x)) * (0.5 * LN_2)
}
