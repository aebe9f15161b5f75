//! A linked program with everything that it reads and writes, by name.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use glisk_debug::precision::{self, Declaration};
use glisk_debug::{Invocation, Probe, Sanitizer, Scope};
use glisk_engine::{self as engine, Bindings, Buffer, BufferRange, Device, DrawState, Framebuffer, Placement};
use glisk_engine::{Sampler, Texture, Vertices};
use glisk_sema::{Block, Opaque, Port, Type, Types};
use glisk_syntax::Diagnostic;

use crate::report::run_rules;
use crate::{Compilation, Error, LinkOptions, Report, Resource, Result, Shader};

/// Linked shaders with their uniforms, textures and buffers. Code is generated on first use, and kept.
///
/// Each sampler, image and block has a binding point of its own, so `binding` qualifiers do not matter here.
/// A clone has its own uniforms outside blocks, and shares the generated code and whatever is bound.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) program: engine::Program,
    pub(crate) bindings: Bindings,
    warnings: Report,
    /// The names of the rules that any of its shaders allows.
    allowed: Vec<String>,
}

impl Program {
    /// Checks and links shaders. A fragment shader needs no vertex shader if it is only to cover the screen.
    pub fn link(shaders: &[Shader]) -> Result<Program> {
        let mut compilation = Compilation::default();
        for shader in shaders {
            compilation.add(shader);
        }
        let linked = compilation.link(LinkOptions { separable: true, ..LinkOptions::default() });
        let warnings = compilation.into_report();
        let Some(linked) = linked else { return Err(Error::Shader(warnings)) };
        if let Some(error) = linked.stages.iter().find_map(|stage| engine::check_support(&stage.module).err()) {
            let diagnostics = vec![Diagnostic::error(&run_rules::CANNOT_RUN, error.span, error.message)];
            return Err(Error::Shader(Report { diagnostics, ..warnings }));
        }
        let mut program = engine::Program::new(linked);
        let (opaques, blocks) = (program.linked().opaques.clone(), program.linked().blocks.clone());
        for (unit, uniform) in (0..).zip(opaques).filter(|(_, uniform)| uniform.opaque != Opaque::AtomicCounter) {
            program.set_uniform(&uniform.name, &[f64::from(unit)])?;
        }
        let mut binding = 0;
        for block in blocks {
            program.set_block_binding(&block.name, binding)?;
            binding += block.dimensions.iter().product::<u32>();
        }
        let allowed = shaders.iter().flat_map(|shader| shader.settings.levels.allowed().map(String::from)).collect();
        Ok(Program { program, bindings: Bindings::default(), warnings, allowed })
    }

    /// What checking and linking found, none of which is an error.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// The stages, attributes, outputs, uniforms and blocks.
    pub fn interface(&self) -> &glisk_sema::Program {
        self.program.linked()
    }

    /// Has what it does from now on checked for undefined results. Pixels are marked within `picture`.
    pub fn sanitize(&mut self, picture: [u32; 2]) -> Arc<Sanitizer> {
        let sanitizer = Arc::new(Sanitizer::new(self.allowed.clone(), picture));
        self.set_probe(sanitizer.clone());
        sanitizer
    }

    /// As [`Program::sanitize`], for one invocation, whose findings then tell when in its trace they occur.
    pub fn sanitize_one(&mut self, invocation: Invocation, scope: Scope) -> Arc<Sanitizer> {
        let sanitizer = Arc::new(Sanitizer::new(self.allowed.clone(), [0, 0]).only(invocation, scope));
        self.set_probe(sanitizer.clone());
        sanitizer
    }

    /// Removes any probe, and goes back to full precision.
    pub fn clear_instruments(&mut self) {
        self.program.set_instruments(engine::Instruments::default());
    }

