//! How long each value of straight-line code with loops must be kept.

/// Finds the last position at which each value is needed. Feed it the code in order.
pub struct Lifetimes {
    first: Vec<u32>,
    last: Vec<u32>,
    /// The open loops: where each starts, and the values from before it that it reads.
    loops: Vec<(u32, Vec<usize>)>,
}

impl Lifetimes {
    /// For this many values. One that is never defined counts as being there from the start.
    pub fn new(values: usize) -> Self {
        Lifetimes { first: vec![u32::MAX; values], last: vec![0; values], loops: Vec::new() }
    }

    /// Notes a definition. One at the very start of a loop is inside it.
    pub fn define(&mut self, value: usize, at: u32) {
        self.first[value] = self.first[value].min(at);
    }

    /// Notes a use.
    pub fn read(&mut self, value: usize, at: u32) {
        let first = if self.first[value] == u32::MAX { 0 } else { self.first[value] + 1 };
        match self.loops.iter_mut().find(|(start, _)| first <= *start) {
            Some((start, outer)) if self.last[value] <= *start => outer.push(value),
            _ => {}
        }
        self.last[value] = at;
    }

    /// Notes the start of a loop.
    pub fn begin_loop(&mut self, at: u32) {
        self.loops.push((at, Vec::new()));
    }

    /// Notes the end of a loop. What it read from before it is needed again in the next turn.
    pub fn end_loop(&mut self, at: u32) {
        for value in self.loops.pop().expect("a loop is open").1 {
            self.last[value] = at;
        }
    }

    /// The last position at which each value is needed, or 0 if it never is.
    pub fn finish(self) -> Vec<u32> {
        self.last
    }
}
