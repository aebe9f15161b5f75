//! Dispatches directives, and carries out `#error`, `#pragma` and `#line`.

use super::Preprocessor;
use super::conditional::Test;
use crate::ast::{Item, Pragma};
use crate::source::LineMark;
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span, rules};

impl Preprocessor<'_> {
    /// Carries out the directive whose `#` has been read.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Span) {
        let run: fn(&mut Self, Span) = match self.input.lexer.directive_name() {
            "define" => |this, _| this.define(),
            "undef" => |this, _| this.undefine(),
            "if" => |this, span| this.open_conditional(span, Test::Expression),
            "ifdef" => |this, span| this.open_conditional(span, Test::Defined(true)),
            "ifndef" => |this, span| this.open_conditional(span, Test::Defined(false)),
            "elif" => |this, span| this.end_taken_branch(span, Test::Expression),
            "else" => |this, span| this.end_taken_branch(span, Test::Else),
            "endif" => Self::close_conditional,
            "version" => Self::late_version,
            "extension" => Self::extension,
            "include" => return self.include_line(hash),
            "pragma" => Self::pragma,
            "line" => Self::line,
            "error" => Self::error_directive,
            "" => |this, _| this.end_directive(),
            _ => Self::unknown_directive,
        };
        run(self, hash.to(self.input.lexer.here()));
        self.input.lexer.rest_of_line();
    }

    fn unknown_directive(&mut self, span: Span) {
        let text = self.sources.text(span);
        let mut error = Diagnostic::error(&rules::INVALID_DIRECTIVE, span, format!("`{text}` is not a directive"));
        match &*text.trim_start_matches(['#', ' ', '\t']).to_lowercase() {
            "elseif" | "elsif" => _ = error.help("write `#elif`"),
            "import" => _ = error.help("write `#include`"),
            name if name.starts_with("version") => _ = error.help("write it as in `#version 330`"),
            _ => {}
        }
        self.report(error);
    }

    fn include_line(&mut self, hash: Span) {
        let span = hash.to(self.input.lexer.here());
        let path = self.input.lexer.include_path();
        // Hosts that splice files by themselves take `#include "a";` too.
        self.input.lexer.rest_of_line();
        match path {
            Some((path, angled, span)) => self.include(&path, angled, span),
            None => {
                self.out.incomplete = true;
                self.error(&rules::INVALID_DIRECTIVE, span, "`#include` needs a \"path\" or a <path>");
            }
        }
    }

    pub(super) fn expect(&mut self, kind: Kind, wanted: &str) -> Option<Token> {
        let token = self.next_in_line();
        if token.kind != kind {
            self.expected(wanted, token);
        }
        (token.kind == kind).then_some(token)
    }

    /// Reports anything more on the line, and passes it.
    pub(super) fn end_directive(&mut self) {
        self.expect(Kind::End, "the end of the line");
        self.input.lexer.rest_of_line();
    }

    /// The rest of the directive, [`Kind::End`] included.
    pub(super) fn line_tokens(&mut self) -> Vec<Token> {
        let mut tokens = vec![self.next_in_line()];
        while tokens[tokens.len() - 1].kind != Kind::End {
            tokens.push(self.next_in_line());
        }
        tokens
    }

    fn error_directive(&mut self, span: Span) {
        let message = format!("#error {}", self.input.lexer.rest_of_line().replace(['\n', '\r'], " "));
        self.error(&rules::ERROR_DIRECTIVE, span, message.trim_end());
    }

    fn pragma(&mut self, directive: Span) {
        let (mut text, mut span, mut after_word) = (String::new(), directive, false);
        for token in self.line_tokens().into_iter().filter(|token| token.kind != Kind::End) {
            let is_word = matches!(token.kind, Kind::Ident | Kind::Number);
            if is_word && after_word {
                text.push(' ');
            }
            text += &self.spelling(token);
            (span, after_word) = (span.to(token.span), is_word);
        }
        if text == "once" {
            self.once.insert(self.input.file);
            return;
        }
        let pragma = Pragma { text: self.sources.intern(&text), span };
        self.out.directives.push((self.out.tokens.len(), Item::Pragma(pragma)));
    }

    fn line(&mut self, _: Span) {
        let Some(tokens) = self.expanded_line() else { return };
        let Some((line, rest)) = self.leading_value(&tokens) else { return };
        let (mut source, mut name) = (None, None);
        let rest = match rest {
            [_end] => rest,
            [path, rest @ ..] if path.kind == Kind::String => {
                name = Some(path.symbol());
                rest
            }
            _ => {
                let Some((number, rest)) = self.leading_value(rest) else { return };
                source = Some(number as u32);
                rest
            }
        };
        if rest[0].kind != Kind::End {
            return self.expected("the end of the line", rest[0]);
        }
        // Before GLSL 330 the number is that of the directive's own line.
        let line = (line.clamp(0, i32::MAX.into()) as u32) + u32::from(!self.out.version.at_least(330, 100));
        let Some(here) = self.sources.range(self.input.lexer.here()) else { return };
        let file = self.sources.file_mut(here.file);
        let offset = file.line_range(file.line_of(here.range.start)).end as u32;
        let last = file.line_marks.last();
        let source = source.or(last.map(|mark| mark.source)).unwrap_or(0);
        let name = name.or(last.and_then(|mark| mark.name));
        if last.is_none_or(|mark| mark.offset <= offset) && (offset as usize) < file.text.len() {
            file.line_marks.push(LineMark { offset, line, source, name });
        }
    }
}
