//! Lookups through a sampler: coordinates, the level of detail and mipmaps (OpenGL 4.6, 8.14).

use glisk_ir::{OpaqueOp, TextureArgs};
use glisk_ops::{Kind, Num};
use glisk_sema::{Access, Axis, Granularity};
use glisk_syntax::Stage;

use super::cube::Face;
use super::{Color, Sampling, View, descriptor, texel};
use crate::{Channel, Filter, TextureKind};

/// A texture with its sampler.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a, 'cx> {
    pub view: View<'a, 'cx>,
    pub sampling: Sampling,
}

/// Where a lookup is, whatever the level.
pub(super) struct Place<'a> {
    /// In 0..1 on each axis, or in texels for a rectangle.
    pub position: Vec<Num<'a>>,
    /// The layer, which for a cube map is that of its first face.
    pub layer: Num<'a>,
    pub face: Option<Face<'a>>,
    /// In texels on each axis, or empty.
    pub offset: Vec<Num<'a>>,
    pub reference: Option<Num<'a>>,
}

impl<'a> Unit<'a, '_> {
    pub fn look_up(self, operation: &OpaqueOp<'a>, count: usize) -> Vec<Num<'a>> {
        let (access, args) = match operation {
            OpaqueOp::Texture(lookup, args) => (lookup.access, args),
            OpaqueOp::Lod { coordinate } => return self.query_lod(coordinate),
            _ => return Vec::new(),
        };
        let color = match access {
            Access::Fetch => {
                let mut coordinate = args.coordinate.clone();
                coordinate.iter_mut().zip(&args.offset).for_each(|(at, &offset)| *at += offset);
                self.view.fetch(args.level.unwrap_or(self.view.b.int(0)), &coordinate, args.sample)
            }
            Access::Gather => {
                let channel =
                    if args.reference.is_some() { Channel::Red } else { self.sampling.swizzle[args.component] };
                return self.gather(self.place(args)).map(|color| pick(color, channel)).into();
            }
            Access::Implicit | Access::Level | Access::Gradient => {
                let place = self.place(args);
                self.sample(&place, self.lod(&place, args))
            }
        };
        // A shadow lookup that gives one number ignores the swizzle.
        if count == 1 { vec![color[0]] } else { self.sampling.swizzle.map(|channel| pick(color, channel)).into() }
    }

    fn place(self, args: &TextureArgs<'a>) -> Place<'a> {
        let (view, coordinate) = (self.view, &args.coordinate);
        let face = view.kind.is_cube().then(|| Face::new([0, 1, 2].map(|axis| coordinate[axis])));
        let faces = if face.is_some() { 6 } else { 1 };
        let position = face.as_ref().map_or_else(|| coordinate[..self.axes()].into(), |face| face.coordinates().into());
        let layer = coordinate.get(self.axes()).filter(|_| view.kind.is_array()).map_or(view.b.int(0), |layer| {
            let last = (view.int(descriptor::LAYERS) / faces - 1).to(Kind::Float);
            layer.round_even().clamp(0, last).to(Kind::Int) * faces
        });
        let fixed_point = view.format.encoding() != crate::Encoding::Float;
        let reference = args.reference.map(|value| if fixed_point { value.clamp(0, 1) } else { value });
        let offset = args.offset.iter().map(|offset| offset.to(Kind::Float)).collect();
        Place { position, layer, face, offset, reference }
    }

    /// How many coordinates come before the layer.
    fn axes(self) -> usize {
        if self.view.kind.is_cube() { 3 } else { self.view.kind.axes() }
    }

    /// The level of detail with its bias, before any limit.
    fn lod(self, place: &Place<'a>, args: &TextureArgs<'a>) -> Num<'a> {
        let b = self.view.b;
        let lod = match (args.level, &args.gradients) {
            (Some(level), _) => level,
            (_, Some(gradients)) => self.lod_of_gradients(place, gradients),
            _ if self.view.cx.stage != Stage::Fragment => b.float(0.0),
            _ => {
                let coordinate = &args.coordinate[..self.axes()];
                let along = |axis| coordinate.iter().map(|&at| b.derivative(at, axis, Granularity::Coarse)).collect();
                self.lod_of_gradients(place, &[Axis::X, Axis::Y].map(along))
            }
        };
        lod + args.bias.unwrap_or(b.float(0.0)) + self.view.float(descriptor::LOD)
    }

    fn lod_of_gradients(self, place: &Place<'a>, gradients: &[Vec<Num<'a>>; 2]) -> Num<'a> {
        let view = self.view;
        let extent = view.level(view.b.int(0)).extent;
        let scales =
            extent.map(|size| if view.kind == TextureKind::Rect { view.b.float(1.0) } else { size.to(Kind::Float) });
        let [x, y] = gradients.each_ref().map(|gradient| {
            let on_face = place.face.as_ref().map(|face| face.gradient([0, 1, 2].map(|axis| gradient[axis])));
            let texels =
                on_face.as_ref().map_or(&gradient[..], |gradient| gradient).iter().zip(scales).map(|(&d, s)| d * s);
            texels.fold(view.b.float(0.0), |sum, texels| texels.fma(texels, sum))
        });
        half_log2(x.max(y))
    }

    fn limit(self, lod: Num<'a>) -> Num<'a> {
        lod.clamp(self.view.float(descriptor::LOD + 1), self.view.float(descriptor::LOD + 2))
    }

    /// The level to read, as a float that is whole unless two levels are mixed.
    fn mip_level(self, lod: Num<'a>) -> Num<'a> {
        let level = self.limit(lod).clamp(0, self.view.int(descriptor::LAST_LEVEL).to(Kind::Float));
        match self.sampling.mip {
            None => level.like(0),
            Some(Filter::Nearest) => (level - 0.5).ceil().abs(),
            Some(Filter::Linear) => level,
        }
    }

    fn query_lod(self, coordinate: &[Num<'a>]) -> Vec<Num<'a>> {
        let args = TextureArgs { coordinate: coordinate.into(), ..TextureArgs::default() };
        let lod = self.lod(&self.place(&args), &args);
        vec![self.mip_level(lod), lod]
    }

    fn sample(self, place: &Place<'a>, lod: Num<'a>) -> Color<'a> {
        let (b, Sampling { min, mag, .. }) = (self.view.b, self.sampling);
        let level = self.mip_level(lod);
        if self.filters_bytes(place) {
            let texels = self.between_levels(level, |level| self.bilinear_bytes(place, level), super::bytes::mix);
            return self.unpack_bytes(texels);
        }
        let linear = match (min, mag) {
            (Filter::Linear, Filter::Nearest) => self.limit(lod).gt(0),
            (Filter::Nearest, Filter::Linear) => self.limit(lod).le(0),
            _ => b.bool(min == Filter::Linear),
        };
        self.between_levels(level, |level| self.filter(place, level, linear), texel::mix)
    }

    /// Reads a level, and mixes in the next only where it has any weight.
    fn between_levels<const N: usize>(
        self,
        level: Num<'a>,
        read: impl Fn(Num<'a>) -> [Num<'a>; N],
        mix: fn(Num<'a>, Num<'a>, Num<'a>) -> Num<'a>,
    ) -> [Num<'a>; N] {
        let (b, finer) = (self.view.b, level.to(Kind::Int));
        let values = read(finer).map(|value| b.var(value));
        if self.sampling.mip == Some(Filter::Linear) {
            let weight = level - level.floor();
            b.when(weight.gt(0), || {
                values.iter().zip(read(finer + 1)).for_each(|(value, next)| value.set(mix(value.get(), next, weight)));
            });
        }
        values.map(|value| value.get())
    }
}

fn pick<'a>(color: Color<'a>, channel: Channel) -> Num<'a> {
    match channel {
        Channel::Zero => color[0].like(0),
        Channel::One => color[0].like(1),
        channel => color[channel as usize],
    }
}

/// `log2(x) / 2` within 0.0006, and exactly at powers of two. It is finite for any `x`.
fn half_log2(x: Num) -> Num {
    let bits = x.like(0).max(x).reinterpret(Kind::Int);
    let exponent = (bits >> 23).to(Kind::Float).fma(0.5, -63.5);
    let m = (bits & 0x7f_ffff).to(Kind::Float) * (1.0 / 8_388_608.0);
    m.fma(0.0782, -0.2886).fma(m, 0.7104).fma(m, exponent)
}

#[cfg(test)]
mod tests {
    use glisk_ops::{Folder, Machine};

    use super::*;

    #[test]
    fn the_logarithm_is_within_its_bound() {
        let machine: &dyn Machine = &Folder;
        let ours = |x: f32| Kind::Float.decode(half_log2(machine.float(x)).known().unwrap());
        for x in (1..5000).map(|i| i as f32 / 97.0) {
            assert!((ours(x) - f64::from(x).log2() / 2.0).abs() < 0.0006, "{x}");
        }
        assert_eq!([0.25, 1.0, 64.0].map(ours), [-1.0, 0.0, 3.0]);
    }
}
