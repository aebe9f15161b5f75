//! Drawing a scene's frames in order.

use std::ops::Range;

use glisk::{Clock, Format, Program, Result, Scene, Shader, Surface};

use super::SceneArgs;
use crate::cli::debugging::precision::Precision;
use crate::cli::inputs::SourceArgs;
use crate::cli::output;
use crate::cli::progress::Progress;
use crate::cli::running::Render;
use crate::cli::values::parse_positive;

// What `render` draws, and so what `debug` and golden tests do.
#[derive(clap::Args)]
pub struct DrawingArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// How many frames to draw, or a range such as 30..60; a single picture gets the last
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_frames)]
    pub frames: Range<u32>,
    /// Frames a second [default: 60, or 25 for .gif and .apng]
    #[arg(long, value_parser = parse_positive)]
    pub fps: Option<f64>,
    /// How many bits mediump and lowp have
    #[arg(long, value_enum, default_value_t)]
    pub precision: Precision,
    #[command(flatten)]
    pub source: SourceArgs,
}

fn parse_frames(text: &str) -> Result<Range<u32>, String> {
    let (start, end) = text.split_once("..").unwrap_or(("0", text));
    let range = start.parse().ok().zip(end.parse().ok()).map(|(start, end)| start..end);
    let valid = range.filter(|range: &Range<u32>| !range.is_empty() && i32::try_from(range.end).is_ok());
    valid.ok_or_else(|| "expected a number of frames from 1, or a range such as 30..60".into())
}

/// What a command does to a scene while it is loaded.
pub struct Changes<'a> {
    /// How to print warnings, if at all.
    pub warnings: Option<output::Format>,
    /// Is given each pass's shaders before they are checked.
    pub shaders: &'a dyn Fn(&mut [Shader]) -> Result<()>,
    /// Is given each pass's index and program.
    pub program: &'a mut dyn FnMut(usize, &mut Program),
}

impl<'a> Changes<'a> {
    pub fn to_programs(warnings: Option<output::Format>, program: &'a mut dyn FnMut(usize, &mut Program)) -> Self {
        Changes { warnings, shaders: &|_| Ok(()), program }
    }
}

impl DrawingArgs {
    /// The frames from 0 at `fps`, or else at `usual_rate`.
    pub fn clock(&self, usual_rate: f64) -> Clock {
        Clock { rate: self.fps.unwrap_or(usual_rate), ..Clock::at(self.scene.time) }
    }

    /// Loads the scene, ready to draw just its last frame.
    pub fn player<'d>(&self, renderer: &'d mut dyn Render, changes: Changes) -> Result<Player<'d>> {
        let scene = self.scene.load(&self.source, Format::Rgba8, changes)?.scene;
        Ok(Player::new(scene, renderer, self.clock(60.0), self.frames.end - 1..self.frames.end))
    }
}

/// Draws frames in order.
pub struct Player<'d> {
    scene: Scene,
    renderer: &'d mut dyn Render,
    /// That of frame 0.
    clock: Clock,
    progress: Progress,
    /// The frames that it has to draw.
    frames: Range<u32>,
    next: u32,
}

impl<'d> Player<'d> {
    /// A player of the `wanted` frames, and of those before them if they depend on those.
    pub fn new(scene: Scene, renderer: &'d mut dyn Render, clock: Clock, wanted: Range<u32>) -> Self {
        let frames = if scene.has_feedback() { 0..wanted.end } else { wanted };
        Player { scene, renderer, clock, progress: Progress::new(frames.len() as u64), next: frames.start, frames }
    }

    /// Draws every frame up to and including this one.
    pub fn frame(&mut self, frame: u32) -> Result<Surface> {
        self.frame_after(frame, || {})
    }

    /// Draws every frame that is left, and calls `before_each` on the way.
    pub fn last(&mut self, before_each: impl Fn()) -> Result<Surface> {
        self.frame_after(self.frames.end - 1, before_each)
    }

    fn frame_after(&mut self, frame: u32, before_each: impl Fn()) -> Result<Surface> {
        loop {
            before_each();
            let step = (self.next - self.frames.start).into();
            let picture = self.renderer.render(&mut self.scene, self.clock.after(self.next), &self.progress, step)?;
            self.next += 1;
            if self.next > frame {
                return Ok(picture.clone());
            }
        }
    }
}
