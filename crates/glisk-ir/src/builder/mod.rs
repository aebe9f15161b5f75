//! Writing functions: arithmetic through [`Num`], with variables and control flow that become SSA as they are written.

mod algebra;
mod bits;
mod flow;
mod memory;
mod quad;
mod ssa;

use crate::{Argument, Call, Code, Function, Inst, Note, Noted, Origin, Site, Stmt, Value, Width};
use glisk_ops::{Formula, Kind, Machine, Num, Op, Tensor};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Deref;

pub use flow::Exit;
pub use ssa::Var;

/// How much a [`Builder`] improves what it is given. Operations on constants are always folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// For new code. Outside `precise` code it drops `x + 0.0` and `x * 0.0`, which can change a result's bits and
    /// so must happen only once.
    Source,
    /// For rewriting a function as it is.
    Verbatim,
    /// Also simplifies exactly, reuses equal values and moves invariant ones out of loops.
    Optimize,
}

/// Writes a [`Function`]. It dereferences to the [`Machine`] that makes constants: `b.float(1.0)`.
///
/// ```
/// use glisk_ir::{Access, Builder, Shape};
/// use glisk_ops::Kind;
///
/// let b = Builder::new();
/// let numbers = b.buffer(0, Access::Private);
/// b.for_range(b.uint(0), b.length(numbers), b.lanes(), |first| {
///     let x = b.var(b.load(numbers, Shape::Run, Kind::Float, first));
///     b.when(x.get().lt(0), || x.set(x.get() * -2.0));
///     b.store(numbers, Shape::Run, first, x.get());
/// });
/// let function = b.finish();
/// ```
pub struct Builder {
    state: RefCell<State>,
}

struct State {
    function: Function,
    mode: Mode,
    is_annotated: bool,
    max_lanes: u32,
    site: Site,
    /// The function's body, and the regions around the place where code is being added.
    open: Vec<flow::Open>,
    /// The depths of the loops among them.
    loops: Vec<usize>,
    blocks: u32,
    /// Where each value is defined.
    homes: Vec<Home>,
    /// The bits that can be set in each value.
    possible: Vec<u32>,
    equal: FxHashMap<(Code, Width, [Value; 4]), Value>,
    variables: ssa::Variables,
}

/// A block, by its depth and by a number that no other has.
#[derive(Clone, Copy, Default, PartialEq)]
struct Home {
    depth: u32,
    block: u32,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// Starts a new function.
    pub fn new() -> Self {
        Self::start(Function { sites: vec![Origin::default()], ..Function::default() }, Mode::Source)
    }

    /// Starts a new function for instruments: it keeps notes, and each unwritten value has its own site.
    pub fn annotated() -> Self {
        let mut builder = Self::new();
        builder.state.get_mut().is_annotated = true;
        builder
    }

    /// Starts an empty function with the memories and sites of `source`.
    pub fn rewriting(source: &Function, mode: Mode) -> Self {
        let Function { memories, sites, masked, .. } = source;
        let insts = Vec::with_capacity(source.insts.len());
        let (memories, sites) = (memories.clone(), sites.clone());
        Self::start(Function { insts, memories, sites, masked: *masked, ..Function::default() }, mode)
    }

    /// Writes for batches of `lanes`, in which each `If` asks whether any lane's condition holds.
    pub(crate) fn masked(mut self, lanes: u32) -> Self {
        let state = self.state.get_mut();
        (state.function.masked, state.max_lanes) = (true, lanes);
        self
    }

    fn start(function: Function, mode: Mode) -> Self {
        let mut state = State {
            function,
            mode,
            is_annotated: false,
            max_lanes: 64,
            site: Site::default(),
            open: vec![flow::Open::body()],
            loops: Vec::new(),
            blocks: 0,
            homes: Vec::new(),
            possible: Vec::new(),
            equal: FxHashMap::default(),
            variables: ssa::Variables::default(),
        };
        state.define(Code::Undefined, Width::Word, [Value::NONE; 4], Home::default());
        Builder { state: RefCell::new(state) }
    }

    /// Ends the function.
    pub fn finish(self) -> Function {
        let mut state = self.state.into_inner();
        assert_eq!(state.open.len(), 1, "every region is ended");
        Function { body: state.open.swap_remove(0).block, ..state.function }
    }

    /// How many values there are so far.
    pub fn size(&self) -> usize {
        self.state.borrow().function.insts.len()
    }

    /// Adds a site.
    pub fn site(&self, origin: Origin) -> Site {
        let sites = &mut self.state.borrow_mut().function.sites;
        sites.push(origin);
        Site(sites.len() as u32 - 1)
    }

    /// Attributes the code that follows to `site`. Returns the site that was in force.
    pub fn set_site(&self, site: Site) -> Site {
        std::mem::replace(&mut self.state.borrow_mut().site, site)
    }

