//! From the typed tree to the IR. Vectors, matrices and structs become scalars, and calls are inlined.

mod access;
mod builtin;
mod call;
mod expr;
mod host;
mod narrow;
mod opaque;
mod place;
mod size;
mod stmt;
mod survey;
mod unsupported;

use crate::{Builder, Exit, Noted, Origin, Site, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::{Module, Program, Storage, Type, Types};
use glisk_syntax::{Span, Stage};
use place::Place;
use smallvec::SmallVec;
use survey::Survey;

pub use host::{Home, Host, OpaqueOp, TextureArgs, flat_layout};
pub use survey::needs_neighbours;
pub use unsupported::check_support;

/// The most values that one stage may have once its calls are inlined.
pub const MAX_VALUES: usize = 2_000_000;
/// The deepest nest of expressions, statements and calls together.
pub const MAX_DEPTH: u32 = 5000;
/// The most words that the indexed arrays of one invocation may take.
pub const MAX_LOCAL_WORDS: u32 = 1 << 20;

/// Why a valid shader cannot run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct LowerError {
    /// Where the limit was reached.
    pub span: Span,
    /// What it is.
    pub message: String,
}

type Result<T> = std::result::Result<T, LowerError>;

/// The flat scalars of a value.
type Scalars<'a> = SmallVec<Num<'a>, 4>;

/// Writes one invocation of a stage of `program`: its global initialisers, then `main`.
///
/// `narrow` says which expressions, by their indices, compute in 16 bits. It is empty for full precision.
///
/// # Errors
/// If the shader is past a limit or uses a type that the CPU does not run. The builder is then of no more use.
///
/// # Panics
/// If the program has no such stage.
pub fn lower<'a>(
    b: &'a Builder,
    program: &Program,
    stage: Stage,
    narrow: &[bool],
    host: &mut dyn Host<'a>,
) -> Result<()> {
    let module = &program.stage(stage).expect("the program has the stage").module;
    check_support(module)?;
    let survey = Survey::new(module);
    let homes = survey.homes(b, module, host)?;
    let alive = host.alive();
    let start = [&[alive.map_or(b.bool(true), Var::get)][..], &host.identity()].concat();
    b.begin_scope();
    b.note(Noted::Start, &start);
    let mut lowering = Lowering {
        b,
        program,
        module,
        types: &module.types,
        survey: &survey,
        homes: &homes,
        alive,
        narrow,
        narrows_literals: false,
        host,
        places: vec![None; homes.len()],
        tables: access::Tables::default(),
        end: b.begin_scope(),
        frame: None,
        in_loop: false,
        depth: 0,
        steps: 0,
    };
    lowering.bind_interface();
    module.initializers.iter().try_for_each(|&initializer| lowering.stmt(initializer))?;
    if let Some(main) = module.main {
        lowering.foresee(module[main].span, size::inlined_size(module, main))?;
        lowering.call(main, &[], Site::default())?;
    }
    b.end();
    if stage != Stage::Geometry {
        lowering.note_outputs();
    }
    b.end();
    b.set_site(Site::default());
    Ok(())
}

struct Lowering<'a, 'p> {
    b: &'a Builder,
    program: &'p Program,
    module: &'p Module,
    types: &'p Types,
    survey: &'p Survey,
    homes: &'p [Option<Home<'a>>],
    host: &'p mut dyn Host<'a>,
    alive: Option<Var<'a>>,
    narrow: &'p [bool],
    /// Whether the operation that is being evaluated is narrow, so that its literal operands are too.
    narrows_literals: bool,
    /// What each variable stands for now. There is no recursion, so one entry each is enough.
    places: Vec<Option<Place<'a, 'p>>>,
    tables: access::Tables,
    /// The end of the shader.
    end: Exit,
    frame: Option<Frame<'a>>,
    in_loop: bool,
    depth: u32,
    steps: usize,
}

/// The function that is being inlined.
struct Frame<'a> {
    call: Site,
    result: Vec<Var<'a>>,
    /// None where a `return` can only be the last statement.
    on_return: Option<Exit>,
    on_break: Exit,
    on_continue: Exit,
}

impl<'a> Lowering<'a, '_> {
    fn site(&self, span: Span) -> Site {
        let caller = self.frame.as_ref().map_or_else(Site::default, |frame| frame.call);
        self.b.site(Origin { span, caller, precise: self.is_as_written() })
    }

    /// Whether arithmetic is neither fused nor reordered. Narrow arithmetic rounds after every operation.
    fn is_as_written(&self) -> bool {
        self.survey.precise || !self.narrow.is_empty()
    }

    fn note_at(&self, span: Span, what: Noted, values: &[Num<'a>]) {
        if self.b.is_annotated() {
            let outer = self.b.set_site(self.site(span));
            self.b.note(what, values);
            self.b.set_site(outer);
        }
    }

    fn note_outputs(&self) {
        for (id, variable) in self.module.variables.iter().filter(|_| self.b.is_annotated()) {
            if let (Storage::Output, Some(Home::Variables(scalars))) = (variable.storage, &self.homes[id.index()]) {
                let main = self.module.main.map_or(variable.span, |main| self.module[main].span);
                self.note_at(
                    if variable.span.is_none() { main } else { variable.span },
                    Noted::Output(id),
                    &read(scalars),
                );
            }
        }
    }

    /// Takes one step down the tree, within the limits.
    fn descend<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(span, 1)?;
        if self.depth == MAX_DEPTH {
            let message = format!("with its calls inlined, this shader nests more than {MAX_DEPTH} levels deep");
            return Err(LowerError { span, message });
        }
        self.depth += 1;
        let result = crate::with_stack(|| step(self));
        self.depth -= 1;
        result
    }

    /// Counts work that may not show as values, such as copies.
    fn spend(&mut self, span: Span, steps: usize) -> Result<()> {
        self.steps += steps;
        self.foresee(span, 0)
    }

    /// Fails if this many more steps would be too many.
    fn foresee(&self, span: Span, steps: usize) -> Result<()> {
        if self.b.size().max(self.steps.saturating_add(steps) / 4) <= MAX_VALUES {
            return Ok(());
        }
        let message = format!("with its calls inlined, this shader has more than {MAX_VALUES} operations");
        Err(LowerError { span, message })
    }

    /// The kind of each flat scalar. An opaque or subroutine value is an index.
    fn kinds(&self, ty: Type) -> SmallVec<Kind, 16> {
        let mut kinds = SmallVec::new();
        self.types.for_each_leaf(ty, &mut |leaf| match leaf.numeric() {
            Some(numeric) => kinds.extend(std::iter::repeat_n(numeric.scalar.kind(), numeric.count())),
            None => kinds.push(Kind::Uint),
        });
        kinds
    }

    /// A variable that nothing has written for each flat scalar.
    fn variables(&self, ty: Type) -> Vec<Var<'a>> {
        self.kinds(ty).iter().map(|&kind| self.b.var(self.b.unwritten(kind))).collect()
    }

    /// Whether the lane's writes to memory count: those of a helper do not.
    fn enabled(&self) -> Num<'a> {
        self.alive.map_or_else(|| self.b.bool(true), Var::get)
    }
}

fn assign<'a>(variables: &[Var<'a>], values: &[Num<'a>]) {
    variables.iter().zip(values).for_each(|(variable, &value)| variable.set(value));
}

fn read<'a>(variables: &[Var<'a>]) -> Scalars<'a> {
    variables.iter().map(|variable| variable.get()).collect()
}
