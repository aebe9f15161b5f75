//! Merges the shaders of one stage: their globals, functions and layouts (GLSL 4.60, Shared Globals).

use glisk_syntax::{Span, Stage};
use rustc_hash::FxHashMap;

use super::compare::{self, Difference, differ, flag};
use super::copy::{Moves, TypeMap};
use super::{Linker, Merged};
use crate::arena::shifted;
use crate::{
    ArraySize, ExprId, Function, FunctionId, Member, Module, Shader, StmtId, StmtKind, Storage, Struct, Subroutine,
    Type, Variable, VariableId, rules,
};

/// What the shaders so far have declared.
#[derive(Default)]
struct Shared {
    /// By name, and for a block also by storage.
    globals: FxHashMap<(String, Option<Storage>), VariableId>,
    functions: FxHashMap<(String, Vec<Type>), FunctionId>,
    /// Each global's place among the initialisers.
    initializers: FxHashMap<VariableId, usize>,
}

impl Linker {
    pub(super) fn merge(&mut self, shaders: &[&Shader]) -> Merged {
        let newest = shaders.iter().max_by_key(|shader| shader.module.version.number).unwrap_or(&shaders[0]);
        let module = Module { vulkan: newest.module.vulkan, ..Module::new(newest.module.stage, newest.module.version) };
        let mut merged = Merged { module, highest_index: FxHashMap::default(), per_vertex: [None, None] };
        let mut shared = (shaders.len() > 1).then(Shared::default);
        for shader in shaders {
            self.add_shader(shader, &mut merged, shared.as_mut());
        }
        self.merge_layouts(shaders, &mut merged.module);
        self.merge_builtins(shaders, &mut merged);
        self.resolve_calls(&mut merged.module, &newest.dialect, shaders.len() > 1);
        merged
    }

    fn add_shader(&mut self, shader: &Shader, merged: &mut Merged, mut shared: Option<&mut Shared>) {
        let (from, to) = (&shader.module, &mut merged.module);
        let (mut moves, mut types) = (Moves::to_end_of(to), TypeMap::new(&from.types, to.exprs.len()));
        to.constants.add_list(from.constants.items().iter().copied());
        to.variables.reserve(from.variables.len());
        for variable in from.variables.items() {
            let variable = Variable {
                ty: types.get(variable.ty, self),
                value: shifted(variable.value, moves.constants),
                ..variable.clone()
            };
            moves.variables.push(match shared.as_deref_mut() {
                Some(shared) if !matches!(variable.storage, Storage::Local | Storage::Parameter(_)) => {
                    self.add_global(variable, to, shared)
                }
                _ => to.variables.add(variable),
            });
        }
        for function in from.functions.items() {
            let function = Function {
                name: function.name.clone(),
                result: types.get(function.result, self),
                parameters: function.parameters.iter().map(|parameter| moves.variables[parameter.index()]).collect(),
                body: function.body.map(|body| moves.stmt(body)),
                subroutine: function.subroutine.as_ref().map(|subroutine| Subroutine {
                    types: subroutine.types.iter().map(|&ty| types.get(ty, self)).collect(),
                    index: subroutine.index,
                }),
                ..*function
            };
            moves.functions.push(match shared.as_deref_mut() {
                Some(shared) => self.add_function(function, to, shared),
                None => to.functions.add(function),
            });
        }
        moves.copy_code(from, to, |ty| types.get(ty, self));
        types.finish(self);
        to.main = to.main.or(from.main.map(|main| moves.functions[main.index()]));
        for initializer in from.initializers.iter().map(|&initializer| moves.stmt(initializer)) {
            match shared.as_deref_mut() {
                Some(shared) => self.add_initializer(initializer, to, shared),
                None => to.initializers.push(initializer),
            }
        }
        for (&(variable, member), &used) in &shader.facts.highest_index {
            let highest = merged.highest_index.entry((moves.variables[variable.index()], member)).or_insert(used);
            *highest = std::cmp::max_by_key(*highest, used, |&(index, _)| index);
        }
    }

