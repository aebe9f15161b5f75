//! Finding what is bound to each block, sampler, image and counter of a program, and checking that it fits.

use std::borrow::Cow;

use glisk_ir::Binding;
use glisk_sema::{Block, Dimension, Opaque, OpaqueUniform, Parts, Scalar, TextureType, Type};

use super::Pass;
use crate::codegen::slots::{self, constant, descriptor};
use crate::codegen::texture::{OpaqueKey, Sampling};
use crate::{
    Bindings, BufferRange, Device, Encoding, Error, Filter, Format, Framebuffer, Image, Program, Result, Sampler,
    Texture, TextureKind, Viewport, Wrap,
};

/// What is wrong with a binding, as the end of a sentence.
type Found<T> = Result<T, String>;

impl<'a> Pass<'a> {
    pub fn new(device: &'a Device, program: &'a Program, bindings: &'a Bindings) -> Result<Self> {
        let linked = program.linked();
        program.instruments().probe.iter().for_each(|probe| probe.begin_pass());
        let mut pass = Self {
            device,
            program,
            uniforms: Cow::Borrowed(&program.uniforms),
            constants: vec![0; descriptor::start(linked.opaques.len()) as usize],
            buffers: vec![Binding::Read(&[]); slots::FIRST_OPAQUE as usize],
            opaques: Vec::new(),
            problems: Vec::new(),
            images: Vec::new(),
        };
        for (index, (opaque, unit)) in linked.opaques.iter().zip(program.units()).enumerate() {
            let (key, buffer) = pass.find_opaque(index, opaque, unit, bindings).unwrap_or_else(|problem| {
                let ty = linked.types.display(Type::from_opaque(opaque.opaque));
                pass.problems.push((index, format!("the {ty} `{}` {problem}", opaque.name)));
                (OpaqueKey::Unbound, Binding::Read(&[]))
            });
            pass.opaques.push(key);
            pass.buffers.push(buffer);
        }
        for (block, &first) in linked.blocks.iter().zip(&program.block_bindings) {
            for element in 0..slots::elements(block) {
                let found = if block.used {
                    find_block(block, first.saturating_add(element), bindings)
                } else {
                    Ok(Binding::Read(&[]))
                };
                pass.buffers.push(found.map_err(|problem| {
                    let kind = if block.storage { "storage" } else { "uniform" };
                    let element = if block.dimensions.is_empty() { String::new() } else { format!("[{element}]") };
                    Error::Binding(format!("the {kind} block `{}{element}` {problem}", block.name))
                })?);
            }
        }
        Ok(pass)
    }

    /// Binds the surfaces, and sets the built-in uniforms that describe them.
    pub fn target(&mut self, framebuffer: &'a Framebuffer, viewport: Option<&Viewport>) -> Result<()> {
        let extent = framebuffer.extent()?;
        let others = [(slots::DEPTH, &framebuffer.depth), (slots::STENCIL, &framebuffer.stencil)];
        for (slot, surface) in (slots::FIRST_COLOR..).zip(&framebuffer.colors).chain(others) {
            self.buffers[slot as usize] =
                surface.as_ref().map_or(Binding::Read(&[]), |surface| Binding::Write(&surface.words));
        }
        let [near, far] = viewport.map_or([0.0, 1.0], Viewport::depths);
        self.set_constants(constant::SIZE, [extent.width, extent.height].map(|size| (size as f32).to_bits()));
        self.set_constants(constant::PLANE_LEN, [extent.plane_len() as u32]);
        self.set_constants(constant::DEPTH_LIMITS, [near.min(far), near.max(far)].map(f32::to_bits));
        self.set_builtin("gl_DepthRange", &[near, far, far - near].map(f32::to_bits));
        self.set_builtin("gl_NumSamples", &[extent.samples]);
        Ok(())
    }

