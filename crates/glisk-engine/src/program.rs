//! A linked program with the values of its uniforms.

use std::sync::Arc;

use glisk_sema::{Block, Layout, Opaque, Uniform};
use glisk_syntax::Stage;

use crate::codegen::interface::Interface;
use crate::placement::{scalar_words, split_path};
use crate::run::Cache;
use crate::{Error, Placement, Result};

/// Shaders that are ready to run, with their uniforms. Code is generated on first use for each draw state, and kept.
///
/// A clone has its own uniform values and shares the generated code.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) shared: Arc<Shared>,
    /// The generated code, with what is compiled into all of it.
    pub(crate) kernels: Arc<(Instruments, Cache)>,
    /// Every uniform outside a block. A sampler or image holds its unit, and a subroutine uniform its function.
    pub(crate) uniforms: Vec<u32>,
    /// The binding of each block, or of the first in an array of them.
    pub(crate) block_bindings: Vec<u32>,
}

/// Ways to run a program other than plainly.
#[derive(Clone, Debug, Default)]
pub struct Instruments {
    /// What watches it.
    pub probe: Option<Arc<dyn glisk_ir::Probe>>,
    /// For a stage, which of its expressions compute in 16 bits.
    pub narrow: Vec<(Stage, Vec<bool>)>,
}

#[derive(Debug)]
pub(crate) struct Shared {
    pub linked: glisk_sema::Program,
    /// The first byte and the layout of each uniform, and then of each stage's subroutine uniforms.
    places: Vec<(u32, Layout)>,
    /// The records that each stage writes, after an empty one that stands for no stage.
    interfaces: Vec<Interface>,
}

impl Program {
    /// Uniforms start as their initialisers or zero, and bindings as the shaders give them or zero.
    pub fn new(linked: glisk_sema::Program) -> Self {
        let mut end = 0;
        let subroutine_uniforms = linked.stages.iter().flat_map(|stage| &stage.subroutine_uniforms);
        let places = linked.uniforms.iter().chain(subroutine_uniforms).map(|uniform| {
            let layout = glisk_ir::flat_layout(&linked.types, uniform.ty);
            let start = end;
            end += layout.size;
            (start, layout)
        });
        let places = places.collect();
        let block_bindings = linked.blocks.iter().map(|block| block.binding.unwrap_or(0)).collect();
        let stages = linked.stages.iter().enumerate().filter(|(_, stage)| stage.module.stage < Stage::Fragment);
        let interfaces =
            stages.map(|(index, stage)| Interface::new(&linked.types, stage, linked.stages.get(index + 1)));
        let interfaces = std::iter::once(Interface::default()).chain(interfaces).collect();
        let shared = Arc::new(Shared { linked, places, interfaces });
        let uniforms = shared.initial_words(end as usize / 4);
        Self { shared, kernels: Arc::default(), uniforms, block_bindings }
    }

    /// What its code is generated with.
    pub fn instruments(&self) -> &Instruments {
        &self.kernels.0
    }

    /// Has its code generated anew, with these.
    pub fn set_instruments(&mut self, instruments: Instruments) {
        self.kernels = Arc::new((instruments, Cache::default()));
    }

    /// The stages and the interface: attributes, outputs, uniforms and blocks.
    pub fn linked(&self) -> &glisk_sema::Program {
        &self.shared.linked
    }

    /// Finds a uniform outside any block, or a part of one such as `lights[1].colour`.
    pub fn uniform(&self, path: &str) -> Option<Placement<'_>> {
        let (name, rest) = split_path(path);
        let index = self.linked().uniforms.iter().position(|uniform| uniform.name == name)?;
        self.shared.uniform(index as u32).select(rest)
    }

    /// The scalars that a uniform, or a part of one, now has.
    pub fn uniform_values(&self, path: &str) -> Option<Vec<f64>> {
        Some(self.uniform(path)?.read(|index| self.uniforms[index]))
    }

    /// Sets a uniform, or a part of one, from its scalars: matrices by column, arrays by element, structs by member.
    /// A sampler or an image takes the number of its unit.
    pub fn set_uniform(&mut self, path: &str, values: &[f64]) -> Result<()> {
        let names = || self.linked().uniforms.iter().map(|uniform| &uniform.name);
        let place = self.uniform(path).ok_or_else(|| unknown("uniform", path, names()))?;
        if self.linked().types.innermost(place.ty).opaque() == Some(Opaque::AtomicCounter) {
            return Err(Error::Invalid(format!("`{path}` is an atomic counter, whose value is in a buffer")));
        }
        for (index, word) in place.encode(path, values)? {
            self.uniforms[index] = word;
        }
        Ok(())
    }

    /// The flat scalars of every uniform outside a block. A [`Placement`] gives the first byte of each.
    pub fn uniform_words(&self) -> &[u32] {
        &self.uniforms
    }

    /// The unit or binding point that each of the program's [opaque uniforms](glisk_sema::Program::opaques) reads.
    pub fn units(&self) -> impl Iterator<Item = u32> {
        (0..self.linked().opaques.len()).map(|index| self.uniforms[self.shared.opaque_word(index)])
    }

    /// Chooses the function that a subroutine uniform, or an element of one, calls.
    pub fn set_subroutine(&mut self, stage: Stage, path: &str, function: &str) -> Result<()> {
        let (name, rest) = split_path(path);
        let linked = self.linked().stage(stage).ok_or_else(|| Error::Invalid(format!("there is no {stage} shader")))?;
        let uniforms = &linked.subroutine_uniforms;
        let index = uniforms.iter().position(|uniform| uniform.name == name);
        let place = index.and_then(|index| self.shared.subroutine_uniform(stage, index as u32).select(rest));
        let place = place.ok_or_else(|| unknown("subroutine uniform", path, uniforms.iter().map(|u| &u.name)))?;
        let choices = || self.shared.subroutines(stage, place);
        let (_, choice) = choices()
            .find(|(name, _)| *name == function)
            .ok_or_else(|| unknown("fitting subroutine", function, choices().map(|(name, _)| name)))?;
        let word = place.offset as usize / 4;
        self.uniforms[word] = choice;
        Ok(())
    }

    /// Finds a member of a block by OpenGL's name for it: `Block.member` if the block has an instance name, and
    /// otherwise `member`. Gives the block's index among the program's, and the member's place in its buffer.
    pub fn block_member(&self, path: &str) -> Option<(usize, Placement<'_>)> {
        let find = |block: &Block| match block.has_instance_name {
            true => path.strip_prefix(&block.name).filter(|rest| rest.starts_with('.')).map(String::from),
            false => Some(format!(".{path}")),
        };
        self.linked().blocks.iter().enumerate().find_map(|(index, block)| {
            Some((index, Placement::new(&self.linked().types, block.ty, &block.layout).select(&find(block)?)?))
        })
    }

    /// The binding point that a uniform or storage block reads. An array of blocks takes consecutive points.
    pub fn block_binding(&self, name: &str) -> Result<u32> {
        Ok(self.block_bindings[self.block_index(name)?])
    }

    /// Moves a block to another binding point.
    pub fn set_block_binding(&mut self, name: &str, binding: u32) -> Result<()> {
        let index = self.block_index(name)?;
        self.block_bindings[index] = binding;
        Ok(())
    }

    fn block_index(&self, name: &str) -> Result<usize> {
        let names = || self.linked().blocks.iter().map(|block| &block.name);
        names().position(|block| block == name).ok_or_else(|| unknown("block", name, names()))
    }
}

