//! Walks the instructions once, and encodes each with its operands where the allocator has them.

use super::allocate::{Allocator, Held, reals};
use super::assembler::{Address, FRAME, FUEL, Operand, Real, asm};
use super::liveness::Liveness;
use super::machine::{Action, Edge, Instruction, Machine, Virtual};
use super::opcode::{Form, Fused, Opcode, Order};
use super::{Isa, frame};
use glisk_ir::{Fuel, Site, Watchdog};
use iced_x86::Code;
use iced_x86::Register::{self, EAX, RDX};
use smallvec::SmallVec;

/// How many registers a loop is taken to need besides those that it carries round.
const LOOP_TEMPORARIES: usize = 6;

/// Machine code. It is entered with the frame, the pool and the address to go on at, and gives the index of a stop.
pub struct Emitted {
    pub bytes: Vec<u8>,
    pub stops: Vec<Stop>,
    /// The entry that first restores every register. That at offset 0 does not.
    pub restoring_entry: u32,
    /// Where a batch starts.
    pub start: u32,
    pub frame_size: u32,
}

/// Why the code has returned, with the offset to go on at.
#[derive(Clone, Copy)]
pub enum Stop {
    Done,
    Barrier(u32),
    OutOfFuel(u32, Site, u32),
}

struct Emitter<'m> {
    regs: Allocator<'m>,
    /// What the registers hold at each label that a path has come to.
    states: Vec<Option<Held>>,
    /// The position of each label, or of the end of each loop.
    positions: Vec<u32>,
    stops: Vec<Stop>,
    /// The ways back to the caller: with every register saved, and without.
    save_and_leave: u32,
    leave: u32,
}

/// Spill slots start at `frame_size`.
pub fn emit(mut machine: Machine, isa: Isa, frame_size: u32) -> (Emitted, Machine) {
    let liveness = Liveness::new(&mut machine);
    let mut positions = vec![0; machine.labels as usize];
    for (instruction, at) in machine.code.iter().zip(1..) {
        if let Action::Label(label) | Action::Again(Edge { label, .. }, _) = instruction.action {
            positions[label as usize] = at;
        }
    }
    let mut regs = Allocator::new(&machine, liveness, isa, frame_size);
    let (save_and_leave, leave) = (regs.asm.new_label(), regs.asm.new_label());
    let states = vec![None; machine.labels as usize];
    let mut emitter = Emitter { regs, states, positions, stops: Vec::new(), save_and_leave, leave };
    let restoring_entry = emitter.entries_and_exits();
    let start = emitter.regs.asm.offset();
    for (index, instruction) in machine.code.iter().enumerate() {
        emitter.regs.advance(index);
        emitter.instruction(instruction);
    }
    emitter.stop(leave, |_| Stop::Done);
    let Emitter { regs, stops, .. } = emitter;
    (Emitted { bytes: regs.asm.finish(), stops, restoring_entry, start, frame_size: regs.frame_size }, machine)
}

