//! Draws statements and expressions from the templates.

use crate::{grammar, resources};

/// What a shader may use besides its own variables.
#[derive(Clone, Copy)]
pub struct Features {
    pub discard: bool,
    pub quads: bool,
    pub resources: bool,
}

/// What `return` must look like where a statement stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Return {
    Float,
    Void,
    /// A barrier may follow, which every invocation must reach.
    Never,
}

pub struct Writer {
    random: fastrand::Rng,
    features: Features,
    /// How many functions can be called.
    functions: usize,
    /// How many loops are open.
    loops: usize,
    returns: Return,
}

impl Writer {
    pub fn new(seed: u64, features: Features) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), features, functions: 0, loops: 0, returns: Return::Float }
    }

    /// A few functions, and then `run`, which calls them.
    pub fn functions(&mut self, returns: Return) -> String {
        // A lookup is many operations, so shaders that have them are shallower.
        let (mut text, depth) = (String::new(), if self.features.resources { 1 } else { 2 });
        for function in 0..self.random.usize(..4) {
            let (body, result) = (self.block(depth), self.expand("$f", 2));
            text += &format!("float fn{function}(float x, inout int n) {{\n{body}return {result};\n}}\n");
            self.functions += 1;
        }
        self.returns = returns;
        let depth = if self.features.resources { self.random.u32(1..=3) } else { 4 };
        let body = if returns == Return::Never { self.phases(depth - 1) } else { self.block(depth) };
        text + "void run() {\nfloat x = f[0]; int n = i1;\n" + &body + "f[0] += x; i1 ^= n;\n}\n"
    }

    /// Blocks with barriers between them.
    fn phases(&mut self, depth: u32) -> String {
        let phase = |writer: &mut Self| match writer.random.u32(..3) {
            0 if depth > 0 => writer.any(resources::UNIFORM_FLOW, 0) + " {\n" + &writer.phases(depth - 1) + "}\n",
            _ => writer.block(depth) + &writer.any(resources::EXCHANGES, 2) + "\n",
        };
        (0..self.random.usize(1..3)).map(|_| phase(self)).collect()
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.usize(1..5)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 6 } else { 12 }) {
            0..2 if self.features.resources => self.any(resources::ASSIGNMENTS, 2),
            0..4 => self.any(grammar::ASSIGNMENTS, 3),
            4 if self.functions > 0 => {
                let function = self.random.usize(..self.functions);
                self.expand(&format!("$F = fn{function}($f, $I);"), 2)
            }
            4 | 5 => {
                format!("if ({}) {{ {} {} }}", self.expand("$b", 2), self.any(grammar::ASSIGNMENTS, 2), self.exit())
            }
            6..9 => self.nest(grammar::BRANCHES, depth),
            _ if self.loops < 2 => {
                self.loops += 1;
                let text = self.nest(grammar::LOOPS, depth);
                self.loops -= 1;
                text
            }
            _ => self.any(grammar::ASSIGNMENTS, 4),
        }
    }

    fn exit(&mut self) -> String {
        match (self.random.u32(..if self.loops == 0 { 20 } else { 60 }), self.returns) {
            (0, _) if self.features.discard => "discard;".into(),
            (..20, Return::Float) => self.expand("return $f;", 2),
            (..20, Return::Void) => "return;".into(),
            (..20, Return::Never) => String::new(),
            (..45, _) => "break;".into(),
            _ => "continue;".into(),
        }
    }

    /// One of the templates, with a block for each `@`.
    fn nest(&mut self, templates: &[&str], depth: u32) -> String {
        let template = self.any(templates, 2);
        let mut parts = template.split('@');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| text + "{\n" + &self.block(depth - 1) + "}" + part)
    }

    /// One of the templates, with expressions up to `depth` deep.
    pub fn any(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.random.usize(..templates.len())];
        self.expand(template, depth)
    }

    /// Replaces each `$` and the letter after it with an expression of that sort.
    fn expand(&mut self, template: &str, depth: u32) -> String {
        let mut parts = template.split('$');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| {
            let (sort, rest) = part.split_at(1);
            text + &self.expression(sort, depth) + rest
        })
    }

    fn expression(&mut self, sort: &str, depth: u32) -> String {
        let ((leaves, branches), reads) = (grammar::rules(sort), resources::reads(sort));
        let (quads, can_read) = (self.features.quads && sort == "f", self.features.resources && depth > 0);
        match self.random.u32(..24) {
            0 if quads && can_read && self.random.bool() => self.any(resources::QUADS, depth - 1),
            0 if quads => self.any(grammar::QUADS, depth.saturating_sub(1)),
            1..4 if can_read && !reads.is_empty() => self.any(reads, depth - 1),
            1..18 if depth > 0 && !branches.is_empty() => self.any(branches, depth - 1),
            _ => self.any(leaves, 0),
        }
    }
}
