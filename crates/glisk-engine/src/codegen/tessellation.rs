//! The tessellation stages. Each patch's input records are consecutive.

use glisk_ir::{Access, Home};
use glisk_ops::{Kind, Num};
use glisk_sema::{BuiltinVariable, Storage, Variable};
use glisk_syntax::Stage;

use super::Context;
use super::outputs::Outputs;
use super::slots::{self, constant, cursor};

/// One run is one batch, so that it can stop at a barrier. The one column of its work is `gl_PrimitiveID`.
pub(super) fn control<'a>(cx: &Context<'a>) {
    let (b, first) = (cx.b, cx.cursor(cursor::FIRST));
    let (invocation, primitive_id) = (first + b.lane(), cx.column(0, Kind::Int, first));
    let vertices_in = cx.constant(Kind::Uint, constant::PATCH_VERTICES);
    let vertices_out = cx.layout.output_vertices.unwrap_or(1);
    let patch = invocation / vertices_out;
    b.when(invocation.lt(cx.invocations()), || {
        cx.run_shader([primitive_id, invocation - patch * vertices_out, b.uint(0)], &|id, variable: &'a Variable| {
            match variable.builtin {
                _ if variable.storage == Storage::Output => {
                    let (slot, record, number) = match variable.per_vertex {
                        true => (slots::OUTPUT, &cx.outgoing().vertex, patch * vertices_out),
                        false => (slots::EXTRA, &cx.outgoing().patch, patch),
                    };
                    let (start, layout) = record.layout(cx.types, variable, Some(id));
                    Home::Memory {
                        memory: cx.buffer(slot, Access::Private),
                        base: number * record.stride + start,
                        layout,
                    }
                }
                Some(BuiltinVariable::InvocationId) => cx.home_of(variable, [invocation - patch * vertices_out]),
                Some(BuiltinVariable::PrimitiveId) => cx.home_of(variable, [primitive_id]),
                Some(BuiltinVariable::PatchVerticesIn) => cx.home_of(variable, [vertices_in]),
                _ if variable.per_vertex => cx.incoming_home(id, variable, patch * vertices_in, patch),
                _ => cx.home_of(variable, []),
            }
        });
    });
}

/// The columns of its work are the three of `gl_TessCoord`, the patch's number and `gl_PrimitiveID`.
pub(super) fn evaluation<'a>(cx: &Context<'a>) {
    let b = cx.b;
    let from_control = cx.shared.linked.stage(Stage::TessControl).and_then(|stage| stage.module.layout.output_vertices);
    let vertices =
        from_control.map_or_else(|| cx.constant(Kind::Uint, constant::PATCH_VERTICES), |count| b.uint(count));
    b.for_range(b.uint(0), cx.invocations(), b.lanes(), |first| {
        let [u, v, w, patch, primitive_id]: [Num; _] =
            [0, 1, 2, 3, 4].map(|column| cx.column(column, Kind::Uint, first));
        let outputs = Outputs::new(cx);
        b.when((first + b.lane()).lt(cx.invocations()), || {
            cx.run_shader([primitive_id, b.uint(0), b.uint(0)], &|id, variable: &'a Variable| match variable.builtin {
                _ if variable.storage == Storage::Output => outputs.home(id),
                Some(BuiltinVariable::TessCoord) => cx.home_of(variable, [u, v, w]),
                Some(BuiltinVariable::PrimitiveId) => cx.home_of(variable, [primitive_id]),
                Some(BuiltinVariable::PatchVerticesIn) => cx.home_of(variable, [vertices]),
                _ => cx.incoming_home(id, variable, patch * vertices, patch),
            });
        });
        outputs.store_batch(cx, first);
    });
}
