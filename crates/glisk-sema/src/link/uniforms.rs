//! The uniforms outside blocks, which all stages share (GLSL 4.60, Uniform Variables).

use glisk_syntax::Span;
use rustc_hash::FxHashMap;

use super::Linker;
use super::compare::{self, Difference, Mismatch};
use crate::types::Summary;
use crate::{
    ArraySize, Constant, LayoutQualifiers, Member, Module, Opaque, OpaqueUniform, Program, Qualifiers, Storage, Type,
    TypeKind, Uniform, Variable, limits, rules,
};

/// Says that two initial values differ, if both are given.
pub fn initial_values([a, b]: [&[Constant]; 2]) -> Mismatch {
    (!a.is_empty() && !b.is_empty() && a != b).then(|| ["given one value".into(), "given another value".into()])
}

impl Uniform {
    pub(super) fn of(module: &Module, variable: &Variable) -> Self {
        let initial = Some(module[variable.value].to_vec()).filter(|value| !value.is_empty());
        Self {
            name: variable.name.clone(),
            ty: variable.ty,
            span: variable.span,
            location: 0,
            initial,
            used: variable.is_used(),
        }
    }
}

impl Linker {
    fn is_plain_uniform(&self, variable: &Variable) -> bool {
        variable.storage == Storage::Uniform
            && self.types.as_block(variable.ty).is_none()
            && self.types.summary(variable.ty).contents & Summary::HAS_SUBROUTINE == 0
    }

    pub(super) fn link_uniforms(&mut self, program: &mut Program) {
        let mut indices = FxHashMap::default();
        let mut qualifiers: Vec<Qualifiers> = Vec::new();
        for stage in &mut program.stages {
            let module = &mut stage.module;
            self.check_stage_limits(module);
            for id in module.variables.ids().filter(|&id| self.is_plain_uniform(&module[id])).collect::<Vec<_>>() {
                let (new, own) = (Uniform::of(module, &module[id]), module[id].qualifiers);
                let index = *indices.entry(new.name.clone()).or_insert(qualifiers.len());
                module.variables[id].resource = index as u32;
                if index == qualifiers.len() {
                    program.uniforms.push(new);
                    qualifiers.push(own);
                } else {
                    self.merge_uniform(module, (&mut program.uniforms[index], &mut qualifiers[index]), (new, own));
                }
            }
        }
        let written: Vec<_> = qualifiers.iter().map(|qualifiers| qualifiers.layout.location).collect();
        self.place_uniforms(&mut program.uniforms, &written, limits::UNIFORM_LOCATIONS);
        if self.sound().is_some() {
            for (index, (uniform, qualifiers)) in program.uniforms.iter().zip(&qualifiers).enumerate() {
                let mut path = uniform.name.clone();
                self.list_opaques(uniform.ty, &mut path, (index as u32, 0), &qualifiers.layout, &mut program.opaques);
            }
            self.check_counters(program);
        }
    }

    fn merge_uniform(
        &mut self,
        module: &Module,
        (old, a): (&mut Uniform, &mut Qualifiers),
        (new, b): (Uniform, Qualifiers),
    ) {
        let spans = [old.span, new.span];
        // GLSL ES 100 minds precision only where both stages use the uniform.
        let precise =
            module.version.is_es() && !module.vulkan && (module.version.number > 100 || (old.used && new.used));
        let members = |a: &Member, b: &Member| compare::precision(&a.qualifiers, &b.qualifiers).filter(|_| precise);
        let qualifiers = compare::resource(a, &b)
            .filter(|_| !module.vulkan)
            .or_else(|| compare::precision(a, &b).filter(|_| precise))
            .or_else(|| initial_values([&old.initial, &new.initial].map(|value| value.as_deref().unwrap_or_default())));
        if let Some(difference) = self
            .compare_types([old.ty, new.ty], spans, &members)
            .or(qualifiers.map(|says| Difference::new(spans, says)))
        {
            self.mismatch(&new.name, difference, "an earlier stage");
        }
        a.layout.location = a.layout.location.or(b.layout.location);
        a.layout.binding = a.layout.binding.or(b.layout.binding);
        old.initial = old.initial.take().or(new.initial);
        old.used |= new.used;
    }

