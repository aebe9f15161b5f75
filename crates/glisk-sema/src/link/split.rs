//! Between separable stages, a block's members can meet loose variables by location (OpenGL 4.6, 7.4.1).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::varyings::declared;
use crate::{ExprKind, Module, Storage, Variable};

impl Linker {
    /// Turns each block on the `storage` side of `module` into loose variables if `other` has one where a member is.
    pub(super) fn split_blocks(&self, module: &mut Module, storage: Storage, other: &Module) {
        let opposite = if storage == Storage::Input { Storage::Output } else { Storage::Input };
        let loose = declared(other, opposite).filter(|(_, variable)| self.types.as_block(variable.ty).is_none());
        let wanted: FxHashSet<_> = loose.filter_map(|(_, variable)| variable.qualifiers.layout.location).collect();
        let mut first_members = FxHashMap::default();
        for id in declared(module, storage).map(|(id, _)| id).collect::<Vec<_>>() {
            let Variable { ty, read, written, .. } = module[id];
            let members =
                self.types.as_struct(ty).filter(|block| block.is_block).map_or(&[][..], |block| &block.members);
            if members.iter().filter_map(|member| member.qualifiers.layout.location).any(|at| wanted.contains(&at)) {
                let variables = members.iter().map(|m| Variable {
                    read,
                    written,
                    ..Variable::new(&m.name, m.ty, m.span, storage, m.qualifiers)
                });
                first_members.insert(id, module.variables.add_list(variables).range().start);
                // What is left of the block is no part of the interface.
                module.variables[id].storage = Storage::Global;
            }
        }
        for id in module.exprs.ids().filter(|_| !first_members.is_empty()) {
            if let ExprKind::Member { base, index } = module[id].kind
                && let ExprKind::Variable(block) = module[base].kind
                && let Some(first) = first_members.get(&block)
            {
                module.exprs[id].kind = ExprKind::Variable(crate::Id::new(first + index as usize));
            }
        }
    }
}
