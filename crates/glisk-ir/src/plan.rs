//! The form that back ends take: steps for a whole batch, in the order of the code.

use crate::passes::{Divergence, Outline, mask};
use crate::{Block, Flow, Function, Lifetimes, Mode, Region, Site, Stmt, Value, with_stack};

/// A masked function, laid out in a line.
///
/// Its instructions are those of the IR without `Unwritten`, `Active`, `Lanes`, integer division and conversions to
/// or from `Uint`. A local memory is a plain array, of its words times the lanes.
pub struct Plan {
    /// The instructions, memories and sites.
    pub function: Function,
    /// What to do.
    pub steps: Vec<Step>,
    /// The pairs of target and source that [`Moves`] refer to.
    pairs: Vec<(Value, Value)>,
    /// Which values differ between lanes.
    pub divergence: Divergence,
    /// How many lanes a batch has.
    pub lanes: u32,
    /// Every [`Step::Label`] and [`Step::Loop`] is below this.
    pub labels: u32,
}

/// One step of a [`Plan`]. Only `Again` goes backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Computes a value.
    Inst(Value),
    /// A place to come to. The step before never runs into it.
    Label(u32),
    /// Goes to a label.
    Jump(u32, Moves),
    /// Goes to a label that nothing else comes to, if "some lane of `mask` is set" equals `if_any`.
    #[expect(missing_docs, reason = "the variant describes its fields")]
    Branch { mask: Value, if_any: bool, to: u32 },
    /// The start of a loop. Its moves happen only on the way in.
    Loop(u32, Moves),
    /// The end of a loop: goes to its start.
    Again(u32, Moves, Fuel),
}

/// Copies into a region's merged values, which all happen at once. See [`Plan::moves`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moves(u32, u32);

impl Step {
    /// The label that the step goes to, and its moves, if it has any.
    pub fn edge(self) -> Option<(u32, Moves)> {
        match self {
            Step::Jump(label, moves) | Step::Loop(label, moves) | Step::Again(label, moves, _) => Some((label, moves)),
            _ => None,
        }
    }
}

/// What a turn of a loop does to the [`Watchdog`](crate::Watchdog)'s fuel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fuel {
    /// It is the shader's loop at this site, inside this many others.
    Burn(Site, u32),
    /// It is a loop around the shader.
    Refill,
    /// It is a loop of glisk's own, inside one of the shader's.
    Keep,
}

impl Plan {
    /// Plans a function whose built-ins are expanded, for batches of `lanes`.
    pub fn new(function: &Function, lanes: u32, mode: Mode) -> Self {
        let function = mask(function, lanes, mode);
        let mut layout = Layout {
            function: &function,
            outline: Outline::new(&function),
            steps: Vec::new(),
            pairs: Vec::new(),
            labels: function.labels,
            regions: vec![None; function.labels as usize],
            depth: 0,
        };
        layout.block(&function.body);
        let Layout { steps, pairs, labels, .. } = layout;
        Plan { divergence: Divergence::new(&function), function, steps, pairs, lanes, labels }
    }

    /// The target and the source of each copy.
    pub fn moves(&self, Moves(start, end): Moves) -> &[(Value, Value)] {
        &self.pairs[start as usize..end as usize]
    }

    /// Where each value is last read, counting steps from 1, or 0 if it never is. A loop's merged values count as
    /// new in each turn.
    pub fn last_reads(&self) -> Vec<u32> {
        let mut lifetimes = Lifetimes::new(self.function.insts.len());
        for (&step, at) in self.steps.iter().zip(1..) {
            let moves = step.edge().map_or(&[][..], |(_, moves)| self.moves(moves));
            moves.iter().for_each(|(_, from)| lifetimes.read(from.index(), at));
            moves.iter().for_each(|(to, _)| lifetimes.define(to.index(), at));
            match step {
                Step::Inst(value) => {
                    self.function[value].operands().iter().for_each(|operand| lifetimes.read(operand.index(), at));
                    lifetimes.define(value.index(), at);
                }
                Step::Branch { mask, .. } => lifetimes.read(mask.index(), at),
                Step::Loop(..) => lifetimes.begin_loop(at),
                Step::Again(..) => lifetimes.end_loop(at),
                Step::Label(_) | Step::Jump(..) => {}
            }
        }
        lifetimes.finish()
    }
}

struct Layout<'f> {
    function: &'f Function,
    outline: Outline,
    steps: Vec<Step>,
    pairs: Vec<(Value, Value)>,
    labels: u32,
    regions: Vec<Option<&'f Region>>,
    /// How many of the shader's loops are open.
    depth: u32,
}

impl<'f> Layout<'f> {
    fn block(&mut self, block: &'f Block) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) if self.outline.is_live(*value) => self.steps.push(Step::Inst(*value)),
                Stmt::Region(region) if self.outline.is_needed(region.label) => with_stack(|| self.region(region)),
                _ => {}
            }
        }
        let Some(jump) = block.exit.map(|jump| &self.function[jump]) else { return };
        let region = self.regions[jump.target.index()].expect("a jump's target is open");
        let (label, moves) = (jump.target.0, self.moves(region, &jump.args));
        self.steps.push(match region.flow {
            Flow::Loop { site, .. } if site != Site::default() => {
                Step::Again(label, moves, Fuel::Burn(site, self.depth - 1))
            }
            Flow::Loop { .. } => Step::Again(label, moves, if self.depth == 0 { Fuel::Refill } else { Fuel::Keep }),
            _ => Step::Jump(label, moves),
        });
    }

    fn moves(&mut self, region: &Region, args: &[Value]) -> Moves {
        let start = self.pairs.len() as u32;
        let pairs = region.merged.iter().copied().zip(args.iter().copied());
        self.pairs.extend(pairs.filter(|&(to, _)| self.outline.is_live(to)));
        Moves(start, self.pairs.len() as u32)
    }

    fn region(&mut self, region: &'f Region) {
        let label = region.label.0;
        self.regions[region.label.index()] = Some(region);
        match &region.flow {
            Flow::Loop { entry, body, site } => {
                let moves = self.moves(region, entry);
                if self.outline.arrivals(region.label).is_empty() {
                    self.steps.extend([Step::Jump(label, moves), Step::Label(label)]);
                } else {
                    self.steps.push(Step::Loop(label, moves));
                }
                let is_shaders = u32::from(*site != Site::default());
                self.depth += is_shaders;
                self.block(body);
                self.depth -= is_shaders;
                return;
            }
            Flow::Scope(body) => self.block(body),
            Flow::If(mask, [then, otherwise]) => {
                // An arm that leaves comes first, so that the other runs on into what follows.
                let swap = otherwise.exit.is_some_and(|jump| self.function[jump].target != region.label);
                let (to, [first, second]) = (self.labels, if swap { [otherwise, then] } else { [then, otherwise] });
                self.labels += 1;
                self.steps.push(Step::Branch { mask: *mask, if_any: swap, to });
                self.block(first);
                self.steps.push(Step::Label(to));
                self.block(second);
            }
        }
        if !self.outline.arrivals(region.label).is_empty() {
            self.steps.push(Step::Label(label));
        }
    }
}
