//! From shader files to checked shaders and linked programs.

mod dialect;
mod fix;
mod include;
mod lints;
mod readings;
mod reflect;
mod shader;
mod shadertoy;
mod stage;
mod unit_test;

use glisk_lint::{Levels, Policy};
use glisk_sema::{CheckOptions, LinkOptions};
use glisk_syntax::{Diagnostic, FileId, Options, Rule, Sources, Span, Stage, Unit, rules};

pub use self::fix::{Fixed, fix};
pub use self::reflect::reflect;
pub use self::shader::{Settings, Shader};
pub use self::shadertoy::{ShadertoyChannel, ShadertoyOutput, ShadertoyPass};
pub use self::stage::stage_of_path;
pub use self::unit_test::is_unit_test;
use crate::Report;
use dialect::{Code, Dialect};

/// Errors after which a shader still has one clear meaning, so that [`Settings::levels`] can waive them.
static WAIVABLE: [&Rule; 9] = [
    &rules::ES_VERSION_NOT_FIRST,
    &rules::EXTENSION_AFTER_CODE,
    &rules::KEYWORD_UNAVAILABLE,
    &rules::MACRO_REDEFINED,
    &rules::RESERVED_MACRO,
    &rules::RESERVED_WORD,
    &rules::TOKEN_PASTING,
    &rules::UNDEFINED_MACRO,
    &rules::UNKNOWN_EXTENSION,
];

/// Checks one shader, and runs the lints on it.
pub fn check(shader: &Shader) -> Report {
    let mut compilation = Compilation::default();
    compilation.enable_lints();
    compilation.add(shader);
    compilation.into_report()
}

/// Shaders that are checked one by one, and can then be linked.
#[derive(Debug, Default)]
pub struct Compilation {
    sources: Sources,
    files: include::Files,
    shaders: Vec<Checked>,
    link_diagnostics: Vec<Diagnostic>,
    /// The levels of all the shaders, one after another.
    levels: Levels,
    /// The start of the first shader, where a fault of the whole program is shown.
    start: Span,
    outlines: bool,
    lints: bool,
}

/// One checked shader.
#[derive(Debug)]
pub struct Checked {
    /// Its stage, or `None` for a library file.
    pub stage: Option<Stage>,
    /// The typed tree, which is missing when an error left too little to check.
    pub module: Option<glisk_sema::Shader>,
    /// What the parser found, and then what the checker found.
    pub diagnostics: Vec<Diagnostic>,
    /// What its names stand for, after [`Compilation::keep_outlines`].
    pub outline: Option<glisk_sema::Outline>,
    unit: Unit,
    dialect: Dialect,
    /// Set when it was linted.
    policy: Option<Policy>,
}

impl Checked {
    /// Whether it defines `main`.
    pub fn has_main(&self) -> bool {
        self.module.as_ref().is_some_and(|checked| checked.module.main.is_some())
    }

    /// How many of the diagnostics are errors.
    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }
}

/// A shader whose files are in the compilation's sources.
#[derive(Clone)]
struct Loaded<'a> {
    shader: &'a Shader,
    file: FileId,
    code: Code,
    stage: Option<Stage>,
    preludes: Vec<FileId>,
    epilogues: Vec<FileId>,
}

impl Compilation {
    /// Gives the shaders that are added from now on a [`Checked::outline`].
    pub fn keep_outlines(&mut self) {
        self.outlines = true;
    }

    /// Checks a shader and adds it. Where it leaves its version open, the likely ones are tried and the best is kept.
    pub fn add(&mut self, shader: &Shader) -> &mut Checked {
        let (shader, settings) = (&*unit_test::with_expectations(shader), &shader.settings);
        let mut loaded = self.load(shader);
        let mut checked = self.check_as_likeliest(&mut loaded, settings);
        self.levels.0.extend_from_slice(&shader.settings.levels.0);
        if self.lints {
            self.lint(&loaded, &mut checked);
        }
        self.shaders.push_mut(checked)
    }

