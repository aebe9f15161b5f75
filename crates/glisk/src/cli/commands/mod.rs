//! The commands. Each has its arguments as a struct, and a `run` function.

mod bench;
mod check;
pub mod compile;
mod completions;
mod dap;
mod debug;
mod examples;
mod explain;
mod lsp;
mod preview;
mod reflect;
mod render;
mod run;
mod test;

pub use explain::find_rule;

use super::Status;

/// GLSL without a GPU: check, link, run and test shaders.
#[derive(clap::Parser)]
#[command(
    name = "glisk",
    version,
    defer = true,
    after_help = "`glisk glslangValidator` and `glisk glslc` take those tools' flags."
)]
pub enum Command {
    /// Reports the errors in shaders, or in all the shaders of a folder
    #[command(after_help = examples::CHECK)]
    Check(check::Args),
    /// Makes SPIR-V for Vulkan or OpenGL
    #[command(after_help = examples::COMPILE)]
    Compile(compile::Args),
    /// Draws a shader to a picture or an animation
    #[command(after_help = examples::RENDER)]
    Render(render::Args),
    /// Times compiling a shader and drawing a frame
    #[command(after_help = examples::BENCH)]
    Bench(bench::Args),
    /// Shows every value that one pixel, vertex or invocation computes
    #[command(after_help = examples::DEBUG)]
    Debug(debug::Args),
    /// Runs a compute shader on buffers from files
    #[command(after_help = examples::RUN)]
    Run(run::Args),
    /// Runs unit tests, golden-image tests, .shader_test scripts and compiler tests
    #[command(after_help = examples::TEST)]
    Test(test::Args),
    /// Shows a shader in a browser, and follows its files as they are saved
    #[command(after_help = examples::PREVIEW)]
    Preview(preview::Args),
    /// Serves an editor over the Language Server Protocol
    Lsp(lsp::Args),
    /// Serves an editor over the Debug Adapter Protocol
    Dap,
    /// Shows a program's inputs, uniforms and block layouts, or writes or checks host structs
    Reflect(reflect::Args),
    /// Describes a rule that a message names, or lists them all
    #[command(after_help = examples::EXPLAIN)]
    Explain(explain::Args),
    /// Prints a script that completes commands and flags in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Status {
        let format = match &self {
            Command::Render(render::Args { format, .. })
            | Command::Bench(bench::Args { format, .. })
            | Command::Debug(debug::Args { format, .. })
            | Command::Run(run::Args { format, .. }) => *format,
            Command::Reflect(args) => args.message_format(),
            _ => Default::default(),
        };
        let result = match self {
            Command::Render(args) => render::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Debug(args) => debug::run(args),
            Command::Run(args) => run::run(args),
            Command::Compile(args) => compile::run(args),
            Command::Check(args) => check::run(args),
            Command::Test(args) => test::run(args),
            Command::Preview(args) => preview::run(args),
            Command::Dap => dap::run(),
            Command::Lsp(args) => lsp::run(args),
            Command::Reflect(args) => reflect::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Completions(args) => completions::run(args),
        };
        let status = result.unwrap_or_else(|error| super::fail(error, format));
        super::sarif::print_log(status != Status::Usage);
        status
    }
}
