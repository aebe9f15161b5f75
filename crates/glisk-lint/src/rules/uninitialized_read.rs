use glisk_sema::{Direction, Scalar, Storage, Variable};
use glisk_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use crate::context::{Context, Findings};
use crate::flow::UnwrittenRead;
use crate::tree::{all_parts, width};

rule! {
    /// A variable is read before it is written. Locals, globals, `shared` variables, outputs and `out` parameters all
    /// start undefined: some drivers give zero, and others whatever the register last held. Give the variable a value
    /// where it is declared, or before its first use. `--fix` starts it at zero.
    UNINITIALIZED_READ = "uninitialized-read"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let mut seen = FxHashSet::default();
    for read in &cx.flow.unwritten_reads {
        let variable = &cx.module[read.variable];
        let is_own = matches!(variable.storage, Storage::Local | Storage::Parameter(_));
        let can_run = is_own || read.function.is_none_or(|function| cx.flow.functions[function.index()].reached);
        if !can_run || variable.name.is_empty() || !seen.insert(read.variable) {
            continue;
        }
        let verb = if read.condition.is_some() { "can be" } else { "is" };
        let warning =
            found.report(cx.span(read.expr), format!("`{}` {verb} read before it is written", name(cx, read)));
        if let Some(condition) = read.condition {
            warning.label(cx.span(condition), "only one side of this condition writes it");
        }
        warning.label(variable.span, "declared here with no value");
        match variable.storage {
            Storage::Parameter(Direction::Out) => {
                warning.help("an `out` parameter starts undefined: assign it first, or make it `inout`")
            }
            Storage::Shared => warning.help("have one invocation write it, then call `barrier()`"),
            _ => warning.help("give it a value first"),
        };
        start_at_zero(cx, read, variable, warning);
    }
}

/// The variable, with the components or the member that has no value.
fn name(cx: &Context, read: &UnwrittenRead) -> String {
    let variable = &cx.module[read.variable];
    let part = match cx.module.types.as_struct(variable.ty) {
        _ if read.parts == all_parts(cx.module, variable.ty) => return variable.name.clone(),
        Some(definition) => definition.members[read.parts.trailing_zeros() as usize].name.clone(),
        None => "xyzw".char_indices().filter(|(index, _)| read.parts >> index & 1 != 0).map(|(_, it)| it).collect(),
    };
    format!("{}.{part}", variable.name)
}

fn start_at_zero(cx: &Context, read: &UnwrittenRead, variable: &Variable, warning: &mut Diagnostic) {
    let Some(numeric) = variable.ty.numeric() else { return };
    let zero = match (numeric.scalar, width(variable.ty)) {
        (Scalar::Float, Some(1)) => "0.0".into(),
        (Scalar::Int, Some(1)) => "0".into(),
        (Scalar::Bool, Some(1)) => "false".into(),
        (Scalar::Float, _) => format!("{numeric}(0.0)"),
        _ => format!("{numeric}(0)"),
    };
    let sources = cx.subject.sources;
    match variable.storage {
        Storage::Local | Storage::Global => _ = warning.fix(variable.span.after(), format!(" = {zero}")),
        Storage::Parameter(_) => {
            let body = read.function.and_then(|function| sources.range(cx.module[cx.module[function].body?].span));
            if let Some(body) = body.filter(|body| sources.file(body.file).text[body.range.clone()].starts_with('{')) {
                let inside = body.range.start + 1;
                warning.fix(sources.file(body.file).span(inside..inside), format!(" {} = {zero};", variable.name));
            }
        }
        _ => {}
    }
}
