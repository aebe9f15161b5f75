//! `#if` and its kin.

use super::Preprocessor;
use crate::token::Kind;
use crate::{Span, rules};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    has_else: bool,
}

/// What decides whether a branch is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Test {
    Expression,
    Defined(bool),
    Else,
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(&mut self, span: Span, test: Test) {
        self.input.conditionals.push(Conditional { span, has_else: false });
        if !self.passes(test) {
            self.skip_branches(false);
        }
    }

    /// Meets `#elif` or `#else` at the end of the branch that was taken.
    pub(super) fn end_taken_branch(&mut self, span: Span, test: Test) {
        if self.input.conditionals.is_empty() {
            return self.unopened(span);
        }
        self.begin_branch(span, test);
        self.skip_branches(true);
    }

    pub(super) fn close_conditional(&mut self, span: Span) {
        match self.input.conditionals.pop() {
            Some(_) => self.end_directive(),
            None => self.unopened(span),
        }
    }

    fn unopened(&mut self, span: Span) {
        self.error(&rules::UNBALANCED_CONDITIONAL, span, format!("`{}` has no `#if`", self.sources.text(span)));
    }

    fn begin_branch(&mut self, span: Span, test: Test) {
        let Some(open) = self.input.conditionals.last_mut() else { return };
        if std::mem::replace(&mut open.has_else, test == Test::Else) {
            let message = format!("`{}` cannot follow `#else`", self.sources.text(span));
            self.error(&rules::UNBALANCED_CONDITIONAL, span, message);
        }
        if test == Test::Else {
            self.end_directive();
        }
    }

    fn passes(&mut self, test: Test) -> bool {
        match test {
            Test::Expression => self.condition().is_some_and(|value| value != 0),
            Test::Else => true,
            Test::Defined(wanted) => self.expect(Kind::Ident, "the name of a macro").is_some_and(|name| {
                self.end_directive();
                self.mention_macro(name) == wanted
            }),
        }
    }

    /// Passes text up to the `#endif`, or unless a branch was `taken`, up to the first one that passes its test.
    fn skip_branches(&mut self, taken: bool) {
        self.input.lexer.rest_of_line();
        let (mut start, mut depth) = (self.input.lexer.here(), 0u32);
        while let Some(hash) = self.input.lexer.skip_to_directive() {
            let test = match (self.input.lexer.directive_name(), depth) {
                ("elif", 0) => Some(Test::Expression),
                ("else", 0) => Some(Test::Else),
                ("endif", 0) => None,
                (name, _) => {
                    depth += u32::from(matches!(name, "if" | "ifdef" | "ifndef"));
                    depth -= u32::from(name == "endif");
                    continue;
                }
            };
            self.out.skipped.push(start.to(hash.before()));
            let span = hash.to(self.input.lexer.here());
            let Some(test) = test else { return self.close_conditional(span) };
            self.begin_branch(span, test);
            if !taken && self.passes(test) {
                return;
            }
            self.input.lexer.rest_of_line();
            start = self.input.lexer.here();
        }
        self.out.skipped.push(start.to(self.input.lexer.here()));
    }
}
