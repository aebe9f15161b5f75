//! What stands just before the cursor. Half-typed text has no tree to ask, so this looks at brackets and words only.

use std::ops::Range;

/// The text before a cursor, with its comments blanked.
pub struct Before {
    pub code: String,
    pub in_comment: bool,
}

/// A bracket that is open at the cursor.
pub struct Open {
    pub offset: usize,
    pub closer: char,
    /// How many commas of its own lie between it and the cursor.
    pub commas: usize,
}

impl Before {
    pub fn new(mut text: &str) -> Before {
        let (mut code, mut in_comment) = (String::with_capacity(text.len()), false);
        while let Some(at) = text.find('/') {
            let (kept, rest) = text.split_at(at);
            code += kept;
            let end = match rest.as_bytes().get(1) {
                Some(b'/') => rest.find(['\n', '\r']),
                Some(b'*') => rest[2..].find("*/").map(|end| end + 4),
                _ => {
                    code.push('/');
                    text = &rest[1..];
                    continue;
                }
            };
            in_comment = end.is_none();
            let length = end.unwrap_or(rest.len());
            code.extend(std::iter::repeat_n(' ', length));
            text = &rest[length..];
        }
        Before { code: code + text, in_comment }
    }

    /// The line so far.
    pub fn line(&self) -> &str {
        self.code.rsplit(['\n', '\r']).next().unwrap_or_default()
    }

    /// The brackets that this statement has left open, the innermost first.
    pub fn open_brackets(&self) -> Vec<Open> {
        let (mut open, mut depth, mut commas) = (Vec::new(), 0, 0);
        for (offset, byte) in self.code.bytes().enumerate().rev() {
            match byte {
                b';' | b'{' | b'}' => break,
                b')' | b']' => depth += 1,
                b'(' | b'[' if depth > 0 => depth -= 1,
                b'(' | b'[' => {
                    let closer = if byte == b'(' { ')' } else { ']' };
                    open.push(Open { offset, closer, commas: std::mem::take(&mut commas) });
                }
                b',' if depth == 0 => commas += 1,
                _ => {}
            }
        }
        open
    }

    /// The word that a bracket follows.
    pub fn word_before(&self, open: &Open) -> &str {
        let code = self.code[..open.offset].trim_end();
        &code[word_around(code, code.len())]
    }
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The word that `offset` is in or beside, which may be empty.
pub fn word_around(text: &str, offset: usize) -> Range<usize> {
    let end = text.len() - text[offset..].trim_start_matches(is_word_letter).len();
    text[..offset].trim_end_matches(is_word_letter).len()..end
}

/// The line that holds `offset`, from there on, with the lines that `\` joins to it.
pub fn rest_of_directive(text: &str, offset: usize) -> Range<usize> {
    let mut ends = text[offset..].match_indices('\n').map(|(at, _)| offset + at);
    let end = ends.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len());
    offset..offset + text[offset..end].trim_end().len()
}
