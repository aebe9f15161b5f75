use glisk_engine::{
    Attribute, Bindings, Blend, BlendFactor, Buffer, Compare, DepthTest, Device, DrawState, Format, Framebuffer,
    Program, Sampler, Surface, Texture, Topology, Vertices,
};
use glisk_syntax::Stage::{Fragment, Geometry, TessEvaluation, Vertex};

use crate::support::{RANDOM, device, devices, program, surface};

const SIZE: [u32; 2] = [150, 100];

/// Textured triangles of every size, in perspective, some of which cross the near plane.
fn scattered_triangles() -> (Program, Bindings) {
    let vertex = format!(
        "{RANDOM} out vec2 uv; flat out vec4 tint;
        void main() {{
            int triangle = gl_VertexID / 3;
            vec4 corner = random(gl_VertexID + 99999), centre = random(triangle);
            float size = triangle % 40 == 0 ? 4.0 : 0.1, w = 0.5 + corner.w;
            gl_Position = vec4(centre.xyz * 2.0 - 1.0 + (corner.xyz - 0.5) * vec3(size, size, 0.3), 1.0) * w;
            uv = corner.xy;
            tint = centre;
        }}"
    );
    let fragment = "uniform sampler2D image; in vec2 uv; flat in vec4 tint; out vec4 color;
        void main() { color = texture(image, uv) * tint + fwidth(uv.x); }";
    let texels = Vec::from_iter((0..16 * 16 * 4).map(|i| (i * 37 % 251) as u8));
    let textures = [(0, (Texture::from_rgba8(16, 16, &texels).unwrap(), Sampler::default()))].into();
    (program(&[(Vertex, &vertex), (Fragment, fragment)]), Bindings { textures, ..Default::default() })
}

/// Draws 3,000 triangles, `at_once` in each draw, and gives the words of the colours and the depths.
fn draw_scattered(device: &mut Device, state: &DrawState, samples: u32, at_once: u32) -> [Vec<u32>; 2] {
    let (program, bindings) = scattered_triangles();
    let [color, depth] = [Format::Rgba32F, Format::Depth32F]
        .map(|format| Surface::with_layers_and_samples(format, SIZE[0], SIZE[1], 1, samples).unwrap());
    depth.clear([0.5; 4]);
    let framebuffer = Framebuffer { depth: Some(depth.clone()), ..Framebuffer::new(&color) };
    for first in (0..3000).step_by(at_once as usize) {
        let vertices = Vertices { first: 3 * first, ..Vertices::new(Topology::Triangles, 3 * at_once, &[]) };
        device.draw(&program, &bindings, &vertices, state, &framebuffer).unwrap();
    }
    [color, depth].map(|surface| surface.read_words(0).unwrap())
}

fn blending(src: BlendFactor, dst: BlendFactor) -> DrawState {
    let mut state = DrawState::default();
    state.colors[0].blend = Some(Blend::new(src, dst));
    state
}

/// A triangle that is drawn alone is never packed with others, nor hidden by them.
#[test]
fn every_device_gives_the_bits_of_drawing_one_triangle_at_a_time() {
    let tested = |compare| DrawState { depth: Some(DepthTest { compare, write: true }), ..Default::default() };
    let blended = blending(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    for (state, samples) in [(blended, 1), (tested(Compare::Less), 1), (tested(Compare::GreaterEqual), 2)] {
        let expected = draw_scattered(&mut device(), &state, samples, 1);
        assert!(expected[0].iter().filter(|&&word| word != 0).count() > expected[0].len() / 2);
        for mut device in devices() {
            assert!(draw_scattered(&mut device, &state, samples, 3000) == expected, "{state:?}");
        }
    }
}

/// How many times each pixel is drawn.
fn count_fragments(program: &Program, vertices: &Vertices, samples: u32) -> Vec<u32> {
    let counts = Surface::with_layers_and_samples(Format::R32F, SIZE[0], SIZE[1], 1, samples).unwrap();
    let state = blending(BlendFactor::One, BlendFactor::One);
    device().draw(program, &Bindings::default(), vertices, &state, &Framebuffer::new(&counts)).unwrap();
    counts.read_words(0).unwrap()
}

const ONE: &str = "out vec4 color; void main() { color = vec4(1.0); }";

#[test]
fn a_mesh_covers_each_sample_once() {
    // The inner vertices are shaken, and the outer ones are far enough away to need clipping.
    let vertex = format!(
        "{RANDOM} void main() {{
            vec2 cell = vec2(gl_VertexID % 41, gl_VertexID / 41) - 20.0;
            vec2 place = (cell + random(gl_VertexID).xy * 0.4) / 15.0;
            gl_Position = vec4(mix(place, cell * 1e3, equal(abs(cell), vec2(20.0))), 0.0, 1.0);
        }}"
    );
    let strip = |row: u32| (0..82).map(move |i| (row + i % 2) * 41 + i / 2).chain([Vertices::RESTART]);
    let (indices, program) = (Vec::from_iter((0..40).flat_map(strip)), program(&[(Vertex, &vertex), (Fragment, ONE)]));
    for samples in [1, 4, 8] {
        let counts = count_fragments(&program, &Vertices::indexed(Topology::TriangleStrip, &indices, &[]), samples);
        assert!(counts.iter().all(|&count| count == 1f32.to_bits()), "{samples} samples");
    }
}

