//! Unit tests in GLSL. Each `test_*` function runs as the `main` of one invocation.

use std::path::Path;
use std::sync::Arc;

use glisk::debug::{Event, Invocation, Scope, Step, Tracer};
use glisk::syntax::Sources;
use glisk::{Clock, Device, Error, Mesh, Pass, Program, Result, Scene, Shader, Stage, Texture};
use rayon::prelude::*;

use super::given::Given;
use super::report::Record;
use super::{Options, findings, record};
use crate::cli::block_data::Shape;
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::inputs::{Project, read_shader, read_text};
use crate::cli::{compute, texture, with_help};

/// An expectation that fails assigns to variables with this prefix, which is all that the trace records.
const PREFIX: &str = "glisk_log_";

/// How many elements a run-time array has.
const ELEMENTS: usize = 1024;

pub fn run(path: &Path, options: Options) -> Result<Vec<Record>> {
    let (shader, text) = (read_shader(path)?, read_text(path)?);
    let shaders = Project::new(options.source)?.configure(&[shader])?;
    let link = |test: Option<&String>| {
        let choose =
            |shader: &Shader| test.iter().fold(shader.clone(), |shader, test| shader.define("GLISK_TEST", test));
        Program::link(&shaders.iter().map(choose).collect::<Vec<_>>())
    };
    let mut tests = Vec::new();
    let file = record(path.display().to_string(), || {
        tests = find_tests(&link(None)?);
        Ok(tests.is_empty().then(|| "it has no function like `void test_name()`".into()))
    });
    let run_test = |(name, line): &(String, usize)| {
        record(format!("{}::{name}", path.display()), || {
            let mut pass = with_zeroes(link(Some(name))?)?;
            Given::apply(text.lines().take(*line), path, &mut pass)?;
            run_one(pass, options)
        })
    };
    Ok(if tests.is_empty() { vec![file] } else { tests.par_iter().map(run_test).collect() })
}

/// The name and the line of each.
fn find_tests(program: &Program) -> Vec<(String, usize)> {
    let functions = program.interface().stages.iter().flat_map(|stage| stage.module.functions.items());
    let tests = functions.filter(|function| function.name.starts_with("test_") && function.parameters.is_empty());
    let line = |span| program.warnings().sources.location(span).map_or(0, |at| at.line as usize);
    tests.map(|function| (function.name.clone(), line(function.span))).collect()
}

/// A pass in which every block, image and attribute is zero.
fn with_zeroes(program: Program) -> Result<Pass> {
    let interface = program.interface().clone();
    let mut pass = Pass { mesh: interface.stage(Stage::Vertex).map(|_| Mesh::plane()), ..Pass::new(program, [1, 1]) };
    for block in interface.blocks.iter().filter(|block| block.dimensions.is_empty()) {
        pass.program.set_buffer(&block.name, &Shape::new(block, &interface.types).zeroes(ELEMENTS)?)?;
    }
    for (uniform, kind, format) in compute::images(&interface) {
        pass.program.set_image(&uniform.name, &Texture::new(kind, format, texture::usual_size(kind), 1)?)?;
    }
    for port in &interface.attributes {
        pass.set(&port.name, &vec![0.0; interface.types.scalar_count(port.ty) as usize])?;
    }
    Ok(pass)
}

fn run_one(mut pass: Pass, options: Options) -> Result<Option<String>> {
    let mut device = Device::new(options.device)?;
    let stage = pass.program.interface().stages[0].module.stage;
    let mut draw = |pass: &Pass| match stage {
        Stage::Compute => pass.program.dispatch(&mut device, [1; 3]),
        Stage::Vertex | Stage::Fragment => {
            Scene::new(vec![pass.clone()])?.render(&mut device, Clock::at(0.0)).map(drop)
        }
        _ => Err(Error::Invalid(format!("a unit test cannot run a {stage} shader; a .shader_test script can"))),
    };
    let tracer = Arc::new(Tracer::new(Invocation { stage, id: [0; 3] }, Scope::Prefixed(PREFIX)));
    pass.program.set_probe(tracer.clone());
    match draw(&pass) {
        Err(error @ Error::Unbound { .. }) => {
            return Ok(Some(format!("{}\nnote: flags go above the test, after `// given:`", with_help(&error))));
        }
        drawn => drawn?,
    }
    let mut steps = tracer.take().runs.pop().ok_or_else(|| Error::Invalid("it did not run".into()))?.steps;
    if steps.pop_if(|last| matches!(last.event, Event::Discard)).is_some() && steps.is_empty() {
        return Ok(Some("it reaches `discard`, so the rest of it does not run".into()));
    }
    let mut sanitizers = Sanitizers::default();
    if options.sanitize {
        sanitizers.attach(&mut pass.program, [0; 2]);
        draw(&pass)?;
    }
    let problems = [failures(&steps, &pass.program.warnings().sources), findings(&sanitizers)];
    Ok(problems.into_iter().flatten().reduce(|all, more| all + "\n\n" + &more))
}

/// What a step assigns to, without the prefix.
fn name(step: &Step) -> &str {
    if let Event::Assign { variable, .. } = &step.event { &variable[PREFIX.len()..] } else { "" }
}

/// The first failure of each expectation, with its line and its values.
fn failures(steps: &[Step], sources: &Sources) -> Option<String> {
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
