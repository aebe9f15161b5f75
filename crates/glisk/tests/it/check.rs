use serde_json::Value;

use crate::support::Folder;

const VERTEX: &str = "#version 330\nout vec3 shade;\nvoid main() { shade = vec3(0); gl_Position = vec4(0); }";
const MISMATCHED: &str = "#version 330\nin vec2 shade;\nout vec2 color;\nvoid main() { color = shade; }";
const BROKEN: &str = "#version 330\nvoid main() { missing; }";

/// Each message of `glisk check` as `path:line rule`.
fn messages(folder: &Folder, arguments: &str) -> Vec<String> {
    let outcome = folder.run(&format!("check --format json {arguments}"));
    let all: Vec<Value> = outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(outcome.status, i32::from(all.iter().any(|it| it["severity"] == "error")), "{}", outcome.stderr);
    let show = |it: &Value| format!("{}:{} {}", it["path"].as_str().unwrap(), it["line"], it["rule"].as_str().unwrap());
    all.iter().map(show).map(|text| text.replace('\\', "/")).collect()
}

#[test]
fn a_message_shows_its_source_macro_and_include() {
    let folder = Folder::with(&[
        ("a.frag", "#version 330\n#include \"lib/b.glsl\"\nvoid main() {}"),
        ("lib/b.glsl", "#define HALF(x) (x / )\nfloat f() { return HALF(1.0); }"),
    ]);
    let expected = "\
error[syntax]: expected an expression, found `)`
 --> lib/b.glsl:2:20
  |
1 | #define HALF(x) (x / )
  |                      - in the macro `HALF`
2 | float f() { return HALF(1.0); }
  |                    ^^^^^^^^^
  |
  = note: included from a.frag:2:10

1 error and 0 warnings in 1 file
";
    assert_eq!(folder.run("check a.frag").stderr.replace('\\', "/"), expected);
}

#[test]
fn every_format_gives_the_place() {
    let folder = Folder::with(&[("my shaders/a.frag", "#version 330\n/* \u{e9}\u{1f600} */ int a\nvoid main() {}")]);
    let output = |format| folder.run(&format!("check . --format {format}")).stdout.replace('\\', "/");
    assert_eq!(output("short"), "my shaders/a.frag:2:15: error[syntax]: expected `;`, found `void`\n");
    let json: Value = serde_json::from_str(&output("json")).unwrap();
    assert_eq!((&json["column"], &json["fix"][0]["text"]), (&15.into(), &";".into()));
    let sarif: Value = serde_json::from_str(&output("sarif")).unwrap();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "my%20shaders/a.frag");
    assert_eq!(location["region"]["startLine"], 2);
}

#[test]
fn exit_statuses_tell_faults_from_wrong_usage() {
    let folder = Folder::with(&[("good.vert", VERTEX), ("bad.frag", BROKEN), ("empty/readme.txt", "")]);
    assert_eq!(folder.succeed("check good.vert"), "");
    folder.fail("check good.vert bad.frag", 1, "bad.frag:2:15");
    folder.fail("check absent.frag bad.frag", 2, "absent.frag");
    folder.fail("check empty", 2, "found no shaders");
    folder.fail("check good.vert --allow no-such-rule", 2, "there is no rule `no-such-rule`");
    assert_eq!(folder.run_with_input("check - --stage vert", VERTEX).status, 0);
    assert_eq!(folder.run_with_input("check - --stage frag", VERTEX).status, 1);
}

#[test]
fn a_folder_is_walked_and_its_stems_are_linked() {
    let folder = Folder::with(&[
        ("sky.VS", VERTEX),
        ("sky.frag.glsl", MISMATCHED),
        ("other.fsh", MISMATCHED),
        (".gitignore", "build/"),
        ("build/copy.frag", BROKEN),
        ("Program.cs", "using System;"),
    ]);
    assert_eq!(messages(&folder, "."), ["sky.frag.glsl:2 link-mismatch"]);
    assert_eq!(messages(&folder, ". --no-link"), [""; 0]);
    assert_eq!(messages(&folder, "sky.VS other.fsh"), [""; 0]);
    assert_eq!(messages(&folder, "--link sky.VS other.fsh"), ["other.fsh:2 link-mismatch"]);
}

