//! `glisk test`

use std::path::{Path, PathBuf};
use std::time::Instant;

use glisk::script::{self, Problem};
use glisk::{Device, DeviceOptions, Error, Result, Surface, stage_of_path};
use rayon::prelude::*;

use crate::cli::inputs::{SourceArgs, read_text, thread_pool, walk};
use crate::cli::running::RunArgs;
use crate::cli::testing::report::{self, Record, Verdict};
use crate::cli::testing::{Options, golden, unit};
use crate::cli::{Status, output, picture};

#[derive(clap::Args)]
pub struct Args {
    /// *.test.glsl files, *.golden.toml files, .shader_test scripts, shaders with a `[config]` comment, or folders of
    /// them; the flags for reading shaders apply to the first kind
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: report::Format,
    /// Where to save the picture of each failed probe or golden-image test
    #[arg(long, value_name = "FOLDER", default_value = "glisk-failures")]
    pictures: PathBuf,
    /// Fails tests whose shaders give undefined results
    #[arg(long)]
    sanitize: bool,
    /// Accepts the pictures of golden-image tests as they are now
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// A file that may be a test. One that was only found in a folder is passed over if it is none.
struct Candidate {
    path: PathBuf,
    named: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let (started, candidates, options) = (Instant::now(), candidates(&args.paths)?, args.run.options()?);
    // Tests share the threads, and any that are left over go to their draws.
    let threads = Device::new(options)?.threads();
    let has_unit_tests = candidates.iter().any(|candidate| glisk::is_unit_test(&candidate.path));
    let at_once = if has_unit_tests { threads } else { threads.min(candidates.len()).max(1) };
    let device = DeviceOptions { threads: threads / at_once, ..options };
    let options = Options {
        device,
        source: &args.source,
        sanitize: args.sanitize,
        update: args.update,
        pictures: &args.pictures,
    };
    let pool = thread_pool(at_once)?;
    let run_file = |candidate: &Candidate| match &candidate.path {
        path if glisk::is_unit_test(path) => unit::run(path, options),
        path if golden::is_golden_test(path) => golden::run(path, options),
        _ => run_test(candidate, options).map(Vec::from_iter),
    };
    let records: Vec<Vec<Record>> =
        pool.install(|| candidates.par_iter().with_max_len(1).map(run_file).collect::<Result<_>>())?;
    let records: Vec<Record> = records.into_iter().flatten().collect();
    if records.is_empty() {
        return Err(Error::Invalid(
            "found no tests: no *.test.glsl, *.golden.toml or .shader_test, and no [config] comment".into(),
        ));
    }
    output::print(&report::write(&records, args.format, started.elapsed()));
    Ok(if records.iter().any(|record| record.verdict == Verdict::Fail) { Status::Fault } else { Status::Success })
}

fn candidates(roots: &[PathBuf]) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for root in roots {
        if root.is_dir() {
            let is_test = [script::is_script, glisk::is_unit_test, golden::is_golden_test];
            let is_candidate = |path: &PathBuf| is_test.iter().any(|is| is(path)) || stage_of_path(path).is_some();
            let paths = walk(root)?.into_iter().filter(is_candidate);
            candidates.extend(paths.map(|path| Candidate { path, named: false }));
        } else {
            candidates.push(Candidate { path: root.clone(), named: true });
        }
    }
    Ok(candidates)
}

fn run_test(Candidate { path, named }: &Candidate, options: Options) -> Result<Option<Record>> {
    let (started, text) = (Instant::now(), read_text(path)?);
    if !named && !script::is_script(path) && !script::is_compiler_test(&text) {
        return Ok(None);
    }
    let (verdict, message) = match script::run(path, &text, &mut Device::new(options.device)?, options.sanitize) {
        Ok(()) => (Verdict::Pass, String::new()),
        Err(Problem::Skip(reason)) => (Verdict::Skip, reason),
        Err(Problem::Fail(message, None)) => (Verdict::Fail, message),
        Err(Problem::Fail(message, Some(surface))) => match save_picture(options.pictures, path, &surface) {
            Ok(saved) => (Verdict::Fail, format!("{message}\nthe picture is in {}", saved.display())),
            Err(error) => (Verdict::Fail, format!("{message}\ncannot save the picture: {error}")),
        },
    };
    Ok(Some(Record { path: path.display().to_string(), verdict, message, time: started.elapsed() }))
}

fn save_picture(folder: &Path, test: &Path, surface: &Surface) -> Result<PathBuf> {
    let path = picture::failure_path(folder, test)?;
    picture::save(&path, surface).map(|()| path)
}
