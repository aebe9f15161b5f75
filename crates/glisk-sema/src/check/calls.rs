//! Calls, and the choice among overloads (GLSL 4.60, Function Definitions).

use glisk_syntax::ast::{self, Ident};
use glisk_syntax::{Diagnostic, Span};
use smallvec::SmallVec;

use super::Checker;
use super::scope::Entity;
use crate::builtins::type_names::type_name;
use crate::builtins::{self, FUNCTIONS};
use crate::call_graph::Call;
use crate::conversions::{self, Parameters};
use crate::types::Summary;
use crate::{Direction, ExprId, ExprKind, FunctionId, List, Scalar, Type, features, rules};

pub type Args = SmallVec<ExprId, 4>;
/// A signature that a call could mean.
pub type Candidate = (Callee, Parameters);

#[derive(Clone, Copy)]
pub enum Callee {
    User(FunctionId),
    /// A row of the table, and its generic type.
    Builtin(u16, Type),
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        callee: Ident,
        dimensions: ast::List<ast::Dimension>,
        arguments: ast::List<ast::ExprId>,
        span: Span,
    ) -> Option<ExprId> {
        let mut args = Args::new();
        for &argument in &self.ast[arguments] {
            args.push(self.expr(argument));
        }
        if let Some(ty) = self.scopes.builtin_type(callee.name).filter(|_| dimensions.is_empty()) {
            return self.construct(ty, args, span);
        }
        let (entity, name) = (self.resolve(callee), self.name(callee.name));
        match entity {
            Some(Entity::Missing) => None,
            Some(Entity::Variable(uniform)) if self.contains(self.module[uniform].ty, Summary::HAS_SUBROUTINE) => {
                self.call_subroutine(callee, dimensions, args, span)
            }
            Some(Entity::Variable(_) | Entity::Member(..)) if !self.functions_are_apart() => self.fail(
                &rules::INVALID_TYPE,
                callee.span,
                format!("`{name}` is a variable here, so it cannot be called"),
            ),
            _ if matches!(entity, Some(Entity::Type(_)))
                || !dimensions.is_empty()
                || (entity.is_none() && type_name(name).is_some() && !name.starts_with("texture")) =>
            {
                let element = self.named_type(callee);
                if !dimensions.is_empty() {
                    self.require(&features::GLSL_120, span, "an array constructor");
                }
                let ty = self.with_dimensions(element, dimensions);
                self.construct(ty, args, span)
            }
            _ => self.call_function(callee, entity.is_some(), args, span),
        }
    }

    /// `declared` is whether the shader has declared the name at all.
    fn call_function(&mut self, callee: Ident, declared: bool, args: Args, span: Span) -> Option<ExprId> {
        let mut types = SmallVec::<Type, 4>::new();
        for &arg in &args {
            types.push(self.type_of(arg)?);
        }
        let declared = declared || self.functions_are_apart();
        let own = if declared { self.overloads.get(&callee.name).map_or(&[][..], |own| own) } else { &[] };
        let mut candidates = SmallVec::<Candidate, 2>::new();
        for &function in own {
            let parameters = &self.module[function].parameters;
            if parameters.iter().map(|&parameter| self.module[parameter].ty).eq(types.iter().copied()) {
                return self.call_user(function, args, span);
            }
            let parameters = self.module.parameters(function);
            if self.dialect.accepts(&parameters, &types) {
                candidates.push((Callee::User(function), parameters));
            }
        }
        // Before GLSL 130, a function of one's own hides every built-in of its name.
        let (own, hidden) = (!candidates.is_empty(), !own.is_empty() && !self.at_least(130, 100));
        if !hidden && let Some((row, generic)) = self.find_builtin(self.name(callee.name), &types, &mut candidates) {
            return self.call_builtin(row, generic, args, span);
        }
        if candidates.is_empty() {
            return self.no_match(callee, &args, &types, span);
        }
        let ranked = !own || self.has(&features::INT_TO_UINT);
        match conversions::best(&candidates, &types, ranked) {
            Some(Callee::User(function)) => self.call_user(function, args, span),
            Some(Callee::Builtin(row, generic)) => self.call_builtin(row, generic, args, span),
            None => {
                let name = self.name(callee.name);
                let message = format!(
                    "the call `{}` is ambiguous",
                    self.signature(name, types.iter().map(|&ty| (ty, Direction::In)))
                );
                let mut diagnostic = Diagnostic::error(&rules::AMBIGUOUS_CALL, span, message);
                for (_, parameters) in candidates {
                    diagnostic.note(format!("it could be `{}`", self.signature(name, parameters)));
                }
                self.report(diagnostic);
                None
            }
        }
    }

    /// Converts an argument that fits, and notes its reading and writing.
    #[inline]
    pub(super) fn pass(&mut self, arg: ExprId, ty: Type, direction: Direction) -> ExprId {
        if direction != Direction::Out {
            self.read(arg);
        }
        if direction != Direction::In && ty.opaque().is_none() {
            self.write(arg);
        }
        match ty.numeric() {
            Some(numeric) if direction == Direction::In => self.convert(arg, numeric.scalar),
            _ => arg,
        }
    }

    fn pass_all(&mut self, function: FunctionId, mut args: Args) -> List<ExprId> {
        for (index, (ty, direction)) in self.module.parameters(function).into_iter().enumerate() {
            args[index] = self.pass(args[index], ty, direction);
            if self.contains(ty, Summary::HAS_IMAGE) {
                let (given, taken) =
                    (self.memory(args[index]), self.module[self.module[function].parameters[index]].qualifiers.memory);
                let pairs = [
                    ("coherent", given.coherent, taken.coherent),
                    ("volatile", given.volatile, taken.volatile),
                    // The extension forbade dropping `restrict`, and GLSL 420 allowed it.
                    ("restrict", given.restrict && !self.at_least(420, 310), taken.restrict),
                    ("readonly", given.readonly, taken.readonly),
                    ("writeonly", given.writeonly, taken.writeonly),
                ];
                if let Some((word, ..)) = pairs.into_iter().find(|&(_, given, taken)| given && !taken) {
                    let message = format!("this image is `{word}`, so the parameter must be too");
                    self.error(&rules::INVALID_ARGUMENT, self.module[args[index]].span, message);
                }
            }
        }
        self.module.expr_lists.add_list(args)
    }

    fn call_user(&mut self, function: FunctionId, args: Args, span: Span) -> Option<ExprId> {
        let args = self.pass_all(function, args);
        Some(self.add_call(ExprKind::Call { function, args }, function, span))
    }

    fn add_call(&mut self, kind: ExprKind, function: FunctionId, span: Span) -> ExprId {
        let function = &self.module[function];
        let expr = self.add(kind, function.result, span, function.qualifiers.precision, List::EMPTY);
        self.module.calls.push(Call { caller: self.body.function, expr, dead: self.body.dead });
        expr
    }

    fn call_subroutine(
        &mut self,
        name: Ident,
        indices: ast::List<ast::Dimension>,
        args: Args,
        span: Span,
    ) -> Option<ExprId> {
        let mut uniform = self.named(name)?;
        for index in &self.ast[indices] {
            let Some(value) = index.size else {
                return self.fail(&rules::INVALID_INDEX, index.span, "an index is missing");
            };
            let value = self.value(value);
            uniform = self.index(uniform, value, name.span.to(index.span))?;
        }
        self.read(uniform);
        let Some(&function) = self.subroutine_types.get(&self.module[uniform].ty) else {
            return self.fail(&rules::INVALID_TYPE, name.span, "an array of subroutines needs an index to be called");
        };
        let types: Vec<_> = args.iter().map(|&arg| self.type_of(arg)).collect::<Option<_>>()?;
        let parameters = self.module.parameters(function);
        if !self.dialect.accepts(&parameters, &types) {
            let message =
                format!("the arguments do not fit `{}`", self.signature(&self.module[function].name, parameters));
            return self.fail(&rules::NO_MATCHING_OVERLOAD, span, message);
        }
        let args = self.pass_all(function, args);
        Some(self.add_call(ExprKind::CallSubroutine { uniform, args }, function, span))
    }

    /// `name(float, out vec2)`
    pub(super) fn signature(&self, name: &str, parameters: impl IntoIterator<Item = (Type, Direction)>) -> String {
        let spell =
            |(ty, direction)| format!("{}{}", ["", "out ", "inout "][direction as usize], self.types.display(ty));
        format!("{name}({})", parameters.into_iter().map(spell).collect::<Vec<_>>().join(", "))
    }

    #[cold]
    fn no_match(&mut self, callee: Ident, args: &[ExprId], types: &[Type], span: Span) -> Option<ExprId> {
        /// The most candidates that a message lists.
        const LISTED: usize = 8;
        let name = self.name(callee.name);
        if name == "ftransform" && args.is_empty() {
            return self.ftransform(span);
        }
        if matches!(name, "nonuniformEXT" | "debugPrintfEXT") {
            return self.call_generic(name, args, span);
        }
        let own = self.overloads.get(&callee.name).cloned().unwrap_or_default();
        if own.is_empty() && self.explain_missing_builtin(callee, types) {
            return None;
        }
        if own.is_empty() && builtins::functions_named(name).next().is_none() {
            let dialect = self.dialect;
            let builtins = FUNCTIONS.iter().filter(|row| dialect.has(&row.gate)).map(|row| row.name);
            let names = ["vec2", "vec3", "vec4", "mat2", "mat3", "mat4"].into_iter().chain(builtins);
            self.undeclared(callee, "function", |entity| matches!(entity, Entity::Functions | Entity::Type(_)), names);
            return None;
        }
        let mut candidates: Vec<_> = own.iter().take(256).map(|&function| self.module.parameters(function)).collect();
        candidates.extend(self.nearby_builtins(name, types));
        let distance = |parameters: &Parameters| {
            let wrong = parameters.iter().zip(types).filter(|((parameter, _), argument)| parameter != *argument);
            let costs = wrong.map(|((parameter, _), argument)| match parameter.numeric().zip(argument.numeric()) {
                Some((a, b)) if a.with_scalar(b.scalar) == *argument => 1 + usize::from(a.scalar != Scalar::Float),
                _ => 3,
            });
            costs.sum::<usize>() + 4 * parameters.len().abs_diff(types.len())
        };
        candidates.sort_by_key(distance);
        let call = self.signature(name, types.iter().map(|&ty| (ty, Direction::In)));
        let mut diagnostic =
            Diagnostic::error(&rules::NO_MATCHING_OVERLOAD, span, format!("no function matches the call `{call}`"));
        if let Some(nearest) = candidates.first().filter(|nearest| nearest.len() == args.len())
            && let Some(index) =
                (0..args.len()).find(|&index| !self.dialect.accepts(&nearest[index..=index], &types[index..=index]))
        {
            diagnostic.label(
                self.module[args[index]].span,
                format!("the closest takes {} here", self.quote(nearest[index].0)),
            );
            self.suggest_conversion(&mut diagnostic, args[index], nearest[index].0);
        }
        for parameters in candidates.into_iter().take(LISTED) {
            diagnostic.note(format!("there is `{}`", self.signature(name, parameters)));
        }
        self.report(diagnostic);
        None
    }
}
