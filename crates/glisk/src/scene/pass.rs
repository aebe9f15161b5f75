//! One program drawn into one picture.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Vec3};
use glisk_engine::{Attribute, DepthTest, Device, DrawState, Format, Framebuffer, Sampler, Surface, Texture};
use glisk_engine::{TextureKind, Topology, Vertices};
use glisk_sema::{LinkedStage, Primitive, StmtKind};

use super::mesh::View;
use super::{Camera, Clock, Mesh, Orbit, Role};
use crate::{Error, Program, Result, Stage};

/// One step of a [`Scene`](super::Scene).
#[derive(Clone, Debug)]
pub struct Pass {
    /// What it runs. Textures that do not come from a pass are set here.
    pub program: Program,
    /// The width and height of its picture.
    pub size: [u32; 2],
    /// How its picture is stored.
    pub format: Format,
    /// What the picture holds where nothing is drawn. `None` keeps what the frame before left, at first zero.
    pub background: Option<[f64; 4]>,
    /// What a vertex shader is given. Without one, a vertex shader that takes a camera's matrices gets a cube, one
    /// with no attributes gets three vertices, and any other the plane that covers the screen.
    pub mesh: Option<Mesh>,
    /// The camera for the mesh.
    pub camera: Camera,
    /// The roles of uniforms and attributes, where their names do not tell. `None` leaves a uniform as it is.
    pub roles: BTreeMap<String, Option<Role>>,
    /// The attributes that have one value for all vertices, each with its scalars.
    pub constants: BTreeMap<String, Vec<f64>>,
    /// The samplers that read what passes draw.
    pub inputs: Vec<Input>,
    /// Whether it draws the six faces of a cube map, as Shadertoy's `mainCubemap` does.
    pub cube: bool,
}

/// A sampler that reads what a pass drew: in this frame if that pass is earlier, and otherwise in the frame before.
#[derive(Clone, Debug)]
pub struct Input {
    /// The sampler's name.
    pub name: String,
    /// The index of the pass.
    pub pass: usize,
    /// Whether to read its depths rather than its colours.
    pub depth: bool,
    /// How to filter and wrap.
    pub sampler: Sampler,
}

impl Pass {
    /// A pass that draws an 8-bit picture on black.
    pub fn new(program: Program, size: [u32; 2]) -> Pass {
        Pass {
            program,
            size,
            format: Format::Rgba8,
            background: Some([0.0, 0.0, 0.0, 1.0]),
            mesh: None,
            camera: Camera::default(),
            roles: BTreeMap::new(),
            constants: BTreeMap::new(),
            inputs: Vec::new(),
            cube: false,
        }
    }

    /// Sets a uniform or gives an attribute one value for all vertices, and keeps the scene from filling it in.
    pub fn set(&mut self, name: &str, values: &[f64]) -> Result<()> {
        if self.program.attribute(name).is_some() {
            self.constants.insert(name.into(), values.into());
            return Ok(());
        }
        self.program.set_uniform(name, values)?;
        self.roles.insert(name.split('[').next().unwrap_or(name).into(), None);
        Ok(())
    }

    pub(super) fn role(&self, name: &str, attribute: bool) -> Option<Role> {
        self.roles.get(name).copied().unwrap_or_else(|| Role::of_name(name, attribute))
    }

    /// The uniforms that have a role and a type that can take it, each with how many numbers that is.
    fn automatic_uniforms(&self) -> Result<Vec<(String, Role, usize)>> {
        let mut automatic = Vec::new();
        for (name, ty) in self.program.uniforms() {
            let Some(role) = self.role(&name, false) else { continue };
            let whole = matches!(role, Role::Resolution | Role::Frame);
            let count = ty.numeric().filter(|it| it.scalar.is_float() || whole).map_or(0, |it| it.count());
            let fits = match role {
                Role::Resolution => matches!(count, 2 | 3),
                Role::Time | Role::TimeDelta | Role::FrameRate | Role::Frame | Role::SampleRate => count == 1,
                Role::Date => count == 4,
                Role::Eye => matches!(count, 3 | 4),
                _ => !role.is_attribute() && matches!(count, 9 | 16),
            };
            if fits {
                automatic.push((name, role, count));
            } else if self.roles.contains_key(&name) {
                let ty = self.program.interface().types.display(ty);
                return Err(Error::Invalid(format!("the uniform `{name}` is a `{ty}`, which cannot take that role")));
            }
        }
        Ok(automatic)
    }

