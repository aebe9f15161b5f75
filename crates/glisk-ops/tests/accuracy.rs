//! Each built-in against `f64` or the standard library, over its domain and within the bounds of the specification's
//! "Range and Precision". Where that gives no bound, the one here is glisk's own.

use std::f64::consts::PI;

use glisk_ops::{Folder, Formula, Kind, Machine, Operator, Tensor};

const MACHINE: &dyn Machine = &Folder;
const SAMPLES: u32 = 20_000;

fn run(formula: Formula, kind: Kind, args: &[&[f64]]) -> Vec<f64> {
    let tensor = |arg: &&[f64]| Tensor::vector(arg.iter().map(|&x| MACHINE.number(kind, x)));
    numbers(&formula.apply(&args.iter().map(tensor).collect::<Vec<_>>()))
}

fn numbers(results: &[Tensor]) -> Vec<f64> {
    results.iter().flat_map(|result| result.iter()).map(|x| x.kind().decode(x.known().unwrap())).collect()
}

fn of(formula: Formula, x: f64) -> f64 {
    run(formula, Kind::Float, &[&[x]])[0]
}

fn ulp(x: f64) -> f64 {
    f64::from((x as f32).abs().next_up() - (x as f32).abs())
}

/// Floats from `low` to `high`: evenly spread, and spread over the exponents too.
fn domain(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let even = (0..=SAMPLES).map(move |i| low + (high - low) * f64::from(i) / f64::from(SAMPLES));
    let any =
        (1..4 * SAMPLES).map(|i| f32::from_bits(i.wrapping_mul(0x9e37_79b1))).filter(|x| x.is_normal()).map(f64::from);
    even.chain(any.filter(move |x| (low..=high).contains(x))).map(|x| f64::from(x as f32))
}

/// `bound` takes the argument and the exact result.
fn check(formula: Formula, exact: fn(f64) -> f64, (low, high): (f64, f64), bound: impl Fn(f64, f64) -> f64) {
    for x in domain(low, high) {
        let (found, expected) = (of(formula, x), exact(x));
        assert!((found - expected).abs() <= bound(x, expected), "{formula:?}({x:e}) is {found:e}, not {expected:e}");
    }
}

#[test]
fn sine_and_cosine() {
    for (formula, exact) in [(Formula::Sin, f64::sin as fn(f64) -> f64), (Formula::Cos, f64::cos)] {
        check(formula, exact, (-7.0, 7.0), |_, _| 3e-7);
        check(formula, exact, (-1e5, 1e5), |_, _| 3e-7);
        assert!(domain(-3.4e38, 3.4e38).chain(domain(0.0, 1e8)).all(|x| of(formula, x).abs() <= 1.0));
        assert!(of(formula, f64::NAN).is_nan());
    }
    assert_eq!([of(Formula::Sin, 0.0), of(Formula::Cos, 0.0), of(Formula::Sin, 90f64.to_radians())], [0.0, 1.0, 1.0]);
    check(Formula::Tan, f64::tan, (-1e3, 1e3), |_, y| 5e-7 * (1.0 + y * y));
}

#[test]
fn inverse_trigonometry() {
    check(Formula::Asin, f64::asin, (-1.0, 1.0), |_, _| 1e-6);
    check(Formula::Acos, f64::acos, (-1.0, 1.0), |_, _| 1e-6);
    check(Formula::Atan, f64::atan, (-20.0, 20.0), |_, _| 1e-6);
    check(Formula::Atan, f64::atan, (-1e38, 1e38), |_, _| 1e-6);
    for (angle, radius) in domain(0.001 - PI, PI - 0.001).zip([1e-20, 1.0, 37.0, 1e20].into_iter().cycle()) {
        let [y, x] = [angle.sin(), angle.cos()].map(|part| f64::from((radius * part) as f32));
        assert!((run(Formula::Atan, Kind::Float, &[&[y], &[x]])[0] - y.atan2(x)).abs() < 1e-6, "atan({y}, {x})");
    }
}

