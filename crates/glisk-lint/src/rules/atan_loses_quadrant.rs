use glisk_ops::{Formula, Operator};

use crate::context::{Context, Findings};
use crate::tree::sides;

rule! {
    /// `atan(y / x)` gives the same angle for opposite directions, and divides by zero on the vertical axis. Write
    /// `atan(y, x)`. A divisor that cannot be negative is left alone.
    ATAN_LOSES_QUADRANT = "atan-loses-quadrant"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (call, args) in cx.calls(&[Formula::Atan]) {
        let &[ratio] = args else { continue };
        let Some([y, x]) = sides(cx.module, cx.origin(ratio), Operator::Div) else { continue };
        if cx.is_constant(x) || cx.is_constant(y) || cx.range(x).low.at >= 0.0 || cx.value(x).tested {
            continue;
        }
        let (y, x) = (cx.text(y, "y"), cx.text(x, "x"));
        found
            .report(cx.span(call), "`atan` of a ratio cannot tell opposite directions apart")
            .help(format!("write `atan({y}, {x})`"));
    }
}
