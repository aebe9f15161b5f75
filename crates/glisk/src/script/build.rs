//! Compiling and linking a test's shaders.

use std::path::Path;

use crate::syntax::Span;
use crate::{Compilation, Report, Shader, Stage, Version};

use super::Outcome;
use super::require::Requirements;
use super::sections::Script;

/// The suites put comments before `#version`, as Mesa allows.
const ALLOWED: &str = "es-version-not-first";

pub fn shader(path: &Path, text: &str, stage: Stage, version: Version) -> Shader {
    let mut shader = Shader::new(path, text).stage(stage);
    shader.settings.version = Some(version);
    shader.settings.version_anywhere = text.trim_start().starts_with("#include");
    shader.settings.levels.set(ALLOWED, crate::Level::Allow);
    shader
}

/// The errors, with their source lines.
pub fn errors(mut report: Report) -> String {
    report.diagnostics.retain(|diagnostic| diagnostic.is_error());
    report.to_string()
}

/// A script's program.
pub struct Linked {
    pub program: crate::sema::Program,
    pub origin: Origin,
}

/// Finds the lines of the script, or of the files that it includes, from a program's spans.
pub struct Origin {
    report: Report,
    path: String,
    /// For each shader.
    lines_before: Vec<usize>,
}

impl Origin {
    pub fn describe(&self, finding: &crate::debug::Finding) -> crate::syntax::Diagnostic {
        crate::debug::describe(finding, &self.report.sources)
    }

    /// `path:line`
    pub fn place(&self, span: Span) -> Option<String> {
        let sources = &self.report.sources;
        let (range, sections) = (sources.range(span)?, sources.files().iter().filter(|file| file.name == self.path));
        let file = sources.file(range.file);
        let before = sections.zip(&self.lines_before).find(|&(section, _)| std::ptr::eq(section, file));
        let line = before.map_or(0, |(_, &lines)| lines) + file.line_of(range.range.start) as usize;
        Some(format!("{}:{line}", file.name))
    }
}

/// Fails if a shader does not compile. Otherwise gives the program, or a way to say why it does not link.
pub fn link_script<'a>(
    script: &'a Script,
    requirements: &'a Requirements,
) -> Outcome<Result<Linked, impl FnOnce() -> String + 'a>> {
    let build = move |keep_lines: bool| {
        let mut compilation = Compilation::default();
        for (stage, section) in script.shaders() {
            let text = "\n".repeat(if keep_lines { section.lines_before } else { 0 }) + section.text;
            compilation.add(&shader(script.path, &text, stage, requirements.version));
        }
        let compiles = compilation.shaders().iter().all(|shader| shader.errors() == 0);
        let program = compilation.link(requirements.link);
        (compiles, program, compilation.into_report())
    };
    let (compiles, program, report) = build(false);
    // `__LINE__` counts from a shader's start, but messages should count from the script's.
    let explain =
        move |report| Some(errors(build(true).2)).filter(|text| !text.is_empty()).unwrap_or_else(|| errors(report));
    match program {
        _ if script.shaders().next().is_none() => Err("the script has no shader".into()),
        Some(program) => {
            let lines_before = script.shaders().map(|(_, section)| section.lines_before).collect();
            Ok(Ok(Linked {
                program,
                origin: Origin { report, path: script.path.to_string_lossy().into(), lines_before },
            }))
        }
        None if compiles => Ok(Err(move || explain(report))),
        None => Err(explain(report).into()),
    }
}
