//! Questions about the typed tree that need no flow analysis.

use std::ops::Range;

use glisk_ops::{Formula, Kind, Operator};
use glisk_sema::{Builtin, ExprId, ExprKind, Module, StmtId, StmtKind, Type};

use crate::flow::Parts;

/// The number of components of a scalar or a vector.
pub fn width(ty: Type) -> Option<usize> {
    ty.numeric().filter(|numeric| !numeric.is_matrix()).map(|numeric| numeric.count())
}

pub fn kind_of(ty: Type) -> Option<Kind> {
    ty.numeric().map(|numeric| numeric.scalar.kind())
}

pub fn is_float(ty: Type) -> bool {
    ty.numeric().is_some_and(|numeric| numeric.scalar.is_float())
}

pub fn is_integer(ty: Type) -> bool {
    ty.numeric().is_some_and(|numeric| numeric.scalar.is_integer())
}

pub fn is_matrix(ty: Type) -> bool {
    ty.numeric().is_some_and(|numeric| numeric.is_matrix())
}

/// Whether a built-in's result follows from its arguments and from textures.
pub fn is_computed(function: Builtin) -> bool {
    matches!(function, Builtin::Formula(_) | Builtin::Texture(_) | Builtin::Size | Builtin::Derivative(..))
}

/// The operator that is true when the comparison `op` is false.
pub fn negated(op: Operator) -> Operator {
    use Operator::*;
    [(Lt, Ge), (Le, Gt), (Gt, Le), (Ge, Lt)].into_iter().find(|&(from, _)| from == op).map_or(Ne, |(_, to)| to)
}

/// The comparison that means the same with its sides exchanged.
pub fn mirrored(op: Operator) -> Operator {
    use Operator::*;
    [(Lt, Gt), (Le, Ge), (Gt, Lt), (Ge, Le)].into_iter().find(|&(from, _)| from == op).map_or(op, |(_, to)| to)
}

/// The function and the arguments of a call of pure mathematics.
pub fn formula(module: &Module, expr: ExprId) -> Option<(Formula, &[ExprId])> {
    match module[expr].kind {
        ExprKind::Builtin { function: Builtin::Formula(formula), args, .. } => Some((formula, &module[args])),
        _ => None,
    }
}

/// The sides of `expr`, if it applies `op` to them.
pub fn sides(module: &Module, expr: ExprId, op: Operator) -> Option<[ExprId; 2]> {
    match module[expr].kind {
        ExprKind::Binary { op: own, left, right } | ExprKind::Assign { op: Some(own), target: left, value: right } => {
            (own == op).then_some([left, right])
        }
        _ => None,
    }
}

/// `expr` without an implicit conversion.
pub fn unconverted(module: &Module, expr: ExprId) -> ExprId {
    if let ExprKind::Convert(inner) = module[expr].kind { inner } else { expr }
}

/// Whether two expressions are written alike, and so have one value when nothing runs between them.
pub fn same(module: &Module, a: ExprId, b: ExprId) -> bool {
    use ExprKind::*;
    if let (Some(a), Some(b)) = (module.value(a), module.value(b)) {
        return a == b;
    }
    let alike = match (module[a].kind, module[b].kind) {
        (Variable(a), Variable(b)) => a == b,
        (Member { index: a, .. }, Member { index: b, .. }) => a == b,
        (Swizzle { swizzle: a, .. }, Swizzle { swizzle: b, .. }) => a == b,
        (Binary { op: a, .. }, Binary { op: b, .. }) => a == b,
        (Builtin { function: a, args: x, .. }, Builtin { function: b, args: y, .. }) => {
            a == b && is_computed(a) && x.len() == y.len()
        }
        (Construct(a), Construct(b)) => a.len() == b.len(),
        (Index { .. }, Index { .. }) | (Convert(_), Convert(_)) | (Negate(_), Negate(_)) => true,
        _ => false,
    };
    alike && module[a].ty == module[b].ty && module.operands(a).zip(module.operands(b)).all(|(a, b)| same(module, a, b))
}

/// Whether `expr` or anything inside it passes `test`.
pub fn any_part(module: &Module, expr: ExprId, test: &impl Fn(ExprId) -> bool) -> bool {
    test(expr) || module.operands(expr).any(|operand| any_part(module, operand, test))
}

pub fn for_each_part(module: &Module, expr: ExprId, visit: &mut impl FnMut(ExprId)) {
    visit(expr);
    module.operands(expr).for_each(|operand| for_each_part(module, operand, visit));
}

/// The expressions in the few lines around `expr`.
pub fn nearby(module: &Module, expr: ExprId) -> impl Iterator<Item = ExprId> + use<> {
    const NEAR: usize = 100;
    (expr.index().saturating_sub(NEAR)..module.exprs.len().min(expr.index() + NEAR)).map(ExprId::new)
}

/// The part of `expr` that comes first in the module.
pub fn first_part(module: &Module, mut expr: ExprId) -> ExprId {
    while let Some(first) = module.operands(expr).next() {
        expr = first;
    }
    expr
}

/// The indices of the expressions in a statement, which lie together.
pub fn expression_span(module: &Module, statement: StmtId) -> Option<Range<usize>> {
    let of_expr = |expr: Option<ExprId>| expr.map(|expr| first_part(module, expr).index()..expr.index() + 1);
    let of_list = |list: &[StmtId]| {
        let mut spans = list.iter().filter_map(|&statement| expression_span(module, statement));
        let first = spans.next();
        hull([first, spans.next_back()])
    };
    match module[statement].kind {
        StmtKind::Block(list) => of_list(&module[list]),
        StmtKind::Declare { initializer: expr, .. } | StmtKind::Return(expr) => of_expr(expr),
        StmtKind::Expr(expr) => of_expr(Some(expr)),
        StmtKind::If { condition, then, otherwise } => {
            let last = otherwise.and_then(|otherwise| expression_span(module, otherwise));
            hull([of_expr(Some(condition)), last.or_else(|| expression_span(module, then))])
        }
        StmtKind::Switch { selector, cases } => {
            hull([of_expr(Some(selector)), module[cases].iter().rev().find_map(|case| of_list(&module[case.body]))])
        }
        StmtKind::Loop { condition, step, body, .. } => {
            hull([of_expr(condition), of_expr(step), expression_span(module, body)])
        }
        _ => None,
    }
}

fn hull<const N: usize>(spans: [Option<Range<usize>>; N]) -> Option<Range<usize>> {
    spans.into_iter().flatten().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// All the parts of a value of this type.
pub fn all_parts(module: &Module, ty: Type) -> Parts {
    let count = width(ty).or_else(|| Some(module.types.as_struct(ty)?.members.len())).unwrap_or(1);
    Parts::MAX >> (Parts::BITS as usize).saturating_sub(count.max(1))
}

/// The parts of its base that hold these `parts` of a member, a swizzle or an element.
pub fn place(module: &Module, expr: ExprId, parts: Parts) -> Parts {
    match module[expr].kind {
        _ if parts == 0 => 0,
        ExprKind::Swizzle { swizzle, .. } => {
            swizzle.components().iter().enumerate().fold(0, |all, (index, at)| all | (parts >> index & 1) << at)
        }
        ExprKind::Member { index, .. } => 1 << index.min(Parts::BITS - 1),
        ExprKind::Index { base, index }
            if let (Some(_), Some([at])) = (width(module[base].ty), module.value(index)) =>
        {
            1 << (at.bits % 4)
        }
        _ => Parts::MAX,
    }
}
