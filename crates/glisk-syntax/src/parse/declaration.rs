//! Declarations of variables, functions, blocks and default precisions.

use super::Parser;
use crate::ast::{
    BinaryOp, Block, Declaration, DeclarationKind, Declarator, Function, Id, Ident, List, Parameter, Qualifier,
    TypeBase, TypeSpec, Variables,
};
use crate::token::{Gap, Kind};
use crate::{Diagnostic, rules};

impl Parser<'_> {
    /// Reads a declaration with its `;` or its body. Gives `None` when too little of it parsed to be of use.
    pub(super) fn declaration(&mut self, top_level: bool) -> Option<Id<Declaration>> {
        let (start, first) = (self.token.span, self.at);
        let mut kind = self.declaration_head();
        match &mut kind {
            Some(DeclarationKind::Function(function)) if self.is_at(Kind::LeftBrace) && top_level => {
                function.body = Some(self.statement());
            }
            Some(DeclarationKind::Function(function)) if self.is_at(Kind::LeftBrace) => {
                let message = "a function cannot be defined inside another";
                let mut error = Diagnostic::error(&rules::SYNTAX, function.name.span, message);
                error.help("a `}` may be missing before it");
                if !std::mem::replace(&mut self.closing_blocks, true) {
                    self.report(error);
                }
                self.go_to(if self.stopped { self.at } else { first });
                return None;
            }
            _ => self.end_statement(),
        }
        Some(self.add(Declaration { kind: kind?, span: self.span_from(start) }))
    }

    fn declaration_head(&mut self) -> Option<DeclarationKind> {
        if self.is_at(Kind::Ident) && self.peek(1).is_word() && self.peek(2).is_word() {
            self.skip_word_of_c();
        }
        if self.eat(Kind::PrecisionKeyword) {
            let Kind::Precision(precision) = self.token.kind else {
                self.expected("`lowp`, `mediump` or `highp`");
                return None;
            };
            self.bump();
            return Some(DeclarationKind::Precision { precision, ty: self.type_spec("a type")? });
        }
        let qualifiers = self.qualifiers();
        if !qualifiers.is_empty() {
            match (self.token.kind, self.peek(1)) {
                (Kind::Semicolon, _) => return Some(DeclarationKind::Qualifiers { qualifiers, names: List::EMPTY }),
                (Kind::Ident, Kind::Semicolon | Kind::Comma) => {
                    let names = self.separated(|this| this.ident("a name"));
                    return Some(DeclarationKind::Qualifiers { qualifiers, names });
                }
                (Kind::Ident, Kind::LeftBrace) => {
                    return Some(DeclarationKind::Block(self.interface_block(qualifiers)));
                }
                _ => {}
            }
        }
        let ty = self.type_spec(if qualifiers.is_empty() { "a declaration" } else { "a type" })?;
        if matches!(self.token.kind, Kind::Ident | Kind::Qualifier(_)) && self.peek(1) == Kind::LeftParen {
            let name = self.ident("a name")?;
            return Some(DeclarationKind::Function(self.prototype(qualifiers, ty, name)));
        }
        // The grammar lets the first declarator be empty.
        let declarators =
            if !self.eat(Kind::Comma) && self.at_end_of_type(ty) { List::EMPTY } else { self.declarators(true) };
        let useless = self.recovering && declarators.is_empty() && matches!(ty.base, TypeBase::Named(_));
        (!useless).then_some(DeclarationKind::Variables(Variables { qualifiers, ty, declarators }))
    }

    /// Whether no name follows `ty`. After a struct whose `;` was forgotten, the next declaration does.
    fn at_end_of_type(&self, ty: TypeSpec) -> bool {
        let is_struct = matches!(ty.base, TypeBase::Struct(_));
        self.is_at(Kind::Semicolon) || is_struct && self.at_next_declaration()
    }

    fn at_next_declaration(&self) -> bool {
        self.token.gap == Gap::Line && (!self.is_at(Kind::Ident) || self.peek(1) == Kind::Ident)
    }

    pub(super) fn declarators(&mut self, initializers: bool) -> List<Declarator> {
        self.separated(|this| {
            let name = this.ident("a name")?;
            let dimensions = this.dimensions();
            let initialized = initializers && this.eat(Kind::Assign(None));
            Some(Declarator {
                name,
                dimensions,
                initializer: initialized.then(|| this.last_expression(Self::initializer)),
            })
        })
    }

    /// `type name = value`, as a loop's condition.
    pub(super) fn condition_declaration(&mut self) -> Option<Id<Declaration>> {
        let start = self.token.span;
        let qualifiers = self.qualifiers();
        let ty = self.type_spec("a type")?;
        let name = self.ident("a name")?;
        self.expect(Kind::Assign(None));
        let declarator = Declarator { name, dimensions: List::EMPTY, initializer: Some(self.whole(Self::initializer)) };
        let declarators = self.list(|this| this.push(declarator));
        let kind = DeclarationKind::Variables(Variables { qualifiers, ty, declarators });
        Some(self.add(Declaration { kind, span: self.span_from(start) }))
    }

    fn interface_block(&mut self, qualifiers: List<Qualifier>) -> Block {
        let name = self.word();
        let members = self.members();
        let instance = (self.is_at(Kind::Ident) && !self.at_next_declaration()).then(|| {
            let name = self.word();
            Declarator { name, dimensions: self.dimensions(), initializer: None }
        });
        Block { qualifiers, name, members, instance }
    }

    fn prototype(&mut self, qualifiers: List<Qualifier>, result: TypeSpec, name: Ident) -> Function {
        let parameters = self.in_brackets(|this| {
            let parameters = if this.is_at(Kind::RightParen) { List::EMPTY } else { this.separated(Self::parameter) };
            this.lost_declarations |= this.recovering || !this.is_at(Kind::RightParen);
            parameters
        });
        Function { qualifiers, result, name, parameters, body: None }
    }

    fn parameter(&mut self) -> Option<Parameter> {
        let start = self.token.span;
        let qualifiers = self.qualifiers();
        let ty = self.type_spec("a parameter")?;
        let name = if self.token.kind.is_word() { self.ident("a name") } else { None };
        let dimensions = self.dimensions();
        let lack = match self.token.kind {
            Kind::Binary(BinaryOp::Multiply | BinaryOp::BitAnd) => {
                Some(("pointers or references", "declare it `inout`"))
            }
            Kind::Assign(None) => Some(("default arguments", "write an overload without this parameter")),
            _ => None,
        };
        if let Some((what, help)) = lack {
            let mut error = Diagnostic::error(&rules::SYNTAX, self.token.span, format!("GLSL has no {what}"));
            error.help(help);
            self.error(error);
        }
        Some(Parameter { qualifiers, ty, name, dimensions, span: self.span_from(start) })
    }
}
