//! A guess at how far apart the indices of neighbouring lanes are. It only chooses which check to make at run time.

use glisk_ir::{Code, Plan, Shape, Step, Value};
use glisk_ops::{Kind, Op};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    /// Mostly this far, in the lanes of one register.
    Step(u32),
    /// Equal in each row of a workgroup, or some other pattern of lane numbers.
    Rows,
    /// It comes from data.
    Unknown,
}

impl Spacing {
    /// How many registers' worth of words are likely to serve all the lanes of one, if that is few.
    pub fn window(self) -> Option<u32> {
        match self {
            Spacing::Step(0 | 1) | Spacing::Rows => Some(1),
            Spacing::Step(2) => Some(2),
            _ => None,
        }
    }
}

/// The guess for each value.
pub(super) fn estimate(plan: &Plan) -> Vec<Spacing> {
    let first = |value| if plan.divergence.is_varying(value) { Spacing::Unknown } else { Spacing::Step(0) };
    let mut spacings: Vec<Spacing> = plan.function.values().map(first).collect();
    for &step in &plan.steps {
        match step {
            Step::Inst(value) if plan.divergence.is_varying(value) => {
                spacings[value.index()] = of_instruction(plan, value, &spacings);
            }
            // An index that strides through a buffer keeps the spacing that it starts with.
            Step::Loop(_, moves) => {
                let varying = plan.moves(moves).iter().filter(|(_, from)| plan.divergence.is_varying(*from));
                varying.for_each(|(to, from)| spacings[to.index()] = spacings[from.index()]);
            }
            _ => {}
        }
    }
    spacings
}

fn of_instruction(plan: &Plan, value: Value, spacings: &[Spacing]) -> Spacing {
    let inst = &plan.function[value];
    let ([a, b, c, _], constant) = (inst.args.map(|arg| spacings[arg.index()]), plan.function.known(inst.args[1]));
    let op = match inst.code {
        Code::Lane => return Spacing::Step(1),
        Code::Load(memory, Shape::Run) if !plan.function[memory].is_local() => return Spacing::Step(1),
        Code::Op(op, Kind::Int | Kind::Uint) => op,
        _ => return Spacing::Unknown,
    };
    match (op, a, b, constant) {
        (Op::Select, ..) => b.max(c),
        (Op::Shl, Spacing::Step(step), _, Some(count)) => Spacing::Step(step.saturating_mul(1 << (count % 32))),
        (Op::Mul, Spacing::Step(step), _, Some(factor)) => Spacing::Step(step.saturating_mul(factor as u32)),
        (Op::Add, Spacing::Step(step), Spacing::Step(other), _) => Spacing::Step(step.saturating_add(other)),
        (Op::Mul, Spacing::Step(step @ 1..), ..) | (Op::Mul, _, Spacing::Step(step @ 1..), _) => {
            Spacing::Step(step.saturating_mul(2))
        }
        (Op::Shr, ..) => a.max(b).max(Spacing::Rows),
        _ => a.max(b),
    }
}
