//! Declarations, types and qualifiers.

use super::{ExprId, Id, Ident, List, StmtId};
use crate::Span;

/// A declaration, at the top level or in a function.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// What it declares.
    pub kind: DeclarationKind,
    /// All of it.
    pub span: Span,
}

/// The kinds of declaration.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are the parts of the syntax that each variant shows")]
pub enum DeclarationKind {
    /// `const float a = 1.0, b[2];`, or with no declarators `struct S { ... };`.
    Variables(Variables),
    /// A prototype or a definition.
    Function(Function),
    /// `uniform Name { ... } instance[2];`
    Block(Block),
    /// `precision highp float;`
    Precision { precision: Precision, ty: TypeSpec },
    /// `layout(std140) uniform;` with no names, or `invariant a, b;`. The parser knows no types, so
    /// `layout(binding = 0) uniform atomic_uint;` arrives here too, with the type as its one name.
    Qualifiers { qualifiers: List<Qualifier>, names: List<Ident> },
}

/// Variables that share a type, or one line of a struct or a block.
#[derive(Clone, Copy, Debug)]
pub struct Variables {
    /// In the order written.
    pub qualifiers: List<Qualifier>,
    /// The type before the names.
    pub ty: TypeSpec,
    /// The names.
    pub declarators: List<Declarator>,
}

/// `name[dimensions] = initializer`
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// What is declared.
    pub name: Ident,
    /// Outermost first. They are outside those of the type.
    pub dimensions: List<Dimension>,
    /// Never present on a member or on a block's instance.
    pub initializer: Option<ExprId>,
}

/// `[size]` or `[]`
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    /// What is between the brackets.
    pub size: Option<ExprId>,
    /// With the brackets.
    pub span: Span,
}

/// A type as it is written: `vec3`, `Light[4]`, `struct { ... }`.
#[derive(Clone, Copy, Debug)]
pub struct TypeSpec {
    /// The part before any brackets.
    pub base: TypeBase,
    /// Outermost first.
    pub dimensions: List<Dimension>,
    /// All of it.
    pub span: Span,
}

/// A type without its array dimensions.
#[derive(Clone, Copy, Debug)]
pub enum TypeBase {
    /// A built-in type (`void` too), a struct or a subroutine type.
    Named(Ident),
    /// A struct that is defined here.
    Struct(Id<Struct>),
}

/// `struct name { members }`
#[derive(Clone, Copy, Debug)]
pub struct Struct {
    /// Absent for an anonymous struct.
    pub name: Option<Ident>,
    /// Empty only after a syntax error.
    pub members: List<Variables>,
    /// All of it.
    pub span: Span,
}

/// An interface block.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// In the order written, and never empty.
    pub qualifiers: List<Qualifier>,
    /// The name that the interface knows.
    pub name: Ident,
    /// Empty only after a syntax error.
    pub members: List<Variables>,
    /// The name that the shader uses.
    pub instance: Option<Declarator>,
}

/// A function's prototype, with its body if it is defined here.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Those before the return type, `subroutine` included.
    pub qualifiers: List<Qualifier>,
    /// The return type.
    pub result: TypeSpec,
    /// Its name.
    pub name: Ident,
    /// As written, so `f(void)` has one unnamed parameter of type `void`.
    pub parameters: List<Parameter>,
    /// A [`StmtKind::Block`](super::StmtKind::Block).
    pub body: Option<StmtId>,
}

/// `qualifiers type name[dimensions]`
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// In the order written.
    pub qualifiers: List<Qualifier>,
    /// The type before the name.
    pub ty: TypeSpec,
    /// A parameter need not have one.
    pub name: Option<Ident>,
    /// Those after the name, outermost first.
    pub dimensions: List<Dimension>,
    /// All of it.
    pub span: Span,
}

/// One qualifier.
#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    /// Which one.
    pub kind: QualifierKind,
    /// All of it.
    pub span: Span,
}

/// The kinds of qualifier.
#[derive(Clone, Copy, Debug)]
pub enum QualifierKind {
    /// One that is a single keyword.
    Word(QualifierWord),
    /// `highp`, `mediump` or `lowp`.
    Precision(Precision),
    /// `layout(items)`
    Layout(List<LayoutItem>),
    /// `subroutine` with an empty list, or `subroutine(types)`.
    Subroutine(List<Ident>),
}

/// `name` or `name = value` in `layout(...)`. `shared` is a name like any other.
#[derive(Clone, Copy, Debug)]
pub struct LayoutItem {
    /// In the letter case written.
    pub name: Ident,
    /// What follows `=`.
    pub value: Option<ExprId>,
}

spelled! {
    /// A precision qualifier, from the lowest up.
    Precision { Low = "lowp", Medium = "mediump", High = "highp" }
}

spelled! {
    /// The qualifiers that are a single keyword, other than precisions.
    QualifierWord {
        Const = "const", In = "in", Out = "out", InOut = "inout", Attribute = "attribute", Varying = "varying",
        Uniform = "uniform", Buffer = "buffer", Shared = "shared",
        Centroid = "centroid", Sample = "sample", Patch = "patch",
        Smooth = "smooth", Flat = "flat", NoPerspective = "noperspective",
        Invariant = "invariant", Precise = "precise",
        Coherent = "coherent", Volatile = "volatile", Restrict = "restrict",
        ReadOnly = "readonly", WriteOnly = "writeonly",
        RayPayload = "rayPayloadEXT", RayPayloadIn = "rayPayloadInEXT", HitAttribute = "hitAttributeEXT",
        CallableData = "callableDataEXT", CallableDataIn = "callableDataInEXT", TaskPayload = "taskPayloadSharedEXT",
        NonUniform = "nonuniformEXT", PerPrimitive = "perprimitiveEXT", PerVertex = "pervertexEXT",
    }
}
