//! Built-in variables, which enter the module when first named, and their redeclaration (GLSL 4.60, 7.1).

use glisk_ops::Kind;
use glisk_syntax::ast::{self, Ident};
use glisk_syntax::{Diagnostic, Span, Stage};

use super::Checker;
use super::layout_items::{FRAG_COORD, FRAG_DEPTH, Key};
use super::qualifiers::Written;
use crate::builtins::constants::{CONSTANTS, UNSIGNED_CONSTANTS};
use crate::builtins::variables::{PER_VERTEX, UNIFORMS, UniformRow, UniformType, VARIABLES, VariableRow};
use crate::extension::Extension::*;
use crate::gate::{GEOM, GROUPED, Gate, TESC, TESE};
use crate::{
    ArraySize, BuiltinVariable, Constant, ExprId, ExprKind, Member, Precision, Qualifiers, Scalar, StageLayout,
    Storage, Struct, Type, Variable, VariableId, features, limits, rules, suggest,
};

const GL_IN: Gate = features::ALWAYS.only(TESC | TESE | GEOM);
const GL_OUT: Gate = features::ALWAYS.only(TESC);
const WORKGROUP_SIZE: Gate = features::ALWAYS.only(GROUPED);

/// Every built-in name, without its `gl_`, and its gate.
fn all_names() -> impl Iterator<Item = (&'static str, &'static Gate)> + Clone {
    let variables = PER_VERTEX.iter().chain(VARIABLES).map(|row| (row.name, &row.gate));
    let uniforms = UNIFORMS.iter().flat_map(|row| row.names.split(' ').map(|name| (name, &row.gate)));
    let constants =
        CONSTANTS.iter().chain(UNSIGNED_CONSTANTS).flat_map(|row| row.names.iter().map(|&name| (name, &row.gate)));
    variables.chain(uniforms).chain(constants).chain([
        ("in", &GL_IN),
        ("out", &GL_OUT),
        ("WorkGroupSize", &WORKGROUP_SIZE),
    ])
}

impl<'a> Checker<'a> {
    pub(super) fn builtin_named(&mut self, Ident { name, span }: Ident) -> Option<ExprId> {
        let name = self.name(name);
        if let Some(variable) = self.builtin_variable(name, span) {
            return Some(self.variable(variable, span));
        }
        let short = &name[3..];
        let (scalar, value) =
            if let Some(row) = CONSTANTS.iter().find(|row| self.has(&row.gate) && row.names.contains(&short)) {
                (Scalar::Int, row.value.to_vec())
            } else if let Some(row) =
                UNSIGNED_CONSTANTS.iter().find(|row| self.has(&row.gate) && row.names.contains(&short))
            {
                (Scalar::Uint, row.value.to_vec())
            } else if let Some(matrix) = self.transposed_builtin(name, span) {
                return Some(matrix);
            } else if short == "WorkGroupSize" && self.has(&WORKGROUP_SIZE) {
                let Some(size) = self
                    .module
                    .layout
                    .local_size
                    .or((self.stage.is_none() || self.module.layout.local_size_ids != [None; 3]).then_some([1; 3]))
                else {
                    return self.fail(
                        &rules::MISSING_LAYOUT,
                        span,
                        "`gl_WorkGroupSize` is used before `layout(local_size_x = ...) in;`",
                    );
                };
                (Scalar::Uint, size.to_vec())
            } else {
                let diagnostic = self.missing_builtin(name, span);
                self.report(diagnostic);
                return None;
            };
        let ty = Type::vector(scalar, value.len() as u8);
        let value = self
            .module
            .constants
            .add_list(value.into_iter().map(|bits| Constant { kind: scalar.kind(), bits: bits.into() }));
        let specialized = short == "WorkGroupSize" && self.module.layout.local_size_ids != [None; 3];
        let kind = if specialized { self.extended("gl_WorkGroupSize", &[]) } else { ExprKind::Literal };
        Some(self.add(kind, ty, span, None, value))
    }

