//! A program's interface as plain data.

use glisk_sema::{Module, Program, Storage};
use glisk_syntax::Stage;

use crate::Block;

/// Everything that a host binds to a program.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Reflection {
    /// The stages by their file suffixes, in pipeline order.
    pub stages: Vec<&'static str>,
    /// Whether the shaders were read as Vulkan GLSL.
    pub vulkan: bool,
    /// The size of a compute shader's workgroup.
    pub workgroup_size: Option<[u32; 3]>,
    /// The inputs of the first stage.
    pub inputs: Vec<Port>,
    /// The outputs of the last stage.
    pub outputs: Vec<Port>,
    /// The uniforms outside blocks, other than samplers.
    pub uniforms: Vec<Uniform>,
    /// The samplers, images and atomic counters: one for each array element, or in Vulkan for each binding.
    pub samplers: Vec<Sampler>,
    /// The uniform, buffer and push constant blocks.
    pub blocks: Vec<Block>,
}

/// An input or an output.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Port {
    /// Its name.
    pub name: String,
    /// Its type, as GLSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// The location that the shader gives. Without one, the driver chooses.
    pub location: Option<u32>,
    /// The component that the shader gives.
    pub component: Option<u32>,
}

/// A uniform outside any block.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Uniform {
    /// Its name.
    pub name: String,
    /// Its type, as GLSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// The location that the shader gives. Without one, the driver chooses.
    pub location: Option<u32>,
    /// Whether any code names it. Drivers drop those that none does.
    pub used: bool,
}

/// A sampler, an image, an atomic counter or another of Vulkan's descriptors.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Sampler {
    /// Its full path, such as `materials[1].albedo`.
    pub name: String,
    /// Its type, as GLSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// The descriptor set that the shader gives.
    pub set: Option<u16>,
    /// The binding that the shader gives.
    pub binding: Option<u32>,
    /// An image's format.
    pub format: Option<&'static str>,
    /// An atomic counter's byte offset.
    pub offset: Option<u32>,
    /// Whether any code names it.
    pub used: bool,
}

impl Reflection {
    /// The interface of `program`.
    pub fn of(program: &Program) -> Reflection {
        let (types, modules) = (&program.types, || program.stages.iter().map(|stage| &stage.module));
        let mut declarations = vec![Default::default(); program.uniforms.len()];
        for variable in modules().flat_map(|module| module.variables.items()) {
            let uniform = program.uniforms.get(variable.resource as usize);
            if variable.storage == Storage::Uniform && uniform.is_some_and(|uniform| uniform.name == variable.name) {
                declarations[variable.resource as usize] = variable.qualifiers.layout;
            }
        }
        let (handles, values): (Vec<_>, Vec<_>) =
            program.uniforms.iter().zip(declarations).partition(|(it, _)| types.innermost(it.ty).opaque().is_some());
        let uniforms = values.into_iter().map(|(uniform, layout): (_, glisk_sema::LayoutQualifiers)| Uniform {
            name: uniform.name.clone(),
            ty: types.display(uniform.ty).to_string(),
            location: layout.location,
            used: uniform.used,
        });
        // OpenGL gives each element of an array a binding, and Vulkan gives the whole array one.
        let is_vulkan = modules().any(|module| module.vulkan);
        let is_whole =
            |uniform: u32| is_vulkan && types.innermost(program.uniforms[uniform as usize].ty).opaque().is_some();
        let elements = program.opaques.iter().filter(|opaque| !is_whole(opaque.uniform)).map(|opaque| Sampler {
            name: opaque.name.clone(),
            ty: opaque.opaque.to_string(),
            set: opaque.set,
            binding: opaque.binding,
            format: opaque.format.map(|format| format.name()),
            offset: (opaque.opaque == glisk_sema::Opaque::AtomicCounter).then_some(opaque.offset),
            used: program.uniforms[opaque.uniform as usize].used,
        });
        let descriptors = handles.into_iter().filter(|_| is_vulkan).map(|(it, layout)| Sampler {
            name: it.name.clone(),
            ty: types.display(it.ty).to_string(),
            set: layout.set,
            binding: layout.binding,
            format: layout.format.map(|format| format.name()),
            offset: None,
            used: it.used,
        });
        Reflection {
            stages: modules().map(|module| Stage::suffix(module.stage)).collect(),
            vulkan: is_vulkan,
            workgroup_size: modules().find_map(|module| module.layout.local_size),
            inputs: ports(modules().next(), Storage::Input),
            outputs: ports(modules().next_back(), Storage::Output),
            uniforms: uniforms.collect(),
            samplers: elements.chain(descriptors).collect(),
            blocks: program.blocks.iter().map(|block| Block::of(types, block)).collect(),
        }
    }
}

fn ports(module: Option<&Module>, storage: Storage) -> Vec<Port> {
    let Some(module) = module else { return Vec::new() };
    let port = |variable: &glisk_sema::Variable| Port {
        name: module.types.as_block(variable.ty).map_or(&variable.name, |block| &block.name).clone(),
        ty: module.types.display(variable.ty).to_string(),
        location: variable.qualifiers.layout.location,
        component: variable.qualifiers.layout.component,
    };
    let all = module.variables.items().iter().filter(|variable| variable.storage == storage).map(port);
    all.filter(|port| !port.name.starts_with("gl_") || matches!(&*port.name, "gl_FragColor" | "gl_FragData")).collect()
}
