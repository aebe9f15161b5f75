//! Types as they are written, and their precisions.

use glisk_syntax::ast::{self, Ident, TypeBase};
use glisk_syntax::{Span, Stage};
use rustc_hash::FxHashMap;

use super::Checker;
use super::qualifiers::{PRECISION, Written, words};
use super::scope::Entity;
use crate::builtins::type_names::type_name;
use crate::gate::{Dialect, since};
use crate::types::Summary;
use crate::{
    ArraySize, Dimension, Member, Opaque, Precision, Qualifiers, Scalar, Struct, TextureType, Type, TypeKind, features,
    rules,
};

impl Checker<'_> {
    #[inline]
    pub(super) fn type_spec(&mut self, spec: &ast::TypeSpec) -> Type {
        let base = match spec.base {
            TypeBase::Named(name) => self.named_type(name),
            TypeBase::Struct(definition) => self.struct_definition(&self.ast[definition]),
        };
        if spec.dimensions.is_empty() {
            return base;
        }
        self.require(&since(120, 100), spec.span, "an array size before the name");
        self.with_dimensions(base, spec.dimensions)
    }

    #[inline]
    pub(super) fn named_type(&mut self, name: Ident) -> Type {
        self.scopes.builtin_type(name.name).unwrap_or_else(|| self.find_type(name))
    }

    fn find_type(&mut self, name: Ident) -> Type {
        let text = self.name(name.name);
        match (self.resolve(name), type_name(text)) {
            (Some(Entity::Type(ty)), _) => return ty,
            (Some(Entity::Missing), _) => {}
            (None, Some(row)) => {
                self.require(&row.gate, name.span, format_args!("the type `{text}`"));
                // An extension can be switched off again, but a version's own types stay.
                if (Dialect { extensions: 0, ..self.dialect }).has(&row.gate) {
                    self.scopes.remember_builtin_type(name.name, row.ty);
                }
                return row.ty;
            }
            (Some(_), _) => _ = self.error(&rules::INVALID_TYPE, name.span, format!("`{text}` is not a type here")),
            (None, None) => {
                if let Some(ty) = self.builtin_struct(text, name.span) {
                    return ty;
                }
                let common = "float int uint bool void vec2 vec3 vec4 ivec2 mat3 mat4 sampler2D samplerCube".split(' ');
                self.undeclared(name, "type", |entity| matches!(entity, Entity::Type(_)), common);
            }
        }
        Type::ERROR
    }

    /// Arrays of `element`, with these dimensions outside any that it has.
    #[inline]
    pub(super) fn with_dimensions(&mut self, element: Type, dimensions: ast::List<ast::Dimension>) -> Type {
        self.ast[dimensions].iter().rfold(element, |element, dimension| self.with_dimension(element, dimension))
    }

    fn with_dimension(&mut self, element: Type, dimension: &ast::Dimension) -> Type {
        if self.types.as_array(element).is_some() {
            self.require(&features::ARRAYS_OF_ARRAYS, dimension.span, "an array of arrays");
        }
        let Some(size) = dimension.size else { return self.array_type(element, ArraySize::Unsized, dimension.span) };
        let size = self.value(size);
        let Some(count) = self.array_size(size) else { return Type::ERROR };
        match self.array_type(element, ArraySize::Fixed(count), dimension.span) {
            ty if ty == Type::ERROR || !self.specializes || !self.module.is_specialized(size) => ty,
            _ => {
                let first =
                    *self.specialized_sizes.entry((self.sources.text(self.module[size].span), count)).or_insert(size);
                self.types.specialized_array(element, ArraySize::Fixed(count), Some(first))
            }
        }
    }

    fn array_size(&mut self, size: crate::ExprId) -> Option<u32> {
        let (count, span) = (self.constant_integer(size, "an array's size")?, self.module[size].span);
        if count <= 0 {
            return self.fail(&rules::INVALID_ARRAY, span, "an array's size must be positive");
        }
        Some(count as u32)
    }

    pub(super) fn array_type(&mut self, element: Type, size: ArraySize, span: Span) -> Type {
        if element == Type::ERROR {
            return element;
        }
        let ty = self.types.array(element, size);
        self.within_limits(ty, span)
    }

    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Type {
        let Some(fault) = self.types.summary(ty).excess() else { return ty };
        self.error(&rules::RESOURCE_LIMIT, span, format!("this type has {fault}"));
        Type::ERROR
    }

    fn struct_definition(&mut self, definition: &ast::Struct) -> Type {
        let mut members = Vec::new();
        for line in &self.ast[definition.members] {
            let written = self.qualifiers(line.qualifiers, false);
            self.allow_only(&written, PRECISION | words(&[ast::QualifierWord::Precise]), "a member of a struct");
            if matches!(line.ty.base, TypeBase::Struct(_)) && self.at_least(120, 100) {
                self.error(&rules::INVALID_TYPE, line.ty.span, "a struct cannot be defined inside another");
            }
            self.members(line, &written, &mut members);
        }
        for member in &mut members {
            if self.contains(member.ty, Summary::HAS_UNSIZED) {
                self.error(&rules::INVALID_ARRAY, member.span, "an array in a struct needs a size");
                member.ty = Type::ERROR;
            } else if self.contains(member.ty, Summary::HAS_COUNTER) {
                self.error(&rules::INVALID_TYPE, member.span, "a struct cannot hold an atomic counter");
            }
        }
        self.ast[definition.members]
            .iter()
            .flat_map(|line| &self.ast[line.declarators])
            .for_each(|member| self.check_identifier(member.name));
        let name = definition.name.map_or("", |name| self.name(name.name));
        let span = definition.name.map_or(definition.span, |name| name.span);
        let ty = self.add_struct(Struct { name: name.into(), span, is_block: false, members });
        definition.name.into_iter().for_each(|name| self.declare(name, Entity::Type(ty)));
        ty
    }

    /// Adds the members that one line of a struct or a block declares.
    pub(super) fn members(&mut self, line: &ast::Variables, written: &Written, members: &mut Vec<Member>) {
        let base = self.type_spec(&line.ty);
        for declarator in &self.ast[line.declarators] {
            let ty = self.with_dimensions(base, declarator.dimensions);
            let (name, span) = (self.name(declarator.name.name).into(), declarator.name.span);
            let ty = self.data_type(ty, line.ty.span);
            let qualifiers = Qualifiers { precision: self.precision(written, ty, line.ty.span), ..written.resolve() };
            members.push(Member { name, ty, span, qualifiers, builtin: None });
        }
    }

    pub(super) fn add_struct(&mut self, definition: Struct) -> Type {
        let mut seen = FxHashMap::default();
        for member in &definition.members {
            if let Some(first) = seen.insert(member.name.as_str(), member.span) {
                self.error(
                    &rules::REDEFINITION,
                    member.span,
                    format!("the member `{}` is already declared", member.name),
                )
                .label(first, "first declared here");
            }
        }
        if definition.members.is_empty() {
            return Type::ERROR;
        }
        let span = definition.span;
        let ty = self.types.add_struct(definition);
        self.within_limits(ty, span)
    }

    /// `ty`, unless no variable, member or parameter can have it.
    #[inline]
    pub(super) fn data_type(&mut self, ty: Type, span: Span) -> Type {
        let what = match self.types.kind(self.types.innermost(ty)) {
            TypeKind::Void => "only a function's result can be `void`",
            TypeKind::Subroutine(_) => "only a `subroutine uniform` can have a subroutine type",
            _ => return ty,
        };
        self.error(&rules::INVALID_TYPE, span, what);
        Type::ERROR
    }

    /// The type whose default precision applies to `ty`, if it can have a precision.
    #[inline]
    fn precision_key(&self, ty: Type) -> Option<Type> {
        match self.types.kind(self.types.innermost(ty)) {
            TypeKind::Numeric(numeric) => match numeric.scalar {
                Scalar::Float => Some(Type::FLOAT),
                Scalar::Int | Scalar::Uint => Some(Type::INT),
                _ => None,
            },
            TypeKind::Opaque(Opaque::AccelerationStructure | Opaque::RayQuery) => None,
            TypeKind::Opaque(opaque) => Some(Type::from_opaque(opaque)),
            _ => None,
        }
    }

    /// The precision of a declaration (GLSL ES 3.20, Precision Qualifiers).
    #[inline]
    pub(super) fn precision(&mut self, written: &Written, ty: Type, span: Span) -> Option<Precision> {
        let Some(key) = self.precision_key(ty) else {
            if written.precision.is_some() && ty != Type::ERROR {
                self.error(
                    &rules::INVALID_QUALIFIER,
                    written.span(PRECISION),
                    format!("{} cannot have a precision", self.quote(ty)),
                );
            }
            return None;
        };
        let precision = written.precision.or_else(|| self.scopes.precision(key));
        if precision.is_none() && self.is_es() && !self.contains(key, Summary::HAS_HANDLE) && self.stage.is_some() {
            let name = self.types.display(key).to_string();
            self.error(&rules::MISSING_PRECISION, span, format!("`{name}` has no default precision here"))
                .help(format!("add `precision highp {name};` at the top of the shader"));
            self.scopes.assume_precision(key);
        }
        if key.opaque() == Some(Opaque::AtomicCounter) && self.is_es() && precision != Some(Precision::High) {
            self.error(&rules::INVALID_QUALIFIER, span, "an atomic counter can only be `highp`");
        }
        precision
    }

    pub(super) fn default_precision(&mut self, precision: Precision, spec: &ast::TypeSpec, span: Span) {
        let ty = self.type_spec(spec);
        if ty.opaque() == Some(Opaque::AtomicCounter) && self.is_es() && precision != Precision::High {
            self.error(&rules::INVALID_QUALIFIER, span, "an atomic counter can only be `highp`");
        } else if self.precision_key(ty) == Some(ty) {
            self.scopes.set_precision(ty, precision);
        } else if ty != Type::ERROR {
            self.error(
                &rules::INVALID_TYPE,
                spec.span,
                "only `float`, `int` and opaque types have a default precision",
            );
        }
    }

    /// GLSL ES 3.20, Default Precision Qualifiers.
    pub(super) fn predeclare_precisions(&mut self) {
        if !self.is_es() {
            return;
        }
        for dimension in [Dimension::D2, Dimension::Cube] {
            let texture =
                TextureType { scalar: Scalar::Float, dimension, arrayed: false, multisampled: false, shadow: false };
            self.scopes.set_precision(Type::from_opaque(Opaque::Sampler(texture)), Precision::Low);
        }
        self.scopes.set_precision(Type::from_opaque(Opaque::AtomicCounter), Precision::High);
        let fragment = self.stage == Some(Stage::Fragment);
        self.scopes.set_precision(Type::INT, if fragment { Precision::Medium } else { Precision::High });
        if !fragment {
            self.scopes.set_precision(Type::FLOAT, Precision::High);
        }
    }
}
