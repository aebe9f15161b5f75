use std::collections::HashMap;

use glisk_sema::{Layout, Module, Parts, Storage};
use glisk_syntax::{Diagnostic, Sources, Span};

rule! {
    /// Two programs declare a uniform block of one name with mostly the same members, but not in the same places. If
    /// they share a buffer, one of them reads the wrong bytes. Put the block in one file, and `#include` it in both.
    BLOCK_DEFINITION_DRIFT = "block-definition-drift"
}

/// A uniform block as one shader declares it, for comparing programs that share no [`Sources`].
#[derive(Clone, Debug)]
pub struct BlockDefinition {
    name: String,
    span: Span,
    /// The file and the line, for messages about other programs.
    place: String,
    /// Each member's name, and its type and offset in words.
    members: Vec<(String, String)>,
}

impl BlockDefinition {
    /// The uniform blocks of a shader.
    pub fn all(sources: &Sources, module: &Module) -> Vec<BlockDefinition> {
        let definition = |variable: &glisk_sema::Variable| {
            let block = module.types.as_block(variable.ty).filter(|_| variable.storage == Storage::Uniform)?;
            let layout =
                Layout::of(&module.types, module.types.innermost(variable.ty), variable.qualifiers.layout.packing?);
            let Parts::Struct(fields) = layout.parts else { return None };
            let members = block.members.iter().zip(fields).map(|(member, field)| {
                let order =
                    if field.layout.matrix_stride().is_some_and(|(_, by_rows)| by_rows) { "row_major " } else { "" };
                (
                    member.name.clone(),
                    format!("a `{order}{}` at offset {}", module.types.display(member.ty), field.offset),
                )
            });
            Some(BlockDefinition {
                name: block.name.clone(),
                span: block.span,
                place: sources.location(block.span)?.to_string(),
                members: members.collect(),
            })
        };
        module.variables.items().iter().filter_map(definition).collect()
    }

    /// Compares each program's blocks with their first definitions. Gives the warnings of each program.
    pub fn compare(programs: &[&[BlockDefinition]]) -> Vec<Vec<Diagnostic>> {
        let mut firsts = HashMap::new();
        let mut check = |(index, blocks): (usize, &&[BlockDefinition])| {
            let drift = |block: &BlockDefinition| {
                let (owner, first) = firsts.entry(block.name.clone()).or_insert_with(|| (index, block.clone()));
                block.drift_from(first).filter(|_| *owner != index)
            };
            blocks.iter().filter_map(drift).collect()
        };
        programs.iter().enumerate().map(&mut check).collect()
    }

    fn drift_from(&self, first: &BlockDefinition) -> Option<Diagnostic> {
        let theirs: HashMap<_, _> = first.members.iter().map(|(name, place)| (name, place)).collect();
        let shared = self.members.iter().filter(|(name, _)| theirs.contains_key(name)).count();
        // Blocks that have little in common only happen to share a name.
        if 2 * shared < self.members.len().min(first.members.len()) {
            return None;
        }
        let moved = self.members.iter().find(|(name, place)| theirs.get(name).is_some_and(|&other| other != place));
        let message = match moved {
            Some((name, place)) => {
                format!("`{}.{name}` is {place} here, but {} in {}", self.name, theirs[name], first.place)
            }
            None if self.members == first.members => return None,
            None => format!("`{}` has other members here than in {}", self.name, first.place),
        };
        let mut warning = Diagnostic::warning(&BLOCK_DEFINITION_DRIFT, self.span, message);
        warning.help("define the block in one file, and include it in both");
        Some(warning)
    }
}
