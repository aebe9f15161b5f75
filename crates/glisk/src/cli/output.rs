//! Writes to the terminal.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};

use glisk::{Message, Report, Rule};
use serde_json::{Value, json};

pub use super::output_file::{check_writable, is_same_file, write_file};

/// How to print diagnostics.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source, on standard error
    #[default]
    Human,
    /// One line each
    Short,
    /// One JSON object a line
    Json,
    /// A SARIF 2.1.0 log, for code scanning
    Sarif,
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error. Any other failure ends the
/// process, so that a report cut short by a full disk never looks like a success.
pub fn print(text: &str) {
    let mut stdout = std::io::stdout().lock();
    if let Err(error) = unless_closed(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())) {
        eprint(&format!("error: standard output: {error}\n"));
        std::process::exit(super::Status::Usage as i32);
    }
}

pub fn unless_closed(written: std::io::Result<()>) -> std::io::Result<()> {
    written.or_else(|error| if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes to standard error.
pub fn eprint(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

/// What a codec gives when it fails.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

pub fn print_report(report: &Report, format: Format) {
    print_messages(&distinct(std::slice::from_ref(report)), format);
}

/// Each message once, although a file may be included by many shaders or checked in many variants.
pub fn distinct(reports: &[Report]) -> Vec<Message<'_>> {
    let mut seen = HashSet::new();
    reports.iter().flat_map(Report::messages).filter(|message| seen.insert(message.to_string())).collect()
}

pub fn print_messages(messages: &[Message], format: Format) {
    let each = |line: &dyn Fn(&Message) -> String| messages.iter().map(line).collect::<String>();
    match format {
        Format::Human => {
            let color = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
            eprint(&each(&|message| message.with_source(color) + "\n\n"));
        }
        Format::Short => print(&each(&|message| format!("{message}\n"))),
        Format::Json => print(&each(&|message| format!("{}\n", to_json(message)))),
        Format::Sarif => super::sarif::add(messages),
    }
}

fn to_json(message: &Message) -> Value {
    let diagnostic = message.diagnostic;
    let at = |span, key: &str, text: &str| {
        let [start, end] = message.extent(span);
        json!({
            "path": start.path, "line": start.line, "column": start.column,
            "end_line": end.line, "end_column": end.column, key: text,
        })
    };
    let mut object = at(diagnostic.span, "message", &diagnostic.message);
    object["severity"] = message.severity().into();
    object["rule"] = diagnostic.rule.name.into();
    object["labels"] = diagnostic.labels.iter().map(|label| at(label.span, "message", &label.message)).collect();
    object["notes"] = diagnostic.notes.clone().into();
    object["help"] = diagnostic.help.clone().into();
    object["fix"] = message.fix().iter().map(|edit| at(edit.span, "text", &edit.text)).collect();
    object
}

/// A rule's whole description.
pub fn explanation(rule: &Rule) -> String {
    rule.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// The first sentence of a rule's description.
pub fn summary(rule: &Rule) -> String {
    let text = explanation(rule).replace('\n', " ");
    text.split_inclusive(". ").next().unwrap_or_default().trim_end().into()
}

/// `1 file`, `2 files`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
