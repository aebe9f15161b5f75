//! Counts the turns of a loop by running its counter.

use super::Copier;
use crate::{Code, Flow, Region, Stmt, Value};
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
