//! Structured control flow. Code after a jump is dropped, up to the end of its block.

use super::ssa::{Changes, Mark};
use super::{Builder, Mode, State};
use crate::{Block, Flow, Jump, JumpId, Label, Region, Site, Stmt, Value};
use glisk_ops::{Num, Operand};
use rustc_hash::FxHashMap;

/// The end of an open scope, to [jump](Builder::jump) to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    depth: usize,
}

/// A region that is being written.
pub(super) struct Open {
    pub kind: Kind,
    pub block: Block,
    /// The number of `block`.
    pub id: u32,
    pub mark: Mark,
    pub arrivals: Vec<Arrival>,
    label: Label,
    reachable: bool,
}

pub(super) enum Kind {
    Then(Value),
    Else(Value, Block),
    Scope,
    Loop(Loop),
}

pub(super) struct Loop {
    pub values: Vec<Carried>,
    /// Where each variable is among `values`.
    pub positions: FxHashMap<usize, usize>,
    pub first_jump: JumpId,
    site: Site,
}

/// What a variable holds before a loop, at the start of a turn and at the end of one.
pub(super) struct Carried {
    pub entry: Value,
    pub merged: Value,
    pub next: Value,
}

/// A jump whose arguments are still to be found.
pub(super) struct Arrival {
    pub jump: JumpId,
    pub changes: Changes,
}

impl Open {
    pub fn body() -> Self {
        let (block, mark, label) = Default::default();
        Open { kind: Kind::Scope, block, id: 0, mark, arrivals: Vec::new(), label, reachable: true }
    }
}

impl Builder {
    /// Runs `then` in the lanes where `condition` holds.
    pub fn when(&self, condition: Num, then: impl FnOnce()) {
        self.branch(condition, then, || {});
    }

    /// Runs `then` in the lanes where `condition` holds, and `otherwise` in the rest.
    pub fn branch(&self, condition: Num, then: impl FnOnce(), otherwise: impl FnOnce()) {
        match condition.known() {
            Some(0) => otherwise(),
            Some(_) => then(),
            None => {
                self.begin_if(condition);
                then();
                self.begin_else();
                otherwise();
                self.end();
            }
        }
    }

    /// Runs `body`, which may jump to its own end.
    pub fn scope(&self, body: impl FnOnce(Exit)) {
        body(self.begin_scope());
        self.end();
    }

    /// Runs `body` until it jumps out.
    pub fn repeat(&self, body: impl FnOnce(Exit)) {
        self.scope(|exit| {
            self.begin_loop(Site::default());
            body(exit);
            self.end();
        });
    }

    /// Runs `body` for `start`, `start + step` and so on, while that is below `end`.
    pub fn for_range<'a>(
        &'a self,
        start: Num<'a>,
        end: impl Operand<'a>,
        step: impl Operand<'a>,
        body: impl FnOnce(Num<'a>),
    ) {
        let counter = self.var(start);
        self.repeat(|exit| {
            self.branch(counter.get().lt(end), || {}, || self.jump(exit));
            body(counter.get());
            counter.set(counter.get() + step);
        });
    }

    /// Leaves a scope.
    pub fn jump(&self, exit: Exit) {
        self.state.borrow_mut().jump(exit.depth);
    }

    /// Whether code that is added now can run.
    pub fn is_reachable(&self) -> bool {
        self.state.borrow().is_reachable()
    }

    /// Starts the first arm of an `If`.
    pub fn begin_if(&self, condition: Num) {
        self.state.borrow_mut().begin(Kind::Then(condition.into()));
    }

    /// Ends the first arm of an `If`, and starts the second.
    pub fn begin_else(&self) {
        self.state.borrow_mut().begin_else();
    }

    /// Starts a scope.
    pub fn begin_scope(&self) -> Exit {
        let state = &mut *self.state.borrow_mut();
        state.begin(Kind::Scope);
        Exit { depth: state.open.len() - 1 }
    }

