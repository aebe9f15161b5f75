//! Turning a plan into instructions on numbered registers, so that running one looks nothing up.

use super::Slot;
use super::arithmetic::Primitive;
use crate::{Code, Fuel, Memory, Moves, Plan, Step, Value, Width};
use rustc_hash::FxHashSet;

/// One step of the interpreter. Jumps go to positions in the code.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    /// A range of [`Decoded::computations`], which run in a tighter loop than instructions do.
    Compute(u32, u32),
    Copy {
        to: u32,
        from: u32,
    },
    Lane(u32),
    Swizzle {
        pattern: [u8; 4],
        to: u32,
        from: u32,
    },
    /// The load, store, atomic or length that defines `value`.
    Access {
        value: Value,
        memory: Memory,
        result: Slot,
        args: [u32; 4],
    },
    Jump(u32),
    Branch {
        mask: u32,
        if_any: bool,
        to: u32,
    },
    Again(u32, Fuel),
    Barrier,
}

/// A primitive, its result and its operands.
pub(super) type Computation = (Primitive, Slot, [Slot; 3]);

/// A whole function.
pub(super) struct Decoded {
    pub code: Vec<Instruction>,
    pub computations: Vec<Computation>,
    pub registers: u32,
    /// The registers that hold constants, with their words.
    pub constants: Vec<(u32, u32)>,
}

impl Decoded {
    pub fn new(plan: &Plan) -> Self {
        let (slots, assigned) = assign_registers(plan);
        let mut constants = Vec::new();
        for (inst, slot) in plan.function.insts().iter().zip(&slots) {
            if let Code::Const(bits) = inst.code {
                constants.extend(
                    slot.iter().copied().zip([bits as u32, (bits >> 32) as u32]).filter(|&(register, _)| register != 0),
                );
            }
        }
        let mut this = Decoded { code: Vec::new(), computations: Vec::new(), registers: assigned, constants };
        let mut positions = vec![0; plan.labels as usize];
        for (index, &step) in plan.steps.iter().enumerate() {
            step.edge().inspect(|&(_, moves)| this.moves(plan, &slots, moves, assigned));
            match step {
                Step::Inst(value) if let Code::Op(op, kind) = plan.function[value].code => {
                    let [a, b, c, _] = plan.function[value].args.map(|arg| slots[arg.index()]);
                    let continues = matches!(plan.steps[..index].last(), Some(Step::Inst(_)));
                    this.compute((Primitive::new(op, kind), slots[value.index()], [a, b, c]), continues);
                }
                Step::Inst(value) => this.code.push(instruction(plan, &slots, value)),
                Step::Label(label) | Step::Loop(label, _) => positions[label as usize] = this.code.len() as u32,
                Step::Jump(label, _) if plan.steps.get(index + 1) == Some(&Step::Label(label)) => {}
                Step::Jump(label, _) => this.code.push(Instruction::Jump(label)),
                Step::Again(label, _, fuel) => this.code.push(Instruction::Again(label, fuel)),
                Step::Branch { mask, if_any, to } => {
                    this.code.push(Instruction::Branch { mask: slots[mask.index()][0], if_any, to });
                }
            }
        }
        for instruction in &mut this.code {
            if let Instruction::Jump(to) | Instruction::Again(to, _) | Instruction::Branch { to, .. } = instruction {
                *to = positions[*to as usize];
            }
        }
        this
    }

    /// It joins the computations before it if it `continues` them, with no label between.
    fn compute(&mut self, computation: Computation, continues: bool) {
        let position = self.computations.len() as u32;
        self.computations.push(computation);
        match self.code.last_mut() {
            Some(Instruction::Compute(_, end)) if continues => *end += 1,
            _ => self.code.push(Instruction::Compute(position, position + 1)),
        }
    }

    /// An edge's moves happen at once, so a source that is also a target is first put aside, from `spare` on.
    fn moves(&mut self, plan: &Plan, slots: &[Slot], moves: Moves, mut spare: u32) {
        let halves = |&(to, from): &(Value, Value)| slots[to.index()].into_iter().zip(slots[from.index()]);
        let pairs = plan.moves(moves).iter().flat_map(halves).filter(|&(to, from)| to != 0 && to != from);
        let mut pairs: Vec<_> = pairs.collect();
        let targets: FxHashSet<u32> = pairs.iter().map(|&(to, _)| to).collect();
        for (_, from) in pairs.iter_mut().filter(|(_, from)| targets.contains(from)) {
            self.code.push(Instruction::Copy { to: spare, from: *from });
            (*from, spare) = (spare, spare + 1);
        }
        self.registers = self.registers.max(spare);
        self.code.extend(pairs.into_iter().map(|(to, from)| Instruction::Copy { to, from }));
    }
}

fn instruction(plan: &Plan, slots: &[Slot], value: Value) -> Instruction {
    let inst = &plan.function[value];
    let (result, args @ [a, ..]) = (slots[value.index()], inst.args.map(|arg| slots[arg.index()]));
    match inst.code {
        Code::Lane => Instruction::Lane(result[0]),
        Code::Swizzle(pattern) => Instruction::Swizzle { pattern, to: result[0], from: a[0] },
        Code::Length(memory) | Code::Load(memory, _) | Code::Store(memory, _) | Code::Atomic(memory, ..) => {
            Instruction::Access { value, memory, result, args: args.map(|[low, _]| low) }
        }
        Code::Barrier => Instruction::Barrier,
        code => unreachable!("a plan has no step for {code:?}"),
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
