//! Blending and writing colours (OpenGL 4.6, 17.3.6 and 17.4.2).

use glisk_ops::{Kind, Num};
use glisk_sema::BuiltinVariable;

use super::batch::{Batch, Sample};
use crate::codegen::Context;
use crate::codegen::outputs::Outputs;
use crate::codegen::slots::{self, constant};
use crate::codegen::texel::{self, Color};
use crate::{Blend, BlendFactor, BlendOp, ColorState, Encoding, Format, Framebuffer};

/// What the shader wrote for each colour surface: the first source, and the second of dual-source blending.
pub struct Sources<'a>([[Option<Color<'a>>; 2]; Framebuffer::MAX_COLORS]);

impl<'a> Sources<'a> {
    pub fn new(cx: &Context<'a>, outputs: &Outputs<'a>) -> Self {
        let mut sources = [[None; 2]; Framebuffer::MAX_COLORS];
        for port in &cx.shared.linked.outputs {
            let Some(shape) = cx.types.innermost(port.ty).numeric() else { continue };
            let to_all = cx
                .linked
                .is_some_and(|linked| linked.module[port.variable].builtin == Some(BuiltinVariable::FragColor));
            let vectors = outputs.scalars(port.variable).chunks(shape.rows.into());
            let count = if to_all { sources.len() } else { vectors.len() };
            for (source, vector) in sources.iter_mut().skip(port.location as usize).zip(vectors.cycle().take(count)) {
                let blank = [0.0, 0.0, 0.0, 1.0].map(|value| cx.b.number(shape.scalar.kind(), value));
                let color: &mut Color = source[port.index.min(1) as usize].get_or_insert(blank);
                color.iter_mut().skip(port.component as usize).zip(vector).for_each(|(to, scalar)| *to = scalar.get());
            }
        }
        Self(sources)
    }

    /// The alpha of the first output, if that is a float.
    pub fn alpha(&self) -> Option<Num<'a>> {
        self.0[0][0].map(|color| color[3]).filter(|alpha| alpha.kind() == Kind::Float)
    }

    pub fn write(&self, batch: &Batch<'a, '_>, sample: Sample<'a>) {
        for ((slot, surface), sources) in (slots::FIRST_COLOR..).zip(&batch.key.colors).zip(self.0) {
            let (Some((format, state)), [Some(source), second]) = (*surface, sources) else { continue };
            let targets =
                Vec::from_iter((0..format.words()).map(|word| batch.target(slot, format.words(), sample, word)));
            let stored = Vec::from_iter(targets.iter().map(|target| target.load()));
            let color = match state.blend.filter(|_| !format.is_integer()) {
                Some(blend) => Operands::new(batch.cx, format, source, second, &stored).blend(blend),
                None => source,
            };
            let words = texel::encode(format, color).into_iter().zip(written_bits(format, state));
            for ((target, stored), (word, bits)) in targets.iter().zip(stored).zip(words) {
                let word = if state.write_mask == [true; 4] { word } else { (word & bits) | (stored & !bits) };
                target.store(sample.covered.select(word, stored));
            }
        }
    }
}

/// The bits of each word that the write mask lets change.
fn written_bits(format: Format, state: ColorState) -> [u32; 4] {
    let mut bits = [0; 4];
    for (field, _) in format.fields().zip(state.write_mask).filter(|&(_, written)| written) {
        bits[field.word] |= field.mask() << field.shift;
    }
    bits
}

struct Operands<'a> {
    source: Color<'a>,
    second: Color<'a>,
    stored: Color<'a>,
    constant: Color<'a>,
}

impl<'a> Operands<'a> {
    fn new(cx: &Context<'a>, format: Format, source: Color<'a>, second: Option<Color<'a>>, stored: &[Num<'a>]) -> Self {
        let constant = [0, 1, 2, 3].map(|channel| cx.constant(Kind::Float, constant::BLEND_COLOR + channel));
        let limit = |value: Num<'a>| match (format.encoding(), value.reinterpret(Kind::Float)) {
            (Encoding::Float, value) => value,
            (Encoding::Snorm, value) => value.clamp(-1, 1),
            (_, value) => value.clamp(0, 1),
        };
        let [source, second, constant] =
            [source, second.unwrap_or([cx.b.float(0.0); 4]), constant].map(|c| c.map(limit));
        Self { source, second, stored: texel::decode(format, stored), constant }
    }

    fn blend(&self, blend: Blend) -> Color<'a> {
        std::array::from_fn(|channel| {
            let equation = if channel == 3 { blend.alpha } else { blend.color };
            let (source, stored) = (self.source[channel], self.stored[channel]);
            let (from_source, stored_factor) =
                (source * self.factor(equation.src, channel), self.factor(equation.dst, channel));
            match equation.op {
                BlendOp::Add => stored.fma(stored_factor, from_source),
                BlendOp::Subtract => stored.fma(-stored_factor, from_source),
                BlendOp::ReverseSubtract => stored.fma(stored_factor, -from_source),
                BlendOp::Min => source.min(stored),
                BlendOp::Max => source.max(stored),
            }
        })
    }

    fn factor(&self, factor: BlendFactor, channel: usize) -> Num<'a> {
        let Self { source, second, stored, constant } = self;
        match factor {
            BlendFactor::Zero => source[0].like(0),
            BlendFactor::SrcAlphaSaturate if channel < 3 => source[3].min(1 - stored[3]),
            BlendFactor::One | BlendFactor::SrcAlphaSaturate => source[0].like(1),
            BlendFactor::SrcColor => source[channel],
            BlendFactor::OneMinusSrcColor => 1 - source[channel],
            BlendFactor::DstColor => stored[channel],
            BlendFactor::OneMinusDstColor => 1 - stored[channel],
            BlendFactor::SrcAlpha => source[3],
            BlendFactor::OneMinusSrcAlpha => 1 - source[3],
            BlendFactor::DstAlpha => stored[3],
            BlendFactor::OneMinusDstAlpha => 1 - stored[3],
            BlendFactor::ConstantColor => constant[channel],
            BlendFactor::OneMinusConstantColor => 1 - constant[channel],
            BlendFactor::ConstantAlpha => constant[3],
            BlendFactor::OneMinusConstantAlpha => 1 - constant[3],
            BlendFactor::Src1Color => second[channel],
            BlendFactor::OneMinusSrc1Color => 1 - second[channel],
            BlendFactor::Src1Alpha => second[3],
            BlendFactor::OneMinusSrc1Alpha => 1 - second[3],
        }
    }
}
