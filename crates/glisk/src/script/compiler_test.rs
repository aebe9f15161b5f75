//! Shaders that say, in a `[config]` comment, whether they must compile.

use std::path::Path;

use crate::{Compilation, LinkOptions, Stage, Version, stage_of_path};

use super::words::Words;
use super::{Outcome, build, require};

const START: &str = "[config]";

/// Whether a shader has a `[config]` comment.
pub fn is_compiler_test(text: &str) -> bool {
    text.contains(START)
}

pub fn run(path: &Path, text: &str) -> Outcome {
    let config = text.split_once(START).and_then(|(_, rest)| rest.split_once("[end config]"));
    let (config, _) =
        config.ok_or("it is not a *.test.glsl, *.golden.toml or .shader_test, and has no [config] ... [end config]")?;
    let value = |key: &str| {
        let mut pairs =
            config.lines().filter_map(|line| line.trim_start_matches([' ', '\t', '/', '*']).split_once(':'));
        Words::new(pairs.find(|(name, _)| name.trim() == key).map_or("", |(_, value)| value))
    };
    let must_pass = value("expect_result").choice(&[("pass", true), ("fail", false)]);
    let must_pass = must_pass.map_err(|_| "[config] needs `expect_result: pass` or `expect_result: fail`")?;
    // The profile may follow the number with no space.
    let mut version = Words::new(value("glsl_version").next().unwrap_or_default().trim_end_matches("compatibility"));
    let number = require::version_number(&mut version).map_err(|_| "[config] needs a `glsl_version`")?;
    value("require_extensions").try_for_each(require::extension)?;
    let stage = stage_of_path(path).ok_or("the file's suffix must name its stage")?;

    let es = matches!(number, 100 | 300 | 310 | 320);
    let default = if es { Version::es(100) } else { Version::desktop(110) };
    let mut compilation = Compilation::default();
    let checked = compilation.add(&build::shader(path, text, stage, default));
    let mut passes = checked.errors() == 0;
    if passes && value("check_link").eat("true") {
        let version = checked.module.as_ref().map_or(default, |checked| checked.module.version);
        for (stage, text) in companions(stage, es) {
            let version = if stage == Stage::TessEvaluation && !es { Version::desktop(400) } else { version };
            compilation.add(&build::shader(Path::new("<added stage>"), text, stage, version));
        }
        passes = compilation.link(LinkOptions::default()).is_some();
    }
    match (passes, must_pass) {
        (true, false) => Err("the shader is accepted, but [config] expects it to fail".into()),
        (false, true) => Err(build::errors(compilation.into_report()).into()),
        _ => Ok(()),
    }
}

/// The stages that a shader cannot be linked without.
fn companions(stage: Stage, es: bool) -> impl Iterator<Item = (Stage, &'static str)> {
    let between = stage > Stage::Vertex && stage < Stage::Fragment;
    let all = [
        (between || (es && stage == Stage::Fragment), Stage::Vertex, "void main() { gl_Position = vec4(0.0); }"),
        (stage == Stage::TessControl, Stage::TessEvaluation, "layout(quads, equal_spacing) in; void main() {}"),
        (es && stage < Stage::Fragment, Stage::Fragment, "void main() {}"),
    ];
    all.into_iter().filter(|(needed, ..)| *needed).map(|(_, stage, text)| (stage, text))
}
