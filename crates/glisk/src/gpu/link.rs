//! Gives a program to the driver as SPIR-V.

use std::ptr::null;

use glisk_sema::{Opaque, Scalar, Storage, Type};

use super::fault;
use super::gl::{self, Gl};
use crate::spirv::{self, Environment, Module, Options};
use crate::{Error, Program, Report, Result, Shader, Stage};

/// A vertex shader for one triangle that covers the screen. As in the engine, each input runs from 0 to 1 across it.
fn screen_shader(fragment: &glisk_sema::Module) -> Result<Shader> {
    let (mut outputs, mut writes) = (String::new(), String::new());
    for input in fragment
        .variables
        .items()
        .iter()
        .filter(|it| it.storage == Storage::Input && it.builtin.is_none() && it.is_used())
    {
        let Some(at) = input.qualifiers.layout.location.filter(|_| input.ty == Type::vector(Scalar::Float, 2)) else {
            return Err(fault(format_args!("the input `{}` needs a vertex shader", input.name)));
        };
        outputs += &format!("layout(location = {at}) out vec2 v{at};");
        writes += &format!("v{at} = uv;");
    }
    let body = "vec2 uv = 2 * vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(2 * uv - 1, 0, 1);";
    Ok(Shader::new("screen.vert", format!("#version 450\n{outputs} void main() {{ {body} {writes} }}")))
}

/// The SPIR-V of each stage, with the bindings that the program's textures and buffers have.
fn modules(program: &Program) -> Result<Vec<Module>> {
    let (mut linked, options) = (program.interface().clone(), Options::from(Environment::OpenGl));
    if let Some(other) = linked.opaques.iter().find(|it| !matches!(it.opaque, Opaque::Sampler(_))) {
        return Err(fault(format_args!("`{}` is a `{}`", other.name, other.opaque)));
    }
    glisk_spirv::assign_locations(&mut linked);
    let mut modules = Vec::new();
    if let Some(first) = linked.stages.first().filter(|first| first.module.stage != Stage::Vertex) {
        modules = spirv::compile(&[screen_shader(&first.module)?], &options)?.modules;
    }
    for module in linked.stages.iter_mut().map(|stage| &mut stage.module) {
        for id in module.variables.ids() {
            let variable = &mut module.variables[id];
            let (layout, index) = (&mut variable.qualifiers.layout, variable.resource);
            if layout.packing.is_some() {
                layout.binding = Some(program.program.block_binding(&linked.blocks[index as usize].name)?);
                layout.push_constant = false;
            } else if variable.storage == Storage::Uniform && linked.types.innermost(variable.ty).opaque().is_some() {
                layout.binding = linked.opaques.iter().position(|it| it.uniform == index).map(|unit| unit as u32);
            }
        }
        let sources = &program.warnings().sources;
        let words = glisk_spirv::emit(module, sources, &options.output);
        let words = words.map_err(|diagnostics| Error::Shader(Report { sources: sources.clone(), diagnostics }))?;
        modules.push(Module { stage: module.stage, words });
    }
    Ok(modules)
}

/// Gives the driver's name for the linked program.
pub fn link(gl: &Gl, program: &Program) -> Result<u32> {
    let modules = modules(program)?;
    let (mut linked, mut log, mut length) = (0, [0; 4096], 0);
    // SAFETY: each pointer comes with the size of what it points to.
    let name = unsafe {
        let name = (gl.CreateProgram)();
        for Module { stage, words } in &modules {
            let shader = (gl.CreateShader)(match stage {
                Stage::Vertex => gl::VERTEX_SHADER,
                Stage::TessControl => gl::TESS_CONTROL_SHADER,
                Stage::TessEvaluation => gl::TESS_EVALUATION_SHADER,
                Stage::Geometry => gl::GEOMETRY_SHADER,
                _ => gl::FRAGMENT_SHADER,
            });
            (gl.ShaderBinary)(1, &shader, gl::SHADER_BINARY_FORMAT_SPIR_V, words.as_ptr(), 4 * words.len() as i32);
            if (gl.GetError)() != 0 {
                return Err(fault("the driver does not take SPIR-V (GL_ARB_gl_spirv)"));
            }
            (gl.SpecializeShaderARB)(shader, c"main".as_ptr(), 0, null(), null());
            (gl.AttachShader)(name, shader);
        }
        (gl.LinkProgram)(name);
        (gl.GetProgramiv)(name, gl::LINK_STATUS, &mut linked);
        (gl.GetProgramInfoLog)(name, log.len() as i32, &mut length, log.as_mut_ptr());
        name
    };
    if linked == 0 {
        return Err(fault(format_args!(
            "the driver does not link it: {}",
            String::from_utf8_lossy(log.get(..length as usize).unwrap_or_default()).trim()
        )));
    }
    Ok(name)
}
