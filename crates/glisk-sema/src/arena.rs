//! Arenas, and the typed 32-bit handles that point into them.

use std::ops::{Index, IndexMut};

pub use glisk_syntax::ast::{Id, List};

/// The `len` items of `list` from `offset` on.
pub(crate) fn part<T>(list: List<T>, offset: usize, len: usize) -> List<T> {
    let start = list.range().start + offset;
    List::new(start..start + len)
}

/// The same items, after their arena was appended to one with `count` items.
pub(crate) fn shifted<T>(list: List<T>, count: usize) -> List<T> {
    part(list, count, list.len())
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
        List::new(start..self.0.len())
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
        &self.0[list.range()]
    }
}
