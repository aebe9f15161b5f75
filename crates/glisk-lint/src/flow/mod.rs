//! Flow analysis: what is written, what values can be taken, and what is the same for all invocations.
//!
//! Each function is walked once, after those that it calls, so the time is linear in the size of the shader. A loop
//! forgets the variables that it writes, apart from a plain counter. Where the analysis cannot tell, it gives the
//! shader the benefit of the doubt.

mod branches;
mod calls;
mod expressions;
mod loops;
mod range;
mod state;
mod transfer;
mod value;
mod writes;

use glisk_sema::{
    BuiltinVariable, Direction, ExprId, FunctionId, Interpolation, Module, Storage, Variable, VariableId,
};
use glisk_syntax::Stage;
use rustc_hash::FxHashMap;

pub use self::range::Range;
pub use self::state::Parts;
use self::state::{Slot, State};
pub use self::value::{Inputs, Value};
pub use self::writes::Write;
use crate::tree::expression_span;

/// What the analysis found in one shader.
pub struct Flow {
    /// For each expression.
    pub values: Vec<Value>,
    /// The calls, operators, indexings and conversions that can run, function by function.
    pub sites: Vec<Site>,
    /// For each function.
    pub functions: Vec<Summary>,
    pub unwritten_reads: Vec<UnwrittenRead>,
    pub writes: Vec<Write>,
    /// The argument of each parameter whose function is called just once.
    pub only_arguments: FxHashMap<VariableId, ExprId>,
}

/// An operation, and what decides whether it runs.
#[derive(Clone, Copy)]
pub struct Site {
    pub expr: ExprId,
    /// `None` in a global's initialiser.
    pub function: Option<FunctionId>,
    pub control: Control,
}

/// The conditions on the way to a point of a function.
#[derive(Clone, Copy, Default)]
pub struct Control {
    pub inputs: Inputs,
    /// The condition that is likeliest to be why invocations part.
    pub cause: Option<ExprId>,
}

impl Control {
    fn and(self, inner: Control) -> Control {
        let inner_decides = inner.inputs.has(Inputs::VARYING) || !self.inputs.has(Inputs::VARYING);
        Control { inputs: self.inputs | inner.inputs, cause: inner.cause.filter(|_| inner_decides).or(self.cause) }
    }
}

/// What callers know of a function, and what it knows of them.
#[derive(Clone, Default)]
pub struct Summary {
    result: Option<Value>,
    /// For each parameter, the parts that the body writes.
    written: Vec<Parts>,
    /// For each parameter, the parts of the argument that the body reads.
    read: Vec<Parts>,
    /// What the arguments of all calls depend on.
    pub arguments: Vec<Inputs>,
    /// The calls of it, in code that `main` reaches.
    calls: Vec<ExprId>,
    /// Whether `main` reaches it.
    pub reached: bool,
    /// The condition under which some invocations call it while their neighbours do not.
    pub divergence: Option<ExprId>,
    /// A condition that lets it end without writing `gl_FragDepth`, which it writes on another path.
    pub skips_depth: Option<ExprId>,
}

/// A read of something that has no value yet.
pub struct UnwrittenRead {
    pub expr: ExprId,
    pub variable: VariableId,
    pub function: Option<FunctionId>,
    /// The unwritten parts that are read.
    pub parts: Parts,
    /// The condition that skips the write, if some path has one.
    pub condition: Option<ExprId>,
}

impl Flow {
    /// What `inputs`, which are in `function`, come to over all its calls.
    pub fn resolve(&self, inputs: Inputs, function: Option<FunctionId>) -> Inputs {
        function
            .map_or(inputs, |function| inputs.substitute(self.functions[function.index()].arguments.iter().copied()))
    }

    /// The condition under which `site` runs for some invocations and not for their neighbours.
    pub fn divergence(&self, site: &Site) -> Option<ExprId> {
        let own = site.control.cause.filter(|_| self.resolve(site.control.inputs, site.function).has(Inputs::VARYING));
        own.or_else(|| self.functions[site.function?.index()].divergence)
    }
}

/// The walk's place in the code.
struct Walker<'a> {
    module: &'a Module,
    flow: Flow,
    state: State,
    first_written_by_main: Vec<VariableId>,
    function: Option<FunctionId>,
    control: Control,
    /// Whether the path so far has ended in a jump.
    ended: bool,
    /// Equal at two points when reaching the first means reaching the second.
    region: u32,
    regions: u32,
    /// The conditions of the jumps met so far that leave the innermost loop or switch, and the function.
    jumps: [Control; 2],
    /// `gl_FragDepth`, if the shader writes it.
    depth: Option<VariableId>,
    /// The condition of an exit at which it was unwritten.
    exit_without_depth: Option<ExprId>,
}

