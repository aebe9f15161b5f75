//! Any text as a `.shader_test` script, which is parsed and run.
#![no_main]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use glisk::{Device, DeviceOptions, Texture};
use libfuzzer_sys::Corpus;

/// A script may rightly ask for billions of invocations, so draws and dispatches are stopped after this long.
const PATIENCE: Duration = Duration::from_millis(100);

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    if text.lines().any(asks_for_a_large_picture) {
        return Corpus::Reject;
    }
    let mut device = Device::new(DeviceOptions { threads: 1, timeout: PATIENCE, ..Default::default() }).unwrap();
    let (interrupt, (running, ended)) = (Arc::new(AtomicBool::new(false)), channel::<()>());
    device.set_interrupt(interrupt.clone());
    std::thread::spawn(move || {
        interrupt.store(ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout), Relaxed)
    });
    _ = glisk::script::run("a.shader_test".as_ref(), text, &mut device, false);
    drop(running);
    Corpus::Keep
});

/// Pictures within the limits may take gigabytes, which is no fault. Those past the limits must be refused.
fn asks_for_a_large_picture(line: &str) -> bool {
    let is_large = |digits: &str| digits.parse().is_ok_and(|side| (257..=Texture::MAX_SIZE).contains(&side));
    ["SIZE", "texture", "fb"].iter().any(|command| line.trim_start().starts_with(command))
        && line.split(|c: char| !c.is_ascii_digit()).any(is_large)
}
