//! The built-in functions, grouped as in the specification's chapter "Built-In Functions".
//!
//! Polynomials are minimax fits, with each coefficient rounded to `f32` before the next was fitted.

pub mod common;
pub mod exponential;
pub mod geometric;
pub mod integer;
pub mod matrix;
pub mod packing;
pub mod trigonometry;

use crate::Num;

/// `coefficients[0] + coefficients[1] * x + ...` by Horner's rule.
fn polynomial<'a>(x: Num<'a>, coefficients: &[f64]) -> Num<'a> {
    let terms = coefficients.iter().rev().map(|&coefficient| x.like(coefficient));
    terms.reduce(|sum, term| sum.fma(x, term)).expect("a polynomial has coefficients")
}
