//! `--set` and `--texture`.

use std::path::Path;

use glisk::sema::{Opaque, OpaqueUniform};
use glisk::{Error, Program, Result, TextureKind};

use super::running::{parse_named, parse_values};
use super::scene::Source;

// What a program's uniforms are given. A doc comment would replace each command's summary in its help.
#[derive(clap::Args)]
pub struct ValueArgs {
    /// Sets a uniform, as in tint=1,0.5,0
    #[arg(long, value_name = "NAME=VALUES", value_parser = |text: &str| parse_named(text, parse_values))]
    pub set: Vec<(String, Vec<f64>)>,
    /// Gives a sampler a picture, or noise, checker, black or white; add :nearest, :linear, :clamp or :mirror
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_path)]
    pub texture: Vec<(String, String)>,
}

pub fn parse_path(text: &str) -> Result<(String, String), String> {
    parse_named(text, |path| Ok(path.into()))
}

pub fn samplers(program: &Program) -> impl Iterator<Item = &OpaqueUniform> {
    let opaques = program.interface().opaques.iter();
    opaques.filter(|uniform| matches!(uniform.opaque, Opaque::Sampler(_) | Opaque::Texture(_)))
}

impl ValueArgs {
    /// Carries out `--texture` for a program that is in no scene. Paths are relative to `folder`.
    pub fn bind_textures(&self, program: &mut Program, folder: &Path) -> Result<()> {
        for (name, text) in &self.texture {
            let ty = samplers(program).find(|it| it.name == *name).and_then(|it| it.opaque.texture());
            let ty = ty.ok_or_else(|| Error::unknown("sampler", name, samplers(program).map(|it| &it.name)))?;
            let (source, sampler) = Source::parse(text, &[], folder);
            source.texture(TextureKind::from(ty))?.map(|it| program.set_texture(name, &it, sampler)).transpose()?;
        }
        Ok(())
    }
}
