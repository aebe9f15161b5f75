//! The tests that shader authors write: functions in GLSL, and pictures to compare with.

pub mod golden;
pub mod report;
pub mod unit;

use std::path::Path;
use std::time::Instant;

use glisk::{DeviceOptions, Error, Result};

use super::debugging::sanitize::Sanitizers;
use report::{Record, Verdict};

/// How to run tests.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub device: DeviceOptions,
    pub sanitize: bool,
    /// Whether pictures are accepted as they are now.
    pub update: bool,
    /// Where the pictures of failures go.
    pub pictures: &'a Path,
}

/// Runs a test, which gives what is wrong if anything is. A faulty shader fails its test, not the whole run.
fn record(name: String, test: impl FnOnce() -> Result<Option<String>>) -> Result<Record> {
    let started = Instant::now();
    let failure = match test() {
        Err(Error::Shader(report)) => Some(report.to_string()),
        outcome => outcome?,
    };
    let verdict = if failure.is_some() { Verdict::Fail } else { Verdict::Pass };
    Ok(Record { path: name, verdict, message: failure.unwrap_or_default(), time: started.elapsed() })
}

fn findings(sanitizers: &Sanitizers) -> Option<String> {
    let reports = sanitizers.reports(|_, _| None).into_iter().filter(|report| !report.diagnostics.is_empty());
    reports.map(|report| report.to_string()).reduce(|all, report| all + "\n\n" + &report)
}
