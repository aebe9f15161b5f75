//! Makes all lanes of a batch go the same way. Where they would part, each side runs under a mask, and the values
//! that outlive it are blended.

use super::legalize::legalize;
use super::{Copier, Divergence, Pass, Work};
use crate::{Block, Builder, Code, Exit, Flow, Function, Jump, Memory, Mode, Region, Shape, Stmt, Storage, Value, Var};
use glisk_ops::{Kind, Num};

/// Code of more instructions than this is skipped when no lane is active. Less is cheaper than a mispredicted branch.
const MAX_UNGUARDED: u32 = 10;

/// Rewrites a function whose built-ins are expanded for batches of `lanes`.
pub fn mask(function: &Function, lanes: u32, mode: Mode) -> Function {
    let b = Builder::rewriting(function, mode).masked(lanes);
    let pass = Mask {
        copier: Copier::new(function, &b),
        divergence: Divergence::new(function),
        lanes,
        active: b.bool(true),
        not_empty: b.bool(true).into(),
        regions: vec![Lanes::default(); function.labels as usize],
        waiting: None,
    };
    pass.run();
    b.finish()
}

struct Mask<'a> {
    copier: Copier<'a>,
    divergence: Divergence,
    lanes: u32,
    active: Num<'a>,
    /// The last mask that is known to have a lane.
    not_empty: Value,
    regions: Vec<Lanes<'a>>,
    /// The next place where other lanes may be waiting. `None` if the current block runs into it.
    waiting: Option<Exit>,
}

/// The lanes of one region.
#[derive(Clone, Copy, Default)]
struct Lanes<'a> {
    /// Those that entered, with what was then known to have a lane.
    entered: Option<(Num<'a>, Value)>,
    /// Those that have got to its end, unless all will.
    arrived: Option<Var<'a>>,
    /// For a divergent `If`: the condition of the arm that is being written.
    arm: Option<Num<'a>>,
}

impl<'a> Pass<'a> for Mask<'a> {
    fn copier(&mut self) -> &mut Copier<'a> {
        &mut self.copier
    }

    fn inst(&mut self, value: Value) -> Num<'a> {
        let (copier, inst) = (&self.copier, &self.copier.source[value]);
        match inst.code {
            Code::Active => self.active,
            Code::Lanes => copier.b.uint(self.lanes),
            Code::Op(op, kind) => {
                let [a, b] = [0, 1].map(|i| copier.typed(kind, inst.args[i]));
                legalize(op, a, b).unwrap_or_else(|| copier.copy(value))
            }
            Code::Load(memory, _) | Code::Store(memory, _) if copier.source[memory].is_local() => {
                self.local(value, memory)
            }
            Code::Store(_, Shape::Lane) | Code::Atomic(..) => {
                let mut args = inst.args.map(|arg| copier.get(arg));
                args[1] &= self.active;
                copier.b.inst(inst.code, Kind::Uint, &args.map(Into::into))
            }
            _ => copier.copy(value),
        }
    }

    fn region(&mut self, region: &'a Region, rest: &'a [Stmt]) {
        let (b, label) = (self.copier.b, region.label);
        if let Flow::Loop { .. } = region.flow {
            self.leave_if_empty();
        }
        let (entered, is_divergent) = ((self.active, self.not_empty), self.divergence.is_divergent(label));
        let first = if is_divergent { b.bool(false) } else { self.active };
        let arrived = self.divergence.sheds_lanes(label).then(|| b.var(first));
        self.regions[label.index()] = Lanes { entered: Some(entered), arrived, arm: None };
        self.copier.open(region);
        match &region.flow {
            Flow::If(condition, arms) if is_divergent => self.both_arms(region, self.copier.get(*condition), arms),
            Flow::Scope(body) if is_divergent => self.until_all_wait(body),
            _ => self.copy_region(region),
        }
        if is_divergent {
            self.copier.merge(region);
        }
        (self.active, self.not_empty) = (arrived.map_or(entered.0, Var::get), entered.1);
        if arrived.is_some() && self.is_worth_skipping(rest, 0) {
            self.leave_if_empty();
        }
    }

    fn enter(&mut self, region: &'a Region, block: &'a Block) {
        let Lanes { entered, arrived, .. } = self.regions[region.label.index()];
        (self.active, self.not_empty) = entered.expect("the region is open");
        if let (Flow::Loop { .. }, Some(turning)) = (&region.flow, arrived) {
            (self.active, self.not_empty) = (turning.get(), turning.get().into());
        }
        self.block(block);
    }

    fn jump(&mut self, jump: &'a Jump) {
        let Lanes { arrived, arm, .. } = self.regions[jump.target.index()];
        if self.divergence.is_divergent(jump.target) {
            self.copier.pass_arguments(jump, |argument, old| arm.unwrap_or(self.active).select(argument, old.get()));
            arrived.inspect(|arrived| arrived.set(arrived.get() | self.active));
            self.waiting.inspect(|&exit| self.copier.b.jump(exit));
        } else {
            if self.copier.outline.is_loop(jump.target) && arrived.is_some() {
                self.leave_if_empty();
            }
            arrived.inspect(|arrived| arrived.set(self.active));
            self.copier.copy_jump(jump);
        }
    }
}

