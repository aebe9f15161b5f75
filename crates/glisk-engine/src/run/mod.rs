//! Running kernels: what each call of a [`Device`] does, and what they share.

mod dispatch;
mod draw;
mod fullscreen;
mod resources;

pub use draw::Scratch;

use std::borrow::Cow;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use glisk_ir::{Binding, Instrumented};
use glisk_jit::{Frame, Kernel};
use glisk_sema::LinkedStage;
use glisk_syntax::Stage;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::codegen::slots::{self, cursor};
use crate::codegen::texture::OpaqueKey;
use crate::codegen::{self, Variant};
use crate::{Device, Error, Program, Result, Texture};

/// Work is cut into about this many jobs for each thread, so that uneven work evens out.
const JOBS_PER_THREAD: u32 = 32;

/// A kernel, with what it needs besides a pass's resources.
struct Compiled {
    kernel: Kernel,
    /// The opaque uniforms that it uses.
    opaques: Vec<usize>,
    probe_words: Arc<Box<[AtomicU32]>>,
    /// Held while it runs, if only one thread at a time may run it.
    turn: Option<Mutex<()>>,
    /// The one pixel that a probe leaves it to shade.
    only_pixel: Option<[u32; 2]>,
}

/// Everything that is compiled into a kernel.
type Key = ((glisk_jit::Backend, bool), Variant, Vec<OpaqueKey>);

/// The kernels of one program.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<Key, Arc<Compiled>>>);

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Cache")
    }
}

/// One draw or dispatch, with its resources found.
pub struct Pass<'a> {
    device: &'a Device,
    pub program: &'a Program,
    uniforms: Cow<'a, [u32]>,
    constants: Vec<u32>,
    /// What is at each of the [`slots`] for the whole pass.
    buffers: Vec<Binding<'a>>,
    opaques: Vec<OpaqueKey>,
    /// Why each opaque uniform that is unbound is so.
    problems: Vec<(usize, String)>,
    /// The levels that shaders may write.
    images: Vec<(&'a Texture, u32)>,
}

impl<'a> Pass<'a> {
    pub fn stage(&self, stage: Stage) -> Option<&'a LinkedStage> {
        self.program.linked().stage(stage)
    }

    fn require(&self, stage: Stage) -> Result<&'a LinkedStage> {
        self.stage(stage).ok_or_else(|| Error::Invalid(format!("the program has no {stage} shader")))
    }

    fn set_constants(&mut self, first: u32, words: impl IntoIterator<Item = u32>) {
        self.constants[first as usize..].iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
    }

    /// Finds or makes a kernel, and checks that what it uses is bound.
    pub fn kernel(&self, variant: Variant) -> Result<StageKernel<'_>> {
        let cache = || self.program.kernels.1.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = ((self.device.backend, self.device.optimize), variant, self.opaques.clone());
        let cached = cache().get(&key).cloned();
        let compiled = match cached {
            Some(compiled) => compiled,
            None => {
                let compiled = Arc::new(self.compile(&key.1)?);
                cache().entry(key).or_insert(compiled).clone()
            }
        };
        match self.problems.iter().find(|(opaque, _)| compiled.opaques.contains(opaque)) {
            Some((_, problem)) => Err(Error::Binding(problem.clone())),
            None => Ok(StageKernel { pass: self, compiled }),
        }
    }

    fn compile(&self, variant: &Variant) -> Result<Compiled> {
        let instruments = self.program.instruments();
        let codegen::Generated { function, max_lanes, opaques } =
            codegen::generate(&self.program.shared, variant, &self.opaques, instruments)?;
        let probed = match instruments.probe.as_ref().zip(self.stage(variant.stage())) {
            Some((probe, linked)) => probe.instrument(&function, &linked.module, slots::PROBE),
            None => Instrumented::untouched(function),
        };
        let max_lanes = max_lanes.min(probed.max_lanes);
        // One batch is interpreted sooner than its code is generated.
        let only_pixel =
            probed.only_pixel.filter(|_| matches!(variant, Variant::Fragment(key) if key.packing.is_none()));
        let backend = if only_pixel.is_some() { glisk_jit::Backend::Portable } else { self.device.backend };
        let options = glisk_jit::Options { backend, max_lanes, optimize: self.device.optimize };
        let kernel = Kernel::compile(&probed.function, options).map_err(|error| Error::Limit(error.to_string()))?;
        let turn = probed.is_exclusive.then(Mutex::default);
        Ok(Compiled { kernel, opaques, probe_words: probed.words, turn, only_pixel })
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.images.iter().for_each(|(texture, level)| texture.repeat_edges(*level));
    }
}

/// A kernel with the resources of a pass.
pub struct StageKernel<'a> {
    pass: &'a Pass<'a>,
    compiled: Arc<Compiled>,
}

impl StageKernel<'_> {
    pub fn lanes(&self) -> u32 {
        self.compiled.kernel.lanes()
    }

    /// What one thread needs to run it.
    pub fn runner(&self) -> Runner<'_> {
        Runner { compiled: &self.compiled, pass: self.pass, frames: Vec::new(), cursor: Default::default() }
    }
}

/// A kernel with one thread's frames.
pub struct Runner<'a> {
    compiled: &'a Compiled,
    pass: &'a Pass<'a>,
    frames: Vec<Frame>,
    cursor: [AtomicU32; cursor::LEN],
}

impl Runner<'_> {
    /// Runs a kernel that has its own loop over batches. `buffers` are the slots that differ from run to run.
    pub fn run(&mut self, buffers: &[(u32, Binding)]) -> Result<()> {
        self.run_together(1, buffers)
    }

    /// Runs a batch at a time, each up to its next barrier, until all the invocations have ended.
    pub fn run_together(&mut self, invocations: u32, buffers: &[(u32, Binding)]) -> Result<()> {
        let Self { compiled: Compiled { kernel, probe_words, turn, .. }, pass, frames, cursor } = self;
        let _turn = turn.as_ref().map(Mutex::lock);
        let mut bindings: SmallVec<Binding, 32> = pass.buffers.iter().copied().collect();
        let fixed =
            [(slots::UNIFORMS, Binding::Read(&pass.uniforms)), (slots::CONSTANTS, Binding::Read(&pass.constants))];
        for &(slot, buffer) in fixed
            .iter()
            .chain(buffers)
            .chain(&[(slots::CURSOR, Binding::Write(cursor)), (slots::PROBE, Binding::Write(probe_words))])
        {
            bindings[slot as usize] = buffer;
        }
        let batches = invocations.div_ceil(kernel.lanes()) as usize;
        frames.resize_with(frames.len().max(batches), || kernel.frame());
        let start = |batch: usize| cursor[cursor::FIRST as usize].store(batch as u32 * kernel.lanes(), Relaxed);
        let result = kernel.run_together(&mut frames[..batches], &bindings, pass.device.timeout, start);
        result.map_err(|timeout| Error::Timeout { span: timeout.span })
    }

    fn set_cursor(&mut self, first: u32, words: &[u32]) {
        self.cursor[first as usize..].iter_mut().zip(words).for_each(|(slot, &word)| *slot.get_mut() = word);
    }
}
