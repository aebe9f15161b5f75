//! The loop over a list of [work](crate::raster::work), and where each batch's pixels and vertices are.

use glisk_ir::{Access, Shape};
use glisk_ops::{Kind, Num};

use super::Key;
use crate::codegen::Context;
use crate::codegen::slots::{self, constant};
use crate::raster::sample_positions;
use crate::raster::work::{Blocks, Packing};
use crate::resource::surface::BLOCK;

/// One sample of each lane's pixel.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub index: Num<'a>,
    pub covered: Num<'a>,
}

/// Where a batch's coverage is.
#[derive(Clone, Copy)]
enum Coverage<'a> {
    All,
    /// In the block at `entry` of the work, of which the batch starts at pixel `first`.
    Block {
        entry: Num<'a>,
        first: Num<'a>,
    },
    /// Four bits for each sample, in this value.
    Nibbles(Num<'a>),
}

/// The pixels that are shaded together.
pub struct Batch<'a, 'cx> {
    pub cx: &'cx Context<'a>,
    pub key: &'cx Key,
    /// The window coordinates of each lane's pixel centre.
    pub centre: [Num<'a>; 2],
    /// False for the padding at a surface's edge, which a full-screen pass is free to write.
    pub in_picture: Num<'a>,
    /// As in [`Shape`](crate::raster::Shape).
    vertices: [Num<'a>; 4],
    pub id_and_side: Num<'a>,
    /// The index of the first pixel of the batch, or of each quad.
    index: Num<'a>,
    coverage: Coverage<'a>,
}

pub fn for_each<'a>(cx: &Context<'a>, key: &Key, shade: impl FnOnce(&Batch<'a, '_>)) {
    let (b, zero) = (cx.b, cx.b.uint(0));
    let (centre, in_picture, id_and_side) = ([zero; 2], b.bool(true), b.uint(1));
    let blank =
        Batch { cx, key, centre, in_picture, vertices: [zero; 4], id_and_side, index: zero, coverage: Coverage::All };
    match key.packing {
        None => screen(blank, shade),
        Some(Packing::Blocks) => blocks(blank, shade),
        Some(Packing::Quads) => quads(blank, shade),
    }
}

/// The work is a row of whole blocks: the first one's index and packed coordinates, and the index after the last.
/// The inner loop runs along the row, so that whatever depends on y alone stays out of it.
fn screen<'a>(blank: Batch<'a, '_>, shade: impl FnOnce(&Batch<'a, '_>)) {
    let (cx, b) = (blank.cx, blank.cx.b);
    let [start, xy, end] = [0, 1, 2].map(|word| cx.read(slots::WORK, Shape::Lane, Kind::Uint, b.uint(word)));
    let [width, height] = [0, 1].map(|axis| cx.constant(Kind::Float, constant::SIZE + axis));
    b.for_range(b.uint(0), BLOCK * BLOCK, b.lanes(), |first| {
        let [x, y] = centre(xy, first + b.lane());
        let x = b.var(x);
        b.for_range(start + first, end, BLOCK * BLOCK, |index| {
            shade(&Batch { centre: [x.get(), y], in_picture: x.get().lt(width) & y.lt(height), index, ..blank });
            x.set(x.get() + BLOCK);
        });
    });
}

fn blocks<'a>(blank: Batch<'a, '_>, shade: impl FnOnce(&Batch<'a, '_>)) {
    let (cx, b) = (blank.cx, blank.cx.b);
    let word = |index| cx.read(slots::WORK, Shape::Lane, Kind::Uint, index);
    let (header, len) = (b.var(b.uint(0)), b.length(cx.buffer(slots::WORK, Access::ReadOnly)));
    b.repeat(|exit| {
        b.when(header.get().ge(len), || b.jump(exit));
        let [v0, v1, v2, provoking, id_and_side, end] = [0, 1, 2, 3, 4, 5].map(|i| word(header.get() + i));
        let blank = Batch { vertices: [v0, v1, v2, provoking], id_and_side, ..blank };
        b.for_range(b.uint(0), BLOCK * BLOCK, b.lanes(), |first| {
            b.for_range(header.get() + Blocks::HEADER, end, Blocks::block_len(blank.key.samples), |entry| {
                let (centre, index) = (centre(word(entry), first + b.lane()), word(entry + 1) + first);
                shade(&Batch { centre, index, coverage: Coverage::Block { entry, first }, ..blank });
            });
        });
        header.set(end);
    });
}

fn quads<'a>(blank: Batch<'a, '_>, shade: impl FnOnce(&Batch<'a, '_>)) {
    let (cx, b) = (blank.cx, blank.cx.b);
    b.for_range(b.uint(0), b.length(cx.buffer(slots::WORK, Access::ReadOnly)), b.lanes() * 2, |first| {
        let [vertices, [xy, index, nibbles, id_and_side]] = [first, first + b.lanes()].map(|run| {
            let words = cx.read(slots::WORK, Shape::Run, Kind::Uint, run);
            [0, 1, 2, 3].map(|word| b.swizzle(words, [word; 4]))
        });
        let (centre, coverage) = (centre(xy, b.lane() & 3), Coverage::Nibbles(nibbles));
        shade(&Batch { centre, vertices, id_and_side, index, coverage, ..blank });
    });
}

