//! `glisk bench`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use glisk::{Clock, Format, Program, Result};

use crate::cli::debugging::precision::Precision;
use crate::cli::inputs::SourceArgs;
use crate::cli::picture::{self, Codec};
use crate::cli::progress::Progress;
use crate::cli::running::{Render, Renderer, RunArgs};
use crate::cli::scene::{Changes, Loaded, SceneArgs};
use crate::cli::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Also saves the picture
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// How many times to draw the frame
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Times the shader with the sanitizer's checks in it
    #[arg(long)]
    sanitize: bool,
    /// How many bits mediump and lowp have
    #[arg(long, value_enum, default_value_t)]
    precision: Precision,
    /// How to print the times, and any errors: human or json
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    pub format: output::Format,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let is_float = args.output.as_deref().map(Codec::of).transpose()? == Some(Codec::Exr);
    let format = if is_float { Format::Rgba32F } else { Format::Rgba8 };
    let mut renderer = args.running.renderer(args.sanitize || args.precision == Precision::Mobile)?;
    let mut prepare = |_, program: &mut Program| {
        args.precision.apply(program);
        if args.sanitize {
            program.sanitize([0; 2]);
        }
    };
    // Warnings go to standard error, so that standard output is one JSON object.
    let Loaded { mut scene, size: [width, height], link_time, .. } =
        args.scene.load(&args.source, format, Changes::to_programs(Some(output::Format::Human), &mut prepare))?;
    let (started, clock) = (Instant::now(), Clock::at(args.scene.time));
    let prepared = match &mut renderer {
        Renderer::Cpu(device) => scene.prepare(device).map(|()| started.elapsed())?,
        // Drivers finish compiling in the first draw, so that counts as far as it is slower than the second.
        Renderer::Gpu(gpu) => {
            scene.render_on_gpu(gpu, clock)?;
            let first = std::mem::take(&mut gpu.draw_time);
            scene.render_on_gpu(gpu, clock)?;
            gpu.link_time + first.saturating_sub(std::mem::take(&mut gpu.draw_time))
        }
    };
    let compile = milliseconds(link_time + prepared);

    let (mut times, progress) = (Vec::new(), Progress::new(args.frames.into()));
    for frame in 0..args.frames {
        let started = Instant::now();
        let picture = renderer.render(&mut scene, clock, &progress, frame.into())?;
        times.push(milliseconds(match &mut renderer {
            Renderer::Cpu(_) => started.elapsed(),
            Renderer::Gpu(gpu) => std::mem::take(&mut gpu.draw_time),
        }));
        if let Some(path) = args.output.as_ref().filter(|_| frame + 1 == args.frames) {
            picture::save(path, picture)?;
        }
    }
    drop(progress);
    times.sort_by(f64::total_cmp);
    let (least, median) = (times[0], times[times.len() / 2].midpoint(times[(times.len() - 1) / 2]));
    output::print(&if args.format == output::Format::Json {
        let figures = serde_json::json!({
            "compile_ms": compile, "frame_ms_min": least, "frame_ms_median": median,
            "frames": args.frames, "width": width, "height": height,
        });
        format!("{figures}\n")
    } else {
        let (frames, rate) = (output::count(times.len(), "frame"), 1000.0 / median);
        format!(
            "compile {compile:9.2} ms\nfastest {least:9.2} ms\nmedian  {median:9.2} ms  \
             ({rate:.1} a second, over {frames} of {width}x{height})\n"
        )
    });
    Ok(Status::Success)
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
