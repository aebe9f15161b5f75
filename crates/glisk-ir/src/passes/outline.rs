//! Which values and regions matter, and how big each region is. Rewriting skips the rest, which removes dead code.

use crate::{Block, Call, Code, Flow, Function, JumpId, Label, Note, Region, Shape, Stmt, Value, with_stack};
use glisk_ops::Op;
use smallvec::SmallVec;

/// Facts about a function's values and regions.
pub struct Outline {
    live: Vec<bool>,
    regions: Vec<Facts>,
}

#[derive(Clone, Default)]
struct Facts {
    needed: bool,
    is_loop: bool,
    depth: u32,
    arrivals: SmallVec<JumpId, 2>,
    work: Work,
}

/// A rough measure of some code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// About how many machine instructions it has, dead ones included.
    pub size: u32,
    /// Whether it has a loop.
    pub has_loop: bool,
}

impl std::iter::Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let add = |a: Work, b: Work| Work { size: a.size.saturating_add(b.size), has_loop: a.has_loop || b.has_loop };
        parts.fold(Work::default(), add)
    }
}

/// What a merged value depends on.
#[derive(Clone, Copy)]
enum Source<'f> {
    Region(&'f Region, usize),
    Call(&'f Call),
}

struct Walk<'f> {
    function: &'f Function,
    is_kept: &'f dyn Fn(&Note) -> bool,
    outline: Outline,
    sources: Vec<Option<Source<'f>>>,
    pending: Vec<Value>,
}

impl Outline {
    /// Analyses `function`.
    pub fn new(function: &Function) -> Self {
        Self::keeping(function, &|_| false)
    }

    /// Analyses `function` as if the notes that `is_kept` accepts had effects.
    pub fn keeping(function: &Function, is_kept: &dyn Fn(&Note) -> bool) -> Self {
        let (values, regions) = (function.insts.len(), vec![Facts::default(); function.labels as usize]);
        let outline = Outline { live: vec![false; values], regions };
        let mut walk = Walk { function, is_kept, outline, sources: vec![None; values], pending: Vec::new() };
        walk.block(&function.body, 0);
        while let Some(value) = walk.pending.pop() {
            walk.keep(value);
        }
        walk.outline
    }

    /// Whether an effect depends on the value, or it is one.
    pub fn is_live(&self, value: Value) -> bool {
        self.live[value.index()]
    }

    /// Whether leaving the region out would change anything.
    pub fn is_needed(&self, label: Label) -> bool {
        self.regions[label.index()].needed
    }

    /// Whether the region is a loop.
    pub fn is_loop(&self, label: Label) -> bool {
        self.regions[label.index()].is_loop
    }

    /// The jumps to a region.
    pub fn arrivals(&self, label: Label) -> &[JumpId] {
        &self.regions[label.index()].arrivals
    }

    /// The measure of what is inside a region.
    pub fn inside(&self, label: Label) -> Work {
        self.regions[label.index()].work
    }

    /// The measure of a statement.
    pub fn work(&self, function: &Function, stmt: &Stmt) -> Work {
        let of_size = |size| Work { size, has_loop: false };
        match stmt {
            Stmt::Inst(value) => of_size(match function[*value].code {
                Code::Load(_, Shape::Lane) => 4,
                Code::Op(Op::Div | Op::Sqrt | Op::Rem, _) => 3,
                code if code.has_effect() => 15,
                _ => 1,
            }),
            Stmt::Call(call) => of_size(call.formula.cost() * call.results.len() as u32),
            Stmt::Note(_) => of_size(0),
            Stmt::Region(region) => {
                let Work { size, has_loop } = self.inside(region.label);
                let size = size.saturating_add(region.merged.len() as u32);
                Work { size, has_loop: has_loop || self.is_loop(region.label) }
            }
        }
    }
}

impl<'f> Walk<'f> {
    /// Gives the least depth that the block jumps to, or 0 if it has an effect or might not end.
    fn block(&mut self, block: &'f Block, depth: u32) -> u32 {
        let mut reach = u32::MAX;
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) if self.function[*value].code.has_effect() => {
                    self.pending.push(*value);
                    reach = 0;
                }
                Stmt::Call(call) => {
                    call.results.iter().for_each(|r| self.sources[r.index()] = Some(Source::Call(call)))
                }
                Stmt::Note(note) if (self.is_kept)(note) => {
                    self.pending.extend(note.values.iter().map(|&(_, value)| value));
                    reach = 0;
                }
                Stmt::Region(region) => reach = reach.min(with_stack(|| self.region(region, depth + 1))),
                Stmt::Inst(_) | Stmt::Note(_) => {}
            }
        }
        let Some(jump) = block.exit else { return reach };
        let target = &mut self.outline.regions[self.function[jump].target.index()];
        target.arrivals.push(jump);
        reach.min(target.depth)
    }

    fn region(&mut self, region: &'f Region, depth: u32) -> u32 {
        let is_loop = matches!(region.flow, Flow::Loop { .. });
        self.outline.regions[region.label.index()] = Facts { depth, is_loop, ..Facts::default() };
        for (i, merged) in region.merged.iter().enumerate() {
            self.sources[merged.index()] = Some(Source::Region(region, i));
        }
        let start = if is_loop && !super::trips::is_counted(self.function, region) { 0 } else { u32::MAX };
        let reach = region.blocks().iter().fold(start, |reach, block| reach.min(self.block(block, depth)));
        let stmts = region.blocks().iter().flat_map(|block| &block.stmts);
        self.outline.regions[region.label.index()].work = stmts.map(|s| self.outline.work(self.function, s)).sum();
        if reach < depth {
            self.need(region);
        }
        reach
    }

    fn need(&mut self, region: &Region) {
        self.outline.regions[region.label.index()].needed = true;
        if let Flow::If(condition, _) = region.flow {
            self.pending.push(condition);
        }
    }

    fn keep(&mut self, value: Value) {
        if std::mem::replace(&mut self.outline.live[value.index()], true) {
            return;
        }
        match self.sources[value.index()] {
            None => self.pending.extend(self.function[value].operands()),
            Some(Source::Call(call)) => self.pending.extend(call.args.iter().flat_map(|arg| arg.parts.iter())),
            Some(Source::Region(region, i)) => {
                self.need(region);
                let arrivals = self.outline.arrivals(region.label);
                self.pending.extend(arrivals.iter().map(|&jump| self.function[jump].args[i]));
                if let Flow::Loop { entry, .. } = &region.flow {
                    self.pending.push(entry[i]);
                }
            }
        }
    }
}
