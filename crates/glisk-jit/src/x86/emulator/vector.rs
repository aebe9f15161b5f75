//! The vector instructions.

use super::{Processor, Words, narrow, word_at};
use iced_x86::{Instruction, Mnemonic, Register};
use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

fn pair(words: &Words, i: usize) -> u64 {
    u64::from(words[2 * i]) | u64::from(words[2 * i + 1]) << 32
}

fn pairs(each: impl Fn(usize) -> u64) -> Words {
    from_fn(|i| (each(i / 2) >> (i % 2 * 32)) as u32)
}

fn mask(lanes: usize, each: impl Fn(usize) -> bool) -> Words {
    narrow((0..lanes).map(|i| u64::from(each(i)) << i).sum())
}

fn compare<T: PartialOrd>(predicate: u8, a: T, b: T) -> bool {
    match predicate {
        0 => a == b,
        1 => a < b,
        2 => a <= b,
        4 => a != b,
        13 => a >= b,
        14 => a > b,
        _ => panic!("the emulator lacks the predicate {predicate}"),
    }
}

fn truncate(x: f64) -> u32 {
    if x > -2_147_483_649.0 && x < 2_147_483_648.0 { x as i32 as u32 } else { 1 << 31 }
}

/// One lane of the float instruction called `name`, which lacks its `ps` or `pd`.
macro_rules! float {
    ($name:expr, $immediate:expr, $operands:expr) => {{
        let [d, a, b] = $operands;
        match $name {
            "add" => a + b,
            "sub" => a - b,
            "mul" => a * b,
            "div" => a / b,
            "min" => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            "max" => {
                if a > b {
                    a
                } else {
                    b
                }
            }
            "sqrt" => a.sqrt(),
            "rndscale" => [a.round_ties_even(), a.floor(), a.ceil(), a.trunc()][usize::from($immediate ^ 8)],
            fused => {
                let (name, order) = fused.split_at(fused.len() - 3);
                assert!(["fmadd", "fmsub", "fnmadd", "fnmsub"].contains(&name), "the emulator lacks {fused}");
                let [x, y, z] = [0, 1, 2].map(|i| [d, a, b][usize::from(order.as_bytes()[i] - b'1')]);
                let (x, z) = (if name.starts_with("fn") { -x } else { x }, if name.ends_with("sub") { -z } else { z });
                x.mul_add(y, z)
            }
        }
    }};
}

