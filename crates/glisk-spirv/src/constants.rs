//! Constants, and expressions over specialisation constants.

use glisk_sema::{Constant, ExprId, Scalar, StmtKind, Type, VariableId};
use spirv::{BuiltIn, Decoration, Op};

use crate::emitter::{Emitter, Home, Ids};
use crate::types::Form;
use crate::writer::Id;

/// The words of a literal, from the bits in which the checker computes.
fn literal(scalar: Scalar, bits: u64) -> Ids {
    match scalar {
        Scalar::Float16 => [half::f16::from_f32(f32::from_bits(bits as u32)).to_bits().into()].into(),
        _ if scalar.bytes() == 8 => [bits as u32, (bits >> 32) as u32].into(),
        _ => [bits as u32].into(),
    }
}

impl Emitter<'_> {
    pub fn uint(&mut self, value: u32) -> Id {
        self.scalar(Scalar::Uint, value.into())
    }

    pub fn int(&mut self, value: u32) -> Id {
        self.scalar(Scalar::Int, value.into())
    }

    /// A scalar, or a vector with this number in each component.
    pub fn number(&mut self, ty: Type, value: f64) -> Id {
        let Some(shape) = ty.numeric() else { return self.null(ty) };
        let kind = shape.scalar.kind();
        self.constant(ty, &[Constant { kind, bits: kind.encode(value) }; 16][..shape.count()])
    }

    pub fn null(&mut self, ty: Type) -> Id {
        let ty = self.plain(ty);
        *self.composites.entry((ty, Ids::new())).or_insert_with(|| self.out.define(Op::ConstantNull, ty, &[]))
    }

    fn scalar(&mut self, scalar: Scalar, bits: u64) -> Id {
        if let Some(&id) = self.scalars.get(&(Type::scalar(scalar), bits)) {
            return id;
        }
        let id = self.define_scalar(scalar, bits, [Op::ConstantFalse, Op::ConstantTrue, Op::Constant]);
        self.scalars.insert((Type::scalar(scalar), bits), id);
        id
    }

    fn define_scalar(&mut self, scalar: Scalar, bits: u64, [no, yes, number]: [Op; 3]) -> Id {
        self.require_arithmetic(scalar);
        let ty = self.plain(Type::scalar(scalar));
        match scalar {
            Scalar::Bool => self.out.define(if bits == 0 { no } else { yes }, ty, &[]),
            _ => self.out.define(number, ty, &literal(scalar, bits)),
        }
    }

    /// The constant with these flat scalars.
    pub fn constant(&mut self, ty: Type, mut flat: &[Constant]) -> Id {
        let parts: Ids = match ty.numeric() {
            Some(shape) if shape.is_scalar() => return self.scalar(shape.scalar, flat[0].bits),
            Some(shape) if !shape.is_matrix() => flat.iter().map(|part| self.scalar(shape.scalar, part.bits)).collect(),
            _ => {
                let parts = self.members_of(ty, Form::Plain).into_iter().map(|(part, _)| {
                    let own = flat.split_off(..self.types.scalar_count(part) as usize).unwrap_or_default();
                    self.constant(part, own)
                });
                parts.collect()
            }
        };
        let ty = self.plain(ty);
        *self
            .composites
            .entry((ty, parts))
            .or_insert_with_key(|(_, parts)| self.out.define(Op::ConstantComposite, ty, parts))
    }

    /// The value of `expr`, if it is known and no specialisation constant can change it.
    #[inline]
    pub fn fixed_value(&mut self, expr: ExprId) -> Option<Id> {
        let value = self.module.value(expr).filter(|_| self.is_fixed(expr))?;
        Some(self.constant(self.module[expr].ty, value))
    }

    #[inline]
    pub fn is_fixed(&self, expr: ExprId) -> bool {
        self.module.value(expr).is_some() && !(self.specializes && self.module.is_specialized(expr))
    }

    /// A constant expression where SPIR-V needs a constant rather than code.
    pub fn constant_expr(&mut self, expr: ExprId) -> Id {
        let outer = std::mem::replace(&mut self.in_constant, true);
        let id = self.expr(expr);
        self.in_constant = outer;
        id
    }

    /// An instruction on specialisation constants (SPIR-V 1.6, `OpSpecConstantOp`).
    #[cold]
    pub fn constant_op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        use Op::*;
        let all: Ids = [op as u32].iter().chain(operands).copied().collect();
        match op {
            CompositeConstruct => self.out.define(SpecConstantComposite, ty, operands),
            SConvert | UConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SMod
            | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr | BitwiseXor | BitwiseAnd
            | VectorShuffle | CompositeExtract | LogicalOr | LogicalAnd | LogicalNot | LogicalEqual
            | LogicalNotEqual | Select | IEqual | INotEqual | ULessThan | SLessThan | UGreaterThan | SGreaterThan
            | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual => {
                self.out.define(SpecConstantOp, ty, &all)
            }
            _ => self.refuse(
                "where a constant is needed, specialisation constants can only meet integer and Boolean operators",
            ),
        }
    }

    fn specialization(&mut self, scalar: Scalar, bits: u64, number: u32) -> Id {
        let id = self.define_scalar(scalar, bits, [Op::SpecConstantFalse, Op::SpecConstantTrue, Op::SpecConstant]);
        self.out.decorate(id, Decoration::SpecId, &[number]);
        id
    }

    /// Declares every constant that has a `constant_id`, and the workgroup size if that can be specialised.
    pub fn declare_specializations(&mut self) {
        let module = self.module;
        for (id, variable) in module.variables.iter() {
            if let Some((number, shape)) = variable.qualifiers.layout.constant_id.zip(variable.ty.numeric()) {
                let constant = self.specialization(shape.scalar, module[variable.value][0].bits, number);
                self.name(constant, &variable.name);
                self.homes[id.index()] = Home::Value(constant);
            }
        }
        for statement in module.stmts.items() {
            if let StmtKind::Declare { variable, initializer: Some(value) } = statement.kind
                && module[variable].specialized
            {
                self.initial_values.insert(variable, value);
            }
        }
        if module.layout.local_size_ids != [None; 3] {
            let sizes = module.layout.local_size.unwrap_or([1; 3]).into_iter().zip(module.layout.local_size_ids);
            let parts = sizes.map(|(size, number)| match number {
                Some(number) => self.specialization(Scalar::Uint, size.into(), number),
                None => self.uint(size),
            });
            let parts: Ids = parts.collect();
            let ty = self.plain(Type::vector(Scalar::Uint, 3));
            let id = self.out.define(Op::SpecConstantComposite, ty, &parts);
            self.out.decorate(id, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
            self.workgroup_size = Some(id);
        }
    }

    /// A constant that is made from specialisation constants, as a constant.
    pub fn derived_constant(&mut self, variable: VariableId) -> Id {
        if let Some(&id) = self.derived_constants.get(&variable) {
            return id;
        }
        // Defining those that it names first, in order, keeps a long chain of them off the stack.
        let mut earlier = vec![variable];
        let mut open: Vec<_> = self.initial_values.get(&variable).copied().into_iter().collect();
        while let Some(expr) = open.pop() {
            open.extend(self.module.operands(expr));
            if let glisk_sema::ExprKind::Variable(other) = self.module[expr].kind
                && self.module[other].qualifiers.layout.constant_id.is_none()
                && !self.derived_constants.contains_key(&other)
                && let Some(&value) = self.initial_values.get(&other)
            {
                self.derived_constants.insert(other, 0);
                earlier.push(other);
                open.push(value);
            }
        }
        earlier.sort_by_key(|variable| variable.index());
        let mut id = 0;
        for variable in earlier {
            id = match self.initial_values.get(&variable) {
                Some(&value) => self.expr(value),
                None => self.refuse("this must be a constant"),
            };
            self.derived_constants.insert(variable, id);
        }
        id
    }
}
