//! What may be read and written.

use glisk_syntax::Stage;

use super::Checker;
use crate::types::Summary;
use crate::{BuiltinVariable, ExprId, ExprKind, Memory, Storage, Variable, rules};

impl Checker<'_> {
    /// Notes that the value of `expr` is used.
    #[inline]
    pub(super) fn read(&mut self, expr: ExprId) {
        let Some(root) = self.module.root_variable(expr) else { return };
        let variable = &mut self.module.variables[root];
        variable.read = true;
        if variable.storage == Storage::Buffer && self.memory(expr).writeonly {
            self.error(&rules::READ_OF_WRITEONLY, self.module[expr].span, "this is `writeonly`, so it cannot be read");
        }
        if self.module[expr].ty.numeric().is_none() {
            self.check_whole_value(expr);
        }
    }

    fn check_whole_value(&mut self, expr: ExprId) {
        let (ty, span) = (self.module[expr].ty, self.module[expr].span);
        if self.is_es() && self.types.as_block(ty).is_some() {
            self.error(&rules::INVALID_TYPE, span, "a block is not a value; use its members");
        } else if self.contains(ty, Summary::HAS_UNSIZED) {
            self.error(&rules::INVALID_ARRAY, span, "an array with no size cannot be used as a whole");
        }
    }

    /// Notes that `expr` is written, or reports that it cannot be.
    pub(super) fn write(&mut self, expr: ExprId) {
        let span = self.module[expr].span;
        let (mut part, mut vertex) = (expr, None);
        let root = loop {
            match self.module[part].kind {
                ExprKind::Variable(root) => break root,
                ExprKind::Builtin { .. } if self.module.is_behind_reference(part) => {
                    if self.memory(expr).readonly {
                        self.error(&rules::NOT_ASSIGNABLE, span, "this cannot be written: it is `readonly`");
                    }
                    return;
                }
                ExprKind::Error => return,
                ExprKind::Swizzle { base, swizzle } => {
                    let components = swizzle.components();
                    if (1..components.len()).any(|at| components[..at].contains(&components[at])) {
                        self.error(
                            &rules::NOT_ASSIGNABLE,
                            span,
                            "a swizzle that repeats a component cannot be written",
                        );
                    }
                    part = base;
                }
                ExprKind::Index { base, index } => (part, vertex) = (base, Some(index)),
                ExprKind::Member { base, .. } => part = base,
                _ => {
                    self.error(&rules::NOT_ASSIGNABLE, span, "this is not a variable, so it cannot be written");
                    return;
                }
            }
        };
        self.module.variables[root].written = true;
        if let Some(reason) = self.why_not_writable(expr, &self.module[root], vertex) {
            let (text, declared) = (self.sources.text(self.module[part].span), self.module[root].span);
            self.error(&rules::NOT_ASSIGNABLE, span, format!("`{text}` cannot be written: {reason}"))
                .label(declared, "declared here");
        } else if self.body.loop_counters.contains(&root) {
            self.error(&rules::WEBGL_RESTRICTION, span, "WebGL 1 does not let a loop's body change its counter");
        } else if self.module[expr].ty.numeric().is_none() {
            self.check_whole_value(expr);
        }
    }

    /// `vertex` is the index that is applied to the variable itself.
    fn why_not_writable(&self, expr: ExprId, variable: &Variable, vertex: Option<ExprId>) -> Option<&'static str> {
        let is_invocation = |index: ExprId| match self.module[index].kind {
            ExprKind::Variable(index) => self.module[index].builtin == Some(BuiltinVariable::InvocationId),
            _ => false,
        };
        match variable.storage {
            _ if variable.qualifiers.constant => Some("it is `const`"),
            Storage::Uniform if !self.is_set_by_test(expr, variable) => Some("it is a uniform"),
            Storage::Input if !self.is_set_by_test(expr, variable) => Some("it is an input"),
            Storage::Buffer if self.memory(expr).readonly => Some("it is `readonly`"),
            Storage::Output
                if variable.per_vertex
                    && self.stage == Some(Stage::TessControl)
                    && !vertex.is_some_and(is_invocation) =>
            {
                Some("an invocation may write only its own vertex, `[gl_InvocationID]`")
            }
            _ if !self.is_plain_data(self.module[expr].ty) => Some("its type is opaque"),
            _ => None,
        }
    }

    /// The memory qualifiers of the innermost member or variable that `expr` is a part of and that has any.
    pub(super) fn memory(&self, expr: ExprId) -> Memory {
        let own = match self.module[expr].kind {
            ExprKind::Variable(variable) => return self.module[variable].qualifiers.memory,
            ExprKind::Member { base, index } => {
                self.types.as_struct(self.module[base].ty).map(|whole| whole.members[index as usize].qualifiers.memory)
            }
            _ => None,
        };
        let outer = || self.module[expr].kind.base().map(|base| self.memory(base));
        own.filter(|memory| *memory != Memory::default()).or_else(outer).unwrap_or_default()
    }
}
