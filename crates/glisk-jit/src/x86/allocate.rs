//! Register allocation in one pass over the code. When a register is needed, the value that is read last makes way.
//!
//! Spilled values and constants serve as memory operands, so most need no reload.

use super::Isa;
use super::assembler::{Address, Assembler, FRAME, Operand, POOL, Real};
use super::liveness::Liveness;
use super::machine::{Home, Machine, Virtual};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What the registers hold at one point.
#[derive(Clone)]
pub struct Held {
    pub values: [Virtual; 40],
    /// The registers that are in use.
    pub used: u64,
    /// The registers whose values are not in memory.
    pub dirty: u64,
}

impl Held {
    pub const EMPTY: Held = Held { values: [Virtual::NONE; 40], used: 0, dirty: 0 };

    pub fn put(&mut self, real: Real, value: Virtual, is_dirty: bool) {
        self.values[usize::from(real.0)] = value;
        self.used |= real.bit();
        self.dirty = self.dirty & !real.bit() | u64::from(is_dirty) << real.0;
    }

    pub fn iter(&self) -> impl Iterator<Item = (Real, Virtual)> + use<> {
        let values = self.values;
        reals(self.used).map(move |real| (real, values[usize::from(real.0)]))
    }
}

/// The registers in a set.
pub fn reals(mut set: u64) -> impl Iterator<Item = Real> {
    std::iter::from_fn(move || {
        let real = (set != 0).then(|| Real(set.trailing_zeros() as u8))?;
        set &= set - 1;
        Some(real)
    })
}

pub struct Allocator<'m> {
    pub machine: &'m Machine,
    pub asm: Assembler,
    pub held: Held,
    /// The position of the current instruction, from 1.
    pub at: u32,
    /// The registers that the current instruction needs.
    pub locked: u64,
    /// The last position at which each value is needed, and the next at which it is read.
    pub last: Vec<u32>,
    pub next: Vec<u32>,
    /// For each instruction, where each operand and the result are next read.
    next_after: Vec<[u32; 5]>,
    /// For each move, where its target and its source are next read.
    pub next_after_move: Vec<[u32; 2]>,
    real: Vec<Option<Real>>,
    /// For each value, the register in which a loop's next turn wants it.
    pub wanted: Vec<u64>,
    /// For each value that owns a slot: the slot's offset, or 0, and the last position at which it is needed.
    slots: Vec<(u32, u32)>,
    /// Slots by the position after which they are free.
    releases: BinaryHeap<Reverse<(u32, u32)>>,
    /// The size of the frame so far.
    pub frame_size: u32,
}

impl<'m> Allocator<'m> {
    /// `k0` cannot be a write mask, so it serves as scratch.
    pub const MASKS: u64 = 0xfe << 32;

    /// Spill slots start at `frame_size`.
    pub fn new(machine: &'m Machine, liveness: Liveness, isa: Isa, frame_size: u32) -> Self {
        let Liveness { last, first_read: next, next_after, next_after_move, slot_ends } = liveness;
        let (values, slots) = (machine.registers.len(), slot_ends.into_iter().map(|end| (0, end)).collect());
        Allocator {
            machine,
            asm: Assembler::new(isa, machine.labels),
            held: Held::EMPTY,
            at: 0,
            locked: 0,
            last,
            next,
            next_after,
            next_after_move,
            real: vec![None; values],
            wanted: vec![0; values],
            slots,
            releases: BinaryHeap::new(),
            frame_size,
        }
    }

    /// Moves on to the instruction at `index`.
    pub fn advance(&mut self, index: usize) {
        let instruction = &self.machine.code[index];
        (self.at, self.locked) = (index as u32 + 1, 0);
        for (value, next) in instruction.operands.iter().chain([&instruction.result]).zip(self.next_after[index]) {
            self.next[value.index()] = next;
            self.locked |= self.real[value.index()].map_or(0, Real::bit);
        }
    }

    pub fn real(&self, value: Virtual) -> Option<Real> {
        self.real[value.index()]
    }

    pub fn is_dead(&self, value: Virtual) -> bool {
        self.last[value.index()] <= self.at
    }

    /// The registers that can hold `value`.
    pub fn class(&self, value: Virtual) -> u64 {
        if self.machine.registers[value.index()].is_mask { Self::MASKS } else { self.asm.isa.pick(0xffff, 0xffff_ffff) }
    }

