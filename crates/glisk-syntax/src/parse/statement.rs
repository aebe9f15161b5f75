//! Statements.

use super::Parser;
use crate::ast::{Attribute, Condition, ExprId, List, Stmt, StmtId, StmtKind};
use crate::token::Kind;

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> StmtId {
        let start = self.token.span;
        let kind = self.deeper(Self::statement_kind);
        self.add(Stmt { kind, span: self.span_from(start) })
    }

    fn statement_kind(&mut self) -> StmtKind {
        match self.token.kind {
            Kind::LeftBrace => StmtKind::Block(self.block()),
            Kind::If => self.if_statement(),
            Kind::For => self.for_statement(),
            Kind::While => {
                let condition = self.head(Self::condition);
                StmtKind::While { condition, body: self.statement() }
            }
            Kind::Do => self.do_statement(),
            Kind::Switch => {
                let selector = self.head(Self::whole_expression);
                StmtKind::Switch { selector, body: self.block() }
            }
            Kind::Case | Kind::Default => self.label(),
            Kind::Break | Kind::Continue | Kind::Discard | Kind::Return => self.jump(),
            Kind::LeftBracket if self.peek(1) == Kind::LeftBracket => {
                StmtKind::Attributed { attributes: self.attributes(), statement: self.statement() }
            }
            Kind::Else => {
                self.expected("a statement");
                self.bump();
                self.recovering = false;
                StmtKind::Error
            }
            _ => self.simple_statement(),
        }
    }

    /// What may also begin a `for`.
    fn simple_statement(&mut self) -> StmtKind {
        if self.eat(Kind::Semicolon) {
            return StmtKind::Empty;
        }
        if self.at_declaration() {
            return self.declaration(false).map_or(StmtKind::Error, StmtKind::Declaration);
        }
        let expr = self.last_expression(Self::expression);
        self.end_statement();
        StmtKind::Expr(expr)
    }

    /// Two names in a row can only be a type and what it declares.
    #[inline]
    fn at_declaration(&self) -> bool {
        match self.token.kind {
            Kind::Ident => match self.peek(self.past_brackets(1)) {
                Kind::Ident => true,
                Kind::Comma => self.is_basic_type(self.token.symbol()),
                Kind::Qualifier(_) | Kind::Precision(_) => {
                    !self.peek(2).is_word() || self.advice_on_word_of_c().is_some()
                }
                _ => false,
            },
            Kind::Struct | Kind::PrecisionKeyword => true,
            kind => kind.is_qualifier(),
        }
    }

    fn whole_expression(&mut self) -> ExprId {
        self.whole(Self::expression)
    }

    /// Reads from `{` to `}`.
    fn block(&mut self) -> List<StmtId> {
        let open = self.token.span;
        if !self.eat(Kind::LeftBrace) {
            self.expect(Kind::LeftBrace);
            self.end_statement();
            return List::EMPTY;
        }
        self.recovering = self.stopped;
        let statements = self.nested(|this| {
            this.list(|this| {
                while !matches!(this.token.kind, Kind::RightBrace | Kind::End) && !this.closing_blocks {
                    let statement = this.statement();
                    this.push(statement);
                }
            })
        });
        if !self.closing_blocks {
            self.close(Kind::RightBrace, open);
        }
        statements
    }

    /// Reads a keyword and what `read` reads in brackets after it.
    fn head<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.bump();
        self.in_brackets(read)
    }

    /// Reads `(`, what `read` reads, and `)`. After an error it goes on from the `)`.
    pub(super) fn in_brackets<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let (open, first) = (self.token.span, self.at);
        self.expect(Kind::LeftParen);
        let inside = read(self);
        if self.recovering || !self.eat(Kind::RightParen) {
            self.expected_token(Kind::RightParen, open);
            self.skip_head(first);
        }
        inside
    }

    /// Goes on to what follows the bracket that closes the one at `first`, or to the body if that comes sooner.
    #[cold]
    fn skip_head(&mut self, first: usize) {
        let change = |kind| i32::from(kind == Kind::LeftParen) - i32::from(kind == Kind::RightParen);
        let mut depth: i32 = self.tokens[first..self.at].iter().map(|token| change(token.kind)).sum();
        while !matches!(self.token.kind, Kind::LeftBrace | Kind::RightBrace | Kind::End) {
            let kind = self.bump().kind;
            depth += change(kind);
            if depth <= 0 && matches!(kind, Kind::RightParen | Kind::Semicolon) {
                break;
            }
        }
        self.recovering = matches!(self.token.kind, Kind::RightBrace | Kind::End);
    }

    fn if_statement(&mut self) -> StmtKind {
        let condition = self.head(Self::whole_expression);
        let then = self.statement();
        StmtKind::If { condition, then, otherwise: self.eat(Kind::Else).then(|| self.statement()) }
    }

    fn for_statement(&mut self) -> StmtKind {
        let (init, condition, step) = self.head(|this| {
            let start = this.token.span;
            this.in_for_head = true;
            let kind = this.simple_statement();
            this.in_for_head = false;
            let init = this.add(Stmt { kind, span: this.span_from(start) });
            if this.recovering {
                return (init, None, None);
            }
            let condition = (!this.is_at(Kind::Semicolon)).then(|| this.condition());
            this.expect(Kind::Semicolon);
            (init, condition, (!this.is_at(Kind::RightParen)).then(|| this.whole_expression()))
        });
        StmtKind::For { init, condition, step, body: self.statement() }
    }

    fn do_statement(&mut self) -> StmtKind {
        self.bump();
        let body = self.statement();
        if !self.is_at(Kind::While) {
            self.expected("`while`");
            self.recovering = self.is_at(Kind::End);
            return StmtKind::Error;
        }
        let condition = self.head(Self::whole_expression);
        self.end_statement();
        StmtKind::DoWhile { body, condition }
    }

    fn condition(&mut self) -> Condition {
        let declaration = if self.at_declaration() { self.condition_declaration() } else { None };
        declaration.map_or_else(|| Condition::Expr(self.whole_expression()), Condition::Declaration)
    }

    fn label(&mut self) -> StmtKind {
        let kind =
            if self.bump().kind == Kind::Case { StmtKind::Case(self.whole_expression()) } else { StmtKind::Default };
        self.expect(Kind::Colon);
        if self.recovering {
            self.end_statement();
        }
        kind
    }

    fn jump(&mut self) -> StmtKind {
        let kind = match self.bump().kind {
            Kind::Break => StmtKind::Break,
            Kind::Continue => StmtKind::Continue,
            Kind::Discard => StmtKind::Discard,
            _ => StmtKind::Return((!self.is_at(Kind::Semicolon)).then(|| self.last_expression(Self::expression))),
        };
        self.end_statement();
        kind
    }

    /// Reads from `[[` to `]]`.
    fn attributes(&mut self) -> List<Attribute> {
        let open = self.bump().span;
        self.bump();
        let attributes = self.separated(|this| {
            let name = this.ident("an attribute")?;
            let mut arguments = List::EMPTY;
            if this.eat(Kind::LeftParen) {
                arguments = this.separated(|this| Some(this.whole(Self::assignment)));
                this.expect(Kind::RightParen);
            }
            Some(Attribute { name, arguments })
        });
        self.close(Kind::RightBracket, open);
        self.close(Kind::RightBracket, open);
        attributes
    }
}
