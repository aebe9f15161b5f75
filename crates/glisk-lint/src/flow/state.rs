//! The variables at one point of the code. A branch costs only as much as it changes.

use glisk_sema::{ExprId, VariableId};

use super::{Inputs, Value};

/// A set of a vector's components or a struct's members. Any other type is one part.
pub type Parts = u64;

/// What is known of one variable.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub value: Value,
    /// The parts that some path has written.
    pub written: Parts,
    /// Those of them that another path plainly has not.
    pub gap: Option<Gap>,
    /// Grows with each write, which tells a write from what a condition has narrowed.
    pub generation: u32,
}

impl Slot {
    pub fn new(value: Value, written: Parts) -> Slot {
        Slot { value, written, gap: None, generation: 0 }
    }

    pub fn set(&mut self, value: Value) {
        (self.value, self.generation) = (value, self.generation + 1);
    }
}

/// Parts of a variable that one known path leaves unwritten.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub parts: Parts,
    /// The condition that skips the write, or `None` for the first turn of a loop.
    pub condition: Option<ExprId>,
    /// Where that path is sure to be taken. Behind a further condition, it may have been ruled out.
    pub region: u32,
}

/// The slots that one path changed, in the order of their variables.
pub type Changes = Vec<(VariableId, Slot)>;

pub struct State {
    slots: Vec<Slot>,
    /// The earlier contents of slots, for going back to a fork.
    trail: Changes,
}

impl State {
    pub fn new(slots: Vec<Slot>) -> State {
        State { slots, trail: Vec::new() }
    }

    pub fn get(&self, variable: VariableId) -> &Slot {
        &self.slots[variable.index()]
    }

    pub fn edit(&mut self, variable: VariableId) -> &mut Slot {
        let slot = &mut self.slots[variable.index()];
        self.trail.push((variable, *slot));
        slot
    }

    /// A point to come back to.
    pub fn fork(&self) -> usize {
        self.trail.len()
    }

    /// Goes back to `fork`, and gives what had changed since.
    pub fn rewind(&mut self, fork: usize) -> Changes {
        let mut changed: Vec<_> = self.trail[fork..].iter().map(|&(variable, _)| variable).collect();
        changed.sort_unstable_by_key(|variable| variable.index());
        changed.dedup();
        let changes = changed.into_iter().map(|variable| (variable, *self.get(variable))).collect();
        self.discard(fork);
        changes
    }

    /// Goes back to `fork`.
    pub fn discard(&mut self, fork: usize) {
        self.trail.drain(fork..).rev().for_each(|(variable, slot)| self.slots[variable.index()] = slot);
    }

    pub fn apply(&mut self, changes: &Changes) {
        changes.iter().for_each(|&(variable, slot)| *self.edit(variable) = slot);
    }

    /// Joins two paths that forked here on `condition`, which depends on `inputs`.
    pub fn merge(&mut self, paths: [&Changes; 2], condition: ExprId, inputs: Inputs, region: u32) {
        let find = |path: &Changes, variable: VariableId| {
            path.binary_search_by_key(&variable.index(), |(changed, _)| changed.index()).ok()
        };
        let second_only = paths[1].iter().filter(|&&(variable, _)| find(paths[0], variable).is_none());
        for &(variable, _) in paths[0].iter().chain(second_only) {
            let before = *self.get(variable);
            let [a, b] = paths.map(|path| find(path, variable).map_or(&before, |index| &path[index].1));
            let generation = a.generation.max(b.generation);
            let mut value = a.value.join(&b.value);
            if generation == before.generation {
                value = before.value;
            } else {
                value.inputs |= inputs;
            }
            // Conditional writes that follow each other, as in a chain of `else if`, may cover every case together.
            let gap = match (a.written ^ b.written, a.gap, b.gap) {
                (0, Some(gap), Some(_)) => Some(gap),
                (0, ..) => None,
                (parts, ..) => Some(Gap { parts, condition: Some(condition), region }),
            };
            *self.edit(variable) = Slot { value, written: a.written | b.written, gap, generation };
        }
    }
}
