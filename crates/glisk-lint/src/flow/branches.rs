//! Walks statements and branches, and learns from conditions.

use glisk_ops::{Kind, Operator};
use glisk_sema::{ExprId, ExprKind, StmtId, StmtKind};

use super::state::Slot;
use super::{Control, Inputs, Parts, Range, Value, Walker};
use crate::tree::{for_each_part, kind_of, mirrored, negated, width};

impl Walker<'_> {
    pub(super) fn statement(&mut self, statement: StmtId) {
        let module = self.module;
        match module[statement].kind {
            StmtKind::Block(list) => self.statements(&module[list]),
            StmtKind::Declare { variable, initializer } => {
                // A ray query is set up by the first function that it is passed to.
                let written = if module[variable].ty.opaque().is_some() { Parts::MAX } else { 0 };
                *self.state.edit(variable) = Slot::new(Value::unknown(Inputs::UNKNOWN), written);
                if let Some(source) = initializer {
                    self.expression(source);
                    let value = self.flow.values[source.index()].assigned_from(source);
                    *self.state.edit(variable) = Slot::new(value, Parts::MAX);
                }
            }
            StmtKind::Expr(expr) => self.expression_in_part(expr, 0),
            StmtKind::If { condition, then, otherwise } => self.choose(condition, |this, taken| {
                if taken { Some(then) } else { otherwise }.into_iter().for_each(|arm| this.statement(arm));
            }),
            StmtKind::Switch { selector, cases } => self.switch(statement, selector, &module[cases]),
            StmtKind::Loop { .. } => self.repeat(statement),
            StmtKind::Break | StmtKind::Continue => self.jump(0),
            StmtKind::Return(result) => {
                if let Some(result) = result {
                    self.expression(result);
                    self.returns(self.flow.values[result.index()]);
                }
                self.leave();
                self.jump(1);
            }
            _ => self.jump(1),
        }
    }

    pub(super) fn statements(&mut self, list: &[StmtId]) {
        for &statement in list {
            if !self.ended {
                self.statement(statement);
            }
        }
    }

    fn jump(&mut self, reach: usize) {
        self.jumps[reach] = self.jumps[reach].and(self.control);
        self.ended = true;
    }

    pub(super) fn enter_region(&mut self) {
        self.regions += 1;
        self.region = self.regions;
    }

    pub(super) fn control_by(&self, condition: ExprId) -> Control {
        let inputs = self.flow.values[condition.index()].inputs;
        Control { inputs, cause: (inputs != Inputs::NONE && inputs != Inputs::UNIFORM).then_some(condition) }
    }

    /// Walks `condition`, then `arm` for each way that it can go, and joins the two.
    pub(super) fn choose(&mut self, condition: ExprId, mut arm: impl FnMut(&mut Self, bool)) {
        self.expression(condition);
        if let Some([known]) = self.module.value(condition).filter(|_| !self.module.is_specialized(condition)) {
            return arm(self, known.bits != 0);
        }
        let (outer, region, fork) = (self.control, self.region, self.state.fork());
        let own = Control { cause: Some(condition), ..self.control_by(condition) };
        let mut whole = true;
        let [then, otherwise] = [true, false].map(|taken| {
            (self.control, self.ended) = (outer.and(own), false);
            self.enter_region();
            let entered = self.region;
            self.assume(condition, taken);
            arm(self, taken);
            whole &= !self.ended && self.region == entered;
            (self.state.rewind(fork), self.ended)
        });
        if whole {
            self.region = region
        } else {
            self.enter_region()
        }
        (self.control, self.ended) = (outer.and(self.jumps[0]).and(self.jumps[1]), then.1 && otherwise.1);
        match (then, otherwise) {
            ((_, true), (changes, _)) | ((changes, _), (_, true)) => self.state.apply(&changes),
            ((then, _), (otherwise, _)) => self.state.merge([&then, &otherwise], condition, own.inputs, self.region),
        }
    }

    /// Walks a chain such as `a && b && c`, in which each operand runs only if those before it were true.
    pub(super) fn logical(&mut self, expr: ExprId, op: Operator) -> Value {
        let (module, goes_on) = (self.module, op == Operator::And);
        let (mut links, mut last) = (Vec::new(), expr);
        while let ExprKind::Logical { op: own, left, right } = module[last].kind
            && own == op
        {
            links.push((last, right));
            last = left;
        }
        self.expression(last);
        let (control, region, fork) = (self.control, self.region, self.state.fork());
        self.enter_region();
        for (whole, right) in links.into_iter().rev() {
            if module.value(last).is_some_and(|known| (known[0].bits != 0) != goes_on) {
                break;
            }
            self.control = self.control.and(self.control_by(last));
            self.assume(last, goes_on);
            self.expression(right);
            self.flow.values[whole.index()] = super::transfer::evaluate(module, &self.flow.values, whole);
            last = right;
        }
        (self.control, self.region) = (control, region);
        // What an operand writes is usually read only when that operand has run.
        for (variable, changed) in self.state.rewind(fork) {
            if changed.generation != self.state.get(variable).generation {
                let slot = self.state.edit(variable);
                (slot.written, slot.gap) = (changed.written, None);
                slot.set(slot.value.join(&changed.value));
            }
        }
        self.flow.values[expr.index()]
    }

    /// Narrows the variables in `condition`, now that it is known to be `truth`.
    pub(super) fn assume(&mut self, condition: ExprId, truth: bool) {
        let module = self.module;
        for_each_part(module, condition, &mut |part| {
            if let ExprKind::Variable(variable) = module[part].kind
                && module.value(part).is_none()
            {
                let value = &mut self.state.edit(variable).value;
                (value.ranges, value.tested) = (value.ranges.map(Range::blurred), true);
            }
        });
        self.narrow(condition, truth);
    }

    fn narrow(&mut self, condition: ExprId, truth: bool) {
        match self.module[condition].kind {
            ExprKind::Not(inner) => self.narrow(inner, !truth),
            ExprKind::Logical { op, left, right } if truth == (op == Operator::And) => {
                self.narrow(left, truth);
                self.narrow(right, truth);
            }
            ExprKind::Binary { op, left, right } => {
                let op = if truth { op } else { negated(op) };
                self.bound(left, op, right);
                self.bound(right, mirrored(op), left);
            }
            _ => {}
        }
    }

    /// Learns that `subject op other` holds.
    fn bound(&mut self, subject: ExprId, op: Operator, other: ExprId) {
        let module = self.module;
        let (base, components) = match module[subject].kind {
            ExprKind::Swizzle { base, swizzle } if let &[at] = swizzle.components() => {
                (base, usize::from(at)..usize::from(at) + 1)
            }
            _ => (subject, 0..4),
        };
        let (ExprKind::Variable(variable), Some(1)) = (module[base].kind, width(module[subject].ty)) else { return };
        let limit = self.flow.values[other.index()].ranges[0];
        let strict = matches!(op, Operator::Lt | Operator::Gt)
            && matches!(kind_of(module[subject].ty), Some(Kind::Int | Kind::Uint));
        let margin = f32::from(u8::from(strict));
        for range in &mut self.state.edit(variable).value.ranges[components] {
            *range = match op {
                Operator::Lt | Operator::Le => range.at_most(limit.high.at - margin),
                Operator::Gt | Operator::Ge => range.at_least(limit.low.at + margin),
                _ => *range,
            };
        }
    }
}
