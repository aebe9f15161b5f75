//! Reporting an error, and finding where to go on after it.

use super::Parser;
use crate::token::{Gap, Kind};
use crate::{Diagnostic, Span, limits, rules};

/// How many tokens ahead a stray `}` is looked for.
const LOOKAHEAD: usize = 10_000;

impl Parser<'_> {
    #[cold]
    pub(super) fn recover(&mut self) {
        let only_missing = !self.recovering && (self.token.gap == Gap::Line || self.is_at(Kind::RightBrace));
        self.expected_token(Kind::Semicolon, Span::NONE);
        if self.in_for_head {
            return;
        }
        if !only_missing {
            self.skip_statement();
        }
        self.recovering = self.is_at(Kind::End);
    }

    /// Passes the next `;` or block, but stops before what can only begin a statement or end the enclosing block.
    fn skip_statement(&mut self) {
        let mut depth = 0u32;
        loop {
            match self.token.kind {
                Kind::End => break,
                Kind::RightBrace | Kind::If | Kind::For | Kind::While | Kind::Return if depth == 0 => break,
                Kind::LeftBrace => depth += 1,
                Kind::RightBrace => depth -= 1,
                _ => {}
            }
            let passed = self.bump();
            let ended = match passed.kind {
                Kind::Semicolon => self.token.gap == Gap::Line || self.sources.expansions(passed.span).next().is_none(),
                Kind::RightBrace => self.token.gap == Gap::Line || !self.is_at(Kind::Semicolon),
                _ => false,
            };
            if ended && depth == 0 {
                break;
            }
        }
    }

    /// After an error outside any function: if a stray `}` follows, the text up to it was meant for the function
    /// whose body ends at `end`, and is passed.
    #[cold]
    pub(super) fn skip_rest_of_function(&mut self, end: Span) {
        let mut depth = 0;
        for ahead in 0..LOOKAHEAD {
            match [0, 1, 2].map(|next| self.peek(ahead + next)) {
                [Kind::Ident, Kind::Ident, Kind::LeftParen] | [Kind::End, ..] => return,
                [Kind::LeftBrace, ..] => depth += 1,
                [Kind::RightBrace, ..] if depth > 0 => depth -= 1,
                [Kind::RightBrace, ..] => {
                    if let Some(error) = self.diagnostics.last_mut() {
                        error.label(end, "the function ends here").help("there may be a `}` too many");
                    }
                    return self.go_to(self.at + ahead + 1);
                }
                _ => {}
            }
        }
    }

    pub(super) fn advice_on_word_of_c(&self) -> Option<&'static str> {
        match self.sources.name(self.token.symbol()) {
            "unsigned" => Some("the unsigned integer type is `uint`"),
            "static" | "inline" | "extern" | "constexpr" | "signed" | "long" | "short" => Some("remove it"),
            _ => None,
        }
    }

    /// Passes a word that begins declarations in C. Its error takes the place of that for a reserved word.
    #[cold]
    pub(super) fn skip_word_of_c(&mut self) {
        let Some(advice) = self.advice_on_word_of_c() else { return };
        let mut error = Diagnostic::error(&rules::SYNTAX, self.token.span, format!("GLSL has no {}", self.found()));
        error.help(advice);
        self.diagnostics.retain(|reserved| reserved.span != error.span);
        self.bump();
        self.report(error);
    }

    /// The advice for a macro that was defined like a variable, if its `;` or `=` is at hand.
    fn macro_advice(&self) -> Option<String> {
        let before = self.tokens[self.at.saturating_sub(1)];
        let stray = match (before.kind, self.token.kind) {
            (_, Kind::Semicolon | Kind::Assign(None)) => self.token,
            (Kind::Semicolon, _) if self.token.gap != Gap::Line => before,
            _ => return None,
        };
        let name = self.sources.name(self.sources.expansions(stray.span).next()?.name);
        let sign = if stray.kind == Kind::Semicolon { ';' } else { '=' };
        Some(format!("the `{sign}` comes from `#define {name}`, and may not belong there"))
    }

    pub(super) fn found(&self) -> String {
        self.token.describe(self.sources, self.numbers, "the end of the file")
    }

    #[cold]
    pub(super) fn expected(&mut self, wanted: &str) {
        let message = format!("expected {wanted}, found {}", self.found());
        self.error(Diagnostic::error(&rules::SYNTAX, self.token.span, message));
    }

    #[cold]
    pub(super) fn expected_token(&mut self, kind: Kind, open: Span) {
        let text = kind.punctuation().unwrap_or_default();
        let message = format!("expected `{text}`, found {}", self.found());
        // What is missing at the end of a line is shown there, not on the next line.
        let missing = self.token.gap == Gap::Line || matches!(self.token.kind, Kind::Semicolon | Kind::RightBrace);
        let span = if missing { self.span_from(self.token.span).after() } else { self.token.span };
        let mut error = Diagnostic::error(&rules::SYNTAX, span, message);
        error.label(open, "to close this");
        if missing && kind == Kind::Semicolon {
            error.help("add `;`").fix(span, text);
        }
        self.error(error);
    }

    pub(super) fn error(&mut self, mut error: Diagnostic) {
        let reported = matches!(self.token.kind, Kind::Invalid | Kind::Hash | Kind::Paste | Kind::Error)
            || self.is_at(Kind::End) && self.ends_in_open_comment();
        if !std::mem::replace(&mut self.recovering, true) && !reported {
            error.help = error.help.or_else(|| self.macro_advice());
            self.report(error);
        }
    }

    fn ends_in_open_comment(&self) -> bool {
        self.diagnostics
            .iter()
            .any(|error| error.rule == &rules::SYNTAX && self.sources.text(error.span).starts_with("/*"))
    }

    /// Reports an error that needs no recovery.
    pub(super) fn report(&mut self, error: Diagnostic) {
        if self.diagnostics.len() >= limits::ERRORS {
            self.stop(error.span, limits::too_many_errors());
        } else if !self.stopped {
            self.diagnostics.push(error);
        }
    }

    #[cold]
    pub(super) fn too_deep(&mut self, span: Span) {
        self.stop(span, format!("operators or statements are chained more than {} deep", limits::TREE_DEPTH));
    }

    /// Reports a limit, and jumps to the end so that every rule returns.
    #[cold]
    pub(super) fn stop(&mut self, span: Span, message: String) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.diagnostics.push(Diagnostic::error(&rules::TOO_COMPLEX, span, message));
        }
        self.recovering = true;
        self.go_to(self.tokens.len() - 1);
    }
}
