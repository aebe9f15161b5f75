//! The `glisk` binary.

mod cli;

use std::process::ExitCode;

use clap::Parser;

/// Room for the passes that recurse over the deepest tree that the parser lets through.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    if let Some(status) = cli::compat::run_as_other_tool() {
        return status;
    }
    let command = cli::Command::parse();
    // Checking a file takes less time than starting a thread, and fits the main thread's stack where that is 8 MiB.
    if cfg!(unix) && matches!(command, cli::Command::Check(_) | cli::Command::Compile(_)) {
        return command.run().into();
    }
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run());
    match worker.map(|worker| worker.join()) {
        Ok(Ok(status)) => status.into(),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            cli::fail(glisk::Error::Invalid(format!("cannot start a thread: {error}")), Default::default()).into()
        }
    }
}
