//! Positions in source text.

/// A stretch of source text, which [`Sources`](crate::Sources) turns into a file, a line and a chain of macros.
///
/// Every file and every macro expansion has its own part of one 32-bit address space. The two ends of a span may lie
/// in different parts, so the numbers say nothing about order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// No place at all, for what is built in. It is also the default.
    pub const NONE: Span = Span { start: 0, end: 0 };

    /// Whether this is [`Span::NONE`].
    pub fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of `self` to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span just before this one.
    #[must_use]
    pub fn before(self) -> Span {
        Span { start: self.start, end: self.start }
    }

    /// The empty span just after this one.
    #[must_use]
    pub fn after(self) -> Span {
        Span { start: self.end, end: self.end }
    }
}
