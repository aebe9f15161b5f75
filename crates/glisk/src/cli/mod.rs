//! The command line: one file under `commands` for each command, and beside it what they share.

mod animation;
mod array_file;
mod block_data;
mod commands;
pub mod compat;
mod compute;
mod config;
mod cube_folder;
mod dap;
mod debugging;
pub mod inputs;
pub mod output;
mod output_file;
mod picture;
mod picture_reader;
mod preview;
mod progress;
mod running;
mod sarif;
mod scene;
mod testing;
mod texture;
mod values;
#[cfg(feature = "verify")]
mod verify;

use std::process::ExitCode;

use glisk::{Error, Resource, Role};

pub use commands::Command;

/// How a command ended, which is the process's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// The shader or the test is at fault.
    Fault = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Usage = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// Prints an error, and gives the status that it calls for.
pub fn fail(error: Error, format: output::Format) -> Status {
    match error {
        Error::Shader(report) => {
            output::print_report(&report, format);
            Status::Fault
        }
        error => {
            output::eprint(&format!("error: {}\n", with_help(&error)));
            Status::Usage
        }
    }
}

/// The error's text, and which flag would put it right.
fn with_help(error: &Error) -> String {
    let Error::Unbound { kind, name, .. } = error else { return error.to_string() };
    let help = match kind {
        Resource::Sampler => format!("add --texture {name}=PATH, or try {name}=checker"),
        Resource::Image => format!("`glisk run` takes --image {name}=PATH or {name}=WxH"),
        Resource::Block => format!("give a member a value with --set; `glisk run` takes --buffer {name}=PATH"),
        Resource::Attribute => format!(
            "--set {name}=VALUES gives all vertices one value, and --bind {name}=ROLE one of the mesh's: {}",
            Role::list(true)
        ),
    };
    format!("{error}\nhelp: {help}")
}
