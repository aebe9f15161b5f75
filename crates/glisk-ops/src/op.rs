//! The primitive operations and their exact meaning.

/// The type of a scalar. Its bits travel in a `u64`, zero-extended; a `Bool` is 0 or 1.
///
/// Types narrower than 32 bits compute in the 32-bit kind and are narrowed by their user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `float`
    Float,
    /// `double`
    Double,
    /// `int64_t`
    Int64,
    /// `uint64_t`
    Uint64,
}

impl Kind {
    /// Whether this is `Float` or `Double`.
    #[inline(always)]
    pub fn is_float(self) -> bool {
        matches!(self, Kind::Float | Kind::Double)
    }

    /// Whether values take 64 bits.
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        matches!(self, Kind::Double | Kind::Int64 | Kind::Uint64)
    }

    /// The bits of the value of this kind that is nearest to `value`. Negative integers wrap.
    #[inline(always)]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Kind::Bool => u64::from(value != 0.0),
            Kind::Int | Kind::Uint => u64::from(value as i64 as u32),
            Kind::Int64 | Kind::Uint64 => value as i128 as u64,
            Kind::Float => u64::from((value as f32).to_bits()),
            Kind::Double => value.to_bits(),
        }
    }

    /// The number that `bits` stand for.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Kind::Bool | Kind::Uint | Kind::Uint64 => bits as f64,
            Kind::Int => f64::from(bits as i32),
            Kind::Int64 => bits as i64 as f64,
            Kind::Float => f64::from(f32::from_bits(bits as u32)),
            Kind::Double => f64::from_bits(bits),
        }
    }
}

/// A primitive operation on scalars of one [`Kind`].
///
/// Floats follow IEEE 754, with subnormals, rounding to nearest even. Integers wrap. What processors leave open is
/// pinned here, so that every back end gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `a + b`
    Add,
    /// `a - b`
    Sub,
    /// `a * b`
    Mul,
    /// `a / b`. Integers round toward zero; dividing one by zero gives the lowest `Int` or the highest `Uint`.
    Div,
    /// `a - a / b * b`, for integers.
    Rem,
    /// `-a`
    Neg,
    /// The magnitude of `a`.
    Abs,
    /// `b < a ? b : a`, so a NaN on either side yields `a`.
    Min,
    /// `a < b ? b : a`, so a NaN on either side yields `a`.
    Max,
    /// `a * b + c` with one rounding, for floats.
    Fma,
    /// The correctly rounded square root.
    Sqrt,
    /// Rounds down.
    Floor,
    /// Rounds up.
    Ceil,
    /// Rounds toward zero.
    Trunc,
    /// Rounds to the nearest integer, halves to the even one.
    RoundEven,
    /// Bitwise or logical and.
    And,
    /// Bitwise or logical or.
    Or,
    /// Bitwise or logical exclusive or.
    Xor,
    /// Bitwise or logical complement.
    Not,
    /// `a << b`, with `b` taken modulo the width.
    Shl,
    /// `a >> b`, with `b` taken modulo the width. Signed kinds copy the sign.
    Shr,
    /// `a == b`
    Eq,
    /// `a != b`, which holds for a NaN.
    Ne,
    /// `a < b`
    Lt,
    /// `a <= b`
    Le,
    /// `a ? b : c`. Both arms are already computed, so this never skips work.
    Select,
    /// Converts between numeric kinds. A float that no `Int` can hold gives the lowest `Int`; a negative one wraps
    /// on its way to `Uint`.
    Convert(Kind),
    /// The low word of a 64-bit value, as a `Uint`.
    Low,
    /// The high word of a 64-bit value, as a `Uint`.
    High,
    /// The 64-bit value with the low word `a` and the high word `b`.
    Join,
    /// Multiplies both 16-bit halves of `a` by those of `b`, keeping the low half of each product.
    MulLow16,
    /// Multiplies both unsigned 16-bit halves of `a` by those of `b`, keeping the high half of each product.
    MulHigh16,
}

macro_rules! eval_float {
    ($op:expr, $float:ty, $args:expr) => {{
        let [a, b, c] = $args.map(|bits| <$float>::from_bits(bits as _));
        let result = match $op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Div => a / b,
            Op::Neg => -a,
            Op::Abs => a.abs(),
            Op::Min => {
                if b < a {
                    b
                } else {
                    a
                }
            }
            Op::Max => {
                if a < b {
                    b
                } else {
                    a
                }
            }
            Op::Fma => a.mul_add(b, c),
            Op::Sqrt => a.sqrt(),
            Op::Floor => a.floor(),
            Op::Ceil => a.ceil(),
            Op::Trunc => a.trunc(),
            Op::RoundEven => a.round_ties_even(),
            op => return compare(op, a, b),
        };
        result.to_bits() as u64
    }};
}

