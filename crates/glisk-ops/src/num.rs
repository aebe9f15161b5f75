//! Scalars with operators, so that formulas read as formulas.

use crate::{Kind, Op};
use std::{fmt, ops};

/// Something that can carry out primitive operations: now, or by generating code.
///
/// A handle is the machine's own name for a value. It has a width but no kind, so reinterpreting bits is free.
pub trait Machine {
    /// The handle of a constant.
    fn constant(&self, kind: Kind, bits: u64) -> u64;
    /// Applies `op` to the first [`Op::arity`] handles of `args`.
    fn apply(&self, op: Op, kind: Kind, args: [u64; 3]) -> u64;
    /// The bits of the value, if they are known already.
    fn known(&self, handle: u64) -> Option<u64>;
}

/// The machine that computes at once. Its handles are the values' bits.
#[derive(Clone, Copy, Debug)]
pub struct Folder;

impl Machine for Folder {
    fn constant(&self, _: Kind, bits: u64) -> u64 {
        bits
    }

    fn apply(&self, op: Op, kind: Kind, args: [u64; 3]) -> u64 {
        op.eval(kind, args)
    }

    fn known(&self, handle: u64) -> Option<u64> {
        Some(handle)
    }
}

impl dyn Machine + '_ {
    /// The constant with these bits.
    pub fn bits(&self, kind: Kind, bits: u64) -> Num<'_> {
        Num::new(self, kind, self.constant(kind, bits))
    }

    /// The constant of `kind` that is nearest to `value`.
    pub fn number(&self, kind: Kind, value: f64) -> Num<'_> {
        self.bits(kind, kind.encode(value))
    }

    /// A `float` constant.
    pub fn float(&self, value: f32) -> Num<'_> {
        self.bits(Kind::Float, value.to_bits().into())
    }

    /// An `int` constant.
    pub fn int(&self, value: i32) -> Num<'_> {
        self.bits(Kind::Int, value.cast_unsigned().into())
    }

    /// A `uint` constant.
    pub fn uint(&self, value: u32) -> Num<'_> {
        self.bits(Kind::Uint, value.into())
    }

    /// A `bool` constant.
    pub fn bool(&self, value: bool) -> Num<'_> {
        self.bits(Kind::Bool, value.into())
    }
}

/// A scalar on some [`Machine`].
///
/// The left operand decides the kind of an operation, and a literal takes the kind of its partner. A literal above
/// `i32::MAX` needs the suffix `u32`.
#[derive(Clone, Copy)]
pub struct Num<'a> {
    machine: &'a dyn Machine,
    handle: u64,
    kind: Kind,
}

/// A [`Num`], or a literal that can become one.
pub trait Operand<'a>: Copy {
    /// The operand as a value, of the kind of `partner` if it has none of its own.
    fn beside(self, partner: Num<'a>) -> Num<'a>;
}

impl<'a> Operand<'a> for Num<'a> {
    fn beside(self, _: Num<'a>) -> Num<'a> {
        self
    }
}

impl<'a> Operand<'a> for f64 {
    fn beside(self, partner: Num<'a>) -> Num<'a> {
        partner.machine.number(partner.kind, self)
    }
}

impl<'a> Operand<'a> for i32 {
    fn beside(self, partner: Num<'a>) -> Num<'a> {
        f64::from(self).beside(partner)
    }
}

impl<'a> Operand<'a> for u32 {
    fn beside(self, partner: Num<'a>) -> Num<'a> {
        f64::from(self).beside(partner)
    }
}

macro_rules! unary_methods {
    ($($name:ident $op:ident),*) => {$(
        #[doc = concat!("[`Op::", stringify!($op), "`]")]
        pub fn $name(self) -> Self {
            self.apply(Op::$op, [self; 3])
        }
    )*};
}

macro_rules! binary_methods {
    ($($name:ident $op:ident),*) => {$(
        #[doc = concat!("[`Op::", stringify!($op), "`]")]
        pub fn $name(self, other: impl Operand<'a>) -> Self {
            self.binary(Op::$op, other.beside(self))
        }
    )*};
}

impl<'a> Num<'a> {
    /// Wraps a handle of `machine`.
    pub fn new(machine: &'a dyn Machine, kind: Kind, handle: u64) -> Self {
        Num { machine, handle, kind }
    }

    /// The machine that holds the value.
    pub fn machine(self) -> &'a dyn Machine {
        self.machine
    }

    /// The machine's name for the value.
    pub fn handle(self) -> u64 {
        self.handle
    }

