//! The limits on loops and indices that WebGL 1 takes from GLSL ES 1.00, Appendix A.

use glisk_ops::Operator;
use glisk_syntax::{Span, Stage, Target};

use super::Checker;
use crate::types::Summary;
use crate::{ExprId, ExprKind, StmtKind, Storage, Type, VariableId, rules};

impl Checker<'_> {
    fn is_webgl1(&self) -> bool {
        self.target == Target::WebGl && !self.at_least(110, 300)
    }

    /// Checks a loop whose first part made the open statements from `start` on, and notes its counter.
    pub(super) fn check_webgl_loop(
        &mut self,
        start: usize,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        span: Span,
    ) {
        if !self.is_webgl1() {
            return;
        }
        match self.counter(start, condition, step) {
            Some(counter) => self.body.loop_counters.push(counter),
            None => {
                self.error(&rules::WEBGL_RESTRICTION, span, "WebGL 1 allows only loops that count between constants")
                    .help("write `for (int i = 0; i < LIMIT; i++)`, and leave it early with `break`");
            }
        }
    }

    fn counter(&self, start: usize, condition: Option<ExprId>, step: Option<ExprId>) -> Option<VariableId> {
        use Operator::*;
        let &[init] = &self.open_statements[start..] else { return None };
        let StmtKind::Declare { variable, initializer: Some(first) } = self.module[init].kind else { return None };
        let is_counter =
            |expr: ExprId| matches!(self.module[expr].kind, ExprKind::Variable(named) if named == variable);
        let ExprKind::Binary { op: Lt | Le | Gt | Ge | Eq | Ne, left, right } = self.module[condition?].kind else {
            return None;
        };
        let tests = is_counter(left) && self.is_constant(right);
        let steps = match self.module[step?].kind {
            ExprKind::Step { target, .. } => is_counter(target),
            ExprKind::Assign { op: Some(Add | Sub), target, value } => is_counter(target) && self.is_constant(value),
            _ => false,
        };
        let counts = [Type::INT, Type::FLOAT].contains(&self.module[variable].ty);
        (counts && self.is_constant(first) && tests && steps).then_some(variable)
    }

    /// Only a vertex shader's uniforms may have an index that is not made of constants and loop counters.
    pub(super) fn check_webgl_index(&mut self, base: ExprId, index: ExprId) {
        let uniform = self.module.root_variable(base).is_some_and(|root| self.module[root].storage == Storage::Uniform);
        let free = uniform
            && self.stage != Some(Stage::Fragment)
            && !self.contains(self.module[base].ty, Summary::HAS_SAMPLER);
        if self.is_webgl1() && !free && !self.is_made_of_counters(index) {
            let message = "WebGL 1 allows only constants and loop counters in this index";
            self.error(&rules::WEBGL_RESTRICTION, self.module[index].span, message);
        }
    }

    fn is_made_of_counters(&self, expr: ExprId) -> bool {
        match self.module[expr].kind {
            _ if self.is_constant(expr) => true,
            ExprKind::Variable(variable) => self.body.loop_counters.contains(&variable),
            ExprKind::Call { .. } => false,
            _ => self.module.operands(expr).all(|operand| self.is_made_of_counters(operand)),
        }
    }
}
