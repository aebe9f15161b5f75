//! Sources, diagnostics, the preprocessor and a parser that always returns a tree.
//!
//! This crate knows no types and no file system. Built-in type names, those that a version only reserves included,
//! are plain identifiers here, and included files come through [`Includer`].
//!
//! All the shaders of one program share one [`Sources`], so their [`Span`]s and [`Symbol`]s can be compared.

pub mod ast;
mod diagnostic;
mod keyword;
mod lexer;
pub mod limits;
mod number;
mod options;
mod parse;
mod preprocess;
pub mod rules;
mod source;
mod span;
mod symbol;
mod token;
mod version;

pub use diagnostic::{Diagnostic, Edit, Label, Rule, Severity};
pub use keyword::is_keyword;
pub use options::{Include, Includer, NoIncludes, Options};
pub use source::{Expansion, File, FileId, FileRange, Location, Sources};
pub use span::Span;
pub use symbol::Symbol;
pub use version::{Profile, Stage, Target, Version};

/// One preprocessed and parsed shader.
#[derive(Debug)]
pub struct Unit {
    /// The file that was parsed.
    pub file: FileId,
    /// The version in force: that of `#version`, or else [`Options::default_version`].
    pub version: Version,
    /// The `#version` directive, if there is one.
    pub version_span: Option<Span>,
    /// The tree. What did not parse is left out, or is an `Error` node that has been reported.
    pub ast: ast::Ast,
    /// The text that `#if` and its kin left out.
    pub skipped: Vec<Span>,
    /// Each place where a macro is defined, used or tested.
    pub macros: Vec<MacroMention>,
    /// What the preprocessor and the parser found.
    pub diagnostics: Vec<Diagnostic>,
    /// Set when an error, such as a missing include, has lost declarations that the rest may use. Checking the
    /// tree would only add false errors.
    pub incomplete: bool,
}

/// A macro's name in the text.
#[derive(Clone, Copy, Debug)]
pub struct MacroMention {
    /// The name and its place.
    pub name: ast::Ident,
    /// The name in the `#define` that is in force there. [`Span::NONE`] for a macro that is built in.
    pub definition: Span,
}

/// Preprocesses and parses `file`.
pub fn parse(sources: &mut Sources, file: FileId, options: &Options, includer: &mut dyn Includer) -> Unit {
    let tokens = preprocess::preprocess(sources, file, options, includer);
    parse::parse(sources, file, tokens)
}
