//! Rewrites that apply as each instruction is added.

use super::{Mode, State};
use crate::{Code, Shape, Storage, Value, Width};
use glisk_ops::{Kind, Op};

impl State {
    /// A simpler value that equals the instruction, if there is one. May also put the instruction in canonical form.
    pub(super) fn simplify(&mut self, code: &mut Code, width: Width, args: &mut [Value; 4]) -> Option<Value> {
        let first = self.function.insts.get(args[0].index()).map(|inst| inst.code);
        match (*code, first?) {
            (Code::Op(op, kind), _) => self.fold(op, kind, args).or_else(|| match self.mode {
                Mode::Source if self.function[self.site].precise => None,
                Mode::Source => self.drop_zeros(op, kind, args).or_else(|| self.chain_products(op, kind, args)),
                Mode::Verbatim => None,
                Mode::Optimize => {
                    let kind = self.canonicalize(op, kind, args);
                    *code = Code::Op(op, kind);
                    self.rewrite(op, kind, args)
                }
            }),
            (Code::Swizzle(_), Code::Const(_)) => Some(args[0]),
            (Code::Load(memory, Shape::Lane), Code::Const(index)) if width == Width::Word => {
                let Storage::Table(words) = &self.function[memory] else { return None };
                Some(self.constant(width, words.get(index as usize).copied().unwrap_or(0).into()))
            }
            (Code::Store(..), _) if self.function.known(args[1]) == Some(0) => Some(Value::NONE),
            _ => None,
        }
    }

    fn fold(&mut self, op: Op, kind: Kind, args: &[Value; 4]) -> Option<Value> {
        if op == Op::Select {
            return self.function.known(args[0]).map(|condition| args[if condition == 0 { 2 } else { 1 }]);
        }
        let mut bits = [0; 3];
        for (bits, &arg) in bits.iter_mut().zip(&args[..op.arity()]) {
            *bits = self.function.known(arg)?;
        }
        Some(self.constant(op.result(kind).into(), op.eval(kind, bits)))
    }

    /// Inexact: this loses NaNs, infinities and the sign of zero, as every driver does.
    fn drop_zeros(&mut self, op: Op, kind: Kind, &[a, b, c, _]: &[Value; 4]) -> Option<Value> {
        let zero = |value| self.function.known(value) == Some(0);
        match op {
            Op::Add | Op::Sub if zero(b) => Some(a),
            Op::Add if zero(a) => Some(b),
            Op::Mul if zero(a) || zero(b) => Some(self.constant(kind.into(), 0)),
            Op::Fma if zero(a) || zero(b) => Some(c),
            Op::Fma if zero(c) => Some(self.op(Op::Mul, kind, &[a, b])),
            _ => None,
        }
    }

    /// Inexact: `(a * b - c * d) + e` becomes `(a * b + e) - c * d`, as in Mesa's drivers. This is the step of a
    /// complex iteration, where the order of roundings decides much of the picture.
    fn chain_products(&mut self, op: Op, kind: Kind, &[x, y, ..]: &[Value; 4]) -> Option<Value> {
        let is = |op, value: Value| self.function[value].code == Code::Op(op, kind);
        let is_difference =
            |value| is(Op::Sub, value) && self.function[value].operands().iter().all(|&arg| is(Op::Mul, arg));
        let fits = |&(difference, term): &(Value, Value)| is_difference(difference) && !is(Op::Mul, term);
        let (difference, term) =
            [(x, y), (y, x)].into_iter().find(fits).filter(|_| op == Op::Add && kind.is_float())?;
        let [first, second, ..] = self.function[difference].args;
        let sum = self.op(Op::Add, kind, &[first, term]);
        Some(self.op(Op::Sub, kind, &[sum, second]))
    }

    /// Orders commuting operands, constants last, and forgets a kind that makes no difference.
    fn canonicalize(&self, op: Op, kind: Kind, args: &mut [Value; 4]) -> Kind {
        use Op::*;
        let commutes = matches!(op, Add | Mul | Fma | And | Or | Xor | Eq | Ne | MulLow16 | MulHigh16)
            || (matches!(op, Min | Max) && !kind.is_float());
        let rank = |value| (self.function.known(value).is_some(), value);
        if commutes && rank(args[0]) > rank(args[1]) {
            args.swap(0, 1);
        }
        match (op, kind) {
            (Select | And | Or | Xor, _) => Width::from(kind).kind(),
            (Add | Sub | Mul | Neg | Not | Shl | Eq | Ne | MulLow16 | MulHigh16, Kind::Int) => Kind::Uint,
            _ => kind,
        }
    }

