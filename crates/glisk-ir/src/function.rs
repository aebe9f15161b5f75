//! The data model. These doc comments are the IR's specification.

use glisk_ops::{Formula, Kind, Op};
use glisk_sema::AtomicOp;
use glisk_syntax::Span;
use std::ops::Index;
use std::sync::Arc;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position among the function's handles of this type.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

handles! {
    /// One scalar for each lane. It can be used after its definition, within the block that defines it.
    Value
    /// An array of 32-bit words.
    Memory
    /// A place in the source, reached through one chain of calls. The default is code that has no source.
    Site
    /// The name of a [`Region`].
    Label
    /// The name of a [`Jump`].
    JumpId
}

impl Value {
    /// What stands in the operands that an instruction does not have.
    pub const NONE: Value = Value(0);
}

/// The program of one lane: scalar SSA with structured control flow, and no calls.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// What runs.
    pub body: Block,
    pub(crate) insts: Vec<Inst>,
    pub(crate) jumps: Vec<Jump>,
    pub(crate) labels: u32,
    pub(crate) memories: Vec<Storage>,
    pub(crate) sites: Vec<Origin>,
    /// Whether masks are explicit. All lanes then go the same way: an `If` asks whether any lane's condition holds.
    pub(crate) masked: bool,
}

impl Function {
    /// Every instruction, by the index of its value.
    pub fn insts(&self) -> &[Inst] {
        &self.insts
    }

    /// Every value, in the order of [`Function::insts`].
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.insts.len() as u32).map(Value)
    }

    /// What each site stands for, by its index.
    pub fn origins(&self) -> &[Origin] {
        &self.sites
    }

    /// Every memory, by its index.
    pub fn memories(&self) -> &[Storage] {
        &self.memories
    }

    /// The bits of `value`, if it is a constant.
    pub fn known(&self, value: Value) -> Option<u64> {
        if let Code::Const(bits) = self[value].code { Some(bits) } else { None }
    }

    /// Whether the instruction gives the same for the same operands, wherever it stands, and does nothing else.
    pub fn is_pure(&self, code: Code) -> bool {
        match code {
            Code::Load(memory, _) => self[memory].is_read_only(),
            Code::Active | Code::Merged => false,
            _ => !code.has_effect(),
        }
    }
}

macro_rules! index {
    ($($handle:ty => $field:ident: $item:ty),*) => {$(
        impl Index<$handle> for Function {
            type Output = $item;

            #[inline]
            fn index(&self, handle: $handle) -> &$item {
                &self.$field[handle.index()]
            }
        }
    )*};
}

index!(Value => insts: Inst, JumpId => jumps: Jump, Memory => memories: Storage, Site => sites: Origin);

/// The size of a value. Whether its bits are an integer or a float is up to each instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// A Boolean.
    Bool,
    /// 32 bits.
    Word,
    /// 64 bits.
    Wide,
}

impl From<Kind> for Width {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Width::Bool,
            _ if kind.is_wide() => Width::Wide,
            _ => Width::Word,
        }
    }
}

impl Width {
    /// A kind of this width, for moving bits around.
    pub fn kind(self) -> Kind {
        match self {
            Width::Bool => Kind::Bool,
            Width::Word => Kind::Uint,
            Width::Wide => Kind::Double,
        }
    }
}

/// The definition of a value.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// What it does.
    pub code: Code,
    /// Its operands, then [`Value::NONE`].
    pub args: [Value; 4],
    /// The size of its result.
    pub width: Width,
    /// Where it comes from.
    pub site: Site,
}

impl Inst {
    /// The operands that it has.
    pub fn operands(&self) -> &[Value] {
        &self.args[..self.code.arity()]
    }
}

/// What an instruction does. The first four stand in no block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// These bits.
    Const(u64),
    /// The value of a variable that nothing has written, which is zero.
    Unwritten,
    /// Bits that cannot matter, because no active lane looks at them.
    Undefined,
    /// A result of a [`Region`] or a [`Call`].
    Merged,
    /// A primitive operation.
    Op(Op, Kind),
    /// The lane's position in its batch. Lanes `4n..4n + 4` form a quad, with x in bit 0 and y in bit 1.
    Lane,
    /// How many lanes a batch has.
    Lanes,
    /// True for the lanes that reach this instruction together.
    Active,
    /// The operand as the lane at `pattern[position in the quad]` has it. Undefined if that lane is not active.
    Swizzle([u8; 4]),
    /// How many words a bound buffer has.
    Length(Memory),
    /// Reads at `index`. A wide load takes two words. Out of range it gives zero.
    Load(Memory, Shape),
    /// With operands `index, condition, value`: writes where the condition holds. Out of range it does nothing.
    Store(Memory, Shape),
    /// With operands `index, condition, value, compare`: changes a word as [`Code::Store`] would, and gives the old one.
    Atomic(Memory, AtomicOp, Kind),
    /// Returns to the caller, which resumes the batch later.
    Barrier,
}

