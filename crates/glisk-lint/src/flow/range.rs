//! Interval arithmetic that remembers which bounds have evidence behind them.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// One end of a [`Range`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub at: f32,
    /// Whether the code itself takes values there, as `sin` takes -1. Nothing says that a uniform or a parameter
    /// comes near its bounds, so rules warn only of bounds that are reached.
    pub reached: bool,
}

/// The values that one scalar can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: Bound,
    pub high: Bound,
}

impl Bound {
    fn new(at: f32, reached: bool) -> Bound {
        Bound { at, reached: reached && at.is_finite() }
    }

    fn least(self, other: Bound) -> Bound {
        if self.at < other.at || self.at == other.at && self.reached { self } else { other }
    }

    fn greatest(self, other: Bound) -> Bound {
        if self.at > other.at || self.at == other.at && self.reached { self } else { other }
    }

    fn times(self, other: Bound) -> Bound {
        let at = if self.at == 0.0 || other.at == 0.0 { 0.0 } else { self.at * other.at };
        Bound::new(at, self.reached && other.reached)
    }
}

impl Range {
    pub const ANY: Range = Range::within(f32::NEG_INFINITY, f32::INFINITY);
    pub const NOT_NEGATIVE: Range = Range::within(0.0, f32::INFINITY);

    /// Somewhere between the bounds.
    pub const fn within(low: f32, high: f32) -> Range {
        Range { low: Bound { at: low, reached: false }, high: Bound { at: high, reached: false } }
    }

    /// All the way from one bound to the other.
    pub fn spanning(low: f32, high: f32) -> Range {
        Range::new(Bound::new(low, true), Bound::new(high, true))
    }

    fn new(low: Bound, high: Bound) -> Range {
        if low.at <= high.at { Range { low, high } } else { Range::ANY }
    }

    /// The one value, if there is only one.
    pub fn constant(self) -> Option<f32> {
        (self.low.at == self.high.at).then_some(self.low.at)
    }

    pub fn is_within(self, low: f32, high: f32) -> bool {
        low <= self.low.at && self.high.at <= high
    }

    /// Whether there is evidence of a value below `limit`.
    pub fn goes_below(self, limit: f32) -> bool {
        self.low.at < limit && self.low.reached || self.high.at < limit
    }

    /// Whether there is evidence of a value above `limit`.
    pub fn goes_above(self, limit: f32) -> bool {
        (-self).goes_below(-limit)
    }

    /// The same bounds, without their evidence.
    pub fn blurred(self) -> Range {
        Range::within(self.low.at, self.high.at)
    }

    pub fn join(self, other: Range) -> Range {
        Range { low: self.low.least(other.low), high: self.high.greatest(other.high) }
    }

    /// What is left once the value is known not to exceed `limit`.
    pub fn at_most(self, limit: f32) -> Range {
        Range::new(self.low, self.high.least(Bound::new(limit, false)))
    }

    pub fn at_least(self, limit: f32) -> Range {
        -(-self).at_most(-limit)
    }

    pub fn min(self, other: Range) -> Range {
        let high = self.high.least(other.high);
        let both = self.high.reached && other.high.reached;
        Range::new(self.low.least(other.low), Bound::new(high.at, both))
    }

    pub fn max(self, other: Range) -> Range {
        -(-self).min(-other)
    }

    pub fn abs(self) -> Range {
        match self {
            _ if self.low.at >= 0.0 => self,
            _ if self.high.at <= 0.0 => -self,
            _ => Range::new(Bound::new(0.0, self.low.reached && self.high.reached), self.high.greatest((-self).high)),
        }
    }

    /// The image under a function that never decreases.
    pub fn rising(self, function: fn(f32) -> f32) -> Range {
        let apply = |bound: Bound| Bound::new(function(bound.at), bound.reached);
        Range::new(apply(self.low), apply(self.high))
    }
}

impl Neg for Range {
    type Output = Range;
    fn neg(self) -> Range {
        Range { low: Bound { at: -self.high.at, ..self.high }, high: Bound { at: -self.low.at, ..self.low } }
    }
}

impl Add for Range {
    type Output = Range;
    fn add(self, other: Range) -> Range {
        // Two values that vary are often related, so their extremes need not meet.
        let independent = self.constant().is_some() || other.constant().is_some();
        let sum = |a: Bound, b: Bound| Bound::new(a.at + b.at, a.reached && b.reached && independent);
        Range::new(sum(self.low, other.low), sum(self.high, other.high))
    }
}

impl Sub for Range {
    type Output = Range;
    fn sub(self, other: Range) -> Range {
        self + -other
    }
}

impl Mul for Range {
    type Output = Range;
    fn mul(self, other: Range) -> Range {
        let (a, b) = (self.low.times(other.low), self.low.times(other.high));
        let (c, d) = (self.high.times(other.low), self.high.times(other.high));
        let product = Range::new(a.least(b).least(c.least(d)), a.greatest(b).greatest(c.greatest(d)));
        if self.constant().is_some() || other.constant().is_some() { product } else { product.blurred() }
    }
}

impl Div for Range {
    type Output = Range;
    fn div(self, other: Range) -> Range {
        match other.constant() {
            Some(divisor) if divisor > 0.0 => {
                let divide = |bound: Bound| Bound::new(bound.at / divisor, bound.reached);
                Range::new(divide(self.low), divide(self.high))
            }
            _ if other.low.at >= 0.0 => {
                self.blurred() * Range::within(other.high.at.recip(), other.low.at.abs().recip())
            }
            _ => Range::ANY,
        }
    }
}
