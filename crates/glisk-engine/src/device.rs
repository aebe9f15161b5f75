//! Where shaders run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::run::Scratch;
use crate::{Error, Result};

/// What carries out a shader's instructions. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Backend {
    /// The fastest that this processor has.
    #[default]
    Auto,
    /// Native code for AVX-512.
    Avx512,
    /// Native code for AVX2 with FMA.
    Avx2,
    /// An interpreter, for any processor.
    Portable,
}

/// How a [`Device`] runs shaders.
#[derive(Clone, Copy, Debug)]
pub struct DeviceOptions {
    /// What carries out their instructions.
    pub backend: Backend,
    /// How many threads to use, the caller's included. 0 means one for each core.
    pub threads: usize,
    /// How long one invocation may run.
    pub timeout: Duration,
    /// Whether to optimise the code, which changes no result. Tests turn it off to check that.
    pub optimize: bool,
}

impl Default for DeviceOptions {
    fn default() -> Self {
        Self { backend: Backend::Auto, threads: 0, timeout: Duration::from_secs(10), optimize: true }
    }
}

/// Hears how many parts of a draw or dispatch are done, and how many there are. It is called on any thread.
pub type Progress = Box<dyn Fn(u64, u64) + Send + Sync>;

/// Threads and scratch memory for running shaders. Every call finishes its work before it returns.
pub struct Device {
    pub(crate) backend: glisk_jit::Backend,
    pub(crate) optimize: bool,
    pub(crate) timeout: Duration,
    pub(crate) threads: usize,
    /// The threads besides the caller's, if the system gave any.
    helpers: OnceLock<Option<rayon::ThreadPool>>,
    progress: Option<Progress>,
    interrupt: Arc<AtomicBool>,
    pub(crate) scratch: Scratch,
}

impl Device {
    /// More threads than this are taken for a mistake.
    pub const MAX_THREADS: usize = 1024;

    /// Fails if this processor lacks the back end. Threads start when they are first needed.
    pub fn new(options: DeviceOptions) -> Result<Self> {
        let backend = match options.backend {
            Backend::Auto => glisk_jit::Backend::default(),
            Backend::Avx512 => glisk_jit::Backend::Avx512,
            Backend::Avx2 => glisk_jit::Backend::Avx2,
            Backend::Portable => glisk_jit::Backend::Portable,
        };
        if !backend.is_available() {
            return Err(Error::Invalid(glisk_jit::CompileError::Unavailable(backend).to_string()));
        }
        let threads = match options.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads @ ..=Self::MAX_THREADS => threads,
            threads => {
                return Err(Error::Limit(format!("{threads} threads are too many; the most is {}", Self::MAX_THREADS)));
            }
        };
        Ok(Self {
            backend,
            optimize: options.optimize,
            timeout: options.timeout,
            threads,
            helpers: OnceLock::new(),
            progress: None,
            interrupt: Arc::default(),
            scratch: Scratch::default(),
        })
    }

    /// How many threads it uses, the caller's included.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Sets or removes what hears of progress.
    pub fn set_progress(&mut self, progress: Option<Progress>) {
        self.progress = progress;
    }

    /// While `flag` is set, draws and dispatches stop early with an error. Any thread may set it.
    pub fn set_interrupt(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = flag;
    }

    pub(crate) fn report(&self, done: u64, total: u64) {
        if let Some(progress) = &self.progress {
            progress(done, total);
        }
    }

    /// Does the jobs on all threads, each of which first makes a state of its own. The first error stops the rest.
    pub(crate) fn for_each<J, S>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        new_state: impl Fn() -> S + Sync,
        run: impl Fn(&mut S, J) -> Result<()> + Sync,
    ) -> Result<()> {
        let helpers = self.threads.min(jobs.size_hint().1.unwrap_or(usize::MAX)).saturating_sub(1);
        let queue = Mutex::new(Ok(jobs));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut().ok()?.next();
        let work = || {
            let mut state = None;
            while let Some(job) = next() {
                if self.interrupt.load(Relaxed) {
                    *lock() = Err(Error::Interrupted);
                } else if let Err(error) = run(state.get_or_insert_with(&new_state), job) {
                    *lock() = Err(error);
                }
            }
        };
        let start_pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
        match (helpers > 0).then(|| self.helpers.get_or_init(start_pool)) {
            Some(Some(pool)) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            _ => work(),
        }
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
    }
}
