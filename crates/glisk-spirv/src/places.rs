//! L-values: access chains, loads and stores.

use glisk_sema::{Builtin, Dimension, ExprId, ExprKind, Extended, Opaque, Parts, Scalar, Type, VariableId};
use smallvec::SmallVec;
use spirv::{Capability, Decoration, MemoryAccess, Op, StorageClass};

use crate::emitter::{Emitter, Home, Ids};
use crate::types::Form;
use crate::writer::Id;

/// A part of a variable or a buffer.
pub struct Place {
    pub base: Id,
    pub class: StorageClass,
    path: SmallVec<Id, 4>,
    /// The type at the end of the path.
    pub ty: Type,
    pub form: Form,
    /// The components that are chosen from that vector, if any are.
    swizzle: SmallVec<u8, 4>,
    /// Behind a buffer reference, what the address is known to be a multiple of.
    align: Option<u32>,
    nonuniform: bool,
}

impl Place {
    pub fn new(base: Id, class: StorageClass, ty: Type, form: Form) -> Self {
        Self { base, class, path: SmallVec::new(), ty, form, swizzle: SmallVec::new(), align: None, nonuniform: false }
    }

    /// Steps to a part, whose offset is a multiple of `bytes`.
    fn step(&mut self, index: Id, ty: Type, bytes: u32) {
        self.path.push(index);
        self.ty = ty;
        self.align = self.align.map(|align| 1 << (align | bytes).trailing_zeros());
    }

    /// The type of the value that it holds.
    fn value_type(&self) -> Type {
        let shape = self.ty.numeric().filter(|_| !self.swizzle.is_empty());
        shape.map_or(self.ty, |shape| Type::vector(shape.scalar, self.swizzle.len() as u8))
    }
}

