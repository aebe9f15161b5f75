//! The parser (GLSL 4.60, Shading Language Grammar): recursive descent, with one function for each rule.
//!
//! No rule fails. The first unexpected token is reported and sets `recovering`, which silences further errors while
//! the rules return what they have; the enclosing statement or declaration then skips to its end and clears it.

mod declaration;
mod expression;
mod recovery;
mod statement;
mod types;

use crate::ast::{Ast, DeclarationKind, Id, Ident, Item, List, Node, Nodes, Pragma};
use crate::preprocess::Output;
use crate::token::{Kind, Numbers, Token};
use crate::{Diagnostic, FileId, Sources, Span, Symbol, Unit, Version, limits, rules};

struct Parser<'a> {
    sources: &'a Sources,
    version: Version,
    tokens: Vec<Token>,
    numbers: &'a Numbers,
    at: usize,
    /// `tokens[at]`
    token: Token,
    ast: Ast,
    /// The lists that are still being read, innermost last.
    open_lists: Nodes,
    diagnostics: Vec<Diagnostic>,
    recovering: bool,
    /// Set when an error has left out parameters or members that other code may use.
    lost_declarations: bool,
    /// Set by a function definition inside a function: every open block ends there.
    closing_blocks: bool,
    /// Set in the first part of a `for`, where an error skips to the `)` rather than to a `;`.
    in_for_head: bool,
    /// Set when a limit is passed; nothing more is read or reported.
    stopped: bool,
    /// How deep the rules have recursed, and through how many brackets.
    depth: u32,
    nesting: u32,
}

pub(crate) fn parse(sources: &Sources, file: FileId, input: Output) -> Unit {
    let Output { tokens, numbers, directives, version, version_span, skipped, macros, diagnostics, incomplete } = input;
    let mut parser = Parser {
        sources,
        version,
        numbers: &numbers,
        at: 0,
        token: tokens[0],
        ast: Ast::with_room_for(tokens.len()),
        tokens,
        open_lists: Nodes::default(),
        diagnostics,
        recovering: false,
        lost_declarations: false,
        closing_blocks: false,
        in_for_head: false,
        stopped: false,
        depth: 0,
        nesting: 0,
    };
    parser.items(directives);
    let Parser { ast, diagnostics, stopped, lost_declarations, .. } = parser;
    Unit {
        file,
        version,
        version_span,
        ast,
        skipped,
        macros,
        diagnostics,
        incomplete: incomplete || stopped || lost_declarations,
    }
}

