//! The pure built-in functions by name.

use crate::math::{common, exponential, geometric, integer, matrix, packing, trigonometry};
use crate::{Kind, Num, Operator, Tensor};
use smallvec::SmallVec;

/// What a built-in gives: its return value unless it is `void`, then its `out` parameters in order.
pub type Results<'a> = SmallVec<Tensor<'a>, 1>;

/// A built-in function without side effects. A variant has the name of its GLSL function unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the GLSL specification describes each function")]
#[rustfmt::skip]
pub enum Formula {
    Radians, Degrees, Sin, Cos, Tan, Asin, Acos,
    /// `atan` with one argument or two.
    Atan,
    Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
    Pow, Exp, Log, Exp2, Log2, Sqrt, InverseSqrt,
    /// `pow` with this constant exponent, as chosen by [`Formula::specialize`].
    PowInteger(u8),
    Abs, Sign, Floor, Trunc, Round, RoundEven, Ceil, Fract, Mod, Modf, Min, Max, Clamp,
    /// `mix` with a float or a Boolean weight.
    Mix,
    Step, Smoothstep, IsNan, IsInf,
    FloatBitsToInt, FloatBitsToUint, IntBitsToFloat, UintBitsToFloat, Fma, Frexp, Ldexp,
    PackUnorm2x16, PackSnorm2x16, PackUnorm4x8, PackSnorm4x8, PackHalf2x16, PackDouble2x32,
    UnpackUnorm2x16, UnpackSnorm2x16, UnpackUnorm4x8, UnpackSnorm4x8, UnpackHalf2x16, UnpackDouble2x32,
    Length, Distance, Dot, Cross, Normalize, Faceforward, Reflect, Refract,
    MatrixCompMult, OuterProduct, Transpose, Determinant, Inverse,
    LessThan, LessThanEqual, GreaterThan, GreaterThanEqual, Equal, NotEqual, Any, All, Not,
    UaddCarry, UsubBorrow, UmulExtended, ImulExtended,
    BitfieldExtract, BitfieldInsert, BitfieldReverse, BitCount, FindLsb, FindMsb,
    /// `noise1` to `noise4`, by the size of the result. They give 0.
    Noise(u8),
    /// Not GLSL: what a 16-bit type holds of the value.
    Narrow,
}

