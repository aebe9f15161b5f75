//! Expressions.

use super::place::{At, Place};
use super::{Lowering, Result, Scalars, assign, read};
use crate::{Noted, Purpose};
use glisk_ops::{Kind, Num, Operator, Tensor};
use glisk_sema::{Builtin, Expr, ExprId, ExprKind, Numeric, Type};

/// An operand of `+` or `-`. A product stays apart, so that it can be fused.
enum Term<'a> {
    Value(Tensor<'a>),
    Product(Tensor<'a>, Tensor<'a>),
}

impl<'a> Term<'a> {
    fn value(self) -> Tensor<'a> {
        match self {
            Term::Value(value) => value,
            Term::Product(a, b) => Operator::Mul.apply(&a, &b),
        }
    }
}

impl<'a, 'p> Lowering<'a, 'p> {
    /// Evaluates an expression to its flat scalars.
    pub(super) fn expr(&mut self, id: ExprId) -> Result<Scalars<'a>> {
        let expr = &self.module[id];
        self.spend(expr.span, self.types.scalar_count(expr.ty) as usize / 4)?;
        if let Some(constants) = self.module.value(id) {
            let scalars = constants.iter().map(|constant| constant.on(&**self.b));
            let is_narrow = self.narrows_literals || self.is_narrow(id);
            return Ok(scalars.map(|x| if is_narrow { glisk_ops::math::packing::narrow(x) } else { x }).collect());
        }
        let outer = self.b.set_site(self.site(expr.span));
        let is_arithmetic = matches!(
            expr.kind,
            ExprKind::Binary { .. } | ExprKind::Assign { .. } | ExprKind::Builtin { function: Builtin::Formula(_), .. }
        );
        let narrows_literals = is_arithmetic && self.is_narrow(id);
        let around = std::mem::replace(&mut self.narrows_literals, narrows_literals);
        let scalars = self.descend(expr.span, |this| this.evaluate(id, expr)).map(|scalars| self.fitted(id, scalars));
        self.narrows_literals = around;
        self.b.set_site(outer);
        scalars
    }

    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Num<'a>> {
        Ok(self.expr(id)?[0])
    }

    /// Evaluates an expression that is part of a statement.
    pub(super) fn noted(&mut self, id: ExprId, purpose: Purpose) -> Result<Scalars<'a>> {
        let (expr, scalars) = (&self.module[id], self.expr(id)?);
        let is_stored = matches!(expr.kind, ExprKind::Assign { .. } | ExprKind::Step { .. } | ExprKind::Sequence(_));
        if !(purpose == Purpose::Statement && is_stored) && !scalars.is_empty() {
            self.note_at(expr.span, Noted::Computed(purpose, expr.ty), &scalars);
        }
        Ok(scalars)
    }

    /// Reads `place`, which is that of the expression.
    pub(super) fn read_as(&mut self, id: ExprId, place: &Place<'a, 'p>) -> Scalars<'a> {
        let outer = self.b.set_site(self.site(self.module[id].span));
        let values = self.load(place);
        let values = self.fitted(id, values);
        self.b.set_site(outer);
        values
    }

    pub(super) fn tensor(&mut self, id: ExprId) -> Result<Tensor<'a>> {
        Ok(shaped(self.module[id].ty, self.expr(id)?))
    }

    fn evaluate(&mut self, id: ExprId, expr: &Expr) -> Result<Scalars<'a>> {
        Ok(match expr.kind {
            ExprKind::Variable(_) | ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Swizzle { .. } => {
                let place = self.place(id)?;
                self.load(&place)
            }
            ExprKind::Length(array) => {
                self.place(array).map(|place| [self.count(&place).to(Kind::Int)].into_iter().collect())?
            }
            ExprKind::Convert(operand) => converted(expr.ty, &self.expr(operand)?),
            ExprKind::Construct(args) => self.construct(expr.ty, &self.module[args])?,
            ExprKind::Negate(operand) => self.expr(operand)?.iter().map(|&x| -x).collect(),
            ExprKind::Not(operand) => self.expr(operand)?.iter().map(|&x| !x).collect(),
            ExprKind::Plus(operand) => self.expr(operand)?,
            ExprKind::Binary { op, left, right } => combine(op, self.term(op, left)?, self.term(op, right)?),
            ExprKind::Logical { op, left, right } => {
                let (left, decided) = (self.scalar(left)?, [self.b.bool(op == Operator::Or)].into_iter().collect());
                let undecided = if op == Operator::Or { !left } else { left };
                self.either(expr.ty, undecided, |this| this.expr(right), |_| Ok(decided))?
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.scalar(condition)?;
                self.either(expr.ty, condition, |this| this.expr(then), |this| this.expr(otherwise))?
            }
            ExprKind::Assign { op, target, value } => self.assignment(op, target, value)?,
            ExprKind::Step { op, target, postfix } => {
                let place = self.place(target)?;
                let old = self.load(&place);
                let new: Scalars = old.iter().map(|&x| op.on_scalars(x, x.like(1))).collect();
                self.store_named(target, &place, &new);
                if postfix { old } else { new }
            }
            ExprKind::Sequence(parts) => self.module[parts].iter().try_fold(Scalars::new(), |_, &p| self.expr(p))?,
            ExprKind::Call { function, args } => self.call(function, &self.module[args], self.site(expr.span))?,
            ExprKind::CallSubroutine { uniform, args } => self.call_subroutine(expr, uniform, &self.module[args])?,
            ExprKind::Builtin { function, args, .. } => self.builtin(function, &self.module[args], id)?,
            ExprKind::Literal | ExprKind::Error => unreachable!("a literal has a value, and a program has no errors"),
        })
    }

    /// Runs one of two arms in each lane, and gives its value.
    pub(super) fn either(
        &mut self,
        ty: Type,
        condition: Num<'a>,
        then: impl FnOnce(&mut Self) -> Result<Scalars<'a>>,
        otherwise: impl FnOnce(&mut Self) -> Result<Scalars<'a>>,
    ) -> Result<Scalars<'a>> {
        if let Some(known) = condition.known() {
            return if known == 0 { otherwise(self) } else { then(self) };
        }
        let result = self.variables(ty);
        self.b.begin_if(condition);
        assign(&result, &then(self)?);
        self.b.begin_else();
        assign(&result, &otherwise(self)?);
        self.b.end();
        Ok(read(&result))
    }

    /// Fusing drops a rounding, so it is decided here, from the source expression alone.
    fn term(&mut self, user: Operator, id: ExprId) -> Result<Term<'a>> {
        let expr = &self.module[id];
        let is_matrix = |id: ExprId| self.module[id].ty.numeric().is_some_and(Numeric::is_matrix);
        if let ExprKind::Binary { op: Operator::Mul, left, right } = expr.kind
            && matches!(user, Operator::Add | Operator::Sub)
            && expr.ty.numeric().is_some_and(|numeric| numeric.scalar.is_float())
            && !(self.is_as_written() || is_matrix(left) || is_matrix(right))
            && expr.value.is_empty()
        {
            return Ok(Term::Product(self.tensor(left)?, self.tensor(right)?));
        }
        self.tensor(id).map(Term::Value)
    }

    fn assignment(&mut self, op: Option<Operator>, target: ExprId, value: ExprId) -> Result<Scalars<'a>> {
        let place = self.place(target)?;
        let new = match op {
            None => self.expr(value)?,
            Some(op) => {
                let operand = self.term(op, value)?;
                combine(op, Term::Value(shaped(self.module[target].ty, self.read_as(target, &place))), operand)
            }
        };
        self.store_named(target, &place, &new);
        Ok(new)
    }

    /// Writes to `place`, which is that of the l-value `target`.
    pub(super) fn store_named(&mut self, target: ExprId, place: &Place<'a, 'p>, values: &[Num<'a>]) {
        let outer = self.b.set_site(self.site(self.module[target].span));
        let mut values = self.fitted(target, values.iter().copied().collect());
        self.store(place, &values);
        if let Some(variable) = self.module.root_variable(target).filter(|_| self.b.is_annotated()) {
            if let Some(whole @ Place { at: At::Flat(_), .. }) = self.places[variable.index()].clone()
                && self.types.scalar_count(whole.ty) <= 16
                && !matches!(self.module[target].kind, ExprKind::Variable(_))
            {
                values.extend(self.load(&whole));
            }
            self.b.note(Noted::Assigned(variable, self.module[target].ty), &values);
        }
        self.b.set_site(outer);
    }

    fn construct(&mut self, ty: Type, args: &[ExprId]) -> Result<Scalars<'a>> {
        let Some(numeric) = ty.numeric() else { return Ok(self.all(args)?.into()) };
        let args: Vec<Tensor> = args.iter().map(|&arg| self.tensor(arg)).collect::<Result<_>>()?;
        Ok(numeric.construct(&args).iter().copied().collect())
    }
}

