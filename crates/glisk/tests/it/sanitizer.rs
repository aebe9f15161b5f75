//! Each rule has a faulty shader that is reported on the right line, and a corrected twin that is silent.

use glisk::debug::Finding;
use glisk::{Buffer, Clock, Device, DeviceOptions, Pass, Program, Sampler, Scene, Shader, Texture};

use crate::support::Folder;

/// `x` runs from -1 to 0.875 across the picture, `n` from -8 to 7, and `u` is 0.
const FRAGMENT: &str = "#version 460\nuniform float u; uniform sampler2D t; out vec4 c; void main() { \
    float x = floor(gl_FragCoord.x) / 8.0 - 1.0; int n = int(gl_FragCoord.x) - 8; c = vec4(0.0);\n";
const COMPUTE: &str = "#version 460\nlayout(local_size_x = 64) in; layout(std430) buffer B { float b[]; }; shared float s[64]; \
    void main() { uint i = gl_LocalInvocationIndex, g = gl_GlobalInvocationID.x;\n";

/// The findings for a `main` whose own lines start at line 3, each with its line.
fn findings(start: &str, body: &str) -> Vec<(Finding, u32)> {
    let path = if start == COMPUTE { "test.comp" } else { "test.frag" };
    let mut program =
        Program::link(&[Shader::new(path, format!("{start}{body}\n}}"))]).unwrap_or_else(|it| panic!("{it}"));
    let (sanitizer, sources) = (program.sanitize([0; 2]), program.warnings().sources.clone());
    let mut device = Device::new(DeviceOptions::default()).unwrap();
    if start == COMPUTE {
        program.set_buffer("B", &Buffer::zeroed(4 * 128).unwrap()).unwrap();
        (0..2).for_each(|_| program.dispatch(&mut device, [2, 1, 1]).unwrap());
    } else {
        program.set_texture("t", &Texture::from_rgba8(2, 2, &[9; 16]).unwrap(), Sampler::default()).unwrap();
        Scene::new(vec![Pass::new(program, [16, 3])]).unwrap().render(&mut device, Clock::at(0.0)).unwrap();
    }
    let with_line = |finding: Finding| {
        let line = sources.location(finding.diagnostic.span).unwrap().line;
        (finding, line)
    };
    sanitizer.findings().into_iter().map(with_line).collect()
}

/// In `body`, `«faulty¦corrected»` marks where the twins differ.
#[track_caller]
fn check(start: &str, rule: &str, line: u32, body: &str) {
    let (before, rest) = body.split_once('«').unwrap();
    let ((faulty, corrected), after) =
        rest.split_once('»').map(|(twins, after)| (twins.split_once('¦').unwrap(), after)).unwrap();
    let found = |part| -> Vec<_> {
        findings(start, &format!("{before}{part}{after}"))
            .iter()
            .map(|(it, line)| (it.diagnostic.rule.name, *line))
            .collect()
    };
    assert_eq!(found(faulty), [(rule, line)], "{body}");
    assert_eq!(found(corrected), [], "{body}");
}

