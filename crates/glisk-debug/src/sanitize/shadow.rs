//! A word that travels beside a value through control flow, selects and local arrays. Zero means "nothing to say".

use glisk_ir::{Builder, Code, Copier, Flow, Function, Jump, Memory, Region, Shape, Stmt, Storage, Value, Var};
use glisk_ops::{Kind, Num, Op};
use rustc_hash::FxHashMap;

pub struct Shadow<'a> {
    b: &'a Builder,
    /// Whether each value can have a shadow other than zero. The others cost nothing.
    is_possible: Vec<bool>,
    words: Vec<Option<Num<'a>>>,
    /// For each open region, the variables for the shadows of its merged values.
    merges: FxHashMap<glisk_ir::Label, Vec<(usize, Var<'a>)>>,
    /// The shadows of local arrays.
    mirrors: FxHashMap<Memory, Memory>,
}

impl<'a> Shadow<'a> {
    /// `is_source` says which values the caller may [`Shadow::set`].
    pub fn new(kernel: &Function, b: &'a Builder, is_source: impl Fn(Value) -> bool) -> Self {
        let (values, flows) = (kernel.insts().len(), flows(kernel));
        let mut is_possible = vec![false; flows.len()];
        let mut pending: Vec<usize> = kernel.values().filter(|&value| is_source(value)).map(Value::index).collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_possible[node], true) {
                pending.extend(&flows[node]);
            }
        }
        let mirror = |memory: Memory| match kernel[memory] {
            Storage::Local(words) if is_possible[values + memory.index()] => Some((memory, b.local(words))),
            _ => None,
        };
        let mut memories: Vec<Memory> = kernel.insts().iter().filter_map(|inst| inst.code.memory()).collect();
        memories.sort_unstable();
        memories.dedup();
        let mirrors = memories.into_iter().filter_map(mirror).collect();
        Shadow { b, is_possible, words: vec![None; values], merges: FxHashMap::default(), mirrors }
    }

    pub fn get(&self, value: Value) -> Num<'a> {
        self.words[value.index()].unwrap_or_else(|| self.b.uint(0))
    }

    /// The shadow of one of the values that has any.
    pub fn of_any(&self, values: impl IntoIterator<Item = Value>) -> Num<'a> {
        values
            .into_iter()
            .filter_map(|value| self.words[value.index()])
            .reduce(Num::max)
            .unwrap_or_else(|| self.b.uint(0))
    }

    pub fn set(&mut self, value: Value, word: Num<'a>) {
        self.words[value.index()] = Some(word).filter(|word| word.known() != Some(0));
    }

    /// Follows an instruction that only moves bits. Gives whether it is one.
    pub fn follow(&mut self, copier: &Copier<'a>, value: Value) -> bool {
        let (b, inst) = (self.b, &copier.source[value]);
        let [first, second, third, _] = inst.args;
        let word = match inst.code {
            Code::Load(memory, _) | Code::Store(memory, _) if copier.source[memory].is_local() => {
                let Some(&mirror) = self.mirrors.get(&memory) else { return true };
                if let Code::Store(..) = inst.code {
                    b.store_if(copier.get(second), mirror, copier.get(first), self.get(third));
                    return true;
                }
                b.load(mirror, Shape::Lane, Kind::Uint, copier.get(first))
            }
            code if !moves(code) => return false,
            _ if !self.is_possible[value.index()] => return true,
            Code::Op(Op::Select, _) => copier.get(first).select(self.get(second), self.get(third)),
            Code::Swizzle(pattern) => b.swizzle(self.get(first), pattern),
            _ => self.of_any(inst.operands().iter().copied()),
        };
        self.set(value, word);
        true
    }

    pub fn open(&mut self, copier: &Copier<'a>, region: &Region) {
        let entry =
            |i: usize| if let Flow::Loop { entry, .. } = &region.flow { self.get(entry[i]) } else { self.b.uint(0) };
        let is_needed =
            |&i: &usize| self.is_possible[region.merged[i].index()] && copier.outline.is_live(region.merged[i]);
        let variables = (0..region.merged.len()).filter(is_needed).map(|i| (i, self.b.var(entry(i)))).collect();
        self.merges.insert(region.label, variables);
    }

    pub fn jump(&self, jump: &Jump) {
        self.merges
            .get(&jump.target)
            .into_iter()
            .flatten()
            .for_each(|&(i, variable)| variable.set(self.get(jump.args[i])));
    }

    /// Reads the variables into the shadows of the merged values.
    pub fn merge(&mut self, region: &Region) {
        for &(i, variable) in &self.merges[&region.label] {
            self.words[region.merged[i].index()] = Some(variable.get()).filter(|word| word.known() != Some(0));
        }
    }
}

fn moves(code: Code) -> bool {
    matches!(code, Code::Swizzle(_) | Code::Op(Op::Select | Op::Low | Op::High | Op::Join, _))
}

/// For each value and then each memory, the values and memories that its bits are moved to.
fn flows(kernel: &Function) -> Vec<Vec<usize>> {
    let values = kernel.insts().len();
    let mut flows = vec![Vec::new(); values + kernel.memories().len()];
    let mut merged = FxHashMap::default();
    kernel.body.walk(&mut |stmt| match stmt {
        Stmt::Inst(value) => match (kernel[*value].code, kernel[*value].operands()) {
            (Code::Load(memory, _), _) if kernel[memory].is_local() => {
                flows[values + memory.index()].push(value.index())
            }
            (Code::Store(memory, _), [_, _, stored]) => flows[stored.index()].push(values + memory.index()),
            (code, operands) if moves(code) => {
                operands.iter().for_each(|operand| flows[operand.index()].push(value.index()))
            }
            _ => {}
        },
        Stmt::Region(region) => {
            merged.insert(region.label, &region.merged);
            let jumps = region.blocks().iter().filter_map(|block| block.exit).map(|jump| &kernel[jump]);
            let entry = if let Flow::Loop { entry, .. } = &region.flow { Some((entry, &region.merged)) } else { None };
            for (args, targets) in jumps.map(|jump| (&jump.args, merged[&jump.target])).chain(entry) {
                args.iter().zip(targets).for_each(|(arg, target)| flows[arg.index()].push(target.index()));
            }
        }
        Stmt::Call(_) | Stmt::Note(_) => {}
    });
    flows
}
