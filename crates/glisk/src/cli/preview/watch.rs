//! Noticing that a file has been saved. A scene has few files, so looking at them is cheap, and unlike the system's
//! notifications it also works on network drives and with editors that replace a file to save it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(8);
/// After this long a waiting page is answered anyway, in case it has gone.
const PATIENCE: Duration = Duration::from_secs(20);

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch {
    state: Mutex<State>,
    /// Set at each change, to stop the drawing of a frame that is out of date.
    pub interrupt: Arc<AtomicBool>,
}

#[derive(Default)]
struct State {
    stamps: BTreeMap<PathBuf, Stamp>,
    revision: u64,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Watches these files from now on. A save since the last look still counts.
    pub fn follow(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut state = self.state();
        let with_stamp =
            |path: PathBuf| (path.clone(), state.stamps.get(&path).copied().unwrap_or_else(|| stamp(&path)));
        state.stamps = paths.into_iter().map(with_stamp).collect();
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.state().stamps.keys().cloned().collect()
    }

    /// A number that grows whenever a file changes.
    pub fn revision(&self) -> u64 {
        let mut state = self.state();
        let mut changed = false;
        for (path, old) in &mut state.stamps {
            changed |= std::mem::replace(old, stamp(path)) != *old;
        }
        if changed {
            state.revision += 1;
            self.interrupt.store(true, Relaxed);
        }
        state.revision
    }

    /// Waits a while for a revision other than `known`.
    pub fn wait(&self, known: Option<u64>) -> u64 {
        let started = Instant::now();
        loop {
            let revision = self.revision();
            if Some(revision) != known || started.elapsed() > PATIENCE {
                return revision;
            }
            std::thread::sleep(INTERVAL);
        }
    }
}