    fn geometry(&mut self, has_camera: bool) -> Result<Option<Geometry>> {
        let interface = self.program.interface();
        if interface.stage(Stage::Vertex).is_none() {
            let needs_one = self.mesh.is_some() || interface.stages.len() > 1;
            return if needs_one { Err(Error::Invalid("a vertex shader is needed too".into())) } else { Ok(None) };
        }
        let mesh = self.mesh.take().unwrap_or_else(|| match has_camera {
            _ if interface.attributes.is_empty() => Mesh { indices: vec![0, 1, 2], ..Mesh::plane() },
            true => Mesh::cube(),
            false => Mesh::plane(),
        });
        let mut mesh = mesh.complete()?;
        let attributes = super::attributes::of(self, &mesh)?;
        let topology = match interface.stage(Stage::Geometry).and_then(|stage| stage.module.layout.input_primitive) {
            _ if interface.stage(Stage::TessEvaluation).is_some() => Topology::Patches(3),
            Some(Primitive::Points) => {
                mesh.indices = (0..mesh.positions.len() as u32).collect();
                Topology::Points
            }
            _ => Topology::Triangles,
        };
        let state = DrawState {
            depth: Some(DepthTest::default()),
            front_is_clockwise: self.program.is_vulkan(),
            ..DrawState::default()
        };
        Ok(Some(Geometry { bounds: mesh.bounds(), indices: mesh.indices, attributes, topology, state }))
    }
}

#[derive(Debug)]
struct Geometry {
    indices: Vec<u32>,
    attributes: Vec<Attribute>,
    topology: Topology,
    state: DrawState,
    bounds: (Vec3, f32),
}

/// What the camera looks at when there is no mesh.
const UNIT_BOUNDS: (Vec3, f32) = (Vec3::ZERO, 1.0);

/// For each face of a cube map, the directions of its s axis, its t axis and its centre (OpenGL 4.6, table 8.19).
const FACES: [[f64; 9]; 6] = [
    [0., 0., -1., 0., -1., 0., 1., 0., 0.],
    [0., 0., 1., 0., -1., 0., -1., 0., 0.],
    [1., 0., 0., 0., 0., 1., 0., 1., 0.],
    [1., 0., 0., 0., 0., -1., 0., -1., 0.],
    [1., 0., 0., 0., -1., 0., 0., 0., 1.],
    [-1., 0., 0., 0., -1., 0., 0., 0., -1.],
];

/// What runs one draw, as [`Program::draw`] does.
pub(super) type Draw<'a> = dyn FnMut(&Program, Option<(&Vertices, &DrawState)>, &Framebuffer) -> Result<()> + 'a;

/// A pass with its surfaces and vertices.
#[derive(Debug)]
pub(super) struct ReadyPass {
    pub pass: Pass,
    pub color: Surface,
    /// Copies of the colours and the depths for samplers to read, where any does.
    pub textures: [Option<Texture>; 2],
    target: Framebuffer,
    geometry: Option<Geometry>,
    view: View,
    automatic: Vec<(String, Role, usize)>,
    /// Whether a draw can leave pixels as they were.
    leaves_gaps: bool,
}

impl ReadyPass {
    pub fn new(mut pass: Pass) -> Result<ReadyPass> {
        let automatic = pass.automatic_uniforms()?;
        let geometry = pass.geometry(automatic.iter().any(|&(_, _, count)| count == 16))?;
        let [width, height] = pass.size;
        let color = Surface::new(pass.format, width, height)?;
        let depth = geometry.as_ref().map(|_| Surface::new(Format::Depth32F, width, height)).transpose()?;
        let bounds = geometry.as_ref().map_or(UNIT_BOUNDS, |geometry| geometry.bounds);
        let discards =
            |stage: &LinkedStage| stage.module.stmts.iter().any(|(_, it)| matches!(it.kind, StmtKind::Discard));
        let leaves_gaps = geometry.is_some() || pass.program.interface().stages.iter().any(discards);
        let view = pass.camera.place(bounds, width as f32 / height as f32);
        if pass.program.is_vulkan() {
            super::vulkan::flip_textures(&mut pass.program)?;
        }
        let target = Framebuffer { depth, ..Framebuffer::new(&color) };
        Ok(ReadyPass { pass, color, textures: [None, None], target, geometry, view, automatic, leaves_gaps })
    }

