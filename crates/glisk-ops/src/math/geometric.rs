//! Geometric functions.

use crate::{Num, Tensor};

/// The sum of the products of `pairs`, with one rounding a term.
pub fn sum_of_products<'a>(mut pairs: impl Iterator<Item = (Num<'a>, Num<'a>)>) -> Num<'a> {
    let (a, b) = pairs.next().expect("a vector has components");
    pairs.fold(a * b, |sum, (a, b)| a.fma(b, sum))
}

/// The dot product.
pub fn dot<'a>(a: &[Num<'a>], b: &[Num<'a>]) -> Num<'a> {
    sum_of_products(a.iter().copied().zip(b.iter().copied()))
}

/// The Euclidean length.
pub fn length<'a>(v: &[Num<'a>]) -> Num<'a> {
    if let [x] = v { x.abs() } else { dot(v, v).sqrt() }
}

/// The cross product. Not fused, so that parallel vectors give exactly zero.
pub fn cross<'a>(a: &[Num<'a>], b: &[Num<'a>]) -> Tensor<'a> {
    Tensor::vector([(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]))
}

/// The vector of length 1 with the same direction.
pub fn normalize<'a>(v: &Tensor<'a>) -> Tensor<'a> {
    if let [x] = v[..] {
        return (x / x.abs()).into();
    }
    let scale = 1.0 / length(v);
    v.map(|x| x * scale)
}

/// `normal` if `reference` faces `incident`, and otherwise its opposite.
pub fn faceforward<'a>(normal: &Tensor<'a>, incident: &Tensor<'a>, reference: &Tensor<'a>) -> Tensor<'a> {
    let faces = dot(reference, incident).lt(0);
    normal.map(|n| faces.select(n, -n))
}

/// The direction of the reflected ray.
pub fn reflect<'a>(incident: &Tensor<'a>, normal: &Tensor<'a>) -> Tensor<'a> {
    let scale = dot(normal, incident) * -2;
    Tensor::zip([incident, normal], |[i, n]| scale.fma(n, i))
}

/// The direction of the refracted ray, or zero on total reflection.
pub fn refract<'a>(incident: &Tensor<'a>, normal: &Tensor<'a>, eta: Num<'a>) -> Tensor<'a> {
    let eta = eta.to(incident.kind());
    let cosine = dot(normal, incident);
    let k = (eta * eta).fma(cosine.fma(cosine, -1), 1);
    let scale = -eta.fma(cosine, k.sqrt());
    Tensor::zip([incident, normal], |[i, n]| k.lt(0).select(k.like(0), scale.fma(n, eta * i)))
}