macro_rules! eval_integer {
    ($op:expr, $int:ty, $unsigned:ty, $by_zero:expr, $args:expr) => {{
        let [a, b, _] = $args.map(|bits| bits as $int);
        let result = match $op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::Div => {
                if b == 0 {
                    $by_zero
                } else {
                    a.wrapping_div(b)
                }
            }
            Op::Rem => {
                if b == 0 {
                    a
                } else {
                    a.wrapping_rem(b)
                }
            }
            Op::Neg => a.wrapping_neg(),
            Op::Abs => a.abs_diff(0) as $int,
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::Not => !a,
            Op::Shl => a.wrapping_shl(b as u32),
            Op::Shr => a.wrapping_shr(b as u32),
            op => return compare(op, a, b),
        };
        result as $unsigned as u64
    }};
}

impl Op {
    /// How many operands the operation takes.
    #[inline(always)]
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            Neg | Abs | Sqrt | Floor | Ceil | Trunc | RoundEven | Not | Convert(_) | Low | High => 1,
            Fma | Select => 3,
            _ => 2,
        }
    }

    /// The kind of the result, for operands of `kind`.
    #[inline(always)]
    pub fn result(self, kind: Kind) -> Kind {
        match self {
            Op::Eq | Op::Ne | Op::Lt | Op::Le => Kind::Bool,
            Op::Low | Op::High => Kind::Uint,
            Op::Convert(to) => to,
            _ => kind,
        }
    }

    /// Computes the operation: the definition that every back end must match.
    ///
    /// Always inlined, so that a loop with a fixed operation and kind reduces to vector instructions.
    #[inline(always)]
    pub fn eval(self, kind: Kind, args: [u64; 3]) -> u64 {
        let [a, b, c] = args;
        match (self, kind) {
            (Op::And, _) => a & b,
            (Op::Or, _) => a | b,
            (Op::Xor, _) => a ^ b,
            (Op::Select, _) => [b, c][usize::from(a == 0)],
            (Op::Convert(to), _) => convert(kind, to, a),
            (Op::Low, _) => a & 0xffff_ffff,
            (Op::High, _) => a >> 32,
            (Op::Join, _) => a | b << 32,
            (Op::MulLow16, _) => multiply_halves(a as u32, b as u32, 0),
            (Op::MulHigh16, _) => multiply_halves(a as u32, b as u32, 16),
            (Op::Not, Kind::Bool) => a ^ 1,
            (_, Kind::Float) => eval_float!(self, f32, args),
            (_, Kind::Double) => eval_float!(self, f64, args),
            (_, Kind::Int) => eval_integer!(self, i32, u32, i32::MIN, args),
            (_, Kind::Uint | Kind::Bool) => eval_integer!(self, u32, u32, u32::MAX, args),
            (_, Kind::Int64) => eval_integer!(self, i64, u64, i64::MIN, args),
            (_, Kind::Uint64) => eval_integer!(self, u64, u64, u64::MAX, args),
        }
    }
}

#[inline(always)]
fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> u64 {
    u64::from(match op {
        Op::Eq => a == b,
        Op::Ne => a != b,
        Op::Lt => a < b,
        Op::Le => a <= b,
        _ => unreachable!("the checker admits no such operation on this kind"),
    })
}

#[inline(always)]
fn multiply_halves(a: u32, b: u32, shift: u32) -> u64 {
    let half = |at: u32| ((((a >> at) & 0xffff) * ((b >> at) & 0xffff)) >> shift & 0xffff) << at;
    u64::from(half(0) | half(16))
}

#[inline(always)]
fn convert(from: Kind, to: Kind, bits: u64) -> u64 {
    const TWO_31: f64 = 2_147_483_648.0;
    // Adding this leaves a whole number in the low bits. Unlike `as`, that becomes vector instructions.
    const ALIGNER: f64 = 6_755_399_441_055_744.0;
    let to_int = |x: f64| if x.abs() < TWO_31 { (x.trunc() + ALIGNER).to_bits() & 0xffff_ffff } else { 1 << 31 };
    let value = from.decode(bits);
    let extended = if from == Kind::Int { bits as i32 as u64 } else { bits };
    match (from, to) {
        (Kind::Int64, Kind::Float) => u64::from((bits as i64 as f32).to_bits()),
        (Kind::Uint64, Kind::Float) => u64::from((bits as f32).to_bits()),
        (Kind::Float | Kind::Double, Kind::Uint) if value >= TWO_31 => to_int(value - TWO_31) ^ 1 << 31,
        (Kind::Float | Kind::Double, Kind::Int | Kind::Uint) => to_int(value),
        (Kind::Float | Kind::Double, _) | (_, Kind::Float | Kind::Double | Kind::Bool) => to.encode(value),
        (_, Kind::Int | Kind::Uint) => extended & 0xffff_ffff,
        (_, Kind::Int64 | Kind::Uint64) => extended,
    }
}
