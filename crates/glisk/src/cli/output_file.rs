//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glisk::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::output::{Failure, unless_closed};

/// Writes the file at `path`, or standard output for `-`.
pub fn write_file(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Failure>) -> Result<()> {
    let attempt = || -> Result<(), Failure> {
        let (destination, mut draft) = begin(path)?;
        let mut writer = BufWriter::with_capacity(1 << 16, &draft);
        write(&mut writer)?;
        writer.into_inner().map_err(|error| error.into_error())?;
        draft.rewind()?;
        Ok(match destination {
            Destination::Stdout => unless_closed(copy(&mut draft, io::stdout())),
            Destination::Stream => unless_closed(copy(&mut draft, File::create(path)?)),
            Destination::File(real) => uninterrupted(|| replace(&real, &mut draft)),
        }?)
    };
    attempt().map_err(|error| Error::file(if path == "-" { Path::new("standard output") } else { path }, error))
}

/// Fails as [`write_file`] would at its start, so that a mistyped path is found before the long work.
pub fn check_writable(path: &Path) -> Result<()> {
    begin(path).map(drop).map_err(|error| Error::file(path, error))
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

enum Destination {
    Stdout,
    /// A device or a pipe, which renaming would replace.
    Stream,
    /// With links resolved, since renaming onto one would cut it.
    File(PathBuf),
}

/// Also gives a draft. It has no name, so however the process ends, it leaves nothing behind.
fn begin(path: &Path) -> Result<(Destination, File), Failure> {
    let destination = match path.metadata() {
        _ if path == "-" => Destination::Stdout,
        Ok(old) if old.is_dir() => return Err("it is a folder".into()),
        Ok(old) if !old.is_file() => Destination::Stream,
        // Renaming would replace it all the same, and version control marks files so that they are left alone.
        Ok(old) if old.permissions().readonly() => return Err("it is read-only".into()),
        Ok(_) => Destination::File(path.canonicalize()?),
        Err(_) => Destination::File(path.into()),
    };
    let folder = if let Destination::File(real) = &destination { folder_of(real) } else { std::env::temp_dir() };
    if !folder.is_dir() {
        return Err("its folder does not exist".into());
    }
    let draft = tempfile::tempfile_in(folder).map_err(|error| format!("cannot write in its folder: {}", error.kind()));
    Ok((destination, draft?))
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(Path::new("")).join(".")
}

fn copy(draft: &mut File, mut to: impl Write) -> io::Result<()> {
    io::copy(draft, &mut to)?;
    to.flush()
}

fn replace(path: &Path, draft: &mut File) -> io::Result<()> {
    let mut named = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    copy(draft, named.as_file_mut())?;
    if let Ok(old) = path.metadata() {
        named.as_file().set_permissions(old.permissions())?;
    }
    named.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Holds back Ctrl-C and `kill` until `action` is done.
fn uninterrupted(action: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    static FLAGS: LazyLock<Mutex<(Arc<AtomicBool>, Arc<AtomicUsize>)>> = LazyLock::new(|| {
        let (is_idle, received) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicUsize::new(0)));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, received.clone(), signal as usize)
                .and_then(|_| signal_hook::flag::register_conditional_default(signal, is_idle.clone()))
                .expect("these signals can be caught");
        }
        Mutex::new((is_idle, received))
    });
    let (is_idle, received) = &*FLAGS.lock().unwrap_or_else(PoisonError::into_inner);
    is_idle.store(false, SeqCst);
    let outcome = action();
    is_idle.store(true, SeqCst);
    match received.load(SeqCst) {
        0 => outcome,
        signal => signal_hook::low_level::emulate_default_handler(signal as i32),
    }
}
