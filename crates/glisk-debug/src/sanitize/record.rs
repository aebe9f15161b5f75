//! How findings get from the code to the host.
//!
//! An invocation lists its events in a local array, one for each place in the source. When it ends it adds them to the
//! shared tallies, and logs each that is a better example than any before.

use super::problem::Problem;
use crate::words::Words;
use glisk_ir::{Builder, Function, Memory, Shape, Site};
use glisk_ops::{Kind, Num};
use glisk_sema::AtomicOp;
use rustc_hash::FxHashMap;

/// What stands for an operand that is not there. It is a NaN that no arithmetic makes.
const ABSENT: u32 = 0xffc0_ab5e;
const OPERANDS: u32 = 4;
/// The most places that one invocation can report.
const MAX_EVENTS: u32 = 48;
/// An event is its code and its operands.
const EVENT: u32 = 1 + OPERANDS;
/// An example is its rank, its invocation and its event.
const EXAMPLE: u32 = 4 + EVENT;
const MAX_EXAMPLES: u32 = 1 << 16;
/// A tally is how many invocations were hit, how many of those passed it to an output, the best rank, and where steps
/// are counted, how many came before.
const TALLY: u32 = 4;

/// A problem at a site, as a word that is never zero.
pub fn code(problem: Problem, site: Site) -> u32 {
    (site.index() as u32) << 6 | (problem as u32 + 1)
}

pub fn is_of(code: Num, problem: Problem) -> Num {
    (code & 63).eq(problem as u32 + 1)
}

/// Where things are in the probe's buffer. Word 0 counts the examples.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The place in the source of each site.
    places: std::sync::Arc<[u32]>,
    place_count: u32,
    /// The size of the picture whose pixels are marked.
    picture: [u32; 2],
}

/// What the code found at one place.
pub struct Tally {
    pub problem: Problem,
    pub site: usize,
    pub hits: u32,
    pub reached: u32,
    pub steps_before: u32,
    pub id: [u32; 3],
    pub operands: Vec<u32>,
}

impl Layout {
    pub fn new(kernel: &Function, picture: [u32; 2]) -> Self {
        let mut numbers = FxHashMap::default();
        let place = |origin: &glisk_ir::Origin| {
            let next = numbers.len() as u32;
            *numbers.entry(origin.span).or_insert(next)
        };
        Layout { places: kernel.origins().iter().map(place).collect(), place_count: numbers.len() as u32, picture }
    }

    fn examples(&self) -> u32 {
        1 + TALLY * self.place_count
    }

    fn marks(&self) -> u32 {
        self.examples() + EXAMPLE * MAX_EXAMPLES
    }

    /// The first word that recording does not use.
    pub fn end(&self) -> u32 {
        self.marks() + self.picture[0] * self.picture[1]
    }

    /// The examples can stay, since their count goes.
    pub fn clear(&self, words: &Words) {
        (0..self.examples()).chain(self.marks()..self.end()).for_each(|index| words.set(index, 0));
    }

    pub fn is_marked(&self, words: &Words, pixel: u32) -> bool {
        self.marks() + pixel < self.end() && words.get(self.marks() + pixel) != 0
    }

    pub fn tallies(&self, words: &Words) -> Vec<Tally> {
        let mut examples: Vec<[u32; EXAMPLE as usize]> =
            (0..words.get(0).min(MAX_EXAMPLES)).map(|i| words.array(self.examples() + i * EXAMPLE)).collect();
        let place = |example: &[u32]| self.places[example[4] as usize >> 6];
        examples.sort_by_key(|example| (place(example), !example[0]));
        examples.dedup_by_key(|example| place(example));
        let tally = |example @ [_, x, y, z, code, operands @ ..]: [u32; EXAMPLE as usize]| {
            let [hits, reached, _, steps_before] = words.array(1 + TALLY * place(&example));
            let operands = operands.into_iter().filter(|&word| word != ABSENT).collect();
            Tally {
                problem: Problem::ALL[code as usize % 64 - 1],
                site: code as usize >> 6,
                hits,
                reached,
                steps_before,
                id: [x, y, z],
                operands,
            }
        };
        examples.into_iter().map(tally).collect()
    }
}

/// Writes the code that records.
pub struct Recorder<'a> {
    b: &'a Builder,
    layout: &'a Layout,
    buffer: Memory,
    places: Memory,
    /// The number of events, and then the events.
    events: Memory,
    /// Two bits for each place: whether it has an event, and whether its value has reached an output.
    flags: Memory,
    /// How many steps the invocation has taken, where those are counted.
    pub steps: Option<glisk_ir::Var<'a>>,
}

