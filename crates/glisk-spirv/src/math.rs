//! The built-in functions that are pure mathematics.

use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, Numeric, Scalar, Type};
use spirv::{Decoration, GlslStd450Op as Math, Op};

use crate::emitter::{Emitter, Ids};
use crate::operators::{by_kind, instruction};
use crate::writer::Id;

/// What does the work of a formula.
enum Way {
    Extended(Math),
    Core(Op),
}

/// `scalar` and `count` describe the first argument and the number of arguments.
fn way(formula: Formula, scalar: Scalar, count: usize) -> Option<Way> {
    use Formula::*;
    let of_kind = |[float, signed, unsigned]: [Math; 3]| by_kind(scalar, [float, signed, unsigned, unsigned]);
    let core = |op| Some(Way::Core(op));
    let compare = |op| core(instruction(op, scalar));
    Some(Way::Extended(match formula {
        Atan if count == 2 => Math::Atan2,
        Radians => Math::Radians,
        Degrees => Math::Degrees,
        Sin => Math::Sin,
        Cos => Math::Cos,
        Tan => Math::Tan,
        Asin => Math::Asin,
        Acos => Math::Acos,
        Sinh => Math::Sinh,
        Cosh => Math::Cosh,
        Tanh => Math::Tanh,
        Asinh => Math::Asinh,
        Acosh => Math::Acosh,
        Atanh => Math::Atanh,
        Pow => Math::Pow,
        Exp => Math::Exp,
        Log => Math::Log,
        Exp2 => Math::Exp2,
        Log2 => Math::Log2,
        Sqrt => Math::Sqrt,
        InverseSqrt => Math::InverseSqrt,
        Floor => Math::Floor,
        Trunc => Math::Trunc,
        Round => Math::Round,
        RoundEven => Math::RoundEven,
        Ceil => Math::Ceil,
        Fract => Math::Fract,
        Step => Math::Step,
        Fma => Math::Fma,
        Ldexp => Math::Ldexp,
        PackUnorm2x16 => Math::PackUnorm2x16,
        PackSnorm2x16 => Math::PackSnorm2x16,
        PackUnorm4x8 => Math::PackUnorm4x8,
        PackSnorm4x8 => Math::PackSnorm4x8,
        PackHalf2x16 => Math::PackHalf2x16,
        PackDouble2x32 => Math::PackDouble2x32,
        UnpackUnorm2x16 => Math::UnpackUnorm2x16,
        UnpackSnorm2x16 => Math::UnpackSnorm2x16,
        UnpackUnorm4x8 => Math::UnpackUnorm4x8,
        UnpackSnorm4x8 => Math::UnpackSnorm4x8,
        UnpackHalf2x16 => Math::UnpackHalf2x16,
        UnpackDouble2x32 => Math::UnpackDouble2x32,
        Length => Math::Length,
        Distance => Math::Distance,
        Cross => Math::Cross,
        Normalize => Math::Normalize,
        Reflect => Math::Reflect,
        Refract => Math::Refract,
        Determinant => Math::Determinant,
        Atan => Math::Atan,

        Smoothstep => Math::SmoothStep,
        Faceforward => Math::FaceForward,
        Inverse => Math::MatrixInverse,
        Mix => Math::FMix,
        FindLsb => Math::FindILsb,
        FindMsb => of_kind([Math::FindSMsb, Math::FindSMsb, Math::FindUMsb]),
        Abs => of_kind([Math::FAbs, Math::SAbs, Math::SAbs]),
        Sign => of_kind([Math::FSign, Math::SSign, Math::SSign]),
        Min => of_kind([Math::FMin, Math::SMin, Math::UMin]),
        Max => of_kind([Math::FMax, Math::SMax, Math::UMax]),
        Clamp => of_kind([Math::FClamp, Math::SClamp, Math::UClamp]),
        Mod => return core(Op::FMod),
        IsNan => return core(Op::IsNan),
        IsInf => return core(Op::IsInf),
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => return core(Op::Bitcast),
        Dot => return core(Op::Dot),
        OuterProduct => return core(Op::OuterProduct),
        Transpose => return core(Op::Transpose),
        Any => return core(Op::Any),
        All => return core(Op::All),
        Not => return core(Op::LogicalNot),
        BitfieldInsert => return core(Op::BitFieldInsert),
        BitfieldReverse => return core(Op::BitReverse),
        BitCount => return core(Op::BitCount),
        LessThan => return compare(Operator::Lt),
        LessThanEqual => return compare(Operator::Le),
        GreaterThan => return compare(Operator::Gt),
        GreaterThanEqual => return compare(Operator::Ge),
        Equal => return compare(Operator::Eq),
        NotEqual => return compare(Operator::Ne),

        BitfieldExtract => return core(if scalar.is_signed() { Op::BitFieldSExtract } else { Op::BitFieldUExtract }),
        UaddCarry => return core(Op::IAddCarry),
        UsubBorrow => return core(Op::ISubBorrow),
        UmulExtended => return core(Op::UMulExtended),
        ImulExtended => return core(Op::SMulExtended),
        Modf => Math::ModfStruct,
        Frexp => Math::FrexpStruct,
        MatrixCompMult | Noise(_) | PowInteger(_) | Narrow => return None,
    }))
}

