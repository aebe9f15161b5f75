//! Data races, unwritten shared memory and barriers that only some invocations come to.
//!
//! A table remembers the last write and the last read of each word. Workgroups run one at a time, so it needs no lock.
//! Words of buffers share entries when the table is full, which can hide a race but never invents one.

use super::domain::Check;
use super::problem::Problem;
use glisk_ir::{Builder, Memory, Shape, Site, Touch, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::AtomicOp;

/// The entries for shared memory, for buffers, and for the counts of arrivals at barriers.
const SHARED: u32 = 1 << 16;
const BUFFERS: u32 = 1 << 20;
const BARRIERS: u32 = 1 << 12;
/// An entry is the last write and the last read: each the word, the workgroup, the invocation, the epoch and the site.
const ACCESS: u32 = 5;
/// The first word is the number of the pass, so that nothing has to be cleared.
pub const WORDS: u32 = 1 + BARRIERS + (SHARED + BUFFERS) * 2 * ACCESS;

/// Writes the code for one invocation.
pub struct Races<'a> {
    b: &'a Builder,
    buffer: Memory,
    start: u32,
    group_size: u32,
    pass: Num<'a>,
    group: Num<'a>,
    invocation: Num<'a>,
    /// How many barriers the invocation has passed.
    epoch: Var<'a>,
}

/// A word that is touched.
pub struct Word<'a> {
    pub is_shared: bool,
    /// Which buffer it is in.
    pub buffer: Num<'a>,
    pub index: Num<'a>,
}

impl<'a> Races<'a> {
    /// The table is from `start` on.
    pub fn new(b: &'a Builder, buffer: Memory, start: u32, id: [Num<'a>; 3], size: [u32; 3]) -> Self {
        let number = |[x, y, z]: [Num<'a>; 3]| x + y * 0x9e37_79b1u32 + z * 0x85eb_ca77u32;
        let (pass, group) =
            (b.load(buffer, Shape::Lane, Kind::Uint, b.uint(start)), number([0, 1, 2].map(|i| id[i] / size[i])));
        let (invocation, epoch) = (number(id), b.var(b.uint(0)));
        Races { b, buffer, start, group_size: size.iter().product(), pass, group, invocation, epoch }
    }

    pub fn touch(&self, word: &Word<'a>, touch: Touch, happens: Num<'a>, site: Site) -> Vec<Check<'a>> {
        let b = self.b;
        let entry =
            if word.is_shared { word.index % SHARED } else { (word.index + word.buffer * 0x5_3d77) % BUFFERS + SHARED };
        let [write, read] = [0, ACCESS].map(|part| entry * (2 * ACCESS) + (self.start + 1 + BARRIERS + part));
        let name = word.index + word.buffer * 0x9e37_79b1u32 + self.pass * 0xc2b2_ae3du32;
        let own = [name, self.group, self.invocation, self.epoch.get(), b.uint(site.index() as u32)];
        // Lanes exchange in turn, so each sees all of the one before.
        let replace = |at: Num<'a>| {
            [0, 1, 2, 3, 4].map(|i| b.atomic(happens, AtomicOp::Exchange, self.buffer, at + i, &[own[i as usize]]))
        };
        let look = |at: Num<'a>| [0, 1, 2, 3, 4].map(|i| b.load(self.buffer, Shape::Lane, Kind::Uint, at + i));
        let is_same_word =
            |other: [Num<'a>; 5]| other[0].eq(name) & (other[1].eq(self.group) | b.bool(!word.is_shared));
        let race = |other @ [_, group, invocation, epoch, site]: [Num<'a>; 5]| {
            let is_unordered = invocation.ne(self.invocation) & (group.ne(self.group) | epoch.eq(own[3]));
            (happens & is_same_word(other) & is_unordered, vec![site])
        };
        if touch == Touch::Write {
            return vec![Check { problem: Problem::Race, cases: vec![race(replace(write)), race(look(read))] }];
        }
        let last_write = look(write);
        if touch == Touch::Read {
            replace(read);
        }
        let is_unwritten = happens & b.bool(word.is_shared) & !is_same_word(last_write);
        vec![
            Check { problem: Problem::Race, cases: vec![race(last_write)] },
            Check::new(Problem::UnwrittenShared, is_unwritten, &[]),
        ]
    }

    /// Writes a barrier, which is the shader's `number`th. A batch is at most one barrier ahead, so two counts serve.
    pub fn barrier(&self, number: u32) -> Check<'a> {
        let b = self.b;
        let count = (self.epoch.get() & 1) + (self.start + 1 + 2 * number % BARRIERS);
        b.atomic(b.bool(true), AtomicOp::Add, self.buffer, count, &[b.uint(1)]);
        b.barrier();
        self.epoch.set(self.epoch.get() + 1);
        Check::new(Problem::Barrier, (b.load(self.buffer, Shape::Lane, Kind::Uint, count) % self.group_size).ne(0), &[])
    }
}
