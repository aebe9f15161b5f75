//! Expressions.

use super::Parser;
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, Id, List, UnaryOp};
use crate::token::{Gap, Kind, precedence};
use crate::{Diagnostic, Span, limits, number, rules};

impl Parser<'_> {
    /// Reads an expression that is not part of another. One with a syntax error becomes [`ExprKind::Error`] as a
    /// whole, since what did parse would only mislead the checker.
    #[inline]
    pub(super) fn whole(&mut self, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let (start, first) = (self.token.span, self.ast.expr_count());
        let expr = read(self);
        if self.recovering {
            return self.expr(ExprKind::Error, start);
        }
        // Chains that grow to the left deepen the tree without recursion. Only a large expression can be too deep.
        let room = limits::TREE_DEPTH.saturating_sub(self.depth) as usize;
        if self.ast.expr_count() - first > room && self.height_since(first) > room {
            self.too_deep(start);
        }
        expr
    }

    /// Like [`Parser::whole`], at the end of a statement or a declarator. An expression that stray text follows on
    /// its line was cut short.
    #[inline]
    pub(super) fn last_expression(&mut self, read: fn(&mut Self) -> ExprId) -> ExprId {
        self.whole(|this| {
            let expr = read(this);
            if !matches!(this.token.kind, Kind::Semicolon | Kind::Comma | Kind::RightBrace)
                && this.token.gap != Gap::Line
            {
                this.expect(Kind::Semicolon);
            }
            expr
        })
    }

    /// The height of the tallest expression from index `first` on. Operands always come before their operator.
    fn height_since(&self, first: usize) -> usize {
        let mut heights: Vec<u32> = Vec::with_capacity(self.ast.expr_count() - first);
        for index in first..self.ast.expr_count() {
            let mut below = 0;
            self.ast.for_each_child(Id::new(index), |child| below = heights[child.index() - first].max(below));
            heights.push(below + 1);
        }
        heights.into_iter().max().unwrap_or(0) as usize
    }

    #[inline(always)]
    fn expr(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.add(Expr { kind, span: self.span_from(start) })
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let start = self.token.span;
        let first = self.assignment();
        if !self.is_at(Kind::Comma) {
            return first;
        }
        let parts = self.list(|this| {
            this.push(first);
            while !this.recovering && this.eat(Kind::Comma) {
                let part = this.assignment();
                this.push(part);
            }
        });
        self.expr(ExprKind::Sequence(parts), start)
    }

    /// An expression with no comma outside brackets, or a list in braces.
    pub(super) fn initializer(&mut self) -> ExprId {
        let start = self.token.span;
        if !self.eat(Kind::LeftBrace) {
            return self.assignment();
        }
        let part = |this: &mut Self| (!this.is_at(Kind::RightBrace)).then(|| this.initializer());
        let parts = self.nested(|this| this.separated(part));
        if !self.eat(Kind::RightBrace) {
            self.expected_token(Kind::RightBrace, start);
            // Left in place, the brace would seem to end the enclosing block.
            while !matches!(self.token.kind, Kind::Semicolon | Kind::End) && self.bump().kind != Kind::RightBrace {}
        }
        self.expr(ExprKind::InitializerList(parts), start)
    }

    pub(super) fn assignment(&mut self) -> ExprId {
        let start = self.token.span;
        let left = self.binary(0);
        let kind = match self.token.kind {
            Kind::Assign(op) => {
                self.bump();
                ExprKind::Assign { op, target: left, value: self.deeper(Self::assignment) }
            }
            Kind::Question => {
                self.bump();
                let then = self.nested(Self::expression);
                self.expect(Kind::Colon);
                ExprKind::Conditional { condition: left, then, otherwise: self.deeper(Self::assignment) }
            }
            _ => return left,
        };
        self.expr(kind, start)
    }

    /// Reads operands joined by operators that bind at least as tightly as `weakest`.
    fn binary(&mut self, weakest: u8) -> ExprId {
        let start = self.token.span;
        let mut left = self.unary();
        while let Kind::Binary(op) = self.token.kind
            && precedence(op) >= weakest
        {
            self.bump();
            let right = self.binary(precedence(op) + 1);
            left = self.expr(ExprKind::Binary { op, left, right }, start);
        }
        left
    }

    #[inline(always)]
    fn unary(&mut self) -> ExprId {
        let op = match self.token.kind {
            Kind::Binary(BinaryOp::Add) => UnaryOp::Plus,
            Kind::Binary(BinaryOp::Subtract) => UnaryOp::Negate,
            Kind::Not => UnaryOp::Not,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::Increment => UnaryOp::PreIncrement,
            Kind::Decrement => UnaryOp::PreDecrement,
            _ => return self.postfix(),
        };
        self.prefixed(op)
    }

    fn prefixed(&mut self, op: UnaryOp) -> ExprId {
        let start = self.bump().span;
        let operand = self.deeper(Self::unary);
        self.expr(ExprKind::Unary { op, operand }, start)
    }

    fn postfix(&mut self) -> ExprId {
        let start = self.token.span;
        let mut base = self.primary();
        loop {
            let kind = match self.token.kind {
                Kind::Dot => self.selection(base),
                Kind::LeftBracket => {
                    let open = self.bump().span;
                    let index = self.nested(Self::expression);
                    self.close(Kind::RightBracket, open);
                    ExprKind::Index { base, index }
                }
                Kind::Increment | Kind::Decrement => {
                    let increment = self.bump().kind == Kind::Increment;
                    let op = if increment { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    ExprKind::Unary { op, operand: base }
                }
                _ => return base,
            };
            base = self.expr(kind, start);
        }
    }

    fn selection(&mut self, base: ExprId) -> ExprKind {
        self.bump();
        match self.ident("a member or a swizzle") {
            Some(name) if self.is_at(Kind::LeftParen) => ExprKind::Method { base, name, arguments: self.arguments() },
            Some(name) => ExprKind::Field { base, name },
            None => ExprKind::Error,
        }
    }

    #[inline(always)]
    fn primary(&mut self) -> ExprId {
        let start = self.token.span;
        let kind = match self.token.kind {
            Kind::Ident | Kind::Qualifier(crate::ast::QualifierWord::NonUniform) => {
                let callee = self.word();
                match self.token.kind {
                    Kind::LeftParen => ExprKind::Call { callee, arguments: self.arguments() },
                    Kind::LeftBracket if self.peek(self.past_brackets(0)) == Kind::LeftParen => {
                        ExprKind::ArrayCall { callee, dimensions: self.dimensions(), arguments: self.arguments() }
                    }
                    _ => ExprKind::Name(callee.name),
                }
            }
            Kind::Number => {
                let text = self.numbers.text(self.bump().data);
                number::literal(text).unwrap_or_else(|why| {
                    self.report(Diagnostic::error(&rules::INVALID_NUMBER, start, why));
                    ExprKind::Error
                })
            }
            Kind::LeftParen => return self.parenthesized(),
            Kind::Bool(value) => {
                self.bump();
                ExprKind::Bool(value)
            }
            Kind::String => ExprKind::String(self.bump().symbol()),
            _ => {
                self.expected("an expression");
                ExprKind::Error
            }
        };
        self.expr(kind, start)
    }

    fn parenthesized(&mut self) -> ExprId {
        let open = self.bump().span;
        let inner = self.nested(Self::expression);
        self.close(Kind::RightParen, open);
        let span = self.span_from(open);
        if let ExprKind::Name(name) = self.ast[inner].kind
            && matches!(self.token.kind, Kind::Ident | Kind::Number | Kind::LeftParen)
            && self.is_basic_type(name)
        {
            let mut error = Diagnostic::error(&rules::SYNTAX, span, "GLSL has no casts");
            error.help(format!("convert with a constructor: `{}(...)`", self.sources.name(name)));
            self.error(error);
        }
        self.ast.set_span(inner, span);
        inner
    }

    /// Reads from `(` to `)`.
    pub(super) fn arguments(&mut self) -> List<ExprId> {
        let open = self.token.span;
        self.expect(Kind::LeftParen);
        if self.peek(1) == Kind::RightParen
            && self.is_at(Kind::Ident)
            && self.sources.name(self.token.symbol()) == "void"
        {
            self.bump();
        }
        if self.eat(Kind::RightParen) {
            return List::EMPTY;
        }
        let arguments = self.nested(|this| this.separated(|this| Some(this.assignment())));
        self.close(Kind::RightParen, open);
        arguments
    }
}
