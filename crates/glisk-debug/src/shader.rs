//! The shader within a kernel, and the calls that lead to a place in it.

use glisk_ir::{Copier, Function, Note, Noted, Region, Site, Stmt};
use glisk_ops::Num;
use glisk_sema::{ExprKind, Module};
use glisk_syntax::Span;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The note that starts the shader, if this is the scope that holds it.
pub fn start_of(region: &Region) -> Option<&Note> {
    match region.blocks()[0].stmts.first() {
        Some(Stmt::Note(note)) if note.what == Noted::Start => Some(note),
        _ => None,
    }
}

/// The copies of a note's values.
pub fn values_of<'a>(copier: &Copier<'a>, note: &Note) -> Vec<Num<'a>> {
    note.values.iter().map(|&(kind, value)| copier.typed(kind, value)).collect()
}

/// Whether running the shader twice, or not at all, could show other than in its outputs.
pub fn has_effects(kernel: &Function, shader: &Region) -> bool {
    let mut found = false;
    shader.blocks()[0].walk(&mut |stmt| {
        if let Stmt::Inst(value) = stmt {
            let code = kernel[*value].code;
            found |= code.has_effect() && !code.memory().is_some_and(|memory| kernel[memory].is_local());
        }
    });
    found
}

/// A call of one of the shader's functions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The function that is called.
    pub function: Arc<str>,
    /// The call.
    pub span: Span,
}

/// Turns the sites of one kernel into places in the source.
#[derive(Debug)]
pub struct Sites {
    origins: Vec<glisk_ir::Origin>,
    callees: FxHashMap<Span, Arc<str>>,
}

impl Sites {
    pub fn new(kernel: &Function, module: &Module) -> Self {
        let callee = |expr: &glisk_sema::Expr| match expr.kind {
            ExprKind::Call { function, .. } => Some((expr.span, module[function].name.as_str().into())),
            _ => None,
        };
        Sites { origins: kernel.origins().to_vec(), callees: module.exprs.items().iter().filter_map(callee).collect() }
    }

    pub fn span(&self, site: usize) -> Span {
        self.origins[site].span
    }

    /// The call that the site is directly inside.
    pub fn caller(&self, site: usize) -> Site {
        self.origins[site].caller
    }

    /// The calls that lead from `main` to the site.
    pub fn calls(&self, site: usize) -> Vec<Call> {
        let callers = std::iter::successors(Some(self.caller(site)), |site| Some(self.caller(site.index())));
        let spans = callers.take_while(|&site| site != Site::default()).map(|site| self.span(site.index()));
        let call =
            |span| Call { function: self.callees.get(&span).cloned().unwrap_or_else(|| "subroutine".into()), span };
        let mut calls: Vec<Call> = spans.map(call).collect();
        calls.reverse();
        calls
    }
}
