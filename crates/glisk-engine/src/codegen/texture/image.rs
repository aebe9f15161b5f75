//! Loads, stores and atomics on images and atomic counters.

use glisk_ir::{Access, OpaqueOp, Shape};
use glisk_ops::{Kind, Num};

use super::{Context, View, slots, texel};

/// A counter's buffer is cut to its one word.
pub(super) fn counter<'a>(cx: &Context<'a>, index: usize, operation: &OpaqueOp<'a>) -> Vec<Num<'a>> {
    let (b, memory) = (cx.b, cx.buffer(slots::FIRST_OPAQUE + index as u32, Access::Shared));
    vec![match operation {
        OpaqueOp::Atomic { enabled, op, operands, .. } => b.atomic(*enabled, *op, memory, b.uint(0), operands),
        _ => b.load(memory, Shape::Lane, Kind::Uint, b.uint(0)),
    }]
}

impl<'a> View<'a, '_> {
    /// Out of range, loads give zero and stores do nothing (OpenGL 4.6, 8.26).
    pub(super) fn access_image(self, operation: &OpaqueOp<'a>) -> Vec<Num<'a>> {
        let (b, level) = (self.b, self.b.int(0));
        match operation {
            OpaqueOp::Load { coordinate, sample } => self.fetch(level, coordinate, *sample).into(),
            OpaqueOp::Store { enabled, coordinate, sample, texel } => {
                let (index, exists) = self.locate(level, coordinate, *sample);
                let first = index.to(Kind::Uint) * self.format.words() as u32;
                for (offset, word) in (0..).zip(texel::encode(self.format, std::array::from_fn(|i| texel[i]))) {
                    b.store_if(*enabled & exists, self.memory, first + offset, word);
                }
                Vec::new()
            }
            OpaqueOp::Atomic { enabled, op, coordinate, sample, operands } => {
                let (index, exists) = self.locate(level, coordinate, *sample);
                vec![b.atomic(*enabled & exists, *op, self.memory, index.to(Kind::Uint), operands)]
            }
            _ => Vec::new(),
        }
    }
}
