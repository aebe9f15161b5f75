//! Reading one line of a script.

use std::str::FromStr;

use super::Outcome;

/// What is left of a line. Spaces, commas and parentheses all separate words, and `#` starts a comment.
#[derive(Clone, Copy)]
pub struct Words<'a>(&'a str);

/// How the numbers of a command are stored. Hexadecimal floats are bit patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Float,
    Double,
    Int,
    Uint,
}

impl Number {
    pub fn to_bytes(self, value: f64) -> Vec<u8> {
        match self {
            Number::Float => (value as f32).to_le_bytes().into(),
            Number::Double => value.to_le_bytes().into(),
            Number::Int | Number::Uint => (value as i64 as u32).to_le_bytes().into(),
        }
    }

    /// The number in the low bits.
    pub fn of_bits(self, bits: u64) -> f64 {
        match self {
            Number::Float => f32::from_bits(bits as u32).into(),
            Number::Double => f64::from_bits(bits),
            Number::Int => (bits as i32).into(),
            Number::Uint => (bits as u32).into(),
        }
    }

    pub fn size(self) -> usize {
        if self == Number::Double { 8 } else { 4 }
    }
}

pub const NUMBERS: &[(&str, Number)] =
    &[("float", Number::Float), ("double", Number::Double), ("int", Number::Int), ("uint", Number::Uint)];

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '(' | ')' | ';')
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start_matches(is_separator);
        let word;
        (word, self.0) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        Some(word).filter(|word| !word.is_empty())
    }
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self(line.split_once('#').map_or(line, |(code, _)| code))
    }

    /// Moves past `phrase` if its words come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut rest = *self;
        let found = phrase.split(' ').all(|word| rest.next() == Some(word));
        if found {
            *self = rest;
        }
        found
    }

    pub fn is_empty(mut self) -> bool {
        self.next().is_none()
    }

    pub fn word(&mut self, what: &str) -> Outcome<&'a str> {
        self.next().ok_or_else(|| format!("{what} is missing").into())
    }

    /// One of a table's names, in any case and with or without `GL_`.
    pub fn choice<T: Copy>(&mut self, table: &[(&str, T)]) -> Outcome<T> {
        let word = self.next().unwrap_or_default();
        let found = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.strip_prefix("GL_").unwrap_or(word)));
        let names = || table.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        found.map(|&(_, value)| value).ok_or_else(|| format!("expected one of {}, but found `{word}`", names()).into())
    }

    /// Like [`Words::choice`], but stays put if the next word is not in the table.
    pub fn optional<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let mut rest = *self;
        rest.choice(table).ok().inspect(|_| *self = rest)
    }

    pub fn number(&mut self, kind: Number) -> Outcome<f64> {
        let word = self.word("a number")?;
        let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
        let value = match (digits.strip_prefix("0x").or(digits.strip_prefix("0X")), kind) {
            (Some(hex), _) => {
                u64::from_str_radix(hex, 16).ok().map(|bits| kind.of_bits(bits.wrapping_mul(sign as u64)))
            }
            (None, Number::Float) => prefix::<f32>(word).map(f64::from),
            (None, Number::Double) => prefix(word),
            (None, Number::Int | Number::Uint) => prefix::<i64>(word).map(|value| kind.of_bits(value as u64)),
        };
        value.ok_or_else(|| format!("expected a number, but found `{word}`").into())
    }

    pub fn numbers(&mut self, kind: Number, count: usize) -> Outcome<Vec<f64>> {
        (0..count).map(|_| self.number(kind)).collect()
    }

    pub fn floats<const N: usize>(&mut self) -> Outcome<[f32; N]> {
        let values = self.numbers(Number::Float, N)?;
        Ok(std::array::from_fn(|i| values[i] as f32))
    }

    pub fn color(&mut self) -> Outcome<[f64; 4]> {
        Ok(self.floats()?.map(f64::from))
    }

    pub fn uints<const N: usize>(&mut self) -> Outcome<[u32; N]> {
        let values = self.numbers(Number::Int, N)?;
        match values.iter().find(|&&value| value < 0.0) {
            Some(value) => Err(format!("expected a number from 0 to {}, but found {value}", i32::MAX).into()),
            None => Ok(std::array::from_fn(|i| values[i] as u32)),
        }
    }

    pub fn uint(&mut self) -> Outcome<u32> {
        Ok(self.uints::<1>()?[0])
    }
}

/// Reads a number and ignores a short suffix, as C does with `1.0f`, `2u` or the fraction of an integer.
fn prefix<T: FromStr>(word: &str) -> Option<T> {
    let whole = || word.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    let bare = || word.trim_end_matches(['f', 'F', 'l', 'L', 'u', 'U']);
    word.parse().ok().or_else(|| bare().parse().ok()).or_else(|| whole()?.0.parse().ok())
}
