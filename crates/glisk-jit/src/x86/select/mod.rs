//! Instruction selection. A varying value takes one register for each *part* of the batch, and a uniform one takes
//! one in all. A double takes two for each part, with its lanes in the order that unpacking gives.

mod arithmetic;
mod gather;
mod memory;
mod spacing;

use super::Isa;
use super::machine::{Action, Edge, Home, Instruction, Machine, Register, Virtual};
use super::opcode::Opcode;
use glisk_ir::{Code, Memory, Moves, Plan, Step, Value, Width};
use rustc_hash::FxHashMap;
use spacing::Spacing;

/// How many instructions of one part come before those of the next. See [`Selector::flush`].
const STRETCH: usize = 8;

/// The registers of one part of a value. Only a double has a second.
type Pair = [Virtual; 2];

/// Selects instructions for a plan whose lanes fill whole registers.
pub fn select(plan: &Plan, isa: Isa) -> Machine {
    let (values, parts) = (plan.function.insts().len(), (plan.lanes / isa.lanes()) as usize);
    let machine = Machine {
        code: Vec::with_capacity(plan.steps.len() * (parts + 1)),
        registers: vec![Register { is_mask: false, home: Home::Pool(0) }],
        moves: Vec::new(),
        labels: plan.labels,
        spans: Vec::new(),
        pool: Vec::new(),
        memories: Vec::new(),
    };
    let mut selector = Selector {
        plan,
        coming: &plan.steps,
        isa,
        machine,
        parts,
        part: 0,
        assigned: vec![[Virtual::NONE; 2]; values * parts],
        spacings: spacing::estimate(plan),
        queues: vec![Vec::new(); parts],
        constants: FxHashMap::default(),
        complements: FxHashMap::default(),
        in_range: FxHashMap::default(),
        found: FxHashMap::default(),
        windows: FxHashMap::default(),
        fields: FxHashMap::default(),
        descriptors: vec![None; plan.function.memories().len()],
    };
    selector.vector(false, |lane| lane);
    while let Some(&step) = selector.coming.split_off_first() {
        selector.step(step);
    }
    selector.flush();
    selector.machine
}

struct Selector<'p> {
    plan: &'p Plan,
    /// The steps after the current one.
    coming: &'p [Step],
    isa: Isa,
    machine: Machine,
    parts: usize,
    /// The part that instructions are being selected for.
    part: usize,
    assigned: Vec<Pair>,
    spacings: Vec<Spacing>,
    /// The instructions of each part that are not yet in the code.
    queues: Vec<Vec<Instruction>>,
    constants: FxHashMap<(bool, [u32; 16]), Virtual>,
    /// What each complement is that of. Most users can take that instead, and the complement is then dropped.
    complements: FxHashMap<Virtual, Virtual>,
    /// The masks for `index < limit` since the last label.
    in_range: FxHashMap<Pair, Virtual>,
    found: memory::Checks,
    /// What has been located since the last label or barrier, with the distances, by memory, index and width.
    windows: FxHashMap<(Memory, Virtual, u32), Pair>,
    /// The words that were loaded ahead since the last label or effect, by memory, index and offset.
    fields: FxHashMap<(Memory, Virtual, u32), Virtual>,
    descriptors: Vec<Option<super::frame::Descriptor>>,
}

