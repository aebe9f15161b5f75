//! Telling the lowering of a shader where its variables live.

use glisk_ir::{Access, Home, Host, OpaqueOp, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::{InterpolateAt, Storage, Type, TypeKind, Variable, VariableId};

use super::interface::{self, flat_scalars};
use super::{Context, slots, texture};

/// What differs from stage to stage.
pub trait Io<'a> {
    /// Where an input, an output or a shared variable lives.
    fn home(&self, id: VariableId, variable: &'a Variable) -> Home<'a>;

    fn alive(&self) -> Option<Var<'a>> {
        None
    }

    fn interpolate(&self, _: VariableId, _: InterpolateAt, _: &[Num<'a>]) -> Vec<Num<'a>> {
        Vec::new()
    }

    fn emit_vertex(&self) {}

    fn end_primitive(&self) {}
}

impl<'a, F: Fn(VariableId, &'a Variable) -> Home<'a>> Io<'a> for F {
    fn home(&self, id: VariableId, variable: &'a Variable) -> Home<'a> {
        self(id, variable)
    }
}

impl<'a> Context<'a> {
    /// Adds the stage's shader to the kernel. See [`Host::identity`].
    pub(super) fn run_shader(&self, identity: [Num<'a>; 3], io: &dyn Io<'a>) {
        if let Some(linked) = self.linked {
            let mut host = StageHost { cx: self, module: &linked.module, identity, io };
            *self.error.borrow_mut() =
                glisk_ir::lower(self.b, &self.shared.linked, self.stage, self.narrow, &mut host).err();
        }
    }

    /// A home in variables that start with the bits of `values`, and with zeroes where those run out.
    pub(super) fn home_of(&self, variable: &Variable, values: impl IntoIterator<Item = Num<'a>>) -> Home<'a> {
        let mut values = values.into_iter();
        let start =
            |(kind, _)| self.b.var(values.next().map_or(self.b.number(kind, 0.0), |value| value.reinterpret(kind)));
        Home::Variables(flat_scalars(self.types, variable.ty).map(start).collect())
    }

    /// The home of an input that lives in the records of the stage before. `first_vertex` and `patch` number them.
    pub(super) fn incoming_home(
        &self,
        id: VariableId,
        variable: &Variable,
        first_vertex: Num<'a>,
        patch: Num<'a>,
    ) -> Home<'a> {
        let incoming = self.incoming();
        let (slot, record, number) = match variable.per_vertex {
            true => (slots::INPUT, &incoming.vertex, first_vertex),
            false => (slots::EXTRA, &incoming.patch, patch),
        };
        let (start, layout) =
            record.layout(self.types, variable, self.linked.and_then(|linked| interface::source(linked, id)));
        Home::Memory { memory: self.buffer(slot, Access::ReadOnly), base: number * record.stride + start, layout }
    }

    fn resource_home(&self, variable: &Variable) -> Home<'a> {
        let (program, index) = (&self.shared.linked, variable.resource);
        let place = match self.types.kind(self.types.innermost(variable.ty)) {
            TypeKind::Struct(definition) if definition.is_block => {
                let (block, first) = (&program.blocks[index as usize], slots::first_of_block(program, index as usize));
                let access = if block.storage { Access::Shared } else { Access::ReadOnly };
                return Home::Blocks((0..slots::elements(block)).map(|i| self.buffer(first + i, access)).collect());
            }
            TypeKind::Subroutine(_) => self.shared.subroutine_uniform(self.stage, index),
            _ => self.shared.uniform(index),
        };
        let memory = self.buffer(slots::UNIFORMS, Access::ReadOnly);
        Home::Memory { memory, base: self.b.uint(place.offset / 4), layout: place.layout.clone() }
    }
}

struct StageHost<'a, 'cx> {
    cx: &'cx Context<'a>,
    module: &'a glisk_sema::Module,
    identity: [Num<'a>; 3],
    io: &'cx dyn Io<'a>,
}

impl<'a> Host<'a> for StageHost<'a, '_> {
    fn home(&mut self, id: VariableId) -> Home<'a> {
        let variable = &self.module[id];
        match variable.storage {
            Storage::Uniform | Storage::Buffer => self.cx.resource_home(variable),
            _ => self.io.home(id, variable),
        }
    }

    fn alive(&self) -> Option<Var<'a>> {
        self.io.alive()
    }

    fn identity(&self) -> [Num<'a>; 3] {
        self.identity.map(|word| word.to(Kind::Uint))
    }

    fn opaque(&mut self, index: usize, operation: &OpaqueOp<'a>, result: Type) -> Vec<Num<'a>> {
        self.cx.used_opaques.borrow_mut().push(index);
        let (kind, count) = result.numeric().map_or((Kind::Uint, 0), |shape| (shape.scalar.kind(), shape.count()));
        texture::operate(self.cx, index, operation, kind, count)
    }

    fn interpolate(&mut self, variable: VariableId, at: InterpolateAt, argument: &[Num<'a>]) -> Vec<Num<'a>> {
        self.io.interpolate(variable, at, argument)
    }

    // Only stream 0 is rasterised, and nothing captures the others.
    fn emit_vertex(&mut self, stream: u32) {
        if stream == 0 {
            self.io.emit_vertex();
        }
    }

    fn end_primitive(&mut self, stream: u32) {
        if stream == 0 {
            self.io.end_primitive();
        }
    }
}
