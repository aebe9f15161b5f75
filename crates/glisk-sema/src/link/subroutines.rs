//! A stage's subroutines and subroutine uniforms (GLSL 4.60, Subroutines).

use rustc_hash::FxHashMap;

use super::Linker;
use crate::types::Summary;
use crate::{Module, Storage, Uniform, limits, rules};

impl Linker {
    /// Gives each subroutine an index, and lists the uniforms that pick among them.
    pub(super) fn link_subroutines(&mut self, module: &mut Module) -> Vec<Uniform> {
        let functions: Vec<_> = module.functions.ids().filter(|&id| module[id].subroutine.is_some()).collect();
        let (mut indices, mut names) = (FxHashMap::default(), FxHashMap::default());
        for function in functions.iter().map(|&id| &module[id]) {
            let index = function.subroutine.as_ref().and_then(|subroutine| subroutine.index);
            if let Some(other) = index.and_then(|index| indices.insert(index, function.span)) {
                self.error(&rules::LOCATION_OVERLAP, function.span, "this subroutine's index is already used")
                    .label(other, "used here");
            }
            names.insert(function.name.as_str(), function.span);
        }
        for function in module.functions.items().iter().filter(|function| function.body.is_some()) {
            if let Some(&other) = names.get(function.name.as_str()).filter(|&&other| other != function.span) {
                self.error(&rules::REDEFINITION, function.span, "a subroutine cannot be overloaded")
                    .label(other, "the subroutine");
            }
        }
        let mut free = (0..).filter(|index| !indices.contains_key(index));
        for &id in &functions {
            let subroutine = module.functions[id].subroutine.iter_mut();
            subroutine.for_each(|subroutine| subroutine.index = subroutine.index.or_else(|| free.next()));
        }
        self.check_limit(module.stage, "subroutines", functions.len() as u32, limits::SUBROUTINES, Default::default());

        let (mut uniforms, mut locations) = (Vec::new(), Vec::new());
        for id in module.variables.ids() {
            let variable = &module[id];
            if variable.storage != Storage::Uniform
                || self.types.summary(variable.ty).contents & Summary::HAS_SUBROUTINE == 0
            {
                continue;
            }
            let ty = self.types.innermost(variable.ty);
            if !functions
                .iter()
                .filter_map(|&id| module[id].subroutine.as_ref())
                .any(|subroutine| subroutine.types.contains(&ty))
            {
                self.error(
                    &rules::UNDEFINED_FUNCTION,
                    variable.span,
                    format!("no subroutine has the type `{}`", self.types.display(ty)),
                );
            }
            locations.push(variable.qualifiers.layout.location);
            uniforms.push(Uniform::of(module, variable));
            module.variables[id].resource = uniforms.len() as u32 - 1;
        }
        self.place_uniforms(&mut uniforms, &locations, limits::SUBROUTINES);
        uniforms
    }
}