impl Code {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        match self {
            Code::Op(op, _) => op.arity(),
            Code::Swizzle(_) | Code::Load(..) => 1,
            Code::Store(..) => 3,
            Code::Atomic(..) => 4,
            _ => 0,
        }
    }

    /// The memory that it names.
    pub fn memory(self) -> Option<Memory> {
        match self {
            Code::Length(memory) | Code::Load(memory, _) | Code::Store(memory, _) | Code::Atomic(memory, ..) => {
                Some(memory)
            }
            _ => None,
        }
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(self) -> bool {
        matches!(self, Code::Store(..) | Code::Atomic(..) | Code::Barrier)
    }
}

/// Which word each lane of a load or a store takes.
///
/// The last two also act for inactive lanes, unless a whole batch skips them. Such lanes compute the same
/// instructions as the rest, but what they get from control flow is undefined. The words must all be in range,
/// as must those of a quad's other accesses at the same index plus a constant; otherwise any of them may be
/// treated as out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// That at its own index. Stores happen in the order of the lanes.
    Lane,
    /// That at the index of its quad's first lane, plus its position in the quad.
    Quad,
    /// That at an index that all lanes share, plus its position in the batch.
    Run,
}

/// What is behind a [`Memory`].
#[derive(Clone, Debug)]
pub enum Storage {
    /// The buffer at this position among those given to each run.
    Bound(u32, Access),
    /// Constants.
    Table(Arc<[u32]>),
    /// This many words for each lane, which it alone sees. They are zero in a new frame, and outlast a run.
    Local(u32),
}

impl Storage {
    /// Whether each lane has its own.
    pub fn is_local(&self) -> bool {
        matches!(self, Storage::Local(_))
    }

    /// Whether nothing changes it while the function runs.
    pub fn is_read_only(&self) -> bool {
        matches!(self, Storage::Table(_) | Storage::Bound(_, Access::ReadOnly))
    }
}

/// How a bound buffer is used while a function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Nobody writes it, so loads can be shared and moved.
    ReadOnly,
    /// No other thread touches the words that this one does, so atomics need no lock.
    Private,
    /// Any thread may write it.
    Shared,
}

/// What a [`Site`] stands for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// The expression or statement.
    pub span: Span,
    /// The call that was inlined to get here, if any.
    pub caller: Site,
    /// Whether its result is `precise`.
    pub precise: bool,
}

/// Statements in order.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// What it does.
    pub stmts: Vec<Stmt>,
    /// Where it goes then. `None` ends the function, or means that no lane gets this far.
    pub exit: Option<JumpId>,
}

/// A step of a block.
#[derive(Clone, Debug)]
pub enum Stmt {
    /// Computes a value.
    Inst(Value),
    /// A built-in function, until it is expanded.
    Call(Box<Call>),
    /// A remark for instruments.
    Note(Box<crate::Note>),
    /// Control flow.
    Region(Box<Region>),
}

/// A call of a pure built-in function.
#[derive(Clone, Debug)]
pub struct Call {
    /// The function, already [specialised](Formula::specialize).
    pub formula: Formula,
    /// Its `in` arguments.
    pub args: Vec<Argument>,
    /// The flat scalars of its results.
    pub results: Vec<Value>,
    /// Where it is called.
    pub site: Site,
}

/// A scalar, vector or matrix that is passed to a [`Call`].
#[derive(Clone, Debug)]
pub struct Argument {
    /// The type of the components.
    pub kind: Kind,
    /// More than 1 only for a matrix.
    pub columns: usize,
    /// The components.
    pub parts: smallvec::SmallVec<Value, 4>,
}

/// A piece of structured control flow. Values defined inside it leave only as the arguments of jumps, so SSA is
/// always loop-closed.
#[derive(Clone, Debug)]
pub struct Region {
    /// What jumps call it.
    pub label: Label,
    /// What takes the arguments of a jump to it.
    pub merged: Vec<Value>,
    /// What it is.
    pub flow: Flow,
}

/// The kinds of region.
#[derive(Clone, Debug)]
pub enum Flow {
    /// Runs the first arm if the condition holds, and otherwise the second. Only the arms' own exits jump to it.
    If(Value, [Block; 2]),
    /// A block that a jump from any depth can leave.
    Scope(Block),
    /// A block that starts again if its own exit jumps to it. It ends only by a jump to an outer region.
    Loop {
        /// What the merged values are in the first turn.
        entry: Vec<Value>,
        /// What repeats.
        body: Block,
        /// The loop in the source. Only loops that have one can time out.
        site: Site,
    },
}

impl Block {
    /// Calls `visit` with each statement, also of the regions inside, in order.
    pub fn walk<'f>(&'f self, visit: &mut impl FnMut(&'f Stmt)) {
        for stmt in &self.stmts {
            visit(stmt);
            if let Stmt::Region(region) = stmt {
                crate::with_stack(|| region.blocks().iter().for_each(|block| block.walk(visit)));
            }
        }
    }
}

impl Region {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> &[Block] {
        match &self.flow {
            Flow::If(_, arms) => arms,
            Flow::Scope(body) | Flow::Loop { body, .. } => std::slice::from_ref(body),
        }
    }
}

/// The end of a block: on to the end of an enclosing `If` or `Scope`, or to the start of its own `Loop`.
#[derive(Clone, Debug)]
pub struct Jump {
    /// The region.
    pub target: Label,
    /// What its merged values become.
    pub args: Vec<Value>,
}
