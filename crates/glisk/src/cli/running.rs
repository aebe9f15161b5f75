//! What the commands that run shaders share: the device, uniform values and the progress bar.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use glisk::{Backend, Clock, Device, DeviceOptions, Error, Gpu, Scene, Surface};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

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

pub fn parse_finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "expected a number".into())
}

pub fn parse_positive(text: &str) -> Result<f64, String> {
    parse_finite(text).ok().filter(|&value| value > 0.0).ok_or_else(|| "expected a number above 0".into())
}

/// Splits `NAME=VALUE`, and reads the value with `parse`.
pub fn parse_named<T>(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.trim().into(), parse(value)?))
}

/// Reads numbers with commas or spaces between them. `true` is 1 and `false` is 0. They may be written as
/// `debug` prints them, inside `vec3(` and `)`.
pub fn parse_values(text: &str) -> Result<Vec<f64>, String> {
    let is_type =
        |name: &str| name.chars().all(char::is_alphanumeric) && (name.contains("vec") || name.contains("mat"));
    let text = text.split_once('(').filter(|(name, _)| is_type(name.trim())).map_or(text, |(_, values)| values);
    let words = text.split([',', ' ', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let number = |word| match word {
        "true" => Ok(1.0),
        "false" => Ok(0.0),
        _ => str::parse(word).map_err(|_| format!("`{word}` is not a number")),
    };
    words.map(number).collect()
}

/// A bar that appears on a terminal once the work has taken a while, and goes when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    const PARTS: u64 = 1000;
    const PATIENCE: Duration = Duration::from_millis(500);

    /// A bar for this many steps, each a frame or a dispatch.
    pub fn new(steps: u64) -> Progress {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed:>4}");
        let bar = ProgressBar::with_draw_target(Some(steps * Self::PARTS), ProgressDrawTarget::stderr());
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Progress { bar, started: Instant::now() }
    }

    /// Shows what the device does next as the step with this index.
    pub fn follow(&self, device: &mut Device, step: u64) {
        let (bar, started) = (self.bar.clone(), self.started);
        let show = move |done: u64, total: u64| {
            if started.elapsed() > Self::PATIENCE {
                bar.set_position(bar.position().max(step * Self::PARTS + done * Self::PARTS / total.max(1)));
            }
        };
        if std::io::stderr().is_terminal() {
            device.set_progress(Some(Box::new(show)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
