//! The sanitizer: it reports the operations whose results the specification leaves undefined.

mod domain;
mod pass;
mod problem;
mod races;
mod record;
mod shadow;

use crate::shader::Sites;
use crate::words::Words;
use crate::{Call, Invocation, Scope};
use glisk_ir::{Function, Instrumented, Probe};
use glisk_sema::{Builtin, ExprKind, Module, Storage};
use glisk_syntax::{Diagnostic, Rule, Span, Stage};
use problem::Shown;
use record::{Layout, Tally};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Collects findings from all the draws and dispatches of one program.
#[derive(Debug, Default)]
pub struct Sanitizer {
    allowed: Vec<String>,
    picture: [u32; 2],
    only: Option<Invocation>,
    skips_others: bool,
    kernels: Mutex<Vec<Kernel>>,
}

#[derive(Debug)]
struct Kernel {
    stage: Stage,
    layout: Layout,
    sites: Sites,
    words: Words,
    finds_races: bool,
}

/// What went wrong at one place in the source.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The rule, the operation, the message and the advice. It has no notes.
    pub diagnostic: Diagnostic,
    /// How many invocations were hit.
    pub invocations: u64,
    /// How many of those passed a NaN or an infinity from here to an output or a buffer.
    pub reached_output: u64,
    /// One of them.
    pub example: Invocation,
    /// The operands there, such as `x = -0.25`. It may be empty.
    pub operands: String,
    /// The calls that led there from `main`.
    pub calls: Vec<Call>,
    /// With [`Sanitizer::only`], how many steps of the invocation's trace come before it first occurs.
    pub steps_before: usize,
}

impl Sanitizer {
    /// A sanitizer that does not check the rules with these names. It marks pixels within `picture`.
    pub fn new(allowed: Vec<String>, picture: [u32; 2]) -> Self {
        Sanitizer { allowed, picture, ..Sanitizer::default() }
    }

    /// Makes it look at one invocation only, and count that one's steps. `scope` says whether the others still run.
    #[must_use]
    pub fn only(self, invocation: Invocation, scope: Scope) -> Self {
        Sanitizer { only: Some(invocation), skips_others: scope == Scope::OnlyTraced, ..self }
    }

    /// Forgets the findings and the marks so far.
    pub fn clear(&self) {
        self.kernels().iter().for_each(|kernel| kernel.layout.clear(&kernel.words));
    }

    fn kernels(&self) -> MutexGuard<'_, Vec<Kernel>> {
        self.kernels.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What it has found so far: first what reached an output, and then what hit most.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for kernel in self.kernels().iter() {
            for found in kernel.layout.tallies(&kernel.words).into_iter().map(|tally| kernel.finding(&tally)) {
                match findings.iter_mut().find(|known| known.diagnostic.span == found.diagnostic.span) {
                    Some(known) => {
                        known.invocations += found.invocations;
                        known.reached_output += found.reached_output;
                    }
                    None => findings.push(found),
                }
            }
        }
        findings.sort_by_key(|finding| std::cmp::Reverse((finding.reached_output > 0, finding.invocations)));
        findings
    }

    /// For each pixel of the picture, from the bottom row up, whether a fragment there had a finding.
    pub fn marks(&self) -> Vec<bool> {
        let kernels = self.kernels();
        let fragment = || kernels.iter().filter(|kernel| kernel.stage == Stage::Fragment);
        let is_marked = |pixel| fragment().any(|kernel| kernel.layout.is_marked(&kernel.words, pixel));
        (0..self.picture[0] * self.picture[1]).map(is_marked).collect()
    }
}

impl Probe for Sanitizer {
    fn instrument(&self, kernel: &Function, module: &Module, slot: u32) -> Instrumented {
        let (stage, finds_races) = (module.stage, can_race(module));
        let layout = Layout::new(kernel, if stage == Stage::Fragment { self.picture } else { [0; 2] });
        let is_allowed = |rule: &Rule| self.allowed.iter().any(|name| name == rule.name);
        let Sanitizer { only, skips_others, .. } = *self;
        let task =
            pass::Task { module, layout: &layout, slot, is_allowed: &is_allowed, finds_races, only, skips_others };
        let function = pass::sanitize(kernel, &task);
        let words = Words::zeroed(layout.end() + if finds_races { races::WORDS } else { 0 });
        if finds_races {
            words.set(layout.end(), 1);
        }
        self.kernels().push(Kernel {
            stage,
            layout,
            sites: Sites::new(kernel, module),
            words: words.clone(),
            finds_races,
        });
        Instrumented { words: words.0, is_exclusive: finds_races, ..Instrumented::untouched(function) }
    }

    fn begin_pass(&self) {
        for Kernel { layout, words, .. } in self.kernels().iter().filter(|kernel| kernel.finds_races) {
            words.set(layout.end(), words.get(layout.end()).wrapping_add(1));
        }
    }
}

/// Only compute and fragment invocations have identities that tell them all apart.
fn can_race(module: &Module) -> bool {
    let is_writable =
        |v: &glisk_sema::Variable| v.storage == Storage::Shared || (v.storage == Storage::Buffer && v.written);
    let is_barrier =
        |expr: &glisk_sema::Expr| matches!(expr.kind, ExprKind::Builtin { function: Builtin::Barrier, .. });
    matches!(module.stage, Stage::Compute | Stage::Fragment)
        && (module.variables.items().iter().any(is_writable) || module.exprs.items().iter().any(is_barrier))
}

impl Kernel {
    fn finding(&self, tally: &Tally) -> Finding {
        let description = tally.problem.description();
        let mut diagnostic = Diagnostic::error(description.rule, self.sites.span(tally.site), description.message);
        if !description.help.is_empty() {
            diagnostic.help(description.help);
        }
        let mut operands = Vec::new();
        for (i, &word) in tally.operands.iter().enumerate() {
            let name = description.names.get(i).map_or(String::new(), |name| format!("{name} = "));
            match description.shown {
                Shown::Floats => operands.push(format!("{name}{:?}", f32::from_bits(word))),
                Shown::Integers if name.is_empty() => {}
                Shown::Integers => operands.push(format!("{name}{}", word.cast_signed())),
                Shown::Site(label) if ![Span::NONE, diagnostic.span].contains(&self.sites.span(word as usize)) => {
                    diagnostic.label(self.sites.span(word as usize), label);
                }
                Shown::Site(_) => {}
            }
        }
        let plain = if description.names.is_empty() && !operands.is_empty() { "operands " } else { "" };
        Finding {
            diagnostic,
            invocations: tally.hits.into(),
            reached_output: tally.reached.into(),
            example: Invocation { stage: self.stage, id: tally.id },
            operands: format!("{plain}{}", operands.join(", ")),
            calls: self.sites.calls(tally.site),
            steps_before: tally.steps_before as usize,
        }
    }
}
