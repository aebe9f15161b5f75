use crate::{check, found, initializer, parse, parse_files};

#[test]
fn macros_expand_as_in_cpp() {
    for (definitions, text, tree) in [
        ("#define A B\n#define B A + 1", "A", "(A + 1)"),
        ("#define F(x) x * x", "F(1 + 2)", "((1 + (2 * 1)) + 2)"),
        ("#define F(x) (x + F(x))", "F(F(1))", "((1 + F(1)) + F((1 + F(1))))"),
        ("#define F(a, b) a - b\n#define G F", "G\n(g(1, 2), 3) + F", "((g(1, 2) - 3) + F)"),
        ("#define F(a) a * G\n#define G(a) F(a)", "F(2)(9)", "((2 * 9) * G)"),
        ("#define NONE()\n#define OP(o) 1 o 2", "NONE() OP(<<)", "(1 << 2)"),
        (
            "#define JOIN(a, b) a ## b\n#define N 2\n#define xN 7",
            "JOIN(x, N) + JOIN(, N) + JOIN(1, 5)",
            "((7 + 2) + 15)",
        ),
        ("#define J(a, b) a ## b\n#define K(a, b) J(a, b)\n#define N 2", "K(x, N)", "x2"),
        ("#define J(a, b, c) a ## b ## c", "J(x, , y) + J(, , z) + J(1 + u, v, w + 2)", "((((xy + z) + 1) + uvw) + 2)"),
        ("#define LONG 1 + \\\n 2 /* a\n b */ + thr\\\r\nee", "LONG", "((1 + 2) + three)"),
        ("#define L __LINE__\n#line 40 7", "L + __FILE__ + __VERSION__", "((40 + 7) + 460)"),
    ] {
        assert_eq!(initializer(&format!("#version 460\n{definitions}\nT x = {text};")), tree, "{definitions}");
    }
}

#[test]
fn conditions_choose_one_branch() {
    for (condition, taken) in [
        ("1 + 2 * 3 == 7 && -1 < 0 && (6 & 3 | 8) == 10", true),
        ("defined A && defined(GL_core_profile) && !defined GL_ES && GL_ARB_gpu_shader5", true),
        ("UNDEFINED", false),
        ("0 && 1 / 0", false),
        ("HAS_A && TWICE(2) == 4", true),
    ] {
        let text = format!(
            "#version 330\n#define A\n#define HAS_A defined(A)\n#define TWICE(x) (2 * x)\n\
             #if 0\n#if ?\n#else\n#nonsense /*\n#endif */\n#endif\n\
             #elif {condition}\nT x = yes;\n#elif 1\nT x = no;\n#else\nT x = never;\n#endif"
        );
        assert_eq!(initializer(&text), if taken { "yes" } else { "no" }, "{condition}");
    }
}

#[test]
fn skipped_text_is_kept() {
    let (sources, unit) = parse("#if 0\nleft out\n#else\nint kept;\n#endif\n");
    assert_eq!(unit.skipped.iter().map(|&span| sources.text(span)).collect::<Vec<_>>(), ["\nleft out\n"]);
}

#[test]
fn faults_in_directives_are_reported() {
    check(
        "#version 300 es
         #define A (1 + 2)
         #define A (1 /* the same */ + 2)
         #define A (1+2) // macro-redefined
         #define GL_MINE // reserved-macro
         #undef __LINE__ // reserved-macro
         #define F(a, a) // invalid-directive
         #define J(a, b) a ## b
         int J(x, y); // token-pasting
         int z = J(1); // macro-arguments
         #if UNKNOWN // undefined-macro
         #elif 1 % 0 // invalid-directive
         #else
         #else // unbalanced-conditional
         #endif trailing // invalid-directive
         #endif // unbalanced-conditional
         #warning // invalid-directive
         #error stop // error-directive
         #ifdef A // unbalanced-conditional",
    );
}

#[test]
fn includes_nest_and_honour_guards() {
    let parsed = parse_files(&[
        ("main", b"#include \"once\"\n#include <once>\n#include \"guarded\"\nint c = 09;\n#include \"absent\""),
        ("once", b"#pragma once\nint a = 08;"),
        ("guarded", b"#ifndef G\n#define G\n#include \"guarded\"\nint b;\n#endif"),
    ]);
    assert_eq!(found(&parsed), ["main:5:10 include", "once:2:9 invalid-number", "main:4:9 invalid-number"]);
    assert_eq!(parsed.1.ast.items.len(), 3);
    assert!(parsed.1.incomplete);
}

#[test]
fn a_cycle_of_includes_is_named() {
    let (_, unit) = parse_files(&[("a", b"#include \"b\"\n#include \"b\""), ("b", b"#include \"a\"")]);
    let messages: Vec<_> = unit.diagnostics.iter().map(|it| &it.message).collect();
    assert_eq!(messages, ["endless includes: b -> a -> b"]);
}
