//! Source files, and the way from a span back to them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::symbol::Interner;
use crate::{Span, Symbol};

/// Positions from here up belong to macro expansions, and those below to files.
const MACRO_SPACE: u32 = 1 << 31;

/// A file in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// The name and text of one file.
#[derive(Clone, Debug)]
pub struct File {
    /// What messages call it, usually its path.
    pub name: String,
    /// The text, with no byte-order mark.
    pub text: Arc<str>,
    /// Whether the file began with a byte-order mark.
    pub byte_order_mark: bool,
    /// The `#include` that first read it.
    pub included_at: Option<Span>,
    /// The file's own bytes, where they are not `text`.
    original: Option<Box<[u8]>>,
    base: u32,
    line_starts: OnceLock<Vec<u32>>,
    /// What `#line` said, in order of offset.
    pub(crate) line_marks: Vec<LineMark>,
}

/// From `offset` on, lines are counted from `line`.
#[derive(Clone, Debug)]
pub(crate) struct LineMark {
    pub offset: u32,
    pub line: u32,
    /// The value of `__FILE__`.
    pub source: u32,
    pub name: Option<Symbol>,
}

impl File {
    /// The line that holds `offset`, counted from 1 and taking no notice of `#line`.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start as usize <= offset) as u32
    }

    /// The number that the line that holds `offset` has after `#line`.
    pub fn declared_line_of(&self, offset: usize) -> u32 {
        let line = self.line_of(offset);
        self.line_mark(offset).map_or(line, |mark| mark.line.saturating_add(line - self.line_of(mark.offset as usize)))
    }

    pub(crate) fn line_mark(&self, offset: usize) -> Option<&LineMark> {
        self.line_marks[..self.line_marks.partition_point(|mark| mark.offset as usize <= offset)].last()
    }

    /// The part of the text that is line `line`, with its line end.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let start = |index: usize| self.line_starts().get(index).map_or(self.text.len(), |&start| start as usize);
        start(line as usize - 1)..start(line as usize)
    }

    /// Where an offset in [`File::text`] is in the file's own bytes.
    pub fn original_offset(&self, offset: usize) -> usize {
        let Some(bytes) = &self.original else { return offset };
        let mark = match encoding_rs::Encoding::for_bom(bytes) {
            Some((encoding, mark)) if encoding == UTF_16LE || encoding == UTF_16BE => {
                return mark + 2 * self.text[..offset].encode_utf16().count();
            }
            Some((_, mark)) => mark,
            None => 0,
        };
        let (mut decoded, mut original) = (0, mark);
        for chunk in bytes[mark..].utf8_chunks() {
            if offset <= decoded + chunk.valid().len() {
                break;
            }
            decoded += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            original += chunk.valid().len() + chunk.invalid().len();
        }
        original + offset.saturating_sub(decoded)
    }

    /// The span of a part of the text.
    pub fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.base + range.start as u32, end: self.base + range.end as u32 }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// A part of a file's [`File::text`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRange {
    /// The file.
    pub file: FileId,
    /// The byte offsets.
    pub range: Range<usize>,
}

/// A place as messages give it, after `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file's name.
    pub path: &'a str,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
}

impl std::fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

/// One step in the chain of macros that produced a token.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    /// The macro.
    pub name: Symbol,
    /// The token, where the macro's definition spells it.
    pub spelling: Span,
}

/// One use of a macro. Its positions mirror those of the macro's body.
#[derive(Clone, Copy, Debug)]
struct MacroUse {
    base: u32,
    body: u32,
    call: Span,
    /// The use, in a file, that this one is part of.
    outermost: Span,
    name: Symbol,
}

/// The files, macro expansions and names of the shaders of one program.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    macro_uses: Vec<MacroUse>,
    macro_space_used: u32,
    pub(crate) names: Interner,
}

