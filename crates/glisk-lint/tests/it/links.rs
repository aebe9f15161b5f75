//! The rules that compare stages and programs.

use glisk_lint::rules::BlockDefinition;
use glisk_syntax::{Sources, Stage};

use crate::support::compile;

/// The rules that warn of a program, given the declarations and the code of its two stages.
fn link(version: &str, vertex: &str, fragment: &str) -> Vec<&'static str> {
    let sources = &mut Sources::default();
    let [(_, vertex), (_, fragment)] = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)]
        .map(|(stage, code)| compile(sources, stage, &format!("#version {version}\nprecision mediump int; {code}")));
    let program = glisk_sema::link(&[&vertex, &fragment], Default::default()).program.unwrap();
    glisk_lint::lint_program(sources, &program).iter().map(|warning| warning.rule.name).collect()
}

#[test]
fn unmatched_varying() {
    let reader = "in float v; out float c; @ c = v;";
    assert_eq!(link("330", "out float v; @", reader), ["unmatched-varying"]);
    assert_eq!(link("330", "out float v, w; @ v = 1.; w = 1.;", reader), ["unmatched-varying"]);
    assert!(link("330", "out float v; @ v = 1.;", reader).is_empty());
}

#[test]
fn varying_precision_mismatch() {
    let reader = "precision highp float; in float v; out float c; @ c = v;";
    assert_eq!(link("300 es", "out mediump float v; @ v = 1.;", reader), ["varying-precision-mismatch"]);
    assert!(link("300 es", "out float v; @ v = 1.;", &reader.replace("highp", "mediump")).is_empty());
}

#[test]
fn block_binding_across_stages() {
    let block = |name, binding| format!("layout(std140, binding = {binding}) uniform {name} {{ float x{name}; }}; @");
    assert_eq!(link("420", &block("A", 1), &block("B", 1)), ["block-binding"]);
    assert!(link("420", &block("A", 1), &block("A", 1)).is_empty());
}

#[test]
fn block_definition_drift() {
    let drifts = |second: &str| {
        let [first, second] = ["mat4 view; vec3 eye;", second].map(|members| {
            let sources = &mut Sources::default();
            let (_, shader) =
                compile(sources, Stage::Fragment, &format!("layout(std140) uniform Camera {{ {members} }}; @"));
            BlockDefinition::all(sources, &shader.module)
        });
        BlockDefinition::compare(&[&first, &second]).concat().len()
    };
    assert_eq!(["vec3 eye; mat4 view;", "mat4 view; vec3 eye;", "float unrelated;"].map(drifts), [1, 0, 0]);
}
