//! Running the shader: once for the trace, once for the sanitizer, and once for each expression that is asked for.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use glisk::debug::{Event, Finding, Invocation, Run, Scope, Step, Tracer, Value};
use glisk::sema::{Module, Stmt, StmtKind};
use glisk::syntax::{FileRange, Sources, Span};
use glisk::{Device, Error, Program, Result, Shader, Stage};
use serde::Deserialize;

use crate::cli::running::RunArgs;
use crate::cli::scene::{Changes, DrawingArgs};

/// The arguments of the `launch` request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    program: PathBuf,
    pixel: Option<[u32; 2]>,
    #[serde(default)]
    args: Vec<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    pub stop_on_entry: bool,
    #[serde(default)]
    pub no_debug: bool,
}

#[derive(Parser)]
#[command(name = "args", no_binary_name = true)]
struct Flags {
    /// Which pass of a scene to trace, from 1
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pass: Option<u32>,
    #[command(flatten)]
    drawing: DrawingArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub struct Recording {
    job: Job,
    pub program: Program,
    /// The one that shows at the pixel.
    pub run: Run,
    pub is_cut_short: bool,
    /// Why the run did not end, if it did not.
    pub failure: Option<Error>,
    pub findings: Vec<Finding>,
}

struct Job {
    flags: Flags,
    pixel: Invocation,
    passes: usize,
}

impl Job {
    /// Draws with `texts` in place of those files, and gives the traced pass's program with how drawing went.
    fn draw(
        &self,
        texts: &[Shader],
        attach: &mut dyn FnMut(&mut Program),
        before_frame: impl Fn(),
    ) -> Result<(Program, Result<()>)> {
        let Flags { pass, drawing, running } = &self.flags;
        let (traced, mut kept) = (pass.map_or(self.passes, |pass| pass as usize) - 1, None);
        let changes = Changes {
            warnings: None,
            shaders: &|shaders: &mut [Shader]| {
                shaders.iter_mut().for_each(|shader| shader.substitute(texts));
                Ok(())
            },
            program: &mut |pass, program| {
                drawing.precision.apply(program);
                if pass == traced {
                    attach(program);
                    kept = Some(program.clone());
                }
            },
        };
        let drawn = drawing.player(&mut Device::new(running.options()?)?, changes)?.last(before_frame).map(drop);
        Ok((kept.ok_or_else(|| Error::Invalid(format!("the scene has no pass {}", traced + 1)))?, drawn))
    }

    /// Other passes, and later frames, may read any pixel.
    fn scope(&self) -> Scope {
        if self.passes == 1 && self.flags.drawing.frames.end == 1 { Scope::OnlyTraced } else { Scope::Everything }
    }

    fn trace(&self, texts: &[Shader]) -> Result<(Program, Run, bool, Option<Error>)> {
        let tracer = Arc::new(Tracer::new(self.pixel, self.scope()));
        let (program, drawn) = self.draw(texts, &mut |it| it.set_probe(tracer.clone()), || drop(tracer.take()))?;
        let mut trace = tracer.take();
        match trace.take_shown() {
            Some(run) => Ok((program, run, trace.is_cut_short, drawn.err())),
            None => drawn.and(Err(Error::Invalid(format!("no shader ran for {}", self.pixel)))),
        }
    }
}

impl Recording {
    pub fn new(launch: &Launch) -> Result<Recording> {
        if let Some(folder) = &launch.cwd {
            std::env::set_current_dir(folder).map_err(|error| Error::file(folder, error))?;
        }
        let words = launch.args.iter().map(Into::into).chain(["--".into(), launch.program.clone()]);
        let flags = Flags::try_parse_from(words).map_err(|error| Error::Invalid(error.to_string()))?;
        if flags.drawing.scene.files.iter().any(|path| path == "-") {
            return Err(Error::Invalid("standard input carries the protocol, so it cannot be a shader".into()));
        }
        let [x, y] = launch.pixel.unwrap_or(flags.drawing.scene.size.map(|side| side / 2));
        let passes = flags.drawing.scene.pass_count()?;
        let job = Job { flags, pixel: Invocation { stage: Stage::Fragment, id: [x, y, 0] }, passes };
        let (program, run, is_cut_short, failure) = job.trace(&[])?;
        let mut recording = Recording { job, program, run, is_cut_short, failure, findings: Vec::new() };
        if recording.failure.is_none() {
            match recording.sanitize() {
                Ok(findings) => recording.findings = findings,
                Err(error) => recording.failure = Some(error),
            }
        }
        Ok(recording)
    }

