use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, ExprKind, Module};

use crate::context::{Context, Findings};
use crate::tree::{formula, is_float, same, sides, width};

rule! {
    /// A built-in function is written out by hand, or one formula is repeated for each component. `inversesqrt`, `mix`,
    /// `length`, `distance`, `normalize` and the vector forms are clearer, and often have instructions of their own.
    PREFER_BUILTIN = "prefer-builtin"
}

pub fn check(cx: &Context, found: &mut Findings) {
    for (expr, _) in cx.operations().filter(|&(expr, _)| is_float(cx.module[expr].ty) && !cx.is_constant(expr)) {
        if let Some((name, args)) = builtin(cx, expr) {
            let args: Vec<_> = args.into_iter().map(|arg| cx.text(arg, "...")).collect();
            found
                .report(cx.span(expr), format!("this is `{name}` written out"))
                .help(format!("write `{name}({})`", args.join(", ")));
        } else if is_repeated(cx.module, expr) {
            found
                .report(cx.span(expr), "this repeats one formula for each component")
                .help("apply it to the whole vector");
        }
    }
}

fn builtin(cx: &Context, expr: ExprId) -> Option<(&'static str, Vec<ExprId>)> {
    let module = cx.module;
    let call = |expr, wanted| formula(module, expr).filter(|&(function, _)| function == wanted).map(|(_, args)| args);
    let either_way = |expr, op| sides(module, expr, op).into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
    if let Some([above, below]) = sides(module, expr, Operator::Div) {
        let root = call(below, Formula::Sqrt).filter(|_| cx.constant(above) == Some(1.0));
        let length = call(below, Formula::Length).filter(|args| same(module, args[0], above));
        return root.map(|args| ("inversesqrt", args.into())).or(length.map(|args| ("normalize", args.into())));
    }
    if let Some(&[a, b]) = call(expr, Formula::Sqrt).and_then(|args| call(args[0], Formula::Dot)) {
        let form = sides(module, a, Operator::Sub).map_or(("length", vec![a]), |ends| ("distance", ends.into()));
        return same(module, a, b).then_some(form);
    }
    if let Some(ends) = call(expr, Formula::Length).and_then(|args| sides(module, args[0], Operator::Sub)) {
        return (module[ends[0]].ty == module[ends[1]].ty).then(|| ("distance", ends.into()));
    }
    either_way(expr, Operator::Add).find_map(|[first, second]| {
        either_way(second, Operator::Mul).find_map(|[b, t]| {
            // a + (b - a) * t, or a * (1 - t) + b * t
            let from_difference =
                sides(module, b, Operator::Sub).filter(|&[_, a]| same(module, a, first)).map(|[b, a]| vec![a, b, t]);
            let is_rest = |rest| {
                sides(module, rest, Operator::Sub)
                    .is_some_and(|[one, it]| cx.constant(one) == Some(1.0) && same(module, it, t))
            };
            let from_weights =
                || either_way(first, Operator::Mul).find(|&[_, rest]| is_rest(rest)).map(|[a, _]| vec![a, b, t]);
            Some(("mix", from_difference.or_else(from_weights)?))
        })
    })
}

/// Whether it is like `vec3(f(v.x), f(v.y), f(v.z))`, where `f` works on each component.
fn is_repeated(module: &Module, expr: ExprId) -> bool {
    let ExprKind::Construct(args) = module[expr].kind else { return false };
    let args = &module[args];
    args.len() > 1
        && width(module[expr].ty) == Some(args.len())
        && module[args[0]].kind.base().is_none()
        && !same(module, args[0], args[1])
        && args.iter().zip(0..).all(|(&arg, at)| is_shifted(module, args[0], arg, at))
}

/// Whether `b` is `a` with component `at` in the place of the first.
fn is_shifted(module: &Module, a: ExprId, b: ExprId, at: u8) -> bool {
    let alike = match (module[a].kind, module[b].kind) {
        (ExprKind::Swizzle { base: a, swizzle: x }, ExprKind::Swizzle { base: b, swizzle: y }) => {
            return same(module, a, b) && (x == y || x.components() == [0] && y.components() == [at]);
        }
        (ExprKind::Binary { op: a, .. }, ExprKind::Binary { op: b, .. }) => a == b,
        (ExprKind::Negate(_), ExprKind::Negate(_)) => true,
        _ if let (Some((f, x)), Some((g, y))) = (formula(module, a), formula(module, b)) => {
            f == g && x.len() == y.len() && x.iter().all(|&arg| width(module[arg].ty) == Some(1))
        }
        _ => return same(module, a, b),
    };
    alike && module.operands(a).zip(module.operands(b)).all(|(a, b)| is_shifted(module, a, b, at))
}