    fn rewrite(&mut self, op: Op, kind: Kind, &[a, b, c, _]: &[Value; 4]) -> Option<Value> {
        match (op, kind) {
            (Op::Select, _) => self.rewrite_select(kind, a, b, c),
            (Op::Neg | Op::Not, _) => self.operand_of(a, op, kind),
            (Op::Low | Op::High, _) => {
                let inst = self.function[a];
                matches!(inst.code, Code::Op(Op::Join, _)).then_some(inst.args[usize::from(op == Op::High)])
            }
            (_, Kind::Float | Kind::Double) => self.rewrite_float(op, kind, [a, b, c]),
            (Op::And | Op::Or | Op::Xor, _) => self.rewrite_logic(op, kind, a, b),
            (_, Kind::Bool) => None,
            _ => self.rewrite_integer(op, kind, a, b),
        }
    }

    /// The operand of `value`, if that is the unary `op`.
    fn operand_of(&self, value: Value, op: Op, kind: Kind) -> Option<Value> {
        let inst = &self.function[value];
        (inst.code == Code::Op(op, kind)).then_some(inst.args[0])
    }

    fn rewrite_select(&mut self, kind: Kind, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(opposite) = self.operand_of(condition, Op::Not, Kind::Bool) {
            return Some(self.op(Op::Select, kind, &[opposite, b, a]));
        }
        Some(match (self.function[a].code, self.function[b].code) {
            _ if a == b => a,
            (_, Code::Undefined) => a,
            (Code::Undefined, _) => b,
            _ if kind != Kind::Bool => return None,
            (Code::Const(1), _) => self.op(Op::Or, kind, &[condition, b]),
            (_, Code::Const(0)) => self.op(Op::And, kind, &[condition, a]),
            (Code::Const(_), _) => self.with_opposite(Op::And, condition, b),
            (_, Code::Const(_)) => self.with_opposite(Op::Or, condition, a),
            _ => return None,
        })
    }

    fn with_opposite(&mut self, op: Op, condition: Value, other: Value) -> Value {
        let opposite = self.op(Op::Not, Kind::Bool, &[condition]);
        self.op(op, Kind::Bool, &[opposite, other])
    }

    fn rewrite_float(&mut self, op: Op, kind: Kind, [a, b, c]: [Value; 3]) -> Option<Value> {
        let negated = |value| self.operand_of(value, Op::Neg, kind);
        let constant = self.function.known(b).map(|bits| kind.decode(bits));
        Some(match (op, negated(a), negated(b), constant) {
            (Op::Mul | Op::Div, _, _, Some(1.0)) => a,
            (Op::Sub, ..) if self.function.known(b) == Some(0) => a,
            (Op::Mul, _, _, Some(-1.0)) => self.op(Op::Neg, kind, &[a]),
            (Op::Fma, _, _, Some(1.0)) => self.op(Op::Add, kind, &[a, c]),
            (Op::Fma, _, _, Some(-1.0)) => self.op(Op::Sub, kind, &[c, a]),
            (Op::Div, _, _, Some(divisor)) if has_exact_reciprocal(divisor) => {
                let reciprocal = self.constant(kind.into(), kind.encode(divisor.recip()));
                self.op(Op::Mul, kind, &[a, reciprocal])
            }
            (Op::Add, _, Some(b), _) => self.op(Op::Sub, kind, &[a, b]),
            (Op::Add, Some(a), _, _) => self.op(Op::Sub, kind, &[b, a]),
            (Op::Sub, _, Some(b), _) => self.op(Op::Add, kind, &[a, b]),
            (Op::Mul, Some(a), Some(b), _) => self.op(Op::Mul, kind, &[a, b]),
            (Op::Mul, Some(a), _, Some(_)) => {
                let opposite = self.op(Op::Neg, kind, &[b]);
                self.op(Op::Mul, kind, &[a, opposite])
            }
            (Op::Min, ..) if self.function.known(a) == Some(kind.encode(f64::INFINITY)) && self.is_number(b, kind) => b,
            (Op::Max, ..) if self.function.known(a) == Some(kind.encode(-f64::INFINITY)) && self.is_number(b, kind) => {
                b
            }
            (Op::Abs, Some(a), _, _) => self.op(Op::Abs, kind, &[a]),
            (Op::Fma, ..) if constant.is_some() && self.function.known(a).is_some() => {
                return self.exact_product(kind, a, b).map(|product| self.op(Op::Add, kind, &[c, product]));
            }
            _ => return None,
        })
    }

