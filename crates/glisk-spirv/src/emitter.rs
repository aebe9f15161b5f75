//! The state of one translation, and how instructions are added to it.

use glisk_sema::{BuiltinVariable, ExprId, FunctionId, Module, Type, Types, VariableId};
use glisk_syntax::{Diagnostic, FileId, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::{Capability, GlslStd450Op, Op, StorageClass};

use crate::functions::{Forms, Frame};
use crate::types::Form;
use crate::writer::{Id, MAX_TEXT, Writer};
use crate::{Environment, Options, rules};

/// The operands of an instruction.
pub type Ids = SmallVec<Id, 8>;

/// What a variable stands for.
#[derive(Clone, Copy, Default)]
pub enum Home {
    /// Nothing has named it yet.
    #[default]
    Unset,
    /// A value that never changes.
    Value(Id),
    Pointer(Id, StorageClass, Form),
}

pub struct Emitter<'a> {
    pub module: &'a Module,
    pub types: &'a Types,
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub out: Writer,
    pub errors: Vec<Diagnostic>,
    /// What is being translated, for errors.
    pub span: Span,
    pub type_ids: FxHashMap<(Type, Form), Id>,
    /// The types that must be declared only once, by their instruction.
    pub unique_types: FxHashMap<Ids, Id>,
    pub pointers: FxHashMap<(StorageClass, Id), Id>,
    /// The buffer references whose pointers are declared but not yet defined.
    pub undefined_references: Vec<(Id, Type)>,
    pub scalars: FxHashMap<(Type, u64), Id>,
    pub composites: FxHashMap<(Id, Ids), Id>,
    /// For each constant that is indexed at run time, a variable that holds it.
    pub tables: FxHashMap<Id, Id>,
    /// Whether there are any specialisation constants.
    pub specializes: bool,
    /// Whether instructions make specialisation constants rather than run.
    pub in_constant: bool,
    pub derived_constants: FxHashMap<VariableId, Id>,
    pub initial_values: FxHashMap<VariableId, ExprId>,
    pub workgroup_size: Option<Id>,
    pub homes: Vec<Home>,
    pub builtins: Vec<(BuiltinVariable, StorageClass, Id)>,
    /// The global variables that the entry point lists.
    pub interface: Vec<Id>,
    pub nonuniform: FxHashSet<Id>,
    /// For each result of a sampler constructor, its block and its operands.
    pub combined: FxHashMap<Id, (Option<Id>, Ids)>,
    /// The last result that was marked as `mediump`.
    pub last_relaxed: Id,
    /// Whether anything is `precise`, in which case no arithmetic may be fused.
    pub precise: bool,
    pub functions: FxHashMap<(FunctionId, Forms), Id>,
    pub unwritten_functions: Vec<(Id, FunctionId, Forms)>,
    pub frame: Frame,
    pub files: FxHashMap<FileId, Id>,
    pub math_set: Id,
    pub printf_set: Option<Id>,
}

impl<'a> Emitter<'a> {
    pub fn new(module: &'a Module, sources: &'a Sources, options: &'a Options) -> Self {
        let minor = options.spirv_minor.unwrap_or(options.environment.spirv_minor());
        let mut out = Writer::new(minor, module.exprs.len());
        let math_set = out.id();
        out.imports.add_text(Op::ExtInstImport, &[math_set], "GLSL.std.450", &[]);
        let variables = module.variables.items();
        let members = variables.iter().filter_map(|it| module.types.as_block(it.ty)).flat_map(|block| &block.members);
        let qualifiers = variables.iter().map(|it| &it.qualifiers).chain(members.map(|it| &it.qualifiers));
        Self {
            module,
            types: &module.types,
            sources,
            options,
            out,
            errors: Vec::new(),
            span: module.main.map_or(Span::NONE, |main| module[main].span),
            type_ids: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            unique_types: FxHashMap::default(),
            pointers: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            undefined_references: Vec::new(),
            scalars: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            composites: FxHashMap::default(),
            tables: FxHashMap::default(),
            specializes: module.layout.local_size_ids != [None; 3] || variables.iter().any(|it| it.specialized),
            in_constant: false,
            derived_constants: FxHashMap::default(),
            initial_values: FxHashMap::default(),
            workgroup_size: None,
            homes: vec![Home::Unset; variables.len()],
            builtins: Vec::new(),
            interface: Vec::with_capacity(16),
            nonuniform: FxHashSet::default(),
            combined: FxHashMap::default(),
            last_relaxed: 0,
            precise: qualifiers.chain(module.functions.items().iter().map(|it| &it.qualifiers)).any(|it| it.precise),
            functions: FxHashMap::default(),
            unwritten_functions: Vec::new(),
            frame: Frame::default(),
            files: FxHashMap::default(),
            math_set,
            printf_set: None,
        }
    }

