//! GLSL without a GPU: check, link and run shaders.
//!
//! Rendering a shader to pixels:
//!
//! ```
//! # #[cfg(feature = "engine")] {
//! use glisk::{Clock, Device, Pass, Program, Scene, Shader};
//!
//! let text = "uniform float red; void mainImage(out vec4 c, vec2 p) { c = vec4(red, 0, 0, 1); }";
//! let mut program = Program::link(&[Shader::new("red.glsl", text)])?;
//! program.set_uniform("red", &[1.0])?;
//! let mut scene = Scene::new(vec![Pass::new(program, [640, 360])])?;
//! let pixels = scene.render(&mut Device::new(Default::default())?, Clock::at(0.0))?.read_rgba8();
//! assert_eq!(pixels[..4], [255, 0, 0, 255]);
//! # }
//! # Ok::<(), glisk::Error>(())
//! ```
//!
//! [`Program`] also draws triangles and dispatches compute work. Checking a shader:
//!
//! ```
//! let shader = glisk::Shader::new("tint.frag", "#version 330\nout vec4 color;\nvoid main() { color = tint; }");
//! let report = glisk::check(&shader);
//! assert_eq!(report.messages().next().unwrap().line, 3);
//! ```
//!
//! With `default-features = false` the crate only checks, links and makes [SPIR-V](spirv). The `engine` feature adds running, and `cli`,
//! the default, adds the binary.

mod compile;
#[cfg(feature = "engine")]
pub mod debug;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "engine")]
mod program;
mod report;
#[cfg(feature = "engine")]
mod scene;
#[cfg(feature = "engine")]
pub mod script;
pub mod spirv;

pub use compile::{
    Checked, Compilation, Fixed, Settings, Shader, ShadertoyChannel, ShadertoyOutput, ShadertoyPass, check, fix,
    is_unit_test, reflect, stage_of_path,
};
pub use error::{Error, Resource, Result};
pub use glisk_lint as lint;
pub use glisk_lint::{Level, Levels};
pub use glisk_reflect as reflection;
pub use glisk_sema as sema;
pub use glisk_sema::LinkOptions;
pub use glisk_syntax as syntax;
pub use glisk_syntax::{Profile, Rule, Severity, Stage, Target, Version};
#[cfg(feature = "gpu")]
pub use gpu::Gpu;
pub use report::{Message, Report, rules};
#[cfg(feature = "engine")]
pub use {
    glisk_engine as engine,
    glisk_engine::{
        Attribute, Backend, Buffer, BufferRange, Device, DeviceOptions, DrawState, Filter, Format, Framebuffer,
        Sampler, Surface, Texture, TextureKind, Topology, Vertices, Wrap,
    },
    program::Program,
    scene::{Camera, Clock, Input, Mesh, Orbit, Pass, Role, Scene},
};
