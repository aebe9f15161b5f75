use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::json;

use crate::support::Folder;

const VERTEX: &str = "#version 330\nin vec3 aPos; in vec3 aNormal; out vec3 n; uniform mat4 xf;\n\
    void main() { n = aNormal; gl_Position = xf * vec4(aPos, 1); }";
const FRAGMENT: &str = "#version 330\nin vec3 n; out vec4 c; void main() { c = vec4(n, 1); }";

#[test]
fn meshes_are_framed_and_get_normals() {
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1], "translation": [50, 0, 0] }, { "mesh": 0, "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "buffers": [{ "uri": "square.bin", "byteLength": 48 }],
    });
    let obj = "\u{feff}v 0 0 90\r\nv 9 0 90\r\nv 9 9 90\r\nv 0 9 90\r\nf 1 2 3 4\r\n";
    let folder = Folder::with(&[
        ("a.vert", VERTEX),
        ("a.frag", FRAGMENT),
        ("square.obj", obj),
        ("square.gltf", &gltf.to_string()),
    ]);
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    folder.write("square.bin", corners.map(f32::to_le_bytes).as_flattened());
    for (mesh, normal) in [("square.obj", [0, 0, 255]), ("square.gltf", [255, 0, 0]), ("cube --eye 0,9,0", [0, 255, 0])]
    {
        folder.succeed(&format!("render a.vert a.frag --size 32x32 --bind xf=mvp --background 1,1,1 --mesh {mesh}"));
        let picture = folder.picture("a.png");
        assert_eq!((&picture[(16, 16)].0[..3], picture[(0, 0)].0), (&normal[..], [255; 4]), "{mesh}");
    }
    folder.write("square.gltf", gltf.to_string().replace("5126", "5120"));
    folder.fail("render a.vert a.frag --mesh square.gltf", 2, "accessor 0 has the wrong type");
    folder.fail("render a.vert", 2, "a picture needs a fragment shader");
    folder.fail("render a.frag --mesh cube", 2, "a vertex shader is needed");
    folder.fail("render a.vert a.frag --bind xf=time", 2, "`xf` is a `mat4`");
    folder.write("square.obj", "v 0 0 0");
    folder.fail("render a.vert a.frag --mesh square.obj", 2, "square.obj: the mesh has no triangles");
}

#[test]
fn matrices_in_a_uniform_block_are_filled_in() {
    let vertex = VERTEX.replace("uniform mat4 xf;", "layout(std140) uniform Camera { mat4 view, projection; } camera;");
    let folder =
        Folder::with(&[("a.vert", &vertex.replace("xf", "camera.projection * camera.view")), ("a.frag", FRAGMENT)]);
    folder.succeed("render a.vert a.frag --size 32x32 --eye 9,0,0");
    let picture = folder.picture("a.png");
    assert_eq!([picture[(16, 16)].0, picture[(1, 1)].0], [[255, 0, 0, 255], [0, 0, 0, 255]]);
}

#[test]
fn a_pass_reads_earlier_passes_now_and_later_ones_a_frame_ago() {
    let add = "#version 330\nuniform sampler2D t; uniform float add, scale = 1; out vec4 c;\n\
        void main() { c = scale * (texelFetch(t, ivec2(0), 0) + add); }";
    let scene = "[[pass]]\nname = 'a'\nshaders = 'add.frag'\nset.add = 1\ntextures.t = 'b'\n\
        [[pass]]\nname = 'b'\nshaders = 'add.frag'\nset.add = 10\ntextures.t = 'a'\nsize = '1x1'\n\
        [[pass]]\nshaders = 'add.frag'\nset.scale = 0.003921569\ntextures.t = 'a'";
    let folder = Folder::with(&[("s/add.frag", add), ("s/scene.toml", scene)]);
    folder.succeed("render s/scene.toml --size 2x2 --frames 3");
    assert_eq!(folder.picture("scene.png")[(0, 0)].0, [23; 4]);
}

