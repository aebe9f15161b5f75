//! Random GLSL programs, for testing glisk.
//!
//! They are valid and they end, but are otherwise reckless: loops diverge, functions return early, indices run wild
//! and arithmetic overflows. glisk defines all of that, so every way of running one must give the same bits.

mod grammar;

/// A fragment shader that reads `gl_FragCoord` and `uniform float u_time`, and writes `vec4 color`. The output is a
/// hash of its variables, exact in 8 bits a channel. With `quads`, it also uses derivatives and votes.
pub fn fragment_shader(seed: u64, quads: bool) -> String {
    let mut writer = Writer { random: fastrand::Rng::with_seed(seed), quads, functions: 0, loops: 0, in_main: false };
    let mut text = String::from(grammar::PRELUDE);
    for function in 0..writer.random.usize(..4) {
        let body = writer.block(2);
        text += &format!("float fn{function}(float x, inout int n) {{\n{body}return {};\n}}\n", writer.expand("$f", 2));
        writer.functions += 1;
    }
    writer.in_main = true;
    text + "void run() {\nfloat x = f[0]; int n = i1;\n" + &writer.block(4) + "f[0] += x; i1 ^= n;\n}\n" + grammar::MAIN
}

struct Writer {
    random: fastrand::Rng,
    quads: bool,
    /// How many functions can be called.
    functions: usize,
    /// How many loops are open.
    loops: usize,
    in_main: bool,
}

impl Writer {
    fn block(&mut self, depth: u32) -> String {
        (0..self.random.usize(1..5)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 6 } else { 12 }) {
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
        match self.random.u32(..if self.loops == 0 { 20 } else { 60 }) {
            0 => "discard;".into(),
            1..20 if self.in_main => "return;".into(),
            1..20 => self.expand("return $f;", 2),
            20..45 => "break;".into(),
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

    fn any(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.random.usize(..templates.len())];
        self.expand(template, depth)
    }

    /// Replaces each `$` and the letter after it with an expression of that sort.
    fn expand(&mut self, template: &str, depth: u32) -> String {
        let mut parts = template.split('$');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| {
            let (sort, rest) = part.split_at(1);
            let (leaves, branches) = grammar::rules(sort);
            let inner = match self.random.u32(..24) {
                0 if self.quads && sort == "f" => self.any(grammar::QUADS, depth.saturating_sub(1)),
                1..18 if depth > 0 && !branches.is_empty() => self.any(branches, depth - 1),
                _ => self.any(leaves, 0),
            };
            text + &inner + rest
        })
    }
}