impl Processor {
    pub(super) fn execute_vector(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        let k = self.masks[instruction.op_mask().number()];
        if let Vpgatherdd | Vpgatherqq = instruction.mnemonic() {
            return self.gather(instruction, k);
        }
        assert_eq!(instruction.op_mask() != Register::None, matches!(instruction.mnemonic(), Vblendmps | Vblendmpd));
        let [a, b] = [1, 2].map(|i| if i < instruction.op_count() { self.read(instruction, i) } else { [0; 16] });
        let (immediate, control) =
            (instruction.immediate8(), |i: usize| usize::from(instruction.immediate8()) >> (i % 4 * 2) & 3);
        let each = |op: fn(u32, u32) -> u32| from_fn(|i| op(a[i], b[i]));
        let halves = |shift: u32| {
            let half = |i: usize, at: u32| (((a[i] >> at & 0xffff) * (b[i] >> at & 0xffff)) >> shift & 0xffff) << at;
            from_fn(|i| half(i, 0) | half(i, 16))
        };
        let insert = |size: usize| from_fn(|i| if i / size == usize::from(immediate) { b[i % size] } else { a[i] });
        let (single, double) = (|w: &Words, i: usize| f32::from_bits(w[i]), |w: &Words, i| f64::from_bits(pair(w, i)));
        let result: Words = match instruction.mnemonic() {
            Vmovups => a,
            Vbroadcastss => [a[0]; 16],
            Vbroadcastsd => pairs(|_| pair(&a, 0)),
            Vandps => each(|a, b| a & b),
            Vandnps => each(|a, b| !a & b),
            Vorps => each(|a, b| a | b),
            Vxorps => each(|a, b| a ^ b),
            Vpaddd => each(u32::wrapping_add),
            Vpsubd => each(u32::wrapping_sub),
            Vpmulld => each(u32::wrapping_mul),
            Vpminud => each(u32::min),
            Vpmaxud => each(u32::max),
            Vpminsd => each(|a, b| (a as i32).min(b as i32) as u32),
            Vpmaxsd => each(|a, b| (a as i32).max(b as i32) as u32),
            Vpabsd => each(|a, _| (a as i32).unsigned_abs()),
            Vpmullw => halves(0),
            Vpmulhuw => halves(16),
            Vpsllvd => each(u32::unbounded_shl),
            Vpsrlvd => each(u32::unbounded_shr),
            Vpsravd => each(|a, b| (a as i32).unbounded_shr(b) as u32),
            Vpslld => a.map(|a| a.unbounded_shl(b[0])),
            Vpsrld => a.map(|a| a.unbounded_shr(b[0])),
            Vpsrad => a.map(|a| (a as i32).unbounded_shr(b[0]) as u32),
            Vunpcklps => from_fn(|i| [a, b][i % 2][i / 4 * 4 + i % 4 / 2]),
            Vunpckhps => from_fn(|i| [a, b][i % 2][i / 4 * 4 + i % 4 / 2 + 2]),
            Vshufps => from_fn(|i| [a, b][i % 4 / 2][i / 4 * 4 + control(i)]),
            Vpermilps => from_fn(|i| a[i / 4 * 4 + control(i)]),
            Vpermps => a.map(|index| b[index as usize % 16]),
            Vpermt2ps => a.map(|index| [self.read(instruction, 0), b][index as usize / 16 % 2][index as usize % 16]),
            Vextractf32x4 => from_fn(|i| a[4 * usize::from(immediate) + i % 4]),
            Vextractf64x4 => from_fn(|i| a[8 * usize::from(immediate) + i % 8]),
            Vinsertf32x4 => insert(4),
            Vinsertf64x4 => insert(8),
            Vblendmps => from_fn(|i| if k >> i & 1 == 1 { b[i] } else { a[i] }),
            Vblendmpd => from_fn(|i| if k >> (i / 2) & 1 == 1 { b[i] } else { a[i] }),
            Vpmovm2d => from_fn(|i| (a[0] >> i & 1).wrapping_neg()),
            Vpmovm2q => from_fn(|i| (a[0] >> (i / 2) & 1).wrapping_neg()),
            Vpmovd2m => mask(16, |i| a[i] >> 31 == 1),
            Vpmovq2m => mask(8, |i| pair(&a, i) >> 63 == 1),
            Vptestmd => mask(16, |i| a[i] & b[i] != 0),
            Vpcmpd => mask(16, |i| compare(immediate, a[i] as i32, b[i] as i32)),
            Vpcmpud => mask(16, |i| compare(immediate, a[i], b[i])),
            Vcmpps => mask(16, |i| compare(immediate, single(&a, i), single(&b, i))),
            Vcmppd => mask(8, |i| compare(immediate, double(&a, i), double(&b, i))),
            Vcvtdq2ps => a.map(|a| (a as i32 as f32).to_bits()),
            Vcvttps2dq => from_fn(|i| truncate(single(&a, i).into())),
            Vcvtdq2pd => pairs(|i| f64::from(a[i] as i32).to_bits()),
            Vcvtps2pd => pairs(|i| f64::from(single(&a, i)).to_bits()),
            Vcvttpd2dq => from_fn(|i| truncate(double(&a, i % 8))),
            Vcvtpd2ps => from_fn(|i| (double(&a, i % 8) as f32).to_bits()),
            other => {
                let (name, d) = (format!("{other:?}"), self.read(instruction, 0));
                match name[1..].split_at(name.len() - 3) {
                    (name, "ps") => from_fn(|i| float!(name, immediate, [d, a, b].map(|w| single(&w, i))).to_bits()),
                    (name, "pd") => pairs(|i| float!(name, immediate, [d, a, b].map(|w| double(&w, i))).to_bits()),
                    _ => panic!("the emulator lacks {name}"),
                }
            }
        };
        self.write(instruction, result);
    }

    fn gather(&mut self, instruction: &Instruction, k: u32) {
        let (result, index) = (instruction.op0_register().number(), instruction.memory_index().number());
        assert_ne!(result, index, "a gather's result and index must be in different registers");
        let (indices, is_pair) = (self.vectors[index], instruction.mnemonic() == Mnemonic::Vpgatherqq);
        for i in (0..16).filter(|&i| k >> (i >> u32::from(is_pair)) & 1 == 1) {
            let address = match is_pair {
                true => self.address(instruction, pair(&indices, i / 2)) + i as u64 % 2 * 4,
                false => self.address(instruction, indices[i] as i32 as u64),
            };
            self.vectors[result][i] = word_at(address).load(Relaxed);
        }
        self.masks[instruction.op_mask().number()] = 0;
    }
}
