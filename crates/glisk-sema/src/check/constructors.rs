//! Constructors and initialiser lists (GLSL 4.60, Constructors and Initializers).

use glisk_syntax::Span;
use glisk_syntax::ast;

use super::Checker;
use super::calls::Args;
use crate::{ArraySize, ExprId, ExprKind, Numeric, Opaque, Scalar, Type, TypeKind, features, rules};

impl Checker<'_> {
    pub(super) fn construct(&mut self, ty: Type, args: Args, span: Span) -> Option<ExprId> {
        args.iter().for_each(|&arg| self.read(arg));
        match self.types.kind(ty) {
            TypeKind::Numeric(shape) => self.construct_numeric(shape, &args, span),
            TypeKind::Error => None,
            TypeKind::Reference(_) => self.convert_reference(ty, &args, span),
            TypeKind::Opaque(Opaque::Sampler(texture)) if self.module.vulkan => self.combine(texture, args, span),
            TypeKind::Array { .. } | TypeKind::Struct(_)
                if self.is_plain_data(ty) && self.types.innermost(ty) != Type::VOID =>
            {
                self.construct_from_parts(ty, args, span)
            }
            _ => self.fail(&rules::INVALID_CONSTRUCTOR, span, format!("{} has no constructor", self.quote(ty))),
        }
    }

    fn construct_numeric(&mut self, shape: Numeric, args: &[ExprId], span: Span) -> Option<ExprId> {
        let (mut given, mut precision, mut from_matrix) = (0, None, false);
        for &arg in args {
            let (ty, at) = (self.type_of(arg)?, self.module[arg].span);
            let Some(part) = ty.numeric() else {
                if self.types.as_reference(ty).is_some() {
                    return self.convert_reference(shape.with_scalar(shape.scalar), args, span);
                }
                return self.fail(
                    &rules::INVALID_CONSTRUCTOR,
                    at,
                    format!("`{shape}` cannot be made from {}", self.quote(ty)),
                );
            };
            if given >= shape.count() {
                let message = format!("too many arguments: `{shape}` is already complete before this one");
                return self.fail(&rules::INVALID_CONSTRUCTOR, at, message);
            }
            given += part.count();
            precision = precision.max(self.module[arg].precision);
            from_matrix |= part.is_matrix();
        }
        if from_matrix && shape.is_matrix() {
            self.require(&crate::gate::since(120, 100), span, "making a matrix from a matrix");
            if args.len() > 1 {
                return self.fail(
                    &rules::INVALID_CONSTRUCTOR,
                    span,
                    "a matrix made from a matrix takes no other argument",
                );
            }
        } else if given != 1 && given < shape.count() {
            let message = format!("`{shape}` needs {} components, but is given {given}", shape.count());
            return self.fail(&rules::INVALID_CONSTRUCTOR, span, message);
        }
        let value = self.fold_numeric_constructor(shape, args);
        let kind = ExprKind::Construct(self.module.expr_lists.add_list(args.iter().copied()));
        let precision = precision.filter(|_| shape.scalar != Scalar::Bool);
        Some(self.add(kind, shape.with_scalar(shape.scalar), span, precision, value))
    }

    /// Makes a value from one argument for each element, member, column or component.
    fn construct_from_parts(&mut self, mut ty: Type, mut args: Args, span: Span) -> Option<ExprId> {
        if let Some((element, size)) = self.types.as_array(ty) {
            let Some(&first) = args.first() else {
                return self.fail(&rules::INVALID_CONSTRUCTOR, span, "an array needs at least one element");
            };
            let element = self.complete_sizes(element, self.type_of(first)?);
            let size = if size == ArraySize::Unsized { ArraySize::Fixed(args.len() as u32) } else { size };
            if self.types.specialized_size(ty).is_some() {
                return self.fail(
                    &rules::INVALID_CONSTRUCTOR,
                    span,
                    "an array that a specialisation constant sizes has no constructor",
                );
            }
            ty = self.array_type(element, size, span);
        }
        let needed = match self.types.kind(ty) {
            TypeKind::Struct(definition) => definition.members.len(),
            _ => self.types.indexed(ty)?.1? as usize,
        };
        if args.len() != needed {
            let message = format!("{} needs {needed} values, but is given {}", self.quote(ty), args.len());
            return self.fail(&rules::INVALID_CONSTRUCTOR, span, message);
        }
        let mut fits = true;
        for (index, arg) in args.iter_mut().enumerate() {
            let part = self.part_type(ty, index)?;
            match self.coerce(*arg, part, format_args!("value {} of the constructor", index + 1)) {
                Some(converted) => *arg = converted,
                None => fits = false,
            }
        }
        fits.then_some(())?;
        let value = self.fold_aggregate(&args, span)?;
        let precision = args.iter().filter_map(|&arg| self.module[arg].precision).max();
        let kind = ExprKind::Construct(self.module.expr_lists.add_list(args));
        Some(self.add(kind, ty, span, precision.filter(|_| self.types.as_struct(ty).is_none()), value))
    }

    fn part_type(&self, ty: Type, index: usize) -> Option<Type> {
        match self.types.as_struct(ty) {
            Some(definition) => Some(definition.members.get(index)?.ty),
            None => Some(self.types.indexed(ty)?.0),
        }
    }

    /// `ty` with each missing array size taken from `model`.
    fn complete_sizes(&mut self, ty: Type, model: Type) -> Type {
        let Some(((element, size), (model, known))) = self.types.as_array(ty).zip(self.types.as_array(model)) else {
            return ty;
        };
        let element = self.complete_sizes(element, model);
        self.types.specialized_array(
            element,
            if size == ArraySize::Unsized { known } else { size },
            self.types.specialized_size(ty),
        )
    }

    /// Checks what initialises a `ty`. The result has that type, with any missing sizes filled in.
    pub(super) fn initializer(&mut self, id: ast::ExprId, ty: Type) -> Option<ExprId> {
        let ast::Expr { kind, span } = self.ast[id];
        let ast::ExprKind::InitializerList(parts) = kind else {
            let value = self.value(id);
            let ty = self.complete_sizes(ty, self.type_of(value)?);
            return self.coerce(value, ty, "the initial value");
        };
        if ty == Type::ERROR || !self.require(&features::PACK_420, span, "a `{ }` list") {
            return None;
        }
        let Some(first) = self.part_type(ty, 0) else {
            return self.fail(
                &rules::INVALID_CONSTRUCTOR,
                span,
                format!("{} cannot be made from a `{{ }}` list", self.quote(ty)),
            );
        };
        let parts = self.ast[parts].iter().enumerate();
        let parts: Vec<_> =
            parts.map(|(index, &part)| self.initializer(part, self.part_type(ty, index).unwrap_or(first))).collect();
        self.construct_from_parts(ty, parts.into_iter().collect::<Option<_>>()?, span)
    }
}
