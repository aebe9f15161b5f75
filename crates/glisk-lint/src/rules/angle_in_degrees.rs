use glisk_ops::Formula;

use crate::context::{Context, Findings};

rule! {
    /// `sin`, `cos` or `tan` gets a constant such as 45.0, 90.0 or 180.0. They take radians. Write `radians(90.0)`.
    ANGLE_IN_DEGREES = "angle-in-degrees"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let mut last = None;
    for (_, args) in cx.calls(&[Formula::Sin, Formula::Cos, Formula::Tan]) {
        let origin = cx.origin(args[0]);
        let Some(angle) = cx.range(origin).constant() else { continue };
        // A variable may be a time or a seed, so it takes a more telling number.
        let step = if origin == args[0] { 15.0 } else { 45.0 };
        if angle % step == 0.0 && (30.0..=360.0).contains(&angle.abs()) && last.replace(origin) != Some(origin) {
            found
                .report(cx.span(args[0]), format!("{angle} looks like degrees, but angles are in radians"))
                .label(cx.span(origin), "the angle")
                .help(format!("write `radians({angle:.1})`"));
        }
    }
}