    /// Has what it does from now on watched by `probe`, such as a [`Tracer`](crate::debug::Tracer), and by no other.
    pub fn set_probe(&mut self, probe: Arc<dyn Probe>) {
        self.program.set_instruments(engine::Instruments { probe: Some(probe), ..self.program.instruments().clone() });
    }

    /// Gives `mediump` and `lowp` 16 bits, as on phones, but for the `raised` declarations.
    pub fn set_mobile_precision(&mut self, raised: &[Declaration]) {
        let narrow = precision::narrow(self.interface(), raised);
        self.program.set_instruments(engine::Instruments { narrow, ..self.program.instruments().clone() });
    }

    /// Whether it is Vulkan GLSL.
    pub fn is_vulkan(&self) -> bool {
        self.interface().stages.iter().any(|stage| stage.module.vulkan)
    }

    /// The name and type of each uniform that takes numbers, and of each member of a uniform block.
    pub fn uniforms(&self) -> Vec<(String, Type)> {
        let interface = self.interface();
        let loose =
            interface.uniforms.iter().filter(|uniform| interface.types.innermost(uniform.ty).opaque().is_none());
        let mut all: Vec<_> = loose.map(|uniform| (uniform.name.clone(), uniform.ty)).collect();
        for block in interface.blocks.iter().filter(|block| !block.storage && block.dimensions.is_empty()) {
            let prefix = if block.has_instance_name { format!("{}.", block.name) } else { String::new() };
            let members = interface.types.as_struct(block.ty).into_iter().flat_map(|it| &it.members);
            all.extend(members.map(|member| (format!("{prefix}{}", member.name), member.ty)));
        }
        all
    }

    /// What to offer for a `name` that is unknown: the parts of the uniform that it starts with, or else all uniforms.
    pub fn names_like(&self, name: &str) -> Vec<String> {
        let (all, mut parts) = (self.uniforms(), Vec::new());
        let is_whole = |whole: &str| name.strip_prefix(whole).is_some_and(|rest| rest.starts_with(['.', '[']));
        match all.iter().find(|(whole, _)| is_whole(whole)) {
            Some((whole, ty)) => name_parts(&self.interface().types, whole.clone(), *ty, &mut parts),
            None => parts.extend(all.into_iter().map(|(name, _)| name)),
        }
        parts
    }

