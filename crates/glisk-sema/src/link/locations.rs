//! Locations of inputs and outputs: which may overlap, and where the unplaced ones go (GLSL 4.60, 4.4.1).

use glisk_syntax::{Span, Stage};
use rustc_hash::FxHashMap;

use super::varyings::declared;
use super::{Linker, compare};
use crate::{BuiltinVariable, Module, Port, Program, Qualifiers, Scalar, Storage, Type, limits, rules};

/// What has claimed components of one location.
#[derive(Clone, Copy)]
struct Claim<'a> {
    components: u32,
    scalar: Scalar,
    qualifiers: &'a Qualifiers,
    span: Span,
}

impl Linker {
    pub(super) fn assign_locations(&mut self, module: &Module, program: &mut Program) {
        match module.stage {
            Stage::Vertex => program.attributes = self.ports(module, Storage::Input, limits::ATTRIBUTES),
            Stage::Fragment => program.outputs = self.ports(module, Storage::Output, limits::DRAW_BUFFERS),
            _ => {}
        }
        // Locations out of range are not walked.
        if self.sound().is_none() {
            return;
        }
        // Desktop attributes may alias.
        if module.stage != Stage::Vertex || module.version.is_es() {
            self.check_overlaps(module, Storage::Input);
        }
        self.check_overlaps(module, Storage::Output);
    }

    fn check_overlaps(&mut self, module: &Module, storage: Storage) {
        let mut claims = FxHashMap::<_, Vec<Claim>>::default();
        let mut faults = Vec::new();
        for (_, variable) in declared(module, storage) {
            let ty = self.vertex_type(variable);
            // The elements of an array of blocks follow each other.
            let (parts, copies, stride): (Vec<_>, u32, _) = match self.types.as_block(variable.ty) {
                Some(block) => {
                    let parts = block.members.iter().map(|member| (member.ty, &member.qualifiers, member.span));
                    (
                        parts.collect(),
                        self.types.dimensions(ty).product(),
                        self.types.locations(self.types.innermost(ty), false),
                    )
                }
                None => (vec![(ty, &variable.qualifiers, variable.span)], 1, 0),
            };
            let placed = (0..copies.min(limits::VARYINGS)).flat_map(|copy| parts.iter().map(move |part| (copy, part)));
            faults.extend(placed.take(1024).find_map(|(copy, &(ty, qualifiers, span))| {
                let mut location = qualifiers.layout.location?.saturating_add(copy * stride);
                self.slots(ty, qualifiers.layout.component.unwrap_or(0)).into_iter().find_map(|(components, scalar)| {
                    let claim = Claim { components, scalar, qualifiers, span };
                    let others = claims.entry((location, qualifiers.layout.index.unwrap_or(0))).or_default();
                    let fault =
                        others.iter().find_map(|other| Some((span, other.span, location, conflict(other, &claim)?)));
                    others.push(claim);
                    location += 1;
                    fault
                })
            }));
        }
        for (span, other, location, why) in faults {
            self.error(&rules::LOCATION_OVERLAP, span, format!("location {location} is already used{why}"))
                .label(other, "used here");
        }
    }

    /// For each location of `ty`: the set of components that it takes, and their type.
    fn slots(&self, ty: Type, first: u32) -> Vec<(u32, Scalar)> {
        let mut slots = Vec::new();
        let whole = self.types.innermost(ty).numeric().is_none();
        self.types.for_each_leaf(ty, &mut |leaf| {
            let Some(numeric) = leaf.numeric() else { return };
            let words = u32::from(numeric.rows) * numeric.scalar.bytes().div_ceil(4);
            let sets = (0..words.div_ceil(4))
                .map(|slot| if whole { 15 } else { ((1 << (words - 4 * slot).min(4)) - 1) << first });
            (0..numeric.columns).for_each(|_| slots.extend(sets.clone().map(|set| (set, numeric.scalar))));
        });
        slots
    }

    /// Attributes or fragment outputs. Those without a location take the first gap that fits.
    fn ports(&mut self, module: &Module, storage: Storage, limit: u32) -> Vec<Port> {
        use BuiltinVariable::*;
        let listed = |builtin| matches!(builtin, None | Some(LegacyAttribute | FragColor | FragData));
        let mut variables: Vec<_> = module
            .variables
            .iter()
            .filter(|(_, variable)| variable.storage == storage && listed(variable.builtin))
            .collect();
        variables.sort_by_key(|(_, variable)| (variable.qualifiers.layout.location.is_none(), !variable.is_used()));
        let mut taken = 0u64;
        let mut ports = Vec::new();
        for (id, variable) in variables {
            let (layout, count) = (variable.qualifiers.layout, self.types.locations(variable.ty, true).min(limit + 1));
            let set = |location: u32| ((1u64 << count) - 1) << location;
            let colours = matches!(variable.builtin, Some(FragColor | FragData));
            let free = (0..(limit + 1).saturating_sub(count)).find(|&location| taken & set(location) == 0);
            match layout.location.or(colours.then_some(0)).or(free) {
                Some(location) if location + count > limit => {
                    self.error(
                        &rules::RESOURCE_LIMIT,
                        variable.span,
                        format!("`{}` does not fit in the {limit} locations", variable.name),
                    );
                }
                Some(location) => {
                    taken |= set(location);
                    let (component, index) = (layout.component.unwrap_or(0), layout.index.unwrap_or(0));
                    ports.push(Port {
                        name: variable.name.clone(),
                        ty: variable.ty,
                        variable: id,
                        location,
                        component,
                        index,
                    });
                }
                None if variable.is_used() => {
                    self.error(
                        &rules::RESOURCE_LIMIT,
                        variable.span,
                        format!("there is no room for `{}` in the {limit} locations", variable.name),
                    );
                }
                None => {}
            }
        }
        ports
    }
}

/// Why two claims cannot share a location.
fn conflict(a: &Claim, b: &Claim) -> Option<&'static str> {
    let class = |scalar: Scalar| (scalar.is_float(), scalar.bytes());
    if a.components & b.components != 0 {
        Some("")
    } else if class(a.scalar) != class(b.scalar) {
        Some(" by another kind of number")
    } else {
        let qualifiers = compare::interpolation(a.qualifiers, b.qualifiers)
            .or_else(|| compare::sampling(a.qualifiers, b.qualifiers));
        (qualifiers.is_some() || a.qualifiers.patch != b.qualifiers.patch)
            .then_some(" with other interpolation qualifiers")
    }
}
