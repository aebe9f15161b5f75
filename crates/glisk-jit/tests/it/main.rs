//! Every back end, against the others and against the definitions.

mod agreement;
#[cfg(unix)]
mod guard_pages;
mod harness;
mod limits;
mod memory;
mod primitives;
mod reference;
