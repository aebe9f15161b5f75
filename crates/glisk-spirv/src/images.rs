//! Samplers, textures and images: their types and their instructions.

use glisk_sema::{Access, Builtin, Dimension, ExprId, ImageFormat, Lookup, LookupArgs, Numeric, Opaque, Reference};
use glisk_sema::{Scalar, TextureType, Type};
use glisk_syntax::Stage;
use spirv::{Capability, Dim, ImageOperands, Op};

use crate::emitter::{Emitter, Ids};
use crate::types::Form;
use crate::writer::Id;

/// SPIR-V's name for a format, and whether every device has it.
fn translate(format: ImageFormat) -> (spirv::ImageFormat, bool) {
    macro_rules! same {
        ($($name:ident)*) => {
            match format {
                $(ImageFormat::$name => spirv::ImageFormat::$name,)*
                ImageFormat::Rgb10A2ui => spirv::ImageFormat::Rgb10a2ui,
            }
        };
    }
    let translated = same! {
        Rgba32f Rgba16f Rg32f Rg16f R11fG11fB10f R32f R16f Rgba16 Rgb10A2 Rgba8 Rg16 Rg8 R16
        R8 Rgba16Snorm Rgba8Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i Rgba8i Rg32i Rg16i Rg8i
        R32i R16i R8i Rgba32ui Rgba16ui Rgba8ui Rg32ui Rg16ui Rg8ui R32ui R16ui R8ui
    };
    use ImageFormat::*;
    (
        translated,
        format.is_one_word()
            || matches!(
                format,
                Rgba32f | Rgba16f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i | Rgba32ui | Rgba16ui | Rgba8ui
            ),
    )
}

/// The instruction of a lookup, plain and sparse.
fn instruction(lookup: Lookup, compares: bool, explicit: bool) -> [Op; 2] {
    use Op::*;
    match (lookup.access, lookup.projective, compares, explicit) {
        (Access::Fetch, ..) => [ImageFetch, ImageSparseFetch],
        (Access::Gather, _, false, _) => [ImageGather, ImageSparseGather],
        (Access::Gather, _, true, _) => [ImageDrefGather, ImageSparseDrefGather],
        (_, false, false, false) => [ImageSampleImplicitLod, ImageSparseSampleImplicitLod],
        (_, false, false, true) => [ImageSampleExplicitLod, ImageSparseSampleExplicitLod],
        (_, false, true, false) => [ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod],
        (_, false, true, true) => [ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod],
        (_, true, false, false) => [ImageSampleProjImplicitLod, ImageSparseSampleProjImplicitLod],
        (_, true, false, true) => [ImageSampleProjExplicitLod, ImageSparseSampleProjExplicitLod],
        (_, true, true, false) => [ImageSampleProjDrefImplicitLod, ImageSparseSampleProjDrefImplicitLod],
        (_, true, true, true) => [ImageSampleProjDrefExplicitLod, ImageSparseSampleProjDrefExplicitLod],
    }
}

/// The optional operands of an image instruction. They are added in the order of their bits.
#[derive(Default)]
struct Extras {
    mask: u32,
    values: Ids,
}

impl Extras {
    fn add(&mut self, bit: ImageOperands, value: Option<Id>) {
        self.mask |= value.map_or(0, |_| bit.bits());
        self.values.extend(value);
    }

    fn append_to(self, operands: &mut Ids) {
        operands.extend((self.mask != 0).then_some(self.mask).into_iter().chain(self.values));
    }
}

/// A sampler, a texture or an image that has been loaded.
#[derive(Clone, Copy)]
struct Handle {
    id: Id,
    opaque: Opaque,
    form: Form,
    texture: TextureType,
}

