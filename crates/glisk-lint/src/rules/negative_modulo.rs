use glisk_ops::{Formula, Operator};

use crate::context::{Context, Findings};
use crate::tree::sides;

rule! {
    /// `%` gets an operand that can be negative, which is undefined; or `mod` gets a negative constant, for which it
    /// differs from C's remainder: `mod(-1.0, 3.0)` is 2. Add a multiple of the divisor first, as in `(i + n - 1) % n`.
    /// For C's remainder, write `x - y * trunc(x / y)`.
    NEGATIVE_MODULO = "negative-modulo"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (expr, _) in cx.operations() {
        let Some([dividend, divisor]) = sides(cx.module, expr, Operator::Rem) else { continue };
        if let Some(operand) = [dividend, divisor].into_iter().find(|&operand| cx.can_be_negative(operand)) {
            found
                .report(cx.span(operand), "this operand of `%` can be negative, which is undefined")
                .help("make it non-negative first, as in `(i + n - 1) % n`");
        }
    }
    for (call, args) in cx.calls(&[Formula::Mod]) {
        if cx.constant(args[0]).is_some_and(|dividend| dividend < 0.0) && cx.range(args[1]).low.at >= 0.0 {
            found
                .report(cx.span(call), "`mod` of a negative number is positive, unlike C's remainder")
                .help("for C's remainder, write `x - y * trunc(x / y)`");
        }
    }
}
