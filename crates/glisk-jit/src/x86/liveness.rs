//! When each virtual register is needed. Positions count instructions from 1.

use super::machine::{Action, Home, Machine, Virtual};
use glisk_ir::Lifetimes;

pub struct Liveness {
    /// For each value, the last position at which it is needed and the first at which it is read.
    pub last: Vec<u32>,
    pub first_read: Vec<u32>,
    /// For each instruction, where each operand and the result are next read.
    pub next_after: Vec<[u32; 5]>,
    /// For each move, where its target and its source are next read.
    pub next_after_move: Vec<[u32; 2]>,
    /// For each value that owns a slot, the last position at which the slot is needed.
    pub slot_ends: Vec<u32>,
}

impl Liveness {
    /// Also removes dead instructions, and lets values share slots.
    pub fn new(machine: &mut Machine) -> Self {
        remove_dead(machine);
        let last = last_reads(machine);
        share_slots(machine, &last);
        let mut liveness = Liveness {
            slot_ends: slot_ends(machine, &last),
            first_read: vec![u32::MAX; last.len()],
            next_after: vec![[0; 5]; machine.code.len()],
            next_after_move: vec![[0; 2]; machine.moves.len()],
            last,
        };
        liveness.find_next_reads(machine);
        liveness
    }

    fn find_next_reads(&mut self, machine: &Machine) {
        let next = &mut self.first_read;
        for (index, instruction) in machine.code.iter().enumerate().rev() {
            let ([a, b, c, d], at) = (instruction.operands, index as u32 + 1);
            self.next_after[index] = [a, b, c, d, instruction.result].map(|value| next[value.index()]);
            instruction.operands.iter().for_each(|value| next[value.index()] = at);
            if let Some(edge) = instruction.action.edge() {
                for (&(to, from), after) in
                    machine.moves(edge).iter().zip(&mut self.next_after_move[edge.start as usize..])
                {
                    *after = [next[to.index()], next[from.index()]];
                }
                machine.moves(edge).iter().for_each(|(_, from)| next[from.index()] = at);
            }
        }
    }
}

/// Selection leaves instructions behind when it folds them into their users.
fn remove_dead(machine: &mut Machine) {
    let mut is_read = vec![false; machine.registers.len()];
    machine.moves.iter().for_each(|(_, from)| is_read[from.index()] = true);
    for instruction in machine.code.iter().rev() {
        if !instruction.action.is_pure() || is_read[instruction.result.index()] {
            instruction.operands.iter().for_each(|operand| is_read[operand.index()] = true);
        }
    }
    machine.code.retain(|instruction| !instruction.action.is_pure() || is_read[instruction.result.index()]);
}

fn last_reads(machine: &Machine) -> Vec<u32> {
    let mut lifetimes = Lifetimes::new(machine.registers.len());
    for (instruction, at) in machine.code.iter().zip(1..) {
        for &value in instruction.operands.iter().take_while(|&&value| value != Virtual::NONE) {
            lifetimes.read(value.index(), at);
        }
        lifetimes.define(instruction.result.index(), at);
        if let Some(edge) = instruction.action.edge() {
            let sources = machine.moves(edge).iter().filter(|&&(_, from)| from != Virtual::NONE);
            sources.for_each(|(_, from)| lifetimes.read(from.index(), at));
            machine.moves(edge).iter().for_each(|(to, _)| lifetimes.define(to.index(), at));
        }
        match instruction.action {
            Action::Loop(_) => lifetimes.begin_loop(at),
            Action::Again(..) => lifetimes.end_loop(at),
            _ => {}
        }
    }
    lifetimes.finish()
}

/// Gives the target of a move the slot of a source that is dead by its label, so that the edge need not copy from
/// memory to memory. Only edges write the target, and nothing reads the source after them.
fn share_slots(machine: &mut Machine, last: &[u32]) {
    let mut edges = vec![Vec::new(); machine.labels as usize];
    // For each slot, the last label at which a target took it.
    let mut taken_at = vec![0; machine.registers.len()];
    let mut born = vec![0; machine.registers.len()];
    for (instruction, at) in machine.code.iter().zip(1..) {
        if let Action::Jump(edge) | Action::Loop(edge) = instruction.action {
            edges[edge.label as usize].push(edge.start as usize..edge.end as usize);
        }
        if let Action::Again(edge, _) = instruction.action {
            for &(to, from) in &machine.moves[edge.start as usize..edge.end as usize] {
                if machine.registers[from.index()].home == Home::SlotOf(from)
                    && taken_at[from.index()] == 0
                    && let Home::SlotOf(owner) = machine.registers[to.index()].home
                    && last[to.index()] <= born[from.index()]
                    && taken_at[owner.index()] < last[to.index()]
                {
                    machine.registers[from.index()].home = Home::SlotOf(owner);
                    taken_at[owner.index()] = at;
                }
            }
        }
        born[instruction.result.index()] = at;
        let (Action::Label(label) | Action::Loop(super::machine::Edge { label, .. })) = instruction.action else {
            continue;
        };
        for &(to, from) in edges[label as usize].drain(..).rev().flat_map(|range| &machine.moves[range]) {
            if let Home::SlotOf(owner) = machine.registers[from.index()].home
                && machine.registers[to.index()].home == Home::SlotOf(to)
                && last[from.index()] <= at
                && std::mem::replace(&mut taken_at[owner.index()], at) != at
            {
                machine.registers[to.index()].home = Home::SlotOf(owner);
            }
        }
    }
}

fn slot_ends(machine: &Machine, last: &[u32]) -> Vec<u32> {
    let mut ends = vec![0; last.len()];
    for (instruction, at) in machine.code.iter().zip(1..) {
        let moves = instruction.action.edge().map_or(&[][..], |edge| machine.moves(edge));
        for value in moves.iter().map(|&(to, _)| to).chain([instruction.result]) {
            if let Home::SlotOf(owner) = machine.registers[value.index()].home {
                ends[owner.index()] = last[value.index()].max(at).max(ends[owner.index()]);
            }
        }
    }
    ends
}
