//! Typed expressions.

use glisk_ops::{Kind, Machine, Num, Operator};
use glisk_syntax::Span;

use super::{Builtin, ExprId, FunctionId, Precision, VariableId};
use crate::{List, Type};

/// One scalar of a known value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant {
    /// What it is.
    pub kind: Kind,
    /// Its bits, as [`Kind`] describes them.
    pub bits: u64,
}

impl Constant {
    /// The same value on `machine`.
    pub fn on(self, machine: &dyn Machine) -> Num<'_> {
        machine.bits(self.kind, self.bits)
    }

    /// The number that it stands for.
    pub fn number(self) -> f64 {
        self.kind.decode(self.bits)
    }
}

/// An expression. Operands are evaluated from left to right.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it is, as in the source even when the value is known.
    pub kind: ExprKind,
    /// Its type.
    pub ty: Type,
    /// All of it.
    pub span: Span,
    /// That of its variable, or the highest among its operands (GLSL ES 3.20, Precision Qualifiers).
    /// `None` where they have none, as with literals: such an operation takes the precision of what consumes it.
    pub precision: Option<Precision>,
    /// Its flat scalars if it is a constant expression, and otherwise empty.
    /// See [`Module::value`](super::Module::value).
    pub value: List<Constant>,
}

/// The kinds of expression.
///
/// An *l-value* is a `Variable`, or a `Member`, `Index` or `Swizzle` of an l-value. The last three also apply to
/// other values, such as what a call returns.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum ExprKind {
    /// A literal or a built-in constant, which always has a value.
    Literal,
    /// A variable.
    Variable(VariableId),
    /// A member of a struct or a block. A block with no instance name is the `base` of its members too.
    Member { base: ExprId, index: u32 },
    /// An element of an array, a column of a matrix or a component of a vector. `index` is an `int` or a `uint`.
    Index { base: ExprId, index: ExprId },
    /// Components of a vector or a scalar.
    Swizzle { base: ExprId, swizzle: Swizzle },
    /// `.length()`. After linking it has a value unless the array is a run-time one, or the operand has side effects.
    Length(ExprId),
    /// An implicit conversion of each component to this expression's scalar type.
    Convert(ExprId),
    /// A constructor or an initialiser list. For an array or a struct, each argument is one element or member.
    /// Otherwise the arguments' components are still to be converted, and then: one scalar fills a vector or a
    /// matrix's diagonal; one matrix fills its corner of an identity matrix; anything else is used up in order.
    Construct(List<ExprId>),
    /// `-x`
    Negate(ExprId),
    /// `!x` or `~x`
    Not(ExprId),
    /// `+x`, which is `x` but no l-value.
    Plus(ExprId),
    /// An operator that evaluates both sides. They have one scalar type, except for shifts; a scalar may meet a
    /// vector or a matrix. `Eq` and `Ne` also compare structs and arrays.
    Binary { op: Operator, left: ExprId, right: ExprId },
    /// `&&` (`And`) or `||` (`Or`), which evaluates `right` only if it has to.
    Logical { op: Operator, left: ExprId, right: ExprId },
    /// `?:`, which evaluates one arm. The arms may be `void`.
    Conditional { condition: ExprId, then: ExprId, otherwise: ExprId },
    /// `target = value`, or `target op= value`. Gives what it stores. The l-value's indices are evaluated first.
    Assign { op: Option<Operator>, target: ExprId, value: ExprId },
    /// `++` (`Add`) or `--` (`Sub`) on each component. Gives the old value if `postfix`.
    Step { op: Operator, target: ExprId, postfix: bool },
    /// `a, b, c`, which gives the last.
    Sequence(List<ExprId>),
    /// A call. The argument of an `out` or `inout` parameter is an l-value; that of an `out` parameter may have
    /// another scalar type, to which the result is converted. All others have their parameter's type.
    Call { function: FunctionId, args: List<ExprId> },
    /// A call through a subroutine uniform, or an element of one, whose value is the
    /// [`index`](super::Subroutine::index) of a function that stands for its type.
    CallSubroutine { uniform: ExprId, args: List<ExprId> },
    /// A call of a built-in function, with arguments as for `Call`. `overload` is a row of the table of built-ins.
    Builtin { function: Builtin, overload: u16, args: List<ExprId> },
    /// Something whose fault has been reported. It never occurs in a linked program.
    Error,
}

impl ExprKind {
    /// What a member, an element or a swizzle is a part of.
    pub fn base(self) -> Option<ExprId> {
        match self {
            Self::Member { base, .. } | Self::Index { base, .. } | Self::Swizzle { base, .. } => Some(base),
            _ => None,
        }
    }
}

/// A choice of up to four components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// The chosen components, each from 0 to 3.
    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub(crate) fn push(&mut self, component: u8) {
        self.components[usize::from(self.len)] = component;
        self.len += 1;
    }
}
