//! `--sanitize`

use std::path::Path;
use std::sync::Arc;

use glisk::debug::{self, Invocation, Sanitizer};
use glisk::syntax::Sources;
use glisk::{Program, Report, Result, Stage, Surface};

use crate::cli::{Status, output, picture};

/// The options that `glisk debug` has no use for, with whether each takes a value.
const DROPPED: [(&str, bool); 6] = [
    ("--sanitize", false),
    ("--marks", true),
    ("--output", true),
    ("-o", true),
    ("--format", true),
    ("--difference", true),
];

/// The sanitizer of each pass.
#[derive(Default)]
pub struct Sanitizers(Vec<(Arc<Sanitizer>, Arc<Sources>)>);

impl Sanitizers {
    /// Has the next pass sanitized. Pixels are marked within `picture`.
    pub fn attach(&mut self, program: &mut Program, picture: [u32; 2]) {
        self.0.push((program.sanitize(picture), program.warnings().sources.clone()));
    }

    /// The findings of each pass. `advice` is given the pass and the example, and may add a note.
    pub fn reports(&self, advice: impl Fn(usize, Invocation) -> Option<String>) -> Vec<Report> {
        let report = |(pass, (sanitizer, sources)): (usize, &(Arc<Sanitizer>, Arc<Sources>))| {
            let describe = |finding: debug::Finding| {
                let mut diagnostic = debug::describe(&finding, sources);
                diagnostic.notes.extend(advice(pass, finding.example));
                diagnostic
            };
            Report { sources: sources.clone(), diagnostics: sanitizer.findings().into_iter().map(describe).collect() }
        };
        self.0.iter().enumerate().map(report).collect()
    }

    /// Prints the findings, each with the command that debugs it.
    pub fn print(&self, format: output::Format) -> Status {
        let pass = |pass: usize| (pass + 1 < self.0.len()).then_some(pass + 1);
        let reports = self.reports(|index, example| Some(format!("to debug it: {}", command(pass(index), example)?)));
        let messages = output::distinct(&reports);
        if !self.0.is_empty() {
            output::print_messages(&messages, format);
        }
        if messages.is_empty() { Status::Success } else { Status::Fault }
    }

    /// Forgets what has been found.
    pub fn clear(&self) {
        self.0.iter().for_each(|(sanitizer, _)| sanitizer.clear());
    }

    /// Turns RGBA pixels grey, but for those of the last pass that had findings, which become magenta.
    pub fn paint(&self, pixels: &mut [u8]) {
        let marks = self.0.last().map(|(sanitizer, _)| sanitizer.marks()).unwrap_or_default();
        for (pixel, is_marked) in pixels.as_chunks_mut::<4>().0.iter_mut().zip(marks) {
            let grey = pixel[0] / 6 + pixel[1] / 3 + pixel[2] / 12;
            *pixel = if is_marked { [255, 0, 255, 255] } else { [grey, grey, grey, 255] };
        }
    }

    /// Saves the picture as [`Sanitizers::paint`] leaves it.
    pub fn save_marks(&self, path: &Path, picture: &Surface) -> Result<()> {
        let mut pixels = picture.read_rgba8();
        self.paint(&mut pixels);
        picture::save(path, &super::surface(picture.size(), &pixels)?)
    }
}

/// This process's command line, turned into one that traces `example`.
fn command(pass: Option<usize>, example: Invocation) -> Option<String> {
    let [x, y, z] = example.id;
    let target = match example.stage {
        Stage::Fragment => ["--pixel".into(), format!("{x},{y}")],
        Stage::Vertex => ["--vertex".into(), format!("{x},{y}")],
        Stage::Compute => ["--invocation".into(), format!("{x},{y},{z}")],
        _ => return None,
    };
    let mut words = vec!["glisk".to_owned(), "debug".into()];
    let mut args = std::env::args_os().skip(2).map(|arg| arg.to_string_lossy().into_owned());
    while let Some(arg) = args.next() {
        match DROPPED.iter().find(|(name, _)| arg.starts_with(name)) {
            Some(&(name, true)) if arg == name => drop(args.next()),
            Some(_) => {}
            None => words.push(arg),
        }
    }
    words.extend(pass.into_iter().flat_map(|pass| ["--pass".into(), pass.to_string()]));
    let quoted = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    Some(format!("{quoted} {}", target.join(" ")))
}
