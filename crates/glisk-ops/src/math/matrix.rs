//! Matrix functions.

use super::geometric::{dot, sum_of_products};
use crate::{Num, Tensor};

/// The algebraic product. A vector on the left is a row, and one on the right a column.
pub fn product<'a>(left: &Tensor<'a>, right: &Tensor<'a>) -> Tensor<'a> {
    if left.columns() == 1 {
        return Tensor::vector(right.chunks(right.rows()).map(|column| dot(left, column)));
    }
    Tensor::from_fn(right.columns(), left.rows(), |column, row| {
        sum_of_products((0..left.columns()).map(|k| (left.at(k, row), right.at(column, k))))
    })
}

/// Swaps columns and rows.
pub fn transpose<'a>(m: &Tensor<'a>) -> Tensor<'a> {
    Tensor::from_fn(m.rows(), m.columns(), |column, row| m.at(row, column))
}

/// The determinant, by expansion along the first column.
pub fn determinant<'a>(m: &Tensor<'a>) -> Num<'a> {
    match m[..] {
        [x] => x,
        [a, b, c, d] => a * d - c * b,
        _ => sum_of_products((0..m.rows()).map(|row| (m.at(0, row), cofactor(m, 0, row)))),
    }
}

fn cofactor<'a>(m: &Tensor<'a>, column: usize, row: usize) -> Num<'a> {
    let size = m.rows() - 1;
    let minor = Tensor::from_fn(size, size, |c, r| m.at(c + usize::from(c >= column), r + usize::from(r >= row)));
    if (column + row).is_multiple_of(2) { determinant(&minor) } else { -determinant(&minor) }
}

/// The inverse, as the adjugate over the determinant.
pub fn inverse<'a>(m: &Tensor<'a>) -> Tensor<'a> {
    let scale = 1.0 / determinant(m);
    Tensor::from_fn(m.columns(), m.rows(), |column, row| cofactor(m, row, column) * scale)
}
