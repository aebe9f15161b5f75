//! What must be known about a whole stage before its first statement is lowered.

use super::{Home, Host, LowerError, MAX_LOCAL_WORDS, Result, flat_layout};
use crate::Builder;
use glisk_sema::{Access, Builtin, BuiltinVariable, ExprKind, Lookup, Module, StmtKind, Storage, TypeKind, Variable};

/// Up to this many elements, choosing among registers is faster than a gather.
const MAX_SELECTED: u32 = 4;

pub(super) struct Survey {
    /// Whether anything is `precise`. All arithmetic of the stage is then left as written, which the
    /// specification allows and which saves tracing what contributes to each such variable.
    pub precise: bool,
    /// Whether helper lanes matter.
    pub has_derivatives: bool,
    /// For each variable, whether it holds a long array that is indexed at run time.
    indexed: Vec<bool>,
}

impl Survey {
    pub fn new(module: &Module) -> Self {
        let precise = module.variables.iter().any(|(_, variable)| is_precise(module, variable))
            || module.functions.iter().any(|(_, function)| function.qualifiers.precise);
        let mut survey = Survey { precise, has_derivatives: false, indexed: vec![false; module.variables.len()] };
        for (_, expr) in module.exprs.iter() {
            match expr.kind {
                ExprKind::Index { base, index } if module.value(index).is_none() => {
                    let count = module.types.dimensions(module[base].ty).fold(1, u32::saturating_mul);
                    if let Some(variable) = module.root_variable(base).filter(|_| count > MAX_SELECTED) {
                        survey.indexed[variable.index()] = true;
                    }
                }
                ExprKind::Builtin { function, .. } => survey.has_derivatives |= needs_neighbours(function),
                _ => {}
            }
        }
        for (_, stmt) in module.stmts.iter() {
            if let StmtKind::Declare { variable, initializer: Some(value) } = stmt.kind {
                survey.indexed[variable.index()] &= module[variable].written || module.value(value).is_none();
            }
        }
        survey
    }

    /// Where each variable lives that has one place for the whole invocation.
    pub fn homes<'a>(&self, b: &'a Builder, module: &Module, host: &mut dyn Host<'a>) -> Result<Vec<Option<Home<'a>>>> {
        let mut local_words = 0u32;
        let homes = module.variables.iter().map(|(id, variable)| match variable.storage {
            Storage::Local | Storage::Global | Storage::Parameter(_) if self.indexed[id.index()] => {
                let layout = flat_layout(&module.types, variable.ty);
                local_words = local_words.saturating_add(layout.size / 4);
                if local_words > MAX_LOCAL_WORDS {
                    let message = format!("the arrays of one invocation take more than {MAX_LOCAL_WORDS} words");
                    return Err(LowerError { span: variable.span, message });
                }
                Ok(Some(Home::Memory { memory: b.local(layout.size / 4), base: b.uint(0), layout }))
            }
            Storage::Local | Storage::Global | Storage::Parameter(_) => Ok(None),
            _ if !variable.is_used() || variable.builtin == Some(BuiltinVariable::HelperInvocation) => Ok(None),
            _ if matches!(module.types.kind(module.types.innermost(variable.ty)), TypeKind::Opaque(_)) => Ok(None),
            _ => Ok(Some(host.home(id))),
        });
        homes.collect()
    }
}

fn is_precise(module: &Module, variable: &Variable) -> bool {
    let block = module.types.as_struct(module.types.innermost(variable.ty));
    variable.qualifiers.precise || block.is_some_and(|block| block.members.iter().any(|m| m.qualifiers.precise))
}

/// Whether a built-in function reads what the other fragments of its quad compute.
pub fn needs_neighbours(function: Builtin) -> bool {
    matches!(
        function,
        Builtin::Derivative(..)
            | Builtin::QueryLod
            | Builtin::Interpolate(_)
            | Builtin::Texture(Lookup { access: Access::Implicit, .. })
    )
}
