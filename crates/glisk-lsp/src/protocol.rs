//! The protocol's positions and addresses. Columns count UTF-16 code units, which every client supports.

use std::path::{Path, PathBuf};

use glisk_syntax::File;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Position {
    pub fn of(file: &File, offset: usize) -> Position {
        let line = file.line_of(offset);
        let character = file.text[file.line_range(line).start..offset].encode_utf16().count() as u32;
        Position { line: line - 1, character }
    }

    /// A position past the end of a line means that end.
    pub fn offset(self, file: &File) -> usize {
        let line = file.line_range(self.line.saturating_add(1));
        let (text, mut units) = (file.text[line.clone()].trim_end_matches(['\r', '\n']), 0);
        let passed = text.char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > self.character as usize
        });
        line.start + passed.map_or(text.len(), |(at, _)| at)
    }
}

impl Range {
    pub fn of(file: &File, range: &std::ops::Range<usize>) -> Range {
        Range { start: Position::of(file, range.start), end: Position::of(file, range.end) }
    }

    pub fn touches(self, other: Range) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

/// The path of a `file:` address. Any other, such as that of a buffer with no file yet, becomes a name that no file has.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file://") else { return uri.replace(['/', '\\'], ":").into() };
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(drive) if cfg!(windows) => drive.into(),
        Some(_) => path.as_ref().into(),
        None => format!("//{path}").into(),
    }
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

pub fn markdown(text: String) -> Value {
    json!({ "kind": "markdown", "value": text })
}

/// Users' text inside Markdown. The fence is longer than any run of backticks in it.
pub fn code_block(code: &str) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}glsl\n{code}\n{fence}")
}