impl Shared {
    /// The records that a stage of the program writes.
    pub fn interface(&self, stage: Stage) -> &Interface {
        &self.interfaces[self.linked.stages.partition_point(|linked| linked.module.stage <= stage)]
    }

    /// The records that a stage reads.
    pub fn interface_before(&self, stage: Stage) -> &Interface {
        &self.interfaces[self.linked.stages.partition_point(|linked| linked.module.stage < stage)]
    }

    pub fn uniform(&self, index: u32) -> Placement<'_> {
        self.place(&self.linked.uniforms[index as usize], index as usize)
    }

    pub fn subroutine_uniform(&self, stage: Stage, index: u32) -> Placement<'_> {
        let stages = &self.linked.stages;
        let earlier = stages.iter().take_while(|linked| linked.module.stage != stage);
        let skipped: usize = earlier.clone().map(|linked| linked.subroutine_uniforms.len()).sum();
        let uniform = &stages[earlier.count()].subroutine_uniforms[index as usize];
        self.place(uniform, self.linked.uniforms.len() + skipped + index as usize)
    }

    fn place(&self, uniform: &Uniform, index: usize) -> Placement<'_> {
        let (offset, layout) = &self.places[index];
        Placement { offset: *offset, ..Placement::new(&self.linked.types, uniform.ty, layout) }
    }

    /// The name and index of each function that a subroutine uniform may call.
    fn subroutines(&self, stage: Stage, uniform: Placement) -> impl Iterator<Item = (&String, u32)> {
        let ty = self.linked.types.innermost(uniform.ty);
        let functions = self.linked.stage(stage).into_iter().flat_map(|linked| linked.module.functions.iter());
        functions.filter_map(move |(_, function)| {
            let subroutine = function.subroutine.as_ref().filter(|subroutine| subroutine.types.contains(&ty))?;
            Some((&function.name, subroutine.index?))
        })
    }

    fn initial_words(&self, len: usize) -> Vec<u32> {
        let mut words = vec![0; len];
        for (index, uniform) in (0..).zip(&self.linked.uniforms) {
            let Some(initial) = &uniform.initial else { continue };
            for ((scalar, offset), constant) in self.uniform(index).scalars().into_iter().zip(initial) {
                scalar_words(scalar, offset, constant.bits).for_each(|(index, word)| words[index] = word);
            }
        }
        for (index, opaque) in self.linked.opaques.iter().enumerate() {
            words[self.opaque_word(index)] = opaque.binding.unwrap_or(0);
        }
        for linked in &self.linked.stages {
            for index in 0..linked.subroutine_uniforms.len() {
                let place = self.subroutine_uniform(linked.module.stage, index as u32);
                let first = self.subroutines(linked.module.stage, place).next().map_or(0, |(_, index)| index);
                words[place.offset as usize / 4..][..place.layout.size as usize / 4].fill(first);
            }
        }
        words
    }

    /// The word of the uniforms that holds the unit of one of the program's opaques.
    fn opaque_word(&self, index: usize) -> usize {
        let opaque = &self.linked.opaques[index];
        let place = self.uniform(opaque.uniform);
        place.select(split_path(&opaque.name).1).unwrap_or(place).offset as usize / 4
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Error {
    let known: Vec<_> = known.map(|name| format!("`{name}`")).collect();
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    Error::Invalid(format!("there is no {what} `{name}`; the program has {known}"))
}
