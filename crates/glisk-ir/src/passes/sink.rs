//! Finds costly code on the way out of a loop, as in `if (hit) { shade(); break; }`.
//!
//! Left there, it would run in every turn in which some lane leaves. Moved behind the loop, it runs once for all.

use super::Copier;
use crate::{Block, Code, Flow, Label, Region, Stmt, Value, with_stack};
use rustc_hash::FxHashSet;

/// Less than this is cheaper to repeat than what it reads is to keep.
const MIN_SIZE: u32 = 16;

/// An arm of an `If` that always leaves the loop.
pub(super) struct Departure<'f> {
    pub arm: &'f Block,
    /// The values from outside the arm that it reads.
    pub reads: Vec<Value>,
}

/// The departures from a loop, but for those inside inner loops or inside each other.
pub(super) fn departures<'f>(copier: &Copier<'f>, region: &'f Region) -> Vec<Departure<'f>> {
    let mut found = Vec::new();
    search(copier, region, &mut Vec::new(), &mut found);
    found
}

/// `inside` has the regions from the loop down to this one.
fn search<'f>(copier: &Copier<'f>, region: &'f Region, inside: &mut Vec<Label>, found: &mut Vec<Departure<'f>>) {
    inside.push(region.label);
    for block in region.blocks() {
        let leaves = block.exit.is_some_and(|jump| !inside.contains(&copier.source[jump].target));
        if leaves && matches!(region.flow, Flow::If(..)) {
            found.extend(departure(copier, block, inside));
            continue;
        }
        for stmt in &block.stmts {
            match stmt {
                Stmt::Region(inner)
                    if !copier.outline.is_loop(inner.label) && copier.outline.is_needed(inner.label) =>
                {
                    with_stack(|| search(copier, inner, inside, found));
                }
                _ => {}
            }
        }
    }
    inside.pop();
}

fn departure<'f>(copier: &Copier<'f>, arm: &'f Block, inside: &[Label]) -> Option<Departure<'f>> {
    let work: super::Work = arm.stmts.iter().map(|stmt| copier.outline.work(copier.source, stmt)).sum();
    let mut scan = Scan { copier, inside, defined: FxHashSet::default(), reads: Vec::new() };
    (work.has_loop || work.size >= MIN_SIZE).then(|| scan.block(arm))??;
    let Scan { defined, mut reads, .. } = scan;
    reads.retain(|value| !defined.contains(value) && copier.outline.is_live(*value));
    reads.sort_unstable();
    reads.dedup();
    Some(Departure { arm, reads })
}

struct Scan<'c, 'f> {
    copier: &'c Copier<'f>,
    inside: &'c [Label],
    defined: FxHashSet<Value>,
    reads: Vec<Value>,
}

impl Scan<'_, '_> {
    /// Fails if the block can get back into the loop, or could tell that it has been moved.
    fn block(&mut self, block: &Block) -> Option<()> {
        let source = self.copier.source;
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => {
                    let code = source[*value].code;
                    let is_own =
                        matches!(code, Code::Load(memory, _) | Code::Store(memory, _) if source[memory].is_local());
                    (is_own || source.is_pure(code)).then_some(())?;
                    self.reads.extend(source[*value].operands());
                    self.defined.insert(*value);
                }
                Stmt::Call(call) => {
                    self.reads.extend(call.args.iter().flat_map(|arg| arg.parts.iter()));
                    self.defined.extend(&call.results);
                }
                Stmt::Note(_) => {}
                Stmt::Region(region) => {
                    match &region.flow {
                        Flow::If(condition, _) => self.reads.push(*condition),
                        Flow::Loop { entry, .. } => self.reads.extend(entry),
                        Flow::Scope(_) => {}
                    }
                    self.defined.extend(&region.merged);
                    region.blocks().iter().try_for_each(|block| with_stack(|| self.block(block)))?;
                }
            }
        }
        let Some(jump) = block.exit.map(|jump| &source[jump]) else { return Some(()) };
        self.reads.extend(&jump.args);
        (!self.inside.contains(&jump.target)).then_some(())
    }
}
