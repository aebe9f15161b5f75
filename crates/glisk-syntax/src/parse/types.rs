//! Types and qualifiers.

use super::Parser;
use crate::ast::{
    Dimension, LayoutItem, List, Qualifier, QualifierKind, QualifierWord, Struct, TypeBase, TypeSpec, Variables,
};
use crate::token::Kind;

impl Parser<'_> {
    pub(super) fn type_spec(&mut self, wanted: &str) -> Option<TypeSpec> {
        let start = self.token.span;
        let base = if self.eat(Kind::Struct) {
            let name = if self.is_at(Kind::LeftBrace) { None } else { Some(self.ident("a name or `{`")?) };
            let members = self.members();
            TypeBase::Struct(self.add(Struct { name, members, span: self.span_from(start) }))
        } else {
            TypeBase::Named(self.ident(wanted)?)
        };
        let dimensions = self.dimensions();
        Some(TypeSpec { base, dimensions, span: self.span_from(start) })
    }

    /// Reads the members of a struct or a block, from `{` to `}`.
    pub(super) fn members(&mut self) -> List<Variables> {
        let open = self.token.span;
        if !self.eat(Kind::LeftBrace) {
            self.expect(Kind::LeftBrace);
            return List::EMPTY;
        }
        let members = self.nested(|this| {
            this.list(|this| {
                this.member();
                while !matches!(this.token.kind, Kind::RightBrace | Kind::End) {
                    this.member();
                }
            })
        });
        self.close(Kind::RightBrace, open);
        members
    }

    fn member(&mut self) {
        let first = self.at;
        let qualifiers = self.qualifiers();
        if let Some(ty) = self.type_spec("a member") {
            let declarators = self.declarators(false);
            self.push(Variables { qualifiers, ty, declarators });
        }
        self.lost_declarations |= self.recovering;
        self.end_statement();
        if self.at == first && !self.is_at(Kind::RightBrace) {
            self.bump();
        }
    }

    #[inline]
    pub(super) fn dimensions(&mut self) -> List<Dimension> {
        if !self.is_at(Kind::LeftBracket) {
            return List::EMPTY;
        }
        self.list(|this| {
            // Each dimension is one more level of the type.
            let outer = this.nesting;
            while this.is_at(Kind::LeftBracket) {
                let open = this.bump().span;
                let size = this.nested(|this| (!this.is_at(Kind::RightBracket)).then(|| this.whole(Self::assignment)));
                this.close(Kind::RightBracket, open);
                this.push(Dimension { size, span: this.span_from(open) });
                this.nesting += 1;
            }
            this.nesting = outer;
        })
    }

    #[inline]
    pub(super) fn qualifiers(&mut self) -> List<Qualifier> {
        if !self.token.kind.is_qualifier() {
            return List::EMPTY;
        }
        self.list(|this| {
            while this.token.kind.is_qualifier() {
                let token = this.bump();
                let kind = match token.kind {
                    Kind::Qualifier(word) => QualifierKind::Word(word),
                    Kind::Precision(precision) => QualifierKind::Precision(precision),
                    Kind::Layout => QualifierKind::Layout(this.in_brackets(|this| this.separated(Self::layout_item))),
                    _ if this.is_at(Kind::LeftParen) => {
                        QualifierKind::Subroutine(this.in_brackets(|this| this.separated(|this| this.ident("a type"))))
                    }
                    _ => QualifierKind::Subroutine(List::EMPTY),
                };
                this.push(Qualifier { kind, span: this.span_from(token.span) });
            }
        })
    }

    fn layout_item(&mut self) -> Option<LayoutItem> {
        let is_shared = self.is_at(Kind::Qualifier(QualifierWord::Shared));
        let name = if is_shared { self.word() } else { self.ident("a layout qualifier")? };
        Some(LayoutItem { name, value: self.eat(Kind::Assign(None)).then(|| self.whole(Self::assignment)) })
    }
}
