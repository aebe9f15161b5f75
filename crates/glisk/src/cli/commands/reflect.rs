//! `glisk reflect`

use std::path::PathBuf;

use glisk::reflection::{Language, generate};
use glisk::{Error, Result};

use crate::cli::Status;
use crate::cli::inputs::{Project, SourceArgs, read_shader};
use crate::cli::output;
use crate::cli::values::parse_path;

#[derive(clap::Args)]
pub struct Args {
    /// The shaders of one program, or a file of declarations
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Checks the structs in this C, C++ or Rust file against the blocks of the same names
    #[arg(long, value_name = "HOST_SOURCE", conflicts_with = "output")]
    verify: Option<PathBuf>,
    /// For --verify, the host's struct for a block that has another name
    #[arg(long = "struct", value_name = "BLOCK=STRUCT", requires = "verify", value_parser = parse_path)]
    host_names: Vec<(String, String)>,
    /// Writes to this file [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Tables, and a picture of each block
    #[default]
    Human,
    /// The same facts as one JSON object
    Json,
    /// Rust structs with padding and assertions
    Rust,
    /// C and C++ structs with padding and assertions
    C,
    /// TypeScript interfaces with typed-array writers
    Ts,
}

impl Args {
    /// How to print diagnostics.
    pub fn message_format(&self) -> output::Format {
        if self.format == Format::Json { output::Format::Json } else { output::Format::Human }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let shaders = args.files.iter().map(|path| read_shader(path)).collect::<Result<Vec<_>>>()?;
    let shaders = Project::new(&args.source)?.configure(&shaders)?;
    let (reflection, warnings) = glisk::reflect(&shaders)?;
    output::print_report(&warnings, output::Format::Human);
    if let Some(path) = &args.verify {
        #[cfg(feature = "verify")]
        return crate::cli::verify::run(path, &args.host_names, &shaders, &reflection, warnings, args.message_format());
        #[cfg(not(feature = "verify"))]
        return Err(Error::file(path, "this build of glisk lacks the `verify` feature"));
    }
    let text = match args.format {
        Format::Human => reflection.to_string(),
        Format::Json => {
            serde_json::to_string_pretty(&reflection).map_err(|error| Error::Invalid(error.to_string()))? + "\n"
        }
        Format::Rust => generate(&reflection.blocks, Language::Rust),
        Format::C => generate(&reflection.blocks, Language::C),
        Format::Ts => generate(&reflection.blocks, Language::TypeScript),
    };
    let is_code = !matches!(args.format, Format::Human | Format::Json);
    for block in reflection.blocks.iter().filter(|block| is_code && matches!(block.layout, "shared" | "packed")) {
        let (name, layout) = (&block.name, block.layout);
        output::eprint(&format!(
            "warning: `{name}` is `{layout}`, so a driver may not use these offsets; declare it `std140`\n"
        ));
    }
    match &args.output {
        Some(path) if warnings.sources.files().iter().any(|read| output::is_same_file(path, read.name.as_ref())) => {
            return Err(Error::file(path, "the output would replace this shader"));
        }
        Some(path) => super::compile::write(path, text.as_bytes())?,
        None => output::print(&text),
    }
    Ok(Status::Success)
}
