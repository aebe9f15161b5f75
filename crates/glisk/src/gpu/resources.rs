//! Copies uniforms, textures, buffers and pictures between the engine's memory and the driver's.

use glisk_engine::{AttributeFormat, Filter, Format, Sampler, Surface, Texture, TextureKind, Vertices, Wrap};
use glisk_sema::{Scalar, Type};

use super::fault;
use super::gl::{self, Gl};
use crate::{Error, Program, Resource, Result};

/// What one draw has made in the driver, which is deleted with this.
pub struct Objects<'a> {
    gl: &'a Gl,
    textures: Vec<u32>,
    buffers: Vec<u32>,
    vertex_array: u32,
}

/// The driver's format for storing `format`, that of the floats that are copied, and how many of them a texel has.
fn formats(format: Format) -> (u32, u32, usize) {
    match format {
        _ if format.is_depth() => (gl::DEPTH_COMPONENT32F, gl::DEPTH_COMPONENT, 1),
        Format::R8 | Format::Rg8 | Format::Rgb8 | Format::Rgba8 => (gl::RGBA8, gl::RGBA, 4),
        Format::Rgba16F => (gl::RGBA16F, gl::RGBA, 4),
        _ => (gl::RGBA32F, gl::RGBA, 4),
    }
}

impl<'a> Objects<'a> {
    pub fn new(gl: &'a Gl) -> Self {
        let mut vertex_array = 0;
        // SAFETY: there is room for one name.
        unsafe {
            (gl.CreateVertexArrays)(1, &mut vertex_array);
            (gl.BindVertexArray)(vertex_array);
        }
        Objects { gl, textures: Vec::new(), buffers: Vec::new(), vertex_array }
    }

    fn buffer(&mut self, bytes: &[u8]) -> u32 {
        let name = self.buffers.push_mut(0);
        // SAFETY: there is room for one name, and the bytes come with their size.
        unsafe {
            (self.gl.CreateBuffers)(1, name);
            (self.gl.NamedBufferData)(*name, bytes.len() as isize, bytes.as_ptr(), gl::STATIC_DRAW);
        }
        *name
    }

    /// A texture with these levels, each a size and its floats.
    fn texture(&mut self, target: u32, format: Format, levels: &[([u32; 3], Vec<f32>)]) -> u32 {
        let (gl, name, (stored, copied, channels)) = (self.gl, self.textures.push_mut(0), formats(format));
        let ([width, height, depth], count) = (levels[0].0, levels.len() as u32);
        assert!(
            levels
                .iter()
                .all(|(size, floats)| floats.len() == size.iter().fold(channels, |all, &side| all * side as usize))
        );
        // SAFETY: there is room for one name, and each level has as many floats as its size says.
        unsafe {
            (gl.CreateTextures)(target, 1, name);
            match target {
                gl::TEXTURE_2D | gl::TEXTURE_CUBE_MAP => (gl.TextureStorage2D)(*name, count, stored, width, height),
                _ => (gl.TextureStorage3D)(*name, count, stored, width, height, depth),
            }
            for (level, &([width, height, depth], ref floats)) in (0..).zip(levels) {
                match target {
                    gl::TEXTURE_2D => {
                        (gl.TextureSubImage2D)(*name, level, 0, 0, width, height, copied, gl::FLOAT, floats.as_ptr())
                    }
                    _ => (gl.TextureSubImage3D)(
                        *name,
                        level,
                        0,
                        0,
                        0,
                        width,
                        height,
                        depth,
                        copied,
                        gl::FLOAT,
                        floats.as_ptr(),
                    ),
                }
            }
        }
        *name
    }

    /// Attaches a copy of `surface` to the framebuffer, or nothing. Gives the copy's name.
    pub fn attach(&mut self, point: u32, surface: Option<&Surface>) -> u32 {
        let name = surface.map_or(0, |surface| {
            let ([width, height], format) = (surface.size(), surface.format());
            let floats = surface.read_rgba32f().into_iter().step_by(4 / formats(format).2).collect();
            self.texture(gl::TEXTURE_2D, format, &[([width, height, 1], floats)])
        });
        // SAFETY: the call takes only numbers.
        unsafe { (self.gl.FramebufferTexture)(gl::FRAMEBUFFER, point, name, 0) };
        name
    }

