//! Errors and warnings, as data.

use crate::Span;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The shader compiles, but may not do what was meant or may not compile elsewhere.
    Warning,
    /// The shader does not compile.
    Error,
}

/// A kind of diagnostic. Declare rules with [`rules!`](crate::rules).
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// The stable name, in kebab case.
    pub name: &'static str,
    /// What `glisk explain` prints, as the lines of a doc comment.
    pub doc: &'static str,
}

/// Declares a static [`Rule`] for each entry, and `ALL`, which lists them. The doc comment is the explanation.
///
/// ```
/// glisk_syntax::rules! {
///     /// A name is used that was never declared.
///     UNDECLARED = "undeclared";
/// }
/// assert_eq!(ALL, [&UNDECLARED]);
/// ```
#[macro_export]
macro_rules! rules {
    ($($(#[doc = $doc:literal])+ $id:ident = $name:literal;)*) => {
        $($(#[doc = $doc])+
        pub static $id: $crate::Rule = $crate::Rule { name: $name, doc: concat!($($doc, "\n"),+) };)*

        /// Every rule of this module.
        pub static ALL: &[&$crate::Rule] = &[$(&$id),*];
    };
}

/// A remark on a second place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// The remark.
    pub message: String,
}

/// A change to the source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What to replace. An empty span inserts.
    pub span: Span,
    /// The new text.
    pub text: String,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Its kind.
    pub rule: &'static Rule,
    /// One line in lower case, with no full stop, that makes sense without the source beside it.
    pub message: String,
    /// Where it is, or [`Span::NONE`] when it concerns a whole program.
    pub span: Span,
    /// Remarks on other places. One whose span is `span` is written beside the caret.
    pub labels: Vec<Label>,
    /// Background, such as the candidates of a call.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// Edits that together carry out `help`.
    pub fix: Vec<Edit>,
}

impl Diagnostic {
    /// A diagnostic with no labels, notes or help yet.
    pub fn new(severity: Severity, rule: &'static Rule, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity, rule, message, span, labels: Vec::new(), notes: Vec::new(), help: None, fix: Vec::new() }
    }

    /// An error.
    pub fn error(rule: &'static Rule, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, rule, span, message)
    }

    /// A warning.
    pub fn warning(rule: &'static Rule, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, rule, span, message)
    }

    /// Whether it stops the shader from compiling.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Adds a remark on `span`, unless that is [`Span::NONE`].
    pub fn label(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        if !span.is_none() {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    /// Adds background.
    pub fn note(&mut self, note: impl Into<String>) -> &mut Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Says what to do.
    pub fn help(&mut self, help: impl Into<String>) -> &mut Diagnostic {
        self.help = Some(help.into());
        self
    }

    /// Adds an edit to the fix.
    pub fn fix(&mut self, span: Span, text: impl Into<String>) -> &mut Diagnostic {
        self.fix.push(Edit { span, text: text.into() });
        self
    }
}
