//! Variables. Each knows its current value; a journal undoes a region's assignments so that they can be merged.

use super::flow::{Arrival, Kind as Region};
use super::{Builder, State};
use crate::Value;
use glisk_ops::{Kind, Num, Op, Operand};

/// A mutable scalar. It can be used until the region in which it was made ends.
#[derive(Clone, Copy)]
pub struct Var<'a> {
    builder: &'a Builder,
    index: usize,
    kind: Kind,
}

impl Builder {
    /// A new variable that holds `initial`.
    pub fn var<'a>(&'a self, initial: Num<'a>) -> Var<'a> {
        let state = &mut *self.state.borrow_mut();
        let slot = state.slot(initial.into());
        state.variables.slots.push(slot);
        Var { builder: self, index: state.variables.slots.len() - 1, kind: initial.kind() }
    }
}

impl<'a> Var<'a> {
    /// What it holds now.
    pub fn get(self) -> Num<'a> {
        self.builder.num(self.kind, self.builder.state.borrow_mut().get(self.index))
    }

    /// Gives it a new value, in the lanes that get here.
    pub fn set(self, value: impl Operand<'a>) {
        let value = value.beside(self.builder.num(self.kind, Value::NONE)).into();
        self.builder.state.borrow_mut().set(self.index, value);
    }

    /// Its type.
    pub fn kind(self) -> Kind {
        self.kind
    }
}

#[derive(Default)]
pub(super) struct Variables {
    slots: Vec<Slot>,
    /// What each variable held before a block first assigned it.
    journal: Vec<(usize, Slot)>,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    value: Value,
    /// How many loops were open at the assignment. Loops opened since then may carry another value round.
    loops: usize,
    block: u32,
}

/// The state of the variables when a region began.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    slots: usize,
    journal: usize,
}

/// The variables that were assigned since a [`Mark`], sorted.
pub(super) type Changes = Vec<(usize, Slot)>;

impl Variables {
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), journal: self.journal.len() }
    }

    pub fn changes(&self, since: Mark) -> Changes {
        let assigned = self.journal[since.journal..].iter().filter(|(index, _)| *index < since.slots);
        let mut changes: Changes = assigned.map(|&(index, _)| (index, self.slots[index])).collect();
        changes.sort_unstable_by_key(|&(index, _)| index);
        changes.dedup_by_key(|&mut (index, _)| index);
        changes
    }

    pub fn undo(&mut self, since: Mark) {
        for (index, slot) in self.journal.drain(since.journal..).rev() {
            self.slots[index] = slot;
        }
    }
}

fn find(changes: &Changes, variable: usize) -> Result<usize, usize> {
    changes.binary_search_by_key(&variable, |&(index, _)| index)
}

/// The variables that some jump has assigned, in order.
fn changed<'a>(arrivals: impl IntoIterator<Item = &'a Arrival>) -> Vec<usize> {
    let mut changed = Vec::from_iter(arrivals.into_iter().flat_map(|a| a.changes.iter().map(|&(index, _)| index)));
    changed.sort_unstable();
    changed.dedup();
    changed
}

impl State {
    fn slot(&self, value: Value) -> Slot {
        Slot { value, loops: self.loops.len(), block: self.here().block }
    }

    fn set(&mut self, variable: usize, value: Value) {
        let slot = self.slot(value);
        let old = std::mem::replace(&mut self.variables.slots[variable], slot);
        if old.block != slot.block {
            self.variables.journal.push((variable, old));
        }
    }

    /// Whether a loop assigns the variable is not known until it ends, so each loop carries all that it reads.
    fn get(&mut self, variable: usize) -> Value {
        let Slot { value, loops, .. } = self.variables.slots[variable];
        (loops..self.loops.len()).fold(value, |entry, level| self.carried(self.loops[level], variable, entry))
    }

    fn carried(&mut self, depth: usize, variable: usize, entry: Value) -> Value {
        let Region::Loop(carried) = &self.open[depth].kind else { unreachable!("`loops` lists loops") };
        if let Some(&position) = carried.positions.get(&variable) {
            return carried.values[position].merged;
        }
        let merged = self.merged(self.function[entry].width, self.home_at(depth));
        let Region::Loop(carried) = &mut self.open[depth].kind else { unreachable!("`loops` lists loops") };
        carried.positions.insert(variable, carried.values.len());
        carried.values.push(super::flow::Carried { entry, merged, next: merged });
        merged
    }

    /// Carries what the innermost loop's body has assigned round to its next turn, and out through its exits.
    pub(super) fn carry_round(&mut self) {
        let (depth, mark) = (self.open.len() - 1, self.open[self.open.len() - 1].mark);
        let changes = self.variables.changes(mark);
        self.variables.undo(mark);
        for (variable, next) in changes {
            let at_start = self.get(variable);
            let at_start = self.slot(at_start);
            let [outer @ .., this] = &mut self.open[..=depth] else { unreachable!("a loop is open") };
            let Region::Loop(carried) = &mut this.kind else { unreachable!("the innermost region is a loop") };
            carried.values[carried.positions[&variable]].next = next.value;

            // An exit that came before the assignment sees what the turn before left.
            for region in outer.iter_mut().filter(|region| variable < region.mark.slots) {
                for exit in region.arrivals.iter_mut().rev().take_while(|exit| exit.jump >= carried.first_jump) {
                    match find(&exit.changes, variable) {
                        Ok(i) if exit.changes[i].1.loops >= at_start.loops => {}
                        Ok(i) => exit.changes[i].1 = at_start,
                        Err(i) => exit.changes.insert(i, (variable, at_start)),
                    }
                }
            }
        }
    }

    /// Gives each variable the value from the first arm of an `If` where `condition` holds, and else from the second.
    pub(super) fn choose(&mut self, condition: Value, arms: [&Arrival; 2]) {
        for variable in changed(arms) {
            let [if_set, if_clear] = arms.map(|arm| self.on_arrival(arm, variable));
            let chosen = self.op(Op::Select, self.function[if_set].width.kind(), &[condition, if_set, if_clear]);
            self.set(variable, chosen);
        }
    }

    fn on_arrival(&mut self, arrival: &Arrival, variable: usize) -> Value {
        find(&arrival.changes, variable).map_or_else(|_| self.get(variable), |i| arrival.changes[i].1.value)
    }

    /// Gives each variable the value that it has after the jumps to a region that has just ended.
    pub(super) fn merge(&mut self, arrivals: &[Arrival]) -> Vec<Value> {
        let (mut merged, mut incoming) = (Vec::new(), Vec::new());
        for variable in changed(arrivals) {
            incoming.clear();
            incoming.extend(arrivals.iter().map(|arrival| self.on_arrival(arrival, variable)));
            let mut value = incoming[0];
            if incoming.iter().any(|&other| other != value) || !self.is_available(value) {
                value = self.merged(self.function[value].width, self.here());
                merged.push(value);
                for (arrival, &arg) in arrivals.iter().zip(&incoming) {
                    self.function.jumps[arrival.jump.index()].args.push(arg);
                }
            }
            self.set(variable, value);
        }
        merged
    }
}
