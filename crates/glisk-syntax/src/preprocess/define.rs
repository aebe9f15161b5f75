//! `#define`, `#undef` and the predefined macros.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::ast::Ident;
use crate::token::{Gap, Kind, Token};
use crate::{Diagnostic, MacroMention, Profile, Severity, Span, Symbol, Target, rules};

/// An index into [`Preprocessor::macros`].
pub(super) type MacroId = u32;

pub(super) struct Macro {
    pub body: Body,
    /// Present on a macro that takes arguments.
    pub parameters: Option<Vec<Symbol>>,
    /// The name in the definition.
    span: Span,
    /// Set while its expansion is being read, which keeps it from expanding again.
    pub expanding: bool,
}

#[derive(Clone)]
pub(super) enum Body {
    /// A range of [`Preprocessor::bodies`].
    Tokens(Range<usize>),
    Constant(u32),
    Line,
    File,
}

impl Preprocessor<'_> {
    /// The macro that the implementation defines under this name.
    pub(super) fn predefined(&mut self, name: Symbol) -> Option<MacroId> {
        let version = self.out.version;
        let flag = |defined: bool| defined.then_some(Body::Constant(1));
        let body = match self.sources.name(name) {
            "__LINE__" => Body::Line,
            "__FILE__" => Body::File,
            "__VERSION__" => Body::Constant(version.number.into()),
            "VULKAN" if self.options.target == Target::Vulkan => Body::Constant(100),
            "GL_ES" => flag(version.is_es())?,
            "GL_FRAGMENT_PRECISION_HIGH" => flag(version.at_least(130, 100))?,
            "GL_es_profile" => flag(version.is_es() && version.number >= 300)?,
            "GL_core_profile" => flag(version.profile == Profile::Core && version.number >= 150)?,
            "GL_compatibility_profile" => flag(version.profile == Profile::Compatibility && version.number >= 150)?,
            name => flag(name.starts_with("GL_") && self.has_extension(name))?,
        };
        Some(self.add_macro(Macro { body, parameters: None, span: Span::NONE, expanding: false }))
    }

    fn add_macro(&mut self, definition: Macro) -> MacroId {
        self.macros.push(definition);
        self.macros.len() as MacroId - 1
    }

    pub(super) fn define(&mut self) {
        let Some(name) = self.macro_name() else { return };
        let mut token = self.next_in_line();
        let (mut parameters, mut indices) = (None, FxHashMap::default());
        if token.kind == Kind::LeftParen && token.gap == Gap::None {
            let Some(list) = self.parameters(&mut indices) else { return };
            (parameters, token) = (Some(list), self.next_in_line());
        }
        let start = self.bodies.len();
        while token.kind != Kind::End {
            if token.kind == Kind::Ident
                && let Some(&index) = indices.get(&token.symbol())
            {
                (token.kind, token.data) = (Kind::Parameter, index);
            }
            self.bodies.push(token);
            token = self.next_in_line();
        }
        let body = &self.bodies[start..];
        if let Some(paste) = body.first().into_iter().chain(body.last()).find(|token| token.kind == Kind::Paste) {
            return self.error(&rules::TOKEN_PASTING, paste.span, "`##` needs a token on each side");
        }
        // Browsers complain only if the macro is used.
        if let Some(hash) = body.iter().find(|token| token.kind == Kind::Hash)
            && self.options.target != Target::WebGl
        {
            self.error(&rules::INVALID_DIRECTIVE, hash.span, "GLSL has no `#` operator");
        }
        let new = Macro { body: Body::Tokens(start..self.bodies.len()), parameters, span: name.span, expanding: false };
        if let Some(old) = self.word(name.symbol()).definition.map(|id| &self.macros[id as usize])
            && !self.same_definition(old, &new)
        {
            let message = format!("`{}` is already defined differently", self.spelling(name));
            let mut error = Diagnostic::error(&rules::MACRO_REDEFINED, name.span, message);
            error.label(old.span, "the earlier definition").help("`#undef` it first");
            self.report(error);
        }
        self.words[name.symbol().index()].definition = Some(self.add_macro(new));
        self.mention_macro(name);
    }

    /// Notes for editors that `name` stands for a macro, and says whether it does.
    pub(super) fn mention_macro(&mut self, name: Token) -> bool {
        let Some(id) = self.word(name.symbol()).definition else { return false };
        let name = Ident { name: name.symbol(), span: name.span };
        self.out.macros.push(MacroMention { name, definition: self.macros[id as usize].span });
        true
    }

    pub(super) fn undefine(&mut self) {
        let Some(name) = self.macro_name() else { return };
        self.end_directive();
        self.mention_macro(name);
        self.words[name.symbol().index()].definition = None;
    }

    /// Reads the name of a macro that a shader may define.
    fn macro_name(&mut self) -> Option<Token> {
        let token = self.expect(Kind::Ident, "the name of a macro")?;
        let forbidden = self.word(token.symbol()).forbidden;
        let name = self.sources.name(token.symbol());
        let message = match name {
            "__LINE__" | "__FILE__" | "__VERSION__" | "defined" => format!("`{name}` is built in"),
            _ if name.starts_with("GL_") => format!("`{name}` is reserved, like every macro that begins with `GL_`"),
            _ if forbidden && let Some(fault) = self.name_fault(name) => fault,
            _ => return Some(token),
        };
        // Desktop GLSL forbids only the names that begin with `GL_`.
        let tolerated = name.starts_with("__") && !self.out.version.is_es();
        let severity = if tolerated { Severity::Warning } else { Severity::Error };
        self.report(Diagnostic::new(severity, &rules::RESERVED_MACRO, token.span, message));
        // The shader goes on to use the macro, so it is defined all the same.
        (self.sources.name(token.symbol()) != "defined").then_some(token)
    }

    /// Reads up to the `)`, and notes each parameter's position in `indices`.
    fn parameters(&mut self, indices: &mut FxHashMap<Symbol, u32>) -> Option<Vec<Symbol>> {
        let mut parameters = Vec::new();
        loop {
            let name = self.next_in_line();
            match name.kind {
                // Browsers take a comma after the last parameter.
                Kind::RightParen if parameters.is_empty() || self.options.target == Target::WebGl => {
                    return Some(parameters);
                }
                Kind::Ident => {}
                _ => break self.expected("the name of a parameter", name),
            }
            if indices.insert(name.symbol(), parameters.len() as u32).is_some() {
                let message = format!("the macro already has a parameter `{}`", self.spelling(name));
                self.error(&rules::INVALID_DIRECTIVE, name.span, message);
            }
            parameters.push(name.symbol());
            match self.next_in_line() {
                Token { kind: Kind::Comma, .. } => {}
                Token { kind: Kind::RightParen, .. } => return Some(parameters),
                other => break self.expected("`,` or `)`", other),
            }
        }
        None
    }

    /// As in C++, the parameters, the tokens and the places of white space must all agree.
    fn same_definition(&self, old: &Macro, new: &Macro) -> bool {
        let (Body::Tokens(old_body), Body::Tokens(new_body)) = (&old.body, &new.body) else { return true };
        let spell = |body: &Range<usize>| {
            let tokens = self.bodies[body.clone()].iter().enumerate();
            tokens.map(|(index, &token)| (index > 0 && token.gap != Gap::None, self.spelling(token)))
        };
        old.parameters == new.parameters && spell(old_body).eq(spell(new_body))
    }
}
