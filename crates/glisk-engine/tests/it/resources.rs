use glisk_engine::{Bindings, Buffer, BufferRange, Format, Framebuffer, Program, Sampler, Texture, TextureKind};
use glisk_syntax::Stage::Fragment;

use crate::support::{device, program, surface};

/// The one pixel that a fragment shader gives, or else the error.
fn pixel(program: &Program, bindings: &Bindings) -> Result<Vec<f32>, String> {
    let picture = surface(Format::Rgba32F, [1, 1]);
    device().draw_fullscreen(program, bindings, &Framebuffer::new(&picture)).map_err(|error| error.to_string())?;
    Ok(picture.read_rgba32f())
}

#[test]
fn a_block_reads_its_range_and_names_what_is_wrong_with_it() {
    let text =
        "layout(std140) uniform Light { vec3 tint; float power; }; out vec4 c; void main() { c = vec4(tint, power); }";
    let mut program = program(&[(Fragment, text)]);
    program.set_block_binding("Light", 2).unwrap();
    let buffer =
        Buffer::from_bytes([0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0].map(f32::to_le_bytes).as_flattened()).unwrap();
    let with =
        |range: BufferRange| pixel(&program, &Bindings { uniform_buffers: [(2, range)].into(), ..Default::default() });
    let error = |problem| Err(format!("the uniform block `Light` {problem}"));
    assert_eq!(with(buffer.range(16..32)), Ok(vec![1.0, 2.0, 3.0, 4.0]));
    assert_eq!(with(buffer.range(16..28)), error("needs 16 bytes, but is bound to 12"));
    assert_eq!(with(buffer.range(4..20)), error("is bound at offset 4, which is not a multiple of 16"));
    assert!(with(buffer.range(32..48)).unwrap_err().contains("do not fit in a buffer of 32 bytes"));
    assert_eq!(pixel(&program, &Bindings::default()), error("has no buffer at binding 2"));
}

#[test]
fn only_a_sampler_that_is_read_needs_a_texture_of_its_kind() {
    let text = "uniform sampler2D maps[2]; out vec4 c; void main() { c = texture(maps[1], vec2(0.5)); }";
    let mut program = program(&[(Fragment, text)]);
    program.set_uniform("maps", &[7.0, 3.0]).unwrap();
    let with = |kind, format| {
        let textures = [(3, (Texture::new(kind, format, [1; 3], 1).unwrap(), Sampler::default()))].into();
        pixel(&program, &Bindings { textures, ..Default::default() })
    };
    let error = |problem| Err(format!("the sampler2D `maps[1]` {problem}"));
    assert_eq!(with(TextureKind::D2, Format::R8), Ok(vec![0.0, 0.0, 0.0, 1.0]));
    assert_eq!(with(TextureKind::D3, Format::R8), error("needs a 2D texture, but has a 3D one"));
    assert_eq!(with(TextureKind::D2, Format::R8I), error("cannot read a texture whose format is r8i"));
    assert_eq!(pixel(&program, &Bindings::default()), error("has no texture on unit 3"));
}

#[test]
fn filtering_a_plain_colour_gives_it_exactly() {
    let text = "uniform sampler2D map; out vec4 c; void main() { c = textureLod(map, vec2(0.013, -0.37), 0.3); }";
    let texture = Texture::from_rgba8(5, 3, &[255, 0, 51, 255].repeat(15)).unwrap();
    let bindings = Bindings { textures: [(0, (texture, Sampler::default()))].into(), ..Default::default() };
    assert_eq!(pixel(&program(&[(Fragment, text)]), &bindings), Ok(vec![1.0, 0.0, 51.0 * (1.0 / 255.0), 1.0]));
}

#[test]
fn uniforms_are_set_by_path_and_checked() {
    let text =
        "struct Item { double weight; ivec2 cell; }; uniform Item items[2]; uniform float bias = 0.25; out vec4 c;
        void main() { c = vec4(items[1].weight, items[1].cell, bias); }";
    let mut program = program(&[(Fragment, text)]);
    let untouched = program.clone();
    program.set_uniform("items[1]", &[1.5, 2.0, 3.0]).unwrap();
    program.set_uniform("items[1].cell", &[-4.0, 5.0]).unwrap();
    assert_eq!(pixel(&program, &Bindings::default()), Ok(vec![1.5, -4.0, 5.0, 0.25]));
    assert_eq!(pixel(&untouched, &Bindings::default()), Ok(vec![0.0, 0.0, 0.0, 0.25]));

    let mut error = |path, values: &[f64]| program.set_uniform(path, values).unwrap_err().to_string();
    assert_eq!(error("items[2]", &[0.0]), "there is no uniform `items[2]`; the program has `items`, `bias`");
    assert_eq!(error("bias", &[0.0; 2]), "`bias` is a `float`, which takes 1 value, not 2");
    assert_eq!(error("items[0].cell", &[0.5, 1.0]), "`items[0].cell` has the type `ivec2`, which cannot hold 0.5");
}
