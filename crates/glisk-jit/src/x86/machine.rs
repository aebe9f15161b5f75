//! Vector instructions on virtual registers: what is between selection and allocation.

use super::frame::Descriptor;
use super::opcode::{Fused, Opcode};
use glisk_ir::{Fuel, Memory, Shape};
use glisk_sema::AtomicOp;

/// A virtual register: one vector, or on AVX-512 one mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Virtual(pub u32);

impl Virtual {
    /// No operand, or as the source of a move, any bits.
    pub const NONE: Virtual = Virtual(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a virtual register is when it is in no real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// At this offset among the constants.
    Pool(u32),
    /// At this offset in the frame, which the code only reads.
    Frame(u32),
    /// In the spill slot of this virtual register: itself, or one whose value it takes over.
    SlotOf(Virtual),
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub is_mask: bool,
    pub home: Home,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub action: Action,
    pub result: Virtual,
    pub operands: [Virtual; 4],
}

/// A range of [`Machine::moves`].
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub label: u32,
    pub start: u32,
    pub end: u32,
}

/// Words from one lane of the first operand plus `offset` on.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    pub memory: Descriptor,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Compute(Opcode, Option<u8>),
    Fused(Fused),
    /// Loads one word, or a pair, into every lane.
    Broadcast {
        words: Words,
        is_pair: bool,
    },
    /// Checks the number of words at `span` in [`Machine::spans`], for the batch or for each quad. The result is their
    /// addresses, or else those of stand-ins. It stays in memory, and is not used past a label or a barrier.
    Find {
        words: Words,
        shape: Shape,
        span: u32,
        is_store: bool,
    },
    /// As `Find`, for the start of a local array. Selection has seen that what is accessed from there is inside it.
    FindFixed(Descriptor),
    /// Loads from this many words past what the first operand found.
    Load(Shape, u32),
    /// With operands `found, value`.
    Store(Shape, u32),
    /// With operands `index, mask`, and destroys the mask.
    Gather {
        memory: Descriptor,
        is_pair: bool,
    },
    /// With operands `index, near`. Finds the first lane's word, and how many follow it. None do unless `near` is full,
    /// which says that the loads can take their fast path. The result is kept as `Find`'s is.
    Locate(Descriptor),
    /// With operands `located, index, distances, offset`. Loads at `index + offset`, by permuting a window of
    /// this many registers if it can.
    Window(Words, u32),
    /// With operands `located, index, offsets`. Gives each quad the four words at `offset` from the index of its lane at
    /// this position. `located` has seen to it that they are all in range.
    Row(Words, u8),
    /// With operands `index, mask, value`. If it `unrolls`, a full mask takes a path with no loop.
    Scatter {
        memory: Descriptor,
        is_regular: bool,
        unrolls: bool,
    },
    /// With operands `index, mask, value, compare`.
    Atomic(Descriptor, Atomic),
    Barrier,
    Label(u32),
    /// Tests its operands, of which there are two on AVX-512.
    Branch {
        if_any: bool,
        to: u32,
    },
    Jump(Edge),
    Loop(Edge),
    Again(Edge, Fuel),
}

#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    pub op: AtomicOp,
    pub is_signed: bool,
    /// Whether other threads may change the word.
    pub locks: bool,
    /// Whether every lane has the same index.
    pub is_uniform: bool,
}

impl Action {
    /// Whether it can be left out if nothing reads its result.
    pub fn is_pure(self) -> bool {
        use Action::{Broadcast, Compute, Find, FindFixed, Fused, Gather, Load, Locate, Row, Window};
        matches!(self, Compute(..) | Fused(_))
            || matches!(
                self,
                Broadcast { .. }
                    | Find { .. }
                    | FindFixed(_)
                    | Load(..)
                    | Gather { .. }
                    | Locate(_)
                    | Window(..)
                    | Row(..)
            )
    }

    pub fn edge(self) -> Option<Edge> {
        if let Action::Jump(edge) | Action::Loop(edge) | Action::Again(edge, _) = self { Some(edge) } else { None }
    }
}

/// 64 aligned bytes, as pools and frames are made of.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Line(pub [u32; 16]);

/// A whole function.
pub struct Machine {
    pub code: Vec<Instruction>,
    pub registers: Vec<Register>,
    /// Pairs of target and source.
    pub moves: Vec<(Virtual, Virtual)>,
    pub labels: u32,
    /// How many words each [`Action::Find`] checks.
    pub spans: Vec<u32>,
    /// The constants, of which the first is the lane numbers of one register.
    pub pool: Vec<u32>,
    /// The memories in use, in the order of their descriptors.
    pub memories: Vec<Memory>,
}

impl Machine {
    pub fn moves(&self, edge: Edge) -> &[(Virtual, Virtual)] {
        &self.moves[edge.start as usize..edge.end as usize]
    }
}
