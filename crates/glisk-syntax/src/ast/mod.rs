//! The syntax tree. Nodes are `Copy`, live in the vectors of an [`Ast`], and refer to each other by [`Id`] and
//! [`List`].
//!
//! The parser takes the union of all versions' grammars, and is loose where a later check gives a better message. It
//! reports reserved words, and keywords that the version lacks (`flat`, `layout`, `switch`). All else that depends on
//! the version is the checker's: operators, literal suffixes and ranges, the order of qualifiers, initializer lists,
//! interface blocks, arrays, and type names.

/// Declares an enum whose variants each have a spelling in GLSL.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("Written \"", $text, "\".")] $variant),*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// How GLSL spells it.
            pub const fn text(self) -> &'static str {
                match self {
                    $($name::$variant => $text),*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.text())
            }
        }
    };
}

mod arena;
mod declaration;
mod expression;

use std::ops::Index;

pub use arena::{Id, List};
pub use declaration::*;
pub use expression::*;

use crate::{Span, Symbol};

/// The tree of one shader.
#[derive(Debug, Default)]
pub struct Ast {
    /// What is at the top level, in source order.
    pub items: Vec<Item>,
    /// For each pair of parentheses around a lone name: the span with them, and the span without.
    pub wrapped_names: Vec<(Span, Span)>,
    pub(crate) nodes: Nodes,
}

/// A type whose values an [`Ast`] stores.
pub(crate) trait Node: Copy {
    fn all(nodes: &mut Nodes) -> &mut Vec<Self>;
}

macro_rules! nodes {
    ($($field:ident: $type:ty),* $(,)?) => {
        #[derive(Debug, Default)]
        pub(crate) struct Nodes {
            $($field: Vec<$type>),*
        }

        $(impl Node for $type {
            fn all(nodes: &mut Nodes) -> &mut Vec<Self> {
                &mut nodes.$field
            }
        }

        impl Index<Id<$type>> for Ast {
            type Output = $type;

            #[inline]
            fn index(&self, id: Id<$type>) -> &$type {
                &self.nodes.$field[id.index()]
            }
        }

        impl Index<List<$type>> for Ast {
            type Output = [$type];

            #[inline]
            fn index(&self, list: List<$type>) -> &[$type] {
                &self.nodes.$field[list.range()]
            }
        })*
    };
}

nodes! {
    exprs: Expr,
    expr_ids: ExprId,
    stmts: Stmt,
    stmt_ids: StmtId,
    declarations: Declaration,
    declarators: Declarator,
    dimensions: Dimension,
    qualifiers: Qualifier,
    layout_items: LayoutItem,
    attributes: Attribute,
    idents: Ident,
    structs: Struct,
    members: Variables,
    parameters: Parameter,
}

impl Ast {
    /// Sizes the largest vectors for a typical shader of this many tokens.
    pub(crate) fn with_room_for(tokens: usize) -> Ast {
        let mut nodes = Nodes::default();
        nodes.exprs.reserve(tokens * 5 / 8);
        nodes.expr_ids.reserve(tokens / 6);
        nodes.stmts.reserve(tokens / 10);
        nodes.stmt_ids.reserve(tokens / 10);
        nodes.declarations.reserve(tokens / 24);
        nodes.declarators.reserve(tokens / 24);
        Ast { nodes, ..Ast::default() }
    }

    pub(crate) fn set_span(&mut self, expr: ExprId, span: Span) {
        let expr = &mut self.nodes.exprs[expr.index()];
        if let ExprKind::Name(_) = expr.kind {
            self.wrapped_names.push((span, expr.span));
        }
        expr.span = span;
    }

    /// How many expressions there are, for tables indexed by [`Id::index`].
    pub fn expr_count(&self) -> usize {
        self.nodes.exprs.len()
    }
}

/// A name where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    /// The name.
    pub name: Symbol,
    /// Its place.
    pub span: Span,
}

/// Something at the top level. A directive inside a declaration comes just before that declaration.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    /// A declaration or a function definition.
    Declaration(Id<Declaration>),
    /// `#extension`, for `all` or for an extension that exists. The preprocessor reports the others.
    Extension(Extension),
    /// `#pragma`, other than `#pragma once`.
    Pragma(Pragma),
}

/// `#extension name : behavior`
#[derive(Clone, Copy, Debug)]
pub struct Extension {
    /// The extension, or `all`.
    pub name: Ident,
    /// What to do with it.
    pub behavior: Behavior,
}

/// What `#extension` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    /// `require`
    Require,
    /// `enable`
    Enable,
    /// `warn`: enabled, with a warning for each use.
    Warn,
    /// `disable`
    Disable,
}

/// `#pragma text`
#[derive(Clone, Copy, Debug)]
pub struct Pragma {
    /// The tokens, with a space only between two words: `STDGL invariant(all)`.
    pub text: Symbol,
    /// The directive.
    pub span: Span,
}

/// A statement's handle.
pub type StmtId = Id<Stmt>;

/// A statement.
#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    /// What it is.
    pub kind: StmtKind,
    /// All of it.
    pub span: Span,
}

/// The kinds of statement.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are the parts of the syntax that each variant shows")]
pub enum StmtKind {
    /// `;`
    Empty,
    /// `{ ... }`
    Block(List<StmtId>),
    /// Any declaration but a function definition.
    Declaration(Id<Declaration>),
    /// `expression;`. The parser knows no types, so `float;` arrives here too.
    Expr(ExprId),
    /// `if (condition) then else otherwise`
    If { condition: ExprId, then: StmtId, otherwise: Option<StmtId> },
    /// `switch (selector) { body }`, with the labels among the statements.
    Switch { selector: ExprId, body: List<StmtId> },
    /// `case value:`, which parses wherever a statement can stand.
    Case(ExprId),
    /// `default:`, likewise.
    Default,
    /// `while (condition) body`
    While { condition: Condition, body: StmtId },
    /// `do body while (condition);`
    DoWhile { body: StmtId, condition: ExprId },
    /// `for (init condition; step) body`, where `init` is `Empty`, `Declaration`, `Expr` or `Error`.
    For { init: StmtId, condition: Option<Condition>, step: Option<ExprId>, body: StmtId },
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `discard;`
    Discard,
    /// `return value;`
    Return(Option<ExprId>),
    /// `[[attributes]] statement`
    Attributed { attributes: List<Attribute>, statement: StmtId },
    /// Text that did not parse, and has been reported.
    Error,
}

/// What a `while` or a `for` tests.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// An expression.
    Expr(ExprId),
    /// `bool more = next()`: [`DeclarationKind::Variables`] with one initialized declarator.
    Declaration(Id<Declaration>),
}

/// `name` or `name(arguments)` between `[[` and `]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// Such as `unroll`.
    pub name: Ident,
    /// Its arguments.
    pub arguments: List<ExprId>,
}
