//! `--precision mobile`

use glisk::{Clock, Device, Format, Pass, Program, Scene, Shader};
use half::f16;

use crate::support::Folder;

/// The red channel of `expression`, for 64 values of the `mediump` floats `a` and `b`.
fn mobile(expression: &str) -> Vec<([f16; 2], f32)> {
    let text = format!(
        "#version 300 es\nprecision mediump float; out highp vec4 c; void main() {{ highp float x = gl_FragCoord.x; \
         float a = x * x * 0.173, b = 1.0 / x - 0.07; highp float wide = x; c = vec4(a, b, 0.0, 0.0); c.b = {expression}; }}"
    );
    let mut program = Program::link(&[Shader::new("a.frag", text)]).unwrap();
    program.set_mobile_precision(&[]);
    let mut scene = Scene::new(vec![Pass { format: Format::Rgba32F, ..Pass::new(program, [64, 1]) }]).unwrap();
    let pixels = scene.render(&mut Device::new(Default::default()).unwrap(), Clock::at(0.0)).unwrap().read_rgba32f();
    pixels.chunks(4).map(|pixel| ([pixel[0], pixel[1]].map(f16::from_f32), pixel[2])).collect()
}

#[test]
fn each_operation_agrees_with_the_half_crate() {
    type Operation = fn(f16, f16) -> f16;
    let cases: [(&str, Operation); 9] = [
        ("a + b", |a, b| a + b),
        ("a - b", |a, b| a - b),
        ("a / b", |a, b| a / b),
        ("a * a", |a, _| a * a),
        ("a * b + a", |a, b| a * b + a),
        ("a * 0.1", |a, _| a * f16::from_f32(0.1)),
        ("b * 1e-4", |_, b| b * f16::from_f32(1e-4)),
        ("sqrt(a)", |a, _| f16::from_f32(a.to_f32().sqrt())),
        ("(a += b, a -= b, a)", |a, b| a + b - b),
    ];
    for (expression, exact) in cases {
        for ([a, b], found) in mobile(expression) {
            assert_eq!(found, exact(a, b).to_f32(), "{expression} of {a} and {b}");
        }
    }
}

#[test]
fn an_operation_takes_its_highest_operand_and_integers_wrap() {
    assert!(
        mobile("a * wide").iter().zip(0u8..).all(|(([a, _], found), x)| *found == a.to_f32() * (f32::from(x) + 0.5))
    );
    assert_eq!(mobile("length(vec2(a))")[63].1, f32::INFINITY);
    assert_eq!(mobile("float(int(a) * 128)")[63].1, f16::from_f32(f32::from((697 * 128) as i16)).to_f32());
}

#[test]
fn the_search_finds_the_guilty_declaration() {
    let start = "#version 300 es\nprecision mediump float;\nuniform highp vec2 u_resolution;\nout vec4 c;\n";
    let cases = [
        (
            "`uv`",
            7,
            "void main() {\nvec3 tint = vec3(gl_FragCoord.xy / u_resolution, 0.5);\nvec2 uv = gl_FragCoord.xy / u_resolution * 8.0 + 900.0;\nvec2 cell = fract(uv);\nc = vec4(cell * tint.xy, tint.z, 1.0); }",
        ),
        (
            "`u_time`",
            5,
            "uniform float u_time;\nvoid main() {\nfloat x = gl_FragCoord.x / u_resolution.x;\nfloat wave = sin(u_time + 6.0 * x);\nc = vec4(0.5 + 0.5 * wave); }",
        ),
        (
            "`d`",
            6,
            "void main() {\nvec2 d = (gl_FragCoord.xy - 0.5 * u_resolution) * 12.0;\nfloat light = 30000.0 / (dot(d, d) + 30000.0);\nc = vec4(vec3(light), 1.0); }",
        ),
    ];
    for (name, line, body) in cases {
        let folder = Folder::with(&[("a.frag", &format!("{start}{body}"))]);
        let outcome =
            folder.run("render a.frag --size 64x48 --time 3001.3 --precision mobile --difference d.png --format short");
        let blamed: Vec<&str> = outcome.stdout.lines().filter(|line| line.contains("16 bits")).collect();
        assert!(outcome.status == 1 && blamed.len() == 1, "{}{}", outcome.stdout, outcome.stderr);
        assert!(blamed[0].starts_with(&format!("a.frag:{line}:")) && blamed[0].contains(name), "{blamed:?}");
        assert!(folder.picture("d.png").pixels().any(|pixel| pixel.0 != [0, 0, 0, 255]));
    }
}

#[test]
fn a_shader_with_nothing_to_round_says_so() {
    let folder = Folder::with(&[("a.frag", "#version 330\nout vec4 c; void main() { c = gl_FragCoord; }")]);
    folder.fail("render a.frag --size 1x1 --precision mobile", 0, "nothing that this GLSL 330 shader uses is mediump");
}
