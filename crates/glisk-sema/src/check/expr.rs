//! Expressions: the dispatch, literals, names and implicit conversions.

use glisk_ops::Kind;
use glisk_syntax::ast::{self, FloatSuffix, Ident, IntSuffix};
use glisk_syntax::{Diagnostic, Severity, Span};

use super::Checker;
use super::scope::Entity;
use crate::builtins::type_names::type_name;
use crate::types::Summary;
use crate::{Constant, Expr, ExprId, ExprKind, List, Precision, Scalar, Type, VariableId, features, rules};

impl Checker<'_> {
    /// Checks an expression whose value is used.
    pub(super) fn value(&mut self, id: ast::ExprId) -> ExprId {
        let expr = self.expr(id);
        self.read(expr);
        expr
    }

    /// Checks an expression that may yet be read, written or taken apart.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        use ast::ExprKind::*;
        let ast::Expr { ref kind, span } = self.ast[id];
        let checked = match *kind {
            Int { value, suffix, decimal } => self.integer(value, suffix, decimal, span),
            Float { value, suffix } => self.float(value, suffix, span),
            Bool(value) => Some(self.literal(Scalar::Bool, value.into(), span)),
            Name(name) => self.named(Ident { name, span }),
            Unary { op, operand } => self.unary(op, operand, span),
            Binary { op, left, right } => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right, span)
            }
            Assign { op, target, value } => self.assign(op, target, value, span),
            Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise, span),
            Sequence(parts) => self.sequence(parts, span),
            Index { base, index } => {
                let (base, index) = (self.expr(base), self.value(index));
                self.index(base, index, span)
            }
            Field { base, name } => {
                let base = self.expr(base);
                self.field(base, name, span)
            }
            Call { callee, arguments } => self.call(callee, ast::List::EMPTY, arguments, span),
            ArrayCall { callee, dimensions, arguments } => self.call(callee, dimensions, arguments, span),
            Method { base, name, arguments } => self.method(base, name, arguments, span),
            String(text) if self.has(&features::DEBUG_PRINTF) => Some(self.string(text, span)),
            String(_) => self.fail(&rules::INVALID_TYPE, span, "GLSL has no strings"),
            InitializerList(_) => {
                self.fail(&rules::INVALID_CONSTRUCTOR, span, "only a declaration can take a `{ }` list")
            }
            Error => None,
        };
        checked.unwrap_or_else(|| self.add(ExprKind::Error, Type::ERROR, span, None, List::EMPTY))
    }

    /// Reports an error, and gives nothing.
    #[cold]
    pub(super) fn fail<T>(
        &mut self,
        rule: &'static glisk_syntax::Rule,
        span: Span,
        message: impl Into<String>,
    ) -> Option<T> {
        self.error(rule, span, message);
        None
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        kind: ExprKind,
        ty: Type,
        span: Span,
        precision: Option<Precision>,
        value: List<Constant>,
    ) -> ExprId {
        let is_narrow = !value.is_empty() && ty.numeric().is_some_and(|numeric| numeric.scalar.is_sized());
        let value = if is_narrow { self.narrow(value, ty) } else { value };
        self.module.exprs.add(Expr { kind, ty, span, precision, value })
    }

    /// The type of `expr`, unless it has been reported.
    #[inline]
    pub(super) fn type_of(&self, expr: ExprId) -> Option<Type> {
        Some(self.module[expr].ty).filter(|&ty| ty != Type::ERROR)
    }

    pub(super) fn literal(&mut self, scalar: Scalar, bits: u64, span: Span) -> ExprId {
        let value = self.module.constants.add_list([Constant { kind: scalar.kind(), bits }]);
        self.add(ExprKind::Literal, Type::scalar(scalar), span, None, value)
    }

    fn integer(&mut self, value: u64, suffix: IntSuffix, decimal: bool, span: Span) -> Option<ExprId> {
        let scalar = match suffix {
            IntSuffix::None => Scalar::Int,
            IntSuffix::Unsigned => {
                self.require(&features::GLSL_130, span, "the suffix `u`");
                Scalar::Uint
            }
            _ => return self.sized_integer(value, suffix, span),
        };
        if value > u32::MAX.into() {
            let report = if self.has(&features::GLSL_130) { Self::error } else { Self::warn };
            report(self, &rules::LITERAL_RANGE, span, "this integer does not fit in 32 bits");
        } else if decimal && scalar == Scalar::Int && value > 1 << 31 {
            self.warn(&rules::LITERAL_RANGE, span, format!("this `int` wraps round to {}", value as i32));
        }
        Some(self.literal(scalar, (value as u32).into(), span))
    }

    fn float(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> Option<ExprId> {
        let (scalar, gate) = match suffix {
            FloatSuffix::None => return Some(self.literal(Scalar::Float, Kind::Float.encode(value), span)),
            // Desktop drivers take it in 110 too.
            FloatSuffix::Float if !self.at_least(120, 100) => {
                self.unavailable(&features::GLSL_120, span, "the suffix `f`").severity = Severity::Warning;
                (Scalar::Float, &features::ALWAYS)
            }
            FloatSuffix::Float => (Scalar::Float, &features::GLSL_120),
            FloatSuffix::Double => (Scalar::Double, &features::DOUBLES),
            FloatSuffix::Half => (Scalar::Float16, &features::FLOAT16),
        };
        self.require(gate, span, format_args!("the suffix `{suffix}`"));
        Some(self.literal(scalar, scalar.kind().encode(value), span))
    }

    pub(super) fn named(&mut self, name: Ident) -> Option<ExprId> {
        match self.resolve(name) {
            Some(Entity::Variable(variable)) => Some(self.variable(variable, name.span)),
            Some(Entity::Member(block, index)) => {
                let base = self.variable(block, name.span);
                self.member(base, index, name.span)
            }
            Some(Entity::Missing) => None,
            None if self.name(name.name).starts_with("gl_") => self.builtin_named(name),
            other => self.not_a_variable(name, other),
        }
    }

    #[cold]
    fn not_a_variable(&mut self, name: Ident, entity: Option<Entity>) -> Option<ExprId> {
        let text = self.name(name.name);
        if entity.is_none()
            && matches!(text, "ignoreIntersectionEXT" | "terminateRayEXT" | "demote")
            && let Some((row, _)) = self.find_builtin(text, &[], &mut Default::default())
        {
            return self.call_builtin(row, Type::VOID, Default::default(), name.span);
        }
        if entity.is_some() || type_name(text).is_some_and(|row| self.has(&row.gate)) {
            let what = match entity {
                Some(Entity::Functions) => "a function",
                Some(Entity::Block) => "the name of a block",
                _ => "a type",
            };
            return self.fail(&rules::INVALID_TYPE, name.span, format!("`{text}` is {what}, not a value"));
        }
        self.undeclared(
            name,
            "variable",
            |entity| matches!(entity, Entity::Variable(_) | Entity::Member(..)),
            [].into_iter(),
        );
        None
    }

    pub(super) fn variable(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.module[id];
        let value = if variable.qualifiers.constant { variable.value } else { List::EMPTY };
        self.add(ExprKind::Variable(id), variable.ty, span, variable.qualifiers.precision, value)
    }

    fn sequence(&mut self, parts: ast::List<ast::ExprId>, span: Span) -> Option<ExprId> {
        let parts: Vec<_> = self.ast[parts].iter().map(|&part| self.value(part)).collect();
        let last = self.module[*parts.last()?];
        // Later versions say that a sequence is never constant.
        let constant = !self.at_least(430, 300) && parts.iter().all(|&part| self.module.value(part).is_some());
        let kind = ExprKind::Sequence(self.module.expr_lists.add_list(parts));
        Some(self.add(kind, last.ty, span, last.precision, if constant { last.value } else { List::EMPTY }))
    }

    /// `expr` with components of type `scalar`.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        match self.module[expr].ty.numeric() {
            Some(numeric) if numeric.scalar != scalar => self.add_conversion(expr, numeric.with_scalar(scalar), scalar),
            _ => expr,
        }
    }

    #[inline(never)]
    fn add_conversion(&mut self, expr: ExprId, ty: Type, scalar: Scalar) -> ExprId {
        let Expr { span, precision, .. } = self.module[expr];
        let value = self.fold_each(expr, |part| part.to(scalar.kind()));
        self.add(ExprKind::Convert(expr), ty, span, precision, value)
    }

    /// Converts `expr` to `ty`, or reports that `place` needs that type.
    #[inline]
    pub(super) fn coerce(&mut self, expr: ExprId, ty: Type, place: impl std::fmt::Display) -> Option<ExprId> {
        let found = self.module[expr].ty;
        if found == ty {
            return Some(expr);
        }
        if let Some(numeric) = ty.numeric().filter(|_| self.dialect.converts(found, ty)) {
            return Some(self.convert(expr, numeric.scalar));
        }
        self.mismatch(expr, ty, &place.to_string());
        None
    }

    #[cold]
    pub(super) fn mismatch(&mut self, expr: ExprId, ty: Type, place: &str) {
        let Expr { ty: found, span, .. } = self.module[expr];
        if !self.contains(found, Summary::HAS_ERROR) && !self.contains(ty, Summary::HAS_ERROR) {
            let message = format!("{place} must be {}, but this is {}", self.quote(ty), self.quote(found));
            let mut diagnostic = Diagnostic::error(&rules::TYPE_MISMATCH, span, message);
            self.suggest_conversion(&mut diagnostic, expr, ty);
            self.report(diagnostic);
        }
    }

    /// Says how to turn `expr` into a `ty`, if there is a plain way.
    pub(super) fn suggest_conversion(&self, diagnostic: &mut Diagnostic, expr: ExprId, ty: Type) {
        let Expr { ty: found, span, kind, .. } = self.module[expr];
        let Some((from, to)) = found.numeric().zip(ty.numeric()) else { return };
        let text = self.sources.text(span);
        let is_digits = matches!(kind, ExprKind::Literal) && text.bytes().all(|byte| byte.is_ascii_digit());
        let suffix = [(Type::FLOAT, ".0"), (Type::UINT, "u")].into_iter().find(|&(with, _)| with == ty && is_digits);
        if let Some((_, suffix)) = suffix {
            diagnostic.help(format!("write `{text}{suffix}`")).fix(span.after(), suffix);
        } else if matches!(kind, ExprKind::Assign { op: None, .. }) && ty == Type::BOOL {
            diagnostic.help("`=` assigns; compare with `==`");
        } else if matches!(kind, ExprKind::Sequence(_)) {
            diagnostic.help(format!("commas in brackets give only the last value; write `{to}` before the brackets"));
        } else if from.is_scalar() || from.with_scalar(to.scalar) == ty || from.is_matrix() && to.is_matrix() {
            diagnostic
                .help(format!("convert it with `{to}(...)`"))
                .fix(span.before(), format!("{to}("))
                .fix(span.after(), ")");
        } else if !from.is_matrix() && !to.is_matrix() && from.rows > to.rows {
            diagnostic.help(format!("pick components, such as `.{}`", &"xyzw"[..to.count()]));
        } else if !from.is_matrix() && !to.is_matrix() {
            let rest = if to.scalar.is_float() { ["", "", ", 0.0", ", 1.0"] } else { ["", "", ", 0", ", 1"] };
            diagnostic.help(format!("add components, as in `{to}(...{})`", rest[from.count()..to.count()].concat()));
        }
    }

    /// Checks the condition of an `if`, a loop or a `?:`.
    pub(super) fn condition(&mut self, id: ast::ExprId) -> ExprId {
        let condition = self.value(id);
        self.coerce(condition, Type::BOOL, "a condition");
        condition
    }

    /// The value of an expression that must be a constant `int` or `uint`.
    pub(super) fn constant_integer(&mut self, expr: ExprId, what: &str) -> Option<i64> {
        let (ty, span) = (self.type_of(expr)?, self.module[expr].span);
        if !ty.numeric().is_some_and(|numeric| numeric.is_scalar() && numeric.scalar.is_integer()) {
            return self.fail(
                &rules::TYPE_MISMATCH,
                span,
                format!("{what} must be an integer, but this is {}", self.quote(ty)),
            );
        }
        self.require_constant(expr, what).then(|| self.module[self.module[expr].value][0].number() as i64)
    }

    /// Reports that `what` must be constant, unless it is, and points at the part that is not.
    pub(super) fn require_constant(&mut self, expr: ExprId, what: &str) -> bool {
        if self.module.value(expr).is_some() {
            return true;
        }
        let mut culprit = expr;
        while let Some(part) = self.module.operands(culprit).find(|&part| self.module.value(part).is_none()) {
            culprit = part;
        }
        if self.type_of(culprit).is_some() {
            let (span, culprit) = (self.module[expr].span, self.module[culprit].span);
            self.error(&rules::NOT_CONSTANT, span, format!("{what} must be a constant expression"))
                .label(culprit, "this is not constant");
        }
        false
    }
}