    /// The type of the value.
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// The bits of the value, if they are known already. Always so on the [`Folder`].
    pub fn known(self) -> Option<u64> {
        self.machine.known(self.handle)
    }

    /// A literal of this value's kind.
    pub fn like(self, literal: impl Operand<'a>) -> Self {
        literal.beside(self)
    }

    fn apply(self, op: Op, args: [Self; 3]) -> Self {
        let handle = self.machine.apply(op, self.kind, args.map(|arg| arg.handle));
        Num { handle, kind: op.result(self.kind), ..self }
    }

    /// Applies a primitive of two operands.
    pub fn binary(self, op: Op, other: Self) -> Self {
        self.apply(op, [self, other, other])
    }

    unary_methods!(abs Abs, sqrt Sqrt, floor Floor, ceil Ceil, trunc Trunc, round_even RoundEven, low Low, high High);
    binary_methods!(min Min, max Max, eq Eq, ne Ne, lt Lt, le Le, mul_low16 MulLow16, mul_high16 MulHigh16);

    /// `self > other`
    pub fn gt(self, other: impl Operand<'a>) -> Self {
        other.beside(self).reinterpret(self.kind).lt(self)
    }

    /// `self >= other`
    pub fn ge(self, other: impl Operand<'a>) -> Self {
        other.beside(self).reinterpret(self.kind).le(self)
    }

    /// `self * factor + term`, with one rounding.
    pub fn fma(self, factor: impl Operand<'a>, term: impl Operand<'a>) -> Self {
        self.apply(Op::Fma, [self, factor.beside(self), term.beside(self)])
    }

    /// Limits the value to `low..=high`. A NaN gives `low`.
    pub fn clamp(self, low: impl Operand<'a>, high: impl Operand<'a>) -> Self {
        high.beside(self).min(low.beside(self).max(self))
    }

    /// `self ? if_set : if_clear`, for a `Bool`.
    pub fn select(self, if_set: Self, if_clear: impl Operand<'a>) -> Self {
        if_set.apply(Op::Select, [self, if_set, if_clear.beside(if_set)])
    }

    /// The same bits as another kind of the same width.
    pub fn reinterpret(self, kind: Kind) -> Self {
        Num { kind, ..self }
    }

    /// Converts the value as a GLSL constructor does.
    pub fn to(self, kind: Kind) -> Self {
        match (self.kind, kind) {
            _ if self.kind == kind => self,
            (Kind::Int, Kind::Uint) | (Kind::Uint, Kind::Int) => self.reinterpret(kind),
            (Kind::Bool, _) => self.select(self.machine.number(kind, 1.0), 0),
            (_, Kind::Bool) => self.ne(0),
            _ => self.apply(Op::Convert(kind), [self; 3]),
        }
    }

    /// The `Double` whose low word is `self`.
    pub fn join(self, high: Self) -> Self {
        self.reinterpret(Kind::Double).binary(Op::Join, high)
    }
}

macro_rules! operators {
    ($($op:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
        impl<'a, T: Operand<'a>> ops::$op<T> for Num<'a> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.binary(operators!(@op $op), other.beside(self))
            }
        }

        impl<'a, T: Operand<'a>> ops::$assign<T> for Num<'a> {
            fn $assign_method(&mut self, other: T) {
                *self = ops::$op::$method(*self, other);
            }
        }

        operators!(@literal f64 $op $method);
        operators!(@literal i32 $op $method);
    )*};
    (@literal $literal:ident $op:ident $method:ident) => {
        impl<'a> ops::$op<Num<'a>> for $literal {
            type Output = Num<'a>;
            fn $method(self, other: Num<'a>) -> Num<'a> {
                ops::$op::$method(self.beside(other), other)
            }
        }
    };
    (@op BitAnd) => { Op::And };
    (@op BitOr) => { Op::Or };
    (@op BitXor) => { Op::Xor };
    (@op $op:ident) => { Op::$op };
}

operators!(
    Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign, Rem rem RemAssign rem_assign, Shl shl ShlAssign shl_assign,
    Shr shr ShrAssign shr_assign, BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

impl ops::Neg for Num<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.apply(Op::Neg, [self; 3])
    }
}

impl ops::Not for Num<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.apply(Op::Not, [self; 3])
    }
}

impl fmt::Debug for Num<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.known() {
            Some(bits) => write!(f, "{:?}({})", self.kind, self.kind.decode(bits)),
            None => write!(f, "{:?} v{}", self.kind, self.handle),
        }
    }
}