    fn sanitize(&self) -> Result<Vec<Finding>> {
        let (sanitizer, scope) = (std::cell::OnceCell::new(), self.job.scope());
        let mut attach = |program: &mut Program| _ = sanitizer.set(program.sanitize_one(self.run.invocation, scope));
        self.job.draw(&self.texts(), &mut attach, || sanitizer.get().into_iter().for_each(|it| it.clear()))?.1?;
        Ok(sanitizer.get().map(|it| it.findings()).unwrap_or_default())
    }

    pub fn sources(&self) -> &Sources {
        &self.program.warnings().sources
    }

    pub fn module(&self) -> &Module {
        let stages = &self.program.interface().stages;
        &stages[stages.len() - 1].module
    }

    /// The files as they were at the launch, which later runs must see even if they have been edited since.
    fn texts(&self) -> Vec<Shader> {
        self.sources().files().iter().map(|file| Shader::new(&file.name, &*file.text)).collect()
    }

    /// The values that `expression` has each time `statement` is about to run, each with how many steps of the
    /// recording came before. For a loop, they are those at the start of each turn, and for a block at its end.
    pub fn evaluate(&self, expression: &str, statement: &Stmt) -> Result<Vec<(usize, Value)>> {
        let (at, text, inserted) = self.splice(expression, statement).ok_or_else(|| Error::Invalid(NO_VALUE.into()))?;
        let (name, mut texts) = (&self.sources().file(at.file).name, self.texts());
        texts.retain(|other| other.path != Path::new(name));
        texts.push(Shader::new(name, text));
        let (program, run, ..) = self.job.trace(&texts).map_err(|error| match error {
            Error::Shader(ref report) if let Some(first) = report.diagnostics.iter().find(|it| it.is_error()) => {
                Error::Invalid(first.message.clone())
            }
            other => other,
        })?;
        let sources = &program.warnings().sources;
        let is_inserted = |span: Span| {
            sources
                .range(span)
                .is_some_and(|at| inserted.contains(&at.range.start) && sources.file(at.file).name == *name)
        };
        let (mut values, mut count) = (Vec::new(), 0);
        for Step { event, span, value, calls } in run.steps {
            match event {
                _ if calls.iter().any(|call| is_inserted(call.span)) => {}
                Event::Evaluate if is_inserted(span) => values.push((count, value)),
                _ => count += usize::from(!is_inserted(span)),
            }
        }
        Ok(values)
    }

    /// A file's text with the expression as a statement of its own, and where in that text it is.
    fn splice(&self, expression: &str, statement: &Stmt) -> Option<(FileRange, String, Range<usize>)> {
        let mut at = self.sources().range(statement.span)?;
        match statement.kind {
            StmtKind::Loop { body, .. } => at = self.sources().range(self.module()[body].span)?,
            StmtKind::Block(_) => at.range = at.range.end - 1..at.range.end - 1,
            _ => {}
        }
        let text = &self.sources().file(at.file).text;
        // Braces keep it under an `if` that has none, but would end a declaration's scope.
        let [open, close] = if let StmtKind::Declare { .. } = statement.kind { ["", ""] } else { ["{", "}"] };
        let probe = format!("{open}({});", expression.replace(['\n', '\r'], " "));
        let Range { start, end } = at.range;
        let spliced = [&text[..start], &probe, &text[start..end], close, &text[end..]].concat();
        Some((at, spliced, start..start + probe.len()))
    }
}

pub const NO_VALUE: &str = "it has no value here";
