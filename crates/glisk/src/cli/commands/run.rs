//! `glisk run`

use std::path::{Path, PathBuf};

use glisk::{Device, Error, Result, Surface};

use crate::cli::compute::{ComputeArgs, Job, find_block};
use crate::cli::debugging::sanitize::Sanitizers;
use crate::cli::inputs::SourceArgs;
use crate::cli::progress::Progress;
use crate::cli::running::RunArgs;
use crate::cli::values::{ValueArgs, parse_path};
use crate::cli::{Status, output, picture};

#[derive(clap::Args)]
pub struct Args {
    /// The compute shader, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    compute: ComputeArgs,
    #[command(flatten)]
    values: ValueArgs,
    /// Afterwards writes a block to a .npy, .json or raw file (- prints JSON), or an image to a picture
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    save: Vec<(String, String)>,
    /// Reports undefined results, data races among them
    #[arg(long)]
    sanitize: bool,
    /// How to print errors, warnings and findings
    #[arg(long, value_enum, default_value_t)]
    pub format: output::Format,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(mut args: Args) -> Result<Status> {
    let (mut device, mut sanitizers) = (Device::new(args.running.options()?)?, Sanitizers::default());
    for path in args.save.iter().map(|(_, path)| Path::new(path)) {
        if args.files.iter().any(|shader| output::is_same_file(shader, path)) {
            return Err(Error::file(path, "--save would replace this shader"));
        }
        output::check_writable(path)?;
    }
    args.compute.saved = args.save.iter().map(|(name, _)| name.clone()).collect();
    let Job { mut program, buffers, images } =
        args.compute.load(&args.files, &args.values, &args.source, Some(args.format))?;
    if args.sanitize {
        sanitizers.attach(&mut program, [0; 2]);
    }
    let progress = Progress::new(1);
    progress.follow(&mut device, 0);
    program.dispatch(&mut device, args.compute.groups)?;
    drop(progress);
    for (name, path) in &args.save {
        match images.get(name) {
            Some(image) => picture::save(path.as_ref(), &Surface::from_texture(image, 0)?)?,
            None => {
                let (shape, name) = find_block(program.interface(), name)?;
                shape.write(path.as_ref(), &buffers[&name])?;
            }
        }
    }
    Ok(sanitizers.print(args.format))
}
