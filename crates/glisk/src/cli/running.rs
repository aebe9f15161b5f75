//! What the commands that run shaders share: the choice of a device.

use std::time::Duration;

use glisk::{Backend, Clock, Device, DeviceOptions, Error, Gpu, Scene, Surface};

use super::progress::Progress;
use super::values::parse_positive;

// The flags of every command that runs shaders. A doc comment would replace each command's summary in its help.
#[derive(clap::Args)]
#[command(next_help_heading = "Running shaders")]
pub struct RunArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: Option<u16>,
    /// How long one invocation may run
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_duration)]
    timeout: Duration,
    /// What runs the code; gpu is only for render and bench
    #[arg(long, value_enum, default_value_t)]
    backend: Choice,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Choice {
    #[default]
    Auto,
    Avx512,
    Avx2,
    Portable,
    Gpu,
}

impl RunArgs {
    pub fn options(&self) -> glisk::Result<DeviceOptions> {
        let backend = match self.backend {
            Choice::Auto => Backend::Auto,
            Choice::Avx512 => Backend::Avx512,
            Choice::Avx2 => Backend::Avx2,
            Choice::Portable => Backend::Portable,
            Choice::Gpu => return Err(Error::Invalid("--backend gpu is only for plain `render` and `bench`".into())),
        };
        Ok(DeviceOptions { backend, threads: self.threads.unwrap_or(0).into(), timeout: self.timeout, optimize: true })
    }

    /// What draws scenes. Only the CPU engine can be `instrumented`.
    pub fn renderer(&self, instrumented: bool) -> glisk::Result<Renderer> {
        match self.backend {
            Choice::Gpu if !instrumented => Renderer::gpu(),
            _ => Ok(Renderer::Cpu(Device::new(self.options()?)?)),
        }
    }
}

/// The CPU engine, or the system's driver.
pub enum Renderer {
    Cpu(Device),
    Gpu(Box<Gpu>),
}

impl Renderer {
    /// Loads the driver, and says which it is.
    pub fn gpu() -> glisk::Result<Renderer> {
        let gpu = Gpu::new()?;
        let caveat = if gpu.is_software() { ", which runs on the CPU and is no guide to a GPU's speed" } else { "" };
        super::output::eprint(&format!("renderer: {}{caveat}\n", gpu.renderer()));
        Ok(Renderer::Gpu(gpu.into()))
    }
}

/// Something that draws scenes.
pub trait Render {
    /// Draws one frame, as the step of `progress` with this index.
    fn render<'s>(
        &mut self,
        scene: &'s mut Scene,
        clock: Clock,
        progress: &Progress,
        step: u64,
    ) -> glisk::Result<&'s Surface>;
}

impl Render for Device {
    fn render<'s>(
        &mut self,
        scene: &'s mut Scene,
        clock: Clock,
        progress: &Progress,
        step: u64,
    ) -> glisk::Result<&'s Surface> {
        progress.follow(self, step);
        scene.render(self, clock)
    }
}

impl Render for Renderer {
    fn render<'s>(
        &mut self,
        scene: &'s mut Scene,
        clock: Clock,
        progress: &Progress,
        step: u64,
    ) -> glisk::Result<&'s Surface> {
        match self {
            Renderer::Cpu(device) => device.render(scene, clock, progress, step),
            Renderer::Gpu(gpu) => scene.render_on_gpu(gpu, clock),
        }
    }
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = parse_positive(text).and_then(|it| Duration::try_from_secs_f64(it).map_err(|it| it.to_string()))?;
    // No run lasts a year, and a longer limit could overflow the clock.
    Ok(duration.min(Duration::from_hours(365 * 24)))
}