#[test]
fn arguments_outside_a_domain() {
    for (rule, value) in [
        ("pow-domain", "pow(«x¦abs(x)», 1.5)"),
        ("pow-domain", "pow(«x¦abs(x)», 2.0)"),
        ("sqrt-domain", "sqrt(«x¦x + 1.0»)"),
        ("sqrt-domain", "inversesqrt(x + «1.0¦1.1»)"),
        ("log-domain", "log(x + «1.0¦1.1»)"),
        ("inverse-trig-domain", "acos(x * «1.01¦1.0»)"),
        ("atan-domain", "atan(«u¦1.0», x)"),
        ("hyperbolic-domain", "atanh(x * «1.0¦0.9»)"),
        ("smoothstep-edge-order", "smoothstep(«0.5, u¦u, 0.5», x)"),
        ("clamp-order", "clamp(u, x, «0.5¦1.0»)"),
        ("nan-operand", "max(u / «x¦2.0», 0.5)"),
        ("normalize-zero", "normalize(vec2(x, «u¦1.0»)).x"),
        ("non-unit-direction", "reflect(vec2(x), «vec2(x, 1.0)¦normalize(vec2(x, 1.0))»).x"),
        ("refract-zero-result", "refract(normalize(vec2(x, -0.5)), vec2(0.0, 1.0), «1.5¦0.7»).x"),
        ("truncating-conversion", "«round¦roundEven»(x)"),
        ("exponent-range", "ldexp(u, n + «125¦100»)"),
        ("nan-bits", "uintBitsToFloat(«0x7fc00000u¦0u» + uint(n + 8))"),
        ("singular-matrix", "inverse(mat2(1.0, 1.0, x, «0.5¦3.0»))[0][0]"),
        ("bitfield-range", "bitfieldExtract(n, n + 8, «18¦17»)"),
        ("division-by-zero", "7 / (n + «8¦9»)"),
        ("division-by-zero", "mod(1.0, x + «1.0¦2.0»)"),
        ("negative-modulo", "(n + «7¦8») % 3"),
        ("shift-range", "1 << n + «25¦24»"),
        ("conversion-range", "uint(x + «0.0¦1.0»)"),
        ("conversion-range", "int(x * «1e10¦1e9»)"),
        ("index-out-of-bounds", "vec4(x)[«n¦n & 3»]"),
        ("index-out-of-bounds", "texelFetch(t, ivec2(n & «3¦1», 0), 0).x"),
        ("non-finite-output", "1.0 / (x + «1.0¦2.0»)"),
        ("non-finite-output", "(x + 2.0) * «3e38¦3e37»"),
    ] {
        check(FRAGMENT, rule, 3, &format!("float value = float({value});\nc.r = value + 1.0;"));
    }
}

#[test]
fn unwritten_values() {
    check(FRAGMENT, "uninitialized-read", 5, "vec2 p;\np.x = x; vec2 q = p;\nc.r = 2.0 * q.«y¦x»;");
    check(
        FRAGMENT,
        "uninitialized-read",
        4,
        "float sum«¦ = 0.0»;\nfor (int i = 0; i < n; i++) sum += x;\nif (n > 0) c.r = sum;",
    );
    check(FRAGMENT, "uninitialized-read", 4, "float a[9]; a[n & 7] = x;\nc.r = sin(a[n & «3¦7»]);");
    check(FRAGMENT, "unwritten-output", 2, "float v; if (n > «0¦-9») v = x;\nc.g = v;");
    check(FRAGMENT, "frag-depth-write", 2, "if (n > «0¦-9») gl_FragDepth = 0.5;");
    check(COMPUTE, "uninitialized-read", 4, "if (i < «63u¦64u») s[i] = 1.0; barrier();\nb[g] = s[63u - i];");
}

#[test]
fn divergent_flow() {
    check(FRAGMENT, "non-uniform-derivative", 4, "if (n > «2¦1»)\nc.r = dFdx(x);");
    check(FRAGMENT, "non-uniform-derivative", 4, "if (n > «2¦1») discard;\nc = texture(t, vec2(x));");
    check(COMPUTE, "non-uniform-barrier", 4, "if (i < «20u¦64u»)\nbarrier();\nb[g] = 1.0;");
}

#[test]
fn data_races() {
    check(COMPUTE, "data-race", 4, "s[i] = 1.0; «¦barrier();»\nb[g] = s[i ^ 1u];");
    check(COMPUTE, "data-race", 5, "s[i] = 1.0; barrier();\nfloat v = s[i ^ 1u]; «¦barrier();»\ns[i] = v; b[g] = v;");
    check(COMPUTE, "data-race", 3, "b[«i¦g»] = 1.0;");
}

#[test]
fn a_nan_is_traced_to_the_operation_that_made_it() {
    let body = "float harmless = min(1.0 / u, 1.0);\nfloat a[6]; a[n & 3] = u / x;\nfloat late = 1.0 / a[n & 3];\n\
        for (int i = 0; i < n + 9; i++) c.g += harmless * (n == 0 ? late : 0.0);\nc.b = smoothstep(1.0, u, x);";
    let found = findings(FRAGMENT, body);
    let facts = |(it, line): &(Finding, u32)| (it.diagnostic.rule.name, *line, it.invocations, it.reached_output);
    assert_eq!(
        Vec::from_iter(found.iter().map(facts)),
        [("non-finite-output", 4, 3, 3), ("smoothstep-edge-order", 7, 48, 0)]
    );
    assert_eq!((found[0].0.example.id, &*found[0].0.operands), ([8, 0, 0], "operands 0.0, 0.0"));
}