fn combine<'a>(op: Operator, left: Term<'a>, right: Term<'a>) -> Scalars<'a> {
    let signed = |x: Num<'a>| if op == Operator::Sub { -x } else { x };
    let result = match (left, right) {
        // Fusing only one of two equal products would keep them from cancelling.
        (left @ Term::Product(..), right @ Term::Product(..)) if op == Operator::Sub => {
            op.apply(&left.value(), &right.value())
        }
        (Term::Product(a, b), right) => Tensor::zip([&a, &b, &right.value()], |[a, b, c]| a.fma(b, signed(c))),
        (Term::Value(c), Term::Product(a, b)) => Tensor::zip([&a, &b, &c], |[a, b, c]| signed(a).fma(b, c)),
        (Term::Value(left), Term::Value(right)) => op.apply(&left, &right),
    };
    result.iter().copied().collect()
}

fn shaped(ty: Type, scalars: Scalars) -> Tensor {
    Tensor::matrix(ty.numeric().map_or(1, |numeric| numeric.columns.into()), scalars)
}

/// The scalars as those of the numeric type `ty`. Other types are never converted.
pub(super) fn converted<'a>(ty: Type, scalars: &[Num<'a>]) -> Scalars<'a> {
    scalars.iter().map(|&x| ty.numeric().map_or(x, |numeric| x.to(numeric.scalar.kind()))).collect()
}
