//! Draws on the system's OpenGL driver. The driver gets glisk's SPIR-V, so it runs whatever glisk reads.

#![expect(unsafe_code, reason = "calling the driver")]

mod gl;
mod link;
mod resources;

use std::ffi::CStr;
use std::time::{Duration, Instant};

use glisk_engine::{Framebuffer, Topology, Vertices};

use self::gl::{Context, Gl};
use self::resources::Objects;
use crate::{Error, Program, Result};

/// A headless OpenGL context, for [`Scene::render_on_gpu`](crate::Scene::render_on_gpu).
///
/// Making it and drawing with it replace the thread's current EGL context.
pub struct Gpu {
    context: Context,
    gl: Gl,
    renderer: String,
    /// Each program so far with the driver's name for it. The clone keeps its address from being used again.
    programs: Vec<(Program, u32)>,
    /// The time that the driver has spent linking programs.
    pub link_time: Duration,
    /// The time that it has spent drawing, which leaves out copying textures and pictures.
    pub draw_time: Duration,
}

fn fault(message: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the GPU back end cannot draw this: {message}"))
}

impl Gpu {
    /// Loads the driver, or says why there is none.
    pub fn new() -> Result<Gpu> {
        let opened = Context::new().and_then(|context| Ok((context.functions()?, context)));
        let (gl, context) = opened.map_err(|why| {
            Error::Invalid(format!("there is no OpenGL driver: {why}; the other back ends need none"))
        })?;
        let mut framebuffer = 0;
        // SAFETY: there is room for one name, and the renderer's is either null or a string.
        let renderer = unsafe {
            (gl.CreateFramebuffers)(1, &mut framebuffer);
            (gl.BindFramebuffer)(gl::FRAMEBUFFER, framebuffer);
            (gl.Enable)(gl::TEXTURE_CUBE_MAP_SEAMLESS);
            (gl.Enable)(gl::PROGRAM_POINT_SIZE);
            let name = (gl.GetString)(gl::RENDERER);
            if name.is_null() { "unnamed".into() } else { CStr::from_ptr(name).to_string_lossy().into() }
        };
        Ok(Gpu { context, gl, renderer, programs: Vec::new(), link_time: Duration::ZERO, draw_time: Duration::ZERO })
    }

    /// What the driver calls the device.
    pub fn renderer(&self) -> &str {
        &self.renderer
    }

    /// Whether the driver runs on the CPU, as llvmpipe does.
    pub fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| self.renderer.contains(name))
    }

    fn linked(&mut self, program: &Program) -> Result<u32> {
        if let Some(&(_, name)) =
            self.programs.iter().find(|(known, _)| std::ptr::eq(known.interface(), program.interface()))
        {
            return Ok(name);
        }
        let started = Instant::now();
        let name = link::link(&self.gl, program)?;
        self.link_time += started.elapsed();
        Ok(self.programs.push_mut((program.clone(), name)).1)
    }

    /// One draw of a scene: of indexed vertices with a depth test, or else of the whole screen.
    pub(crate) fn draw(&mut self, program: &Program, vertices: Option<&Vertices>, target: &Framebuffer) -> Result<()> {
        self.context.make_current().map_err(fault)?;
        let (name, gl) = (self.linked(program)?, &self.gl);
        let Some(color) = target.colors.first().and_then(Option::as_ref) else { return Ok(()) };
        let mut objects = Objects::new(gl);
        // SAFETY: the call takes only a number.
        unsafe { (gl.UseProgram)(name) };
        resources::set_uniforms(gl, program)?;
        objects.bind_resources(program)?;
        let screen = Vertices::indexed(Topology::Triangles, &[0, 1, 2], &[]);
        let drawn = vertices.unwrap_or(&screen);
        let count = objects.bind_vertices(drawn);
        let surfaces = [(gl::COLOR_ATTACHMENT0, Some(color)), (gl::DEPTH_ATTACHMENT, target.depth.as_ref())];
        let names = surfaces.map(|(point, surface)| objects.attach(point, surface));
        let [width, height] = color.size();
        // SAFETY: these calls take only numbers, and the indices are in a buffer that holds `count` of them.
        unsafe {
            (gl.Viewport)(0, 0, width, height);
            (gl.FrontFace)(if program.is_vulkan() { gl::CW } else { gl::CCW });
            (if vertices.is_some() { gl.Enable } else { gl.Disable })(gl::DEPTH_TEST);
            (gl.Clear)(gl::DEPTH_BUFFER_BIT);
            let mode = match drawn.topology {
                Topology::Points => gl::POINTS,
                Topology::Patches(size) => {
                    (gl.PatchParameteri)(gl::PATCH_VERTICES, size);
                    gl::PATCHES
                }
                _ => gl::TRIANGLES,
            };
            (gl.Finish)();
            let started = Instant::now();
            (gl.DrawElements)(mode, count, gl::UNSIGNED_INT, 0);
            (gl.Finish)();
            self.draw_time += started.elapsed();
            if let error @ 1.. = (gl.GetError)() {
                return Err(fault(format_args!("the driver reports error {error:#06x}")));
            }
        }
        surfaces
            .into_iter()
            .zip(names)
            .try_for_each(|((_, surface), name)| surface.map_or(Ok(()), |it| resources::read_back(gl, name, it)))
    }
}
