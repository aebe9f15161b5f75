//! Parts of values: members, swizzles, elements and `.length()`.

use glisk_ops::Operator;
use glisk_syntax::ast::{self, Ident};
use glisk_syntax::{Diagnostic, Span, Stage};
use smallvec::SmallVec;

use super::Checker;
use crate::gate::since;
use crate::types::Summary;
use crate::{
    ArraySize, Constant, Expr, ExprId, ExprKind, List, Numeric, Scalar, Storage, Swizzle, Type, VariableId, features,
    limits, rules, suggest,
};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn field(&mut self, base: ExprId, name: Ident, span: Span) -> Option<ExprId> {
        let (ty, text) = (self.type_of(base)?, self.name(name.name));
        self.mention_part(name, ty, base);
        if let Some(numeric) = ty.numeric().filter(|numeric| !numeric.is_matrix()) {
            return self.swizzle(base, numeric, name, span);
        }
        if self.types.as_reference(ty).is_some() {
            let block = self.dereference(base)?;
            return self.field(block, name, span);
        }
        let members = self.types.as_struct(ty).map_or(&[][..], |definition| &definition.members);
        let index = if members.len() <= 64 {
            members.iter().position(|member| member.name == text)
        } else {
            let indices = || members.iter().enumerate().map(|(index, member)| (member.name.clone(), index)).collect();
            self.wide_structs.entry(ty).or_insert_with(indices).get(text).copied()
        };
        if let Some(index) = index {
            return self.member(base, index as u32, span);
        }
        let message = format!("{} has no member `{text}`", self.quote(ty));
        let mut diagnostic = Diagnostic::error(&rules::UNKNOWN_MEMBER, name.span, message);
        suggest::offer(&mut diagnostic, text, members.iter().map(|member| member.name.as_str()).take(1000));
        if text == "length" && self.types.indexed(ty).is_some() {
            diagnostic.help("write `.length()`").fix(name.span.after(), "()");
        }
        self.report(diagnostic);
        None
    }

    pub(super) fn member(&mut self, base: ExprId, index: u32, span: Span) -> Option<ExprId> {
        let whole = self.module[base].ty;
        let member = &self.types.as_struct(whole)?.members[index as usize];
        let offset = if self.is_constant(base) { self.types.member_offset(whole, index) } else { 0 };
        let value = self.fold_part(base, offset, self.types.scalar_count(member.ty));
        Some(self.add(ExprKind::Member { base, index }, member.ty, span, member.qualifiers.precision, value))
    }

    fn swizzle(&mut self, base: ExprId, numeric: Numeric, name: Ident, span: Span) -> Option<ExprId> {
        let text = self.name(name.name);
        if numeric.is_scalar() && !self.require(&features::PACK_420, name.span, "a swizzle of a scalar") {
            return None;
        }
        let set = match text.as_bytes()[0] {
            b'w'..=b'z' => b"xyzw",
            b'p' | b'q' | b's' | b't' => b"stpq",
            _ => b"rgba",
        };
        let mut swizzle = Swizzle::default();
        for (place, letter) in text.bytes().enumerate() {
            match set.iter().position(|&known| known == letter) {
                Some(component) if component < numeric.count() && place < 4 => swizzle.push(component as u8),
                _ => return self.fail(&rules::INVALID_SWIZZLE, name.span, swizzle_fault(numeric, text, set, letter)),
            }
        }
        let value = match self.module.value(base) {
            Some(whole) => {
                let parts: SmallVec<Constant, 4> =
                    swizzle.components().iter().map(|&at| whole[usize::from(at)]).collect();
                self.module.constants.add_list(parts)
            }
            None => List::EMPTY,
        };
        let ty = Type::vector(numeric.scalar, text.len() as u8);
        Some(self.add(ExprKind::Swizzle { base, swizzle }, ty, span, self.module[base].precision, value))
    }

    #[inline(never)]
    pub(super) fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> Option<ExprId> {
        let (ty, index_type, index_span) = (self.type_of(base)?, self.type_of(index)?, self.module[index].span);
        let Some((element, count)) = self.types.indexed(ty) else {
            if self.types.as_reference(ty).is_some() {
                return self.offset_reference(Operator::Add, base, index, span);
            }
            return self.fail(&rules::INVALID_INDEX, span, format!("{} cannot be indexed", self.quote(ty)));
        };
        let index = match index_type.numeric() {
            _ if index_type == Type::INT || index_type == Type::UINT => index,
            Some(n) if n.is_scalar() && n.scalar.is_integer() => self.convert(index, Scalar::Int),
            _ => {
                self.mismatch(index, Type::INT, "an index");
                return None;
            }
        };
        let unsized_array = matches!(self.types.as_array(ty), Some((_, ArraySize::Unsized)));
        let mut value = List::EMPTY;
        if let Some([constant]) = self.module.value(index) {
            let at = constant.number();
            let scalars = self.types.scalar_count(element).max(1);
            // A specialisation constant may yet make the array longer.
            let count = count
                .filter(|_| !self.specializes || self.types.specialized_size(ty).is_none() || self.is_constant(base));
            if at < 0.0 || at >= count.unwrap_or(limits::TYPE_SCALARS / scalars).into() {
                return self.fail(
                    &rules::INDEX_OUT_OF_RANGE,
                    index_span,
                    format!("{} has no index {at}", self.quote(ty)),
                );
            }
            if unsized_array {
                self.note_index(base, at as u32, index_span);
            }
            value = self.fold_part(base, (at as u32).wrapping_mul(scalars), scalars);
        } else if ty.numeric().is_none() || self.target == glisk_syntax::Target::WebGl {
            self.check_variable_index(base, index, unsized_array);
        }
        Some(self.add(ExprKind::Index { base, index }, element, span, self.module[base].precision, value))
    }

    /// The variable, or the member of a block variable, that is the array `expr`.
    fn array_key(&self, expr: ExprId) -> Option<(VariableId, Option<u32>)> {
        let member = if let ExprKind::Member { index, .. } = self.module[expr].kind { Some(index) } else { None };
        Some((self.module.root_variable(expr)?, member))
    }

    /// Records an index into an array whose size the indices decide.
    fn note_index(&mut self, array: ExprId, index: u32, span: Span) {
        let Some(key) = self.array_key(array) else { return };
        let highest = self.facts.highest_index.entry(key).or_insert((index, span));
        if index > highest.0 {
            *highest = (index, span);
        }
        let builtin = match key.1 {
            Some(member) => self
                .types
                .as_struct(self.types.innermost(self.module[key.0].ty))
                .and_then(|block| block.members.get(member as usize)?.builtin),
            None => self.module[key.0].builtin,
        };
        self.check_builtin_array_size(builtin, index + 1, span);
    }

    /// The arrays that only a constant may index (GLSL 4.60 and ES 3.20, Arrays and Opaque Types).
    fn check_variable_index(&mut self, base: ExprId, index: ExprId, unsized_array: bool) {
        let (ty, span) = (self.module[base].ty, self.module[index].span);
        let Some(root) = self.module.root_variable(base).map(|root| &self.module[root]) else { return };
        let is_root = matches!(self.module[base].kind, ExprKind::Variable(_));
        let is_block = self.types.as_block(ty).is_some();
        if unsized_array
            && is_root
            && self.has(&features::NON_UNIFORM)
            && matches!(root.storage, Storage::Uniform | Storage::Buffer)
        {
            return self.unbound_array(base);
        }
        let (gate, what) = if unsized_array && !(root.per_vertex && is_root && root.storage == Storage::Output) {
            self.error(&rules::INVALID_INDEX, span, "an array with no size can only have a constant index")
                .help("declare the array with its size");
            return;
        } else if is_block && root.storage == Storage::Uniform {
            (features::GPU_SHADER5, "an array of uniform blocks")
        } else if is_block && root.storage == Storage::Buffer {
            (
                features::STREAMS.or(&[crate::extension::Extension::ARB_shader_storage_buffer_object]),
                "an array of buffer blocks",
            )
        } else if self.types.innermost(ty).opaque().is_some()
            && self.contains(ty, Summary::HAS_SAMPLER)
            && self.has(&features::GLSL_130)
        {
            (features::GPU_SHADER5, "an array of samplers")
        } else if self.contains(ty, Summary::HAS_IMAGE) {
            (features::DESKTOP, "an array of images")
        } else if root.storage == Storage::Output
            && self.stage == Some(Stage::Fragment)
            && root.builtin.is_none()
            && ty.numeric().is_none()
        {
            (features::DESKTOP, "an array of fragment outputs")
        } else {
            return self.check_webgl_index(base, index);
        };
        self.require(&gate, span, format_args!("a variable index into {what}"));
    }

    pub(super) fn method(
        &mut self,
        base: ast::ExprId,
        name: Ident,
        arguments: ast::List<ast::ExprId>,
        span: Span,
    ) -> Option<ExprId> {
        let base = self.expr(base);
        let ty = self.type_of(base)?;
        let Some((_, count)) = self.types.indexed(ty).filter(|_| self.name(name.name) == "length") else {
            let text = self.name(name.name);
            let diagnostic =
                self.error(&rules::UNKNOWN_MEMBER, name.span, format!("{} has no method `{text}`", self.quote(ty)));
            if crate::builtins::functions_named(text).next().is_some() {
                diagnostic.help(format!("call it as a function: `{text}(...)`"));
            }
            return None;
        };
        if !arguments.is_empty() {
            return self.fail(&rules::INVALID_ARGUMENT, span, "`.length()` takes no arguments");
        }
        match self.types.as_array(ty) {
            None if !self.has(&features::PACK_420_OR_ES) => {
                self.unavailable(&features::PACK_420_OR_ES, span, "`.length()` of a vector or a matrix")
                    .note("it counts components; a vector's magnitude is `length(v)`");
                false
            }
            None => self.require(&features::PACK_420_OR_ES, span, "`.length()` of a vector or a matrix"),
            Some((_, ArraySize::Unsized)) => {
                let gate = since(430, 310).or(&[crate::extension::Extension::ARB_shader_storage_buffer_object]);
                self.require(&gate, span, "`.length()` of an array with no size")
            }
            Some(_) => self.require(&features::GLSL_120, span, "`.length()`"),
        };
        if let Some(root) = self.module.root_variable(base).filter(|_| count.is_none()) {
            self.module.variables[root].read = true;
        }
        let value = self.module.length(base, count);
        Some(self.module.exprs.add(Expr {
            kind: ExprKind::Length(base),
            ty: Type::scalar(Scalar::Int),
            span,
            precision: None,
            value,
        }))
    }
}

#[cold]
fn swizzle_fault(numeric: Numeric, text: &str, set: &[u8], letter: u8) -> String {
    if !text.bytes().all(|letter| b"xyzwrgbastpq".contains(&letter)) {
        format!("`{numeric}` has no member `{text}`")
    } else if text.len() > 4 {
        format!("`{text}` has more than four components")
    } else if set.contains(&letter) {
        format!("`{numeric}` has no component `{}`", char::from(letter))
    } else {
        format!("`{text}` mixes letters from more than one of `xyzw`, `rgba` and `stpq`")
    }
}
