//! How many locations a type takes.

use super::{Type, TypeKind, Types};

impl Types {
    /// The locations that an input or an output of type `ty` takes (GLSL 4.60, Input Layout Qualifiers).
    /// A `dvec3` or a `dvec4` takes two, unless it is a vertex `attribute`.
    pub fn locations(&self, ty: Type, attribute: bool) -> u32 {
        self.sum_over_leaves(ty, &|leaf| {
            leaf.numeric().map_or(1, |numeric| {
                let wide = !attribute && u32::from(numeric.rows) * numeric.scalar.bytes() > 16;
                u32::from(numeric.columns) << u32::from(wide)
            })
        })
    }

    /// The locations that a uniform of type `ty` takes: one for each scalar, vector, matrix or handle.
    pub fn uniform_locations(&self, ty: Type) -> u32 {
        self.sum_over_leaves(ty, &|_| 1)
    }

    /// The 32-bit words in the numbers of `ty`.
    pub(crate) fn words(&self, ty: Type) -> u32 {
        self.sum_over_leaves(ty, &|leaf| {
            leaf.numeric().map_or(0, |numeric| numeric.count() as u32 * numeric.scalar.bytes() / 4)
        })
    }

    pub(crate) fn sum_over_leaves(&self, ty: Type, measure: &dyn Fn(Type) -> u32) -> u32 {
        let element = self.innermost(ty);
        let each = match self.kind(element) {
            TypeKind::Struct(definition) => definition
                .members
                .iter()
                .fold(0u32, |sum, member| sum.saturating_add(self.sum_over_leaves(member.ty, measure))),
            _ => measure(element),
        };
        self.dimensions(ty).fold(each, u32::saturating_mul)
    }
}
