//! The value of one expression at every pixel.

use crate::shader::values_of;
use crate::words::Words;
use glisk_ir::{Access, Builder, Copier, Function, Instrumented, Memory, Mode, Note, Noted, Pass, Probe, Purpose};
use glisk_ops::{Kind, Num};
use glisk_sema::Module;
use glisk_syntax::{Span, Stage};

/// A pixel is how many components were computed there, and four floats.
const PIXEL: u32 = 5;

/// Keeps the last value that each fragment computes for a statement that is just an expression.
#[derive(Debug)]
pub struct Watcher {
    expression: Span,
    picture: [u32; 2],
    words: Words,
}

impl Watcher {
    /// Watches the statement whose expression has this span, at the pixels within `picture`.
    pub fn new(expression: Span, picture: [u32; 2]) -> Self {
        Watcher { expression, picture, words: Words::zeroed(picture[0] * picture[1] * PIXEL) }
    }

    /// Up to four components at a pixel, with y counted from the bottom. None if the statement did not run there.
    pub fn at(&self, x: u32, y: u32) -> impl ExactSizeIterator<Item = f32> + use<> {
        let [count, parts @ ..]: [u32; PIXEL as usize] = self.words.array((y * self.picture[0] + x) * PIXEL);
        parts.into_iter().take(count as usize).map(f32::from_bits)
    }
}

impl Probe for Watcher {
    fn instrument(&self, kernel: &Function, module: &Module, slot: u32) -> Instrumented {
        if module.stage != Stage::Fragment {
            return Instrumented::untouched(kernel.clone());
        }
        let is_kept = |note: &Note| match note.what {
            Noted::Computed(Purpose::Statement, _) => kernel[note.site].span == self.expression,
            what => what == Noted::Start,
        };
        let b = Builder::rewriting(kernel, Mode::Verbatim);
        let (copier, buffer) = (Copier::keeping(kernel, &b, &is_kept), b.buffer(slot, Access::Shared));
        Watch { copier, buffer, picture: self.picture, is_kept: &is_kept, is_inside: b.bool(false), at: b.uint(0) }
            .run();
        Instrumented { words: self.words.0.clone(), ..Instrumented::untouched(b.finish()) }
    }
}

struct Watch<'a> {
    copier: Copier<'a>,
    buffer: Memory,
    picture: [u32; 2],
    is_kept: &'a dyn Fn(&Note) -> bool,
    is_inside: Num<'a>,
    at: Num<'a>,
}

impl<'a> Pass<'a> for Watch<'a> {
    fn copier(&mut self) -> &mut Copier<'a> {
        &mut self.copier
    }

    fn note(&mut self, note: &'a Note) {
        let (b, [width, height]) = (self.copier.b, self.picture);
        match &values_of(&self.copier, note)[..] {
            _ if !(self.is_kept)(note) => {}
            &[is_real, x, y, _] if note.what == Noted::Start => {
                (self.is_inside, self.at) = (is_real & x.lt(width) & y.lt(height), (y * width + x) * PIXEL);
            }
            values => {
                let parts = values.iter().take(4).map(|part| part.to(Kind::Float));
                for (word, i) in [b.uint(parts.len() as u32)].into_iter().chain(parts).zip(0u32..) {
                    b.store_if(self.is_inside, self.buffer, self.at + i, word);
                }
            }
        }
    }
}