/// The centre of the pixel that is `morton` places after the one at packed coordinates `xy`.
fn centre<'a>(xy: Num<'a>, morton: Num<'a>) -> [Num<'a>; 2] {
    let float = |value: Num<'a>| value.to(Kind::Int).to(Kind::Float);
    let every_other_bit = |bits: Num<'a>| (bits & 1) | ((bits >> 1) & 2) | ((bits >> 2) & 4);
    [(xy & 0xffff, morton), (xy >> 16, morton >> 1)]
        .map(|(first, bits)| float(first) + (float(every_other_bit(bits)) + 0.5))
}

impl<'a> Batch<'a, '_> {
    fn shape(&self) -> Shape {
        if self.key.packing == Some(Packing::Quads) { Shape::Quad } else { Shape::Run }
    }

    pub fn sample(&self, index: Num<'a>) -> Sample<'a> {
        let b = self.cx.b;
        let has = |bits: Num<'a>, bit: Num<'a>| (bits & (b.uint(1) << bit)).ne(0);
        let covered = match self.coverage {
            Coverage::All => b.bool(true),
            Coverage::Block { entry, first } => {
                let mask =
                    |half: Num<'a>| self.cx.read(slots::WORK, Shape::Lane, Kind::Uint, entry + (index * 2 + half + 2));
                let bits = (b.lanes().le(32) | b.lane().lt(32)).select(mask(first >> 5), mask(b.uint(1)));
                has(bits, (first + b.lane()) & 31)
            }
            Coverage::Nibbles(nibbles) => has(nibbles, index * 4 + (b.lane() & 3)),
        };
        Sample { index, covered }
    }

    pub fn samples(&self) -> Vec<Sample<'a>> {
        (0..self.key.samples).map(|index| self.sample(self.cx.b.uint(index))).collect()
    }

    /// Where a sample is, from the pixel's centre.
    pub fn sample_offset(&self, index: Num<'a>) -> [Num<'a>; 2] {
        let (b, positions) = (self.cx.b, sample_positions(self.key.samples));
        [0, 1].map(|axis| {
            let offsets = positions.iter().map(|position| b.float((position[axis] - 8) as f32 / 16.0));
            (0..).zip(offsets).fold(b.float(0.0), |found, (sample, offset)| index.eq(sample).select(offset, found))
        })
    }

    pub fn any_in_quad(&self, condition: Num<'a>) -> Num<'a> {
        if condition.known().is_some() {
            return condition;
        }
        let (b, own) = (self.cx.b, condition.to(Kind::Uint));
        let row = own | b.swizzle(own, [1, 0, 3, 2]);
        (row | b.swizzle(row, [2, 3, 0, 1])).ne(0)
    }

    pub fn is_front(&self) -> Num<'a> {
        (self.id_and_side & 1).ne(0)
    }

    /// One word of the record of a corner, or of the provoking vertex if `corner` is 3.
    pub fn vertex_word(&self, corner: usize, word: u32, kind: Kind) -> Num<'a> {
        let (cx, record) = (self.cx, self.vertices[corner]);
        match self.shape() {
            Shape::Quad => {
                cx.b.swizzle(cx.read(slots::INPUT, Shape::Quad, kind, record + (word & !3)), [word as u8 % 4; 4])
            }
            _ => cx.read(slots::INPUT, Shape::Lane, kind, record + word),
        }
    }

    /// One word of one sample in the surface at `slot`, whose texels have `len` words.
    pub fn target(&self, slot: u32, len: usize, sample: Sample<'a>, word: usize) -> Target<'a, '_> {
        let plane = sample.index * len as u32 + word as u32;
        Target { batch: self, slot, index: self.index + plane * self.cx.constant(Kind::Uint, constant::PLANE_LEN) }
    }
}

/// One word of each lane's pixel. Tiles belong to one thread, so every lane is written back, changed or not.
pub struct Target<'a, 'cx> {
    batch: &'cx Batch<'a, 'cx>,
    slot: u32,
    index: Num<'a>,
}

impl<'a> Target<'a, '_> {
    pub fn load(&self) -> Num<'a> {
        let cx = self.batch.cx;
        cx.b.load(cx.buffer(self.slot, Access::Private), self.batch.shape(), Kind::Uint, self.index)
    }

    pub fn store(&self, word: Num<'a>) {
        let cx = self.batch.cx;
        cx.b.store(cx.buffer(self.slot, Access::Private), self.batch.shape(), self.index, word);
    }
}
