//! The checker: one pass over a parsed shader that builds its typed tree.
//!
//! After a fault is reported, the expression or variable takes [`Type::ERROR`], about which nothing more is said.

mod access;
mod blocks;
mod builtin_calls;
mod builtin_variables;
mod calls;
mod consequences;
mod constructors;
mod expr;
mod extended;
mod fold;
mod functions;
mod interface;
mod layout_items;
mod mentions;
mod operators;
mod places;
mod qualifiers;
mod references;
mod scope;
mod stage_layout;
mod statements;
mod type_specs;
mod unit_tests;
mod unknown_names;
mod variables;
mod vulkan;
mod webgl;

use std::sync::Arc;

use glisk_syntax::ast::{self, Ast, Behavior, DeclarationKind, Item};
use glisk_syntax::{Diagnostic, FileId, Rule, Sources, Span, Stage, Symbol, Target, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::layout_items::Key;
pub use self::mentions::{Meaning, Mention, Outline, outline};
use self::scope::Scopes;
use self::stage_layout::Defaults;
use self::statements::Body;
use crate::extension::Extension;
use crate::gate::{ALL_STAGES, Dialect, Gate, stage_bit};
use crate::{
    BuiltinVariable, ExprId, FunctionId, Module, StmtId, Storage, Type, Types, VariableId, call_graph, features, rules,
};

/// How to check a shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckOptions {
    /// The shader's stage. `None` is for a library file, which may use what any stage has and cannot be linked.
    pub stage: Option<Stage>,
    /// The API whose rules apply.
    pub target: Target,
    /// Whether the main file holds unit tests, which may assign to the inputs and uniforms of what they include.
    pub unit_tests: bool,
}

/// One checked shader.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The typed tree, which is there even after errors.
    pub module: Module,
    /// What the parser found, and then what the checker found.
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) facts: Facts,
    /// The language at the end of the text.
    pub(crate) dialect: Dialect,
}

impl Shader {
    /// Whether it failed to compile.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// What the linker must know of a shader besides its tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// The highest index used on each array of unknown size: a variable, or a member of a block variable.
    pub highest_index: FxHashMap<(VariableId, Option<u32>), (u32, Span)>,
    /// The members with which `gl_PerVertex` is redeclared, as an input and as an output.
    pub per_vertex: [Option<(Span, Vec<BuiltinVariable>)>; 2],
    /// Each declaration of the stage's own layout.
    pub layouts: Vec<(Span, crate::StageLayout)>,
    pub version_span: Span,
}

/// Checks one shader.
pub fn check(sources: &Sources, unit: &Unit, options: CheckOptions) -> Shader {
    let mut checker = Checker::new(sources, unit, options);
    for item in &unit.ast.items {
        checker.item(item);
    }
    checker.finish(unit)
}

struct Checker<'a> {
    sources: &'a Sources,
    ast: &'a Ast,
    dialect: Dialect,
    stage: Option<Stage>,
    target: Target,
    /// The main file, if it holds unit tests.
    test_file: Option<FileId>,
    module: Module,
    types: Types,
    facts: Facts,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// The scalars of all the arrays and structs that folding has made or compared.
    folded: usize,
    scopes: Scopes,
    /// What each name stands for, if that was asked for.
    mentions: Option<Vec<Mention>>,
    /// The function being checked.
    body: Body,
    /// The statements of the blocks that are still open.
    open_statements: Vec<StmtId>,
    overloads: FxHashMap<Symbol, SmallVec<FunctionId, 1>>,
    /// A function that has each subroutine type's signature.
    subroutine_types: FxHashMap<Type, FunctionId>,
    /// The built-in variables that have been named so far.
    builtins: FxHashMap<&'a str, VariableId>,
    /// The type of each block so far.
    blocks: FxHashMap<(Symbol, Storage), (Type, Span)>,
    /// The built-in structs that have been named so far.
    builtin_structs: FxHashMap<&'static str, Type>,
    /// The index of each member of the structs that are too long to search.
    wide_structs: FxHashMap<Type, FxHashMap<String, usize>>,
    /// Whether there are specialisation constants so far.
    specializes: bool,
    /// The first expression with each text and value that sized an array by specialisation constants.
    specialized_sizes: FxHashMap<(&'a str, u32), ExprId>,
    defaults: Defaults,
}

