//! The uniform and storage blocks, which all stages share (GLSL 4.60, Interface Blocks).

use glisk_syntax::{Span, Version};
use rustc_hash::FxHashMap;

use super::Linker;
use super::compare::{self, Difference, Mismatch, differ, flag};
use crate::{Block, Layout, Member, Program, Qualifiers, Storage, Variable, limits, rules};

/// What must agree about the place of a member.
pub fn member_placement(a: &Qualifiers, b: &Qualifiers) -> Mismatch {
    let given = |word, a, b| {
        differ(a, b, |value: Option<u32>| {
            value.map_or(format!("without `{word}`"), |value| format!("at `{word} = {value}`"))
        })
    };
    given("offset", a.layout.offset, b.layout.offset)
        .or_else(|| given("align", a.layout.align, b.layout.align))
        .or_else(|| flag("row_major", a.layout.row_major?, b.layout.row_major?))
        .or_else(|| compare::resource(a, b))
}

/// Both or neither must have an instance name, and if `same`, the same one.
pub fn naming(a: &Variable, b: &Variable, same: bool) -> Mismatch {
    let say =
        |name: &String| if name.is_empty() { "without an instance name".into() } else { format!("named `{name}`") };
    differ(&a.name, &b.name, say).filter(|_| same || a.name.is_empty() || b.name.is_empty())
}

fn is_same_descriptor(a: &Variable, b: &Variable) -> bool {
    let place = |variable: &Variable| {
        let layout = variable.qualifiers.layout;
        (variable.ty, variable.name.is_empty(), layout.set.unwrap_or(0), layout.binding, layout.push_constant)
    };
    place(a) == place(b)
}

impl Linker {
    pub(super) fn link_blocks(&mut self, program: &mut Program) {
        let mut known = FxHashMap::<_, (u32, Variable)>::default();
        let vulkan = program.stages.iter().any(|stage| stage.module.vulkan);
        for stage in &mut program.stages {
            let module = &mut stage.module;
            let mut counts = [(0u32, Span::NONE); 2];
            for id in module.variables.ids() {
                let variable = &module[id];
                if !matches!(variable.storage, Storage::Uniform | Storage::Buffer)
                    || self.types.as_block(variable.ty).is_none()
                {
                    continue;
                }
                let mut name = self.interface_name(variable);
                // Vulkan matches no names, so two stages may give one name to different blocks.
                if vulkan
                    && known
                        .get(&(name.clone(), variable.storage))
                        .is_some_and(|(_, first)| !is_same_descriptor(first, variable))
                {
                    name = format!("{name}_{}", module.stage.suffix());
                }
                let index = match known.get(&(name.clone(), variable.storage)) {
                    Some((index, _)) if vulkan => *index,
                    Some((index, first)) => {
                        self.match_block(&name, first, variable, module.version == Version::es(300));
                        *index
                    }
                    None => {
                        known.insert((name.clone(), variable.storage), (program.blocks.len() as u32, variable.clone()));
                        program.blocks.push(self.block(name, variable));
                        program.blocks.len() as u32 - 1
                    }
                };
                let block = &mut program.blocks[index as usize];
                block.binding = block.binding.or(variable.qualifiers.layout.binding);
                block.set = variable.qualifiers.layout.set;
                block.push_constant = variable.qualifiers.layout.push_constant;
                block.used |= variable.is_used();
                let count = &mut counts[usize::from(block.storage)];
                *count = (count.0.saturating_add(block.dimensions.iter().product()), variable.span);
                module.variables[id].resource = index;
            }
            for (what, (count, span)) in
                ["uniform blocks", "buffer blocks"].into_iter().zip(counts).filter(|_| !module.vulkan)
            {
                self.check_limit(module.stage, what, count, limits::BLOCKS, span);
            }
        }
        if !vulkan {
            self.check_loose_names(program);
        }
    }

    fn block(&mut self, name: String, variable: &Variable) -> Block {
        let (ty, packing) = (self.types.innermost(variable.ty), variable.qualifiers.layout.packing.unwrap_or_default());
        let (layout, storage) = (Layout::of(&self.types, ty, packing), variable.storage == Storage::Buffer);
        if !storage && layout.size > limits::UNIFORM_BLOCK_BYTES {
            let message = format!(
                "`{name}` takes {} bytes, but a uniform block has at most {}",
                layout.size,
                limits::UNIFORM_BLOCK_BYTES
            );
            self.error(&rules::RESOURCE_LIMIT, variable.span, message).help("use a `buffer` block");
        }
        let (dimensions, has_instance_name) = (self.types.dimensions(variable.ty).collect(), !variable.name.is_empty());
        Block {
            name,
            storage,
            ty,
            dimensions,
            span: variable.span,
            has_instance_name,
            binding: None,
            set: None,
            push_constant: false,
            packing,
            layout,
            used: false,
        }
    }

    /// Only GLSL ES 300 wants the members' `precisions` to match.
    fn match_block(&mut self, name: &str, first: &Variable, second: &Variable, precisions: bool) {
        let spans = [first.span, second.span];
        let members = |a: &Member, b: &Member| {
            member_placement(&a.qualifiers, &b.qualifiers)
                .or_else(|| compare::precision(&a.qualifiers, &b.qualifiers).filter(|_| precisions))
        };
        let qualifiers =
            compare::resource(&first.qualifiers, &second.qualifiers).or_else(|| naming(first, second, false));
        if let Some(difference) = self
            .compare_types([first.ty, second.ty], spans, &members)
            .or(qualifiers.map(|says| Difference::new(spans, says)))
        {
            self.mismatch(name, difference, "an earlier stage");
        }
    }

    /// The members of a block with no instance name share one name space with the plain uniforms of all stages.
    fn check_loose_names(&mut self, program: &Program) {
        let mut names: FxHashMap<_, _> =
            program.uniforms.iter().map(|uniform| ((uniform.name.clone(), false), uniform.span)).collect();
        for block in program.blocks.iter().filter(|block| !block.has_instance_name) {
            let members = self.types.as_struct(block.ty).map_or(&[][..], |block| &block.members);
            let clash = members.iter().find_map(|member| {
                Some((
                    member.name.clone(),
                    member.span,
                    names.insert((member.name.clone(), block.storage), member.span)?,
                ))
            });
            if let Some((name, span, other)) = clash {
                self.error(
                    &rules::LINK_MISMATCH,
                    span,
                    format!("`{name}` is also declared outside the block `{}`", block.name),
                )
                .label(other, "declared here");
            }
        }
    }
}
