//! What a loop's counter says about its turns.

use super::Copier;
use crate::{Code, Flow, Function, Region, Stmt, Value};
use glisk_ops::{Kind, Op};
use rustc_hash::FxHashMap;

/// How often the loop's body starts before a test on constants leaves it, if that is at most once more than `most`.
/// Other exits may come sooner. The loop is about to be copied, so values from before it have their copies.
pub(super) fn count_trips(copier: &Copier, region: &Region, most: u32) -> Option<u32> {
    let Flow::Loop { entry, body, .. } = &region.flow else { return None };
    let source = copier.source;
    let next = &source[*copier.outline.arrivals(region.label).first().filter(|_| most > 0)?].args;
    // What the loop defines. Anything else that is known comes from before it.
    let mut inside: FxHashMap<Value, Option<u64>> = FxHashMap::default();
    let known =
        |inside: &FxHashMap<_, _>, value| inside.get(&value).copied().unwrap_or_else(|| copier.get(value).known());
    let mut carried: Vec<Option<u64>> = entry.iter().map(|&value| copier.get(value).known()).collect();
    for trip in 1..=most + 1 {
        carried.iter().flatten().next()?;
        inside.extend(region.merged.iter().copied().zip(carried));
        for stmt in &body.stmts {
            match stmt {
                Stmt::Inst(value) => {
                    let inst = &source[*value];
                    let bits = inst.args.map(|arg| if arg == Value::NONE { Some(0) } else { known(&inside, arg) });
                    let result = match (inst.code, bits) {
                        (Code::Op(op, kind), [Some(a), Some(b), Some(c), _]) => Some(op.eval(kind, [a, b, c])),
                        _ => None,
                    };
                    inside.insert(*value, result);
                }
                Stmt::Call(call) => inside.extend(call.results.iter().map(|&result| (result, None))),
                Stmt::Region(inner) => {
                    if let Flow::If(condition, arms) = &inner.flow
                        && let Some(holds) = known(&inside, *condition)
                        && arms[usize::from(holds == 0)].exit.is_some_and(|jump| source[jump].target != inner.label)
                    {
                        return Some(trip);
                    }
                    inside.extend(inner.merged.iter().map(|&merged| (merged, None)));
                }
                Stmt::Note(_) => {}
            }
        }
        carried = next.iter().map(|&value| known(&inside, value)).collect();
    }
    None
}

/// Whether the loop counts up to a constant, and so ends. One that may not end must run even if it computes nothing,
/// so that it can time out.
pub(super) fn is_counted(function: &Function, region: &Region) -> bool {
    let Flow::Loop { entry, body, .. } = &region.flow else { return false };
    let Some(back) = body.exit.map(|jump| &function[jump]).filter(|jump| jump.target == region.label) else {
        return true;
    };
    let number = |kind: Kind, value| function.known(value).map(|bits| kind.decode(bits));
    let ends_the_loop = |test: &Region| {
        let Flow::If(condition, [_, otherwise]) = &test.flow else { return None };
        let (Code::Op(Op::Lt | Op::Le, kind), [counter, end, ..]) =
            (function[*condition].code, function[*condition].args)
        else {
            return None;
        };
        let i = region.merged.iter().position(|&merged| merged == counter)?;
        let next = &function[back.args[i]];
        let is_step =
            matches!(next.code, Code::Op(Op::Add, of) if of.is_float() == kind.is_float()) && next.args[0] == counter;
        let (start, step, end) = (number(kind, entry[i])?, number(kind, next.args[1])?, number(kind, end)?);
        // Within this range a counter neither wraps nor stalls.
        let gets_there = (1e-6..1e3).contains(&step) && start.abs().max(end.abs()) < step * 1e6;
        Some(is_step && gets_there && function[otherwise.exit?].target != test.label)
    };
    body.stmts.iter().any(|stmt| matches!(stmt, Stmt::Region(test) if ends_the_loop(test) == Some(true)))
}