impl Emitter<'_> {
    pub fn formula(&mut self, formula: Formula, args: &[ExprId], ty: Type) -> Id {
        use Formula::*;
        let (inputs, outputs) = args.split_at(args.len() - formula.outputs());
        let type_of = |arg: &ExprId| self.module[*arg].ty;
        let (first, last) = (type_of(&inputs[0]), type_of(&inputs[inputs.len() - 1]));
        let Some(shape) = first.numeric() else { return self.null(ty) };
        self.require_arithmetic(shape.scalar);
        // SPIR-V has no forms in which a scalar meets a vector.
        let widens = matches!(formula, Mod | Min | Max | Clamp | Mix | Step | Smoothstep);
        let size = ty.numeric().filter(|_| widens).map_or(1, |shape| shape.rows);
        let values = inputs.iter().map(|&arg| {
            let value = self.expr(arg);
            self.splat((value, self.module[arg].ty), size)
        });
        let values: Ids = values.collect();
        match (formula, way(formula, shape.scalar, values.len())) {
            (Mix, _) if last.numeric().is_some_and(|shape| shape.scalar == Scalar::Bool) => {
                self.op(Op::Select, ty, &[values[2], values[1], values[0]])
            }
            (Dot, _) if shape.is_scalar() => self.arithmetic(Op::FMul, ty, &values),
            (MatrixCompMult, _) => self.by_column(ty, &[(values[0], ty), (values[1], ty)], |this, parts, column| {
                this.binary(Operator::Mul, [parts[0], parts[1]], column)
            }),
            (_, Some(way)) if !outputs.is_empty() => self.with_outputs(way, shape, values, outputs),
            (_, Some(Way::Extended(op))) => {
                let id = self.math(op, ty, &values);
                if formula == Fma && self.precise {
                    self.out.decorate(id, Decoration::NoContraction, &[]);
                }
                id
            }
            (Dot | Mod | OuterProduct, Some(Way::Core(op))) => self.arithmetic(op, ty, &values),
            (_, Some(Way::Core(op))) => self.op(op, ty, &values),
            // The noise functions give 0.
            (_, None) => self.number(ty, 0.0),
        }
    }

    /// The second result goes to the first `out` parameter, and the first to another if there is one.
    fn with_outputs(&mut self, way: Way, shape: Numeric, mut values: Ids, outputs: &[ExprId]) -> Id {
        let first = shape.with_scalar(shape.scalar);
        let second =
            if matches!(way, Way::Extended(Math::FrexpStruct)) { shape.with_scalar(Scalar::Int) } else { first };
        let places: Vec<_> = outputs.iter().map(|&output| self.place(output)).collect();
        let op = match way {
            Way::Core(op) => op,
            Way::Extended(op) => {
                values = [self.math_set, op as u32, values[0]].into();
                Op::ExtInst
            }
        };
        let ty = self.pair(first, second);
        let pair = self.op_with(op, ty, &values);
        let results =
            [(1, second), (0, first)].map(|(index, ty)| (self.op(Op::CompositeExtract, ty, &[pair, index]), ty));
        places.iter().zip(results).for_each(|(place, (value, ty))| self.store_converted(place, value, ty));
        results[1].0
    }
}