impl<'a> Recorder<'a> {
    pub fn new(b: &'a Builder, layout: &'a Layout, buffer: Memory) -> Self {
        let (events, flags) = (b.local(1 + EVENT * MAX_EVENTS), b.local(layout.place_count.div_ceil(16)));
        Recorder { b, layout, buffer, places: b.table(layout.places.clone()), events, flags, steps: None }
    }

    fn load(&self, memory: Memory, index: Num<'a>) -> Num<'a> {
        self.b.load(memory, Shape::Lane, Kind::Uint, index)
    }

    fn store(&self, memory: Memory, index: Num<'a>, words: &[Num<'a>]) {
        words.iter().zip(0u32..).for_each(|(&word, i)| self.b.store(memory, Shape::Lane, index + i, word));
    }

    fn place(&self, code: Num<'a>) -> Num<'a> {
        self.load(self.places, code >> 6)
    }

    /// Where a place's flags are, the word that has them, and the lower of the two.
    fn flags(&self, place: Num<'a>) -> [Num<'a>; 3] {
        [place >> 4, self.load(self.flags, place >> 4), place.like(1) << ((place & 15) << 1)]
    }

    /// Lists an event, unless its place has one.
    pub fn event(&self, code: Num<'a>, operands: impl FnOnce() -> Vec<Num<'a>>) {
        let (b, [at, flags, listed]) = (self.b, self.flags(self.place(code)));
        let count = self.load(self.events, b.uint(0));
        b.when((flags & listed).eq(0) & count.lt(MAX_EVENTS), || {
            let operands = operands().into_iter().chain(std::iter::repeat(b.uint(ABSENT)));
            let event: Vec<Num> = [code].into_iter().chain(operands).take(EVENT as usize).collect();
            self.store(self.events, count * EVENT + 1, &event);
            self.store(self.events, b.uint(0), &[count + 1]);
            self.store(self.flags, at, &[flags | listed]);
            self.steps.inspect(|steps| self.store(self.buffer, self.place(code) * TALLY + TALLY, &[steps.get()]));
        });
    }

    /// Notes that the value made at `code` has reached an output.
    pub fn reach(&self, code: Num<'a>) {
        self.event(code, Vec::new);
        let [at, flags, listed] = self.flags(self.place(code));
        self.store(self.flags, at, &[flags | (flags & listed) << 1]);
    }

    /// Hands over the events of the invocation `id`, and makes ready for the next.
    pub fn flush(&self, id: [Num<'a>; 3]) {
        let b = self.b;
        b.for_range(b.uint(0), self.load(self.events, b.uint(0)), 1, |i| {
            let event: Vec<Num> = (1..=EVENT).map(|word| self.load(self.events, i * EVENT + word)).collect();
            let place = self.place(event[0]);
            let [at, flags, listed] = self.flags(place);
            self.store(self.flags, at, &[flags & !(listed * 3)]);
            // An infinity that reaches no output may be meant.
            let reached = (flags & listed << 1).ne(0);
            b.when(reached | !is_of(event[0], Problem::NonFinite), || self.tally(place, reached, id, &event));
        });
        self.store(self.events, b.uint(0), &[b.uint(0)]);
    }

    fn tally(&self, place: Num<'a>, reached: Num<'a>, id @ [x, y, _]: [Num<'a>; 3], event: &[Num<'a>]) {
        let (b, tally, [width, height]) = (self.b, place * TALLY + 1, self.layout.picture);
        let add = |condition, index| b.atomic(condition, AtomicOp::Add, self.buffer, index, &[b.uint(1)]);
        add(b.bool(true), tally);
        add(reached, tally + 1);
        b.store_if(x.lt(width) & y.lt(height), self.buffer, y * width + x + self.layout.marks(), b.uint(1));

        // The best example is the first in reading order that reached an output, whatever the threads do.
        let rank = reached.to(Kind::Uint) << 31 | (0x7fff_ffff - ((y << 15) + x).min(0x7fff_fffe));
        let is_better = self.load(self.buffer, tally + 2).lt(rank);
        b.when(is_better & b.atomic(is_better, AtomicOp::Max, self.buffer, tally + 2, &[rank]).lt(rank), || {
            let number = add(b.bool(true), b.uint(0)).min(MAX_EXAMPLES - 1);
            self.store(self.buffer, number * EXAMPLE + self.layout.examples(), &[&[rank], &id[..], event].concat());
        });
    }
}
