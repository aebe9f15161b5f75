//! The preprocessor (GLSL 4.60, Preprocessor): from files to one vector of tokens.

mod condition;
mod conditional;
mod define;
mod directive;
mod expand;
mod include;
mod version;

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::ast::Item;
use crate::keyword::{self, Keyword};
use crate::token::{Gap, Kind, Numbers, Token};
use crate::{Diagnostic, FileId, Includer, Options, Rule, Sources, Span, Symbol, Target, Version, limits, rules};
use define::{Macro, MacroId};
use include::Input;

/// What the parser reads.
pub(crate) struct Output {
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub numbers: Numbers,
    /// Directives that the tree keeps, each with the number of tokens before it.
    pub directives: Vec<(usize, Item)>,
    pub version: Version,
    pub version_span: Option<Span>,
    pub skipped: Vec<Span>,
    pub macros: Vec<crate::MacroMention>,
    pub diagnostics: Vec<Diagnostic>,
    pub incomplete: bool,
}

/// What a symbol means here.
#[derive(Clone, Copy)]
struct Word {
    definition: Option<MacroId>,
    /// A keyword's kind, or else [`Kind::Ident`].
    kind: Kind,
    /// Set on a word that is a keyword or reserved only in another version or with an extension.
    inactive: bool,
    /// Set on a word that cannot be a name, until that has been reported.
    forbidden: bool,
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    options: &'a Options,
    includer: &'a mut dyn Includer,
    out: Output,
    /// The file being read, and those to go back or on to.
    input: Input,
    waiting: Vec<Input>,
    once: FxHashSet<FileId>,
    bytes_read: usize,
    first_splice: Option<Span>,
    /// By symbol, filled in as symbols are met.
    words: Vec<Word>,
    /// The symbols met so far that are keywords in some version.
    keywords: Vec<Symbol>,
    enabled_extensions: Vec<String>,
    /// The indices of the output tokens that are [`Word::inactive`].
    inactive: Vec<u32>,
    macros: Vec<Macro>,
    /// The bodies of all macros.
    bodies: Vec<Token>,
    /// Tokens to read before the file's, the next one last.
    pending: Vec<Token>,
    /// The arguments of the macro uses in progress, as ranges of `scratch`.
    arguments: Vec<Range<usize>>,
    scratch: Vec<Token>,
    argument_depth: u32,
    tokens_made: usize,
    /// How many of the output tokens came from preludes.
    prelude_tokens: usize,
    /// A `#version` that came too late to take effect.
    late_version: Option<Version>,
    /// Set when a limit is passed; nothing more is read or reported.
    stopped: bool,
}

pub(crate) fn preprocess(
    sources: &mut Sources,
    file: FileId,
    options: &Options,
    includer: &mut dyn Includer,
) -> Output {
    let (output, late_version) = Preprocessor::new(sources, file, options, includer).run();
    // One misplaced line should be one error, not one for each feature that the default version lacks.
    let Some(default_version) = late_version else { return output };
    Preprocessor::new(sources, file, &Options { default_version, ..options.clone() }, includer).run().0
}

impl<'a> Preprocessor<'a> {
    fn new(sources: &'a mut Sources, file: FileId, options: &'a Options, includer: &'a mut dyn Includer) -> Self {
        let size = sources.file(file).text.len();
        let out = Output {
            tokens: Vec::with_capacity((size / 3 + 256).min(limits::TOKENS)),
            numbers: Numbers::default(),
            directives: Vec::new(),
            version: options.default_version,
            version_span: None,
            skipped: Vec::new(),
            macros: Vec::new(),
            diagnostics: Vec::new(),
            incomplete: false,
        };
        Preprocessor {
            input: Input::new(sources, file, include::Role::Shader),
            sources,
            options,
            includer,
            out,
            waiting: Vec::new(),
            once: FxHashSet::default(),
            bytes_read: 0,
            first_splice: None,
            words: Vec::new(),
            keywords: Vec::new(),
            enabled_extensions: Vec::new(),
            inactive: Vec::new(),
            macros: Vec::new(),
            bodies: Vec::new(),
            pending: Vec::new(),
            arguments: Vec::new(),
            scratch: Vec::new(),
            argument_depth: 0,
            tokens_made: 0,
            prelude_tokens: 0,
            late_version: None,
            stopped: false,
        }
    }

