//! `glisk debug`, and traces through the library.

use std::sync::Arc;

use glisk::debug::{Invocation, Scope, Tracer};
use glisk::{Clock, Device, Pass, Program, Scene, Shader, Stage};

use crate::support::Folder;

const SHADER: &str = "#version 330
uniform float gain = 2.0;
out vec4 color;
float twice(float x) { return x * gain; }
void main() {
    vec2 p = gl_FragCoord.xy; // where
    int sum = 0;
    for (int i = 0; i < int(p.x); i++) sum += i;
    if (p.y > 2.0) p.y = twice(p.y);
    color = vec4(p, sum, 1.0);
}
";

#[test]
fn the_source_is_annotated_with_loops_folded() {
    let expected = "pixel 6,3, primitive 0
  --> a.frag
    4 | float twice(float x) { return x * gain; }
      |   > x = 3.5
      |   > return = 7.0
    6 |     vec2 p = gl_FragCoord.xy; // where
      |       > p = vec2(6.5, 3.5)
    7 |     int sum = 0;
      |       > sum = 0
    8 |     for (int i = 0; i < int(p.x); i++) sum += i;
      |       > i = 0
      |       > i < int(p.x): true 6 of 7 times
      |       > sum = 0, then 1, ... last 15 (6 times)
      |       > i = 1, then 2, ... last 6 (6 times)
    9 |     if (p.y > 2.0) p.y = twice(p.y);
      |       > p.y > 2.0: true
      |       > p.y = 7.0
   10 |     color = vec4(p, sum, 1.0);
      |       > color = vec4(6.5, 7.0, 15.0, 1.0)
  out color = vec4(6.5, 7.0, 15.0, 1.0)
";
    let folder = Folder::with(&[("a.frag", SHADER)]);
    assert_eq!(folder.succeed("debug a.frag --pixel 6,3"), expected);
    let json = folder.succeed("debug a.frag --pixel 6,3 --format json");
    let step = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let returned = json.lines().map(step).find(|step| step["event"] == "return").unwrap();
    assert_eq!((&returned["scalars"][0], &returned["calls"][0]["line"]), (&7.0.into(), &9.into()));
    folder.fail("debug a.frag --pixel 5000,3", 2, "no shader ran for pixel 5000,3");
}

#[test]
fn against_shows_the_first_value_that_differs() {
    let folder = Folder::with(&[("a.frag", SHADER), ("b.frag", &SHADER.replace("sum += i", "\nsum += min(i, 3)"))]);
    let found = folder.succeed("debug a.frag --pixel 6,3 --against b.frag");
    assert!(
        found.contains("after 4 equal") && found.contains("a.frag:8: sum = 10") && found.contains("b.frag:9: sum = 9"),
        "{found}"
    );
    assert!(folder.succeed("debug a.frag --pixel 6,3 --against gain=3").contains("against  a.frag:4: return = 10.5"));
    assert!(folder.succeed("debug a.frag --pixel 6,1 --against gain=3").contains("every value is the same"));
}

#[test]
fn a_watched_value_is_painted() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    assert!(folder.succeed("debug a.frag --size 5x1 --watch sum --line 8 -o w.png").contains("from 0.0 to 6.0"));
    assert_eq!(Vec::from_iter(folder.picture("w.png").pixels().map(|pixel| pixel[0])), [0, 0, 43, 128, 255]);
    folder.fail("debug a.frag --watch nothing --line 8", 1, "nothing");
}

#[test]
fn vertices_primitives_and_compute_invocations_are_traced() {
    let vertex = "#version 330\nin vec3 position;\nvoid main() { int id = gl_VertexID; gl_Position = vec4(position * 0.5, 1.0); }";
    let compute = "#version 430\nlayout(local_size_x = 8) in; buffer B { uint b[]; }; shared uint s[8];\n\
        void main() { uint i = gl_LocalInvocationIndex; s[i] = i * i; barrier(); b[gl_GlobalInvocationID.x] = s[7u - i]; }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", SHADER), ("a.comp", compute)]);
    assert!(folder.succeed("debug a.vert a.frag --mesh cube --vertex 2").contains("> id = 2"));
    assert!(
        folder.succeed("debug a.vert a.frag --mesh cube --size 16x16 --pixel 7,9").starts_with("pixel 7,9, primitive ")
    );
    let found = folder.succeed("debug a.comp --groups 2 --buffer B=zeros:16 --invocation 10");
    assert!(found.contains("s[i] = 4u") && found.contains("b[gl_GlobalInvocationID.x] = 25u"), "{found}");
}

