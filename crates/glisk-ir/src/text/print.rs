//! Printing. Dead code is left out, and values and labels are numbered as they come.

use super::mnemonic;
use crate::passes::Outline;
use crate::{Block, Code, Flow, Function, Label, Region, Stmt, Storage, Value, Width};
use rustc_hash::FxHashMap;
use std::fmt::{self, Write};

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, storage) in self.memories.iter().enumerate() {
            let description = match storage {
                Storage::Bound(slot, access) => format!("bound {slot} {access:?}"),
                Storage::Table(words) => words.iter().fold("table".into(), |text, word| format!("{text} {word}")),
                Storage::Local(words) => format!("local {words}"),
            };
            writeln!(f, "m{index} = {}", description.to_lowercase())?;
        }
        let (values, labels) = Default::default();
        Printer { function: self, outline: Outline::new(self), values, labels, out: f }.block(&self.body, 0)
    }
}

struct Printer<'a> {
    function: &'a Function,
    outline: Outline,
    values: FxHashMap<Value, usize>,
    labels: FxHashMap<Label, (usize, &'a [Value])>,
    out: &'a mut dyn Write,
}

impl<'a> Printer<'a> {
    fn block(&mut self, block: &'a Block, depth: usize) -> fmt::Result {
        for stmt in &block.stmts {
            let text = match stmt {
                Stmt::Inst(value) if self.outline.is_live(*value) => self.inst(*value),
                Stmt::Call(call) if call.results.iter().any(|&result| self.outline.is_live(result)) => {
                    let args: Vec<_> = call.args.iter().map(|arg| self.operands(arg.parts.iter())).collect();
                    format!("{}call {:?}{}", self.definitions(call.results.iter()), call.formula, args.join(","))
                }
                Stmt::Region(region) if self.outline.is_needed(region.label) => {
                    crate::with_stack(|| self.region(region, depth))?;
                    continue;
                }
                _ => continue,
            };
            self.line(depth, &text)?;
        }
        let Some(jump) = block.exit.map(|jump| &self.function[jump]) else { return Ok(()) };
        let (label, merged) = self.labels[&jump.target];
        self.line(depth, &format!("jump l{label}{}", self.operands(self.live(merged, &jump.args).iter())))
    }

    fn line(&mut self, depth: usize, text: &str) -> fmt::Result {
        writeln!(self.out, "{:indent$}{text}", "", indent = 4 * depth)
    }

    fn inst(&mut self, value: Value) -> String {
        let inst = &self.function[value];
        let memory = inst.code.memory().map_or(String::new(), |memory| format!(" m{}", memory.index()));
        let result = (!matches!(inst.code, Code::Store(..) | Code::Barrier)).then_some(&value);
        format!(
            "{}{}{memory}{}",
            self.definitions(result.into_iter()),
            mnemonic(inst.code),
            self.operands(inst.operands().iter())
        )
    }

    fn region(&mut self, region: &'a Region, depth: usize) -> fmt::Result {
        let label = self.labels.len();
        self.labels.insert(region.label, (label, &region.merged));
        let (keyword, operands) = match &region.flow {
            Flow::If(condition, _) => ("if", vec![*condition]),
            Flow::Scope(_) => ("scope", Vec::new()),
            Flow::Loop { entry, .. } => ("loop", self.live(&region.merged, entry)),
        };
        let merged = self.definitions(self.live(&region.merged, &region.merged).iter());
        let head = format!("{merged}{keyword} l{label}{} {{", self.operands(operands.iter()));
        for (block, opening) in region.blocks().iter().zip([&head, "} else {"]) {
            self.line(depth, opening)?;
            self.block(block, depth + 1)?;
        }
        self.line(depth, "}")
    }

    /// Those of `args` that go to live merged values.
    fn live(&self, merged: &[Value], args: &[Value]) -> Vec<Value> {
        merged.iter().zip(args).filter(|(merged, _)| self.outline.is_live(**merged)).map(|(_, &arg)| arg).collect()
    }

    fn definitions<'v>(&mut self, values: impl Iterator<Item = &'v Value>) -> String {
        let define = |&value: &Value| {
            self.values.insert(value, self.values.len());
            format!("v{}:{:?} ", self.values.len() - 1, self.function[value].width).to_lowercase()
        };
        let text: String = values.map(define).collect();
        if text.is_empty() { text } else { text + "= " }
    }

    fn operands<'v>(&self, values: impl Iterator<Item = &'v Value>) -> String {
        values.map(|&value| format!(" {}", self.operand(value))).collect()
    }

    fn operand(&self, value: Value) -> String {
        let inst = &self.function[value];
        match (inst.code, inst.width) {
            (Code::Const(bits), Width::Bool) => (bits != 0).to_string(),
            (Code::Const(bits), Width::Wide) => format!("{:?}d", f64::from_bits(bits)),
            // Words have no type, but few integers look like floats of an everyday size.
            (Code::Const(bits), _) => match f32::from_bits(bits as u32) {
                float if (1e-4..1e9).contains(&float.abs()) => format!("{float:?}"),
                _ => (bits as i32).to_string(),
            },
            (Code::Unwritten | Code::Undefined, width) => format!("{:?}:{width:?}", inst.code).to_lowercase(),
            _ => format!("v{}", self.values[&value]),
        }
    }
}
