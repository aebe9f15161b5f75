use glisk_ops::{Formula, Operator};

use crate::context::{Context, Findings};
use crate::tree::{formula, sides};

rule! {
    /// The result hangs on the lowest bits of `sin` or `cos`, as in `fract(sin(x) * 43758.5453)`. GLSL sets no bound on
    /// their error, so each GPU gives other noise, and some give bands. Use an integer hash, such as PCG.
    UNPORTABLE_PRECISION = "unportable-precision"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (call, args) in cx.calls(&[Formula::Fract]) {
        let Some([a, b]) = sides(cx.module, cx.origin(args[0]), Operator::Mul) else { continue };
        let amplifies = |wave, factor| {
            cx.range(factor).abs().low.at >= 1000.0
                && matches!(formula(cx.module, cx.origin(wave)), Some((Formula::Sin | Formula::Cos, _)))
        };
        if amplifies(a, b) || amplifies(b, a) {
            found
                .report(cx.span(call), "this hash depends on the error of a sine, which differs between GPUs")
                .help("use an integer hash");
        }
    }
}