    fn run(mut self) -> (Output, Option<Version>) {
        self.start();
        loop {
            self.copy_plain_tokens();
            let mut token = self.next_token();
            match token.kind {
                Kind::Ident => {
                    let word = self.word(token.symbol());
                    if let Some(id) = word.definition
                        && self.expand(&mut token, id)
                    {
                        continue;
                    }
                    if word.inactive | word.forbidden {
                        self.unusual_word(token, word);
                    }
                    token.kind = word.kind;
                }
                Kind::Invalid | Kind::Hash | Kind::Paste => self.invalid_character(token),
                Kind::End => break,
                _ => {}
            }
            self.out.tokens.push(token);
            if self.out.tokens.len() > limits::TOKENS {
                self.too_many_tokens(token.span);
            }
        }
        self.finish()
    }

    /// Copies the file's tokens to the output, up to one that needs more than that. Most tokens go this way.
    #[inline(never)]
    fn copy_plain_tokens(&mut self) {
        while self.pending.is_empty() && self.out.tokens.len() < limits::TOKENS {
            let place = self.input.lexer.place();
            let token = self.input.lexer.next(&mut self.sources.names, &mut self.out.numbers);
            let kind = match token.kind {
                Kind::Ident => match self.word(token.symbol()) {
                    Word { definition: None, inactive: false, forbidden: false, kind } => kind,
                    _ => return self.input.lexer.go_back(place),
                },
                Kind::Invalid | Kind::Hash | Kind::Paste | Kind::End => return self.input.lexer.go_back(place),
                kind => kind,
            };
            self.out.tokens.push(Token { kind, ..token });
        }
    }

    fn finish(mut self) -> (Output, Option<Version>) {
        let end = self.out.tokens.last().map_or(self.input.lexer.here(), |last| last.span.after());
        self.out.tokens.push(Token { gap: Gap::Line, ..Token::new(Kind::End, 0, end) });
        let (version, has_extension) = (self.out.version, self.options.has_extension);
        let errors =
            keyword::resolve_inactive(&mut self.out.tokens, &self.inactive, self.sources, version, has_extension);
        self.out.diagnostics.extend(errors);
        if let Some(span) = self.first_splice
            && !version.at_least(420, 300)
            && self.options.target != Target::WebGl
            && !self.enabled_extensions.iter().any(|name| name == "GL_ARB_shading_language_420pack")
        {
            self.warning(&rules::LINE_CONTINUATION, span, format!("{version} need not join a line that ends in `\\`"));
        }
        if self.stopped {
            self.out.tokens.drain(..self.out.tokens.len() - 1);
        }
        (self.out, self.late_version)
    }

    /// The next token before macro expansion, with directives carried out.
    fn next_token(&mut self) -> Token {
        loop {
            if let Some(token) = self.pending.pop() {
                if token.kind != Kind::MacroEnd {
                    return token;
                }
                self.macros[token.data as usize].expanding = false;
                continue;
            }
            let token = self.input.lexer.next(&mut self.sources.names, &mut self.out.numbers);
            match token.kind {
                Kind::Hash if token.gap == Gap::Line => self.directive(token.span),
                Kind::End if self.leave_file() => {}
                _ => return token,
            }
        }
    }

    /// The next token of a directive.
    fn next_in_line(&mut self) -> Token {
        self.input.lexer.next_in_line(&mut self.sources.names, &mut self.out.numbers)
    }

    #[inline(always)]
    fn word(&mut self, symbol: Symbol) -> Word {
        while self.words.len() <= symbol.index() {
            self.learn_word();
        }
        self.words[symbol.index()]
    }

    #[inline(never)]
    fn learn_word(&mut self) {
        let symbol = Symbol(self.words.len() as u32);
        let definition = self.predefined(symbol);
        let forbidden = self.name_fault(self.sources.name(symbol)).is_some();
        let (kind, inactive) = self.keyword_state(symbol);
        if inactive || kind != Kind::Ident {
            self.keywords.push(symbol);
        }
        self.words.push(Word { definition, kind, inactive, forbidden });
    }

