//! Interpolating a fragment's inputs (OpenGL 4.6, 14.5.1 and 14.6.1).
//!
//! Weights come straight from the vertices' snapped positions, so a primitive needs no set-up for each input.

use glisk_ops::{Kind, Num};
use glisk_sema::{BuiltinVariable, InterpolateAt, Interpolation, Qualifiers, Sampling, Variable, VariableId};

use super::batch::{Batch, Sample};
use crate::Format;
use crate::codegen::Context;
use crate::codegen::interface::{flat_scalars, fragment_sources, scalar_qualifiers};
use crate::codegen::slots::constant;
use crate::raster::VertexFormat;

const X: u32 = VertexFormat::WINDOW as u32;
const DEPTH: u32 = X + 2;
const INVERSE_W: u32 = X + 3;
const PROVOKING: usize = 3;

/// A place in a pixel, from its centre.
type Offset<'a> = [Num<'a>; 2];

/// How much each corner but the first counts at one place.
struct Weights<'a> {
    linear: Vec<Num<'a>>,
    perspective: Vec<Num<'a>>,
}

pub struct Inputs<'a, 'cx> {
    pub cx: &'cx Context<'a>,
    batch: &'cx Batch<'a, 'cx>,
    /// The samples that one invocation stands for, as the rasteriser covered them.
    samples: Vec<Sample<'a>>,
    /// How the linear weight of each corner but the first changes along x and y.
    slopes: Vec<[Num<'a>; 2]>,
}

impl<'a, 'cx> Inputs<'a, 'cx> {
    pub fn new(batch: &'cx Batch<'a, 'cx>, samples: Vec<Sample<'a>>) -> Self {
        let position = |corner| [X, X + 1].map(|word| batch.vertex_word(corner, word, Kind::Float));
        let edge = |corner| [0, 1].map(|axis| position(corner)[axis] - position(0)[axis]);
        let slopes = match batch.key.corners {
            3 => {
                let ([x1, y1], [x2, y2]) = (edge(1), edge(2));
                // Adding back the second product's rounding error keeps a sliver's area from cancelling to zero.
                let product = x2 * y1;
                let scale = 1.0 / (x1.fma(y2, -product) + (-x2).fma(y1, product));
                vec![[y2 * scale, -x2 * scale], [-y1 * scale, x1 * scale]]
            }
            2 => {
                let [x, y] = edge(1);
                // With one sample, the pixels of a column (or of a row, if the line is steep) share their values.
                let (steep, smooth) = (y.abs().gt(x.abs()), batch.key.samples > 1);
                let [x, y] = if smooth { [x, y] } else { [(!steep).select(x, 0), steep.select(y, 0)] };
                let scale = 1.0 / x.fma(x, y * y);
                vec![[x * scale, y * scale]]
            }
            _ => Vec::new(),
        };
        Self { cx: batch.cx, batch, samples, slopes }
    }

    fn is_screen(&self) -> bool {
        self.batch.key.packing.is_none()
    }

    fn is_per_sample(&self) -> bool {
        self.samples.len() < self.batch.key.samples as usize
    }

    fn float(&self, corner: usize, word: u32) -> Num<'a> {
        self.batch.vertex_word(corner, word, Kind::Float)
    }

    /// A place in the pixel, from the first corner.
    fn relative_position(&self, offset: Offset<'a>) -> [Num<'a>; 2] {
        [0, 1].map(|axis| self.batch.centre[axis] - self.float(0, X + axis as u32) + offset[axis])
    }

