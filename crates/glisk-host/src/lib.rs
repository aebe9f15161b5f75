//! Reads the structs of a host's source file, for [`glisk_reflect::verify`].
//!
//! Only the one file is read. Whatever depends on another file, a macro or the platform becomes
//! [`HostType::Unknown`](glisk_reflect::verify::HostType::Unknown), which matters only if a block needs it.

mod c;
mod libraries;
mod rust;

pub use crate::c::read_c;
pub use crate::rust::read_rust;

/// The deepest nest of types or constant expressions that is followed.
const DEEPEST: u32 = 64;

/// Integer arithmetic, as array sizes use it.
fn arithmetic(op: &str, a: u64, b: u64) -> Option<u64> {
    match op {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "<<" => a.checked_shl(b.try_into().ok()?),
        _ => None,
    }
}
