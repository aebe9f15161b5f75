use glisk_sema::{Module, Storage};
use rustc_hash::FxHashMap;

use crate::context::Findings;

rule! {
    /// Two different uniform blocks, or two buffer blocks, have the same `binding`, so both see the same bytes. An
    /// array of blocks takes one binding for each element. Give each block its own.
    BLOCK_BINDING = "block-binding"
}

/// Checks one shader, or all the stages of a program.
pub fn check(modules: &[&Module], found: &mut Findings) {
    let mut taken = FxHashMap::default();
    for (index, module) in modules.iter().enumerate() {
        for variable in
            module.variables.items().iter().filter(|it| matches!(it.storage, Storage::Uniform | Storage::Buffer))
        {
            let (Some(block), Some(first)) = (module.types.as_block(variable.ty), variable.qualifiers.layout.binding)
            else {
                continue;
            };
            let count = module.types.dimensions(variable.ty).product::<u32>().min(glisk_sema::limits::BLOCK_BINDINGS);
            let set = variable.qualifiers.layout.set.unwrap_or(0);
            for binding in first..first + if module.vulkan { 1 } else { count } {
                let (owner, other) = *taken.entry((variable.storage, set, binding)).or_insert((index, block));
                // A clash within one stage was reported with its shader.
                // Vulkan shaders view one buffer through several blocks on purpose.
                let is_alias = module.vulkan && (owner != index || variable.storage == Storage::Buffer);
                if other.name != block.name && !is_alias && (owner != index || modules.len() == 1) {
                    found
                        .report(block.span, format!("`{}` shares binding {binding} with `{}`", block.name, other.name))
                        .label(other.span, "the other block")
                        .help("give each block a binding of its own");
                    break;
                }
            }
        }
    }
}
