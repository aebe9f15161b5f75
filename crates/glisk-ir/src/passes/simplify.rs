//! Expands built-ins, unrolls short loops, flattens tiny branches and keeps arrays in registers where it can.
//! The builder folds, reuses and hoists what this writes.

use super::sink::departures;
use super::trips::count_trips;
use super::{Copier, Divergence, Outline, Pass};
use crate::{Block, Builder, Code, Exit, Flow, Function, Mode, Region, Stmt, Storage, Value, Var};
use glisk_ops::{Kind, Num};

/// The most instructions that a loop may grow to by unrolling.
const MAX_UNROLLED: u32 = 320;
/// The same, for a loop of which much would then fold or be hoisted.
const MAX_UNROLLED_TO_FOLD: u32 = 1000;
/// The most instructions to write out in all, counting those that will then fold or be hoisted.
const MAX_WRITTEN_OUT: u32 = 6000;
/// More turns than this are not written out, as what they hoist would crowd the cache.
const MAX_TURNS: u32 = 64;
/// The most instructions in both arms of an `If` that becomes selects.
const MAX_FLATTENED: u32 = 6;
/// The most words of an array that becomes variables.
const MAX_PROMOTED: u32 = 256;

/// Only expands built-ins and makes unwritten values zero.
pub fn expand(function: &Function) -> Function {
    struct Expand<'a>(Copier<'a>);
    impl<'a> Pass<'a> for Expand<'a> {
        fn copier(&mut self) -> &mut Copier<'a> {
            &mut self.0
        }
    }
    let b = Builder::rewriting(function, Mode::Verbatim);
    Expand(zeroing(function, &b)).run();
    b.finish()
}

/// Does what [`expand`] does, and makes the function faster without changing any result.
pub fn optimize(function: &Function) -> Function {
    let (mut simpler, mut has_short_loops) = simplify(function, &[], None);
    // Loops have shrunk by what was hoisted, and unrolling them can make an array's indices constant.
    for _ in 0..2 {
        let fixed = fixed_locals(&simpler);
        if std::mem::take(&mut has_short_loops) || fixed.contains(&true) {
            simpler = simplify(&simpler, &fixed, Some(Divergence::new(&simpler))).0;
        }
    }
    simpler
}

fn zeroing<'a>(function: &'a Function, b: &'a Builder) -> Copier<'a> {
    let mut copier = Copier::new(function, b);
    for (inst, index) in function.insts.iter().zip(0..).filter(|(inst, _)| inst.code == Code::Unwritten) {
        copier.set(Value(index), b.bits(inst.width.kind(), 0));
    }
    copier
}

/// For each memory, whether it is a small local array in use whose indices have all turned out to be constant.
fn fixed_locals(function: &Function) -> Vec<bool> {
    let mut fixed = vec![None; function.memories.len()];
    if function.memories.iter().any(|storage| matches!(storage, Storage::Local(..=MAX_PROMOTED))) {
        let outline = Outline::new(function);
        for (inst, index) in function.insts.iter().zip(0..) {
            if let Code::Load(memory, _) | Code::Store(memory, _) = inst.code
                && let Storage::Local(..=MAX_PROMOTED) = function[memory]
                && outline.is_live(Value(index))
            {
                *fixed[memory.index()].get_or_insert(true) &= function.known(inst.args[0]).is_some();
            }
        }
    }
    fixed.into_iter().map(|fixed| fixed == Some(true)).collect()
}

/// Also gives whether it left a loop that might be worth unrolling after all.
fn simplify(function: &Function, promote: &[bool], divergence: Option<Divergence>) -> (Function, bool) {
    let b = Builder::rewriting(function, Mode::Optimize);
    let variables = |(storage, &promote): (&Storage, _)| match storage {
        &Storage::Local(words) if promote => (0..words).map(|_| b.var(b.uint(0))).collect(),
        _ => Vec::new(),
    };
    let promoted = function.memories.iter().zip(promote).map(variables).collect();
    let mut has_short_loops = false;
    Simplify {
        copier: zeroing(function, &b),
        promoted,
        divergence,
        sunk: Vec::new(),
        has_short_loops: &mut has_short_loops,
    }
    .run();
    (b.finish(), has_short_loops)
}

struct Simplify<'a> {
    copier: Copier<'a>,
    /// The variables that stand for each memory, if any do.
    promoted: Vec<Vec<Var<'a>>>,
    /// The arms that are being moved behind their loops.
    sunk: Vec<Sunk<'a>>,
    /// Known once built-ins are expanded.
    divergence: Option<Divergence>,
    has_short_loops: &'a mut bool,
}

struct Sunk<'a> {
    arm: &'a Block,
    /// What it reads, each with a variable that takes it out of the loop.
    reads: Vec<(Value, Var<'a>)>,
    start: Exit,
}

