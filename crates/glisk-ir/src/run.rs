//! What every back end's way of running a function has in common.

use crate::Site;
use std::sync::atomic::AtomicU32;
use std::time::{Duration, Instant};

/// The most words of a buffer that a function can reach.
pub const MAX_WORDS: usize = 1 << 30;

/// A buffer that is given to a run.
#[derive(Clone, Copy, Debug)]
pub enum Binding<'a> {
    /// Words to read. A function that might write them sees an empty buffer.
    Read(&'a [u32]),
    /// Words to read and write.
    Write(&'a [AtomicU32]),
}

impl<'a> From<&'a [u32]> for Binding<'a> {
    fn from(words: &'a [u32]) -> Self {
        Binding::Read(words)
    }
}

impl<'a> From<&'a [AtomicU32]> for Binding<'a> {
    fn from(words: &'a [AtomicU32]) -> Self {
        Binding::Write(words)
    }
}

impl<'a> From<&'a mut [u32]> for Binding<'a> {
    fn from(words: &'a mut [u32]) -> Self {
        Binding::Write(AtomicU32::from_mut_slice(words))
    }
}

impl<'a> Binding<'a> {
    /// What a function sees at `slot`, given whether it only reads there.
    pub fn at(bindings: &[Binding<'a>], slot: u32, read_only: bool) -> Self {
        match bindings.get(slot as usize) {
            Some(Binding::Write(words)) => Binding::Write(&words[..words.len().min(MAX_WORDS)]),
            Some(Binding::Read(words)) if read_only => Binding::Read(&words[..words.len().min(MAX_WORDS)]),
            _ => Binding::Read(&[]),
        }
    }
}

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The function has ended. The next run with this frame starts it again.
    Done,
    /// It is at a barrier. The next run with this frame goes on from there.
    Barrier,
}

/// An invocation ran for too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a loop ran past the time limit")]
pub struct Timeout {
    /// The outermost loop that was still turning.
    pub span: glisk_syntax::Span,
}

/// Stops a batch of invocations that runs for too long, without reading the clock in one that does not.
///
/// Each turn of a shader's loop burns one unit of fuel, and each turn of a loop around the shader refills it.
#[derive(Clone, Debug, Default)]
pub struct Watchdog {
    started: Option<Instant>,
    /// Once time is up: the outermost loop seen since, with its depth, and when the search began.
    culprit: Option<(u32, Site, Instant)>,
}

impl Watchdog {
    /// How many turns pass between two looks at the clock.
    pub const FUEL: u32 = 4096;
    /// How long to watch every turn, since fuel mostly runs out in an inner loop that is not at fault.
    const SEARCH: Duration = Duration::from_millis(50);

    /// Called when fuel has run out in the loop at `site`, inside `depth` others. `refilled` says whether a new
    /// batch has begun since the last call. Gives more fuel, or the loop to blame.
    pub fn refuel(&mut self, site: Site, depth: u32, refilled: bool, limit: Duration) -> Result<u32, Site> {
        let now = Instant::now();
        if refilled {
            *self = Watchdog::default();
        }
        if now - *self.started.get_or_insert(now) < limit {
            return Ok(Self::FUEL);
        }
        let (outermost, blamed, since) = self.culprit.get_or_insert((depth, site, now));
        if depth < *outermost {
            (*outermost, *blamed) = (depth, site);
        }
        if *outermost == 0 || now - *since > Self::SEARCH { Err(*blamed) } else { Ok(1) }
    }
}
