//! How big a stage is with its calls inlined, found without inlining them.

use crate::with_stack;
use glisk_sema::{ExprId, ExprKind, FunctionId, Module, StmtId, StmtKind};

/// The number of statements and expressions that `function` comes to.
pub(super) fn inlined_size(module: &Module, function: FunctionId) -> usize {
    Sizes { module, known: vec![None; module.functions.len()] }.function(function)
}

struct Sizes<'m> {
    module: &'m Module,
    known: Vec<Option<usize>>,
}

impl Sizes<'_> {
    fn function(&mut self, id: FunctionId) -> usize {
        let size = self.known[id.index()].or_else(|| self.module[id].body.map(|body| self.stmt(body))).unwrap_or(0);
        *self.known[id.index()].insert(size)
    }

    fn stmt(&mut self, id: StmtId) -> usize {
        let module = self.module;
        let (exprs, stmts): ([Option<ExprId>; 2], Vec<StmtId>) = match module[id].kind {
            StmtKind::Block(stmts) => ([None; 2], module[stmts].to_vec()),
            StmtKind::Declare { initializer: expr, .. } | StmtKind::Return(expr) => ([expr, None], Vec::new()),
            StmtKind::Expr(expr) => ([Some(expr), None], Vec::new()),
            StmtKind::If { condition, then, otherwise } => {
                ([Some(condition), None], otherwise.into_iter().chain([then]).collect())
            }
            StmtKind::Switch { selector, cases } => {
                ([Some(selector), None], module[cases].iter().flat_map(|case| &module[case.body]).copied().collect())
            }
            StmtKind::Loop { condition, step, body, .. } => ([condition, step], vec![body]),
            _ => return 1,
        };
        let own = exprs.into_iter().flatten().fold(1, |sum, expr| self.expr(expr).saturating_add(sum));
        with_stack(|| stmts.into_iter().fold(own, |sum, stmt| self.stmt(stmt).saturating_add(sum)))
    }

    fn expr(&mut self, id: ExprId) -> usize {
        with_stack(|| {
            let own =
                if let ExprKind::Call { function, .. } = self.module[id].kind { self.function(function) } else { 1 };
            self.module.operands(id).fold(own, |sum, operand| self.expr(operand).saturating_add(sum))
        })
    }
}