    fn add_global(&mut self, new: Variable, module: &mut Module, shared: &mut Shared) -> VariableId {
        let (name, is_block) = (self.interface_name(&new), self.types.as_block(new.ty).is_some());
        let key = (name.clone(), (is_block || new.builtin.is_some()).then_some(new.storage));
        let Some(&id) = shared.globals.get(&key) else {
            let id = module.variables.add(new);
            shared.globals.insert(key, id);
            return id;
        };
        let old = &module[id];
        let spans = [old.span, new.span];
        let (a, b) = (&old.qualifiers, &new.qualifiers);
        let built_in = name.starts_with("gl_");
        let members = |a: &Member, b: &Member| {
            let (a, b) = (&a.qualifiers, &b.qualifiers);
            super::blocks::member_placement(a, b)
                .or_else(|| compare::interpolation(a, b))
                .or_else(|| compare::sampling(a, b))
        };
        let declared = !old.span.is_none() && !new.span.is_none();
        let values = [old.value, new.value].map(|value| &module[value]);
        let qualifiers = differ(old.storage, new.storage, |storage| format!("{storage:?}").to_lowercase())
            .or_else(|| flag("const", a.constant, b.constant))
            .or_else(|| compare::resource(a, b))
            .or_else(|| {
                compare::number(
                    "component",
                    a.layout.location.map(|_| a.layout.component.unwrap_or(0)),
                    b.layout.location.map(|_| b.layout.component.unwrap_or(0)),
                )
            })
            .or_else(|| compare::varying(glisk_syntax::Version::desktop(110), a, b).filter(|_| declared))
            .or_else(|| {
                super::blocks::naming(old, &new, matches!(new.storage, Storage::Input | Storage::Output))
                    .filter(|_| is_block)
            })
            .or_else(|| super::uniforms::initial_values(values));
        match self
            .compare_types([old.ty, new.ty], spans, &members)
            .or(qualifiers.map(|says| Difference::new(spans, says)))
        {
            // Versions differ in the members of `gl_in`.
            Some(_) if built_in && is_block && !declared => return module.variables.add(new),
            Some(difference) => self.mismatch(&name, difference, "another shader"),
            None => module.variables[id].ty = self.with_sizes_of(old.ty, new.ty),
        }
        let old = &mut module.variables[id];
        if old.span.is_none() {
            (old.span, old.qualifiers) = (new.span, new.qualifiers);
        }
        let (layout, other) = (&mut old.qualifiers.layout, new.qualifiers.layout);
        (layout.location, layout.binding) = (layout.location.or(other.location), layout.binding.or(other.binding));
        old.value = if old.value.is_empty() { new.value } else { old.value };
        old.read |= new.read;
        old.written |= new.written;
        id
    }

    /// `ty`, with the array sizes that it lacks and that the matching `other` has.
    fn with_sizes_of(&mut self, ty: Type, other: Type) -> Type {
        if let Some(((element, size), (other, other_size))) = self.types.as_array(ty).zip(self.types.as_array(other)) {
            let element = self.with_sizes_of(element, other);
            return self.types.array(element, if size == ArraySize::Unsized { other_size } else { size });
        }
        let blocks = self.types.as_struct(ty).zip(self.types.as_struct(other)).filter(|(block, _)| block.is_block);
        let Some((mut block, other)): Option<(Struct, Struct)> = blocks.map(|(a, b)| (a.clone(), b.clone())) else {
            return ty;
        };
        for (member, other) in block.members.iter_mut().zip(other.members) {
            member.ty = self.with_sizes_of(member.ty, other.ty);
        }
        self.intern_struct(block)
    }

