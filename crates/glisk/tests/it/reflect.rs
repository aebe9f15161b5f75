//! `glisk reflect`

use serde_json::{Value, json};

use crate::support::Folder;

const SCENE: &str = "#version 450
layout(location = 2) in vec3 position;
layout(binding = 3) uniform sampler2D heights;
struct Light { vec3 color; float range; };
layout(std140, binding = 1) uniform Scene {
    float time; vec3 eye; float type; mat3 turn; float weights[2]; bool self; Light lights[2];
    layout(row_major) mat4x3 bone;
};
layout(std430) buffer Trail { uint count; vec2 points[]; };
void main() { gl_Position = vec4(eye, 1); }
";

#[test]
fn json_has_offsets_strides_and_bindings() {
    let folder = Folder::with(&[("a.vert", SCENE)]);
    let all: Value = serde_json::from_str(&folder.succeed("reflect a.vert --format json")).unwrap();
    let column = |block: usize, key: &str| {
        Value::from_iter(all["blocks"][block]["members"].as_array().unwrap().iter().map(|it| it[key].clone()))
    };
    assert_eq!(column(0, "offset"), json!([0, 16, 28, 32, 80, 112, 128, 160]));
    assert_eq!(column(0, "array_stride"), json!([null, null, null, null, 16, null, 16, null]));
    assert_eq!(column(0, "row_major"), json!([null, null, null, false, null, null, null, true]));
    assert_eq!(column(1, "offset"), json!([0, 8]));
    assert_eq!((&all["blocks"][0]["size"], &all["blocks"][0]["tighter"]["size"]), (&json!(208), &json!(192)));
    assert_eq!((&all["inputs"][0]["location"], &all["samplers"][0]["binding"]), (&json!(2), &json!(3)));
}

#[test]
fn an_array_of_samplers_has_one_binding_only_in_vulkan() {
    let folder =
        Folder::with(&[("a.frag", "#version 450\nlayout(binding = 1) uniform sampler2D maps[2];\nvoid main() {}")]);
    let samplers = |target: &str| {
        let text = folder.succeed(&format!("reflect a.frag --format json --target {target}"));
        let all = serde_json::from_str::<Value>(&text).unwrap()["samplers"].take();
        Value::from_iter(all.as_array().unwrap().iter().map(|it| json!([it["name"], it["type"], it["binding"]])))
    };
    assert_eq!(samplers("opengl"), json!([["maps[0]", "sampler2D", 1], ["maps[1]", "sampler2D", 2]]));
    assert_eq!(samplers("vulkan"), json!([["maps", "sampler2D[2]", 1]]));
}

#[test]
fn a_struct_that_cannot_be_parsed_is_not_taken_for_a_missing_one() {
    let shader = "struct Lamp { vec4 at; }; layout(std140) uniform Lamps { Lamp one; };";
    let host = "struct Lamp { float at[4]; };\rstruct Lamps { Lamp one; }; // the end\r";
    let folder = Folder::with(&[("a.glsl", shader), ("a.h", &format!("#pragma once\r{host}"))]);
    assert_eq!(folder.succeed("reflect a.glsl --verify a.h"), "Lamps: matches\n");
    folder.write("a.h", "struct Lamp { float at[4]; };\nint broken( struct Lamps { Lamp one;");
    folder.fail("reflect a.glsl --verify a.h", 2, "cannot parse");
}

#[test]
fn a_file_of_declarations_is_drawn_with_its_padding() {
    let folder = Folder::with(&[("a.glsl", "layout(std140) uniform A { float x; vec3 y; };")]);
    let text = folder.succeed("reflect a.glsl");
    assert!(text.contains("32 bytes, 16 of them padding") && text.contains("0 │       x       │░░░"), "{text}");
    assert!(text.contains("16 bytes in the order y, x"), "{text}");
}

#[test]
fn generated_rust_compiles_with_its_assertions() {
    let folder = Folder::with(&[("a.vert", SCENE)]);
    folder.succeed("reflect a.vert --format rust -o a.rs");
    let text = String::from_utf8(folder.read("a.rs")).unwrap();
    assert!(text.contains("offset_of!(Scene, r#type) == 28") && text.contains("pub self_: u32"), "{text}");
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings", "a.rs"]);
    assert!(rustc.current_dir(folder.path("")).status().unwrap().success());
}

