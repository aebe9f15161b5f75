//! Copies a shader's types and code into a stage.

use rustc_hash::FxHashMap;

use super::Linker;
use crate::arena::shifted;
use crate::call_graph::Call;
use crate::types::MemberIdentity;
use crate::{
    BufferReference, Case, Expr, ExprId, ExprKind, FunctionId, Id, Member, Module, Stmt, StmtId, StmtKind, Struct,
    Type, TypeKind, Types, VariableId,
};

/// All that tells one struct from another, apart from where it is defined.
pub type StructKey = (String, bool, Vec<MemberIdentity>);

/// Translates one shader's types into the linker's.
pub struct TypeMap<'a> {
    from: &'a Types,
    known: FxHashMap<Type, Type>,
    /// How many expressions come before the shader's own.
    exprs: usize,
    /// The buffer references whose blocks are still to be translated.
    references: Vec<(Type, &'a BufferReference)>,
}

impl<'a> TypeMap<'a> {
    pub fn new(from: &'a Types, exprs: usize) -> Self {
        Self { from, known: FxHashMap::default(), exprs, references: Vec::new() }
    }

    #[inline]
    pub fn get(&mut self, ty: Type, linker: &mut Linker) -> Type {
        if ty.numeric().is_some() { ty } else { self.get_entry(ty, linker) }
    }

    /// Translates the blocks that buffer references point to, which may lead back to them.
    pub fn finish(mut self, linker: &mut Linker) {
        while let Some((ty, reference)) = self.references.pop() {
            let block = self.get(reference.block, linker);
            linker.types.define_reference(ty, BufferReference { block, ..reference.clone() });
        }
    }

    fn get_entry(&mut self, ty: Type, linker: &mut Linker) -> Type {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let imported = match self.from.kind(ty) {
            TypeKind::Array { element, size } => {
                let element = self.get(element, linker);
                let expr = self.from.specialized_size(ty).map(|expr| Id::new(expr.index() + self.exprs));
                linker.types.specialized_array(element, size, expr)
            }
            TypeKind::Reference(reference) => {
                let name = &reference.name;
                let imported =
                    *linker.references.entry(name.clone()).or_insert_with(|| linker.types.add_reference(name));
                self.references.push((imported, reference));
                imported
            }
            TypeKind::Struct(definition) => {
                let members = definition
                    .members
                    .iter()
                    .map(|member| Member { ty: self.get(member.ty, linker), ..member.clone() });
                let members = members.collect();
                linker.intern_struct(Struct { name: definition.name.clone(), members, ..*definition })
            }
            TypeKind::Subroutine(name) => {
                *linker.subroutine_types.entry(name.into()).or_insert_with(|| linker.types.add_subroutine(name.into()))
            }
            _ => ty,
        };
        self.known.insert(ty, imported);
        imported
    }
}

impl Linker {
    pub(super) fn intern_struct(&mut self, definition: Struct) -> Type {
        let members = definition.members.iter().map(Member::identity);
        let key = (definition.name.clone(), definition.is_block, members.collect());
        *self.structs.entry(key).or_insert_with(|| self.types.add_struct(definition))
    }
}

/// Where a shader's nodes go in the stage's module.
pub struct Moves {
    pub variables: Vec<VariableId>,
    pub functions: Vec<FunctionId>,
    pub constants: usize,
    exprs: usize,
    stmts: usize,
    expr_lists: usize,
    stmt_lists: usize,
    cases: usize,
}

impl Moves {
    /// For nodes that are about to be appended to `module`.
    pub fn to_end_of(module: &Module) -> Self {
        Self {
            variables: Vec::new(),
            functions: Vec::new(),
            constants: module.constants.len(),
            exprs: module.exprs.len(),
            stmts: module.stmts.len(),
            expr_lists: module.expr_lists.len(),
            stmt_lists: module.stmt_lists.len(),
            cases: module.cases.len(),
        }
    }

