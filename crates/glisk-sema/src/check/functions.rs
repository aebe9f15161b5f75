//! Functions and subroutines (GLSL 4.60, Function Definitions).

use glisk_syntax::Target;
use glisk_syntax::ast::QualifierWord::*;
use glisk_syntax::ast::{self, Ident, TypeBase};

use super::Checker;
use super::layout_items::Key;
use super::qualifiers::{MEMORY, PRECISION, SUBROUTINE, Written, words};
use super::scope::Entity;
use super::statements::Body;
use crate::types::Summary;
use crate::{
    Direction, Function, FunctionId, Qualifiers, Storage, Subroutine, Type, Variable, VariableId, builtins, features,
    limits, rules,
};

impl Checker<'_> {
    pub(super) fn function(&mut self, declared: &ast::Function) {
        let name = declared.name;
        let written = self.qualifiers(declared.qualifiers, false);
        self.allow_words(&written, PRECISION | SUBROUTINE | words(&[Precise]), "a function");
        self.allow_layout(&written, "this function", |key| key == Key::Index && !written.subroutine.is_empty());
        if !self.scopes.is_global() && self.at_least(120, 100) {
            self.error(&rules::INVALID_FUNCTION, name.span, "a function cannot be declared inside another");
        }
        if written.words & SUBROUTINE != 0 {
            self.require(&features::ALWAYS.opengl(), written.span(SUBROUTINE), "`subroutine`");
        }
        let result = self.result_type(&declared.result);
        let qualifiers =
            Qualifiers { precision: self.precision(&written, result, declared.result.span), ..written.resolve() };
        let list = self.parameter_list(declared);
        let parameters = list.iter().map(|parameter| self.parameter(parameter)).collect();
        let function = Function {
            name: self.name(name.name).into(),
            span: name.span,
            result,
            qualifiers,
            parameters,
            body: None,
            subroutine: None,
        };
        let id = if written.words & SUBROUTINE != 0 && written.subroutine.is_empty() {
            self.declare_subroutine_type(declared, function)
        } else {
            self.declare_function(declared, function)
        };
        if !written.subroutine.is_empty() {
            self.make_subroutine(id, declared, &written);
        }
        if let Some(body) = declared.body {
            self.function_body(id, list, body);
        }
    }

    fn result_type(&mut self, spec: &ast::TypeSpec) -> Type {
        let ty = self.type_spec(spec);
        if ty == Type::VOID || ty.numeric().is_some() {
            return ty;
        }
        if self.types.as_array(ty).is_some() || (self.is_es() && self.contains(ty, Summary::HAS_ARRAY)) {
            self.require(&features::GLSL_120, spec.span, "returning an array");
        }
        if self.contains(ty, Summary::HAS_OPAQUE) {
            self.error(&rules::INVALID_TYPE, spec.span, format!("a function cannot return {}", self.quote(ty)));
        }
        self.signature_type(ty, spec)
    }

    /// The rules that results and parameters share.
    #[inline]
    fn signature_type(&mut self, ty: Type, spec: &ast::TypeSpec) -> Type {
        if matches!(spec.base, TypeBase::Struct(_)) && self.is_es() {
            self.error(&rules::INVALID_TYPE, spec.span, "a struct cannot be defined in a function's signature");
        }
        if self.contains(ty, Summary::HAS_UNSIZED) {
            self.error(&rules::INVALID_ARRAY, spec.span, "an array in a function's signature needs a size");
            return Type::ERROR;
        }
        self.data_type(ty, spec.span)
    }

    fn parameter(&mut self, parameter: &ast::Parameter) -> VariableId {
        let written = self.qualifiers(parameter.qualifiers, true);
        let base = self.type_spec(&parameter.ty);
        let ty = self.with_dimensions(base, parameter.dimensions);
        let ty = self.signature_type(ty, &parameter.ty);
        let direction = if written.has(InOut) {
            Direction::InOut
        } else if written.has(Out) {
            Direction::Out
        } else {
            Direction::In
        };
        let memory = if self.contains(ty, Summary::HAS_IMAGE) { MEMORY } else { self.reference_words(ty) };
        let allowed = PRECISION | memory | words(&[In, Out, InOut, Precise]);
        if direction == Direction::In {
            self.allow_only(&written, allowed | words(&[Const]), "this parameter");
        } else {
            self.allow_only(&written, allowed, "a parameter that is written back");
            if !self.is_plain_data(ty) && ty.opaque() != Some(crate::Opaque::RayQuery) {
                self.error(
                    &rules::INVALID_TYPE,
                    parameter.span,
                    format!("{} can only be an `in` parameter", self.quote(ty)),
                );
            } else if self.types.as_array(ty).is_some() {
                self.require(&crate::gate::since(120, 100), parameter.span, "an array as an `out` parameter");
            }
        }
        let qualifiers = Qualifiers { precision: self.precision(&written, ty, parameter.ty.span), ..written.resolve() };
        let (name, span) = parameter.name.map_or(("", parameter.span), |name| (self.name(name.name), name.span));
        self.module.variables.add(Variable::new(name, ty, span, Storage::Parameter(direction), qualifiers))
    }

    fn declare_subroutine_type(&mut self, declared: &ast::Function, function: Function) -> FunctionId {
        if declared.body.is_some() {
            self.error(&rules::INVALID_FUNCTION, function.span, "a subroutine type cannot have a body");
        }
        let ty = self.types.add_subroutine(function.name.clone());
        self.declare(declared.name, Entity::Type(ty));
        let id = self.module.functions.add(function);
        self.subroutine_types.insert(ty, id);
        id
    }

    fn make_subroutine(&mut self, id: FunctionId, declared: &ast::Function, written: &Written) {
        let types: Vec<_> = written.subroutine.iter().filter_map(|&name| self.subroutine_type(id, name)).collect();
        let index = written.layout.get(Key::Index);
        if let Some((index, span)) = index {
            self.require(&features::UNIFORM_LOCATIONS, span, "`index` on a subroutine");
            if index >= limits::SUBROUTINES {
                self.error(
                    &rules::RESOURCE_LIMIT,
                    span,
                    format!("the highest subroutine index is {}", limits::SUBROUTINES - 1),
                );
            }
        }
        if declared.body.is_none() {
            self.error(&rules::INVALID_FUNCTION, declared.name.span, "a prototype cannot have `subroutine(...)`");
        }
        self.module.functions[id].subroutine = Some(Subroutine { types, index: index.map(|(index, _)| index) });
    }

    /// The subroutine type `name`, if `function` can stand for it.
    fn subroutine_type(&mut self, function: FunctionId, name: Ident) -> Option<Type> {
        let ty = Some(self.named_type(name)).filter(|&ty| ty != Type::ERROR)?;
        let fits = |&model: &FunctionId| {
            self.module[model].result == self.module[function].result
                && self.module.parameters(model) == self.module.parameters(function)
        };
        if !self.subroutine_types.get(&ty).is_some_and(fits) {
            return self.fail(
                &rules::INVALID_FUNCTION,
                name.span,
                format!("{} is not a subroutine type with this signature", self.quote(ty)),
            );
        }
        Some(ty)
    }

    /// Adds a function, or matches it with its earlier declaration.
    fn declare_function(&mut self, declared: &ast::Function, function: Function) -> FunctionId {
        let name = declared.name;
        self.check_function_name(name, &function);
        let types = |parameters: &[VariableId]| {
            parameters.iter().map(|&parameter| self.module[parameter].ty).collect::<smallvec::SmallVec<_, 8>>()
        };
        let own = self.overloads.get(&name.name).map_or(&[][..], |own| own);
        if own.len() >= limits::OVERLOADS {
            self.error(
                &rules::RESOURCE_LIMIT,
                name.span,
                format!("a function has at most {} overloads", limits::OVERLOADS),
            );
            return self.module.functions.add(function);
        }
        let valid = |id: &FunctionId| !types(&self.module[*id].parameters).contains(&Type::ERROR);
        let Some(earlier) = own
            .iter()
            .copied()
            .find(|&id| types(&self.module[id].parameters) == types(&function.parameters))
            .filter(valid)
        else {
            let id = self.module.functions.add(function);
            self.overloads.entry(name.name).or_default().push(id);
            return id;
        };
        let (old, defines) = (&self.module[earlier], declared.body.is_some());
        // Browsers do not compare precisions, and a host's prototype often comes before the shader's own defaults.
        let precisions = self.is_es() && self.target != Target::WebGl;
        let differs = |a: &Qualifiers, b: &Qualifiers| {
            (a.constant, a.memory) != (b.constant, b.memory) || (precisions && a.precision != b.precision)
        };
        let mut pairs =
            old.parameters.iter().zip(&function.parameters).map(|(&a, &b)| (&self.module[a], &self.module[b]));
        let (rule, fault) = if defines && old.body.is_some() {
            (&rules::REDEFINITION, "is already defined")
        } else if old.result != function.result || differs(&old.qualifiers, &function.qualifiers) {
            (&rules::INVALID_FUNCTION, "was declared with another result")
        } else if pairs.any(|(a, b)| a.storage != b.storage || differs(&a.qualifiers, &b.qualifiers)) {
            (&rules::INVALID_FUNCTION, "was declared with other qualifiers on its parameters")
        } else if !defines && old.body.is_none() && !self.at_least(110, 300) {
            (&rules::REDEFINITION, "is already declared")
        } else {
            if defines {
                self.module.functions[earlier] = function;
            }
            return earlier;
        };
        let first = old.span;
        self.error(rule, name.span, format!("`{}` {fault}", function.name)).label(first, "first declared here");
        self.module.functions.add(function)
    }

    fn check_function_name(&mut self, name: Ident, function: &Function) {
        match self.scopes.get_here(name.name) {
            Some((Entity::Functions, _)) => _ = self.resolve(name),
            Some((Entity::Variable(_), _)) if self.functions_are_apart() => {}
            _ => self.declare(name, Entity::Functions),
        }
        if function.name == "main" && (function.result != Type::VOID || !function.parameters.is_empty()) {
            self.error(&rules::INVALID_FUNCTION, name.span, "`main` must be declared as `void main()`");
        }
        // GLSL ES 100 lets a built-in be overloaded but not replaced; later versions allow neither.
        if self.is_es() && builtins::functions_named(&function.name).any(|(_, row)| self.has(&row.gate)) {
            let types: Vec<_> = function.parameters.iter().map(|&parameter| self.module[parameter].ty).collect();
            if self.has(&features::GLSL_130)
                || self.find_builtin(&function.name, &types, &mut Default::default()).is_some()
            {
                self.error(
                    &rules::REDEFINITION,
                    name.span,
                    format!("`{}` is built in, and GLSL ES does not let it be redefined", function.name),
                );
            }
        }
    }

    fn function_body(&mut self, id: FunctionId, list: &[ast::Parameter], body: ast::StmtId) {
        self.body = Body::of(id);
        self.scopes.open();
        for (index, parameter) in list.iter().enumerate() {
            if let Some(name) = parameter.name {
                self.declare(name, Entity::Variable(self.module[id].parameters[index]));
            } else if !self.is_es() {
                self.error(&rules::INVALID_FUNCTION, parameter.span, "in a definition, a parameter needs a name");
            }
        }
        let block = self.block_in_scope(body);
        self.scopes.close();
        let function = &mut self.module.functions[id];
        function.body = Some(block);
        let (result, span) = (function.result, function.span);
        if function.name == "main" {
            self.module.main = Some(id);
        }
        let body = std::mem::take(&mut self.body);
        if result != Type::VOID && result != Type::ERROR && !body.has_return && !body.has_gaps {
            self.error(
                &rules::MISSING_RETURN,
                span,
                format!("this function must return {}, but has no `return`", self.quote(result)),
            );
        }
    }
}

impl<'a> Checker<'a> {
    /// The parameters, of which `f(void)` has none.
    fn parameter_list(&self, declared: &ast::Function) -> &'a [ast::Parameter] {
        let is_bare_void = |parameter: &ast::Parameter| {
            let named_void = matches!(parameter.ty.base, TypeBase::Named(ty) if self.name(ty.name) == "void");
            named_void
                && parameter.name.is_none()
                && parameter.qualifiers.is_empty()
                && parameter.ty.dimensions.is_empty()
        };
        match &self.ast[declared.parameters] {
            [only] if is_bare_void(only) => &[],
            list => list,
        }
    }
}