    /// A global may be initialised in several shaders only if each gives the same constant.
    fn add_initializer(&mut self, statement: StmtId, module: &mut Module, shared: &mut Shared) {
        let parts = |statement: StmtId| -> Option<(VariableId, Option<ExprId>)> {
            if let StmtKind::Declare { variable, initializer } = module[statement].kind {
                Some((variable, initializer))
            } else {
                None
            }
        };
        let Some((variable, value)) = parts(statement) else { return };
        let earlier = shared
            .initializers
            .get(&variable)
            .map(|&place| (place, parts(module.initializers[place]).and_then(|parts| parts.1)));
        match (earlier, value) {
            (Some(_), None) => {}
            (Some((place, None)), Some(value)) if module.value(value).is_some() => {
                module.initializers[place] = statement
            }
            (Some((_, Some(first))), Some(second)) => {
                let reported = module[variable].qualifiers.constant;
                if !reported && (module.value(first).is_none() || module.value(first) != module.value(second)) {
                    let message = format!("`{}` has another initial value in another shader", module[variable].name);
                    self.error(&rules::LINK_MISMATCH, module[second].span, message)
                        .label(module[first].span, "the other value");
                }
            }
            _ => {
                shared.initializers.insert(variable, module.initializers.len());
                module.initializers.push(statement);
            }
        }
    }

    fn add_function(&mut self, new: Function, module: &mut Module, shared: &mut Shared) -> FunctionId {
        let key = (new.name.clone(), new.parameters.iter().map(|&parameter| module[parameter].ty).collect());
        let Some(&id) = shared.functions.get(&key) else {
            let id = module.functions.add(new);
            shared.functions.insert(key, id);
            return id;
        };
        let old = &module[id];
        let directions = |function: &Function| {
            function.parameters.iter().map(|&parameter| module[parameter].storage).collect::<Vec<_>>()
        };
        if old.body.is_some() && new.body.is_some() {
            self.error(&rules::REDEFINITION, new.span, format!("`{}` is also defined in another shader", new.name))
                .label(old.span, "defined here");
        } else if old.result != new.result || directions(old) != directions(&new) {
            let message = format!("`{}` has another result or other parameter qualifiers in another shader", new.name);
            self.error(&rules::LINK_MISMATCH, new.span, message).label(old.span, "declared here");
        } else if new.body.is_some() {
            module.functions[id] = new;
        }
        id
    }

    fn merge_layouts(&mut self, shaders: &[&Shader], module: &mut Module) {
        let mut earlier = Vec::new();
        for shader in shaders {
            for &(span, layout) in &shader.facts.layouts {
                match layout.conflict_among(&earlier) {
                    Some((what, other)) => {
                        _ = self
                            .error(&rules::LINK_MISMATCH, span, format!("another shader has another {what}"))
                            .label(other, "declared here")
                    }
                    None => earlier.push((span, layout)),
                }
            }
            module.layout = module.layout.merged(shader.module.layout);
        }
        let layout = module.layout;
        let missing = match module.stage {
            Stage::Compute if layout.local_size.is_none() => "`layout(local_size_x = 64) in;`",
            Stage::Mesh if layout.output_primitive.is_none() => "`layout(triangles) out;`",
            Stage::Mesh if layout.output_vertices.and(layout.output_primitives).is_none() => {
                "`layout(max_vertices = 3, max_primitives = 1) out;`"
            }
            Stage::TessControl if layout.output_vertices.is_none() => "`layout(vertices = 3) out;`",
            Stage::TessEvaluation | Stage::Geometry if layout.input_primitive.is_none() => "`layout(triangles) in;`",
            Stage::Geometry if layout.output_primitive.is_none() => "`layout(triangle_strip) out;`",
            Stage::Geometry if layout.output_vertices.is_none() => "`layout(max_vertices = 3) out;`",
            _ => return,
        };
        let span = module.main.map_or(Span::NONE, |main| module[main].span);
        self.error(
            &rules::MISSING_LAYOUT,
            span,
            format!("a {} shader needs a declaration such as {missing}", module.stage),
        );
    }
}
