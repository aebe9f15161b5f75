//! Walks loops and switches.

use glisk_ops::{Kind, Operator};
use glisk_sema::{Case, ExprId, ExprKind, StmtId, StmtKind, Storage, VariableId};
use rustc_hash::FxHashSet;

use super::state::Gap;
use super::{Control, Inputs, Parts, Range, Value, Walker};
use crate::tree::{expression_span, kind_of, mirrored, unconverted, width};

impl Walker<'_> {
    pub(super) fn repeat(&mut self, statement: StmtId) {
        let StmtKind::Loop { test_first, condition, step, body } = self.module[statement].kind else { return };
        let writes = self.writes_in(statement);
        let counter = condition.zip(step).and_then(|(condition, step)| self.counter(condition, step, writes.clone()));
        let first_site = self.flow.sites.len();
        let leaving = self.breakable(writes.clone(), |this| {
            this.forget(writes.clone(), Some(this.region));
            if let Some((variable, value)) = counter {
                this.state.edit(variable).value = value;
            }
            let test = |this: &mut Self, condition| {
                this.expression(condition);
                this.jumps[0] = this.jumps[0].and(this.control_by(condition));
                this.control = this.control.and(this.jumps[0]);
            };
            if let Some(condition) = condition.filter(|_| test_first) {
                test(this, condition);
                if counter.is_none() {
                    this.assume(condition, true);
                }
            }
            this.statement(body);
            if this.jumps[0].cause.is_some() || this.ended {
                // `continue` may come from a path that has written other things.
                this.forget(writes.clone(), None);
            }
            this.ended = false;
            step.into_iter().for_each(|step| this.expression(step));
            condition.into_iter().filter(|_| !test_first).for_each(|condition| test(this, condition));
        });
        // An invocation that leaves in one turn is missing from the whole of the next.
        self.flow.sites[first_site..].iter_mut().for_each(|site| site.control = leaving.and(site.control));
    }

    pub(super) fn switch(&mut self, statement: StmtId, selector: ExprId, cases: &[Case]) {
        self.expression(selector);
        let writes = self.writes_in(statement);
        self.breakable(writes.clone(), |this| {
            let inside = this.control.and(this.control_by(selector));
            this.assume(selector, true);
            let mut fork = this.state.fork();
            for case in cases {
                // A case that falls through leaves its writes to the next.
                let changes = this.state.rewind(fork);
                for (variable, slot) in changes.into_iter().filter(|_| !this.ended) {
                    let own = this.state.edit(variable);
                    own.written |= slot.written;
                    own.set(own.value.join(&slot.value));
                }
                (fork, this.control, this.ended) = (this.state.fork(), inside, false);
                this.enter_region();
                this.statements(&this.module[case.body]);
            }
        });
    }

    /// The indices of the writes inside `statement`.
    fn writes_in(&self, statement: StmtId) -> std::ops::Range<usize> {
        let exprs = expression_span(self.module, statement).unwrap_or_default();
        let position = |index: usize| self.flow.writes.partition_point(|write| write.expr.index() < index);
        position(exprs.start)..position(exprs.end)
    }

    /// Walks something that `break` can leave, and then forgets what it wrote. Gives the conditions of its jumps.
    fn breakable(&mut self, writes: std::ops::Range<usize>, walk: impl FnOnce(&mut Self)) -> Control {
        let (control, breaks, fork) = (self.control, std::mem::take(&mut self.jumps[0]), self.state.fork());
        let region = self.region;
        self.enter_region();
        walk(self);
        self.state.discard(fork);
        self.forget(writes, None);
        let leaving = std::mem::replace(&mut self.jumps[0], breaks).and(self.jumps[1]);
        (self.control, self.ended) = (control.and(self.jumps[1]), false);
        if self.jumps[1].cause.is_none() {
            self.region = region
        } else {
            self.enter_region()
        }
        leaving
    }

    /// Takes it that these writes may have happened. In the region `first_turn`, they have not.
    fn forget(&mut self, writes: std::ops::Range<usize>, first_turn: Option<u32>) {
        let mut seen = FxHashSet::default();
        for write in self.flow.writes[writes].iter().filter(|it| seen.insert((it.variable, it.initializes))) {
            let is_own = matches!(self.module[write.variable].storage, Storage::Local | Storage::Parameter(_));
            let slot = self.state.edit(write.variable);
            if is_own {
                slot.set(Value::unknown(slot.value.inputs | Inputs::UNKNOWN));
            }
            match first_turn {
                None => (slot.written, slot.gap) = (Parts::MAX, None),
                Some(region) if write.initializes && slot.written != Parts::MAX => {
                    slot.gap = Some(Gap { parts: !slot.written, condition: None, region });
                    slot.written = Parts::MAX;
                }
                Some(_) => {}
            }
        }
    }

    /// The counter of a loop such as `for (...; i < n; i += 2)` that nothing else writes, and its values in the body.
    fn counter(&self, condition: ExprId, step: ExprId, writes: std::ops::Range<usize>) -> Option<(VariableId, Value)> {
        let module = self.module;
        let (op, target, size) = match module[step].kind {
            ExprKind::Step { op, target, .. } => (op, target, 1.0),
            ExprKind::Assign { op: Some(op @ (Operator::Add | Operator::Sub)), target, value } => {
                (op, target, module.value(value)?[0].number() as f32)
            }
            _ => return None,
        };
        let (ExprKind::Variable(variable), Some(1)) = (module[target].kind, width(module[target].ty)) else {
            return None;
        };
        let names = |expr| matches!(module[unconverted(module, expr)].kind, ExprKind::Variable(it) if it == variable);
        let (test, limit) = match module[condition].kind {
            ExprKind::Binary { op, left, right } if names(left) => (op, right),
            ExprKind::Binary { op, left, right } if names(right) => (mirrored(op), left),
            _ => return None,
        };
        let only_step = self.flow.writes[writes].iter().all(|write| write.variable != variable || write.expr == step);
        // A loop that counts down is worked out as its mirror image.
        let down = op == Operator::Sub;
        let flip = |range: Range| if down { -range } else { range };
        let test = if down { mirrored(test) } else { test };
        if !only_step || size <= 0.0 || !matches!(test, Operator::Lt | Operator::Le) {
            return None;
        }
        let start = self.state.get(variable).value;
        let mut range = flip(start.ranges[0]);
        let limit = module
            .value(limit)
            .filter(|_| !module.is_specialized(limit))
            .map(|limit| flip(Value::constant(limit).ranges[0]).low.at);
        let whole = matches!(kind_of(module[target].ty), Some(Kind::Int | Kind::Uint)) || size.fract() == 0.0;
        range.high = match (limit, range.constant()) {
            (Some(limit), Some(first)) if whole => {
                let turns = (limit - first) / size;
                let last = first + size * if test == Operator::Lt { turns.ceil() - 1.0 } else { turns.floor() };
                if last >= first { Range::spanning(last, last) } else { Range::ANY }.high
            }
            _ => Range::within(0.0, limit.unwrap_or(f32::INFINITY).max(range.low.at)).high,
        };
        Some((variable, Value::new(flip(range), start.inputs | Inputs::UNKNOWN)))
    }
}