impl<'a> Checker<'a> {
    fn new(sources: &'a Sources, unit: &'a Unit, options: CheckOptions) -> Self {
        let version = unit.version;
        // Every desktop driver has rectangle textures without being asked.
        let extensions = if version.is_es() { 0 } else { Extension::ARB_texture_rectangle.bit() };
        let mut module = Module::new(options.stage.unwrap_or(Stage::Fragment), version);
        module.exprs.reserve(unit.ast.expr_count() * 9 / 8);
        module.constants.reserve(unit.ast.expr_count() / 2);
        module.expr_lists.reserve(unit.ast.expr_count() / 3);
        module.stmts.reserve(unit.ast.expr_count() / 6);
        module.stmt_lists.reserve(unit.ast.expr_count() / 6);
        module.variables.reserve(unit.ast.expr_count() / 8 + 32);
        module.functions.reserve(unit.ast.items.len() / 2);
        let mut checker = Self {
            sources,
            ast: &unit.ast,
            dialect: Dialect { version, extensions, warned: 0, stages: options.stage.map_or(ALL_STAGES, stage_bit) },
            stage: options.stage,
            target: options.target,
            test_file: options.unit_tests.then_some(unit.file),
            module,
            types: Types::default(),
            facts: Facts { version_span: unit.version_span.unwrap_or_default(), ..Facts::default() },
            diagnostics: unit.diagnostics.clone(),
            errors: 0,
            folded: 0,
            wide_structs: FxHashMap::default(),
            scopes: Scopes::new(sources.symbol_count()),
            mentions: None,
            body: Body::default(),
            open_statements: Vec::with_capacity(64),
            overloads: FxHashMap::with_capacity_and_hasher(unit.ast.items.len() / 2, Default::default()),
            subroutine_types: FxHashMap::default(),
            builtins: FxHashMap::default(),
            blocks: FxHashMap::default(),
            builtin_structs: FxHashMap::default(),
            specializes: false,
            specialized_sizes: FxHashMap::default(),
            defaults: Defaults::default(),
        };
        checker.predeclare_precisions();
        if options.target == Target::Vulkan {
            checker.start_vulkan();
        }
        checker
    }

    fn item(&mut self, item: &Item) {
        match *item {
            _ if self.has_given_up() => {}
            Item::Declaration(declaration) => self.declaration(&self.ast[declaration]),
            Item::Extension(ast::Extension { name, behavior }) => {
                let extension = Extension::from_name(self.name(name.name));
                if extension.is_some_and(Extension::needs_vulkan)
                    && !self.module.vulkan
                    && behavior != Behavior::Disable
                {
                    self.require(&features::VULKAN, name.span, format_args!("`{}`", self.name(name.name)));
                }
                let set = extension.map_or_else(|| self.all_extensions(), Extension::with_implied)
                    & !Extension::KHR_vulkan_glsl.bit();
                let update = |old: u128, on: bool| if on { old | set } else { old & !set };
                self.dialect.extensions = update(self.dialect.extensions, behavior != Behavior::Disable);
                self.dialect.warned = update(self.dialect.warned, behavior == Behavior::Warn);
            }
            Item::Pragma(pragma) if self.name(pragma.text) == "STDGL invariant(all)" => {
                if self.is_es() && self.has(&features::GLSL_130) && self.stage == Some(Stage::Fragment) {
                    self.error(
                        &rules::WRONG_STAGE,
                        pragma.span,
                        "`invariant(all)` cannot be used in a fragment shader",
                    );
                }
                self.defaults.all_invariant = true;
            }
            Item::Pragma(_) => {}
        }
    }

    fn all_extensions(&self) -> u128 {
        let existing = Extension::ALL.iter().filter(|extension| extension.exists_in(self.dialect.version));
        existing.map(|extension| extension.bit()).sum()
    }

