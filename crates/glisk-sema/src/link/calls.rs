//! Finds a body for every function that a stage calls.

use glisk_syntax::Span;

use super::Linker;
use crate::call_graph::{self, Call};
use crate::gate::Dialect;
use crate::{Direction, Expr, ExprKind, FunctionId, List, Module, Stmt, StmtKind, Type, conversions, features, rules};

impl Linker {
    pub(super) fn resolve_calls(&mut self, module: &mut Module, dialect: &Dialect, several_shaders: bool) {
        let Some(main) = module.main else {
            self.error(&rules::MISSING_MAIN, Span::NONE, format!("the {} shader has no `main`", module.stage));
            return;
        };
        if several_shaders {
            self.forward_prototypes(module, dialect);
        }
        self.diagnostics.extend(call_graph::find_recursion(module, true));
        let edges = call_graph::edges(module, true);
        let mut reached = vec![false; edges.len()];
        let mut open = vec![main.index(), module.functions.len()];
        while let Some(caller) = open.pop() {
            for &(callee, call) in edges[caller].iter().filter(|(_, call)| !call.dead) {
                if std::mem::replace(&mut reached[callee.index()], true) {
                    continue;
                }
                open.push(callee.index());
                if module[callee].body.is_none() {
                    let message =
                        format!("`{}` is called, but no {} shader defines it", module[callee].name, module.stage);
                    self.error(&rules::UNDEFINED_FUNCTION, module[call.expr].span, message)
                        .label(module[callee].span, "declared here");
                }
            }
        }
        // Calls that can never run need none.
        for &(callee, _) in edges.iter().flatten() {
            let empty = Stmt { kind: StmtKind::Block(List::EMPTY), span: module[callee].span };
            module.functions[callee].body.get_or_insert_with(|| module.stmts.add(empty));
        }
    }

    /// A prototype with no exact definition stands for one in another shader that takes its parameters after
    /// conversions (GLSL 4.60, Function Definitions).
    fn forward_prototypes(&self, module: &mut Module, dialect: &Dialect) {
        let prototypes: Vec<_> = module.functions.ids().filter(|&id| module[id].body.is_none()).collect();

        let mut defined: Vec<_> = module.functions.ids().filter(|&id| module[id].body.is_some()).collect();
        defined.sort_by_key(|&id| &module[id].name);
        for prototype in prototypes {
            let (own, name) = (module.parameters(prototype), &module[prototype].name);
            let types: Vec<_> = own.iter().map(|&(ty, _)| ty).collect();
            let named = defined[defined.partition_point(|&id| module[id].name < *name)..]
                .iter()
                .take_while(|&&id| module[id].name == *name);
            let candidates: Vec<_> = named
                .filter(|&&id| module[id].result == module[prototype].result)
                .map(|&id| (id, module.parameters(id)))
                .filter(|(_, other)| dialect.accepts(other, &types) && other.iter().zip(&own).all(|(a, b)| a.1 == b.1))
                .collect();
            if let Some(target) = conversions::best(&candidates, &types, dialect.has(&features::INT_TO_UINT)) {
                forward(module, prototype, target);
            }
        }
    }
}

/// Gives `prototype` a body that calls `target`.
fn forward(module: &mut Module, prototype: FunctionId, target: FunctionId) {
    let (span, result) = (module[prototype].span, module[prototype].result);
    let expr = |kind, ty| Expr { kind, ty, span, precision: None, value: List::EMPTY };
    let mut args = Vec::new();
    for (parameter, (ty, direction)) in module[prototype].parameters.clone().into_iter().zip(module.parameters(target))
    {
        let own = module[parameter].ty;
        let arg = module.exprs.add(expr(ExprKind::Variable(parameter), own));
        args.push(if direction == Direction::In && own != ty {
            module.exprs.add(expr(ExprKind::Convert(arg), ty))
        } else {
            arg
        });
    }
    let args = module.expr_lists.add_list(args);
    let call = module.exprs.add(expr(ExprKind::Call { function: target, args }, result));
    module.calls.push(Call { caller: Some(prototype), expr: call, dead: false });
    let kind = if result == Type::VOID { StmtKind::Expr(call) } else { StmtKind::Return(Some(call)) };
    let statements = module.stmt_lists.add_list([module.stmts.add(Stmt { kind, span })]);
    module.functions[prototype].body = Some(module.stmts.add(Stmt { kind: StmtKind::Block(statements), span }));
}
