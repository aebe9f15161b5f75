//! Turns one file's text into tokens.

use std::sync::Arc;

use crate::ast::BinaryOp;
use crate::symbol::{Interner, eight_bytes};
use crate::token::{Gap, Kind, Numbers, Token};
use crate::{File, Span, number};

/// A place in one file. It reads the text with continued lines already joined, and gives spans in the text as it was.
pub(crate) struct Lexer {
    text: Arc<str>,
    at: usize,
    /// The gap since the last token.
    gap: Gap,
    /// The position of the file's first byte.
    base: u32,
    /// For each `\` and line end that was removed, its offset in `text` and how many bytes had gone by its end.
    splices: Vec<(u32, u32)>,
    /// The start of a `/*` that runs to the end of the file.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub fn new(file: &File) -> Lexer {
        let (text, splices) = join_lines(&file.text);
        Lexer { text, at: 0, gap: Gap::Line, base: file.span(0..0).start, splices, open_comment: None }
    }

    /// The first `\` that continues a line.
    pub fn first_splice(&self) -> Option<Span> {
        self.splices.first().map(|&(at, _)| Span { start: self.base + at, end: self.base + at + 1 })
    }

    /// The next token, or [`Kind::End`] at the end of the file.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner, numbers: &mut Numbers) -> Token {
        self.skip_blanks::<true>();
        self.token(names, numbers)
    }

    /// The next token, or [`Kind::End`] at the end of the line.
    pub fn next_in_line(&mut self, names: &mut Interner, numbers: &mut Numbers) -> Token {
        let before = self.here();
        if self.at_line_end() { Token::new(Kind::End, 0, before) } else { self.token(names, numbers) }
    }

    /// Whether the file's next token is the `#` of `#version`.
    pub fn at_version(&mut self) -> bool {
        self.skip_blanks::<true>();
        let place = self.place();
        let found = self.rest().starts_with(b"#") && {
            self.at += 1;
            self.directive_name() == "version"
        };
        self.go_back(place);
        found
    }

    /// The current place, for [`Lexer::go_back`].
    pub fn place(&self) -> (usize, Gap) {
        (self.at, self.gap)
    }

    pub fn go_back(&mut self, place: (usize, Gap)) {
        (self.at, self.gap) = place;
    }

    /// Reads the word that follows a `#`, which may be empty.
    pub fn directive_name(&mut self) -> &str {
        self.skip_blanks::<false>();
        let start = self.at;
        self.at = word_end(self.text.as_bytes(), start);
        &self.text[start..self.at]
    }

    /// Reads `"path"` or `<path>`, and says whether it was the second.
    pub fn include_path(&mut self) -> Option<(String, bool, Span)> {
        self.skip_blanks::<false>();
        let angled = self.rest().starts_with(b"<");
        let inside = self.rest().strip_prefix(if angled { b"<" } else { b"\"" })?;
        let close = if angled { b'>' } else { b'"' };
        let length = memchr::memchr3(close, b'\n', b'\r', inside).filter(|&at| inside[at] == close)?;
        let start = self.at;
        self.at += length + 2;
        Some((self.text[start + 1..self.at - 1].into(), angled, self.span(start, self.at)))
    }

    /// Passes the rest of the line, but not its end, and returns it without the comments around it.
    pub fn rest_of_line(&mut self) -> &str {
        self.skip_blanks::<false>();
        let (start, mut end) = (self.at, self.at);
        while !self.at_line_end() {
            let rest = &self.rest()[1..];
            self.at += 1 + memchr::memchr3(b'\n', b'\r', b'/', rest).unwrap_or(rest.len());
            end = self.at;
        }
        self.text[start..end].trim_end()
    }

    /// Passes text up to and including the `#` of the next directive, if there is one.
    pub fn skip_to_directive(&mut self) -> Option<Span> {
        loop {
            self.rest_of_line();
            self.skip_blanks::<true>();
            if *self.rest().first()? == b'#' {
                self.at += 1;
                return Some(self.span(self.at - 1, self.at));
            }
        }
    }

    /// Passes the rest of the file.
    pub fn skip_all(&mut self) {
        self.at = self.text.len();
    }

    /// The empty span at the current place.
    pub fn here(&self) -> Span {
        self.span(self.at, self.at).after()
    }

    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn at_line_end(&mut self) -> bool {
        self.skip_blanks::<false>();
        matches!(self.rest(), [] | [b'\n' | b'\r', ..])
    }

    /// Passes white space and comments, and line ends too if `LINES`.
    #[inline(always)]
    fn skip_blanks<const LINES: bool>(&mut self) {
        let bytes = self.text.as_bytes();
        // A single space is as common as none, so it is passed without a branch to mispredict.
        let spaced = bytes.get(self.at) == Some(&b' ');
        let (mut at, mut gap) =
            (self.at + usize::from(spaced), self.gap.max(if spaced { Gap::Space } else { Gap::None }));
        while let Some(&byte) = bytes.get(at) {
            // One test passes over nearly every token.
            if (byte > b' ') & ((byte != b'/') | !matches!(bytes.get(at + 1), Some(b'/' | b'*'))) {
                break;
            }
            match (byte, bytes.get(at + 1)) {
                (b' ' | b'\t' | 0x0b | 0x0c, _) => at = spaces_end(bytes, at + 1),
                (b'\n' | b'\r', _) if LINES => (at, gap) = (spaces_end(bytes, at + 1), Gap::Line),
                (b'/', Some(b'/')) => at += memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at),
                (b'/', Some(b'*')) => {
                    let end = comment_end(bytes, at + 2);
                    if end.is_none() {
                        self.open_comment = Some(self.span(at, at + 2));
                    }
                    at = end.unwrap_or(bytes.len());
                }
                _ => break,
            }
            gap = gap.max(Gap::Space);
        }
        (self.at, self.gap) = (at, gap);
    }

    #[inline(always)]
    fn token(&mut self, names: &mut Interner, numbers: &mut Numbers) -> Token {
        let start = self.at;
        let (kind, data, end) = scan(&self.text, start, names, numbers);
        self.at = end;
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        Token { kind, gap, painted: false, data, span: self.span(start, end) }
    }

    #[inline(always)]
    fn span(&self, start: usize, end: usize) -> Span {
        let span = Span { start: self.base + start as u32, end: self.base + end as u32 };
        if self.splices.is_empty() {
            return span;
        }
        let removed_before = |offset: usize| {
            let count = self.splices.partition_point(|&(at, _)| (at as usize) < offset);
            self.splices[..count].last().map_or(0, |&(_, removed)| removed)
        };
        Span { start: span.start + removed_before(start + 1), end: span.end + removed_before(end.max(start + 1)) }
    }
}

