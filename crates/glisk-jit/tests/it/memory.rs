//! Buffers: shapes, bounds, atomics and barriers.

use crate::harness::every_way;
use glisk_ir::{Access, Binding, Builder, Memory, Pause, Shape};
use glisk_jit::Kernel;
use glisk_ops::{Kind, Num};
use glisk_sema::AtomicOp;
use std::time::Duration;

const FENCE: u32 = 0xfe4ce;

/// Runs `body` for 64 elements on `data`, which has fences round it, and checks the data and each element's result.
fn check(data: &[u32], body: impl for<'a> Fn(&'a Builder, Memory, Num<'a>) -> Num<'a>, after: &[u32], results: &[u32]) {
    for (options, access) in every_way().flat_map(|options| [(options, Access::Private), (options, Access::Shared)]) {
        let b = Builder::new();
        let (buffer, output) = (b.buffer(0, access), b.buffer(1, Access::Private));
        b.for_range(b.uint(0), 64, b.lanes(), |first| {
            b.store(output, Shape::Run, first, body(&b, buffer, first + b.lane()))
        });
        let kernel = Kernel::compile(&b.finish(), options).unwrap();
        let fenced = |words: &[u32]| [&[FENCE; 80], words, &[FENCE; 80]].concat();
        let (mut words, mut found) = (fenced(data), [0; 64]);
        let bindings = [Binding::from(&mut words[80..80 + data.len()]), found.as_mut_slice().into()];
        kernel.run(&mut kernel.frame(), &bindings, Duration::MAX).unwrap();
        assert_eq!((words, &found[..]), (fenced(after), results), "{options:?}");
    }
}

fn each(count: u32, word: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..count).map(word).collect()
}

#[test]
fn loads_out_of_range_give_zero() {
    let data = each(37, |i| i + 100);
    for (scale, offset) in [(1, 0), (1, -3), (0, 36), (0, 37), (0, -1), (7, -20), (1 << 30, 2), (-1, 40)] {
        let index = |i: u32| i.wrapping_mul(scale as u32).wrapping_add(offset as u32) as usize;
        let words = each(64, |i| data.get(index(i)).copied().unwrap_or(0));
        check(&data, |b, m, i| b.load(m, Shape::Lane, Kind::Uint, i * scale + offset), &data, &words);
        let seconds = each(64, |i| data.get(index(i) + 1).copied().unwrap_or(0));
        check(&data, |b, m, i| b.load_pair(m, i * scale + offset)[1], &data, &seconds);
    }
}

#[test]
fn loads_that_are_close_together_keep_each_lanes_own_bounds() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let (data, shift, step) = (each(random.u32(..400), |i| i + 100), random.u32(..5), random.u32(1..6));
        let (start, offsets) = (random.i32(-20..20), [0, random.i32(1..4), random.i32(-3..70)]);
        let word = |i: u32, offset| data.get(((i >> shift) * step).wrapping_add_signed(start + offset) as usize);
        let sums =
            each(64, |i| offsets.iter().rev().fold(0, |sum, &offset| sum * 1000 + word(i, offset).unwrap_or(&0)));
        check(
            &data,
            |b, m, i| {
                let first = (i >> shift) * step + (b.length(m) >> 31) + start;
                let [x, y, z] = offsets.map(|offset| b.load(m, Shape::Lane, Kind::Uint, first + offset));
                x + y * 1000 + z * 1_000_000
            },
            &data,
            &sums,
        );
    }
}

#[test]
fn a_word_that_was_loaded_ahead_is_not_used_after_a_store() {
    let (data, after) = (each(256, |i| i), each(256, |i| if i % 4 == 2 { 2 * i - 3 } else { i }));
    check(
        &data,
        |b, m, i| {
            let word = |offset: u32| b.load(m, Shape::Lane, Kind::Uint, i * 4 + offset);
            b.store(m, Shape::Lane, i * 4 + 2, word(0) + word(1));
            word(2)
        },
        &after,
        &each(64, |i| 8 * i + 1),
    );
}

#[test]
fn stores_out_of_range_do_nothing() {
    for (scale, offset) in [(1, 0), (1, -3), (0, 37), (7, -20), (1 << 30, 2), (-1, 40)] {
        let mut after = vec![0; 37];
        for i in (0..64u32).filter(|&i| i != 20) {
            if let Some(word) = after.get_mut(i.wrapping_mul(scale as u32).wrapping_add(offset as u32) as usize) {
                *word = i;
            }
        }
        check(
            &[0; 37],
            |b, m, i| {
                b.when(i.ne(20), || b.store(m, Shape::Lane, i * scale + offset, i));
                i
            },
            &after,
            &each(64, |i| i),
        );
    }
}

