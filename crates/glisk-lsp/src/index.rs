//! Every name of one shader, at the place where it is spelled.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use glisk_sema::{ExprKind, Function, Meaning, Member, Module, Outline, Type};
use glisk_syntax::{File, FileRange, Sources, Span};

use crate::protocol::Position;

pub struct Index {
    pub sources: Arc<Sources>,
    pub outline: Outline,
    /// A name in a macro's body comes once for each use of the macro.
    pub names: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    /// In a macro's body, if that is where it comes from.
    pub at: FileRange,
    pub kind: Kind,
    pub declaration: Option<FileRange>,
    pub global: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Macro,
    Code(Meaning),
}

impl Name {
    pub fn is_declaration(&self) -> bool {
        self.declaration.as_ref() == Some(&self.at)
    }
}

impl Index {
    pub fn new(sources: Arc<Sources>, outline: Outline) -> Index {
        let mut names = Vec::with_capacity(outline.mentions.len() + outline.macros.len());
        let mut add = |text: &str, span, kind, declaration, global| {
            // A name that `##` made is spelled nowhere.
            if let Some(at) = spelled(&sources, span).filter(|at| sources.file(at.file).text[at.range.clone()] == *text)
            {
                names.push(Name { span, at, kind, declaration: spelled(&sources, declaration), global });
            }
        };
        for found in &outline.macros {
            add(sources.name(found.name.name), found.name.span, Kind::Macro, found.definition, true);
        }
        let (module, mut seen) = (&outline.shader.module, HashSet::new());
        let mut structs: Vec<_> = module.variables.iter().map(|(id, variable)| (variable.ty, Some(id))).collect();
        for found in &outline.mentions {
            let text = sources.name(found.name.name);
            add(text, found.name.span, Kind::Code(found.meaning), found.declaration, found.global);
            if let Meaning::Type(ty) = found.meaning {
                structs.push((ty, None));
            }
        }
        for (ty, variable) in structs {
            let of = module.types.innermost(ty);
            let Some(definition) = module.types.as_struct(of).filter(|_| seen.insert(of)) else { continue };
            let part = Kind::Code(Meaning::Part { of, root: variable.filter(|_| definition.is_block) });
            definition.members.iter().for_each(|member| add(&member.name, member.span, part, member.span, true));
        }
        Index { sources, outline, names }
    }

    pub fn module(&self) -> &Module {
        &self.outline.shader.module
    }

    /// The shader's own file.
    pub fn file(&self) -> &File {
        self.sources.file(self.outline.file)
    }

    pub fn text(&self, at: &FileRange) -> &str {
        &self.sources.file(at.file).text[at.range.clone()]
    }

    /// The name under or just before a cursor in the shader's own file.
    pub fn name_at(&self, position: Position) -> Option<&Name> {
        let offset = position.offset(self.file());
        let is_here = |at: &FileRange| at.file == self.outline.file && touches(&at.range, offset);
        self.names.iter().find(|name| is_here(&name.at))
    }

    /// Where the user sees `span`, if that is in the shader's own file.
    pub fn own_range(&self, span: Span) -> Option<Range<usize>> {
        self.sources.range(span).filter(|at| at.file == self.outline.file).map(|at| at.range)
    }

    /// From a function's name to the end of its body.
    pub fn extent(&self, function: &Function) -> Option<FileRange> {
        self.sources.range(function.span.to(function.body.map_or(function.span, |body| self.module()[body].span)))
    }

    pub fn member(&self, of: Type, name: &str) -> Option<&Member> {
        self.module().types.as_struct(self.module().types.innermost(of))?.members.iter().find(|it| it.name == name)
    }

    pub fn functions_named(&self, name: &str) -> impl Iterator<Item = &Function> {
        self.module().functions.items().iter().filter(move |function| function.name == name)
    }

    /// The overload that a name calls or defines. All of them, if that is not known. None, if it calls a built-in.
    pub fn overloads(&self, name: &Name) -> Vec<&Function> {
        let module = self.module();
        let mut calls = module.exprs.items().iter().filter(|expr| expr.span.before() == name.span.before());
        let called = calls.find_map(|expr| match expr.kind {
            ExprKind::Call { function, .. } => Some(vec![&module[function]]),
            ExprKind::Builtin { .. } => Some(Vec::new()),
            _ => None,
        });
        let defined = || module.functions.items().iter().find(|function| function.span == name.span).map(|it| vec![it]);
        called.or_else(defined).unwrap_or_else(|| self.functions_named(self.text(&name.at)).collect())
    }

    pub fn spelled(&self, span: Span) -> Option<FileRange> {
        spelled(&self.sources, span)
    }
}

fn spelled(sources: &Sources, span: Span) -> Option<FileRange> {
    sources.range(sources.expansions(span).next().map_or(span, |innermost| innermost.spelling))
}

/// Whether a cursor is in `range` or at its end.
pub fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}
