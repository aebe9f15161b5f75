//! Functions and calls. Only what `main` reaches is written.

use glisk_sema::{Direction, ExprId, FunctionId, Storage, Type, VariableId};
use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

use crate::emitter::{Emitter, Home, Ids};
use crate::places::Place;
use crate::types::Form;
use crate::writer::{Id, Section};

/// The form of each opaque argument. An image's format is part of its type, so a function is written for each.
pub type Forms = SmallVec<Form, 2>;

/// The function that is being written.
#[derive(Default)]
pub struct Frame {
    /// They must all come first, so they are put in place at the end.
    variables: Section,
    locals: Vec<VariableId>,
    /// The block that is being written, unless the last one has ended.
    pub block: Option<Id>,
    pub on_break: Id,
    pub on_continue: Id,
}

/// How a parameter is passed.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    /// As a pointer to the uniform itself.
    Handle,
    /// As a pointer to the caller's copy.
    Copy(Direction),
}

impl Emitter<'_> {
    /// Writes `main` and all that it calls. Gives `main`.
    pub fn write_functions(&mut self) -> Id {
        let Some(main) = self.module.main else { return self.refuse("there is no `main`") };
        let id = self.function(main, Forms::new());
        while let Some((id, function, forms)) = self.unwritten_functions.pop() {
            self.write_function(id, function, &forms);
        }
        id
    }

    fn function(&mut self, function: FunctionId, forms: Forms) -> Id {
        *self.functions.entry((function, forms)).or_insert_with_key(|(_, forms)| {
            self.unwritten_functions.push_mut((self.out.id(), function, forms.clone())).0
        })
    }

    fn passing(&self, parameter: VariableId) -> Passing {
        match self.module[parameter].storage {
            _ if self.types.has_opaque(self.module[parameter].ty) => Passing::Handle,
            Storage::Parameter(direction @ (Direction::Out | Direction::InOut)) => Passing::Copy(direction),
            _ => Passing::Value,
        }
    }

    /// The type of a parameter, and for a pointer where it points.
    fn parameter_type(&mut self, parameter: VariableId, forms: &mut &[Form]) -> (Id, Option<(StorageClass, Form)>) {
        let ty = self.module[parameter].ty;
        self.require_storage(ty, StorageClass::Function, false);
        let (class, form) = match self.passing(parameter) {
            Passing::Value => return (self.plain(ty), None),
            Passing::Handle => (self.class_of_opaque(ty), forms.split_off_first().copied().unwrap_or_default()),
            Passing::Copy(_) => (StorageClass::Function, Form::Plain),
        };
        let pointee = self.stored(ty, form);
        self.define_references();
        (self.pointer(class, pointee), Some((class, form)))
    }

    fn write_function(&mut self, id: Id, handle: FunctionId, mut forms: &[Form]) {
        let (module, function) = (self.module, &self.module[handle]);
        let parameters: SmallVec<_, 8> =
            function.parameters.iter().map(|&it| self.parameter_type(it, &mut forms)).collect();
        let result = self.plain(function.result);
        let signature: Ids = [result].into_iter().chain(parameters.iter().map(|&(ty, _)| ty)).collect();
        self.define_references();
        let signature = self.unique(Op::TypeFunction, &signature);
        self.name(id, &function.name);
        if self.options.lines {
            self.mark_line(function.span);
        }
        self.effect(Op::Function, &[result, id, 0, signature]);
        for (&parameter, &(ty, pointer)) in function.parameters.iter().zip(&parameters) {
            let value = self.op_with(Op::FunctionParameter, ty, &[]);
            self.name(value, &module[parameter].name);
            self.homes[parameter.index()] =
                pointer.map_or(Home::Value(value), |(class, form)| Home::Pointer(value, class, form));
            if pointer.is_none() && self.types.as_reference(module[parameter].ty).is_some() {
                let is_restricted = module[parameter].qualifiers.memory.restrict;
                self.out.decorate(value, if is_restricted { Decoration::Restrict } else { Decoration::Aliased }, &[]);
            } else {
                self.decorate_own(value, &module[parameter]);
            }
        }
        let entry = self.out.id();
        self.begin(entry);
        let start = self.out.code.words.len();
        function.parameters.iter().for_each(|&parameter| self.copy_parameter(parameter));
        if module.main == Some(handle) {
            module.initializers.iter().for_each(|&statement| self.statement(statement));
        }
        function.body.into_iter().for_each(|body| self.statement(body));
        if self.frame.block.is_some() {
            let value = (function.result != Type::VOID).then(|| self.op(Op::Undef, function.result, &[]));
            self.leave(value);
        }
        self.effect(Op::FunctionEnd, &[]);
        self.out.code.words.splice(start..start, self.frame.variables.words.drain(..));
        self.frame.locals.drain(..).for_each(|local| self.homes[local.index()] = Home::Unset);
    }

    /// A value that is written, or that may be indexed at run time, moves into a variable.
    fn copy_parameter(&mut self, parameter: VariableId) {
        let variable = &self.module[parameter];
        if let Home::Value(value) = self.homes[parameter.index()]
            && (variable.written || variable.ty.numeric().is_none() && self.types.as_reference(variable.ty).is_none())
        {
            self.homes[parameter.index()] = self.local(parameter);
            let place = self.variable_place(parameter);
            self.store(&place, value);
        }
    }

    pub fn local(&mut self, local: VariableId) -> Home {
        let variable = &self.module[local];
        let id = self.function_variable(variable.ty);
        self.name(id, &variable.name);
        self.decorate_own(id, variable);
        self.frame.locals.push(local);
        Home::Pointer(id, StorageClass::Function, Form::Plain)
    }

    fn function_variable(&mut self, ty: Type) -> Id {
        self.require_storage(ty, StorageClass::Function, false);
        let pointee = self.plain(ty);
        self.define_references();
        let (pointer, id) = (self.pointer(StorageClass::Function, pointee), self.out.id());
        self.frame.variables.add(Op::Variable, &[pointer, id, StorageClass::Function as u32]);
        id
    }

    /// A variable with no name.
    pub fn temporary(&mut self, ty: Type, value: Option<Id>) -> Place {
        let id = self.function_variable(ty);
        if self.types.as_reference(self.types.innermost(ty)).is_some() {
            self.out.decorate(id, Decoration::AliasedPointer, &[]);
        }
        value.into_iter().for_each(|value| self.effect(Op::Store, &[id, value]));
        Place::new(id, StorageClass::Function, ty, Form::Plain)
    }

    pub fn call(&mut self, function: FunctionId, args: &[ExprId]) -> Id {
        let (mut operands, mut forms, mut copies) = (Ids::from([0]), Forms::new(), Vec::new());
        for (&parameter, &arg) in self.module[function].parameters.iter().zip(args) {
            operands.push(match self.passing(parameter) {
                Passing::Value => self.expr(arg),
                Passing::Handle if !self.is_place(arg) => self.refuse(
                    "a sampler constructor cannot be the argument of your own function; pass its texture and sampler",
                ),
                Passing::Handle => {
                    let place = self.place(arg);
                    forms.push(place.form);
                    match self.address(&place) {
                        element if element != place.base && place.class == StorageClass::Private => {
                            self.refuse("a ray query in an array cannot be the argument of your own function")
                        }
                        pointer => pointer,
                    }
                }
                Passing::Copy(direction) => {
                    let place = self.place(arg);
                    let value = (direction == Direction::InOut).then(|| self.load(&place));
                    let copy = self.temporary(self.module[parameter].ty, value);
                    copies.push_mut((copy, place)).0.base
                }
            });
        }
        operands[0] = self.function(function, forms);
        let result = self.op(Op::FunctionCall, self.module[function].result, &operands);
        for (copy, place) in copies {
            let value = self.load(&copy);
            self.store_converted(&place, value, copy.ty);
        }
        result
    }
}
