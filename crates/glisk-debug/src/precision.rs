//! Mobile precision: which expressions compute in 16 bits, and which declarations a picture needs to be `highp`.

use glisk_ops::Operator;
use glisk_sema::{Builtin, ExprId, ExprKind, FunctionId, Module, Precision, Program, Scalar, VariableId};
use glisk_syntax::{Span, Stage};

/// A variable or a function's result that is `mediump` or `lowp`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// Where that is. [`Span::NONE`] for a built-in.
    pub span: Span,
    stage: Stage,
    what: Declared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Declared {
    Variable(VariableId),
    Result(FunctionId),
}

fn is_low(precision: Option<Precision>) -> bool {
    precision.is_some_and(|precision| precision != Precision::High)
}

/// The declarations whose precision some expression takes.
pub fn declarations(program: &Program) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    for module in program.stages.iter().map(|stage| &stage.module) {
        for (id, expr) in module.exprs.iter().filter(|(_, expr)| is_low(expr.precision)) {
            let (what, name, span) = match (expr.kind, module.root_variable(id)) {
                (ExprKind::Call { function: id, .. }, _) => (Declared::Result(id), &module[id].name, module[id].span),
                (_, Some(id)) => (Declared::Variable(id), &module[id].name, module[id].span),
                _ => continue,
            };
            if !found.iter().any(|known| (known.stage, known.what) == (module.stage, what)) {
                found.push(Declaration { name: name.clone(), span, stage: module.stage, what });
            }
        }
    }
    found
}

/// For each stage, which expressions compute in 16 bits if the `raised` declarations are made `highp`.
pub fn narrow(program: &Program, raised: &[Declaration]) -> Vec<(Stage, Vec<bool>)> {
    let of_stage = |module: &Module| {
        let mut is_raised = Vec::with_capacity(module.exprs.len());
        let is_listed = |what| raised.iter().any(|raised| (raised.stage, raised.what) == (module.stage, what));
        for (id, expr) in module.exprs.iter() {
            is_raised.push(match expr.kind {
                ExprKind::Variable(variable) => is_listed(Declared::Variable(variable)),
                ExprKind::Call { function, .. } => is_listed(Declared::Result(function)),
                _ => deciding_operands(module, id).any(|operand| is_raised[operand.index()]),
            });
        }
        module
            .exprs
            .items()
            .iter()
            .zip(is_raised)
            .map(|(expr, is_raised)| is_low(expr.precision) && !is_raised)
            .collect()
    };
    program.stages.iter().map(|stage| (stage.module.stage, of_stage(&stage.module))).collect()
}

/// The operands of which an expression takes the highest precision (GLSL ES 3.20, "Precision Qualifiers").
fn deciding_operands(module: &Module, id: ExprId) -> impl Iterator<Item = ExprId> {
    let count = match module[id].kind {
        ExprKind::Index { .. }
        | ExprKind::Assign { .. }
        | ExprKind::Binary { op: Operator::Shl | Operator::Shr, .. } => 1,
        ExprKind::Builtin { function, .. } if !matches!(function, Builtin::Formula(_)) => 1,
        _ => usize::MAX,
    };
    let is_boolean = |id: ExprId| module[id].ty.numeric().is_some_and(|numeric| numeric.scalar == Scalar::Bool);
    module.operands(id).take(count).filter(move |&operand| !is_boolean(operand))
}

/// Finds a part of `enough` that is still enough, and from which nothing can be dropped. It tries to drop halves, then
/// quarters and so on, so a few culprits among many take few tries.
///
/// # Errors
/// Those of `is_enough`.
pub fn minimize<T: Clone, E>(
    mut enough: Vec<T>,
    mut is_enough: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    let mut size = enough.len().div_ceil(2).max(1);
    loop {
        let (before, mut start) = (enough.len(), 0);
        while start < enough.len() {
            let without = [&enough[..start], &enough[(start + size).min(enough.len())..]].concat();
            if is_enough(&without)? { enough = without } else { start += size }
        }
        if size == 1 && enough.len() == before {
            return Ok(enough);
        }
        size = size.div_ceil(2);
    }
}
