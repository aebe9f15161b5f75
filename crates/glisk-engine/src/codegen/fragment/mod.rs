//! The fragment stage: interpolation, the shader, the tests and blending, in one kernel.

mod batch;
mod blend;
mod depth_stencil;
mod inputs;

use glisk_ir::{Home, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::{
    Builtin, BuiltinVariable, InterpolateAt, LinkedStage, Sampling, StmtKind, Storage, Variable, VariableId,
};
use smallvec::SmallVec;

use self::batch::{Batch, Sample};
use self::inputs::Inputs;
use super::host::Io;
use super::interface::scalar_qualifiers;
use super::outputs::Outputs;
use super::{Context, calls};
use crate::raster::work::Packing;
use crate::{ColorState, DepthTest, Format, StencilTest};

/// The draw state that is compiled in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    /// `None` is for a full-screen pass, which has no primitives.
    pub packing: Option<Packing>,
    /// 1 for points, 2 for lines and 3 for triangles.
    pub corners: usize,
    pub samples: u32,
    pub colors: SmallVec<Option<(Format, ColorState)>, 1>,
    pub depth: Option<(Format, DepthTest)>,
    pub stencil: Option<[StencilTest; 2]>,
    pub polygon_offset: bool,
    pub depth_clamp: bool,
    pub alpha_to_coverage: bool,
    pub sample_shading: bool,
    pub two_sided_color: bool,
    pub flat_color: bool,
}

/// When the depth and stencil tests run.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Early,
    /// After the shader, which may yet drop fragments; but hidden ones are not shaded.
    LateWithEarlyRejection,
    Late,
}

pub(super) fn generate(cx: &Context, key: &Key) {
    let (order, per_sample) = (order(cx, key), key.samples > 1 && (key.sample_shading || has_sample_input(cx)));
    batch::for_each(cx, key, |batch| {
        if per_sample {
            cx.b.for_range(cx.b.uint(0), key.samples, 1, |index| shade(batch, order, vec![batch.sample(index)]));
        } else {
            shade(batch, order, batch.samples());
        }
    });
}

fn order(cx: &Context, key: &Key) -> Order {
    let Some(linked) = cx.linked.filter(|_| !cx.layout.early_fragment_tests) else { return Order::Early };
    let drops = drops_samples(linked) || key.alpha_to_coverage;
    match () {
        () if has_effects(linked) || (drops && key.stencil.is_some()) => Order::Late,
        () if drops => Order::LateWithEarlyRejection,
        () => Order::Early,
    }
}

/// Whether a shader does nothing but give colours, so that it need not run for a fragment that will be painted over.
pub fn only_colors(linked: &LinkedStage) -> bool {
    !has_effects(linked) && !drops_samples(linked)
}

/// Whether a shader writes memory or its depth.
fn has_effects(linked: &LinkedStage) -> bool {
    use Builtin::{Atomic, CounterAtomic, CounterDecrement, CounterIncrement, ImageAtomic, ImageStore};
    let is_effect = |it: &Variable| it.storage == Storage::Buffer || it.builtin == Some(BuiltinVariable::FragDepth);
    linked.module.variables.items().iter().any(|variable| variable.written && is_effect(variable))
        || calls(linked, |function| {
            matches!(
                function,
                ImageStore | ImageAtomic(_) | Atomic(_) | CounterAtomic(_) | CounterIncrement | CounterDecrement
            )
        })
}

fn drops_samples(LinkedStage { module, .. }: &LinkedStage) -> bool {
    module.stmts.items().iter().any(|stmt| matches!(stmt.kind, StmtKind::Discard))
        || module.variables.items().iter().any(|variable| variable.builtin == Some(BuiltinVariable::SampleMask))
}

/// Whether the shader could tell that the uncovered pixels of a quad are not shaded.
fn has_helpers(cx: &Context) -> bool {
    let spans_quad = |function| glisk_ir::needs_neighbours(function) || matches!(function, Builtin::Vote(_));
    cx.linked.is_some_and(|linked| calls(linked, spans_quad))
}