#[test]
fn generated_c_and_typescript_follow_the_layout() {
    let folder = Folder::with(&[("a.vert", &SCENE.replace("time", "delete"))]);
    let c = folder.succeed("reflect a.vert --format c");
    assert!(
        c.contains("float delete_;") && c.contains("float turn[3][4];") && c.contains("offsetof(Scene, bone) == 160"),
        "{c}"
    );
    let ts = folder.succeed("reflect a.vert --format ts");
    assert!(ts.contains("setFloat32(at + 160 + 4 * $c + 16 * $r, value.bone[3 * $c + $r], true)"), "{ts}");
}

#[cfg(feature = "verify")]
mod verify {
    use super::*;

    /// Checks each host source against the block `B`: its exit status, and a part of what is printed.
    #[track_caller]
    fn check(name: &str, cases: &[(&str, &str, i32, &str)]) {
        for (members, host, status, message) in cases {
            let shader =
                format!("#version 450\nstruct L {{ vec3 at; float r; }};\nlayout(std140) uniform B {{ {members} }};");
            let outcome =
                Folder::with(&[("b.glsl", &shader), (name, host)]).run(&format!("reflect b.glsl --verify {name}"));
            let text = outcome.stdout + &outcome.stderr;
            assert!(outcome.status == *status && text.contains(message), "{host}\n{}: {text}", outcome.status);
        }
    }

    #[test]
    fn generated_structs_match() {
        let folder = Folder::with(&[("a.vert", SCENE)]);
        for (format, name) in [("rust", "a.rs"), ("c", "a.h")] {
            folder.succeed(&format!("reflect a.vert --format {format} -o {name}"));
            assert_eq!(folder.succeed(&format!("reflect a.vert --verify {name}")), "Scene: matches\nTrail: matches\n");
        }
    }

    #[test]
    fn a_struct_may_have_another_name() {
        let shader = "#version 450\nlayout(std140) uniform UBO { float t; vec3 eye; };";
        let folder = Folder::with(&[("a.glsl", shader), ("a.cpp", "struct Data { float t; glm::vec3 eye; };")]);
        folder.fail("reflect a.glsl --verify a.cpp", 2, "--struct BLOCK=STRUCT");
        folder.fail("reflect a.glsl --verify a.cpp --struct UBO=Data", 1, "typedef struct Data {");
        folder.fail("reflect a.glsl --verify a.cpp --struct UBO=Dat", 2, "no struct `Dat`");
        folder.fail("reflect a.glsl --verify a.cpp --struct UB=Data", 2, "no block `UB`");
    }

    #[test]
    fn nested_structs_are_told_apart_and_vulkan_needs_no_end_padding() {
        let host = "struct A { struct Data { int n; } data; }; namespace b { struct Data { float other, more; }; }";
        let folder =
            Folder::with(&[("a.glsl", "#version 450\nlayout(std140) uniform U { float t; };"), ("a.cpp", host)]);
        let command = "reflect a.glsl --verify a.cpp --struct";
        folder.fail(&format!("{command} U=Data"), 2, "a.cpp: glisk does not know the layout of `Data`");
        folder.fail(&format!("{command} U=A::Data"), 1, "holds integers");
        folder.fail(&format!("{command} U=b::Data"), 1, "`--target vulkan`");
        assert_eq!(folder.succeed(&format!("{command} U=b::Data --target vulkan")), "U: matches\n");
    }