    #[cold]
    fn missing_builtin(&self, name: &str, span: Span) -> Diagnostic {
        let gates = all_names().filter(|&(known, _)| known == &name[3..]).map(|(_, gate)| gate);
        let Some(gate) = gates.min_by_key(|gate| (!self.dialect.in_stage(gate), !self.has(gate))) else {
            let mut diagnostic =
                Diagnostic::error(&rules::UNDECLARED, span, format!("no built-in variable is named `{name}`"));
            let names: Vec<_> =
                all_names().filter(|(_, gate)| self.has(gate)).map(|(name, _)| format!("gl_{name}")).collect();
            suggest::offer(&mut diagnostic, name, names.iter().map(String::as_str));
            return diagnostic;
        };
        if self.has(gate) {
            let mut diagnostic = Diagnostic::error(&rules::UNDECLARED, span, format!("`{name}` is not declared here"));
            match &self.facts.per_vertex[1] {
                _ if self.stage == Some(Stage::TessControl) => {
                    diagnostic.help(format!("write `gl_out[gl_InvocationID].{name}`"))
                }
                block => diagnostic
                    .label(block.as_ref().map_or(Span::NONE, |block| block.0), "this redeclaration leaves it out"),
            };
            return diagnostic;
        }
        let mut diagnostic = self.dialect.explain(gate, &format!("`{name}`"), span);
        if self.dialect.removed(gate) && matches!(name, "gl_VertexID" | "gl_InstanceID") {
            let vulkan = name.replace("ID", "Index");
            diagnostic.help(format!("use `{vulkan}`")).fix(span, vulkan);
        }
        if self.dialect.removed(gate) && matches!(name, "gl_FragColor" | "gl_FragData") {
            diagnostic.help("declare an output, such as `out vec4 fragColor;`, and write to that");
        }
        diagnostic
    }

    /// The built-in variable of this name, if the shader has it.
    pub(super) fn builtin_variable(&mut self, name: &'a str, span: Span) -> Option<VariableId> {
        if let Some(&known) = self.builtins.get(name) {
            return Some(known);
        }
        let short = &name[3..];
        let loose = self.stage != Some(Stage::TessControl) && self.facts.per_vertex[1].is_none();
        let mut rows = PER_VERTEX.iter().filter(|_| loose).chain(VARIABLES);
        let variable = if let Some(row) = rows.find(|row| row.name == short && self.has(&row.gate)) {
            self.require(&row.gate, span, format_args!("`{name}`"));
            let Member { ty, qualifiers, builtin, .. } = self.builtin_member(row);
            let mut variable = Variable { builtin, ..Variable::new(name, ty, Span::NONE, row.storage, qualifiers) };
            if qualifiers.per_primitive {
                self.shape_per_vertex(&mut variable);
            }
            variable
        } else if let Some(variable) = self.mesh_block(name) {
            variable
        } else if let Some((_, _, storage)) = [("in", GL_IN, Storage::Input), ("out", GL_OUT, Storage::Output)]
            .into_iter()
            .find(|(known, gate, _)| *known == short && self.has(gate))
        {
            let members = self.per_vertex_members();
            let block = self.types.add_struct(Struct {
                name: "gl_PerVertex".into(),
                span: Span::NONE,
                is_block: true,
                members,
            });
            let mut variable = Variable::new(
                name,
                self.types.array(block, ArraySize::Unsized),
                Span::NONE,
                storage,
                Qualifiers::default(),
            );
            self.shape_per_vertex(&mut variable);
            variable
        } else {
            let row =
                UNIFORMS.iter().find(|row| self.has(&row.gate) && row.names.split(' ').any(|known| known == short))?;
            self.builtin_uniform(name, row)
        };
        let variable = self.module.variables.add(variable);
        self.builtins.insert(name, variable);
        Some(variable)
    }

    pub(super) fn builtin_member(&mut self, row: &VariableRow) -> Member {
        use BuiltinVariable::*;
        let size = match row.builtin {
            FragData
                if !self.has(&features::DESKTOP.or(&[EXT_draw_buffers]))
                    && self.target == glisk_syntax::Target::WebGl =>
            {
                Some(ArraySize::Fixed(1))
            }
            _ => row.size,
        };
        let qualifiers = Qualifiers {
            precision: (self.is_es() && row.element != Type::BOOL).then_some(row.precision),
            patch: matches!(row.builtin, TessLevelOuter | TessLevelInner | BoundingBox),
            per_primitive: matches!(
                row.builtin,
                PrimitivePointIndices | PrimitiveLineIndices | PrimitiveTriangleIndices
            ),
            invariant: self.defaults.all_invariant && row.storage == Storage::Output,
            ..Qualifiers::default()
        };
        let ty = size.map_or(row.element, |size| self.types.array(row.element, size));
        Member { name: format!("gl_{}", row.name), ty, span: Span::NONE, qualifiers, builtin: Some(row.builtin) }
    }

    fn per_vertex_members(&mut self) -> Vec<Member> {
        let dialect = self.dialect;
        let mut members: Vec<_> =
            PER_VERTEX.iter().filter(|row| dialect.has(&row.gate)).map(|row| self.builtin_member(row)).collect();
        members.dedup_by_key(|member| member.builtin);
        members
    }

