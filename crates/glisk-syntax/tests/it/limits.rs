use glisk_syntax::limits::{NESTING, TREE_DEPTH};

use crate::parse;

fn rules(text: &str) -> Vec<&'static str> {
    parse(text).1.diagnostics.iter().map(|diagnostic| diagnostic.rule.name).collect()
}

/// Asserts that a shape parses when it is well within `limit`, and gets one error when it is far past it.
#[track_caller]
fn check_limit(limit: u32, shape: impl Fn(usize) -> String) {
    assert_eq!(rules(&shape(limit as usize - 8)), [""; 0]);
    assert_eq!(rules(&shape(200_000)), ["too-complex"]);
}

#[test]
fn nests_are_limited() {
    for (open, close) in [("(", ")"), ("f(", ")"), ("a[", "]"), ("{", "}"), ("M(", ")"), ("a ? ", " : b")] {
        check_limit(NESTING, |n| format!("#define M(x) x\nint x = {}1{};", open.repeat(n), close.repeat(n)));
    }
    check_limit(NESTING, |n| format!("void f() {}{}", "{".repeat(n), "}".repeat(n)));
    check_limit(NESTING, |n| format!("int x{};", "[1]".repeat(n)));
    check_limit(NESTING, |n| format!("#if {}1{}\n#endif", "(".repeat(n), ")".repeat(n)));
}

#[test]
fn chains_are_limited() {
    for link in ["a + ", "- ", "a = ", "a ? b : "] {
        check_limit(TREE_DEPTH, |n| format!("int x = {}1;", link.repeat(n)));
    }
    check_limit(TREE_DEPTH, |n| format!("int x = a{};", ".x".repeat(n)));
    check_limit(TREE_DEPTH, |n| format!("void f() {{ {}; }}", "if (a) b; else ".repeat(n)));
}

#[test]
fn macros_that_double_are_stopped() {
    for step in ["#define M{n}(x) M{m}(x) M{m}(x)", "#define M{n}(x) M{m}(x x)", "#define M{n}(x) P(M{m}(x))"] {
        let line = |n: u32| step.replace("{n}", &n.to_string()).replace("{m}", &(n - 1).to_string()) + "\n";
        let lines: String = (1..=40).map(line).collect();
        let text = format!("#define Q(x) x ## x\n#define P(x) Q(x)\n#define M0(x) x\n{lines}M40(a)");
        assert_eq!(rules(&text), ["too-complex"], "{step}");
    }
}

#[test]
fn long_flat_lists_are_not_limited() {
    assert_eq!(rules(&format!("int x[] = int[]({}1);", "1, ".repeat(200_000))), [""; 0]);
}
