//! Cuts a program down to what it takes to show a fault.

use crate::grammar;

/// Removes statements from a generated shader for as long as it still `fails`. That must be false of a text that does
/// not compile.
pub fn shrink(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let start = ["float fn0", "void run"].iter().find_map(|name| text.find(name)).expect("it is a generated shader");
    let end = text.find(grammar::DIGEST).expect("it is a generated shader");
    let whole = |lines: &[&str]| [&text[..start], &lines.concat(), &text[end..]].concat();
    let mut lines = Vec::from_iter(text[start..end].split_inclusive('\n'));
    loop {
        let (before, mut at) = (lines.len(), 0);
        while at < lines.len() {
            let shorter = [&lines[..at], &lines[at + statement_length(&lines[at..])..]].concat();
            if fails(&whole(&shorter)) { lines = shorter } else { at += 1 }
        }
        if lines.len() == before {
            return whole(&lines);
        }
    }
}

/// How many lines it takes to close the braces that the first one opens.
fn statement_length(lines: &[&str]) -> usize {
    let mut open = 0;
    let closes = |line: &&str| {
        open += line.matches('{').count() as isize - line.matches('}').count() as isize;
        open <= 0
    };
    lines.iter().position(closes).map_or(lines.len(), |last| last + 1)
}

#[test]
fn only_what_fails_is_left() {
    let text = format!("void run() {{\nif (a) {{\nb;\n}}\nif (c) {{\nd;\nfault;\n}}\n}}\n{}", grammar::DIGEST);
    let fails = |text: &str| text.contains("fault") && text.matches('{').count() == text.matches('}').count();
    assert_eq!(shrink(&text, fails), format!("void run() {{\nif (c) {{\nfault;\n}}\n}}\n{}", grammar::DIGEST));
}
