//! The typed tree. Index a [`Module`] with any handle or list to get its nodes.

mod builtin;
mod expr;
mod extended;
mod qualifiers;
mod stage_layout;

use std::ops::Index;
use std::sync::Arc;

use glisk_syntax::{Span, Stage, Version};

pub use self::builtin::*;
pub use self::expr::*;
pub use self::extended::*;
pub use self::qualifiers::*;
pub use self::stage_layout::*;
use crate::call_graph::Call;
use crate::{Arena, Id, List, Type, Types};

/// An expression's handle.
pub type ExprId = Id<Expr>;
/// A statement's handle.
pub type StmtId = Id<Stmt>;
/// A variable's handle.
pub type VariableId = Id<Variable>;
/// A function's handle.
pub type FunctionId = Id<Function>;

/// The code of one shader, or of one stage of a program. No tree is much deeper than the parser's limit.
#[derive(Clone, Debug)]
pub struct Module {
    /// The stage that it runs in.
    pub stage: Stage,
    /// The version of the language. After linking, the highest among the stage's shaders.
    pub version: Version,
    /// Whether it is Vulkan GLSL.
    pub vulkan: bool,
    /// The types.
    pub types: Arc<Types>,
    /// What the stage's own layout qualifiers say.
    pub layout: StageLayout,
    /// Globals, parameters and locals. A built-in variable is here only if the shader names it.
    pub variables: Arena<Variable>,
    /// Every function that is declared, called or not.
    pub functions: Arena<Function>,
    /// `main`, if it is defined.
    pub main: Option<FunctionId>,
    /// What runs before `main`: a [`StmtKind::Declare`] for each [`Storage::Global`], in source order.
    pub initializers: Vec<StmtId>,
    /// The expressions. Operands come before what uses them.
    pub exprs: Arena<Expr>,
    /// The statements.
    pub stmts: Arena<Stmt>,
    pub(crate) constants: Arena<Constant>,
    pub(crate) expr_lists: Arena<ExprId>,
    pub(crate) stmt_lists: Arena<StmtId>,
    pub(crate) cases: Arena<Case>,
    pub(crate) calls: Vec<Call>,
}

impl Module {
    pub(crate) fn new(stage: Stage, version: Version) -> Self {
        Self {
            stage,
            version,
            vulkan: false,
            types: Arc::default(),
            layout: StageLayout::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            main: None,
            initializers: Vec::new(),
            exprs: Arena::default(),
            stmts: Arena::default(),
            constants: Arena::default(),
            expr_lists: Arena::default(),
            stmt_lists: Arena::default(),
            cases: Arena::default(),
            calls: Vec::new(),
        }
    }

    /// The flat scalars of `expr`, if its value is known. Such an expression need not be evaluated.
    pub fn value(&self, expr: ExprId) -> Option<&[Constant]> {
        let value = self[expr].value;
        (!value.is_empty()).then(|| &self[value])
    }

    /// The expressions that `expr` is made of, in the order of evaluation.
    pub fn operands(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        use ExprKind::*;
        let (loose, list) = match self[expr].kind {
            Literal | Variable(_) | Error => ([None; 3], List::EMPTY),
            Member { base: a, .. }
            | Swizzle { base: a, .. }
            | Step { target: a, .. }
            | Length(a)
            | Convert(a)
            | Negate(a)
            | Not(a)
            | Plus(a) => ([Some(a), None, None], List::EMPTY),
            Index { base: a, index: b }
            | Binary { left: a, right: b, .. }
            | Logical { left: a, right: b, .. }
            | Assign { target: a, value: b, .. } => ([Some(a), Some(b), None], List::EMPTY),
            Conditional { condition, then, otherwise } => ([Some(condition), Some(then), Some(otherwise)], List::EMPTY),
            Construct(args) | Sequence(args) | Call { args, .. } | Builtin { args, .. } => ([None; 3], args),
            CallSubroutine { uniform, args } => ([Some(uniform), None, None], args),
        };
        loose.into_iter().flatten().chain(self[list].iter().copied())
    }

