//! Constant folding. All arithmetic is that of `glisk_ops`, so a folded value is what a run would give.

use glisk_ops::{Folder, Formula, Num, Operator, Tensor};
use glisk_syntax::Span;
use smallvec::SmallVec;

use super::Checker;
use crate::{Constant, ExprId, List, Numeric, arena, limits, rules};

impl Checker<'_> {
    pub(super) fn is_constant(&self, expr: ExprId) -> bool {
        !self.module[expr].value.is_empty()
    }

    fn tensor(&self, expr: ExprId) -> Tensor<'static> {
        let expr = &self.module[expr];
        let columns = expr.ty.numeric().map_or(1, |numeric| numeric.columns.into());
        Tensor::matrix(columns, self.module[expr.value].iter().map(|part| part.on(&Folder)))
    }

    fn store(&mut self, parts: &[Num]) -> List<Constant> {
        self.module.constants.add_list(parts.iter().map(|part| Constant { kind: part.kind(), bits: part.handle() }))
    }

    /// Applies `change` to each component, if `expr` is constant.
    #[inline]
    pub(super) fn fold_each(&mut self, expr: ExprId, change: impl Fn(Num<'static>) -> Num<'static>) -> List<Constant> {
        if self.is_constant(expr) { self.store(&self.tensor(expr).map(change)) } else { List::EMPTY }
    }

    #[inline]
    pub(super) fn fold_binary(&mut self, op: Operator, left: ExprId, right: ExprId) -> List<Constant> {
        if !self.is_constant(left) || !self.is_constant(right) {
            return List::EMPTY;
        }
        self.store(&op.apply(&self.tensor(left), &self.tensor(right)))
    }

    pub(super) fn fold_formula(&mut self, formula: Formula, args: &[ExprId]) -> List<Constant> {
        if !args.iter().all(|&arg| self.is_constant(arg)) {
            return List::EMPTY;
        }
        let args: SmallVec<_, 4> = args.iter().map(|&arg| self.tensor(arg)).collect();
        self.store(&formula.apply(&args)[0])
    }

    pub(super) fn fold_numeric_constructor(&mut self, shape: Numeric, args: &[ExprId]) -> List<Constant> {
        if !args.iter().all(|&arg| self.is_constant(arg)) {
            return List::EMPTY;
        }
        let value = |&arg: &ExprId| self.module[arg].value;
        // The parts of `vec3(1.0, 2.0, 3.0)` already lie side by side.
        let side_by_side = args.array_windows().all(|[a, b]| value(a).range().end == value(b).range().start);
        let whole =
            args.first().map(|first| arena::part(value(first), 0, args.iter().map(|arg| value(arg).len()).sum()));
        let fits = |&whole: &List<Constant>| {
            whole.len() == shape.count() && self.module[whole].iter().all(|part| part.kind == shape.scalar.kind())
        };
        if let Some(whole) = whole.filter(|_| side_by_side && !shape.is_matrix()).filter(fits) {
            return whole;
        }
        let args: SmallVec<_, 4> = args.iter().map(|&arg| self.tensor(arg)).collect();
        self.store(&shape.construct(&args))
    }

    /// The values of `args` end to end, as an array or a struct holds them.
    pub(super) fn fold_aggregate(&mut self, args: &[ExprId], span: Span) -> Option<List<Constant>> {
        if !args.iter().all(|&arg| self.is_constant(arg)) {
            return Some(List::EMPTY);
        }
        let count: usize = args.iter().map(|&arg| self.module[arg].value.len()).sum();
        self.spend(count, span)?;
        let parts: Vec<_> = args.iter().flat_map(|&arg| &self.module[self.module[arg].value]).copied().collect();
        Some(self.module.constants.add_list(parts))
    }

    /// Counts work on whole arrays and structs, which can double with each line.
    pub(super) fn spend(&mut self, scalars: usize, span: Span) -> Option<()> {
        self.folded += scalars;
        if self.folded <= limits::CONSTANT_SCALARS {
            return Some(());
        }
        let message =
            format!("this shader's constant arrays and structs have more than {} scalars", limits::CONSTANT_SCALARS);
        self.fail(&rules::RESOURCE_LIMIT, span, message)
    }

    /// The `len` flat scalars of `base` from `offset` on, if it is constant.
    pub(super) fn fold_part(&self, base: ExprId, offset: u32, len: u32) -> List<Constant> {
        if self.is_constant(base) {
            arena::part(self.module[base].value, offset as usize, len as usize)
        } else {
            List::EMPTY
        }
    }
}
