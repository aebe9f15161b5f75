use glisk_ops::Formula;

use crate::context::{Context, Findings};

rule! {
    /// `matrixCompMult` joins two square matrices that are not constants. It multiplies element by element, which
    /// does not compose transforms. Use `*`.
    COMPONENTWISE_TRANSFORM = "componentwise-transform"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (call, args) in cx.calls(&[Formula::MatrixCompMult]) {
        let is_square = cx.module[call].ty.numeric().is_some_and(|shape| shape.columns == shape.rows);
        if is_square && !args.iter().any(|&arg| cx.is_constant(cx.origin(arg))) {
            let [a, b] = [cx.text(args[0], "a"), cx.text(args[1], "b")];
            found
                .report(cx.span(call), "this multiplies element by element")
                .help(format!("to compose transforms, write `{a} * {b}`"));
        }
    }
}