    fn set_builtin(&mut self, name: &str, words: &[u32]) {
        if let Some(place) = self.program.uniform(name) {
            self.uniforms.to_mut()[place.offset as usize / 4..][..words.len()].copy_from_slice(words);
        }
    }

    fn find_opaque(
        &mut self,
        index: usize,
        opaque: &OpaqueUniform,
        unit: u32,
        bindings: &'a Bindings,
    ) -> Found<(OpaqueKey, Binding<'a>)> {
        match opaque.opaque {
            Opaque::Sampler(ty) | Opaque::Texture(ty) => {
                let (texture, sampler) =
                    bindings.textures.get(&unit).ok_or_else(|| format!("has no texture on unit {unit}"))?;
                check_texture(ty, texture.kind(), texture.format())?;
                let base_level = sampler.base_level.min(texture.levels() - 1);
                let last_level = sampler.max_level.min(texture.levels() - 1).saturating_sub(base_level);
                self.describe(index, texture, texture.layers, [base_level, last_level]);
                let Sampler { lod_bias, min_lod, max_lod, border, .. } = *sampler;
                let border = border
                    .map(|value| if texture.format().is_integer() { value as i64 as u32 } else { value.to_bits() });
                self.set_constants(
                    descriptor::start(index) + descriptor::LOD,
                    [lod_bias, min_lod, max_lod].map(f32::to_bits),
                );
                self.set_constants(descriptor::start(index) + descriptor::BORDER, border);
                let key = OpaqueKey::Sampler(texture.kind(), texture.format(), sampling(texture, sampler, last_level));
                Ok((key, Binding::Write(&texture.words)))
            }
            Opaque::Image(ty) => {
                let image = bindings.images.get(&unit).ok_or_else(|| format!("has no image on unit {unit}"))?;
                let (Image { texture, level, layer }, (kind, start)) = (image, image_view(image)?);
                let format =
                    opaque.format.and_then(|format| Format::from_name(format.name())).unwrap_or(texture.format());
                if format.bits() != texture.format().bits() {
                    return Err(format!(
                        "is declared {}, but its texture is {}",
                        format.name(),
                        texture.format().name()
                    ));
                }
                check_texture(ty, kind, format)?;
                self.describe(index, texture, if layer.is_some() { 1 } else { texture.layers }, [*level, 0]);
                self.images.push((texture, *level));
                Ok((OpaqueKey::Image(kind, format), Binding::Write(&texture.words[start..])))
            }
            Opaque::AtomicCounter => {
                let range =
                    bindings.counter_buffers.get(&unit).ok_or_else(|| format!("has no buffer at binding {unit}"))?;
                let words = words_of(range, 4, opaque.offset as usize + 4)?;
                Ok((OpaqueKey::Counter, Binding::Write(&words[opaque.offset as usize / 4..][..1])))
            }
            _ => Err(format!("is a `{}`, which takes no binding", opaque.opaque)),
        }
    }

    fn describe(&mut self, index: usize, texture: &Texture, layers: u32, [base_level, last_level]: [u32; 2]) {
        let start = descriptor::start(index);
        self.set_constants(start + descriptor::EXTENT, texture.extent);
        self.set_constants(start + descriptor::LAYERS, [layers]);
        self.set_constants(start + descriptor::BASE_LEN, [texture.base_len() as u32]);
        self.set_constants(start + descriptor::LAYER_STRIDE, [texture.layer_stride() as u32]);
        self.set_constants(start + descriptor::BASE_LEVEL, [base_level]);
        self.set_constants(start + descriptor::LAST_LEVEL, [last_level]);
    }
}

/// Leaves out what cannot matter, so that the code is simpler.
fn sampling(texture: &Texture, sampler: &Sampler, last_level: u32) -> Sampling {
    let filter = |filter| if texture.format().is_integer() { Filter::Nearest } else { filter };
    Sampling {
        mag: filter(sampler.mag),
        min: filter(sampler.min),
        mip: sampler.mip.filter(|_| last_level > 0).map(filter),
        wrap: if texture.kind().is_cube() { [Wrap::ClampToEdge; 3] } else { sampler.wrap },
        compare: sampler.compare,
        swizzle: sampler.swizzle,
    }
}

