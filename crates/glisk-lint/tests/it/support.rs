use glisk_lint::{Level, Levels, Policy, Subject};
use glisk_sema::{CheckOptions, Shader};
use glisk_syntax::{NoIncludes, Options, Sources, Stage, Unit};

/// What a snippet can use.
const DECLARATIONS: &str = "in vec2 uv; in vec3 normal; out vec4 color; uniform float u; uniform int n, m; \
    uniform mat4 M, V; uniform sampler2D image; uniform float table[4]; struct Ray { vec3 origin, direction; };";

/// Makes a whole shader. A snippet is the body of `main`, after any declarations and `@`.
pub fn expand(snippet: &str) -> String {
    let (before, body) = snippet.split_once('@').unwrap_or(("", snippet));
    match before.starts_with("#version") {
        true => format!("{before} void main() {{ {body} }}"),
        false => format!("#version 430\n{DECLARATIONS} {before} void main() {{ {body} }}"),
    }
}

#[track_caller]
pub fn compile(sources: &mut Sources, stage: Stage, snippet: &str) -> (Unit, Shader) {
    let file = sources.add("test", expand(snippet));
    let unit = glisk_syntax::parse(sources, file, &Options::default(), &mut NoIncludes);
    let shader = glisk_sema::check(sources, &unit, CheckOptions { stage: Some(stage), ..Default::default() });
    assert!(!shader.has_errors(), "{snippet}: {}", shader.diagnostics[0].message);
    (unit, shader)
}

/// Whether `rule` warns of the snippet, which is a vertex shader if it names `gl_Position`.
#[track_caller]
pub fn fires(rule: &str, snippet: &str) -> bool {
    let sources = &mut Sources::default();
    let stage = if snippet.contains("gl_Position") { Stage::Vertex } else { Stage::Fragment };
    let (unit, shader) = compile(sources, if snippet.contains("local_size") { Stage::Compute } else { stage }, snippet);
    let policy = Policy::new(Levels(vec![("all".into(), Level::Warn)]), sources, |_| true);
    let subject = Subject { sources, unit: &unit, module: &shader.module, is_library: false };
    glisk_lint::lint_shader(subject, &policy).iter().any(|warning| warning.rule.name == rule)
}

/// Checks pairs of a snippet that `rule` warns of, and a near miss that it does not.
#[track_caller]
pub fn check(rule: &str, pairs: &[[&str; 2]]) {
    let expected = pairs.iter().flat_map(|&[bad, good]| [(bad, true), (good, false)]);
    let wrong: Vec<_> = expected.filter(|&(snippet, expected)| fires(rule, snippet) != expected).collect();
    assert!(wrong.is_empty(), "{rule} should give {wrong:#?}");
}

/// Declares a test for each rule, from its pairs.
macro_rules! cases {
    ($($name:ident: $($bad:literal / $good:literal),+;)*) => {$(
        #[test]
        fn $name() {
            crate::support::check(&stringify!($name).replace('_', "-"), &[$([$bad, $good]),+]);
        }
    )*};
}
pub(crate) use cases;
