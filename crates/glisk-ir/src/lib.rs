//! The intermediate form of glisk, its optimiser and the portable back end.
//!
//! A [`Builder`] writes a [`Function`] for one lane, and [`lower`] adds a shader to it. The [`passes`] optimise that,
//! and a [`Plan`] lays it out for a whole batch of lanes, which a back end runs.

mod builder;
mod function;
mod lifetimes;
mod lower;
mod note;
pub mod passes;
mod plan;
pub mod portable;
mod run;
mod text;

pub use builder::{Builder, Exit, Mode, Var};
pub use function::*;
pub use lifetimes::Lifetimes;
pub use lower::{
    Home, Host, LowerError, MAX_DEPTH, MAX_LOCAL_WORDS, MAX_VALUES, OpaqueOp, TextureArgs, check_support, flat_layout,
    lower, needs_neighbours,
};
pub use note::{Instrumented, Note, Noted, Probe, Purpose, Touch};
pub use passes::{Copier, Pass};
pub use plan::{Fuel, Moves, Plan, Step};
pub use run::{Binding, MAX_WORDS, Pause, Timeout, Watchdog};

/// Runs one level of a recursion over a tree. Trees of the greatest depth need more stack than threads have.
fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}
