//! `glisk completions`

use clap::CommandFactory;

use crate::cli::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> glisk::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Command::command(), "glisk", &mut script);
    output::print(&String::from_utf8_lossy(&script));
    Ok(Status::Success)
}
