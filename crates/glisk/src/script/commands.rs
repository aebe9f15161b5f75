//! Carrying out the `[test]` section, line by line.

use std::sync::Arc;

use crate::Stage;
use crate::debug::{Finding, Sanitizer};
use glisk_engine::{Bindings, Buffer, BufferRange, Device, Error, Instruments, Program};

use super::build::{Linked, Origin};
use super::legacy::Legacy;
use super::require::Requirements;
use super::sections::Script;
use super::state::State;
use super::target::Target;
use super::vertex_data::VertexData;
use super::words::{NUMBERS, Number, Words};
use super::{Outcome, Problem, probe, query, textures};

const STAGES: &[(&str, Stage)] = &[
    ("VERTEX_SHADER", Stage::Vertex),
    ("TESS_CONTROL_SHADER", Stage::TessControl),
    ("TESS_EVALUATION_SHADER", Stage::TessEvaluation),
    ("GEOMETRY_SHADER", Stage::Geometry),
    ("FRAGMENT_SHADER", Stage::Fragment),
    ("COMPUTE_SHADER", Stage::Compute),
];

/// Commands with nothing to do: draws never overlap, uniforms are found by name, and all stages share them.
const NO_EFFECT: &[&str] =
    &["link success", "memory barrier", "hint", "block binding", "block offset", "active shader program"];

/// The context that one script runs in.
pub struct Runner<'a> {
    script: &'a Script<'a>,
    pub(super) requirements: &'a Requirements,
    pub(super) device: &'a mut Device,
    pub(super) program: Program,
    pub(super) origin: Origin,
    pub(super) data: VertexData,
    pub(super) state: State,
    pub(super) legacy: Legacy,
    pub(super) draw_target: Target,
    read_target: Target,
    window: Target,
    bindings: Bindings,
    /// What `clear` sets the colours, the depth and the stencil to, if anything.
    clear: [Option<[f64; 4]>; 3],
    tolerance: [f64; 4],
    texture_unit: u32,
    /// The element of an array of blocks that `uniform` writes.
    block_element: u32,
}

impl<'a> Runner<'a> {
    pub fn new(
        script: &'a Script,
        requirements: &'a Requirements,
        linked: Linked,
        device: &'a mut Device,
    ) -> Outcome<Self> {
        let (mut program, window) =
            (Program::new(linked.program), Target::window(requirements.size, requirements.samples)?);
        Ok(Self {
            script,
            requirements,
            device,
            data: VertexData::parse(script, program.linked())?,
            bindings: bind_uniform_blocks(&mut program)?,
            program,
            origin: linked.origin,
            state: State::new(requirements.size, requirements.version.is_es()),
            legacy: Legacy::default(),
            draw_target: window.clone(),
            read_target: window.clone(),
            window,
            clear: [None; 3],
            tolerance: [0.01; 4],
            texture_unit: 0,
            block_element: 0,
        })
    }

    pub fn run(&mut self) -> Outcome {
        let script = self.script;
        script
            .commands()
            .try_for_each(|line| self.command(&mut Words::new(line.text)).map_err(|it| it.at(script.path, line)))
    }

    /// Also fails if the shaders give undefined results.
    pub fn run_sanitized(&mut self) -> Outcome {
        let sanitizer = Arc::new(Sanitizer::default());
        self.program.set_instruments(Instruments { probe: Some(sanitizer.clone()), narrow: Vec::new() });
        self.run()?;
        let describe = |finding: &Finding| {
            let diagnostic = self.origin.describe(finding);
            let place = self.origin.place(diagnostic.span).unwrap_or_else(|| self.script.path.display().to_string());
            format!(
                "{place}: {}: {}\n    {}",
                diagnostic.rule.name,
                diagnostic.message,
                diagnostic.notes[..2].join("; ")
            )
        };
        let findings: Vec<String> = sanitizer.findings().iter().map(describe).collect();
        if findings.is_empty() { Ok(()) } else { Err(findings.join("\n").into()) }
    }

