//! Control flow and scopes.

use glisk_syntax::{Stage, Target};

use crate::support::{check, check_as, check_stage};

#[test]
fn jumps_need_their_place() {
    check_stage(
        Stage::Vertex,
        "
#version 330
float f(bool b) {
//    ^ missing-return
    break;
//  ^ misplaced-statement
    switch (1) { default: continue; }
//                        ^ misplaced-statement
    discard;
//  ^ wrong-stage: vertex shader
}
void g() { return 1; }
//         ^ type-mismatch
",
    );
}

#[test]
fn switches() {
    check(
        "
#version 330
void f(int i) {
    switch (i) {
    case 1: break;
    case 2 - 1: break;
//  ^ invalid-switch: repeated
    case i: break;
//       ^ not-constant
    default:
//  ^ invalid-switch: needs a statement
    }
}
",
    );
}

#[test]
fn a_loop_shares_its_scope_with_its_body() {
    check(
        "
#version 330
void f(int n) {
    for (int i = 0; bool more = i < n; i++) { int i; }
//                                                ^ redefinition
    { int n = n; }
    float n;
//        ^ redefinition
    more;
//  ^ undeclared
}
",
    );
}

#[test]
fn recursion_is_found_through_prototypes() {
    check(
        "
#version 330
void b();
void a() { b(); }
//         ^ recursion: b -> a -> b
void b() { a(); }
",
    );
}

#[test]
fn webgl_1_counts_between_constants() {
    check_as(
        Some(Stage::Fragment),
        Target::WebGl,
        "
#version 100
precision highp float;
uniform int n;
uniform float weights[4];
float scale = float(n);
void main() {
    for (int i = 0; i < 4; i++) { scale += weights[3 - i] + weights[n]; }
//                                                                  ^ webgl-restriction
    for (int i = 0; i < 4; i++) { i++; }
//                                ^ webgl-restriction: counter
    for (int i = 0; i < n; i++) {}
//  ^ webgl-restriction
    while (scale < 1.0) {}
//  ^ webgl-restriction
}
",
    );
}
