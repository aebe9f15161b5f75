//! Diagnostics as a SARIF 2.1.0 log.

use glisk::Message;
use glisk::syntax::Span;
use serde_json::{Value, json};

use super::output::{explanation, summary};

pub fn log(messages: &[Message]) -> Value {
    let used = |rule: &&glisk::Rule| messages.iter().any(|message| message.diagnostic.rule.name == rule.name);
    let rules = glisk::rules().into_iter().filter(used).map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": { "text": summary(rule) },
            "fullDescription": { "text": explanation(rule) },
        })
    });
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {
                "driver": { "name": "glisk", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() },
            },
            "columnKind": "unicodeCodePoints",
            "results": messages.iter().map(result).collect::<Value>(),
        }],
    })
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
        json!({ "id": id, "physicalLocation": location(message, label.span), "message": { "text": label.message } })
    });
    json!({
        "ruleId": diagnostic.rule.name,
        "level": message.severity(),
        "message": { "text": lines.join("\n") },
        "locations": [{ "physicalLocation": location(message, diagnostic.span) }],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn location(message: &Message, span: Span) -> Value {
    let [start, end] = message.extent(span);
    json!({
        "artifactLocation": { "uri": uri(start.path) },
        "region": {
            "startLine": start.line.max(1), "startColumn": start.column,
            "endLine": end.line.max(start.line).max(1), "endColumn": end.column,
        },
    })
}

/// A path as a relative reference (RFC 3986).
fn uri(path: &str) -> String {
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let escape = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(escape).collect()
}
