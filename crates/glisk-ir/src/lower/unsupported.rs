//! What compiles for a GPU but does not run on the CPU.

use super::{LowerError, Result};
use glisk_sema::{ArraySize, Builtin, BuiltinVariable, Expr, ExprKind, Extended, Interpolation, Module, TypeKind};
use glisk_syntax::{Span, Stage};

/// Checks that the CPU engine runs everything that `module` uses.
///
/// # Errors
/// With the name of the first stage, type, function or variable that it does not run.
pub fn check_support(module: &Module) -> Result<()> {
    let refuse = |span, what| Err(LowerError { span, message: format!("the CPU engine does not run {what}") });
    if matches!(module.stage, Stage::Task | Stage::Mesh) || module.stage.traces_rays() {
        return refuse(module.main.map_or(Span::NONE, |main| module[main].span), format!("{} shaders", module.stage));
    }
    let found = module.exprs.items().iter().find_map(|expr| Some((expr.span, unsupported(module, expr)?)));
    found.map_or(Ok(()), |(span, what)| refuse(span, what))
}

fn unsupported(module: &Module, expr: &Expr) -> Option<String> {
    match expr.kind {
        ExprKind::Builtin { function, overload, .. } => {
            let is_float = expr.ty.numeric().is_some_and(|numeric| numeric.scalar.is_float());
            match function {
                Builtin::Extended(Extended::Combine | Extended::NonUniform | Extended::WorkgroupSize) => {}
                Builtin::Extended(_) => return Some(format!("`{}`", Builtin::name(overload))),
                Builtin::Atomic(_) | Builtin::ImageAtomic(glisk_sema::AtomicOp::Add) if is_float => {
                    return Some(format!("`{}` on floating-point numbers", Builtin::name(overload)));
                }
                _ => {}
            }
        }
        ExprKind::Variable(variable) => {
            let variable = &module[variable];
            if variable.builtin.is_some_and(BuiltinVariable::is_extended) {
                return Some(format!("`{}`", variable.name));
            } else if variable.qualifiers.interpolation == Some(Interpolation::PerVertex) {
                return Some("`pervertexEXT` inputs".into());
            }
        }
        _ => {}
    }
    match module.types.kind(expr.ty) {
        TypeKind::Numeric(numeric) if numeric.scalar.is_sized() => Some(format!("the type `{numeric}`")),
        TypeKind::Reference(reference) => Some(format!("buffer references such as `{}`", reference.name)),
        TypeKind::Array { size: ArraySize::Runtime, .. } if matches!(expr.kind, ExprKind::Variable(_)) => {
            Some("arrays of descriptors with no size".into())
        }
        _ => None,
    }
}
