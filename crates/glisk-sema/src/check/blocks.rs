//! Interface blocks (GLSL 4.60, Interface Blocks).

use glisk_syntax::ast::QualifierWord::*;
use glisk_syntax::ast::{self, TypeBase};
use glisk_syntax::{Span, Stage};

use super::Checker;
use super::interface::Role;
use super::layout_items::Key;
use super::qualifiers::{AUXILIARY, INTERPOLATION, MEMORY, PRECISION, STORAGE, Written, words};
use super::scope::Entity;
use crate::types::Summary;
use crate::{
    ArraySize, Field, Layout, Member, Memory, Packing, Parts, Qualifiers, Sampling, Storage, Struct, Type, Variable,
    features, limits, rules,
};

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &ast::Block) {
        let (name, span) = (self.name(block.name.name), block.name.span);
        let written = self.qualifiers(block.qualifiers, false);
        let storage = self.storage(&written);
        let mut qualifiers = self.block_qualifiers(&written, storage, span);
        if storage == Storage::Output {
            qualifiers.invariant |= self.defaults.all_invariant;
            self.place_output(&mut qualifiers, &written, Type::FLOAT);
        }
        if written.layout.get(Key::BufferReference).is_some() {
            return self.reference_block(block, &written, &qualifiers);
        }
        let mut members = self.block_members(block, &written, &qualifiers, storage);
        let built_in = name == "gl_PerVertex" || self.redeclare_mesh_block(block, &mut members);
        if name == "gl_PerVertex" {
            self.redeclare_per_vertex(block, storage, &mut members);
        } else if !built_in && self.scopes.get(block.name.name) != Some(Entity::Block) {
            self.declare(block.name, Entity::Block);
        }
        let ty = self.block_type(block.name, storage, members.clone());
        if built_in && block.instance.is_none() {
            return self.declare_loose_members(block, members, storage);
        }
        let instance = block.instance.map(|instance| instance.name);
        let whole = block.instance.map_or(ty, |instance| self.with_dimensions(ty, instance.dimensions));
        let name = instance.map_or("", |instance| self.name(instance.name));
        let mut variable =
            Variable::new(name, whole, instance.map_or(span, |instance| instance.span), storage, qualifiers);
        self.check_block(&mut variable, &written, block, ty);
        let variable = self.module.variables.add(variable);
        match instance {
            Some(_) if built_in => _ = self.builtins.insert(name, variable),
            Some(instance) => self.declare(instance, Entity::Variable(variable)),
            None => {}
        }
        let declarators = self.ast[block.members].iter().flat_map(|line| &self.ast[line.declarators]);
        for (index, declarator) in declarators.enumerate().filter(|_| !built_in) {
            match instance {
                Some(_) => self.check_identifier(declarator.name),
                None => self.declare(declarator.name, Entity::Member(variable, index as u32)),
            }
        }
    }

    /// An input and an output block that are declared alike share a type, so that one can be copied to the other.
    fn block_type(&mut self, name: ast::Ident, storage: Storage, members: Vec<Member>) -> Type {
        let opposite = if storage == Storage::Input { Storage::Output } else { Storage::Input };
        let twin = self.blocks.get(&(name.name, opposite)).map(|&(ty, _)| ty).filter(|&ty| {
            self.types
                .as_struct(ty)
                .is_some_and(|twin| twin.members.iter().map(Member::identity).eq(members.iter().map(Member::identity)))
        });
        let ty = twin.unwrap_or_else(|| {
            self.add_struct(Struct { name: self.name(name.name).into(), span: name.span, is_block: true, members })
        });
        if let Some((_, first)) = self.blocks.insert((name.name, storage), (ty, name.span)) {
            self.redefinition(name, first);
        }
        ty
    }

    /// The members of `out gl_PerVertex { ... };` are the same loose variables as without the block.
    fn declare_loose_members(&mut self, block: &ast::Block, members: Vec<Member>, storage: Storage) {
        let declarators = self.ast[block.members].iter().flat_map(|line| &self.ast[line.declarators]);
        for (Member { ty, span, qualifiers, builtin, .. }, declarator) in members.into_iter().zip(declarators) {
            let name = self.name(declarator.name.name);
            let variable = Variable { builtin, ..Variable::new(name, ty, span, storage, qualifiers) };
            match self.builtins.get(name) {
                Some(&earlier) => self.module.variables[earlier] = variable,
                None => _ = self.builtins.insert(name, self.module.variables.add(variable)),
            }
        }
    }

    fn block_qualifiers(&mut self, written: &Written, storage: Storage, span: Span) -> Qualifiers {
        let mut qualifiers = written.resolve();
        match storage {
            Storage::Uniform | Storage::Buffer => {
                let buffer = storage == Storage::Buffer;
                let what = if buffer { "a buffer block" } else { "a uniform block" };
                self.require(if buffer { &features::STORAGE_BLOCKS } else { &features::UNIFORM_BLOCKS }, span, what);
                self.allow_words(written, if buffer { STORAGE | MEMORY } else { STORAGE }, what);
                let pushed = qualifiers.layout.push_constant;
                let tight = buffer || pushed || self.has(&features::SCALAR_LAYOUT);
                self.allow_layout(written, what, |key| match key {
                    Key::Packing(packing) => tight || packing != Packing::Std430,
                    Key::Binding | Key::Set => !pushed,
                    Key::PushConstant => !buffer,
                    Key::ShaderRecord | Key::BufferReference | Key::ReferenceAlign => buffer,
                    _ => matches!(key, Key::RowMajor(_) | Key::Align),
                });
                let (defaults, layout) =
                    (if buffer { self.defaults.buffer } else { self.defaults.uniform }, &mut qualifiers.layout);
                layout.packing =
                    Some(layout.packing.or(pushed.then_some(Packing::Std430)).or(defaults.packing).unwrap_or_default());
                layout.row_major = Some(layout.row_major.or(defaults.row_major).unwrap_or_default());
                self.check_placement(written, layout.packing);
            }
            Storage::Input | Storage::Output if !written.has(Varying) => {
                let what = format!("{} block", self.describe(storage));
                let possible = self.role(storage) == Role::Varying && self.stage != Some(Stage::Compute);
                self.require(if possible { &features::IO_BLOCKS } else { &features::NEVER }, span, &what);
                // Vulkan shaders are written for glslang, which takes these on a whole block.
                let extra = if self.module.vulkan { INTERPOLATION | AUXILIARY } else { 0 };
                self.allow_words(
                    written,
                    self.interface_words(storage) & (STORAGE | words(&[Patch, PerPrimitive, PerVertex]) | extra),
                    &what,
                );
                self.allow_layout(written, &what, |key| {
                    key == Key::Location
                        || (storage == Storage::Output
                            && matches!(key, Key::Stream | Key::XfbBuffer | Key::XfbOffset | Key::XfbStride))
                });
            }
            Storage::Payload(_) => self.check_payload(written),
            _ => {
                _ = self.error(
                    &rules::INVALID_QUALIFIER,
                    span,
                    "a block must be a global `in`, `out`, `uniform` or `buffer`",
                )
            }
        }
        qualifiers
    }

    /// `offset` and `align` mean something only in the standard layouts.
    fn check_placement(&mut self, written: &Written, packing: Option<Packing>) {
        for item in written.layout.0.iter().filter(|item| matches!(item.key, Key::Offset | Key::Align)) {
            let (name, span) = (self.name(item.name.name), item.name.span);
            self.require(&features::ENHANCED_LAYOUTS, span, format_args!("`{name}` in a block"));
            if matches!(packing, Some(Packing::Shared | Packing::Packed)) {
                self.error(&rules::INVALID_LAYOUT, span, format!("`{name}` needs a `std140` or `std430` block"));
            } else if item.key == Key::Align && !item.value.is_power_of_two() {
                self.error(&rules::INVALID_LAYOUT, span, "`align` must be a power of two");
            }
        }
    }

    pub(super) fn block_members(
        &mut self,
        block: &ast::Block,
        outer: &Written,
        inherited: &Qualifiers,
        storage: Storage,
    ) -> Vec<Member> {
        let mut members = Vec::new();
        for line in &self.ast[block.members] {
            let written = self.qualifiers(line.qualifiers, false);
            self.check_member_qualifiers(&written, outer, inherited, storage);
            if matches!(line.ty.base, TypeBase::Struct(_)) {
                self.error(&rules::INVALID_TYPE, line.ty.span, "a struct cannot be defined inside a block");
            }
            let start = members.len();
            self.members(line, &written, &mut members);
            for member in &mut members[start..] {
                inherit(&mut member.qualifiers, inherited);
                if !self.is_plain_data(member.ty) {
                    self.error(
                        &rules::INVALID_TYPE,
                        member.span,
                        format!("a block cannot hold {}", self.quote(member.ty)),
                    );
                } else if matches!(storage, Storage::Input | Storage::Output) {
                    self.check_interface_type(member.ty, &member.qualifiers, storage, member.span);
                    self.check_location(
                        &written,
                        member.ty,
                        storage,
                        member.qualifiers.layout.location.or(inherited.layout.location).is_some(),
                    );
                }
                if storage == Storage::Output {
                    self.place_output(&mut member.qualifiers, &written, member.ty);
                }
            }
        }
        self.size_members(&mut members, storage);
        self.locate_members(&mut members, inherited.layout.location);
        members
    }

    fn check_member_qualifiers(
        &mut self,
        written: &Written,
        outer: &Written,
        inherited: &Qualifiers,
        storage: Storage,
    ) {
        let (what, own_storage) = ("a member of this block", outer.words & STORAGE);
        if matches!(storage, Storage::Input | Storage::Output) {
            self.allow_words(written, (self.interface_words(storage) & !STORAGE) | own_storage, what);
            self.allow_layout(written, what, |key| match key {
                Key::Stream | Key::XfbBuffer | Key::XfbOffset | Key::XfbStride => storage == Storage::Output,
                _ => matches!(key, Key::Location | Key::Component),
            });
            if let Some((_, span)) = written.layout.get(Key::Location) {
                self.require(&features::MEMBER_LOCATIONS, span, "`location` on a member");
            }
        } else {
            let memory = if storage == Storage::Buffer { MEMORY } else { 0 };
            self.allow_words(written, own_storage | PRECISION | words(&[Precise]) | memory, what);
            self.allow_layout(written, what, |key| matches!(key, Key::RowMajor(_) | Key::Offset | Key::Align));
            self.check_placement(written, inherited.layout.packing);
        }
        for (key, own) in [(Key::Stream, inherited.layout.stream), (Key::XfbBuffer, inherited.layout.xfb_buffer)] {
            if let Some((value, span)) = written.layout.get(key).filter(|&(value, _)| value != own.unwrap_or(0)) {
                self.error(
                    &rules::INVALID_LAYOUT,
                    span,
                    format!("this is {value}, but the block's is {}", own.unwrap_or(0)),
                );
            }
        }
    }

    /// The last member of a buffer block may have a run-time size; on desktop, indices give others theirs.
    fn size_members(&mut self, members: &mut [Member], storage: Storage) {
        let count = members.len();
        for (index, member) in members.iter_mut().enumerate() {
            let Some((element, size)) = self.types.as_array(member.ty) else { continue };
            let runtime = storage == Storage::Buffer && index + 1 == count;
            let implicit = !self.is_es() || member.name.starts_with("gl_");
            if self.contains(element, Summary::HAS_UNSIZED) || (size == ArraySize::Unsized && !runtime && !implicit) {
                self.error(
                    &rules::INVALID_ARRAY,
                    member.span,
                    "only the last member of a buffer block can leave out its outer size",
                );
                member.ty = Type::ERROR;
            } else if size == ArraySize::Unsized && runtime {
                member.ty = self.types.array(element, ArraySize::Runtime);
            }
        }
    }

    /// Members follow each other from the block's location, or from one of their own.
    fn locate_members(&mut self, members: &mut [Member], block: Option<u32>) {
        let is_located = |member: &Member| member.qualifiers.layout.location.is_some();
        if let Some(member) = members
            .iter()
            .find(|member| !is_located(member))
            .filter(|_| block.is_none() && members.iter().any(is_located))
        {
            self.error(
                &rules::INVALID_LAYOUT,
                member.span,
                "this member needs a `location`, since others have one and the block has none",
            );
        }
        let mut next = block;
        for member in members {
            let location = &mut member.qualifiers.layout.location;
            *location = location.or(next);
            next = location.map(|location| location.saturating_add(self.types.locations(member.ty, false)));
        }
    }

    /// Checks what depends on the instance, or on the whole block `ty`.
    fn check_block(&mut self, variable: &mut Variable, written: &Written, block: &ast::Block, ty: Type) {
        let mut instance = variable.ty;
        if matches!(variable.storage, Storage::Input | Storage::Output) {
            instance = self.shape_per_vertex(variable);
            self.check_location(written, instance, variable.storage, true);
            if instance != ty && instance != Type::ERROR {
                self.check_array_of_blocks(block);
            }
            if variable.storage == Storage::Output {
                self.place_output(&mut variable.qualifiers, written, instance);
            }
        } else if let Some(packing) = variable.qualifiers.layout.packing {
            self.check_range(written, Key::Binding, self.types.dimensions(instance).product(), limits::BLOCK_BINDINGS);
            self.check_offsets(ty, packing);
        }
        let sizes = std::iter::successors(self.types.as_array(instance), |&(element, _)| self.types.as_array(element));
        let implicit = usize::from(
            !self.is_es() && !variable.per_vertex && (variable.storage != Storage::Uniform || self.module.vulkan),
        );
        let (count, missing) =
            (sizes.clone().count(), sizes.skip(implicit).any(|(_, size)| size == ArraySize::Unsized));
        if missing {
            self.error(&rules::INVALID_ARRAY, variable.span, "this array of blocks needs a size");
        } else if count > 1 && self.is_es() {
            self.error(&rules::INVALID_ARRAY, variable.span, "GLSL ES has no arrays of arrays of blocks");
        }
    }

    /// GLSL 4.60, Input Layout Qualifiers.
    fn check_array_of_blocks(&mut self, block: &ast::Block) {
        if self.name(block.name.name) == "gl_PerVertex" {
            self.error(
                &rules::INVALID_REDECLARATION,
                block.name.span,
                "`gl_PerVertex` has only the one array dimension",
            );
        }
        for qualifier in self.ast[block.members].iter().flat_map(|line| &self.ast[line.qualifiers]) {
            if let ast::QualifierKind::Layout(items) = qualifier.kind
                && self.ast[items].iter().any(|item| self.name(item.name.name) == "location")
            {
                self.error(
                    &rules::INVALID_LAYOUT,
                    qualifier.span,
                    "in an array of blocks, only the block can have a `location`",
                );
            }
        }
    }

    pub(super) fn check_offsets(&mut self, ty: Type, packing: Packing) {
        let has_offset = |member: &Member| member.qualifiers.layout.offset.is_some();
        let Some(block) = self.types.as_struct(ty).filter(|block| block.members.iter().any(has_offset)) else { return };
        let Parts::Struct(fields) = Layout::of(&self.types, ty, packing).parts else { return };
        // Vulkan lets offsets come in any order.
        let overlaps = |field: &Field| {
            let mut others = fields.iter().filter(|other| !std::ptr::eq(*other, field));
            others.any(|other| {
                other.offset < field.offset + field.layout.size && field.offset < other.offset + other.layout.size
            })
        };
        let mut end = 0;
        let fault = block.members.iter().zip(&fields).find_map(|(member, field)| {
            let previous_end = std::mem::replace(&mut end, field.offset + field.layout.size);
            let offset = member.qualifiers.layout.offset?;
            if offset % field.layout.align != 0 {
                Some((
                    member.span,
                    format!("the offset {offset} is not a multiple of this member's alignment, {}", field.layout.align),
                ))
            } else {
                (offset < previous_end && (!self.module.vulkan || overlaps(field))).then(|| {
                    (member.span, format!("the offset {offset} is before {previous_end}, where the last member ends"))
                })
            }
        });
        if let Some((span, message)) = fault {
            self.error(&rules::INVALID_LAYOUT, span, message);
        }
    }
}

fn inherit(member: &mut Qualifiers, block: &Qualifiers) {
    let (own, outer) = (member.memory, block.memory);
    member.memory = Memory {
        coherent: own.coherent || outer.coherent,
        volatile: own.volatile || outer.volatile,
        restrict: own.restrict || outer.restrict,
        readonly: own.readonly || outer.readonly,
        writeonly: own.writeonly || outer.writeonly,
    };
    member.interpolation = member.interpolation.or(block.interpolation);
    if member.sampling == Sampling::Center {
        member.sampling = block.sampling;
    }
    member.patch |= block.patch;
    member.per_primitive |= block.per_primitive;
    member.invariant |= block.invariant;
    let (own, outer) = (&mut member.layout, &block.layout);
    own.row_major = own.row_major.or(outer.row_major);
    own.align = own.align.or(outer.align);
    own.stream = own.stream.or(outer.stream);
    own.xfb_buffer = own.xfb_buffer.or(outer.xfb_buffer);
}
