//! Gives each sampler of a pass what it reads.

use std::collections::BTreeMap;

use glisk::sema::OpaqueUniform;
use glisk::{Error, Input, Pass, Result, Sampler};
use rayon::prelude::*;

use super::Source;
use crate::cli::texture::Pattern;
use crate::cli::values::samplers;

/// A sampler that has no source is left unbound: only generating the code tells whether it is ever read.
pub fn bind(pass: &mut Pass, sources: &BTreeMap<String, (Source, Sampler)>, fallback: Option<Pattern>) -> Result<()> {
    let all: Vec<OpaqueUniform> = samplers(&pass.program).cloned().collect();
    if let Some(name) = sources.keys().find(|&name| all.iter().all(|sampler| sampler.name != *name)) {
        return Err(Error::unknown("sampler", name, all.iter().map(|sampler| &sampler.name)));
    }
    let mut wanted = Vec::new();
    for OpaqueUniform { name, opaque, uniform, .. } in all {
        let Some(ty) = opaque.texture() else { continue };
        let (source, sampler) = sources.get(&name).cloned().unzip();
        let (sampler, is_used) =
            (sampler.unwrap_or_default(), pass.program.interface().uniforms[uniform as usize].used);
        match source {
            Some(Source::Pass { index, depth }) => pass.inputs.push(Input { name, pass: index, depth, sampler }),
            Some(file @ Source::File(..)) => wanted.push((name, file, ty, sampler)),
            _ if !is_used => {}
            Some(pattern @ Source::Pattern(_)) => wanted.push((name, pattern, ty, sampler)),
            _ if let Some(pattern) = fallback => wanted.push((name, Source::Pattern(pattern), ty, sampler)),
            Some(Source::Missing(what)) => {
                let advice = format!("give it one with --texture {name}=PATH, or use --missing-textures noise");
                return Err(Error::Invalid(format!("`{name}` reads {what}, which the export does not hold; {advice}")));
            }
            None => {}
        }
    }
    let load = |(_, source, ty, _): &(_, Source, _, _)| source.texture(*ty);
    let files = wanted.iter().filter(|(_, source, ..)| matches!(source, Source::File(..))).count();
    let textures: Vec<_> =
        if files > 1 { wanted.par_iter().map(load).collect() } else { wanted.iter().map(load).collect() };
    for ((name, .., sampler), texture) in wanted.iter().zip(textures) {
        texture?.map(|texture| pass.program.set_texture(name, &texture, *sampler)).transpose()?;
    }
    Ok(())
}
