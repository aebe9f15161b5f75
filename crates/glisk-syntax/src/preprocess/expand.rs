//! Macro expansion, as in C++: arguments are expanded first, put into the body, pasted, and all read again.

use std::ops::Range;

use super::Preprocessor;
use super::define::{Body, MacroId};
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span, lexer, limits, rules};

impl Preprocessor<'_> {
    /// The next token that is not a macro to expand.
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_token();
            let definition = if token.kind == Kind::Ident { self.word(token.symbol()).definition } else { None };
            if !definition.is_some_and(|id| self.expand(&mut token, id)) {
                return token;
            }
        }
    }

    /// The next token, unexpanded. One of another kind is left to be read again.
    #[inline(never)]
    pub(super) fn take(&mut self, kind: Kind) -> Result<Token, Token> {
        let token = self.next_token();
        if token.kind == kind {
            return Ok(token);
        }
        self.pending.push(token);
        Err(token)
    }

    pub(super) fn number_token(&mut self, value: u32, span: Span) -> Token {
        Token::new(Kind::Number, self.out.numbers.add(&value.to_string()), span)
    }

    /// Puts the expansion of the macro that `name` names before the rest of the input, if it is to be expanded.
    #[inline(never)]
    pub(super) fn expand(&mut self, name: &mut Token, id: MacroId) -> bool {
        let definition = &self.macros[id as usize];
        name.painted |= definition.expanding;
        if name.painted {
            return false;
        }
        let parameters = definition.parameters.as_ref().map(Vec::len);
        let Body::Tokens(body) = definition.body.clone() else {
            let token = self.number_token(self.predefined_value(&definition.body, name.span), name.span);
            self.pending.push(token);
            return true;
        };
        let (first_argument, first_token) = (self.arguments.len(), self.scratch.len());
        let call = match parameters {
            None => Some(name.span),
            Some(_) if self.take(Kind::LeftParen).is_err() => return false,
            Some(count) => self.read_arguments(*name, count),
        };
        self.mention_macro(*name);
        match call {
            Some(_) if body.is_empty() => {}
            Some(call) => self.substitute(Token { span: call, ..*name }, id, body, first_argument),
            // The parser takes this as an error that has been reported.
            None => self.pending.push(Token::new(Kind::Error, 0, name.span)),
        }
        self.arguments.truncate(first_argument);
        self.scratch.truncate(first_token);
        if self.tokens_made > limits::TOKENS {
            self.too_many_tokens(name.span);
        }
        if self.stopped {
            self.pending.clear();
        }
        true
    }

    fn predefined_value(&self, body: &Body, span: Span) -> u32 {
        let Some(at) = self.sources.range(span) else { return 0 };
        let file = self.sources.file(at.file);
        match body {
            Body::Constant(value) => *value,
            // In a macro whose use spans several lines, it is the last of them.
            Body::Line => file.declared_line_of(at.range.end),
            Body::File | Body::Tokens(_) => file.line_mark(at.range.start).map_or(0, |mark| mark.source),
        }
    }

    /// Reads arguments up to the `)`, and gives the span of the whole use.
    fn read_arguments(&mut self, name: Token, wanted: usize) -> Option<Span> {
        let (first, mut start, mut depth) = (self.arguments.len(), self.scratch.len(), 0u32);
        let call = loop {
            let mut token = self.next_token();
            match token.kind {
                Kind::Comma | Kind::RightParen if depth == 0 => {
                    self.arguments.push(start..self.scratch.len());
                    start = self.scratch.len();
                    if token.kind == Kind::RightParen {
                        break name.span.to(token.span);
                    }
                    continue;
                }
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                Kind::Ident if let Some(id) = self.word(token.symbol()).definition => {
                    token.painted |= self.macros[id as usize].expanding;
                }
                Kind::End => {
                    self.pending.push(token);
                    self.out.incomplete = true;
                    let message = format!("the arguments of `{}` have no closing `)`", self.spelling(name));
                    self.error(&rules::MACRO_ARGUMENTS, name.span, message);
                    return None;
                }
                _ => {}
            }
            self.scratch.push(token);
            self.tokens_made += 1;
            if self.tokens_made > limits::TOKENS {
                return None;
            }
        };
        let given = match &self.arguments[first..] {
            [only] if only.is_empty() && wanted != 1 => 0,
            all => all.len(),
        };
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("the macro `{}` takes {wanted} argument{plural}, not {given}", self.spelling(name));
            self.error(&rules::MACRO_ARGUMENTS, call, message);
        }
        (given == wanted).then_some(call)
    }

    /// Fills in the body for the use `call`, whose arguments are those from `first_argument` on.
    fn substitute(&mut self, call: Token, id: MacroId, body: Range<usize>, first_argument: usize) {
        let count = self.arguments.len() - first_argument;
        self.expand_arguments(body.clone(), first_argument);
        let whole = self.bodies[body.start].span.to(self.bodies[body.end - 1].span);
        let Some(shift) = self.sources.add_macro_use(call.symbol(), whole, call.span) else {
            return self.too_many_tokens(call.span);
        };
        let start = self.scratch.len();
        // Where the operand on the left of the next `##` begins. It may be empty.
        let mut operand = start;
        for at in body.clone() {
            let mut token = self.bodies[at];
            token.span = Span { start: token.span.start + shift, end: token.span.end + shift };
            let before = self.scratch.len();
            match token.kind {
                Kind::Paste => continue,
                Kind::Parameter => {
                    let expanded = if self.is_pasted(at, &body) { 0 } else { count };
                    let argument = self.arguments[first_argument + expanded + token.data as usize].clone();
                    self.scratch.extend_from_within(argument);
                }
                _ => self.scratch.push(token),
            }
            self.tokens_made += 1 + self.scratch.len() - before;
            if self.tokens_made > limits::TOKENS {
                return;
            }
            if at == body.start || self.bodies[at - 1].kind != Kind::Paste {
                operand = before;
            } else if operand < before && before < self.scratch.len() {
                self.paste(before, token.span);
            }
        }
        if let Some(first) = self.scratch.get_mut(start) {
            first.gap = call.gap;
        }
        self.macros[id as usize].expanding = true;
        self.pending.push(Token::new(Kind::MacroEnd, id, call.span));
        self.pending.extend(self.scratch[start..].iter().rev());
    }

    fn is_pasted(&self, at: usize, body: &Range<usize>) -> bool {
        let near = at.saturating_sub(1).max(body.start)..body.end.min(at + 2);
        self.bodies[near].iter().any(|token| token.kind == Kind::Paste)
    }

    /// Appends to the arguments a copy of each, expanded if the body needs it so.
    fn expand_arguments(&mut self, body: Range<usize>, first: usize) {
        let count = self.arguments.len() - first;
        if count == 0 {
            return;
        }
        const UNSEEN: Range<usize> = usize::MAX..usize::MAX;
        self.arguments.resize(first + 2 * count, UNSEEN);
        for at in body.clone() {
            let (token, index) = (self.bodies[at], first + self.bodies[at].data as usize);
            if token.kind == Kind::Parameter && self.arguments[index + count] == UNSEEN && !self.is_pasted(at, &body) {
                self.arguments[index + count] = self.expand_argument(self.arguments[index].clone());
            }
        }
    }

    fn expand_argument(&mut self, argument: Range<usize>) -> Range<usize> {
        let is_macro =
            |token: &Token| token.kind == Kind::Ident && self.words[token.symbol().index()].definition.is_some();
        let Some(first) = self.scratch[argument.clone()].iter().copied().find(is_macro) else { return argument };
        if self.argument_depth == limits::NESTING {
            self.stop(Diagnostic::error(&rules::TOO_COMPLEX, first.span, limits::too_nested()));
        }
        let start = self.scratch.len();
        if !self.stopped {
            self.pending.push(Token::new(Kind::End, 0, first.span));
            self.pending.extend(self.scratch[argument].iter().rev());
            self.argument_depth += 1;
            while let token = self.next_expanded()
                && token.kind != Kind::End
            {
                self.scratch.push(token);
            }
            self.argument_depth -= 1;
        }
        start..self.scratch.len()
    }

    /// Joins the scratch token at `right` to the one before it.
    fn paste(&mut self, right: usize, span: Span) {
        if self.out.version.is_es() && !self.out.diagnostics.iter().any(|earlier| *earlier.rule == rules::TOKEN_PASTING)
        {
            self.error(&rules::TOKEN_PASTING, span, "GLSL ES does not have `##`");
        }
        let (first, second) = (self.spelling(self.scratch[right - 1]), self.spelling(self.scratch[right]));
        let text = format!("{first}{second}");
        // Pasting can double a name's length at each step, so its bytes count towards the limit.
        self.tokens_made += text.len();
        let (kind, data, end) = lexer::scan(&text, 0, &mut self.sources.names, &mut self.out.numbers);
        if end < text.len() {
            return self.error(
                &rules::TOKEN_PASTING,
                span,
                format!("`{first}` and `{second}` do not join into one token"),
            );
        }
        self.scratch.remove(right);
        self.scratch[right - 1] = Token::new(kind, data, span);
    }
}
