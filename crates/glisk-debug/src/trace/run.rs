//! One run of an invocation, which a debugger can step through in both directions.

use super::Value;
use crate::{Call, Invocation};
use glisk_syntax::Span;
use std::sync::Arc;

/// One run of an invocation.
#[derive(Clone, Debug)]
pub struct Run {
    /// Which it is. For a fragment, this tells the primitive.
    pub invocation: Invocation,
    /// What it did, in order.
    pub steps: Vec<Step>,
}

/// One value that was computed.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it is for.
    pub event: Event,
    /// The l-value or the declared name for an assignment, and otherwise the expression.
    pub span: Span,
    /// The value.
    pub value: Value,
    /// The calls that lead here from `main`.
    pub calls: Arc<[Call]>,
}

/// What a [`Step`] does.
#[derive(Clone, Debug)]
pub enum Event {
    /// It gives a value to a variable, a parameter or a part of one.
    Assign {
        /// The variable's name.
        variable: Arc<str>,
        /// Whether it outlives the function.
        is_global: bool,
        /// All of it afterwards, unless it is large and only a part was assigned.
        whole: Option<Value>,
    },
    /// It decides an `if` or a `switch`.
    Branch,
    /// It decides whether a loop goes on.
    Loop,
    /// A function returns.
    Return,
    /// It is a statement of its own.
    Evaluate,
    /// The fragment is discarded.
    Discard,
    /// The output of this name leaves the shader.
    Output(Arc<str>),
}

impl Run {
    /// The first step after `from` that is at most `depth` calls deep. The depth of `from` steps over calls, and one
    /// less steps out.
    pub fn next(&self, from: usize, depth: usize) -> Option<usize> {
        (from + 1..self.steps.len()).find(|&index| self.steps[index].calls.len() <= depth)
    }

    /// As [`Run::next`], backwards.
    pub fn previous(&self, from: usize, depth: usize) -> Option<usize> {
        (0..from).rfind(|&index| self.steps[index].calls.len() <= depth)
    }

    /// The variables just after the step `at`, as the function `depth` calls deep sees them: its own, and the globals
    /// that have been assigned. Each has its name, and they are in the order of their last assignments.
    pub fn variables(&self, at: usize, depth: usize) -> Vec<(Arc<str>, Value)> {
        let calls = &self.steps[at].calls;
        let (frame, mut is_same_call) = (&calls[..depth.min(calls.len())], true);
        let mut found: Vec<(Arc<str>, Value)> = Vec::new();
        for step in self.steps[..=at].iter().rev() {
            is_same_call &= step.calls.starts_with(frame);
            if let Event::Assign { variable, is_global, whole: Some(whole) } = &step.event
                && (*is_global || (is_same_call && step.calls.len() == frame.len()))
                && found.iter().all(|(name, _)| name != variable)
            {
                found.push((variable.clone(), whole.clone()));
            }
        }
        found.reverse();
        found
    }
}
