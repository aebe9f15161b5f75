//! `glisk test`

use std::path::{Path, PathBuf};
use std::time::Instant;

use glisk::{Error, Result, stage_of_path};
use glisk_engine::{Device, DeviceOptions, Surface};
use rayon::prelude::*;

use crate::cli::inputs::{STACK_BYTES, read_text, walk};
use crate::cli::running::RunArgs;
use crate::cli::{Status, output, picture};
use crate::script::report::{self, Record, Verdict};
use crate::script::{self, Problem};

#[derive(clap::Args)]
pub struct Args {
    /// .shader_test scripts, shaders with a `[config]` comment, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: report::Format,
    /// Where to save the picture of each failed probe
    #[arg(long, value_name = "FOLDER", default_value = "glisk-failures")]
    pictures: PathBuf,
    #[command(flatten)]
    run: RunArgs,
}

/// A file that may be a test. One that was only found in a folder is passed over if it is none.
struct Candidate {
    path: PathBuf,
    named: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let (started, candidates, options) = (Instant::now(), candidates(&args.paths)?, args.run.options());
    let invalid = |error: &dyn std::error::Error| Error::Invalid(error.to_string());
    // Tests share the threads, and any that are left over go to their draws.
    let threads = Device::new(options).map_err(|error| invalid(&error))?.threads();
    let at_once = threads.min(candidates.len()).max(1);
    let options = DeviceOptions { threads: threads / at_once, ..options };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(at_once).stack_size(STACK_BYTES).build();
    let run_one = |candidate| run_test(candidate, options, &args.pictures).transpose();
    let records: Vec<Record> = pool
        .map_err(|error| invalid(&error))?
        .install(|| candidates.par_iter().with_max_len(1).filter_map(run_one).collect::<Result<_>>())?;
    if records.is_empty() {
        return Err(Error::Invalid("found no .shader_test scripts and no shaders with a [config] comment".into()));
    }
    output::print(&report::write(&records, args.format, started.elapsed()));
    Ok(if records.iter().any(|record| record.verdict == Verdict::Fail) { Status::Fault } else { Status::Success })
}

fn candidates(roots: &[PathBuf]) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for root in roots {
        if root.is_dir() {
            let paths = walk(root)?.into_iter().filter(|path| script::is_script(path) || stage_of_path(path).is_some());
            candidates.extend(paths.map(|path| Candidate { path, named: false }));
        } else {
            candidates.push(Candidate { path: root.clone(), named: true });
        }
    }
    Ok(candidates)
}

fn run_test(Candidate { path, named }: &Candidate, options: DeviceOptions, pictures: &Path) -> Result<Option<Record>> {
    let (started, text) = (Instant::now(), read_text(path)?);
    if !named && !script::is_script(path) && !script::is_compiler_test(&text) {
        return Ok(None);
    }
    let (verdict, message) = match script::run(path, &text, options) {
        Ok(()) => (Verdict::Pass, String::new()),
        Err(Problem::Skip(reason)) => (Verdict::Skip, reason),
        Err(Problem::Fail(message, None)) => (Verdict::Fail, message),
        Err(Problem::Fail(message, Some(surface))) => match save_picture(pictures, path, &surface) {
            Ok(saved) => (Verdict::Fail, format!("{message}\nthe picture is in {}", saved.display())),
            Err(error) => (Verdict::Fail, format!("{message}\ncannot save the picture: {error}")),
        },
    };
    Ok(Some(Record { path: path.display().to_string(), verdict, message, time: started.elapsed() }))
}

/// Saves under the test's own path, so that tests with one name in different folders stay apart.
fn save_picture(folder: &Path, test: &Path, surface: &Surface) -> Result<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = test.strip_prefix(here).unwrap_or(test).components();
    let inside: PathBuf = parts.filter(|part| matches!(part, std::path::Component::Normal(_))).collect();
    let path = folder.join(inside).with_extension("png");
    std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|error| Error::file(folder, error))?;
    picture::save(&path, surface).map(|()| path)
}
