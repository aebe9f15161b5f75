//! Large, deep and half-typed input.

use glisk_sema::{LinkOptions, Shader};
use glisk_syntax::{Sources, Stage, Target};

use crate::support::{compile, link};

fn shader(body: &str) -> Shader {
    compile(&mut Sources::default(), Some(Stage::Fragment), Target::OpenGl, &format!("#version 450\n{body}"))
}

fn rules(body: &str) -> Vec<&'static str> {
    shader(body).diagnostics.iter().map(|found| found.rule.name).collect()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..count).map(line).collect()
}

#[test]
fn what_doubles_forty_times_is_refused() {
    let structs = lines(40, |n| format!("struct S{n} {{ S{} a, b; }};\n", n - 1));
    assert_eq!(rules(&format!("struct S0 {{ float a; }};\n{structs}"))[0], "resource-limit");
    let arrays = lines(40, |n| format!("const float{} a{n} = {{ a{1}, a{1} }};\n", "[2]".repeat(n), n - 1));
    assert_eq!(rules(&format!("const float a0 = 1.0;\n{arrays}"))[0], "resource-limit");
    assert_eq!(rules("float a[2000000000];"), ["resource-limit"]);
}

#[test]
fn a_long_chain_of_calls_links() {
    let functions = lines(50_000, |n| format!("void f{n}();\nvoid f{}() {{ f{n}(); }}\n", n - 1));
    link(&format!("//- frag\n#version 450\n{functions}void f49999() {{}}\nvoid main() {{ f0(); }}"));
}

#[test]
fn the_deepest_trees_fit_a_thread_stack() {
    for (start, link, end) in
        [("x", " + x", ""), ("", "x = ", "x"), ("", "- ", "x"), ("x", ".x", ""), ("", "x > 0 ? x : ", "x")]
    {
        assert_eq!(rules(&format!("void f(float x) {{ {start}{}{end}; }}", link.repeat(2000))), [""; 0]);
    }
    assert_eq!(rules(&format!("void f(bool b) {{ {}; }}", "if (b) b = false; else ".repeat(2000))), [""; 0]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    assert_eq!(rules(&lines(5000, |n| format!("float a{n} = b{n};\n"))).len(), glisk_syntax::limits::ERRORS);
}

#[test]
fn only_the_whole_of_a_shader_links() {
    let text = "struct S { vec2 a[2]; }; const S s = { { vec2(1), vec2(2) } };
        layout(std140, binding = 1) uniform U { mat3 m; } u[2]; subroutine float F(int); subroutine uniform F pick[2];
        subroutine(F) float one(int i) { switch (i) { case 1: return s.a[i].y; default: return u[1].m[0].x; } }
        void main() { for (int i = 0; i < s.a.length(); i++)
            gl_FragDepth += pick[i](i) > 0.0 ? 1 : float[](2, 3)[i]; }";
    for end in 0..=text.len() {
        let linked = glisk_sema::link(&[&shader(&text[..end])], LinkOptions::default());
        assert_eq!(linked.program.is_some(), end == text.len(), "{}", &text[..end]);
    }
}
