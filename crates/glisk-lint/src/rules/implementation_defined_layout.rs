use glisk_sema::{Packing, Storage};

use crate::context::{Context, Findings};

rule! {
    /// A block's layout is `packed`, or `shared`, which is the default. Each driver then chooses the offsets, and a
    /// host struct that fits one may not fit the next. Write `layout(std140)`, or `layout(std430)` for a buffer.
    IMPLEMENTATION_DEFINED_LAYOUT = "implementation-defined-layout"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for variable in cx.module.variables.items() {
        let packing = match variable.qualifiers.layout.packing {
            Some(Packing::Shared) => "shared",
            Some(Packing::Packed) => "packed",
            _ => continue,
        };
        let Some(block) = cx.module.types.as_block(variable.ty) else { continue };
        let standard = if variable.storage == Storage::Buffer { "std430" } else { "std140" };
        found
            .report(
                block.span,
                format!("the offsets in `{}` are up to the driver, as its layout is `{packing}`", block.name),
            )
            .help(format!("declare it with `layout({standard})`"));
    }
}
