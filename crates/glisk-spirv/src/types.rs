//! Types. One GLSL type becomes several, since SPIR-V puts a layout or an image's format into the type.

use glisk_sema::{ArraySize, ImageFormat, Layout, Numeric, Opaque, Packing, Parts, Scalar, Struct, Type, TypeKind};
use spirv::{Capability, Decoration, Op, StorageClass};

use crate::emitter::{Emitter, Ids};
use crate::writer::Id;

/// How a value is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    #[default]
    Plain,
    /// In a buffer, where a `bool` is a `uint`.
    Laid {
        packing: Packing,
        row_major: bool,
        /// Whether it is a whole storage block from before SPIR-V 1.3.
        buffer_block: bool,
    },
    /// An image with a format, or an array of them.
    Image(ImageFormat),
}

impl Form {
    /// The form of an element, or of a member with the given matrix order.
    pub fn of_member(self, row_major: Option<bool>) -> Self {
        match self {
            Self::Laid { packing, row_major: outer, .. } => {
                Self::Laid { packing, row_major: row_major.unwrap_or(outer), buffer_block: false }
            }
            _ => self,
        }
    }
}

impl Emitter<'_> {
    #[inline]
    pub fn plain(&mut self, ty: Type) -> Id {
        match self.type_ids.get(&(ty, Form::Plain)) {
            Some(&id) => id,
            None => self.add_type(ty, Form::Plain),
        }
    }

    pub fn stored(&mut self, ty: Type, form: Form) -> Id {
        match ty.numeric() {
            Some(shape) if shape.scalar == Scalar::Bool && form != Form::Plain => {
                self.plain(shape.with_scalar(Scalar::Uint))
            }
            Some(_) => self.plain(ty),
            None if self.types.as_reference(ty).is_some() => self.plain(ty),
            None => self.type_ids.get(&(ty, form)).copied().unwrap_or_else(|| self.add_type(ty, form)),
        }
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        *self
            .pointers
            .entry((class, pointee))
            .or_insert_with(|| self.out.declare(Op::TypePointer, &[class as u32, pointee]))
    }

    /// Declares a type that no GLSL type stands for alone.
    pub fn unique(&mut self, op: Op, operands: &[u32]) -> Id {
        let key = operands.iter().copied().chain([op as u32]).collect();
        *self.unique_types.entry(key).or_insert_with(|| self.out.declare(op, operands))
    }

    /// The struct of two results that some instructions give.
    pub fn pair(&mut self, first: Type, second: Type) -> Id {
        let members = [self.plain(first), self.plain(second)];
        self.unique(Op::TypeStruct, &members)
    }

    #[inline(never)]
    fn add_type(&mut self, ty: Type, form: Form) -> Id {
        let id = match self.types.kind(ty) {
            TypeKind::Void | TypeKind::Error => self.out.declare(Op::TypeVoid, &[]),
            TypeKind::Numeric(shape) => self.numeric_type(shape),
            TypeKind::Opaque(opaque) => self.opaque_type(opaque, form),
            TypeKind::Array { element, size } => self.array_type(ty, element, size, form),
            TypeKind::Struct(definition) => self.struct_type(ty, definition, form),
            TypeKind::Subroutine(_) => self.refuse("SPIR-V has no subroutines"),
            TypeKind::Reference(_) => {
                self.out.require(Capability::PhysicalStorageBufferAddresses);
                let id = self.out.id();
                self.out.globals.add(Op::TypeForwardPointer, &[id, StorageClass::PhysicalStorageBuffer as u32]);
                self.undefined_references.push((id, ty));
                id
            }
        };
        self.type_ids.insert((ty, form), id);
        id
    }

    /// Defines the pointers that were only declared. Their blocks may hold them, so this waits until no type is open.
    pub fn define_references(&mut self) {
        while let Some((id, ty)) = self.undefined_references.pop() {
            let (block, form) = self.pointee(ty);
            let class = StorageClass::PhysicalStorageBuffer;
            let pointee =
                if block == Type::VOID { self.out.declare(Op::TypeStruct, &[]) } else { self.stored(block, form) };
            self.require_storage(block, class, false);
            self.out.globals.add(Op::TypePointer, &[id, class as u32, pointee]);
        }
    }

    /// The block that a buffer reference points to.
    pub fn pointee(&self, reference: Type) -> (Type, Form) {
        self.types.as_reference(reference).map_or((Type::VOID, Form::Plain), |reference| {
            (reference.block, Form::Laid { packing: reference.packing, row_major: false, buffer_block: false })
        })
    }

    fn numeric_type(&mut self, Numeric { scalar, columns, rows }: Numeric) -> Id {
        if rows > 1 {
            let (op, part, count) = match columns {
                1 => (Op::TypeVector, Type::scalar(scalar), rows),
                _ => (Op::TypeMatrix, Type::vector(scalar, rows), columns),
            };
            let part = self.plain(part);
            return self.out.declare(op, &[part, count.into()]);
        }
        if scalar.bytes() == 8 {
            self.require_arithmetic(scalar);
        }
        match scalar {
            Scalar::Bool => self.out.declare(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.out.declare(Op::TypeFloat, &[8 * scalar.bytes()]),
            _ => self.out.declare(Op::TypeInt, &[8 * scalar.bytes(), scalar.is_signed().into()]),
        }
    }

    /// A narrow type that is only loaded, stored and converted asks less of the device than one that is computed with.
    pub fn require_arithmetic(&mut self, scalar: Scalar) {
        self.out.require(match scalar {
            Scalar::Int8 | Scalar::Uint8 => Capability::Int8,
            Scalar::Int16 | Scalar::Uint16 => Capability::Int16,
            Scalar::Int64 | Scalar::Uint64 => Capability::Int64,
            Scalar::Float16 => Capability::Float16,
            Scalar::Double => Capability::Float64,
            Scalar::Bool | Scalar::Int | Scalar::Uint | Scalar::Float => return,
        });
    }

    /// Declares what the narrow numbers in `ty` need to be stored in `class`.
    pub fn require_storage(&mut self, ty: Type, class: StorageClass, buffer_block: bool) {
        use {Capability::*, StorageClass::*};
        let ty = self.types.innermost(ty);
        for member in self.types.as_struct(ty).into_iter().flat_map(|definition| &definition.members) {
            self.require_storage(member.ty, class, buffer_block);
        }
        let Some(Numeric { scalar, .. }) = ty.numeric().filter(|shape| shape.scalar.bytes() < 4) else { return };
        self.out.require(match (class, scalar.bytes()) {
            (StorageBuffer | PhysicalStorageBuffer, 1) => StorageBuffer8BitAccess,
            (Uniform, 1) => UniformAndStorageBuffer8BitAccess,
            (PushConstant, 1) => StoragePushConstant8,
            (StorageBuffer | PhysicalStorageBuffer, _) => StorageBuffer16BitAccess,
            (Uniform, _) if buffer_block => StorageBuffer16BitAccess,
            (Uniform, _) => UniformAndStorageBuffer16BitAccess,
            (PushConstant, _) => StoragePushConstant16,
            (Input | Output, 2) => StorageInputOutput16,
            _ => return self.require_arithmetic(scalar),
        });
    }

    fn array_type(&mut self, ty: Type, element: Type, size: ArraySize, form: Form) -> Id {
        let part = self.stored(element, form);
        let length = match (self.types.specialized_size(ty), size) {
            (Some(size), _) => Some(self.constant_expr(size)),
            (None, ArraySize::Fixed(count)) => Some(self.uint(count)),
            _ => None,
        };
        let id = match length {
            Some(length) => self.out.declare(Op::TypeArray, &[part, length]),
            None => self.out.declare(Op::TypeRuntimeArray, &[part]),
        };
        if let (Some(Parts::Array { stride, .. }), None) = (self.parts(ty, form), self.types.as_block(ty)) {
            self.out.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        id
    }

    /// Where the parts of a value are, if it is in a buffer.
    pub fn parts(&self, ty: Type, form: Form) -> Option<Parts> {
        let Form::Laid { packing, row_major, .. } = form else { return None };
        Some(Layout::of_part(self.types, ty, packing, row_major).parts)
    }

    fn struct_type(&mut self, ty: Type, definition: &Struct, form: Form) -> Id {
        let members = definition.members.iter();
        let parts: Ids = members.map(|it| self.stored(it.ty, form.of_member(it.qualifiers.layout.row_major))).collect();
        let id = self.out.declare(Op::TypeStruct, &parts);
        self.name(id, &definition.name);
        if definition.is_block {
            let is_old = matches!(form, Form::Laid { buffer_block: true, .. });
            self.out.decorate(id, if is_old { Decoration::BufferBlock } else { Decoration::Block }, &[]);
        }
        let fields = if let Some(Parts::Struct(fields)) = self.parts(ty, form) { fields } else { Vec::new() };
        for (index, field) in (0..).zip(fields) {
            self.out.decorate_part((id, Some(index)), Decoration::Offset, &[field.offset]);
            if let Some((stride, row_major)) = field.layout.matrix_stride() {
                let order = if row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                self.out.decorate_part((id, Some(index)), order, &[]);
                self.out.decorate_part((id, Some(index)), Decoration::MatrixStride, &[stride]);
            }
        }
        self.decorate_members(id, definition);
        id
    }

    fn opaque_type(&mut self, opaque: Opaque, form: Form) -> Id {
        match opaque {
            Opaque::AtomicCounter => {
                self.out.require(Capability::AtomicStorage);
                self.plain(Type::UINT)
            }
            Opaque::SamplerState { .. } => self.unique(Op::TypeSampler, &[]),
            Opaque::AccelerationStructure => {
                self.out.require(if self.module.stage.traces_rays() {
                    Capability::RayTracingKHR
                } else {
                    Capability::RayQueryKHR
                });
                self.unique(Op::TypeAccelerationStructureKHR, &[])
            }
            Opaque::RayQuery => {
                self.out.require(Capability::RayQueryKHR);
                self.unique(Op::TypeRayQueryKHR, &[])
            }
            Opaque::Sampler(texture) if !self.is_bare_buffer(texture) => {
                let image = self.image_type(opaque, form);
                self.unique(Op::TypeSampledImage, &[image])
            }
            Opaque::Sampler(_) | Opaque::Image(_) | Opaque::Texture(_) | Opaque::Subpass(_) => {
                self.image_type(opaque, form)
            }
        }
    }

    /// The type of each element, column or member. No code can walk an array whose size is specialised.
    pub fn members_of(&mut self, ty: Type, form: Form) -> Vec<(Type, Form)> {
        if let Some(definition) = self.types.as_struct(ty) {
            return definition
                .members
                .iter()
                .map(|it| (it.ty, form.of_member(it.qualifiers.layout.row_major)))
                .collect();
        }
        match self.types.indexed(ty) {
            Some((element, Some(count @ ..0xffff))) if self.types.specialized_size(ty).is_none() => {
                vec![(element, form); count as usize]
            }
            _ => {
                self.refuse(format!(
                    "`{}` is too long, or its size too uncertain, to use as a whole",
                    self.types.display(ty)
                ));
                Vec::new()
            }
        }
    }
}
