//! The progress bar.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use glisk::Device;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A bar that appears on a terminal once the work has taken a while, and goes when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    const PARTS: u64 = 1000;
    const PATIENCE: Duration = Duration::from_millis(500);

    /// A bar for this many steps, each a frame or a dispatch.
    pub fn new(steps: u64) -> Progress {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed:>4}");
        let bar = ProgressBar::with_draw_target(Some(steps * Self::PARTS), ProgressDrawTarget::stderr());
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Progress { bar, started: Instant::now() }
    }

    /// Shows what the device does next as the step with this index.
    pub fn follow(&self, device: &mut Device, step: u64) {
        let (bar, started) = (self.bar.clone(), self.started);
        let show = move |done: u64, total: u64| {
            if started.elapsed() > Self::PATIENCE {
                bar.set_position(bar.position().max(step * Self::PARTS + done * Self::PARTS / total.max(1)));
            }
        };
        if std::io::stderr().is_terminal() {
            device.set_progress(Some(Box::new(show)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
