//! Qualifiers, precisions, arrays and functions.

use glisk_syntax::{Stage, Target};

use crate::support::{check, check_as};

#[test]
fn qualifiers_have_an_order_before_420() {
    check(
        "
#version 330
in flat int a;
// ^ qualifier-order: `flat` must come before `in`
flat smooth in float b;
//   ^ invalid-qualifier: cannot be combined
void f() { uniform float c; }
//         ^ invalid-qualifier: a local variable
",
    );
}

#[test]
fn a_missing_precision_is_reported_once() {
    check(
        "
#version 300 es
void f() { vec2 a; float b; int c; }
//         ^ missing-precision: `precision highp float;`
float d;
uniform sampler3D volume;
//      ^ missing-precision: sampler3D
uniform sampler2D picture;
",
    );
}

#[test]
fn what_must_be_constant() {
    check(
        "
#version 300 es
precision highp float;
uniform float u;
float a = 2.0 * u;
//        ^ not-constant
const float b;
//          ^ invalid-initializer
void f(int n) { float c[n]; float d[1 - 1]; }
//                      ^ not-constant: size
//                                  ^ invalid-array: positive
",
    );
}

#[test]
fn a_local_const_may_vary_from_420() {
    check(
        "
#version 420
void f(int n) { const int m = n; float a[m]; }
//                                       ^ not-constant
",
    );
}

#[test]
fn an_array_can_get_its_size_later() {
    check(
        "
#version 120
float a[];
void f(int i) { a[3] = a[i]; }
//                       ^ invalid-index: constant index
float a[3];
//    ^ invalid-array: too small
float b[] = float[](1.0, 2.0);
float c = b[2];
//          ^ index-out-of-range: `float[2]` has no index 2
",
    );
}

#[test]
fn names_are_reserved_by_version() {
    check(
        "
#version 120
float uint, sampler2DMS;
float double, gl_Mine, a__b;
//    ^ reserved-name
//            ^ reserved-name
//                     ^ reserved-name: `__`
",
    );
}

#[test]
fn prototypes_must_agree() {
    check(
        "
#version 300 es
precision highp float;
void f(float x);
void f(out float x) { x = 1.0; }
//   ^ invalid-function: other qualifiers
float sin(int x) { return 0.0; }
//    ^ redefinition: built in
int main() { return 0; }
//  ^ invalid-function: void main()
",
    );
}

#[test]
fn browsers_ignore_the_precisions_of_a_prototype() {
    check_as(
        Some(Stage::Fragment),
        Target::WebGl,
        "
#version 300 es
precision highp float;
void f(float x);
precision mediump float;
void f(float x) {}
",
    );
}

#[test]
fn a_library_has_every_stage() {
    check_as(
        None,
        Target::OpenGl,
        "
#version 330
float f(float x) { gl_Position = gl_FragCoord; discard; return dFdx(x); }
",
    );
}
