//! `glisk check`

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use glisk::lint::Policy;
use glisk::lint::rules::BlockDefinition;
use glisk::{Compilation, Error, LinkOptions, Report, Result, Shader, Stage, stage_of_path};
use rayon::prelude::*;

use crate::cli::config::FileConfig;
use crate::cli::inputs::{LintArgs, Project, SourceArgs, has_suffix, read_shader, thread_pool, walk};
use crate::cli::output::{self, Format, count};
use crate::cli::scene::shadertoy;
use crate::cli::{Status, fail};

#[derive(clap::Args)]
pub struct Args {
    /// Shaders, Shadertoy exports, folders, or - for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Links all the files as one program
    #[arg(long)]
    link: bool,
    /// Does not link the files of a folder that share a stem
    #[arg(long, conflicts_with = "link")]
    no_link: bool,
    /// How to print what is found
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Applies the safe fixes to the files, and reports what is left
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    lints: LintArgs,
    #[command(flatten)]
    source: SourceArgs,
}

/// Files that are checked together, and perhaps linked.
struct Group {
    files: Vec<(PathBuf, FileConfig)>,
    link: Link,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Never,
    /// If the shaders look like the stages of one program.
    IfProgram,
    Always,
}

/// What checking a group gives.
#[derive(Default)]
struct Outcome {
    report: Report,
    blocks: Vec<BlockDefinition>,
    policy: Policy,
}

pub fn run(args: Args) -> Result<Status> {
    let groups = groups(&args)?;
    let mut status = Status::Success;
    for (path, config) in groups.iter().flat_map(|group| &group.files).filter(|_| args.fix) {
        status = status.max(fix_file(path, config, args.format).unwrap_or_else(|error| fail(error, args.format)));
    }
    let results: Vec<Result<Outcome>> = match &groups[..] {
        [] => return Err(Error::Invalid("found no shaders; name a file to check it whatever its suffix".into())),
        [only] => vec![only.check()],
        _ => thread_pool(0)?.install(|| groups.par_iter().map(Group::check).collect()),
    };
    let outcomes = results.into_iter().filter_map(|it| it.map_err(|error| status = fail(error, args.format)).ok());
    let reports = compare_blocks(outcomes.collect());
    let messages = output::distinct(&reports);
    output::print_messages(&messages, args.format);
    let errors = messages.iter().filter(|message| message.diagnostic.is_error()).count();
    let files = groups.iter().map(|group| group.files.len()).sum();
    if args.format == Format::Human && (files > 1 || !messages.is_empty()) {
        let (errors, warnings) = (count(errors, "error"), count(messages.len() - errors, "warning"));
        output::eprint(&format!("{errors} and {warnings} in {}\n", count(files, "file")));
    }
    Ok(status.max(if errors > 0 { Status::Fault } else { Status::Success }))
}

fn fix_file(path: &Path, config: &FileConfig, format: Format) -> Result<Status> {
    if path == "-" || has_suffix(path, "json") {
        return Err(Error::file(path, "--fix changes only shader files"));
    }
    let fixed = glisk::fix(&config.apply(&read_shader(path)?));
    let name = path.display().to_string().replace(char::is_control, " ");
    if fixed.count > 0 {
        output::write_file(path, |file| Ok(std::io::Write::write_all(file, &fixed.bytes)?))?;
        let moved = fixed.moved_to.map(|version| format!(", and moved to {version}")).unwrap_or_default();
        output::eprint(&format!("{name}: {} made{moved}\n", count(fixed.count, "change")));
    }
    let Some(obstacles) = fixed.obstacles else { return Ok(Status::Success) };
    output::eprint(&format!("error: {name} keeps its version, because the moved shader would have these errors:\n"));
    match format {
        Format::Human => output::print_report(&obstacles, format),
        _ => obstacles.messages().for_each(|message| output::eprint(&format!("{message}\n"))),
    }
    Ok(Status::Fault)
}

/// Adds the warnings that take several programs to find.
fn compare_blocks(outcomes: Vec<Outcome>) -> Vec<Report> {
    let drifts = BlockDefinition::compare(&Vec::from_iter(outcomes.iter().map(|outcome| &outcome.blocks[..])));
    let add = |(Outcome { mut report, policy, .. }, mut drifts)| {
        policy.apply(&report.sources, &mut drifts);
        report.diagnostics.append(&mut drifts);
        report
    };
    outcomes.into_iter().zip(drifts).map(add).collect()
}

