use serde_json::Value;

use crate::support::Folder;

const GREEN: &str = "[require]
GLSL >= 1.30
SIZE 40 30

[vertex shader passthrough]

[fragment shader]
uniform float edge;
void main() {
    gl_FragColor = vec4(gl_FragCoord.x > edge, 1, 0, 1); // grün
}

[test]
uniform float edge 99
draw rect -1 -1 2 2
probe all rgba 0 1 0 1
";

/// The result and the message of one script.
fn verdict(script: &str) -> (String, String) {
    let outcome = Folder::with(&[("a.shader_test", script)]).run("test a.shader_test --format json --timeout 0.05");
    let record: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    assert_eq!(outcome.status, i32::from(record["result"] == "fail"));
    (record["result"].as_str().unwrap().into(), record["message"].as_str().unwrap().into())
}

#[track_caller]
fn assert_fails(script: &str, message: &str) {
    let (result, observed) = verdict(script);
    assert!(result == "fail" && observed.contains(message), "{result}: {observed}");
}

#[test]
fn the_cases_and_scripts_pass_on_native_and_portable_code() {
    let (folder, tests) = (Folder::with(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/tests"));
    let files = |name| ignore::Walk::new(format!("{tests}/{name}")).flatten().filter(|it| it.path().is_file()).count();
    for backend in ["auto", "portable"] {
        let arguments = ["test", tests, "--backend", backend];
        let outcome = crate::support::glisk(&folder.path(""), arguments.into_iter(), "");
        let totals = format!("{} passed, 0 failed, 0 skipped", files("cases") + files("scripts"));
        assert!(outcome.stdout.starts_with(&totals), "{}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn a_failed_probe_shows_its_line_and_values_and_saves_the_picture() {
    let folder = Folder::with(&[("suite/a.shader_test", &GREEN.replace("99", "33")), ("suite/b.shader_test", GREEN)]);
    let outcome = folder.run("test suite");
    let report = "a.shader_test:16: probe all rgba 0 1 0 1
  at pixel (33, 0)
  expected 0.000 1.000 0.000 1.000
  observed 1.000 1.000 0.000 1.000";
    assert!(outcome.status == 1 && outcome.stdout.contains(report), "{}", outcome.stdout);
    assert!(outcome.stdout.contains("1 passed, 1 failed, 0 skipped"));
    assert_eq!(folder.picture("glisk-failures/suite/a.png").get_pixel(39, 0).0, [255, 255, 0, 255]);
}

#[test]
fn a_script_passes_however_it_was_saved() {
    assert_eq!(verdict(&format!("\u{feff}{}", GREEN.replace('\n', "\r\n"))).0, "pass");
    assert_eq!(verdict(GREEN.trim_end()).0, "pass");
}

#[test]
fn a_uniform_can_be_set_by_location_and_with_its_last_numbers_left_out() {
    assert_eq!(verdict(&GREEN.replace("float edge 99", "float 0 99")).0, "pass");
    let vector = GREEN.replace("float edge", "vec2 edge").replace("> edge", "> edge.x - edge.y");
    assert_eq!(verdict(&vector).0, "pass");
}

#[test]
fn what_is_not_understood_never_passes() {
    for (command, message) in [
        ("drew rect -1 -1 2 2", ":17: drew rect -1 -1 2 2\nthere is no such command"),
        ("enable GL_FOG", "but found `GL_FOG`"),
        ("probe rgba 40 0 0 1 0 1", "outside the 40x30 framebuffer"),
        ("probe rgba 0 0 0 1 zero 1", "expected a number, but found `zero`"),
        ("uniform float egde 1", "there is no uniform `egde`; the program has `edge`"),
        ("texture rgbw 0 (99999, 1)", "each size is from 1 to 16384"),
        ("probe ssbo int 0 0 == 0", "no buffer has that binding"),
        ("compute 1 1 1", "the program has no compute shader"),
        ("link error", "the program links"),
        ("[tset]", "there is no such section"),
    ] {
        assert_fails(&format!("{GREEN}{command}"), message);
    }
    assert_fails("", "the script has no shader");
}

#[test]
fn faults_in_shaders_are_on_the_lines_of_the_script() {
    assert_fails(&GREEN.replace("> edge", "> egde"), "a.shader_test:10:");
    assert_fails(
        &GREEN.replace("    gl_FragColor", "while (edge > 0.0) gl_FragColor"),
        "a.shader_test:10: the shader ran past",
    );
    // A compile error is not the link error that the script is about.
    assert_fails(&(GREEN.replace("> edge", "> egde") + "link error"), "egde");
}

#[test]
fn a_missing_extension_is_a_skip() {
    assert_eq!(verdict(&GREEN.replace("SIZE", "GL_XYZ_none\nSIZE")), ("skip".into(), "glisk lacks GL_XYZ_none".into()));
}

#[test]
fn compiler_tests_are_found_in_folders_and_reported_as_junit() {
    let test =
        |result| format!("// [config]\n// expect_result: {result}\n// glsl_version: 1.10\n// [end config]\nint x = y;");
    let folder = Folder::with(&[("t/a&b.frag", &test("pass")), ("t/c.vert", &test("fail")), ("t/plain.frag", "")]);
    let report = folder.run("test t --format junit").stdout;
    assert!(report.contains(r#"tests="2" failures="1" errors="0" skipped="0""#), "{report}");
    assert!(report.contains("a&amp;b.frag") && report.contains("--&gt;"), "{report}");
    assert!(folder.run("test t/plain.frag").stdout.contains("has no [config]"));
    folder.fail("test absent.shader_test", 2, "absent.shader_test");
}

#[test]
fn a_script_includes_whole_shaders() {
    let script = "[require]\nGLSL >= 1.10\n[vertex shader]\n#include \"a.vs\"\n[fragment shader]\n#include \"a.fs\"
[test]\nuniform bool on 1\ndraw rect -1 -1 2 2\nprobe all rgb 1 1 1\nuniform bool on 0\ndraw rect -1 -1 2 2";
    let folder = Folder::with(&[
        ("a.shader_test", script),
        ("a.vs", "#version 330\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }"),
        ("a.fs", "#version 330\nuniform bool on; out vec4 c;\nvoid main() { c = vec4(sqrt(on ? 1.0 : -1.0)); }"),
    ]);
    folder.succeed("test a.shader_test");
    let printed = folder.run("test a.shader_test --sanitize").stdout;
    assert!(printed.contains("a.fs:3: sqrt-domain"), "{printed}");
}
