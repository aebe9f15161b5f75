//! The sanitizer, traces and mobile precision of glisk.
//!
//! [`Sanitizer`], [`Tracer`] and [`Watcher`] are [probes](glisk_ir::Probe): each adds code to the kernels that an
//! engine generates, and reads what that code leaves in a buffer. They run as native code in every stage, and change
//! no result.

mod invocation;
pub mod precision;
pub mod rules;
mod sanitize;
mod shader;
mod trace;
mod watch;
mod words;

pub use glisk_ir::Probe;
pub use invocation::Invocation;
pub use sanitize::{Finding, Sanitizer};
pub use shader::Call;
pub use trace::{Event, Run, Scope, Step, Trace, Tracer, Value};
pub use watch::Watcher;
