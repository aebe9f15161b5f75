//! Two programs that read one `std140` camera block: a checked floor, and a ring of coloured spires on it.
//!
//! `cargo run --release --example shared_camera` writes `shared-camera.png`.

use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{Vec3, vec3};
use glisk::engine::DepthTest;
use glisk::{Buffer, Device, DrawState, Format, Framebuffer, Program, Shader, Surface, Topology, Vertices};

const CAMERA: &str = "#version 330
layout(std140) uniform Camera { mat4 view; mat4 projection; };
";

const FLOOR: [&str; 2] = [
    "out vec2 place;
    void main() {
        place = 6.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 3.0;
        gl_Position = projection * view * vec4(place.x, 0, place.y, 1);
    }",
    "in vec2 place;
    out vec4 color;
    void main() { color = vec4(vec3(0.25 + 0.15 * mod(floor(place.x) + floor(place.y), 2.0)), 1); }",
];

const SPIRES: [&str; 2] = [
    "flat out vec3 paint;
    vec3 around(float turns) { return vec3(cos(6.2832 * turns), 0, sin(6.2832 * turns)); }
    void main() {
        float turns = gl_InstanceID / 12.0;
        vec3 corner = gl_VertexID == 0 ? vec3(0, 1.6, 0) : 0.4 * around(gl_VertexID / 5.0);
        paint = (0.6 + 0.4 * cos(6.2832 * turns + vec3(0, 2.1, 4.2))) * (0.75 + 0.6 * corner.z);
        gl_Position = projection * view * vec4(2.2 * around(turns) + corner, 1);
    }",
    "flat in vec3 paint;
    out vec4 color;
    void main() { color = vec4(paint, 1); }",
];

/// Draws the scene.
pub fn draw(width: u32, height: u32) -> glisk::Result<Surface> {
    let link = |[vertex, fragment]: [&str; 2]| {
        let shader = |name, code| Shader::new(name, format!("{CAMERA}{code}"));
        Program::link(&[shader("scene.vert", vertex), shader("scene.frag", fragment)])
    };
    let (mut floor, mut spires) = (link(FLOOR)?, link(SPIRES)?);

    let camera = Buffer::zeroed(128)?;
    floor.set_buffer("Camera", &camera)?;
    spires.set_buffer("Camera", &camera)?;
    // Both programs see what is written through either.
    let view = look_at_mat4(vec3(3.5, 4.0, 6.5), Vec3::ZERO, Vec3::Y);
    let projection = perspective(0.7, width as f32 / height as f32, 0.1, 50.0);
    floor.set_uniform("view", &view.to_cols_array())?;
    floor.set_uniform("projection", &projection.to_cols_array())?;

    let (color, depth) = (Surface::new(Format::Rgba8, width, height)?, Surface::new(Format::Depth32F, width, height)?);
    color.clear([0.08, 0.09, 0.12, 1.0]);
    depth.clear([1.0; 4]);
    let target = Framebuffer { depth: Some(depth), ..Framebuffer::new(&color) };
    let state = DrawState { depth: Some(DepthTest::default()), ..DrawState::default() };
    let mut device = Device::new(Default::default())?;
    floor.draw(&mut device, Some((&Vertices::new(Topology::TriangleStrip, 4, &[]), &state)), &target)?;
    let ring = Vertices { instances: 12, ..Vertices::new(Topology::TriangleFan, 7, &[]) };
    spires.draw(&mut device, Some((&ring, &state)), &target)?;
    Ok(color)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pixels = draw(640, 360)?.read_rgba8();
    let picture = image::RgbaImage::from_raw(640, 360, pixels).ok_or("the picture has another size")?;
    Ok(image::imageops::flip_vertical(&picture).save("shared-camera.png")?)
}