#[test]
fn exponentials_and_logarithms() {
    check(Formula::Exp2, f64::exp2, (-126.0, 127.999), |_, y| 3.0 * ulp(y));
    check(Formula::Exp2, f64::exp2, (-1.0, 1.0), |_, y| 3.0 * ulp(y));
    check(Formula::Exp, f64::exp, (-87.0, 88.0), |x, y| (3.0 + 2.0 * x.abs()) * ulp(y));
    check(Formula::Exp, f64::exp, (-1.0, 1.0), |x, y| (3.0 + 2.0 * x.abs()) * ulp(y));
    for range in [(0.2, 5.0), (1.2e-38, 3.4e38)] {
        let bound = |x: f64, y| if (0.5..=2.0).contains(&x) { 0.5f64.powi(21) } else { 3.0 * ulp(y) };
        check(Formula::Log2, f64::log2, range, bound);
        check(Formula::Log, f64::ln, range, bound);
        check(Formula::Sqrt, f64::sqrt, range, |_, y| ulp(y) / 2.0);
        check(Formula::InverseSqrt, |x| x.sqrt().recip(), range, |_, y| 2.0 * ulp(y));
    }
    let ends = [(Formula::Exp2, -200.0), (Formula::Exp2, 200.0), (Formula::Log2, 0.0), (Formula::Log2, f64::INFINITY)];
    assert_eq!(ends.map(|(formula, x)| of(formula, x)), [0.0, f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY]);
    assert_eq!([of(Formula::Exp2, 10.0), of(Formula::Log2, 1024.0)], [1024.0, 10.0]);
    assert!(of(Formula::Log, -1.0).is_nan() && of(Formula::Exp, f64::NAN).is_nan());
}

#[test]
fn powers() {
    let pow = |x, y| run(Formula::Pow, Kind::Float, &[&[x], &[y]])[0];
    for (x, y) in domain(0.01, 100.0).zip([0.4545, 2.0, 2.25, -3.5, 7.0, 16.0].into_iter().cycle()) {
        let (y, exponent) = (f64::from(y as f32), x.log2() * y);
        // That of `exp2`, and what it makes of the errors in its argument.
        let inherited = y.abs() * (3.0 * ulp(x.log2())).max(0.5f64.powi(21)) + ulp(exponent);
        let bound = (3.0 + 2.0 * exponent.abs()) * ulp(x.powf(y)) + inherited * x.powf(y);
        assert!((pow(x, y) - x.powf(y)).abs() <= bound, "pow({x}, {y})");
    }
    assert_eq!([pow(10.0, 6.0), pow(0.0, 0.01), pow(-2.0, 3.0), pow(5.0, 0.0)], [1e6, 0.0, -8.0, 1.0]);
    assert!(pow(-2.0, 0.5).is_nan() && pow(-2.0, 5.0).is_nan());
}

#[test]
fn hyperbolic_functions() {
    let growing = |x: f64, y: f64| (4.0 + 2.0 * x.abs()) * ulp(y.abs().max(1.0));
    check(Formula::Sinh, f64::sinh, (-80.0, 80.0), growing);
    check(Formula::Cosh, f64::cosh, (-80.0, 80.0), growing);
    check(Formula::Tanh, f64::tanh, (-12.0, 12.0), |_, _| 3e-7);
    check(Formula::Tanh, f64::tanh, (-1e38, 1e38), |_, _| 3e-7);
    check(Formula::Asinh, f64::asinh, (-1e18, 1e18), |_, y| 4.0 * ulp(y.abs().max(1.0)));
    check(Formula::Acosh, f64::acosh, (1.0, 1e18), |_, y| 4.0 * ulp(y.max(1.0)));
    check(Formula::Atanh, f64::atanh, (-0.9999, 0.9999), |_, y| 4.0 * ulp(y.abs().max(1.0)));
}

#[test]
fn functions_of_one_number() {
    let wide = (-1e30, 1e30);
    check(Formula::Radians, f64::to_radians, (1e-30, 1e30), |_, y| ulp(y));
    check(Formula::Degrees, f64::to_degrees, (1e-30, 1e30), |_, y| 1.5 * ulp(y));
    check(Formula::Fract, |x| x - x.floor(), wide, |_, y| ulp(y));
    type Reference = fn(f64) -> f64;
    let exact: [(Formula, Reference); _] = [
        (Formula::Abs, f64::abs),
        (Formula::Sign, |x| if x == 0.0 { 0.0 } else { x.signum() }),
        (Formula::Floor, f64::floor),
        (Formula::Ceil, f64::ceil),
        (Formula::Trunc, f64::trunc),
        (Formula::Round, f64::round_ties_even),
        (Formula::Modf, f64::fract),
    ];
    for (formula, exact) in exact {
        check(formula, exact, (-5000.0, 5000.0), |_, _| 0.0);
        check(formula, exact, wide, |_, _| 0.0);
    }
    for (x, kind) in domain(-1e30, 1e30).filter(|&x| x != 0.0).zip([Kind::Float, Kind::Double].into_iter().cycle()) {
        let parts = Formula::Frexp.apply(&[MACHINE.number(kind, x).into()]);
        assert!((0.5..1.0).contains(&numbers(&parts)[0].abs()));
        assert_eq!(numbers(&Formula::Ldexp.apply(&parts)), [x]);
    }
}

