//! The stencil and depth tests (OpenGL 4.6, 17.3.3 and 17.3.4).

use glisk_ops::{Kind, Num};

use super::batch::{Batch, Sample};
use crate::codegen::slots::{self, constant};
use crate::codegen::{compare, texel};
use crate::{Format, StencilOp, StencilTest};

/// Whether a sample would pass the depth test. Nothing is written.
pub fn is_visible<'a>(batch: &Batch<'a, '_>, sample: Sample<'a>, depth: Num<'a>) -> Num<'a> {
    let Some((format, test)) = batch.key.depth else { return batch.cx.b.bool(true) };
    compare(test.compare, encode(batch, format, depth), batch.target(slots::DEPTH, 1, sample, 0).load())
}

/// Runs both tests, updates both surfaces, and says whether the sample is still covered.
pub fn test_and_write<'a>(batch: &Batch<'a, '_>, sample: Sample<'a>, depth: Num<'a>) -> Num<'a> {
    let tested = batch.key.depth.map(|(format, test)| {
        let target = batch.target(slots::DEPTH, 1, sample, 0);
        let (incoming, stored) = (encode(batch, format, depth), target.load());
        (compare(test.compare, incoming, stored), test.write.then_some((target, incoming, stored)))
    });
    let (visible, write) = tested.unwrap_or((batch.cx.b.bool(true), None));
    let mut passes = sample.covered & visible;
    if let Some(sides) = batch.key.stencil {
        let target = batch.target(slots::STENCIL, 1, sample, 0);
        let stored = target.load();
        let [front, back] = sides.map(|side| stencil(side, stored, visible));
        target.store(sample.covered.select(batch.is_front().select(front.1, back.1), stored));
        passes &= batch.is_front().select(front.0, back.0);
    }
    if let Some((target, incoming, stored)) = write {
        target.store(passes.select(incoming, stored));
    }
    passes
}

/// A depth as it is stored. Floats that are not negative are in the same order as their bits.
fn encode<'a>(batch: &Batch<'a, '_>, format: Format, depth: Num<'a>) -> Num<'a> {
    let limit = |i: u32| match batch.key.depth_clamp {
        true => batch.cx.constant(Kind::Float, constant::DEPTH_LIMITS + i),
        false => batch.cx.b.float(i as f32),
    };
    texel::encode(format, [depth.clamp(limit(0), limit(1)); 4])[0].to(Kind::Int)
}

/// Whether one side's stencil test passes, and the value to store.
fn stencil<'a>(test: StencilTest, stored: Num<'a>, visible: Num<'a>) -> (Num<'a>, Num<'a>) {
    let [reference, read_mask, write_mask] = [test.reference, test.read_mask, test.write_mask].map(u32::from);
    let passes = compare(test.compare, stored.like(reference & read_mask), stored & read_mask);
    let [fail, depth_fail, pass] = [test.fail, test.depth_fail, test.pass].map(|op| match op {
        StencilOp::Keep => stored,
        StencilOp::Zero => stored.like(0),
        StencilOp::Replace => stored.like(reference),
        StencilOp::Increment => (stored + 1).min(0xff),
        StencilOp::Decrement => stored.max(1) - 1,
        StencilOp::Invert => !stored,
        StencilOp::IncrementWrap => stored + 1,
        StencilOp::DecrementWrap => stored - 1,
    });
    let changed = passes.select(visible.select(pass, depth_fail), fail);
    (passes, (changed & write_mask) | (stored & !write_mask))
}
