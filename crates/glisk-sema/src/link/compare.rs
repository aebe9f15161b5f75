//! Finds how two declarations of one thing differ.

use glisk_syntax::{Span, Version};

use super::Linker;
use crate::{ArraySize, Interpolation, Member, Qualifiers, Sampling, Struct, Type, TypeKind, rules};

/// One way in which two declarations differ: what each says, and where.
pub struct Difference {
    /// The member in which they differ, such as `.colour`.
    path: String,
    sides: [(Span, String); 2],
}

impl Difference {
    pub fn new(spans: [Span; 2], [first, second]: [String; 2]) -> Self {
        Self { path: String::new(), sides: [(spans[0], first), (spans[1], second)] }
    }
}

/// What two sets of qualifiers say about something in which they differ.
pub type Mismatch = Option<[String; 2]>;

/// Says how `a` and `b` differ, in the words of `say`.
pub fn differ<T: PartialEq>(a: T, b: T, say: impl Fn(T) -> String) -> Mismatch {
    (a != b).then(|| [say(a), say(b)])
}

pub fn flag(word: &str, a: bool, b: bool) -> Mismatch {
    differ(a, b, |set| format!("{}`{word}`", if set { "" } else { "not " }))
}

/// A number that both must agree on if both give it.
pub fn number(word: &str, a: Option<u32>, b: Option<u32>) -> Mismatch {
    differ(a?, b?, |value| format!("at `{word} = {value}`"))
}

pub fn precision(a: &Qualifiers, b: &Qualifiers) -> Mismatch {
    differ(a.precision?, b.precision?, |precision| format!("`{precision}`"))
}

pub fn interpolation(a: &Qualifiers, b: &Qualifiers) -> Mismatch {
    let mode = |qualifiers: &Qualifiers| qualifiers.interpolation.unwrap_or(Interpolation::Smooth);
    differ(mode(a), mode(b), |mode| format!("`{mode:?}`").to_lowercase())
}

pub fn sampling(a: &Qualifiers, b: &Qualifiers) -> Mismatch {
    let is = |word, place| flag(word, a.sampling == place, b.sampling == place);
    is("centroid", Sampling::Centroid).or_else(|| is("sample", Sampling::Sample))
}

/// What must agree wherever one uniform, block or global is declared.
pub fn resource(a: &Qualifiers, b: &Qualifiers) -> Mismatch {
    let (x, y) = (&a.layout, &b.layout);
    let memory =
        |memory: crate::Memory| [memory.coherent, memory.volatile, memory.restrict, memory.readonly, memory.writeonly];
    let words = ["coherent", "volatile", "restrict", "readonly", "writeonly"]
        .into_iter()
        .zip(memory(a.memory))
        .zip(memory(b.memory));
    number("location", x.location, y.location)
        .or_else(|| number("binding", x.binding, y.binding))
        .or_else(|| number("offset", x.offset, y.offset))
        .or_else(|| differ(x.format?, y.format?, |format| format!("`{}`", format.name())))
        .or_else(|| differ(x.packing?, y.packing?, |packing| format!("`{packing:?}`").to_lowercase()))
        .or_else(|| words.filter(|_| x.format.is_none()).find_map(|((word, a), b)| flag(word, a, b)))
}

/// What must agree between an output and its input (GLSL 4.60 and ES 3.20, Matching of Qualifiers).
pub fn varying(version: Version, a: &Qualifiers, b: &Qualifiers) -> Mismatch {
    flag("patch", a.patch, b.patch)
        .or_else(|| interpolation(a, b).filter(|_| !version.at_least(440, Version::NEVER)))
        .or_else(|| sampling(a, b).filter(|_| !version.at_least(430, 100)))
        .or_else(|| flag("invariant", a.invariant, b.invariant).filter(|_| !version.at_least(420, 300)))
}

impl Linker {
    /// Compares two types, and by `members` their members. A missing array size matches any.
    pub(super) fn compare_types(
        &self,
        types: [Type; 2],
        spans: [Span; 2],
        members: &dyn Fn(&Member, &Member) -> Mismatch,
    ) -> Option<Difference> {
        if types[0] == types[1] {
            return None;
        }
        let whole = || Some(Difference::new(spans, types.map(|ty| format!("`{}`", self.types.display(ty)))));
        let mut inner = types;
        while let [Some((a, first)), Some((b, second))] = inner.map(|ty| self.types.as_array(ty)) {
            if first != second && first != ArraySize::Unsized && second != ArraySize::Unsized {
                return whole();
            }
            inner = [a, b];
        }
        let (a, b) = match inner.map(|ty| self.types.kind(ty)) {
            _ if inner[0] == inner[1] => return None,
            [TypeKind::Struct(a), TypeKind::Struct(b)]
                if a.is_block == b.is_block && (a.name == b.name || a.is_block) =>
            {
                (a, b)
            }
            _ => return whole(),
        };
        self.compare_members(a, b, members)
    }

    /// Compares two structs, whatever their names.
    pub(super) fn compare_members(
        &self,
        a: &Struct,
        b: &Struct,
        members: &dyn Fn(&Member, &Member) -> Mismatch,
    ) -> Option<Difference> {
        let found = a.members.iter().zip(&b.members).find_map(|(a, b)| {
            let spans = [a.span, b.span];
            if let Some(names) = differ(&a.name, &b.name, |name| format!("declared with the member `{name}`")) {
                return Some(Difference::new(spans, names));
            }
            let found = self
                .compare_types([a.ty, b.ty], spans, members)
                .or_else(|| Some(Difference::new(spans, members(a, b)?)))?;
            Some(Difference { path: format!(".{}{}", a.name, found.path), ..found })
        });
        let counts = differ(a.members.len(), b.members.len(), |count| format!("declared with {count} members"));
        found.or_else(|| Some(Difference::new([a.span, b.span], counts?)))
    }

    /// Reports a difference at the second declaration, and shows the first.
    pub(super) fn mismatch(
        &mut self,
        name: &str,
        Difference { path, sides: [first, second] }: Difference,
        elsewhere: &str,
    ) {
        let [first, second] = if second.0.is_none() { [second, first] } else { [first, second] };
        let message = format!("`{name}{path}` is {} here, but {} in {elsewhere}", second.1, first.1);
        self.error(&rules::LINK_MISMATCH, second.0, message).label(first.0, format!("{} here", first.1));
    }
}