impl Selector<'_> {
    fn step(&mut self, step: Step) {
        let action = match step {
            Step::Inst(value) => return self.inst(value),
            Step::Label(label) => Action::Label(label),
            Step::Branch { mask, if_any, to } => return self.branch(mask, if_any, to),
            Step::Jump(label, moves) => Action::Jump(self.edge(label, moves)),
            Step::Loop(label, moves) => Action::Loop(self.edge(label, moves)),
            Step::Again(label, moves, fuel) => Action::Again(self.edge(label, moves), fuel),
        };
        self.in_range.clear();
        self.control(action, &[]);
    }

    /// Parts take turns a stretch at a time. The processor overlaps their chains of dependent instructions, while
    /// only one part's temporaries need registers.
    fn flush(&mut self) {
        self.queues.iter_mut().for_each(|queue| self.machine.code.append(queue));
    }

    fn control(&mut self, action: Action, operands: &[Virtual]) {
        self.part = self.parts - 1;
        self.push(action, Virtual::NONE, operands);
        self.found.clear();
        self.windows.clear();
        self.fields.clear();
        self.flush();
    }

    fn parts_of(&self, value: Value) -> usize {
        if self.plan.divergence.is_varying(value) { self.parts } else { 1 }
    }

    fn inst(&mut self, value: Value) {
        let inst = &self.plan.function[value];
        if inst.code == Code::Barrier {
            return self.control(Action::Barrier, &[]);
        }
        if inst.code.has_effect() {
            self.fields.clear();
            self.flush();
        }
        let parts = if let Code::Store(_, glisk_ir::Shape::Run | glisk_ir::Shape::Quad) = inst.code {
            self.parts
        } else {
            self.parts_of(value)
        };
        for part in 0..parts {
            self.part = part;
            self.assigned[value.index() * self.parts + part] = match inst.code {
                Code::Op(op, kind) => self.op(op, kind, inst.args),
                Code::Lane => {
                    let first = part as u32 * self.isa.lanes();
                    single(self.vector(false, |lane| first + lane))
                }
                Code::Swizzle(pattern) => {
                    let control = pattern.iter().rev().fold(0, |control, lane| (control << 2) | (lane % 4));
                    let operand = self.word(inst.args[0]);
                    single(self.compute_with(Opcode::Swizzle, &[operand], control))
                }
                _ => self.memory(value),
            };
        }
        // Mask registers are few, so a stretch runs on until its last mask has been used.
        let stretch = if self.is_mask(inst.width) { 3 * STRETCH } else { STRETCH };
        if inst.code.has_effect() || self.queues[self.parts - 1].len() >= stretch {
            self.flush();
        }
    }

    fn branch(&mut self, mask: Value, if_any: bool, to: u32) {
        let mut masks: Vec<Virtual> = (0..self.parts_of(mask)).map(|part| self.part_of(mask, part)[0]).collect();
        let mut is_negated = false;
        if !self.plan.divergence.is_varying(mask) {
            (masks[0], is_negated) = self.strip_not(masks[0]);
        }
        let action = Action::Branch { if_any: if_any != is_negated, to };
        self.part = self.parts - 1;
        while masks.len() > self.isa.pick(1, 2) {
            masks = masks.chunks(2).map(|pair| self.logic(Opcode::Or, pair[0], pair[1])).collect();
        }
        self.control(action, &[masks[0], masks[masks.len() - 1]]);
    }

    fn edge(&mut self, label: u32, moves: Moves) -> Edge {
        let start = self.machine.moves.len() as u32;
        for &(to, from) in self.plan.moves(moves) {
            for part in 0..self.parts_of(to) {
                let is_undefined = self.plan.function[from].code == Code::Undefined;
                let sources = if is_undefined { [Virtual::NONE; 2] } else { self.part_of(from, part) };
                let pairs = self.part_of(to, part).into_iter().zip(sources);
                self.machine.moves.extend(pairs.filter(|&(to, _)| to != Virtual::NONE));
            }
        }
        Edge { label, start, end: self.machine.moves.len() as u32 }
    }

    /// The registers of a value for one part. Those of constants and merged values are made when first asked for.
    fn part_of(&mut self, value: Value, part: usize) -> Pair {
        let index = value.index() * self.parts + part.min(self.parts_of(value) - 1);
        if self.assigned[index][0] == Virtual::NONE {
            let inst = &self.plan.function[value];
            self.assigned[index] = match (inst.code, inst.width) {
                (Code::Merged, Width::Wide) => [self.fresh(false), self.fresh(false)],
                (Code::Merged, width) => single(self.fresh(self.is_mask(width))),
                (_, width) => self.constant(width, self.plan.function.known(value).unwrap_or(0)),
            };
        }
        self.assigned[index]
    }

    fn pair(&mut self, value: Value) -> Pair {
        self.part_of(value, self.part)
    }

    fn word(&mut self, value: Value) -> Virtual {
        self.pair(value)[0]
    }

    fn is_mask(&self, width: Width) -> bool {
        width == Width::Bool && self.isa == Isa::Avx512
    }

    fn fresh(&mut self, is_mask: bool) -> Virtual {
        self.at(is_mask, Home::SlotOf(Virtual(self.machine.registers.len() as u32)))
    }

    fn at(&mut self, is_mask: bool, home: Home) -> Virtual {
        self.machine.registers.push(Register { is_mask, home });
        Virtual(self.machine.registers.len() as u32 - 1)
    }

    fn constant(&mut self, width: Width, bits: u64) -> Pair {
        match width {
            Width::Bool => single(self.vector(self.is_mask(width), |_| (bits as u32).wrapping_neg())),
            Width::Word => single(self.splat(bits as u32)),
            Width::Wide => [self.vector(false, |lane| (bits >> (lane % 2 * 32)) as u32); 2],
        }
    }

    fn splat(&mut self, word: u32) -> Virtual {
        self.vector(false, |_| word)
    }

    fn vector(&mut self, is_mask: bool, word: impl Fn(u32) -> u32) -> Virtual {
        let lanes = self.isa.lanes();
        let words = std::array::from_fn(|lane| word(lane as u32 % lanes));
        if let Some(&known) = self.constants.get(&(is_mask, words)) {
            return known;
        }
        let constant = self.at(is_mask, Home::Pool(4 * self.machine.pool.len() as u32));
        self.machine.pool.extend(&words[..lanes as usize]);
        self.constants.insert((is_mask, words), constant);
        constant
    }

    fn push(&mut self, action: Action, result: Virtual, operands: &[Virtual]) -> Virtual {
        let operands = std::array::from_fn(|i| operands.get(i).copied().unwrap_or(Virtual::NONE));
        self.queues[self.part].push(Instruction { action, result, operands });
        result
    }

    fn instruction(&mut self, opcode: Opcode, operands: &[Virtual], immediate: Option<u8>) -> Virtual {
        use Opcode::*;
        let is_mask = self.isa == Isa::Avx512
            && (matches!(opcode, CompareF32 | CompareF64 | CompareSigned | CompareUnsigned | Equal | Greater)
                || matches!(opcode, MaskAnd | MaskAndNot | MaskOr | MaskXor | WordsToMask | PairsToMask));
        let result = self.fresh(is_mask);
        self.push(Action::Compute(opcode, immediate), result, operands)
    }

    fn compute(&mut self, opcode: Opcode, operands: &[Virtual]) -> Virtual {
        self.instruction(opcode, operands, None)
    }

    fn compute_with(&mut self, opcode: Opcode, operands: &[Virtual], immediate: u8) -> Virtual {
        self.instruction(opcode, operands, Some(immediate))
    }
}

fn single(register: Virtual) -> Pair {
    [register, Virtual::NONE]
}