    /// Whether a float is plainly never NaN.
    fn is_number(&self, value: Value, kind: Kind) -> bool {
        let passes_on =
            |value: &Value| matches!(self.function[*value].code, Code::Op(Op::Min | Op::Max, of) if of == kind);
        let firsts =
            std::iter::successors(Some(value), |value| passes_on(value).then(|| self.function[*value].args[0]));
        firsts.take(32).any(|value| self.function.known(value).is_some_and(|bits| !kind.decode(bits).is_nan()))
    }

    /// The product of two `float` constants, if rounding it loses nothing.
    fn exact_product(&mut self, kind: Kind, a: Value, b: Value) -> Option<Value> {
        let product = kind.decode(self.function.known(a)?) * kind.decode(self.function.known(b)?);
        let bits = kind.encode(product);
        (kind == Kind::Float && kind.decode(bits) == product).then(|| self.constant(Width::Word, bits))
    }

    fn rewrite_logic(&mut self, op: Op, kind: Kind, a: Value, b: Value) -> Option<Value> {
        let ones = if kind == Kind::Bool { 1 } else { u32::MAX.into() };
        let opposite = |x, y| self.operand_of(x, Op::Not, kind) == Some(y);
        Some(match (op, self.function.known(b)) {
            (Op::And, Some(0)) => b,
            (_, Some(0)) => a,
            (Op::And, Some(bits)) if bits & self.possible_bits(a) == self.possible_bits(a) => a,
            (Op::Or, Some(bits)) if bits == ones => b,
            (Op::Xor, Some(bits)) if bits == ones => self.op(Op::Not, kind, &[a]),
            (Op::And | Op::Or, _) if a == b => a,
            (Op::And, _) if opposite(a, b) || opposite(b, a) => self.constant(kind.into(), 0),
            (Op::Or, _) if opposite(a, b) || opposite(b, a) => self.constant(kind.into(), ones),
            _ => return None,
        })
    }

    fn rewrite_integer(&mut self, op: Op, kind: Kind, a: Value, b: Value) -> Option<Value> {
        let inner = self.function[a];
        let highest = self.possible_bits(a);
        if let Op::Convert(to) = op {
            // Processors convert signed integers faster.
            return (kind == Kind::Uint && highest < 1 << 31).then(|| self.op(Op::Convert(to), Kind::Int, &[a]));
        }
        let constant = self.function.known(b)?;
        let is_unsigned = kind == Kind::Uint || (highest | constant) < 1 << 31;
        let mut with_constant = |op, a, bits: u64| {
            let constant = self.constant(Width::Word, bits & 0xffff_ffff);
            Some(self.op(op, kind, &[a, constant]))
        };
        match (op, constant) {
            (Op::Add | Op::Shl | Op::Shr, 0) | (Op::Mul | Op::Div, 1) => Some(a),
            (Op::Mul, 0) => Some(b),
            (Op::Sub, _) => with_constant(Op::Add, a, constant.wrapping_neg()),
            (Op::Mul, _) if constant.is_power_of_two() => with_constant(Op::Shl, a, constant.ilog2().into()),
            (Op::Lt, _) if kind == Kind::Uint && highest < constant => Some(self.constant(Width::Bool, 1)),
            (Op::Div, _) if is_unsigned && constant.is_power_of_two() => {
                let count = self.constant(Width::Word, constant.ilog2().into());
                Some(self.op(Op::Shr, Kind::Uint, &[a, count]))
            }
            (Op::Rem, _) if is_unsigned && constant.is_power_of_two() => with_constant(Op::And, a, constant - 1),
            (Op::Add, _) if inner.code == Code::Op(Op::Add, kind) => {
                let sum = self.function.known(inner.args[1])? + constant;
                let sum = self.constant(Width::Word, sum & 0xffff_ffff);
                Some(self.op(Op::Add, kind, &[inner.args[0], sum]))
            }
            _ => None,
        }
    }
}

fn has_exact_reciprocal(divisor: f64) -> bool {
    divisor.to_bits() << 12 == 0 && (1e-30..1e30).contains(&divisor.abs())
}