#[test]
fn a_run_can_be_stepped_both_ways() {
    let mut program = Program::link(&[Shader::new("a.frag", SHADER)]).unwrap();
    let tracer = Arc::new(Tracer::new(Invocation { stage: Stage::Fragment, id: [1, 3, 0] }, Scope::OnlyTraced));
    program.set_probe(tracer.clone());
    let mut scene = Scene::new(vec![Pass::new(program, [8, 8])]).unwrap();
    scene.render(&mut Device::new(Default::default()).unwrap(), Clock::at(0.0)).unwrap();
    let run = &tracer.take().runs[0];
    let inside = run.steps.iter().position(|step| !step.calls.is_empty()).unwrap();
    let shown =
        |at, depth| Vec::from_iter(run.variables(at, depth).iter().map(|(name, value)| format!("{name} = {value}")));
    assert_eq!(shown(inside, 1), ["x = 3.5"]);
    let after = run.next(inside, 0).unwrap();
    assert_eq!(shown(after, 0), ["sum = 0", "i = 1", "p = vec2(1.5, 7.0)"]);
    assert_eq!(run.previous(after, 0), Some(inside - 1));
}

#[test]
fn a_watch_changes_nothing_around_it() {
    const LINES: [&str; 12] = [
        "float twice(float x) {",
        "    return 2.0 * x; }",
        "void main() {",
        "    float s = 0.0, t = 7.0;",
        "    for (int i = 0; i < 3; i++)",
        "        s += 1.0;",
        "    if (s > 0.0) s = twice(s);",
        "    else s = 9.0;",
        "    t = 1.0 +",
        "        s;",
        "    gl_FragColor = vec4(t); }",
        "",
    ];
    let folder = Folder::with(&[("a.frag", &LINES.join("\r\n")), ("a.toml", "[[pass]]\nshaders = 'a.frag'")]);
    let utf16 = format!("\u{feff}{}", LINES.join("\n"));
    folder.write("b.frag", Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)));
    let cases =
        [("x", 1, 3), ("x", 2, 3), ("t", 4, 7), ("s", 5, 2), ("i", 6, 2), ("s", 7, 6), ("t", 9, 7), ("t", 11, 7)];
    for (expression, line, value) in cases {
        for file in ["a.frag", "b.frag", "a.toml"] {
            let found = folder.succeed(&format!("debug {file} --size 2x2 --watch {expression} --line {line}"));
            assert!(found.contains(&format!("from {value}.0 to {value}.0")), "{file}:{line}: {found}");
        }
    }
    assert!(folder.succeed("debug a.frag --size 2x2 --watch s --line 8").contains("no pixel"));
    folder.fail("debug a.frag --watch s --line 40", 2, "line 40");
    folder.fail("debug a.toml --watch s --line 4 --pass 2", 2, "at most 1");
}

#[test]
fn standard_input_serves_every_run() {
    let folder = Folder::with(&[]);
    let run = |arguments| folder.run_with_input(arguments, SHADER).stdout;
    assert!(run("debug - --pixel 6,3 --against gain=3").contains("return = 10.5"));
    assert!(run("debug - --size 5x1 --watch sum --line 8").contains("from 0.0 to 6.0"));
}

#[test]
fn marks_and_watches_have_the_size_of_their_pass() {
    let shader = "void main() {\nfloat y = 1.0 - gl_FragCoord.y;\ngl_FragColor = vec4(sqrt(y)); }";
    let folder = Folder::with(&[("a.frag", shader), ("a.toml", "[[pass]]\nshaders = 'a.frag'\nsize = '2x2'")]);
    folder.fail("render a.toml --sanitize --marks m.png", 1, "sqrt-domain");
    let marked = Vec::from_iter(folder.picture("m.png").pixels().map(|pixel| pixel.0 == [255, 0, 255, 255]));
    assert_eq!(marked, [true, true, false, false]);
    folder.succeed("debug a.toml --watch y --line 2");
    assert_eq!(folder.picture("watch.png").dimensions(), (2, 2));
    folder.fail("debug a.toml --pixel 2,0", 2, "the picture is 2x2");
}

#[test]
fn a_trace_ends_at_discard_although_the_lane_helps_its_neighbour() {
    let shader =
        "#version 330\nout vec4 c;\nvoid main() {\nif (gl_FragCoord.x < 1.0) discard;\nc = dFdx(gl_FragCoord);\n}";
    let trace = Folder::with(&[("a.frag", shader)]).succeed("debug a.frag --size 2x2 --pixel 0,0");
    assert!(trace.ends_with("> discard\n"), "{trace}");
}

#[test]
fn a_pixel_is_found_anywhere_in_a_wide_picture() {
    let folder = Folder::with(&[("a.frag", "#version 330\nout vec2 c;\nvoid main() { c = gl_FragCoord.xy; }")]);
    for (x, y) in [(0, 0), (511, 3), (512, 4), (1399, 20), (1400, 8), (4098, 20)] {
        let trace = folder.succeed(&format!("debug a.frag --size 4099x21 --pixel {x},{y}"));
        assert!(trace.ends_with(&format!("out c = vec2({x}.5, {y}.5)\n")), "{trace}");
    }
}

#[test]
fn an_endless_loop_is_traced_up_to_the_timeout() {
    let shader =
        "uniform float step; void main() { float x = 0.5; while (x < 1.0) x += step; gl_FragColor = vec4(x); }";
    let outcome = Folder::with(&[("a.frag", shader)]).run("debug a.frag --pixel 1,1 --timeout 0.05");
    assert!(outcome.status == 1 && outcome.stderr.contains("error[timeout]"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("> x < 1.0: true"), "{}", outcome.stdout);
}
