use crate::{check, initializer, parse};

#[test]
fn operators_bind_by_precedence() {
    for (text, tree) in [
        ("a + b * c - d", "((a + (b * c)) - d)"),
        ("a || b ^^ c && d | e ^ f & g", "(a || (b ^^ (c && (d | (e ^ (f & g))))))"),
        ("a == b < c << d + e", "(a == (b < (c << (d + e))))"),
        ("a = b += c ? d, e : f = g", "(a = (b += (c ? (d, e) : (f = g))))"),
        ("- -a++ + !b.c[1].length()", "((-(-(a++))) + (!b.c[1].length()))"),
        ("float[2](a[b[0]], f(void))[1]", "float[](2, a[b[0]], f())[1]"),
        ("{ {1, 2}, {3,}, }", "{{1, 2}, {3}}"),
    ] {
        assert_eq!(initializer(&format!("T x = {text};")), tree);
    }
}

#[test]
fn numbers_have_their_values() {
    assert_eq!(initializer("T x = f(017, 0xfFu, 0xe+1, 4294967296);"), "f(15, 255u, (14 + 1), 4294967296)");
    assert_eq!(
        initializer("T x = f(1., .5f, 25e-2, 09.5, 0.1lf, 1e60, 2..x);"),
        "f(1.0, 0.5f, 0.25, 9.5, 0.1lf, inf, 2.0.x)"
    );
    // Rounded through a double, this would tie and fall to 1.
    assert_eq!(initializer("T x = 1.00000005960464478;"), format!("{:?}", f64::from(1f32.next_up())));
    check(
        "int a = 09; // invalid-number
         int b = 0x; // invalid-number
         float c = 1f; // invalid-number
         float d = 1e; // invalid-number
         int e = 99999999999999999999; // invalid-number",
    );
}

#[test]
fn every_kind_of_declaration_and_statement_parses() {
    check(
        "#version 460
         precision highp float;
         layout(std140, shared) uniform;
         invariant gl_Position, other;
         layout(binding = 1 + 1) readonly buffer B { layout(offset = 0) vec4 a, b[]; } blocks[2];
         struct S { struct { int a; } inner; } s = S(1), t[2];
         subroutine vec4 Kind(float);
         subroutine(Kind) vec4 one(const in float[2] x[3]);
         void main(void) {
             S[2] local, more[2];
             for (int i = 0; bool go = i < 2; i++) [[unroll]] while (go) do continue; while (false);
             switch (1) { case 1: default: if (true) discard; else return; }
             for (;;) break;
             kinds[1](2.0);
         }",
    );
}

#[test]
fn keywords_follow_the_version_and_extensions() {
    check("#version 330\nfloat sample, buffer, patch, precise, packed;\nstruct shared { int a; }; shared s;");
    check("#version 400\nfloat sample; // reserved-word");
    check("#version 300 es\nfloat filter; // reserved-word\nfloat again = filter;");
    check("#version 120\nflat varying float x; // keyword-unavailable");
    check("#version 120\nvoid f() { switch (1) { case 1: default: break; } } // keyword-unavailable");
    check("#version 120\n#extension GL_ARB_explicit_attrib_location : enable\nlayout(location = 0) in vec4 x;");
    let (_, unit) = parse("#version 150\nbuffer B { int x; };");
    let help = "it needs `#version 430` or `#extension GL_ARB_shader_storage_buffer_object : enable`";
    assert_eq!(unit.diagnostics[0].help.as_deref(), Some(help));
}

#[test]
fn versions_and_extensions_are_checked() {
    check("/* a comment */\n#version 330 core");
    check("\n#version 300 es // es-version-not-first");
    check("#version 300 // invalid-version\nlayout(location = 0) out vec4 c;");
    check("#define A\n#version 330 // invalid-version\nlayout(location = 0) out vec4 c;");
    check(
        "#version 330
         #extension GL_FOO_bar : require // unknown-extension
         #extension all : enable // invalid-directive
         int x;
         #extension GL_ARB_gpu_shader5 : enable // extension-after-code",
    );
}
