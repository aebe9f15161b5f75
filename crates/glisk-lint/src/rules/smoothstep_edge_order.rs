use glisk_ops::{Formula, Operator};
use glisk_sema::{Axis, Builtin, ExprId, ExprKind};
use glisk_syntax::Diagnostic;

use crate::context::{Context, Findings};
use crate::flow::Range;
use crate::tree::{same, sides, width};

rule! {
    /// `smoothstep` is undefined unless its first edge is below its second. Many drivers mirror the curve, but others,
    /// those on Metal among them, need not. Write `1.0 - smoothstep(low, high, x)`, as `--fix` does. A band that is only
    /// as wide as `fwidth` closes wherever the value is flat, so give it a least width: `max(fwidth(d), 1e-6)`.
    SMOOTHSTEP_EDGE_ORDER = "smoothstep-edge-order"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (call, args) in cx.calls(&[Formula::Smoothstep]) {
        let edges = [args[0], args[1]];
        let span = cx.span(edges[0]).to(cx.span(edges[1]));
        let offsets = without_common_term(cx, edges);
        let range = |(term, sign): Term, at: usize| {
            term.map_or(Range::within(0.0, 0.0), |it| cx.value(it).ranges[at] * Range::within(sign, sign))
        };
        let widths =
            (0..width(cx.module[edges[0]].ty).unwrap_or(1)).map(|at| range(offsets[1], at) - range(offsets[0], at));
        if widths.clone().any(|width| width.constant() == Some(0.0)) {
            found
                .report(span, "`smoothstep` is undefined when its edges are equal")
                .help("use `step`, or move the edges apart");
        } else if widths.clone().any(|width| width.high.at <= 0.0) {
            let warning = found.report(span, "`smoothstep` is undefined when its first edge is above its second");
            let [high, low, x] = [cx.text(edges[0], "high"), cx.text(edges[1], "low"), cx.text(args[2], "x")];
            warning.help(format!("write `1.0 - smoothstep({low}, {high}, {x})`"));
            if widths.clone().all(|width| width.high.at <= 0.0) {
                mirror(cx, call, edges, warning);
            }
        } else if offsets
            .iter()
            .all(|&(term, _)| term.is_none_or(|term| cx.constant(term) == Some(0.0) || is_pixel_width(cx, term)))
        {
            found
                .report(span, "these edges meet where `fwidth` is 0, and `smoothstep` is then undefined")
                .help("give the band a least width, as in `max(fwidth(d), 1e-6)`");
        }
    }
}

/// An expression, or zero, with its sign.
type Term = (Option<ExprId>, f32);

/// The edges less what both have in common: `r + w` and `r - w` give `w` and `-w`.
fn without_common_term(cx: &Context, edges: [ExprId; 2]) -> [Term; 2] {
    let readings = |edge: ExprId| {
        let (sum, difference) = (sides(cx.module, edge, Operator::Add), sides(cx.module, edge, Operator::Sub));
        let added = sum.into_iter().flat_map(|[a, b]| [(a, (Some(b), 1.0)), (b, (Some(a), 1.0))]);
        [(edge, (None, 1.0))].into_iter().chain(added).chain(difference.map(|[a, b]| (a, (Some(b), -1.0))))
    };
    let shared = readings(edges[0]).find_map(|(base, first)| {
        readings(edges[1]).find(|&(other, _)| same(cx.module, base, other)).map(|(_, second)| [first, second])
    });
    shared.filter(|_| !edges.iter().all(|&edge| cx.is_constant(edge))).unwrap_or(edges.map(|edge| (Some(edge), 1.0)))
}

/// Whether it is a multiple of `fwidth`.
fn is_pixel_width(cx: &Context, expr: ExprId) -> bool {
    match cx.module[cx.origin(expr)].kind {
        ExprKind::Builtin { function: Builtin::Derivative(Axis::Width, _), .. } => true,
        ExprKind::Negate(inner) => is_pixel_width(cx, inner),
        ExprKind::Binary { op: Operator::Mul, left, right } => [(left, right), (right, left)]
            .iter()
            .any(|&(factor, width)| cx.is_constant(factor) && is_pixel_width(cx, width)),
        _ => false,
    }
}

fn mirror(cx: &Context, call: ExprId, edges: [ExprId; 2], warning: &mut Diagnostic) {
    let sources = cx.subject.sources;
    let [high, low] = edges.map(|edge| sources.text(cx.span(edge)));
    // A macro may name the function, reorder its arguments or use one twice.
    let is_plain =
        sources.text(cx.span(call)).trim_start_matches(['(', ' ']).starts_with("smoothstep") && cx.is_spelled_out(call);
    if is_plain && high.is_ascii() && low.is_ascii() && !edges.iter().any(|&edge| cx.module.has_side_effects(edge)) {
        let [first, second] = edges.map(|edge| cx.written_span(edge));
        warning
            .fix(cx.span(call).before(), "(1.0 - ")
            .fix(first, low)
            .fix(second, high)
            .fix(cx.span(call).after(), ")");
    }
}