/// Analyses a shader that has no errors.
pub fn analyze(module: &Module) -> Flow {
    let writes = writes::find(module);
    let (slots, first_written_by_main) = initial_slots(module, &writes);
    let flow = Flow {
        values: vec![Value::unknown(Inputs::UNKNOWN); module.exprs.len()],
        sites: Vec::with_capacity(module.exprs.len() / 2),
        functions: vec![Summary::default(); module.functions.len()],
        unwritten_reads: Vec::new(),
        writes,
        only_arguments: FxHashMap::default(),
    };
    let is_depth = |variable: &Variable| variable.builtin == Some(BuiltinVariable::FragDepth) && variable.written;
    let mut walker = Walker {
        module,
        flow,
        state: State::new(slots),
        first_written_by_main,
        function: None,
        control: Control::default(),
        ended: false,
        region: 0,
        regions: 0,
        jumps: Default::default(),
        depth: module.variables.iter().find(|(_, variable)| is_depth(variable)).map(|(id, _)| id),
        exit_without_depth: None,
    };
    walker.globals();
    let order = calls::callees_first(module);
    let sites: Vec<_> = order.iter().map(|&function| walker.function(function)).collect();
    calls::pass_down(module, &mut walker.flow, order.into_iter().zip(sites).rev());
    walker.flow
}

/// The variables as a function finds them, and the globals that `main` finds unwritten although others do not.
fn initial_slots(module: &Module, writes: &[Write]) -> (Vec<Slot>, Vec<VariableId>) {
    let mut slots: Vec<_> = module.variables.items().iter().map(|variable| initial_slot(module, variable)).collect();
    let main = module.main.and_then(|main| expression_span(module, module[main].body?)).unwrap_or_default();
    // Only in `main` is it known what has run before. Other invocations write `shared` variables at any time.
    let is_ordered =
        |write: &&Write| main.contains(&write.expr.index()) && module[write.variable].storage != Storage::Shared;
    let mut ordered = Vec::new();
    for in_main in [false, true] {
        for write in writes.iter().filter(|write| write.initializes && is_ordered(write) == in_main) {
            let written = std::mem::replace(&mut slots[write.variable.index()].written, Parts::MAX);
            ordered.extend((in_main && written == 0).then_some(write.variable));
        }
    }
    (slots, ordered)
}

fn initial_slot(module: &Module, variable: &Variable) -> Slot {
    use BuiltinVariable::*;
    let value = match (variable.storage, variable.builtin) {
        (_, Some(LocalInvocationId)) if let Some(size) = module.layout.local_size => {
            let ranges = [size[0], size[1], size[2], 1].map(|count| Range::spanning(0.0, count as f32 - 1.0));
            Value { ranges, ..Value::unknown(Inputs::VARYING) }
        }
        (_, Some(LocalInvocationIndex)) if let Some(size) = module.layout.local_size => Value::new(
            Range::spanning(0.0, size.iter().map(|&count| count as f32).product::<f32>() - 1.0),
            Inputs::VARYING,
        ),
        (_, Some(FragCoord | PointCoord | VertexId | InstanceId | GlobalInvocationId)) => {
            Value::new(Range::NOT_NEGATIVE, Inputs::VARYING)
        }
        // These are the same over a primitive, which is all that derivatives need.
        (_, Some(FrontFacing | PrimitiveId | Layer | ViewportIndex | SampleId)) => Value::unknown(Inputs::UNKNOWN),
        (Storage::Input, _) if variable.qualifiers.interpolation != Some(Interpolation::Flat) => {
            Value::unknown(Inputs::VARYING)
        }
        (Storage::Uniform, _) => Value::unknown(Inputs::UNIFORM),
        _ => Value::unknown(Inputs::UNKNOWN),
    };
    let starts_unwritten = match variable.storage {
        Storage::Local | Storage::Parameter(Direction::Out) => true,
        Storage::Global | Storage::Shared => module.main.is_some() && variable.value.is_empty(),
        Storage::Output => module.main.is_some() && !matches!(module.stage, Stage::TessControl | Stage::Mesh),
        _ => false,
    };
    Slot::new(value, if starts_unwritten { 0 } else { Parts::MAX })
}