/// The kind of image that a shader sees, and how far its words are from those of the texture's first layer.
fn image_view(Image { texture, level, layer }: &Image) -> Found<(TextureKind, usize)> {
    if *level >= texture.levels() || layer.is_some_and(|layer| layer >= texture.size(*level)[2]) {
        return Err("is bound to a level or layer that its texture lacks".into());
    }
    let Some(layer) = *layer else { return Ok((texture.kind(), 0)) };
    let kind = match texture.kind() {
        TextureKind::D1Array => TextureKind::D1,
        TextureKind::D2MultisampleArray => TextureKind::D2Multisample,
        TextureKind::D3 | TextureKind::D2Array | TextureKind::Cube | TextureKind::CubeArray => TextureKind::D2,
        kind => kind,
    };
    let (layer, slice) = if texture.kind() == TextureKind::D3 { (0, layer) } else { (layer, 0) };
    Ok((kind, texture.row_start(*level, layer, slice, 0) - texture.row_start(*level, 0, 0, 0)))
}

impl From<TextureType> for TextureKind {
    fn from(ty: TextureType) -> Self {
        match (ty.dimension, ty.arrayed, ty.multisampled) {
            (_, false, true) => Self::D2Multisample,
            (_, true, true) => Self::D2MultisampleArray,
            (Dimension::D1, false, _) => Self::D1,
            (Dimension::D1, true, _) => Self::D1Array,
            (Dimension::D2, false, _) => Self::D2,
            (Dimension::D2, true, _) => Self::D2Array,
            (Dimension::Cube, false, _) => Self::Cube,
            (Dimension::Cube, true, _) => Self::CubeArray,
            (Dimension::D3, ..) => Self::D3,
            (Dimension::Rect, ..) => Self::Rect,
            (Dimension::Buffer, ..) => Self::Buffer,
        }
    }
}

fn check_texture(ty: TextureType, kind: TextureKind, format: Format) -> Found<()> {
    let scalar = match format.encoding() {
        Encoding::Uint => Scalar::Uint,
        Encoding::Sint => Scalar::Int,
        _ => Scalar::Float,
    };
    if TextureKind::from(ty) != kind {
        return Err(format!("needs a {} texture, but has a {kind} one", TextureKind::from(ty)));
    }
    if ty.scalar == scalar { Ok(()) } else { Err(format!("cannot read a texture whose format is {}", format.name())) }
}

fn find_block<'a>(block: &Block, binding: u32, bindings: &'a Bindings) -> Found<Binding<'a>> {
    let points = if block.storage { &bindings.storage_buffers } else { &bindings.uniform_buffers };
    let range = points.get(&binding).ok_or_else(|| format!("has no buffer at binding {binding}"))?;
    // The padding after the last member need not be there.
    let last = if let Parts::Struct(fields) = &block.layout.parts { fields.last() } else { None };
    let needed = last.map_or(0, |field| field.offset + field.layout.size);
    words_of(range, BufferRange::ALIGNMENT, needed as usize).map(Binding::Write)
}

fn words_of(range: &BufferRange, alignment: usize, needed: usize) -> Found<&[std::sync::atomic::AtomicU32]> {
    let BufferRange { buffer, offset, size } = range;
    if !offset.is_multiple_of(alignment) {
        return Err(format!("is bound at offset {offset}, which is not a multiple of {alignment}"));
    }
    let first = buffer.first_word(*offset, *size).map_err(|error| format!("is bound to a bad range: {error}"))?;
    if *size < needed {
        return Err(format!("needs {needed} bytes, but is bound to {size}"));
    }
    Ok(&buffer.words[first..][..size / 4])
}
