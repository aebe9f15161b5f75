use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{check, parse};

#[test]
fn each_mistake_is_one_error() {
    check(
        "#version 330
         struct S { int a; } // syntax
         uniform float u // syntax
         void f() {
             float a = 1.0 // syntax
             float b = (a + ; // syntax
             int c = (int)a; // syntax
             if (a > b { a = b; } // syntax
             for (int i = 0; i < 3 i++) { a++; } // syntax
             float d[2] = { 1.0 2.0 }; // syntax
             a = b \u{2013} 1.0; // invalid-character
             else a = b; // syntax
         void g() {} // syntax
         } // syntax
         void h(int x,) { return; } // syntax
         /* open // syntax",
    );
}

#[test]
fn a_slip_from_another_language_is_one_error_with_advice() {
    for (text, advice) in [
        ("void f() { for (int i = 0, i < 3, i++) { i; } for (;;) {} }", "expected `;`"),
        ("void f(int a) { a++; } }", "a `}` too many"),
        ("void f(int a) { if (a > 0) a++; } a = 1; if (a > 0) { a--; } return; } void g() {}", "a `}` too many"),
        ("#define K 3.0;\nvoid f() { g(K * 2.0, 1.0); }", "the `;` comes from `#define K`"),
        ("#define K 3.0;\nvoid f() { float a = K * 2.0; }", "the `;` comes from `#define K`"),
        ("#define K = 3.0\nvoid f() { g(K); }", "the `=` comes from `#define K`"),
        ("void f() { unsigned int i = 0; }", "type is `uint`"),
        ("void f() { static const float k = 1.0; }", "GLSL has no `static`"),
        ("inline float f() { return 1.0; }", "GLSL has no `inline`"),
        ("void f() { /* open", "never closed"),
        ("void f(vec3 &v) {}", "declare it `inout`"),
        ("void f(float a = 1.0) {}", "no default arguments"),
        ("#if 1\n#elseif 2\n#endif", "write `#elif`"),
        ("float a = 1.0 \u{2212} 2.0;", "write `-`"),
        ("float a\u{ff1b}", "write `;`"),
    ] {
        let found = parse(text).1.diagnostics;
        assert!(found.len() == 1 && format!("{:?}", found[0]).contains(advice), "{text}: {found:#?}");
    }
}

#[test]
fn a_qualifier_as_a_name_is_one_error() {
    check("#version 330\nint centroid() { return centroid(); } // reserved-word");
    check(
        "#version 460\nfloat f(float sample) { // reserved-word\n sample *= 2.0; return sample; }\nsample in float x;",
    );
}

#[test]
fn a_missing_semicolon_comes_with_its_fix() {
    let (sources, unit) = parse("void f() {\n  int a = 1\n  a++;\n}");
    let edit = &unit.diagnostics[0].fix[0];
    assert_eq!((sources.location(edit.span).unwrap().to_string(), &*edit.text), ("main:2:12".into(), ";"));
}

const PIECES: &str = "( ) [ ] { } , ; : ? . = + ++ ## # \" \\ /* // \n \n \r 1 1.5 0x a b F G void struct if else for do \
    while switch case return in layout precision flat subroutine defined \u{e9} \n#if \n#ifdef \n#elif \n#else \n#endif \
    \n#define \n#undef \n#line \n#pragma \n#version \n#extension \n#include __LINE__ F( G(";

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_parses_and_every_diagnostic_has_a_place(
        pieces in prop::collection::vec((prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), any::<bool>()), 0..50),
        start in prop::sample::select(vec!["", "void f() {", "#define F(a) a G\n#define G(a, b) a ## b F(\n"]),
    ) {
        let text: String = pieces.into_iter().flat_map(|(piece, space)| [piece, if space { " " } else { "" }]).collect();
        let (sources, unit) = parse(&format!("{start}{text}"));
        for diagnostic in &unit.diagnostics {
            prop_assert!(sources.location(diagnostic.span).is_some() && sources.text(diagnostic.span).len() <= start.len() + text.len());
        }
    }
}
