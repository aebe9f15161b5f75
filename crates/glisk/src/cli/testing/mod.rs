//! The tests that shader authors write: functions in GLSL, and pictures to compare with.

mod given;
pub mod golden;
pub mod report;
pub mod unit;

use std::path::Path;
use std::time::Instant;

use glisk::{DeviceOptions, Error, Result};

use super::debugging::sanitize::Sanitizers;
use super::inputs::SourceArgs;
use report::{Record, Verdict};

/// How to run tests.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub device: DeviceOptions,
    /// How to read the files of unit tests.
    pub source: &'a SourceArgs,
    pub sanitize: bool,
    /// Whether pictures are accepted as they are now.
    pub update: bool,
    /// Where the pictures of failures go.
    pub pictures: &'a Path,
}

/// Runs a test, which gives what is wrong if anything is. An error fails its test, not the whole run.
fn record(name: String, test: impl FnOnce() -> Result<Option<String>>) -> Record {
    let started = Instant::now();
    let failure = test().unwrap_or_else(|error| Some(super::with_help(&error)));
    let verdict = if failure.is_some() { Verdict::Fail } else { Verdict::Pass };
    Record { path: name, verdict, message: failure.unwrap_or_default(), time: started.elapsed() }
}

/// Reads flags that are written as a shell would take them.
fn parse_flags<T: clap::Parser>(text: &str) -> Result<T> {
    let words = shlex::split(text).ok_or_else(|| Error::Invalid("a quote is not closed".into()))?;
    let first_part =
        |error: clap::Error| error.to_string().split("\n\n").next().unwrap_or_default().replace("error: ", "");
    T::try_parse_from(words).map_err(|error| Error::Invalid(first_part(error)))
}

fn findings(sanitizers: &Sanitizers) -> Option<String> {
    let reports = sanitizers.reports(|_, _| None).into_iter().filter(|report| !report.diagnostics.is_empty());
    reports.map(|report| report.to_string()).reduce(|all, report| all + "\n\n" + &report)
}