    /// Whether evaluating `expr` may do more than give a value.
    pub fn has_side_effects(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            _ if self.value(expr).is_some() => false,
            ExprKind::Assign { .. }
            | ExprKind::Step { .. }
            | ExprKind::Call { .. }
            | ExprKind::CallSubroutine { .. } => true,
            ExprKind::Builtin { function, overload, .. } if !function.is_pure(overload) => true,
            _ => self.operands(expr).any(|operand| self.has_side_effects(operand)),
        }
    }

    /// The value of `base.length()`, given the number of elements if that is known.
    pub(crate) fn length(&mut self, base: ExprId, count: Option<u32>) -> List<Constant> {
        let count = count.filter(|_| !self.has_side_effects(base));
        self.constants.add_list(count.map(|count| Constant { kind: glisk_ops::Kind::Int, bits: count.into() }))
    }

    /// Where the code first names `variable`, which is one of this module's.
    pub(crate) fn first_use(&self, variable: &Variable) -> Option<Span> {
        let names_it = |expr: &&Expr| matches!(expr.kind, ExprKind::Variable(id) if std::ptr::eq(&self[id], variable));
        self.exprs.items().iter().find(names_it).map(|expr| expr.span)
    }

    /// The payload that `traceRayEXT`, or if `callable` then `executeCallableEXT`, means by `location`.
    pub fn payload(&self, callable: bool, location: u32) -> Option<VariableId> {
        use Payload::*;
        let kinds = if callable { [Callable, IncomingCallable] } else { [Ray, IncomingRay] };
        let fits = |variable: &Variable, kind| {
            variable.storage == Storage::Payload(kind) && variable.qualifiers.layout.location == Some(location)
        };
        kinds.into_iter().find_map(|kind| self.variables.ids().find(|&id| fits(&self[id], kind)))
    }

    /// Whether `expr` is a block that a buffer reference points to, or a part of one.
    pub fn is_behind_reference(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            ExprKind::Builtin { function, .. } => function == Builtin::Extended(Extended::Dereference),
            kind => kind.base().is_some_and(|base| self.is_behind_reference(base)),
        }
    }

    /// Whether the value of `expr` is only a default, which specialisation constants can change.
    pub fn is_specialized(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            _ if self.value(expr).is_none() => false,
            ExprKind::Variable(variable) => self[variable].specialized,
            ExprKind::Length(array) => self.types.specialized_size(self[array].ty).is_some(),
            ExprKind::Builtin { function: Builtin::Extended(Extended::WorkgroupSize), .. } => true,
            _ => self.operands(expr).any(|operand| self.is_specialized(operand)),
        }
    }

    /// The variable that `expr` is, or is a member, element or swizzle of.
    pub fn root_variable(&self, mut expr: ExprId) -> Option<VariableId> {
        loop {
            match self[expr].kind {
                ExprKind::Variable(variable) => return Some(variable),
                kind => expr = kind.base()?,
            }
        }
    }
}

macro_rules! index {
    ($($handle:ty => $field:ident: $node:ty,)*) => {$(
        impl Index<$handle> for Module {
            type Output = $node;

            #[inline]
            fn index(&self, handle: $handle) -> &$node {
                &self.$field[handle]
            }
        }
    )*};
}

index! {
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    VariableId => variables: Variable,
    FunctionId => functions: Function,
    List<Constant> => constants: [Constant],
    List<ExprId> => expr_lists: [ExprId],
    List<StmtId> => stmt_lists: [StmtId],
    List<Case> => cases: [Case],
}