    /// Makes the texture through which samplers read this pass.
    pub fn add_texture(&mut self, depth: bool, mipmapped: bool) -> Result<()> {
        if depth && self.geometry.is_none() {
            return Err(Error::Invalid("only a pass with a vertex shader has depths to read".into()));
        }
        let [width, height] = self.pass.size;
        let (kind, layers) = if self.pass.cube { (TextureKind::Cube, 6) } else { (TextureKind::D2, 1) };
        let format = if depth { Format::Depth32F } else { self.pass.format };
        let levels = if mipmapped { Texture::ALL_LEVELS } else { 1 };
        self.textures[usize::from(depth)] = Some(Texture::new(kind, format, [width, height, layers], levels)?);
        Ok(())
    }

    pub fn fills_in(&self, name: &str) -> bool {
        self.automatic.iter().any(|(own, ..)| own == name)
    }

    pub fn orbit(&mut self, orbit: Orbit) -> bool {
        let (bounds, [width, height]) = (self.geometry.as_ref().map_or(UNIT_BOUNDS, |it| it.bounds), self.pass.size);
        let aspect = width as f32 / height as f32;
        self.view = self.pass.camera.orbited(orbit, bounds, aspect).place(bounds, aspect);
        self.automatic.iter().any(|&(_, role, count)| role == Role::Eye || count >= 9)
    }

    pub fn prepare(&self, device: &Device) -> Result<()> {
        self.with_vertices(|vertices| self.pass.program.prepare(device, vertices, &self.target))
    }

    pub fn draw(&mut self, draw: &mut Draw, clock: Clock) -> Result<()> {
        for (name, role, count) in &self.automatic {
            let values = self.values(*role, *count, clock);
            self.pass.program.set_uniform(name, &values[..*count])?;
        }
        if self.pass.cube {
            let mut texels = Vec::new();
            for face in FACES {
                self.pass.program.set_uniform("glisk_face", &face)?;
                self.draw_once(draw)?;
                texels.extend(self.color.read_words(0)?);
            }
            self.textures[0].as_ref().map(|texture| texture.write_words(0, texels.into_iter())).transpose()?;
        } else {
            self.draw_once(draw)?;
            for (surface, texture) in [Some(&self.color), self.target.depth.as_ref()].into_iter().zip(&self.textures) {
                surface.zip(texture.as_ref()).map(|(surface, texture)| surface.copy_to(texture, 0)).transpose()?;
            }
        }
        self.textures.iter().flatten().for_each(Texture::generate_mipmaps);
        Ok(())
    }

    fn draw_once(&self, draw: &mut Draw) -> Result<()> {
        if let Some(background) = self.pass.background.filter(|_| self.leaves_gaps) {
            self.color.clear(background);
        }
        self.target.depth.iter().for_each(|depth| depth.clear([1.0; 4]));
        self.with_vertices(|vertices| draw(&self.pass.program, vertices, &self.target))
    }

    fn with_vertices<T>(&self, action: impl FnOnce(Option<(&Vertices, &DrawState)>) -> T) -> T {
        let Some(Geometry { indices, attributes, topology, state, .. }) = &self.geometry else { return action(None) };
        action(Some((&Vertices::indexed(*topology, indices, attributes), state)))
    }

    /// At least `count` numbers for a uniform.
    fn values(&self, role: Role, count: usize, clock: Clock) -> Vec<f64> {
        let View { eye, view, projection } = self.view;
        let projection =
            if self.pass.program.is_vulkan() { super::vulkan::CLIP_SPACE * projection } else { projection };
        let matrix = match role {
            Role::Resolution => return vec![self.pass.size[0].into(), self.pass.size[1].into(), 1.0],
            Role::Time => return vec![clock.time],
            Role::TimeDelta => return vec![1.0 / clock.rate],
            Role::FrameRate => return vec![clock.rate],
            Role::Frame => return vec![clock.frame.into()],
            Role::Date => return vec![2020.0, 0.0, 1.0, clock.time],
            Role::SampleRate => return vec![44100.0],
            Role::Eye => return eye.extend(1.0).to_array().map(f64::from).into(),
            Role::View | Role::ModelView => view,
            // The view is rigid, so its rotation is its own inverse transpose.
            Role::NormalMatrix => Mat4::from_mat3(Mat3::from_mat4(view)),
            Role::Projection => projection,
            Role::ViewProjection | Role::ModelViewProjection => projection * view,
            _ => Mat4::IDENTITY,
        };
        match count {
            9 => Mat3::from_mat4(matrix).to_cols_array().map(f64::from).into(),
            _ => matrix.to_cols_array().map(f64::from).into(),
        }
    }
}