/// Removes each `\` that ends a line, with that line end (GLSL 4.60, Character Set and Phases of Compilation).
fn join_lines(text: &Arc<str>) -> (Arc<str>, Vec<(u32, u32)>) {
    let (mut joined, mut splices, mut copied) = (String::new(), Vec::new(), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        let length = match text.as_bytes()[at + 1..] {
            [b'\r', b'\n', ..] => 3,
            [b'\n' | b'\r', ..] => 2,
            _ => continue,
        };
        joined.push_str(&text[copied..at]);
        copied = at + length;
        splices.push((joined.len() as u32, (copied - joined.len()) as u32));
    }
    if splices.is_empty() { (text.clone(), splices) } else { ((joined + &text[copied..]).into(), splices) }
}

/// Just past the first `*/` from `start` on.
fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let rest = &bytes[start..];
    memchr::memchr_iter(b'/', rest).find(|&at| rest[..at].ends_with(b"*")).map(|at| start + at + 1)
}

/// One in each byte of a word. Runs are measured eight bytes at a time, since their lengths cannot be predicted.
const EACH: u64 = u64::MAX / 255;

/// Passes up to eight spaces.
#[inline(always)]
fn spaces_end(bytes: &[u8], start: usize) -> usize {
    start + (eight_bytes(bytes, start) ^ (EACH * u64::from(b' '))).trailing_zeros() as usize / 8
}

/// Passes letters, digits and underscores.
#[inline(always)]
fn word_end(bytes: &[u8], mut at: usize) -> usize {
    // Sets the top bit of each byte that is in the range, given bytes without it.
    let within = |low7: u64, first: u8, last: u8| {
        (low7 + EACH * u64::from(0x80 - first)) & !(low7 + EACH * u64::from(0x7f - last))
    };
    loop {
        let chunk = eight_bytes(bytes, at);
        let low7 = chunk & (EACH * 0x7f);
        let in_word = within(low7 | (EACH * 0x20), b'a', b'z') | within(low7, b'0', b'9') | within(low7, b'_', b'_');
        let length = ((!in_word | chunk) & (EACH * 0x80)).trailing_zeros() as usize / 8;
        at += length;
        if length < 8 {
            return at;
        }
    }
}

