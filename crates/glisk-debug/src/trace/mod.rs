//! Traces: every value that one invocation computes, in order.

mod pass;
mod run;
mod value;

use crate::shader::Sites;
use crate::words::Words;
use crate::{Call, Invocation};
use glisk_ir::{Function, Instrumented, Note, Noted, Probe, Purpose};
use glisk_sema::{Constant, Module, Storage, Type, Types, VariableId};
use glisk_syntax::{Span, Stage};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use run::{Event, Run, Step};
pub use value::Value;

/// The size of the log: about a million steps.
const LOG_WORDS: u32 = 1 << 22;
/// Its size when few steps are recorded. An allocator clears memory that it reuses, which would take most of the time.
const SHORT_LOG_WORDS: u32 = 1 << 14;

/// How much a [`Tracer`] runs and records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Everything runs, with its usual results.
    Everything,
    /// Fragments away from the traced one are skipped where they have no side effects, so the picture is undefined.
    OnlyTraced,
    /// As `Everything`, but records only `discard`, and assignments to variables whose names start with this.
    Prefixed(&'static str),
}

/// Records the runs of one invocation, in all the draws and dispatches of one program.
#[derive(Debug)]
pub struct Tracer {
    target: Invocation,
    scope: Scope,
    kernels: Mutex<Vec<Kernel>>,
}

/// What a [`Tracer`] has recorded.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Each time that the invocation ran. A pixel runs once for each primitive that passes its early tests.
    pub runs: Vec<Run>,
    /// Whether there were more steps than the log holds.
    pub is_cut_short: bool,
}

impl Trace {
    /// Takes out the run whose colour shows: the last that was not discarded, or else the last.
    pub fn take_shown(&mut self) -> Option<Run> {
        let is_kept = |run: &Run| run.steps.iter().all(|step| !matches!(step.event, Event::Discard));
        self.runs.iter().rposition(is_kept).map(|at| self.runs.remove(at)).or_else(|| self.runs.pop())
    }
}

#[derive(Debug)]
struct Kernel {
    /// What each entry of the log can be.
    notes: Vec<Note>,
    sites: Sites,
    types: Arc<Types>,
    /// The name, the type and whether it is global, of each variable.
    variables: Vec<(Arc<str>, Type, bool)>,
    words: Words,
}

impl Tracer {
    /// Traces `target`. For a fragment, every primitive at its pixel counts.
    pub fn new(target: Invocation, scope: Scope) -> Self {
        Tracer { target, scope, kernels: Mutex::default() }
    }

    fn kernels(&self) -> MutexGuard<'_, Vec<Kernel>> {
        self.kernels.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What it has recorded since it was last asked.
    pub fn take(&self) -> Trace {
        let mut trace = Trace::default();
        self.kernels().iter().for_each(|kernel| kernel.drain(self.target.stage, &mut trace));
        trace
    }
}

/// Whether a full trace has a step for a note.
pub(crate) fn is_step(note: &Note) -> bool {
    let has_value = matches!(note.what, Noted::Assigned(..) | Noted::Computed(..) | Noted::Output(_));
    note.what == Noted::Discard || has_value && !note.values.is_empty()
}

impl Probe for Tracer {
    fn instrument(&self, kernel: &Function, module: &Module, slot: u32) -> Instrumented {
        if module.stage != self.target.stage {
            return Instrumented::untouched(kernel.clone());
        }
        let is_recorded = |note: &Note| match (note.what, self.scope) {
            (Noted::Start | Noted::Discard, _) => true,
            (Noted::Assigned(variable, _), Scope::Prefixed(prefix)) => module[variable].name.starts_with(prefix),
            (_, Scope::Prefixed(_)) => false,
            _ => is_step(note),
        };
        let may_skip = self.scope == Scope::OnlyTraced && self.target.stage == Stage::Fragment;
        let (function, notes, skips) = pass::trace(kernel, slot, self.target, may_skip, &is_recorded);
        let describe = |v: &glisk_sema::Variable| {
            (v.name.as_str().into(), v.ty, !matches!(v.storage, Storage::Local | Storage::Parameter(_)))
        };
        let variables = module.variables.items().iter().map(describe).collect();
        let words = Words::zeroed(if matches!(self.scope, Scope::Prefixed(_)) { SHORT_LOG_WORDS } else { LOG_WORDS });
        let (sites, types) = (Sites::new(kernel, module), module.types.clone());
        self.kernels().push(Kernel { notes, sites, types, variables, words: words.clone() });
        // The code is mostly bookkeeping for one lane, and is wanted soon.
        let only_pixel = skips.then_some([self.target.id[0], self.target.id[1]]);
        Instrumented { function, words: words.0, is_exclusive: false, max_lanes: 8, only_pixel }
    }
}

