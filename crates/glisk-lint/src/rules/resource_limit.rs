//! The linker enforces glisk's own limits under the same rule. These are the least that an implementation may offer
//! (OpenGL 4.6 and OpenGL ES 3.2, Implementation Dependent Values).

use glisk_sema::{Layout, Module, Packing, Storage, Variable};
use glisk_syntax::Span;

use crate::context::{Context, Findings};

pub fn check(cx: &Context, found: &mut Findings) {
    let (module, version) = (cx.module, cx.module.version);
    let mut check = |span: Span, what: &str, used: u32, least: u32, help: &str| {
        if used > least && !module.vulkan {
            found.report(span, format!("{what} {used}, but {version} guarantees only {least}")).help(help);
        }
    };
    let of = |storage| module.variables.items().iter().filter(move |it| it.storage == storage);
    let blocks = |storage| of(storage).filter(|it| module.types.as_block(it.ty).is_some());
    for block in blocks(Storage::Uniform) {
        let size = size(module, module.types.innermost(block.ty), block);
        check(block.span, "this uniform block's size in bytes is", size, 16384, "shrink it, or use a `buffer` block");
    }
    let total = |variables: &mut dyn Iterator<Item = &Variable>, measure: &dyn Fn(&Variable) -> u32| {
        variables.fold((Span::NONE, 0u32), |(_, sum), variable| (variable.span, sum.saturating_add(measure(variable))))
    };
    let count = |variable: &Variable| module.types.dimensions(variable.ty).product();
    let (span, used) = total(&mut blocks(Storage::Uniform), &count);
    check(
        span,
        "the number of uniform blocks is",
        used,
        if version.at_least(430, u16::MAX) { 14 } else { 12 },
        "merge some",
    );
    let (span, used) = total(&mut blocks(Storage::Buffer), &count);
    check(span, "the number of buffer blocks is", used, if version.is_es() { 4 } else { 8 }, "merge some");
    let (span, used) = total(&mut of(Storage::Shared), &|variable| size(module, variable.ty, variable));
    check(
        span,
        "the size of `shared` memory in bytes is",
        used,
        if version.is_es() { 16384 } else { 32768 },
        "use smaller tiles",
    );
}

fn size(module: &Module, ty: glisk_sema::Type, variable: &Variable) -> u32 {
    Layout::of(&module.types, ty, variable.qualifiers.layout.packing.unwrap_or(Packing::Scalar)).size
}
