//! Lists of qualifiers: their order, their repeats, and which a declaration may have (GLSL 4.60, Storage Qualifiers).

use glisk_syntax::Span;
use glisk_syntax::ast::QualifierWord::{self, *};
use glisk_syntax::ast::{self, Ident, QualifierKind};

use super::Checker;
use super::layout_items::LayoutItems;
use crate::{Interpolation, Memory, Precision, Qualifiers, Sampling, features, rules};

/// A set of qualifier words.
pub type Words = u64;

pub const fn words(mut list: &[QualifierWord]) -> Words {
    let mut set = 0;
    while let [word, rest @ ..] = list {
        set |= 1 << *word as u32;
        list = rest;
    }
    set
}

pub const PAYLOAD: Words = words(&[RayPayload, RayPayloadIn, HitAttribute, CallableData, CallableDataIn, TaskPayload]);
pub const STORAGE: Words = PAYLOAD | words(&[Const, In, Out, InOut, Attribute, Varying, Uniform, Buffer, Shared]);
pub const AUXILIARY: Words = words(&[Centroid, Sample, Patch]);
pub const INTERPOLATION: Words = words(&[Smooth, Flat, NoPerspective, PerVertex]);
pub const MEMORY: Words = words(&[Coherent, Volatile, Restrict, ReadOnly, WriteOnly]);
/// Stands for `subroutine` in a set.
pub const SUBROUTINE: Words = 1 << 63;
/// Stands for the three precisions in a set.
pub const PRECISION: Words = 1 << 62;

/// The qualifiers of a declaration, as written.
#[derive(Default)]
pub struct Written<'a> {
    list: &'a [ast::Qualifier],
    pub words: Words,
    pub precision: Option<Precision>,
    /// The types in `subroutine(...)`.
    pub subroutine: &'a [Ident],
    pub layout: LayoutItems,
}

fn bit(kind: QualifierKind) -> Words {
    match kind {
        QualifierKind::Word(word) => words(&[word]),
        QualifierKind::Precision(_) => PRECISION,
        QualifierKind::Subroutine(_) => SUBROUTINE,
        QualifierKind::Layout(_) => 0,
    }
}

fn spelling(kind: QualifierKind) -> &'static str {
    match kind {
        QualifierKind::Word(word) => word.text(),
        QualifierKind::Precision(precision) => precision.text(),
        QualifierKind::Subroutine(_) => "subroutine",
        QualifierKind::Layout(_) => "layout",
    }
}

/// The place of a qualifier in the fixed order of older versions.
fn rank(kind: QualifierKind, parameter: bool) -> Option<u8> {
    Some(match kind {
        QualifierKind::Word(Const | Precise) if parameter => 0,
        QualifierKind::Word(Precise) => 0,
        QualifierKind::Word(Invariant) => 1,
        _ if bit(kind) & INTERPOLATION != 0 => 2,
        QualifierKind::Layout(_) => 3,
        _ if bit(kind) & AUXILIARY != 0 => 4,
        _ if bit(kind) & STORAGE != 0 => 5,
        QualifierKind::Precision(_) => 6,
        _ => return None,
    })
}

