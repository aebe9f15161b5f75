//! Where paths meet. The first to get to a label decides what the registers hold there, and the others conform.

use super::allocate::{Allocator, Held, reals};
use super::assembler::{Address, Real};
use super::machine::{Edge, Virtual};

#[derive(Clone, Copy, PartialEq)]
enum Location {
    Register(Real),
    Memory(Address),
}

/// One of the copies that an edge makes at once.
#[derive(Clone, Copy)]
struct Transfer {
    to: Location,
    from: Location,
    class: u64,
}

impl Allocator<'_> {
    /// The state to ask for at the end of `edge`, which is at position `label`: as close to this one as can be.
    pub fn propose(&mut self, edge: Edge, label: u32) -> Held {
        let mut target = Held::EMPTY;
        for (real, value) in self.held.iter().filter(|&(_, value)| self.last[value.index()] > label) {
            target.put(real, value, self.held.dirty & real.bit() != 0);
        }
        let mut homeless = Vec::new();
        for &(to, from) in self.machine.moves(edge) {
            match self.real(from) {
                Some(real) if target.used & real.bit() == 0 => target.put(real, to, true),
                None if self.machine.registers[to.index()].home == self.machine.registers[from.index()].home => {}
                _ => homeless.push(to),
            }
        }
        homeless.sort_by_key(|value| self.next[value.index()]);
        for value in homeless {
            let free = self.class(value) & !target.used;
            reals(free).next().filter(|_| free.count_ones() > 2).inspect(|&real| target.put(real, value, true));
        }
        target
    }

    /// Notes where the values of the edge's moves are next read.
    pub fn pass(&mut self, edge: Edge) {
        for (&(to, from), after) in self.machine.moves(edge).iter().zip(&self.next_after_move[edge.start as usize..]) {
            [self.next[to.index()], self.next[from.index()]] = *after;
        }
    }

    /// Makes the edge's moves, and puts all that is needed after position `label` where `target` has it.
    pub fn conform(&mut self, edge: Edge, label: u32, target: &Held) {
        let moves = self.machine.moves(edge);
        let is_moved = |value| moves.iter().any(|&(to, _)| to == value);
        let wanted = |value| target.iter().find(|&(_, held)| held == value).map(|(real, _)| real);
        for (_, value) in self.held.iter().filter(|&(_, value)| !is_moved(value)) {
            if self.last[value.index()] > label && wanted(value).is_none_or(|real| target.dirty & real.bit() == 0) {
                self.in_memory(value);
            }
        }
        // A value with no source keeps its slot from here on, too.
        moves.iter().filter(|&&(to, _)| wanted(to).is_none()).for_each(|&(to, _)| _ = self.home(to));
        let kept = target.iter().filter(|&(_, value)| !is_moved(value)).map(|(real, value)| (Some(real), value, value));
        let moved = moves.iter().filter(|&&(_, from)| from != Virtual::NONE).map(|&(to, from)| (wanted(to), to, from));
        let mut transfers = Vec::new();
        for (real, to, from) in kept.chain(moved) {
            let to_place = real.map_or_else(|| Location::Memory(self.home(to)), Location::Register);
            let is_clean = self.real(from).is_none_or(|real| self.held.dirty & real.bit() == 0);
            if real.is_none()
                && is_clean
                && self.machine.registers[to.index()].home == self.machine.registers[from.index()].home
            {
                continue;
            }
            let from_place = self.real(from).map_or_else(|| Location::Memory(self.home(from)), Location::Register);
            transfers.push(Transfer { to: to_place, from: from_place, class: self.class(to) });
        }
        let settled =
            transfers.iter().filter(|transfer| transfer.to == transfer.from).fold(0, |set, t| set | bit(t.to));
        transfers.retain(|transfer| transfer.to != transfer.from);
        self.transfer(transfers, settled);
    }

    /// `settled` has the registers that already hold what they should.
    fn transfer(&mut self, mut pending: Vec<Transfer>, mut settled: u64) {
        // Stores come first: they free registers, and those from memory need one.
        pending.sort_by_key(|transfer| (bit(transfer.to) == 0, bit(transfer.from) != 0));
        while !pending.is_empty() {
            let is_read = |place| pending.iter().any(|transfer| transfer.from == place);
            let ready = pending.iter().rposition(|transfer| !is_read(transfer.to));
            let Transfer { to, from, class } = pending[ready.unwrap_or(0)];
            let mut free = class & !pending.iter().fold(settled, |set, transfer| set | bit(transfer.from));
            let mut restore = None;
            if free == 0 && bit(from) == 0 && (ready.is_none() || bit(to) == 0) {
                free = class.isolate_lowest_one();
                restore = self.put_aside(free, class, &mut pending, &mut settled);
            }
            if let Some(i) = ready {
                self.copy(pending.remove(i), free);
                settled |= bit(to);
            } else {
                // Only cycles are left. Setting one source aside opens its cycle.
                let spare = reals(free).next().map(Location::Register);
                let aside = spare.unwrap_or_else(|| Location::Memory(self.new_slot(self.at)));
                self.copy(Transfer { to: aside, from, class }, free);
                redirect(&mut pending, from, aside);
            }
            pending.splice(..0, restore);
        }
    }

    /// Frees the one register in `set` for all the copies from memory to memory. Gives what restores it, if need be.
    fn put_aside(&mut self, set: u64, class: u64, pending: &mut [Transfer], settled: &mut u64) -> Option<Transfer> {
        let (real, slot) = (reals(set).next()?, self.new_slot(self.at));
        self.asm.store(slot, real);
        redirect(pending, Location::Register(real), Location::Memory(slot));
        let was_settled = *settled & set != 0;
        *settled &= !set;
        was_settled.then_some(Transfer { to: Location::Register(real), from: Location::Memory(slot), class })
    }

    fn copy(&mut self, Transfer { to, from, .. }: Transfer, free: u64) {
        match (to, from) {
            (Location::Register(to), Location::Register(from)) => self.asm.copy(to, from),
            (Location::Register(to), Location::Memory(from)) => self.asm.load(to, from),
            (Location::Memory(to), Location::Register(from)) => self.asm.store(to, from),
            (Location::Memory(to), Location::Memory(from)) => {
                let real = reals(free).next().expect("a register has been freed");
                self.asm.load(real, from);
                self.asm.store(to, real);
            }
        }
    }
}

fn redirect(transfers: &mut [Transfer], from: Location, copy: Location) {
    transfers.iter_mut().filter(|transfer| transfer.from == from).for_each(|transfer| transfer.from = copy);
}

fn bit(location: Location) -> u64 {
    if let Location::Register(real) = location { real.bit() } else { 0 }
}
