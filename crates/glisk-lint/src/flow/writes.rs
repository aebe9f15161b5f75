//! Which variables each piece of code may write, whatever path it takes.

use glisk_sema::{Builtin, Direction, ExprId, ExprKind, Module, Storage, VariableId};

use crate::tree::any_part;

/// One place that writes a variable.
#[derive(Clone, Copy)]
pub struct Write {
    pub expr: ExprId,
    pub variable: VariableId,
    /// Whether it can give the variable its first value, as `x += 1` and `x = min(x, y)` cannot.
    pub initializes: bool,
}

/// Every write, in the order of the expressions.
pub fn find(module: &Module) -> Vec<Write> {
    let mut writes = Vec::new();
    for (expr, node) in module.exprs.iter() {
        let mut add = |variable: Option<VariableId>, initializes| {
            writes.extend(variable.map(|variable| Write { expr, variable, initializes }));
        };
        match node.kind {
            ExprKind::Assign { op: None, target, value } => {
                let is_target = |part: ExprId| match (module[part].kind, module[target].kind) {
                    (ExprKind::Variable(a), ExprKind::Variable(b)) => a == b,
                    _ => false,
                };
                add(module.root_variable(target), !any_part(module, value, &is_target));
            }
            ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => add(module.root_variable(target), false),
            ExprKind::Call { args, .. } | ExprKind::CallSubroutine { args, .. } | ExprKind::Builtin { args, .. } => {
                let atomic = matches!(node.kind, ExprKind::Builtin { function: Builtin::Atomic(_), .. });
                let outputs =
                    module[args].iter().enumerate().map(|(index, &arg)| (arg, direction(module, expr, index)));
                for (arg, direction) in outputs.filter(|&(_, direction)| direction != Direction::In) {
                    add(module.root_variable(arg), !atomic || direction == Direction::Out);
                }
            }
            _ => {}
        }
    }
    writes
}

/// The direction of one argument of a call.
pub fn direction(module: &Module, call: ExprId, index: usize) -> Direction {
    let of_parameter = |parameter: Option<&VariableId>| match parameter.map(|&id| module[id].storage) {
        Some(Storage::Parameter(direction)) => direction,
        _ => Direction::In,
    };
    match module[call].kind {
        ExprKind::Call { function, .. } => of_parameter(module[function].parameters.get(index)),
        ExprKind::CallSubroutine { uniform, .. } => {
            let fits = |function: &&glisk_sema::Function| {
                function.subroutine.as_ref().is_some_and(|it| it.types.contains(&module[uniform].ty))
            };
            of_parameter(module.functions.items().iter().find(fits).and_then(|function| function.parameters.get(index)))
        }
        ExprKind::Builtin { function: Builtin::Atomic(glisk_sema::AtomicOp::Exchange), .. } if index == 0 => {
            Direction::Out
        }
        ExprKind::Builtin { function: Builtin::Atomic(_), .. } if index == 0 => Direction::InOut,
        ExprKind::Builtin { overload, .. } => Builtin::direction(overload, index),
        _ => Direction::In,
    }
}