#[test]
fn a_shadertoy_export_runs_its_tabs() {
    let input = |channel, kind, id| json!({ "channel": channel, "type": kind, "id": id, "filepath": "/media/a.jpg" });
    let pass = |kind, id, inputs, code| json!({ "name": kind, "type": kind, "outputs": [{ "id": id }], "inputs": inputs, "code": code });
    let image = "void mainImage(out vec4 c, vec2 p) {\n\
        c = vec4(texture(iChannel0, p).r / 255., texture(iChannel1, vec3(0, 0, -1)).g, texture(iChannel2, p).b, 0); }";
    let export = json!({ "renderpass": [
        pass("image", "I", vec![input(0, "buffer", "A"), input(1, "cubemap", "C"), input(2, "texture", "T")], image),
        pass("buffer", "A", vec![input(0, "buffer", "A")], "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + STEP; }"),
        pass("cubemap", "C", vec![], "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(-0.2 * d.z); }"),
        pass("common", "", vec![], "#define STEP 7."),
    ]});
    let folder = Folder::with(&[("toy.json", &export.to_string())]);
    folder.succeed("check toy.json");

    folder.fail("render toy.json", 2, "`iChannel2` reads texture /media/a.jpg");
    folder.succeed("render toy.json --size 2x2 --frames 2 --missing-textures white");
    assert_eq!(folder.picture("toy.png")[(0, 0)].0, [14, 51, 255, 255]);
    folder.write("toy.json", export.to_string().replace("iChannel1,", "iChannel9,"));
    folder.fail("check toy.json", 1, "toy.json#image:2:");
}

#[test]
fn an_attribute_with_no_role_is_given_one_value() {
    let vertex = "#version 330\nin vec2 aPos; in mat2 turn; in int id; in float unused; out vec3 n;\n\
        void main() { n = vec3(turn[1], id) / 255.0; gl_Position = vec4(aPos, 0, 1); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", FRAGMENT)]);
    folder.fail("render a.vert a.frag --set id=7", 2, "--set turn=VALUES");
    folder.fail("render a.vert a.frag --set id=7 --set turn=1", 2, "`turn` is a `mat2`, which takes 4 values, not 1");
    folder.succeed("render a.vert a.frag --size 2x2 --set id=7 --set turn=1,2,3,4");
    assert_eq!(folder.picture("a.png")[(0, 0)].0, [3, 4, 7, 255]);
}

#[test]
fn a_black_picture_names_the_uniforms_that_are_zero() {
    let folder = Folder::with(&[(
        "a.frag",
        "uniform vec4 tint; uniform float gain; void main() { gl_FragColor = tint + gain; }",
    )]);
    folder.fail("render a.frag --size 2x2", 0, "these uniforms are 0, and --set gives them values: `gain`, `tint`");
    assert_eq!(folder.run("render a.frag --size 2x2 --set gain=1").stderr, "");
}

#[test]
fn shadertoy_tabs_in_files_get_their_common_tab_and_keep_a_buffer_s_alpha() {
    let scene =
        "[[pass]]\nname = 'a'\nshaders = 'Buffer A.glsl'\n[[pass]]\nshaders = 'Image.glsl'\ntextures.iChannel0 = 'a'";
    let folder = Folder::with(&[
        ("Common.glsl", "#define FIFTH 0.2"),
        ("Buffer A.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(FIFTH); }"),
        ("Image.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p).aaaa + FIFTH; }"),
        ("scene.toml", scene),
    ]);
    folder.succeed("check .");
    folder.succeed("render scene.toml --size 2x2");
    assert_eq!(folder.picture("scene.png")[(0, 0)].0, [102, 102, 102, 255]);
    for tabs in ["Common.glsl Image.glsl", "Image.glsl Common.glsl"] {
        folder.succeed(&format!("render {tabs} --texture iChannel0=black --size 2x2 -o named.png"));
        assert_eq!(folder.picture("named.png")[(0, 0)].0, [255; 4]);
    }
}
