//! How many lanes a batch should have.

use super::Isa;
use glisk_ir::Function;

/// More registers a value hide more latency, but spill more, grow the code and make lanes wait for each other.
pub fn choose_lanes(_function: &Function, isa: Isa, max_lanes: u32) -> u32 {
    let parts = crate::tune("PARTS", 4);
    (parts * isa.lanes()).min(1 << max_lanes.clamp(isa.lanes(), 64).ilog2())
}
