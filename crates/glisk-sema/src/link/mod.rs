//! The linker: merges the shaders of each stage, matches the stages, and lists what the host sees.

mod blocks;
mod builtins;
mod calls;
mod compare;
mod copy;
mod feedback;
mod locations;
mod merge;
mod sizes;
mod split;
mod subroutines;
mod uniforms;
mod varyings;

use std::sync::Arc;

use glisk_syntax::{Diagnostic, Rule, Span, Stage};
use rustc_hash::FxHashMap;

use self::copy::StructKey;
use crate::{BuiltinVariable, LinkedStage, Module, Program, Shader, Storage, Type, Types, Variable, VariableId, rules};

/// How to link a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkOptions {
    /// Whether any set of stages will do. Otherwise tessellation and geometry need a vertex shader, and ES needs
    /// both a vertex and a fragment shader. Inputs of the first stage are left unmatched.
    pub separable: bool,
    /// Whether stages that meet through `gl_in` must redeclare `gl_PerVertex`, as desktop OpenGL asks of one program
    /// with `GL_PROGRAM_SEPARABLE`.
    pub redeclared_blocks: bool,
}

/// What linking gives.
#[derive(Clone, Debug)]
pub struct Linked {
    /// The program, unless a shader or the link has errors.
    pub program: Option<Program>,
    /// What the linker found.
    pub diagnostics: Vec<Diagnostic>,
}

/// Links shaders that share one [`Sources`](glisk_syntax::Sources), any number for each stage.
pub fn link(shaders: &[&Shader], options: LinkOptions) -> Linked {
    let mut linker = Linker { options, ..Linker::default() };
    let program = if shaders.iter().any(|shader| shader.has_errors()) { None } else { linker.program(shaders) };
    Linked { program, diagnostics: linker.diagnostics }
}

#[derive(Default)]
struct Linker {
    options: LinkOptions,
    types: Types,
    structs: FxHashMap<StructKey, Type>,
    subroutine_types: FxHashMap<String, Type>,
    references: FxHashMap<String, Type>,
    diagnostics: Vec<Diagnostic>,
}

/// The shaders of one stage, merged. The module's types are the linker's.
struct Merged {
    module: Module,
    highest_index: FxHashMap<(VariableId, Option<u32>), (u32, Span)>,
    /// How `gl_PerVertex` is redeclared, as an input and as an output.
    per_vertex: [Option<(Span, Vec<BuiltinVariable>)>; 2],
}

impl Linker {
    fn program(&mut self, shaders: &[&Shader]) -> Option<Program> {
        self.check_combination(shaders);
        self.sound()?;
        let of_stage =
            |stage| shaders.iter().copied().filter(|shader| shader.module.stage == stage).collect::<Vec<_>>();
        let groups = Stage::ALL.into_iter().map(of_stage).filter(|group| !group.is_empty());
        let mut stages: Vec<_> = groups.map(|group| self.merge(&group)).collect();
        self.sound()?;
        self.size_arrays(&mut stages);
        self.sound()?;

        for next in (1..stages.len()).filter(|_| self.options.separable) {
            let [before, after] = stages.get_disjoint_mut([next - 1, next]).ok()?;
            self.split_blocks(&mut before.module, Storage::Output, &after.module);
            self.split_blocks(&mut after.module, Storage::Input, &before.module);
        }

        let mut program = Program::default();
        let mut varyings = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &stages[before]);
            self.check_builtins(before, stage);
            self.check_feedback(&stage.module);
            self.assign_locations(&stage.module, &mut program);
            varyings.push(self.match_varyings(before.map(|before| &before.module), &stage.module));
        }
        for (Merged { mut module, .. }, varyings) in stages.into_iter().zip(varyings) {
            let subroutine_uniforms = self.link_subroutines(&mut module);
            program.stages.push(LinkedStage { module, varyings, subroutine_uniforms });
        }
        self.link_uniforms(&mut program);
        self.link_blocks(&mut program);
        self.sound()?;
        program.types = Arc::new(std::mem::take(&mut self.types));
        program.stages.iter_mut().for_each(|stage| stage.module.types = program.types.clone());
        Some(program)
    }

    /// Whether there is no error so far. Later steps would only repeat one.
    fn sound(&self) -> Option<()> {
        (!self.diagnostics.iter().any(Diagnostic::is_error)).then_some(())
    }

    /// Which shaders can be in one program (OpenGL 4.6 and ES 3.2, Program Objects).
    fn check_combination(&mut self, shaders: &[&Shader]) {
        use Stage::*;
        let Some(first) = shaders.first() else {
            self.error(&rules::INVALID_PROGRAM, Span::NONE, "there are no shaders to link");
            return;
        };
        let family = |shader: &Shader| (shader.module.version.is_es(), shader.module.version.number == 100);
        if let Some(other) = shaders.iter().find(|shader| family(shader) != family(first)) {
            let message = format!("{} cannot be linked with {}", other.module.version, first.module.version);
            self.error(&rules::INVALID_PROGRAM, other.facts.version_span, message)
                .label(first.facts.version_span, "the other version");
        }
        let count = |stage| shaders.iter().filter(|shader| shader.module.stage == stage).count();
        let es = first.module.version.is_es();
        if count(Compute) > 0 && count(Compute) < shaders.len() {
            self.error(&rules::INVALID_PROGRAM, Span::NONE, "a compute shader cannot be linked with other stages");
        }
        let needs = [
            (TessControl, Vertex, true),
            (TessEvaluation, Vertex, true),
            (Geometry, Vertex, true),
            (TessControl, TessEvaluation, true),
            (TessEvaluation, TessControl, es),
            (Vertex, Fragment, es),
            (Fragment, Vertex, es),
        ];
        let lacking = needs
            .into_iter()
            .find(|&(stage, needed, applies)| applies && count(stage) > 0 && count(needed) + count(Mesh) == 0);
        if let Some((stage, needed, _)) = lacking.filter(|_| !self.options.separable) {
            self.error(
                &rules::INVALID_PROGRAM,
                Span::NONE,
                format!("a program with a {stage} shader needs a {needed} shader"),
            );
        }
    }

    fn error(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.push_mut(Diagnostic::error(rule, span, message))
    }

    /// Reports that `what` is past a limit, if it is.
    fn check_limit(&mut self, stage: Stage, what: &str, found: u32, limit: u32, span: Span) {
        if found > limit {
            self.error(
                &rules::RESOURCE_LIMIT,
                span,
                format!("the {stage} shader uses {found} {what}, but the limit is {limit}"),
            );
        }
    }

    /// The name by which other shaders know a global.
    fn interface_name(&self, variable: &Variable) -> String {
        self.types.as_block(variable.ty).map_or(&variable.name, |block| &block.name).clone()
    }

    /// The type of an input or an output for one vertex.
    fn vertex_type(&self, variable: &Variable) -> Type {
        self.types.as_array(variable.ty).filter(|_| variable.per_vertex).map_or(variable.ty, |(element, _)| element)
    }
}
