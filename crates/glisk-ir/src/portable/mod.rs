//! The portable back end: it interprets a [`Plan`] a batch at a time, in loops that rustc vectorises.
//!
//! It serves processors that have no code generator, and is the twin that generated code is tested against.

mod arithmetic;
mod memory;

use crate::{Binding, Code, Fuel, Moves, Pause, Plan, Step, Storage, Timeout, Value, Watchdog, Width};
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
    slots: Vec<Slot>,
    registers: u32,
    /// The step at which each label is.
    positions: Vec<usize>,
    level: fearless_simd::Level,
}

/// The state of one batch.
pub struct State {
    registers: Vec<Register>,
    /// The words of each local memory, made when first used.
    locals: Vec<Vec<u32>>,
    /// The sources of moves, which happen at once.
    aside: Vec<Register>,
    next: usize,
    fuel: u32,
    refilled: bool,
    watchdog: Watchdog,
}

impl Interpreter {
    /// Prepares a plan for at most [`LANES`] lanes.
    pub fn new(plan: Plan) -> Self {
        let mut positions = vec![0; plan.labels as usize];
        for (position, step) in plan.steps.iter().enumerate() {
            if let Step::Label(label) | Step::Loop(label, _) = *step {
                positions[label as usize] = position + 1;
            }
        }
        let (slots, registers) = assign_registers(&plan);
        Interpreter { plan, slots, registers, positions, level: fearless_simd::Level::new() }
    }

    /// The state of a batch that has not started.
    pub fn state(&self) -> State {
        let mut registers = vec![Register([0; LANES]); self.registers as usize];
        for (inst, slot) in self.plan.function.insts().iter().zip(&self.slots) {
            if let (Code::Const(bits), &[low @ (1..), high]) = (inst.code, slot) {
                registers[high as usize].0.fill((bits >> 32) as u32);
                registers[low as usize].0.fill(bits as u32);
            }
        }
        let locals = vec![Vec::new(); self.plan.function.memories().len()];
        State { registers, locals, aside: Vec::new(), next: 0, fuel: 0, refilled: false, watchdog: Watchdog::default() }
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
        let function = &self.plan.function;
        let mut next = std::mem::take(&mut state.next);
        if next == 0 {
            (state.fuel, state.refilled) = (Watchdog::FUEL, true);
        }
        while let Some(&step) = self.plan.steps.get(next) {
            next += 1;
            match step {
                Step::Inst(value) if function[value].code == Code::Barrier => {
                    state.next = next;
                    return Ok(Pause::Barrier);
                }
                Step::Inst(value) => self.inst(state, bindings, value),
                Step::Label(_) => {}
                Step::Jump(label, moves) | Step::Loop(label, moves) => next = self.go(state, label, moves),
                Step::Branch { mask, if_any, to } => {
                    let mask = &state.registers[self.slots[mask.index()][0] as usize].0[..self.plan.lanes as usize];
                    if (mask.iter().fold(0, |any, lane| any | lane) & 1 != 0) == if_any {
                        next = self.positions[to as usize];
                    }
                }
                Step::Again(label, moves, fuel) => {
                    state.turn(fuel, limit).map_err(|site| Timeout { span: function[site].span })?;
                    next = self.go(state, label, moves);
                }
            }
        }
        Ok(Pause::Done)
    }

    /// Makes the moves of an edge, and gives the step that it leads to.
    #[inline(always)]
    fn go(&self, state: &mut State, label: u32, moves: Moves) -> usize {
        let halves = |&(to, from): &(Value, Value)| self.slots[to.index()].into_iter().zip(self.slots[from.index()]);
        let pairs = self.plan.moves(moves).iter().flat_map(halves).filter(|&(to, from)| to != 0 && to != from);
        state.aside.clear();
        state.aside.extend(pairs.clone().map(|(_, from)| state.registers[from as usize]));
        pairs.zip(&state.aside).for_each(|((to, _), value)| state.registers[to as usize] = *value);
        self.positions[label as usize]
    }

    #[inline(always)]
    fn inst(&self, state: &mut State, bindings: &[Binding], value: Value) {
        let inst = &self.plan.function[value];
        let (result, args) = (self.slots[value.index()], inst.args.map(|arg| self.slots[arg.index()]));
        let registers = &mut state.registers[..];
        match inst.code {
            Code::Op(op, kind) => arithmetic::apply(op, kind, registers, result, args),
            Code::Lane => registers[result[0] as usize].0 = std::array::from_fn(|lane| lane as u32),
            Code::Swizzle(pattern) => {
                let source = &registers[args[0][0] as usize].0;
                let swizzled = std::array::from_fn(|lane| source[lane & !3 | usize::from(pattern[lane % 4] % 4)]);
                registers[result[0] as usize].0 = swizzled;
            }
            Code::Length(memory) | Code::Load(memory, _) | Code::Store(memory, _) | Code::Atomic(memory, ..) => {
                let lanes = self.plan.lanes as usize;
                let storage = &self.plan.function[memory];
                let words = match storage {
                    Storage::Bound(slot, _) => Binding::at(bindings, *slot, storage.is_read_only()),
                    Storage::Table(words) => Binding::Read(words),
                    Storage::Local(words) => {
                        let local = &mut state.locals[memory.index()];
                        local.resize(*words as usize * lanes, 0);
                        local.as_mut_slice().into()
                    }
                };
                let is_uniform = !self.plan.divergence.is_varying(value);
                memory::Access { words, lanes, is_uniform }.apply(
                    inst.code,
                    registers,
                    result,
                    args.map(|[low, _]| low),
                );
            }
            code => unreachable!("a plan has no step for {code:?}"),
        }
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

/// Gives the slot of each value and the number of registers. They are reused, so that they stay in the cache.
fn assign_registers(plan: &Plan) -> (Vec<Slot>, u32) {
    let insts = plan.function.insts();
    let mut last = plan.last_reads();
    for (step, at) in plan.steps.iter().zip(1..) {
        // A loop's values keep their registers until the next turn's are written.
        if let Step::Again(_, moves, _) = *step {
            plan.moves(moves).iter().for_each(|(to, _)| last[to.index()] = at);
        }
    }
    let mut slots = vec![[0; 2]; insts.len()];
    let (mut fresh, mut free) = (1.., Vec::new());
    let mut take = |free: &mut Vec<u32>, width| {
        let mut register = || free.pop().or_else(|| fresh.next()).unwrap_or_default();
        [register(), if width == Width::Wide { register() } else { 0 }]
    };
    for (index, inst) in insts.iter().enumerate().filter(|&(index, _)| last[index] > 0) {
        if let Code::Const(_) = inst.code {
            slots[index] = take(&mut free, inst.width);
        }
    }
    let mut ending = vec![smallvec::SmallVec::<Value, 2>::new(); plan.steps.len() + 2];
    for (step, at) in plan.steps.iter().zip(1..) {
        let computed = if let Step::Inst(value) = *step { Some(value) } else { None };
        for value in step.edge().iter().flat_map(|&(_, moves)| plan.moves(moves)).map(|&(to, _)| to).chain(computed) {
            if slots[value.index()] == [0; 2] {
                slots[value.index()] = take(&mut free, insts[value.index()].width);
                ending[last[value.index()].max(at) as usize].push(value);
            }
        }
        free.extend(
            ending[at as usize].iter().flat_map(|value| slots[value.index()]).filter(|&register| register != 0),
        );
    }
    (slots, fresh.start)
}
