//! Buffers, for uniform blocks, storage blocks and atomic counters.

use std::ops::Range;

use super::Words;
use crate::{Error, Result};

/// A block of memory with a fixed size. A clone refers to the same memory.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub(crate) words: Words,
    size: usize,
}

impl Buffer {
    /// A buffer of `size` zero bytes.
    pub fn zeroed(size: usize) -> Result<Self> {
        Ok(Self { words: Words::zeroed(size.div_ceil(4) as u64, "this buffer")?, size })
    }

    /// A buffer that starts as a copy of `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let buffer = Self::zeroed(bytes.len())?;
        buffer.write(0, bytes)?;
        Ok(buffer)
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Overwrites the bytes that start at `offset`, a multiple of 4.
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        let start = self.first_word(offset, bytes.len())?;
        let (whole, rest) = bytes.as_chunks::<4>();
        self.words.write(start, whole.iter().map(|&word| u32::from_le_bytes(word)));
        if !rest.is_empty() {
            let mut last = self.words.get(start + whole.len()).to_le_bytes();
            last[..rest.len()].copy_from_slice(rest);
            self.words.set(start + whole.len(), u32::from_le_bytes(last));
        }
        Ok(())
    }

    /// Copies out `size` bytes that start at `offset`, a multiple of 4.
    pub fn read(&self, offset: usize, size: usize) -> Result<Vec<u8>> {
        let start = self.first_word(offset, size)?;
        Ok(self.bytes(start, size))
    }

    /// Copies out the whole buffer.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes(0, self.size)
    }

    /// The part of this buffer to bind to a block. It is checked when a shader uses it.
    pub fn range(&self, bytes: Range<usize>) -> BufferRange {
        BufferRange { buffer: self.clone(), offset: bytes.start, size: bytes.len() }
    }

    fn bytes(&self, first_word: usize, size: usize) -> Vec<u8> {
        let words: Vec<_> = self.words.read(first_word, size.div_ceil(4)).map(u32::to_le_bytes).collect();
        let mut bytes = words.into_flattened();
        bytes.truncate(size);
        bytes
    }

    /// Checks a range of bytes, and gives the index of its first word.
    pub(crate) fn first_word(&self, offset: usize, size: usize) -> Result<usize> {
        if !offset.is_multiple_of(4) {
            return Err(Error::Invalid(format!("the offset {offset} is not a multiple of 4")));
        }
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            let message = format!("{size} bytes at offset {offset} do not fit in a buffer of {} bytes", self.size);
            return Err(Error::Invalid(message));
        }
        Ok(offset / 4)
    }
}

/// A buffer, or a part of one, on a binding point.
#[derive(Clone, Debug)]
pub struct BufferRange {
    /// The memory.
    pub buffer: Buffer,
    /// Where the range starts, in bytes: a multiple of [`BufferRange::ALIGNMENT`].
    pub offset: usize,
    /// The length of the range in bytes.
    pub size: usize,
}

impl BufferRange {
    /// What the offset of a uniform or storage block's range must be a multiple of.
    pub const ALIGNMENT: usize = 16;
}

impl From<&Buffer> for BufferRange {
    fn from(buffer: &Buffer) -> Self {
        buffer.range(0..buffer.size)
    }
}
