//! Triangle meshes and the camera that looks at them.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Vec2, Vec3};

use super::Role;
use crate::{Error, Result};

/// Indexed triangles, whose fronts run anticlockwise. Each list but `positions` and `indices` may be empty.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// If empty, they are averaged from the triangles.
    pub normals: Vec<[f32; 3]>,
    /// If empty, they are 0.
    pub uvs: Vec<[f32; 2]>,
    /// If empty, they are white.
    pub colors: Vec<[f32; 4]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// The square from -1 to 1 in x and y, facing +z. With no transform it covers the screen.
    pub fn plane() -> Mesh {
        let mut mesh = Mesh::default();
        mesh.add_grid([1, 1], |uv| ((2.0 * uv - 1.0).extend(0.0), Vec3::Z));
        mesh
    }

    /// The cube from -1 to 1, with the whole texture on each face.
    pub fn cube() -> Mesh {
        let mut mesh = Mesh::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
            let right = up.cross(normal);
            mesh.add_grid([1, 1], |uv| (normal + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0), normal));
        }
        mesh
    }

    /// The sphere of radius 1, with longitude as `u` and latitude as `v`.
    pub fn sphere() -> Mesh {
        let mut mesh = Mesh::default();
        mesh.add_grid([96, 48], |uv| {
            let (around, up) = (Vec2::from_angle(TAU * uv.x.fract()), Vec2::from_angle(PI * uv.y));
            let point = Vec3::new(-around.y * up.y, -up.x, -around.x * up.y);
            (point, point)
        });
        mesh
    }

    /// Adds a sheet of quads. `surface` gives the position and the normal at each `uv`.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (here, above) = (self.positions.len() as u32, self.positions.len() as u32 + columns + 1);
            if row < rows && column < columns {
                self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
            }
            let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = surface(uv);
            self.positions.push(position.into());
            self.normals.push(normal.into());
            self.uvs.push(uv.into());
        }
    }

    /// Checks the lists, and fills in those that are empty.
    pub fn complete(mut self) -> Result<Mesh> {
        let count = self.positions.len();
        if self.indices.len() < 3 {
            return Err(Error::Invalid("the mesh has no triangles".into()));
        }
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= count) {
            return Err(Error::Invalid(format!("the mesh uses vertex {index}, but has only {count}")));
        }
        if self.normals.len() != count {
            self.normals = self.averaged(|_, [first, second]| first.cross(second));
        }
        self.uvs.resize(count, [0.0; 2]);
        self.colors.resize(count, [1.0; 4]);
        Ok(self)
    }

    /// For each vertex, the direction of the sum of what `of_triangle` makes of its triangles' corners and edges.
    fn averaged(&self, of_triangle: impl Fn([usize; 3], [Vec3; 2]) -> Vec3) -> Vec<[f32; 3]> {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for corners in self.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|index| index as usize)) {
            let [a, b, c] = corners.map(|index| Vec3::from(self.positions[index]));
            let value = of_triangle(corners, [b - a, c - a]);
            corners.into_iter().for_each(|index| sums[index] += value);
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::X).into()).collect()
    }

    /// The values of one attribute of a complete mesh, and how many each vertex has.
    pub(super) fn attribute(&self, role: Role) -> (Vec<f32>, usize) {
        let along = |pick: fn([Vec3; 2], [Vec2; 2]) -> Vec3| {
            let direction = |corners: [usize; 3], edges| {
                let [a, b, c] = corners.map(|index| Vec2::from(self.uvs[index]));
                pick(edges, [b - a, c - a]) * (b - a).perp_dot(c - a).signum()
            };
            self.averaged(direction).into_flattened()
        };
        match role {
            Role::Normal => (self.normals.as_flattened().into(), 3),
            Role::Uv => (self.uvs.as_flattened().into(), 2),
            Role::Color => (self.colors.as_flattened().into(), 4),
            Role::Tangent => (along(|edges, steps| edges[0] * steps[1].y - edges[1] * steps[0].y), 3),
            Role::Bitangent => (along(|edges, steps| edges[1] * steps[0].x - edges[0] * steps[1].x), 3),
            _ => (self.positions.as_flattened().into(), 3),
        }
    }

    /// The centre and the radius of a ball that holds the mesh.
    pub(super) fn bounds(&self) -> (Vec3, f32) {
        let points = || self.positions.iter().map(|&point| Vec3::from(point)).filter(|point| point.is_finite());
        let centre = (points().fold(Vec3::MAX, Vec3::min) + points().fold(Vec3::MIN, Vec3::max)) / 2.0;
        let radius = points().map(|point| point.distance(centre)).fold(0.0, f32::max);
        (centre, if radius > 0.0 { radius } else { 1.0 })
    }
}

/// A perspective camera with +y up. What is `None` is chosen so that the mesh fills the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// Where it is.
    pub eye: Option<[f32; 3]>,
    /// What it looks at.
    pub target: Option<[f32; 3]>,
}

/// A move of a camera around what it looks at.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    /// Radians around the vertical.
    pub yaw: f32,
    /// Radians upwards. The camera stops short of the poles.
    pub pitch: f32,
    /// What its distance is multiplied by.
    pub zoom: f32,
}

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = PI / 4.0;

/// A camera that has been placed.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub eye: Vec3,
    pub view: Mat4,
    pub projection: Mat4,
}

impl Camera {
    pub(super) fn orbited(self, Orbit { yaw, pitch, zoom }: Orbit, bounds: (Vec3, f32), aspect: f32) -> Camera {
        const STEEPEST: f32 = 1.55;
        if (yaw, pitch, zoom) == (0.0, 0.0, 1.0) {
            return self;
        }
        let target = self.target.map_or(bounds.0, Vec3::from);
        let away = self.place(bounds, aspect).eye - target;
        let around = away.x.atan2(away.z) + yaw;
        let above = (away.y.atan2(away.x.hypot(away.z)) + pitch).clamp(-STEEPEST, STEEPEST);
        let direction = Vec3::new(around.sin() * above.cos(), above.sin(), around.cos() * above.cos());
        Camera { eye: Some((target + direction * away.length() * zoom).into()), ..self }
    }

    pub(super) fn place(self, (centre, radius): (Vec3, f32), aspect: f32) -> View {
        let half_angle = ((FIELD_OF_VIEW / 2.0).tan() * aspect.min(1.0)).atan();
        let target = self.target.map_or(centre, Vec3::from);
        let fitting = target + Vec3::new(0.55, 0.45, 1.0).normalize() * 1.05 * radius / half_angle.sin();
        let eye = self.eye.map_or(fitting, Vec3::from);
        let ahead = (target - eye).normalize_or(Vec3::NEG_Z);
        let up = if ahead.y.abs() > 0.9999 { Vec3::NEG_Z } else { Vec3::Y };
        // Shaders move vertices, so the planes leave plenty of room around the mesh.
        let (near, far) = (radius / 20.0, 4.0 * eye.distance(centre) + 50.0 * radius);
        View {
            eye,
            view: glam::camera::rh::view::look_to_mat4(eye, ahead, up),
            projection: glam::camera::rh::proj::opengl::perspective(FIELD_OF_VIEW, aspect, near, far),
        }
    }
}
