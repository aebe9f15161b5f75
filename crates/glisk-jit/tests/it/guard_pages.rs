//! Generated code stays inside its buffers. Each buffer here touches memory that faults, so one stray word, even one
//! that is read and then masked away, kills the test.
#![expect(unsafe_code, reason = "mapping pages that cannot be touched")]

use crate::harness::every_way;
use glisk_ir::{Access, Builder, Function, Shape};
use glisk_jit::{Kernel, Options};
use glisk_ops::Kind;
use glisk_sema::AtomicOp;
use std::time::Duration;

/// Further than any 32-bit index reaches, signed or not.
const GUARD_BYTES: usize = 1 << 35;
/// A multiple of every system's page size.
const OPEN_BYTES: usize = 1 << 16;

fn words_between_guards() -> &'static mut [u32] {
    let (length, flags) = (2 * GUARD_BYTES + OPEN_BYTES, libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE);
    // SAFETY: The mapping is new and is never unmapped, and the slice is the part of it that was made accessible.
    unsafe {
        let whole = libc::mmap(std::ptr::null_mut(), length, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(whole, libc::MAP_FAILED);
        let open = whole.byte_add(GUARD_BYTES);
        assert_eq!(libc::mprotect(open, OPEN_BYTES, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(open.cast(), OPEN_BYTES / 4)
    }
}

/// Reaches buffer 0 in every way at `scale * lane + offset`. Buffer 1 holds the offset, and takes what is read.
fn every_access(access: Access, scale: i32) -> Function {
    let b = Builder::new();
    let (buffer, other) = (b.buffer(0, access), b.buffer(1, Access::Private));
    let offset = b.load(other, Shape::Lane, Kind::Uint, b.uint(0));
    let (index, sum) = (b.lane() * scale + offset, b.var(b.uint(0)));
    let touch = || {
        for (shape, index) in [(Shape::Lane, index), (Shape::Quad, index), (Shape::Run, offset)] {
            sum.set(sum.get() + b.load(buffer, shape, Kind::Uint, index));
            if access != Access::ReadOnly {
                b.store(buffer, shape, index, sum.get() | 1);
            }
        }
        let [low, high] = b.load_pair(buffer, index);
        sum.set(sum.get() + low + high);
        for op in [AtomicOp::Add, AtomicOp::Max, AtomicOp::Exchange].into_iter().filter(|_| access != Access::ReadOnly)
        {
            sum.set(sum.get() + b.atomic(b.bool(true), op, buffer, index, &[sum.get() | 1]));
        }
    };
    touch();
    b.when((b.lane() & 2).eq(0), touch);
    b.store(other, Shape::Lane, b.lane(), sum.get());
    b.finish()
}

#[test]
fn no_access_strays_past_either_end_of_a_buffer() {
    let open = words_between_guards();
    let ways = every_way().flat_map(|options| [options, Options { optimize: false, ..options }]);
    for (options, scale) in ways.flat_map(|options| [0, 1, 2, 4, -1, 1 << 26].map(|scale| (options, scale))) {
        for access in [Access::ReadOnly, Access::Private, Access::Shared] {
            let kernel = Kernel::compile(&every_access(access, scale), options).unwrap();
            for length in [0, 1, 3, 4, 15, 16, 17, 63, 64, 65, 259] {
                let near = |place: u32| [-65, -64, -16, -4, -3, -1, 0, 1].map(|by| place.wrapping_add_signed(by));
                let offsets = [0, length as u32, 1 << 30, 1 << 31].map(near);
                let starts = [0, open.len() - length];
                for (&offset, start) in offsets.as_flattened().iter().flat_map(|it| starts.map(|start| (it, start))) {
                    let mut other = [offset; 64];
                    let bindings = [(&mut open[start..start + length]).into(), other.as_mut_slice().into()];
                    kernel.run(&mut kernel.frame(), &bindings, Duration::MAX).unwrap();
                    open[start..start + length].fill(0);
                }
            }
            assert!(open.iter().all(|&word| word == 0), "{options:?} wrote beside a buffer");
        }
    }
}