#[test]
fn content_gives_the_stage_and_the_dialect() {
    let folder = Folder::with(&[
        ("a.glsl", VERTEX),
        ("b.glsl", "#version 430\nlayout(local_size_x = 4) in;\nshared int n;\nvoid main() { barrier(); }"),
        ("c.glsl", "#version 330\n// gl_Position\nvoid main() { discard; }"),
        ("library.glsl", "uint bits(float x) { return floatBitsToUint(dFdx(x) * 2); }"),
        (
            "book.frag",
            "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform float u_time;\nfloat t = u_time;\nvoid main() {}",
        ),
        ("cube.glsl", "// void main()\nvoid mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, iResolution); }"),
        ("adapted.glsl", "uniform float iTime;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }"),
        ("common.glsl", "float wave() { return sin(iTime); }"),
        ("toy.glsl", "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(iTime * 2);\n}"),
    ]);
    assert_eq!(messages(&folder, "."), ["toy.glsl:2 invalid-operands"]);
}

#[test]
fn includes_search_the_folders_and_are_reported_once() {
    let uses = "#version 330\n#include \"common.glsl\"\n#include \"../lib/common.glsl\"\nvoid main() { f(); }";
    let folder = Folder::with(&[
        ("src/a.frag", uses),
        ("src/b.frag", uses),
        ("lib/common.glsl", "#pragma once\nvoid f() { g; }"),
    ]);
    assert_eq!(messages(&folder, "src -I lib"), ["lib/common.glsl:2 undeclared"]);
    assert_eq!(messages(&folder, "src/a.frag"), ["src/a.frag:2 include"]);
    folder.write("self.frag", "#include \"self.frag\"\n#include \"./self.frag\"");
    folder.fail("check self.frag", 1, "endless includes: self.frag -> self.frag");
}

#[test]
fn the_configuration_applies_by_glob_and_variant() {
    let config = "\u{feff}version = 330\nexclude = 'vendor'\n\
        [[files]]\nglob = 'fx/*.effect'\nprelude = 'host.txt'\ndefines = ['TYPE=vec3']\n\
        variants = [{ stage = 'vert', defines = 'VERTEX' }, { stage = 'frag' }]";
    let effect =
        "#ifdef VERTEX\nout vec3 v;\nvoid main() { v = vec3(host); }\n#else\nin TYPE v;\nvoid main() { v.x; }\n#endif";
    let folder = Folder::with(&[
        ("glisk.toml", config),
        ("host.txt", "uniform uint host;"),
        ("fx/a.effect", effect),
        ("vendor/deep/b.frag", BROKEN),
    ]);
    assert_eq!(messages(&folder, "."), [""; 0]);
    assert_eq!(messages(&folder, "fx/a.effect -DTYPE=vec2"), ["fx/a.effect:5 link-mismatch"]);
    folder.fail("check fx -DTYPE=nothing", 1, "in the variant with -DTYPE=nothing");
    folder.write("glisk.toml", "verison = 330");
    folder.fail("check .", 2, "unknown field `verison`");
}

#[test]
fn only_harmless_errors_can_be_allowed() {
    let folder = Folder::with(&[
        ("a.vert", "// licence\n#version 300 es\nvoid main() { b; }"),
        ("b.glsl", "int f() { return n; }"),
    ]);
    assert_eq!(messages(&folder, "a.vert"), ["a.vert:2 es-version-not-first", "a.vert:3 undeclared"]);
    assert_eq!(messages(&folder, ". --allow es-version-not-first,undeclared"), ["a.vert:3 undeclared"]);
}

#[test]
fn rules_are_explained_and_have_distinct_names() {
    let folder = Folder::with(&[]);
    assert!(folder.succeed("explain reserved-word").contains("Choose another."));
    let rules = glisk::rules();
    assert_eq!(folder.succeed("explain").lines().count(), rules.len());
    assert!(rules.array_windows().all(|[a, b]| a.name != b.name));
}
