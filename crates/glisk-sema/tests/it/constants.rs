//! Constant folding.

use crate::support::check;

/// The flat scalars of `const ty value = expression;`.
#[track_caller]
fn fold(ty: &str, expression: &str) -> Vec<f64> {
    let prelude = "#version 460\nstruct S { int a; vec2 b[2]; };\nconst S s = S(1, vec2[](vec2(2, 3), vec2(4, 5)));\n";
    let module = check(&format!("{prelude}const {ty} value = {expression};")).module;
    let value = module.variables.items().last().expect("it is declared").value;
    module[value].iter().map(|part| part.number()).collect()
}

#[test]
fn operators() {
    assert_eq!(fold("int", "-7 / 2 + (1 << 4) % 5"), [-2.0]);
    assert_eq!(fold("int", "0x7fffffff + 1"), [-2147483648.0]);
    assert_eq!(fold("uint", "~0u >> 28"), [15.0]);
    assert_eq!(fold("vec2", "mat2(1, 2, 3, 4) * vec2(1, 10)"), [31.0, 42.0]);
    assert_eq!(fold("float", "1 < 2 && !(s != s) ? 1 : 0.5"), [1.0]);
    assert_eq!(fold("double", "0.1lf + 1"), [1.1]);
}

#[test]
fn constructors() {
    assert_eq!(fold("mat2x3", "mat2x3(2)"), [2.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    assert_eq!(fold("mat3", "mat3(mat2(1, 2, 3, 4))"), [1.0, 2.0, 0.0, 3.0, 4.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!(fold("ivec3", "ivec3(true, vec4(-2.9, 3.9, 0, 0))"), [1.0, -2.0, 3.0]);
    assert_eq!(fold("vec3", "vec3(s.b[0], s.b[1].x)"), [2.0, 3.0, 4.0]);
    assert_eq!(fold("float[][]", "{ { 1, 2 }, { 3, 4 } }"), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn parts() {
    assert_eq!(fold("vec3", "s.b[1].yxy"), [5.0, 4.0, 5.0]);
    assert_eq!(fold("int", "s.b.length() + mat3x2(0).length()"), [5.0]);
}

#[test]
fn built_in_functions() {
    assert_eq!(fold("mat2", "inverse(transpose(mat2(1, 0, 2, 1)))"), [1.0, -2.0, 0.0, 1.0]);
    assert_eq!(fold("float", "length(vec2(3, 4)) + smoothstep(0, 2, 1)"), [5.5]);
    assert_eq!(fold("uint", "packUnorm4x8(vec4(1, 0, 0, 0)) + floatBitsToUint(0.0)"), [255.0]);
    assert_eq!(fold("float", "fwidth(3.0)"), [0.0]);
}
