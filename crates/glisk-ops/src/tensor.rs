//! Scalars, vectors and matrices as one type.

use crate::{Kind, Num};
use smallvec::SmallVec;
use std::ops::Deref;

/// A scalar, a vector or a matrix. It dereferences to its components, column by column.
#[derive(Clone, Debug)]
pub struct Tensor<'a> {
    columns: usize,
    parts: SmallVec<Num<'a>, 4>,
}

impl<'a> Tensor<'a> {
    /// A matrix with this many columns. One column is a vector.
    pub fn matrix(columns: usize, parts: impl IntoIterator<Item = Num<'a>>) -> Self {
        Tensor { columns, parts: parts.into_iter().collect() }
    }

    /// A vector. One component is a scalar.
    pub fn vector(parts: impl IntoIterator<Item = Num<'a>>) -> Self {
        Self::matrix(1, parts)
    }

    /// The matrix whose element at each column and row is `element(column, row)`.
    pub fn from_fn(columns: usize, rows: usize, element: impl Fn(usize, usize) -> Num<'a>) -> Self {
        Self::matrix(columns, (0..columns * rows).map(|i| element(i / rows, i % rows)))
    }

    /// Combines operands component by component. A scalar operand serves every component.
    pub fn zip<const N: usize>(operands: [&Self; N], mut combine: impl FnMut([Num<'a>; N]) -> Num<'a>) -> Self {
        let widest = operands.iter().max_by_key(|operand| operand.len()).expect("an operation has operands");
        Self::matrix(widest.columns, (0..widest.len()).map(|i| combine(operands.map(|operand| operand.part(i)))))
    }

    /// Applies `change` to each component.
    pub fn map(&self, change: impl FnMut(Num<'a>) -> Num<'a>) -> Self {
        Self::matrix(self.columns, self.iter().copied().map(change))
    }

    /// The component at `index`, which for a scalar is always the scalar.
    pub fn part(&self, index: usize) -> Num<'a> {
        self.parts[if self.len() == 1 { 0 } else { index }]
    }

    /// The element at this column and row.
    pub fn at(&self, column: usize, row: usize) -> Num<'a> {
        self.parts[column * self.rows() + row]
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.len() / self.columns
    }

    /// The type of the components.
    pub fn kind(&self) -> Kind {
        self.parts[0].kind()
    }
}

impl<'a> From<Num<'a>> for Tensor<'a> {
    fn from(scalar: Num<'a>) -> Self {
        Tensor::vector([scalar])
    }
}

impl<'a> Deref for Tensor<'a> {
    type Target = [Num<'a>];

    fn deref(&self) -> &[Num<'a>] {
        &self.parts
    }
}