    fn expr(&self, id: ExprId) -> ExprId {
        Id::new(id.index() + self.exprs)
    }

    pub fn stmt(&self, id: StmtId) -> StmtId {
        Id::new(id.index() + self.stmts)
    }

    /// Appends all but the variables, the functions and the constants.
    pub fn copy_code(&self, from: &Module, to: &mut Module, mut import: impl FnMut(Type) -> Type) {
        to.expr_lists.add_list(from.expr_lists.items().iter().map(|&id| self.expr(id)));
        to.stmt_lists.add_list(from.stmt_lists.items().iter().map(|&id| self.stmt(id)));
        to.cases.add_list(from.cases.items().iter().map(|case| Case {
            label: case.label.map(|label| self.expr(label)),
            body: shifted(case.body, self.stmt_lists),
        }));
        to.exprs.add_list(from.exprs.items().iter().map(|expr| Expr {
            kind: self.expr_kind(expr.kind),
            ty: import(expr.ty),
            value: shifted(expr.value, self.constants),
            ..*expr
        }));
        to.stmts.add_list(from.stmts.items().iter().map(|stmt| Stmt { kind: self.stmt_kind(stmt.kind), ..*stmt }));
        to.calls.extend(from.calls.iter().map(|call| Call {
            caller: call.caller.map(|caller| self.functions[caller.index()]),
            expr: self.expr(call.expr),
            ..*call
        }));
    }

    fn expr_kind(&self, kind: ExprKind) -> ExprKind {
        use ExprKind::*;
        let (e, list) = (|id| self.expr(id), |list| shifted(list, self.expr_lists));
        match kind {
            Literal | Error => kind,
            Variable(variable) => Variable(self.variables[variable.index()]),
            Member { base, index } => Member { base: e(base), index },
            Index { base, index } => Index { base: e(base), index: e(index) },
            Swizzle { base, swizzle } => Swizzle { base: e(base), swizzle },
            Length(base) => Length(e(base)),
            Convert(operand) => Convert(e(operand)),
            Construct(args) => Construct(list(args)),
            Negate(operand) => Negate(e(operand)),
            Not(operand) => Not(e(operand)),
            Plus(operand) => Plus(e(operand)),
            Binary { op, left, right } => Binary { op, left: e(left), right: e(right) },
            Logical { op, left, right } => Logical { op, left: e(left), right: e(right) },
            Conditional { condition, then, otherwise } => {
                Conditional { condition: e(condition), then: e(then), otherwise: e(otherwise) }
            }
            Assign { op, target, value } => Assign { op, target: e(target), value: e(value) },
            Step { op, target, postfix } => Step { op, target: e(target), postfix },
            Sequence(parts) => Sequence(list(parts)),
            Call { function, args } => Call { function: self.functions[function.index()], args: list(args) },
            CallSubroutine { uniform, args } => CallSubroutine { uniform: e(uniform), args: list(args) },
            Builtin { function, overload, args } => Builtin { function, overload, args: list(args) },
        }
    }

    fn stmt_kind(&self, kind: StmtKind) -> StmtKind {
        use StmtKind::*;
        let (e, s) = (|id| self.expr(id), |id| self.stmt(id));
        match kind {
            Break | Continue | Discard => kind,
            Block(statements) => Block(shifted(statements, self.stmt_lists)),
            Declare { variable, initializer } => {
                Declare { variable: self.variables[variable.index()], initializer: initializer.map(e) }
            }
            Expr(expr) => Expr(e(expr)),
            If { condition, then, otherwise } => {
                If { condition: e(condition), then: s(then), otherwise: otherwise.map(s) }
            }
            Switch { selector, cases } => Switch { selector: e(selector), cases: shifted(cases, self.cases) },
            Loop { test_first, condition, step, body } => {
                Loop { test_first, condition: condition.map(e), step: step.map(e), body: s(body) }
            }
            Return(value) => Return(value.map(e)),
        }
    }
}
