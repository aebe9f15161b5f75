//! A scene as files describe it, before anything is compiled or loaded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use glisk::sema::TextureType;
use glisk::{Camera, Error, Filter, Format, Mesh, Result, Role, Sampler, Shader, Texture, Wrap};

use crate::cli::texture::{self, Pattern, Usage, split_sampler};

/// One pass.
#[derive(Clone, Default)]
pub struct PassPlan {
    pub shaders: Vec<Shader>,
    /// By default, that of the scene.
    pub size: Option<[u32; 2]>,
    /// By default, floats, or for the last pass what the output needs.
    pub format: Option<Format>,
    pub background: Option<[f64; 4]>,
    pub mesh: Option<Mesh>,
    pub camera: Camera,
    pub cube: bool,
    pub roles: Vec<(String, Role)>,
    pub uniforms: Vec<(String, Vec<f64>)>,
    pub textures: BTreeMap<String, (Source, Sampler)>,
}

/// What a sampler reads.
#[derive(Clone)]
pub enum Source {
    File(PathBuf, Usage),
    Pattern(Pattern),
    Pass {
        index: usize,
        depth: bool,
    },
    /// What a Shadertoy export names but does not hold: its kind, and its address on the site.
    Missing(String),
}

impl Source {
    /// The texture of a file or a pattern.
    pub fn texture(&self, ty: TextureType) -> Result<Option<Texture>> {
        let loaded = match self {
            Source::File(path, _) if is_mistyped_word(path) => return Err(Error::file(path, OTHER_SOURCES)),
            Source::File(path, usage) => texture::read(path, ty.into(), *usage)?,
            Source::Pattern(pattern) => pattern.texture(ty.into())?,
            Source::Pass { .. } | Source::Missing(_) => return Ok(None),
        };
        texture::for_scalar(loaded, ty.scalar).map(Some)
    }

    /// Reads the name of one of the `passes` (with `.depth` for its depths), a pattern, or a path within `folder`,
    /// followed by any words for the sampler.
    pub fn parse(text: &str, passes: &[&str], folder: &Path) -> (Source, Sampler) {
        let name = split_sampler(text, Sampler::default()).0;
        let usage = if text[name.len()..].contains(":srgb") { Usage::SrgbSampler } else { Usage::Sampler };
        let (pass, depth) = name.strip_suffix(".depth").map_or((name, false), |pass| (pass, true));
        let (source, default) = match passes.iter().position(|&other| other == pass) {
            Some(index) => (Source::Pass { index, depth }, Sampler::new(Filter::Linear, Wrap::ClampToEdge)),
            None if let Ok(pattern) = Pattern::from_str(name, false) => (Source::Pattern(pattern), Sampler::default()),
            None => (Source::File(folder.join(name), usage), Sampler::default()),
        };
        (source, split_sampler(text, default).1)
    }
}

const OTHER_SOURCES: &str = "there is no such file; a source can also be a pass, noise, checker, black or white, and \
    can end in :nearest, :linear, :mipmap, :repeat, :clamp, :mirror or :srgb";

fn is_mistyped_word(path: &Path) -> bool {
    path != "-" && !path.exists() && path.extension().is_none_or(|suffix| suffix.to_string_lossy().contains(':'))
}
