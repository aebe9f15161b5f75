//! Unary, binary and conditional operators (GLSL 4.60, Expressions).

use glisk_ops::Operator;
use glisk_syntax::ast::{self, BinaryOp, UnaryOp};
use glisk_syntax::{Diagnostic, Span};

use super::Checker;
use crate::types::Summary;
use crate::{Expr, ExprId, ExprKind, List, Numeric, Scalar, Type, features, rules};

fn operator(op: BinaryOp) -> Operator {
    match op {
        BinaryOp::Add => Operator::Add,
        BinaryOp::Subtract => Operator::Sub,
        BinaryOp::Multiply => Operator::Mul,
        BinaryOp::Divide => Operator::Div,
        BinaryOp::Remainder => Operator::Rem,
        BinaryOp::ShiftLeft => Operator::Shl,
        BinaryOp::ShiftRight => Operator::Shr,
        BinaryOp::BitAnd | BinaryOp::And => Operator::And,
        BinaryOp::BitOr | BinaryOp::Or => Operator::Or,
        BinaryOp::BitXor | BinaryOp::Xor => Operator::Xor,
        BinaryOp::Less => Operator::Lt,
        BinaryOp::Greater => Operator::Gt,
        BinaryOp::LessEqual => Operator::Le,
        BinaryOp::GreaterEqual => Operator::Ge,
        BinaryOp::Equal => Operator::Eq,
        BinaryOp::NotEqual => Operator::Ne,
    }
}

/// The shape of a component-wise result.
fn broadcast(a: Numeric, b: Numeric) -> Option<Numeric> {
    if a.is_scalar() { Some(b) } else { (b.is_scalar() || (a.columns, a.rows) == (b.columns, b.rows)).then_some(a) }
}

