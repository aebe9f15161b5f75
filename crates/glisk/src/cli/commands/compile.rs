//! `glisk compile`

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};

use glisk::sema::rules::REMOVED;
use glisk::spirv::{self, Compiled, Environment, Options, Output};
use glisk::syntax::Diagnostic;
use glisk::{Error, Result, Shader, stage_of_path};
use rayon::prelude::*;

use crate::cli::inputs::{Project, STACK_BYTES, SourceArgs, read_shader, walk};
use crate::cli::output::{self, Format};
use crate::cli::{Status, fail};

#[derive(clap::Args)]
pub struct Args {
    /// Shaders, folders of them, or - for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The SPIR-V file, or for several shaders a folder; - is standard output [default: beside each shader, with .spv
    /// added]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// What will load it: vulkan1.0 to vulkan1.4, or opengl
    #[arg(long, value_name = "ENV", default_value_t)]
    target_env: Environment,
    /// Also writes a Make rule that lists every file read
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
    /// Records the source text and line numbers, for debuggers
    #[arg(short = 'g', long)]
    lines: bool,
    /// Leaves out the names of variables and functions
    #[arg(long)]
    strip_names: bool,
    /// Chooses the locations that the shaders leave out
    #[arg(long)]
    auto_locations: bool,
    /// Chooses the bindings that the shaders leave out
    #[arg(long)]
    auto_bindings: bool,
    /// Links the files as one program, so that the chosen numbers agree
    #[arg(long)]
    link: bool,
    /// How to print errors and warnings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

/// A shader, and where its SPIR-V goes.
type Job = (Shader, PathBuf);

pub fn run(args: Args) -> Result<Status> {
    let output =
        Output { environment: args.target_env, lines: args.lines, strip_names: args.strip_names, ..Output::default() };
    let options = Options { output, auto_locations: args.auto_locations, auto_bindings: args.auto_bindings };
    let jobs = jobs(&args)?;
    let groups: Vec<_> = jobs.chunks(if args.link { jobs.len() } else { 1 }).collect();
    let results: Vec<_> = match groups[..] {
        [only] => vec![build(only, &options)],
        _ => {
            let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
            let pool = pool.map_err(|error| Error::Invalid(format!("cannot start threads: {error}")))?;
            pool.install(|| groups.par_iter().map(|group| build(group, &options)).collect())
        }
    };
    let (mut status, mut reports, mut rules) = (Status::Success, Vec::new(), String::new());
    for (group, result) in groups.into_iter().zip(results) {
        match result {
            Ok(compiled) => {
                rules.extend(group.iter().map(|(_, target)| make_rule(target, &compiled)));
                reports.push(compiled.warnings);
            }
            Err(Error::Shader(report)) => {
                status = status.max(Status::Fault);
                reports.push(report);
            }
            Err(error) => status = fail(error, args.format),
        }
    }
    output::print_messages(&output::distinct(&reports), args.format);
    let is_of_opengl = |found: &Diagnostic| found.rule == &REMOVED && found.message.contains("Vulkan");
    if args.format == Format::Human && reports.iter().any(|report| report.diagnostics.iter().any(is_of_opengl)) {
        output::eprint("note: this is for Vulkan; an OpenGL shader takes `--target-env opengl --auto-locations`\n");
    }
    if let Some(path) = args.depfile.filter(|_| status == Status::Success) {
        write(&path, rules.as_bytes())?;
    }
    Ok(status)
}

fn jobs(args: &Args) -> Result<Vec<Job>> {
    let (mut project, mut jobs, mut targets) = (Project::new(&args.source)?, Vec::new(), HashMap::new());
    for root in &args.paths {
        let is_folder = root.is_dir();
        for path in if is_folder { walk(root)? } else { vec![root.clone()] } {
            let config = project.config(&path)?;
            if is_folder && (config.excluded || stage_of_path(&path).is_none()) {
                continue;
            }
            let (shader, target) = (read_shader(&path)?, target(args, &path, is_folder.then_some(root))?);
            if let Some(other) = targets.insert(target.clone(), path.clone()) {
                let clash = format!("both {} and {} would be written here", other.display(), path.display());
                return Err(Error::file(target, clash));
            }
            jobs.extend(config.apply(&shader).into_iter().next().map(|shader| (shader, target)));
        }
    }
    if jobs.is_empty() {
        return Err(Error::Invalid("found no shaders; name a file to compile it whatever its suffix".into()));
    }
    Ok(jobs)
}

/// Where the SPIR-V of the shader at `path` goes. One that was found in a folder keeps its place below `-o`.
fn target(args: &Args, path: &Path, found_in: Option<&PathBuf>) -> Result<PathBuf> {
    match &args.output {
        Some(file) if args.paths.len() == 1 && found_in.is_none() && !file.is_dir() => Ok(file.clone()),
        _ if path == "-" => Err(Error::Invalid("standard input needs -o with a file".into())),
        Some(folder) if folder == "-" => Err(Error::Invalid("standard output takes only one shader".into())),
        Some(folder) => {
            let name = match found_in {
                Some(root) => path.strip_prefix(root).unwrap_or(path),
                None => path.file_name().unwrap_or_default().as_ref(),
            };
            let target = folder.join(name).with_added_extension("spv");
            std::fs::create_dir_all(target.parent().unwrap_or(folder)).map_err(|error| Error::file(folder, error))?;
            Ok(target)
        }
        None => Ok(path.with_added_extension("spv")),
    }
}

fn build(jobs: &[Job], options: &Options) -> Result<Compiled> {
    let compiled = spirv::compile(&jobs.iter().map(|(shader, _)| shader.clone()).collect::<Vec<_>>(), options)?;
    for (shader, target) in jobs {
        let stage = shader.settings.stage.or_else(|| stage_of_path(&shader.path));
        let module = compiled.modules.iter().find(|module| compiled.modules.len() == 1 || Some(module.stage) == stage);
        let module =
            module.ok_or_else(|| Error::file(&shader.path, "with --link, each file's suffix must name its stage"))?;
        write_beside(&compiled, target, &module.to_bytes())?;
    }
    Ok(compiled)
}

/// Writes what was made from `compiled`, unless that would replace a shader or an include.
pub fn write_beside(compiled: &Compiled, path: &Path, bytes: &[u8]) -> Result<()> {
    if compiled.dependencies().any(|source| output::is_same_file(path, source)) {
        return Err(Error::file(path, "the output would replace this shader"));
    }
    write(path, bytes)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    output::write_file(path, |file| Ok(file.write_all(bytes)?))
}

/// The line that tells Make or Ninja what `target` was made from.
pub fn make_rule(target: &Path, compiled: &Compiled) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
    let sources: BTreeSet<_> = compiled.dependencies().map(escape).collect();
    format!("{}: {}\n", escape(target), Vec::from_iter(sources).join(" "))
}