/// GLSL 4.60, 4.3.4 and 7.1.5.
fn has_sample_input(cx: &Context) -> bool {
    cx.variables(Storage::Input).any(|(_, input)| {
        matches!(input.builtin, Some(BuiltinVariable::SampleId | BuiltinVariable::SamplePosition))
            || scalar_qualifiers(cx.types, input).iter().any(|qualifiers| qualifiers.sampling == Sampling::Sample)
    })
}

/// Runs the shader once for these samples of each pixel.
fn shade<'a>(batch: &Batch<'a, '_>, order: Order, mut samples: Vec<Sample<'a>>) {
    let (cx, b) = (batch.cx, batch.cx.b);
    let inputs = Inputs::new(batch, samples.clone());
    for sample in &mut samples {
        match order {
            Order::Early => sample.covered = depth_stencil::test_and_write(batch, *sample, inputs.depth_at(*sample)),
            Order::LateWithEarlyRejection => {
                sample.covered &= depth_stencil::is_visible(batch, *sample, inputs.depth_at(*sample))
            }
            Order::Late => {}
        }
    }
    let covered = samples.iter().fold(b.bool(false), |any, sample| any | sample.covered);
    b.when(if has_helpers(cx) { batch.any_in_quad(covered) } else { covered }, || {
        let start = covered & batch.in_picture;
        let shader = Shader { inputs: &inputs, outputs: Outputs::new(cx), alive: b.var(start) };
        cx.run_shader([batch.centre[0], batch.centre[1], batch.id_and_side >> 1], &shader);
        // Unless the shader discards, this leaves nothing to test.
        let kept = Some(shader.alive.get()).filter(|alive| alive.handle() != start.handle()).unwrap_or(b.bool(true));
        let colors = blend::Sources::new(cx, &shader.outputs);
        for mut sample in samples {
            sample.covered &= kept & shader.keeps(batch, &colors, sample);
            if order != Order::Early {
                let written = shader.outputs.builtin(BuiltinVariable::FragDepth);
                sample.covered =
                    depth_stencil::test_and_write(batch, sample, written.unwrap_or_else(|| inputs.depth_at(sample)));
            }
            colors.write(batch, sample);
        }
    });
}

struct Shader<'a, 'cx> {
    inputs: &'cx Inputs<'a, 'cx>,
    outputs: Outputs<'a>,
    alive: Var<'a>,
}

impl<'a> Shader<'a, '_> {
    /// Whether `gl_SampleMask` and alpha-to-coverage leave a sample covered (OpenGL 4.6, 17.3.1).
    fn keeps(&self, batch: &Batch<'a, '_>, colors: &blend::Sources<'a>, sample: Sample<'a>) -> Num<'a> {
        let (key, mut keeps) = (batch.key, batch.cx.b.bool(true));
        if let Some(mask) = self.outputs.builtin(BuiltinVariable::SampleMask).filter(|_| key.samples > 1) {
            keeps &= ((mask.to(Kind::Uint) >> sample.index) & 1).ne(0);
        }
        if let Some(alpha) = colors.alpha().filter(|_| key.alpha_to_coverage && key.samples > 1) {
            keeps &= (alpha * key.samples).gt(sample.index.to(Kind::Int).to(Kind::Float));
        }
        keeps
    }
}

impl<'a> Io<'a> for Shader<'a, '_> {
    fn home(&self, id: VariableId, variable: &'a Variable) -> Home<'a> {
        match variable.storage {
            Storage::Output => self.outputs.home(id),
            _ => self.inputs.cx.home_of(variable, self.inputs.values(id, None)),
        }
    }

    fn alive(&self) -> Option<Var<'a>> {
        Some(self.alive)
    }

    fn interpolate(&self, id: VariableId, at: InterpolateAt, argument: &[Num<'a>]) -> Vec<Num<'a>> {
        self.inputs.values(id, Some(self.inputs.offset(at, argument)))
    }
}
