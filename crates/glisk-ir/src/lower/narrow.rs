//! Computing in 16 bits, as phones do for `mediump` and `lowp`.

use super::{Lowering, Scalars};
use crate::Builder;
use glisk_ops::math::packing;
use glisk_ops::{Formula, Kind, Machine, Num, Op, Tensor};
use glisk_sema::ExprId;

impl<'a> Lowering<'a, '_> {
    pub(super) fn is_narrow(&self, id: ExprId) -> bool {
        self.narrow.get(id.index()) == Some(&true)
    }

    /// Values as the expression can hold them.
    pub(super) fn fitted(&self, id: ExprId, values: Scalars<'a>) -> Scalars<'a> {
        if self.is_narrow(id) { values.iter().map(|&value| self.narrowed(value)).collect() } else { values }
    }

    /// The rounding is glisk's own code, which instruments should not take for the shader's. So it is a call.
    fn narrowed(&self, value: Num<'a>) -> Num<'a> {
        match value.known() {
            Some(_) => packing::narrow(value),
            None => self.b.call(Formula::Narrow, &[value.into()], &[value.kind()])[0],
        }
    }

    /// The geometric functions are defined by formulas whose every step is narrow, so `length` can overflow.
    pub(super) fn narrow_formula(&self, formula: Formula, args: &[Tensor<'a>]) -> Option<Scalars<'a>> {
        matches!(formula, Formula::Dot | Formula::Length | Formula::Distance | Formula::Normalize).then(|| {
            let machine = Narrow(self.b);
            let args: Vec<_> = args
                .iter()
                .map(|arg| Tensor::vector(arg.iter().map(|x| Num::new(&machine, x.kind(), x.handle()))))
                .collect();
            formula.expand(&args)[0].iter().map(|&x| self.b.num(x.kind(), x.into())).collect()
        })
    }
}

/// Rounds the result of each operation.
struct Narrow<'a>(&'a Builder);

impl Machine for Narrow<'_> {
    fn constant(&self, kind: Kind, bits: u64) -> u64 {
        Machine::constant(self.0, kind, bits)
    }

    fn apply(&self, op: Op, kind: Kind, args: [u64; 3]) -> u64 {
        let exact = Num::new(self.0, op.result(kind), Machine::apply(self.0, op, kind, args));
        self.0.call(Formula::Narrow, &[exact.into()], &[exact.kind()])[0].handle()
    }

    fn known(&self, handle: u64) -> Option<u64> {
        Machine::known(self.0, handle)
    }
}
