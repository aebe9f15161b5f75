//! Executable code, and running it.
#![expect(unsafe_code, reason = "calling generated code")]

use super::Isa;
use super::emit::{Stop, emit};
use super::frame::{self, Descriptor};
use super::machine::Line;
use super::select::select;
use glisk_ir::{Binding, Function, Pause, Plan, Storage, Timeout, Watchdog};
use memmap2::{Mmap, MmapMut};
use std::sync::Arc;
use std::time::Duration;

/// Generated code with its constants.
pub struct Native {
    code: Mmap,
    /// Frames share it, which shows whose they are.
    pool: Arc<[Line]>,
    function: Function,
    /// Each memory in use, with where in the frame it is if it is local.
    memories: Vec<(Descriptor, Storage, u32)>,
    stops: Vec<Stop>,
    restoring_entry: u32,
    start: u32,
    frame_size: u32,
    lanes: u32,
    enter: Enter,
}

/// The state of one batch.
pub struct State {
    /// The frame. It holds pointers to itself, so it never grows.
    lines: Vec<Line>,
    pool: Arc<[Line]>,
    resume: Option<u32>,
    watchdog: Watchdog,
}

/// A batch whose frame describes buffers that it borrows.
pub struct Batch<'a> {
    native: &'a Native,
    state: &'a mut State,
}

impl Batch<'_> {
    /// Runs until it ends or comes to a barrier.
    #[inline(always)]
    pub fn run(&mut self, limit: Duration) -> Result<Pause, Timeout> {
        self.native.run(self.state, limit)
    }
}

/// A call of generated code: the address to enter at, the frame, the pool and the address to go on at.
type Enter = unsafe fn(*const u8, *mut u8, *const u8, *const u8) -> u32;

impl Native {
    /// Generates code. Its pages are never writable and executable at once.
    pub fn new(plan: Plan, isa: Isa) -> std::io::Result<Self> {
        let machine = select(&plan, isa);
        let mut end = frame::DESCRIPTORS + machine.memories.len() as u32 * Descriptor::SIZE;
        let mut memories = Vec::new();
        for (&memory, index) in machine.memories.iter().zip(0..) {
            let storage = plan.function[memory].clone();
            let bytes =
                if let Storage::Local(words) = storage { 4 * u64::from(words) * u64::from(plan.lanes) } else { 0 };
            memories.push((Descriptor(frame::DESCRIPTORS + index * Descriptor::SIZE), storage, end));
            let grown = u32::try_from(u64::from(end) + bytes.next_multiple_of(64)).ok().filter(|&end| end < 1 << 30);
            end = grown.ok_or(std::io::ErrorKind::OutOfMemory)?;
        }
        let (emitted, machine) = emit(machine, isa, end);
        let mut code = MmapMut::map_anon(emitted.bytes.len())?;
        code.copy_from_slice(&emitted.bytes);
        let line = |words: &[u32]| Line(std::array::from_fn(|i| words.get(i).copied().unwrap_or(0)));
        Ok(Native {
            code: code.make_exec()?,
            pool: machine.pool.chunks(16).map(line).collect(),
            function: plan.function,
            memories,
            stops: emitted.stops,
            restoring_entry: emitted.restoring_entry,
            start: emitted.start,
            frame_size: emitted.frame_size,
            lanes: plan.lanes,
            enter: way_to_enter(isa),
        })
    }

    /// The state of a batch that has not started.
    pub fn state(&self) -> State {
        let lines = vec![Line::default(); self.frame_size.div_ceil(64) as usize];
        let mut state = State { lines, pool: self.pool.clone(), resume: None, watchdog: Watchdog::default() };
        let base = state.lines.as_mut_ptr().expose_provenance();
        state.set_wide(frame::ZEROS_POINTER, base + frame::ZEROS as usize);
        state.set_wide(frame::SINK_POINTER, base + frame::SINK as usize);
        for (descriptor, storage, offset) in &self.memories {
            match storage {
                Storage::Table(words) => state.describe(*descriptor, words.as_ptr().expose_provenance(), words.len()),
                Storage::Local(words) => {
                    state.describe(*descriptor, base + *offset as usize, (words * self.lanes) as usize)
                }
                Storage::Bound(..) => {}
            }
        }
        state
    }