impl Sources {
    /// Adds a file as it is on disk: UTF-8, or UTF-16 with a byte-order mark. Other bytes become U+FFFD, which is
    /// harmless in comments.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl AsRef<[u8]>) -> FileId {
        let bytes = bytes.as_ref();
        let (text, ..) = UTF_8.decode(bytes);
        self.files.push(File {
            name: name.into(),
            byte_order_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
            included_at: None,
            original: (text.as_bytes() != bytes).then(|| bytes.into()),
            text: text.into(),
            // The gap keeps a file's end apart from the next one's start, and 0 free for `Span::NONE`.
            base: self.files.last().map_or(1, |last| last.base + last.text.len() as u32 + 1),
            line_starts: OnceLock::new(),
            line_marks: Vec::new(),
        });
        FileId(self.files.len() as u32 - 1)
    }

    /// A file that was added.
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }

    /// Every file, in the order added.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub(crate) fn file_mut(&mut self, id: FileId) -> &mut File {
        &mut self.files[id.0 as usize]
    }

    /// The symbol for `name`.
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.names.intern(name)
    }

    /// The symbol for `name`, if anything has spelled it.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.names.find(name)
    }

    /// The text of a symbol.
    #[inline]
    pub fn name(&self, symbol: Symbol) -> &str {
        self.names.name(symbol)
    }

    /// How many symbols there are.
    pub fn symbol_count(&self) -> usize {
        self.names.len()
    }

    /// Where the user sees `span`: what a macro produced is at the outermost use of a macro.
    pub fn range(&self, span: Span) -> Option<FileRange> {
        let Span { start, end } = self.outermost(span);
        let index = self.files.partition_point(|file| file.base <= start).checked_sub(1)?;
        let file = &self.files[index];
        let in_file = (start..=file.base + file.text.len() as u32).contains(&end);
        let range = (start - file.base) as usize..(if in_file { end } else { start } - file.base) as usize;
        Some(FileRange { file: FileId(index as u32), range })
    }

    /// The text at [`Sources::range`].
    pub fn text(&self, span: Span) -> &str {
        self.range(span).map_or("", |at| &self.file(at.file).text[at.range])
    }

    /// The path, line and column at which [`Sources::range`] starts.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        self.range(span).map(|at| self.location_in(at.file, at.range.start))
    }

    /// The path, line and column of an offset in a file.
    pub fn location_in(&self, file: FileId, offset: usize) -> Location<'_> {
        let file = self.file(file);
        let column = file.text[file.line_range(file.line_of(offset)).start..offset].chars().count() as u32 + 1;
        let path = file.line_mark(offset).and_then(|mark| mark.name).map_or(&*file.name, |name| self.name(name));
        Location { path, line: file.declared_line_of(offset), column }
    }

    /// The macros that produced the start of `span`, innermost first. A macro's arguments keep their own places.
    pub fn expansions(&self, mut span: Span) -> impl Iterator<Item = Expansion> {
        std::iter::from_fn(move || {
            let used = self.macro_use(span.start)?;
            let start = span.start - used.base + used.body;
            let same_use = span.end >= span.start && self.macro_use(span.end).is_some_and(|u| u.base == used.base);
            let end = if same_use { start + (span.end - span.start) } else { start };
            span = used.call;
            Some(Expansion { name: used.name, spelling: Span { start, end } })
        })
    }

    /// Records a use of the macro `name` at `call`. Returns what to add to a position in `body` to place it in this
    /// use, or `None` when the address space is used up.
    pub(crate) fn add_macro_use(&mut self, name: Symbol, body: Span, call: Span) -> Option<u32> {
        let base = MACRO_SPACE.checked_add(self.macro_space_used)?;
        self.macro_space_used = base.checked_add(body.end - body.start + 1)? - MACRO_SPACE;
        self.macro_uses.push(MacroUse { base, body: body.start, call, outermost: self.outermost(call), name });
        Some(base - body.start)
    }

    fn outermost(&self, span: Span) -> Span {
        let start = self.macro_use(span.start).map_or(span.start, |used| used.outermost.start);
        Span { start, end: self.macro_use(span.end).map_or(span.end, |used| used.outermost.end) }
    }

    fn macro_use(&self, position: u32) -> Option<&MacroUse> {
        if position < MACRO_SPACE {
            return None;
        }
        // During expansion it is usually the latest.
        let latest = self.macro_uses.last().filter(|used| used.base <= position);
        latest.or_else(|| self.macro_uses[..self.macro_uses.partition_point(|used| used.base <= position)].last())
    }
}