    /// Gives the number of indices.
    pub fn bind_vertices(&mut self, vertices: &Vertices) -> i32 {
        let (gl, indices) = (self.gl, vertices.indices.unwrap_or_default());
        for attribute in vertices.attributes {
            let AttributeFormat::Packed(format) = attribute.format else { continue };
            let (buffer, size) = (self.buffer(&attribute.buffer.to_bytes()), format.channels() as i32);
            // SAFETY: with a buffer bound, the last argument is an offset in it.
            unsafe {
                (gl.BindBuffer)(gl::ARRAY_BUFFER, buffer);
                (gl.EnableVertexAttribArray)(attribute.location);
                (gl.VertexAttribPointer)(
                    attribute.location,
                    size,
                    gl::FLOAT,
                    0,
                    attribute.stride,
                    attribute.offset as usize,
                );
            }
        }
        let buffer = self.buffer(&indices.iter().flat_map(|index| index.to_ne_bytes()).collect::<Vec<_>>());
        // SAFETY: the call takes only numbers.
        unsafe { (gl.BindBuffer)(gl::ELEMENT_ARRAY_BUFFER, buffer) };
        indices.len() as i32
    }

    pub fn bind_resources(&mut self, program: &Program) -> Result<()> {
        let (bindings, interface) = (&program.bindings, program.interface());
        for (unit, sampler) in (0..).zip(&interface.opaques) {
            let shadow = sampler.opaque.texture().is_some_and(|texture| texture.shadow);
            if let Some((texture, state)) = bindings.textures.get(&unit) {
                self.bind_texture(unit, texture, state, shadow)?;
            } else if interface.uniforms[sampler.uniform as usize].used {
                let all = interface.opaques.iter().map(|it| it.name.clone()).collect();
                return Err(Error::Unbound { kind: Resource::Sampler, name: sampler.name.clone(), all });
            }
        }
        for block in interface.blocks.iter().filter(|block| block.used) {
            let (target, table) = if block.storage {
                (gl::SHADER_STORAGE_BUFFER, &bindings.storage_buffers)
            } else {
                (gl::UNIFORM_BUFFER, &bindings.uniform_buffers)
            };
            let first = program.program.block_binding(&block.name)?;
            for binding in first..first + block.dimensions.iter().product::<u32>() {
                let all = || interface.blocks.iter().map(|it| it.name.clone()).collect();
                let range = table.get(&binding).ok_or_else(|| Error::Unbound {
                    kind: Resource::Block,
                    name: block.name.clone(),
                    all: all(),
                })?;
                let buffer = self.buffer(range.buffer.to_bytes().get(range.offset..).unwrap_or_default());
                // SAFETY: the call takes only numbers.
                unsafe { (self.gl.BindBufferBase)(target, binding, buffer) };
            }
        }
        Ok(())
    }

    fn bind_texture(&mut self, unit: u32, texture: &Texture, sampler: &Sampler, shadow: bool) -> Result<()> {
        let format = texture.format();
        let target = match texture.kind() {
            _ if format.is_integer() => return Err(fault("it has an integer texture")),
            TextureKind::D2 => gl::TEXTURE_2D,
            TextureKind::D3 => gl::TEXTURE_3D,
            TextureKind::Cube => gl::TEXTURE_CUBE_MAP,
            TextureKind::D2Array => gl::TEXTURE_2D_ARRAY,
            other => return Err(fault(format_args!("it has a texture of the kind {other:?}"))),
        };
        let level = |level| {
            let words = texture.read_words(level)?;
            let floats =
                words.chunks(format.words()).flat_map(|texel| format.decode(texel).into_iter().take(formats(format).2));
            Ok((texture.size(level), floats.map(|value| value as f32).collect()))
        };
        let name = self.texture(target, format, &(0..texture.levels()).map(level).collect::<Result<Vec<_>>>()?);
        // OpenGL numbers the filters so that linear within a level adds 1, and linear between levels adds 2.
        let linear = |filter| u32::from(filter == Filter::Linear);
        let min =
            sampler.mip.map_or(gl::NEAREST, |mip| gl::NEAREST_MIPMAP_NEAREST + 2 * linear(mip)) + linear(sampler.min);
        let [s, t, r] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => gl::REPEAT,
            Wrap::MirroredRepeat => gl::MIRRORED_REPEAT,
            Wrap::ClampToEdge => gl::CLAMP_TO_EDGE,
            Wrap::ClampToBorder => gl::CLAMP_TO_BORDER,
            Wrap::MirrorClampToEdge => gl::MIRROR_CLAMP_TO_EDGE,
        });
        let parameters = [
            (gl::TEXTURE_MIN_FILTER, min),
            (gl::TEXTURE_MAG_FILTER, gl::NEAREST + linear(sampler.mag)),
            (gl::TEXTURE_WRAP_S, s),
            (gl::TEXTURE_WRAP_T, t),
            (gl::TEXTURE_WRAP_R, r),
            (gl::TEXTURE_COMPARE_MODE, if shadow { gl::COMPARE_REF_TO_TEXTURE } else { 0 }),
        ];
        // SAFETY: the calls take only numbers.
        unsafe {
            parameters.into_iter().for_each(|(key, value)| (self.gl.TextureParameteri)(name, key, value));
            (self.gl.BindTextureUnit)(unit, name);
        }
        Ok(())
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        // SAFETY: each list of names comes with its length.
        unsafe {
            (self.gl.DeleteTextures)(self.textures.len() as i32, self.textures.as_ptr());
            (self.gl.DeleteBuffers)(self.buffers.len() as i32, self.buffers.as_ptr());
            (self.gl.DeleteVertexArrays)(1, &self.vertex_array);
        }
    }
}