    fn command(&mut self, words: &mut Words) -> Outcome {
        let (bindings, relative) = (&mut self.bindings, words.eat("relative probe"));
        match () {
            () if relative || words.eat("probe") => {
                probe::probe(words, relative, &self.read_target, bindings, self.tolerance)?
            }
            () if words.eat("uniform") => self.uniform(words)?,
            () if words.eat("draw") => self.draw(words)?,
            () if words.eat("clear") => self.clear(words)?,
            () if words.eat("compute") => {
                let (groups, bindings) = (words.uints()?, self.prepare()?);
                self.device
                    .dispatch(&self.program, &bindings, groups)
                    .map_err(|error| explain(&error, &self.origin))?;
            }
            () if words.eat("texture") => {
                self.texture_unit = textures::texture(words, bindings, self.requirements.core)?
            }
            () if words.eat("texparameter") => textures::parameter(words, bindings, self.texture_unit)?,
            () if words.eat("image texture") => textures::image(words, bindings)?,
            () if words.eat("fb") => self.bind_target(words)?,
            () if words.eat("blit color") => self.draw_target.blit(&self.read_target.color()?)?,
            () if words.eat("tolerance") => {
                let values = words.numbers(Number::Float, { *words }.count().clamp(1, 4))?;
                self.tolerance[..values.len()].copy_from_slice(&values);
            }
            () if words.eat("subuniform") => {
                let (stage, name) = (words.choice(STAGES)?, words.word("the uniform's name")?);
                self.program.set_subroutine(stage, name, words.word("the subroutine's name")?)?;
            }
            () if words.eat("ubo array index") || words.eat("block array index") => {
                self.block_element = words.uint()?
            }
            () if words.eat("active uniform") => query::active_uniform(words, &self.program)?,
            () if words.eat("verify") => query::verify(words, &self.program)?,
            () if self.state.command(words)?
                || self.legacy_command(words)?
                || buffer_command(words, &mut self.bindings)? => {}
            () if NO_EFFECT.iter().any(|phrase| words.eat(phrase)) => {}
            () => return Err("there is no such command".into()),
        }
        Ok(())
    }

    /// Brings the built-in uniforms up to date, and gives the bindings for a draw or a dispatch.
    pub(super) fn prepare(&mut self) -> Outcome<Bindings> {
        self.legacy.set_uniforms(&mut self.program, self.state.clip_planes())?;
        let mut bindings = self.bindings.clone();
        textures::complete(&self.program, &mut bindings)?;
        Ok(bindings)
    }

    fn uniform(&mut self, words: &mut Words) -> Outcome {
        let (ty, name) = (words.word("the uniform's type")?, words.word("the uniform's name")?);
        let (number, count) = numbers_in(ty).ok_or_else(|| format!("`{ty}` is not a numeric type"))?;
        let mut values = words.numbers(number, { *words }.count().clamp(1, count))?;
        let linked = self.program.linked();
        let at_location = linked.uniforms.iter().find(|uniform| name.parse() == Ok(uniform.location));
        let name = &at_location.map_or(name, |uniform| &uniform.name).to_owned();
        let member = self.program.block_member(name).filter(|&(block, _)| !linked.blocks[block].storage);
        // piglit lets the last numbers be left out.
        if let Some(place) = member.map(|(_, place)| place).or_else(|| self.program.uniform(name)) {
            let wanted = linked.types.scalar_count(linked.types.innermost(place.ty)) as usize;
            values.resize(values.len().max(wanted.min(count)), 0.0);
        }
        let Some((block, member)) = member else { return Ok(self.program.set_uniform(name, &values)?) };
        let block = &self.program.linked().blocks[block];
        let element = if block.dimensions.is_empty() { 0 } else { self.block_element };
        let range = self.bindings.uniform_buffers.get(&(self.program.block_binding(&block.name)? + element));
        let range = range.filter(|_| element < block.dimensions.iter().product());
        Ok(member.write(name, &values, &range.ok_or("the array of blocks has no such element")?.buffer)?)
    }

    fn clear(&mut self, words: &mut Words) -> Outcome {
        match words.optional(&[("color", 0), ("depth", 1), ("stencil", 2)]) {
            Some(0) => self.clear[0] = Some(words.color()?),
            Some(kind) => self.clear[kind] = Some([words.number(Number::Double)?; 4]),
            None if words.is_empty() => self.draw_target.change(|framebuffer| {
                let kinds = [
                    &framebuffer.colors[..],
                    std::slice::from_ref(&framebuffer.depth),
                    std::slice::from_ref(&framebuffer.stencil),
                ];
                for (surfaces, value) in kinds.into_iter().zip(self.clear) {
                    surfaces
                        .iter()
                        .flatten()
                        .zip(value.into_iter().cycle())
                        .for_each(|(surface, value)| surface.clear(value));
                }
                Ok(())
            })?,
            None => return Err("expected `color`, `depth`, `stencil` or nothing".into()),
        }
        Ok(())
    }