impl Emitter<'_> {
    /// The image type that is, or is inside, an opaque type.
    pub fn image_type(&mut self, opaque: Opaque, form: Form) -> Id {
        use Capability::*;
        let Some(texture) = opaque.texture() else { return self.plain(Type::VOID) };
        let storage = matches!(opaque, Opaque::Image(_) | Opaque::Subpass(_));
        let (dim, needs) = match texture.dimension {
            _ if matches!(opaque, Opaque::Subpass(_)) => (Dim::DimSubpassData, [Shader, InputAttachment]),
            Dimension::D1 => (Dim::Dim1D, [Sampled1D, Image1D]),
            Dimension::D2 if texture.multisampled => (Dim::Dim2D, [Shader, StorageImageMultisample]),
            Dimension::D2 => (Dim::Dim2D, [Shader; 2]),
            Dimension::D3 => (Dim::Dim3D, [Shader; 2]),
            Dimension::Cube if texture.arrayed => (Dim::DimCube, [SampledCubeArray, ImageCubeArray]),
            Dimension::Cube => (Dim::DimCube, [Shader; 2]),
            Dimension::Rect => (Dim::DimRect, [SampledRect, ImageRect]),
            Dimension::Buffer => (Dim::DimBuffer, [SampledBuffer, ImageBuffer]),
        };
        self.out.require(needs[usize::from(storage)]);
        if storage && texture.multisampled && texture.arrayed {
            self.out.require(ImageMSArray);
        }
        if dim == Dim::DimRect && self.is_vulkan() {
            self.refuse("Vulkan has no rectangle textures");
        }
        let (format, common) =
            if let Form::Image(format) = form { translate(format) } else { (spirv::ImageFormat::Unknown, true) };
        if !common {
            self.out.require(StorageImageExtendedFormats);
        }
        let (scalar, sampled) = (self.plain(Type::scalar(texture.scalar)), 1 + u32::from(storage));
        let [depth, arrayed, multisampled] = [texture.shadow, texture.arrayed, texture.multisampled].map(u32::from);
        self.unique(Op::TypeImage, &[scalar, dim as u32, depth, arrayed, multisampled, sampled, format as u32])
    }

    fn handle(&mut self, arg: ExprId) -> Handle {
        let opaque = self.module[arg].ty.opaque();
        let (opaque, texture) =
            opaque.zip(opaque.and_then(Opaque::texture)).expect("the checker gives these functions a texture");
        if !self.is_place(arg) {
            return Handle { id: self.expr(arg), opaque, form: Form::Plain, texture };
        }
        let place = self.place(arg);
        Handle { id: self.load(&place), opaque, form: place.form, texture }
    }

    /// The image without its sampler.
    fn image(&mut self, handle: Handle) -> Id {
        if self.stored(Type::from_opaque(handle.opaque), handle.form) == self.image_type(handle.opaque, handle.form) {
            return handle.id;
        }
        let (ty, sampled) = (self.image_type(handle.opaque, handle.form), self.sampled_image(handle));
        let id = self.op_with(Op::Image, ty, &[sampled]);
        self.diverge(id, self.nonuniform.contains(&sampled))
    }

    /// `OpSampledImage` must be in the block that uses it, so it is repeated if a later argument has branched.
    fn sampled_image(&mut self, handle: Handle) -> Id {
        match self.combined.get(&handle.id).filter(|(block, _)| *block != self.frame.block).cloned() {
            Some((_, parts)) => {
                let id = self.op(Op::SampledImage, Type::from_opaque(handle.opaque), &parts);
                self.diverge(id, self.nonuniform.contains(&handle.id))
            }
            None => handle.id,
        }
    }

    /// `sampler2D(texture, sampler)`
    pub fn combine(&mut self, args: &[ExprId], ty: Type) -> Id {
        let parts = self.values(args);
        if ty.opaque().and_then(Opaque::texture).is_some_and(|texture| self.is_bare_buffer(texture)) {
            return parts[0];
        }
        let id = self.op(Op::SampledImage, ty, &parts);
        self.diverge(id, parts.iter().any(|part| self.nonuniform.contains(part)));
        self.combined.insert(id, (self.frame.block, parts));
        id
    }

    /// From SPIR-V 1.6 on, a texel buffer cannot have a sampler.
    pub fn is_bare_buffer(&self, texture: TextureType) -> bool {
        texture.dimension == Dimension::Buffer && self.out.minor >= 6
    }

    pub fn query(&mut self, function: Builtin, args: &[ExprId], ty: Type) -> Id {
        self.out.require(Capability::ImageQuery);
        let handle = self.handle(args[0]);
        let rest = self.values(&args[1..]);
        let first = if function == Builtin::QueryLod { self.sampled_image(handle) } else { self.image(handle) };
        let op = match function {
            Builtin::Size if rest.is_empty() => Op::ImageQuerySize,
            Builtin::Size => Op::ImageQuerySizeLod,
            Builtin::Samples => Op::ImageQuerySamples,
            Builtin::QueryLevels => Op::ImageQueryLevels,
            _ => Op::ImageQueryLod,
        };
        self.op(op, ty, &[first].into_iter().chain(rest).collect::<Ids>())
    }

    /// `imageLoad`, `subpassLoad`, and with a `texel` to write, `sparseImageLoadARB`.
    pub fn read_image(&mut self, args: &[ExprId], texel: Option<ExprId>) -> Id {
        let image = self.handle(args[0]);
        let mut operands = Ids::from([image.id]);
        if matches!(image.opaque, Opaque::Subpass(_)) {
            operands.push(self.number(Type::vector(Scalar::Int, 2), 0.0));
        } else if image.form == Form::Plain {
            self.out.require(Capability::StorageImageReadWithoutFormat);
        }
        operands.extend(self.values(&args[1..]));
        if image.texture.multisampled {
            operands.insert(2, ImageOperands::SAMPLE.bits());
        }
        self.fetch([Op::ImageRead, Op::ImageSparseRead], Type::vector(image.texture.scalar, 4), &operands, texel)
    }

    pub fn write_image(&mut self, args: &[ExprId]) {
        let image = self.handle(args[0]);
        if image.form == Form::Plain {
            self.out.require(Capability::StorageImageWriteWithoutFormat);
        }
        let rest = self.values(&args[1..]);
        match *rest {
            [coordinate, sample, texel] => {
                self.effect(Op::ImageWrite, &[image.id, coordinate, texel, ImageOperands::SAMPLE.bits(), sample])
            }
            _ => self.out.code.add_parts(Op::ImageWrite, &[image.id], &rest),
        }
    }

    /// Gives the texel. The sparse form stores it in `texel` instead, and gives the residency code.
    fn fetch(&mut self, [plain, sparse]: [Op; 2], ty: Type, operands: &[Id], texel: Option<ExprId>) -> Id {
        let Some(texel) = texel else { return self.op(plain, ty, operands) };
        self.out.require(Capability::SparseResidency);
        let (place, both) = (self.place(texel), self.pair(Type::INT, ty));
        let pair = self.op_with(sparse, both, operands);
        let value = self.op(Op::CompositeExtract, ty, &[pair, 1]);
        self.store_converted(&place, value, ty);
        self.op(Op::CompositeExtract, Type::INT, &[pair, 0])
    }

    pub fn lookup(&mut self, lookup: Lookup, [sparse, clamped]: [bool; 2], args: &[ExprId], ty: Type) -> Id {
        let handle = self.handle(args[0]);
        let mut named = lookup.args(handle.texture, args);
        // The clamp and the texel come where a plain lookup has its bias or its component.
        let singles =
            [named.level, named.sample, named.offset, named.gradients.map(|[x, _]| x), named.gradients.map(|[_, y]| y)];
        let required =
            2 + singles.iter().flatten().count() + usize::from(matches!(named.reference, Some(Reference::Argument(_))));
        let mut rest = args[required..].iter().copied();
        let [clamp, texel] = [clamped, sparse].map(|present| if present { rest.next() } else { None });
        (named.bias, named.component) = (named.bias.and(rest.clone().next()), named.component.and(rest.next()));

        let mut operands = self.coordinate(lookup, handle.texture, &named);
        let gathers = lookup.access == Access::Gather;
        if gathers && named.reference.is_none() {
            operands
                .push(named.component.map(|component| self.constant_expr(component)).unwrap_or_else(|| self.int(0)));
        }
        let extras = self.extras(lookup, &named, clamp);
        let explicit = extras.mask & (ImageOperands::LOD | ImageOperands::GRAD).bits() != 0;
        extras.append_to(&mut operands);
        operands
            .insert(0, if lookup.access == Access::Fetch { self.image(handle) } else { self.sampled_image(handle) });
        let result =
            if handle.texture.shadow && !gathers { Type::FLOAT } else { Type::vector(handle.texture.scalar, 4) };
        let value = self.fetch(instruction(lookup, handle.texture.shadow, explicit), result, &operands, texel);
        if sparse || result == ty {
            return value;
        }
        // `shadow2D` gives the comparison as a luminance.
        let one = self.number(Type::FLOAT, 1.0);
        self.op(Op::CompositeConstruct, ty, &[value, value, value, one])
    }

    /// The coordinate, and then any depth reference.
    fn coordinate(&mut self, lookup: Lookup, texture: TextureType, named: &LookupArgs) -> Ids {
        let (whole, ty) = (self.expr(named.coordinate), self.module[named.coordinate].ty);
        let size = ty.numeric().map_or(1, |shape| shape.rows);
        let used = texture.dimension.coordinates() as u8 + u8::from(texture.arrayed);
        // The divisor must come straight after the position.
        let chosen: smallvec::SmallVec<u8, 4> = (0..used).chain(lookup.projective.then_some(size - 1)).collect();
        let mut operands = Ids::from([self.swizzle(whole, ty, &chosen)]);
        operands.extend(named.reference.map(|reference| match reference {
            Reference::Argument(argument) => self.expr(argument),
            Reference::Component(at) => {
                self.component(whole, Numeric { scalar: Scalar::Float, columns: 1, rows: size }, 0, at as u8)
            }
        }));
        operands
    }

    fn extras(&mut self, lookup: Lookup, named: &LookupArgs, clamp: Option<ExprId>) -> Extras {
        let mut extras = Extras::default();
        // Only a fragment shader has derivatives from which to find a level.
        let base_level = lookup.access == Access::Implicit && self.module.stage != Stage::Fragment;
        let level =
            named.level.map(|level| self.expr(level)).or_else(|| base_level.then(|| self.number(Type::FLOAT, 0.0)));
        let gradients = named.gradients.map(|gradients| gradients.map(|gradient| self.expr(gradient)));
        let offset = named.offset.map(|offset| match self.module[offset].ty.numeric() {
            Some(_) if self.module.value(offset).is_some() => (ImageOperands::CONST_OFFSET, self.constant_expr(offset)),
            shape => {
                self.out.require(Capability::ImageGatherExtended);
                if shape.is_some() {
                    (ImageOperands::OFFSET, self.expr(offset))
                } else {
                    (ImageOperands::CONST_OFFSETS, self.constant_expr(offset))
                }
            }
        });
        let [sample, clamp, bias] = [named.sample, clamp, named.bias].map(|arg| arg.map(|arg| self.expr(arg)));
        if clamp.is_some() {
            self.out.require(Capability::MinLod);
        }
        extras.add(ImageOperands::BIAS, bias);
        extras.add(ImageOperands::LOD, level);
        gradients.into_iter().flatten().for_each(|gradient| extras.add(ImageOperands::GRAD, Some(gradient)));
        offset.into_iter().for_each(|(bit, value)| extras.add(bit, Some(value)));
        extras.add(ImageOperands::SAMPLE, sample);
        extras.add(ImageOperands::MIN_LOD, clamp);
        extras
    }
}
