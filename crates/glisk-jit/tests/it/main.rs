//! Every back end, against the others and against the definitions.

mod agreement;
mod harness;
mod limits;
mod memory;
mod primitives;
mod reference;