impl Written<'_> {
    pub fn has(&self, word: QualifierWord) -> bool {
        self.words & words(&[word]) != 0
    }

    /// Where the first qualifier in `set` is written.
    pub fn span(&self, set: Words) -> Span {
        self.list.iter().find(|qualifier| bit(qualifier.kind) & set != 0).map_or(Span::NONE, |qualifier| qualifier.span)
    }

    /// What the qualifiers say, apart from storage and defaults.
    #[inline]
    pub fn resolve(&self) -> Qualifiers {
        if self.list.is_empty() {
            return Qualifiers::default();
        }
        let modes = [
            (Smooth, Interpolation::Smooth),
            (Flat, Interpolation::Flat),
            (NoPerspective, Interpolation::NoPerspective),
            (PerVertex, Interpolation::PerVertex),
        ];
        let places = [(Centroid, Sampling::Centroid), (Sample, Sampling::Sample)];
        Qualifiers {
            precision: self.precision,
            interpolation: modes.into_iter().find(|&(word, _)| self.has(word)).map(|(_, mode)| mode),
            sampling: places.into_iter().find(|&(word, _)| self.has(word)).map_or(Sampling::Center, |(_, place)| place),
            constant: self.has(Const),
            patch: self.has(Patch),
            per_primitive: self.has(PerPrimitive),
            nonuniform: self.has(NonUniform),
            invariant: self.has(Invariant),
            precise: self.has(Precise),
            memory: Memory {
                coherent: self.has(Coherent),
                volatile: self.has(Volatile),
                restrict: self.has(Restrict),
                readonly: self.has(ReadOnly),
                writeonly: self.has(WriteOnly),
            },
            layout: self.layout.resolve(),
        }
    }
}

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn qualifiers(&mut self, list: ast::List<ast::Qualifier>, parameter: bool) -> Written<'a> {
        let mut written = Written { list: &self.ast[list], ..Written::default() };
        for (index, qualifier) in written.list.iter().enumerate() {
            if index > 0 {
                self.check_against_earlier(&written.list[index.saturating_sub(32)..index], qualifier, parameter);
            }
            written.words |= bit(qualifier.kind);
            match qualifier.kind {
                QualifierKind::Word(_) => {}
                QualifierKind::Precision(precision) => written.precision = Some(precision),
                QualifierKind::Subroutine(types) => written.subroutine = &self.ast[types],
                QualifierKind::Layout(items) => {
                    self.ast[items].iter().for_each(|item| self.layout_item(item, &mut written.layout))
                }
            }
        }
        written
    }

    fn check_against_earlier(&mut self, earlier: &[ast::Qualifier], qualifier: &ast::Qualifier, parameter: bool) {
        let (kind, span) = (qualifier.kind, qualifier.span);
        let storage = if parameter { STORAGE & !words(&[Const]) } else { STORAGE };
        let exclusive = [storage, AUXILIARY, INTERPOLATION]
            .into_iter()
            .find(|set| set & bit(kind) != 0)
            .unwrap_or(bit(kind) & !MEMORY);
        let is_layout = |kind| matches!(kind, QualifierKind::Layout(_));
        if let Some(other) = earlier.iter().find(|other| bit(other.kind) & exclusive != 0) {
            let message = format!("`{}` cannot be combined with `{}`", spelling(kind), spelling(other.kind));
            self.error(&rules::INVALID_QUALIFIER, span, message);
        } else if is_layout(kind) && earlier.iter().any(|other| is_layout(other.kind)) {
            self.require(&features::PACK_420_OR_ES, span, "a second `layout(...)`");
        } else if !self.has(&features::PACK_420_OR_ES) {
            let must_follow = |other: &&ast::Qualifier| {
                !is_layout(other.kind)
                    && rank(kind, parameter).is_some_and(|own| Some(own) < rank(other.kind, parameter))
            };
            if let Some(other) = earlier.iter().find(must_follow) {
                let (version, own, other) = (self.dialect.version, spelling(kind), spelling(other.kind));
                self.error(&rules::QUALIFIER_ORDER, span, format!("in {version}, `{own}` must come before `{other}`"));
            }
        }
    }

    /// A variable that holds buffer references can promise that nothing else points to their memory.
    #[inline]
    pub(super) fn reference_words(&self, ty: crate::Type) -> Words {
        let is_reference = ty.numeric().is_none() && self.types.as_reference(self.types.innermost(ty)).is_some();
        if is_reference { words(&[Restrict]) } else { 0 }
    }

    /// Reports each qualifier word that `what` cannot have.
    #[inline]
    pub(super) fn allow_words(&mut self, written: &Written, allowed: Words, what: &str) {
        let allowed = allowed | words(&[NonUniform]);
        if written.words & !allowed != 0 {
            for qualifier in written.list.iter().filter(|qualifier| bit(qualifier.kind) & !allowed != 0) {
                self.error(
                    &rules::INVALID_QUALIFIER,
                    qualifier.span,
                    format!("{what} cannot be `{}`", spelling(qualifier.kind)),
                );
            }
        }
    }

    /// As [`Self::allow_words`], for something that can have no layout either.
    #[inline]
    pub(super) fn allow_only(&mut self, written: &Written, allowed: Words, what: &str) {
        self.allow_words(written, allowed, what);
        self.allow_layout(written, what, |_| false);
    }
}
