//! Each primitive on each back end, against `Op::eval`.

use crate::harness::map;
use glisk_ir::{Builder, Code};
use glisk_jit::{Backend, Options};
use glisk_ops::{Kind, Num, Op};

fn awkward(kind: Kind) -> Vec<u64> {
    let floats = [0.0, -0.0, 0.5, -1.0, 2.5, -3.5, 0.1, 1e-40, 1e-310, 2_147_483_648.0, -2_147_483_649.0, 4.2e9, 1e30];
    match kind {
        Kind::Bool => vec![0, 1],
        Kind::Int | Kind::Uint => {
            vec![
                0,
                1,
                2,
                3,
                7,
                31,
                32,
                41,
                0xffff,
                0x0100_0001,
                0x7fff_ffff,
                1 << 31,
                0xffff_fff9,
                0xffff_fffc,
                0xffff_ffff,
            ]
        }
        _ => floats.into_iter().chain([f64::INFINITY, f64::NAN]).map(|x| kind.encode(x)).collect(),
    }
}

fn operand<'a>(kind: Kind, [low, high]: [Num<'a>; 2]) -> Num<'a> {
    match kind {
        Kind::Bool => low.ne(0),
        Kind::Double => low.join(high),
        _ => low.reinterpret(kind),
    }
}

/// With `constant`, the second operand is known at compile time.
fn check(op: Op, kind: Kind, constant: Option<u64>) {
    let kinds = [if op == Op::Select { Kind::Bool } else { kind }, kind, kind];
    let [firsts, mut seconds, thirds] = kinds.map(awkward);
    seconds.retain(|&bits| constant.is_none_or(|constant| constant == bits));
    let pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b)));
    let inputs: Vec<[u64; 3]> =
        pairs.zip(thirds.iter().chain(&thirds[1..]).cycle()).map(|((a, b), &c)| [a, b, c]).collect();
    let result = op.result(kind);
    for backend in Backend::available() {
        let found = map(Options { backend, ..Options::default() }, &inputs, |b: &Builder, args| {
            let mut args = [0, 1, 2].map(|i| operand(kinds[i], args[i]));
            args[1] = constant.map_or(args[1], |bits| b.bits(kind, bits));
            b.inst(Code::Op(op, kind), result, &args.map(Into::into)[..op.arity()])
        });
        for (&args, found) in inputs.iter().zip(found) {
            let expected = op.eval(kind, args);
            let both_nan = result.decode(found).is_nan() && result.decode(expected).is_nan();
            assert!(
                found == expected || both_nan,
                "{backend}: {op:?} {kind:?} {args:x?} gave {found:x}, not {expected:x}"
            );
        }
    }
}

#[test]
fn every_primitive_matches_its_definition() {
    use Op::*;
    let numeric = [Kind::Int, Kind::Uint, Kind::Float, Kind::Double];
    for kind in numeric {
        let own: &[Op] = match kind.is_float() {
            true => &[Fma, Sqrt, Floor, Ceil, Trunc, RoundEven],
            false => &[Rem, And, Or, Xor, Not, Shl, Shr, MulLow16, MulHigh16],
        };
        let conversions =
            numeric.into_iter().filter(|to| *to != kind && (to.is_float() || kind.is_float())).map(Convert);
        let common = [Add, Sub, Mul, Div, Neg, Abs, Min, Max, Eq, Ne, Lt, Le, Select];
        common.into_iter().chain(own.iter().copied()).chain(conversions).for_each(|op| check(op, kind, None));
    }
    [And, Or, Xor, Not, Eq, Ne, Select].into_iter().for_each(|op| check(op, Kind::Bool, None));
}

#[test]
fn constant_operands_change_nothing() {
    for kind in [Kind::Int, Kind::Uint] {
        for op in [Op::Div, Op::Rem, Op::Mul, Op::Shr, Op::Sub, Op::Lt] {
            awkward(kind).into_iter().for_each(|constant| check(op, kind, Some(constant)));
        }
    }
    awkward(Kind::Float).into_iter().for_each(|constant| check(Op::Div, Kind::Float, Some(constant)));
}
