//! `glisk preview`

use std::sync::{Arc, mpsc};

use glisk::{Device, Error, Result};

use crate::cli::debugging::precision::Precision;
use crate::cli::inputs::SourceArgs;
use crate::cli::preview::{Studio, Watch, http};
use crate::cli::running::RunArgs;
use crate::cli::scene::SceneArgs;
use crate::cli::{Status, output};

#[derive(clap::Args)]
#[command(mut_arg("timeout", |arg| arg.default_value("1")))]
#[command(mut_arg("missing_textures", |arg| arg.default_value("checker")))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The port to listen on; 0 takes any free one [default: 7878, or any free one if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Starts with the sanitizer's overlay on
    #[arg(long)]
    sanitize: bool,
    /// How many bits mediump and lowp have at the start
    #[arg(long, value_enum, default_value_t)]
    precision: Precision,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    running: RunArgs,
}

const USUAL_PORT: u16 = 7878;

pub fn run(args: Args) -> Result<Status> {
    for path in &args.scene.files {
        if path == "-" {
            return Err(Error::Invalid("a preview follows files, so it cannot read standard input".into()));
        }
        std::fs::File::open(path).map_err(|error| Error::file(path, error))?;
    }
    let listener = args.port.map_or_else(|| http::listen(USUAL_PORT).or_else(|_| http::listen(0)), http::listen);
    let server = listener.map_err(|error| Error::Invalid(format!("cannot listen: {error}")))?;
    let watch = Arc::new(Watch::default());
    let mut studio = Studio::new(&args.scene, &args.source, Device::new(args.running.options()?)?, watch.clone());
    let start = serde_json::json!({
        "title": args.scene.files.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" + "),
        "time": args.scene.time,
        "sanitize": args.sanitize,
        "mobile": args.precision == Precision::Mobile,
    });
    output::print(&format!("http://{}/\n", server.server_addr()));
    output::eprint("Open that address in a browser. Ctrl+C stops the preview.\n");

    let (sender, jobs) = mpsc::channel();
    std::thread::spawn(move || http::serve(&server, &start, &watch, &sender));
    for (job, reply) in jobs {
        _ = reply.send(studio.work(&job));
    }
    Ok(Status::Success)
}
