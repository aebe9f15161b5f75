use glisk_sema::{ExprId, ExprKind};

use crate::context::{Context, Findings};

rule! {
    /// The arguments of a struct's constructor are named like its members, but come in another order, as in
    /// `Ray(direction, origin)` for `struct Ray { vec3 origin, direction; }`. Arguments go by position. Reorder them.
    STRUCT_CONSTRUCTOR_ORDER = "struct-constructor-order"
}

pub fn check(cx: &Context, found: &mut Findings) {
    let module = cx.module;
    for (expr, kind) in cx.operations() {
        let ExprKind::Construct(args) = kind else { continue };
        let Some(definition) = module.types.as_struct(module[expr].ty) else { continue };
        let names = |arg: ExprId, member: usize| match module[crate::tree::unconverted(module, arg)].kind {
            ExprKind::Variable(variable) => {
                module[variable].name.eq_ignore_ascii_case(&definition.members[member].name)
            }
            _ => false,
        };
        // Hand-written structs are short, and the search is quadratic.
        let args = &module[args][..args.len().min(64)];
        let misplaced = |at: usize| {
            (0..args.len())
                .find(|&member| names(args[at], member) && !names(args[at], at) && !names(args[member], member))
        };
        let wrong: Vec<_> = (0..args.len()).filter_map(|at| Some((at, misplaced(at)?))).collect();
        if let [(at, meant), _, ..] = wrong[..] {
            let (given, member) = (&definition.members[meant].name, &definition.members[at]);
            let order: Vec<_> = definition.members.iter().map(|member| member.name.as_str()).collect();
            found
                .report(cx.span(args[at]), format!("`{given}` goes into the member `{}`", member.name))
                .label(member.span, "the member in this position")
                .help(format!("the order is `{}({})`", definition.name, order.join(", ")));
        }
    }
}
