//! Splits a file's text into words and comments. Unlike the tree, it sees macro bodies and every side of an `#if`.

use std::ops::Range;

use memchr::{memchr2, memmem};

/// A piece of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    /// A name, a keyword or a number.
    Word,
    Comment,
    /// One byte that is neither of those, nor white space.
    Mark,
}

pub fn pieces(text: &str) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| byte.is_ascii_graphic())?;
        let rest = &bytes[start..];
        let (piece, length) = match rest {
            [b'/', b'/', ..] => (Piece::Comment, memchr2(b'\n', b'\r', rest)),
            [b'/', b'*', inside @ ..] => (Piece::Comment, memmem::find(inside, b"*/").map(|end| end + 4)),
            [first, ..] if in_word(first) => (Piece::Word, rest.iter().position(|byte| !in_word(byte))),
            _ => (Piece::Mark, Some(1)),
        };
        at = start + length.unwrap_or(rest.len());
        Some((piece, start..at))
    })
}
