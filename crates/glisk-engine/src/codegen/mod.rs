//! Writing one kernel for each stage: the shader, inside a loop over batches that feeds it and stores its results.

pub mod compute;
pub mod fragment;
mod geometry;
mod host;
pub mod interface;
mod outputs;
pub mod slots;
mod tessellation;
mod texel;
pub mod texture;
pub mod vertex;

use std::cell::RefCell;

use glisk_ir::{Access, Builder, Function, LowerError, Memory, Shape};
use glisk_ops::{Kind, Num};
use glisk_sema::{Builtin, ExprKind, LinkedStage, StageLayout, Storage, Types, Variable, VariableId};
use glisk_syntax::Stage;
use rustc_hash::FxHashMap;

use self::interface::Interface;
use self::texture::OpaqueKey;
use crate::program::Shared;
use crate::{Compare, Error, Instruments, Result};

/// The most lanes that a batch can have. Lists that are read or written a batch at a time are padded to this.
pub const MAX_LANES: u32 = 64;

/// Which stage a kernel is for, with the state that is compiled into it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    Vertex(Vec<vertex::Fetch>),
    Control,
    Evaluation,
    Geometry,
    Fragment(fragment::Key),
    Compute,
}

impl Variant {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Vertex(_) => Stage::Vertex,
            Self::Control => Stage::TessControl,
            Self::Evaluation => Stage::TessEvaluation,
            Self::Geometry => Stage::Geometry,
            Self::Fragment(_) => Stage::Fragment,
            Self::Compute => Stage::Compute,
        }
    }
}

/// A kernel that has yet to be compiled.
pub struct Generated {
    pub function: Function,
    pub max_lanes: u32,
    /// The opaque uniforms that it uses.
    pub opaques: Vec<usize>,
}

pub fn generate(
    shared: &Shared,
    variant: &Variant,
    opaques: &[OpaqueKey],
    instruments: &Instruments,
) -> Result<Generated> {
    let (b, stage) = (if instruments.probe.is_some() { Builder::annotated() } else { Builder::new() }, variant.stage());
    let linked = shared.linked.stage(stage);
    let cx = Context {
        b: &b,
        shared,
        types: &shared.linked.types,
        stage,
        linked,
        layout: linked.map(|linked| linked.module.layout).unwrap_or_default(),
        narrow: instruments.narrow.iter().find(|(of, _)| *of == stage).map_or(&[], |(_, narrow)| narrow),
        opaques,
        used_opaques: RefCell::default(),
        buffers: RefCell::default(),
        error: RefCell::default(),
    };
    let mut max_lanes = MAX_LANES;
    match variant {
        Variant::Vertex(fetches) => vertex::generate(&cx, fetches),
        Variant::Control => tessellation::control(&cx),
        Variant::Evaluation => tessellation::evaluation(&cx),
        Variant::Geometry => geometry::generate(&cx),
        Variant::Fragment(key) => fragment::generate(&cx, key),
        Variant::Compute => max_lanes = compute::generate(&cx),
    }
    let (opaques, error) = (cx.used_opaques.take(), cx.error.take());
    match error {
        Some(error) => Err(Error::Shader { message: error.to_string(), span: error.span }),
        None => Ok(Generated { function: b.finish(), max_lanes, opaques }),
    }
}

/// What all the parts of one kernel's generator share.
pub struct Context<'a> {
    b: &'a Builder,
    shared: &'a Shared,
    types: &'a Types,
    stage: Stage,
    /// `None` for the fragment stage of a program that has no fragment shader.
    linked: Option<&'a LinkedStage>,
    layout: StageLayout,
    narrow: &'a [bool],
    opaques: &'a [OpaqueKey],
    used_opaques: RefCell<Vec<usize>>,
    buffers: RefCell<FxHashMap<u32, Memory>>,
    error: RefCell<Option<LowerError>>,
}

impl<'a> Context<'a> {
    /// The buffer at one of the [`slots`].
    fn buffer(&self, slot: u32, access: Access) -> Memory {
        *self.buffers.borrow_mut().entry(slot).or_insert_with(|| self.b.buffer(slot, access))
    }

    /// Loads from a buffer that the kernel does not write.
    fn read(&self, slot: u32, shape: Shape, kind: Kind, index: Num<'a>) -> Num<'a> {
        self.b.load(self.buffer(slot, Access::ReadOnly), shape, kind, index)
    }

    /// A word of [`slots::constant`] or of a descriptor.
    fn constant(&self, kind: Kind, word: u32) -> Num<'a> {
        self.read(slots::CONSTANTS, Shape::Lane, kind, self.b.uint(word))
    }

    /// A word of [`slots::cursor`], which the host changes between runs.
    fn cursor(&self, word: u32) -> Num<'a> {
        self.b.load(self.buffer(slots::CURSOR, Access::Private), Shape::Lane, Kind::Uint, self.b.uint(word))
    }

    /// How many invocations a table of work has. See [`slots::WORK`].
    fn invocations(&self) -> Num<'a> {
        self.read(slots::WORK, Shape::Lane, Kind::Uint, self.b.uint(0))
    }

    /// One column of a table of work, for the batch that starts at invocation `first`.
    fn column(&self, column: u32, kind: Kind, first: Num<'a>) -> Num<'a> {
        let padded = (self.invocations() + (MAX_LANES - 1)) & !(MAX_LANES - 1);
        self.read(slots::WORK, Shape::Run, kind, padded * column + 1 + first)
    }

    /// The variables with this storage that the shader names.
    fn variables(&self, storage: Storage) -> impl Iterator<Item = (VariableId, &'a Variable)> + use<'a> {
        let variables = self.linked.into_iter().flat_map(|linked| linked.module.variables.iter());
        variables.filter(move |(_, variable)| variable.storage == storage && variable.is_used())
    }

    /// The records that this stage writes.
    fn outgoing(&self) -> &'a Interface {
        self.shared.interface(self.stage)
    }

    /// The records that this stage reads.
    fn incoming(&self) -> &'a Interface {
        self.shared.interface_before(self.stage)
    }
}

/// Whether a stage calls a built-in function that `wanted` accepts.
pub fn calls(stage: &LinkedStage, wanted: impl Fn(Builtin) -> bool) -> bool {
    let mut exprs = stage.module.exprs.items().iter();
    exprs.any(|expr| matches!(expr.kind, ExprKind::Builtin { function, .. } if wanted(function)))
}

fn compare<'a>(compare: Compare, incoming: Num<'a>, stored: Num<'a>) -> Num<'a> {
    match compare {
        Compare::Never => incoming.machine().bool(false),
        Compare::Less => incoming.lt(stored),
        Compare::Equal => incoming.eq(stored),
        Compare::LessEqual => incoming.le(stored),
        Compare::Greater => incoming.gt(stored),
        Compare::NotEqual => incoming.ne(stored),
        Compare::GreaterEqual => incoming.ge(stored),
        Compare::Always => incoming.machine().bool(true),
    }
}
