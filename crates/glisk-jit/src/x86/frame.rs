//! Where things are in a batch's frame, in bytes. Generated code uses no stack, so it can return and be resumed.
//!
//! After the fixed part come a [`Descriptor`] for each memory in use, then the local arrays, then the spill slots.

/// The fuel that is left, while the code is not running.
pub const FUEL: u32 = 0;
/// Not zero if a loop has refilled the fuel.
pub const REFILLED: u32 = 4;
/// The most words that one check covers.
pub const MAX_SPAN: u32 = 128;
/// That many zeros, which loads read in place of what is out of range.
pub const ZEROS: u32 = 64;
/// That many words that stores write in place of what is out of range.
pub const SINK: u32 = ZEROS + 4 * MAX_SPAN;
/// Pointers to `ZEROS` and to `SINK`.
pub const ZEROS_POINTER: u32 = 8;
pub const SINK_POINTER: u32 = 16;
/// The registers, 64 bytes each, while the watchdog is asked for fuel.
pub const SAVED: u32 = SINK + 4 * MAX_SPAN;
/// The end of the fixed part.
pub const DESCRIPTORS: u32 = SAVED + 40 * 64;

/// The offset of what describes one memory.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor(pub u32);

impl Descriptor {
    pub const SIZE: u32 = 192;

    /// The address of its first word.
    pub fn pointer(self) -> u32 {
        self.0
    }

    /// How many words it has, in 64 bits.
    pub fn length(self) -> u32 {
        self.0 + 8
    }

    /// A vector of how many indices are in range for an access to one word, or to two.
    pub fn limit(self, is_pair: bool) -> u32 {
        self.0 + if is_pair { 128 } else { 64 }
    }
}
