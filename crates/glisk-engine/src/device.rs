//! Where shaders run.

use std::time::Duration;

use crate::{Bindings, DrawState, Error, Framebuffer, Program, Result, Vertices};

/// What carries out a shader's instructions. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Backend {
    /// The fastest that this processor has.
    #[default]
    Auto,
    /// Native code for AVX-512.
    Avx512,
    /// Native code for AVX2 with FMA.
    Avx2,
    /// An interpreter, for any processor.
    Portable,
}

/// How a [`Device`] runs shaders.
#[derive(Clone, Copy, Debug)]
pub struct DeviceOptions {
    /// What carries out their instructions.
    pub backend: Backend,
    /// How many threads to use, the caller's included. 0 means one for each core.
    pub threads: usize,
    /// How long one invocation may run.
    pub timeout: Duration,
}

impl Default for DeviceOptions {
    fn default() -> Self {
        Self { backend: Backend::Auto, threads: 0, timeout: Duration::from_secs(10) }
    }
}

/// Hears how many parts of a draw or dispatch are done, and how many there are. It is called on any thread.
pub type Progress = Box<dyn Fn(u64, u64) + Send + Sync>;

/// Threads and scratch memory for running shaders. Every call finishes its work before it returns.
pub struct Device {}

impl Device {
    /// Fails if this processor lacks the back end. Threads start when they are first needed.
    pub fn new(_: DeviceOptions) -> Result<Self> {
        Ok(Self {})
    }

    /// Sets or removes what hears of progress.
    pub fn set_progress(&mut self, _: Option<Progress>) {}

    /// Runs a program's fragment shader once for each pixel of the framebuffer's colour surfaces, with no triangles
    /// and no tests. Each `float` input gets the pixel's position in 0..1 as x and y, and 0 and 1 as z and w.
    /// Discarded pixels keep their colours.
    pub fn draw_fullscreen(&mut self, _: &Program, _: &Bindings, _: &Framebuffer) -> Result<()> {
        Err(Error::Invalid("not written yet".into()))
    }

    /// Generates the code that [`Device::draw_fullscreen`] would run, so that the draw need not.
    pub fn prepare_fullscreen(&self, _: &Program, _: &Bindings, _: &Framebuffer) -> Result<()> {
        Err(Error::Invalid("not written yet".into()))
    }

    /// Runs the whole pipeline.
    pub fn draw(&mut self, _: &Program, _: &Bindings, _: &Vertices, _: &DrawState, _: &Framebuffer) -> Result<()> {
        Err(Error::Invalid("not written yet".into()))
    }

    /// Generates the code that [`Device::draw`] would run, so that the draw need not.
    pub fn prepare_draw(&self, _: &Program, _: &Bindings, _: &Vertices, _: &DrawState, _: &Framebuffer) -> Result<()> {
        Err(Error::Invalid("not written yet".into()))
    }

    /// Runs a compute shader for this many workgroups along x, y and z.
    pub fn dispatch(&mut self, _: &Program, _: &Bindings, _: [u32; 3]) -> Result<()> {
        Err(Error::Invalid("not written yet".into()))
    }
}
