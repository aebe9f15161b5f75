//! A compiled function, on whichever back end.

use crate::Backend;
#[cfg(target_arch = "x86_64")]
use crate::x86::{self, Isa, Native};
use glisk_ir::portable::{self, Interpreter};
use glisk_ir::{Binding, Function, Mode, Pause, Plan, Timeout, passes};
use smallvec::SmallVec;
use std::time::Duration;

/// How to compile. No choice changes what a function computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// What runs it.
    pub backend: Backend,
    /// The most lanes that a batch should have. It never has fewer than one register holds, nor more than 64.
    pub max_lanes: u32,
    /// Whether to optimise.
    pub optimize: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { backend: Backend::default(), max_lanes: 64, optimize: true }
    }
}

/// Why a function could not be compiled.
#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    /// The processor lacks the instructions.
    #[error("this processor cannot run the {0} back end")]
    Unavailable(Backend),
    /// The system gave no memory for the code.
    #[error("cannot map executable memory: {0}")]
    Memory(#[from] std::io::Error),
}

/// A function that is ready to run, on any number of threads at once.
pub struct Kernel {
    lanes: u32,
    code: Code,
}

enum Code {
    Portable(Interpreter),
    #[cfg(target_arch = "x86_64")]
    Native(Native),
}

/// The values and local arrays of one batch. It can be used for any number of runs of the kernel that made it.
pub struct Frame(State);

enum State {
    Portable(portable::State),
    #[cfg(target_arch = "x86_64")]
    Native(x86::State),
}

impl Kernel {
    /// Compiles `function`.
    ///
    /// # Errors
    /// If the back end cannot run here.
    pub fn compile(function: &Function, options: Options) -> Result<Self, CompileError> {
        if !options.backend.is_available() {
            return Err(CompileError::Unavailable(options.backend));
        }
        let (function, mode) = match options.optimize {
            true => (passes::optimize(function), Mode::Optimize),
            false => (passes::expand(function), Mode::Verbatim),
        };
        #[cfg(target_arch = "x86_64")]
        if options.backend != Backend::Portable {
            let isa = if options.backend == Backend::Avx2 { Isa::Avx2 } else { Isa::Avx512 };
            let lanes = x86::choose_lanes(&function, isa, options.max_lanes);
            return Ok(Kernel { lanes, code: Code::Native(Native::new(Plan::new(&function, lanes, mode), isa)?) });
        }
        let lanes = 1 << options.max_lanes.clamp(8, 64).ilog2();
        Ok(Kernel { lanes, code: Code::Portable(Interpreter::new(Plan::new(&function, lanes, mode))) })
    }

    /// How many lanes a batch has.
    pub fn lanes(&self) -> u32 {
        self.lanes
    }

    /// A frame for a batch that has not started.
    pub fn frame(&self) -> Frame {
        Frame(match &self.code {
            Code::Portable(code) => State::Portable(code.state()),
            #[cfg(target_arch = "x86_64")]
            Code::Native(code) => State::Native(code.state()),
        })
    }

    /// Runs the function until it ends or comes to a barrier. A slot that `bindings` lacks is an empty buffer.
    ///
    /// # Errors
    /// If one batch stays in the shader's loops for longer than `limit`. The next run then starts afresh.
    ///
    /// # Panics
    /// If another kernel made the frame, or if native code waits at a barrier and is given other buffers.
    pub fn run(&self, frame: &mut Frame, bindings: &[Binding], limit: Duration) -> Result<Pause, Timeout> {
        self.bind(frame, bindings).run(limit)
    }

    /// Runs a batch in each frame, each up to its next barrier in turn, until all have ended. `starting` hears the
    /// index of each frame just before its first run.
    ///
    /// # Errors
    /// As for [`Kernel::run`]. The frames are then of no more use.
    pub fn run_together(
        &self,
        frames: &mut [Frame],
        bindings: &[Binding],
        limit: Duration,
        mut starting: impl FnMut(usize),
    ) -> Result<(), Timeout> {
        let mut waiting: SmallVec<Batch, 32> = SmallVec::new();
        for (index, frame) in frames.iter_mut().enumerate() {
            starting(index);
            let mut batch = self.bind(frame, bindings);
            if batch.run(limit)? == Pause::Barrier {
                waiting.push(batch);
            }
        }
        let mut outcome = Ok(Pause::Done);
        while !waiting.is_empty() {
            waiting.retain_mut(|batch| {
                outcome = outcome.and_then(|_| batch.run(limit));
                outcome == Ok(Pause::Barrier)
            });
        }
        outcome.map(drop)
    }

    fn bind<'a>(&'a self, frame: &'a mut Frame, bindings: &'a [Binding<'a>]) -> Batch<'a> {
        match (&self.code, &mut frame.0) {
            (Code::Portable(code), State::Portable(state)) => Batch::Portable(code, state, bindings),
            #[cfg(target_arch = "x86_64")]
            (Code::Native(code), State::Native(state)) => Batch::Native(code.bind(state, bindings)),
            #[cfg(target_arch = "x86_64")]
            _ => panic!("the frame belongs to another kernel"),
        }
    }
}

/// A frame with its buffers.
enum Batch<'a> {
    Portable(&'a Interpreter, &'a mut portable::State, &'a [Binding<'a>]),
    #[cfg(target_arch = "x86_64")]
    Native(x86::Batch<'a>),
}

impl Batch<'_> {
    #[inline(always)]
    fn run(&mut self, limit: Duration) -> Result<Pause, Timeout> {
        match self {
            Batch::Portable(code, state, bindings) => code.run(state, bindings, limit),
            #[cfg(target_arch = "x86_64")]
            Batch::Native(batch) => batch.run(limit),
        }
    }
}
