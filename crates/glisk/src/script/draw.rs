//! The `draw` commands.

use glisk_engine::{Attribute, Topology, Vertices};

use super::commands::Runner;
use super::words::{Number, Words};
use super::{Outcome, vertex_data};

const TOPOLOGIES: &[(&str, Topology)] = &[
    ("POINTS", Topology::Points),
    ("LINES", Topology::Lines),
    ("LINE_STRIP", Topology::LineStrip),
    ("LINE_LOOP", Topology::LineLoop),
    ("TRIANGLES", Topology::Triangles),
    ("TRIANGLE_STRIP", Topology::TriangleStrip),
    ("TRIANGLE_FAN", Topology::TriangleFan),
    ("QUADS", Topology::Quads),
    ("QUAD_STRIP", Topology::QuadStrip),
    ("LINES_ADJACENCY", Topology::LinesAdjacency),
    ("LINE_STRIP_ADJACENCY", Topology::LineStripAdjacency),
    ("TRIANGLES_ADJACENCY", Topology::TrianglesAdjacency),
    ("TRIANGLE_STRIP_ADJACENCY", Topology::TriangleStripAdjacency),
    ("POLYGON", Topology::TriangleFan),
    ("PATCHES", Topology::Patches(0)),
];

impl Runner<'_> {
    pub(super) fn draw(&mut self, words: &mut Words) -> Outcome {
        if words.eat("arrays") {
            return self.draw_arrays(words);
        }
        if words.eat("elements") {
            let (topology, count, first) = (self.topology(words)?, words.uint()?, words.number(Number::Int)? as i32);
            let indices = self.data.indices.get(..count as usize).ok_or("[elements] has fewer indices")?.to_vec();
            return self.submit(
                Vertices { first, ..Vertices::indexed(topology, &indices, &[]) },
                self.data.attributes.clone(),
            );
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
        let (topology, [first, count]) = (self.topology(words)?, words.uints()?);
        let instances = if instanced { words.uint()? } else { 1 };
        let base_instance = if based { words.uint()? } else { 0 };
        if let Some(rows) = self.data.rows.filter(|&rows| first + count > rows) {
            return Err(format!("[vertex data] has only {rows} rows").into());
        }
        let vertices =
            Vertices { first: first as i32, instances, base_instance, ..Vertices::new(topology, count, &[]) };
        self.submit(vertices, self.data.attributes.clone())
    }

    fn topology(&self, words: &mut Words) -> Outcome<Topology> {
        Ok(match words.choice(TOPOLOGIES)? {
            Topology::Patches(_) => Topology::Patches(self.state.patch_vertices),
            topology => topology,
        })
    }

    fn submit(&mut self, vertices: Vertices, mut attributes: Vec<Attribute>) -> Outcome {
        // The first attribute at a location wins.
        attributes.extend(self.legacy.attributes(&self.program).collect::<Outcome<Vec<_>>>()?);
        let (state, bindings) = (self.state.draw_state(), self.prepare()?);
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