    pub fn run(mut self) -> Result<Vec<u32>, Vec<Diagnostic>> {
        if !self.options.lines {
            let language = self.language();
            self.out.sources.add(Op::Source, &language);
        }
        self.declare_interface();
        let main = self.write_functions();
        self.entry_point(main);
        self.define_references();
        match self.out.finish() {
            Some(words) if self.errors.is_empty() => return Ok(words),
            Some(_) => {}
            None => {
                let message = "an array, a switch or a name is too long for one SPIR-V instruction";
                self.errors.push(Diagnostic::error(&rules::NOT_IN_SPIRV, self.span, message));
            }
        }
        Err(self.errors)
    }

    pub fn is_vulkan(&self) -> bool {
        self.options.environment != Environment::OpenGl
    }

    /// Reports that SPIR-V cannot express what is being translated. Gives a result, so that the rest can go on.
    #[cold]
    pub fn refuse(&mut self, message: impl Into<String>) -> Id {
        let error = Diagnostic::error(&rules::NOT_IN_SPIRV, self.span, message);
        if self.errors.len() < glisk_syntax::limits::ERRORS && self.errors.iter().all(|it| it.message != error.message)
        {
            self.errors.push(error);
        }
        self.out.id()
    }

    /// Declares a capability that SPIR-V has only from version 1.`minor`.
    pub fn require_from(&mut self, capability: Capability, minor: u8, what: &str) {
        self.out.require(capability);
        if self.out.minor < minor {
            let environment = Environment::Vulkan(if minor <= 3 { 1 } else { 2 });
            self.refuse(format!("{what} need SPIR-V 1.{minor}; use `--target-env {environment}` or later"));
        }
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if !self.options.strip_names {
            self.out.names.add_text(Op::Name, &[id], &name[..name.floor_char_boundary(MAX_TEXT)], &[]);
        }
    }

    /// Adds an instruction that gives a value of type `ty`.
    #[inline]
    pub fn op(&mut self, op: Op, ty: Type, operands: &[u32]) -> Id {
        let ty = self.plain(ty);
        self.op_with(op, ty, operands)
    }

    /// As [`Self::op`], for a type that is already declared.
    #[inline]
    pub fn op_with(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if self.in_constant {
            return self.constant_op(op, ty, operands);
        }
        let id = self.out.id();
        self.out.code.add_parts(op, &[ty, id], operands);
        id
    }

    /// Adds an instruction that gives nothing.
    #[inline]
    pub fn effect(&mut self, op: Op, operands: &[u32]) {
        self.out.code.add(op, operands);
    }

    /// Adds an instruction of `GLSL.std.450`.
    pub fn math(&mut self, op: GlslStd450Op, ty: Type, operands: &[Id]) -> Id {
        let all: Ids = [self.math_set, op as u32].iter().chain(operands).copied().collect();
        self.op(Op::ExtInst, ty, &all)
    }

    /// The language and its version, as `OpSource` gives them.
    fn language(&self) -> [u32; 2] {
        let version = self.module.version;
        [
            if version.is_es() { spirv::SourceLanguage::ESSL } else { spirv::SourceLanguage::GLSL } as u32,
            version.number.into(),
        ]
    }

    /// Says which line the next instructions come from.
    pub fn mark_line(&mut self, span: Span) {
        let Some(at) = self.sources.range(span) else { return };
        let (file, place) = (self.sources.file(at.file), self.sources.location_in(at.file, at.range.start));
        let [language, version] = self.language();
        let id = *self.files.entry(at.file).or_insert_with(|| {
            let (id, sources) = (self.out.id(), &mut self.out.sources);
            sources.add_text(Op::String, &[id], &file.name, &[]);
            let header = [language, version, id];
            let (mut op, mut before) = (Op::Source, &header[..]);
            let text = file.text.replace('\0', " ");
            let mut rest = &*text;
            while !rest.is_empty() {
                let (part, after) = rest.split_at(rest.floor_char_boundary(MAX_TEXT));
                sources.add_text(op, before, part, &[]);
                (op, before, rest) = (Op::SourceContinued, &[], after);
            }
            id
        });
        self.effect(Op::Line, &[id, file.line_of(at.range.start), place.column]);
    }
}