impl Kernel {
    /// See [`pass`] for the log's form.
    fn drain(&self, stage: Stage, trace: &mut Trace) {
        let (end, mut at) = (self.words.get(pass::LENGTH).saturating_add(pass::ENTRIES), pass::ENTRIES);
        let (mut runs, mut stacks) = (FxHashMap::default(), FxHashMap::default());
        while at < end.min(self.words.0.len() as u32 - pass::MAX_ENTRY) {
            let ([number, run], mut next) = (self.words.array(at), at + 2);
            let note = &self.notes[number as usize];
            let mut scalar = |&(kind, _): &(glisk_ops::Kind, _)| {
                let [low, high] = self.words.array(next);
                next += 1 + u32::from(kind.is_wide());
                Constant { kind, bits: u64::from(low) | if kind.is_wide() { u64::from(high) << 32 } else { 0 } }
            };
            let scalars: Vec<Constant> = note.values.iter().map(&mut scalar).collect();
            at = next;
            if note.what == Noted::Start {
                runs.insert(run, trace.runs.len());
                let invocation = Invocation { stage, id: [1, 2, 3].map(|i| scalars[i].bits as u32) };
                trace.runs.push(Run { invocation, steps: Vec::new() });
            } else if let Some(&index) = runs.get(&run) {
                let site = note.site.index();
                let calls: &mut Arc<[Call]> =
                    stacks.entry(self.sites.caller(site)).or_insert_with(|| Arc::from(self.sites.calls(site)));
                trace.runs[index].steps.push(self.step(note, self.sites.span(site), calls.clone(), scalars));
                // A discarded lane may go on as a helper, which is no part of the fragment's story.
                if note.what == Noted::Discard {
                    runs.remove(&run);
                }
            }
        }
        trace.is_cut_short |= at < end;
        self.words.set(pass::LENGTH, 0);
    }

    fn step(&self, note: &Note, span: Span, calls: Arc<[Call]>, mut scalars: Vec<Constant>) -> Step {
        let value = |ty, scalars| Value::new(self.types.clone(), ty, scalars);
        let variable = |id: VariableId| self.variables[id.index()].clone();
        let (event, ty) = match note.what {
            Noted::Assigned(id, ty) => {
                let (variable, whole_type, is_global) = variable(id);
                let rest = scalars.split_off(scalars.len().min(self.types.scalar_count(ty) as usize));
                let whole = if rest.is_empty() { (ty == whole_type).then(|| scalars.clone()) } else { Some(rest) };
                (Event::Assign { variable, is_global, whole: whole.map(|whole| value(whole_type, whole)) }, ty)
            }
            Noted::Output(id) => (Event::Output(variable(id).0), variable(id).1),
            Noted::Computed(Purpose::Branch, ty) => (Event::Branch, ty),
            Noted::Computed(Purpose::Loop, ty) => (Event::Loop, ty),
            Noted::Computed(Purpose::Return, ty) => (Event::Return, ty),
            Noted::Computed(Purpose::Statement, ty) => (Event::Evaluate, ty),
            _ => (Event::Discard, Type::VOID),
        };
        Step { event, span, value: value(ty, scalars), calls }
    }
}