    /// Starts a loop. Only a jump to a scope around it ends it.
    pub fn begin_loop(&self, site: Site) {
        let state = &mut *self.state.borrow_mut();
        let first_jump = JumpId(state.function.jumps.len() as u32);
        state.loops.push(state.open.len());
        state.begin(Kind::Loop(Loop { values: Vec::new(), positions: FxHashMap::default(), first_jump, site }));
    }

    /// Ends the innermost region.
    pub fn end(&self) {
        self.state.borrow_mut().end();
    }
}

impl State {
    fn top(&mut self) -> &mut Open {
        self.open.last_mut().expect("the body is always open")
    }

    pub(super) fn is_reachable(&self) -> bool {
        self.open[self.open.len() - 1].reachable
    }

    pub(super) fn push(&mut self, stmt: Stmt) {
        if self.is_reachable() {
            self.top().block.stmts.push(stmt);
        }
    }

    fn begin(&mut self, kind: Kind) {
        let (label, reachable) = (Label(self.function.labels), self.is_reachable());
        self.function.labels += 1;
        self.blocks += 1;
        self.open.push(Open { kind, id: self.blocks, mark: self.variables.mark(), label, reachable, ..Open::body() });
    }

    fn begin_else(&mut self) {
        let depth = self.open.len() - 1;
        self.jump(depth);
        self.variables.undo(self.open[depth].mark);
        self.blocks += 1;
        let reachable = self.open[depth - 1].reachable;
        let top = &mut self.open[depth];
        let Kind::Then(condition) = top.kind else { unreachable!("`begin_else` follows `begin_if`") };
        top.kind = Kind::Else(condition, std::mem::take(&mut top.block));
        (top.id, top.reachable) = (self.blocks, reachable);
    }

    fn jump(&mut self, depth: usize) {
        if self.is_reachable() {
            let jump = self.seal(self.open[depth].label, Vec::new());
            let changes = self.variables.changes(self.open[depth].mark);
            self.open[depth].arrivals.push(Arrival { jump, changes });
        }
    }

    fn seal(&mut self, target: Label, args: Vec<Value>) -> JumpId {
        let jump = JumpId(self.function.jumps.len() as u32);
        self.function.jumps.push(Jump { target, args });
        let top = self.top();
        (top.block.exit, top.reachable) = (Some(jump), false);
        jump
    }

    fn end(&mut self) {
        match self.top().kind {
            Kind::Loop(_) => self.end_turn(),
            Kind::Then(_) => {
                self.begin_else();
                self.jump(self.open.len() - 1);
            }
            Kind::Else(..) | Kind::Scope => self.jump(self.open.len() - 1),
        }
        let Open { kind, block, mark, arrivals, label, .. } = self.open.pop().expect("a region is open");
        self.variables.undo(mark);
        if let (Kind::Else(condition, then), [first, second]) = (&kind, &arrivals[..])
            && self.mode == Mode::Optimize
            && !self.function.masked
            && then.stmts.is_empty()
            && block.stmts.is_empty()
        {
            // All that the arms compute was hoisted, and so may the choice between them be.
            return self.choose(*condition, [first, second]);
        }
        let (merged, flow) = match kind {
            Kind::Else(condition, then) => (self.merge(&arrivals), Flow::If(condition, [then, block])),
            Kind::Loop(Loop { values, site, .. }) => {
                let (entry, merged) = values.iter().map(|carried| (carried.entry, carried.merged)).unzip();
                (merged, Flow::Loop { entry, body: block, site })
            }
            Kind::Then(_) | Kind::Scope => (self.merge(&arrivals), Flow::Scope(block)),
        };
        self.push(Stmt::Region(Box::new(Region { label, merged, flow })));
        self.top().reachable = !arrivals.is_empty();
    }

    fn end_turn(&mut self) {
        if self.is_reachable() {
            self.carry_round();
            let Open { kind: Kind::Loop(carried), label, .. } = self.top() else { unreachable!("a loop is open") };
            let (label, next) = (*label, carried.values.iter().map(|carried| carried.next).collect());
            self.seal(label, next);
        }
        self.loops.pop();
    }
}
