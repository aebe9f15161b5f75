//! The integer expressions of `#if` and `#line`.

use super::Preprocessor;
use crate::ast::{BinaryOp, ExprKind};
use crate::token::{Kind, Token, precedence};
use crate::{Diagnostic, limits, number, rules};

impl Preprocessor<'_> {
    /// The value of the rest of the line, or `None` after an error.
    pub(super) fn condition(&mut self) -> Option<i64> {
        let tokens = self.expanded_line()?;
        let (value, rest) = self.leading_value(&tokens)?;
        if rest[0].kind != Kind::End {
            self.expected("an operator or the end of the line", rest[0]);
            return None;
        }
        Some(value)
    }

    /// The rest of the line up to and including [`Kind::End`], with macros and `defined` replaced.
    pub(super) fn expanded_line(&mut self) -> Option<Vec<Token>> {
        let mut tokens = self.line_tokens();
        self.pending.extend(tokens.drain(..).rev());
        let (defined, mut valid) = (self.sources.intern("defined"), true);
        loop {
            let mut token = self.next_expanded();
            if valid && token.kind == Kind::Ident && token.symbol() == defined {
                let value = self.defined_operand();
                valid = value.is_some();
                token = self.number_token(u32::from(value == Some(true)), token.span);
            }
            tokens.push(token);
            if token.kind == Kind::End {
                return (valid && !self.stopped).then_some(tokens);
            }
        }
    }

    fn defined_operand(&mut self) -> Option<bool> {
        let bracketed = self.take(Kind::LeftParen).is_ok();
        let mut take = |kind, wanted| self.take(kind).map_err(|found| self.expected(wanted, found)).ok();
        let name = take(Kind::Ident, "the name of a macro")?;
        if bracketed {
            take(Kind::RightParen, "`)`")?;
        }
        Some(self.mention_macro(name))
    }

    /// The value of the expression that `tokens` begin with, and the tokens after it.
    pub(super) fn leading_value<'t>(&mut self, tokens: &'t [Token]) -> Option<(i64, &'t [Token])> {
        let mut evaluator = Evaluator { preprocessor: self, tokens, depth: 0 };
        Some((evaluator.binary(0, true)?, evaluator.tokens))
    }
}

struct Evaluator<'p, 'a, 't> {
    preprocessor: &'p mut Preprocessor<'a>,
    /// What is left, of which the last is [`Kind::End`].
    tokens: &'t [Token],
    depth: u32,
}

impl Evaluator<'_, '_, '_> {
    /// Where the value is not `needed`, as after `0 &&`, only syntax errors count.
    fn binary(&mut self, weakest: u8, needed: bool) -> Option<i64> {
        let mut left = self.unary(needed)?;
        while let token = self.tokens[0]
            && let Kind::Binary(op) = token.kind
            && op != BinaryOp::Xor
            && precedence(op) >= weakest
        {
            self.tokens = &self.tokens[1..];
            let decided = op == BinaryOp::And && left == 0 || op == BinaryOp::Or && left != 0;
            let right = self.binary(precedence(op) + 1, needed && !decided)?;
            if right == 0 && needed && matches!(op, BinaryOp::Divide | BinaryOp::Remainder) {
                self.preprocessor.error(&rules::INVALID_DIRECTIVE, token.span, "division by zero");
                return None;
            }
            left = apply(op, left, right);
        }
        Some(left)
    }

    fn unary(&mut self, needed: bool) -> Option<i64> {
        let (&token, rest) = self.tokens.split_first()?;
        if self.depth == limits::NESTING {
            self.preprocessor.error(&rules::TOO_COMPLEX, token.span, limits::too_nested());
            return None;
        }
        self.tokens = rest;
        self.depth += 1;
        let value = match token.kind {
            Kind::Binary(BinaryOp::Add) => self.unary(needed),
            Kind::Binary(BinaryOp::Subtract) => self.unary(needed).map(i64::wrapping_neg),
            Kind::Tilde => self.unary(needed).map(|value| !value),
            Kind::Not => self.unary(needed).map(|value| i64::from(value == 0)),
            Kind::LeftParen => self.bracketed(needed),
            Kind::Ident => self.undefined(token, needed),
            Kind::Number
                if let Ok(ExprKind::Int { value, .. }) = number::literal(&self.preprocessor.spelling(token)) =>
            {
                Some(value as i64)
            }
            _ => {
                self.preprocessor.expected("an integer", token);
                None
            }
        };
        self.depth -= 1;
        value
    }

    fn bracketed(&mut self, needed: bool) -> Option<i64> {
        let value = self.binary(0, needed)?;
        if self.tokens[0].kind != Kind::RightParen {
            self.preprocessor.expected("`)`", self.tokens[0]);
            return None;
        }
        self.tokens = &self.tokens[1..];
        Some(value)
    }

    /// A name that is no macro is 0, except in GLSL ES.
    fn undefined(&mut self, token: Token, needed: bool) -> Option<i64> {
        if needed && self.preprocessor.out.version.is_es() {
            let name = self.preprocessor.spelling(token);
            let mut error = Diagnostic::error(&rules::UNDEFINED_MACRO, token.span, format!("`{name}` is not a macro"));
            error.help(format!("GLSL ES does not read it as 0; test it with `defined({name})`"));
            self.preprocessor.report(error);
        }
        Some(0)
    }
}

fn apply(op: BinaryOp, left: i64, right: i64) -> i64 {
    use BinaryOp::*;
    match op {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide => left.checked_div(right).unwrap_or(left),
        Remainder => left.checked_rem(right).unwrap_or(0),
        ShiftLeft => left.wrapping_shl(right as u32),
        ShiftRight => left.wrapping_shr(right as u32),
        BitAnd => left & right,
        BitOr => left | right,
        BitXor => left ^ right,
        Less => (left < right).into(),
        Greater => (left > right).into(),
        LessEqual => (left <= right).into(),
        GreaterEqual => (left >= right).into(),
        Equal => (left == right).into(),
        NotEqual => (left != right).into(),
        And => (left != 0 && right != 0).into(),
        Or => (left != 0 || right != 0).into(),
        Xor => ((left != 0) != (right != 0)).into(),
    }
}
