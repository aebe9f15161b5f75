//! Adds the checks to a kernel.
//!
//! Tracing where each NaN comes from is slow, so a shader without side effects is written twice. The first copy only
//! screens: it notes that something is wrong. The second, with all the bookkeeping, runs where the first did so.

use super::domain::{self, Check, is_finite};
use super::problem::{Problem, Shown};
use super::races::{Races, Word};
use super::record::{self, Layout, Recorder};
use super::shadow::Shadow;
use crate::shader::{has_effects, start_of, values_of};
use glisk_ir::{
    Access, Block, Builder, Call, Code, Copier, Flow, Function, Jump, Memory, Mode, Note, Noted, Pass, Purpose, Region,
    Site, Stmt, Touch, Value, Var,
};
use glisk_ops::{Formula, Kind, Num, Op};
use glisk_sema::{BuiltinVariable, Module, Storage, VariableId, Vote};
use glisk_syntax::{Rule, Stage};
use rustc_hash::FxHashSet;

/// What to check, and where the results go.
pub struct Task<'a> {
    pub module: &'a Module,
    pub layout: &'a Layout,
    pub slot: u32,
    pub is_allowed: &'a dyn Fn(&'static Rule) -> bool,
    pub finds_races: bool,
    pub only: Option<crate::Invocation>,
    /// Whether fragments other than that one need not run, which leaves the picture undefined.
    pub skips_others: bool,
}

pub fn sanitize(kernel: &Function, task: &Task) -> Function {
    let builder = Builder::rewriting(kernel, Mode::Verbatim);
    let b = &builder;
    let copier = Copier::keeping(kernel, b, &|note| {
        task.only.is_some() || !matches!(note.what, Noted::Assigned(..) | Noted::Computed(Purpose::Return, _))
    });
    let is_unwritten = |value: Value| kernel[value].code == Code::Unwritten;
    let mut unwritten = Shadow::new(kernel, b, is_unwritten);
    for value in kernel.values().filter(|&value| is_unwritten(value)) {
        unwritten.set(value, b.uint(kernel[value].site.index() as u32 + 1));
    }
    let is_computed = |value: Value| match kernel[value].code {
        Code::Op(op, kind) => op.result(kind).is_float(),
        code => code == Code::Merged && kernel[value].width != glisk_ir::Width::Bool,
    };
    let buffer = b.buffer(task.slot, Access::Shared);
    let recorder = Recorder::new(b, task.layout, buffer);
    let (origins, tested) = (Shadow::new(kernel, b, is_computed), tested_values(kernel));
    Sanitize { copier, task, buffer, recorder, unwritten, origins, tested, lane: None, barriers: 0 }.run();
    builder.finish()
}

/// The values that are compared, or whose length is taken.
fn tested_values(kernel: &Function) -> FxHashSet<Value> {
    let mut tested = FxHashSet::default();
    kernel.body.walk(&mut |stmt| match stmt {
        Stmt::Inst(value) if matches!(kernel[*value].code, Code::Op(Op::Eq | Op::Ne, _)) => {
            tested.extend(kernel[*value].operands());
        }
        Stmt::Call(call)
            if matches!(call.formula, Formula::Length | Formula::Equal | Formula::NotEqual | Formula::Dot) =>
        {
            let is_size = call.formula != Formula::Dot || call.args[0].parts == call.args[1].parts;
            tested.extend(call.args.iter().flat_map(|arg| arg.parts.iter()).filter(|_| is_size));
        }
        _ => {}
    });
    tested
}

struct Sanitize<'a> {
    copier: Copier<'a>,
    task: &'a Task<'a>,
    buffer: Memory,
    recorder: Recorder<'a>,
    /// For an unwritten value, one more than the site that it comes from.
    unwritten: Shadow<'a>,
    /// For a NaN or an infinity, the code of the operation that first made it.
    origins: Shadow<'a>,
    tested: FxHashSet<Value>,
    /// `None` outside the shader.
    lane: Option<Lane<'a>>,
    barriers: u32,
}

/// A primitive operation or a call of a built-in.
struct Operation<'a, 'f> {
    site: Site,
    operands: &'f [Value],
    /// Each with its copy.
    results: Vec<(Value, Num<'a>)>,
    checks: Vec<Check<'a>>,
    /// The operands to record if it makes a NaN or an infinity. Sums and products seldom do, and go without.
    shown: Option<Vec<Num<'a>>>,
}

/// The state of one copy of the shader.
struct Lane<'a> {
    /// Whether the lane started as more than a helper.
    is_real: Num<'a>,
    is_discarded: Var<'a>,
    /// How many vertices it has emitted.
    emitted: Var<'a>,
    /// In the copy that only screens: whether anything has gone wrong.
    suspect: Option<Var<'a>>,
    races: Option<Races<'a>>,
}

