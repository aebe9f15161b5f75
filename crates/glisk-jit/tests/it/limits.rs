//! Shaders that never end, or that are too big.

use crate::harness::{every_way, lower, shade};
use crate::reference;
use std::time::Duration;

const HEAD: &str = "#version 330\nuniform float u; out vec4 c;\n";

fn blamed_line(body: &str) -> Vec<u32> {
    let (function, sources) = lower(&format!("{HEAD}void main() {{\n{body}\n}}")).unwrap();
    let blame = |options| shade(&function, options, Duration::from_millis(20)).unwrap_err().span;
    let mut lines: Vec<u32> = every_way().map(|options| sources.location(blame(options)).unwrap().line).collect();
    lines.dedup();
    lines
}

#[test]
fn the_loop_that_does_not_end_is_named() {
    assert_eq!(blamed_line("while (true) {}"), [4]);
    assert_eq!(blamed_line("while (u > 0.0) {\nfor (float i = 0.0; i < 9.0 * u; i++) c += i;\n}"), [4]);
    assert_eq!(blamed_line("for (float i = 0.0; i < u; i++) {\nwhile (gl_FragCoord.x == 3.0) c += i;\n}"), [5]);
}

#[test]
fn a_loop_that_no_lane_enters_does_not_run() {
    let (function, _) =
        lower(&format!("{HEAD}void main() {{ if (gl_FragCoord.x < 0.0) for (;;) {{}} c.x = u; }}")).unwrap();
    for options in every_way() {
        assert_eq!(shade(&function, options, Duration::ZERO).unwrap()[0], 1.5f32.to_bits());
    }
}

#[test]
fn a_long_loop_survives_looks_at_the_clock() {
    let body = "for (int i = 0; i < 9000 + int(gl_FragCoord.x); i++) c = fract(c.yzwx * u + gl_FragCoord * 0.01);";
    let (function, _) = lower(&format!("{HEAD}void main() {{ {body} }}")).unwrap();
    let expected = reference::shade(&function);
    for options in every_way().step_by(2) {
        assert_eq!(shade(&function, options, Duration::MAX).unwrap(), expected, "{options:?}");
    }
}

fn chain(calls: usize, body: impl Fn(usize) -> String) -> String {
    let functions: String =
        (1..=calls).map(|i| format!("float f{i}(float x) {{ return {}; }}\n", body(i - 1))).collect();
    format!("{HEAD}float f0(float x) {{ return x * x; }}\n{functions}void main() {{ c.x = f{calls}(u); }}")
}

#[test]
fn too_much_inlining_is_refused() {
    let doubling = lower(&chain(40, |i| format!("f{i}(x) + f{i}(x + 1.0)"))).unwrap_err();
    assert!(doubling.message.contains("operations"), "{doubling}");
    let deep = lower(&chain(3000, |i| format!("f{i}(x)"))).unwrap_err();
    assert!(deep.message.contains("levels deep"), "{deep}");
}

#[test]
fn deep_branches_compile() {
    let arms: String =
        (0..1500).map(|i| format!("if (gl_FragCoord.x * 100.0 < {i}.0) c.x = sin(u * {i}.0); else ")).collect();
    let (function, _) = lower(&format!("{HEAD}void main() {{ {arms} c.y = 1.0; }}")).unwrap();
    let results: Vec<_> = every_way().map(|options| shade(&function, options, Duration::MAX).unwrap()).collect();
    assert!((f32::from_bits(results[0][0]) - 1.5f32.sin()).abs() < 1e-6);
    assert!(results.iter().all(|result| *result == results[0]));
}
