//! Operators, constructors, swizzles and calls.

use crate::support::check;

#[test]
fn swizzles() {
    check(
        "
#version 330
void f(vec2 p, float s) {
    p.z;
//    ^ invalid-swizzle: `vec2` has no component `z`
    p.xg;
//    ^ invalid-swizzle: mixes letters
    p.xxxxx;
//    ^ invalid-swizzle: more than four
    s.xx;
//    ^ unavailable: `#version 420`
    p.xx = p;
//  ^ not-assignable: repeats a component
    p.yx = p.xy.rg;
}
",
    );
}

#[test]
fn es_converts_nothing() {
    check(
        "
#version 300 es
precision highp float;
void f(float x, int i) {
    float a = 1;
//            ^ type-mismatch: write `1.0`
    x = x * i;
//      ^ invalid-operands: convert it with `float(...)`
    x = max(x, 0);
//      ^ no-matching-overload: there is `max(float, float)`
    x = float(i) + vec3(1).x;
}
",
    );
}

#[test]
fn conversions_come_with_versions() {
    check(
        "
#version 330
float a = 1;
uint b = 1;
//       ^ type-mismatch: write `1u`
int c = 1.0;
//      ^ type-mismatch: must be `int`
",
    );
}

#[test]
fn products_follow_linear_algebra() {
    check(
        "
#version 330
void f(mat2x3 m, vec2 v2, vec3 v3) {
    v3 = m * v2;
    v2 = v3 * m;
    mat3 square = m * transpose(m);
    m * v3;
//  ^ invalid-operands: `mat2x3` and `vec3`
    v3 *= m;
//  ^ type-mismatch: `*=` gives `vec2`
    v2 < v2;
//  ^ invalid-operands: `lessThan`
    v2 % 2.0;
//  ^ invalid-operands: `mod(x, y)`
}
",
    );
}

#[test]
fn constructors_need_the_right_amount() {
    check(
        "
#version 330
struct Ray { vec3 origin; float length; };
void f(vec2 p) {
    vec4(p, 1.0);
//  ^ invalid-constructor: needs 4 components, but is given 3
    vec2(p, 1.0);
//          ^ invalid-constructor: too many arguments
    Ray(vec3(0.0));
//  ^ invalid-constructor: needs 2 values
    mat3(mat2(1.0), 1.0);
//  ^ invalid-constructor: no other argument
    float[](1.0, 2).length();
}
",
    );
}

#[test]
fn overloads_are_ambiguous_before_400() {
    check(
        "
#version 330
void f(float a, int b) {}
void f(float a, float b) {}
void g() { f(1, 1); }
//         ^ ambiguous-call: it could be `f(float, int)`
",
    );
}

#[test]
fn overloads_are_ranked_from_400() {
    check(
        "
#version 400
bool f(float a) { return true; }
int f(double a) { return 1; }
bool chosen = f(1);
",
    );
}

#[test]
fn what_cannot_be_written() {
    check(
        "
#version 430
uniform float u;
in vec2 uv;
buffer B { readonly int r; writeonly int w; };
void set(out float x) { x = 1.0; }
void f(const float c) {
    u = 1.0;
//  ^ not-assignable: it is a uniform
    uv.x++;
//  ^ not-assignable: it is an input
    set(c);
//      ^ not-assignable: it is `const`
    set(1.0);
//      ^ not-assignable: not a variable
    r = w;
//  ^ not-assignable: `readonly`
//      ^ read-of-writeonly
    w = r;
}
",
    );
}

#[test]
fn slips_get_suggestions_and_no_cascades() {
    check(
        "
#version 330
struct Light { vec3 position; };
uniform Ligth other;
//      ^ undeclared: did you mean `Light`?
out vec4 color;
void main() {
    Light light;
    colour = vec4(light.postion, other.power);
//  ^ undeclared: did you mean `color`?
//                      ^ unknown-member: did you mean `position`?
    colour.rgb += lerp(1.0, 2.0, 0.5) * gl_fragCoord.x;
//                ^ undeclared: GLSL calls it `mix`
//                                      ^ undeclared: `gl_FragCoord`
}
",
    );
}

#[test]
fn a_syntax_error_hides_only_its_consequences() {
    check(
        "
#version 330
void main() {
    float first = 1.0 float second = 2.0;
//                    ^ syntax
    first += second;
    first += third;
//           ^ undeclared
}
",
    );
}
