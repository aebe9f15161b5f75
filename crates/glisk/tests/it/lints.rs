//! Choosing lints, `--portable-to`, `--fix` and the rule reference.

use crate::support::Folder;

const HEAD: &str = "#version 330\nout vec4 color; uniform float u;\n";

/// The line, severity and rule of each message.
fn found(folder: &Folder, arguments: &str) -> Vec<String> {
    let brief = |line: &str| {
        let parts: Vec<_> = line.split(':').collect();
        format!("{}{}", parts[1], parts[3])
    };
    folder.run(&format!("check --format short {arguments}")).stdout.lines().map(brief).collect()
}

#[test]
fn flags_win_over_the_configuration() {
    let shader = format!("{HEAD}void main() {{ color = vec4(smoothstep(1., 0., u), 1. / sqrt(u), 0, 0); }}");
    let folder = Folder::with(&[("a.frag", &shader)]);
    assert_eq!(found(&folder, "a.frag"), ["3 warning[smoothstep-edge-order]"]);
    assert_eq!(found(&folder, "a.frag --allow all --warn prefer-builtin"), ["3 warning[prefer-builtin]"]);
    assert_eq!(folder.run("check a.frag --deny warnings").status, 1);
    folder.write("glisk.toml", "deny = 'prefer-builtin'\nallow = 'smoothstep-edge-order'");
    assert_eq!(found(&folder, "a.frag"), ["3 error[prefer-builtin]"]);
    assert_eq!(
        found(&folder, "a.frag --allow prefer-builtin --deny smoothstep-edge-order"),
        ["3 error[smoothstep-edge-order]"]
    );
    folder.fail("check a.frag --deny nonsense", 2, "there is no rule `nonsense`");
}

#[test]
fn comments_set_levels() {
    let body = "// glisk: warn-file(prefer-builtin)
void main() {
    color.x = sin(90.); // glisk: allow(angle-in-degrees)
    color.y = sin(90.);
    /* glisk: deny(angle-in-degrees, pow-domain) because */

    color.z = sin(90.);
    color.w = 1. / sqrt(u); // glisk: allow(no-such-rule)
}";
    let folder = Folder::with(&[("a.frag", &format!("{HEAD}{body}"))]);
    let expected = [
        "6 warning[angle-in-degrees]",
        "9 error[angle-in-degrees]",
        "10 warning[prefer-builtin]",
        "10 warning[invalid-comment]",
    ];
    assert_eq!(found(&folder, "a.frag"), expected);
}

#[test]
fn blocks_are_compared_across_programs() {
    let shader = |members| format!("#version 330\nlayout(std140) uniform Camera {{ {members} }};\nvoid main() {{}}");
    let folder =
        Folder::with(&[("a.vert", &shader("mat4 view; vec3 eye;")), ("b.vert", &shader("vec3 eye; mat4 view;"))]);
    assert_eq!(found(&folder, "."), ["2 warning[block-definition-drift]"]);
    folder.write("b.vert", shader("mat4 view;\n vec3 eye;"));
    assert_eq!(found(&folder, "."), [""; 0]);
}

#[test]
fn portability_is_reported_and_fixed() {
    let folder = Folder::with(&[("a.frag", &format!("{HEAD}float g = u;\nvoid main() {{ color = vec4(g * 2); }}"))]);
    assert!(found(&folder, "a.frag --portable-to 460").is_empty());
    assert_eq!(found(&folder, "a.frag --portable-to 300es").len(), 3);
    assert_eq!(found(&folder, "a.frag --portable-to 300es --fix"), ["5 warning[unportable-construct]"]);
    let text = String::from_utf8(folder.read("a.frag")).unwrap();
    assert!(text.starts_with("#version 330\nprecision highp float;") && text.contains("g * 2.0"), "{text}");
}

#[test]
fn fixes_keep_the_files_own_bytes() {
    let text = |declaration: &str, edges: &str| {
        format!("{HEAD}void main() {{ /*é*/ float x{declaration}; color = vec4({edges}); }}\n").replace('\n', "\r\n")
    };
    let (before, after) = (text("", "smoothstep(1., 0., x)"), text(" = 0.0", "(1.0 - smoothstep(0., 1., x))"));
    let latin_1 = |text: &str| text.chars().map(|it| it as u8).collect();
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [latin_1, utf_16] as [fn(&str) -> Vec<u8>; 2] {
        let folder = Folder::with(&[]);
        folder.write("a.frag", encode(&before));
        folder.succeed("check --fix a.frag");
        assert_eq!(folder.read("a.frag"), encode(&after));
    }
}

#[test]
fn migrated_shaders_render_the_same_bits() {
    let vertex = "#version 120\nattribute vec3 position; varying vec2 uv;\nvoid main() { uv = position.xy; gl_Position = vec4(position, 1); }";
    let fragment = "// varying\n#version 120\n#define TAP(at) texture2D(image, at)\n#define COUNT 3\nvarying vec2 uv; uniform sampler2D image;
float round(float x) { return floor(x + 0.5); }
void main() { vec4 texture = TAP(uv * 2); gl_FragColor = texture * round(uv.x * COUNT); gl_FragColor.a = 1; }";
    for version in ["330", "300es", "460"] {
        let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
        let render = |name| {
            folder.succeed(&format!("render a.vert a.frag --size 32x32 --texture image=checker -o {name}"));
            folder.picture(name)
        };
        let before = render("before.png");
        assert_eq!(folder.succeed(&format!("check . --fix --portable-to {version} --format short")), "");
        assert!(folder.read("a.vert").starts_with(format!("#version {}", &version[..3]).as_bytes()));
        assert!(render("after.png") == before && before.pixels().any(|pixel| pixel != &before[(0, 0)]));
    }
}

#[test]
fn what_cannot_be_migrated_is_left_alone() {
    let text = "#version 120\nvoid main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }";
    let folder = Folder::with(&[("a.vert", text)]);
    folder.fail("check a.vert --fix --portable-to 330", 1, "a.vert keeps its version");
    assert_eq!(folder.read("a.vert"), text.as_bytes());
}

#[test]
fn the_rule_reference_is_current() {
    let page = include_str!("../../../../docs/rules.md").replace('\r', "");
    assert!(Folder::with(&[]).succeed("explain --markdown") == page, "run `glisk explain --markdown > docs/rules.md`");
}
