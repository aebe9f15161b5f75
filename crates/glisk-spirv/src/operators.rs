//! Operators and conversions.

use glisk_ops::Operator;
use glisk_sema::{Numeric, Scalar, Type};
use spirv::{Decoration, Op};

use crate::emitter::{Emitter, Ids};
use crate::types::Form;
use crate::writer::Id;

/// The one of four choices that is for `scalar`: float, signed, unsigned or Boolean.
pub fn by_kind<T>(scalar: Scalar, [float, signed, unsigned, boolean]: [T; 4]) -> T {
    match scalar {
        Scalar::Bool => boolean,
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// The instruction that applies an operator to each component.
pub fn instruction(op: Operator, scalar: Scalar) -> Op {
    use Op::*;
    let choices = match op {
        Operator::Add => [FAdd, IAdd, IAdd, Nop],
        Operator::Sub => [FSub, ISub, ISub, Nop],
        Operator::Mul => [FMul, IMul, IMul, Nop],
        Operator::Div => [FDiv, SDiv, UDiv, Nop],
        Operator::Rem => [FMod, SMod, UMod, Nop],
        Operator::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        Operator::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        Operator::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        Operator::Shl => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        Operator::Shr => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        Operator::Lt => [FOrdLessThan, SLessThan, ULessThan, Nop],
        Operator::Le => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        Operator::Gt => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        Operator::Ge => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
        Operator::Eq => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        Operator::Ne => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
    };
    by_kind(scalar, choices)
}

impl Emitter<'_> {
    /// Adds an instruction that `precise` keeps from being fused with another.
    pub fn arithmetic(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let id = self.op(op, ty, operands);
        if self.precise && ty.numeric().is_some_and(|shape| shape.scalar.is_float()) {
            self.out.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    /// Makes a matrix of type `ty` by applying `each` to the columns of the operands, or to a whole scalar.
    pub fn by_column(
        &mut self,
        ty: Type,
        operands: &[(Id, Type)],
        each: impl Fn(&mut Self, &[(Id, Type)], Type) -> Id,
    ) -> Id {
        let Some((column, Some(count))) = self.types.indexed(ty) else { return self.null(ty) };
        let columns = (0..count).map(|index| {
            let parts = operands.iter().map(|&(value, own)| match self.types.indexed(own) {
                Some((part, _)) => (self.op(Op::CompositeExtract, part, &[value, index]), part),
                None => (value, own),
            });
            let parts: smallvec::SmallVec<_, 2> = parts.collect();
            each(self, &parts, column)
        });
        let columns: Ids = columns.collect();
        self.op(Op::CompositeConstruct, ty, &columns)
    }

    /// `-x` if `negate`, and otherwise `!x` or `~x`.
    pub fn unary(&mut self, negate: bool, value: Id, ty: Type) -> Id {
        let Some(shape) = ty.numeric().filter(|shape| !shape.is_matrix()) else {
            return self.by_column(ty, &[(value, ty)], |this, parts, column| this.unary(negate, parts[0].0, column));
        };
        self.require_arithmetic(shape.scalar);
        let integer = if negate { Op::SNegate } else { Op::Not };
        self.op(by_kind(shape.scalar, [Op::FNegate, integer, integer, Op::LogicalNot]), ty, &[value])
    }

    pub fn binary(&mut self, op: Operator, operands @ [left, right]: [(Id, Type); 2], ty: Type) -> Id {
        let shapes = left.1.numeric().zip(right.1.numeric());
        let Some((a, b)) = shapes.filter(|(a, _)| a.is_scalar() || !matches!(op, Operator::Eq | Operator::Ne)) else {
            return self.compare(op, left.0, right.0, left.1);
        };
        self.require_arithmetic(a.scalar);
        if op == Operator::Mul
            && a.scalar.is_float()
            && let Some((op, swap)) = product(a, b)
        {
            return self.arithmetic(op, ty, &if swap { [right.0, left.0] } else { [left.0, right.0] });
        }
        if a.is_matrix() || b.is_matrix() {
            return self.by_column(ty, &operands, |this, parts, column| this.binary(op, [parts[0], parts[1]], column));
        }
        let operands = operands.map(|operand| self.splat(operand, a.rows.max(b.rows)));
        self.arithmetic(instruction(op, a.scalar), ty, &operands)
    }

    /// `==` or `!=` on whole values.
    fn compare(&mut self, op: Operator, left: Id, right: Id, ty: Type) -> Id {
        let (reduce, join) = if op == Operator::Eq { (Op::All, Op::LogicalAnd) } else { (Op::Any, Op::LogicalOr) };
        if let Some(shape) = ty.numeric().filter(|shape| !shape.is_matrix()) {
            self.require_arithmetic(shape.scalar);
            let each = self.op(instruction(op, shape.scalar), shape.with_scalar(Scalar::Bool), &[left, right]);
            return if shape.is_scalar() { each } else { self.op(reduce, Type::BOOL, &[each]) };
        }
        let mut result = None;
        for (index, (part, _)) in (0..).zip(self.members_of(ty, Form::Plain)) {
            let [left, right] = [left, right].map(|whole| self.op(Op::CompositeExtract, part, &[whole, index]));
            let next = self.compare(op, left, right, part);
            result = Some(result.map_or(next, |so_far| self.op(join, Type::BOOL, &[so_far, next])));
        }
        result.unwrap_or(left)
    }

    /// Converts each component to the scalar type of `to`.
    pub fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        let Some((source, target)) = from.numeric().zip(to.numeric()).filter(|_| from != to) else { return value };
        let (a, b) = (source.scalar, target.scalar);
        let op = match (a, b) {
            _ if target.is_matrix() => {
                return self.by_column(to, &[(value, from)], |this, parts, column| {
                    this.convert(parts[0].0, parts[0].1, column)
                });
            }
            (_, Scalar::Bool) => {
                let zero = self.number(from, 0.0);
                return self.op(instruction(Operator::Ne, a), to, &[value, zero]);
            }
            (Scalar::Bool, _) => {
                let operands = [value, self.number(to, 1.0), self.number(to, 0.0)];
                return self.op(Op::Select, to, &operands);
            }
            _ if a.is_float() => by_kind(b, [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU, Op::Nop]),
            _ if b.is_float() => by_kind(a, [Op::Nop, Op::ConvertSToF, Op::ConvertUToF, Op::Nop]),
            // A specialisation constant cannot be a bit cast.
            _ if a.bytes() == b.bytes() && self.in_constant => {
                let zero = self.number(to, 0.0);
                return self.op(Op::IAdd, to, &[value, zero]);
            }
            _ if a.bytes() == b.bytes() => Op::Bitcast,
            _ if a.is_signed() => Op::SConvert,
            _ if !b.is_signed() => Op::UConvert,
            _ => {
                let unsigned = target.with_scalar(
                    [Scalar::Uint8, Scalar::Uint16, Scalar::Uint, Scalar::Uint64][b.bytes().ilog2() as usize],
                );
                if b.bytes() < 4 {
                    self.require_arithmetic(b);
                }
                let resized = self.op(Op::UConvert, unsigned, &[value]);
                return self.convert(resized, unsigned, to);
            }
        };
        // Storage alone allows only a change of width.
        if !matches!(op, Op::FConvert | Op::SConvert | Op::UConvert) {
            [a, b].into_iter().for_each(|scalar| self.require_arithmetic(scalar));
        }
        self.op(op, to, &[value])
    }
}

/// The instruction for a product of floats that is not component by component, and whether its operands are swapped.
fn product(a: Numeric, b: Numeric) -> Option<(Op, bool)> {
    let rank = |shape: Numeric| u8::from(!shape.is_scalar()) + u8::from(shape.is_matrix());
    let op = match (rank(a), rank(b)) {
        (2, 2) => Op::MatrixTimesMatrix,
        (2, 1) => Op::MatrixTimesVector,
        (1, 2) => Op::VectorTimesMatrix,
        (2, 0) | (0, 2) => Op::MatrixTimesScalar,
        (1, 0) | (0, 1) => Op::VectorTimesScalar,
        _ => return None,
    };
    Some((op, a.is_scalar()))
}
