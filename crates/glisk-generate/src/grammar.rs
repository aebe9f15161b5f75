//! The templates. `$f`, `$i`, `$u`, `$d`, `$v` and `$b` stand for a float, an int, a uint, a double, a vec3 and a bool;
//! `$F` and `$I` for l-values; `$x` for an index.

pub const PRELUDE: &str = "#version 460
uniform float u_time;
struct Item { vec2 at; int tag; };
const float SHORT[5] = float[](1.5, -2.0, 0.25, 7.0, 3.0);
const int LONG[19] = int[](3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8);
const Item ITEMS[3] = Item[](Item(vec2(1, 2), 3), Item(vec2(4, 5), 6), Item(vec2(7, 8), 9));
float f[4]; float f4, f5, f6; int i0, i1, i2; uint u0; double d0; vec3 v0, v1; bool b0; mat3 m;
float cells[7]; Item items[5]; vec2 p; uint me;
";

/// Sets the variables from `p`, calls `run`, and gives a hash of them.
pub const DIGEST: &str = "uint hash = 0u;
void fold(uint word) { hash = (hash ^ word) * 0x9e3779b1u; hash ^= hash >> 15; }
void fold(int word) { fold(uint(word)); }
void fold(float word) { fold(isnan(word) ? 0u : floatBitsToUint(word)); }
uint digest() {
    f = float[](p.x * 0.37, p.y - 2.0, u_time, 1.0); f4 = sin(p.x * p.y); f5 = 0.5; f6 = -u_time;
    i0 = int(p.x); i1 = int(p.y) - 1; i2 = 2; u0 = uint(p.x) * 0x85ebca77u; d0 = p.x;
    v0 = vec3(p, 1.0); v1 = vec3(u_time); b0 = p.x > 9.0; m = mat3(0.5);
    run();
    for (int k = 0; k < 7; k++) {
        fold(f[k]); fold(cells[k]); fold(items[k].at.y); fold(items[k].tag); fold(v0[k]); fold(v1[k]); fold(m[k][k]);
    }
    fold(f4); fold(f5); fold(f6); fold(i0); fold(i1); fold(i2); fold(u0); fold(float(d0)); fold(int(b0));
    return hash;
}
";

pub const FRAGMENT_MAIN: &str = "out vec4 color;
void main() { p = gl_FragCoord.xy; me = uint(p.x) + 32u * uint(p.y); color = unpackUnorm4x8(digest()); }
";

pub const ASSIGNMENTS: &[&str] = &[
    "$F = $f;",
    "$F += $f * $f;",
    "$F *= $f;",
    "$I = $i;",
    "$I += $i;",
    "$I++;",
    "u0 ^= $u;",
    "d0 = $d;",
    "b0 = $b;",
    "v0 = $v;",
    "v1.zx = $v.xy;",
    "v1 = m * $v;",
    "m[$x] = $v;",
    "items[$x] = ITEMS[$x];",
    "{ float t = f4; f4 = f5; f5 = f6; f6 = t; }",
    "{ float own[6]; own[$x] = $f; own[2] = $f; $F = own[$x]; }",
    "$F = modf($f, $F);",
    "$F = frexp($f, $I);",
];

pub const BRANCHES: &[&str] = &[
    "if ($b) @",
    "if ($b) @ else @",
    "if (u_time > $f) @",
    "if (u_time < 2.0) @ else @",
    "if ($b) @ else if ($b) @",
    "switch ($i & 7) { case 0: @ break; case 1: case 5: @ default: @ break; case 3: @ }",
];

pub const LOOPS: &[&str] = &[
    "for (int k = 0; k < 3; k++, i2 += k) @",
    "for (int k = 0; k < int(u_time) + 2; k++, f5 += cells[k]) @",
    "for (int k = 0, end = $i & 7; k < end; k++, i0 += k) @",
    "for (int k = 0; k < 4 && $b; i2 = k++) @",
    "{ int k = 0; do @ while (++k < 5 && $b); i1 += k; }",
    "{ int k = $i & 3; while (k-- > 0) @ i0 -= k; }",
];

pub const QUADS: &[&str] =
    &["dFdx($f)", "dFdy($f)", "fwidthCoarse($f)", "float(anyInvocation($b))", "float(allInvocations($b))"];

