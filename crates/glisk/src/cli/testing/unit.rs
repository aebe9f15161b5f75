//! Unit tests in GLSL. Each `test_*` function runs as the `main` of a fragment shader, at one pixel.

use std::path::Path;
use std::sync::Arc;

use glisk::debug::{Event, Invocation, Scope, Step, Tracer};
use glisk::syntax::Sources;
use glisk::{Clock, Device, Pass, Program, Result, Scene, Shader, Stage};
use rayon::prelude::*;

use super::report::Record;
use super::{Options, findings, record};
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::inputs::{Project, SourceArgs, read_shader};

/// An expectation that fails assigns to variables with this prefix, which is all that the trace records.
const PREFIX: &str = "glisk_";

pub fn run(path: &Path, options: Options) -> Result<Vec<Record>> {
    let shaders = Project::new(&SourceArgs::default())?.configure(&[read_shader(path)?])?;
    let link = |test: Option<&String>| {
        let choose =
            |shader: &Shader| test.iter().fold(shader.clone(), |shader, test| shader.define("GLISK_TEST", test));
        Program::link(&shaders.iter().map(choose).collect::<Vec<_>>())
    };
    let mut names = Vec::new();
    let file = record(path.display().to_string(), || {
        let program = link(None)?;
        let functions = program.interface().stages.iter().flat_map(|stage| stage.module.functions.items());
        let tests = functions.filter(|function| function.name.starts_with("test_") && function.parameters.is_empty());
        names.extend(tests.map(|function| function.name.clone()));
        Ok(names.is_empty().then(|| "it has no function like `void test_name()`".into()))
    })?;
    if names.is_empty() {
        return Ok(vec![file]);
    }
    names
        .par_iter()
        .map(|name| record(format!("{}::{name}", path.display()), || run_one(link(Some(name))?, options)))
        .collect()
}

fn run_one(mut program: Program, options: Options) -> Result<Option<String>> {
    let mut device = Device::new(options.device)?;
    let mut draw = |program: &Program| {
        Scene::new(vec![Pass::new(program.clone(), [1, 1])])?.render(&mut device, Clock::at(0.0)).map(drop)
    };
    let tracer = Arc::new(Tracer::new(Invocation { stage: Stage::Fragment, id: [0; 3] }, Scope::Prefixed(PREFIX)));
    program.set_probe(tracer.clone());
    draw(&program)?;
    let steps = tracer.take().runs.pop().map(|run| run.steps).unwrap_or_default();
    let mut sanitizers = Sanitizers::default();
    if steps.is_empty() && options.sanitize {
        sanitizers.attach(&mut program, [0; 2]);
        draw(&program)?;
    }
    Ok(failures(&steps, &program.warnings().sources).or_else(|| findings(&sanitizers)))
}

/// The first failure of each expectation, with its line and its values.
fn failures(steps: &[Step], sources: &Sources) -> Option<String> {
    let name = |step: &Step| {
        if let Event::Assign { variable, .. } = &step.event {
            variable[PREFIX.len()..].to_owned()
        } else {
            String::new()
        }
    };
    let (mut seen, mut text) = (Vec::new(), String::new());
    for failure in steps.chunk_by(|_, next| name(next) != "actual") {
        let is_own = |call: &&glisk::debug::Call| {
            sources.location(call.span).is_some_and(|at| !glisk::debug::is_wrapper(at.path))
        };
        let call = failure[0].calls.iter().rfind(is_own)?;
        if !seen.contains(&call.span) {
            seen.push(call.span);
            let at = sources.location(call.span)?;
            text += &format!("{}:{}: {}\n", at.path, at.line, sources.text(call.span).replace(char::is_control, " "));
            text.extend(failure.iter().map(|step| format!("{:>11}: {}\n", name(step), step.value)));
        }
    }
    (!text.is_empty()).then(|| text.trim_end().to_owned())
}
