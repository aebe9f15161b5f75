//! Calls of the shader's own functions, which are inlined (GLSL 4.60, "Function Calling Conventions").

use super::expr::converted;
use super::place::Place;
use super::{Frame, Lowering, Result, Scalars, assign, read};
use crate::{Site, with_stack};
use glisk_sema::{Direction, Expr, ExprId, FunctionId, Module, StmtId, StmtKind, Storage, Type, VariableId};

/// An evaluated argument.
enum Argument<'a, 'p> {
    /// A constant that the function does not change.
    Constant(Place<'a, 'p>),
    Copied {
        value: Option<Scalars<'a>>,
        back_to: Option<Place<'a, 'p>>,
    },
}

impl<'a, 'p> Lowering<'a, 'p> {
    pub(super) fn call(&mut self, id: FunctionId, args: &[ExprId], call: Site) -> Result<Scalars<'a>> {
        let function = &self.module[id];
        let evaluated = function.parameters.iter().zip(args).map(|(&parameter, &arg)| self.argument(parameter, arg));
        let evaluated: Vec<Argument> = evaluated.collect::<Result<_>>()?;
        let result = self.variables(function.result);
        // Until the function's own scope opens, nothing jumps.
        let frame = Frame { call, result, on_return: None, on_break: self.end, on_continue: self.end };
        let caller = self.frame.replace(frame);
        for (&parameter, argument) in function.parameters.iter().zip(&evaluated) {
            match argument {
                Argument::Constant(place) => self.bind_constant(parameter, place.clone()),
                Argument::Copied { value, .. } => self.declare(parameter, value.as_deref()),
            }
        }
        function.body.map(|body| self.body(body)).transpose()?;
        let result = std::mem::replace(&mut self.frame, caller).map(|frame| read(&frame.result));

        for ((&parameter, argument), &arg) in function.parameters.iter().zip(&evaluated).zip(args) {
            if let Argument::Copied { back_to: Some(target), .. } = argument
                && let Some(source) = self.places[parameter.index()].clone()
            {
                let values = converted(self.module[arg].ty, &self.load(&source));
                self.store_named(arg, target, &values);
            }
        }
        Ok(result.unwrap_or_default())
    }

    /// Opens a scope only for an early `return`, because a scope hides from the caller how its results were computed.
    fn body(&mut self, body: StmtId) -> Result<()> {
        if !returns_early(self.module, body, true) {
            return self.stmt(body);
        }
        self.frame().on_return = Some(self.b.begin_scope());
        self.stmt(body).map(|()| self.b.end())
    }

    fn argument(&mut self, parameter: VariableId, arg: ExprId) -> Result<Argument<'a, 'p>> {
        let (declared, place) = (&self.module[parameter], self.place(arg)?);
        self.spend(self.module[arg].span, self.types.scalar_count(declared.ty) as usize)?;
        Ok(match declared.storage {
            Storage::Parameter(Direction::Out) => Argument::Copied { value: None, back_to: Some(place) },
            Storage::Parameter(Direction::InOut) => {
                Argument::Copied { value: Some(self.read_as(arg, &place)), back_to: Some(place) }
            }
            _ if place.is_constant() && !declared.written => Argument::Constant(place),
            _ => Argument::Copied { value: Some(self.read_as(arg, &place)), back_to: None },
        })
    }

    /// Calls whichever function the uniform picks. One that picks none gives an unwritten value.
    pub(super) fn call_subroutine(&mut self, call: &Expr, uniform: ExprId, args: &[ExprId]) -> Result<Scalars<'a>> {
        let (picked, result, site) = (self.scalar(uniform)?, self.variables(call.ty), self.site(call.span));
        for (id, function) in self.module.functions.iter() {
            if let Some(subroutine) = &function.subroutine
                && let Some(index) = subroutine.index
                && subroutine.types.contains(&self.module[uniform].ty)
            {
                let run = |this: &mut Self| this.call(id, args, site).inspect(|value| assign(&result, value));
                self.either(Type::VOID, picked.eq(index), run, |_| Ok(Scalars::new()))?;
            }
        }
        Ok(read(&result))
    }
}

/// Whether the statement holds a `return`, other than the one that ends the function.
fn returns_early(module: &Module, id: StmtId, ends_function: bool) -> bool {
    let returns = |&id: &StmtId| returns_early(module, id, false);
    with_stack(|| match module[id].kind {
        StmtKind::Return(_) => !ends_function,
        StmtKind::Block(stmts) => module[stmts]
            .split_last()
            .is_some_and(|(&last, rest)| rest.iter().any(returns) || returns_early(module, last, ends_function)),
        StmtKind::If { then, otherwise, .. } => returns(&then) || otherwise.iter().any(returns),
        StmtKind::Switch { cases, .. } => module[cases].iter().flat_map(|case| &module[case.body]).any(returns),
        StmtKind::Loop { body, .. } => returns(&body),
        _ => false,
    })
}
