//! The linker reports an input that has no output at all, under the same rule.

use glisk_sema::{Module, Program, Storage, Variable};
use glisk_syntax::Sources;
use rustc_hash::FxHashSet;

use crate::context::Findings;

pub fn check(_: &Sources, program: &Program, found: &mut Findings) {
    for [before, after] in program.stages.array_windows() {
        let (from, to) = (before.module.stage, after.module.stage);
        for varying in after.varyings.iter().filter(|varying| after.module[varying.input].read) {
            if let Some(output) = varying.output.map(|it| &before.module[it]).filter(|output| !output.written) {
                let message = format!(
                    "the {to} shader reads `{}`, but the {from} shader never writes it",
                    name(&before.module, output)
                );
                found.report(after.module[varying.input].span, message).label(output.span, "declared here");
            }
        }
        let matched: FxHashSet<_> = after.varyings.iter().filter_map(|varying| varying.output).collect();
        for (id, output) in before.module.variables.iter().filter(|(_, it)| it.storage == Storage::Output && it.written)
        {
            // Transform feedback, and other invocations of a tessellation control shader, read outputs too.
            let has_other_reader = output.read || output.qualifiers.layout.xfb_offset.is_some();
            let own = name(&before.module, output);
            if matched.contains(&id) || has_other_reader || own.starts_with("gl_") {
                continue;
            }
            let warning = found.report(output.span, format!("the {to} shader has no input for `{own}`"));
            let spare = after
                .varyings
                .iter()
                .filter(|varying| varying.output.is_none())
                .map(|varying| &after.module[varying.input]);
            match spare.min_by_key(|input| strsim::osa_distance(own, name(&after.module, input))) {
                Some(input) => warning.label(input.span, format!("did you mean `{}`?", name(&after.module, input))),
                None => warning.help("remove it, unless another program or transform feedback reads it"),
            };
        }
    }
}

fn name<'a>(module: &'a Module, variable: &'a Variable) -> &'a str {
    module.types.as_block(variable.ty).map_or(&variable.name, |block| &block.name)
}
