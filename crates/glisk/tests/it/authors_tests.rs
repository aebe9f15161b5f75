//! Unit tests in GLSL, and golden-image tests.

use crate::support::Folder;

#[test]
fn a_failed_expectation_shows_its_line_and_both_values() {
    let tests = "#include \"lib.glsl\"
void test_right() { expect(half_of(4.0) == 2.0); expect_eq(ivec2(1, 2), ivec2(1, 2)); expect_near(half_of(1.0), 0.5); }
void test_wrong() {
    for (int i = 0; i < 3; i++) expect_eq(vec2(half_of(3.0), i), vec2(1.5, 0.0));
    expect_near(half_of(1.0), 0.6, 0.01);
}
void test_undefined() { float x; expect(sqrt(half_of(-1.0)) != 2.0); }
";
    let library = "float half_of(float x) { return x / 2.0; }\nvoid main() {}";
    let folder = Folder::with(&[("lib.glsl", library), ("lib.test.glsl", tests)]);
    let outcome = folder.run("test .");
    assert_eq!(outcome.status, 1, "{}", outcome.stderr);
    for part in [
        "::test_wrong",
        "lib.test.glsl:4: expect_eq(",
        "actual: vec2(1.5, 1.0)",
        "expected: vec2(1.5, 0.0)",
        "glsl:5:",
        "tolerance: 0.01",
        "2 passed, 1 failed",
    ] {
        assert!(outcome.stdout.contains(part), "{part}: {}", outcome.stdout);
    }
    assert!(folder.run("test lib.test.glsl --sanitize").stdout.contains("1 passed, 2 failed"));
    folder.write("none.test.glsl", "#version 300 es\nvoid tset_typo() {}");
    assert!(folder.run("test none.test.glsl").stdout.contains("no function like"));
}

#[test]
fn golden_pictures_are_compared_and_updated() {
    let shader = |red: f32| {
        format!("uniform float green; void mainImage(out vec4 c, vec2 p) {{ c = vec4({red:?}, green, p.y / 4.0, 1); }}")
    };
    let file = "[[picture]]\nrender = \"a.glsl --size 4x4 --set green=1\"\nexpected = \"golden/exact.png\"\n\n\
        [[picture]]\nrender = \"a.glsl --size 4x4\"\nexpected = \"golden/loose.png\"\ntolerance = 3\n";
    let folder = Folder::with(&[("art/a.glsl", &shader(0.5)), ("art/a.golden.toml", file)]);
    assert!(folder.run("test art").stdout.contains("0 passed, 2 failed"));
    folder.succeed("test art --update");
    assert_eq!(folder.picture("art/golden/exact.png").get_pixel(0, 0).0, [128, 255, 223, 255]);
    folder.succeed("test art");

    folder.write("art/a.glsl", shader(0.51));
    let outcome = folder.run("test art");
    assert!(
        outcome.stdout.contains("16 of 16 pixels differ") && outcome.stdout.contains("1 passed, 1 failed"),
        "{}",
        outcome.stdout
    );
    assert_eq!(folder.picture("glisk-failures/art/golden/exact.actual.png").get_pixel(0, 0)[0], 130);
    assert_ne!(folder.picture("glisk-failures/art/golden/exact.difference.png").get_pixel(0, 0).0, [0, 0, 0, 255]);
    assert_eq!(folder.picture("art/golden/exact.png").get_pixel(0, 0)[0], 128);
}

#[test]
fn a_whole_shader_is_tested_in_its_own_version_with_given_values() {
    let shader = "#version 330 core
struct Material { sampler2D albedo; float gain; };
uniform Material material; in vec2 uv; out vec4 color;
float shade(float sample) { return texture(material.albedo, uv).r * material.gain + sample; }
void main() { if (shade(0.0) > 2.0) discard; }";
    let tests = "#include \"lit.fs\"
void test_unbound() { expect_eq(shade(1.0), 1.0); }
// given: --texture material.albedo=white --set material.gain=2
void test_given() { expect_eq(shade(1.0), 3.0); expect_eq(__VERSION__, 330); }
// given: --set material.gain=3
void test_changed() { expect_eq(shade(1.0), 4.0); }
void test_discarded() { main(); expect(false); }
// given: --set gian=3
void test_misspelled() {}
";
    let outcome = Folder::with(&[("lit.fs", shader), ("lit.test.glsl", tests)]).run("test . --sanitize");
    for part in [
        "::test_unbound\n  the sampler `material.albedo` is used but has no texture",
        "::test_discarded\n  it reaches `discard`",
        "::test_misspelled\n  lit.test.glsl:8: there is no uniform `gian`",
        "2 passed, 3 failed",
    ] {
        assert!(outcome.stdout.contains(part), "{part}: {}{}", outcome.stdout, outcome.stderr);
    }
}