    /// The built-in struct `name`, such as `gl_FogParameters`, if there is one.
    pub(super) fn builtin_struct(&mut self, name: &str, span: Span) -> Option<Type> {
        let row = UNIFORMS.iter().find(|row| matches!(row.element, UniformType::Struct(known, _) if known == name))?;
        self.require(&row.gate, span, format_args!("the type `{name}`"));
        Some(self.uniform_type(row))
    }

    fn uniform_qualifiers(&self) -> Qualifiers {
        Qualifiers { precision: self.is_es().then_some(Precision::High), ..Qualifiers::default() }
    }

    fn uniform_type(&mut self, row: &UniformRow) -> Type {
        let (name, lines) = match row.element {
            UniformType::Is(ty) => return ty,
            UniformType::Struct(name, lines) => (name, lines),
        };
        let (span, qualifiers) = (Span::NONE, self.uniform_qualifiers());
        let names = lines.iter().flat_map(|&(ty, names)| names.split(' ').map(move |name| (ty, name)));
        let members = names.map(|(ty, name)| Member { name: name.into(), ty, span, qualifiers, builtin: None });
        let define =
            || self.types.add_struct(Struct { name: name.into(), span, is_block: false, members: members.collect() });
        *self.builtin_structs.entry(name).or_insert_with(define)
    }

    fn builtin_uniform(&mut self, name: &str, row: &UniformRow) -> Variable {
        let (element, qualifiers) = (self.uniform_type(row), self.uniform_qualifiers());
        let ty = row.size.map_or(element, |size| self.types.array(element, ArraySize::Fixed(size)));
        let initial: &[f64] = match name {
            "gl_DepthRange" => &[0.0, 1.0, 1.0],
            _ => &[],
        };
        let value = self
            .module
            .constants
            .add_list(initial.iter().map(|&part| Constant { kind: Kind::Float, bits: Kind::Float.encode(part) }));
        Variable { value, ..Variable::new(name, ty, Span::NONE, Storage::Uniform, qualifiers) }
    }

    pub(super) fn check_builtin_array_size(&mut self, builtin: Option<BuiltinVariable>, size: u32, span: Span) {
        let limit = match builtin {
            Some(BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance) => limits::CLIP_DISTANCES,
            Some(BuiltinVariable::TexCoord) => limits::LEGACY_UNITS,
            _ => return,
        };
        if size > limit {
            self.error(&rules::RESOURCE_LIMIT, span, format!("this built-in array has at most {limit} elements"));
        }
    }

    /// Checks a global declaration of a built-in's name. Says whether there is such a built-in.
    pub(super) fn redeclare_builtin(
        &mut self,
        declarator: &ast::Declarator,
        written: &Written,
        storage: Storage,
        ty: Type,
    ) -> bool {
        use BuiltinVariable::*;
        let (name, span) = (self.name(declarator.name.name), declarator.name.span);
        let Some(id) = self.builtin_variable(name, span) else { return false };
        let (old, new) = (self.module[id].clone(), written.resolve());
        let separable = features::VARYING_LOCATIONS;
        let gate = match old.builtin {
            Some(TexCoord | ClipDistance | CullDistance) => features::ALWAYS,
            Some(FragCoord) => FRAG_COORD,
            Some(FragDepth) => FRAG_DEPTH,
            Some(FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor | Color | SecondaryColor) => {
                features::GLSL_130
            }
            Some(Position | PointSize | ClipVertex | FogFragCoord) => separable,
            _ => features::NEVER,
        };
        self.require(&gate, span, format_args!("redeclaring `{name}`"));
        self.allow_words(written, self.interface_words(old.storage), &format!("`{name}`"));
        self.allow_layout(written, &format!("`{name}`"), |key| match key {
            Key::OriginUpperLeft | Key::PixelCenterInteger => old.builtin == Some(FragCoord),
            Key::Depth(_) => old.builtin == Some(FragDepth),
            _ => matches!(key, Key::XfbBuffer | Key::XfbOffset | Key::XfbStride | Key::Stream),
        });
        let resized = self.resize(id, ty, span);
        let fault = if declarator.initializer.is_some() {
            "it cannot have an initial value"
        } else if storage == Storage::Output
            && self.facts.per_vertex[1].is_some()
            && PER_VERTEX.iter().any(|row| Some(row.builtin) == old.builtin)
        {
            "`gl_PerVertex` has already been redeclared"
        } else if storage != old.storage {
            "its storage qualifier cannot change"
        } else if !resized && (ty != old.ty || self.types.as_array(ty).is_some()) {
            "its type cannot change"
        } else if !resized && old.is_used() && old.span.is_none() && must_precede_use(old.builtin) {
            "it has already been used"
        } else {
            ""
        };
        if !fault.is_empty() {
            self.error(
                &rules::INVALID_REDECLARATION,
                span,
                format!("`{name}` cannot be redeclared like this: {fault}"),
            );
        }
        self.check_builtin_array_size(old.builtin, self.types.dimensions(ty).product(), span);
        self.redeclare_fragment_layout(&old, written, span);
        let variable = &mut self.module.variables[id];
        variable.span = span;
        variable.qualifiers = Qualifiers {
            precision: new.precision.or(old.qualifiers.precision),
            invariant: new.invariant || old.qualifiers.invariant,
            ..new
        };
        true
    }