fn groups(args: &Args) -> Result<Vec<Group>> {
    let (mut project, mut groups) = (Project::with_lints(&args.source, &args.lints)?, Vec::<Group>::new());
    let mut by_stem = HashMap::new();
    for root in &args.paths {
        let is_folder = root.is_dir();
        for path in if is_folder { walk(root)? } else { vec![root.clone()] } {
            let config = project.config(&path)?;
            if is_folder && (config.excluded || !config.named && !is_shader(&path)) {
                continue;
            }
            let (link, stem) = match args.link {
                true => (Link::Always, Some(PathBuf::new())),
                false if args.no_link || config.link == Some(false) => (Link::Never, None),
                false => (Link::IfProgram, stem(&path).filter(|_| is_folder)),
            };
            let index = stem.map_or(groups.len(), |stem| *by_stem.entry(stem).or_insert(groups.len()));
            if index == groups.len() {
                groups.push(Group { files: Vec::new(), link });
            }
            groups[index].files.push((path, config));
        }
    }
    Ok(groups)
}

pub fn is_shader(path: &Path) -> bool {
    // C#, F#, Apps Script and the C shell have the same suffixes.
    let shared = ["cs", "fs", "gs", "csh"].iter().any(|suffix| has_suffix(path, suffix));
    let mentions = |word: &str, bytes: &[u8]| memchr::memmem::find(bytes, word.as_bytes()).is_some();
    let signs = ["#version", "gl_", "vec2", "vec3", "vec4"];
    let is_glsl = || std::fs::read(path).map_or(true, |bytes| signs.iter().any(|sign| mentions(sign, &bytes)));
    has_suffix(path, "glsl") || stage_of_path(path).is_some() && (!shared || is_glsl())
}

/// The path without the suffixes that name its stage, if it can be one stage of several.
pub fn stem(path: &Path) -> Option<PathBuf> {
    stage_of_path(path).filter(|&stage| stage < Stage::Compute)?;
    let stem = path.with_extension("");
    Some(if has_suffix(path, "glsl") { stem.with_extension("") } else { stem })
}

/// Links the shaders if they look like the stages of one program.
pub fn link_if_program(compilation: &mut Compilation) {
    let stages: BTreeSet<Stage> = compilation.shaders().iter().filter_map(|shader| shader.stage).collect();
    let one_each = stages.len() > 1 && stages.len() == compilation.shaders().len() && !stages.contains(&Stage::Compute);
    if one_each && compilation.shaders().iter().all(glisk::Checked::has_main) {
        // The other stages may be in files with other names.
        let whole = stages.contains(&Stage::Vertex) && stages.contains(&Stage::Fragment);
        compilation.link(LinkOptions { separable: !whole, ..LinkOptions::default() });
    }
}

fn shaders_in(path: &Path) -> Result<Vec<Shader>> {
    if has_suffix(path, "json") {
        return Ok(shadertoy::read(path)?.into_iter().flat_map(|pass| pass.shaders).collect());
    }
    Ok(vec![read_shader(path)?])
}

impl Group {
    fn check(&self) -> Result<Outcome> {
        let mut compilation = Compilation::default();
        compilation.enable_lints();
        for (path, config) in &self.files {
            for shader in shaders_in(path)?.iter().flat_map(|shader| config.apply(shader)) {
                let checked = compilation.add(&shader);
                if !config.variants.is_empty() && !shader.settings.defines.is_empty() {
                    let defines = shader.settings.defines.iter().map(|(name, body)| format!(" -D{name}={body}"));
                    let note = format!("in the variant with{}", defines.collect::<String>());
                    checked.diagnostics.iter_mut().for_each(|diagnostic| _ = diagnostic.note(&note));
                }
            }
        }
        match self.link {
            Link::Always => _ = compilation.link(LinkOptions::default()),
            Link::IfProgram => link_if_program(&mut compilation),
            Link::Never => {}
        }
        let blocks = compilation.block_definitions();
        let policy = if blocks.is_empty() { Policy::default() } else { compilation.policy() };
        let report = compilation.into_report();
        // A clean file's text need not be kept until the whole folder is done.
        let is_clean = report.diagnostics.is_empty() && blocks.is_empty();
        Ok(if is_clean { Outcome::default() } else { Outcome { report, blocks, policy } })
    }
}
