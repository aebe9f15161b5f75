//! Interned names.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An interned name. [`Sources::name`](crate::Sources::name) gives its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    /// A dense number below [`Sources::symbol_count`](crate::Sources::symbol_count), for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All names, end to end in one string.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    text: String,
    ranges: Vec<Range<u32>>,
    table: HashTable<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u64,
    len: u32,
    symbol: Symbol,
}

impl Interner {
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.intern_part(name, 0..name.len())
    }

    /// Interns `text[part]`. Having the text around it lets a short name be read with one load.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, part: Range<usize>) -> Symbol {
        let key = key(text.as_bytes(), part.clone());
        self.find_key(key, &text.as_bytes()[part.clone()]).unwrap_or_else(|| self.insert(key, &text[part]))
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_key(key(name.as_bytes(), 0..name.len()), name.as_bytes())
    }

    #[inline(always)]
    fn find_key(&self, key: u64, name: &[u8]) -> Option<Symbol> {
        let matches = |entry: &Entry| {
            (entry.key, entry.len as usize) == (key, name.len())
                && (name.len() <= 8 || self.name(entry.symbol).as_bytes() == name)
        };
        self.table.find(spread(key), matches).map(|entry| entry.symbol)
    }

    #[inline(never)]
    fn insert(&mut self, key: u64, name: &str) -> Symbol {
        if self.ranges.is_empty() {
            // Enough for most shaders, which then never rehash.
            self.table = HashTable::with_capacity(256);
            self.ranges.reserve(256);
            self.text.reserve(2048);
        }
        let entry = Entry { key, len: name.len() as u32, symbol: Symbol(self.ranges.len() as u32) };
        self.ranges.push(self.text.len() as u32..self.text.len() as u32 + entry.len);
        self.text.push_str(name);
        self.table.insert_unique(spread(key), entry, |entry| spread(entry.key));
        entry.symbol
    }

    #[inline]
    pub fn name(&self, symbol: Symbol) -> &str {
        let range = &self.ranges[symbol.index()];
        &self.text[range.start as usize..range.end as usize]
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }
}

/// The bytes themselves if there are at most eight, and otherwise their hash.
#[inline(always)]
fn key(bytes: &[u8], part: Range<usize>) -> u64 {
    if part.len() <= 8 {
        return eight_bytes(bytes, part.start) & !u64::MAX.unbounded_shl(8 * part.len() as u32);
    }
    FxBuildHasher.hash_one(&bytes[part])
}

/// Mixes a key so that both its high and its low bits depend on every byte.
#[inline(always)]
fn spread(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// The bytes from `start` on, the first in the lowest bits, with zeroes past the end.
#[inline(always)]
pub(crate) fn eight_bytes(bytes: &[u8], start: usize) -> u64 {
    match bytes[start..].first_chunk() {
        Some(&chunk) => u64::from_le_bytes(chunk),
        None => bytes[start..].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}
