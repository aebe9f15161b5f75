//! Parsing what is printed of a function whose built-ins are expanded. Sites are not part of the text.

use super::{SHAPES, mnemonic};
use crate::{
    Access, Block, Code, Flow, Function, Inst, Jump, JumpId, Label, Memory, Region, Site, Stmt, Storage, Value, Width,
};
use glisk_ops::{Kind, Op};
use glisk_sema::AtomicOp;
use rustc_hash::FxHashMap;
use std::str::{FromStr, Lines};

impl FromStr for Function {
    /// The line that makes no sense.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let function = crate::Builder::new().finish();
        let mut parser = Parser { function, lines: text.lines(), line: "", names: FxHashMap::default() };
        let body = parser.block().ok_or_else(|| format!("cannot read `{}`", parser.line.trim()))?;
        Ok(Function { body, ..parser.function })
    }
}

struct Parser<'t> {
    function: Function,
    lines: Lines<'t>,
    line: &'t str,
    /// The index of each value, label and memory.
    names: FxHashMap<&'t str, u32>,
}

impl<'t> Parser<'t> {
    /// Reads up to a closing brace, or to the end.
    fn block(&mut self) -> Option<Block> {
        let mut block = Block::default();
        while let Some(line) = self.lines.next() {
            self.line = line;
            let (defined, rest) = line.split_once('=').unwrap_or(("", line));
            match rest.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["}", ..] => break,
                ["jump", label, ref args @ ..] => {
                    let jump = Jump { target: Label(*self.names.get(label)?), args: self.operands(args)? };
                    block.exit = Some(JumpId(self.function.jumps.len() as u32));
                    self.function.jumps.push(jump);
                }
                [keyword @ ("bound" | "table" | "local"), ref words @ ..] => {
                    self.memory(defined.trim(), keyword, words)?
                }
                [keyword, label, ref args @ .., "{"] => block.stmts.push(self.region(defined, keyword, label, args)?),
                [name, ref args @ ..] => block.stmts.push(Stmt::Inst(self.inst(defined.trim(), name, args)?)),
            }
        }
        Some(block)
    }

    fn memory(&mut self, name: &'t str, keyword: &str, words: &[&str]) -> Option<()> {
        let storage = match (keyword, words) {
            ("bound", [slot, access]) => {
                Storage::Bound(slot.parse().ok()?, named(access, [Access::ReadOnly, Access::Private, Access::Shared])?)
            }
            ("local", [words]) => Storage::Local(words.parse().ok()?),
            _ => Storage::Table(words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?),
        };
        self.names.insert(name, self.function.memories.len() as u32);
        self.function.memories.push(storage);
        Some(())
    }

    fn region(&mut self, defined: &'t str, keyword: &str, name: &'t str, args: &[&str]) -> Option<Stmt> {
        let (args, label) = (self.operands(args)?, Label(self.function.labels));
        let merged =
            defined.split_whitespace().map(|name| self.define(name, Code::Merged, &[])).collect::<Option<_>>()?;
        self.names.insert(name, label.0);
        self.function.labels += 1;
        let flow = match keyword {
            "if" => Flow::If(*args.first()?, [self.block()?, self.block()?]),
            "loop" => Flow::Loop { entry: args, body: self.block()?, site: Site::default() },
            _ => Flow::Scope((keyword == "scope").then(|| self.block())??),
        };
        Some(Stmt::Region(Box::new(Region { label, merged, flow })))
    }

    fn inst(&mut self, defined: &'t str, name: &str, args: &[&str]) -> Option<Value> {
        let (memory, args) = match args {
            [first, rest @ ..] if first.starts_with('m') => (Memory(*self.names.get(first)?), rest),
            _ => (Memory::default(), args),
        };
        let code = codes(memory).find(|&code| code.arity() == args.len() && mnemonic(code) == name)?;
        let args = self.operands(args)?;
        self.define(if defined.is_empty() { ":word" } else { defined }, code, &args)
    }

    fn define(&mut self, typed_name: &'t str, code: Code, operands: &[Value]) -> Option<Value> {
        let (name, width) = typed_name.split_once(':')?;
        let value = self.add(code, named(width, WIDTHS)?, operands);
        self.names.insert(name, value.0);
        Some(value)
    }

    fn add(&mut self, code: Code, width: Width, operands: &[Value]) -> Value {
        let args = std::array::from_fn(|i| operands.get(i).copied().unwrap_or(Value::NONE));
        self.function.insts.push(Inst { code, args, width, site: Site::default() });
        Value(self.function.insts.len() as u32 - 1)
    }

    fn operands(&mut self, words: &[&str]) -> Option<Vec<Value>> {
        words
            .iter()
            .map(|word| self.names.get(word).map(|&index| Value(index)).or_else(|| self.literal(word)))
            .collect()
    }

    fn literal(&mut self, word: &str) -> Option<Value> {
        let (code, width) = match (word.split_once(':'), word.strip_suffix('d'), word.parse(), word.parse::<i32>()) {
            (Some((code, width)), ..) => (named(code, [Code::Unwritten, Code::Undefined])?, named(width, WIDTHS)?),
            (_, Some(double), ..) => (Code::Const(double.parse::<f64>().ok()?.to_bits()), Width::Wide),
            (_, _, Ok::<bool, _>(holds), _) => (Code::Const(holds.into()), Width::Bool),
            (.., Ok(integer)) => (Code::Const(integer.cast_unsigned().into()), Width::Word),
            _ => (Code::Const(word.parse::<f32>().ok()?.to_bits().into()), Width::Word),
        };
        Some(self.add(code, width, &[]))
    }
}

const WIDTHS: [Width; 3] = [Width::Bool, Width::Word, Width::Wide];

fn named<T: std::fmt::Debug>(name: &str, all: impl IntoIterator<Item = T>) -> Option<T> {
    all.into_iter().find(|item| format!("{item:?}").eq_ignore_ascii_case(name))
}

/// Every instruction that stands in a block.
fn codes(memory: Memory) -> impl Iterator<Item = Code> {
    const KINDS: [Kind; 5] = [Kind::Bool, Kind::Int, Kind::Uint, Kind::Float, Kind::Double];
    #[rustfmt::skip]
    const OPS: [Op; 31] = {
        use Op::*;
        [
            Add, Sub, Mul, Div, Rem, Neg, Abs, Min, Max, Fma, Sqrt, Floor, Ceil, Trunc, RoundEven, And, Or, Xor, Not,
            Shl, Shr, Eq, Ne, Lt, Le, Select, Low, High, Join, MulLow16, MulHigh16,
        ]
    };
    const ATOMICS: [AtomicOp; 9] = {
        use AtomicOp::*;
        [Add, Subtract, Min, Max, And, Or, Xor, Exchange, CompareSwap]
    };
    let ops = OPS.into_iter().chain(KINDS.map(Op::Convert)).flat_map(|op| KINDS.map(|kind| Code::Op(op, kind)));
    let atomics = ATOMICS.into_iter().flat_map(move |op| KINDS.map(|kind| Code::Atomic(memory, op, kind)));
    let swizzles = (0..=u8::MAX).map(|pattern| Code::Swizzle([0, 2, 4, 6].map(|shift| pattern >> shift & 3)));
    let accesses = SHAPES.into_iter().flat_map(move |shape| [Code::Load(memory, shape), Code::Store(memory, shape)]);
    let rest = [Code::Lane, Code::Lanes, Code::Active, Code::Barrier, Code::Length(memory)];
    ops.chain(atomics).chain(swizzles).chain(accesses).chain(rest)
}