/// A global, a parameter or a local. An interface block is one variable, whose type is a struct or an array of them.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for an unnamed parameter, and for a block with no instance name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Where its name is declared. [`Span::NONE`] for a built-in that is not redeclared.
    pub span: Span,
    /// Where it lives.
    pub storage: Storage,
    /// Its other qualifiers.
    pub qualifiers: Qualifiers,
    /// Which built-in it is. `gl_in` and `gl_out` have no tag, but their members do.
    pub builtin: Option<BuiltinVariable>,
    /// Whether the outer array dimension counts vertices: tessellation and geometry inputs and tessellation control
    /// outputs, unless they are `patch` or stand for the whole primitive.
    pub per_vertex: bool,
    /// The value of a constant, or the initialiser of a uniform. Otherwise empty.
    pub value: List<Constant>,
    /// Whether that value is only a default: it has a `constant_id`, or is made from constants that have.
    pub specialized: bool,
    /// Whether any code reads it, reachable or not.
    pub read: bool,
    /// Whether any code writes it, reachable or not. Its own initialiser does not count.
    pub written: bool,
    /// For a uniform or a buffer in a linked program: its index in [`blocks`](crate::Program::blocks) if it is a
    /// block, in [`subroutine_uniforms`](crate::LinkedStage::subroutine_uniforms) if it is one, and otherwise in
    /// [`uniforms`](crate::Program::uniforms).
    pub resource: u32,
}

impl Variable {
    pub(crate) fn new(name: &str, ty: Type, span: Span, storage: Storage, qualifiers: Qualifiers) -> Self {
        let (name, value) = (name.into(), List::EMPTY);
        Self {
            name,
            ty,
            span,
            storage,
            qualifiers,
            builtin: None,
            per_vertex: false,
            value,
            specialized: false,
            read: false,
            written: false,
            resource: 0,
        }
    }

    /// Whether any code names it.
    pub fn is_used(&self) -> bool {
        self.read || self.written
    }
}

/// A user's function.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name.
    pub name: String,
    /// Where its name is: in the definition if there is one.
    pub span: Span,
    /// The type that it returns.
    pub result: Type,
    /// The precision of the result, and whether it is `precise`.
    pub qualifiers: Qualifiers,
    /// Each has [`Storage::Parameter`], which gives its direction.
    pub parameters: Vec<VariableId>,
    /// A [`StmtKind::Block`], unless there is only a prototype.
    pub body: Option<StmtId>,
    /// Set if it is declared with `subroutine(...)`.
    pub subroutine: Option<Subroutine>,
}

/// What makes a function a subroutine.
#[derive(Clone, Debug)]
pub struct Subroutine {
    /// The subroutine types that it can stand for.
    pub types: Vec<Type>,
    /// The value by which a subroutine uniform picks it. The linker chooses one where none is written.
    pub index: Option<u32>,
}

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
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum StmtKind {
    /// Statements in order. An empty statement is an empty block.
    Block(List<StmtId>),
    /// Starts a variable's life. With no initialiser it is unwritten, again each time round a loop.
    Declare { variable: VariableId, initializer: Option<ExprId> },
    /// An expression whose value is dropped.
    Expr(ExprId),
    /// `if`
    If { condition: ExprId, then: StmtId, otherwise: Option<StmtId> },
    /// Runs from the case that matches, or else the default, falling through until a `Break`.
    /// The selector is an `int` or a `uint`, and matches a label with the same bits.
    Switch { selector: ExprId, cases: List<Case> },
    /// Any loop. `condition` is tested before `body` if `test_first`, and otherwise after it. `step` runs after
    /// `body`, and `Continue` goes to it. The first part of a `for` comes before the loop, in a block with it.
    Loop { test_first: bool, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId },
    /// Leaves the innermost loop or switch.
    Break,
    /// Goes on to the next turn of the innermost loop.
    Continue,
    /// `discard`
    Discard,
    /// `return`, with a value of the function's result type.
    Return(Option<ExprId>),
}

/// One label of a switch, with the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// A constant, or `None` for `default`.
    pub label: Option<ExprId>,
    /// Perhaps none.
    pub body: List<StmtId>,
}
