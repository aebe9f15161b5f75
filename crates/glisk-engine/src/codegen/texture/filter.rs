//! Wrapping and filtering within one level, for any format (OpenGL 4.6, 8.14.2).

use glisk_ops::{Kind, Num};

use super::lookup::{Place, Unit};
use super::{Color, Level, cube, descriptor, texel};
use crate::codegen::compare;
use crate::{TextureKind, Wrap};

impl<'a> Unit<'a, '_> {
    /// Filters one level: linearly where `linear` holds, and elsewhere by taking the nearest texel.
    pub fn filter(self, place: &Place<'a>, level: Num<'a>, linear: Num<'a>) -> Color<'a> {
        let level = self.view.level(level);
        let position = self.in_texels(place, level, &place.offset);
        if linear.known() == Some(0) {
            // The far edge of a cube's face must not spill onto the next.
            return self.texel(place, level, &Vec::from_iter(position.iter().map(|at| at.floor())), false);
        }
        let position = Vec::from_iter(position.iter().map(|&at| linear.select(at - 0.5, at.floor())));
        let corners = (0..1 << position.len()).map(|corner: i32| {
            let texel = Vec::from_iter((0..).zip(&position).map(|(axis, at)| at.floor() + (corner >> axis & 1)));
            self.texel(place, level, &texel, true)
        });
        let mixed = position.iter().fold(corners.collect(), |colors: Vec<Color>, &at| {
            let mix = |[a, b]: &[Color<'a>; 2]| std::array::from_fn(|c| texel::mix(a[c], b[c], at - at.floor()));
            colors.as_chunks().0.iter().map(mix).collect()
        });
        mixed[0]
    }

    /// The four texels of `textureGather`, in its order.
    pub fn gather(self, place: Place<'a>) -> [Color<'a>; 4] {
        let level = self.view.level(self.view.b.int(0));
        std::array::from_fn(|i| {
            let (offset, corner) = match place.offset.len() {
                8 => (&place.offset[2 * i..][..2], [0, 0]),
                _ => (&place.offset[..], [[0, 1], [1, 1], [1, 0], [0, 0]][i]),
            };
            let position = self.in_texels(&place, level, offset);
            self.texel(&place, level, &[0, 1].map(|axis| (position[axis] - 0.5).floor() + corner[axis]), true)
        })
    }

    fn in_texels(self, place: &Place<'a>, level: Level<'a>, offset: &[Num<'a>]) -> Vec<Num<'a>> {
        let scale = |(axis, &at): (usize, &Num<'a>)| {
            let texels = if self.view.kind == TextureKind::Rect { at } else { at * level.extent[axis].to(Kind::Float) };
            offset.get(axis).map_or(texels, |&offset| texels + offset)
        };
        place.position.iter().enumerate().map(scale).collect()
    }

    /// One texel, after any depth comparison. Its coordinates are whole floats that may be outside the level.
    fn texel(self, place: &Place<'a>, level: Level<'a>, texel: &[Num<'a>], seamless: bool) -> Color<'a> {
        let view = self.view;
        let sizes = level.extent.map(|size| size.to(Kind::Float));
        let (mut layer, mut texel, mut inside) = (place.layer, texel.to_vec(), view.b.bool(true));
        if let Some(face) = &place.face {
            layer += if seamless { self.cross_seam(face.number(), &mut texel, sizes[0]) } else { face.number() };
        }
        for ((at, size), mode) in texel.iter_mut().zip(sizes).zip(self.sampling.wrap) {
            if mode == Wrap::ClampToBorder {
                inside &= at.ge(0) & at.lt(size);
            }
            *at = wrap(*at, size, mode).clamp(0, size - 1).to(Kind::Int);
        }
        let mut color = view.load(view.index(level, layer, &texel));
        for (word, value) in (descriptor::BORDER..).zip(&mut color) {
            *value = inside.select(*value, view.int(word).reinterpret(value.kind()));
        }
        if let Some(reference) = place.reference {
            color[0] = compare(self.sampling.compare, reference, color[0]).to(Kind::Float);
        }
        color
    }

    /// Moves a texel that is off its face onto the neighbouring one, and gives the face that it is on.
    fn cross_seam(self, face: Num<'a>, texel: &mut [Num<'a>], size: Num<'a>) -> Num<'a> {
        let (b, [x, y]) = (self.view.b, [texel[0], texel[1]]);
        let moved = [face, x, y].map(|value| b.var(value));
        b.when(x.min(y).lt(0) | x.max(y).ge(size), || {
            let (face, [x, y]) = cube::wrap_texel(face, [x, y], size);
            moved.iter().zip([face, x, y]).for_each(|(variable, value)| variable.set(value));
        });
        texel.copy_from_slice(&[moved[1].get(), moved[2].get()]);
        moved[0].get()
    }
}

/// Table 8.20, short of clamping to the edge.
fn wrap<'a>(at: Num<'a>, size: Num<'a>, mode: Wrap) -> Num<'a> {
    // Going by the texel's centre keeps the rounded quotient away from whole numbers.
    let modulo = |period: Num<'a>| ((at + 0.5) * (1.0 / period)).floor().fma(-period, at);
    match mode {
        Wrap::Repeat => modulo(size),
        Wrap::MirroredRepeat => {
            let at = modulo(size * 2);
            at.min(size * 2 - 1 - at)
        }
        Wrap::MirrorClampToEdge => at.max(-1 - at),
        Wrap::ClampToEdge | Wrap::ClampToBorder => at,
    }
}
