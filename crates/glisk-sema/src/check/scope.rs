//! Names, and the default precisions that are scoped like them.

use glisk_syntax::ast::Ident;
use glisk_syntax::{Span, Symbol, Target};

use super::Checker;
use crate::builtins::type_names::type_name;
use crate::{Precision, Type, VariableId, rules};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entity {
    Variable(VariableId),
    /// A member of a block with no instance name.
    Member(VariableId, u32),
    Type(Type),
    Functions,
    /// The name of one or more interface blocks.
    Block,
    /// A name whose absence has been reported.
    Missing,
}

struct Binding {
    name: Ident,
    entity: Entity,
    /// What `innermost` held for the name before.
    hidden: u32,
}

pub struct Scopes {
    /// For each symbol, one more than the index of its binding, or 0.
    innermost: Vec<u32>,
    /// For each symbol, the built-in type that it is known to name, or else [`Type::ERROR`].
    builtin_types: Vec<Type>,
    bindings: Vec<Binding>,
    precisions: Vec<(Type, Precision)>,
    /// Where each open scope but the global one starts in `bindings` and `precisions`.
    starts: Vec<(usize, usize)>,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        Self {
            innermost: vec![0; symbols],
            builtin_types: vec![Type::ERROR; symbols],
            bindings: Vec::with_capacity(64),
            precisions: Vec::new(),
            starts: Vec::new(),
        }
    }

    pub fn open(&mut self) {
        self.starts.push((self.bindings.len(), self.precisions.len()));
    }

    pub fn close(&mut self) {
        let (bindings, precisions) = self.starts.pop().unwrap_or_default();
        for binding in self.bindings.drain(bindings..).rev() {
            self.innermost[binding.name.name.index()] = binding.hidden;
        }
        self.precisions.truncate(precisions);
    }

    pub fn is_global(&self) -> bool {
        self.starts.is_empty()
    }

    fn start(&self) -> (usize, usize) {
        self.starts.last().copied().unwrap_or_default()
    }

    pub fn get(&self, name: Symbol) -> Option<Entity> {
        let index = self.innermost[name.index()].checked_sub(1)?;
        Some(self.bindings[index as usize].entity)
    }

    /// Where the name was declared, and whether that is outside any function.
    pub fn origin(&self, name: Symbol) -> Option<(Span, bool)> {
        let index = self.innermost[name.index()].checked_sub(1)? as usize;
        Some((self.bindings[index].name.span, self.starts.first().is_none_or(|start| index < start.0)))
    }

    /// What the name stands for in the innermost scope itself, and where it was declared.
    pub fn get_here(&self, name: Symbol) -> Option<(Entity, Span)> {
        let index = self.innermost[name.index()].checked_sub(1)? as usize;
        let binding = &self.bindings[index];
        (index >= self.start().0 && binding.entity != Entity::Missing).then_some((binding.entity, binding.name.span))
    }

    /// The names in scope whose meaning `fits`, the latest first.
    pub fn names(&self, fits: fn(Entity) -> bool) -> impl Iterator<Item = Symbol> {
        self.bindings.iter().rev().filter(move |binding| fits(binding.entity)).map(|binding| binding.name.name)
    }

    pub fn bind(&mut self, name: Ident, entity: Entity) {
        let innermost = &mut self.innermost[name.name.index()];
        self.bindings.push(Binding { name, entity, hidden: *innermost });
        *innermost = self.bindings.len() as u32;
    }

    pub fn builtin_type(&self, name: Symbol) -> Option<Type> {
        Some(self.builtin_types[name.index()]).filter(|&ty| ty != Type::ERROR)
    }

    pub fn remember_builtin_type(&mut self, name: Symbol, ty: Type) {
        self.builtin_types[name.index()] = ty;
    }

    pub fn precision(&self, ty: Type) -> Option<Precision> {
        self.precisions.iter().rev().find(|(key, _)| *key == ty).map(|&(_, precision)| precision)
    }

    /// Makes `ty` highp in every scope, so that its missing precision is reported once.
    pub fn assume_precision(&mut self, ty: Type) {
        self.precisions.insert(0, (ty, Precision::High));
        self.starts.iter_mut().for_each(|start| start.1 += 1);
    }

    pub fn set_precision(&mut self, ty: Type, precision: Precision) {
        let start = self.start().1;
        match self.precisions[start..].iter_mut().find(|(key, _)| *key == ty) {
            Some(entry) => entry.1 = precision,
            None => self.precisions.push((ty, precision)),
        }
    }
}

impl Checker<'_> {
    /// Gives `name` a meaning in the innermost scope.
    pub(super) fn declare(&mut self, name: Ident, entity: Entity) {
        self.check_identifier(name);
        match self.scopes.get_here(name.name) {
            Some((Entity::Functions, _)) if matches!(entity, Entity::Variable(_)) && self.functions_are_apart() => {}
            Some((_, first)) => self.redefinition(name, first),
            None => {}
        }
        self.scopes.bind(name, entity);
        self.resolve(name);
    }

    /// In GLSL 110, a function and a variable may share a name.
    pub(super) fn functions_are_apart(&self) -> bool {
        !self.at_least(120, 100)
    }

    pub(super) fn redefinition(&mut self, name: Ident, first: Span) {
        let message = format!("`{}` is already declared", self.name(name.name));
        self.error(&rules::REDEFINITION, name.span, message).label(first, "first declared here");
    }

    /// Refuses the names that GLSL reserves (GLSL 4.60, Keywords and Identifiers).
    pub(super) fn check_identifier(&mut self, name: Ident) {
        let text = self.name(name.name);
        let webgl = self.target == Target::WebGl;
        if text.starts_with("gl_") || (webgl && (text.starts_with("webgl_") || text.starts_with("_webgl_"))) {
            self.error(&rules::RESERVED_NAME, name.span, format!("`{text}` starts with a reserved prefix"));
        } else if type_name(text).is_some_and(|row| self.has(&row.gate) || self.has(&row.reserved)) {
            self.error(&rules::RESERVED_NAME, name.span, format!("`{text}` is reserved as the name of a type"));
        } else if text.len() > 1024 && self.is_es() && self.at_least(0, 300) {
            self.error(&rules::RESOURCE_LIMIT, name.span, "a name in GLSL ES has at most 1024 characters");
        } else if text.as_bytes().array_windows().any(|pair| pair == b"__") {
            self.warn(&rules::RESERVED_NAME, name.span, format!("`{text}` contains `__`, so it is reserved"));
        }
    }
}
