//! Interned names.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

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
    entries: Vec<Entry>,
    table: HashTable<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    start: u32,
    end: u32,
    symbol: Symbol,
}

impl Entry {
    fn bytes(self, text: &str) -> &[u8] {
        &text.as_bytes()[self.start as usize..self.end as usize]
    }
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| self.insert(name))
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<Symbol> {
        let name = name.as_bytes();
        self.table.find(hash(name), |entry| entry.bytes(&self.text) == name).map(|entry| entry.symbol)
    }

    fn insert(&mut self, name: &str) -> Symbol {
        if self.entries.is_empty() {
            // Enough for most shaders, which then never rehash.
            self.table = HashTable::with_capacity(256);
            self.entries.reserve(256);
            self.text.reserve(2048);
        }
        let start = self.text.len() as u32;
        self.text.push_str(name);
        let entry = Entry { start, end: self.text.len() as u32, symbol: Symbol(self.entries.len() as u32) };
        self.entries.push(entry);
        self.table.insert_unique(hash(name.as_bytes()), entry, |entry| hash(entry.bytes(&self.text)));
        entry.symbol
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        let entry = self.entries[symbol.index()];
        &self.text[entry.start as usize..entry.end as usize]
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish()
}
