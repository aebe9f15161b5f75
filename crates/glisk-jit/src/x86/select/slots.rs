//! Lets a merged value share its spill slot with a value that flows into it, so that an edge need not copy from
//! memory to memory.

use glisk_ir::{Code, Plan, Step, Value};

/// For each merged value, the value whose slots it uses, or `Value::NONE`. A partner has no partner itself, and is
/// merged or else computed before the first edge to the value's region.
pub fn partners(plan: &Plan) -> Vec<Value> {
    let (function, last) = (&plan.function, plan.last_reads());
    let mut partners = vec![Value::NONE; function.insts().len()];
    let mut edges = vec![Vec::new(); plan.labels as usize];
    for (&step, at) in plan.steps.iter().zip(1..) {
        if let Step::Jump(label, moves) | Step::Loop(label, moves) = step {
            edges[label as usize].push(plan.moves(moves));
        }
        let (Step::Label(label) | Step::Loop(label, _)) = step else { continue };
        let mut taken = rustc_hash::FxHashSet::default();
        for (edge, moves) in edges[label as usize].iter().enumerate().rev() {
            for &(to, from) in *moves {
                // Only an edge writes `to`, and from there on nothing reads `from`.
                let shared = if partners[from.index()] == Value::NONE { from } else { partners[from.index()] };
                let is_ready =
                    |value: Value| function[value].code == Code::Merged || (edge == 0 && is_computed(plan, value));
                if partners[to.index()] == Value::NONE
                    && last[from.index()] <= at
                    && is_ready(shared)
                    && plan.divergence.is_varying(from) == plan.divergence.is_varying(to)
                    && taken.insert(shared)
                {
                    partners[to.index()] = shared;
                }
            }
        }
    }
    partners
}

/// Whether the value's registers are its own, as those of a constant or of a mere copy are not.
fn is_computed(plan: &Plan, value: Value) -> bool {
    matches!(plan.function[value].code, Code::Op(..))
}