/// The templates of a sort: those that end the recursion, and the others.
pub fn rules(sort: &str) -> (&'static [&'static str], &'static [&'static str]) {
    match sort {
        "F" => (
            &["x", "f[0]", "f[1]", "f4", "f5", "f6", "v0.y"],
            &["f[$x]", "cells[$x]", "f4", "items[$x].at.y", "v1[$x]"],
        ),
        "I" => (&["n", "i0", "i1", "i2"], &["items[$x].tag", "i0", "i1"]),
        "x" => (&["int(u_time)", "i0", "(i2 & 3)", "(i0 & 3)"], INDICES),
        "f" => (&["$F", "$F", "$F", "u_time", "p.x", "0.0", "1.0", "2.0", "(-0.3)", "17.25"], FLOATS),
        "i" => (&["$I", "$I", "$I", "int(u_time)", "0", "1", "4", "(-7)", "1000003"], INTS),
        "u" => (&["u0", "uint(i0)", "3u", "16u", "0xfffffff1u"], UINTS),
        "d" => (&["d0", "0.1lf", "double(f4)", "double(u_time)"], DOUBLES),
        "v" => (&["v0", "v1", "v0.zxy", "vec3(0, 1, 0)"], VECTORS),
        _ => (&["b0", "(i0 > 5)", "(f4 < 0.0)", "((i0 + i1 & 3) == 0)"], BOOLS),
    }
}

/// The last is far out of range, but in range again if it wraps when scaled to bytes.
const INDICES: &[&str] = &["(i1 + $i)", "($u % 5u + u0 % 2u)", "(i0 + $i & 3)", "(i0 & 3)", "((i0 << 28) + (i1 & 3))"];

const FLOATS: &[&str] = &[
    "($f + $f)",
    "($f - $f)",
    "($f * $f)",
    "($f / $f)",
    "($f * $f - $f)",
    "($f - $f * $f)",
    "(-$f)",
    "abs($f)",
    "min($f, $f)",
    "max($f, $f)",
    "clamp($f, -2.0, 3.0)",
    "floor($f)",
    "ceil($f)",
    "trunc($f)",
    "round($f)",
    "fract($f)",
    "sqrt(abs($f))",
    "sin($f)",
    "cos($f)",
    "atan($f, $f)",
    "exp2($f)",
    "log($f)",
    "pow(abs($f), $f)",
    "mix($f, $f, $f)",
    "step($f, $f)",
    "smoothstep(0.0, 4.0, $f)",
    "mod($f, 3.0)",
    "($b ? $f : $f)",
    "float($i)",
    "float($u)",
    "float($d)",
    "dot($v, $v)",
    "length($v)",
    "SHORT[$x]",
    "ITEMS[$x].at[$x]",
    "cells[$x]",
    "unpackHalf2x16($u).x",
    "ldexp($f, $i)",
];

const INTS: &[&str] = &[
    "($i + $i)",
    "($i - $i)",
    "($i * $i)",
    "($i / $i)",
    "($i % $i)",
    "($i << $i)",
    "($i >> $i)",
    "($i & $i)",
    "($i | $i)",
    "($i & ~$i)",
    "(-$i)",
    "abs($i)",
    "min($i, $i)",
    "max($i, $i)",
    "int($f)",
    "int($u)",
    "int($d)",
    "int($b)",
    "($b ? $i : $i)",
    "LONG[i1 + $i]",
    "bitCount($i)",
    "findMSB($u)",
];

const UINTS: &[&str] = &[
    "($u + $u)",
    "($u * $u)",
    "($u / $u)",
    "($u % $u)",
    "($u >> $i)",
    "($u ^ $u)",
    "min($u, $u)",
    "max($u, $u)",
    "uint($f)",
    "uint($i)",
    "uint($d)",
];

const DOUBLES: &[&str] = &[
    "($d + $d)",
    "($d * $d - $d)",
    "($d / $d)",
    "(-$d)",
    "sqrt(abs($d))",
    "floor($d)",
    "min($d, $d)",
    "max($d, $d)",
    "($b ? $d : $d)",
    "double($f)",
    "double($i)",
    "double($u)",
];

const VECTORS: &[&str] =
    &["($v + $v)", "($v * $f)", "cross($v, $v)", "normalize($v)", "vec3($f, $f, $f)", "m[$x]", "($b ? $v : $v)"];

const BOOLS: &[&str] = &[
    "($f < $f)",
    "($f >= $f)",
    "($f != $f)",
    "($i < $i)",
    "($i <= $i)",
    "($i == $i)",
    "($i != $i)",
    "($u < $u)",
    "($u >= $u)",
    "($d < $d)",
    "($b && $b)",
    "($b || $b)",
    "($b ^^ $b)",
    "($b == $b)",
    "(!$b)",
    "($b ? $b : $b)",
    "($v == $v)",
];
