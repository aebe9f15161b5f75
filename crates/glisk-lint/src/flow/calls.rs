//! Functions and their calls.

use std::ops::Range as Span;

use glisk_sema::{Direction, ExprId, ExprKind, FunctionId, Module, StmtKind, Storage};

use super::{Control, Flow, Inputs, Parts, Value, Walker, transfer, writes};
use crate::tree::expression_span;

/// The functions that have bodies, each after those that it calls.
pub fn callees_first(module: &Module) -> Vec<FunctionId> {
    let body = |function: FunctionId| module[function].body.and_then(|body| expression_span(module, body));
    let (mut order, mut seen) = (Vec::new(), vec![false; module.functions.len()]);
    // Each open function, with those of its expressions that are still to be searched.
    let mut path: Vec<(FunctionId, Span<usize>)> = Vec::new();
    for root in module.functions.ids() {
        let mut next = Some(root);
        loop {
            if let Some(function) = next.filter(|function| !std::mem::replace(&mut seen[function.index()], true)) {
                path.push((function, body(function).unwrap_or_default()));
            }
            let Some((function, rest)) = path.last_mut() else { break };
            next = rest.find_map(|index| match module[ExprId::new(index)].kind {
                ExprKind::Call { function, .. } => Some(function),
                _ => None,
            });
            if next.is_none() {
                order.extend(module[*function].body.map(|_| *function));
                path.pop();
            }
        }
    }
    order
}

/// Tells each function how it is called. `callers_first` has the functions with their parts of the sites.
pub fn pass_down(module: &Module, flow: &mut Flow, callers_first: impl Iterator<Item = (FunctionId, Span<usize>)>) {
    for (function, sites) in callers_first {
        let summary = &mut flow.functions[function.index()];
        summary.reached |= module.main == Some(function);
        if !summary.reached {
            summary.arguments.fill(Inputs::UNKNOWN);
            continue;
        }
        if let &[call] = &summary.calls[..] {
            flow.only_arguments.extend(module[function].parameters.iter().copied().zip(module.operands(call)));
        }
        for index in sites {
            let site = flow.sites[index];
            let ExprKind::Call { function: callee, args } = module[site.expr].kind else { continue };
            for (index, arg) in module[args].iter().enumerate() {
                let inputs = flow.resolve(flow.values[arg.index()].inputs, site.function);
                if let Some(all) = flow.functions[callee.index()].arguments.get_mut(index) {
                    *all |= inputs;
                }
            }
            let divergence = flow.divergence(&site);
            let summary = &mut flow.functions[callee.index()];
            summary.divergence = summary.divergence.or(divergence);
            summary.calls.push(site.expr);
            summary.reached = true;
        }
    }
}