impl<'a> Lane<'a> {
    fn new(b: &'a Builder, is_real: Num<'a>) -> Self {
        Lane { is_real, is_discarded: b.var(b.bool(false)), emitted: b.var(b.uint(0)), suspect: None, races: None }
    }
}

impl<'a> Pass<'a> for Sanitize<'a> {
    fn copier(&mut self) -> &mut Copier<'a> {
        &mut self.copier
    }

    fn region(&mut self, region: &'a Region, _: &'a [Stmt]) {
        if let Some(start) = start_of(region) {
            return self.shader(region, start);
        }
        if let Flow::If(condition, _) = region.flow {
            self.check_written(self.copier.source[condition].site, [condition]);
        }
        self.copy(region);
    }

    fn enter(&mut self, region: &'a Region, block: &'a Block) {
        if let Flow::Loop { .. } = region.flow {
            self.shadows(|shadow, _| shadow.merge(region));
        }
        self.block(block);
    }

    fn jump(&mut self, jump: &'a Jump) {
        self.shadows(|shadow, _| shadow.jump(jump));
        self.copier.copy_jump(jump);
    }

    fn inst(&mut self, value: Value) -> Num<'a> {
        let inst = &self.copier.source[value];
        if let (Code::Barrier, Some(Lane { races: Some(races), .. })) = (inst.code, &self.lane) {
            self.barriers += 1;
            self.report(inst.site, &races.barrier(self.barriers));
            return self.copier.b.uint(0);
        }
        let (copy, mut only_moves) = (self.copier.copy(value), false);
        self.shadows(|shadow, copier| only_moves = shadow.follow(copier, value));
        if let (Code::Op(op, kind), false, Some(_)) =
            (inst.code, only_moves || inst.site == Site::default(), &self.lane)
        {
            let operands: Vec<Num> = inst.operands().iter().map(|&operand| self.copier.typed(kind, operand)).collect();
            self.check_written(inst.site, inst.operands().iter().copied());
            let operation = Operation {
                site: inst.site,
                operands: inst.operands(),
                results: vec![(value, copy.reinterpret(op.result(kind)))],
                checks: domain::of_op(op, operands[0], operands[operands.len() - 1]),
                shown: (op == Op::Div).then_some(operands),
            };
            self.check_operation(operation);
        }
        copy
    }

    fn call(&mut self, call: &'a Call) -> Vec<Num<'a>> {
        let args = self.copier.arguments(call);
        let results: Vec<Num> = call.formula.expand(&args).iter().flat_map(|result| result.iter().copied()).collect();
        let operands: Vec<Value> = call.args.iter().flat_map(|arg| arg.parts.iter().copied()).collect();
        if call.formula == Formula::Narrow {
            self.unwritten.set(call.results[0], self.unwritten.get(operands[0]));
        } else {
            self.check_written(call.site, operands.iter().copied());
        }
        let is_tested = call.results.iter().any(|result| self.tested.contains(result));
        let scalars: Vec<Num> = args.iter().flat_map(|arg| arg.iter().copied()).collect();
        self.check_operation(Operation {
            site: call.site,
            operands: &operands,
            results: call.results.iter().copied().zip(results.iter().copied()).collect(),
            checks: domain::of_call(call.formula, &args, &results, is_tested),
            shown: Some(scalars).filter(|scalars| call.formula.cost() > 2 && scalars.len() <= 4),
        });
        results
    }

    fn note(&mut self, note: &'a Note) {
        if let Some(steps) = self.recorder.steps.filter(|_| crate::trace::is_step(note)) {
            steps.set(steps.get() + 1);
        }
        let (Some(lane), b) = (&self.lane, self.copier.b) else { return };
        let sources = note.values.iter().map(|&(_, value)| value);
        match note.what {
            Noted::Start | Noted::Assigned(..) | Noted::Computed(..) => {}
            Noted::Used => self.check_written(note.site, sources),
            Noted::Discard => lane.is_discarded.set(b.bool(true)),
            Noted::Index => {
                let values = values_of(&self.copier, note);
                self.check_written(note.site, sources);
                self.report(note.site, &Check::new(Problem::Index, values[0].to(Kind::Uint).ge(values[1]), &values));
            }
            Noted::Neighbours => {
                let is_present = b.inst(Code::Active, Kind::Bool, &[]) & !lane.is_discarded.get();
                let are_present = |all: Num<'a>, pattern| all & b.swizzle(all, pattern);
                let is_whole = [[1, 0, 3, 2], [2, 3, 0, 1]].into_iter().fold(is_present, are_present);
                self.report(note.site, &Check::new(Problem::Derivative, !is_whole, &[]));
            }
            // Vulkan has `nonuniformEXT` for this.
            Noted::Chosen if self.task.module.vulkan => {}
            Noted::Chosen => {
                let (choice, is_active) = (values_of(&self.copier, note)[0], b.inst(Code::Active, Kind::Bool, &[]));
                let differs =
                    |pattern| b.swizzle(is_active & lane.is_real, pattern) & b.swizzle(choice, pattern).ne(choice);
                self.report(
                    note.site,
                    &Check::new(Problem::Choice, differs([1, 0, 3, 2]) | differs([2, 3, 0, 1]), &[]),
                );
            }
            Noted::Emit => {
                let most = b.uint(self.task.module.layout.output_vertices.unwrap_or(0));
                lane.emitted.set(lane.emitted.get() + 1);
                self.report(note.site, &Check::new(Problem::Emit, lane.emitted.get().gt(most), &[most]));
            }
            Noted::Output(variable) => self.output(note, variable),
            Noted::Touched(variable, touch) => self.touch(note, variable, touch),
        }
    }
}

