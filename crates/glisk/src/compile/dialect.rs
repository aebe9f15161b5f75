//! Works out what a file was written for, when it does not say: Shadertoy, the Book of Shaders, or inclusion.

use glisk_syntax::{Profile, Target, Version};
use memchr::memmem;

use super::{Settings, ShadertoyOutput, ShadertoyPass};

/// One way to read a file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    /// In force unless the file has a `#version`.
    pub version: Version,
    pub target: Target,
    pub shadertoy: Option<ShadertoyPass>,
    /// Whether the file declares some of Shadertoy's uniforms itself, as those adapted for other viewers do.
    pub own_uniforms: bool,
}

impl Dialect {
    /// The first way to read a file of unit tests.
    pub fn of_unit_tests(code: &Code, settings: &Settings) -> Dialect {
        let target = settings.target.unwrap_or(if code.is_vulkan() { Target::Vulkan } else { Target::OpenGl });
        let version = settings.version.unwrap_or(Version::desktop(460));
        Dialect { version, target, shadertoy: None, own_uniforms: false }
    }
}

/// The ways to read `code`, the likeliest first.
pub(super) fn candidates(code: &Code, settings: &Settings, has_stage: bool) -> Vec<Dialect> {
    const NEWEST: Version = Version { number: 460, profile: Profile::Compatibility };
    let (webgl_1, webgl_2) = ((Version::es(100), Target::WebGl), (Version::es(300), Target::WebGl));
    let opengl = |version| (version, Target::OpenGl);
    let mut around = settings.preludes.iter().chain(&settings.epilogues);
    let has_main = code.has_main() || around.any(|file| Code::new(&String::from_utf8_lossy(&file.bytes)).has_main());
    let shadertoy = settings.shadertoy.or_else(|| if has_main { None } else { shadertoy_tab(code, settings) });
    let book_of_shaders = || ["u_resolution", "u_time", "u_mouse"].iter().any(|name| code.mentions(name));
    let guesses = match settings.target {
        None if code.has_version() && code.is_vulkan() => vec![(Version::desktop(450), Target::Vulkan)],
        _ if code.has_version() => vec![opengl(Version::desktop(110))],
        Some(Target::Vulkan) if shadertoy.is_none() => vec![(Version::desktop(460), Target::Vulkan)],
        _ if shadertoy.is_some() => vec![webgl_2],
        _ if let Some(version) = settings.version => vec![opengl(version)],
        Some(Target::WebGl) if has_main || has_stage => vec![webgl_1],
        Some(Target::WebGl) => vec![webgl_2, webgl_1],
        _ if !has_main && !has_stage => vec![opengl(NEWEST), opengl(Version::desktop(120)), webgl_2, webgl_1],
        // The editors for such files run them in a browser or on the desktop.
        _ if book_of_shaders() => vec![webgl_1, opengl(Version::desktop(120)), opengl(NEWEST)],
        _ if code.mentions("precision") => vec![opengl(Version::es(100)), opengl(Version::desktop(110))],
        _ => vec![opengl(Version::desktop(110))],
    };
    let dialect = |(version, target)| Dialect {
        version: settings.version.unwrap_or(version),
        target: settings.target.unwrap_or(target),
        shadertoy,
        own_uniforms: false,
    };
    let mut dialects: Vec<_> = guesses.into_iter().map(dialect).collect();
    if shadertoy.is_some() && code.mentions("uniform") {
        dialects.push(Dialect { own_uniforms: true, ..dialects[0] });
    }
    dialects
}

/// Recognises a tab by its entry point. A Common tab has none, but uses uniforms that it does not declare.
fn shadertoy_tab(code: &Code, settings: &Settings) -> Option<ShadertoyPass> {
    let undeclared = |name: &&str| settings.preludes.is_empty() && code.mentions(name) && !code.declares_uniform(name);
    if !code.mentions("mainImage") && code.mentions("mainCubemap") {
        return Some(ShadertoyPass { output: ShadertoyOutput::Cube, ..ShadertoyPass::default() });
    }
    let is_tab = code.mentions("mainImage")
        || code.mentions("mainSound")
        || ["iTime", "iResolution", "iDate", "iMouse"].iter().any(undeclared);
    let output = if settings.keeps_alpha { ShadertoyOutput::Buffer } else { ShadertoyOutput::Image };
    is_tab.then_some(ShadertoyPass { output, ..ShadertoyPass::default() })
}

