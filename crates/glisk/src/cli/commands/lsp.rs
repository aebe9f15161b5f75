//! `glisk lsp`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glisk::sema::Outline;
use glisk::syntax::{Diagnostic, Sources};
use glisk::{Compilation, Error, Result, Shader};
use glisk_lsp::{Host, Texts};

use super::check::{is_shader, link_if_program, stem};
use crate::cli::Status;
use crate::cli::config::FileConfig;
use crate::cli::inputs::{Project, SourceArgs, walk};

#[derive(clap::Args)]
pub struct Args {
    /// Accepted because many clients pass it; the server always uses standard input and output
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> Result<Status> {
    // Each edit takes and frees megabytes, and faulting them in again would be a third of its time. Once glibc has
    // seen a block this large freed, it keeps that much.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    match glisk_lsp::serve(&Files(args.source), std::io::stdin(), std::io::stdout().lock()) {
        Ok(shut_down) => Ok(if shut_down { Status::Success } else { Status::Fault }),
        Err(error) => Err(Error::Invalid(format!("the connection to the editor failed: {error}"))),
    }
}

/// Reads files as `glisk check` does. Nothing is kept, so a change to `glisk.toml` or an include counts at once.
struct Files(SourceArgs);

impl Files {
    /// A buffer that has no folder yet is read with the flags and the configuration of the working folder.
    fn config(&self, path: &Path) -> Result<FileConfig> {
        let has_folder = path.parent().is_some_and(Path::is_dir);
        Project::new(&self.0)?.config(if has_folder { path } else { Path::new(path.file_name().unwrap_or_default()) })
    }

    /// A file in each of its variants.
    fn variants(&self, path: &Path, texts: &Texts) -> Result<Vec<Shader>> {
        let texts: Vec<Shader> = texts.iter().map(|(path, text)| Shader::new(path, &**text)).collect();
        let open = texts.iter().find(|text| text.path == path).cloned();
        let mut variants = self.config(path)?.apply(&open.map_or_else(|| Shader::read(path), Ok)?);
        let is_other = |around: &Shader| std::path::absolute(&around.path).is_ok_and(|around| around != path);
        for shader in &mut variants {
            shader.settings.preludes.retain(is_other);
            shader.settings.epilogues.retain(is_other);
            shader.substitute(&texts);
        }
        Ok(variants)
    }
}

impl Host for Files {
    fn diagnose(&self, path: &Path, texts: &Texts) -> Result<(Arc<Sources>, Vec<Diagnostic>), String> {
        let mut compilation = Compilation::default();
        compilation.enable_lints();
        for shader in self.variants(path, texts).map_err(|error| error.to_string())? {
            compilation.add(&shader);
        }
        for shader in self.siblings(path).iter().flat_map(|sibling| self.variants(sibling, texts)).flatten() {
            compilation.add(&shader);
        }
        link_if_program(&mut compilation);
        let report = compilation.into_report();
        Ok((report.sources, report.diagnostics))
    }

    fn outline(&self, path: &Path, texts: &Texts) -> Result<(Arc<Sources>, Outline), String> {
        let mut compilation = Compilation::default();
        compilation.keep_outlines();
        let variants = self.variants(path, texts).map_err(|error| error.to_string())?;
        let outline = variants.first().and_then(|shader| compilation.add(shader).outline.take());
        Ok((compilation.into_report().sources, outline.ok_or("no variant of this file has the chosen stage")?))
    }

    fn siblings(&self, path: &Path) -> Vec<PathBuf> {
        let Some(own) = stem(path) else { return Vec::new() };
        let beside = path.parent().into_iter().flat_map(std::fs::read_dir).flatten().flatten().map(|it| it.path());
        let mut found: Vec<_> =
            beside.filter(|it| it != path && stem(it).as_ref() == Some(&own) && is_shader(it)).collect();
        found.retain(|other| [path, other].iter().all(|it| self.config(it).is_ok_and(|it| it.link != Some(false))));
        found.sort();
        found
    }

    fn shaders_under(&self, folder: &Path) -> Vec<PathBuf> {
        let Ok(mut project) = Project::new(&self.0) else { return Vec::new() };
        let mut paths = walk(folder).unwrap_or_default();
        paths.retain(|path| project.config(path).is_ok_and(|it| !it.excluded && (it.named || is_shader(path))));
        paths
    }
}