    /// Where the value is, or would be, in memory.
    pub fn home(&mut self, value: Virtual) -> Address {
        match self.machine.registers[value.index()].home {
            Home::Pool(offset) => Address(POOL, offset),
            Home::Frame(offset) => Address(FRAME, offset),
            Home::SlotOf(owner) => {
                let (offset, end) = self.slots[owner.index()];
                let slot = if offset == 0 { self.new_slot(end) } else { Address(FRAME, offset) };
                self.slots[owner.index()].0 = slot.1;
                slot
            }
        }
    }

    /// A slot that nothing else uses from now until `end`.
    pub fn new_slot(&mut self, end: u32) -> Address {
        let offset = match self.releases.peek() {
            Some(&Reverse((release, offset))) if release < self.at => self.releases.pop().map_or(offset, |_| offset),
            _ => {
                self.frame_size += self.asm.isa.bytes();
                self.frame_size - self.asm.isa.bytes()
            }
        };
        self.releases.push(Reverse((end, offset)));
        Address(FRAME, offset)
    }

    /// Makes sure that the value is in memory.
    pub fn in_memory(&mut self, value: Virtual) -> Address {
        let home = self.home(value);
        if let Some(real) = self.real(value).filter(|real| self.held.dirty & real.bit() != 0) {
            self.asm.store(home, real);
            self.held.dirty &= !real.bit();
        }
        home
    }

    /// Makes sure that the value is in a register, for the rest of this instruction.
    pub fn in_register(&mut self, value: Virtual) -> Real {
        self.real(value).unwrap_or_else(|| {
            let (real, home) = (self.take(self.class(value)), self.home(value));
            self.asm.load(real, home);
            self.assign(real, value, false);
            real
        })
    }

    /// The value where it is. One that is soon read again is loaded, if a register is free.
    pub fn anywhere(&mut self, value: Virtual) -> Operand {
        let free = self.class(value) & !self.held.used & !self.locked;
        if self.real(value).is_some() || (free.count_ones() > 1 && self.next[value.index()] < self.at + 48) {
            self.in_register(value).full(self.asm.isa).into()
        } else {
            self.home(value).into()
        }
    }

    /// A register of `class` that holds nothing, locked for the rest of this instruction.
    pub fn take(&mut self, class: u64) -> Real {
        let available = class & !self.locked;
        let real = reals(available & !self.held.used).next().unwrap_or_else(|| {
            let cost = |real: &Real| {
                let value = self.held.values[usize::from(real.0)].index();
                let distance = u64::from(self.next[value].min(self.last[value]).saturating_sub(self.at));
                if self.held.dirty & real.bit() == 0 { 4 * distance + 8 } else { distance }
            };
            let victim = reals(available).max_by_key(cost).expect("no instruction needs every register");
            self.spill(self.held.values[usize::from(victim.0)]);
            victim
        });
        self.locked |= real.bit();
        real
    }

    /// Leaves the value in memory only.
    pub fn spill(&mut self, value: Virtual) {
        self.in_memory(value);
        self.forget(value);
    }

    pub fn assign(&mut self, real: Real, value: Virtual, is_dirty: bool) {
        self.held.put(real, value, is_dirty);
        self.real[value.index()] = Some(real);
    }

    pub fn forget(&mut self, value: Virtual) {
        if let Some(real) = self.real[value.index()].take() {
            self.held.used &= !real.bit();
            self.held.dirty &= !real.bit();
        }
    }

    /// Frees the registers of operands that are not needed again.
    pub fn release(&mut self, operands: &[Virtual]) {
        operands.iter().for_each(|&value| {
            if self.is_dead(value) {
                self.forget(value)
            }
        });
    }

    /// A register for the result of an instruction that reads all its operands before it writes.
    pub fn result(&mut self, result: Virtual, operands: &[Virtual]) -> Real {
        self.release(operands);
        self.locked = 0;
        let wanted = self.wanted[result.index()] & !self.held.used;
        let real = self.take(if wanted == 0 { self.class(result) } else { wanted });
        self.assign(real, result, true);
        real
    }

    /// Takes up the state of another path, less what has died.
    pub fn adopt(&mut self, held: &Held) {
        self.held.iter().for_each(|(_, value)| self.forget(value));
        for (real, value) in held.iter().filter(|&(_, value)| self.last[value.index()] > self.at).collect::<Vec<_>>() {
            self.assign(real, value, held.dirty & real.bit() != 0);
        }
    }
}
