//! Keeps the scene up to date with its files, and draws what the page asks for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use glisk::{Clock, Device, Error, Format, Orbit, Report, Result, Scene};
use serde::Deserialize;
use serde_json::{Value, json};

use super::controls::{self, Control};
use super::{Watch, inspect};
use crate::cli::debugging::precision::Precision;
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::inputs::SourceArgs;
use crate::cli::scene::{Changes, SceneArgs};
use crate::cli::{config, output};

/// All that a frame depends on besides the files.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Job {
    time: f64,
    /// The controls that have been moved.
    uniforms: BTreeMap<String, Vec<f64>>,
    mouse: Option<controls::Mouse>,
    /// Yaw, pitch and zoom.
    orbit: Option<[f32; 3]>,
    sanitize: bool,
    mobile: bool,
    /// Whether passes that feed on their own pictures start again.
    restart: bool,
    /// The pixel to trace.
    pixel: Option<[u32; 2]>,
}

pub struct Studio<'a> {
    args: &'a SceneArgs,
    source: &'a SourceArgs,
    device: Device,
    watch: Arc<Watch>,
    /// That of the files when they were last read.
    revision: Option<u64>,
    /// The last that loaded.
    show: Option<Show>,
    /// Why the files as they are now do not load.
    failure: Option<String>,
}

struct Show {
    scene: Scene,
    size: [u32; 2],
    controls: Vec<Control>,
    /// The switches that the programs were instrumented for.
    switches: (bool, bool),
    sanitizers: Sanitizers,
    frames_drawn: u32,
}

impl<'a> Studio<'a> {
    pub fn new(args: &'a SceneArgs, source: &'a SourceArgs, mut device: Device, watch: Arc<Watch>) -> Self {
        device.set_interrupt(watch.interrupt.clone());
        let studio = Studio { args, source, device, watch, revision: None, show: None, failure: None };
        studio.watch.follow(studio.named_files());
        studio
    }

    /// Gives the length of some JSON as four bytes, that JSON, and then any picture as RGBA with its top row first.
    pub fn work(&mut self, job: &Job) -> Vec<u8> {
        let mut restart = job.restart;
        let (mut answer, pixels) = loop {
            let revision = Some(self.watch.revision());
            self.watch.interrupt.store(false, Relaxed);
            if std::mem::replace(&mut self.revision, revision) != revision || std::mem::take(&mut restart) {
                self.load();
            }
            let Some(show) = &mut self.show else { break (json!({}), Vec::new()) };
            match show.draw(&mut self.device, job) {
                Ok(drawn) => break drawn,
                Err(_) if self.watch.interrupt.load(Relaxed) => {}
                Err(error) => break (json!({ "error": error.to_string() }), Vec::new()),
            }
        };
        if let Some(failure) = &self.failure {
            answer["error"] = json!(failure);
        }
        answer["controls"] = json!(self.show.as_ref().map_or(&[][..], |show| &show.controls));
        let text = answer.to_string();
        [&(text.len() as u32).to_le_bytes(), text.as_bytes(), &pixels].concat()
    }

    /// The files on the command line, and each place where a `glisk.toml` would apply to them.
    fn named_files(&self) -> Vec<PathBuf> {
        let absolute = self.args.files.iter().flat_map(std::path::absolute).collect::<Vec<_>>();
        let configs = absolute.iter().flat_map(|path| path.ancestors().skip(1)).map(|it| it.join(config::FILE_NAME));
        let textures = self.args.values.texture.iter().map(|(_, path)| path.into());
        self.args.files.iter().cloned().chain(textures).chain(configs).collect()
    }

    fn load(&mut self) {
        let mut files = self.named_files();
        let sources_of =
            |report: &Report| Vec::from_iter(report.sources.files().iter().map(|it| PathBuf::from(&it.name)));
        let mut note = |_, program: &mut glisk::Program| files.extend(sources_of(program.warnings()));
        match self.args.load(self.source, Format::Rgba8, Changes::to_programs(None, &mut note)) {
            Ok(loaded) => {
                let (scene, size, controls) = (loaded.scene, loaded.size, Vec::new());
                let (switches, sanitizers) = Default::default();
                let show = self.show.insert(Show { scene, size, controls, switches, sanitizers, frames_drawn: 0 });
                show.controls = controls::of(&show.scene);
                self.failure = None;
            }
            Err(error) => {
                match &error {
                    Error::Shader(report) => files.extend(sources_of(report)),
                    Error::File { path, .. } => files.push(path.clone()),
                    _ => {}
                }
                // The cure may be a new file, such as a missing include, which changes its folder.
                let folder = |path: &PathBuf| path.parent().unwrap_or(Path::new("")).join(".");
                let folders: Vec<_> = files.iter().filter(|path| path.is_file()).map(folder).collect();
                files.extend(folders.into_iter().chain(self.watch.paths()));
                self.failure = Some(error.to_string());
            }
        }
        self.watch.follow(files);
    }
}

impl Show {
    fn draw(&mut self, device: &mut Device, job: &Job) -> Result<(Value, Vec<u8>)> {
        self.instrument(job.sanitize, job.mobile);
        self.sanitizers.clear();
        controls::apply(&mut self.scene, &self.controls, &job.uniforms, job.mouse)?;
        let [yaw, pitch, zoom] = job.orbit.unwrap_or([0.0, 0.0, 1.0]);
        let orbits = self.scene.orbit(Orbit { yaw, pitch, zoom });
        let (mut clock, feedback) = (Clock::at(job.time), self.scene.has_feedback());
        // Such passes set themselves up in frame 0, whenever that comes.
        clock.frame = if feedback { self.frames_drawn } else { (job.time * clock.rate) as u32 };
        self.frames_drawn += 1;

        self.scene.prepare(device)?;
        let started = Instant::now();
        let mut pixels = self.scene.render(device, clock)?.read_rgba8();
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        if job.sanitize {
            self.sanitizers.paint(&mut pixels);
        }
        let findings = self.sanitizers.reports(|_, _| None);
        let warnings: Vec<Report> = self.scene.passes().map(|pass| pass.program.warnings().clone()).collect();
        let mut messages = output::distinct(&findings);
        messages.extend(output::distinct(&warnings));
        let trace = job.pixel.map(|pixel| inspect::pixel(&mut self.scene, device, clock, pixel)).transpose()?;
        let answer = json!({
            "size": self.size,
            "milliseconds": milliseconds,
            "orbits": orbits,
            "feedback": feedback,
            "messages": messages.iter().map(inspect::message).collect::<Vec<_>>(),
            "trace": trace,
        });
        Ok((answer, opaque_from_top(&pixels, self.size[0])))
    }

    fn instrument(&mut self, sanitize: bool, mobile: bool) {
        if std::mem::replace(&mut self.switches, (sanitize, mobile)) == (sanitize, mobile) {
            return;
        }
        self.sanitizers = Sanitizers::default();
        for pass in self.scene.passes_mut() {
            pass.program.clear_instruments();
            if mobile { Precision::Mobile } else { Precision::Full }.apply(&mut pass.program);
            if sanitize {
                self.sanitizers.attach(&mut pass.program, pass.size);
            }
        }
    }
}

/// Windows show a shader's colours whatever its alpha, so the page does too.
fn opaque_from_top(pixels: &[u8], width: u32) -> Vec<u8> {
    let mut flipped = pixels.rchunks_exact(4 * width as usize).collect::<Vec<_>>().concat();
    flipped.as_chunks_mut().0.iter_mut().for_each(|pixel: &mut [u8; 4]| pixel[3] = u8::MAX);
    flipped
}