#[test]
fn patches_meet_after_tessellation_and_a_geometry_shader() {
    let evaluation = "layout(quads, fractional_odd_spacing) in; void main() {
        vec2 cell = vec2(gl_PrimitiveID % 7, gl_PrimitiveID / 7) + gl_TessCoord.xy;
        gl_Position = vec4((cell + 0.2 * sin(cell.yx * 2.0)) / 3.0 - 1.15, 0.0, 1.0);
    }";
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }";
    let stages = [(Vertex, "void main() {}"), (TessEvaluation, evaluation), (Geometry, geometry), (Fragment, ONE)];
    let (counts, mut state) = (surface(Format::R32F, SIZE), blending(BlendFactor::One, BlendFactor::One));
    (state.outer_levels, state.inner_levels) = ([6.3, 4.0, 6.3, 4.0], [9.5, 5.0]);
    let (vertices, framebuffer) = (Vertices::new(Topology::Patches(1), 49, &[]), Framebuffer::new(&counts));
    device().draw(&program(&stages), &Bindings::default(), &vertices, &state, &framebuffer).unwrap();
    assert!(counts.read_words(0).unwrap().iter().all(|&count| count == 1f32.to_bits()));
}

#[test]
fn attributes_follow_their_offsets_strides_and_divisors() {
    let vertex =
        "layout(location = 0) in float x; layout(location = 1) in vec4 tint; layout(location = 2) in vec4 absent;
        flat out vec4 value;
        void main() { gl_Position = vec4(x, gl_InstanceID * 0.5 - 0.75, absent.zw); value = tint; }";
    let program =
        program(&[(Vertex, vertex), (Fragment, "flat in vec4 value; out vec4 c; void main() { c = value; }")]);
    let places = Buffer::from_bytes([9.0, 9.0, 9.0, -0.5, 9.0, 0.5].map(f32::to_le_bytes).as_flattened()).unwrap();
    let tints = Buffer::from_bytes(&[9, 9, 9, 9, 1, 2, 3, 4, 5, 6, 7, 8]).unwrap();
    let attributes = [
        Attribute { offset: 4, stride: 8, ..Attribute::new(0, &places, Format::R32F) },
        Attribute { divisor: 3, ..Attribute::new(1, &tints, Format::Rgba8) },
    ];
    let vertices = Vertices::indexed(Topology::Points, &[1, 0], &attributes);
    let (vertices, picture) =
        (Vertices { first: 1, instances: 4, base_instance: 1, ..vertices }, surface(Format::Rgba8, [2, 4]));
    device()
        .draw(&program, &Bindings::default(), &vertices, &DrawState::default(), &Framebuffer::new(&picture))
        .unwrap();
    assert_eq!(picture.read_rgba8(), [[1, 2, 3, 4].repeat(6), [5, 6, 7, 8].repeat(2)].concat());
}

#[test]
fn wild_positions_and_indices_harm_nothing() {
    let vertex = "const float WILD[] = float[](0.0, 0.5, -1.0, 1e-38, 3e38, -3e38, 1e9, 1.0 / 0.0, 0.0 / 0.0);
        void main() {
            uint n = uint(gl_VertexID) * 0x9e3779b1u >> 8;
            gl_Position = vec4(WILD[n % 9u], WILD[n / 9u % 9u], WILD[n / 81u % 9u], WILD[n / 729u % 9u]);
            gl_PointSize = gl_Position.y;
        }";
    let program = program(&[(Vertex, vertex), (Fragment, ONE)]);
    let indices = Vec::from_iter((0..20_000u32).map(|i| i.wrapping_mul(0x7feb_352d)));
    for topology in [Topology::Points, Topology::LineStrip, Topology::TriangleStrip] {
        let counts = count_fragments(&program, &Vertices::indexed(topology, &indices, &[]), 1);
        assert!(counts.iter().any(|&count| count != 0), "{topology:?}");
    }
}

#[test]
fn a_full_screen_pass_reaches_every_pixel_and_keeps_discarded_ones() {
    let text = "in vec2 uv; out vec4 color;
        void main() { if (int(gl_FragCoord.x) % 7 == 3) discard; color = vec4(gl_FragCoord.xy, uv * vec2(1030, 11)); }";
    for mut device in devices() {
        let picture = surface(Format::Rgba32F, [1030, 11]);
        picture.clear([-1.0; 4]);
        device
            .draw_fullscreen(&program(&[(Fragment, text)]), &Bindings::default(), &Framebuffer::new(&picture))
            .unwrap();
        for (i, pixel) in picture.read_rgba32f().chunks(4).enumerate() {
            let [x, y] = [i % 1030, i / 1030].map(|at| at as f32 + 0.5);
            let expected = if i % 1030 % 7 == 3 { [-1.0; 4] } else { [x, y, x, y] };
            assert!(pixel.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{x} {y}: {pixel:?}");
        }
    }
}

#[test]
fn a_topology_must_suit_the_stages() {
    let geometry = "layout(lines) in; layout(points, max_vertices = 1) out; void main() {}";
    let program = program(&[(Vertex, "void main() {}"), (Geometry, geometry)]);
    let framebuffer = Framebuffer::new(&surface(Format::Rgba8, SIZE));
    for (topology, message) in [
        (Topology::Triangles, "the geometry shader takes primitives of 2 vertices, but these have 3"),
        (Topology::Patches(2), "patches need a tessellation evaluation shader"),
        (Topology::Patches(0), "a patch cannot have 0 vertices"),
    ] {
        let vertices = Vertices::new(topology, 6, &[]);
        let drawn = device().draw(&program, &Bindings::default(), &vertices, &DrawState::default(), &framebuffer);
        assert_eq!(drawn.unwrap_err().to_string(), message);
    }
}
