//! What each pass makes of small functions. That they keep a function's meaning is tested with the back ends.

use glisk_ir::{Code, Function, Mode, Value, passes};

const MEMORIES: &str = "m0 = bound 0 private\nm1 = bound 1 readonly\nm2 = local 4\n";

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[track_caller]
fn check(pass: fn(&Function) -> Function, before: &str, after: &str) {
    let found = pass(&format!("{MEMORIES}{before}").parse().unwrap()).to_string();
    assert_eq!(lines(&found)[3..], lines(after), "{found}");
    assert_eq!(found.parse::<Function>().unwrap().to_string(), found);
}

fn mask(function: &Function) -> Function {
    passes::mask(function, 8, Mode::Optimize)
}

#[test]
fn equal_values_are_shared_and_dead_ones_dropped() {
    let before = "
        a:word = load.run m0 0
        b:word = mul.float a 1.0
        c:word = div.float b 4.0
        d:word = mul.float 0.25 a
        dead:word = sqrt.float d
        e:word = add.float c d
        f:word = add.float e unwritten:word
        store.run m0 0 true f";
    let after = "
        v0:word = load.run m0 0
        v1:word = mul.float v0 0.25
        v2:word = add.float v1 v1
        v3:word = add.float v2 0
        store.run m0 0 true v3";
    check(passes::optimize, before, after);
}

#[test]
fn invariant_work_leaves_a_loop_but_a_load_that_may_change_stays() {
    let before = "
        loop turn {
            a:word = load.lane m1 0
            b:word = sqrt.float a
            c:word = load.lane m0 0
            store.lane m0 c true b
            jump turn
        }";
    let after = "
        v0:word = load.lane m1 0
        v1:word = sqrt.float v0
        loop l0 {
            v2:word = load.lane m0 0
            store.lane m0 v2 true v1
            jump l0
        }";
    check(passes::optimize, before, after);
}

#[test]
fn unrolling_turns_an_array_into_values() {
    let before = "
        scope done {
            i:word = loop turn 0 {
                go:bool = lt.int i 2
                if test go {
                    jump test
                } else {
                    jump done
                }
                x:word = load.run m0 i
                store.lane m2 i true x
                next:word = add.int i 1
                jump turn next
            }
        }
        y:word = load.lane m2 1
        store.run m0 0 true y";
    check(passes::optimize, before, "v0:word = load.run m0 1\nstore.run m0 0 true v0");
}

#[test]
fn a_varying_branch_becomes_masks() {
    let before = "
        x:word = lane
        low:bool = lt.uint x 3
        y:word = if test low {
            store.lane m0 x true 7
            jump test 1.5
        } else {
            jump test x
        }
        store.run m0 8 true y";
    let after = "
        v0:word = lane
        v1:bool = lt.uint v0 3
        v2:word = if l0 v1 {
            store.lane m0 v0 v1 7
            v3:word = select.uint v1 1.5 v0
            jump l0 v3
        } else {
            jump l0 v0
        }
        store.run m0 8 true v2";
    check(mask, before, after);
}

#[test]
fn a_uniform_branch_stays_as_it_is() {
    let function = "
        v0:word = load.lane m1 0
        v1:bool = lt.uint v0 3
        v2:word = if l0 v1 {
            store.lane m0 v0 true 7
            jump l0 1.5
        } else {
            jump l0 v0
        }
        store.run m0 8 true v2";
    check(mask, function, function);
}

#[test]
fn text_that_is_no_function_is_refused() {
    assert_eq!("v0:word = add.float 1.0".parse::<Function>().unwrap_err(), "cannot read `v0:word = add.float 1.0`");
}

#[test]
fn a_loop_that_computes_nothing_goes_only_if_it_ends() {
    let counting_by = |step| {
        format!(
            "scope l0 {{
                v0:word = loop l1 0 {{
                    v1:bool = lt.int v0 5000
                    if l2 v1 {{
                        jump l2
                    }} else {{
                        jump l0
                    }}
                    v2:word = add.uint v0 {step}
                    jump l1 v2
                }}
            }}"
        )
    };
    check(passes::optimize, &counting_by(1), "");
    check(passes::optimize, &counting_by(-1), &counting_by(-1));
}

#[test]
fn a_test_of_range_goes_only_if_the_bits_decide_it() {
    let below = |limit| {
        format!(
            "v0:word = lane
            v1:word = shl.uint v0 2
            v2:word = add.uint v1 3
            v3:bool = lt.uint v2 {limit}
            store.lane m0 v2 v3 7"
        )
    };
    check(mask, &below(31), &below(31));
    check(
        mask,
        &below(32),
        "v0:word = lane\nv1:word = shl.uint v0 2\nv2:word = add.uint v1 3\nstore.lane m0 v2 true 7",
    );
}

#[test]
fn a_branch_on_what_is_invariant_leaves_a_loop() {
    let before = "
        loop turn {
            a:word = load.lane m1 0
            low:bool = lt.float a 1.5
            x:word = if test low {
                b:word = sqrt.float a
                c:word = sqrt.float b
                d:word = sqrt.float c
                jump test d
            } else {
                jump test a
            }
            store.lane m0 0 true x
            jump turn
        }";
    let after = "
        v0:word = load.lane m1 0
        v1:bool = lt.float v0 1.5
        v2:word = sqrt.float v0
        v3:word = sqrt.float v2
        v4:word = sqrt.float v3
        v5:word = select.uint v1 v4 v0
        loop l0 {
            store.lane m0 0 true v5
            jump l0
        }";
    check(passes::optimize, before, after);
}

#[test]
fn an_array_is_uniform_unless_only_some_lanes_write_it() {
    for (condition, is_varying) in [("u", false), ("x", true)] {
        let text = format!(
            "{MEMORIES}u:word = load.lane m1 0
            x:word = lane
            low:bool = lt.uint {condition} 3
            if test low {{
                store.lane m2 u true 7
                jump test
            }} else {{
                jump test
            }}
            y:word = load.lane m2 1"
        );
        let function: Function = text.parse().unwrap();
        let is_read =
            |&value: &Value| matches!(function[value].code, Code::Load(memory, _) if function[memory].is_local());
        let read = function.values().find(is_read).unwrap();
        assert_eq!(passes::Divergence::new(&function).is_varying(read), is_varying);
    }
}