impl Walker<'_> {
    /// Walks the initialisers. A global keeps its value only if nothing else writes it.
    pub(super) fn globals(&mut self) {
        self.first_written_by_main.iter().for_each(|&variable| self.state.edit(variable).written = 0);
        for &statement in &self.module.initializers {
            let StmtKind::Declare { variable, initializer: Some(_) } = self.module[statement].kind else { continue };
            self.statement(statement);
            if self.module[variable].written {
                self.state.edit(variable).value = Value::unknown(Inputs::UNKNOWN);
            }
        }
        self.first_written_by_main.retain(|&variable| self.state.get(variable).written == 0);
        self.first_written_by_main.iter().for_each(|&variable| self.state.edit(variable).written = Parts::MAX);
    }

    /// Walks a function, and gives its part of the sites.
    pub(super) fn function(&mut self, id: FunctionId) -> Span<usize> {
        let (module, function) = (self.module, &self.module[id]);
        let (fork, first_site) = (self.state.fork(), self.flow.sites.len());
        (self.function, self.ended, self.exit_without_depth) = (Some(id), false, None);
        (self.control, self.jumps) = (Control::default(), Default::default());
        self.enter_region();
        let summary = &mut self.flow.functions[id.index()];
        let count = function.parameters.len();
        (summary.written, summary.read, summary.arguments) =
            (vec![0; count], vec![0; count], vec![Inputs::NONE; count]);
        for (index, &parameter) in function.parameters.iter().enumerate() {
            let slot = self.state.edit(parameter);
            // A read of what the body has not written is a read of the argument.
            (slot.value, slot.written) = (Value::unknown(Inputs::parameter(index)), 0);
        }
        if module.main == Some(id) {
            self.first_written_by_main.iter().for_each(|&variable| self.state.edit(variable).written = 0);
        }
        function.body.into_iter().for_each(|body| self.statement(body));
        if !self.ended {
            self.leave();
        }
        self.state.discard(fork);
        first_site..self.flow.sites.len()
    }

    /// Notes the state in which the function returns.
    pub(super) fn leave(&mut self) {
        let Some(function) = self.function else { return };
        let summary = &mut self.flow.functions[function.index()];
        for (written, &parameter) in summary.written.iter_mut().zip(&self.module[function].parameters) {
            *written |= self.state.get(parameter).written;
        }
        if let Some(depth) = self.depth.map(|depth| self.state.get(depth)) {
            let exit = self.control.cause.filter(|_| depth.written == 0);
            self.exit_without_depth = self.exit_without_depth.or(exit);
            summary.skips_depth = self.exit_without_depth.or(depth.gap.and_then(|gap| gap.condition));
        }
    }

    pub(super) fn returns(&mut self, value: Value) {
        let Some(function) = self.function else { return };
        let result = &mut self.flow.functions[function.index()].result;
        let value = Value { inputs: value.inputs | self.control.inputs, origin: None, tested: false, ..value };
        *result = Some(result.map_or(value, |earlier| earlier.join(&value)));
    }

    /// A call of any kind.
    pub(super) fn call(&mut self, expr: ExprId, args: &[ExprId]) -> Value {
        let module = self.module;
        let callee = match module[expr].kind {
            ExprKind::Call { function, .. } => Some(function.index()),
            _ => None,
        };
        let parts =
            |list: Option<&Vec<Parts>>, index: usize| list.and_then(|it| it.get(index).copied()).unwrap_or(Parts::MAX);
        for (index, &arg) in args.iter().enumerate() {
            let read = parts(callee.map(|callee| &self.flow.functions[callee].read), index);
            self.expression_in_part(
                arg,
                if writes::direction(module, expr, index) == Direction::Out { 0 } else { read },
            );
        }
        let mut value = match callee.and_then(|callee| self.flow.functions[callee].result) {
            Some(mut result) => {
                // The arguments may rule out the extremes.
                result.ranges = result.ranges.map(super::Range::blurred);
                result.inputs = result.inputs.substitute(args.iter().map(|arg| self.flow.values[arg.index()].inputs));
                result
            }
            None => transfer::evaluate(module, &self.flow.values, expr),
        };
        if !matches!(module[expr].kind, ExprKind::Builtin { function, .. } if crate::tree::is_computed(function))
            && callee.is_none()
        {
            value.inputs |= Inputs::UNKNOWN;
        }
        for (index, &arg) in
            args.iter().enumerate().filter(|&(index, _)| writes::direction(module, expr, index) != Direction::In)
        {
            let written = parts(callee.map(|callee| &self.flow.functions[callee].written), index);
            self.store(arg, Value::unknown(Inputs::UNKNOWN), written);
        }
        value
    }

    /// Notes that the function reads these parts of a parameter as the caller gave them. Gives whether it did give any.
    pub(super) fn reads_argument(&mut self, variable: glisk_sema::VariableId, parts: Parts) -> bool {
        let (Some(function), Storage::Parameter(Direction::In | Direction::InOut)) =
            (self.function, self.module[variable].storage)
        else {
            return false;
        };
        if let Some(index) = self.module[function].parameters.iter().position(|&parameter| parameter == variable) {
            self.flow.functions[function.index()].read[index] |= parts;
        }
        true
    }
}