/// A file's text without its comments. The guesses here come before preprocessing, which depends on them.
#[derive(Clone)]
pub(super) struct Code(String);

impl Code {
    pub fn new(text: &str) -> Code {
        let (mut code, mut copied, mut from) = (String::with_capacity(text.len()), 0, 0);
        while let Some(at) = memchr::memchr(b'/', &text.as_bytes()[from..]).map(|at| from + at) {
            let rest = &text.as_bytes()[at + 1..];
            let length = match rest {
                [b'/', ..] => memchr::memchr2(b'\n', b'\r', rest),
                [b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 3),
                _ => {
                    from = at + 1;
                    continue;
                }
            };
            code += &text[copied..at];
            code.push(' ');
            from = at + 1 + length.unwrap_or(rest.len());
            copied = from;
        }
        Code(code + &text[copied..])
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.before_each(word).next().is_some()
    }

    pub fn declares_uniform(&self, name: &str) -> bool {
        self.before_each(name)
            .any(|before| before.rsplit([';', '{', '}']).next().is_some_and(|it| it.contains("uniform ")))
    }

    fn has_main(&self) -> bool {
        self.before_each("main").any(|before| before.trim_end().ends_with("void"))
    }

    /// Whether it has something that only Vulkan GLSL has.
    pub fn is_vulkan(&self) -> bool {
        const NAMES: [&str; 2] = ["gl_VertexIndex", "gl_InstanceIndex"];
        const LAYOUTS: [&str; 7] = [
            "set",
            "push_constant",
            "constant_id",
            "input_attachment_index",
            "local_size_x_id",
            "local_size_y_id",
            "local_size_z_id",
        ];
        let after =
            |word: &'static str| memmem::find_iter(self.0.as_bytes(), word).map(move |at| &self.0[at + word.len()..]);
        let has_layout = |rest: &str| {
            let items = &rest[..rest.floor_char_boundary(200)];
            let items = items.trim_start().strip_prefix('(').and_then(|items| items.split(')').next());
            items.is_some_and(|items| items.split(',').any(|item| LAYOUTS.contains(&first_word(item))))
        };
        let is_separate = |rest: &str| {
            let name = first_word(rest).trim_start_matches(['i', 'u']);
            let is_texture =
                name.strip_prefix("texture").is_some_and(|shape| shape.starts_with(['1', '2', '3', 'C', 'B']));
            is_texture || matches!(name, "sampler" | "samplerShadow")
        };
        // Hosts that serve both APIs choose by this macro.
        !self.mentions("VULKAN")
            && !self.mentions("GL_ARB_gl_spirv")
            && (NAMES.iter().any(|name| self.mentions(name))
                || after("layout").any(has_layout)
                || after("uniform").any(is_separate)
                || after("#extension").any(|rest| glisk_sema::is_vulkan_extension(first_word(rest))))
    }

    fn has_version(&self) -> bool {
        self.0.trim_start().strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("version"))
    }

    /// Some of the text before each place where `word` stands as a whole word.
    fn before_each(&self, word: &str) -> impl Iterator<Item = &str> {
        const CONTEXT: usize = 200;
        let (code, length) = (&self.0, word.len());
        let in_word =
            |at: usize| code.as_bytes().get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        memmem::find_iter(code.as_bytes(), word.as_bytes())
            .filter(move |&at| !in_word(at.wrapping_sub(1)) && !in_word(at + length))
            .map(|at| &code[code.ceil_char_boundary(at.saturating_sub(CONTEXT))..at])
    }
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}
