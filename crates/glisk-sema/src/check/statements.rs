//! Statements (GLSL 4.60, Statements and Structure).

use glisk_syntax::Span;
use glisk_syntax::ast::{self, Condition, Ident};
use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::Entity;
use crate::builtins::type_names::type_name;
use crate::gate::FRAG;
use crate::{Case, ExprId, ExprKind, FunctionId, List, Stmt, StmtId, StmtKind, Type, VariableId, features, rules};

/// Where in a function the checker is.
#[derive(Default)]
pub struct Body {
    pub function: Option<FunctionId>,
    loops: u32,
    switches: u32,
    /// How many `if`s, loops and switches are open.
    pub branches: u32,
    pub has_return: bool,
    /// Whether a statement was left out, which may have been a `return`.
    pub has_gaps: bool,
    /// Whether a constant condition rules out the code here.
    pub dead: bool,
    /// The counters of the open loops, where WebGL 1 restricts them.
    pub loop_counters: Vec<VariableId>,
}

impl Body {
    pub fn of(function: FunctionId) -> Self {
        Self { function: Some(function), ..Self::default() }
    }
}

impl Checker<'_> {
    /// Adds a statement to the innermost open block.
    pub(super) fn emit(&mut self, kind: StmtKind, span: Span) {
        let statement = self.module.stmts.add(Stmt { kind, span });
        self.open_statements.push(statement);
    }

    fn close_list(&mut self, start: usize) -> List<StmtId> {
        self.module.stmt_lists.add_list(self.open_statements.drain(start..))
    }

    /// Checks `statement`, without opening a scope for it, as one block.
    pub(super) fn block_in_scope(&mut self, statement: ast::StmtId) -> StmtId {
        let start = self.open_statements.len();
        let ast::Stmt { kind, span } = self.ast[statement];
        match kind {
            ast::StmtKind::Block(statements) => {
                self.ast[statements].iter().for_each(|&statement| self.statement(statement))
            }
            _ => {
                self.statement(statement);
                if self.open_statements.len() == start + 1 {
                    return self.open_statements.remove(start);
                }
            }
        }
        let kind = StmtKind::Block(self.close_list(start));
        self.module.stmts.add(Stmt { kind, span })
    }

    fn scoped(&mut self, statement: ast::StmtId) -> StmtId {
        self.scopes.open();
        let block = self.block_in_scope(statement);
        self.scopes.close();
        block
    }

    fn statement(&mut self, id: ast::StmtId) {
        use ast::StmtKind::*;
        let ast::Stmt { ref kind, span } = self.ast[id];
        match *kind {
            _ if self.has_given_up() => self.body.has_gaps = true,
            Empty => {}
            Error => self.body.has_gaps = true,
            Block(_) => {
                let block = self.scoped(id);
                self.open_statements.push(block);
            }
            Declaration(declaration) => self.declaration(&self.ast[declaration]),
            Expr(expr) => self.expression_statement(expr, span),
            If { condition, then, otherwise } => self.if_statement(condition, then, otherwise, span),
            Switch { selector, body } => self.switch(selector, body, span),
            While { condition, body } => self.loop_statement(None, Some(condition), None, body, span),
            For { init, condition, step, body } => self.loop_statement(Some(init), condition, step, body, span),
            DoWhile { body, condition } => self.do_while(body, condition, span),
            Return(value) => self.return_statement(value, span),
            Attributed { statement, .. } => {
                self.require(&features::CONTROL_FLOW_ATTRIBUTES, span, "an attribute");
                self.statement(statement);
            }
            Case(_) | Default | Break | Continue | Discard => self.jump(kind, span),
        }
    }

    #[inline(never)]
    fn expression_statement(&mut self, expr: ast::ExprId, span: Span) {
        // `float;` and `Light;` declare nothing.
        if let ast::ExprKind::Name(name) = self.ast[expr].kind
            && self
                .scopes
                .get(name)
                .map_or(type_name(self.name(name)).is_some(), |entity| matches!(entity, Entity::Type(_)))
        {
            self.named_type(Ident { name, span });
            return;
        }
        let expr = self.expr(expr);
        self.emit(StmtKind::Expr(expr), span);
    }

    #[inline(never)]
    fn jump(&mut self, kind: &ast::StmtKind, span: Span) {
        let fault = match kind {
            ast::StmtKind::Discard => {
                self.require(&features::ALWAYS.only(FRAG), span, "`discard`");
                return self.emit(StmtKind::Discard, span);
            }
            ast::StmtKind::Break if self.body.loops + self.body.switches > 0 => {
                return self.emit(StmtKind::Break, span);
            }
            ast::StmtKind::Break => "`break` is outside any loop or switch",
            ast::StmtKind::Continue if self.body.loops > 0 => return self.emit(StmtKind::Continue, span),
            ast::StmtKind::Continue => "`continue` is outside any loop",
            _ => "a label must stand directly in the body of a switch",
        };
        self.error(&rules::MISPLACED_STATEMENT, span, fault);
    }

    fn if_statement(&mut self, condition: ast::ExprId, then: ast::StmtId, otherwise: Option<ast::StmtId>, span: Span) {
        let condition = self.condition(condition);
        let (known, dead) = (self.module.value(condition).map(|value| value[0].bits != 0), self.body.dead);
        self.body.branches += 1;
        self.body.dead = dead || known == Some(false);
        let then = self.scoped(then);
        self.body.dead = dead || known == Some(true);
        let otherwise = otherwise.map(|otherwise| self.scoped(otherwise));
        self.body.dead = dead;
        self.body.branches -= 1;
        self.emit(StmtKind::If { condition, then, otherwise }, span);
    }

    fn in_loop<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.body.loops += 1;
        self.body.branches += 1;
        let result = check(self);
        self.body.loops -= 1;
        self.body.branches -= 1;
        result
    }

    /// A `for`, or with no `init` a `while`. The body shares the scope of the header.
    #[inline(never)]
    fn loop_statement(
        &mut self,
        init: Option<ast::StmtId>,
        condition: Option<Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        span: Span,
    ) {
        let (start, counters) = (self.open_statements.len(), self.body.loop_counters.len());
        self.scopes.open();
        init.into_iter().for_each(|init| self.statement(init));
        let kind = self.in_loop(|this| {
            let condition = condition.and_then(|condition| this.loop_condition(condition));
            let step = step.map(|step| this.expr(step));
            this.check_webgl_loop(start, condition, step, span);
            StmtKind::Loop { test_first: true, condition, step, body: this.block_in_scope(body) }
        });
        self.body.loop_counters.truncate(counters);
        self.scopes.close();
        self.emit(kind, span);
        if self.open_statements.len() > start + 1 {
            let block = StmtKind::Block(self.close_list(start));
            self.emit(block, span);
        }
    }

    /// A declared condition becomes a declaration before the loop and an assignment in its test.
    fn loop_condition(&mut self, condition: Condition) -> Option<ExprId> {
        let declaration = match condition {
            Condition::Expr(expr) => return Some(self.condition(expr)),
            Condition::Declaration(declaration) => &self.ast[declaration],
        };
        let before = self.open_statements.len();
        self.declaration(declaration);
        let StmtKind::Declare { variable, initializer } =
            &mut self.module.stmts[*self.open_statements.get(before)?].kind
        else {
            return None;
        };
        let (variable, value) = (*variable, initializer.take()?);
        self.coerce(value, Type::BOOL, "a condition");
        let target = self.variable(variable, declaration.span);
        Some(self.add(ExprKind::Assign { op: None, target, value }, Type::BOOL, declaration.span, None, List::EMPTY))
    }

    #[inline(never)]
    fn do_while(&mut self, body: ast::StmtId, condition: ast::ExprId, span: Span) {
        self.check_webgl_loop(self.open_statements.len(), None, None, span);
        let (body, condition) = self.in_loop(|this| (this.scoped(body), this.condition(condition)));
        self.emit(StmtKind::Loop { test_first: false, condition: Some(condition), step: None, body }, span);
    }

    #[inline(never)]
    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) {
        let Some(function) = self.body.function else { return };
        let result = self.module[function].result;
        self.body.has_return = true;
        let value = match value.map(|value| self.value(value)) {
            None if result == Type::VOID || result == Type::ERROR => None,
            None => {
                self.fail(&rules::MISSING_RETURN, span, format!("this function must return {}", self.quote(result)))
            }
            Some(_) if result == Type::VOID => {
                self.fail(&rules::TYPE_MISMATCH, span, "a `void` function cannot return a value")
            }
            Some(value) => {
                if self.module[value].ty != result && self.dialect.converts(self.module[value].ty, result) {
                    self.require(&features::RETURN_CONVERSIONS, self.module[value].span, "converting a returned value");
                }
                self.coerce(value, result, "the returned value")
            }
        };
        self.emit(StmtKind::Return(value), span);
    }

    #[inline(never)]
    fn switch(&mut self, selector: ast::ExprId, body: ast::List<ast::StmtId>, span: Span) {
        let selector = self.value(selector);
        let ty = self.module[selector].ty;
        let ty = if ty == Type::INT || ty == Type::UINT { Some(ty) } else { None };
        if ty.is_none() {
            self.mismatch(selector, Type::INT, "the selector of a switch");
        }
        let is_label = |statement: &ast::StmtId| {
            matches!(self.ast[*statement].kind, ast::StmtKind::Case(_) | ast::StmtKind::Default)
        };
        let body = &self.ast[body];
        let (first, last) = (body.first().filter(|first| !is_label(first)), body.last().filter(|last| is_label(last)));
        let groups: Vec<_> = body.chunk_by(|_, next| !is_label(next)).skip(usize::from(first.is_some())).collect();
        if let Some(&first) = first {
            self.error(&rules::INVALID_SWITCH, self.ast[first].span, "this statement comes before the first label");
        }
        if let Some(&last) = last {
            self.error(&rules::INVALID_SWITCH, self.ast[last].span, "the last label needs a statement")
                .help("add `break;`");
        }
        self.scopes.open();
        self.body.switches += 1;
        self.body.branches += 1;
        let mut seen = FxHashMap::default();
        let mut cases = Vec::with_capacity(groups.len());
        for group in groups {
            let label = self.label(&self.ast[group[0]], ty, &mut seen);
            let start = self.open_statements.len();
            group[1..].iter().for_each(|&statement| self.statement(statement));
            cases.push(Case { label, body: self.close_list(start) });
        }
        self.body.switches -= 1;
        self.body.branches -= 1;
        self.scopes.close();
        let cases = self.module.cases.add_list(cases);
        self.emit(StmtKind::Switch { selector, cases }, span);
    }

    /// `seen` holds the values so far, with `None` for `default`.
    fn label(
        &mut self,
        label: &ast::Stmt,
        selector: Option<Type>,
        seen: &mut FxHashMap<Option<u32>, Span>,
    ) -> Option<ExprId> {
        let expr = if let ast::StmtKind::Case(expr) = label.kind { Some(self.value(expr)) } else { None };
        let key = match expr {
            Some(expr) => Some(self.constant_integer(expr, "a case label")? as u32),
            None => None,
        };
        if let Some((expr, selector)) = expr.zip(selector).filter(|_| !self.has(&features::INT_TO_UINT)) {
            self.coerce(expr, selector, "to match the selector, a label");
        }
        if let Some(first) = seen.insert(key, label.span) {
            self.error(&rules::INVALID_SWITCH, label.span, "this label is repeated").label(first, "first used here");
        }
        expr
    }
}