    fn declaration(&mut self, declaration: &ast::Declaration) {
        match &declaration.kind {
            DeclarationKind::Variables(variables) => self.variables(variables, declaration.span),
            DeclarationKind::Function(function) => self.function(function),
            DeclarationKind::Block(block) => self.block(block),
            DeclarationKind::Precision { precision, ty } => self.default_precision(*precision, ty, declaration.span),
            &DeclarationKind::Qualifiers { qualifiers, names } => {
                let written = self.qualifiers(qualifiers, false);
                match &self.ast[names] {
                    [] => self.default_qualifiers(&written, declaration.span),
                    &[name] if written.layout.get(Key::BufferReference).is_some() => _ = self.reference_type(name),
                    names => names.iter().for_each(|&name| self.requalify(&written, name)),
                }
            }
        }
    }

    fn finish(mut self, unit: &Unit) -> Shader {
        let stage_gate = match self.stage {
            Some(Stage::Geometry) => features::GEOMETRY,
            Some(Stage::TessControl | Stage::TessEvaluation) => features::TESSELLATION,
            Some(Stage::Compute) => features::COMPUTE,
            Some(Stage::Task | Stage::Mesh) => features::MESHES,
            Some(stage) if stage.traces_rays() => features::RAY_TRACING,
            _ => features::ALWAYS,
        };
        if !self.has(&stage_gate) {
            let span = unit.version_span.unwrap_or(self.sources.file(unit.file).span(0..0));
            self.unavailable(&stage_gate, span, &format!("a {} shader", self.module.stage));
        }
        self.check_outputs();
        if self.module.vulkan {
            self.finish_vulkan();
        }
        if self.test_file.is_some() {
            self.finish_unit_tests();
        }
        self.diagnostics.extend(call_graph::find_recursion(&self.module, false));
        self.drop_consequences(unit);
        if self.diagnostics.len() > 1 {
            // The qualifiers of `int a, b;` are checked once for each name.
            let mut seen = FxHashSet::default();
            self.diagnostics.retain(|diagnostic| seen.insert((diagnostic.span, diagnostic.message.clone())));
        }
        self.module.types = Arc::new(self.types);
        Shader { module: self.module, diagnostics: self.diagnostics, facts: self.facts, dialect: self.dialect }
    }

    fn name(&self, symbol: Symbol) -> &'a str {
        self.sources.name(symbol)
    }

    fn is_es(&self) -> bool {
        self.dialect.version.is_es()
    }

    fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.dialect.version.at_least(desktop, es)
    }

    fn has(&self, gate: &Gate) -> bool {
        self.dialect.has(gate)
    }

    /// Reports that the shader lacks `what`, unless it has it.
    #[inline]
    fn require(&mut self, gate: &Gate, span: Span, what: impl std::fmt::Display) -> bool {
        let present = self.has(gate);
        if !present {
            self.unavailable(gate, span, &what.to_string());
        } else if let Some(extension) = self.dialect.warned_extension(gate) {
            self.warn(&rules::EXTENSION_USED, span, format!("{what} comes from `{}`", extension.name()));
        }
        present
    }

    #[cold]
    fn unavailable(&mut self, gate: &Gate, span: Span, what: &str) -> &mut Diagnostic {
        let mut diagnostic = self.dialect.explain(gate, what, span);
        if diagnostic.rule == &rules::UNAVAILABLE && self.facts.version_span.is_none() {
            diagnostic.note(format!("with no `#version`, the shader is read as {}", self.dialect.version));
        }
        self.report(diagnostic)
    }

    #[cold]
    fn error(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report(Diagnostic::error(rule, span, message))
    }

    #[cold]
    fn warn(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report(Diagnostic::warning(rule, span, message))
    }

    fn report(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.errors += usize::from(diagnostic.is_error());
        self.diagnostics.push_mut(diagnostic)
    }

    /// Whether there are so many errors that more would not be read.
    fn has_given_up(&self) -> bool {
        self.errors >= glisk_syntax::limits::ERRORS
    }

    /// `ty` as messages quote it.
    fn quote(&self, ty: Type) -> String {
        format!("`{}`", self.types.display(ty))
    }

    /// Whether `ty` has any of these [`Summary`](crate::types::Summary) bits.
    fn contains(&self, ty: Type, contents: u16) -> bool {
        self.types.summary(ty).contents & contents != 0
    }
}
