//! The stack of files: preludes, the shader, what it includes, and epilogues.

use super::Preprocessor;
use super::conditional::Conditional;
use crate::lexer::Lexer;
use crate::{Diagnostic, FileId, Include, Sources, Span, limits, rules};

/// What opening a file counts for at least, so that empty files cannot be included without end.
const BYTES_PER_FILE: usize = 512;

/// Why a file is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Prelude,
    Shader,
    Epilogue,
    /// At this depth, from 1.
    Included(usize),
}

/// A file that is being read.
pub(super) struct Input {
    pub file: FileId,
    pub lexer: Lexer,
    pub conditionals: Vec<Conditional>,
    role: Role,
}

impl Input {
    pub fn new(sources: &mut Sources, file: FileId, role: Role) -> Input {
        sources.file_mut(file).line_marks.clear();
        Input { file, lexer: Lexer::new(sources.file(file)), conditionals: Vec::new(), role }
    }
}

impl Preprocessor<'_> {
    /// Settles the version, and stacks what the host puts around the shader.
    pub(super) fn start(&mut self) {
        let options = self.options;
        for &file in options.epilogues.iter().rev() {
            self.waiting.push(Input::new(self.sources, file, Role::Epilogue));
        }
        self.inspect_file();
        self.leading_version();
        for &file in options.preludes.iter().rev() {
            self.enter_file(file, Role::Prelude);
            self.leading_version();
        }
        if !options.defines.is_empty() {
            let lines = options.defines.iter().map(|(name, body)| format!("#define {name} {body}"));
            let text: String = lines.map(|line| line.replace(['\n', '\r'], " ") + " \n").collect();
            let file = self.sources.add("<defines>", text);
            self.enter_file(file, Role::Prelude);
        }
    }

    fn enter_file(&mut self, file: FileId, role: Role) {
        if !self.stopped {
            let input = Input::new(self.sources, file, role);
            self.waiting.push(std::mem::replace(&mut self.input, input));
            self.inspect_file();
        }
    }

    fn inspect_file(&mut self) {
        let file = self.sources.file(self.input.file);
        let start = file.span(0..0);
        self.bytes_read += file.text.len().max(BYTES_PER_FILE);
        self.first_splice = self.first_splice.or(self.input.lexer.first_splice());
        // Whatever joins included files together can be trusted to drop their marks.
        if file.byte_order_mark && self.input.role == Role::Shader {
            self.warning(
                &rules::BYTE_ORDER_MARK,
                start,
                "some drivers refuse a file that begins with a byte-order mark",
            );
        }
        if self.bytes_read > limits::SOURCE_BYTES {
            let message = format!("with its includes, the shader is larger than {} MiB", limits::SOURCE_BYTES >> 20);
            self.stop(Diagnostic::error(&rules::TOO_COMPLEX, start, message));
        }
    }

    /// Ends the current file, and says whether another follows.
    pub(super) fn leave_file(&mut self) -> bool {
        if let Some(span) = self.input.lexer.open_comment.take() {
            self.error(&rules::SYNTAX, span, "this comment is never closed");
        }
        for open in std::mem::take(&mut self.input.conditionals) {
            self.error(&rules::UNBALANCED_CONDITIONAL, open.span, "this directive has no `#endif`");
        }
        if self.input.role == Role::Prelude {
            self.prelude_tokens = self.out.tokens.len();
        }
        self.waiting.pop().map(|next| self.input = next).is_some()
    }

    /// Whether the shader itself has produced a token yet.
    pub(super) fn after_code(&self) -> bool {
        let in_prelude = self.waiting.iter().chain([&self.input]).any(|input| input.role == Role::Prelude);
        !in_prelude && self.out.tokens.len() > self.prelude_tokens
    }

    pub(super) fn include(&mut self, path: &str, angled: bool, span: Span) {
        let file = match self.includer.include(Include { path, angled, from: self.input.file }, self.sources) {
            Ok(file) if self.once.contains(&file) => return,
            Ok(file) => file,
            Err(why) => {
                self.out.incomplete = true;
                return self.error(&rules::INCLUDE, span, format!("cannot include `{path}`: {why}"));
            }
        };
        let depth = if let Role::Included(depth) = self.input.role { depth + 1 } else { 1 };
        // Include guards make a cycle harmless, so only one that does not end is an error.
        if depth > limits::INCLUDE_DEPTH {
            return self.stop(self.endless_include(file, span));
        }
        if !self.waiting.iter().chain([&self.input]).any(|input| input.file == file) {
            self.sources.file_mut(file).included_at.get_or_insert(span);
        }
        self.enter_file(file, Role::Included(depth));
    }

    fn endless_include(&self, file: FileId, span: Span) -> Diagnostic {
        let open: Vec<FileId> = self.waiting.iter().chain([&self.input]).map(|input| input.file).collect();
        let Some(start) = open.iter().rposition(|&other| other == file) else {
            let message = format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH);
            return Diagnostic::error(&rules::TOO_COMPLEX, span, message);
        };
        let names: Vec<&str> = open[start..].iter().chain([&file]).map(|&id| &*self.sources.file(id).name).collect();
        let mut error = Diagnostic::error(&rules::INCLUDE, span, format!("endless includes: {}", names.join(" -> ")));
        error.help("put `#pragma once` at the top of each file");
        error
    }
}
