//! Copying a function. A pass overrides the steps that it changes.

use super::Outline;
use crate::with_stack;
use crate::{Argument, Block, Builder, Call, Code, Exit, Flow, Function, Jump, JumpId, Note, Region, Stmt, Value, Var};
use glisk_ops::{Kind, Num, Tensor};

/// The state of a copy: what each value and region of the source has become.
pub struct Copier<'a> {
    /// The function that is read.
    pub source: &'a Function,
    /// Where the copy is written.
    pub b: &'a Builder,
    /// Facts about `source`.
    pub outline: Outline,
    values: Vec<Value>,
    targets: Vec<Target<'a>>,
}

#[derive(Clone, Default)]
struct Target<'a> {
    exit: Option<Exit>,
    /// For each merged value that needs one, its position and a variable.
    variables: Vec<(usize, Var<'a>)>,
}

impl<'a> Copier<'a> {
    /// Starts to copy `source` through `b`, which was made by [`Builder::rewriting`].
    pub fn new(source: &'a Function, b: &'a Builder) -> Self {
        Self::keeping(source, b, &|_| false)
    }

    /// As [`Copier::new`], but what the notes that `is_kept` accepts refer to is live.
    pub fn keeping(source: &'a Function, b: &'a Builder, is_kept: &dyn Fn(&Note) -> bool) -> Self {
        let unplaced = |inst: &crate::Inst| match inst.code {
            Code::Const(_) | Code::Unwritten | Code::Undefined => b.inst(inst.code, inst.width.kind(), &[]).into(),
            _ => Value::NONE,
        };
        let mut values: Vec<Value> = source.insts.iter().map(unplaced).collect();
        values[Value::NONE.index()] = Value::NONE;
        let targets = vec![Target::default(); source.labels as usize];
        Copier { source, b, outline: Outline::keeping(source, is_kept), values, targets }
    }

    /// The copy of `value`, as a number of this kind.
    pub fn typed(&self, kind: Kind, value: Value) -> Num<'a> {
        self.b.num(kind, self.values[value.index()])
    }

    /// The copy of `value`.
    pub fn get(&self, value: Value) -> Num<'a> {
        self.typed(self.source[value].width.kind(), value)
    }

    /// Says what `value` has become.
    pub fn set(&mut self, value: Value, copy: Num<'a>) {
        self.values[value.index()] = copy.into();
    }

    /// Copies one instruction as it is.
    pub fn copy(&self, value: Value) -> Num<'a> {
        let inst = &self.source[value];
        self.b.inst(inst.code, inst.width.kind(), &inst.args.map(|arg| self.values[arg.index()]))
    }

    /// The copies of a call's arguments.
    pub fn arguments(&self, call: &Call) -> Vec<Tensor<'a>> {
        let copy = |arg: &Argument| Tensor::matrix(arg.columns, arg.parts.iter().map(|&v| self.typed(arg.kind, v)));
        call.args.iter().map(copy).collect()
    }

    /// A variable of the size of `value` that holds nothing yet.
    pub fn undefined_like(&self, value: Value) -> Var<'a> {
        self.b.var(self.b.inst(Code::Undefined, self.source[value].width.kind(), &[]))
    }

    /// Makes the variables that jumps to `region` assign. A loop needs none for what it passes round unchanged.
    pub fn open(&mut self, region: &Region) {
        let mut variables = Vec::new();
        for (i, &merged) in region.merged.iter().enumerate() {
            let changes = |&jump: &JumpId| self.source[jump].args[i] != merged;
            match &region.flow {
                _ if !self.outline.is_live(merged) => {}
                Flow::Loop { entry, .. } if self.outline.arrivals(region.label).iter().any(changes) => {
                    variables.push((i, self.b.var(self.get(entry[i]))));
                }
                Flow::Loop { entry, .. } => self.set(merged, self.get(entry[i])),
                _ => variables.push((i, self.undefined_like(merged))),
            }
        }
        self.targets[region.label.index()] = Target { exit: None, variables };
    }

    /// Assigns the variables of a jump's target, each to `merge(argument, variable)`.
    pub fn pass_arguments(&self, jump: &Jump, merge: impl Fn(Num<'a>, Var<'a>) -> Num<'a>) {
        for &(i, variable) in &self.targets[jump.target.index()].variables {
            variable.set(merge(self.get(jump.args[i]), variable));
        }
    }

    /// How many arguments of a jump are live.
    pub fn argument_count(&self, jump: &Jump) -> usize {
        self.targets[jump.target.index()].variables.len()
    }

    /// Reads the variables of `region` into its merged values.
    pub fn merge(&mut self, region: &Region) {
        for &(i, variable) in &self.targets[region.label.index()].variables {
            self.values[region.merged[i].index()] = variable.get().into();
        }
    }

    /// Copies a jump as it is.
    pub fn copy_jump(&self, jump: &Jump) {
        self.pass_arguments(jump, |argument, _| argument);
        if let Some(exit) = self.targets[jump.target.index()].exit {
            self.b.jump(exit);
        }
    }
}

