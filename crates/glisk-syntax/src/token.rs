//! Tokens, and the store that holds their spellings.

use crate::ast::{BinaryOp, Precision, QualifierWord};
use crate::{Sources, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Ident,
    Number,
    String,
    /// A character that GLSL does not have.
    Invalid,
    /// Stands for a use of a macro that has been reported.
    Error,
    /// The end of the input, of a directive, or of a macro argument.
    End,

    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Increment,
    Decrement,
    Not,
    Tilde,
    Question,
    Colon,
    Semicolon,
    Comma,
    Dot,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,

    // Only the preprocessor sees these.
    Hash,
    Paste,
    /// A parameter in a macro's body.
    Parameter,
    /// Marks where a macro's expansion ends.
    MacroEnd,

    // Identifiers become these as they leave the preprocessor.
    Qualifier(QualifierWord),
    Precision(Precision),
    PrecisionKeyword,
    Layout,
    Subroutine,
    Struct,
    Bool(bool),
    If,
    Else,
    Switch,
    Case,
    Default,
    While,
    Do,
    For,
    Break,
    Continue,
    Discard,
    Return,
}

impl Kind {
    /// Whether a qualifier begins with this.
    pub fn is_qualifier(self) -> bool {
        matches!(self, Kind::Qualifier(_) | Kind::Precision(_) | Kind::Layout | Kind::Subroutine)
    }

    /// Whether this is a keyword or an identifier.
    pub fn is_word(self) -> bool {
        self.punctuation().is_none()
            && !matches!(self, Kind::Number | Kind::String | Kind::Invalid | Kind::Error | Kind::End | Kind::Parameter)
    }

    /// The spelling of an operator or a separator.
    pub fn punctuation(self) -> Option<String> {
        let text = match self {
            Kind::Assign(op) => return Some(format!("{}=", op.map_or("", BinaryOp::text))),
            Kind::Binary(op) => op.text(),
            Kind::Increment => "++",
            Kind::Decrement => "--",
            Kind::Not => "!",
            Kind::Tilde => "~",
            Kind::Question => "?",
            Kind::Colon => ":",
            Kind::Semicolon => ";",
            Kind::Comma => ",",
            Kind::Dot => ".",
            Kind::LeftParen => "(",
            Kind::RightParen => ")",
            Kind::LeftBracket => "[",
            Kind::RightBracket => "]",
            Kind::LeftBrace => "{",
            Kind::RightBrace => "}",
            Kind::Hash => "#",
            Kind::Paste => "##",
            _ => return None,
        };
        Some(text.into())
    }
}

/// How tightly an operator binds; all of them group from the left (GLSL 4.60, Operators).
pub(crate) fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        Or => 1,
        Xor => 2,
        And => 3,
        BitOr => 4,
        BitXor => 5,
        BitAnd => 6,
        Equal | NotEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        ShiftLeft | ShiftRight => 9,
        Add | Subtract => 10,
        Multiply | Divide | Remainder => 11,
    }
}

/// What lies between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub gap: Gap,
    /// Set on a macro's name that was met inside its own expansion, and so never expands.
    pub painted: bool,
    /// The symbol of a word or a string, a number's place in [`Numbers`], an invalid character, or the index of a
    /// parameter or a macro.
    pub data: u32,
    pub span: Span,
}

impl Token {
    pub fn new(kind: Kind, data: u32, span: Span) -> Token {
        Token { kind, gap: Gap::Space, painted: false, data, span }
    }

    pub fn symbol(self) -> Symbol {
        Symbol(self.data)
    }

    pub fn spelling(self, sources: &Sources, numbers: &Numbers) -> String {
        match self.kind {
            Kind::Number => numbers.text(self.data).into(),
            Kind::String => format!("\"{}\"", sources.name(self.symbol())),
            Kind::Invalid => char::from_u32(self.data).into_iter().collect(),
            Kind::Parameter => format!("#{}", self.data),
            Kind::End | Kind::Error => String::new(),
            kind => kind.punctuation().unwrap_or_else(|| sources.name(self.symbol()).into()),
        }
    }

    /// The token as a message names it; `end` stands for [`Kind::End`].
    pub fn describe(self, sources: &Sources, numbers: &Numbers, end: &str) -> String {
        if self.kind == Kind::End { end.into() } else { format!("`{}`", self.spelling(sources, numbers)) }
    }
}

/// The spellings of numbers. Most are used once, so interning them would cost more than it saves.
#[derive(Debug, Default)]
pub(crate) struct Numbers {
    text: String,
    ends: Vec<u32>,
}

impl Numbers {
    #[inline]
    pub fn add(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as u32 - 1
    }

    #[inline]
    pub fn text(&self, index: u32) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[index as usize] as usize]
    }
}
