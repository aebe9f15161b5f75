//! Statements.

use super::place::{Address, At, Place, Root};
use super::{Frame, Lowering, Result, Scalars, assign};
use crate::{Noted, Purpose, Shape};
use glisk_ops::{Kind, Num};
use glisk_sema::{Case, ExprId, Stmt, StmtId, StmtKind, Type, VariableId};

/// Up to this many words of an array are cleared without a loop.
const MAX_UNROLLED_CLEAR: u32 = 64;

impl<'a, 'p> Lowering<'a, 'p> {
    pub(super) fn stmt(&mut self, id: StmtId) -> Result<()> {
        let stmt = &self.module[id];
        if self.b.is_reachable() { self.descend(stmt.span, |this| this.execute(stmt)) } else { Ok(()) }
    }

    fn execute(&mut self, stmt: &Stmt) -> Result<()> {
        match stmt.kind {
            StmtKind::Block(stmts) => self.module[stmts].iter().try_for_each(|&stmt| self.stmt(stmt))?,
            StmtKind::Declare { variable, initializer } => self.declaration(variable, initializer)?,
            StmtKind::Expr(expr) => _ = self.noted(expr, Purpose::Statement)?,
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.noted(condition, Purpose::Branch)?[0];
                let arm = |stmt: Option<StmtId>| {
                    move |this: &mut Self| stmt.map_or(Ok(()), |stmt| this.stmt(stmt)).map(|()| Scalars::new())
                };
                self.either(Type::VOID, condition, arm(Some(then)), arm(otherwise))?;
            }
            StmtKind::Switch { selector, cases } => self.switch(selector, &self.module[cases])?,
            StmtKind::Loop { test_first, condition, step, body } => {
                let [before, after] = if test_first { [condition, None] } else { [None, condition] };
                self.repeat(stmt, before, body, step, after)?;
            }
            StmtKind::Break => self.b.jump(self.frame().on_break),
            StmtKind::Continue => self.b.jump(self.frame().on_continue),
            StmtKind::Discard => {
                self.note_at(stmt.span, Noted::Discard, &[]);
                self.discard();
            }
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.noted(value, Purpose::Return)?;
                    assign(&self.frame().result, &value);
                }
                self.frame().on_return.inspect(|&exit| self.b.jump(exit));
            }
        }
        Ok(())
    }

    pub(super) fn frame(&mut self) -> &mut Frame<'a> {
        self.frame.as_mut().expect("only a function has statements that jump")
    }

    fn declaration(&mut self, variable: VariableId, initializer: Option<ExprId>) -> Result<()> {
        let declared = &self.module[variable];
        self.spend(declared.span, self.types.scalar_count(declared.ty) as usize * 4)?;
        match initializer.map(|initializer| self.place(initializer)).transpose()? {
            Some(constant) if constant.is_constant() && !declared.written => {
                self.bind_constant(variable, constant);
            }
            source => {
                let values = initializer.zip(source).map(|(id, source)| self.read_as(id, &source));
                self.declare(variable, values.as_deref());
            }
        }
        Ok(())
    }

    /// Lets a variable that is never written stand for a constant, which is not copied as it may be a long table.
    pub(super) fn bind_constant(&mut self, variable: VariableId, constant: Place<'a, 'p>) {
        let declared = &self.module[variable];
        if self.b.is_annotated() && self.types.scalar_count(declared.ty) <= 16 {
            let values = self.load(&constant);
            self.note_at(declared.span, Noted::Assigned(variable, declared.ty), &values);
        }
        self.places[variable.index()] = Some(constant);
    }

    /// Starts the life of a variable or a parameter.
    pub(super) fn declare(&mut self, variable: VariableId, values: Option<&[Num<'a>]>) {
        let declared = &self.module[variable];
        let outer = self.b.set_site(self.site(declared.span));
        let place = match (self.home(variable), values) {
            (None, Some(values)) if !declared.written => Place::values(declared.ty, values),
            (None, Some(values)) => {
                Place::flat(declared.ty, Root::Variables(values.iter().map(|&value| self.b.var(value)).collect()))
            }
            (None, None) => Place::flat(declared.ty, Root::Variables(self.variables(declared.ty).into())),
            (Some(home), Some(values)) => {
                self.store(&home, values);
                home
            }
            (Some(home), None) => {
                self.clear(&home);
                home
            }
        };
        if let Some(values) = values {
            self.b.note(Noted::Assigned(variable, declared.ty), values);
        }
        self.places[variable.index()] = Some(place);
        self.b.set_site(outer);
    }

    fn clear(&self, local: &Place<'a, 'p>) {
        let At::Memory(Address { memories: &[memory], .. }) = local.at else { unreachable!("a local has one memory") };
        let (b, words) = (self.b, super::flat_layout(self.types, local.ty).size / 4);
        let clear = |index| b.store(memory, Shape::Lane, index, b.unwritten(Kind::Uint));
        if words <= MAX_UNROLLED_CLEAR {
            (0..words).for_each(|index| clear(b.uint(index)));
        } else {
            b.for_range(b.uint(0), words, 1, clear);
        }
    }

    fn repeat(
        &mut self,
        stmt: &Stmt,
        before: Option<ExprId>,
        body: StmtId,
        step: Option<ExprId>,
        after: Option<ExprId>,
    ) -> Result<()> {
        let b = self.b;
        let outer = (self.in_loop, self.frame().on_break, self.frame().on_continue);
        let exit = b.begin_scope();
        let test = |this: &mut Self, condition| {
            this.noted(condition, Purpose::Loop).map(|go| b.branch(go[0], || {}, || b.jump(exit)))
        };
        b.begin_loop(self.site(stmt.span));
        before.map(|condition| test(self, condition)).transpose()?;
        (self.in_loop, self.frame().on_break, self.frame().on_continue) = (true, exit, b.begin_scope());
        self.stmt(body)?;
        b.end();
        step.map(|step| self.expr(step)).transpose()?;
        after.map(|condition| test(self, condition)).transpose()?;
        b.end();
        b.end();
        (self.in_loop, self.frame().on_break, self.frame().on_continue) = outer;
        Ok(())
    }

    /// Each case is an `If` that a lane enters by matching it, or by falling out of the case before.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Result<()> {
        let (b, selector) = (self.b, self.noted(selector, Purpose::Branch)?[0]);
        let mut matches = Vec::new();
        for case in cases {
            matches.push(case.label.map(|label| self.scalar(label)).transpose()?.map(|label| selector.eq(label)));
            for &stmt in &self.module[case.body] {
                if let StmtKind::Declare { variable, .. } = self.module[stmt].kind {
                    self.declare(variable, None);
                }
            }
        }
        let default = !matches.iter().flatten().fold(b.bool(false), |any, &matched| any | matched);
        let outer = std::mem::replace(&mut self.frame().on_break, b.begin_scope());
        let mut entered = b.bool(false);
        for (case, matched) in cases.iter().zip(matches) {
            entered |= matched.unwrap_or(default);
            let mut falls_out = true;
            let body = |this: &mut Self| {
                this.module[case.body].iter().try_for_each(|&stmt| this.stmt_of_case(stmt))?;
                falls_out = b.is_reachable();
                Ok(Scalars::new())
            };
            self.either(Type::VOID, entered, body, |_| Ok(Scalars::new()))?;
            entered = if falls_out { entered } else { b.bool(false) };
        }
        b.end();
        self.frame().on_break = outer;
        Ok(())
    }

    /// Later cases see a case's variables, so those are declared before the first and only assigned here.
    fn stmt_of_case(&mut self, id: StmtId) -> Result<()> {
        let StmtKind::Declare { variable, initializer } = self.module[id].kind else { return self.stmt(id) };
        if let (Some(value), Some(place)) = (initializer, self.places[variable.index()].clone()) {
            let values = self.expr(value)?;
            self.store(&place, &values);
            self.note_at(self.module[variable].span, Noted::Assigned(variable, place.ty), &values);
        }
        Ok(())
    }

    /// The lane goes on as a helper only if derivatives can need it. In a loop it never does, since `discard` may be
    /// what ends the loop.
    fn discard(&mut self) {
        if let Some(alive) = self.alive {
            alive.set(self.b.bool(false));
        }
        if self.in_loop || !self.survey.has_derivatives {
            self.b.jump(self.end);
        }
    }
}