/// A rewrite of a function. By default each step copies what is live.
pub trait Pass<'a>: Sized {
    /// The state of the copy.
    fn copier(&mut self) -> &mut Copier<'a>;

    /// Rewrites the whole function.
    fn run(mut self) {
        let source = self.copier().source;
        self.block(&source.body);
    }

    /// Rewrites a block.
    fn block(&mut self, block: &'a Block) {
        let (source, b) = (self.copier().source, self.copier().b);
        for (i, stmt) in block.stmts.iter().enumerate() {
            let copier = self.copier();
            match stmt {
                Stmt::Inst(value) if copier.outline.is_live(*value) => {
                    b.set_site(source[*value].site);
                    let copy = self.inst(*value);
                    self.copier().set(*value, copy);
                }
                Stmt::Call(call) if call.results.iter().any(|&result| copier.outline.is_live(result)) => {
                    b.set_site(call.site);
                    let results = self.call(call);
                    call.results.iter().zip(results).for_each(|(&result, copy)| self.copier().set(result, copy));
                }
                Stmt::Note(note) => self.note(note),
                Stmt::Region(region) if copier.outline.is_needed(region.label) => {
                    with_stack(|| self.region(region, &block.stmts[i + 1..]));
                    if !b.is_reachable() {
                        return;
                    }
                }
                _ => {}
            }
        }
        if let Some(jump) = block.exit {
            self.jump(&source[jump]);
        }
    }

    /// Rewrites an instruction.
    fn inst(&mut self, value: Value) -> Num<'a> {
        self.copier().copy(value)
    }

    /// Rewrites a call of a built-in function. By default it is expanded.
    fn call(&mut self, call: &'a Call) -> Vec<Num<'a>> {
        let results = call.formula.expand(&self.copier().arguments(call));
        results.iter().flat_map(|result| result.iter().copied()).collect()
    }

    /// Rewrites a note. By default it is dropped. Its values have copies only if they are live.
    fn note(&mut self, _note: &'a Note) {}

    /// Rewrites the end of a block.
    fn jump(&mut self, jump: &'a Jump) {
        self.copier().copy_jump(jump);
    }

    /// Rewrites a region, which `_rest` follows in its block.
    fn region(&mut self, region: &'a Region, _rest: &'a [Stmt]) {
        self.copier().open(region);
        self.copy_region(region);
    }

    /// Rewrites a block directly inside `_region`.
    fn enter(&mut self, _region: &'a Region, block: &'a Block) {
        self.block(block);
    }

    /// Copies an [opened](Copier::open) region, or only the block inside it where that does the same.
    fn copy_region(&mut self, region: &'a Region) {
        let copier = self.copier();
        let (b, arrivals) = (copier.b, copier.outline.arrivals(region.label));
        match &region.flow {
            Flow::If(condition, arms) => {
                let condition = copier.get(*condition);
                if let Some(known) = condition.known() {
                    self.enter(region, &arms[usize::from(known == 0)]);
                } else {
                    b.begin_if(condition);
                    self.enter(region, &arms[0]);
                    b.begin_else();
                    self.enter(region, &arms[1]);
                    b.end();
                }
            }
            Flow::Scope(body) if arrivals.iter().all(|&jump| Some(jump) == body.exit) => self.enter(region, body),
            Flow::Scope(body) => b.scope(|exit| {
                self.copier().targets[region.label.index()].exit = Some(exit);
                self.enter(region, body);
            }),
            Flow::Loop { body, .. } if arrivals.is_empty() => self.enter(region, body),
            Flow::Loop { body, site, .. } => {
                b.begin_loop(*site);
                copier.merge(region);
                self.enter(region, body);
                return b.end();
            }
        }
        self.copier().merge(region);
    }
}
