use glisk_sema::Program;

use crate::context::Findings;

rule! {
    /// In GLSL ES, an output and the input that it feeds differ in precision, so the value has only the lower one. Use
    /// the same precision on both sides. A `highp` output that feeds a `mediump` input is left alone when both come
    /// from default precisions.
    VARYING_PRECISION_MISMATCH = "varying-precision-mismatch"
}

pub fn check(sources: &glisk_syntax::Sources, program: &Program, found: &mut Findings) {
    for [before, after] in program.stages.array_windows().filter(|[before, _]| before.module.version.is_es()) {
        for varying in &after.varyings {
            let (Some(output), input) = (varying.output.map(|it| &before.module[it]), &after.module[varying.input])
            else {
                continue;
            };
            let (Some(given), Some(taken)) = (output.qualifiers.precision, input.qualifiers.precision) else {
                continue;
            };
            let is_written_out = |variable: &glisk_sema::Variable, precision: glisk_sema::Precision| {
                sources.range(variable.span).is_some_and(|at| {
                    let before = &sources.file(at.file).text[..at.range.start];
                    before.rsplit([';', '\n']).next().is_some_and(|declaration| declaration.contains(precision.text()))
                })
            };
            if input.read
                && (given < taken || given > taken && (is_written_out(output, given) || is_written_out(input, taken)))
            {
                found
                    .report(
                        input.span,
                        format!(
                            "`{}` is `{taken}` here, but `{given}` in the {} shader",
                            input.name, before.module.stage
                        ),
                    )
                    .label(output.span, "the output")
                    .help(format!(
                        "the value is only as precise as `{}`; use one precision for both",
                        given.min(taken)
                    ));
            }
        }
    }
}
