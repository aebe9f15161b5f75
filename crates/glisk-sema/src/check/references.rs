//! Buffer references (GL_EXT_buffer_reference and GL_EXT_buffer_reference2).

use glisk_ops::Operator;
use glisk_syntax::Span;
use glisk_syntax::ast::{self, BinaryOp, Ident};

use super::Checker;
use super::layout_items::Key;
use super::qualifiers::Written;
use super::scope::Entity;
use crate::extension::Extension::*;
use crate::types::Summary;
use crate::{
    BufferReference, ExprId, ExprKind, Layout, List, Parts, Qualifiers, Scalar, Storage, Struct, Type, features, rules,
};

const ADDRESS: Type = Type::scalar(Scalar::Uint64);

impl Checker<'_> {
    /// The reference type `name`, which is declared now unless it only lacks its block.
    pub(super) fn reference_type(&mut self, name: Ident) -> Type {
        if let Some((Entity::Type(ty), _)) = self.scopes.get_here(name.name)
            && self.types.as_reference(ty).is_some_and(|reference| reference.block == Type::VOID)
        {
            return ty;
        }
        let ty = self.types.add_reference(self.name(name.name));
        self.declare(name, Entity::Type(ty));
        ty
    }

    pub(super) fn reference_block(&mut self, declared: &ast::Block, written: &Written, qualifiers: &Qualifiers) {
        let (ty, name) = (self.reference_type(declared.name), self.name(declared.name.name));
        let members = self.block_members(declared, written, qualifiers, Storage::Buffer);
        let block = self.add_struct(Struct { name: name.into(), span: declared.name.span, is_block: true, members });
        let packing = qualifiers.layout.packing.unwrap_or_default();
        self.check_offsets(block, packing);
        let (align, span) = written.layout.get(Key::ReferenceAlign).unwrap_or((16, Span::NONE));
        if !align.is_power_of_two() {
            self.error(&rules::INVALID_LAYOUT, span, "`buffer_reference_align` must be a power of two");
        }
        if let Some(instance) = declared.instance {
            self.error(
                &rules::INVALID_TYPE,
                instance.name.span,
                "a `buffer_reference` block declares a type, not an instance",
            );
        }
        self.types.define_reference(ty, BufferReference { name: name.into(), block, packing, align });
    }

    pub(super) fn dereference(&mut self, reference: ExprId) -> Option<ExprId> {
        let (block, span) = (self.types.as_reference(self.module[reference].ty)?.block, self.module[reference].span);
        if block == Type::VOID {
            return self.fail(&rules::INVALID_TYPE, span, "the block of this reference is not defined yet");
        }
        self.read(reference);
        let kind = self.extended("a buffer reference", &[reference]);
        Some(self.add(kind, block, span, None, List::EMPTY))
    }

    /// A constructor from or to a reference.
    pub(super) fn convert_reference(&mut self, to: Type, args: &[ExprId], span: Span) -> Option<ExprId> {
        let pair = Type::vector(Scalar::Uint, 2);
        let holds_address = |ty| ty == ADDRESS || ty == pair || self.types.as_reference(ty).is_some();
        match *args {
            [only] if holds_address(self.type_of(only)?) && holds_address(to) => {
                if to == pair || self.module[only].ty == pair {
                    self.require(&features::NEVER.or(&[EXT_buffer_reference_uvec2]), span, "an address as a `uvec2`");
                }
                Some(self.cast(only, to, span))
            }
            _ => self.fail(
                &rules::INVALID_CONSTRUCTOR,
                span,
                "a reference converts to and from one `uint64_t`, `uvec2` or reference",
            ),
        }
    }

    fn cast(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let kind = ExprKind::Construct(self.module.expr_lists.add_list([value]));
        self.add(kind, to, span, None, List::EMPTY)
    }

    pub(super) fn is_reference_arithmetic(&self, op: BinaryOp, left: ExprId, right: ExprId) -> bool {
        let is_reference = |expr: ExprId| self.types.as_reference(self.module[expr].ty).is_some();
        (matches!(op, BinaryOp::Add | BinaryOp::Subtract) && is_reference(left))
            || (op == BinaryOp::Add && is_reference(right))
    }

    /// A reference plus or minus a number of blocks, or the number of blocks between two references.
    pub(super) fn offset_reference(&mut self, op: Operator, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        self.require(&features::NEVER.or(&[EXT_buffer_reference2]), span, "arithmetic on references");
        let (base, other) =
            if self.types.as_reference(self.module[left].ty).is_some() { (left, right) } else { (right, left) };
        let (ty, other_type) = (self.module[base].ty, self.type_of(other)?);
        let is_count = other_type.numeric().is_some_and(|numeric| numeric.is_scalar() && numeric.scalar.is_integer());
        let Some(stride) = self.stride(ty).filter(|_| is_count || (other_type == ty && op == Operator::Sub)) else {
            return self.fail(
                &rules::INVALID_OPERANDS,
                span,
                "only a reference to a block of known size can move, and only by an integer",
            );
        };
        self.read(base);
        let signed = Type::scalar(Scalar::Int64);
        let [address, other] = [base, other].map(|value| self.cast(value, signed, span));
        let stride = self.literal(Scalar::Int64, stride.into(), span);
        let mut apply =
            |op, left, right| self.add(ExprKind::Binary { op, left, right }, signed, span, None, List::EMPTY);
        if !is_count {
            let bytes = apply(Operator::Sub, address, other);
            return Some(apply(Operator::Div, bytes, stride));
        }
        let bytes = apply(Operator::Mul, other, stride);
        let moved = apply(op, address, bytes);
        Some(self.cast(moved, ty, span))
    }

    /// From one block to the next: the end of its last member, rounded up to the reference's alignment.
    fn stride(&self, ty: Type) -> Option<u32> {
        let reference = self.types.as_reference(ty).filter(|it| !self.contains(it.block, Summary::HAS_UNSIZED))?;
        let Parts::Struct(fields) = Layout::of(&self.types, reference.block, reference.packing).parts else {
            return None;
        };
        Some(fields.iter().map(|field| field.offset + field.layout.size).max()?.next_multiple_of(reference.align))
    }
}