impl Emitter<'_> {
    /// Whether `expr` is in memory already.
    pub fn is_place(&mut self, expr: ExprId) -> bool {
        match self.module[expr].kind {
            _ if self.in_constant || self.is_fixed(expr) => false,
            ExprKind::Variable(variable) => matches!(self.home(variable), Home::Pointer(..)),
            ExprKind::Builtin { function: Builtin::Extended(Extended::Dereference), .. } => true,
            ExprKind::Builtin { function: Builtin::Extended(Extended::NonUniform), args, .. } => {
                self.types.has_opaque(self.module[expr].ty) && self.is_place(self.module[args][0])
            }
            kind => kind.base().is_some_and(|base| self.is_place(base)),
        }
    }

    pub fn variable_place(&mut self, variable: VariableId) -> Place {
        let ty = self.module[variable].ty;
        match self.home(variable) {
            Home::Pointer(id, class, form) => Place::new(id, class, ty, form),
            Home::Value(value) => self.temporary(ty, Some(value)),
            Home::Unset => self.temporary(ty, None),
        }
    }

    /// Where `expr` is. A value that is nowhere is put into a variable.
    pub fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.module[id];
        if let Some(value) = self.fixed_value(id) {
            return self.table(expr.ty, value);
        }
        match expr.kind {
            ExprKind::Variable(variable) => self.variable_place(variable),
            ExprKind::Member { base, index } => self.member_place(base, index),
            ExprKind::Index { base, index } => self.element_place(base, index),
            ExprKind::Swizzle { base, swizzle } => {
                let mut place = self.place(base);
                let outer = std::mem::take(&mut place.swizzle);
                let chosen = swizzle.components().iter().map(|&at| outer.get(usize::from(at)).copied().unwrap_or(at));
                place.swizzle = chosen.collect();
                if let (&[only], Some((component, _))) = (&*place.swizzle, self.types.indexed(place.ty)) {
                    let (index, bytes) = (self.int(only.into()), self.element_stride(&place));
                    place.step(index, component, u32::from(only) * bytes);
                }
                if place.swizzle.len() == 1 {
                    place.swizzle.clear();
                }
                place
            }
            ExprKind::Builtin { function: Builtin::Extended(Extended::Dereference), args, .. } => {
                let reference = self.module[args][0];
                let (pointer, ty) = (self.expr(reference), self.module[reference].ty);
                self.define_references();
                let ((block, form), align) = (self.pointee(ty), self.types.as_reference(ty).map(|it| it.align));
                Place { align, ..Place::new(pointer, StorageClass::PhysicalStorageBuffer, block, form) }
            }
            ExprKind::Builtin { function: Builtin::Extended(Extended::NonUniform), args, .. } if self.is_place(id) => {
                let place = self.place(self.module[args][0]);
                self.require_nonuniform(&place);
                Place { nonuniform: true, ..place }
            }
            _ => {
                let value = self.expr(id);
                self.temporary(expr.ty, Some(value))
            }
        }
    }

    fn table(&mut self, ty: Type, value: Id) -> Place {
        let id = self.tables.get(&value).copied().unwrap_or_else(|| {
            let ty = self.plain(ty);
            self.add_global(StorageClass::Private, ty, Some(value))
        });
        self.tables.insert(value, id);
        Place::new(id, StorageClass::Private, ty, Form::Plain)
    }

    fn member_place(&mut self, base: ExprId, index: u32) -> Place {
        let mut place = self.place(base);
        let Some(member) = self.types.as_struct(place.ty).map(|whole| &whole.members[index as usize]) else {
            return place;
        };
        member.builtin.into_iter().for_each(|builtin| self.use_builtin(builtin));
        let offset = match place.align.and_then(|_| self.parts(place.ty, place.form)) {
            Some(Parts::Struct(fields)) => fields[index as usize].offset,
            _ => 0,
        };
        place.form = place.form.of_member(member.qualifiers.layout.row_major);
        place.step(self.int(index), member.ty, offset);
        place
    }

    fn element_stride(&self, place: &Place) -> u32 {
        match place.align.and_then(|_| self.parts(place.ty, place.form)) {
            Some(
                Parts::Array { stride, .. }
                | Parts::Matrix { column_stride: stride, .. }
                | Parts::Scalars { width: stride },
            ) => stride,
            _ => 0,
        }
    }

    fn element_place(&mut self, base: ExprId, index: ExprId) -> Place {
        let mut place = self.place(base);
        let Some((element, _)) = self.types.indexed(place.ty) else { return place };
        let mut at = self.expr(index);
        if !place.swizzle.is_empty() {
            let swizzle = std::mem::take(&mut place.swizzle);
            let parts: Ids = swizzle.iter().map(|&component| self.int(component.into())).collect();
            let choices = self.op(Op::CompositeConstruct, Type::vector(Scalar::Int, parts.len() as u8), &parts);
            at = self.op(Op::VectorExtractDynamic, Type::INT, &[choices, at]);
        }
        let is_descriptor =
            self.types.has_opaque(element) || (place.form != Form::Plain && self.types.as_block(element).is_some());
        if is_descriptor && self.is_nonuniform(index) {
            self.require_nonuniform(&place);
            place.nonuniform = true;
        }
        place.step(at, element, self.element_stride(&place));
        place
    }

    /// Whether an index is marked `nonuniformEXT`, or is made from something that is.
    fn is_nonuniform(&self, expr: ExprId) -> bool {
        match self.module[expr].kind {
            ExprKind::Variable(variable) => self.module[variable].qualifiers.nonuniform,
            ExprKind::Builtin { function: Builtin::Extended(Extended::NonUniform), .. } => true,
            _ => self.module.operands(expr).any(|operand| self.is_nonuniform(operand)),
        }
    }

    fn require_nonuniform(&mut self, place: &Place) {
        let is_buffer =
            place.class == StorageClass::StorageBuffer || matches!(place.form, Form::Laid { buffer_block: true, .. });
        self.out.require(match self.types.innermost(place.ty).opaque() {
            Some(Opaque::Image(image)) if image.dimension == Dimension::Buffer => {
                Capability::StorageTexelBufferArrayNonUniformIndexing
            }
            Some(Opaque::Sampler(texture) | Opaque::Texture(texture)) if texture.dimension == Dimension::Buffer => {
                Capability::UniformTexelBufferArrayNonUniformIndexing
            }
            Some(Opaque::Image(_)) => Capability::StorageImageArrayNonUniformIndexing,
            Some(Opaque::Subpass(_)) => Capability::InputAttachmentArrayNonUniformIndexing,
            Some(_) => Capability::SampledImageArrayNonUniformIndexing,
            None if is_buffer => Capability::StorageBufferArrayNonUniformIndexing,
            None => Capability::UniformBufferArrayNonUniformIndexing,
        });
    }

    /// Marks `id` as differing between invocations, if it `does`.
    pub fn diverge(&mut self, id: Id, does: bool) -> Id {
        if does && self.nonuniform.insert(id) {
            self.out.require(Capability::ShaderNonUniform);
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    /// A pointer to the end of the path.
    pub fn address(&mut self, place: &Place) -> Id {
        if place.path.is_empty() {
            return place.base;
        }
        let pointee = self.stored(place.ty, place.form);
        let (pointer, id) = (self.pointer(place.class, pointee), self.out.id());
        self.out.code.add_parts(Op::AccessChain, &[pointer, id, place.base], &place.path);
        self.diverge(id, place.nonuniform)
    }

    /// The operands that follow those of a load or a store.
    fn memory_operands(&self, place: &Place) -> SmallVec<u32, 2> {
        let Some(align) = place.align else { return SmallVec::new() };
        let natural = glisk_sema::Layout::of(self.types, place.ty, glisk_sema::Packing::Scalar).align;
        [MemoryAccess::ALIGNED.bits(), align.max(natural)].into()
    }

    /// The capabilities for storage alone do not let narrow numbers be copied inside a struct or an array.
    fn require_whole(&mut self, place: &Place) {
        if place.ty.numeric().is_none() {
            self.require_storage(place.ty, StorageClass::Function, false);
        }
    }

    pub fn load(&mut self, place: &Place) -> Id {
        self.require_whole(place);
        let (pointer, ty, id) = (self.address(place), self.stored(place.ty, place.form), self.out.id());
        let rest = self.memory_operands(place);
        self.out.code.add_parts(Op::Load, &[ty, id, pointer], &rest);
        self.diverge(id, place.nonuniform);
        let whole = if matches!(place.form, Form::Laid { .. }) {
            self.reform(id, place.ty, place.form, Form::Plain)
        } else {
            id
        };
        if place.swizzle.is_empty() { whole } else { self.swizzle(whole, place.ty, &place.swizzle) }
    }

    pub fn store(&mut self, place: &Place, value: Id) {
        self.require_whole(place);
        let Some((component, _)) = self.types.indexed(place.ty).filter(|_| !place.swizzle.is_empty()) else {
            let (value, pointer) = (self.reform(value, place.ty, Form::Plain, place.form), self.address(place));
            let rest = self.memory_operands(place);
            return self.out.code.add_parts(Op::Store, &[pointer, value], &rest);
        };
        // Another invocation may be writing the other components.
        for (from, &to) in (0..).zip(&place.swizzle) {
            let mut part = Place { path: place.path.clone(), swizzle: SmallVec::new(), ..*place };
            part.step(self.int(to.into()), component, self.element_stride(place) * u32::from(to));
            let value = self.op(Op::CompositeExtract, component, &[value, from]);
            self.store(&part, value);
        }
    }

    /// Stores the result of an `out` parameter, which has type `ty`.
    pub fn store_converted(&mut self, place: &Place, value: Id, ty: Type) {
        let value = self.convert(value, ty, place.value_type());
        self.store(place, value);
    }

    /// The same value in another form.
    fn reform(&mut self, value: Id, ty: Type, from: Form, to: Form) -> Id {
        match ty.numeric() {
            _ if from == to || self.types.as_reference(ty).is_some() => value,
            Some(shape) if shape.scalar == Scalar::Bool => {
                let words = shape.with_scalar(Scalar::Uint);
                if to == Form::Plain { self.convert(value, words, ty) } else { self.convert(value, ty, words) }
            }
            Some(_) => value,
            None => {
                let pairs = self.members_of(ty, from).into_iter().zip(self.members_of(ty, to));
                let parts = (0..).zip(pairs).map(|(index, ((ty, from), (_, to)))| {
                    let stored = self.stored(ty, from);
                    let part = self.op_with(Op::CompositeExtract, stored, &[value, index]);
                    self.reform(part, ty, from, to)
                });
                let parts: Ids = parts.collect();
                let ty = self.stored(ty, to);
                self.op_with(Op::CompositeConstruct, ty, &parts)
            }
        }
    }
}
