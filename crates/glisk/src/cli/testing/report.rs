//! The results of a run of tests, for people and for tools.

use std::time::Duration;

use quick_xml::escape::escape;
use serde_json::json;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Each failure and skip, and the totals
    #[default]
    Human,
    /// One JSON object for each test
    Json,
    /// JUnit XML, for CI services
    Junit,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Skip,
}

/// What became of one test.
pub struct Record {
    pub path: String,
    pub verdict: Verdict,
    pub message: String,
    pub time: Duration,
}

pub fn write(records: &[Record], format: Format, time: Duration) -> String {
    let count = |verdict| records.iter().filter(|record| record.verdict == verdict).count();
    let ([passed, failed, skipped], seconds) =
        ([Verdict::Pass, Verdict::Fail, Verdict::Skip].map(count), time.as_secs_f64());
    let each = |entry: fn(&Record) -> String| records.iter().map(entry).collect::<String>();
    match format {
        Format::Human => {
            printable(&each(human))
                + &format!("{passed} passed, {failed} failed, {skipped} skipped in {seconds:.2} s\n")
        }
        Format::Json => {
            each(|it| format!("{}\n", json!({ "path": it.path, "result": it.verdict, "message": it.message })))
        }
        Format::Junit => {
            let (tests, cases) = (records.len(), printable(&each(junit)));
            let totals = format!(
                r#"name="glisk" tests="{tests}" failures="{failed}" errors="0" skipped="{skipped}" time="{seconds:.3}""#
            );
            let header = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
            format!("{header}\n<testsuites>\n<testsuite {totals}>\n{cases}</testsuite>\n</testsuites>\n")
        }
    }
}

fn human(Record { path, verdict, message, .. }: &Record) -> String {
    match verdict {
        Verdict::Pass => String::new(),
        Verdict::Skip => format!("SKIP {path}: {message}\n"),
        Verdict::Fail => format!("FAIL {path}\n  {}\n\n", message.replace('\n', "\n  ")),
    }
}

fn junit(Record { path, verdict, message, time }: &Record) -> String {
    let (summary, text) = (escape(message.lines().next().unwrap_or_default()), escape(message));
    let detail = match verdict {
        Verdict::Pass => String::new(),
        Verdict::Skip => format!(r#"<skipped message="{summary}"/>"#),
        Verdict::Fail => format!(r#"<failure message="{summary}">{text}</failure>"#),
    };
    format!(
        "<testcase classname=\"glisk\" name=\"{}\" time=\"{:.3}\">{detail}</testcase>\n",
        escape(path),
        time.as_secs_f64()
    )
}

/// Messages quote scripts, which must not steer a terminal or hold what XML cannot.
fn printable(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