impl<'a> Sanitize<'a> {
    fn is_screening(&self) -> bool {
        self.lane.as_ref().is_some_and(|lane| lane.suspect.is_some())
    }

    /// Does the same for each shadow that this copy of the shader keeps.
    fn shadows(&mut self, mut apply: impl FnMut(&mut Shadow<'a>, &Copier<'a>)) {
        if self.lane.is_some() {
            apply(&mut self.unwritten, &self.copier);
            if !self.is_screening() {
                apply(&mut self.origins, &self.copier);
            }
        }
    }

    fn copy(&mut self, region: &'a Region) {
        self.shadows(|shadow, copier| shadow.open(copier, region));
        self.copier.open(region);
        self.copy_region(region);
        if !matches!(region.flow, Flow::Loop { .. }) {
            self.shadows(|shadow, _| shadow.merge(region));
        }
    }

    fn shader(&mut self, region: &'a Region, start: &'a Note) {
        let (b, values) = (self.copier.b, values_of(&self.copier, start));
        let (is_real, id) = (values[0], [values[1], values[2], values[3]]);
        let is_real = self.task.only.map_or(is_real, |only| {
            let is_stage = is_real & b.bool(only.stage == self.task.module.stage);
            id.into_iter().zip(only.id).fold(is_stage, |all, (part, wanted)| all & part.eq(wanted))
        });
        let in_full = |this: &mut Self| {
            this.recorder.steps = this.task.only.map(|_| b.var(b.uint(0)));
            let size = this.task.module.layout.local_size.unwrap_or([1; 3]);
            let races = this.task.finds_races.then(|| Races::new(b, this.buffer, this.task.layout.end(), id, size));
            this.lane = Some(Lane { races, ..Lane::new(b, is_real) });
            this.copy(region);
            this.recorder.flush(id);
            this.recorder.steps = None;
        };
        if has_effects(self.copier.source, region) {
            in_full(self);
        } else if self.task.skips_others && self.task.module.stage == Stage::Fragment {
            b.when(b.vote(Vote::Any, is_real), || in_full(self));
            self.copier.open(region);
            self.copier.merge(region);
        } else {
            let suspect = b.var(b.bool(false));
            self.lane = Some(Lane { suspect: Some(suspect), ..Lane::new(b, is_real) });
            self.copy(region);
            let results: Vec<Num> = region.merged.iter().map(|&merged| self.copier.get(merged)).collect();
            b.when(b.vote(Vote::Any, suspect.get() & is_real), || in_full(self));
            region.merged.iter().zip(results).for_each(|(&merged, result)| self.copier.set(merged, result));
        }
        self.lane = None;
    }

    /// Runs `record` in the lanes that count and where `occurs` holds, or if this copy only screens, notes them.
    fn when_wrong(&self, occurs: Num<'a>, record: impl FnOnce()) {
        if let Some(lane) = self.lane.as_ref().filter(|_| occurs.known() != Some(0)) {
            match lane.suspect {
                Some(suspect) => suspect.set(suspect.get() | occurs),
                None => self.copier.b.when(occurs & lane.is_real & !lane.is_discarded.get(), record),
            }
        }
    }

