//! Adds the code that logs. An entry is the number of its note, the number of its run, and the note's values.

use crate::Invocation;
use crate::shader::{has_effects, start_of, values_of};
use glisk_ir::{Access, Builder, Copier, Function, Memory, Mode, Note, Noted, Pass, Region, Shape, Stmt};
use glisk_ops::{Kind, Num};
use glisk_sema::{AtomicOp, Vote};
use glisk_syntax::Stage;

/// The words that count the entries' words and the runs, and the first word of the entries.
pub const LENGTH: u32 = 0;
const RUNS: u32 = 1;
pub const ENTRIES: u32 = 2;
/// The most scalars that are logged of one value.
const MAX_SCALARS: usize = 64;
pub const MAX_ENTRY: u32 = 2 + 2 * MAX_SCALARS as u32;

/// Gives the new kernel, the notes that entries refer to, and whether it skips the other invocations.
pub fn trace(
    kernel: &Function,
    slot: u32,
    target: Invocation,
    mut skips_others: bool,
    is_recorded: &dyn Fn(&Note) -> bool,
) -> (Function, Vec<Note>, bool) {
    let (b, mut notes) = (Builder::rewriting(kernel, Mode::Verbatim), Vec::new());
    let (copier, log) = (Copier::keeping(kernel, &b, is_recorded), b.buffer(slot, Access::Shared));
    let (is_traced, run) = (b.bool(false), b.uint(0));
    Trace { copier, log, target, skips_others: &mut skips_others, is_recorded, notes: &mut notes, is_traced, run }
        .run();
    (b.finish(), notes, skips_others)
}

struct Trace<'a> {
    copier: Copier<'a>,
    log: Memory,
    target: Invocation,
    skips_others: &'a mut bool,
    is_recorded: &'a dyn Fn(&Note) -> bool,
    notes: &'a mut Vec<Note>,
    is_traced: Num<'a>,
    run: Num<'a>,
}

impl<'a> Pass<'a> for Trace<'a> {
    fn copier(&mut self) -> &mut Copier<'a> {
        &mut self.copier
    }

    fn region(&mut self, region: &'a Region, _: &'a [Stmt]) {
        self.copier.open(region);
        let Some(start) = start_of(region) else { return self.copy_region(region) };
        let (b, values, is_fragment) =
            (self.copier.b, values_of(&self.copier, start), self.target.stage == Stage::Fragment);
        let parts = values[1..].iter().zip(self.target.id).take(if is_fragment { 2 } else { 3 });
        self.is_traced = parts.fold(values[0], |all, (part, wanted)| all & part.eq(wanted));
        self.run = b.atomic(self.is_traced, AtomicOp::Add, self.log, b.uint(RUNS), &[b.uint(1)]);
        *self.skips_others &= !has_effects(self.copier.source, region);
        let runs = if *self.skips_others { b.vote(Vote::Any, self.is_traced) } else { b.bool(true) };
        b.when(runs, || self.copy_region(region));
        self.copier.merge(region);
    }

    fn note(&mut self, note: &'a Note) {
        if !(self.is_recorded)(note) || (note.values.is_empty() && note.what != Noted::Discard) {
            return;
        }
        let (b, mut note) = (self.copier.b, note.clone());
        note.values.truncate(MAX_SCALARS);
        let values = [vec![b.uint(self.notes.len() as u32), self.run], values_of(&self.copier, &note)].concat();
        let size = |value: &Num| 1 + u32::from(value.kind().is_wide());
        self.notes.push(note);
        b.when(self.is_traced, || {
            // Once the log is full, its length must not wrap.
            let has_room = b.load(self.log, Shape::Lane, Kind::Uint, b.uint(LENGTH)).lt(b.length(self.log));
            let words = b.uint(values.iter().map(size).sum());
            let start = b.atomic(has_room, AtomicOp::Add, self.log, b.uint(LENGTH), &[words]);
            values.iter().fold(start + ENTRIES, |at, value| {
                b.store_if(has_room, self.log, at, *value);
                at + size(value)
            });
        });
    }
}