    fn bind_target(&mut self, words: &mut Words) -> Outcome {
        let (only_draw, only_read) = (words.eat("draw"), words.eat("read"));
        let target = Target::parse(words, &self.bindings, &self.window)?;
        if !only_read {
            self.draw_target = target.clone();
        }
        if !only_draw {
            self.read_target = target;
        }
        Ok(())
    }

    /// Carries out a command that sets legacy state, and says whether it is one.
    fn legacy_command(&mut self, words: &mut Words) -> Outcome<bool> {
        let legacy = &mut self.legacy;
        match () {
            () if words.eat("ortho") => {
                let whole =
                    || self.draw_target.color().map(|it| [0, it.size()[0], 0, it.size()[1]].map(|side| side as f32));
                legacy.ortho(if words.is_empty() { whole()? } else { words.floats()? });
            }
            () if words.eat("frustum") => legacy.frustum(words.floats()?),
            () if words.eat("color") => _ = legacy.current.insert("gl_Color".into(), words.floats()?),
            () if words.eat("texcoord") => {
                _ = legacy.current.insert(format!("gl_MultiTexCoord{}", words.uint()?), words.floats()?)
            }
            () => return Ok(false),
        }
        Ok(true)
    }
}

/// An engine's error, with the script's line if it is about a place in a shader.
pub(super) fn explain(error: &Error, origin: &Origin) -> Problem {
    match error {
        Error::Timeout { span } | Error::Shader { span, .. } if let Some(place) = origin.place(*span) => {
            format!("{place}: {error}").into()
        }
        _ => error.into(),
    }
}

/// Gives each uniform block a buffer of zeroes, on a binding point of its own.
fn bind_uniform_blocks(program: &mut Program) -> Outcome<Bindings> {
    let mut bindings = Bindings::default();
    for block in program.clone().linked().blocks.iter().filter(|block| !block.storage) {
        let first = bindings.uniform_buffers.len() as u32;
        program.set_block_binding(&block.name, first)?;
        for element in 0..block.dimensions.iter().product() {
            bindings.uniform_buffers.insert(first + element, (&Buffer::zeroed(block.layout.size as usize)?).into());
        }
    }
    Ok(bindings)
}

/// Carries out a command that makes or fills a buffer, and says whether it is one.
fn buffer_command(words: &mut Words, bindings: &mut Bindings) -> Outcome<bool> {
    let zeroed = |size: usize| Buffer::zeroed(size).map(|buffer| BufferRange::from(&buffer));
    let write = |range: Option<&BufferRange>, offset: usize, number: Number, words: &mut Words| {
        let buffer = &range.ok_or("no buffer has that binding")?.buffer;
        Outcome::Ok(buffer.write(offset, &number.to_bytes(words.number(number)?))?)
    };
    if words.eat("ssbo") {
        let binding = words.uint()?;
        if words.eat("subdata") {
            let (number, offset) = (words.choice(NUMBERS)?, words.uint()?);
            write(bindings.storage_buffers.get(&binding), offset as usize, number, words)?;
        } else {
            bindings.storage_buffers.insert(binding, zeroed(words.uint()? as usize)?);
        }
    } else if words.eat("atomic counters") {
        bindings.counter_buffers.insert(0, zeroed(4 * words.uint()? as usize)?);
    } else if words.eat("atomic counter buffer") {
        bindings.counter_buffers.insert(words.uint()?, zeroed(4 * words.uint()? as usize)?);
    } else if words.eat("atomic counter") {
        let [binding, index] = words.uints()?;
        write(bindings.counter_buffers.get(&binding), 4 * index as usize, Number::Uint, words)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// The kind and the count of the numbers in a type such as `dmat2x3`.
fn numbers_in(ty: &str) -> Option<(Number, usize)> {
    if let Some(&(_, number)) = NUMBERS.iter().chain(&[("bool", Number::Int)]).find(|(name, _)| *name == ty) {
        return Some((number, 1));
    }
    let size = |digit: &str| digit.parse().ok().filter(|size| (2..=4).contains(size));
    let (prefix, count): (_, usize) = match (ty.split_once("vec"), ty.split_once("mat")) {
        (Some((prefix, rows)), _) => (prefix, size(rows)?),
        (_, Some((prefix, shape))) => {
            let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
            (prefix, size(columns)? * size(rows)?)
        }
        _ => return None,
    };
    let kinds =
        [("", Number::Float), ("d", Number::Double), ("i", Number::Int), ("b", Number::Int), ("u", Number::Uint)];
    kinds.into_iter().find(|(name, _)| *name == prefix).map(|(_, number)| (number, count))
}
