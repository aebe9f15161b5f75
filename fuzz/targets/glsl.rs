//! Any bytes as a shader: the preprocessor, the parser, the checker, the lints, the linker and the messages.
#![no_main]

use glisk::{Compilation, Level, LinkOptions, Shader};

/// The last is a library, or a shader whose content tells its stage.
const NAMES: [&str; 9] =
    ["a.frag", "a.vert", "a.comp", "a.geom", "a.tesc", "a.tese", "a.mesh", "a.test.glsl", "a.glsl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length chooses the stage, so that any shader is a seed as it stands. Half are fragment shaders.
    let mut shader = Shader::new(NAMES[(bytes.len() % 16).saturating_sub(7)], bytes);
    shader.settings.levels.set("all", Level::Warn);
    let mut compilation = Compilation::default();
    compilation.enable_lints();
    compilation.add(&shader);
    compilation.link(LinkOptions { separable: true, ..LinkOptions::default() });
    std::hint::black_box(compilation.into_report().to_string());
});
