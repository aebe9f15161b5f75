//! The `draw` commands.

use glisk::sema::BuiltinVariable;
use glisk_engine::{Attribute, Topology, Vertices};

use super::commands::Runner;
use super::words::{Number, Words};
use super::{Outcome, vertex_data};

/// A primitive type, of which the legacy ones are drawn as triangles.
#[derive(Clone, Copy)]
enum Mode {
    Plain(Topology),
    Patches,
    /// Quads that start this many vertices apart, and each one's two triangles, which end with its provoking vertex.
    Quads(usize, [u32; 6]),
    Polygon,
}

const MODES: &[(&str, Mode)] = &[
    ("POINTS", Mode::Plain(Topology::Points)),
    ("LINES", Mode::Plain(Topology::Lines)),
    ("LINE_STRIP", Mode::Plain(Topology::LineStrip)),
    ("LINE_LOOP", Mode::Plain(Topology::LineLoop)),
    ("TRIANGLES", Mode::Plain(Topology::Triangles)),
    ("TRIANGLE_STRIP", Mode::Plain(Topology::TriangleStrip)),
    ("TRIANGLE_FAN", Mode::Plain(Topology::TriangleFan)),
    ("LINES_ADJACENCY", Mode::Plain(Topology::LinesAdjacency)),
    ("LINE_STRIP_ADJACENCY", Mode::Plain(Topology::LineStripAdjacency)),
    ("TRIANGLES_ADJACENCY", Mode::Plain(Topology::TrianglesAdjacency)),
    ("TRIANGLE_STRIP_ADJACENCY", Mode::Plain(Topology::TriangleStripAdjacency)),
    ("PATCHES", Mode::Patches),
    ("QUADS", Mode::Quads(4, [0, 1, 3, 1, 2, 3])),
    ("QUAD_STRIP", Mode::Quads(2, [2, 0, 3, 0, 1, 3])),
    ("POLYGON", Mode::Polygon),
];

/// Legacy primitives need a list of indices, so their number is limited.
const MAX_LEGACY_VERTICES: u32 = 1 << 24;

impl Runner<'_> {
    pub(super) fn draw(&mut self, words: &mut Words) -> Outcome {
        if words.eat("arrays") {
            return self.draw_arrays(words);
        }
        if words.eat("elements") {
            let (mode, count, first) = (words.choice(MODES)?, words.uint()?, words.number(Number::Int)? as i32);
            let indices =
                self.data.indices.get(..count as usize).ok_or("[elements] has fewer indices than that")?.to_vec();
            return self
                .draw_mode(mode, Vertices { first, count, ..Vertices::indexed(Topology::Points, &indices, &[]) });
        }
        let instanced = words.eat("instanced");
        words.choice(&[("arrays", ()), ("elements", ()), ("rect", ())])?;
        let (textured, in_pixels, patch) = (words.eat("tex"), words.eat("ortho"), words.eat("patch"));
        let instances = if instanced { words.uint()? } else { 1 };
        let mut rect: [f32; 4] = words.floats()?;
        if in_pixels {
            let scale = |i: usize| 2.0 * f64::from(rect[i] / self.requirements.size[i % 2] as f32);
            rect = [scale(0) - 1.0, scale(1) - 1.0, scale(2), scale(3)].map(|value| value as f32);
        }
        let mut attributes = Vec::from_iter(self.corners(["piglit_vertex", "gl_Vertex"], rect));
        if textured {
            attributes.extend(self.corners(["piglit_texcoord", "gl_MultiTexCoord0"], words.floats()?));
        }
        if attributes.is_empty() && !self.program.linked().attributes.iter().any(|port| port.name == "gl_Vertex") {
            // Position is attribute 0, whatever the shader calls it.
            attributes.push(rectangle(0, rect));
        }
        let topology = if patch { Topology::Patches(4) } else { Topology::TriangleStrip };
        let attributes = attributes.into_iter().collect::<Outcome<_>>()?;
        self.submit(Vertices { instances, ..Vertices::new(topology, 4, &[]) }, attributes)
    }

    /// A rectangle's corners, for the first of these attributes that the program has.
    fn corners(&self, names: [&str; 2], rect: [f32; 4]) -> Option<Outcome<Attribute>> {
        let location = names.into_iter().find_map(|name| vertex_data::location(self.program.linked(), name).ok())?;
        Some(rectangle(location, rect))
    }

    fn draw_arrays(&mut self, words: &mut Words) -> Outcome {
        let (instanced, based) = (words.eat("instanced"), words.eat("base"));
        let (mode, [first, count]) = (words.choice(MODES)?, words.uints()?);
        let instances = if instanced { words.uint()? } else { 1 };
        let base_instance = if based { words.uint()? } else { 0 };
        if let Some(rows) = self.data.rows.filter(|&rows| first + count > rows) {
            return Err(format!("[vertex data] has only {rows} rows").into());
        }
        let vertices = Vertices::new(Topology::Points, count, &[]);
        self.draw_mode(mode, Vertices { first: first as i32, instances, base_instance, ..vertices })
    }

    fn draw_mode(&mut self, mode: Mode, vertices: Vertices) -> Outcome {
        let (count, attributes) = (vertices.count, self.data.attributes.clone());
        let positions: Vec<u32> = match mode {
            Mode::Plain(topology) => return self.submit(Vertices { topology, ..vertices }, attributes),
            Mode::Patches => {
                return self.submit(
                    Vertices { topology: Topology::Patches(self.state.patch_vertices), ..vertices },
                    attributes,
                );
            }
            _ if count > MAX_LEGACY_VERTICES => {
                return Err(format!("quads and polygons have at most {MAX_LEGACY_VERTICES} vertices").into());
            }
            Mode::Quads(step, corners) => (0..count.saturating_sub(3))
                .step_by(step)
                .flat_map(|first| corners.map(|corner| first + corner))
                .collect(),
            Mode::Polygon => (2..count).flat_map(|last| [last - 1, last, 0]).collect(),
        };
        let indices = Vec::from_iter(positions.into_iter().map(|i| vertices.indices.map_or(i, |all| all[i as usize])));
        self.submit(Vertices { topology: Topology::Triangles, indices: Some(&indices), ..vertices }, attributes)
    }

    fn submit(&mut self, vertices: Vertices, mut attributes: Vec<Attribute>) -> Outcome {
        // The first attribute at a location wins.
        attributes.extend(self.legacy.attributes(&self.program).collect::<Outcome<Vec<_>>>()?);
        let mut variables = self.program.linked().stages.iter().flat_map(|stage| stage.module.variables.items());
        let in_eye_space =
            variables.any(|variable| variable.builtin == Some(BuiltinVariable::ClipVertex) && variable.written);
        let planes = if in_eye_space { self.legacy.clip_planes.into() } else { self.legacy.projected_planes() };
        let (state, bindings) = (self.state.draw_state(planes), self.prepare()?);
        let vertices = Vertices { attributes: &attributes, ..vertices };
        self.draw_target.change(|framebuffer| {
            let drawn = self.device.draw(&self.program, &bindings, &vertices, &state, framebuffer);
            drawn.map_err(|error| super::commands::explain(&error, &self.origin))
        })
    }
}

/// The corners of x, y, width and height, in the order of a strip.
fn rectangle(location: u32, [x, y, width, height]: [f32; 4]) -> Outcome<Attribute> {
    let corners = [[x, y], [x + width, y], [x, y + height], [x + width, y + height]];
    let bytes = Vec::from_iter(corners.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    vertex_data::attribute(location, Number::Float, 2, &bytes)
}
