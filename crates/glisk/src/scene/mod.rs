//! Pictures from shaders as viewers make them: with the usual uniforms filled in, on a mesh, or in several passes.

mod attributes;
mod mesh;
mod pass;
mod role;
mod vulkan;

use std::sync::Arc;

use glisk_debug::Probe;
use glisk_engine::{Device, Surface};

pub use self::mesh::{Camera, Mesh, Orbit};
pub use self::pass::{Input, Pass};
pub use self::role::Role;
use crate::{Error, Result};
use pass::ReadyPass;

/// When a frame is.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Seconds.
    pub time: f64,
    /// The frame's number, from 0.
    pub frame: u32,
    /// Frames a second.
    pub rate: f64,
}

impl Clock {
    /// The first frame, at `time` seconds, of 60 a second.
    pub fn at(time: f64) -> Clock {
        Clock { time, frame: 0, rate: 60.0 }
    }

    /// This many frames later.
    #[must_use]
    pub fn after(self, frames: u32) -> Clock {
        Clock { time: self.time + f64::from(frames) / self.rate, frame: self.frame + frames, ..self }
    }
}

/// Passes that are drawn in order for each frame. The last one's picture is the result.
#[derive(Debug)]
pub struct Scene {
    passes: Vec<ReadyPass>,
    /// The last frame of a Vulkan program, the right way up.
    upright: Option<Surface>,
}

impl Scene {
    /// Makes the passes' surfaces, and connects their inputs.
    pub fn new(passes: Vec<Pass>) -> Result<Scene> {
        let inputs: Vec<Input> = passes.iter().flat_map(|pass| pass.inputs.clone()).collect();
        if passes.is_empty() || inputs.iter().any(|input| input.pass >= passes.len()) {
            return Err(Error::Invalid("a scene needs a pass, and each input must be one of its passes".into()));
        }
        let mut passes = passes.into_iter().map(ReadyPass::new).collect::<Result<Vec<_>>>()?;
        for (index, pass) in passes.iter_mut().enumerate() {
            for depth in [false, true] {
                let readers = inputs.iter().filter(|input| input.pass == index && input.depth == depth);
                if let Some(mipmapped) = readers.map(|input| input.sampler.mip.is_some()).max() {
                    pass.add_texture(depth, mipmapped)?;
                }
            }
        }
        let textures: Vec<_> = passes.iter().map(|pass| pass.textures.clone()).collect();
        for ReadyPass { pass, .. } in &mut passes {
            for input in &pass.inputs {
                if let Some(texture) = &textures[input.pass][usize::from(input.depth)] {
                    pass.program.set_texture(&input.name, texture, input.sampler)?;
                }
            }
            set_texture_sizes(pass)?;
        }
        Ok(Scene { passes, upright: None })
    }

    /// Whether a frame depends on the frames before it.
    pub fn has_feedback(&self) -> bool {
        let mut passes = self.passes.iter().map(|ready| &ready.pass).enumerate();
        passes.any(|(index, pass)| pass.background.is_none() || pass.inputs.iter().any(|input| input.pass >= index))
    }

    /// The passes, in order.
    pub fn passes(&self) -> impl DoubleEndedIterator<Item = &Pass> {
        self.passes.iter().map(|ready| &ready.pass)
    }

    /// The passes, for changing their programs' uniforms and instruments between frames. The rest of each is fixed.
    pub fn passes_mut(&mut self) -> impl Iterator<Item = &mut Pass> {
        self.passes.iter_mut().map(|ready| &mut ready.pass)
    }

    /// Whether it gives the uniform of this name its value, in some pass.
    pub fn fills_in(&self, name: &str) -> bool {
        self.passes.iter().any(|pass| pass.fills_in(name))
    }

    /// Moves the last pass's camera around its target, from where it first was. Says whether that pass uses one.
    pub fn orbit(&mut self, orbit: Orbit) -> bool {
        self.passes.last_mut().is_some_and(|pass| pass.orbit(orbit))
    }

    /// Draws the last pass once more, watched by `probe`.
    pub fn probe_last_pass(&mut self, device: &mut Device, clock: Clock, probe: Arc<dyn Probe>) -> Result<()> {
        let Some(last) = self.passes.last_mut() else { return Ok(()) };
        let plain = last.pass.program.clone();
        last.pass.program.set_probe(probe);
        let drawn = last.draw(&mut |program, vertices, target| program.draw(device, vertices, target), clock);
        last.pass.program = plain;
        drawn
    }

    /// Generates all the code, so that the first frame need not.
    pub fn prepare(&self, device: &Device) -> Result<()> {
        self.passes.iter().try_for_each(|pass| pass.prepare(device))
    }

    /// Draws one frame. Row 0 of the picture is the bottom.
    pub fn render(&mut self, device: &mut Device, clock: Clock) -> Result<&Surface> {
        self.render_with(&mut |program, vertices, target| program.draw(device, vertices, target), clock)
    }

    /// As [`Scene::render`], on the system's OpenGL driver.
    #[cfg(feature = "gpu")]
    pub fn render_on_gpu(&mut self, gpu: &mut crate::Gpu, clock: Clock) -> Result<&Surface> {
        self.render_with(&mut |program, vertices, target| gpu.draw(program, vertices.map(|it| it.0), target), clock)
    }

    fn render_with(&mut self, draw: &mut pass::Draw, clock: Clock) -> Result<&Surface> {
        self.passes.iter_mut().try_for_each(|pass| pass.draw(draw, clock))?;
        let last = &self.passes[self.passes.len() - 1];
        if last.pass.program.is_vulkan() {
            return Ok(self.upright.insert(vulkan::flip_picture(&last.color)?));
        }
        Ok(&last.color)
    }
}

/// Fills in `iChannelResolution[0]` for `iChannel0`, and `u_tex0Resolution` for `u_tex0`.
fn set_texture_sizes(pass: &mut Pass) -> Result<()> {
    for sampler in pass.program.interface().opaques.clone() {
        let (uniform, element) = match sampler.name.strip_prefix("iChannel") {
            Some(channel) => ("iChannelResolution".into(), format!("[{channel}]")),
            None => (format!("{}Resolution", sampler.name), String::new()),
        };
        let name = format!("{uniform}{element}");
        if let Some(texture) = pass.program.texture(&sampler.name).filter(|_| !pass.roles.contains_key(&uniform))
            && let Some(count @ 2..=3) = pass.program.find(&name).and_then(|it| it.ty.numeric()).map(|it| it.count())
        {
            let [width, height, depth] = texture.size(0);
            let depth = if texture.kind() == glisk_engine::TextureKind::Cube { 1 } else { depth };
            pass.program.set_uniform(&name, &[width, height, depth][..count])?;
        }
    }
    Ok(())
}
