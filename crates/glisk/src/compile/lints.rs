//! Runs the lints on checked shaders.

use glisk_lint::rules::{BlockDefinition, check_portability};
use glisk_lint::{Policy, Subject};
use glisk_syntax::{Diagnostic, FileId, Sources, Span, Target, Version};

use super::dialect::Dialect;
use super::{Checked, Compilation, Loaded};

impl Checked {
    /// What lints and fixes look at, unless an error left too little to check.
    pub(super) fn subject<'a>(&'a self, sources: &'a Sources) -> Option<Subject<'a>> {
        let module = &self.module.as_ref()?.module;
        Some(Subject { sources, unit: &self.unit, module, is_library: self.stage.is_none() })
    }
}

impl Compilation {
    /// Makes [`add`](Self::add) and [`link`](Self::link) run the lints too, and makes the report follow the
    /// settings and the comments that allow or deny rules.
    pub fn enable_lints(&mut self) {
        self.lints = true;
    }

    /// The uniform blocks of the shaders, for [`BlockDefinition::compare`]. Vulkan does not match blocks by name.
    pub fn block_definitions(&self) -> Vec<BlockDefinition> {
        let sound = self.shaders.iter().filter(|it| it.errors() == 0 && it.dialect.target != Target::Vulkan);
        sound
            .filter_map(|it| it.module.as_ref())
            .flat_map(|it| BlockDefinition::all(&self.sources, &it.module))
            .collect()
    }

    /// The levels of the rules under the settings of all the shaders, for what concerns them together.
    pub fn policy(&self) -> Policy {
        Policy::new(self.levels.clone(), &self.sources, is_rule)
    }

    pub(super) fn lint(&mut self, loaded: &Loaded, checked: &mut Checked) {
        let settings = &loaded.shader.settings;
        let mut policy = Policy::new(settings.levels.clone(), &self.sources, is_rule);
        let mut found = std::mem::take(&mut policy.mistakes);
        // A library whose errors are waived has holes in its tree.
        if checked.errors() == 0
            && checked.module.as_ref().is_some_and(|it| !it.has_errors() || checked.stage.is_some())
        {
            if let Some(target) = settings.portable_to {
                found.extend(self.portability(loaded, checked, target).into_iter().flatten());
            }
            found
                .extend(checked.subject(&self.sources).into_iter().flat_map(|it| glisk_lint::lint_shader(it, &policy)));
            // The user cannot change what glisk puts around a shader, which has a name like `<Shadertoy>`.
            let is_added = |file| file != loaded.file && self.sources.file(file).name.starts_with('<');
            found.retain(|found| self.sources.range(found.span).is_none_or(|at| !is_added(at.file)));
        }
        checked.diagnostics.extend(found);
        checked.policy = Some(policy);
    }

    /// Reads the shader again as `target`, from a copy whose `#version` is blanked so that all offsets stay.
    fn portability(&mut self, loaded: &Loaded, checked: &Checked, target: Version) -> Option<Vec<Diagnostic>> {
        let file = self.sources.file(loaded.file);
        let mut text = file.text.to_string();
        if let Some(at) = checked.unit.version_span.and_then(|span| self.sources.range(span)) {
            text.replace_range(at.range.clone(), &" ".repeat(at.range.len()));
        }
        let copy = self.files.add(&crate::Shader::new(&loaded.shader.path, text), &mut self.sources);
        let dialect = Dialect { version: target, ..checked.dialect };
        let there = self.check_as(&Loaded { file: copy, stage: checked.stage, ..loaded.clone() }, dialect);
        let own_span = |span| moved(&self.sources, span, copy, loaded.file);
        let module = there.module.as_ref().map(|checked| &checked.module);
        Some(check_portability(checked.subject(&self.sources)?, target, &there.diagnostics, module, own_span))
    }
}

/// The place in the file `to` that `span` has in the file `from`.
fn moved(sources: &Sources, span: Span, from: FileId, to: FileId) -> Span {
    sources.range(span).filter(|at| at.file == from).map_or(span, |at| sources.file(to).span(at.range))
}

fn is_rule(name: &str) -> bool {
    crate::rules().iter().any(|rule| rule.name == name)
}
