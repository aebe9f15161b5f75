//! Diagnostics as a SARIF 2.1.0 log. Sections are those of its specification.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use glisk::Message;
use glisk::syntax::Span;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::output::{self, explanation, summary};

/// A command may report several times, as with warnings and then findings, but a log is one JSON object.
static RESULTS: Mutex<Option<Vec<Value>>> = Mutex::new(None);

pub fn add(messages: &[Message]) {
    RESULTS.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_default().extend(messages.iter().map(result));
}

/// Prints the log, if [`add`] was ever called. It is not `complete` if a file could not be read.
pub fn print_log(complete: bool) {
    let Some(results) = RESULTS.lock().unwrap_or_else(PoisonError::into_inner).take() else { return };
    let used = |rule: &&glisk::Rule| results.iter().any(|result| result["ruleId"] == rule.name);
    let rules = glisk::rules().into_iter().filter(used).map(|rule| {
        json!({ "id": rule.name, "shortDescription": text(&summary(rule)), "fullDescription": text(&explanation(rule)) })
    });
    let driver = json!({ "name": "glisk", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    let log = json!({
        "version": "2.1.0",
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "runs": [{
            "tool": { "driver": driver },
            "invocations": [{ "executionSuccessful": complete }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    output::print(&format!("{log:#}\n"));
}

/// Braces are doubled, since single ones mark placeholders (3.11.5).
fn text(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn result(message: &Message) -> Value {
    let diagnostic = message.diagnostic;
    let lines: Vec<&str> = [&diagnostic.message]
        .into_iter()
        .chain(&diagnostic.notes)
        .chain(&diagnostic.help)
        .map(String::as_str)
        .collect();
    let related = diagnostic.labels.iter().enumerate().map(|(id, label)| {
        json!({ "id": id, "physicalLocation": location(message, label.span), "message": text(&label.message) })
    });
    json!({
        "ruleId": diagnostic.rule.name,
        "level": message.severity(),
        "message": text(&lines.join("\n")),
        "locations": [{ "physicalLocation": location(message, diagnostic.span) }],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn location(message: &Message, span: Span) -> Value {
    let [start, end] = message.extent(span);
    // `#line` can put a span on line 0, or its end before its start.
    let first = (start.line.max(1), start.column);
    let last = (end.line.max(1), end.column).max(first);
    json!({
        "artifactLocation": { "uri": uri(start.path) },
        "region": { "startLine": first.0, "startColumn": first.1, "endLine": last.0, "endColumn": last.1 },
    })
}

/// A relative reference, or for an absolute path a `file` URI (3.4.3).
fn uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let escaped = utf8_percent_encode(&path.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED).to_string();
    match Path::new(path).is_absolute() {
        true => format!("file:///{}", escaped.trim_start_matches('/').replace("%3A", ":")),
        false => escaped,
    }
}