    #[test]
    #[rustfmt::skip]
    fn c_and_cpp() {
        check("b.hpp", &[
            ("float t; vec3 eye;", "struct B { float t; glm::vec3 eye; };", 1, "`B.eye` has offset 4 in the host, but 16 in the shader"),
            ("float t; vec3 eye;", "struct B { float t; float eye[3]; };", 1, "uint8_t _pad4[12];"),
            ("float t; vec3 eye;", "struct B { float t; alignas(16) glm::vec3 eye; static int n; void f(); int g() { return 1; } };", 0, "B: matches"),
            ("float t; vec3 eye;", "typedef struct { float t, pad0[3]; float eye[3], pad1; } B;", 0, "B: matches"),
            ("float t; vec3 eye;", "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\nusing namespace glm;\nstruct B { float t; vec3 eye; };", 0, "B: matches"),
            ("vec3 eye; float t;", "struct B { glm::vec4 eye; float t; };", 1, "offset 16 in the host, but 12"),
            ("float w[4];", "#define N (2 * 2)\nstruct B { float w[N]; };", 1, "array stride 4 in the host, but 16"),
            ("float w[4];", "struct alignas(16) F { float v; }; constexpr int N = 4; struct B { std::array<F, N> w; };", 0, "B: matches"),
            ("mat3 m;", "struct B { glm::mat3 m; };", 1, "matrix stride 12 in the host, but 16"),
            ("mat3 m; mat4 n;", "struct B { glm::mat3x4 m; float n[16]; };", 0, "B: matches"),
            ("layout(row_major) mat4 m;", "struct B { glm::mat4 m; };", 1, "host-matrix-order"),
            ("bool on; vec4 c;", "struct B { bool on; alignas(16) glm::vec4 c; };", 1, "size 1 in the host, but 4"),
            ("int n; vec4 c;", "struct B { float n; float c[4] __attribute__((aligned(16))); };", 1, "holds floats"),
            ("L ls[2];", "struct L { glm::vec4 at; float r; }; struct B { L ls[2]; };", 1, "`B.ls.r` has offset 16"),
            ("L ls[2];", "struct L { glm::vec3 at; float r; int extra; };", 1, "array stride 20"),
            ("float t; double d;", "#pragma pack(push, 1)\nstruct B { float t; double d; };\n#pragma pack(pop)\n", 1, "offset 4"),
            ("vec2 v;", "struct B { glm::vec2 v; };", 1, "size 8 in the host, but 16"),
            ("ivec3 v; int k;", "enum class K { A }; struct B { int v[3]; K k; };", 0, "B: matches"),
            ("ivec3 v; int k;", "enum K : uint8_t { A }; struct B { int v[3]; enum K k; };", 1, "size 1 in the host, but 4"),
            ("ivec3 v; int k;", "typedef enum { A } K; struct B { int v[3]; K k; };", 2, "no underlying type"),
            ("vec4 c;", "struct A {}; odd wo-rds\nstruct alignas(16) B { glm::vec4 c; };", 2, "cannot parse"),
            ("vec4 c;", "struct B { Color c; };", 2, "does not know the layout of `Color`"),
            ("vec4 c;", "struct B { vec4 c; };", 2, "does not know the layout of `vec4`"),
            ("vec4 c;", "struct B { B c; };", 2, "contains itself"),
            ("vec4 c;", "struct Other {};", 2, "no struct here is named like a block"),
        ]);
    }

    #[test]
    #[rustfmt::skip]
    fn rust() {
        check("b.rs", &[
            ("float t; vec3 eyeAt;", "use glam::Vec3; #[repr(C)] struct B { t: f32, eye_at: Vec3 }", 1, "offset 4 in the host, but 16"),
            ("float t; vec3 eyeAt;", "use glam::*; #[repr(C)] struct B { t: f32, eye_at: Vec3A }", 0, "B: matches"),
            ("mat4 m; float t;", "#[repr(C, align(16))] struct B { m: [[f32; 4]; 4], seconds: f32 }", 0, "B: matches"),
            ("mat3 m;", "#[repr(C)] struct B { m: glam::Mat3 }", 1, "pub m: [[f32; 4]; 3],"),
            ("float w[2];", "const N: usize = 2; #[repr(C, align(16))] struct F(f32); #[repr(C)] struct B { w: [F; N] }", 0, "B: matches"),
            ("vec4 a, b;", "struct B { a: [f32; 4], b: [f32; 4] }", 1, "no `#[repr(C)]`"),
            ("vec4 a, b;", "#[repr(C)] struct B { a: [f32; 4] }", 1, "the host has no such field"),
            ("vec4 a;", "use other::Vec4; #[repr(C)] struct B { a: Vec4 }", 2, "`other::Vec4`"),
            ("ivec3 v; int k;", "#[repr(u32)] enum K { A } #[repr(C)] struct B { v: [i32; 3], k: K }", 0, "B: matches"),
            ("ivec3 v; int k;", "enum K { A } #[repr(C)] struct B { v: [i32; 3], k: K }", 2, "without a `repr`"),
            ("vec4 a;", "struct B {", 2, "b.rs:1:"),
        ]);
    }
}