    /// The [`Word::kind`] and [`Word::inactive`] of a symbol.
    fn keyword_state(&self, symbol: Symbol) -> (Kind, bool) {
        match Keyword::named(self.sources.name(symbol)) {
            Some(keyword) if keyword.is_active(self.out.version, &self.enabled_extensions) => (keyword.kind, false),
            keyword => (Kind::Ident, keyword.is_some()),
        }
    }

    /// Why nothing may have this name (GLSL ES 3.20, Identifiers; WebGL, Supported GLSL Constructs).
    fn name_fault(&self, name: &str) -> Option<String> {
        let (version, webgl) = (self.out.version, self.options.target == Target::WebGl);
        let longest = if version.at_least(Version::NEVER, 300) {
            1024
        } else if webgl {
            256
        } else {
            usize::MAX
        };
        if name.len() > longest {
            return Some(format!("a name in {version} has at most {longest} characters"));
        }
        let reserved = webgl && (name.starts_with("webgl_") || name.starts_with("_webgl_"));
        reserved.then(|| format!("WebGL reserves `{name}`, like every name that begins with `webgl_` or `_webgl_`"))
    }

    #[cold]
    fn unusual_word(&mut self, token: Token, word: Word) {
        if word.inactive {
            self.inactive.push(self.out.tokens.len() as u32);
        } else if let Some(fault) = self.name_fault(self.sources.name(token.symbol())) {
            self.error(&rules::RESERVED_WORD, token.span, fault);
            self.words[token.symbol().index()].forbidden = false;
        }
    }

    #[cold]
    fn invalid_character(&mut self, token: Token) {
        // A word in another script is one mistake.
        if token.gap == Gap::None && self.out.tokens.last().is_some_and(|last| last.kind == Kind::Invalid) {
            return;
        }
        let text = self.spelling(token);
        let message = match text.chars().next().unwrap_or_default() {
            '#' => "`#` must begin a line".into(),
            '"' => "this `\"` is never closed".into(),
            '\\' => "`\\` must be the very last character of its line".into(),
            char::REPLACEMENT_CHARACTER => "GLSL allows only ASCII outside comments".into(),
            '!'..='~' => format!("`{text}` is not a character of GLSL"),
            other => format!("the character U+{:04X} is allowed only in comments", u32::from(other)),
        };
        let mut error = Diagnostic::error(&rules::INVALID_CHARACTER, token.span, message);
        if let Some(plain) = text.chars().next().and_then(look_alike) {
            error.help(if plain == ' ' { "write a plain space".into() } else { format!("write `{plain}`") });
        }
        self.report(error);
    }

    fn spelling(&self, token: Token) -> String {
        token.spelling(self.sources, &self.out.numbers)
    }

    /// Reports that a directive has `found` where it needs `wanted`.
    fn expected(&mut self, wanted: &str, found: Token) {
        let found_text = found.describe(self.sources, &self.out.numbers, "the end of the line");
        self.error(&rules::INVALID_DIRECTIVE, found.span, format!("expected {wanted}, found {found_text}"));
    }

    fn error(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(rule, span, message));
    }

    fn warning(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(rule, span, message));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.stopped {
            return;
        }
        let span = diagnostic.span;
        self.out.diagnostics.push(diagnostic);
        if self.out.diagnostics.len() >= limits::ERRORS {
            self.stop(Diagnostic::error(&rules::TOO_COMPLEX, span, limits::too_many_errors()));
        }
    }

    fn too_many_tokens(&mut self, span: Span) {
        let message = format!("with its macros expanded, the shader has more than {} tokens", limits::TOKENS);
        self.stop(Diagnostic::error(&rules::TOO_COMPLEX, span, message));
    }

    /// Reports an error after which there is no point in going on, and drops the rest of the input.
    fn stop(&mut self, error: Diagnostic) {
        if !self.stopped {
            self.out.diagnostics.push(error);
        }
        (self.stopped, self.out.incomplete) = (true, true);
        self.pending.clear();
        self.waiting.clear();
        self.input.lexer.skip_all();
    }
}

/// The ASCII character that web pages, word processors and input methods put this one in place of.
fn look_alike(character: char) -> Option<char> {
    match character {
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => Some('-'),
        '\u{d7}' | '\u{2217}' => Some('*'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        _ => None,
    }
}
