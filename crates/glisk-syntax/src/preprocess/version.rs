//! `#version` and `#extension`.

use super::Preprocessor;
use crate::ast::{Behavior, Extension, Ident, Item};
use crate::token::Kind;
use crate::{Diagnostic, Profile, Severity, Span, Target, Version, rules};

/// The extensions that concern only the preprocessor. What they add is always on.
const OWN_EXTENSIONS: [&str; 3] =
    ["GL_GOOGLE_include_directive", "GL_GOOGLE_cpp_style_line_directive", "GL_ARB_shading_language_include"];

impl Preprocessor<'_> {
    /// Reads the `#version` that the current file begins with, if any. The first one read is the one in force.
    pub(super) fn leading_version(&mut self) {
        if !self.input.lexer.at_version() {
            return;
        }
        let hash = self.next_in_line().span;
        self.input.lexer.directive_name();
        let (version, span) = self.version_arguments(hash);
        if self.out.version_span.is_some() {
            return;
        }
        self.out.version_span = Some(span);
        // Guessing the newest version keeps a mistyped one from causing further errors.
        self.out.version = version.unwrap_or_else(|| match self.sources.text(span) {
            text if text.ends_with("es") || text.contains("300") => Version::es(320),
            _ => Version { number: 460, profile: Profile::Compatibility },
        });
        let file = self.sources.file(self.input.file);
        let before = file.span(0..0).to(hash.before());
        let is_first = self.sources.text(before).bytes().all(|byte| matches!(byte, b' ' | b'\t'));
        if version.is_some_and(|version| version.at_least(Version::NEVER, 300)) && !is_first {
            let message = format!("in {}, nothing may come before `#version`", self.out.version);
            let mut error = Diagnostic::error(&rules::ES_VERSION_NOT_FIRST, span, message);
            error.help("move it to the first line: browsers refuse even a comment or an empty line before it");
            self.report(error);
        }
    }

    pub(super) fn late_version(&mut self, hash: Span) {
        let (version, span) = self.version_arguments(hash);
        let mut error = Diagnostic::error(&rules::INVALID_VERSION, span, "`#version` must come before everything else");
        match self.out.version_span {
            Some(first) => _ = error.label(first, "the version is already set here"),
            None => self.late_version = self.late_version.or(version),
        }
        if !self.options.version_anywhere {
            self.report(error);
        }
    }

    /// Reads what follows `#version`, and gives the span of the whole directive.
    fn version_arguments(&mut self, hash: Span) -> (Option<Version>, Span) {
        let number = self.next_in_line();
        let Some(value) = self.spelling(number).parse().ok().filter(|_| number.kind == Kind::Number) else {
            self.expected("a version such as `330` or `300 es`", number);
            self.input.lexer.rest_of_line();
            return (None, hash.to(number.span));
        };
        let profile = Some(self.next_in_line()).filter(|token| token.kind != Kind::End);
        let span = hash.to(profile.unwrap_or(number).span);
        let version = Version::declared(value, profile.map(|token| self.spelling(token)).as_deref());
        self.end_directive();
        (version.map_err(|why| self.error(&rules::INVALID_VERSION, span, why)).ok(), span)
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        OWN_EXTENSIONS.contains(&name) || (self.options.has_extension)(name, self.out.version)
    }

    pub(super) fn extension(&mut self, directive: Span) {
        let Some(extension) = self.extension_arguments() else { return };
        let Extension { name: Ident { name, span }, behavior } = extension;
        let (name, version) = (self.sources.name(name).to_owned(), self.out.version);
        if self.after_code() {
            let target = self.options.target;
            let tolerated = target == Target::Vulkan || target == Target::WebGl && version.number == 100;
            let severity = if tolerated { Severity::Warning } else { Severity::Error };
            let message = "`#extension` must come before all declarations";
            self.report(Diagnostic::new(severity, &rules::EXTENSION_AFTER_CODE, directive, message));
        }
        if name == "all" && matches!(behavior, Behavior::Require | Behavior::Enable) {
            return self.error(&rules::INVALID_DIRECTIVE, span, "`all` can only be set to `warn` or `disable`");
        }
        if name != "all" && !self.has_extension(&name) {
            let needed = behavior == Behavior::Require
                || (behavior == Behavior::Enable && self.options.target == Target::Vulkan);
            let severity = if needed { Severity::Error } else { Severity::Warning };
            let message = format!("the extension `{name}` is not supported in {version}");
            return self.report(Diagnostic::new(severity, &rules::UNKNOWN_EXTENSION, span, message));
        }
        if !OWN_EXTENSIONS.contains(&&*name) {
            self.out.directives.push((self.out.tokens.len(), Item::Extension(extension)));
            self.switch_keywords(name, behavior);
        }
    }

    fn extension_arguments(&mut self) -> Option<Extension> {
        let name = self.expect(Kind::Ident, "the name of an extension")?;
        self.expect(Kind::Colon, "`:`")?;
        let word = self.next_in_line();
        let behavior = match &*self.spelling(word) {
            "require" => Behavior::Require,
            "enable" => Behavior::Enable,
            "warn" => Behavior::Warn,
            "disable" => Behavior::Disable,
            _ => {
                self.expected("`require`, `enable`, `warn` or `disable`", word);
                return None;
            }
        };
        self.end_directive();
        Some(Extension { name: Ident { name: name.symbol(), span: name.span }, behavior })
    }

    /// Turns the keywords of an extension on or off.
    fn switch_keywords(&mut self, name: String, behavior: Behavior) {
        let before = self.enabled_extensions.clone();
        if behavior == Behavior::Disable {
            self.enabled_extensions.retain(|other| name != "all" && *other != name);
        } else if !before.contains(&name) {
            self.enabled_extensions.push(name);
        }
        if before != self.enabled_extensions {
            for index in 0..self.keywords.len() {
                let symbol = self.keywords[index];
                let (kind, inactive) = self.keyword_state(symbol);
                let word = &mut self.words[symbol.index()];
                (word.kind, word.inactive) = (kind, inactive);
            }
        }
    }
}
