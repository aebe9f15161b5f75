//! The commands. Each has its arguments as a struct, and a `run` function.

mod check;
mod explain;

pub use explain::find_rule;

use super::Status;

/// GLSL without a GPU: check, link, run and test shaders.
#[derive(clap::Parser)]
#[command(name = "glisk", version)]
pub enum Command {
    /// Reports the errors in shaders, or in all the shaders of a folder
    Check(check::Args),
    /// Describes a rule that a message names, or lists them all
    Explain(explain::Args),
}

impl Command {
    pub fn run(self) -> Status {
        let result = match self {
            Command::Check(args) => check::run(args),
            Command::Explain(args) => explain::run(args),
        };
        result.unwrap_or_else(super::fail)
    }
}
