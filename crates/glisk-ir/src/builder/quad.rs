//! Operations across the four lanes of a quad. Nothing wider is offered, so nothing reveals the lane count.

use super::Builder;
use crate::Code;
use glisk_ops::{Kind, Num};
use glisk_sema::{Axis, Granularity, Vote};

impl Builder {
    /// `value` as the lane at `pattern[position in the quad]` has it. That lane must be active.
    pub fn swizzle<'a>(&'a self, value: Num<'a>, pattern: [u8; 4]) -> Num<'a> {
        match value.kind() {
            Kind::Bool => self.swizzle(value.to(Kind::Uint), pattern).ne(0),
            kind if kind.is_wide() => self.swizzle(value.low(), pattern).join(self.swizzle(value.high(), pattern)),
            kind => self.inst(Code::Swizzle(pattern), kind, &[value.into()]),
        }
    }

    /// Whether the lane at `pattern[position in the quad]` is active.
    fn is_active(&self, pattern: [u8; 4]) -> Num<'_> {
        self.swizzle(self.inst(Code::Active, Kind::Bool, &[]), pattern)
    }

    /// `dFdx`, `dFdy` or `fwidth`. A difference with an inactive lane is 0.
    pub fn derivative<'a>(&'a self, value: Num<'a>, axis: Axis, granularity: Granularity) -> Num<'a> {
        let (from, to) = match (axis, granularity) {
            (Axis::Width, _) => {
                let [x, y] = [Axis::X, Axis::Y].map(|axis| self.derivative(value, axis, granularity).abs());
                return x + y;
            }
            (Axis::X, Granularity::Coarse) => ([0; 4], [1; 4]),
            (Axis::Y, Granularity::Coarse) => ([0; 4], [2; 4]),
            (Axis::X, _) => ([0, 0, 2, 2], [1, 1, 3, 3]),
            (Axis::Y, _) => ([0, 1, 0, 1], [2, 3, 2, 3]),
        };
        (self.is_active(from) & self.is_active(to)).select(self.swizzle(value, to) - self.swizzle(value, from), 0)
    }

    /// The outcome of a vote among the quad's active lanes.
    pub fn vote<'a>(&'a self, vote: Vote, opinion: Num<'a>) -> Num<'a> {
        let any = |opinion: Num<'a>| {
            let own = self.inst(Code::Active, Kind::Bool, &[]) & opinion;
            let row = own | self.swizzle(own, [1, 0, 3, 2]);
            row | self.swizzle(row, [2, 3, 0, 1])
        };
        match vote {
            Vote::Any => any(opinion),
            Vote::All => !any(!opinion),
            Vote::AllEqual => !(any(opinion) & any(!opinion)),
        }
    }
}
