//! Which functions call which.

use glisk_syntax::Diagnostic;
use smallvec::SmallVec;

use crate::{ExprId, ExprKind, FunctionId, Module, rules};

/// A call of a user's function or through a subroutine uniform.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// `None` in a global's initialiser.
    pub caller: Option<FunctionId>,
    pub expr: ExprId,
    /// Whether a constant condition rules it out.
    pub dead: bool,
}

/// For each function and then for the initialisers: what it may call.
pub(crate) fn edges(module: &Module, subroutines: bool) -> Vec<SmallVec<(FunctionId, Call), 2>> {
    let mut edges = vec![SmallVec::new(); module.functions.len() + 1];
    let candidates: Vec<_> = module.functions.iter().filter_map(|(id, f)| Some((id, f.subroutine.as_ref()?))).collect();
    for &call in &module.calls {
        let from = &mut edges[call.caller.map_or(module.functions.len(), FunctionId::index)];
        match module[call.expr].kind {
            ExprKind::Call { function, .. } => from.push((function, call)),
            ExprKind::CallSubroutine { uniform, .. } if subroutines => {
                let fitting =
                    candidates.iter().filter(|(_, subroutine)| subroutine.types.contains(&module[uniform].ty));
                from.extend(fitting.map(|&(function, _)| (function, call)));
            }
            _ => {}
        }
    }
    edges
}

/// Reports the first cycle of calls (GLSL 4.60, Function Definitions).
pub(crate) fn find_recursion(module: &Module, subroutines: bool) -> Option<Diagnostic> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }
    let calls_upward = |call: &Call| match module[call.expr].kind {
        ExprKind::Call { function, .. } => call.caller.is_none_or(|caller| function.index() < caller.index()),
        _ => !subroutines,
    };
    if module.calls.iter().all(calls_upward) {
        return None;
    }
    let edges = edges(module, subroutines);
    let mut marks = vec![Mark::New; module.functions.len()];
    // Each open function, and how many of its calls have been followed.
    let mut path: Vec<(FunctionId, usize)> = Vec::new();
    for root in module.functions.ids() {
        path.push((root, 0));
        while let Some((function, followed)) = path.last_mut() {
            let next = edges[function.index()].get(*followed).filter(|_| marks[function.index()] != Mark::Done);
            marks[function.index()] = if next.is_some() { Mark::Open } else { Mark::Done };
            *followed += 1;
            match next {
                Some(&(callee, call)) if marks[callee.index()] == Mark::Open => {
                    let cycle = path.iter().map(|&(function, _)| function).skip_while(|&function| function != callee);
                    let names: Vec<_> = cycle.take(16).chain([callee]).map(|id| module[id].name.as_str()).collect();
                    let message = format!("`{}` calls itself, and GLSL has no recursion", module[callee].name);
                    let mut diagnostic = Diagnostic::error(&rules::RECURSION, module[call.expr].span, message);
                    diagnostic.note(format!("the calls are {}", names.join(" -> ")));
                    return Some(diagnostic);
                }
                Some(&(callee, _)) => path.push((callee, 0)),
                None => _ = path.pop(),
            }
        }
    }
    None
}
