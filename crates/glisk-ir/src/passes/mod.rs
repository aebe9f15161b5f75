//! The passes. Each reads one function and writes the next through a [`Builder`](crate::Builder).

mod divergence;
mod legalize;
mod mask;
mod outline;
mod rewrite;
mod simplify;
mod sink;
mod trips;

pub use divergence::Divergence;
pub use mask::mask;
pub use outline::{Outline, Work};
pub use rewrite::{Copier, Pass};
pub use simplify::{expand, optimize};