    /// Makes a batch ready to run on `bindings`.
    pub fn bind<'a>(&'a self, state: &'a mut State, bindings: &[Binding<'a>]) -> Batch<'a> {
        assert!(Arc::ptr_eq(&state.pool, &self.pool), "the frame belongs to another kernel");
        for (descriptor, storage, _) in &self.memories {
            if let Storage::Bound(slot, _) = storage {
                let (address, length) = match Binding::at(bindings, *slot, storage.is_read_only()) {
                    Binding::Read(words) => (words.as_ptr().expose_provenance(), words.len()),
                    Binding::Write(words) => (words.as_ptr().expose_provenance(), words.len()),
                };
                // Its frame may hold addresses that were checked before the barrier.
                let is_safe = state.resume.is_none() || state.describes(*descriptor, address, length);
                assert!(is_safe, "a batch that waits at a barrier must go on with the same buffers");
                state.describe(*descriptor, address, length);
            }
        }
        Batch { native: self, state }
    }

    #[inline(always)]
    fn run(&self, state: &mut State, limit: Duration) -> Result<Pause, Timeout> {
        let (mut entry, mut next) = (0, state.resume.take().unwrap_or(self.start));
        if next == self.start {
            *state.word(frame::FUEL) = Watchdog::FUEL;
            *state.word(frame::REFILLED) = 1;
        }
        loop {
            let [entry_at, next_at] = [entry, next].map(|offset| self.code[offset as usize..].as_ptr());
            // SAFETY: The frame was made for this code, and both offsets are its own. The code touches only the frame,
            // the pool and what the descriptors describe: the frame, this kernel's tables, and the bindings, which
            // the batch borrows and which are atomic if it writes them.
            let stop =
                unsafe { (self.enter)(entry_at, state.lines.as_mut_ptr().cast(), self.pool.as_ptr().cast(), next_at) };
            match self.stops[stop as usize] {
                Stop::Done => return Ok(Pause::Done),
                Stop::Barrier(after) => {
                    state.resume = Some(after);
                    return Ok(Pause::Barrier);
                }
                Stop::OutOfFuel(after, site, depth) => {
                    let refilled = std::mem::take(state.word(frame::REFILLED)) != 0;
                    let fuel = state.watchdog.refuel(site, depth, refilled, limit);
                    *state.word(frame::FUEL) = fuel.map_err(|site| Timeout { span: self.function[site].span })?;
                    (entry, next) = (self.restoring_entry, after);
                }
            }
        }
    }
}

fn way_to_enter(isa: Isa) -> Enter {
    match isa {
        #[cfg(feature = "emulator")]
        Isa::Avx512 if !crate::Backend::Avx512.is_native() || std::env::var_os("GLISK_EMULATE").is_some() => {
            super::emulator::call
        }
        _ => call,
    }
}

/// # Safety
/// The arguments are as [`Native::run`] makes them.
unsafe fn call(entry: *const u8, frame: *mut u8, pool: *const u8, next: *const u8) -> u32 {
    // SAFETY: The code takes these arguments by this convention, and leaves every callee-saved register alone.
    unsafe {
        let entry: extern "sysv64" fn(*mut u8, *const u8, *const u8) -> u32 = std::mem::transmute(entry);
        entry(frame, pool, next)
    }
}

impl State {
    fn word(&mut self, offset: u32) -> &mut u32 {
        &mut self.lines[offset as usize / 64].0[offset as usize % 64 / 4]
    }

    fn set_wide(&mut self, offset: u32, value: usize) {
        *self.word(offset) = value as u32;
        *self.word(offset + 4) = (value >> 32) as u32;
    }

    fn describes(&mut self, descriptor: Descriptor, address: usize, words: usize) -> bool {
        let found = [descriptor.pointer(), descriptor.pointer() + 4, descriptor.length()].map(|at| *self.word(at));
        found == [address as u32, (address >> 32) as u32, words.min(glisk_ir::MAX_WORDS) as u32]
    }

    fn describe(&mut self, descriptor: Descriptor, address: usize, words: usize) {
        let words = words.min(glisk_ir::MAX_WORDS);
        self.set_wide(descriptor.pointer(), address);
        if *self.word(descriptor.length()) == words as u32 {
            return;
        }
        self.set_wide(descriptor.length(), words);
        self.lines[descriptor.limit(false) as usize / 64] = Line([words as u32; 16]);
        self.lines[descriptor.limit(true) as usize / 64] = Line([words.saturating_sub(1) as u32; 16]);
    }
}
