//! Finding out why a shader is wrong: the sanitizer, traces and mobile precision.
//!
//! ```
//! use glisk::{Clock, Device, Pass, Program, Scene, Shader};
//!
//! let text = "void mainImage(out vec4 c, vec2 p) {\n c = vec4(sqrt(p.x - 4.0));\n}";
//! let mut program = Program::link(&[Shader::new("root.glsl", text)])?;
//! let sanitizer = program.sanitize([0, 0]);
//! Scene::new(vec![Pass::new(program, [8, 8])])?.render(&mut Device::new(Default::default())?, Clock::at(0.0))?;
//! let finding = &sanitizer.findings()[0];
//! assert_eq!((finding.diagnostic.rule.name, finding.invocations), ("sqrt-domain", 32));
//! # Ok::<(), glisk::Error>(())
//! ```

use glisk_syntax::{Diagnostic, Sources};

pub use glisk_debug::*;

/// A finding as a message, with its operands, its reach and its calls as notes.
pub fn describe(finding: &Finding, sources: &Sources) -> Diagnostic {
    let Finding { invocations, reached_output, example, operands, .. } = finding;
    let mut diagnostic = finding.diagnostic.clone();
    // The user's own line says more than one of glisk's.
    if sources.location(diagnostic.span).is_some_and(|at| is_wrapper(at.path)) {
        diagnostic.span = diagnostic.labels.pop().map_or(diagnostic.span, |label| label.span);
    }
    let plural = if *invocations == 1 { "" } else { "s" };
    let reach = match reached_output {
        0 => String::new(),
        _ if reached_output == invocations => ", where a NaN or an infinity from here reaches an output".into(),
        _ => format!("; in {reached_output}, a NaN or an infinity from here reaches an output"),
    };
    diagnostic.note(format!("in {invocations} invocation{plural}{reach}"));
    diagnostic.note(if operands.is_empty() {
        format!("for example at {example}")
    } else {
        format!("at {example}: {operands}")
    });
    for call in finding.calls.iter().rev() {
        if let Some(at) = sources.location(call.span).filter(|at| !is_wrapper(at.path)) {
            diagnostic.note(format!("in `{}`, called at {}:{}", call.function, at.path, at.line));
        }
    }
    diagnostic
}

/// Whether a file is one that glisk puts around the user's own, such as the `main` of a Shadertoy shader.
pub fn is_wrapper(path: &str) -> bool {
    path.starts_with('<') && path != "<stdin>"
}
