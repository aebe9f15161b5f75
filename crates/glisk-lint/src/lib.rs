//! Lints: warnings about GLSL that compiles everywhere, and then draws the wrong thing.
//!
//! [`lint_shader`] and [`lint_program`] run the [`rules`] on typed trees, [`Levels`] says which of them count, and
//! [`apply_edits`] carries out their fixes. This crate knows neither the file system nor the engine.

mod context;
mod edits;
mod flow;
mod legacy;
mod levels;
pub mod rules;
mod tree;
mod words;

use glisk_sema::Program;
use glisk_syntax::{Diagnostic, Sources};

pub use crate::context::Subject;
use crate::context::{Context, Findings};
pub use crate::edits::apply_edits;
pub use crate::legacy::{is_legacy, migrate};
pub use crate::levels::{Level, Levels, Policy};
use crate::rules::{Check, LINTS};

/// Runs the lints that `policy` may report on a shader that has no errors. Pass the warnings to [`Policy::apply`].
pub fn lint_shader(subject: Subject, policy: &Policy) -> Vec<Diagnostic> {
    let (cx, mut all) = (Context::new(subject), Vec::new());
    for lint in LINTS.iter().filter(|lint| policy.may_report(lint)) {
        let found = &mut Findings { rule: lint.rule, all: &mut all };
        match lint.check {
            Check::Shader(check) => check(&cx, found),
            Check::Modules(check) => check(&[subject.module], found),
            Check::Program(_) | Check::Apart => {}
        }
    }
    all
}

/// Runs the lints that compare the stages of a program.
pub fn lint_program(sources: &Sources, program: &Program) -> Vec<Diagnostic> {
    let (modules, mut all) = (Vec::from_iter(program.stages.iter().map(|stage| &stage.module)), Vec::new());
    for lint in LINTS.iter().filter(|_| modules.len() > 1) {
        let found = &mut Findings { rule: lint.rule, all: &mut all };
        match lint.check {
            Check::Program(check) => check(sources, program, found),
            Check::Modules(check) => check(&modules, found),
            Check::Shader(_) | Check::Apart => {}
        }
    }
    all
}