/// Copies the driver's texture `name` into the surface that it was made from.
pub fn read_back(gl: &Gl, name: u32, surface: &Surface) -> Result<()> {
    let ([width, height], (_, copied, channels)) = (surface.size(), formats(surface.format()));
    let mut floats = vec![0f32; width as usize * height as usize * channels];
    let bytes = i32::try_from(4 * floats.len()).map_err(|_| fault("the picture is too large"))?;
    // SAFETY: the driver is told how much room there is.
    unsafe { (gl.GetTextureImage)(name, 0, copied, gl::FLOAT, bytes, floats.as_mut_ptr()) };
    let texture = Texture::new(TextureKind::D2, surface.format(), [width, height, 1], 1)?;
    texture.fill(0, |[x, y, _]| {
        std::array::from_fn(|channel| floats[(y * width + x) as usize * channels + channel % channels].into())
    })?;
    Ok(surface.copy_from(&texture, 0)?)
}

/// Sets the uniforms outside blocks, a location at a time.
pub fn set_uniforms(gl: &Gl, program: &Program) -> Result<()> {
    let types = &program.interface().types;
    for uniform in program.interface().uniforms.iter().filter(|it| it.used && types.innermost(it.ty).opaque().is_none())
    {
        let start = program.program.uniform(&uniform.name).map_or(0, |place| place.offset as usize / 4);
        let (mut words, mut leaves) = (&program.program.uniform_words()[start..], Vec::new());
        types.for_each_leaf(uniform.ty, &mut |leaf| leaves.extend(leaf.numeric().or(Type::INT.numeric())));
        for (location, shape) in (uniform.location..).zip(leaves) {
            let own = words.split_off(..shape.count() * shape.scalar.bytes() as usize / 4).unwrap_or_default();
            let kind = match shape.scalar {
                Scalar::Float => "f",
                Scalar::Double => "d",
                Scalar::Uint => "ui",
                _ => "i",
            };
            let size = if shape.is_matrix() && shape.columns != shape.rows {
                format!("{}x", shape.columns)
            } else {
                String::new()
            };
            let name = format!("glUniform{}{size}{}{kind}v", if shape.is_matrix() { "Matrix" } else { "" }, shape.rows);
            // Room for a `dmat4`, aligned for one.
            let mut value = [0u64; 16];
            own.iter().enumerate().for_each(|(at, &word)| value[at / 2] |= u64::from(word) << (32 * (at % 2)));
            // SAFETY: these are the signatures of the two families, and `value` is as large as any of them reads.
            unsafe {
                if shape.is_matrix() {
                    gl.named::<unsafe extern "system" fn(u32, i32, u8, *const u64)>(&name).map_err(fault)?(
                        location,
                        1,
                        0,
                        value.as_ptr(),
                    );
                } else {
                    gl.named::<unsafe extern "system" fn(u32, i32, *const u64)>(&name).map_err(fault)?(
                        location,
                        1,
                        value.as_ptr(),
                    );
                }
                // It is an error to set what the driver has optimised away.
                (gl.GetError)();
            }
        }
    }
    Ok(())
}