    /// Where a uniform or a member of a block is, or a part of one such as `lights[1].color`.
    pub fn find(&self, name: &str) -> Option<Placement<'_>> {
        self.program.uniform(name).or_else(|| Some(self.program.block_member(name)?.1))
    }

    /// The input of the vertex shader that has this name.
    pub fn attribute(&self, name: &str) -> Option<&Port> {
        self.interface().attributes.iter().find(|port| port.name == name)
    }

    /// The scalars of what [`Program::find`] finds. A member of a block with no buffer is zero.
    pub fn uniform(&self, name: &str) -> Option<Vec<f64>> {
        self.program.uniform_values(name).or_else(|| {
            let (index, place) = self.program.block_member(name)?;
            let block = &self.interface().blocks[index];
            let table = if block.storage { &self.bindings.storage_buffers } else { &self.bindings.uniform_buffers };
            let range = table.get(&self.program.block_binding(&block.name).ok()?);
            let bytes = |index| range?.buffer.read(range?.offset + 4 * index, 4).ok()?.try_into().ok();
            Some(place.read(|index: usize| bytes(index).map_or(0, u32::from_le_bytes)))
        })
    }

    /// Sets what [`Program::find`] finds from its scalars: matrices by column, arrays by element, structs by member.
    /// A member of a block is written to the block's buffer, which is made if there is none.
    pub fn set_uniform(&mut self, name: &str, values: &[impl Into<f64> + Copy]) -> Result<()> {
        let values = &Vec::from_iter(values.iter().map(|&value| value.into()));
        if let Some(place) = self.program.uniform(name) {
            if self.interface().types.innermost(place.ty).opaque().is_some() {
                return Err(Error::Invalid(format!("`{name}` takes a texture, not numbers")));
            }
            return Ok(self.program.set_uniform(name, values)?);
        }
        let Some((index, mut place)) = self.program.block_member(name) else {
            return Err(Error::unknown("uniform", name, self.names_like(name)));
        };
        let block = &self.program.linked().blocks[index];
        let (binding, table) = (self.program.block_binding(&block.name)?, buffers(&mut self.bindings, block));
        let range = match table.entry(binding) {
            Entry::Occupied(bound) => bound.into_mut(),
            Entry::Vacant(free) => free.insert((&Buffer::zeroed(block.layout.size as usize)?).into()),
        };
        place.offset += range.offset as u32;
        Ok(place.write(name, values, &range.buffer)?)
    }

    /// Gives a sampler its texture.
    pub fn set_texture(&mut self, name: &str, texture: &Texture, sampler: Sampler) -> Result<()> {
        let unit = self.unit("sampler", name, |opaque| matches!(opaque, Opaque::Sampler(_) | Opaque::Texture(_)))?;
        self.bindings.textures.insert(unit, (texture.clone(), sampler));
        Ok(())
    }

    /// Gives an image uniform the first level of a texture.
    pub fn set_image(&mut self, name: &str, texture: &Texture) -> Result<()> {
        let unit = self.unit("image", name, |opaque| matches!(opaque, Opaque::Image(_)))?;
        self.bindings.images.insert(unit, texture.into());
        Ok(())
    }

    /// The texture of a sampler, if it has one.
    pub fn texture(&self, name: &str) -> Option<&Texture> {
        let unit = self.interface().opaques.iter().position(|uniform| uniform.name == name)?;
        Some(&self.bindings.textures.get(&(unit as u32))?.0)
    }

    fn unit(&self, what: &str, name: &str, is_kind: fn(Opaque) -> bool) -> Result<u32> {
        let all = (0..).zip(&self.interface().opaques).filter(|(_, uniform)| is_kind(uniform.opaque));
        let found = all.clone().find(|(_, uniform)| uniform.name == name);
        found.map(|(unit, _)| unit).ok_or_else(|| Error::unknown(what, name, all.map(|(_, uniform)| &uniform.name)))
    }

    /// Gives a uniform or storage block its buffer, or a range of one. Programs that are given the same buffer share
    /// it. An element of an array of blocks is named like `Lights[1]`.
    pub fn set_buffer(&mut self, name: &str, buffer: impl Into<BufferRange>) -> Result<()> {
        let blocks = &self.program.linked().blocks;
        let Some((block, element)) = blocks.iter().find_map(|block| Some((block, element_named(block, name)?))) else {
            return Err(Error::unknown("block", name, blocks.iter().map(|block| &block.name)));
        };
        let binding = self.program.block_binding(&block.name)? + element;
        buffers(&mut self.bindings, block).insert(binding, buffer.into());
        Ok(())
    }

    /// Gives the atomic counters with this `binding` their buffer.
    pub fn set_counters(&mut self, binding: u32, buffer: impl Into<BufferRange>) {
        self.bindings.counter_buffers.insert(binding, buffer.into());
    }

    /// Runs the fragment shader for each pixel, or with `vertices`, the whole pipeline.
    pub fn draw(
        &self,
        device: &mut Device,
        vertices: Option<(&Vertices, &DrawState)>,
        target: &Framebuffer,
    ) -> Result<()> {
        self.explain(match vertices {
            Some((vertices, state)) => device.draw(&self.program, &self.bindings, vertices, state, target),
            None => device.draw_fullscreen(&self.program, &self.bindings, target),
        })
    }

    /// Generates the code for [`Program::draw`], so that the draw need not.
    pub fn prepare(
        &self,
        device: &Device,
        vertices: Option<(&Vertices, &DrawState)>,
        target: &Framebuffer,
    ) -> Result<()> {
        self.explain(match vertices {
            Some((vertices, state)) => device.prepare_draw(&self.program, &self.bindings, vertices, state, target),
            None => device.prepare_fullscreen(&self.program, &self.bindings, target),
        })
    }

    /// Runs the compute shader for this many workgroups along x, y and z.
    pub fn dispatch(&self, device: &mut Device, groups: [u32; 3]) -> Result<()> {
        self.explain(device.dispatch(&self.program, &self.bindings, groups))
    }

    /// Shows the source of what the shader is to blame for.
    fn explain(&self, result: engine::Result<()>) -> Result<()> {
        result.map_err(|error| {
            let (rule, span) = match &error {
                engine::Error::Timeout { span } => (&run_rules::TIMEOUT, *span),
                engine::Error::Shader { span, .. } => (&run_rules::CANNOT_RUN, *span),
                engine::Error::Binding(text) if let Some(unbound) = self.unbound(text) => return unbound,
                _ => return error.into(),
            };
            let diagnostics = vec![Diagnostic::error(rule, span, error.to_string())];
            Error::Shader(Report { sources: self.warnings.sources.clone(), diagnostics })
        })
    }

    /// The engine speaks of units and binding points, which mean nothing to those who bind by name. This restates its
    /// `complaint` if that is about something with nothing bound.
    fn unbound(&self, complaint: &str) -> Option<Error> {
        let Bindings { textures, images, uniform_buffers, storage_buffers, .. } = &self.bindings;
        let opaques = (0..).zip(&self.interface().opaques).filter_map(|(unit, uniform)| match uniform.opaque {
            Opaque::Sampler(_) | Opaque::Texture(_) => {
                Some((Resource::Sampler, &uniform.name, textures.contains_key(&unit)))
            }
            Opaque::Image(_) => Some((Resource::Image, &uniform.name, images.contains_key(&unit))),
            _ => None,
        });
        let blocks = self.interface().blocks.iter().map(|block| {
            let table = if block.storage { storage_buffers } else { uniform_buffers };
            (
                Resource::Block,
                &block.name,
                self.program.block_binding(&block.name).is_ok_and(|at| table.contains_key(&at)),
            )
        });
        let all = opaques.chain(blocks);
        let (kind, name, _) =
            all.clone().find(|(_, name, bound)| !bound && complaint.contains(&format!("`{name}`")))?;
        let all = all.filter(|other| other.0 == kind).map(|(_, name, _)| name.clone()).collect();
        Some(Error::Unbound { kind, name: name.clone(), all })
    }
}

