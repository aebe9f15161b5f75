//! GLSL's binary operators on scalars, vectors and matrices (GLSL 4.60, "Expressions").

use crate::math::matrix;
use crate::{Kind, Num, Op, Tensor};

/// A binary operator. Unary ones are `tensor.map(|x| -x)` and `tensor.map(|x| !x)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Sub,
    /// `*`, which is the algebraic product when a matrix meets a matrix or a vector.
    Mul,
    /// `/`
    Div,
    /// `%`
    Rem,
    /// `&`, and `&&` once both sides are evaluated.
    And,
    /// `|`, and `||` once both sides are evaluated.
    Or,
    /// `^` and `^^`
    Xor,
    /// `<<`
    Shl,
    /// `>>`
    Shr,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
    /// `==`, over all components. They may differ in kind, as those of a flattened struct do.
    Eq,
    /// `!=`, over all components.
    Ne,
}

impl Operator {
    /// Applies the operator to operands that the checker has accepted and converted.
    pub fn apply<'a>(self, left: &Tensor<'a>, right: &Tensor<'a>) -> Tensor<'a> {
        if self == Operator::Mul && is_algebraic(left, right) {
            return matrix::product(left, right);
        }
        let parts = Tensor::zip([left, right], |[a, b]| self.on_scalars(a, b));
        match self {
            Operator::Eq => parts[1..].iter().fold(parts[0], |all, &part| all & part).into(),
            Operator::Ne => parts[1..].iter().fold(parts[0], |any, &part| any | part).into(),
            _ => parts,
        }
    }

    /// Applies the operator to two scalars.
    pub fn on_scalars<'a>(self, a: Num<'a>, b: Num<'a>) -> Num<'a> {
        match self {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::Mul => a * b,
            Operator::Div => a / b,
            Operator::Rem => a % b,
            Operator::And => a & b,
            Operator::Or => a | b,
            Operator::Xor => a ^ b,
            Operator::Shl => a.binary(Op::Shl, b.to(Kind::Uint)),
            Operator::Shr => a.binary(Op::Shr, b.to(Kind::Uint)),
            Operator::Lt => a.lt(b),
            Operator::Le => a.le(b),
            Operator::Gt => a.gt(b),
            Operator::Ge => a.ge(b),
            Operator::Eq => a.eq(b),
            Operator::Ne => a.ne(b),
        }
    }
}

fn is_algebraic(left: &Tensor, right: &Tensor) -> bool {
    left.len() > 1 && right.len() > 1 && (left.columns() > 1 || right.columns() > 1)
}
