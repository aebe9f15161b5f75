//! The vertex stage. The columns of its work are `gl_VertexID` and `gl_InstanceID`.

use glisk_ir::Access;
use glisk_ops::{Kind, Num};
use glisk_sema::{BuiltinVariable, Port, Storage, Variable};

use super::outputs::Outputs;
use super::slots::{self, constant};
use super::{Context, texel};
use crate::AttributeFormat;

/// What is compiled in about one attribute. Its buffer is cut to start at its first value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fetch {
    pub location: u32,
    pub format: AttributeFormat,
    /// In words.
    pub stride: u32,
    pub divisor: u32,
}

struct Vertex<'a, 'cx> {
    cx: &'cx Context<'a>,
    fetches: &'cx [Fetch],
    id: Num<'a>,
    instance: Num<'a>,
}

pub(super) fn generate<'a>(cx: &Context<'a>, fetches: &[Fetch]) {
    let b = cx.b;
    b.for_range(b.uint(0), cx.invocations(), b.lanes(), |first| {
        let [id, instance] = [0, 1].map(|column| cx.column(column, Kind::Uint, first));
        let (vertex, outputs) = (Vertex { cx, fetches, id, instance }, Outputs::new(cx));
        b.when((first + b.lane()).lt(cx.invocations()), || {
            cx.run_shader([id, instance, b.uint(0)], &|id, variable: &'a Variable| match variable.storage {
                Storage::Output => outputs.home(id),
                _ => {
                    let port = cx.shared.linked.attributes.iter().find(|port| port.variable == id);
                    cx.home_of(variable, port.map_or_else(|| vertex.builtin(variable), |port| vertex.attribute(port)))
                }
            });
        });
        outputs.store_batch(cx, first);
    });
}

impl<'a> Vertex<'a, '_> {
    fn builtin(&self, variable: &Variable) -> Vec<Num<'a>> {
        vec![match variable.builtin {
            Some(BuiltinVariable::VertexId) => self.id,
            Some(BuiltinVariable::InstanceId) => self.instance,
            Some(BuiltinVariable::InstanceIndex) => {
                self.instance + self.cx.constant(Kind::Int, constant::BASE_INSTANCE)
            }
            Some(BuiltinVariable::BaseVertex) => self.cx.constant(Kind::Int, constant::BASE_VERTEX),
            Some(BuiltinVariable::BaseInstance) => self.cx.constant(Kind::Int, constant::BASE_INSTANCE),
            Some(BuiltinVariable::DrawId) => self.cx.constant(Kind::Int, constant::DRAW_ID),
            _ => return Vec::new(),
        }]
    }

    fn attribute(&self, port: &Port) -> Vec<Num<'a>> {
        let Some(shape) = self.cx.types.innermost(port.ty).numeric() else { return Vec::new() };
        let kind = shape.scalar.kind();
        let skipped = port.component as usize / if kind.is_wide() { 2 } else { 1 };
        let locations = port.location..port.location + self.cx.types.scalar_count(port.ty) / u32::from(shape.rows);
        let column = |location| self.fetch(location).into_iter().skip(skipped).take(shape.rows.into());
        locations.flat_map(column).map(|value| value.to(kind)).collect()
    }

    fn fetch(&self, location: u32) -> [Num<'a>; 4] {
        let (cx, b) = (self.cx, self.cx.b);
        let mut value = [0.0, 0.0, 0.0, 1.0].map(|value| b.float(value));
        let Some((position, fetch)) = (0..).zip(self.fetches).find(|(_, fetch)| fetch.location == location) else {
            return value;
        };
        let memory = cx.buffer(slots::first_attribute(&cx.shared.linked) + position, Access::ReadOnly);
        let element = match fetch.divisor {
            0 => self.id,
            divisor => self.instance / divisor + cx.constant(Kind::Uint, constant::BASE_INSTANCE),
        };
        let load = |len: usize| texel::load_words(b, memory, element * fetch.stride, len as u32);
        match fetch.format {
            AttributeFormat::Packed(format) => value = texel::decode(format, &load(format.words())),
            AttributeFormat::Doubles(count) => {
                let words = load(2 * usize::from(count.min(4)));
                value.iter_mut().zip(words.as_chunks().0).for_each(|(value, [low, high])| *value = low.join(*high));
            }
        }
        value
    }
}