    /// `value`, seen as a number of this kind.
    pub fn num(&self, kind: Kind, value: Value) -> Num<'_> {
        Num::new(self, kind, value.0.into())
    }

    /// Adds any instruction.
    pub fn inst(&self, code: Code, kind: Kind, operands: &[Value]) -> Num<'_> {
        let args = std::array::from_fn(|i| operands.get(i).copied().unwrap_or(Value::NONE));
        self.num(kind, self.state.borrow_mut().add(code, kind.into(), args))
    }

    /// The value of a variable that nothing has written.
    pub fn unwritten(&self, kind: Kind) -> Num<'_> {
        self.inst(Code::Unwritten, kind, &[])
    }

    /// The lane's position in its batch, as a `uint`.
    pub fn lane(&self) -> Num<'_> {
        self.inst(Code::Lane, Kind::Uint, &[])
    }

    /// How many lanes a batch has, as a `uint`: a power of two from 8 to 64.
    pub fn lanes(&self) -> Num<'_> {
        self.inst(Code::Lanes, Kind::Uint, &[])
    }

    /// Returns to the caller, which resumes the batch later.
    pub fn barrier(&self) {
        self.inst(Code::Barrier, Kind::Uint, &[]);
    }

    /// Calls a [specialised](Formula::specialize) built-in function whose results' flat scalars have these kinds.
    pub fn call<'a>(&'a self, formula: Formula, args: &[Tensor<'a>], results: &[Kind]) -> Vec<Num<'a>> {
        let argument = |arg: &Tensor| Argument {
            kind: arg.kind(),
            columns: arg.columns(),
            parts: arg.iter().map(|&part| part.into()).collect(),
        };
        let state = &mut *self.state.borrow_mut();
        let values: Vec<Value> = results.iter().map(|&kind| state.merged(kind.into(), state.here())).collect();
        let nums = results.iter().zip(&values).map(|(&kind, &value)| self.num(kind, value)).collect();
        let args = args.iter().map(argument).collect();
        state.push(Stmt::Call(Box::new(Call { formula, args, results: values, site: state.site })));
        nums
    }

    /// Whether notes are kept.
    pub fn is_annotated(&self) -> bool {
        self.state.borrow().is_annotated
    }

    /// Adds a note, if they are kept.
    pub fn note(&self, what: Noted, values: &[Num]) {
        let state = &mut *self.state.borrow_mut();
        if state.is_annotated {
            let values = values.iter().map(|&value| (value.kind(), value.into())).collect();
            state.push(Stmt::Note(Box::new(Note { what, values, site: state.site })));
        }
    }
}

impl Deref for Builder {
    type Target = dyn Machine;

    fn deref(&self) -> &Self::Target {
        self
    }
}

impl From<Num<'_>> for Value {
    fn from(num: Num) -> Self {
        Value(num.handle() as u32)
    }
}

impl Machine for Builder {
    fn constant(&self, kind: Kind, bits: u64) -> u64 {
        self.state.borrow_mut().constant(kind.into(), bits).0.into()
    }

    fn apply(&self, op: Op, kind: Kind, args: [u64; 3]) -> u64 {
        self.state.borrow_mut().op(op, kind, &args.map(|handle| Value(handle as u32))[..op.arity()]).0.into()
    }

    fn known(&self, handle: u64) -> Option<u64> {
        self.state.borrow().function.known(Value(handle as u32))
    }
}

impl State {
    fn constant(&mut self, width: Width, bits: u64) -> Value {
        self.add(Code::Const(bits), width, [Value::NONE; 4])
    }

    fn op(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        let args = std::array::from_fn(|i| operands.get(i).copied().unwrap_or(Value::NONE));
        self.add(Code::Op(op, kind), op.result(kind).into(), args)
    }

    fn add(&mut self, mut code: Code, width: Width, mut args: [Value; 4]) -> Value {
        if let Some(simpler) = self.simplify(&mut code, width, &mut args) {
            return simpler;
        }
        let floats = matches!(code, Code::Const(_) | Code::Unwritten | Code::Undefined);
        let shared = floats || (self.mode == Mode::Optimize && self.is_reachable() && self.function.is_pure(code));
        if !shared {
            let value = self.define(code, width, args, self.here());
            self.push(Stmt::Inst(value));
            return value;
        }
        if let Some(&value) = self.equal.get(&(code, width, args))
            && self.is_available(value)
            && !(self.is_annotated && code == Code::Unwritten)
        {
            return value;
        }
        let home = if floats { Home::default() } else { self.outermost_home(&args) };
        let value = self.define(code, width, args, home);
        if !floats {
            self.open[home.depth as usize].block.stmts.push(Stmt::Inst(value));
        }
        self.equal.insert((code, width, args), value);
        value
    }

    fn define(&mut self, code: Code, width: Width, args: [Value; 4], home: Home) -> Value {
        self.possible.push(if self.mode == Mode::Optimize { self.bits_of(code, width, &args) } else { u32::MAX });
        self.function.insts.push(Inst { code, args, width, site: self.site });
        self.homes.push(home);
        Value(self.homes.len() as u32 - 1)
    }

    fn merged(&mut self, width: Width, home: Home) -> Value {
        self.define(Code::Merged, width, [Value::NONE; 4], home)
    }

    fn home_at(&self, depth: usize) -> Home {
        Home { depth: depth as u32, block: self.open[depth].id }
    }

    fn here(&self) -> Home {
        self.home_at(self.open.len() - 1)
    }

    /// The block before the outermost loop in which `args` do not change. Pure instructions cannot fail, so it does
    /// not matter if the loop would never have reached this one.
    fn outermost_home(&self, args: &[Value; 4]) -> Home {
        let deepest = args.iter().map(|arg| self.homes[arg.index()].depth).max().unwrap_or(0) as usize;
        self.loops.iter().find(|&&depth| depth > deepest).map_or(self.here(), |depth| self.home_at(depth - 1))
    }

    fn is_available(&self, value: Value) -> bool {
        let home = self.homes[value.index()];
        self.open.get(home.depth as usize).is_some_and(|open| open.id == home.block)
    }
}
