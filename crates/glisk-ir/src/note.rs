//! What instruments need to know about the source, and how they attach to a kernel.

use crate::{Function, Site, Value};
use glisk_ops::Kind;
use glisk_sema::{Module, Type, VariableId};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

/// A remark in the code of an [annotated](crate::Builder::annotated) function. It does nothing.
#[derive(Clone, Debug)]
pub struct Note {
    /// What happens here.
    pub what: Noted,
    /// The flat scalars that it happens to.
    pub values: Vec<(Kind, Value)>,
    /// The expression or the declaration.
    pub site: Site,
}

/// The kinds of note, with their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noted {
    /// First in the scope that holds a shader: whether the lane is no helper, and the three words of its
    /// [identity](crate::Host::identity). They are defined before the scope.
    Start,
    /// A value of this type is stored in a variable or a part of one. If the part is not all of a small variable,
    /// then the whole of it follows.
    Assigned(VariableId, Type),
    /// A value that is not stored.
    Computed(Purpose, Type),
    /// An index, and how many elements there are.
    Index,
    /// A derivative or a lookup that needs the lane's neighbours.
    Neighbours,
    /// The arguments of an operation on a texture or an image.
    Used,
    /// Which of several samplers, images or counters is used.
    Chosen,
    /// A geometry shader emits a vertex.
    Emit,
    /// The lane is discarded.
    Discard,
    /// An output variable leaves the shader.
    Output(VariableId),
    /// A word of buffer or shared memory is touched: its index, which of an array of blocks it is in, whether the
    /// access happens, and for a write, the value.
    Touched(VariableId, Touch),
}

/// What a value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It decides an `if` or a `switch`.
    Branch,
    /// It decides whether a loop goes on.
    Loop,
    /// A function returns it.
    Return,
    /// It is a whole statement.
    Statement,
}

/// A way to access memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Touch {
    Read,
    Write,
    Atomic,
}

/// Something that watches a program run, by adding code to its kernels.
pub trait Probe: Send + Sync + std::fmt::Debug {
    /// Rewrites the annotated kernel of a stage. The new code may use the buffer at `slot`.
    fn instrument(&self, kernel: &Function, module: &Module, slot: u32) -> Instrumented;

    /// Hears that a draw or a dispatch is about to start.
    fn begin_pass(&self) {}
}

/// A kernel with a probe's code in it.
pub struct Instrumented {
    /// The kernel.
    pub function: Function,
    /// The probe's buffer.
    pub words: Arc<Box<[AtomicU32]>>,
    /// Whether only one thread at a time may run it.
    pub is_exclusive: bool,
    /// The most lanes that are worth compiling it for.
    pub max_lanes: u32,
    /// Set if it skips the shader in every batch but that of this pixel.
    pub only_pixel: Option<[u32; 2]>,
}

impl Instrumented {
    /// A kernel that needs nothing of a probe.
    pub fn untouched(function: Function) -> Self {
        Instrumented { function, words: Arc::default(), is_exclusive: false, max_lanes: u32::MAX, only_pixel: None }
    }
}
