//! Walks expressions, with their reads and writes.

use glisk_ops::Operator;
use glisk_sema::{ExprId, ExprKind, Storage, VariableId};

use super::{Inputs, Parts, Range, Site, UnwrittenRead, Value, Walker, transfer};
use crate::tree::{all_parts, place, width};

impl Walker<'_> {
    pub(super) fn expression(&mut self, expr: ExprId) {
        self.expression_in_part(expr, Parts::MAX);
    }

    /// Walks an expression of which only the parts `wanted` are used.
    pub(super) fn expression_in_part(&mut self, expr: ExprId, wanted: Parts) {
        let module = self.module;
        let kind = module[expr].kind;
        let value = match kind {
            ExprKind::Literal => Value::unknown(Inputs::NONE),
            ExprKind::Variable(variable) => self.load(expr, variable, wanted),
            ExprKind::Member { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Index { base, .. } => {
                self.expression_in_part(base, place(module, expr, wanted));
                if let ExprKind::Index { index, .. } = kind {
                    self.expression(index);
                }
                transfer::evaluate(module, &self.flow.values, expr)
            }
            ExprKind::Length(base) => {
                self.expression_in_part(base, 0);
                transfer::evaluate(module, &self.flow.values, expr)
            }
            ExprKind::Assign { op, target, value } => self.assign(expr, op, target, value),
            ExprKind::Step { op, target, postfix } => {
                self.expression(target);
                let old = self.flow.values[target.index()];
                let ranges = transfer::each(module[expr].ty, |at| {
                    transfer::operator(op, old.ranges[at], Range::spanning(1.0, 1.0))
                });
                let new = Value { ranges, origin: None, unit: false, ..old };
                self.store(target, new, Parts::MAX);
                if postfix { old } else { new }
            }
            ExprKind::Logical { op, .. } => self.logical(expr, op),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.choose(condition, |this, taken| this.expression(if taken { then } else { otherwise }));
                let [condition, then, otherwise] = [condition, then, otherwise].map(|it| &self.flow.values[it.index()]);
                let value = then.join(otherwise);
                Value { inputs: value.inputs | condition.inputs, ..value }
            }
            ExprKind::Sequence(list) => {
                module[list].iter().for_each(|&part| self.expression(part));
                module[list].last().map_or(Value::unknown(Inputs::UNKNOWN), |last| self.flow.values[last.index()])
            }
            ExprKind::Call { args, .. } | ExprKind::CallSubroutine { args, .. } | ExprKind::Builtin { args, .. } => {
                self.call(expr, &module[args])
            }
            _ => {
                module.operands(expr).for_each(|operand| self.expression(operand));
                transfer::evaluate(module, &self.flow.values, expr)
            }
        };
        self.flow.values[expr.index()] = match module.value(expr) {
            Some(_) if module.vulkan && module.is_specialized(expr) => Value::unknown(Inputs::UNIFORM),
            Some(parts) if width(module[expr].ty).is_some() => Value::constant(parts),
            _ => value,
        };
        if !matches!(
            kind,
            ExprKind::Literal | ExprKind::Variable(_) | ExprKind::Swizzle { .. } | ExprKind::Member { .. }
        ) {
            self.flow.sites.push(Site { expr, function: self.function, control: self.control });
        }
    }

    fn load(&mut self, expr: ExprId, variable: VariableId, wanted: Parts) -> Value {
        let slot = *self.state.get(variable);
        let ty = self.module[variable].ty;
        let read = wanted & all_parts(self.module, ty);
        let gap = slot.gap.filter(|gap| gap.region == self.region && gap.parts & read != 0);
        let parts = read & (!slot.written | gap.map_or(0, |gap| gap.parts));
        // A struct is often passed on with only the members that matter filled in.
        let is_copy = width(ty).is_none() && read.count_ones() > 1 && slot.written & read != 0;
        if parts != 0 && !self.reads_argument(variable, parts) && !is_copy {
            let condition = gap.filter(|_| read & !slot.written == 0).and_then(|gap| gap.condition);
            self.flow.unwritten_reads.push(UnwrittenRead { expr, variable, function: self.function, parts, condition });
        }
        slot.value
    }

    fn assign(&mut self, expr: ExprId, op: Option<Operator>, target: ExprId, source: ExprId) -> Value {
        self.expression_in_part(target, if op.is_some() { Parts::MAX } else { 0 });
        self.expression(source);
        let value = match op {
            Some(_) => transfer::evaluate(self.module, &self.flow.values, expr).assigned_from(expr),
            None => self.flow.values[source.index()].assigned_from(source),
        };
        self.store(target, value, Parts::MAX);
        value
    }

    /// Writes the parts `written` of the l-value `target`.
    pub(super) fn store(&mut self, target: ExprId, value: Value, written: Parts) {
        let module = self.module;
        let (mut root, mut parts) = (target, written);
        while let Some(base) = module[root].kind.base() {
            (root, parts) = (base, place(module, root, parts));
        }
        let ExprKind::Variable(variable) = module[root].kind else { return };
        let slot = self.state.edit(variable);
        slot.written |= parts;
        slot.gap =
            slot.gap.map(|gap| super::state::Gap { parts: gap.parts & !parts, ..gap }).filter(|gap| gap.parts != 0);
        // Any call may change a global, so its value is not followed.
        if !matches!(module[variable].storage, Storage::Local | Storage::Parameter(_)) {
            return slot.set(slot.value);
        }
        let mut rest = Value { tested: slot.value.tested, ..Value::unknown(slot.value.inputs | value.inputs) };
        if let ExprKind::Swizzle { base, swizzle } = module[target].kind
            && base == root
            && width(module[root].ty) > Some(1)
        {
            rest.ranges = slot.value.ranges;
            swizzle.components().iter().zip(value.ranges).for_each(|(&at, range)| rest.ranges[usize::from(at)] = range);
        }
        slot.set(if target == root { value } else { rest });
    }
}
