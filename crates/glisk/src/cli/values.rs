//! Values on the command line: numbers, `--set` and `--texture`.

use std::path::Path;

use glisk::sema::{Opaque, OpaqueUniform};
use glisk::{Error, Program, Result};

use super::scene::Source;

// What a program's uniforms are given. A doc comment would replace each command's summary in its help.
#[derive(clap::Args)]
pub struct ValueArgs {
    /// Sets a uniform, or an attribute for all vertices, as in tint=1,0.5,0
    #[arg(long, value_name = "NAME=VALUES", value_parser = |text: &str| parse_named(text, parse_values))]
    pub set: Vec<(String, Vec<f64>)>,
    /// Gives a sampler a picture, or noise, checker, black or white; add :nearest, :linear, :clamp, :mirror or :srgb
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
            source.texture(ty)?.map(|it| program.set_texture(name, &it, sampler)).transpose()?;
        }
        Ok(())
    }
}

pub fn parse_finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "expected a number".into())
}

pub fn parse_positive(text: &str) -> Result<f64, String> {
    parse_finite(text).ok().filter(|&value| value > 0.0).ok_or_else(|| "expected a number above 0".into())
}

/// Splits `NAME=VALUE`, and reads the value with `parse`.
pub fn parse_named<T>(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.trim().into(), parse(value)?))
}

/// Reads numbers with commas or spaces between them. `true` is 1 and `false` is 0. They may be written as
/// `debug` prints them, inside `vec3(` and `)`.
pub fn parse_values(text: &str) -> Result<Vec<f64>, String> {
    let is_type =
        |name: &str| name.chars().all(char::is_alphanumeric) && (name.contains("vec") || name.contains("mat"));
    let text = text.split_once('(').filter(|(name, _)| is_type(name.trim())).map_or(text, |(_, values)| values);
    let words = text.split([',', ' ', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let number = |word| match word {
        "true" => Ok(1.0),
        "false" => Ok(0.0),
        _ => str::parse(word).map_err(|_| format!("`{word}` is not a number")),
    };
    words.map(number).collect()
}
