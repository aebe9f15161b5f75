//! The geometry stage. Each primitive's input records are consecutive, and the one column of its work is
//! `gl_PrimitiveIDIn`.
//!
//! Each invocation has room for `max_vertices` records, and writes how many it filled to [`slots::EXTRA`]. A record's
//! first window word says how many vertices of its strip came before it.

use glisk_ir::{Access, Home, Shape, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::{BuiltinVariable, Primitive, Storage, Variable, VariableId};

use super::host::Io;
use super::outputs::Outputs;
use super::{Context, slots};
use crate::raster::VertexFormat;

struct Invocation<'a, 'cx> {
    cx: &'cx Context<'a>,
    number: Num<'a>,
    primitive_id: Num<'a>,
    outputs: Outputs<'a>,
    emitted: Var<'a>,
    in_strip: Var<'a>,
}

pub(super) fn generate(cx: &Context) {
    let b = cx.b;
    b.for_range(b.uint(0), cx.invocations(), b.lanes(), |first| {
        let (number, primitive_id) = (first + b.lane(), cx.column(0, Kind::Int, first));
        let [emitted, in_strip] = [b.uint(0); 2].map(|zero| b.var(zero));
        let invocation = Invocation { cx, number, primitive_id, outputs: Outputs::new(cx), emitted, in_strip };
        b.when(number.lt(cx.invocations()), || cx.run_shader([primitive_id, b.uint(0), b.uint(0)], &invocation));
        b.store(cx.buffer(slots::EXTRA, Access::Private), Shape::Run, first, emitted.get());
    });
}

impl<'a> Io<'a> for Invocation<'a, '_> {
    fn home(&self, id: VariableId, variable: &'a Variable) -> Home<'a> {
        let cx = self.cx;
        let invocations = cx.layout.invocations.unwrap_or(1);
        let primitive = self.number / invocations;
        let corners = cx.layout.input_primitive.map_or(1, Primitive::vertices);
        match variable.builtin {
            _ if variable.storage == Storage::Output => self.outputs.home(id),
            Some(BuiltinVariable::InvocationId) => cx.home_of(variable, [self.number - primitive * invocations]),
            Some(BuiltinVariable::PrimitiveId) => cx.home_of(variable, [self.primitive_id]),
            _ if variable.per_vertex => cx.incoming_home(id, variable, primitive * corners, primitive),
            _ => cx.home_of(variable, []),
        }
    }

    fn emit_vertex(&self) {
        let (cx, room) = (self.cx, self.cx.layout.output_vertices.unwrap_or(0));
        let mut words = self.outputs.record(cx);
        words[VertexFormat::WINDOW] = Some(self.in_strip.get());
        let (memory, fits) = (cx.buffer(slots::OUTPUT, Access::Private), self.emitted.get().lt(room));
        let start = (self.number * room + self.emitted.get()) * words.len() as u32;
        for (offset, word) in (0..).zip(words).filter_map(|(offset, word)| Some((offset, word?))) {
            cx.b.store_if(fits, memory, start + offset, word);
        }
        self.emitted.set(self.emitted.get() + fits.to(Kind::Uint));
        self.in_strip.set(self.in_strip.get() + 1);
    }

    fn end_primitive(&self) {
        self.in_strip.set(0);
    }
}
