//! Which values differ between lanes, and where lanes part ways.
//!
//! What is the same for a whole draw needs no class of its own: it is invariant in the loop over batches, and the
//! builder hoists it out.

use crate::{Block, Code, Flow, Function, Label, Memory, Region, Shape, Stmt, Value, with_stack};

/// The outcome of the analysis.
pub struct Divergence {
    varying: Vec<bool>,
    divergent: Vec<bool>,
    sheds: Vec<bool>,
    varying_memories: Vec<bool>,
}

struct Walk<'f> {
    function: &'f Function,
    facts: Divergence,
    open: Vec<&'f Region>,
    /// Whether something that was already passed has changed.
    stale: bool,
}

impl Divergence {
    /// Analyses a function whose built-ins are expanded. It assumes that all is uniform until shown otherwise.
    pub fn new(function: &Function) -> Self {
        let regions = vec![false; function.labels as usize];
        let (varying, varying_memories) = (vec![false; function.insts.len()], vec![false; function.memories.len()]);
        let facts = Divergence { varying, varying_memories, divergent: regions.clone(), sheds: regions };
        let mut walk = Walk { function, facts, open: Vec::new(), stale: true };
        while std::mem::take(&mut walk.stale) {
            walk.block(&function.body);
        }
        walk.facts
    }

    /// Whether lanes that are active together can hold different bits.
    pub fn is_varying(&self, value: Value) -> bool {
        self.varying[value.index()]
    }

    /// Whether lanes can hold different words in a local array.
    pub fn is_varying_memory(&self, memory: Memory) -> bool {
        self.varying_memories[memory.index()]
    }

    /// Whether lanes can get to the region's end at different times, and so wait there.
    pub fn is_divergent(&self, label: Label) -> bool {
        self.divergent[label.index()]
    }

    /// Whether some lanes can jump past the region's end while others stay inside.
    pub fn sheds_lanes(&self, label: Label) -> bool {
        self.sheds[label.index()]
    }
}

impl<'f> Walk<'f> {
    fn block(&mut self, block: &'f Block) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => self.inst(*value),
                Stmt::Region(region) => with_stack(|| self.region(region)),
                Stmt::Call(_) | Stmt::Note(_) => unreachable!("built-ins are expanded"),
            }
        }
        if let Some(jump) = block.exit {
            self.jump(self.function[jump].target, &self.function[jump].args);
        }
    }

    fn inst(&mut self, value: Value) {
        self.facts.varying[value.index()] = self.varies(value);
        if let Code::Store(memory, _) = self.function[value].code
            && self.function[memory].is_local()
            && !self.function.masked
            && !self.facts.is_varying_memory(memory)
            && (self.facts.is_varying(value) || self.open.iter().any(|region| self.facts.is_divergent(region.label)))
        {
            (self.facts.varying_memories[memory.index()], self.stale) = (true, true);
        }
    }

    fn varies(&self, value: Value) -> bool {
        let inst = &self.function[value];
        match inst.code {
            Code::Lane | Code::Active | Code::Atomic(..) | Code::Load(_, Shape::Quad | Shape::Run) => true,
            Code::Load(memory, _) if self.facts.is_varying_memory(memory) => true,
            _ => inst.operands().iter().any(|&operand| self.facts.is_varying(operand)),
        }
    }

    fn region(&mut self, region: &'f Region) {
        match &region.flow {
            Flow::If(condition, _) => {
                self.facts.divergent[region.label.index()] = !self.function.masked && self.facts.is_varying(*condition);
            }
            Flow::Loop { entry, .. } => _ = self.flow_into(region, entry),
            Flow::Scope(_) => {}
        }
        self.open.push(region);
        region.blocks().iter().for_each(|block| self.block(block));
        self.open.pop();
        if self.facts.is_divergent(region.label) {
            region.merged.iter().for_each(|merged| self.facts.varying[merged.index()] = true);
        }
    }

    fn jump(&mut self, target: Label, args: &[Value]) {
        let depth = self.open.iter().rposition(|region| region.label == target).expect("a jump's target is open");
        let (region, crossed) = (self.open[depth], &self.open[depth + 1..]);
        // Other lanes wait inside, so only some of the target's lanes take this jump.
        if let Some(last) = crossed.iter().rposition(|region| self.facts.is_divergent(region.label)) {
            crossed[..=last].iter().for_each(|region| self.facts.sheds[region.label.index()] = true);
            self.stale |= !std::mem::replace(&mut self.facts.divergent[target.index()], true);
        }
        self.stale |= self.flow_into(region, args) && matches!(region.flow, Flow::Loop { .. });
    }

    /// Gives whether a merged value became varying.
    fn flow_into(&mut self, region: &Region, args: &[Value]) -> bool {
        let mut changed = false;
        for (merged, &arg) in region.merged.iter().zip(args) {
            changed |= self.facts.is_varying(arg) && !std::mem::replace(&mut self.facts.varying[merged.index()], true);
        }
        changed
    }
}