impl Formula {
    /// Computes the function of its `in` arguments, which the checker has accepted and converted.
    pub fn apply<'a>(self, args: &[Tensor<'a>]) -> Results<'a> {
        let mut args = args.to_vec();
        self.specialize(&mut args).expand(&args)
    }

    /// How many `out` parameters follow its `in` parameters.
    pub fn outputs(self) -> usize {
        match self {
            Formula::Modf | Formula::Frexp | Formula::UaddCarry | Formula::UsubBorrow => 1,
            Formula::UmulExtended | Formula::ImulExtended => 2,
            _ => 0,
        }
    }

    /// Roughly how many primitives it takes for each scalar of its results.
    pub fn cost(self) -> u32 {
        use Formula::*;
        match self {
            Pow | Asin | Atan | Asinh | Acosh | Atanh => 26,
            Sin | Cos | Tan | Acos | Sinh | Cosh | Tanh | Exp | Log | Exp2 | Log2 => 14,
            Abs | Floor | Trunc | Round | RoundEven | Ceil | Fract | Min | Max | Clamp | Mix | Step | Fma => 2,
            _ => 5,
        }
    }

    /// Makes the choices that depend on which arguments are constant. They can change the result's bits, so a
    /// compiler makes them once, before it instruments or optimises.
    pub fn specialize(self, args: &mut [Tensor]) -> Formula {
        let is_known = |arg: &Tensor| arg.iter().all(|part| part.known().is_some());
        match self {
            // A constant needs no test for NaN. The order shows in the sign of a zero.
            Formula::Min | Formula::Max if is_known(&args[1]) => args.swap(0, 1),
            Formula::Pow if args[1].iter().all(|part| part.known() == args[1][0].known()) => {
                let exponent = args[1][0].known().map(|bits| Kind::Float.decode(bits));
                if let Some(whole) = exponent.filter(|y| y.fract() == 0.0 && (1.0..=64.0).contains(y)) {
                    return Formula::PowInteger(whole as u8);
                }
            }
            _ => {}
        }
        self
    }

    /// Computes a function that [`Formula::specialize`] returned.
    pub fn expand<'a>(self, args: &[Tensor<'a>]) -> Results<'a> {
        let x = &args[0];
        let zip = |f: fn([Num<'a>; 2]) -> Num<'a>| Tensor::zip([x, &args[1]], f);
        let split = |f: fn(Num<'a>) -> (Num<'a>, Num<'a>)| [x.map(|x| f(x).0), x.map(|x| f(x).1)];
        let pair = match self {
            Formula::Modf => split(common::modf),
            Formula::Frexp => split(common::frexp),
            Formula::UaddCarry => [zip(|[x, y]| x + y), zip(|[x, y]| (x + y).lt(x).to(Kind::Uint))],
            Formula::UsubBorrow => [zip(|[x, y]| x - y), zip(|[x, y]| x.lt(y).to(Kind::Uint))],
            Formula::UmulExtended | Formula::ImulExtended => {
                [zip(|[x, y]| integer::mul_high(x, y)), zip(|[x, y]| x * y)]
            }
            _ => return [self.single(args)].into_iter().collect(),
        };
        pair.into_iter().collect()
    }

    /// The functions with one result.
    fn single<'a>(self, args: &[Tensor<'a>]) -> Tensor<'a> {
        use Formula::*;
        let x = &args[0];
        let two = |f: fn(Num<'a>, Num<'a>) -> Num<'a>| Tensor::zip([x, &args[1]], |[a, b]| f(a, b));
        let three =
            |f: fn(Num<'a>, Num<'a>, Num<'a>) -> Num<'a>| Tensor::zip([x, &args[1], &args[2]], |[a, b, c]| f(a, b, c));
        match self {
            Atan if args.len() == 2 => two(trigonometry::atan2),
            Pow => two(exponential::pow),
            Mod => two(common::modulo),
            Min => two(common::min),
            Max => two(common::max),
            Clamp => three(Num::clamp),
            Mix => three(common::mix),
            Step => two(common::step),
            Smoothstep => three(common::smoothstep),
            Fma => three(Num::fma),
            Ldexp => two(common::ldexp),
            PackUnorm2x16 | PackUnorm4x8 => packing::pack(x, packing::to_unorm).into(),
            PackSnorm2x16 | PackSnorm4x8 => packing::pack(x, packing::to_snorm).into(),
            PackHalf2x16 => packing::pack(x, |x, _| packing::to_half(x)).into(),
            PackDouble2x32 => x[0].join(x[1]).into(),
            UnpackUnorm2x16 => packing::unpack(x[0], 2, packing::from_unorm),
            UnpackSnorm2x16 => packing::unpack(x[0], 2, packing::from_snorm),
            UnpackUnorm4x8 => packing::unpack(x[0], 4, packing::from_unorm),
            UnpackSnorm4x8 => packing::unpack(x[0], 4, packing::from_snorm),
            UnpackHalf2x16 => packing::unpack(x[0], 2, |field, _| packing::from_half(field)),
            UnpackDouble2x32 => Tensor::vector([x[0].low(), x[0].high()]),
            Length => geometric::length(x).into(),
            Distance => geometric::length(&Operator::Sub.apply(x, &args[1])).into(),
            Dot => geometric::dot(x, &args[1]).into(),
            Cross => geometric::cross(x, &args[1]),
            Normalize => geometric::normalize(x),
            Faceforward => geometric::faceforward(x, &args[1], &args[2]),
            Reflect => geometric::reflect(x, &args[1]),
            Refract => geometric::refract(x, &args[1], args[2][0]),
            MatrixCompMult => two(|a, b| a * b),
            OuterProduct => Tensor::from_fn(args[1].len(), x.len(), |column, row| x[row] * args[1][column]),
            Transpose => matrix::transpose(x),
            Determinant => matrix::determinant(x).into(),
            Inverse => matrix::inverse(x),
            LessThan => two(Num::lt),
            LessThanEqual => two(Num::le),
            GreaterThan => two(Num::gt),
            GreaterThanEqual => two(Num::ge),
            Equal => two(Num::eq),
            NotEqual => two(Num::ne),
            Any => x[1..].iter().fold(x[0], |any, &part| any | part).into(),
            All => x[1..].iter().fold(x[0], |all, &part| all & part).into(),
            BitfieldExtract => three(integer::bitfield_extract),
            BitfieldInsert => Tensor::zip([x, &args[1], &args[2], &args[3]], |[base, insert, offset, bits]| {
                integer::bitfield_insert(base, insert, offset, bits)
            }),
            Noise(size) => Tensor::vector((0..size).map(|_| x[0].like(0))),
            _ => x.map(|x| self.on_scalar(x)),
        }
    }

    /// The functions of one argument that work component by component.
    fn on_scalar(self, x: Num) -> Num {
        use Formula::*;
        match self {
            Radians => x * 1f64.to_radians(),
            Degrees => x * 1f64.to_degrees(),
            Sin => trigonometry::sin(x),
            Cos => trigonometry::cos(x),
            Tan => trigonometry::tan(x),
            Asin => trigonometry::asin(x),
            Acos => trigonometry::acos(x),
            Atan => trigonometry::atan2(x, x.like(1)),
            Sinh => exponential::sinh(x),
            Cosh => exponential::cosh(x),
            Tanh => exponential::tanh(x),
            Asinh => exponential::asinh(x),
            Acosh => exponential::acosh(x),
            Atanh => exponential::atanh(x),
            Exp => exponential::exp(x),
            Log => exponential::log(x),
            Exp2 => exponential::exp2(x),
            Log2 => exponential::log2(x),
            Sqrt => x.sqrt(),
            InverseSqrt => 1.0 / x.sqrt(),
            PowInteger(exponent) => exponential::pow_integer(x, exponent),
            Abs => x.abs(),
            Sign => common::sign(x),
            Floor => x.floor(),
            Trunc => x.trunc(),
            Round | RoundEven => x.round_even(),
            Ceil => x.ceil(),
            Fract => common::fract(x),
            IsNan => x.ne(x),
            IsInf => common::is_infinite(x),
            FloatBitsToInt => x.reinterpret(Kind::Int),
            FloatBitsToUint => x.reinterpret(Kind::Uint),
            IntBitsToFloat | UintBitsToFloat => x.reinterpret(Kind::Float),
            Not => !x,
            Narrow => packing::narrow(x),
            BitfieldReverse => integer::bitfield_reverse(x),
            BitCount => integer::bit_count(x),
            FindLsb => integer::find_lsb(x),
            FindMsb => integer::find_msb(x),
            _ => unreachable!("{self:?} takes whole vectors or several arguments"),
        }
    }
}
