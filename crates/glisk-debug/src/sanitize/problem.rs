//! What can go wrong, and what to say about it.

use crate::rules;
use glisk_syntax::Rule;

/// How to show an operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Floats,
    Integers,
    /// The first is a site that the finding points to, with this label.
    Site(&'static str),
}

pub struct Description {
    pub rule: &'static Rule,
    pub shown: Shown,
    /// The names of the operands. Where they run out, the operands are only listed.
    pub names: &'static [&'static str],
    pub message: &'static str,
    pub help: &'static str,
}

macro_rules! problems {
    ($($problem:ident $rule:ident $shown:expr, [$($name:literal)*] $message:literal $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Problem {
            $($problem,)*
        }

        impl Problem {
            pub const ALL: &[Problem] = &[$(Problem::$problem),*];

            pub fn description(self) -> Description {
                use Shown::*;
                match self {
                    $(Problem::$problem => Description {
                        rule: &rules::$rule, shown: $shown, names: &[$($name),*], message: $message, help: $help,
                    },)*
                }
            }
        }
    };
}

problems! {
    NonFinite NON_FINITE_OUTPUT Floats, [] "a NaN or an infinity starts here"
        "if nothing here overflows or divides by zero, it came from an earlier stage, a uniform, a buffer or a texture";
    Unwritten UNINITIALIZED_READ Site("it comes from here"), [] "this uses a value that was never written"
        "initialize it where it is declared";
    UnwrittenShared UNINITIALIZED_READ Integers, [] "this reads shared memory that the workgroup has not written"
        "write it first, and call `barrier()`";
    UnwrittenOutput UNWRITTEN_OUTPUT Site("it comes from here"), [] "an output leaves the shader unwritten, or partly so"
        "write all of it on every path";
    UnwrittenDepth FRAG_DEPTH_WRITE Integers, [] "`gl_FragDepth` is written on some paths only"
        "start with `gl_FragDepth = gl_FragCoord.z`";
    Index INDEX_OUT_OF_BOUNDS Integers, ["index" "length"] "the index is out of range" "clamp it, or bound it by the length";
    Pow POW_DOMAIN Floats, ["x" "y"] "`pow(x, y)` is undefined for x < 0, and for x = 0 with y <= 0"
        "use `max(x, 0.0)` or `abs(x)`, or multiply";
    InverseTrig INVERSE_TRIG_DOMAIN Floats, ["x"] "the argument is outside -1..1" "use `clamp(x, -1.0, 1.0)`";
    Atan ATAN_DOMAIN Floats, ["y" "x"] "`atan(0.0, 0.0)` is undefined" "treat the origin apart";
    Hyperbolic HYPERBOLIC_DOMAIN Floats, ["x"] "the argument is outside the function's domain" "";
    Sqrt SQRT_DOMAIN Floats, ["x"] "this takes the square root of a negative number" "use `max(x, 0.0)`";
    InverseSqrt SQRT_DOMAIN Floats, ["x"] "`inversesqrt` is undefined for x <= 0" "use `max(x, 1e-20)`";
    Log LOG_DOMAIN Floats, ["x"] "the logarithm is undefined for x <= 0" "use `max(x, 1e-20)`";
    Smoothstep SMOOTHSTEP_EDGE_ORDER Floats, ["edge0" "edge1"] "`smoothstep` is undefined for edge0 >= edge1"
        "use `1.0 - smoothstep(low, high, x)`, and give the band a least width";
    Clamp CLAMP_ORDER Floats, ["low" "high"] "the lower limit is above the upper one" "";
    NanOperand NAN_OPERAND Floats, [] "an operand is NaN, so either may be the result" "";
    Normalize NORMALIZE_ZERO Floats, [] "this normalizes a vector of length zero" "test the length first";
    NonUnit NON_UNIT_DIRECTION Floats, ["length"] "this needs a direction of length 1" "normalize it first";
    Refract REFRACT_ZERO_RESULT Floats, ["eta"] "total reflection makes this zero, which nothing tests for"
        "fall back to `reflect`";
    Half TRUNCATING_CONVERSION Floats, ["x"] "`round` may send a half either way" "use `roundEven(x)` or `floor(x + 0.5)`";
    Frexp EXPONENT_RANGE Floats, ["x"] "`frexp` is undefined for an infinity or a NaN" "";
    Ldexp EXPONENT_RANGE Floats, ["x" "exponent"] "the exponent or the product is too large" "";
    NanBits NAN_BITS Integers, [] "these are the bits of a NaN" "";
    Singular SINGULAR_MATRIX Floats, ["determinant"] "the matrix has no inverse" "";
    Bitfield BITFIELD_RANGE Integers, ["offset" "bits"] "the field does not lie within 32 bits" "";
    ZeroModulus DIVISION_BY_ZERO Floats, ["x" "y"] "`mod(x, 0.0)` is NaN" "";
    ZeroDivisor DIVISION_BY_ZERO Integers, ["dividend" "divisor"] "this integer division is undefined" "";
    NegativeRemainder NEGATIVE_MODULO Integers, ["dividend" "divisor"] "`%` is undefined for a negative operand"
        "make both non-negative, or use `x - y * (x / y)`";
    Shift SHIFT_RANGE Integers, ["count"] "the shift count is outside 0..31" "";
    Conversion CONVERSION_RANGE Floats, ["x"] "the integer type cannot hold this value"
        "clamp it; for a negative one, `uint(int(x))` wraps";
    Derivative NON_UNIFORM_DERIVATIVE Integers, [] "this needs neighbouring pixels that did not come this way"
        "move it out of the branch, or use `textureLod` or `textureGrad`";
    Choice NON_UNIFORM_INDEX Integers, [] "neighbouring invocations use different elements of an opaque array here"
        "use an array texture, or loop over the elements";
    Emit TOO_MANY_VERTICES Integers, ["max_vertices"] "this vertex is one too many" "raise `max_vertices`";
    Barrier NON_UNIFORM_BARRIER Integers, [] "only some invocations of the workgroup come to this barrier"
        "move it out of the branch, and do not return before it";
    Race DATA_RACE Site("another invocation touches the same word here"), [] "this access races with another"
        "use atomics, or put `barrier()` between them";
}
