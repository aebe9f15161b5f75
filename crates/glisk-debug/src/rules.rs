//! The rules that the sanitizer reports. Some are also lints; the rest only a run can check.

pub use glisk_lint::rules::{
    FRAG_DEPTH_WRITE, INDEX_OUT_OF_BOUNDS, INVERSE_TRIG_DOMAIN, LOW_PRECISION_RANGE, NEGATIVE_MODULO,
    NON_UNIFORM_DERIVATIVE, NON_UNIT_DIRECTION, POW_DOMAIN, SMOOTHSTEP_EDGE_ORDER, TRUNCATING_CONVERSION,
    UNINITIALIZED_READ,
};

glisk_syntax::rules! {
    /// An operation made a NaN or an infinity that reached an output or a buffer. The message shows the operation that
    /// first made it. It is most often a division by zero.
    NON_FINITE_OUTPUT = "non-finite-output";

    /// `normalize` got a vector of length zero, which gives NaN. Test the length first.
    NORMALIZE_ZERO = "normalize-zero";

    /// `sqrt` got a negative number, or `inversesqrt` one that is not positive. Clamp it with `max`.
    SQRT_DOMAIN = "sqrt-domain";

    /// `log` or `log2` got a number that is not positive. Clamp it with `max`.
    LOG_DOMAIN = "log-domain";

    /// `atan(y, x)` got two zeros, which have no angle. GPUs give 0, NaN or a multiple of pi / 4.
    ATAN_DOMAIN = "atan-domain";

    /// `acosh` got a number below 1, or `atanh` one that is not strictly between -1 and 1.
    HYPERBOLIC_DOMAIN = "hyperbolic-domain";

    /// `clamp` got a lower limit above its upper limit, so the result depends on the driver.
    CLAMP_ORDER = "clamp-order";

    /// `min`, `max` or `clamp` got a NaN. Most GPUs drop it, but any may pass it on.
    NAN_OPERAND = "nan-operand";

    /// `frexp` got an infinity or a NaN, or `ldexp` an exponent that is too large.
    EXPONENT_RANGE = "exponent-range";

    /// `intBitsToFloat`, `uintBitsToFloat` or `packDouble2x32` got the bits of a NaN, which a GPU may change.
    NAN_BITS = "nan-bits";

    /// `inverse` got a matrix whose determinant is zero or nearly so.
    SINGULAR_MATRIX = "singular-matrix";

    /// `bitfieldExtract` or `bitfieldInsert` got a field that does not lie within 32 bits.
    BITFIELD_RANGE = "bitfield-range";

    /// An integer `/` or `%`, or `mod`, got a divisor of zero, or the lowest `int` was divided by -1.
    DIVISION_BY_ZERO = "division-by-zero";

    /// A shift count was negative, or 32 or more.
    SHIFT_RANGE = "shift-range";

    /// A float was converted to an integer type that cannot hold it, such as a negative one to `uint`.
    CONVERSION_RANGE = "conversion-range";

    /// `refract` gave zero, as it does on total reflection, and nothing tests for that. Fall back to `reflect`.
    REFRACT_ZERO_RESULT = "refract-zero-result";

    /// A shader ended without writing all of an output. Write it on every path.
    UNWRITTEN_OUTPUT = "unwritten-output";

    /// Neighbouring invocations chose different elements of an array of samplers, images or atomic counters. In
    /// OpenGL the index must be the same for all.
    NON_UNIFORM_INDEX = "non-uniform-index";

    /// A geometry shader emitted more vertices than its `max_vertices`.
    TOO_MANY_VERTICES = "too-many-vertices";

    /// Only some invocations of a workgroup came to a `barrier()`. On a GPU that can hang.
    NON_UNIFORM_BARRIER = "non-uniform-barrier";

    /// Two invocations touched one word of buffer or shared memory, one of them writing, with no `barrier()` between.
    /// Use atomics, or a barrier within a workgroup.
    DATA_RACE = "data-race";
}
