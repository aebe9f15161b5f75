//! Calls of built-in functions.

use glisk_ops::{Formula, Operator};
use glisk_syntax::ast::Ident;
use glisk_syntax::{Span, Stage};
use smallvec::SmallVec;

use super::Checker;
use super::calls::{Args, Callee, Candidate};
use crate::builtins::overload::{Overload, Slot};
use crate::builtins::{self, FUNCTIONS};
use crate::conversions::Parameters;
use crate::gate::VERT;
use crate::{
    Access, Builtin, ExprId, ExprKind, Extended, ImageFormat, List, Precision, Scalar, Storage, Type, features, limits,
    rules,
};

impl Checker<'_> {
    /// Finds the built-in that takes exactly these types. Failing that, adds those that need conversions.
    pub(super) fn find_builtin(
        &mut self,
        name: &str,
        types: &[Type],
        candidates: &mut SmallVec<Candidate, 2>,
    ) -> Option<(u16, Type)> {
        let dialect = self.dialect;
        let rows = builtins::functions_named(name)
            .filter(|(_, row)| row.parameters.len() == types.len() && dialect.has(&row.gate));
        for (index, row) in rows.clone() {
            for generic in row.generics(types) {
                if row.parameters.iter().zip(types).all(|(slot, &ty)| slot.resolve(generic, ty, &mut self.types) == ty)
                {
                    return Some((index, generic));
                }
            }
        }
        for (index, row) in rows {
            for generic in row.generics(types) {
                let parameters = self.builtin_parameters(row, generic, types);
                if self.dialect.accepts(&parameters, types) && candidates.iter().all(|known| known.1 != parameters) {
                    candidates.push((Callee::Builtin(index, generic), parameters));
                }
            }
        }
        None
    }

    fn builtin_parameters(&mut self, row: &Overload, generic: Type, types: &[Type]) -> Parameters {
        let arguments = types.iter().copied().chain(std::iter::repeat(Type::VOID));
        let slots = row.parameters.iter().zip(arguments);
        slots.map(|(slot, argument)| (slot.resolve(generic, argument, &mut self.types), slot.direction())).collect()
    }

    /// The signatures of the built-in `name` that are worth showing beside a call with these types.
    pub(super) fn nearby_builtins(&mut self, name: &str, types: &[Type]) -> Vec<Parameters> {
        let mut found = Vec::new();
        let fallbacks = [Type::FLOAT, Type::vector(Scalar::Float, 3), Type::matrix(Scalar::Float, 3, 3)];
        for (_, row) in
            builtins::functions_named(name).filter(|(_, row)| self.dialect.has(&row.gate)).collect::<Vec<_>>()
        {
            let like = |ty: &Type| row.generics(&[*ty; 6]);
            let mut generics: Vec<_> = types.iter().flat_map(like).collect();
            if generics.is_empty() {
                generics.extend(fallbacks.iter().flat_map(like));
            }
            let doubles = self.has(&features::DOUBLES);
            generics
                .retain(|generic| doubles || generic.numeric().is_none_or(|numeric| numeric.scalar != Scalar::Double));
            for generic in generics {
                let parameters = self.builtin_parameters(row, generic, types);
                if !found.contains(&parameters) {
                    found.push(parameters);
                }
            }
        }
        found
    }

    /// Reports a built-in that another version or stage has, if there is one.
    pub(super) fn explain_missing_builtin(&mut self, callee: Ident, types: &[Type]) -> bool {
        let (name, dialect) = (self.name(callee.name), self.dialect);
        let rows = builtins::functions_named(name).map(|(_, row)| row);
        let none_here = !rows.clone().any(|row| dialect.has(&row.gate));
        let mut fitting = rows.clone().filter(|row| !dialect.has(&row.gate)).filter(|row| {
            row.generics(types).into_iter().any(|generic| {
                let parameters = self.builtin_parameters(row, generic, types);
                self.dialect.accepts(&parameters, types)
            })
        });
        let Some(row) = fitting.next().or(rows.clone().next().filter(|_| none_here)) else { return false };
        let what = if none_here { format!("`{name}`") } else { format!("this form of `{name}`") };
        let diagnostic = self.unavailable(&row.gate, callee.span, &what);
        if let (true, Builtin::Texture(lookup)) = (dialect.removed(&row.gate), row.meaning) {
            let level = if lookup.access == Access::Level { "Lod" } else { "" };
            let modern = format!("texture{}{level}", if lookup.projective { "Proj" } else { "" });
            diagnostic.help(format!("use `{modern}`")).fix(callee.span, modern);
        }
        true
    }

    pub(super) fn call_builtin(&mut self, overload: u16, generic: Type, mut args: Args, span: Span) -> Option<ExprId> {
        let row = &FUNCTIONS[usize::from(overload)];
        self.require(&row.gate, span, format_args!("`{}`", row.name));
        for (slot, arg) in row.parameters.iter().zip(&mut args) {
            let ty = slot.resolve(generic, self.module[*arg].ty, &mut self.types);
            *arg = self.pass(*arg, ty, slot.direction());
        }
        let value = match row.meaning {
            // Calls of built-ins became constant expressions in GLSL 120.
            Builtin::Formula(formula) if self.at_least(120, 100) && !matches!(formula, Formula::Noise(_)) => {
                if row.meaning.is_pure(overload) { self.fold_formula(formula, &args) } else { List::EMPTY }
            }
            Builtin::Formula(_) => List::EMPTY,
            Builtin::Derivative(..) if self.at_least(120, 100) => self.fold_each(args[0], |part| part.like(0)),
            _ => {
                self.check_builtin_arguments(row, &args, span);
                List::EMPTY
            }
        };
        let ty = row.result.resolve(generic, Type::VOID, &mut self.types);
        let precision = self
            .builtin_precision(row.meaning, &args)
            .filter(|_| ty.numeric().is_some_and(|n| n.scalar != Scalar::Bool));
        let kind = ExprKind::Builtin { function: row.meaning, overload, args: self.module.expr_lists.add_list(args) };
        Some(self.add(kind, ty, span, precision, value))
    }

    /// The precision of a result (GLSL ES 3.20, Built-In Functions).
    fn builtin_precision(&self, meaning: Builtin, args: &[ExprId]) -> Option<Precision> {
        use Formula::*;
        let mut precisions = args.iter().map(|&arg| self.module[arg].precision);
        let fixed = match meaning {
            Builtin::Formula(UnpackHalf2x16 | UnpackUnorm4x8 | UnpackSnorm4x8) => Precision::Medium,
            Builtin::Formula(BitCount | FindLsb | FindMsb) => Precision::Low,
            Builtin::Formula(
                FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat | PackUnorm2x16 | PackSnorm2x16
                | PackUnorm4x8 | PackSnorm4x8 | PackHalf2x16 | UnpackUnorm2x16 | UnpackSnorm2x16 | Frexp | Ldexp
                | UaddCarry | UsubBorrow | BitfieldReverse,
            )
            | Builtin::Size
            | Builtin::ImageAtomic(_) => Precision::High,
            Builtin::Formula(BitfieldExtract) | Builtin::Texture(_) | Builtin::ImageLoad | Builtin::Interpolate(_) => {
                return precisions.next().flatten();
            }
            _ => return precisions.flatten().max(),
        };
        self.is_es().then_some(fixed)
    }

    fn check_builtin_arguments(&mut self, row: &Overload, args: &[ExprId], span: Span) {
        for (slot, &arg) in row.parameters.iter().zip(args) {
            let storage = self.module.root_variable(arg).map(|root| self.module[root].storage);
            let fault = match slot {
                Slot::Offset | Slot::Offsets => self.constant_outside(arg, "a texel offset", limits::TEXEL_OFFSETS),
                Slot::ConstInt if matches!(row.meaning, Builtin::Texture(_) | Builtin::Extended(_)) => {
                    self.constant_outside(arg, "the component", [0, 3])
                }
                Slot::ConstInt => {
                    self.require_constant(arg, "the stream");
                    None
                }
                Slot::Const(_) => {
                    self.require_constant(arg, "this argument");
                    None
                }
                Slot::Memory
                    if !matches!(storage, Some(Storage::Buffer | Storage::Shared | Storage::Payload(_)))
                        && !self.module.is_behind_reference(arg) =>
                {
                    Some(format!("`{}` works only on `buffer` and `shared` variables", row.name))
                }
                Slot::Interpolant if !self.is_interpolant(arg) => {
                    Some(format!("`{}` needs an input variable", row.name))
                }
                _ => None,
            };
            if let Some(fault) = fault {
                self.error(&rules::INVALID_ARGUMENT, self.module[arg].span, fault);
            }
        }
        match row.meaning {
            Builtin::ImageLoad | Builtin::ImageStore | Builtin::ImageAtomic(_) => self.check_image_access(row, args[0]),
            Builtin::Extended(Extended::TraceRay) => self.use_payload(false, args[10]),
            Builtin::Extended(Extended::ExecuteCallable) => self.use_payload(true, args[1]),
            Builtin::Barrier if self.stage == Some(Stage::TessControl) => {
                let in_main = self.body.function.is_some_and(|function| self.module[function].name == "main");
                if !in_main || self.body.branches > 0 || self.body.has_return {
                    let message = "here `barrier()` must be in `main`, outside control flow and before any `return`";
                    self.error(&rules::MISPLACED_STATEMENT, span, message);
                }
            }
            _ => {}
        }
    }

    /// Requires a constant, and says so if it is outside a range.
    fn constant_outside(&mut self, arg: ExprId, what: &str, [low, high]: [i32; 2]) -> Option<String> {
        self.require_constant(arg, what);
        let inside = self.module.value(arg)?.iter().all(|part| (low..=high).contains(&(part.bits as i32)));
        (!inside).then(|| format!("{what} must be from {low} to {high}"))
    }

    /// An input, or an element or member of one. Only desktop GLSL from 440 allows a swizzle.
    fn is_interpolant(&self, expr: ExprId) -> bool {
        match self.module[expr].kind {
            ExprKind::Variable(variable) => self.module[variable].storage == Storage::Input,
            ExprKind::Swizzle { base, .. } => self.at_least(440, crate::gate::NO) && self.is_interpolant(base),
            kind => kind.base().is_some_and(|base| self.is_interpolant(base)),
        }
    }

    fn check_image_access(&mut self, row: &Overload, image: ExprId) {
        let (memory, span) = (self.memory(image), self.module[image].span);
        let format = self.module.root_variable(image).and_then(|root| self.module[root].qualifiers.layout.format);
        if memory.writeonly && row.meaning != Builtin::ImageStore {
            self.error(&rules::READ_OF_WRITEONLY, span, format!("`{}` cannot read a `writeonly` image", row.name));
        } else if memory.readonly && row.meaning != Builtin::ImageLoad {
            self.error(&rules::NOT_ASSIGNABLE, span, format!("`{}` cannot write a `readonly` image", row.name));
        } else if matches!(row.meaning, Builtin::ImageAtomic(_))
            && self.is_es()
            && !format.is_none_or(ImageFormat::is_one_word)
        {
            self.error(
                &rules::INVALID_ARGUMENT,
                span,
                format!("`{}` needs the format `r32i`, `r32ui` or `r32f`", row.name),
            );
        }
    }

    /// `ftransform()` is `gl_ModelViewProjectionMatrix * gl_Vertex`.
    pub(super) fn ftransform(&mut self, span: Span) -> Option<ExprId> {
        self.require(&features::COMPATIBILITY.only(VERT), span, "`ftransform`").then_some(())?;
        let [left, right] = ["gl_ModelViewProjectionMatrix", "gl_Vertex"].map(|name| {
            let variable = self.builtin_variable(name, span)?;
            self.module.variables[variable].read = true;
            Some(self.variable(variable, span))
        });
        let kind = ExprKind::Binary { op: Operator::Mul, left: left?, right: right? };
        Some(self.add(kind, self.module[right?].ty, span, None, List::EMPTY))
    }
}
