//! Arenas, and the typed 32-bit handles that point into them.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// Names one item of an [`Arena`].
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// The handle of the item at `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// The item's position in its arena, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names consecutive items of an [`Arena`]. Indexing the arena with it gives a slice.
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    /// The list with no items.
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    /// How many items there are.
    pub const fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are no items.
    pub const fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The `len` items from `offset` on.
    pub(crate) const fn part(self, offset: usize, len: usize) -> Self {
        Self { start: self.start + offset as u32, len: len as u32, item: PhantomData }
    }

    /// The same items, after their arena was appended to one with `count` items.
    pub(crate) const fn shifted(self, count: usize) -> Self {
        self.part(count, self.len())
    }
}

/// Items of one type, in the order they were added.
#[derive(Clone, Debug)]
pub struct Arena<T>(Vec<T>);

impl<T> Arena<T> {
    /// Adds one item.
    pub fn add(&mut self, item: T) -> Id<T> {
        self.0.push(item);
        Id::new(self.0.len() - 1)
    }

    /// Adds consecutive items.
    pub fn add_list(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.0.len();
        self.0.extend(items);
        List { start: start as u32, len: (self.0.len() - start) as u32, item: PhantomData }
    }

    /// Makes room for `count` more items.
    pub fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every item with its handle.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, item)| (Id::new(index), item))
    }

    /// Every handle.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + use<T> {
        (0..self.0.len()).map(Id::new)
    }

    /// Every item.
    pub fn items(&self) -> &[T] {
        &self.0
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.start as usize..][..list.len()]
    }
}

// Deriving these would demand the same traits of `T`.
impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
impl<T> std::fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "#{}", self.0)
    }
}
impl<T> Copy for List<T> {}
impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> std::fmt::Debug for List<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "#{}..#{}", self.start, self.start + self.len)
    }
}