impl<'a> Mask<'a> {
    /// Local arrays are interleaved by lane, so an index that all lanes share is a plain vector access.
    fn local(&self, value: Value, memory: Memory) -> Num<'a> {
        let (b, inst) = (self.copier.b, &self.copier.source[value]);
        let Storage::Local(words) = self.copier.source[memory] else { unreachable!("the caller checks") };
        let [index, condition, stored, _] = inst.args.map(|arg| self.copier.get(arg));
        let row = index.min(words) * self.lanes;
        match (inst.code, self.divergence.is_varying(inst.args[0])) {
            (Code::Load(..), _) if !self.divergence.is_varying_memory(memory) => {
                return b.load(memory, Shape::Lane, Kind::Uint, row);
            }
            (Code::Load(..), true) => return b.load(memory, Shape::Lane, Kind::Uint, row + b.lane()),
            (Code::Load(..), false) => return b.load(memory, Shape::Run, Kind::Uint, row),
            (_, true) => b.store_if(condition & self.active, memory, row + b.lane(), stored),
            (_, false) => {
                let old = b.load(memory, Shape::Run, Kind::Uint, row);
                b.store(memory, Shape::Run, row, (condition & self.active).select(stored, old));
            }
        }
        stored
    }

    fn both_arms(&mut self, region: &'a Region, condition: Num<'a>, [then, otherwise]: &'a [Block; 2]) {
        let (b, entered) = (self.copier.b, self.active);
        let mut arms = [(condition, then), (!condition, otherwise)];
        // The second arm does the blending, which is then skipped along with it.
        if otherwise.stmts.is_empty() {
            arms.reverse();
        }
        for (condition, arm) in arms {
            self.active = entered & condition;
            self.regions[region.label.index()].arm = Some(condition);
            let leaving = arm.exit.map(|jump| &self.copier.source[jump]).filter(|jump| jump.target != region.label);
            if self.is_worth_skipping(&arm.stmts, leaving.map_or(0, |jump| self.copier.argument_count(jump) as u32)) {
                self.not_empty = self.active.into();
                b.when(self.active, || self.until_all_wait(arm));
            } else {
                self.not_empty = Value::NONE;
                self.until_all_wait(arm);
            }
        }
    }

    /// Writes a block at whose end other lanes may be waiting.
    fn until_all_wait(&mut self, block: &'a Block) {
        let b = self.copier.b;
        let can_leave_early = block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Region(_)));
        let outer = std::mem::replace(&mut self.waiting, can_leave_early.then(|| b.begin_scope()));
        self.block(block);
        if can_leave_early {
            b.end();
        }
        self.waiting = outer;
    }

    fn is_worth_skipping(&self, stmts: &[Stmt], blends: u32) -> bool {
        let mut total = 2 * blends;
        total > MAX_UNGUARDED
            || stmts.iter().any(|stmt| {
                let Work { size, has_loop } = self.copier.outline.work(self.copier.source, stmt);
                total = total.saturating_add(size);
                has_loop || total > MAX_UNGUARDED
            })
    }

    /// Goes on to the lanes that wait if none is active here. A loop must not turn without lanes, as it may never end.
    fn leave_if_empty(&mut self) {
        if let Some(exit) = self.waiting
            && self.not_empty != self.active.into()
        {
            self.copier.b.branch(self.active, || {}, || self.copier.b.jump(exit));
            self.not_empty = self.active.into();
        }
    }
}
