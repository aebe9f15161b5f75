//! The IR as text, for tests and for reading what the passes do.
//!
//! ```text
//! m0 = bound 0 private
//! v0:word = lane
//! v1:bool = lt.uint v0 4
//! v2:word = if l0 v1 {
//!     jump l0 1.5
//! } else {
//!     jump l0 0
//! }
//! store.lane m0 v0 true v2
//! ```
//!
//! A line is what it defines, `=`, and words. Constants stand where they are used; a double ends in `d`.

mod parse;
mod print;

use crate::{Code, Shape};

/// The name of an instruction, without its memory or its pattern.
fn mnemonic(code: Code) -> String {
    let name = match code {
        Code::Op(glisk_ops::Op::Convert(to), from) => format!("to{to:?}.{from:?}"),
        Code::Op(op, kind) => format!("{op:?}.{kind:?}"),
        Code::Swizzle([a, b, c, d]) => format!("swizzle.{a}{b}{c}{d}"),
        Code::Length(_) => "length".into(),
        Code::Load(_, shape) => format!("load.{shape:?}"),
        Code::Store(_, shape) => format!("store.{shape:?}"),
        Code::Atomic(_, op, kind) => format!("atomic{op:?}.{kind:?}"),
        _ => format!("{code:?}"),
    };
    name.to_lowercase()
}

const SHAPES: [Shape; 3] = [Shape::Lane, Shape::Quad, Shape::Run];
