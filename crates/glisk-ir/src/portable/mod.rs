//! The portable back end: it interprets a [`Plan`] a batch at a time, in loops that rustc vectorises.
//!
//! It serves processors that have no code generator, and is the twin that generated code is tested against.

mod arithmetic;
mod decode;
mod memory;

use self::decode::{Decoded, Instruction};
use crate::{Binding, Fuel, Memory, Pause, Plan, Storage, Timeout, Value, Watchdog};
use std::time::Duration;

/// The most lanes of a batch. A narrower one computes them all and ignores the rest.
pub const LANES: usize = 64;

/// One word for each lane. A wide value takes two registers, and a Boolean is 0 or 1.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Register([u32; LANES]);

/// The registers of a value's low and high words. Register 0 is always zero.
type Slot = [u32; 2];

/// A plan with its values assigned to registers.
pub struct Interpreter {
    plan: Plan,
    decoded: Decoded,
    /// True in the lanes that a batch has.
    in_batch: Box<Register>,
    level: fearless_simd::Level,
}

/// The state of one batch.
pub struct State {
    registers: Vec<Register>,
    /// The words of each local memory, made when first used.
    locals: Vec<Vec<u32>>,
    next: usize,
    fuel: u32,
    refilled: bool,
    watchdog: Watchdog,
}

impl Interpreter {
    /// Prepares a plan for at most [`LANES`] lanes.
    pub fn new(plan: Plan) -> Self {
        let in_batch = Register(std::array::from_fn(|lane| u32::from(lane < plan.lanes as usize)));
        Interpreter {
            decoded: Decoded::new(&plan),
            plan,
            in_batch: Box::new(in_batch),
            level: fearless_simd::Level::new(),
        }
    }

    /// The state of a batch that has not started.
    pub fn state(&self) -> State {
        let mut registers = vec![Register([0; LANES]); self.decoded.registers as usize];
        self.decoded.constants.iter().for_each(|&(register, word)| registers[register as usize].0.fill(word));
        let locals = vec![Vec::new(); self.plan.function.memories().len()];
        State { registers, locals, next: 0, fuel: 0, refilled: false, watchdog: Watchdog::default() }
    }

    /// Runs a batch until it ends or comes to a barrier.
    ///
    /// # Errors
    /// If it runs for longer than `limit`. The next run then starts afresh.
    pub fn run(&self, state: &mut State, bindings: &[Binding], limit: Duration) -> Result<Pause, Timeout> {
        fearless_simd::dispatch!(self.level, _simd => self.steps(state, bindings, limit))
    }

    #[inline(always)]
    fn steps(&self, state: &mut State, bindings: &[Binding], limit: Duration) -> Result<Pause, Timeout> {
        let (code, mut next) = (&self.decoded.code[..], std::mem::take(&mut state.next));
        if next == 0 {
            (state.fuel, state.refilled) = (Watchdog::FUEL, true);
        }
        while let Some(instruction) = code.get(next) {
            next += 1;
            let registers = &mut state.registers[..];
            match *instruction {
                Instruction::Compute(start, end) => {
                    for (primitive, result, args) in &self.decoded.computations[start as usize..end as usize] {
                        primitive.apply(registers, *result, args);
                    }
                }
                Instruction::Copy { to, from } => {
                    let [to, from] = registers.get_disjoint_mut([to as usize, from as usize]).expect("they differ");
                    to.0.iter_mut().zip(&from.0).for_each(|(to, from)| *to = *from);
                }
                Instruction::Lane(to) => registers[to as usize].0 = std::array::from_fn(|lane| lane as u32),
                Instruction::Swizzle { pattern, to, from } => {
                    registers[to as usize].0 = arithmetic::swizzle(&registers[from as usize].0, pattern);
                }
                Instruction::Access { value, memory, result, args } => {
                    self.access(state, bindings, value, memory, result, args)
                }
                Instruction::Jump(to) => next = to as usize,
                Instruction::Branch { mask, if_any, to } => {
                    let lanes = registers[mask as usize].0.iter().zip(&self.in_batch.0);
                    if (lanes.fold(0, |any, (lane, in_batch)| any | lane & in_batch) != 0) == if_any {
                        next = to as usize;
                    }
                }
                Instruction::Again(to, fuel) => {
                    state.turn(fuel, limit).map_err(|site| Timeout { span: self.plan.function[site].span })?;
                    next = to as usize;
                }
                Instruction::Barrier => {
                    state.next = next;
                    return Ok(Pause::Barrier);
                }
            }
        }
        Ok(Pause::Done)
    }

    fn access(
        &self,
        state: &mut State,
        bindings: &[Binding],
        value: Value,
        memory: Memory,
        result: Slot,
        args: [u32; 4],
    ) {
        let (lanes, storage) = (self.plan.lanes as usize, &self.plan.function[memory]);
        let words = match storage {
            Storage::Bound(slot, _) => Binding::at(bindings, *slot, storage.is_read_only()),
            Storage::Table(words) => Binding::Read(words),
            Storage::Local(words) => {
                let local = &mut state.locals[memory.index()];
                local.resize(*words as usize * lanes, 0);
                local.as_mut_slice().into()
            }
        };
        let access = memory::Access { words, lanes, is_uniform: !self.plan.divergence.is_varying(value) };
        access.apply(self.plan.function[value].code, &mut state.registers, result, args);
    }
}

impl State {
    fn turn(&mut self, fuel: Fuel, limit: Duration) -> Result<(), crate::Site> {
        match fuel {
            Fuel::Burn(site, depth) if self.fuel == 1 => {
                self.fuel = self.watchdog.refuel(site, depth, std::mem::take(&mut self.refilled), limit)?;
            }
            Fuel::Burn(..) => self.fuel -= 1,
            Fuel::Refill => (self.fuel, self.refilled) = (Watchdog::FUEL, true),
            Fuel::Keep => {}
        }
        Ok(())
    }
}
