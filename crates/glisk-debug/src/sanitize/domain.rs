//! For which operands an operation is undefined (GLSL 4.60, "Built-In Functions" and "Expressions").

use super::problem::Problem;
use glisk_ops::math::{geometric, matrix};
use glisk_ops::{Formula, Kind, Num, Op, Tensor};

/// A problem, with when it occurs and the operands to show. A vector operation has a case for each component.
pub struct Check<'a> {
    pub problem: Problem,
    pub cases: Vec<(Num<'a>, Vec<Num<'a>>)>,
}

impl<'a> Check<'a> {
    pub fn new(problem: Problem, occurs: Num<'a>, operands: &[Num<'a>]) -> Self {
        Check { problem, cases: vec![(occurs, operands.to_vec())] }
    }

    /// Whether any case occurs.
    pub fn occurs(&self) -> Num<'a> {
        self.cases[1..].iter().fold(self.cases[0].0, |any, &(occurs, _)| any | occurs)
    }

    fn each<const N: usize>(
        problem: Problem,
        args: [&Tensor<'a>; N],
        occurs: impl Fn([Num<'a>; N]) -> Num<'a>,
    ) -> Self {
        let size = args.iter().map(|arg| arg.len()).max().unwrap_or(0);
        let parts = (0..size).map(|i| args.map(|arg| arg.part(i)));
        Check { problem, cases: parts.map(|parts| (occurs(parts), parts.to_vec())).collect() }
    }
}

pub fn is_finite(x: Num) -> Num {
    x.abs().lt(f64::INFINITY)
}

pub fn of_op<'a>(op: Op, a: Num<'a>, b: Num<'a>) -> Vec<Check<'a>> {
    let zero_divisor = || Check::new(Problem::ZeroDivisor, b.eq(0), &[a, b]);
    match (op, a.kind()) {
        (Op::Div | Op::Rem, Kind::Uint) => vec![zero_divisor()],
        (Op::Div, Kind::Int) => vec![Check::new(Problem::ZeroDivisor, b.eq(0) | (a.eq(i32::MIN) & b.eq(-1)), &[a, b])],
        (Op::Rem, Kind::Int) => vec![zero_divisor(), Check::new(Problem::NegativeRemainder, (a | b).lt(0), &[a, b])],
        (Op::Shl | Op::Shr, _) => vec![Check::new(Problem::Shift, b.to(Kind::Uint).gt(31), &[b])],
        (Op::Convert(Kind::Int), Kind::Float | Kind::Double) => {
            vec![Check::new(Problem::Conversion, !(a.ge(i32::MIN) & a.lt(2_147_483_648.0)), &[a])]
        }
        (Op::Convert(Kind::Uint), Kind::Float | Kind::Double) => {
            vec![Check::new(Problem::Conversion, !(a.ge(0) & a.lt(4_294_967_296.0)), &[a])]
        }
        _ => Vec::new(),
    }
}

/// `is_tested` says whether the shader looks at the result's size before it uses it.
pub fn of_call<'a>(formula: Formula, args: &[Tensor<'a>], results: &[Num<'a>], is_tested: bool) -> Vec<Check<'a>> {
    use Formula::*;
    let x = &args[0];
    let one = |problem, occurs: fn(Num<'a>) -> Num<'a>| Check::each(problem, [x], |[x]| occurs(x));
    let two = |problem, first: usize, occurs: fn([Num<'a>; 2]) -> Num<'a>| {
        Check::each(problem, [&args[first], &args[first + 1]], occurs)
    };
    let nan_operand = || two(Problem::NanOperand, 0, |[x, y]| x.ne(x) | y.ne(y));
    let is_float = x.kind().is_float();
    vec![match formula {
        Asin | Acos => one(Problem::InverseTrig, |x| x.abs().gt(1)),
        Atan if args.len() == 2 => two(Problem::Atan, 0, |[y, x]| y.eq(0) & x.eq(0)),
        Acosh => one(Problem::Hyperbolic, |x| x.lt(1)),
        Atanh => one(Problem::Hyperbolic, |x| x.abs().ge(1)),
        Pow | PowInteger(_) => two(Problem::Pow, 0, |[x, y]| x.lt(0) | (x.eq(0) & y.le(0))),
        Sqrt => one(Problem::Sqrt, |x| x.lt(0)),
        InverseSqrt => one(Problem::InverseSqrt, |x| x.le(0)),
        Log | Log2 => one(Problem::Log, |x| x.le(0)),
        Smoothstep => two(Problem::Smoothstep, 0, |[low, high]| low.ge(high)),
        Clamp if is_float => return vec![two(Problem::Clamp, 1, |[low, high]| low.gt(high)), nan_operand()],
        Clamp => two(Problem::Clamp, 1, |[low, high]| low.gt(high)),
        Min | Max if is_float => nan_operand(),
        Mod => two(Problem::ZeroModulus, 0, |[_, y]| y.eq(0)),
        Round => one(Problem::Half, |x| (x - x.floor()).eq(0.5)),
        Frexp => one(Problem::Frexp, |x| !is_finite(x)),
        Ldexp => two(Problem::Ldexp, 0, |[x, exponent]| {
            let overflows = is_finite(x) & !is_finite(glisk_ops::math::common::ldexp(x, exponent));
            overflows | exponent.gt(if x.kind() == Kind::Double { 1024 } else { 128 })
        }),
        IntBitsToFloat | UintBitsToFloat | PackDouble2x32 => {
            let cases = results.iter().zip(x.iter().rev().take(results.len()).rev());
            Check {
                problem: Problem::NanBits,
                cases: cases.map(|(&float, &bits)| (float.ne(float), vec![bits])).collect(),
            }
        }
        Normalize => Check::new(Problem::Normalize, geometric::dot(x, x).eq(0), x),
        Reflect => non_unit(&args[1..]),
        Refract if is_tested => non_unit(&args[..2]),
        Refract => {
            let is_zero = geometric::dot(results, results).eq(0);
            return vec![non_unit(&args[..2]), Check::new(Problem::Refract, is_zero, &args[2])];
        }
        Inverse => singular(x),
        BitfieldExtract | BitfieldInsert => two(Problem::Bitfield, args.len() - 2, |[offset, bits]| {
            (offset | bits).to(Kind::Uint).gt(63) | (offset + bits).gt(32)
        }),
        _ => return Vec::new(),
    }]
}

fn non_unit<'a>(directions: &[Tensor<'a>]) -> Check<'a> {
    let lengths = directions.iter().map(|direction| geometric::length(direction));
    Check {
        problem: Problem::NonUnit,
        cases: lengths.map(|length| ((length - 1).abs().gt(0.02), vec![length])).collect(),
    }
}

/// The determinant is measured against the greatest that columns of these lengths could have.
fn singular<'a>(m: &Tensor<'a>) -> Check<'a> {
    let determinant = matrix::determinant(m);
    let greatest = m.chunks(m.rows()).fold(determinant.like(1), |product, column| product * geometric::length(column));
    let epsilon = if m.kind() == Kind::Double { f64::EPSILON } else { f32::EPSILON.into() };
    Check::new(Problem::Singular, determinant.abs().le(greatest * epsilon), &[determinant])
}
