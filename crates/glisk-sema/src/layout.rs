//! Where the members of uniform and storage blocks lie in memory (OpenGL 4.6, 7.6.2.2).

use crate::{ArraySize, Member, Numeric, Packing, Scalar, Type, TypeKind, Types};

/// The placement of a value in a buffer: a tree that mirrors its type. All figures are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The room that the value takes. A run-time array counts as having no elements.
    pub size: u32,
    /// What its offset must be a multiple of.
    pub align: u32,
    /// Where its parts are.
    pub parts: Parts,
}

/// Where the parts of a value are, from its start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parts {
    /// A scalar, or the adjacent components of a vector. A `bool` takes 4 bytes and is true unless zero.
    Scalars {
        /// The size of each.
        width: u32,
    },
    /// A matrix, whose component in column `c` and row `r` is at `c * column_stride + r * row_stride`.
    Matrix {
        /// From one column to the next.
        column_stride: u32,
        /// From one row to the next.
        row_stride: u32,
    },
    /// An array.
    Array {
        /// From one element to the next.
        stride: u32,
        /// The layout of each element.
        element: Box<Layout>,
    },
    /// A struct or a block, with a field for each member.
    Struct(Vec<Field>),
}

/// The placement of one member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// From the start of the struct or block.
    pub offset: u32,
    /// The member's own layout.
    pub layout: Layout,
}

impl Layout {
    /// Lays out `ty`. A block's members carry their own `offset`, `align` and matrix order.
    pub fn of(types: &Types, ty: Type, packing: Packing) -> Self {
        Self::of_part(types, ty, packing, false)
    }

    /// Lays out a part of a block, whose matrices are `row_major` unless they say otherwise.
    pub fn of_part(types: &Types, ty: Type, packing: Packing, row_major: bool) -> Self {
        Rules { types, packing }.layout(ty, row_major)
    }

    /// For a matrix or an array of matrices: the stride that OpenGL reports, and whether it is row-major.
    pub fn matrix_stride(&self) -> Option<(u32, bool)> {
        match &self.parts {
            &Parts::Matrix { column_stride, row_stride } => {
                Some((column_stride.max(row_stride), row_stride > column_stride))
            }
            Parts::Array { element, .. } => element.matrix_stride(),
            _ => None,
        }
    }
}

struct Rules<'a> {
    types: &'a Types,
    packing: Packing,
}

impl Rules<'_> {
    fn layout(&self, ty: Type, row_major: bool) -> Layout {
        match self.types.kind(ty) {
            TypeKind::Numeric(Numeric { scalar, columns: 1, rows }) => self.vector(scalar, rows),
            TypeKind::Numeric(matrix) => self.matrix(matrix, row_major),
            TypeKind::Array { element, size } => {
                let element = self.layout(element, row_major);
                let (align, stride) = self.element(&element);
                let count = if let ArraySize::Fixed(count) = size { count } else { 0 };
                Layout { size: stride * count, align, parts: Parts::Array { stride, element: Box::new(element) } }
            }
            TypeKind::Struct(definition) => self.members(&definition.members, row_major),
            TypeKind::Reference(_) => self.vector(Scalar::Uint64, 1),
            // The checker reports these in blocks.
            TypeKind::Void | TypeKind::Error | TypeKind::Opaque(_) | TypeKind::Subroutine(_) => {
                self.vector(Scalar::Uint, 1)
            }
        }
    }

    fn vector(&self, scalar: Scalar, count: u8) -> Layout {
        let width = scalar.bytes();
        let aligned = if self.packing == Packing::Scalar { 1 } else { u32::from(count).next_power_of_two() };
        Layout { size: width * u32::from(count), align: width * aligned, parts: Parts::Scalars { width } }
    }

    /// A matrix is stored as an array of its columns, or of its rows.
    fn matrix(&self, Numeric { scalar, columns, rows }: Numeric, row_major: bool) -> Layout {
        let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
        let (align, stride) = self.element(&self.vector(scalar, length));
        let width = scalar.bytes();
        let (column_stride, row_stride) = if row_major { (width, stride) } else { (stride, width) };
        Layout { size: stride * u32::from(count), align, parts: Parts::Matrix { column_stride, row_stride } }
    }

    /// The alignment and the stride of an array of `element`.
    fn element(&self, element: &Layout) -> (u32, u32) {
        let align = element.align.max(self.least_aggregate_align());
        (align, element.size.next_multiple_of(align))
    }

    fn members(&self, members: &[Member], row_major: bool) -> Layout {
        let (mut end, mut size) = (0, 0);
        let mut align = self.least_aggregate_align();
        let mut fields = Vec::with_capacity(members.len());
        for member in members {
            let written = member.qualifiers.layout;
            let layout = self.layout(member.ty, written.row_major.unwrap_or(row_major));
            let offset = written.offset.unwrap_or(end).next_multiple_of(layout.align.max(written.align.unwrap_or(1)));
            end = offset + layout.size;
            size = end.max(size);
            align = align.max(layout.align);
            fields.push(Field { offset, layout });
        }
        Layout { size: size.next_multiple_of(align), align, parts: Parts::Struct(fields) }
    }

    fn least_aggregate_align(&self) -> u32 {
        if matches!(self.packing, Packing::Std430 | Packing::Scalar) { 1 } else { 16 }
    }
}