/// Vectors of numbers in -2..2, which floats hold exactly.
fn vectors<const N: usize>(count: u32) -> impl Iterator<Item = [f64; N]> {
    let number = |seed: u32| f64::from((seed.wrapping_mul(0x9e37_79b1) ^ seed << 7).wrapping_mul(0x85eb_ca77) >> 12);
    (1..count).map(move |i| std::array::from_fn(|k| number(i * 64 + k as u32) / 262_144.0 - 2.0))
}

#[test]
fn functions_defined_by_a_formula() {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for all in vectors::<9>(2000) {
        let ((a, b, c), [x, y, t, ..]) = ((&all[..3], &all[3..6], &all[6..]), all);
        let each = |part: &dyn Fn(usize) -> f64| (0..3).map(part).collect::<Vec<_>>();
        let (apart, ramp, k) =
            (each(&|i| a[i] - b[i]), ((t - x) / (y - x)).clamp(0.0, 1.0), 0.75 + 0.25 * dot(a, b).powi(2));
        let cases: [(_, &[&[f64]], _); _] = [
            (Formula::Dot, &[a, b], vec![dot(a, b)]),
            (Formula::Length, &[a], vec![dot(a, a).sqrt()]),
            (Formula::Distance, &[a, b], vec![dot(&apart, &apart).sqrt()]),
            (Formula::Normalize, &[a], each(&|i| a[i] / dot(a, a).sqrt())),
            (Formula::Cross, &[a, b], each(&|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])),
            (Formula::Reflect, &[a, b], each(&|i| a[i] - 2.0 * dot(a, b) * b[i])),
            (Formula::Refract, &[a, b, &[0.5]], each(&|i| 0.5 * a[i] - (0.5 * dot(a, b) + k.sqrt()) * b[i])),
            (Formula::Faceforward, &[a, b, c], each(&|i| if dot(b, c) < 0.0 { a[i] } else { -a[i] })),
            (Formula::Mix, &[a, b, &[t]], each(&|i| a[i] * (1.0 - t) + b[i] * t)),
            (Formula::Mod, &[a, &[0.75]], each(&|i| a[i].rem_euclid(0.75))),
            (Formula::Clamp, &[a, &[-1.0], &[0.5]], each(&|i| a[i].clamp(-1.0, 0.5))),
            (Formula::Step, &[&[t], a], each(&|i| f64::from(a[i] >= t))),
            (Formula::Smoothstep, &[&[x], &[y], &[t]], vec![ramp * ramp * (3.0 - 2.0 * ramp)]),
        ];
        for (formula, args, expected) in cases {
            for (kind, bound) in [(Kind::Float, 1e-5), (Kind::Double, 1e-13)] {
                let found = run(formula, kind, args);
                assert_eq!(found.len(), expected.len());
                assert!(
                    found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < bound),
                    "{formula:?}{args:?}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn min_and_max_ignore_a_nan() {
    for formula in [Formula::Min, Formula::Max] {
        assert_eq!(run(formula, Kind::Float, &[&[f64::NAN, 2.0], &[1.0, f64::NAN]]), [1.0, 2.0]);
    }
}

#[test]
fn matrices() {
    for (all, size) in vectors::<16>(300).zip((2..=4).cycle()) {
        let element = |column, row| all[column * 4 + row] + if column == row { 9.0 } else { 0.0 };
        let m = Tensor::from_fn(size, size, |column, row| MACHINE.number(Kind::Double, element(column, row)));
        let unary = |formula: Formula, m: &Tensor<'static>| formula.apply(std::slice::from_ref(m)).remove(0);
        let identity = numbers(&[Operator::Mul.apply(&m, &unary(Formula::Inverse, &m))]);
        assert!(identity.iter().enumerate().all(|(i, x)| (x - f64::from(i % (size + 1) == 0)).abs() < 1e-13));
        let squared = Operator::Mul.apply(&m, &unary(Formula::Transpose, &m));
        let determinants = numbers(&[unary(Formula::Determinant, &m), unary(Formula::Determinant, &squared)]);
        assert!((determinants[0] / determinants[1].sqrt() - 1.0).abs() < 1e-12);
    }
    assert_eq!(
        run(Formula::OuterProduct, Kind::Float, &[&[1.0, 2.0], &[3.0, 4.0, 5.0]]),
        [3.0, 6.0, 4.0, 8.0, 5.0, 10.0]
    );
}

#[test]
fn integer_functions() {
    let spread = (0..2000u32).map(|i| i.wrapping_mul(0x9e37_79b1) >> (i % 32));
    for (x, y) in spread.chain([u32::MAX, 1 << 31]).map(|x| (x, x.rotate_left(9) ^ 0x8badf00d)) {
        let (unsigned, signed) = ([f64::from(x)], [f64::from(x as i32)]);
        assert_eq!(run(Formula::BitCount, Kind::Uint, &[&unsigned]), [x.count_ones().into()]);
        assert_eq!(run(Formula::BitfieldReverse, Kind::Uint, &[&unsigned]), [x.reverse_bits().into()]);
        assert_eq!(run(Formula::FindMsb, Kind::Uint, &[&unsigned]), [31.0 - f64::from(x.leading_zeros())]);
        assert_eq!(
            run(Formula::FindLsb, Kind::Int, &[&signed]),
            [if x == 0 { -1.0 } else { x.trailing_zeros().into() }]
        );
        let (product, sum) = (u64::from(x) * u64::from(y), x.overflowing_add(y));
        assert_eq!(
            run(Formula::UmulExtended, Kind::Uint, &[&unsigned, &[y.into()]]),
            [(product >> 32) as f64, (product as u32).into()]
        );
        assert_eq!(run(Formula::UaddCarry, Kind::Uint, &[&unsigned, &[y.into()]]), [f64::from(sum.0), sum.1.into()]);
        let product = i64::from(x as i32) * i64::from(y as i32);
        assert_eq!(run(Formula::ImulExtended, Kind::Int, &[&signed, &[(y as i32).into()]])[0], (product >> 32) as f64);
        assert_eq!(run(Formula::BitfieldExtract, Kind::Int, &[&signed, &[8.0], &[8.0]]), [((x >> 8) as i8).into()]);
        let inserted = run(Formula::BitfieldInsert, Kind::Int, &[&signed, &[5.0], &[24.0], &[8.0]]);
        assert_eq!(inserted, [(x & 0xff_ffff | 5 << 24).into()]);
    }
}

#[test]
fn packing() {
    for bits in (0..=u16::MAX).filter(|&bits| !half::f16::from_bits(bits).is_nan()) {
        let unpacked = run(Formula::UnpackHalf2x16, Kind::Uint, &[&[bits.into()]]);
        assert_eq!(unpacked, [half::f16::from_bits(bits).to_f64(), 0.0]);
    }
    for x in domain(-7e4, 7e4).chain(domain(-1e-4, 1e-4)) {
        assert_eq!(
            run(Formula::PackHalf2x16, Kind::Float, &[&[x, 0.0]]),
            [half::f16::from_f32(x as f32).to_bits().into()]
        );
    }
    for x in domain(-7e4, 7e4).chain(domain(-1e-4, 1e-4)).chain(domain(-1e38, 1e38)) {
        assert_eq!(of(Formula::Narrow, x), half::f16::from_f32(x as f32).to_f64());
    }
    let parts = [-1.0, 0.5, 2.0, 0.2];
    assert_eq!(run(Formula::PackUnorm4x8, Kind::Float, &[&parts]), [0x33ff_8000.into()]);
    assert_eq!(run(Formula::PackSnorm4x8, Kind::Float, &[&parts]), [0x197f_4081.into()]);
    assert_eq!(run(Formula::UnpackSnorm2x16, Kind::Uint, &[&[0x7fff_8000.into()]]), [-1.0, 1.0]);
    assert_eq!(run(Formula::UnpackUnorm2x16, Kind::Uint, &[&[0xffff.into()]]), [1.0, 0.0]);
}
