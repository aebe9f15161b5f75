//! What a file of unit tests may do that a shader may not: assign to inputs and uniforms.

use glisk_syntax::Stage;

use super::Checker;
use crate::types::Summary;
use crate::{Expr, ExprId, ExprKind, List, Qualifiers, Stmt, StmtKind, Storage, Variable, VariableId};

impl Checker<'_> {
    /// Whether `target`, a part of an input or a uniform, is assigned to by a test and not by the code under test.
    pub(super) fn is_set_by_test(&self, target: ExprId, variable: &Variable) -> bool {
        let file = || self.sources.range(self.module[target].span).map(|at| at.file);
        self.test_file.is_some() && self.test_file == file() && !self.contains(variable.ty, Summary::HAS_UNSIZED)
    }

    /// Leaves a tree like any other shader's, which runs as one invocation.
    pub(super) fn finish_unit_tests(&mut self) {
        for id in self.module.variables.ids() {
            if self.module[id].written && matches!(self.module[id].storage, Storage::Input | Storage::Uniform) {
                self.replace_with_copy(id);
            }
        }
        if self.stage == Some(Stage::Compute) {
            self.module.layout.local_size = Some([1; 3]);
        }
    }

    /// Has all the code use a global that starts with the variable's value.
    fn replace_with_copy(&mut self, id: VariableId) {
        let module = &mut self.module;
        let original = &mut module.variables[id];
        (original.read, original.written) = (true, false);
        let (ty, span, precision) = (original.ty, original.span, original.qualifiers.precision);
        let qualifiers = Qualifiers { precision, ..Qualifiers::default() };
        let copy = Variable::new(&original.name, ty, span, Storage::Global, qualifiers);
        let copy = module.variables.add(Variable { read: true, written: true, ..copy });
        for expr in module.exprs.ids() {
            if matches!(module[expr].kind, ExprKind::Variable(named) if named == id) {
                module.exprs[expr].kind = ExprKind::Variable(copy);
            }
        }
        let value = module.exprs.add(Expr { kind: ExprKind::Variable(id), ty, span, precision, value: List::EMPTY });
        let kind = StmtKind::Declare { variable: copy, initializer: Some(value) };
        module.initializers.insert(0, module.stmts.add(Stmt { kind, span }));
    }
}
