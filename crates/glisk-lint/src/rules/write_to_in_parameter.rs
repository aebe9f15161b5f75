use glisk_sema::{Direction, ExprId, ExprKind, StmtKind, Storage, VariableId};
use rustc_hash::FxHashMap;

use crate::context::{Context, Findings};
use crate::tree::{expression_span, first_part};

rule! {
    /// An array or struct parameter is written and never read again, so the change is lost. GLSL copies every
    /// argument, where C would pass an array by address. Declare the parameter `inout`.
    WRITE_TO_IN_PARAMETER = "write-to-in-parameter"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    let is_copied_aggregate =
        |id: VariableId| module[id].storage == Storage::Parameter(Direction::In) && module[id].ty.numeric().is_none();
    let mut assignments = FxHashMap::<VariableId, Vec<ExprId>>::default();
    for write in cx.flow.writes.iter().filter(|write| is_copied_aggregate(write.variable)) {
        if matches!(module[write.expr].kind, ExprKind::Assign { .. } | ExprKind::Step { .. }) {
            assignments.entry(write.variable).or_default().push(write.expr);
        }
    }
    if assignments.is_empty() {
        return;
    }
    // What an assignment to the parameter reads is lost with it.
    let mut last_reads = FxHashMap::default();
    for (expr, node) in module.exprs.iter() {
        let ExprKind::Variable(variable) = node.kind else { continue };
        let Some(all) = assignments.get(&variable) else { continue };
        let next = all.get(all.partition_point(|assignment| assignment.index() < expr.index()));
        if next.is_none_or(|&next| first_part(module, next).index() > expr.index()) {
            last_reads.insert(variable, expr.index());
        }
    }
    let loops = module.stmts.iter().filter(|(_, statement)| matches!(statement.kind, StmtKind::Loop { .. }));
    let loops: Vec<_> = loops.filter_map(|(id, _)| expression_span(module, id)).collect();
    for (variable, all) in assignments {
        let last = all[all.len() - 1];
        let follows = |&read: &usize| {
            read > last.index() || loops.iter().any(|it| it.contains(&read) && it.contains(&last.index()))
        };
        if !last_reads.get(&variable).is_some_and(follows) {
            found
                .report(
                    cx.span(last),
                    format!("this change to `{}` is lost when the function returns", module[variable].name),
                )
                .label(module[variable].span, "a copy of the argument")
                .help("declare the parameter `inout` if the caller should see the change");
        }
    }
}
