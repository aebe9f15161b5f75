//! Choosing a cube map's face (OpenGL 4.6, 8.13).

use glisk_ops::{Kind, Num};

type Direction<'a> = [Num<'a>; 3];

/// The face that a direction points at.
pub struct Face<'a> {
    along_x: Num<'a>,
    along_z: Num<'a>,
    negative: Num<'a>,
    /// The direction on the face's axes, with the major axis last.
    local: Direction<'a>,
}

impl<'a> Face<'a> {
    pub fn new(direction @ [x, y, z]: Direction<'a>) -> Self {
        let along_z = z.abs().ge(x.abs().max(y.abs()));
        let along_x = !along_z & x.abs().gt(y.abs());
        let negative = along_z.select(z, along_x.select(x, y)).lt(0);
        let face = Self { along_x, along_z, negative, local: direction };
        Self { local: face.localize(direction), ..face }
    }

    /// Table 8.19.
    fn localize(&self, [x, y, z]: Direction<'a>) -> Direction<'a> {
        let signed = |value: Num<'a>| self.negative.select(-value, value);
        let pick = |on_x, on_y, on_z| self.along_z.select(on_z, self.along_x.select(on_x, on_y));
        [pick(-signed(z), x, signed(x)), pick(-y, signed(z), -y), signed(pick(x, y, z))]
    }

    /// The face's number, as an `int`.
    pub fn number(&self) -> Num<'a> {
        let int = |value| self.negative.machine().int(value);
        self.along_z.select(int(4), self.along_x.select(int(0), 2)) + self.negative.to(Kind::Int)
    }

    /// The place on the face, in 0..1.
    pub fn coordinates(&self) -> [Num<'a>; 2] {
        let scale = 0.5 / self.local[2];
        [0, 1].map(|axis| self.local[axis].fma(scale, 0.5))
    }

    /// How the coordinates change with a small change of direction.
    pub fn gradient(&self, change: Direction<'a>) -> [Num<'a>; 2] {
        let (change, scale) = (self.localize(change), 0.5 / self.local[2]);
        [0, 1].map(|axis| (change[axis] - self.local[axis] * change[2] * scale * 2.0) * scale)
    }
}

/// The face and texel that stand for one just off the edge of a face, which makes filtering seamless.
/// Texels are whole floats, and each face has `size` of them along a side.
pub fn wrap_texel<'a>(face: Num<'a>, texel: [Num<'a>; 2], size: Num<'a>) -> (Num<'a>, [Num<'a>; 2]) {
    let [s, t] = texel.map(|at| at.fma(2, 1) - size);
    let signed = |value: Num<'a>| (face & 1).eq(1).select(-value, value);
    let pick = |on_x, on_y, on_z| face.ge(4).select(on_z, face.lt(2).select(on_x, on_y));
    let major = signed(size);
    let neighbour = Face::new([pick(major, s, signed(s)), pick(-t, major, -t), pick(-signed(s), signed(t), major)]);
    (neighbour.number(), neighbour.coordinates().map(|at| (at * size).floor()))
}