/// Runs `tests` on `shader`. The last of them must fail, and have this `actual` value.
#[track_caller]
fn assert_only_the_last_fails(shader: &str, tests: &str, actual: &str) {
    let tests = format!("#include \"subject.glsl\"\n{tests}");
    let folder = Folder::with(&[("lib/subject.glsl", shader), ("a.test.glsl", &tests)]);
    let printed = folder.run("test . -I lib --sanitize").stdout;
    let totals = format!("{} passed, 1 failed", tests.matches("void test_").count() - 1);
    assert!(printed.contains(&totals) && printed.contains(&format!("actual: {actual}\n")), "{printed}");
}

#[test]
fn a_test_assigns_to_inputs_and_uniforms() {
    let shader = "#version 330 core
struct Material { sampler2D albedo; float gain; };
uniform Material material; uniform float bias = 0.5; layout(std140) uniform Lights { vec3 sun[8]; };
in Surface { vec3 normal; flat int light; } surface; out vec4 color;
void main() {
    color = texture(material.albedo, vec2(0)) * material.gain * dot(surface.normal, sun[surface.light]) + bias;
    color.a = gl_FragCoord.x;
}";
    let tests = "// given: --texture material.albedo=white
void test_at_first() { expect_eq(bias, 0.5); bias = 1.0; main(); expect_eq(color, vec4(1, 1, 1, 0.5)); }
void test_lit() {
    surface.normal = vec3(0, 0, 1), surface.light = 5, sun[5].z = 2.0, material.gain = 3.0, gl_FragCoord.x = 9.0;
    main();
    expect_eq(color, vec4(0));
}";
    assert_only_the_last_fails(shader, tests, "vec4(6.5, 6.5, 6.5, 9.0)");

    let files = [("a.glsl", "uniform float u; void f() { u = 1.0; }"), ("a.test.glsl", "#include \"a.glsl\"")];
    Folder::with(&files).fail("check a.test.glsl", 1, "`u` cannot be written: it is a uniform");
}

#[test]
fn a_test_runs_in_the_stage_of_what_it_includes() {
    let vertex = "#version 330\nin vec3 aPos; in vec2 offset; uniform mat4 model;
void main() { gl_Position = model * vec4(aPos.xy + offset, aPos.z, 1); }";
    let tests = "void test_moved() { aPos = vec3(1, 2, 3); offset.y = 5.0; main(); expect_eq(gl_Position, vec4(0)); }";
    assert_only_the_last_fails(vertex, tests, "vec4(1.0, 7.0, 3.0, 1.0)");

    let compute = "#version 430\nlayout(local_size_x = 64) in; layout(std430) buffer Data { float data[]; };
void main() { data[gl_GlobalInvocationID.x] += 2.0; }";
    let tests = "void test_once() { main(); expect_eq(data[0], 2.0); expect_eq(data[1], 0.0); }
void test_other() { gl_GlobalInvocationID.x = 70u; data[70] = 1.0; main(); expect_eq(data[70], 0.0); }";
    assert_only_the_last_fails(compute, tests, "3.0");

    let image =
        "#version 430\nlayout(r32ui) uniform uimage2D hits; void main() { imageAtomicAdd(hits, ivec2(9), 2u); }";
    let tests = "void test_twice() { main(); main(); expect_eq(imageLoad(hits, ivec2(9)).x, 0u); }";
    assert_only_the_last_fails(image, tests, "4u");
}

#[test]
fn a_test_is_read_as_what_it_includes() {
    let shadertoy = "void mainImage(out vec4 c, vec2 p) { c = vec4(p, iTime, 1); }";
    let tests = "void test_time() { iTime = 3.0; main(); vec4 c; mainImage(c, vec2(1, 2)); expect_eq(c, vec4(0)); }";
    assert_only_the_last_fails(shadertoy, tests, "vec4(1.0, 2.0, 3.0, 1.0)");
    let tests = "void test_time() { iTime = 3.0; expect_eq(later(), 0.0); }";
    assert_only_the_last_fails("float later() { return iTime + 1.0; }", tests, "4.0");

    let old = "varying vec2 uv; void main() { gl_FragColor = vec4(uv, 0.0, 1.0); }";
    let tests = "void test_old() { uv = vec2(2.0); main(); expect_eq(gl_FragColor.x, 0.0); }";
    assert_only_the_last_fails(old, tests, "2.0");
}
