//! Shared storage of 32-bit words.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::{Error, Result};

/// Words that any number of threads and handles may touch at once. Shaders are free to race on them, so they are
/// atomics; a draw or dispatch joins its threads before it returns, so relaxed accesses are enough.
#[derive(Clone, Default)]
pub(crate) struct Words(Arc<Box<[AtomicU32]>>);

impl Words {
    /// 4 GiB, which keeps every index well inside a shader's `int`.
    const MAX_LEN: u64 = 1 << 30;

    /// Allocates zeroes. Pages that are never touched cost nothing.
    pub fn zeroed(len: u64, what: &str) -> Result<Self> {
        let words = (len <= Self::MAX_LEN).then(|| bytemuck::try_zeroed_slice_box(len as usize).ok()).flatten();
        let words =
            words.ok_or_else(|| Error::Limit(format!("{what} would take {} MiB, which is too much", len >> 18)))?;
        Ok(Self(Arc::new(words)))
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        self[index].load(Relaxed)
    }

    #[inline]
    pub fn set(&self, index: usize, word: u32) {
        self[index].store(word, Relaxed);
    }

    pub fn read(&self, start: usize, len: usize) -> impl Iterator<Item = u32> {
        self[start..start + len].iter().map(|word| word.load(Relaxed))
    }

    pub fn write(&self, start: usize, words: impl IntoIterator<Item = u32>) {
        for (slot, word) in self[start..].iter().zip(words) {
            slot.store(word, Relaxed);
        }
    }
}

impl Deref for Words {
    type Target = [AtomicU32];

    #[inline]
    fn deref(&self) -> &[AtomicU32] {
        &self.0
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{} words]", self.len())
    }
}

impl From<Vec<u32>> for Words {
    fn from(words: Vec<u32>) -> Self {
        Self(Arc::new(words.into_iter().map(AtomicU32::new).collect()))
    }
}
