//! What messages suggest for common mistakes.

use crate::support::check;

#[test]
fn an_unknown_name_is_explained() {
    check(
        "
#version 330
void f() {
    for (int i = 0; i < 2; i++) {}
    float a = i;
//            ^ undeclared: declare it before the block
    a = later(a);
//      ^ undeclared: declare it before its first use
    half h;
//  ^ reserved-word: `mediump float`
    a = M_PI;
//      ^ undeclared: no constant for pi
    a = Vec2(a).x;
//      ^ undeclared: did you mean `vec2`
}
float later(float x) { return x; }
",
    );
}

#[test]
fn a_wrong_shape_or_operator_comes_with_the_right_one() {
    check(
        "
#version 330
void f(float x, vec2 p, vec3 q, mat4 m) {
    vec4 a = p;
//           ^ type-mismatch: `vec4(..., 0.0, 1.0)`
    m * q;
//  ^ invalid-operands: `vec4(..., 1.0)`
    p / q;
//  ^ invalid-operands: `.xy`
    mat3 n = m;
//           ^ type-mismatch: `mat3(...)`
    q = (x, x, x);
//      ^ type-mismatch: write `vec3` before the brackets
    if (x = 1.0) {}
//      ^ type-mismatch: compare with `==`
    0.0 < x < 1.0;
//  ^ invalid-operands: do not chain
    x ^ 2.0;
//  ^ invalid-operands: `pow(x, y)`
    q.normalize();
//    ^ unknown-member: `normalize(...)`
    q.length();
//  ^ unavailable: `length(v)`
}
",
    );
}

#[test]
fn a_missing_feature_names_its_own_extension() {
    check(
        "
#version 330
layout(binding = 0) uniform sampler2D t;
//     ^ unavailable: GL_ARB_shading_language_420pack
",
    );
    let shader = check("float a; in vec2 uv;\n//       ^ unavailable: with no `#version`");
    assert_eq!(shader.diagnostics[0].help.as_deref(), Some("use `#version 130` or later"));
}
