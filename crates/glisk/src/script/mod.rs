//! Runs tests in piglit's formats: `.shader_test` scripts, and shaders with a `[config]` comment.
//!
//! The scripts assume an OpenGL context with its legacy state. All of that lives here, and none in the engine.
//!
//! ```
//! let text = "[require]\nGLSL >= 1.10\n[vertex shader passthrough]\n[fragment shader]
//! void main() { gl_FragColor = vec4(0.5); }\n[test]\ndraw rect -1 -1 2 2\nprobe all rgb 0.5 0.5 0.5";
//! let mut device = glisk::Device::new(Default::default()).unwrap();
//! glisk::script::run("grey.shader_test".as_ref(), text, &mut device, false).unwrap();
//! ```

mod build;
mod commands;
mod compiler_test;
mod draw;
mod legacy;
mod probe;
mod query;
mod require;
mod sections;
mod state;
mod target;
mod textures;
mod vertex_data;
mod words;

use std::path::Path;

use glisk_engine::{Device, Surface};

pub use self::compiler_test::is_compiler_test;

/// Why a test did not pass.
#[derive(Debug)]
pub enum Problem {
    /// It needs something that glisk lacks.
    Skip(String),
    /// With the picture that a probe found wrong, if that is why.
    Fail(String, Option<Surface>),
}

impl<T: ToString> From<T> for Problem {
    fn from(message: T) -> Self {
        Problem::Fail(message.to_string(), None)
    }
}

impl Problem {
    /// Puts the place in the script before a failure's message.
    fn at(self, path: &Path, line: sections::Line) -> Self {
        let Problem::Fail(message, picture) = self else { return self };
        Problem::Fail(format!("{}:{}: {}\n{message}", path.display(), line.number, line.text), picture)
    }
}

type Outcome<T = ()> = Result<T, Problem>;

/// Runs the test in `text`. With `sanitize`, a script also fails if its shaders give undefined results.
pub fn run(path: &Path, text: &str, device: &mut Device, sanitize: bool) -> Result<(), Problem> {
    if !is_script(path) {
        return compiler_test::run(path, text);
    }
    let script = sections::Script::parse(path, text)?;
    let requirements = require::Requirements::parse(&script)?;
    let expects_error = script.commands().any(|line| words::Words::new(line.text).eat("link error"));
    match (build::link_script(&script, &requirements)?, expects_error) {
        (Ok(linked), false) => {
            let mut runner = commands::Runner::new(&script, &requirements, linked, device)?;
            if sanitize { runner.run_sanitized() } else { runner.run() }
        }
        (Ok(_), true) => Err("the program links, but the script says `link error`".into()),
        (Err(report), false) => Err(report().into()),
        (Err(_), true) => Ok(()),
    }
}

/// Whether the path ends in `.shader_test`. Any other test is a shader with a `[config]` comment.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("shader_test"))
}