    fn report(&self, site: Site, check: &Check<'a>) {
        let (b, description) = (self.copier.b, check.problem.description());
        let cases = check.cases.iter().filter(|(occurs, _)| occurs.known() != Some(0));
        if (self.task.is_allowed)(description.rule) || site == Site::default() {
            return;
        }
        let word =
            |x: Num<'a>| if description.shown == Shown::Floats { x.to(Kind::Float) } else { x }.reinterpret(Kind::Uint);
        let first_case = || {
            let cases =
                cases.rev().map(|(occurs, operands)| (*occurs, operands.iter().map(|&x| word(x)).collect::<Vec<_>>()));
            let prefer = |(_, later): (_, Vec<Num<'a>>), (occurs, own): (Num<'a>, Vec<Num<'a>>)| {
                (occurs, own.into_iter().zip(later).map(|(own, later)| occurs.select(own, later)).collect())
            };
            cases.reduce(prefer).map(|(_, operands)| operands).unwrap_or_default()
        };
        self.when_wrong(check.occurs(), || self.recorder.event(b.uint(record::code(check.problem, site)), first_case));
    }

    fn check_written(&self, site: Site, values: impl IntoIterator<Item = Value>) {
        self.report_unwritten(Problem::Unwritten, site, values);
    }

    fn report_unwritten(&self, problem: Problem, site: Site, values: impl IntoIterator<Item = Value>) {
        let from = self.unwritten.of_any(values);
        if from.known() != Some(0) {
            self.report(site, &Check::new(problem, from.ne(0), &[from - 1]));
        }
    }

    /// Makes an operation's checks, and gives its results their origins.
    fn check_operation(&mut self, Operation { site, operands, results, checks, shown }: Operation<'a, '_>) {
        let (b, inherited) = (self.copier.b, self.origins.of_any(operands.iter().copied()));
        // What follows from a NaN that has a finding of its own needs no other.
        let is_explained = inherited.ne(0) & !record::is_of(inherited, Problem::NonFinite);
        let mut own = b.uint(record::code(Problem::NonFinite, site));
        for mut check in checks.into_iter().filter(|check| !(self.task.is_allowed)(check.problem.description().rule)) {
            check.cases.iter_mut().for_each(|(occurs, _)| *occurs &= !is_explained);
            own = check.occurs().select(b.uint(record::code(check.problem, site)), own);
            self.report(site, &check);
        }
        if self.is_screening() {
            return;
        }
        let (origin, mut are_finite) = (inherited.ne(0).select(inherited, own), b.bool(true));
        for (value, result) in results.into_iter().filter(|(_, result)| result.kind().is_float()) {
            self.origins.set(value, is_finite(result).select(b.uint(0), origin));
            are_finite &= is_finite(result);
        }
        if let Some(shown) = shown.filter(|_| are_finite.known().is_none()) {
            self.report(site, &Check::new(Problem::NonFinite, !are_finite & inherited.eq(0), &shown));
        }
    }

    /// Blames the origins of what leaves the shader.
    fn leave(&self, site: Site, values: &[(Kind, Value)], happens: Num<'a>) {
        let (b, floats) = (self.copier.b, values.iter().filter(|(kind, _)| kind.is_float()));
        for &(kind, value) in floats.filter(|_| !(self.task.is_allowed)(Problem::NonFinite.description().rule)) {
            self.when_wrong(happens & !is_finite(self.copier.typed(kind, value)), || {
                let origin = self.origins.get(value);
                self.recorder.reach(origin.ne(0).select(origin, b.uint(record::code(Problem::NonFinite, site))));
            });
        }
    }

    fn output(&self, note: &Note, variable: VariableId) {
        let (module, values) = (self.task.module, note.values.iter().map(|&(_, value)| value));
        let is_array = module.types.as_array(module[variable].ty).is_some();
        match module[variable].builtin {
            Some(BuiltinVariable::FragDepth) => self.report_unwritten(Problem::UnwrittenDepth, note.site, values),
            // Elements and members that nothing enables or reads need not be written.
            _ if is_array || module.types.as_struct(module[variable].ty).is_some() => {}
            None if module.stage != Stage::Fragment && !module[variable].written => {}
            _ => self.report_unwritten(Problem::UnwrittenOutput, note.site, values),
        }
        self.leave(note.site, &note.values, self.copier.b.bool(true));
    }

    fn touch(&self, note: &Note, variable: VariableId, touch: Touch) {
        let (values, variable) = (values_of(&self.copier, note), &self.task.module[variable]);
        let is_shared = variable.storage == Storage::Shared;
        if let Some(Lane { races: Some(races), .. }) = &self.lane
            && (is_shared || variable.written)
        {
            let buffer = if is_shared { values[1] } else { values[1] + (variable.resource + 1) * 64 };
            let checks = races.touch(&Word { is_shared, buffer, index: values[0] }, touch, values[2], note.site);
            checks.iter().for_each(|check| self.report(note.site, check));
        }
        if !is_shared {
            self.check_written(note.site, note.values[3..].iter().map(|&(_, value)| value));
            self.leave(note.site, &note.values[3..], values[2]);
        }
    }
}
