//! A stage's outputs, in variables, and their way into vertex records.

use glisk_ir::{Access, Builder, Home, Shape, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::{BuiltinVariable, Storage, Variable, VariableId};
use glisk_syntax::Stage;

use super::interface::{self, Name, flat_scalars};
use super::{Context, slots};

/// The variables for the flat scalars of each output that the shader names.
pub struct Outputs<'a>(Vec<(VariableId, &'a Variable, Vec<Var<'a>>)>);

impl<'a> Outputs<'a> {
    pub fn new(cx: &Context<'a>) -> Self {
        let unwritten = |ty| flat_scalars(cx.types, ty).map(|(kind, _)| cx.b.var(cx.b.unwritten(kind))).collect();
        Self(cx.variables(Storage::Output).map(|(id, variable)| (id, variable, unwritten(variable.ty))).collect())
    }

    pub fn scalars(&self, id: VariableId) -> &[Var<'a>] {
        self.0.iter().find(|(output, ..)| *output == id).map_or(&[], |(.., scalars)| scalars)
    }

    pub fn home(&self, id: VariableId) -> Home<'a> {
        Home::Variables(self.scalars(id).to_vec())
    }

    /// The first scalar of a built-in output, if the shader writes it.
    pub fn builtin(&self, builtin: BuiltinVariable) -> Option<Num<'a>> {
        let (.., scalars) =
            self.0.iter().find(|(_, variable, _)| variable.builtin == Some(builtin) && variable.written)?;
        Some(scalars.first()?.get())
    }

    /// The words of the vertex's record as the outputs are now. Those that nothing fills are `None`.
    pub fn record(&self, cx: &Context<'a>) -> Vec<Option<Num<'a>>> {
        let record = &cx.outgoing().vertex;
        let mut words = vec![None; record.stride as usize];
        words[..4].fill(Some(cx.b.uint(0)));
        for (id, variable, scalars) in &self.0 {
            let mut scalars = scalars.iter().map(|scalar| scalar.get());
            for (name, ty) in interface::parts(cx.types, variable, Some(*id)) {
                let values = scalars.by_ref().take(cx.types.scalar_count(ty) as usize);
                let values: Vec<_> = values.flat_map(|value| split(limit_color(cx, name, value))).collect();
                record
                    .words(name)
                    .into_iter()
                    .flatten()
                    .zip(values)
                    .for_each(|(i, word)| words[i as usize] = Some(word));
            }
        }
        words
    }

    /// Stores the records of a whole batch, whose first has this number, four words at a time.
    pub fn store_batch(&self, cx: &Context<'a>, first: Num<'a>) {
        let (b, words) = (cx.b, self.record(cx));
        let (memory, stride) = (cx.buffer(slots::OUTPUT, Access::Private), words.len() as u32);
        let quad_start = (first + (b.lane() & !3)) * stride;
        for (group, offset) in words.as_chunks::<4>().0.iter().zip((0..stride).step_by(4)) {
            if let Some(filler) = group.iter().copied().flatten().next() {
                for (vertex, words) in (0..).zip(transpose(b, group.map(|word| word.unwrap_or(filler)))) {
                    b.store(memory, Shape::Quad, quad_start + (vertex * stride + offset), words);
                }
            }
        }
    }
}

fn split(value: Num) -> Vec<Num> {
    if value.kind().is_wide() { vec![value.low(), value.high()] } else { vec![value.reinterpret(Kind::Uint)] }
}

/// The compatibility profile's colours are clamped on their way to the rasteriser (OpenGL 4.6 compatibility, 13.1).
fn limit_color<'a>(cx: &Context, name: Option<Name>, value: Num<'a>) -> Num<'a> {
    use BuiltinVariable::{BackColor, BackSecondaryColor, FrontColor, FrontSecondaryColor};
    let is_color =
        matches!(name, Some(Name::Builtin(FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor)));
    let is_last = std::ptr::eq(cx.outgoing(), cx.shared.interface_before(Stage::Fragment));
    if is_color && is_last { value.clamp(0, 1) } else { value }
}

/// Turns four values for each lane of a quad into each lane's four values.
fn transpose<'a>(b: &'a Builder, [x, y, z, w]: [Num<'a>; 4]) -> [Num<'a>; 4] {
    let exchange = |bit: u32, low: Num<'a>, high: Num<'a>| {
        let (upper, other) = ((b.lane() & bit).ne(0), [0, 1, 2, 3].map(|lane| lane ^ bit as u8));
        (upper.select(b.swizzle(high, other), low), upper.select(high, b.swizzle(low, other)))
    };
    let ((even_xy, odd_xy), (even_zw, odd_zw)) = (exchange(1, x, y), exchange(1, z, w));
    let ((first, third), (second, fourth)) = (exchange(2, even_xy, even_zw), exchange(2, odd_xy, odd_zw));
    [first, second, third, fourth]
}