impl Parser<'_> {
    fn items(&mut self, directives: Vec<(usize, Item)>) {
        let version = self.version;
        let mut directives = directives.into_iter().peekable();
        // A macro that ends in `;` makes these by the dozen, so one warning is enough.
        let mut allow_semicolon = version.at_least(460, Version::NEVER);
        let mut function_end = None;
        while !self.is_at(Kind::End) {
            let (start, reported) = (self.at, self.diagnostics.len());
            if self.is_at(Kind::Semicolon) {
                let span = self.bump().span;
                if !std::mem::replace(&mut allow_semicolon, true) {
                    let message = format!("{version} does not allow a `;` on its own outside a function");
                    let mut warning = Diagnostic::warning(&rules::EXTRA_SEMICOLON, span, message);
                    warning.help("remove it").fix(span, "");
                    self.diagnostics.push(warning);
                }
                continue;
            }
            let declaration = self.declaration(true);
            self.closing_blocks = false;
            let is_function = declaration.is_some_and(|id| matches!(self.ast[id].kind, DeclarationKind::Function(_)));
            match function_end {
                _ if is_function => function_end = Some(self.tokens[self.at - 1].span),
                Some(end) if self.diagnostics.len() > reported => self.skip_rest_of_function(end),
                _ => {}
            }
            if self.at == start && !self.is_at(Kind::End) {
                self.bump();
            }
            while let Some((before, directive)) = directives.next_if(|&(before, _)| before < self.at) {
                self.directive(directive, before > start && is_function);
            }
            self.ast.items.extend(declaration.filter(|_| !self.stopped).map(Item::Declaration));
        }
        self.ast.items.extend(directives.map(|(_, directive)| directive));
    }

    fn directive(&mut self, directive: Item, in_function: bool) {
        // GLSL ES says that no use of a pragma is an error.
        if let Item::Pragma(Pragma { text, span }) = directive
            && in_function
            && !self.version.is_es()
            && matches!(self.sources.name(text), "optimize(on)" | "optimize(off)" | "debug(on)" | "debug(off)")
        {
            self.report(Diagnostic::error(
                &rules::INVALID_DIRECTIVE,
                span,
                "this `#pragma` must be outside any function",
            ));
        }
        self.ast.items.push(directive);
    }

    #[inline(always)]
    fn is_at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    #[inline(always)]
    fn peek(&self, ahead: usize) -> Kind {
        self.tokens.get(self.at + ahead).map_or(Kind::End, |token| token.kind)
    }

    /// Takes the current token. The last one is never passed.
    #[inline(always)]
    fn bump(&mut self) -> Token {
        let token = self.token;
        self.go_to(self.at + 1);
        token
    }

    #[inline(always)]
    fn go_to(&mut self, at: usize) {
        if let Some(&token) = self.tokens.get(at) {
            (self.at, self.token) = (at, token);
        }
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.is_at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) {
        if !self.eat(kind) {
            self.expected_token(kind, Span::NONE);
        }
    }

    /// Takes the bracket that closes the one at `open`.
    #[inline(always)]
    fn close(&mut self, kind: Kind, open: Span) {
        if !self.eat(kind) {
            self.expected_token(kind, open);
        }
    }

    #[inline]
    fn ident(&mut self, wanted: &str) -> Option<Ident> {
        if self.is_at(Kind::Ident) {
            return Some(self.word());
        }
        self.not_ident(wanted)
    }

    /// Qualifiers such as `sample` and `out` are tempting names. The first such use is reported, and it and the
    /// later ones are then read as names.
    #[cold]
    fn not_ident(&mut self, wanted: &str) -> Option<Ident> {
        let keyword = self.token.kind;
        let follows_type = self.at > 0 && matches!(self.tokens[self.at - 1].kind, Kind::Ident | Kind::Comma);
        if !matches!(keyword, Kind::Qualifier(_) | Kind::Precision(_)) || self.peek(1).is_word() || !follows_type {
            self.expected(wanted);
            return None;
        }
        let message = format!("{} is a keyword, so it cannot be a name", self.found());
        self.report(Diagnostic::error(&rules::RESERVED_WORD, self.token.span, message));
        if self.stopped {
            return None;
        }
        for at in self.at..self.tokens.len() - 1 {
            let [before, kind, after] = [at - 1, at, at + 1].map(|at| self.tokens[at].kind);
            let in_default_layout = (before, after) == (Kind::RightParen, Kind::Semicolon);
            if kind == keyword && !after.is_word() && !in_default_layout {
                self.tokens[at].kind = Kind::Ident;
            }
        }
        Some(self.word())
    }

    /// Whether `name` is a scalar, vector or matrix type. The grammar needs this only in two corners.
    fn is_basic_type(&self, name: Symbol) -> bool {
        let name = self.sources.name(name);
        let shaped = |prefixes: &[&str], sizes: &[&str]| {
            prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix)).any(|size| sizes.contains(&size))
        };
        shaped(&["float", "double", "int", "uint", "bool"], &[""])
            || shaped(&["vec", "dvec", "ivec", "uvec", "bvec", "mat", "dmat"], &["2", "3", "4"])
    }

    /// Takes the current token, a keyword or an identifier, as a name.
    #[inline(always)]
    fn word(&mut self) -> Ident {
        let token = self.bump();
        Ident { name: token.symbol(), span: token.span }
    }

    /// From `start` to the end of the last token taken.
    #[inline(always)]
    fn span_from(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    /// How far ahead the token is that follows any `[...]`s from `ahead` on.
    fn past_brackets(&self, mut ahead: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.peek(ahead) {
                Kind::LeftBracket if depth < limits::NESTING => depth += 1,
                _ if depth == 0 => return ahead,
                Kind::RightBracket => depth -= 1,
                Kind::LeftBracket | Kind::Semicolon | Kind::End => return ahead,
                _ => {}
            }
            ahead += 1;
        }
    }

    #[inline(always)]
    fn add<T: Node>(&mut self, node: T) -> Id<T> {
        let all = T::all(&mut self.ast.nodes);
        all.push(node);
        Id::new(all.len() - 1)
    }

    /// Makes a list of what `read` gives to [`Parser::push`].
    #[inline(always)]
    fn list<T: Node>(&mut self, read: impl FnOnce(&mut Self)) -> List<T> {
        let first = T::all(&mut self.open_lists).len();
        read(self);
        let (open, all) = (T::all(&mut self.open_lists), T::all(&mut self.ast.nodes));
        let start = all.len();
        all.extend_from_slice(&open[first..]);
        open.truncate(first);
        List::new(start..all.len())
    }

    #[inline(always)]
    fn push<T: Node>(&mut self, node: T) {
        T::all(&mut self.open_lists).push(node);
    }

    /// One or more of what `read` reads, with commas between.
    #[inline(always)]
    fn separated<T: Node>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> List<T> {
        self.list(|this| {
            while let Some(node) = read(this) {
                this.push(node);
                if this.recovering || !this.eat(Kind::Comma) {
                    break;
                }
            }
        })
    }

    /// Runs a rule that can lead back to its caller.
    #[inline(always)]
    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        if self.depth > limits::TREE_DEPTH {
            self.too_deep(self.token.span);
        }
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Runs a rule inside brackets.
    #[inline(always)]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            self.stop(self.token.span, limits::too_nested());
        }
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Takes the `;` that ends a statement or a declaration, or after an error, skips to it.
    #[inline(always)]
    fn end_statement(&mut self) {
        if self.recovering || !self.eat(Kind::Semicolon) {
            self.recover();
        }
    }
}