/// The token that each character makes on its own, or [`Kind::Invalid`].
static ALONE: [Kind; 256] = {
    use BinaryOp::*;
    let (mut table, mut byte) = ([Kind::Invalid; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'(' => Kind::LeftParen,
            b')' => Kind::RightParen,
            b'[' => Kind::LeftBracket,
            b']' => Kind::RightBracket,
            b'{' => Kind::LeftBrace,
            b'}' => Kind::RightBrace,
            b'.' => Kind::Dot,
            b',' => Kind::Comma,
            b';' => Kind::Semicolon,
            b':' => Kind::Colon,
            b'?' => Kind::Question,
            b'~' => Kind::Tilde,
            b'!' => Kind::Not,
            b'#' => Kind::Hash,
            b'=' => Kind::Assign(None),
            b'*' => Kind::Binary(Multiply),
            b'/' => Kind::Binary(Divide),
            b'%' => Kind::Binary(Remainder),
            b'+' => Kind::Binary(Add),
            b'-' => Kind::Binary(Subtract),
            b'&' => Kind::Binary(BitAnd),
            b'|' => Kind::Binary(BitOr),
            b'^' => Kind::Binary(BitXor),
            b'<' => Kind::Binary(Less),
            b'>' => Kind::Binary(Greater),
            _ => Kind::Invalid,
        };
        byte += 1;
    }
    table
};

/// The kind, the data and the end of the token at `start`.
///
/// The next token cannot be predicted, so this branches only three ways, and reads punctuation from a table.
#[inline(always)]
pub(crate) fn scan(text: &str, start: usize, names: &mut Interner, numbers: &mut Numbers) -> (Kind, u32, usize) {
    let bytes = text.as_bytes();
    let [first, second, third, ..] = eight_bytes(bytes, start).to_le_bytes();
    if (first | 0x20).is_ascii_lowercase() | (first == b'_') {
        let end = word_end(bytes, start);
        return (Kind::Ident, names.intern_part(text, start..end).0, end);
    }
    if (if first == b'.' { second } else { first }).is_ascii_digit() {
        // Letters that follow belong to the token, as hexadecimal digits, a suffix or a mistake.
        let end = word_end(bytes, number::decimal_end(bytes, start));
        return (Kind::Number, numbers.add(&text[start..end]), end);
    }
    let alone = ALONE[usize::from(first)];
    if matches!(alone, Kind::Invalid) {
        return scan_rare(text, start, names);
    }
    let (kind, length) = if (second == b'=') | (second == first) { longest(alone, second, third) } else { (alone, 1) };
    (kind, 0, start + length)
}

/// The longest token that begins as `alone`, and its length. `second` is `=` or repeats the first character.
#[inline(never)]
fn longest(alone: Kind, second: u8, third: u8) -> (Kind, usize) {
    use BinaryOp::*;
    let kind = match (alone, second, third) {
        (Kind::Binary(Less), b'<', b'=') => return (Kind::Assign(Some(ShiftLeft)), 3),
        (Kind::Binary(Greater), b'>', b'=') => return (Kind::Assign(Some(ShiftRight)), 3),
        (Kind::Binary(Less), b'=', _) => Kind::Binary(LessEqual),
        (Kind::Binary(Greater), b'=', _) => Kind::Binary(GreaterEqual),
        (Kind::Binary(op), b'=', _) => Kind::Assign(Some(op)),
        (Kind::Assign(None), ..) => Kind::Binary(Equal),
        (Kind::Not, b'=', _) => Kind::Binary(NotEqual),
        (Kind::Binary(Add), ..) => Kind::Increment,
        (Kind::Binary(Subtract), ..) => Kind::Decrement,
        (Kind::Binary(BitAnd), ..) => Kind::Binary(And),
        (Kind::Binary(BitOr), ..) => Kind::Binary(Or),
        (Kind::Binary(BitXor), ..) => Kind::Binary(Xor),
        (Kind::Binary(Less), ..) => Kind::Binary(ShiftLeft),
        (Kind::Binary(Greater), ..) => Kind::Binary(ShiftRight),
        (Kind::Hash, b'#', _) => Kind::Paste,
        _ => return (alone, 1),
    };
    (kind, 2)
}

/// The end, a string, or a character that GLSL does not have.
#[cold]
fn scan_rare(text: &str, start: usize, names: &mut Interner) -> (Kind, u32, usize) {
    let mut characters = text[start..].char_indices();
    let Some((_, first)) = characters.next() else { return (Kind::End, 0, start) };
    while first == '"'
        && let Some((at, character)) = characters.next()
    {
        match character {
            '"' => return (Kind::String, names.intern(&text[start + 1..start + at]).0, start + at + 1),
            '\\' if text[start + at..].starts_with("\\\"") || text[start + at..].starts_with("\\\\") => {
                characters.next();
            }
            '\n' | '\r' => break,
            _ => {}
        }
    }
    if first == '"' {
        // Taking the whole line keeps a run of stray quotes from being scanned again and again.
        return (Kind::Invalid, first.into(), text[start..].find(['\n', '\r']).map_or(text.len(), |at| start + at));
    }
    (Kind::Invalid, first.into(), start + first.len_utf8())
}
