//! `glisk render`

use std::ops::Range;
use std::path::{Path, PathBuf};

use glisk::{Clock, Device, Format, Result, Scene, Surface};

use crate::cli::inputs::SourceArgs;
use crate::cli::picture::{self, Codec};
use crate::cli::running::{Progress, RunArgs, parse_positive};
use crate::cli::scene::SceneArgs;
use crate::cli::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The picture: .png, .jpg, .exr, .gif or .apng; with %04d in its name, a file for each frame [default: the
    /// last file's stem, with .png]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// How many frames to draw, or a range such as 30..60; a single picture gets the last
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_frames)]
    frames: Range<u32>,
    /// Frames a second [default: 60, or 25 for .gif and .apng]
    #[arg(long, value_parser = parse_positive)]
    fps: Option<f64>,
    /// How to print errors and warnings
    #[arg(long, value_enum, default_value_t)]
    pub format: output::Format,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    running: RunArgs,
}

fn parse_frames(text: &str) -> Result<Range<u32>, String> {
    let (start, end) = text.split_once("..").unwrap_or(("0", text));
    let range = start.parse().ok().zip(end.parse().ok()).map(|(start, end)| start..end);
    let valid = range.filter(|range: &Range<u32>| !range.is_empty() && i32::try_from(range.end).is_ok());
    valid.ok_or_else(|| "expected a number of frames from 1, or a range such as 30..60".into())
}

pub fn run(args: Args) -> Result<Status> {
    let last_stem = args.scene.files.last().and_then(|path| path.file_stem()).filter(|&stem| stem != "-");
    let path =
        args.output.unwrap_or_else(|| Path::new(last_stem.unwrap_or("out".as_ref())).with_added_extension("png"));
    let codec = Codec::of(&path)?;
    let format = if codec == Codec::Exr { Format::Rgba32F } else { Format::Rgba8 };
    let device = Device::new(args.running.options())?;
    let loaded = args.scene.load(&args.source, format, args.format)?;
    let clock =
        Clock { rate: args.fps.unwrap_or(if codec.is_animated() { 25.0 } else { 60.0 }), ..Clock::at(args.scene.time) };

    let numbered = Numbered::new(&path);
    let frames =
        if numbered.is_some() || codec.is_animated() { args.frames } else { args.frames.end - 1..args.frames.end };
    let first = if loaded.scene.has_feedback() { 0 } else { frames.start };
    let progress = Progress::new((frames.end - first).into());
    let mut player = Player { scene: loaded.scene, device, clock, progress, first, next: first };
    match numbered {
        Some(name) => frames.into_iter().try_for_each(|frame| picture::save(&name.of(frame), &player.frame(frame)?))?,
        None if codec.is_animated() => {
            let draw = |index| player.frame(frames.start + index);
            picture::save_animation(&path, loaded.size, frames.end - frames.start, clock.rate, draw)?;
        }
        None => picture::save(&path, &player.frame(frames.start)?)?,
    }
    Ok(Status::Success)
}

/// Draws frames in order.
struct Player {
    scene: Scene,
    device: Device,
    /// That of frame 0.
    clock: Clock,
    progress: Progress,
    first: u32,
    next: u32,
}

impl Player {
    /// Draws every frame up to and including this one.
    fn frame(&mut self, frame: u32) -> Result<Surface> {
        loop {
            self.progress.follow(&mut self.device, (self.next - self.first).into());
            let picture = self.scene.render(&mut self.device, self.clock.after(self.next))?;
            self.next += 1;
            if self.next > frame {
                return Ok(picture.clone());
            }
        }
    }
}

/// A path with `%d` or `%04d` where the frame's number goes.
struct Numbered<'a> {
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl Numbered<'_> {
    fn new(path: &Path) -> Option<Numbered<'_>> {
        let (before, rest) = path.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let width = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse::<u8>().ok()?.into() };
        Some(Numbered { before, width, after })
    }

    fn of(&self, frame: u32) -> PathBuf {
        let Numbered { before, width, after } = self;
        format!("{before}{frame:0width$}{after}").into()
    }
}