impl<'a> Pass<'a> for Simplify<'a> {
    fn copier(&mut self) -> &mut Copier<'a> {
        &mut self.copier
    }

    fn inst(&mut self, value: Value) -> Num<'a> {
        let (copier, inst) = (&self.copier, &self.copier.source[value]);
        let (Code::Load(memory, _) | Code::Store(memory, _)) = inst.code else { return copier.copy(value) };
        let Some(words) = self.promoted.get(memory.index()).filter(|words| !words.is_empty()) else {
            return copier.copy(value);
        };
        let word = copier.source.known(inst.args[0]).and_then(|index| words.get(index as usize));
        match (inst.code, word) {
            (Code::Load(..), Some(word)) => return word.get(),
            (_, Some(word)) => word.set(copier.get(inst.args[1]).select(copier.get(inst.args[2]), word.get())),
            (_, None) => {}
        }
        copier.b.uint(0)
    }

    fn region(&mut self, region: &'a Region, _: &'a [Stmt]) {
        self.copier.open(region);
        match &region.flow {
            Flow::If(condition, arms) if self.is_tiny(region) => self.flatten(region, *condition, arms),
            Flow::Loop { body, .. } => self.repeat(region, body),
            _ => self.copy_region(region),
        }
    }

    fn enter(&mut self, _: &'a Region, block: &'a Block) {
        let Some(sunk) = self.sunk.iter().find(|sunk| std::ptr::eq(sunk.arm, block)) else { return self.block(block) };
        sunk.reads.iter().for_each(|&(value, variable)| variable.set(self.copier.get(value)));
        self.copier.b.jump(sunk.start);
    }
}

impl<'a> Simplify<'a> {
    fn is_tiny(&self, region: &Region) -> bool {
        let Copier { source, outline, .. } = &self.copier;
        let is_plain = |stmt: &Stmt| match stmt {
            Stmt::Inst(value) => source.is_pure(source[*value].code),
            Stmt::Call(_) | Stmt::Note(_) => true,
            Stmt::Region(_) => false,
        };
        outline.inside(region.label).size <= MAX_FLATTENED
            && outline.arrivals(region.label).len() == 2
            && region.blocks().iter().all(|arm| arm.stmts.iter().all(is_plain))
    }

    fn flatten(&mut self, region: &'a Region, condition: Value, [then, otherwise]: &'a [Block; 2]) {
        let condition = self.copier.typed(Kind::Bool, condition);
        self.block(then);
        self.copier.merge(region);
        let live = region.merged.iter().filter(|&&merged| self.copier.outline.is_live(merged));
        let if_set: Vec<_> = live.map(|&merged| (merged, self.copier.get(merged))).collect();
        self.block(otherwise);
        self.copier.merge(region);
        for (merged, if_set) in if_set {
            self.copier.set(merged, condition.select(if_set, self.copier.get(merged)));
        }
    }

    /// Writes a loop, and behind it the arms that leave it.
    fn repeat(&mut self, region: &'a Region, body: &'a Block) {
        let (b, outer) = (self.copier.b, self.sunk.len());
        for departure in departures(&self.copier, region) {
            let reads = departure.reads.iter().map(|&value| (value, self.copier.undefined_like(value))).collect();
            self.sunk.push(Sunk { arm: departure.arm, reads, start: b.begin_scope() });
        }
        self.peel(region, body);
        if b.is_reachable() {
            self.copy_region(region);
        }
        for Sunk { arm, reads, .. } in self.sunk.split_off(outer).into_iter().rev() {
            b.end();
            if b.is_reachable() {
                reads.iter().for_each(|&(value, variable)| self.copier.set(value, variable.get()));
                self.block(arm);
            }
        }
    }

    /// About how many instructions of a loop's body depend on the turn but not on the lane.
    fn foldable(&self, body: &Block) -> u32 {
        let (Some(divergence), mut size) = (&self.divergence, 0) else { return 0 };
        body.walk(&mut |stmt| {
            if let Stmt::Inst(value) = stmt
                && let inst = &self.copier.source[*value]
                && !divergence.is_varying(if inst.code.memory().is_some() { inst.args[0] } else { *value })
            {
                size += self.copier.outline.work(self.copier.source, stmt).size;
            }
        });
        size
    }

    /// Writes out every turn of a short loop. Its exit test folds in each, so the loop itself is never reached.
    fn peel(&mut self, region: &'a Region, body: &'a Block) {
        let work = self.copier.outline.inside(region.label);
        let foldable = if work.has_loop || work.size > MAX_WRITTEN_OUT { 0 } else { self.foldable(body) };
        let most = match work.size.max(1) {
            size if 5 * foldable < size => MAX_UNROLLED / size,
            size => {
                (MAX_UNROLLED_TO_FOLD / size.saturating_sub(foldable).max(1)).min(MAX_WRITTEN_OUT / size).min(MAX_TURNS)
            }
        };
        let Some(trips) = count_trips(&self.copier, region, if work.has_loop { most } else { 8 * most }) else {
            return;
        };
        if work.has_loop || trips > most + 1 {
            *self.has_short_loops = true;
            return;
        }
        for _ in 0..trips {
            if self.copier.b.is_reachable() {
                self.copier.merge(region);
                self.block(body);
            }
        }
    }
}
