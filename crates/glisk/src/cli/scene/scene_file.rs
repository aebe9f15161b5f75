//! Scenes in TOML.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glisk::{Camera, Error, Format, Result, Shader};
use serde::Deserialize;

use super::plan::{PassPlan, Source};
use super::{mesh_file, parse_color, parse_size};
use crate::cli::config::Strings;
use crate::cli::inputs::read_text;
use crate::cli::values::parse_values;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneTable {
    pass: Vec<PassTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PassTable {
    name: String,
    shaders: Strings,
    size: Option<String>,
    format: Option<String>,
    background: Option<toml::Value>,
    mesh: Option<PathBuf>,
    eye: Option<[f32; 3]>,
    look_at: Option<[f32; 3]>,
    bind: BTreeMap<String, String>,
    set: BTreeMap<String, toml::Value>,
    textures: BTreeMap<String, String>,
}

pub fn read(path: &Path) -> Result<Vec<PassPlan>> {
    let scene: SceneTable = toml::from_str(&read_text(path)?).map_err(|error| Error::file(path, error))?;
    let names: Vec<&str> = scene.pass.iter().map(|pass| &*pass.name).collect();
    let plan = |(index, pass): (usize, &PassTable)| {
        let plan = match names[..index].contains(&names[index]) && !pass.name.is_empty() {
            true => Err(Error::Invalid(format!("an earlier pass is also named `{}`", pass.name))),
            false => pass.plan(&names, path.parent().unwrap_or(Path::new(""))),
        };
        plan.map_err(|error| Error::file(path, format!("pass {}: {error}", index + 1)))
    };
    let mut plans: Vec<PassPlan> = scene.pass.iter().enumerate().map(plan).collect::<Result<_>>()?;
    let buffers = plans.iter_mut().rev().skip(1);
    buffers.flat_map(|plan| &mut plan.shaders).for_each(|shader| shader.settings.keeps_alpha = true);
    Ok(plans)
}

impl PassTable {
    fn plan(&self, names: &[&str], folder: &Path) -> Result<PassPlan> {
        let shaders: Vec<_> = self.shaders.iter().map(|path| Shader::read(folder.join(path))).collect::<Result<_>>()?;
        if shaders.is_empty() {
            return Err(Error::Invalid("`shaders` must name a file".into()));
        }
        let format = |name: &String| {
            Format::from_name(name).ok_or_else(|| format!("`{name}` is not a format such as rgba8, rgba16f or r32f"))
        };
        let uniforms = self.set.iter().map(|(name, value)| Ok((name.clone(), parse_values(&value.to_string())?)));
        let roles = self.bind.iter().map(|(name, role)| Ok((name.clone(), role.parse()?)));
        let textures = self.textures.iter().map(|(name, text)| (name.clone(), Source::parse(text, names, folder)));
        let background = self.background.as_ref().map(|value| parse_color(&value.to_string()));
        Ok(PassPlan {
            shaders,
            size: self.size.as_deref().map(parse_size).transpose().map_err(Error::Invalid)?,
            format: self.format.as_ref().map(format).transpose().map_err(Error::Invalid)?,
            background: background.transpose().map_err(Error::Invalid)?,
            mesh: self.mesh.as_ref().map(|name| mesh_file::read(name, folder)).transpose()?,
            camera: Camera { eye: self.eye, target: self.look_at },
            cube: false,
            roles: roles.collect::<Result<_, String>>().map_err(Error::Invalid)?,
            uniforms: uniforms.collect::<Result<_, String>>().map_err(Error::Invalid)?,
            textures: textures.collect(),
        })
    }
}