#[test]
fn what_follows_from_a_finding_is_not_reported() {
    check(
        FRAGMENT,
        "sqrt-domain",
        3,
        "float root = sqrt(«x¦2.0»);\nc.r = clamp(root * 2.0, 0.0, 1.0) + float(int(root));",
    );
}

#[test]
fn untaken_arms_and_helpers_never_report() {
    let body = "c.r = x > 0.0 ? sqrt(x) : 0.0; if (n >= 0 && 7 % (n + 1) == 0) c.g = 1.0;\n\
        c.b = sqrt(3.0 - gl_FragCoord.y) + dFdx(x); if (n < 0) discard; c.a = log(x + 0.1);";
    assert!(findings(FRAGMENT, body).is_empty());
}

#[test]
fn the_command_reports_marks_and_can_be_told_to_allow() {
    let text =
        "float root(float x) { return sqrt(x); }\nvoid mainImage(out vec4 c, vec2 p) {\nc = vec4(root(p.x - 2.0));\n}";
    let folder = Folder::with(&[("a.glsl", text)]);
    let outcome = folder.run("render a.glsl --size 4x2 --sanitize --marks marks.png -o a.png");
    assert_eq!(outcome.status, 1);
    for part in [
        "sqrt-domain",
        "in 4 invocations",
        "at pixel 0,0: x = -1.5",
        "in `root`, called at a.glsl:3",
        "glisk debug a.glsl --size 4x2 --pixel 0,0",
    ] {
        assert!(outcome.stderr.contains(part), "{part}: {}", outcome.stderr);
    }
    assert_eq!([1, 2].map(|x| folder.picture("marks.png").get_pixel(x, 0).0 == [255, 0, 255, 255]), [true, false]);
    assert!(folder.run("render a.glsl --sanitize --format json").stdout.contains("\"rule\":\"sqrt-domain\""));
    folder.succeed("render a.glsl --size 4x2 --sanitize --allow sqrt-domain,non-finite-output");
}

#[test]
fn vertex_shaders_and_scripts_are_sanitized() {
    let script = "[require]\nGLSL >= 1.30\n[vertex shader]\nvoid main() { gl_Position = gl_Vertex;\n\
        gl_PointSize = sqrt(float(1 - gl_VertexID)); }\n[fragment shader]\nvoid main() { gl_FragColor = vec4(1); }\n[test]\ndraw rect -1 -1 2 2\n";
    let folder = Folder::with(&[("a.shader_test", script)]);
    folder.succeed("test a.shader_test");
    let outcome = folder.run("test a.shader_test --sanitize");
    assert!(outcome.status == 1 && outcome.stdout.contains("a.shader_test:5: sqrt-domain"), "{}", outcome.stdout);
    assert!(outcome.stdout.contains("at vertex 2: x = -1.0"), "{}", outcome.stdout);
}

#[test]
fn surplus_vertices_and_divergent_samplers() {
    let script = |count: u32, index: &str| {
        format!(
            "[require]\nGLSL >= 4.00\n[vertex shader passthrough]\n[geometry shader]\n\
             layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;\n\
             void main() {{ for (int i = 0; i < {count}; i++) {{ gl_Position = gl_in[i % 3].gl_Position; EmitVertex(); }} }}\n\
             [fragment shader]\nuniform sampler2D s[2]; uniform int u; out vec4 c;\n\
             void main() {{ c = textureLod(s[{index} & 1], vec2(0.5), 0.0); }}\n\
             [test]\ntexture rgbw 0 (2, 2)\ndraw rect -1 -1 2 2\n"
        )
    };
    let folder =
        Folder::with(&[("a.shader_test", &script(4, "int(gl_FragCoord.x)")), ("b.shader_test", &script(3, "u"))]);
    let found = folder.run("test a.shader_test --sanitize").stdout;
    assert!(found.contains(":6: too-many-vertices") && found.contains(":9: non-uniform-index"), "{found}");
    folder.succeed("test b.shader_test --sanitize");
}
