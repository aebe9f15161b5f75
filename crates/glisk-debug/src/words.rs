//! The buffer that a probe shares with its code.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(Clone)]
pub struct Words(pub Arc<Box<[AtomicU32]>>);

impl Words {
    /// Pages that are never touched cost nothing.
    pub fn zeroed(len: u32) -> Self {
        Words(Arc::new(bytemuck::zeroed_slice_box(len as usize)))
    }

    /// Zero beyond the end, as for the code.
    pub fn get(&self, index: u32) -> u32 {
        self.0.get(index as usize).map_or(0, |word| word.load(Relaxed))
    }

    pub fn set(&self, index: u32, word: u32) {
        self.0[index as usize].store(word, Relaxed);
    }

    pub fn array<const N: usize>(&self, first: u32) -> [u32; N] {
        std::array::from_fn(|i| self.get(first + i as u32))
    }
}

impl std::fmt::Debug for Words {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "[{} words]", self.0.len())
    }
}