    fn load<'a>(&mut self, shader: &'a Shader) -> Loaded<'a> {
        let settings = &shader.settings;
        self.files.folders.clone_from(&settings.include_folders);
        self.files.substitute(&settings.substitutes);
        let mut add = |shader| self.files.add(shader, &mut self.sources);
        let file = add(shader);
        let preludes = settings.preludes.iter().map(&mut add).collect();
        let epilogues = settings.epilogues.iter().map(&mut add).collect();
        if self.start.is_none() {
            self.start = self.sources.file(file).span(0..0);
        }
        let stage = settings.stage.or_else(|| stage_of_path(&shader.path));
        Loaded { shader, file, code: Code::new(&self.sources.file(file).text), stage, preludes, epilogues }
    }

    fn check_as(&mut self, loaded: &Loaded, dialect: Dialect) -> Checked {
        let (settings, unit_tests) = (&loaded.shader.settings, is_unit_test(&loaded.shader.path));
        let host = dialect.shadertoy.map(|pass| {
            let prelude = pass.prelude(dialect.own_uniforms.then_some(&loaded.code));
            self.sources.add("<Shadertoy>", [if unit_tests { unit_test::RENAME_MAIN } else { "" }, &prelude].concat())
        });
        let options = Options {
            default_version: dialect.version,
            version_anywhere: settings.version_anywhere,
            target: dialect.target,
            defines: settings.defines.clone(),
            preludes: host.into_iter().chain(loaded.preludes.iter().copied()).collect(),
            epilogues: loaded.epilogues.clone(),
            has_extension: glisk_sema::has_extension,
        };
        let mut unit = glisk_syntax::parse(&mut self.sources, loaded.file, &options, &mut self.files);
        unit.diagnostics.retain(|diagnostic| !is_allowed(diagnostic, &settings.levels));
        let stage = loaded.stage.or_else(|| stage::stage_of_content(&loaded.shader.path, &unit, &self.sources));

        let options = CheckOptions { stage, target: dialect.target, unit_tests };
        let module = glisk_sema::check(&self.sources, &unit, options);
        let outline = self.outlines.then(|| glisk_sema::outline(&self.sources, &unit, options));
        // A library is never run, and may rely on what includes it, so there any rule can be waived.
        let waived = |found: &Diagnostic| match stage {
            Some(_) => is_allowed(found, &settings.levels),
            None => settings.levels.allows(found.rule),
        };
        let reported = module.diagnostics.iter().filter(|found| !waived(found));
        Checked {
            stage,
            diagnostics: reported.cloned().collect(),
            module: (!unit.incomplete).then_some(module),
            outline,
            unit,
            dialect,
            policy: None,
        }
    }

    /// The shaders added so far.
    pub fn shaders(&self) -> &[Checked] {
        &self.shaders
    }

    /// Links all the shaders. Gives `None` if any has errors, or if they do not link.
    pub fn link(&mut self, options: LinkOptions) -> Option<glisk_sema::Program> {
        let usable = self.shaders.iter().map(|shader| shader.module.as_ref().filter(|_| shader.errors() == 0));
        let linked = glisk_sema::link(&usable.collect::<Option<Vec<_>>>()?, options);
        self.link_diagnostics = linked.diagnostics;
        self.link_diagnostics.retain(|diagnostic| !is_allowed(diagnostic, &self.levels));
        for diagnostic in self.link_diagnostics.iter_mut().filter(|diagnostic| diagnostic.span.is_none()) {
            diagnostic.span = self.start;
        }
        if self.lints {
            self.link_diagnostics
                .extend(linked.program.iter().flat_map(|it| glisk_lint::lint_program(&self.sources, it)));
            let policy = self.policy();
            policy.apply(&self.sources, &mut self.link_diagnostics);
        }
        linked.program
    }

    /// Everything that checking and linking found: shader by shader, each in the order of its text.
    pub fn into_report(self) -> Report {
        let Compilation { sources, shaders, link_diagnostics, .. } = self;
        let mut diagnostics = Vec::new();
        for mut shader in shaders {
            shader.policy.iter().for_each(|policy| policy.apply(&sources, &mut shader.diagnostics));
            shader
                .diagnostics
                .sort_by_cached_key(|found| sources.range(found.span).map(|at| (at.file, at.range.start)));
            diagnostics.append(&mut shader.diagnostics);
        }
        diagnostics.extend(link_diagnostics);
        Report { sources: sources.into(), diagnostics }
    }
}

fn is_allowed(diagnostic: &Diagnostic, levels: &Levels) -> bool {
    levels.allows(diagnostic.rule) && (!diagnostic.is_error() || WAIVABLE.contains(&diagnostic.rule))
}
