//! Carries out fixes on a file's own bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use glisk_syntax::{Edit, FileId, Sources};

/// Applies `fixes` to `bytes`, from which `file` was read. Gives the new bytes, and how many fixes they hold.
///
/// A fix is applied whole or not at all. It is left out if it reaches into another file or a macro's body, or touches
/// an earlier fix. All other bytes stay as they are, and new text takes the file's encoding and line ends.
pub fn apply_edits<'a>(
    sources: &Sources,
    file: FileId,
    bytes: &[u8],
    fixes: impl IntoIterator<Item = &'a [Edit]>,
) -> (Vec<u8>, usize) {
    let (mut chosen, mut count) = (Vec::<(Range<usize>, &str)>::new(), 0);
    // Where each chosen edit starts and ends.
    let mut taken = BTreeMap::new();
    for fix in fixes {
        let place = |edit: &'a Edit| {
            let at = sources
                .range(edit.span)
                .filter(|at| at.file == file && sources.expansions(edit.span).next().is_none())?;
            let before = taken.range(..=at.range.end).next_back();
            before.is_none_or(|(_, &end)| end < at.range.start).then_some((at.range, edit.text.as_str()))
        };
        if let Some(edits) = fix.iter().map(place).collect::<Option<Vec<_>>>().filter(|edits| !edits.is_empty()) {
            for (range, _) in &edits {
                taken.entry(range.start).and_modify(|end: &mut usize| *end = range.end.max(*end)).or_insert(range.end);
            }
            chosen.extend(edits);
            count += 1;
        }
    }
    chosen.sort_by_key(|(range, _)| (range.start, range.end));
    chosen.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    let file = sources.file(file);
    let line_end = file.text.find(['\r', '\n']).map_or("\n", |at| {
        ["\r\n", "\r", "\n"].into_iter().find(|end| file.text[at..].starts_with(end)).unwrap_or("\n")
    });
    let (mut fixed, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for (range, text) in chosen {
        fixed.extend_from_slice(&bytes[copied..file.original_offset(range.start)]);
        let text = text.lines().collect::<Vec<_>>().join(line_end) + if text.ends_with('\n') { line_end } else { "" };
        match bytes {
            [0xff, 0xfe, ..] => fixed.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            [0xfe, 0xff, ..] => fixed.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => fixed.extend_from_slice(text.as_bytes()),
        }
        copied = file.original_offset(range.end);
    }
    fixed.extend_from_slice(&bytes[copied..]);
    (fixed, count)
}
