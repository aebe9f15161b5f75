//! The compatibility profile's built-in uniforms and current attributes.

use std::collections::BTreeMap;

use glisk_engine::{Attribute, Program};

use super::{Outcome, vertex_data};

/// By columns.
type Matrix = [[f64; 4]; 4];

const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// Scripts can change only the projection: the model-view and texture matrices stay the identity.
pub struct Legacy {
    projection: Matrix,
    inverse: Matrix,
    /// The value of each attribute that has no array.
    pub current: BTreeMap<String, [f32; 4]>,
}

impl Default for Legacy {
    fn default() -> Self {
        let current = [("gl_Color".into(), [1.0; 4]), ("gl_Normal".into(), [0.0, 0.0, 1.0, 1.0])].into();
        Self { projection: IDENTITY, inverse: IDENTITY, current }
    }
}

impl Legacy {
    /// `glOrtho`, with depths from -1 to 1.
    pub fn ortho(&mut self, sides: [f32; 4]) {
        let ([x, width], [y, height]) = (span(sides[0], sides[1]), span(sides[2], sides[3]));
        let matrix = |[sx, sy]: [f64; 2], [tx, ty]: [f64; 2]| {
            [[sx, 0.0, 0.0, 0.0], [0.0, sy, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0], [tx, ty, 0.0, 1.0]]
        };
        self.projection = matrix([1.0 / width, 1.0 / height], [-x / width, -y / height]);
        self.inverse = matrix([width, height], [x, y]);
    }

    /// `glFrustum`
    pub fn frustum(&mut self, [left, right, bottom, top, near, far]: [f32; 6]) {
        let ([x, width], [y, height], [z, depth]) = (span(left, right), span(bottom, top), span(near, far));
        let (near, reach) = (f64::from(near), -f64::from(near) * f64::from(far) / depth);
        let skew = [x / width, y / height, -z / depth, -1.0];
        self.projection = [[near / width, 0.0, 0.0, 0.0], [0.0, near / height, 0.0, 0.0], skew, [0.0, 0.0, reach, 0.0]];
        let last = [x / near, y / near, -1.0, skew[2] / reach];
        self.inverse =
            [[width / near, 0.0, 0.0, 0.0], [0.0, height / near, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0 / reach], last];
    }

    pub fn set_uniforms(&self, program: &mut Program, clip_planes: &[[f32; 4]]) -> Outcome {
        let linked = program.linked();
        let builtins = linked.uniforms.iter().filter(|uniform| uniform.name.starts_with("gl_"));
        let sizes = builtins.map(|uniform| (uniform.name.clone(), linked.types.scalar_count(uniform.ty) as usize));
        for (name, count) in sizes.collect::<Vec<_>>() {
            if let Some(values) = self.uniform(&name, clip_planes) {
                program.set_uniform(&name, &values.into_iter().cycle().take(count).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    fn uniform(&self, name: &str, clip_planes: &[[f32; 4]]) -> Option<Vec<f64>> {
        match name {
            "gl_ClipPlane" => Some(clip_planes.as_flattened().iter().map(|&value| value.into()).collect()),
            "gl_NormalMatrix" => Some(vec![1.0, 0.0, 0.0, 0.0]),
            "gl_NormalScale" => Some(vec![1.0]),
            _ => {
                let (kind, form) = name.split_once("Matrix")?;
                let projection = if form.starts_with("Inverse") { self.inverse } else { self.projection };
                let matrix = if kind.ends_with("Projection") { projection } else { IDENTITY };
                let transposed = form.ends_with("Transpose");
                Some((0..16).map(|i| if transposed { matrix[i % 4][i / 4] } else { matrix[i / 4][i % 4] }).collect())
            }
        }
    }

    /// The current values of the program's attributes.
    pub fn attributes(&self, program: &Program) -> impl Iterator<Item = Outcome<Attribute>> {
        let ports = program.linked().attributes.iter();
        ports.filter_map(|port| Some(vertex_data::constant(port.location, *self.current.get(&port.name)?)))
    }
}

/// The middle of a range, and half of its length.
fn span(low: f32, high: f32) -> [f64; 2] {
    [f64::from(high) + f64::from(low), f64::from(high) - f64::from(low)].map(|twice| twice / 2.0)
}
