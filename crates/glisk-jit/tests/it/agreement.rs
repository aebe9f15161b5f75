//! Generated shaders give the same bits however they are run. `GLISK_SEEDS=FIRST..END` tries other seeds.

use crate::harness::{every_way, lower, shade};
use crate::reference;
use glisk_jit::{Backend, Options};
use std::time::Duration;

fn check(quads: bool) {
    for seed in glisk_generate::seeds(0..60) {
        let text = glisk_generate::fragment_shader(seed, quads);
        let (function, _) = lower(&text).unwrap();
        let plain = |backend| Options { backend, max_lanes: 32, optimize: false };
        let run = |options| shade(&function, options, Duration::from_secs(20)).unwrap();
        let expected = if quads { run(plain(Backend::Portable)) } else { reference::shade(&function) };
        for options in Backend::available().map(plain).chain(every_way()) {
            let wrong = run(options).iter().zip(&expected).position(|(found, expected)| found != expected);
            assert_eq!(wrong.map(|word| word / 4), None, "seed {seed} has a wrong pixel with {options:?}:\n{text}");
        }
    }
}

#[test]
fn batches_compute_what_single_lanes_do() {
    check(false);
}

#[test]
fn derivatives_and_votes_do_not_reveal_the_lane_count() {
    check(true);
}

#[test]
fn moving_an_expression_into_a_function_keeps_its_rounding() {
    let bits = |step: &str| {
        let text = format!(
            "#version 330\nout vec4 color;\nfloat real(vec2 z) {{ return z.x * z.x - z.y * z.y; }}
            void main() {{ vec2 z = gl_FragCoord.xy / 7.0; color = vec4({step} + z.y); }}"
        );
        reference::shade(&lower(&text).unwrap().0)
    };
    let [x, y] = [6.0f32 / 7.0, 5.0 / 7.0];
    assert!(bits("real(z)").contains(&((x * x + y) - y * y).to_bits()));
    assert_eq!(bits("real(z)"), bits("(z.x * z.x - z.y * z.y)"));
}
