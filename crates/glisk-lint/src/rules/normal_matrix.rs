use glisk_ops::Operator;
use glisk_sema::{ExprId, ExprKind, Storage, VariableId};
use rustc_hash::FxHashSet;

use crate::context::{Context, Findings};
use crate::tree::{is_matrix, sides};

rule! {
    /// A direction attribute goes through the matrix that also moves positions, as in `mat3(model) * normal`. If the
    /// matrix scales unevenly, a normal then no longer stands upright on its surface. Upload the inverse transpose for
    /// normals. Tangents do take the model matrix.
    NORMAL_MATRIX = "normal-matrix"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    let (mut moves_points, mut directions) = (FxHashSet::default(), Vec::new());
    for (expr, _) in cx.operations() {
        let Some([matrix, vector]) = sides(module, expr, Operator::Mul).filter(|&[left, _]| is_matrix(module[left].ty))
        else {
            continue;
        };
        let (attribute, last) = match module[cx.origin(vector)].kind {
            ExprKind::Construct(args) if let &[attribute, last] = &module[args] => (attribute, cx.constant(last)),
            _ => (vector, None),
        };
        let Some(input) = cx.input(attribute) else { continue };
        let is_direction = last == Some(0.0) || module[vector].ty.numeric().is_some_and(|shape| shape.rows == 3);
        let mut uniforms = Vec::new();
        factors(cx, matrix, 4, &mut uniforms);
        if !is_direction {
            moves_points.extend(uniforms);
        } else if !input.name.to_lowercase().contains("tangent") {
            directions.push((expr, uniforms));
        }
    }
    for (expr, _) in directions.iter().filter(|(_, uniforms)| uniforms.iter().any(|it| moves_points.contains(it))) {
        found
            .report(cx.span(*expr), "this transforms a normal by a matrix for positions")
            .help("unless the matrix scales evenly, upload its inverse transpose for normals");
    }
}

/// The uniforms, or members of one, of which `matrix` is the product or a corner.
fn factors(cx: &Context, matrix: ExprId, depth: u32, all: &mut Vec<(VariableId, Option<u32>)>) {
    let (module, matrix) = (cx.module, cx.origin(matrix));
    match module[matrix].kind {
        ExprKind::Binary { .. } | ExprKind::Construct(_) if depth > 0 => {
            module
                .operands(matrix)
                .filter(|&it| is_matrix(module[it].ty))
                .for_each(|it| factors(cx, it, depth - 1, all));
        }
        kind => {
            let member = if let ExprKind::Member { index, .. } = kind { Some(index) } else { None };
            all.extend(
                module
                    .root_variable(matrix)
                    .filter(|&it| module[it].storage == Storage::Uniform)
                    .map(|it| (it, member)),
            );
        }
    }
}
