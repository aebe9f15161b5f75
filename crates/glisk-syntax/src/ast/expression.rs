//! Expressions.

use super::{Ast, Dimension, Id, Ident, List};
use crate::{Span, Symbol};

/// An expression's handle.
pub type ExprId = Id<Expr>;

/// An expression. Parentheses leave no node, but are inside the span.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// All of it.
    pub span: Span,
}

/// The kinds of expression.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are the parts of the syntax that each variant shows")]
pub enum ExprKind {
    /// An integer literal. Whether `value` fits its type is not yet checked.
    Int { value: u64, suffix: IntSuffix, decimal: bool },
    /// A floating-point literal, rounded to 32 bits unless it is a double. It is infinite when too large.
    Float { value: f64, suffix: FloatSuffix },
    /// `true` or `false`.
    Bool(bool),
    /// A string, without its quotes and with its escapes as written. Only extensions give it a meaning.
    String(Symbol),
    /// A variable.
    Name(Symbol),
    /// `op operand`, or `operand op` for the two postfix operators.
    Unary { op: UnaryOp, operand: ExprId },
    /// `left op right`
    Binary { op: BinaryOp, left: ExprId, right: ExprId },
    /// `target = value`, or `target op= value`.
    Assign { op: Option<BinaryOp>, target: ExprId, value: ExprId },
    /// `condition ? then : otherwise`
    Conditional { condition: ExprId, then: ExprId, otherwise: ExprId },
    /// `a, b, c`, with at least two parts.
    Sequence(List<ExprId>),
    /// `base[index]`
    Index { base: ExprId, index: ExprId },
    /// `base.name`: a member or a swizzle.
    Field { base: ExprId, name: Ident },
    /// `callee(arguments)`: a function or a constructor. `f(void)` has no arguments.
    Call { callee: Ident, arguments: List<ExprId> },
    /// `callee[dimensions](arguments)`: an array constructor, or a call through an array of subroutines.
    ArrayCall { callee: Ident, dimensions: List<Dimension>, arguments: List<ExprId> },
    /// `base.name(arguments)`, of which the language has only `length()`.
    Method { base: ExprId, name: Ident, arguments: List<ExprId> },
    /// `{ a, b }`: only an initializer, or a part of another list. It may be empty.
    InitializerList(List<ExprId>),
    /// Text that did not parse, and has been reported.
    Error,
}

impl Ast {
    /// Calls `visit` on each expression directly inside `expr`, from left to right.
    pub fn for_each_child(&self, expr: ExprId, mut visit: impl FnMut(ExprId)) {
        let mut all = |children: &[ExprId]| children.iter().copied().for_each(&mut visit);
        match self[expr].kind {
            ExprKind::Int { .. } | ExprKind::Float { .. } | ExprKind::Bool(_) | ExprKind::String(_) => {}
            ExprKind::Name(_) | ExprKind::Error => {}
            ExprKind::Unary { operand: only, .. } | ExprKind::Field { base: only, .. } => all(&[only]),
            ExprKind::Binary { left, right, .. } => all(&[left, right]),
            ExprKind::Assign { target, value, .. } => all(&[target, value]),
            ExprKind::Index { base, index } => all(&[base, index]),
            ExprKind::Conditional { condition, then, otherwise } => all(&[condition, then, otherwise]),
            ExprKind::Sequence(list) | ExprKind::InitializerList(list) => all(&self[list]),
            ExprKind::Call { arguments, .. } => all(&self[arguments]),
            ExprKind::ArrayCall { dimensions, arguments, .. } => {
                self[dimensions].iter().for_each(|dimension| all(dimension.size.as_slice()));
                all(&self[arguments]);
            }
            ExprKind::Method { base, arguments, .. } => {
                all(&[base]);
                all(&self[arguments]);
            }
        }
    }
}

spelled! {
    /// What follows the digits of an integer, in lower case.
    IntSuffix { None = "", Unsigned = "u", Long = "l", UnsignedLong = "ul", Short = "s", UnsignedShort = "us" }
}

spelled! {
    /// What follows the digits of a floating-point number, in lower case.
    FloatSuffix { None = "", Float = "f", Double = "lf", Half = "hf" }
}

spelled! {
    /// An operator with one operand.
    UnaryOp {
        Plus = "+", Negate = "-", Not = "!", BitNot = "~",
        PreIncrement = "++", PreDecrement = "--", PostIncrement = "++", PostDecrement = "--",
    }
}

spelled! {
    /// An operator with two operands.
    BinaryOp {
        Add = "+", Subtract = "-", Multiply = "*", Divide = "/", Remainder = "%",
        ShiftLeft = "<<", ShiftRight = ">>", BitAnd = "&", BitOr = "|", BitXor = "^",
        Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=", Equal = "==", NotEqual = "!=",
        And = "&&", Or = "||", Xor = "^^",
    }
}
