//! What each name in the text stands for. Only editors ask.

use glisk_syntax::ast::Ident;
use glisk_syntax::{FileId, MacroMention, Sources, Span, Unit};

use super::scope::Entity;
use super::{CheckOptions, Checker, Shader};
use crate::{ExprId, Type, VariableId};

/// One name in the text, declared or used.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// The name and its place.
    pub name: Ident,
    /// What it stands for.
    pub meaning: Meaning,
    /// The name in the first declaration, or [`Span::NONE`].
    pub declaration: Span,
    /// Whether that declaration is outside any function.
    pub global: bool,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// A variable.
    Variable(VariableId),
    /// A member or a swizzle. The type may lack it.
    Part {
        /// The type that it is a part of.
        of: Type,
        /// The variable that holds it.
        root: Option<VariableId>,
    },
    /// A struct or a subroutine type.
    Type(Type),
    /// The functions of this name.
    Functions,
    /// An interface block, by the name that the host knows.
    Block,
    /// Something built in, or nothing.
    Undeclared,
}

/// A checked shader with the meaning of each name in it.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The file that was parsed.
    pub file: FileId,
    /// The typed tree, however little of the text made sense.
    pub shader: Shader,
    /// Each name, in the order in which the checker met them.
    pub mentions: Vec<Mention>,
    /// Each name of a macro.
    pub macros: Vec<MacroMention>,
    /// The text that `#if` and its kin left out.
    pub skipped: Vec<Span>,
}

/// As [`check`](crate::check), and notes what each name stands for.
pub fn outline(sources: &Sources, unit: &Unit, options: CheckOptions) -> Outline {
    let mut checker = Checker::new(sources, unit, options);
    checker.mentions = Some(Vec::new());
    unit.ast.items.iter().for_each(|item| checker.item(item));
    let mut mentions = checker.mentions.take().unwrap_or_default();
    let mut bare = rustc_hash::FxHashMap::default();
    for &(outer, inner) in &unit.ast.wrapped_names {
        bare.insert(outer, bare.get(&inner).copied().unwrap_or(inner));
    }
    for Mention { name, .. } in &mut mentions {
        name.span = bare.get(&name.span).copied().unwrap_or(name.span);
    }
    let shader = checker.finish(unit);
    Outline { file: unit.file, shader, mentions, macros: unit.macros.clone(), skipped: unit.skipped.clone() }
}

impl Checker<'_> {
    /// What `name` stands for here.
    #[inline]
    pub(super) fn resolve(&mut self, name: Ident) -> Option<Entity> {
        let entity = self.scopes.get(name.name);
        if self.mentions.is_some() {
            self.mention(name, entity);
        }
        entity
    }

    #[cold]
    fn mention(&mut self, name: Ident, entity: Option<Entity>) {
        let meaning = match entity {
            Some(Entity::Variable(variable)) => Meaning::Variable(variable),
            Some(Entity::Member(block, _)) => Meaning::Part { of: self.module[block].ty, root: Some(block) },
            Some(Entity::Type(ty)) => Meaning::Type(ty),
            Some(Entity::Functions) => Meaning::Functions,
            Some(Entity::Block) => Meaning::Block,
            Some(Entity::Missing) | None => Meaning::Undeclared,
        };
        let origin = self.scopes.origin(name.name).filter(|_| meaning != Meaning::Undeclared);
        let (declaration, global) = origin.unwrap_or((Span::NONE, true));
        self.mentions.get_or_insert_default().push(Mention { name, meaning, declaration, global });
    }

    /// Notes a member of the type `of`, or a swizzle.
    #[inline]
    pub(super) fn mention_part(&mut self, name: Ident, of: Type, base: ExprId) {
        let Some(mentions) = &mut self.mentions else { return };
        let mut members = self.types.as_struct(of).into_iter().flat_map(|definition| &definition.members);
        let member = members.find(|member| member.name == self.sources.name(name.name));
        let meaning = Meaning::Part { of, root: self.module.root_variable(base) };
        mentions.push(Mention { name, meaning, declaration: member.map_or(Span::NONE, |it| it.span), global: true });
    }
}