#[test]
fn quads_move_four_words() {
    let (data, zeros) = (each(64, |i| i + 100), [0; 64]);
    check(&data, |b, m, i| b.load(m, Shape::Quad, Kind::Uint, 60 - i), &data, &each(64, |i| 160 - (i & !3) + i % 4));
    check(&data, |b, m, i| b.load(m, Shape::Quad, Kind::Uint, i + 64), &data, &zeros);
    let after = each(64, |i| if i < 56 { 60 - (i & !3) + i % 4 - 8 } else { 0 });
    check(&zeros, |b, m, i| (b.store(m, Shape::Quad, 52 - i, i), b.uint(0)).1, &after, &zeros);
}

#[test]
fn atomics_take_lanes_in_order() {
    type Change = fn(u32, u32) -> u32;
    let cases: [(AtomicOp, Kind, Change); 11] = [
        (AtomicOp::Add, Kind::Uint, u32::wrapping_add),
        (AtomicOp::Subtract, Kind::Uint, u32::wrapping_sub),
        (AtomicOp::Min, Kind::Uint, u32::min),
        (AtomicOp::Max, Kind::Uint, u32::max),
        (AtomicOp::Min, Kind::Int, |a, b| (a as i32).min(b as i32) as u32),
        (AtomicOp::Max, Kind::Int, |a, b| (a as i32).max(b as i32) as u32),
        (AtomicOp::And, Kind::Uint, |a, b| a & b),
        (AtomicOp::Or, Kind::Uint, |a, b| a | b),
        (AtomicOp::Xor, Kind::Uint, |a, b| a ^ b),
        (AtomicOp::Exchange, Kind::Uint, |_, b| b),
        (AtomicOp::CompareSwap, Kind::Uint, |a, b| if a == 7 { b } else { a }),
    ];
    for ((op, kind, change), spread) in cases.into_iter().flat_map(|case| [(case, 3), (case, 0)]) {
        let (data, mut after, mut olds) = ([7, 1 << 31, 0x1234_5678], [7, 1 << 31, 0x1234_5678], [0; 64]);
        for i in (0..64).filter(|&i| i & spread != 3 && i != 9) {
            olds[i] = after[i & spread];
            after[i & spread] = change(olds[i], (i as u32).wrapping_mul(0x9e37_79b1));
        }
        check(
            &data,
            |b, m, i| b.atomic(i.ne(9), op, m, i & spread as u32, &[b.uint(7), (i * 0x9e37_79b1u32).to(kind)]),
            &after,
            &olds,
        );
    }
}

#[test]
fn a_buffer_that_is_only_lent_for_reading_is_never_written() {
    for options in every_way() {
        let b = Builder::new();
        b.store(b.buffer(0, Access::Private), Shape::Lane, b.lane(), b.uint(1));
        let (kernel, words) = (Kernel::compile(&b.finish(), options).unwrap(), [0; 64]);
        kernel.run(&mut kernel.frame(), &[Binding::Read(&words)], Duration::MAX).unwrap();
        assert_eq!(std::hint::black_box(words), [0; 64]);
    }
}

#[test]
fn a_batch_keeps_its_values_across_barriers() {
    for options in every_way() {
        let b = Builder::new();
        let (buffer, sum) = (b.buffer(0, Access::Private), b.var(b.lane()));
        b.for_range(b.uint(0), b.length(buffer) - 1, 1, |_| {
            b.barrier();
            b.when((b.lane() & 1).eq(1), || sum.set(sum.get() * b.load(buffer, Shape::Lane, Kind::Uint, b.uint(0))));
        });
        b.store(buffer, Shape::Lane, b.lane(), sum.get());
        let kernel = Kernel::compile(&b.finish(), options).unwrap();
        let (mut frame, mut words, mut pauses) = (kernel.frame(), [0; 4], Vec::new());
        for factor in [0, 2, 3, 5] {
            words[0] = factor;
            pauses.push(kernel.run(&mut frame, &[words.as_mut_slice().into()], Duration::MAX).unwrap());
        }
        assert_eq!(pauses, [Pause::Barrier, Pause::Barrier, Pause::Barrier, Pause::Done]);
        assert_eq!(words, [0, 30, 2, 90], "{options:?}");
    }
}

#[test]
fn native_code_does_not_go_on_from_a_barrier_with_other_buffers() {
    for options in every_way().filter(|options| options.backend != glisk_jit::Backend::Portable) {
        let b = Builder::new();
        b.barrier();
        b.store(b.buffer(0, Access::Private), Shape::Lane, b.lane(), b.uint(1));
        let kernel = Kernel::compile(&b.finish(), options).unwrap();
        let (mut frame, mut words) = (kernel.frame(), [0; 4]);
        let mut run = |length| kernel.run(&mut frame, &[(&mut words[..length]).into()], Duration::MAX).unwrap();
        assert_eq!(run(4), Pause::Barrier);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(2))).is_err());
    }
}
