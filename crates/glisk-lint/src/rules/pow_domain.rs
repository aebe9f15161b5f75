use glisk_ops::Formula;

use crate::context::{Context, Findings};

rule! {
    /// The base of `pow` can be negative, or is zero with an exponent that is not positive. The result is undefined,
    /// even for a whole exponent: one driver turns `pow(x, 2.0)` into `x * x`, and another gives NaN. Write
    /// `max(x, 0.0)` or `abs(x)` for the base, or multiply. `sign(x) * pow(abs(x), y)` suits odd powers only.
    POW_DOMAIN = "pow-domain"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (_, args) in cx.calls(&[Formula::Pow]) {
        let (base, text) = (args[0], cx.text(args[0], "x"));
        if cx.can_be_negative(base) {
            let help = match cx.constant(args[1]) {
                Some(exponent) if exponent % 2.0 == 0.0 => format!("multiply, or take `abs({text})`"),
                _ => format!("take `max({text}, 0.0)`"),
            };
            found.report(cx.span(base), "the base of `pow` can be negative, which is undefined").help(help);
        } else if cx.range(base).constant() == Some(0.0) && cx.range(args[1]).high.at <= 0.0 {
            found.report(cx.span(base), "`pow` of zero is undefined unless the exponent is positive");
        }
    }
}
