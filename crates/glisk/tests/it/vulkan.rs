//! Vulkan shaders on the CPU engine, and scenes on the system's driver.

use crate::support::Folder;

const TRIANGLE: &str = "#version 450
layout(location = 0) out vec2 uv;
void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 + gl_InstanceIndex;
    gl_Position = vec4(uv * 2 - 1, 0, 1);
}";

#[test]
fn a_vulkan_program_draws_with_y_down() {
    let fragment = "#version 450
layout(constant_id = 0) const float SCALE = 0.5;
layout(push_constant) uniform Push { float blue; };
layout(set = 1, binding = 0) uniform texture2D picture;
layout(set = 1, binding = 1) uniform sampler how;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = vec4(texture(sampler2D(picture, how), uv).r, gl_FragCoord.y < 1, blue * SCALE, 1); }";
    let folder = Folder::with(&[("a.vert", TRIANGLE), ("a.frag", fragment)]);
    image::RgbImage::from_fn(1, 2, |_, y| image::Rgb([[10, 20][y as usize]; 3])).save(folder.path("in.png")).unwrap();
    folder.succeed("check a.vert a.frag");
    folder.succeed("render a.vert a.frag --size 1x2 --set blue=0.4 --texture picture=in.png:nearest");
    assert_eq!(folder.picture("a.png").into_raw(), [10, 255, 51, 255, 20, 0, 51, 255]);
}

#[test]
fn stages_may_give_one_name_to_different_blocks() {
    let vertex = TRIANGLE.replace("void main", "layout(binding = 0) uniform UBO { mat4 unused; } ubo;\nvoid main");
    let fragment = "#version 450
layout(set = 0, binding = 1) uniform UBO { float red; } ubo;
layout(location = 0) out vec4 color;
void main() { color = vec4(ubo.red, 0, 0, 1); }";
    let folder = Folder::with(&[("a.vert", &vertex), ("a.frag", fragment)]);
    folder.succeed("render a.vert a.frag --size 1x1 --set UBO_frag.red=1");
    assert_eq!(folder.picture("a.png").into_raw(), [255, 0, 0, 255]);
}

#[test]
fn what_the_engine_does_not_run_is_named() {
    let text = "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\nout vec4 c; void main() { c = subgroupAdd(vec4(1)); }";
    Folder::with(&[("a.frag", text)]).fail("render a.frag", 1, "does not run `subgroupAdd`");
}

#[test]
fn the_driver_agrees_or_is_said_to_be_missing() {
    let text =
        "uniform vec3 tint; void mainImage(out vec4 c, vec2 p) { c = vec4(tint * vec3(p / iResolution.xy, 1), 1); }";
    let values = "#version 450
struct Light { float power[2]; mat2 turn; }; uniform Light lights[2];
uniform bvec2 flags; uniform uvec2 counts; uniform double wide; uniform mat2x3 oblong; uniform float start = 0.25;
layout(std140) uniform Block { float a; vec3 b; }; uniform sampler2D maps[2]; out vec4 color;
void main() {
    float all[] = { lights[1].power[1], lights[1].turn[1][0], float(flags.y), counts.y / 8.0, float(wide), oblong[1][2], start, b.z };
    color = vec4(all[int(gl_FragCoord.x)], texelFetch(maps[1], ivec2(gl_FragCoord), 0).rg, 1);
}";
    let folder = Folder::with(&[("a.glsl", text), ("b.frag", values)]);
    let settings = "lights[1].power[1]=0.4 lights[1].turn=0,0,0.6,0 flags=false,true counts=0,3 wide=0.7 oblong=0,0,0,0,0,0.8 b=0,0,0.9";
    let second = format!("b.frag --missing-textures noise --set {}", settings.replace(' ', " --set "));
    for scene in ["a.glsl --set tint=1,0.5,0.25", &second] {
        let outcome = folder.run(&format!("render {scene} --size 8x8 --compare gpu"));
        let expected = if outcome.status == 0 { "\n0 of 64 pixels differ" } else { "there is no OpenGL driver" };
        assert!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}
