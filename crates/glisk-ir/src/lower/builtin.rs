//! Calls of built-in functions.

use super::expr::converted;
use super::place::{At, Place};
use super::{LowerError, Lowering, Result, Scalars};
use crate::{Noted, Touch};
use glisk_ops::{Formula, Kind, Tensor};
use glisk_sema::{AtomicOp, Builtin, ExprId, Extended, InterpolateAt};

impl<'a> Lowering<'a, '_> {
    pub(super) fn builtin(&mut self, function: Builtin, args: &[ExprId], id: ExprId) -> Result<Scalars<'a>> {
        let (b, ty) = (self.b, self.module[id].ty);
        let stream = args.first().and_then(|&arg| self.module.value(arg)).map_or(0, |value| value[0].bits as u32);
        match function {
            Builtin::Formula(formula) => return self.formula(formula, args, id),
            Builtin::Atomic(op) => return self.atomic(op, args),
            Builtin::Interpolate(at) => return self.interpolate(at, args),
            Builtin::Derivative(axis, granularity) => {
                let operand = self.expr(args[0])?;
                b.note(Noted::Neighbours, &[]);
                return Ok(operand.iter().map(|&x| b.derivative(x, axis, granularity)).collect());
            }
            Builtin::Vote(vote) => return Ok(self.expr(args[0])?.iter().map(|&x| b.vote(vote, x)).collect()),
            // A texture is bound together with its sampling state.
            Builtin::Extended(Extended::Combine | Extended::NonUniform) => return self.expr(args[0]),
            Builtin::Barrier => b.barrier(),
            // Writes to memory are never delayed or moved.
            Builtin::MemoryBarrier(_) => {}
            Builtin::EmitVertex => {
                b.note(Noted::Emit, &[]);
                self.note_outputs();
                self.hosted(|host| host.emit_vertex(stream));
            }
            Builtin::EndPrimitive => self.hosted(|host| host.end_primitive(stream)),
            _ => return self.opaque_builtin(function, args, ty),
        }
        Ok(Scalars::new())
    }

    /// What the host writes is not the shader's own code, so it has no site.
    pub(super) fn hosted<T>(&mut self, write: impl FnOnce(&mut dyn super::Host<'a>) -> T) -> T {
        let outer = self.b.set_site(Default::default());
        let result = write(self.host);
        self.b.set_site(outer);
        result
    }

    /// The flat scalars of all of `args`.
    pub(super) fn all(&mut self, args: &[ExprId]) -> Result<Vec<glisk_ops::Num<'a>>> {
        let mut scalars = Vec::new();
        for &arg in args {
            scalars.extend(self.expr(arg)?);
        }
        Ok(scalars)
    }

    fn formula(&mut self, formula: Formula, args: &[ExprId], id: ExprId) -> Result<Scalars<'a>> {
        let (inputs, outputs) = args.split_at(args.len() - formula.outputs());
        let mut inputs: Vec<Tensor> = inputs.iter().map(|&arg| self.tensor(arg)).collect::<Result<_>>()?;
        let places: Vec<Place> = outputs.iter().map(|&arg| self.place(arg)).collect::<Result<_>>()?;

        if let Some(results) = self.is_narrow(id).then(|| self.narrow_formula(formula, &inputs)).flatten() {
            return Ok(results);
        }
        let mut kinds = self.kinds(self.module[id].ty);
        let (returned, size) = (kinds.len(), inputs[0].len());
        let output_kind = if formula == Formula::Frexp { Kind::Int } else { inputs[0].kind() };
        kinds.extend(std::iter::repeat_n(output_kind, size * outputs.len()));
        let results = self.b.call(formula.specialize(&mut inputs), &inputs, &kinds);
        for ((&arg, place), values) in outputs.iter().zip(&places).zip(results[returned..].chunks(size)) {
            self.store_named(arg, place, &converted(self.module[arg].ty, values));
        }
        Ok(results[..returned].iter().copied().collect())
    }

    fn atomic(&mut self, op: AtomicOp, args: &[ExprId]) -> Result<Scalars<'a>> {
        let (place, operands) = (self.place(args[0])?, self.all(&args[1..])?);
        let At::Memory(mut address) = place.at else {
            let message = "an atomic operation needs buffer or shared memory".into();
            return Err(LowerError { span: self.module[args[0]].span, message });
        };
        if let Some(swizzle) = place.swizzle.filter(|_| self.types.indexed(place.ty).is_some()) {
            address = address.element(self.b.uint(swizzle[0].into()), Some(4), 1);
        }
        self.note_touch(address, Touch::Atomic, &[]);
        let olds = self.writable(address).map(|(buffer, on)| self.b.atomic(on, op, buffer, address.word, &operands));
        Ok(olds.reduce(|old, other| old | other).or(Some(operands[0].like(0))).into_iter().collect())
    }

    /// Evaluates the first argument as if its variable had been interpolated at the other place.
    fn interpolate(&mut self, at: InterpolateAt, args: &[ExprId]) -> Result<Scalars<'a>> {
        let argument = self.all(&args[1..])?;
        let Some(variable) = self.module.root_variable(args[0]) else { return self.expr(args[0]) };
        let moved =
            Place::values(self.module[variable].ty, &self.hosted(|host| host.interpolate(variable, at, &argument)));
        let usual = self.places[variable.index()].replace(moved);
        let value = self.expr(args[0]);
        self.places[variable.index()] = usual;
        value
    }
}