    /// Checks the locations that are `written`, and puts the other uniforms after them.
    pub(super) fn place_uniforms(&mut self, uniforms: &mut [Uniform], written: &[Option<u32>], limit: u32) {
        let mut order: Vec<_> = (0..uniforms.len()).collect();
        order.sort_by_key(|&index| written[index].unwrap_or(u32::MAX));
        let (mut end, mut total, mut last) = (0u32, 0u32, Span::NONE);
        for index in order {
            let uniform = &mut uniforms[index];
            let count = self.types.uniform_locations(uniform.ty);
            uniform.location = written[index].unwrap_or(end);
            total = total.saturating_add(count);
            if uniform.location < end {
                self.error(
                    &rules::LOCATION_OVERLAP,
                    uniform.span,
                    format!("location {} is already used", uniform.location),
                )
                .label(last, "used here");
            } else if total > limit {
                self.error(
                    &rules::RESOURCE_LIMIT,
                    uniform.span,
                    format!("with `{}`, the uniforms need more than {limit} locations", uniform.name),
                );
                return;
            }
            (end, last) = (uniform.location + count, uniform.span);
        }
    }

    /// `place` is the uniform's index and the slot at which `ty` starts in it.
    fn list_opaques(
        &self,
        ty: Type,
        path: &mut String,
        place: (u32, u32),
        layout: &LayoutQualifiers,
        found: &mut Vec<OpaqueUniform>,
    ) {
        if self.types.summary(ty).contents & Summary::HAS_OPAQUE == 0 {
            return;
        }
        let (uniform, mut slot) = place;
        let parts: Vec<_> = match self.types.kind(ty) {
            TypeKind::Array { element, size: ArraySize::Fixed(count) } => {
                (0..count).map(|index| (format!("[{index}]"), element)).collect()
            }
            TypeKind::Struct(definition) => {
                definition.members.iter().map(|member| (format!(".{}", member.name), member.ty)).collect()
            }
            TypeKind::Opaque(opaque) => {
                // The elements of a counter array share a buffer; those of other arrays take a unit each.
                let (units, bytes) = if opaque == Opaque::AtomicCounter { (0, 4 * slot) } else { (slot, 0) };
                let (binding, offset) =
                    (layout.binding.map(|binding| binding + units), layout.offset.unwrap_or(0) + bytes);
                return found.push(OpaqueUniform {
                    name: path.clone(),
                    opaque,
                    uniform,
                    slot,
                    binding,
                    set: layout.set,
                    offset,
                    format: layout.format,
                });
            }
            _ => return,
        };
        let length = path.len();
        for (step, part) in parts {
            path.push_str(&step);
            self.list_opaques(part, path, (uniform, slot), layout, found);
            path.truncate(length);
            slot += self.types.scalar_count(part);
        }
    }

    fn check_counters(&mut self, program: &Program) {
        let mut taken = FxHashMap::default();
        for counter in program.opaques.iter().filter(|opaque| opaque.opaque == Opaque::AtomicCounter) {
            let span = program.uniforms[counter.uniform as usize].span;
            if let Some(other) = taken.insert((counter.binding, counter.offset), span) {
                self.error(
                    &rules::LOCATION_OVERLAP,
                    span,
                    format!("offset {} of this counter buffer is already used", counter.offset),
                )
                .label(other, "used here");
                return;
            }
        }
    }

    fn check_stage_limits(&mut self, module: &Module) {
        type Measure = fn(Type) -> u32;
        let words: Measure =
            |leaf| leaf.numeric().map_or(0, |numeric| numeric.count() as u32 * numeric.scalar.bytes() / 4);
        let resources: [(_, _, Measure, _); 4] = [
            ("uniform components", Storage::Uniform, words, limits::UNIFORM_COMPONENTS),
            (
                "samplers",
                Storage::Uniform,
                |leaf| matches!(leaf.opaque(), Some(Opaque::Sampler(_))).into(),
                limits::SAMPLERS,
            ),
            ("images", Storage::Uniform, |leaf| matches!(leaf.opaque(), Some(Opaque::Image(_))).into(), limits::IMAGES),
            (
                "bytes of shared memory",
                Storage::Shared,
                |leaf| leaf.numeric().map_or(0, |n| n.count() as u32 * n.scalar.bytes()),
                limits::SHARED_BYTES,
            ),
        ];
        // Vulkan's limits on descriptors are the device's.
        for (what, storage, measure, limit) in
            resources.into_iter().filter(|row| !module.vulkan || row.1 == Storage::Shared)
        {
            let used = module.variables.items().iter().filter(|variable| {
                variable.storage == storage && variable.is_used() && self.types.as_block(variable.ty).is_none()
            });
            let amounts = used.map(|variable| (self.types.sum_over_leaves(variable.ty, &measure), variable.span));
            let total = amounts.clone().fold(0u32, |total, (amount, _)| total.saturating_add(amount));
            let largest = amounts.max_by_key(|&(amount, _)| amount).map_or(Span::NONE, |(_, span)| span);
            self.check_limit(module.stage, what, total, limit, largest);
        }
    }
}
