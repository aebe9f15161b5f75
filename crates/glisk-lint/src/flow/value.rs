//! What is known of one value.

use std::ops::{BitOr, BitOrAssign};

use glisk_sema::{Constant, ExprId};

use super::Range;

/// What a value or a branch depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs(u32);

impl Inputs {
    pub const NONE: Inputs = Inputs(0);
    pub const UNIFORM: Inputs = Inputs(1);
    /// Something that differs between neighbouring invocations.
    pub const VARYING: Inputs = Inputs(2);
    /// Something that is not followed, such as memory or a global.
    pub const UNKNOWN: Inputs = Inputs(4);
    const FIRST_PARAMETER: usize = 3;

    /// A parameter of the function that the value is in.
    pub fn parameter(index: usize) -> Inputs {
        1u32.checked_shl((index + Self::FIRST_PARAMETER) as u32).map_or(Inputs::UNKNOWN, Inputs)
    }

    pub fn has(self, other: Inputs) -> bool {
        self.0 & other.0 != 0
    }

    /// Puts what each argument depends on in the place of its parameter.
    pub fn substitute(self, arguments: impl Iterator<Item = Inputs>) -> Inputs {
        let used = arguments.enumerate().filter(|&(index, _)| self.has(Inputs::parameter(index)));
        used.fold(Inputs(self.0 % (1 << Self::FIRST_PARAMETER)), |all, (_, argument)| all | argument)
    }
}

impl BitOr for Inputs {
    type Output = Inputs;
    fn bitor(self, other: Inputs) -> Inputs {
        Inputs(self.0 | other.0)
    }
}

impl BitOrAssign for Inputs {
    fn bitor_assign(&mut self, other: Inputs) {
        *self = *self | other;
    }
}

/// The facts about an expression, or about a variable at one point.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// For each component of a vector. A scalar repeats its one range, and other types have none to speak of.
    pub ranges: [Range; 4],
    pub inputs: Inputs,
    /// The expression that a variable was given, if there is just one.
    pub origin: Option<ExprId>,
    /// How many assignments can be followed back through origins.
    pub history: u8,
    /// Whether it is a vector of length 1.
    pub unit: bool,
    /// Whether a condition on the way here looked at it, or at what it is made from.
    pub tested: bool,
}

impl Value {
    pub const fn new(range: Range, inputs: Inputs) -> Value {
        Value { ranges: [range; 4], inputs, origin: None, history: 0, unit: false, tested: false }
    }

    pub const fn unknown(inputs: Inputs) -> Value {
        Value::new(Range::ANY, inputs)
    }

    /// A constant scalar or vector.
    pub fn constant(parts: &[Constant]) -> Value {
        let exactly = |part: &Constant| Range::spanning(part.number() as f32, part.number() as f32);
        let mut value = Value::new(exactly(&parts[0]), Inputs::NONE);
        value.ranges.iter_mut().zip(parts).skip(1).for_each(|(range, part)| *range = exactly(part));
        value
    }

    /// What a variable holds once it is given `source`, which has this value.
    pub fn assigned_from(self, source: ExprId) -> Value {
        // Rules follow origins recursively, so long chains are cut.
        match self.history.checked_add(1) {
            Some(history) => Value { origin: Some(source), history, ..self },
            None => Value { origin: None, history: 0, ..self },
        }
    }

    pub fn join(&self, other: &Value) -> Value {
        Value {
            ranges: std::array::from_fn(|index| self.ranges[index].join(other.ranges[index])),
            inputs: self.inputs | other.inputs,
            origin: self.origin.filter(|_| self.origin == other.origin),
            history: self.history.max(other.history),
            unit: self.unit && other.unit,
            tested: self.tested || other.tested,
        }
    }

    /// The range of its first `count` components together.
    pub fn hull(&self, count: usize) -> Range {
        self.ranges[1..count].iter().fold(self.ranges[0], |all, &range| all.join(range))
    }
}
