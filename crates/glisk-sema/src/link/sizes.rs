//! Gives a size to each array that was declared without one (GLSL 4.60, Arrays).

use glisk_syntax::Span;
use rustc_hash::FxHashMap;

use super::{Linker, Merged};
use crate::types::Summary;
use crate::{ArraySize, ExprKind, Module, Storage, Type, VariableId, rules};

impl Linker {
    pub(super) fn size_arrays(&mut self, stages: &mut [Merged]) {
        let uniforms = self.uniform_sizes(stages);
        for stage in stages {
            let indexed: Vec<_> = stage.highest_index.keys().map(|&(variable, _)| variable).collect();
            let lacks_size = |id: &VariableId| {
                stage.module[*id].per_vertex
                    || self.types.summary(stage.module[*id].ty).contents & Summary::HAS_UNSIZED != 0
            };
            let mut ids: Vec<_> = stage.module.variables.ids().filter(lacks_size).chain(indexed).collect();
            ids.sort_by_key(|id| id.index());
            ids.dedup();
            for id in ids {
                let variable = &stage.module[id];
                let declared = match variable.storage {
                    Storage::Uniform => uniforms.get(&self.interface_name(variable)).copied(),
                    _ => stage.module.layout.elements(stage.module.stage, variable).filter(|_| variable.per_vertex),
                };
                stage.module.variables[id].ty = self.sized(stage, id, declared);
            }
            self.retype(&mut stage.module);
        }
    }

    /// A uniform array has the size that any stage declares, or else room for the highest index in any stage.
    fn uniform_sizes(&self, stages: &[Merged]) -> FxHashMap<String, u32> {
        let mut sizes = FxHashMap::<String, (bool, u32)>::default();
        for stage in stages {
            for (id, variable) in
                stage.module.variables.iter().filter(|(_, variable)| variable.storage == Storage::Uniform)
            {
                let size = match self.types.as_array(variable.ty) {
                    Some((_, ArraySize::Fixed(count))) => (true, count),
                    Some(_) => (false, stage.highest_index.get(&(id, None)).map_or(1, |&(index, _)| index + 1)),
                    None => continue,
                };
                let known = sizes.entry(self.interface_name(variable)).or_default();
                *known = size.max(*known);
            }
        }
        sizes.into_iter().map(|(name, (_, size))| (name, size)).collect()
    }

    fn sized(&mut self, stage: &Merged, id: VariableId, declared: Option<u32>) -> Type {
        let variable = &stage.module[id];
        let mut ty = variable.ty;
        if let Some(mut block) = self.types.as_block(variable.ty).cloned() {
            for (index, member) in block.members.iter_mut().enumerate() {
                let used = stage.highest_index.get(&(id, Some(index as u32))).copied();
                if variable.storage == Storage::Buffer
                    && used.is_none()
                    && matches!(self.types.as_array(member.ty), Some((_, ArraySize::Unsized)))
                {
                    self.error(
                        &rules::INVALID_ARRAY,
                        member.span,
                        "this array needs a size, since it is not the block's last member",
                    );
                }
                member.ty = self.outer_size(member.ty, None, used, (&member.name, member.span));
            }
            let block = self.intern_struct(block);
            ty = self.with_element(ty, block);
        }
        if let (true, Some((_, ArraySize::Fixed(size))), Some(count)) =
            (variable.per_vertex, self.types.as_array(ty), declared)
            && size != count
        {
            self.error(
                &rules::INVALID_ARRAY,
                variable.span,
                format!("this array has {size} elements for {count} vertices"),
            );
        }
        let ty = self.outer_size(
            ty,
            declared,
            stage.highest_index.get(&(id, None)).copied(),
            (&variable.name, variable.span),
        );
        if let Some(fault) = self.types.summary(ty).excess() {
            self.error(&rules::RESOURCE_LIMIT, variable.span, format!("this type has {fault}"));
        }
        ty
    }

    /// Fixes the outer size of `ty` if it has none, and checks the highest index that is `used`.
    fn outer_size(
        &mut self,
        ty: Type,
        declared: Option<u32>,
        used: Option<(u32, Span)>,
        (name, span): (&str, Span),
    ) -> Type {
        let (element, size) = match self.types.as_array(ty) {
            _ if self.types.specialized_size(ty).is_some() => return ty,
            Some((element, ArraySize::Fixed(size))) => (element, size),
            Some((element, ArraySize::Unsized)) => {
                (element, declared.or(used.map(|(index, _)| index + 1)).unwrap_or(1))
            }
            _ => return ty,
        };
        if let Some((index, at)) = used.filter(|&(index, _)| index >= size) {
            self.error(
                &rules::INDEX_OUT_OF_RANGE,
                at,
                format!("`{name}` has {size} elements, so it has no index {index}"),
            )
            .label(span, "declared here");
        }
        self.types.array(element, ArraySize::Fixed(size))
    }

    fn with_element(&mut self, ty: Type, innermost: Type) -> Type {
        let Some((element, size)) = self.types.as_array(ty) else { return innermost };
        let element = self.with_element(element, innermost);
        self.types.specialized_array(element, size, self.types.specialized_size(ty))
    }

    /// Brings the types of expressions up to date with those of their variables.
    fn retype(&self, module: &mut Module) {
        for id in module.exprs.ids() {
            let expr = module[id];
            module.exprs[id].ty = match expr.kind {
                ExprKind::Length(base) if expr.value.is_empty() => {
                    let count = self.types.indexed(module[base].ty).and_then(|(_, count)| count);
                    module.exprs[id].value = module.length(base, count);
                    continue;
                }
                _ if expr.ty.numeric().is_some() => continue,
                ExprKind::Variable(variable) => module[variable].ty,
                ExprKind::Index { base, .. } => {
                    self.types.indexed(module[base].ty).map_or(expr.ty, |(element, _)| element)
                }
                ExprKind::Member { base, index } => {
                    self.types.as_struct(module[base].ty).map_or(expr.ty, |whole| whole.members[index as usize].ty)
                }
                _ => continue,
            };
        }
    }
}
