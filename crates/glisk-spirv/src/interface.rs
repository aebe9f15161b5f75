//! Global variables and their decorations.

use glisk_sema::{ArraySize, BuiltinVariable, Interpolation, Layout, Opaque, Packing, Payload, Precision, Qualifiers};
use glisk_sema::{Sampling, Storage, Struct, Type, Variable, VariableId};
use glisk_syntax::Diagnostic;
use spirv::{Capability, Decoration, Op, StorageClass};

use crate::emitter::{Emitter, Home};
use crate::rules;
use crate::types::Form;
use crate::writer::Id;

impl Emitter<'_> {
    /// Declares what the host can see, used or not. Built-in and private variables wait until they are named.
    pub fn declare_interface(&mut self) {
        if self.specializes {
            self.declare_specializations();
        }
        for (id, variable) in self.module.variables.iter() {
            let is_own = matches!(variable.storage, Storage::Local | Storage::Parameter(_) | Storage::Global);
            if !is_own && !variable.name.starts_with("gl_") {
                self.home(id);
            }
        }
    }

    #[inline]
    pub fn home(&mut self, id: VariableId) -> Home {
        if let Home::Unset = self.homes[id.index()] {
            let variable = &self.module[id];
            let is_query = self.types.innermost(variable.ty).opaque() == Some(Opaque::RayQuery);
            self.homes[id.index()] = match variable.storage {
                Storage::Local | Storage::Parameter(_) if !is_query => self.local(id),
                _ => self.global(variable),
            };
        }
        self.homes[id.index()]
    }

    pub fn class_of_opaque(&self, ty: Type) -> StorageClass {
        match self.types.innermost(ty).opaque() {
            Some(Opaque::AtomicCounter) => StorageClass::AtomicCounter,
            Some(Opaque::RayQuery) => StorageClass::Private,
            _ => StorageClass::UniformConstant,
        }
    }

    fn class_and_form(&self, variable: &Variable) -> (StorageClass, Form) {
        let layout = &variable.qualifiers.layout;
        let class = match variable.storage {
            Storage::Input => StorageClass::Input,
            Storage::Output => StorageClass::Output,
            Storage::Shared => StorageClass::Workgroup,
            Storage::Uniform if layout.push_constant => StorageClass::PushConstant,
            Storage::Uniform if layout.packing.is_none() => self.class_of_opaque(variable.ty),
            Storage::Buffer if layout.shader_record => StorageClass::ShaderRecordBufferKHR,
            Storage::Buffer if self.out.minor >= 3 => StorageClass::StorageBuffer,
            Storage::Uniform | Storage::Buffer => StorageClass::Uniform,
            Storage::Payload(Payload::Ray) => StorageClass::RayPayloadKHR,
            Storage::Payload(Payload::IncomingRay) => StorageClass::IncomingRayPayloadKHR,
            Storage::Payload(Payload::HitAttribute) => StorageClass::HitAttributeKHR,
            Storage::Payload(Payload::Callable) => StorageClass::CallableDataKHR,
            Storage::Payload(Payload::IncomingCallable) => StorageClass::IncomingCallableDataKHR,
            Storage::Payload(Payload::Task) => StorageClass::TaskPayloadWorkgroupEXT,
            Storage::Local | Storage::Parameter(_) | Storage::Global => StorageClass::Private,
        };
        let buffer_block = variable.storage == Storage::Buffer && class == StorageClass::Uniform;
        let laid = layout.packing.map(|packing| Form::Laid { packing, row_major: false, buffer_block });
        (class, laid.or(layout.format.map(Form::Image)).unwrap_or_default())
    }

    /// Adds a global variable, and lists it in the entry point where the version asks for that.
    pub fn add_global(&mut self, class: StorageClass, ty: Id, initial: Option<Id>) -> Id {
        self.define_references();
        let pointer = self.pointer(class, ty);
        let id = self.out.id();
        self.out.globals.add_parts(Op::Variable, &[pointer, id, class as u32], initial.as_slice());
        if self.out.minor >= 4 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(id);
        }
        id
    }

    fn global(&mut self, variable: &Variable) -> Home {
        let (class, form) = self.class_and_form(variable);
        let builtin = variable.builtin.filter(|builtin| !is_port(*builtin));
        if let Some(&(.., id)) = self.builtins.iter().find(|known| (Some(known.0), known.1) == (builtin, class)) {
            return Home::Pointer(id, class, form);
        }
        if !variable.span.is_none() {
            self.span = variable.span;
        }
        self.require_storage(variable.ty, class, variable.storage == Storage::Buffer);
        let ty = self.stored(variable.ty, form);
        let has_value = variable.storage == Storage::Uniform && !variable.value.is_empty();
        let initial = has_value.then(|| self.constant(variable.ty, &self.module[variable.value]));
        let id = self.add_global(class, ty, initial);
        self.name(id, &variable.name);
        self.decorate_own(id, variable);
        self.decorate_qualifiers((id, None), &self.own_qualifiers(variable), builtin);
        match (builtin, variable.storage) {
            (Some(builtin), _) => {
                self.builtins.push((builtin, class, id));
                self.builtin_variable(id, builtin, variable);
            }
            (_, Storage::Input | Storage::Output) => self.place_port(id, variable),
            (_, Storage::Uniform | Storage::Buffer) => self.place_resource(id, variable, class),
            _ => {}
        }
        if variable.storage == Storage::Output {
            self.place_feedback(id, variable);
        }
        Home::Pointer(id, class, form)
    }

    /// Those that go on a global itself. A block's are on its members, but hosts look here for how it uses memory.
    fn own_qualifiers(&self, variable: &Variable) -> Qualifiers {
        let mut qualifiers = match self.types.as_block(variable.ty) {
            None if variable.storage == Storage::Global => Qualifiers::default(),
            None => variable.qualifiers,
            Some(_) if variable.qualifiers.layout.shader_record => Qualifiers::default(),
            Some(_) => Qualifiers { memory: variable.qualifiers.memory, ..Qualifiers::default() },
        };
        qualifiers.invariant &= variable.storage == Storage::Output;
        // These are only promises, and SPIR-V takes them on no more than one level of arrays.
        if self.types.dimensions(variable.ty).count() > 1 {
            (qualifiers.memory.readonly, qualifiers.memory.writeonly) = (false, false);
        }
        qualifiers
    }

    /// What any variable may need, global or not.
    pub fn decorate_own(&mut self, id: Id, variable: &Variable) {
        if self.types.as_reference(self.types.innermost(variable.ty)).is_some() {
            let is_restricted = variable.qualifiers.memory.restrict;
            let aliasing = if is_restricted { Decoration::RestrictPointer } else { Decoration::AliasedPointer };
            self.out.decorate(id, aliasing, &[]);
        } else if self.is_relaxed(variable.qualifiers.precision) && variable.builtin.is_none() {
            self.out.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }

    /// Desktop OpenGL gives precision qualifiers no meaning.
    pub fn is_relaxed(&self, precision: Option<Precision>) -> bool {
        precision.is_some_and(|precision| precision < Precision::High)
            && (self.module.vulkan || self.module.version.is_es())
    }

    pub fn decorate_members(&mut self, id: Id, definition: &Struct) {
        let placed = self.has_placed_members(definition);
        for (index, member) in (0..).zip(&definition.members) {
            let (part, layout) = ((id, Some(index)), &member.qualifiers.layout);
            if !self.options.strip_names {
                self.out.names.add_text(Op::MemberName, &[id, index], &member.name, &[]);
            }
            self.decorate_qualifiers(part, &member.qualifiers, member.builtin);
            if let Some(builtin) = member.builtin {
                self.decorate_builtin(part, builtin);
            } else if self.is_relaxed(member.qualifiers.precision) {
                self.out.decorate_part(part, Decoration::RelaxedPrecision, &[]);
            }
            if placed {
                self.decorate_numbers(
                    part,
                    &[(Decoration::Location, layout.location), (Decoration::Component, layout.component)],
                );
            }
        }
    }

    /// Whether one location for the whole block would not do.
    fn has_placed_members(&self, block: &Struct) -> bool {
        let location = |member: &glisk_sema::Member| member.qualifiers.layout.location;
        let follows = |[a, b]: &[_; 2]| location(a).map(|at| at + self.types.locations(a.ty, false)) == location(b);
        !block.members.array_windows().all(follows)
            || block.members.iter().any(|it| it.qualifiers.layout.component.is_some())
    }

    fn decorate_numbers(&mut self, part: (Id, Option<u32>), numbers: &[(Decoration, Option<u32>)]) {
        for &(decoration, number) in numbers {
            number.into_iter().for_each(|number| self.out.decorate_part(part, decoration, &[number]));
        }
    }

    fn decorate_qualifiers(
        &mut self,
        part: (Id, Option<u32>),
        qualifiers: &Qualifiers,
        builtin: Option<BuiltinVariable>,
    ) {
        use BuiltinVariable::{PrimitiveLineIndices, PrimitivePointIndices, PrimitiveTriangleIndices};
        let Qualifiers { interpolation, sampling, memory, .. } = *qualifiers;
        let is_indices =
            matches!(builtin, Some(PrimitivePointIndices | PrimitiveLineIndices | PrimitiveTriangleIndices));
        let flags = [
            (interpolation == Some(Interpolation::Flat), Decoration::Flat, None),
            (interpolation == Some(Interpolation::NoPerspective), Decoration::NoPerspective, None),
            (
                interpolation == Some(Interpolation::PerVertex),
                Decoration::PerVertexKHR,
                Some(Capability::FragmentBarycentricKHR),
            ),
            (sampling == Sampling::Centroid, Decoration::Centroid, None),
            (sampling == Sampling::Sample, Decoration::Sample, Some(Capability::SampleRateShading)),
            (qualifiers.patch, Decoration::Patch, None),
            (qualifiers.per_primitive && !is_indices, Decoration::PerPrimitiveEXT, Some(Capability::MeshShadingEXT)),
            (qualifiers.invariant, Decoration::Invariant, None),
            (memory.coherent || memory.volatile, Decoration::Coherent, None),
            (memory.volatile, Decoration::Volatile, None),
            (memory.restrict, Decoration::Restrict, None),
            (memory.readonly, Decoration::NonWritable, None),
            (memory.writeonly, Decoration::NonReadable, None),
        ];
        for (_, decoration, capability) in flags.into_iter().filter(|flag| flag.0) {
            self.out.decorate_part(part, decoration, &[]);
            capability.into_iter().for_each(|capability| self.out.require(capability));
        }
    }

    #[cold]
    fn unplaced(&mut self, variable: &Variable, qualifier: &str) {
        let name = self.types.as_block(variable.ty).map_or(&variable.name, |block| &block.name);
        let mut error = Diagnostic::error(&rules::UNPLACED, self.span, format!("`{name}` needs a `{qualifier}`"));
        error.help(format!("write `layout({qualifier} = ...)`, or compile with `--auto-{qualifier}s`"));
        self.errors.push(error);
    }

    fn place_port(&mut self, id: Id, variable: &Variable) {
        let (layout, block) = (&variable.qualifiers.layout, self.types.as_block(variable.ty));
        if block.is_some_and(|block| block.members[0].builtin.is_some() || self.has_placed_members(block)) {
            return;
        }
        let colours = matches!(variable.builtin, Some(BuiltinVariable::FragColor | BuiltinVariable::FragData));
        let first = block.and_then(|block| block.members[0].qualifiers.layout.location);
        let location = first.or(layout.location).or(colours.then_some(0));
        if location.is_none() {
            self.unplaced(variable, "location");
        }
        let numbers = [
            (Decoration::Location, location),
            (Decoration::Component, layout.component),
            (Decoration::Index, layout.index),
        ];
        self.decorate_numbers((id, None), &numbers);
    }

    fn place_resource(&mut self, id: Id, variable: &Variable, class: StorageClass) {
        let layout = &variable.qualifiers.layout;
        let is_bound = layout.packing.is_some() || self.types.innermost(variable.ty).opaque().is_some();
        if layout.push_constant || layout.shader_record {
            return;
        } else if is_bound && layout.binding.is_none() && self.is_vulkan() {
            self.unplaced(variable, "binding");
        } else if !is_bound && layout.location.is_none() {
            self.unplaced(variable, "location");
        }
        if matches!(self.types.as_array(variable.ty), Some((_, ArraySize::Runtime))) {
            self.out.require(Capability::RuntimeDescriptorArray);
        }
        let numbers = [
            (Decoration::DescriptorSet, self.is_vulkan().then(|| layout.set.unwrap_or(0).into())),
            (Decoration::Binding, layout.binding.or(is_bound.then_some(0))),
            (Decoration::Location, layout.location.filter(|_| !self.is_vulkan())),
            (Decoration::Offset, layout.offset.filter(|_| class == StorageClass::AtomicCounter)),
            (Decoration::InputAttachmentIndex, layout.input_attachment_index.map(u32::from)),
        ];
        self.decorate_numbers((id, None), &numbers);
    }

    /// The member, offset and end of each part of an output that transform feedback captures.
    fn captured(&self, variable: &Variable) -> Vec<(Option<u32>, u32, u32)> {
        let measure = |ty| Layout::of(self.types, ty, Packing::Scalar);
        let mut next = variable.qualifiers.layout.xfb_offset;
        let Some(block) = self.types.as_block(variable.ty) else {
            return next.map(|offset| (None, offset, offset + measure(variable.ty).size)).into_iter().collect();
        };
        let parts = (0..).zip(&block.members).filter_map(|(index, member)| {
            let layout = member.qualifiers.layout.xfb_offset.or(next).map(|offset| (offset, measure(member.ty)));
            let (offset, size) = layout.map(|(offset, layout)| (offset.next_multiple_of(layout.align), layout.size))?;
            next = next.and(Some(offset + size));
            Some((Some(index), offset, offset + size))
        });
        parts.collect()
    }

    fn place_feedback(&mut self, id: Id, variable: &Variable) {
        let layout = &variable.qualifiers.layout;
        if let Some(stream) = layout.stream.filter(|&stream| stream > 0) {
            self.out.require(Capability::GeometryStreams);
            self.out.decorate(id, Decoration::Stream, &[stream]);
        }
        let (parts, buffer) = (self.captured(variable), layout.xfb_buffer.unwrap_or(0));
        if parts.is_empty() {
            return;
        }
        self.out.require(Capability::TransformFeedback);
        let sharing = self
            .module
            .variables
            .items()
            .iter()
            .filter(|other| other.qualifiers.layout.xfb_buffer.unwrap_or(0) == buffer);
        let end = sharing.flat_map(|other| self.captured(other)).map(|(.., end)| end).max();
        let stride = self.module.layout.xfb_strides[buffer as usize].or(end);
        self.decorate_numbers((id, None), &[(Decoration::XfbBuffer, Some(buffer)), (Decoration::XfbStride, stride)]);
        for (member, offset, _) in parts {
            let target = if member.is_some() { self.plain(self.types.innermost(variable.ty)) } else { id };
            self.out.decorate_part((target, member), Decoration::Offset, &[offset]);
        }
    }
}

/// Whether a built-in becomes an ordinary input or output.
pub fn is_port(builtin: BuiltinVariable) -> bool {
    matches!(builtin, BuiltinVariable::LegacyAttribute | BuiltinVariable::FragColor | BuiltinVariable::FragData)
}
