//! `glisk debug`

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use glisk::debug::{Invocation, Scope, Trace, Tracer};
use glisk::syntax::Sources;
use glisk::{Device, Error, Program, Result, Shader, Stage};

use crate::cli::compute::ComputeArgs;
use crate::cli::debugging::precision::Precision;
use crate::cli::debugging::watch::{self, Watch};
use crate::cli::debugging::{annotate, compare};
use crate::cli::running::RunArgs;
use crate::cli::scene::{Changes, DrawingArgs};
use crate::cli::values::{parse_named, parse_values};
use crate::cli::{Status, output};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["pixel", "vertex", "invocation", "watch"]).required(true))]
pub struct Args {
    /// The pixel to trace, as in gl_FragCoord: 0,0 is at the bottom left
    #[arg(long, value_name = "X,Y", value_parser = |text: &str| parse_id(Stage::Fragment, text, 2..=2))]
    pixel: Option<Invocation>,
    /// The vertex to trace, by gl_VertexID and perhaps gl_InstanceID
    #[arg(long, value_name = "N[,I]", value_parser = |text: &str| parse_id(Stage::Vertex, text, 1..=2))]
    vertex: Option<Invocation>,
    /// The compute invocation to trace, by gl_GlobalInvocationID
    #[arg(long, value_name = "X,Y,Z", value_parser = |text: &str| parse_id(Stage::Compute, text, 1..=3))]
    invocation: Option<Invocation>,
    /// Paints this expression's value at every pixel
    #[arg(long, value_name = "EXPR", requires = "line", allow_hyphen_values = true)]
    watch: Option<String>,
    /// The line of the fragment shader after which --watch is evaluated
    #[arg(long, value_name = "N", requires = "watch", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// The picture that --watch paints
    #[arg(short, long, value_name = "PATH", default_value = "watch.png")]
    output: PathBuf,
    /// Shows the first value that differs with another shader (PATH), uniform (NAME=VALUES), buffer (NAME=PATH) or
    /// precision (full or mobile)
    #[arg(long, value_name = "CHANGE", conflicts_with = "watch")]
    against: Vec<String>,
    /// Which pass of a scene to trace, from 1 [default: the last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pass: Option<u32>,
    /// Has a block start as zeroes, as `run` does for one that it only saves
    #[arg(long, value_name = "NAME=PATH", hide = true, value_parser = |text: &str| parse_named(text, |_| Ok(())))]
    save: Vec<(String, ())>,
    /// How to print the trace, and any errors: human or json
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    pub format: output::Format,
    #[command(flatten)]
    drawing: DrawingArgs,
    #[command(flatten)]
    compute: ComputeArgs,
    #[command(flatten)]
    running: RunArgs,
}

fn parse_id(stage: Stage, text: &str, count: std::ops::RangeInclusive<usize>) -> Result<Invocation, String> {
    let numbers = parse_values(text)?;
    if !count.contains(&numbers.len()) || numbers.iter().any(|number| !(0.0..=u32::MAX.into()).contains(number)) {
        let (least, most) = count.into_inner();
        let count = if least == most { least.to_string() } else { format!("{least} to {most}") };
        return Err(format!("expected {count} numbers from 0, with commas between them"));
    }
    Ok(Invocation { stage, id: std::array::from_fn(|i| numbers.get(i).map_or(0, |&number| number as u32)) })
}

pub fn run(mut args: Args) -> Result<Status> {
    let mut device = Device::new(args.running.options()?)?;
    args.compute.saved = args.save.iter().map(|(name, ())| name.clone()).collect();
    let Some(target) = args.pixel.or(args.vertex).or(args.invocation) else { return paint(&args, &mut device) };
    let (trace, sources) = record(&args, target, &mut device, Some(output::Format::Human))?;
    let Some(last) = trace.runs.last() else {
        let [width, height] = chosen_pass(&args)?.1;
        let reason = match target.stage {
            Stage::Fragment if target.id[0] >= width || target.id[1] >= height => {
                format!("the picture is {width}x{height}")
            }
            Stage::Fragment => "no primitive covers it".into(),
            Stage::Compute => "it lies outside --groups".into(),
            _ => "there is no vertex shader, or the mesh has no such vertex".into(),
        };
        return Err(Error::Invalid(format!("no shader ran for {target}: {reason}")));
    };
    if args.against.is_empty() {
        print(&trace, &sources, args.format);
        return Ok(Status::Success);
    }

    std::mem::take(&mut args.against).iter().for_each(|change| apply(&mut args, change));
    let (other, other_sources) = record(&args, target, &mut device, None)?;
    let other =
        other.runs.last().ok_or_else(|| Error::Invalid(format!("with --against, no shader ran for {target}")))?;
    let (ours, theirs) = ((last, &*sources), (other, &*other_sources));
    let as_json = |(step, partner, _)| {
        let (here, against) = (annotate::json(last, step, &sources), annotate::json(other, partner, &other_sources));
        format!("{}\n", serde_json::json!({ "here": here, "against": against }))
    };
    output::print(&match args.format {
        output::Format::Json => compare::first_difference(ours, theirs).map(as_json).unwrap_or_default(),
        _ => compare::human(ours, theirs).unwrap_or_else(|| format!("every value is the same at {target}\n")),
    });
    Ok(Status::Success)
}

