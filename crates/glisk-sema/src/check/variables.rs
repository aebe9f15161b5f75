//! Declarations of variables (GLSL 4.60, Variables and Types).

use glisk_syntax::ast::QualifierWord::*;
use glisk_syntax::ast::{self, Ident, TypeBase};
use glisk_syntax::{Span, Stage, Target};

use super::Checker;
use super::layout_items::Key;
use super::qualifiers::{PAYLOAD, PRECISION, STORAGE, SUBROUTINE, Written, words};
use super::scope::Entity;
use crate::extension::Extension::*;
use crate::gate::{GROUPED, NO, VERT, since};
use crate::types::Summary;
use crate::{ArraySize, ExprId, Opaque, Qualifiers, StmtKind, Storage, Type, Variable, VariableId, features, rules};

impl Checker<'_> {
    pub(super) fn variables(&mut self, line: &ast::Variables, span: Span) {
        let written = self.qualifiers(line.qualifiers, false);
        let base = self.type_spec(&line.ty);
        let storage = self.storage(&written);
        if line.declarators.is_empty() {
            self.empty_declaration(line, &written, base);
        }
        for declarator in &self.ast[line.declarators] {
            let ty = self.with_dimensions(base, declarator.dimensions);
            if self.scopes.is_global()
                && self.name(declarator.name.name).starts_with("gl_")
                && self.redeclare_builtin(declarator, &written, storage, ty)
            {
                continue;
            }
            let ty = if written.words & SUBROUTINE == 0 { self.data_type(ty, line.ty.span) } else { ty };
            let qualifiers = Qualifiers { precision: self.precision(&written, ty, line.ty.span), ..written.resolve() };
            let mut variable =
                Variable::new(self.name(declarator.name.name), ty, declarator.name.span, storage, qualifiers);
            let initializer = self.initialize(&mut variable, declarator.initializer);
            self.check_storage(&mut variable, &written);
            let count = self.module.variables.len();
            let variable = self.declare_variable(declarator.name, variable);
            if variable.index() == count || initializer.is_some() {
                self.start_life(variable, initializer, span);
            }
        }
    }

    /// `struct S { ... };`, or `layout(binding = 0, offset = 4) uniform atomic_uint;`.
    fn empty_declaration(&mut self, line: &ast::Variables, written: &Written, ty: Type) {
        self.precision_if_written(written, ty, line.ty.span);
        if self.is_es() && self.contains(ty, Summary::HAS_UNSIZED) {
            self.error(&rules::INVALID_ARRAY, line.ty.span, "an array needs a size");
        } else if written.has(Const) && matches!(line.ty.base, TypeBase::Struct(_)) {
            self.warn(&rules::INVALID_QUALIFIER, written.span(STORAGE), "`const` has no effect without a variable");
        }
        self.default_counter_offset(written, ty);
    }

    fn precision_if_written(&mut self, written: &Written, ty: Type, span: Span) {
        if written.precision.is_some() {
            self.precision(written, ty, span);
        }
    }

    fn default_counter_offset(&mut self, written: &Written, ty: Type) {
        let place = written.layout.get(Key::Binding).zip(written.layout.get(Key::Offset));
        if let Some(((binding, _), (offset, _))) = place.filter(|_| ty.opaque() == Some(Opaque::AtomicCounter)) {
            self.defaults.counter_offsets.insert(binding, offset);
        }
    }

    /// Where the storage qualifier puts a variable or a block.
    #[inline]
    pub(super) fn storage(&mut self, written: &Written) -> Storage {
        if !self.scopes.is_global() {
            return Storage::Local;
        }
        if written.words & PAYLOAD != 0 {
            return self.payload(written);
        }
        let words = [In, Out, Attribute, Varying, Uniform, Buffer, Shared];
        let Some(word) = words.into_iter().find(|&word| written.has(word)) else { return Storage::Global };
        let implied = features::GLSL_130.or(&[
            ARB_explicit_attrib_location,
            ARB_separate_shader_objects,
            ARB_fragment_coord_conventions,
            ARB_conservative_depth,
        ]);
        // Nobody enables those for `in` and `out` alone, so a message does not suggest them.
        let modern = if self.has(&implied) { implied } else { features::GLSL_130 };
        let varying = if self.stage == Some(Stage::Fragment) { Storage::Input } else { Storage::Output };
        let (storage, gate) = match word {
            In => (Storage::Input, modern),
            Out => (Storage::Output, modern),
            Attribute => (Storage::Input, features::LEGACY.only(VERT)),
            Varying => (varying, features::LEGACY),
            Buffer => (Storage::Buffer, features::STORAGE_BLOCKS),
            Shared => (Storage::Shared, features::ALWAYS.only(GROUPED)),
            _ => (Storage::Uniform, features::ALWAYS),
        };
        let span = written.span(STORAGE);
        if self.dialect.removed(&gate) {
            let modern = if storage == Storage::Input { "in" } else { "out" };
            self.unavailable(&gate, span, &format!("`{word}`")).help(format!("use `{modern}`")).fix(span, modern);
        } else {
            self.require(&gate, span, format_args!("a global `{word}`"));
        }
        storage
    }

    /// Checks the initialiser, which may complete the variable's type and give it a value.
    #[inline]
    fn initialize(&mut self, variable: &mut Variable, initializer: Option<ast::ExprId>) -> Option<ExprId> {
        let Some(written) = initializer else {
            if variable.qualifiers.constant {
                self.error(&rules::INVALID_INITIALIZER, variable.span, "a constant needs an initial value");
                variable.ty = Type::ERROR;
            }
            return None;
        };
        let span = self.ast[written].span;
        let value = self.initializer(written, variable.ty);
        let what = match variable.storage {
            _ if !self.is_plain_data(variable.ty) => "an opaque variable",
            Storage::Input => "an input",
            Storage::Output => "an output",
            Storage::Buffer | Storage::Shared | Storage::Payload(_) => "shared memory",
            _ => "",
        };
        if !what.is_empty() {
            return self.fail(&rules::INVALID_INITIALIZER, span, format!("{what} cannot have an initial value"));
        }
        let Some(value) = value else {
            if variable.qualifiers.constant || self.contains(variable.ty, Summary::HAS_UNSIZED) {
                variable.ty = Type::ERROR;
            }
            return None;
        };
        variable.ty = self.module[value].ty;
        if self.types.as_array(variable.ty).is_some() {
            self.require(&features::GLSL_120, span, "an initial value for an array");
        }
        if variable.storage == Storage::Uniform {
            self.require(&since(120, NO), span, "an initial value for a uniform");
        }
        if self.needs_constant(variable)
            && !self.require_constant(value, "this initial value")
            && variable.qualifiers.constant
        {
            variable.ty = Type::ERROR;
        }
        if variable.qualifiers.constant || variable.storage == Storage::Uniform {
            variable.value = self.module[value].value;
            variable.specialized = self.specializes && self.module.is_specialized(value);
        }
        Some(value)
    }

    fn needs_constant(&self, variable: &Variable) -> bool {
        match variable.storage {
            Storage::Local => variable.qualifiers.constant && !self.has(&features::PACK_420),
            Storage::Global if !variable.qualifiers.constant => {
                // Browsers let old shaders do it, since so many did.
                let tolerated = self.target == Target::WebGl && !self.has(&features::GLSL_130);
                !tolerated && !self.has(&features::DESKTOP.or(&[EXT_shader_non_constant_global_initializers]))
            }
            _ => true,
        }
    }

    #[inline]
    fn check_storage(&mut self, variable: &mut Variable, written: &Written) {
        let plain = PRECISION | words(&[Const, Precise]) | self.reference_words(variable.ty);
        match variable.storage {
            Storage::Input | Storage::Output => self.interface_variable(variable, written),
            Storage::Uniform => self.uniform(variable, written),
            Storage::Buffer => {
                self.error(&rules::INVALID_QUALIFIER, variable.span, "a `buffer` variable must be in a block");
            }
            Storage::Shared => self.allow_only(written, PRECISION | words(&[Shared, Precise]), "a `shared` variable"),
            Storage::Payload(_) => self.check_payload(written),
            Storage::Global if variable.qualifiers.layout.constant_id.is_some() => {
                self.specialization_constant(variable, written)
            }
            Storage::Global => self.allow_only(written, plain, "a plain global"),
            _ => self.allow_only(written, plain, "a local variable"),
        }
        if variable.ty.numeric().is_some() {
            return;
        }
        let is_query = self.types.innermost(variable.ty).opaque() == Some(Opaque::RayQuery);
        if variable.storage != Storage::Uniform && !self.is_plain_data(variable.ty) && !is_query {
            self.error(
                &rules::INVALID_TYPE,
                variable.span,
                format!("only a uniform or a parameter can be {}", self.quote(variable.ty)),
            );
        }
        // Desktop GLSL finds an outer size from the indices that are used.
        let implicit = self
            .types
            .as_array(variable.ty)
            .filter(|_| variable.per_vertex || !self.is_es() || self.has(&features::NON_UNIFORM));
        if self.contains(implicit.map_or(variable.ty, |(element, _)| element), Summary::HAS_UNSIZED) {
            self.error(&rules::INVALID_ARRAY, variable.span, "this array needs a size or an initial value");
            variable.ty = Type::ERROR;
        }
    }

    /// Adds a variable, unless it only gives a size to an array that was declared without one.
    #[inline]
    fn declare_variable(&mut self, name: Ident, variable: Variable) -> VariableId {
        if let Some((Entity::Variable(earlier), _)) = self.scopes.get_here(name.name)
            && self.module[earlier].storage == variable.storage
            && !self.is_es()
            && variable.value.is_empty()
            && self.resize(earlier, variable.ty, name.span)
        {
            return earlier;
        }
        let variable = self.module.variables.add(variable);
        self.declare(name, Entity::Variable(variable));
        variable
    }

    /// Gives `ty` to `variable`, if that is an array of the same elements with no size yet.
    pub(super) fn resize(&mut self, variable: VariableId, ty: Type, span: Span) -> bool {
        let Some((element, size)) = self.types.as_array(ty) else { return false };
        if self.types.as_array(self.module[variable].ty) != Some((element, ArraySize::Unsized)) {
            return false;
        }
        if let (ArraySize::Fixed(count), Some(&(index, used))) = (size, self.facts.highest_index.get(&(variable, None)))
            && index >= count
        {
            let message = format!("the size {count} is too small for `{}`", self.module[variable].name);
            self.error(&rules::INVALID_ARRAY, span, message).label(used, format!("index {index} is used here"));
        }
        self.module.variables[variable].ty = ty;
        true
    }

    #[inline]
    fn start_life(&mut self, variable: VariableId, initializer: Option<ExprId>, span: Span) {
        let kind = StmtKind::Declare { variable, initializer };
        match self.module[variable].storage {
            Storage::Local => self.emit(kind, span),
            Storage::Global => self.module.initializers.push(self.module.stmts.add(crate::Stmt { kind, span })),
            _ => {}
        }
    }

    /// `invariant name;` or `precise name;`
    pub(super) fn requalify(&mut self, written: &Written, name: Ident) {
        let (text, entity) = (self.name(name.name), self.resolve(name));
        if matches!(entity, Some(Entity::Type(_)))
            || (entity.is_none() && crate::builtins::type_names::type_name(text).is_some())
        {
            let ty = self.named_type(name);
            self.precision_if_written(written, ty, name.span);
            return self.default_counter_offset(written, ty);
        }
        self.allow_only(written, words(&[Invariant, Precise]), "a variable that is already declared");
        let Some(id) = self.named(name).and_then(|expr| self.module.root_variable(expr)) else { return };
        let Variable { storage, builtin, .. } = self.module[id];
        if self.module[id].is_used() {
            self.error(
                &rules::INVALID_REDECLARATION,
                name.span,
                format!("`{text}` cannot be qualified after it is used"),
            );
        } else if !self.scopes.is_global() && (written.has(Invariant) || self.scopes.get_here(name.name).is_none()) {
            self.error(
                &rules::INVALID_REDECLARATION,
                name.span,
                format!("`{text}` can only be qualified in its own scope"),
            );
        } else if written.has(Invariant)
            && (!self.can_be_invariant(storage) || builtin == Some(crate::BuiltinVariable::FrontFacing))
        {
            self.error(&rules::INVALID_QUALIFIER, name.span, format!("`{text}` cannot be `invariant`"));
        }
        let qualifiers = &mut self.module.variables[id].qualifiers;
        qualifiers.invariant |= written.has(Invariant);
        qualifiers.precise |= written.has(Precise);
    }
}