    /// Every redeclaration of `gl_FragCoord`, and of `gl_FragDepth`, must say the same.
    fn redeclare_fragment_layout(&mut self, old: &Variable, written: &Written, span: Span) {
        let has = |key| written.layout.get(key).is_some();
        let layout = match old.builtin {
            Some(BuiltinVariable::FragCoord) => StageLayout {
                origin_upper_left: has(Key::OriginUpperLeft),
                pixel_center_integer: has(Key::PixelCenterInteger),
                ..self.module.layout
            },
            Some(BuiltinVariable::FragDepth) => {
                let depth = written
                    .layout
                    .0
                    .iter()
                    .find_map(|item| if let Key::Depth(depth) = item.key { Some(depth) } else { None });
                StageLayout { depth, ..self.module.layout }
            }
            _ => return,
        };
        if !old.span.is_none() && layout != self.module.layout {
            self.error(
                &rules::INVALID_REDECLARATION,
                span,
                format!("`{}` was redeclared with another layout", old.name),
            )
            .label(old.span, "redeclared here");
        }
        self.module.layout = layout;
    }

    /// Checks `gl_PerVertex { ... }` and tags its members. They must be some of the built-in ones.
    pub(super) fn redeclare_per_vertex(&mut self, block: &ast::Block, storage: Storage, members: &mut [Member]) {
        let span = block.name.span;
        let input = storage == Storage::Input;
        let instance = [(input, "gl_in"), (self.stage == Some(Stage::TessControl), "gl_out")]
            .into_iter()
            .find(|pair| pair.0)
            .map(|pair| pair.1);
        let is_part = |variable: &Variable| match instance {
            Some(instance) => variable.name == instance,
            None => variable.storage == storage && PER_VERTEX.iter().any(|row| Some(row.builtin) == variable.builtin),
        };
        let fault = if !matches!(storage, Storage::Input | Storage::Output)
            || !self.has(if input { &GL_IN } else { &PER_VERTEX[0].gate })
        {
            "this stage has no such `gl_PerVertex`".into()
        } else if block.instance.map(|instance| self.name(instance.name.name)) != instance {
            instance.map_or("it cannot have an instance name".into(), |name| format!("its instance must be `{name}[]`"))
        } else if self
            .builtins
            .values()
            .any(|&id| is_part(&self.module[id]) && (self.module[id].is_used() || !self.module[id].span.is_none()))
        {
            "a member has already been used or redeclared".into()
        } else {
            String::new()
        };
        if !fault.is_empty() {
            self.error(
                &rules::INVALID_REDECLARATION,
                span,
                format!("`gl_PerVertex` cannot be redeclared like this: {fault}"),
            );
        }
        let known = self.per_vertex_members();
        for member in members.iter_mut() {
            let element = |ty| self.types.as_array(ty).map_or((ty, false), |(element, _)| (element, true));
            match known.iter().find(|known| known.name == member.name && element(known.ty) == element(member.ty)) {
                Some(known) => member.builtin = known.builtin,
                None => {
                    _ = self.error(
                        &rules::INVALID_REDECLARATION,
                        member.span,
                        format!("`gl_PerVertex` has no `{}` of this type", member.name),
                    )
                }
            }
            self.check_builtin_array_size(member.builtin, self.types.dimensions(member.ty).product(), member.span);
        }
        self.facts.per_vertex[usize::from(!input)] =
            Some((span, members.iter().filter_map(|member| member.builtin).collect()));
    }
}

/// The colours may be given an interpolation at any point; the others change meaning when redeclared.
fn must_precede_use(builtin: Option<BuiltinVariable>) -> bool {
    use BuiltinVariable::*;
    matches!(builtin, Some(FragCoord | FragDepth | Position | PointSize))
}