fn product(a: Numeric, b: Numeric) -> Option<Numeric> {
    if a.is_scalar() || b.is_scalar() || !(a.is_matrix() || b.is_matrix()) {
        broadcast(a, b)
    } else if a.is_matrix() {
        (a.columns == b.rows).then_some(Numeric { columns: b.columns, ..a })
    } else {
        (a.rows == b.rows).then_some(Numeric { rows: b.columns, ..a })
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> Option<ExprId> {
        let operand = self.value(operand);
        let (ty, precision) = (self.type_of(operand)?, self.module[operand].precision);
        let fits = ty.numeric().is_some_and(|numeric| match op {
            UnaryOp::Not => ty == Type::BOOL,
            UnaryOp::BitNot => numeric.scalar.is_integer(),
            _ => numeric.scalar != Scalar::Bool,
        });
        if !fits {
            let message = format!("`{op}` cannot be applied to {}", self.quote(ty));
            let diagnostic = self.error(&rules::INVALID_OPERANDS, span, message);
            if op == UnaryOp::Not && ty.numeric().is_some_and(|numeric| numeric.scalar == Scalar::Bool) {
                diagnostic.help("use `not(...)` for vectors");
            }
            return None;
        }
        if op == UnaryOp::BitNot {
            self.require(&features::GLSL_130, span, "the operator `~`");
        }
        let (kind, value) = match op {
            UnaryOp::Plus => (ExprKind::Plus(operand), self.module[operand].value),
            UnaryOp::Negate => (ExprKind::Negate(operand), self.fold_each(operand, |part| -part)),
            UnaryOp::Not | UnaryOp::BitNot => (ExprKind::Not(operand), self.fold_each(operand, |part| !part)),
            _ => {
                self.write(operand);
                let up = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
                let postfix = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
                let op = if up { Operator::Add } else { Operator::Sub };
                (ExprKind::Step { op, target: operand, postfix }, List::EMPTY)
            }
        };
        Some(self.add(kind, ty, span, precision, value))
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        if self.module.vulkan && self.is_reference_arithmetic(op, left, right) {
            return self.offset_reference(operator(op), left, right, span);
        }
        let (left, right, ty) = self.operands(op, left, right, span)?;
        let logical = matches!(op, BinaryOp::And | BinaryOp::Or);
        let shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let op = operator(op);
        let kind = if logical { ExprKind::Logical { op, left, right } } else { ExprKind::Binary { op, left, right } };
        let precision = self.module[left].precision.max(self.module[right].precision.filter(|_| !shift));
        let value = self.fold_binary(op, left, right);
        Some(self.add(kind, ty, span, precision.filter(|_| ty != Type::BOOL), value))
    }

    /// Converts the operands of `op`, and finds its result's type.
    #[inline]
    fn operands(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<(ExprId, ExprId, Type)> {
        use BinaryOp::*;
        let (a, b) = (self.type_of(left)?, self.type_of(right)?);
        if matches!(op, Remainder | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor) {
            self.require(&features::GLSL_130, span, format_args!("the operator `{op}`"));
        }
        let typed = match a.numeric().zip(b.numeric()) {
            Some((a, b)) if matches!(op, ShiftLeft | ShiftRight) => {
                let fits = a.scalar.is_integer() && b.scalar.is_integer() && (b.is_scalar() || a.rows == b.rows);
                fits.then(|| (left, right, a.with_scalar(a.scalar)))
            }
            Some((a, b)) => self.common_scalar(a.scalar, b.scalar).and_then(|scalar| {
                let ty = numeric_result(op, a, b, scalar)?;
                Some((self.convert(left, scalar), self.convert(right, scalar), ty))
            }),
            None => {
                self.spend(self.module[left].value.len().min(self.module[right].value.len()), span)?;
                let comparable = a == b && a != Type::VOID && !self.contains(a, Summary::HAS_REFERENCE);
                (matches!(op, Equal | NotEqual) && comparable && self.is_plain_data(a)).then(|| {
                    self.require_whole_arrays(a, span, "comparing");
                    (left, right, Type::BOOL)
                })
            }
        };
        if typed.is_none() {
            self.invalid_operands(op, left, right, span);
        }
        typed
    }

    fn common_scalar(&self, a: Scalar, b: Scalar) -> Option<Scalar> {
        if a == b || self.dialect.widens(b, a) { Some(a) } else { self.dialect.widens(a, b).then_some(b) }
    }

    /// Arrays became values in GLSL 120 and ES 300.
    fn require_whole_arrays(&mut self, ty: Type, span: Span, doing: &str) {
        if self.types.as_array(ty).is_some() || (self.is_es() && self.contains(ty, Summary::HAS_ARRAY)) {
            self.require(&features::GLSL_120, span, format_args!("{doing} whole arrays"));
        }
    }

    #[cold]
    fn invalid_operands(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) {
        use BinaryOp::*;
        let (a, b) = (self.module[left], self.module[right]);
        let message = format!("`{op}` cannot be applied to {} and {}", self.quote(a.ty), self.quote(b.ty));
        let mut diagnostic = Diagnostic::error(&rules::INVALID_OPERANDS, span, message);
        if let Some((x, y)) = a.ty.numeric().zip(b.ty.numeric()) {
            let comparisons = [
                (Less, "lessThan"),
                (Greater, "greaterThan"),
                (LessEqual, "lessThanEqual"),
                (GreaterEqual, "greaterThanEqual"),
            ];
            let (narrow, wide) =
                if x.scalar.is_float() || x.scalar == Scalar::Uint { ((right, y), x) } else { ((left, x), y) };
            if op == Remainder && wide.scalar.is_float() {
                diagnostic.help("use `mod(x, y)` for floating-point numbers");
            } else if op == BitXor && wide.scalar.is_float() {
                diagnostic.help("`^` is exclusive or; raise to a power with `pow(x, y)`");
            } else if a.ty == Type::BOOL && comparisons.iter().any(|(with, _)| *with == op) {
                diagnostic.help("comparisons do not chain: write `a < b && b < c`");
            } else if x.scalar != y.scalar && numeric_result(op, x, y, wide.scalar).is_some() {
                self.suggest_conversion(&mut diagnostic, narrow.0, narrow.1.with_scalar(wide.scalar));
            } else if let Some((_, name)) = comparisons.iter().find(|(with, _)| *with == op && !x.is_scalar()) {
                diagnostic.help(format!("compare vectors with `{name}`, and then `any` or `all`"));
            } else if op == Multiply && x.is_matrix() && !y.is_matrix() && x.columns != y.rows {
                self.suggest_conversion(&mut diagnostic, right, Type::vector(x.scalar, x.columns));
            } else if !x.is_matrix() && !y.is_matrix() && x.rows.min(y.rows) > 1 && x.rows != y.rows {
                let (longer, shorter) = if x.rows > y.rows { (left, b.ty) } else { (right, a.ty) };
                self.suggest_conversion(&mut diagnostic, longer, shorter);
            }
        }
        self.report(diagnostic);
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let (target, value) = (self.expr(target), self.value(value));
        let (ty, precision) = (self.type_of(target)?, self.module[target].precision);
        self.write(target);
        let value = match op {
            None => {
                if ty.numeric().is_none() {
                    self.require_whole_arrays(ty, span, "assigning");
                }
                self.coerce(value, ty, "the assigned value")?
            }
            Some(op) if self.module.vulkan && self.is_reference_arithmetic(op, target, value) => {
                let moved = self.offset_reference(operator(op), target, value, span)?;
                let value = self.coerce(moved, ty, "the assigned value")?;
                return Some(self.add(ExprKind::Assign { op: None, target, value }, ty, span, None, List::EMPTY));
            }
            Some(op) => {
                self.read(target);
                let (_, value, result) = self.operands(op, target, value, span)?;
                if result != ty {
                    let (result, ty) = (self.quote(result), self.quote(ty));
                    return self.fail(
                        &rules::TYPE_MISMATCH,
                        span,
                        format!("`{op}=` gives {result}, which cannot be stored in {ty}"),
                    );
                }
                value
            }
        };
        Some(self.add(ExprKind::Assign { op: op.map(operator), target, value }, ty, span, precision, List::EMPTY))
    }

    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let (condition, then, otherwise) = (self.condition(condition), self.value(then), self.value(otherwise));
        let (a, b) = (self.type_of(then)?, self.type_of(otherwise)?);
        let ty = if self.dialect.converts(a, b) { b } else { a };
        let (then, otherwise) =
            (self.coerce(then, ty, "")?, self.coerce(otherwise, ty, "to match the first arm, the second")?);
        if !self.is_plain_data(ty) || (ty == Type::VOID && self.is_es()) {
            return self.fail(
                &rules::INVALID_OPERANDS,
                span,
                format!("`?:` cannot choose between values of type {}", self.quote(ty)),
            );
        }
        self.require_whole_arrays(ty, span, "choosing between");
        let [Expr { value: first, precision, .. }, second] = [self.module[then], self.module[otherwise]];
        let value = match self.module.value(condition) {
            Some([test]) if !first.is_empty() && !second.value.is_empty() => {
                if test.bits != 0 {
                    first
                } else {
                    second.value
                }
            }
            _ => List::EMPTY,
        };
        Some(self.add(
            ExprKind::Conditional { condition, then, otherwise },
            ty,
            span,
            precision.max(second.precision),
            value,
        ))
    }

    /// Whether values of `ty` can be copied and compared: it holds no handle.
    pub(super) fn is_plain_data(&self, ty: Type) -> bool {
        !self.contains(ty, Summary::HAS_OPAQUE | Summary::HAS_SUBROUTINE)
    }
}

/// The type of `a op b` once both have components of type `scalar`.
#[inline]
fn numeric_result(op: BinaryOp, a: Numeric, b: Numeric, scalar: Scalar) -> Option<Type> {
    use BinaryOp::*;
    let (number, scalars) = (scalar != Scalar::Bool, a.is_scalar() && b.is_scalar());
    let shape = match op {
        Add | Subtract | Divide => broadcast(a, b).filter(|_| number),
        Multiply => product(a, b).filter(|_| number),
        Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => broadcast(a, b).filter(|_| scalar.is_integer()),
        Less | Greater | LessEqual | GreaterEqual => return (number && scalars).then_some(Type::BOOL),
        Equal | NotEqual => return ((a.columns, a.rows) == (b.columns, b.rows)).then_some(Type::BOOL),
        And | Or | Xor => return (!number && scalars).then_some(Type::BOOL),
    };
    shape.map(|shape| shape.with_scalar(scalar))
}
