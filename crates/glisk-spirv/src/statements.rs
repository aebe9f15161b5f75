//! Statements, as structured control flow (SPIR-V 1.6, 2.11).

use glisk_sema::{Case, ExprId, StmtId, StmtKind, VariableId};
use spirv::Op;

use crate::emitter::Emitter;
use crate::writer::Id;

impl Emitter<'_> {
    pub fn begin(&mut self, label: Id) {
        self.effect(Op::Label, &[label]);
        self.frame.block = Some(label);
    }

    /// Ends the block, unless it has ended already.
    pub fn end(&mut self, op: Op, operands: &[u32]) {
        if self.frame.block.take().is_some() {
            self.effect(op, operands);
        }
    }

    /// Goes on to the block `label`, and begins it.
    pub fn fall_into(&mut self, label: Id) {
        self.end(Op::Branch, &[label]);
        self.begin(label);
    }

    pub fn leave(&mut self, value: Option<Id>) {
        self.end(if value.is_some() { Op::ReturnValue } else { Op::Return }, value.as_slice());
    }

    pub fn branch_on(&mut self, condition: Id, [then, otherwise, merge]: [Id; 3]) {
        self.effect(Op::SelectionMerge, &[merge, 0]);
        self.end(Op::BranchConditional, &[condition, then, otherwise]);
    }

    pub fn statement(&mut self, id: StmtId) {
        let statement = &self.module[id];
        if self.frame.block.is_none() {
            return;
        }
        if self.options.lines && !matches!(statement.kind, StmtKind::Block(_)) {
            self.mark_line(statement.span);
        }
        match statement.kind {
            StmtKind::Block(statements) => self.module[statements].iter().for_each(|&inner| self.statement(inner)),
            StmtKind::Declare { variable, initializer: Some(value) } => self.initialize(variable, value),
            StmtKind::Declare { initializer: None, .. } => {}
            StmtKind::Expr(expr) => self.drop_value(expr),
            StmtKind::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise),
            StmtKind::Switch { selector, cases } => self.switch(selector, &self.module[cases]),
            StmtKind::Loop { test_first, condition, step, body } => {
                self.loop_statement(test_first, condition, step, body)
            }
            StmtKind::Break => self.end(Op::Branch, &[self.frame.on_break]),
            StmtKind::Continue => self.end(Op::Branch, &[self.frame.on_continue]),
            StmtKind::Discard => self.end(if self.out.minor >= 6 { Op::TerminateInvocation } else { Op::Kill }, &[]),
            StmtKind::Return(value) => {
                let value = value.map(|value| self.expr(value));
                self.leave(value);
            }
        }
    }

    /// Evaluates an expression for its effects alone.
    pub fn drop_value(&mut self, expr: ExprId) {
        if self.module.has_side_effects(expr) {
            self.expr(expr);
        }
    }

    fn initialize(&mut self, id: VariableId, value: ExprId) {
        let variable = &self.module[id];
        // Each use of such a constant is its value.
        let is_folded =
            !variable.value.is_empty() && (!variable.specialized || variable.qualifiers.layout.constant_id.is_some());
        if !is_folded {
            let (value, place) = (self.expr(value), self.variable_place(id));
            self.store(&place, value);
        }
    }

    fn if_statement(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        let (condition, yes, merge) = (self.expr(condition), self.out.id(), self.out.id());
        let no = if otherwise.is_some() { self.out.id() } else { merge };
        self.branch_on(condition, [yes, no, merge]);
        for (label, arm) in [(yes, then)].into_iter().chain(otherwise.map(|arm| (no, arm))) {
            self.begin(label);
            self.statement(arm);
            self.end(Op::Branch, &[merge]);
        }
        self.begin(merge);
    }

    fn loop_statement(&mut self, test_first: bool, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId) {
        let [header, first, next, merge] = std::array::from_fn(|_| self.out.id());
        self.fall_into(header);
        self.effect(Op::LoopMerge, &[merge, next, 0]);
        self.fall_into(first);
        if let Some(condition) = condition.filter(|_| test_first) {
            let (condition, inside) = (self.expr(condition), self.out.id());
            self.end(Op::BranchConditional, &[condition, inside, merge]);
            self.begin(inside);
        }
        let outer = (self.frame.on_break, self.frame.on_continue);
        (self.frame.on_break, self.frame.on_continue) = (merge, next);
        self.statement(body);
        (self.frame.on_break, self.frame.on_continue) = outer;
        self.fall_into(next);
        step.into_iter().for_each(|step| self.drop_value(step));
        match condition.filter(|_| !test_first).map(|condition| self.expr(condition)) {
            Some(condition) => self.end(Op::BranchConditional, &[condition, header, merge]),
            None => self.end(Op::Branch, &[header]),
        }
        self.begin(merge);
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        let (selector, merge) = (self.expr(selector), self.out.id());
        // Labels with nothing between them share a block.
        let groups: Vec<_> =
            cases.chunk_by(|case, _| case.body.is_empty()).map(|group| (self.out.id(), group)).collect();
        let mut operands = vec![selector, merge];
        for (block, label) in
            groups.iter().flat_map(|&(block, group)| group.iter().map(move |case| (block, case.label)))
        {
            match label {
                None => operands[1] = block,
                Some(label) if self.is_fixed(label) => {
                    operands.extend([self.module[self.module[label].value][0].bits as u32, block])
                }
                Some(label) => {
                    self.span = self.module[label].span;
                    self.refuse("a case label cannot be a specialisation constant");
                }
            }
        }
        self.effect(Op::SelectionMerge, &[merge, 0]);
        self.end(Op::Switch, &operands);
        let outer = std::mem::replace(&mut self.frame.on_break, merge);
        for (block, group) in groups {
            self.fall_into(block);
            group.iter().flat_map(|case| &self.module[case.body]).for_each(|&statement| self.statement(statement));
        }
        self.frame.on_break = outer;
        self.fall_into(merge);
    }
}
