//! The linker's rules about built-in variables (GLSL 4.60, Built-In Language Variables).

use glisk_syntax::{Span, Stage, Version};

use super::compare::{self, Difference};
use super::{Linker, Merged};
use crate::BuiltinVariable::{self, *};
use crate::builtins::variables::PER_VERTEX;
use crate::{Builtin, ExprKind, Module, Primitive, Shader, Storage, Variable, limits, rules};

fn find(module: &Module, builtin: BuiltinVariable) -> Option<&Variable> {
    module.variables.items().iter().find(|variable| variable.builtin == Some(builtin))
}

fn written(module: &Module, builtin: BuiltinVariable) -> Option<&Variable> {
    find(module, builtin).filter(|variable| variable.written)
}

impl Linker {
    /// What one shader of a stage redeclares, every other that uses it must redeclare in the same way.
    pub(super) fn merge_builtins(&mut self, shaders: &[&Shader], merged: &mut Merged) {
        for (side, storage) in [Storage::Input, Storage::Output].into_iter().enumerate() {
            let is_part = |variable: &Variable| {
                let loose = PER_VERTEX.iter().any(|row| Some(row.builtin) == variable.builtin);
                variable.storage == storage
                    && variable.is_used()
                    && (loose || matches!(variable.name.as_str(), "gl_in" | "gl_out"))
            };
            let uses = |shader: &Shader| {
                shader
                    .module
                    .variables
                    .items()
                    .iter()
                    .find(|variable| is_part(variable))
                    .and_then(|variable| shader.module.first_use(variable))
            };
            merged.per_vertex[side] =
                self.agree(shaders, "gl_PerVertex", |shader| shader.facts.per_vertex[side].clone(), uses);
        }
        for (name, builtin) in [("gl_FragCoord", FragCoord), ("gl_FragDepth", FragDepth)] {
            let redeclares = |shader: &Shader| {
                let layout = shader.module.layout;
                let said = if builtin == FragDepth {
                    (false, false, layout.depth)
                } else {
                    (layout.origin_upper_left, layout.pixel_center_integer, None)
                };
                Some((find(&shader.module, builtin)?.span, said)).filter(|(span, _)| !span.is_none())
            };
            let uses = |shader: &Shader| {
                let variable =
                    if builtin == FragDepth { written(&shader.module, builtin) } else { find(&shader.module, builtin) };
                shader.module.first_use(variable?)
            };
            self.agree(shaders, name, redeclares, uses);
        }
    }

    fn agree<T: PartialEq>(
        &mut self,
        shaders: &[&Shader],
        name: &str,
        redeclares: impl Fn(&Shader) -> Option<(Span, T)>,
        uses: impl Fn(&Shader) -> Option<Span>,
    ) -> Option<(Span, T)> {
        let first = shaders.iter().find_map(|shader| redeclares(shader))?;
        for shader in shaders {
            let fault =
                redeclares(shader).map_or_else(|| uses(shader), |(span, said)| (said != first.1).then_some(span));
            if let Some(span) = fault {
                self.error(
                    &rules::LINK_MISMATCH,
                    span,
                    format!("this shader must redeclare `{name}` as another of its stage does"),
                )
                .label(first.0, "redeclared here");
            }
        }
        Some(first)
    }

    pub(super) fn check_builtins(&mut self, before: Option<&Merged>, stage: &Merged) {
        let module = &stage.module;
        let main = module.main.map_or(Span::NONE, |main| module[main].span);
        if module.stage == Stage::Vertex && !module.version.at_least(140, 100) && written(module, Position).is_none() {
            self.error(
                &rules::UNMATCHED_VARYING,
                main,
                format!("a vertex shader in {} must write `gl_Position`", module.version),
            );
        }
        let distances = [ClipDistance, CullDistance].map(|builtin| written(module, builtin));
        if let Some((vertex, distance)) = written(module, ClipVertex).zip(distances[0].or(distances[1])) {
            let message = format!("a stage cannot write both `gl_ClipVertex` and `{}`", distance.name);
            self.error(&rules::CONFLICTING_OUTPUTS, module.first_use(vertex).unwrap_or(main), message);
        }
        let count = distances.into_iter().flatten().map(|variable| self.types.scalar_count(variable.ty)).sum();
        self.check_limit(module.stage, "clip and cull distances", count, limits::CLIP_DISTANCES, main);
        self.check_streams(module);
        let Some(before) = before else { return };
        if let (Some((output, sent)), Some((input, taken))) = (&before.per_vertex[1], &stage.per_vertex[0])
            && sent != taken
        {
            self.error(&rules::LINK_MISMATCH, *input, "`gl_PerVertex` has other members in the stage before")
                .label(*output, "redeclared here");
        }
        let through_gl_in = module.variables.items().iter().find(|variable| variable.name == "gl_in" && variable.read);
        if let Some(input) = through_gl_in.filter(|_| self.options.redeclared_blocks && !module.version.is_es())
            && (before.per_vertex[1].is_none() || stage.per_vertex[0].is_none())
        {
            let message = "in a separable program, this stage and the one before must redeclare `gl_PerVertex`";
            self.error(&rules::LINK_MISMATCH, module.first_use(input).unwrap_or(main), message);
        }
        if module.stage == Stage::Fragment {
            self.check_fragment_inputs(&before.module, module);
        }
    }

    fn check_streams(&mut self, module: &Module) {
        if module.stage != Stage::Geometry {
            return;
        }
        let points = module.layout.output_primitive == Some(Primitive::Points);
        for expr in module.exprs.items() {
            if let ExprKind::Builtin { function: Builtin::EmitVertex | Builtin::EndPrimitive, args, .. } = expr.kind
                && let Some([stream]) = module[args].first().and_then(|&stream| module.value(stream))
            {
                if stream.bits >= limits::STREAMS.into() {
                    self.error(
                        &rules::RESOURCE_LIMIT,
                        expr.span,
                        format!("the stream must be from 0 to {}", limits::STREAMS - 1),
                    );
                } else if stream.bits != 0 && !points {
                    self.error(&rules::INVALID_LAYOUT, expr.span, "a stream other than 0 needs `layout(points) out;`");
                }
            }
        }
    }

    fn check_fragment_inputs(&mut self, before: &Module, module: &Module) {
        let elsewhere = format!("the {} shader", before.stage);
        let colours = [
            (FrontColor, Color),
            (BackColor, Color),
            (FrontSecondaryColor, SecondaryColor),
            (BackSecondaryColor, SecondaryColor),
        ];
        for (output, input) in colours {
            if let Some((output, input)) = written(before, output).zip(find(module, input).filter(|input| input.read))
                && let Some(says) =
                    compare::differ(output.qualifiers.interpolation, input.qualifiers.interpolation, |mode| {
                        mode.map_or("left to the shade model".into(), |mode| format!("`{mode:?}`").to_lowercase())
                    })
                && !module.version.at_least(440, Version::NEVER)
            {
                self.mismatch(&input.name, Difference::new([output.span, input.span], says), &elsewhere);
            }
        }
        // GLSL ES 1.00, Invariance and Linkage.
        for (output, input) in [(Position, FragCoord), (PointSize, PointCoord)] {
            let invariant = |module, builtin| find(module, builtin).filter(|variable| variable.qualifiers.invariant);
            if let (None, Some(input), true) =
                (invariant(before, output), invariant(module, input), module.version.is_es())
            {
                let message = format!("`{}` can be `invariant` only if `gl_{output:?}` is", input.name);
                self.error(&rules::LINK_MISMATCH, module.first_use(input).unwrap_or_default(), message);
            }
        }
    }
}