/// Adds names such as `lights[0..3].color`.
fn name_parts(types: &Types, name: String, ty: Type, parts: &mut Vec<String>) {
    if let Some(((element, _), count)) = types.as_array(ty).zip(types.dimensions(ty).next()) {
        name_parts(types, format!("{name}[0..{}]", count.saturating_sub(1)), element, parts);
    } else if let Some(definition) = types.as_struct(ty) {
        definition.members.iter().for_each(|it| name_parts(types, format!("{name}.{}", it.name), it.ty, parts));
    } else if ty.opaque().is_none() {
        parts.push(name);
    }
}

fn buffers<'a>(bindings: &'a mut Bindings, block: &Block) -> &'a mut BTreeMap<u32, BufferRange> {
    if block.storage { &mut bindings.storage_buffers } else { &mut bindings.uniform_buffers }
}

/// The flat index of the element of `block` that `name` names. A single block is its own element 0.
fn element_named(block: &Block, name: &str) -> Option<u32> {
    let (mut rest, mut element) = (name.strip_prefix(&block.name)?, 0);
    for &size in &block.dimensions {
        let (index, after) = rest.strip_prefix('[')?.split_once(']')?;
        (rest, element) = (after, element * size + index.parse().ok().filter(|&index: &u32| index < size)?);
    }
    rest.is_empty().then_some(element)
}
