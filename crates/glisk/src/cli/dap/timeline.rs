//! The places where a run can be paused. A trace has a step after each value, but a debugger stops before each line,
//! and at a call before going into it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glisk::debug::{Call, Event, Step, is_wrapper};
use glisk::sema::{Module, Stmt, StmtKind, Storage};
use glisk::syntax::{FileId, Sources, Span};

use super::recording::Recording;

/// A file and a line of it, counted from 1.
pub type Line = (FileId, u32);

pub struct Stop {
    /// How many steps are done.
    pub step: usize,
    pub line: Line,
    pub calls: Arc<[Call]>,
    /// Set where a line is resumed after a call, to the stop at which that line began.
    pub resumes: Option<usize>,
}

pub struct Timeline {
    /// The last is at the end of the entry point.
    pub stops: Vec<Stop>,
    /// The first statement that computes something on each line that has one. On the last line, the whole body.
    pub statements: BTreeMap<Line, Stmt>,
}

impl Timeline {
    pub fn new(recording: &Recording) -> Timeline {
        let (module, sources, steps) = (recording.module(), recording.sources(), &recording.run.steps);
        let mut lines = Lines::new(module, sources);
        let is_silent = |storage| matches!(storage, Storage::Parameter(_) | Storage::Global);
        let silent: HashSet<Span> =
            module.variables.items().iter().filter(|it| is_silent(it.storage)).map(|it| it.span).collect();
        let mut builder = Builder::default();
        for (index, step) in steps.iter().enumerate() {
            builder.enter(index, step, &mut lines);
            if !matches!(step.event, Event::Output(_)) && !silent.contains(&step.span) {
                builder.visit(index, step.span, lines.of(step.span), step.calls.clone());
            }
        }
        let mut stops = builder.stops;
        if let Some((stop, body)) = end(&stops, module, sources, steps.len()) {
            lines.statements.entry(stop.line).or_insert(body);
            stops.push(stop);
        }
        Timeline { stops, statements: lines.statements }
    }

    /// The stop at which the line of the function `depth` calls deep began, as seen from the stop `at`.
    pub fn line_start(&self, at: usize, depth: usize) -> usize {
        let found = (0..=at).rfind(|&index| self.stops[index].calls.len() == depth).unwrap_or(at);
        self.stops[found].resumes.unwrap_or(found)
    }

    /// The stop during which a step is taken.
    pub fn stop_of(&self, step: usize) -> usize {
        self.stops.partition_point(|stop| stop.step <= step).saturating_sub(1)
    }
}

/// The closing brace of the outermost function that is the user's own, and that function's body.
fn end(stops: &[Stop], module: &Module, sources: &Sources, step: usize) -> Option<(Stop, Stmt)> {
    let calls = stops.iter().map(|stop| &stop.calls).min_by_key(|calls| calls.len())?.clone();
    let name = calls.last().map_or("main", |call| &call.function);
    let body = module.functions.items().iter().filter(|function| function.name == name).find_map(|it| it.body)?;
    let at = sources.range(module[body].span)?;
    let line = (at.file, sources.file(at.file).line_of(at.range.end));
    Some((Stop { step, line, calls, resumes: None }, module[body]))
}

#[derive(Default)]
struct Builder {
    stops: Vec<Stop>,
    /// The calls of the last step.
    calls: Arc<[Call]>,
    /// For each function on the stack, the stop at which its line began, and what has run on that line.
    frames: Vec<Option<(usize, Vec<Span>)>>,
}

impl Builder {
    /// Stops at each call that `step` is the first to be inside.
    fn enter(&mut self, index: usize, step: &Step, lines: &mut Lines) {
        let shared = self.calls.iter().zip(&*step.calls).take_while(|(old, new)| old == new).count();
        self.frames.truncate(shared + 1);
        for (depth, call) in step.calls.iter().enumerate().skip(shared) {
            self.visit(index, call.span, lines.of(call.span), step.calls[..depth].into());
        }
        self.calls = step.calls.clone();
    }

    fn visit(&mut self, step: usize, span: Span, line: Option<Line>, calls: Arc<[Call]>) {
        let Some(line) = line else { return };
        self.frames.resize(calls.len() + 1, None);
        let is_back = self.stops.last().is_some_and(|last| last.calls.len() > calls.len());
        let resumes = match &mut self.frames[calls.len()] {
            // A place that runs again is the next turn of a loop on one line.
            Some((start, ran)) if self.stops[*start].line == line && !ran.contains(&span) => {
                ran.push(span);
                if !is_back {
                    return;
                }
                Some(*start)
            }
            frame => {
                *frame = Some((self.stops.len(), vec![span]));
                None
            }
        };
        self.stops.push(Stop { step, line, calls, resumes });
    }
}

/// Gives all of a statement the line on which it begins.
struct Lines<'a> {
    sources: &'a Sources,
    statements: BTreeMap<Line, Stmt>,
    /// The end of each statement that holds no other, by its start.
    extents: BTreeMap<(FileId, usize), usize>,
    known: HashMap<Span, Option<Line>>,
}

impl<'a> Lines<'a> {
    fn new(module: &Module, sources: &'a Sources) -> Self {
        use StmtKind::*;
        let globals: HashSet<_> = module.initializers.iter().collect();
        let computes = |it: &Stmt| {
            !matches!(it.kind, Block(_) | Break | Continue | Return(None) | Declare { initializer: None, .. })
        };
        let statements = module.stmts.iter().filter(|(id, it)| !globals.contains(id) && computes(it));
        let mut placed: Vec<_> = statements.filter_map(|(_, &it)| Some((sources.range(it.span)?, it))).collect();
        placed.sort_by_key(|(at, _)| at.range.start);
        let mut lines = Lines { sources, statements: BTreeMap::new(), extents: BTreeMap::new(), known: HashMap::new() };
        for (at, statement) in placed {
            lines.statements.entry((at.file, sources.file(at.file).line_of(at.range.start))).or_insert(statement);
            if matches!(statement.kind, Declare { .. } | Expr(_) | Return(_)) {
                lines.extents.insert((at.file, at.range.start), at.range.end);
            }
        }
        lines
    }

    /// `None` in the text that glisk puts around the user's own.
    fn of(&mut self, span: Span) -> Option<Line> {
        *self.known.entry(span).or_insert_with(|| {
            let at = self.sources.range(span).filter(|at| !is_wrapper(&self.sources.file(at.file).name))?;
            let before = self.extents.range((at.file, 0)..=(at.file, at.range.start)).next_back();
            let start = before.filter(|&(_, &end)| at.range.start < end).map_or(at.range.start, |(start, _)| start.1);
            Some((at.file, self.sources.file(at.file).line_of(start)))
        })
    }
}