impl Emitter<'_> {
    fn entries_and_exits(&mut self) -> u32 {
        let asm = &mut self.regs.asm;
        let all = asm.isa.pick(0xffff, (1 << 40) - 1);
        let saved = |real: Real| Address(FRAME, frame::SAVED + 64 * u32::from(real.0));
        let entry = asm.new_label();
        asm.bind(entry);
        asm!(asm, Mov_r32_rm32, FUEL, Address(FRAME, frame::FUEL));
        asm!(asm, Jmp_rm64, RDX);
        let restoring_entry = asm.offset();
        reals(all).for_each(|real| asm.load(real, saved(real)));
        asm.jump(entry);

        asm.bind(self.save_and_leave);
        reals(all).for_each(|real| asm.store(saved(real), real));
        asm.bind(self.leave);
        asm!(asm, Mov_rm32_r32, Address(FRAME, frame::FUEL), FUEL);
        asm.encode(Code::VEX_Vzeroupper, &[], Register::None);
        asm.encode(Code::Retnq, &[], Register::None);
        restoring_entry
    }

    /// Returns to the caller by way of `exit`. `stop` is given the offset just after.
    fn stop(&mut self, exit: u32, stop: impl FnOnce(u32) -> Stop) {
        asm!(self.regs.asm, Mov_r32_imm32, EAX, self.stops.len() as u32);
        self.regs.asm.jump(exit);
        self.stops.push(stop(self.regs.asm.offset()));
    }

    fn instruction(&mut self, &Instruction { action, result, operands }: &Instruction) {
        match action {
            Action::Compute(opcode, immediate) => self.compute(opcode, immediate, result, operands),
            Action::Fused(fused) => self.fused(fused, result, operands),
            Action::Barrier => {
                self.regs.held.iter().for_each(|(_, value)| self.regs.spill(value));
                self.stop(self.leave, Stop::Barrier);
            }
            Action::Label(label) => {
                self.regs.adopt(&self.states[label as usize].take().unwrap_or(Held::EMPTY));
                self.regs.asm.bind(label);
            }
            Action::Branch { if_any, to } => {
                let [a, b] = [0, 1].map(|i| self.regs.in_register(operands[i]).full(self.regs.asm.isa));
                let asm = &mut self.regs.asm;
                asm!(asm, (asm.isa.pick(Code::VEX_Vtestps_ymm_ymmm256, Code::VEX_Kortestw_kr_kr)), a, b);
                asm.jump_if(if if_any { Code::Jne_rel32_64 } else { Code::Je_rel32_64 }, to);
                self.regs.release(&operands);
                self.states[to as usize] = Some(self.regs.held.clone());
            }
            Action::Jump(edge) => {
                self.follow(edge, self.positions[edge.label as usize]);
                self.regs.asm.jump(edge.label);
            }
            Action::Loop(edge) => self.enter_loop(edge),
            Action::Again(edge, fuel) => self.again(edge, fuel),
            _ => self.regs.memory(action, result, operands),
        }
    }

    /// Takes an edge to the label at position `label`.
    fn follow(&mut self, edge: Edge, label: u32) {
        self.regs.pass(edge);
        let target = self.states[edge.label as usize].get_or_insert_with(|| self.regs.propose(edge, label));
        self.regs.conform(edge, label, target);
    }

    /// What comes from outside is stored once here, so that the loop can drop it for nothing. It keeps its register
    /// only if the loop reads it and has room, since it can serve as a memory operand.
    fn enter_loop(&mut self, edge: Edge) {
        let (regs, end) = (&mut self.regs, self.positions[edge.label as usize]);
        regs.pass(edge);
        let mut outer: Vec<Virtual> = regs.held.iter().map(|(_, value)| value).filter(|&v| !regs.is_dead(v)).collect();
        outer.sort_by_key(|value| regs.next[value.index()]);
        let room = regs.asm.isa.pick(16usize, 32).saturating_sub(regs.machine.moves(edge).len() + LOOP_TEMPORARIES);
        for (rank, value) in outer.into_iter().enumerate() {
            regs.in_memory(value);
            if rank >= room || regs.next[value.index()] > end {
                regs.forget(value);
            }
        }
        self.follow(edge, self.regs.at);
        self.regs.adopt(self.states[edge.label as usize].as_ref().unwrap_or(&Held::EMPTY));
        self.regs.asm.bind(edge.label);
        let regs = &mut self.regs;
        for &(to, from) in
            regs.machine.code[end as usize - 1].action.edge().map_or(&[][..], |back| regs.machine.moves(back))
        {
            regs.wanted[from.index()] = regs.real(to).map_or(0, Real::bit);
        }
    }

    fn again(&mut self, edge: Edge, fuel: Fuel) {
        self.follow(edge, self.regs.at);
        let asm = &mut self.regs.asm;
        match fuel {
            Fuel::Burn(site, depth) => {
                asm!(asm, Dec_rm32, FUEL);
                asm.jump_if(Code::Jne_rel32_64, edge.label);
                self.stop(self.save_and_leave, |next| Stop::OutOfFuel(next, site, depth));
            }
            Fuel::Refill => {
                asm!(asm, Mov_r32_imm32, FUEL, Watchdog::FUEL);
                asm!(asm, Mov_rm32_r32, Address(FRAME, frame::REFILLED), FUEL);
            }
            Fuel::Keep => {}
        }
        self.regs.asm.jump_if(Code::Jmp_rel32_64, edge.label);
    }

    fn compute(&mut self, opcode: Opcode, immediate: Option<u8>, result: Virtual, operands: [Virtual; 4]) {
        let (regs, form) = (&mut self.regs, opcode.form());
        let (isa, [mut a, mut b, c, _]) = (regs.asm.isa, operands);
        if form == Form::Commuting && regs.real(a).is_none() && (regs.real(b).is_some() || regs.is_dead(a)) {
            std::mem::swap(&mut a, &mut b);
        }
        let mut list: SmallVec<Operand, 4> = SmallVec::new();
        let mut mask = Register::None;
        list.push(Register::None.into());
        list.push(match form {
            Form::Unary | Form::Narrow => regs.anywhere(a),
            Form::Widen => regs.in_register(a).half(isa).into(),
            _ => regs.in_register(a).full(isa).into(),
        });
        match form {
            Form::Binary | Form::Commuting => list.push(regs.anywhere(b)),
            Form::Masks => list.push(regs.in_register(b).full(isa).into()),
            Form::Insert => list.push(regs.in_register(b).half(isa).into()),
            Form::Blend => {
                let chooser = regs.in_register(c).full(isa);
                list.push(regs.anywhere(b));
                if isa == Isa::Avx2 { list.push(chooser.into()) } else { mask = chooser }
            }
            _ => {}
        }
        list.extend(immediate.map(|immediate| Operand::from(u32::from(immediate))));
        let real = regs.result(result, &operands);
        list[0] = if matches!(form, Form::Narrow | Form::Extract) { real.half(isa) } else { real.full(isa) }.into();
        regs.asm.encode(opcode.code(isa), &list, mask);
    }

    /// The instruction overwrites one operand: best one that dies, or else one that has to be loaded anyway.
    fn fused(&mut self, fused: Fused, result: Virtual, operands: [Virtual; 4]) {
        let (isa, regs) = (self.regs.asm.isa, &mut self.regs);
        let merit = |&i: &usize| match (regs.real(operands[i]), regs.is_dead(operands[i])) {
            (Some(_), true) => 3,
            (None, true) => 2,
            (None, false) => 1,
            (Some(_), false) => 0,
        };
        let tied = (0..3).max_by_key(merit).unwrap_or(2);
        let [first, second] = [[1, 2], [0, 2], [0, 1]][tied].map(|i| operands[i]);
        let is_swapped = regs.real(first).is_none() && (regs.real(second).is_some() || regs.is_dead(first));
        let order = if tied == 2 {
            Order::Accumulate
        } else if is_swapped {
            Order::TimesLast
        } else {
            Order::PlusLast
        };
        let [r, m] = if is_swapped { [second, first] } else { [first, second] };
        let (r, m, tied) = (regs.in_register(r).full(isa), regs.anywhere(m), operands[tied]);
        let real = match regs.real(tied) {
            Some(real) if regs.is_dead(tied) => real,
            source => {
                let (real, home) = (regs.take(regs.class(result)), source.is_none().then(|| regs.home(tied)));
                source.inspect(|&source| regs.asm.copy(real, source));
                home.inspect(|&home| regs.asm.load(real, home));
                real
            }
        };
        asm!(regs.asm, (fused.code(order, isa)), real.full(isa), r, m);
        regs.release(&operands);
        regs.assign(real, result, true);
    }
}