fn print(trace: &Trace, sources: &Sources, format: output::Format) {
    for run in &trace.runs {
        let line = |step| format!("{}\n", annotate::json(run, step, sources));
        output::print(&match format {
            output::Format::Json => annotate::own_steps(run, sources).map(line).collect(),
            _ => annotate::human(run, sources),
        });
    }
}

/// Makes one change of `--against`.
fn apply(args: &mut Args, change: &str) {
    let scene = &mut args.drawing.scene;
    match (Precision::from_str(change, false), parse_named(change, parse_values), change.split_once('=')) {
        (Ok(precision), ..) => args.drawing.precision = precision,
        (_, Ok(uniform), _) => scene.values.set.push(uniform),
        (_, _, Some((name, path))) if args.invocation.is_some() => args.compute.buffer.push((name.into(), path.into())),
        (_, _, Some((name, path))) => scene.values.texture.push((name.into(), path.into())),
        _ => {
            let stage = glisk::stage_of_path(change.as_ref());
            let replaced = scene.files.iter().rposition(|file| glisk::stage_of_path(file) == stage);
            let last = scene.files.len() - 1;
            scene.files[replaced.unwrap_or(last)] = change.into();
        }
    }
}

/// Runs everything, and gives the trace of the last frame.
fn record(
    args: &Args,
    target: Invocation,
    device: &mut Device,
    warnings: Option<output::Format>,
) -> Result<(Trace, Arc<Sources>)> {
    let DrawingArgs { scene, source, precision, .. } = &args.drawing;
    let passes = if target.stage == Stage::Compute { 1 } else { scene.pass_count()? };
    let traced = chosen_pass(args)?.0;
    // Other passes, and later frames, may read any pixel.
    let is_alone = passes == 1 && args.drawing.frames.end == 1;
    let tracer = Arc::new(Tracer::new(target, if is_alone { Scope::OnlyTraced } else { Scope::Everything }));
    let mut sources = None;
    let mut prepare = |pass, program: &mut Program| {
        precision.apply(program);
        if pass == traced {
            program.set_probe(tracer.clone());
            sources = Some(program.warnings().sources.clone());
        }
    };
    let outcome = if target.stage == Stage::Compute {
        let mut job = args.compute.load(&scene.files, &scene.values, source, warnings)?;
        prepare(0, &mut job.program);
        job.program.dispatch(device, args.compute.groups)
    } else {
        let mut player = args.drawing.player(device, Changes::to_programs(warnings, &mut prepare))?;
        player.last(|| drop(tracer.take())).map(drop)
    };
    let (trace, sources) = (tracer.take(), sources.expect("every pass is prepared"));
    if trace.is_cut_short {
        output::eprint("warning: the trace is too long, so only its start is shown\n");
    }
    // The values so far show why a loop never ends.
    outcome.inspect_err(|_| print(&trace, &sources, args.format))?;
    Ok((trace, sources))
}

fn paint(args: &Args, device: &mut Device) -> Result<Status> {
    let (watched, size) = chosen_pass(args)?;
    let (expression, line) = (args.watch.as_deref().unwrap_or_default(), args.line.unwrap_or(1));
    let (watch, mut watcher) = (OnceCell::new(), None);
    let passes_seen = Cell::new(0);
    let changes = Changes {
        warnings: None,
        shaders: &|shaders: &mut [Shader]| {
            if passes_seen.replace(passes_seen.get() + 1) == watched {
                watch.set(Watch::insert(expression, line, shaders)?).ok();
            }
            Ok(())
        },
        program: &mut |pass, program| {
            args.drawing.precision.apply(program);
            if pass == watched {
                watcher = watch.get().and_then(|watch| watch.attach(program, size));
            }
        },
    };
    args.drawing.player(device, changes)?.last(|| {})?;
    let problem = || Error::Invalid(format!("`{expression}` is not an expression"));
    watch::paint(&*watcher.ok_or_else(problem)?, size, &args.output)?;
    Ok(Status::Success)
}

/// The index and the size of the pass that `--pass` stands for.
fn chosen_pass(args: &Args) -> Result<(usize, [u32; 2])> {
    let sizes = args.drawing.scene.pass_sizes()?;
    let index = args.pass.map_or(sizes.len(), |pass| pass as usize) - 1;
    Ok((index, *sizes.get(index).ok_or_else(|| Error::Invalid(format!("--pass is at most {} here", sizes.len())))?))
}
