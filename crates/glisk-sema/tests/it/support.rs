//! Runs marked-up shaders.
//!
//! A line such as `//   ^ rule: words` expects a diagnostic that starts above the caret, with that rule and with
//! those words in its message, notes or help. There must be no others. In a program, `//- vert` starts a shader.

use glisk_sema::{CheckOptions, LinkOptions, Program, Shader};
use glisk_syntax::{Diagnostic, NoIncludes, Options, Sources, Stage, Target};

pub fn compile(sources: &mut Sources, stage: Option<Stage>, target: Target, text: &str) -> Shader {
    let file = sources.add(sources.files().len().to_string(), text.trim_start());
    let options = Options { has_extension: glisk_sema::has_extension, target, ..Options::default() };
    let unit = glisk_syntax::parse(sources, file, &options, &mut NoIncludes);
    glisk_sema::check(sources, &unit, CheckOptions { stage, target, ..Default::default() })
}

/// Checks a fragment shader.
#[track_caller]
pub fn check(text: &str) -> Shader {
    check_as(Some(Stage::Fragment), Target::OpenGl, text)
}

#[track_caller]
pub fn check_stage(stage: Stage, text: &str) -> Shader {
    check_as(Some(stage), Target::OpenGl, text)
}

#[track_caller]
pub fn check_as(stage: Option<Stage>, target: Target, text: &str) -> Shader {
    let mut sources = Sources::default();
    let shader = compile(&mut sources, stage, target, text);
    compare(&sources, &shader.diagnostics);
    shader
}

#[track_caller]
pub fn link(text: &str) -> Option<Program> {
    link_with(LinkOptions::default(), text)
}

#[track_caller]
pub fn link_with(options: LinkOptions, text: &str) -> Option<Program> {
    let mut sources = Sources::default();
    let parts = text.split("//- ").skip(1).map(|part| part.split_at(4));
    let shaders: Vec<_> =
        parts.map(|(stage, text)| compile(&mut sources, stage.parse().ok(), Target::OpenGl, text)).collect();
    let linked = glisk_sema::link(&shaders.iter().collect::<Vec<_>>(), options);
    let diagnostics: Vec<_> =
        shaders.into_iter().flat_map(|shader| shader.diagnostics).chain(linked.diagnostics).collect();
    compare(&sources, &diagnostics);
    assert_eq!(linked.program.is_some(), !diagnostics.iter().any(Diagnostic::is_error));
    linked.program
}

#[track_caller]
fn compare(sources: &Sources, diagnostics: &[Diagnostic]) {
    let describe = |found: &Diagnostic| {
        let place = sources.location(found.span).map(|at| (at.path.to_string(), at.line as usize, at.column as usize));
        let extras = found.notes.iter().chain(&found.help).map(|extra| format!("; {extra}"));
        (place, found.rule.name, found.message.clone() + &extras.collect::<String>())
    };
    let mut found: Vec<_> = diagnostics.iter().map(describe).collect();
    for file in sources.files() {
        let mut code_line = 0;
        for (index, line) in file.text.lines().enumerate() {
            let Some((before, mark)) = line.split_once("^ ").filter(|_| line.starts_with("//")) else {
                code_line = index + 1;
                continue;
            };
            let (rule, words) = mark.split_once(": ").unwrap_or((mark, ""));
            let place = Some((file.name.clone(), code_line, before.len() + 1));
            let Some(hit) =
                found.iter().position(|(at, name, text)| *at == place && *name == rule && text.contains(words))
            else {
                panic!("expected `{mark}` at {place:?}, but found {found:#?}");
            };
            found.remove(hit);
        }
    }
    assert!(found.is_empty(), "unexpected: {found:#?}");
}
