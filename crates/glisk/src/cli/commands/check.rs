//! `glisk check`

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use glisk::{Compilation, Error, LinkOptions, Report, Result, Shader, Stage, stage_of_path};
use rayon::prelude::*;

use crate::cli::config::FileConfig;
use crate::cli::inputs::{Project, STACK_BYTES, SourceArgs, has_suffix, read_shader, walk};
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

pub fn run(args: Args) -> Result<Status> {
    let groups = groups(&args)?;
    let results: Vec<Result<Report>> = match &groups[..] {
        [] => return Err(Error::Invalid("found no shaders; name a file to check it whatever its suffix".into())),
        [only] => vec![only.check()],
        _ => {
            let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
            let pool = pool.map_err(|error| Error::Invalid(format!("cannot start threads: {error}")))?;
            pool.install(|| groups.par_iter().map(Group::check).collect())
        }
    };
    let mut status = Status::Success;
    let reports: Vec<Report> =
        results.into_iter().filter_map(|it| it.map_err(|error| status = fail(error, args.format)).ok()).collect();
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

fn groups(args: &Args) -> Result<Vec<Group>> {
    let (mut project, mut groups) = (Project::new(&args.source)?, Vec::<Group>::new());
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
    stage_of_path(path).filter(|&stage| stage != Stage::Compute)?;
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
    fn check(&self) -> Result<Report> {
        let mut compilation = Compilation::default();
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
        let report = compilation.into_report();
        // A clean file's text need not be kept until the whole folder is done.
        Ok(if report.diagnostics.is_empty() { Report::default() } else { report })
    }
}