    fn weights(&self, offset: Offset<'a>) -> Weights<'a> {
        let [x, y] = self.relative_position(offset);
        let linear = Vec::from_iter(self.slopes.iter().map(|&[across, up]| x.fma(across, y * up)));
        let w = 1.0 / self.mix(&linear, INVERSE_W);
        let perspective =
            (1..).zip(&linear).map(|(corner, &weight)| weight * self.float(corner, INVERSE_W) * w).collect();
        Weights { linear, perspective }
    }

    /// Mixes one word of the corners' records. A value that they share stays exact.
    fn mix(&self, weights: &[Num<'a>], word: u32) -> Num<'a> {
        let first = self.float(0, word);
        (1..).zip(weights).fold(first, |sum, (corner, weight)| weight.fma(self.float(corner, word) - first, sum))
    }

    pub fn depth_at(&self, sample: Sample<'a>) -> Num<'a> {
        self.depth(self.batch.sample_offset(sample.index))
    }

    fn depth(&self, offset: Offset<'a>) -> Num<'a> {
        let depth = self.mix(&self.weights(offset).linear, DEPTH);
        if self.batch.key.polygon_offset { depth + self.polygon_offset() } else { depth }
    }

    /// OpenGL 4.6, 14.6.5.
    fn polygon_offset(&self) -> Num<'a> {
        let b = self.cx.b;
        let rise = |corner| self.float(corner, DEPTH) - self.float(0, DEPTH);
        let slope =
            |axis: usize| (1..).zip(&self.slopes).fold(b.float(0.0), |sum, (i, slope)| slope[axis].fma(rise(i), sum));
        let step = match self.batch.key.depth {
            Some((Format::Depth32F, _)) => {
                let farthest = (0..3).fold(b.float(0.0), |farthest, corner| farthest.max(self.float(corner, DEPTH)));
                (farthest.reinterpret(Kind::Uint) & 0x7f80_0000).reinterpret(Kind::Float) * f64::from(f32::EPSILON)
            }
            depth => b.float(1.0 / ((1 << depth.map_or(24, |(format, _)| format.bits())) - 1) as f32),
        };
        let [factor, units] = [0, 1].map(|i| self.cx.constant(Kind::Float, constant::POLYGON_OFFSET + i));
        slope(0).abs().max(slope(1).abs()).fma(factor, step * units)
    }

    /// Where an input with no qualifier is interpolated.
    fn usual_offset(&self) -> Offset<'a> {
        if self.is_per_sample() { self.batch.sample_offset(self.samples[0].index) } else { [self.cx.b.float(0.0); 2] }
    }

    /// The centre of a pixel that is wholly covered, and otherwise its first covered sample.
    fn centroid(&self) -> Offset<'a> {
        let samples = self.batch.samples();
        let whole = samples.iter().fold(self.cx.b.bool(true), |whole, sample| whole & sample.covered);
        [0, 1].map(|axis| {
            let pick =
                |later, sample: &Sample<'a>| sample.covered.select(self.batch.sample_offset(sample.index)[axis], later);
            (!whole).select(samples.iter().rev().fold(self.cx.b.float(0.0), pick), 0)
        })
    }

    pub fn offset(&self, at: InterpolateAt, argument: &[Num<'a>]) -> Offset<'a> {
        match at {
            InterpolateAt::Centroid => self.centroid(),
            InterpolateAt::Sample => self.batch.sample_offset(argument[0]),
            InterpolateAt::Offset => [argument[0], argument[1]],
        }
    }

    /// The flat scalars of an input, at `offset` or else where its qualifiers say.
    pub fn values(&self, id: VariableId, offset: Option<Offset<'a>>) -> Vec<Num<'a>> {
        let Some(linked) = self.cx.linked else { return Vec::new() };
        let variable = &linked.module[id];
        match variable.builtin.and_then(|builtin| self.builtin(builtin)) {
            Some(values) => values,
            None if self.is_screen() => self.screen_position(variable, offset.unwrap_or(self.usual_offset())),
            None => {
                let [front, back] = fragment_sources(linked, id).map(|name| self.cx.incoming().vertex.words(name));
                let mut values = self.varying(variable, front.unwrap_or_default(), offset);
                if self.batch.key.two_sided_color && back.is_some() && is_color(variable) {
                    let back = self.varying(variable, back.unwrap_or_default(), offset);
                    values
                        .iter_mut()
                        .zip(back)
                        .for_each(|(value, back)| *value = self.batch.is_front().select(*value, back));
                }
                values
            }
        }
    }

    fn varying(&self, variable: &Variable, words: std::ops::Range<u32>, offset: Option<Offset<'a>>) -> Vec<Num<'a>> {
        let default =
            if self.batch.key.flat_color && is_color(variable) { Interpolation::Flat } else { Interpolation::Smooth };
        let mut weights = [None, None];
        let scalar = |((kind, word), qualifiers): ((Kind, u32), Qualifiers)| {
            let (word, interpolation) = (words.start + word, qualifiers.interpolation.unwrap_or(default));
            if word >= words.end {
                return self.cx.b.number(kind, 0.0);
            }
            if kind != Kind::Float || interpolation == Interpolation::Flat {
                return self.flat(word, kind);
            }
            let at_centroid = qualifiers.sampling == Sampling::Centroid && !self.is_per_sample();
            let place = || offset.unwrap_or_else(|| if at_centroid { self.centroid() } else { self.usual_offset() });
            let weights = weights[usize::from(at_centroid)].get_or_insert_with(|| self.weights(place()));
            self.mix(if interpolation == Interpolation::Smooth { &weights.perspective } else { &weights.linear }, word)
        };
        flat_scalars(self.cx.types, variable.ty).zip(scalar_qualifiers(self.cx.types, variable)).map(scalar).collect()
    }

    fn flat(&self, word: u32, kind: Kind) -> Num<'a> {
        let load = |word, kind| self.batch.vertex_word(PROVOKING, word, kind);
        if kind.is_wide() { load(word, Kind::Uint).join(load(word + 1, Kind::Uint)) } else { load(word, kind) }
    }

    /// In a full-screen pass, each vector of floats is the position in 0..1, then 0 and 1.
    fn screen_position(&self, variable: &Variable, offset: Offset<'a>) -> Vec<Num<'a>> {
        let (cx, b) = (self.cx, self.cx.b);
        let scale = |axis| 1.0 / cx.constant(Kind::Float, constant::SIZE + axis as u32);
        let [u, v] = [0, 1].map(|axis| (self.batch.centre[axis] + offset[axis]) * scale(axis));
        let mut values = Vec::new();
        cx.types.for_each_leaf(variable.ty, &mut |leaf| {
            let Some(shape) = leaf.numeric() else { return };
            let kind = shape.scalar.kind();
            let vector =
                if kind == Kind::Float { [u, v, b.float(0.0), b.float(1.0)] } else { [b.number(kind, 0.0); 4] };
            values.extend(vector[..shape.rows.into()].iter().cycle().take(shape.count()));
        });
        values
    }

    /// The built-in inputs that do not come from the stage before.
    fn builtin(&self, builtin: BuiltinVariable) -> Option<Vec<Num<'a>>> {
        let (b, batch) = (self.cx.b, self.batch);
        Some(match builtin {
            BuiltinVariable::FragCoord => self.frag_coord().into(),
            BuiltinVariable::FrontFacing => vec![batch.is_front()],
            BuiltinVariable::PointCoord if batch.key.corners == 1 => {
                let ([x, y], scale) = (self.relative_position(self.usual_offset()), 1.0 / self.float(0, INVERSE_W));
                vec![x.fma(scale, 0.5), y.fma(-scale, 0.5)]
            }
            BuiltinVariable::SampleId => vec![self.samples[0].index],
            BuiltinVariable::SamplePosition => self.usual_offset().map(|offset| offset + 0.5).into(),
            BuiltinVariable::SampleMaskIn => {
                vec![self.samples.iter().fold(b.uint(0), |mask, s| mask | (s.covered.to(Kind::Uint) << s.index))]
            }
            BuiltinVariable::PrimitiveId if self.cx.incoming().vertex.builtin(builtin).is_none() => {
                vec![batch.id_and_side >> 1]
            }
            _ => return None,
        })
    }

    fn frag_coord(&self) -> [Num<'a>; 4] {
        let (cx, offset) = (self.cx, self.usual_offset());
        let [x, y] = [0, 1].map(|axis| self.batch.centre[axis] + offset[axis]);
        let y = if cx.layout.origin_upper_left { cx.constant(Kind::Float, constant::SIZE + 1) - y } else { y };
        let [x, y] = [x, y].map(|at| if cx.layout.pixel_center_integer { at - 0.5 } else { at });
        match self.batch.key.corners {
            0 => [x, y, cx.b.float(0.5), cx.b.float(1.0)],
            1 => [x, y, self.depth(offset), 1.0 / self.float(0, VertexFormat::POSITION as u32 + 3)],
            _ => [x, y, self.depth(offset), self.mix(&self.weights(offset).linear, INVERSE_W)],
        }
    }
}

fn is_color(variable: &Variable) -> bool {
    matches!(variable.builtin, Some(BuiltinVariable::Color | BuiltinVariable::SecondaryColor))
}
