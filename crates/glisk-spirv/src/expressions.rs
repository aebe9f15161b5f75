//! Expressions.

use glisk_ops::Operator;
use glisk_sema::{Expr, ExprId, ExprKind, Numeric, Scalar, Type};
use spirv::{Decoration, Op};

use crate::emitter::{Emitter, Home, Ids};
use crate::writer::Id;

impl Emitter<'_> {
    pub fn expr(&mut self, id: ExprId) -> Id {
        if let Some(value) = self.fixed_value(id) {
            return value;
        }
        let (expr, before) = (&self.module[id], self.out.last_id());
        self.span = expr.span;
        let value = self.evaluate(id, expr);
        // On the desktop an operand with no precision is `highp`, so there only variables are relaxed.
        if expr.precision.is_some()
            && self.module.version.is_es()
            && self.is_relaxed(expr.precision)
            && value > before.max(self.last_relaxed)
        {
            self.last_relaxed = value;
            self.out.decorate(value, Decoration::RelaxedPrecision, &[]);
        }
        value
    }

    pub fn values(&mut self, args: &[ExprId]) -> Ids {
        args.iter().map(|&arg| self.expr(arg)).collect()
    }

    fn evaluate(&mut self, id: ExprId, expr: &Expr) -> Id {
        let (module, ty) = (self.module, expr.ty);
        match expr.kind {
            ExprKind::Variable(variable) => match self.homes[variable.index()] {
                Home::Value(value) => value,
                _ if self.in_constant => self.derived_constant(variable),
                _ => {
                    let place = self.variable_place(variable);
                    self.load(&place)
                }
            },
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Swizzle { .. } => self.part(id, expr),
            ExprKind::Length(array) => self.length(array),
            ExprKind::Convert(operand) => {
                let value = self.expr(operand);
                self.convert(value, module[operand].ty, ty)
            }
            ExprKind::Construct(args) => self.construct(ty, &module[args]),
            ExprKind::Negate(operand) | ExprKind::Not(operand) => {
                let value = self.expr(operand);
                self.unary(matches!(expr.kind, ExprKind::Negate(_)), value, ty)
            }
            ExprKind::Plus(operand) => self.expr(operand),
            ExprKind::Logical { op, left, right } if !self.is_cheap(right) => {
                let decided = self.number(Type::BOOL, f64::from(op == Operator::Or));
                let arms = if op == Operator::Or { [Err(decided), Ok(right)] } else { [Ok(right), Err(decided)] };
                self.choose(ty, left, arms)
            }
            ExprKind::Binary { op, left, right } | ExprKind::Logical { op, left, right } => {
                let operands = [left, right].map(|operand| (self.expr(operand), module[operand].ty));
                self.binary(op, operands, ty)
            }
            ExprKind::Conditional { condition, then, otherwise } => match ty.numeric() {
                Some(shape) if !shape.is_matrix() && self.is_cheap(then) && self.is_cheap(otherwise) => {
                    let [condition, then, otherwise] = [condition, then, otherwise].map(|it| self.expr(it));
                    let condition = self.splat((condition, Type::BOOL), shape.rows);
                    self.op(Op::Select, ty, &[condition, then, otherwise])
                }
                _ => self.choose(ty, condition, [Ok(then), Ok(otherwise)]),
            },
            ExprKind::Assign { op, target, value } => {
                let (place, mut new) = (self.place(target), self.expr(value));
                if let Some(op) = op {
                    let old = self.load(&place);
                    new = self.binary(op, [(old, ty), (new, module[value].ty)], ty);
                }
                self.store(&place, new);
                new
            }
            ExprKind::Step { op, target, postfix } => {
                let (place, scalar) = (self.place(target), ty.numeric().map_or(ty, |shape| Type::scalar(shape.scalar)));
                let (old, one) = (self.load(&place), self.number(scalar, 1.0));
                let new = self.binary(op, [(old, ty), (one, scalar)], ty);
                self.store(&place, new);
                if postfix { old } else { new }
            }
            ExprKind::Sequence(parts) => module[parts].iter().fold(0, |_, &part| self.expr(part)),
            ExprKind::Call { function, args } => self.call(function, &module[args]),
            ExprKind::Builtin { function, args, .. } => self.builtin(function, &module[args], ty),
            ExprKind::CallSubroutine { .. } => self.refuse("SPIR-V has no subroutines"),
            ExprKind::Literal | ExprKind::Error => unreachable!("a literal has a value, and a program has no errors"),
        }
    }

    /// Whether evaluating `expr` when it is not needed is harmless, and costs less than a branch.
    fn is_cheap(&self, expr: ExprId) -> bool {
        let is_leaf = |expr: ExprId| {
            let kind = self.module[expr].kind;
            let whole = if let ExprKind::Swizzle { base, .. } = kind { self.module[base].kind } else { kind };
            self.is_fixed(expr) || matches!(whole, ExprKind::Variable(_))
        };
        match self.module[expr].kind {
            _ if self.in_constant => true,
            ExprKind::Binary { op, left, right } => {
                !matches!(op, Operator::Div | Operator::Rem) && is_leaf(left) && is_leaf(right)
            }
            _ => is_leaf(expr),
        }
    }

    /// Evaluates one of two arms, each an expression or a value that is known already.
    fn choose(&mut self, ty: Type, condition: ExprId, arms: [Result<ExprId, Id>; 2]) -> Id {
        let condition = self.expr(condition);
        let labels @ [.., merge]: [Id; 3] = std::array::from_fn(|_| self.out.id());
        self.branch_on(condition, labels);
        let mut incoming = Ids::new();
        for (label, arm) in labels.into_iter().zip(arms) {
            self.begin(label);
            incoming.push(arm.map_or_else(|known| known, |expr| self.expr(expr)));
            incoming.extend(self.frame.block);
            self.end(Op::Branch, &[merge]);
        }
        self.begin(merge);
        if ty == Type::VOID { 0 } else { self.op(Op::Phi, ty, &incoming) }
    }

    /// A member, an element or a swizzle.
    fn part(&mut self, id: ExprId, expr: &Expr) -> Id {
        let module = self.module;
        match expr.kind {
            _ if self.is_place(id) => {}
            ExprKind::Member { base, index } => return self.extract(base, index, expr.ty),
            ExprKind::Index { base, index } if self.is_fixed(index) => {
                return self.extract(base, module[module[index].value][0].bits as u32, expr.ty);
            }
            ExprKind::Index { base, index } if module[base].ty.numeric().is_some_and(|shape| !shape.is_matrix()) => {
                let operands = self.values(&[base, index]);
                return self.op(Op::VectorExtractDynamic, expr.ty, &operands);
            }
            ExprKind::Swizzle { base, swizzle } => {
                let whole = self.expr(base);
                return self.swizzle(whole, module[base].ty, swizzle.components());
            }
            _ if self.in_constant => {
                return self.refuse("where a constant is needed, a specialisation constant cannot be an index");
            }
            _ => {}
        }
        let place = self.place(id);
        self.load(&place)
    }

    fn extract(&mut self, whole: ExprId, index: u32, ty: Type) -> Id {
        let whole = self.expr(whole);
        self.op(Op::CompositeExtract, ty, &[whole, index])
    }

    pub fn swizzle(&mut self, whole: Id, ty: Type, components: &[u8]) -> Id {
        let Some(shape) = ty.numeric().filter(|shape| !shape.is_scalar()) else {
            return self.splat((whole, ty), components.len() as u8);
        };
        let ty = Type::vector(shape.scalar, components.len() as u8);
        match *components {
            [only] => self.op(Op::CompositeExtract, ty, &[whole, only.into()]),
            _ if components.iter().copied().eq(0..shape.rows) => whole,
            _ => {
                let operands: Ids = [whole, whole].into_iter().chain(components.iter().map(|&at| at.into())).collect();
                self.op(Op::VectorShuffle, ty, &operands)
            }
        }
    }

    /// A vector of `size` copies of a scalar. Anything else stays as it is.
    pub fn splat(&mut self, (value, ty): (Id, Type), size: u8) -> Id {
        match ty.numeric() {
            Some(shape) if shape.is_scalar() && size > 1 => {
                self.op(Op::CompositeConstruct, Type::vector(shape.scalar, size), &[value; 4][..size.into()])
            }
            _ => value,
        }
    }

    fn length(&mut self, array: ExprId) -> Id {
        let ty = self.module[array].ty;
        let count = match (self.types.specialized_size(ty), self.types.indexed(ty), self.module[array].kind) {
            (Some(size), ..) => {
                let count = self.constant_expr(size);
                return self.convert(count, self.module[size].ty, Type::INT);
            }
            (_, Some((_, Some(count))), _) => {
                self.drop_value(array);
                return self.int(count);
            }
            (.., ExprKind::Member { base, index }) if !self.module.is_behind_reference(base) => {
                let block = self.place(base);
                let block = self.address(&block);
                self.op(Op::ArrayLength, Type::UINT, &[block, index])
            }
            _ => self.refuse("SPIR-V cannot find the length of this array"),
        };
        self.convert(count, Type::UINT, Type::INT)
    }

    fn construct(&mut self, ty: Type, args: &[ExprId]) -> Id {
        let (values, first) = (self.values(args), self.module[args[0]].ty);
        if self.types.as_reference(ty).is_some() || (ty.numeric().is_some() && first.numeric().is_none()) {
            return self.convert_address(values[0], first, ty);
        }
        let Some(shape) = ty.numeric() else { return self.op(Op::CompositeConstruct, ty, &values) };
        let mut parts = smallvec::SmallVec::<(Id, Numeric), 4>::new();
        for (&arg, value) in args.iter().zip(values) {
            let Some(own) = self.module[arg].ty.numeric() else { continue };
            // There are no matrices of integers, so those are converted component by component.
            let scalar = if own.is_matrix() && !shape.scalar.is_float() { own.scalar } else { shape.scalar };
            parts.push((self.convert(value, self.module[arg].ty, own.with_scalar(scalar)), Numeric { scalar, ..own }));
        }
        let is_whole = !self.in_constant && !shape.is_matrix() && parts.iter().all(|(_, own)| !own.is_matrix());
        match *parts {
            [(only, own)] if own == shape => only,
            [(only, own)] if shape.is_matrix() && (own.is_scalar() || own.is_matrix()) => {
                self.fill_matrix(shape, only, own)
            }
            [(only, own)] if own.is_scalar() => self.splat((only, Type::scalar(own.scalar)), shape.rows),
            _ if is_whole && parts.iter().map(|(_, own)| own.count()).sum::<usize>() == shape.count() => {
                self.require_arithmetic(shape.scalar);
                self.op(Op::CompositeConstruct, ty, &parts.iter().map(|&(value, _)| value).collect::<Ids>())
            }
            _ if parts.len() == shape.columns.into()
                && parts.iter().all(|(_, own)| (own.columns, own.rows) == (1, shape.rows)) =>
            {
                self.op(Op::CompositeConstruct, ty, &parts.iter().map(|&(value, _)| value).collect::<Ids>())
            }
            _ => {
                let all = parts.iter().flat_map(|&(value, own)| (0..own.count() as u8).map(move |at| (value, own, at)));
                let scalars = all.take(shape.count()).map(|(value, own, at)| {
                    let part = self.component(value, own, at / own.rows, at % own.rows);
                    self.convert(part, Type::scalar(own.scalar), Type::scalar(shape.scalar))
                });
                let scalars: Ids = scalars.collect();
                self.assemble(shape, &scalars)
            }
        }
    }

    pub fn component(&mut self, value: Id, shape: Numeric, column: u8, row: u8) -> Id {
        let ty = Type::scalar(shape.scalar);
        match (shape.columns, shape.rows) {
            (1, 1) => value,
            (1, _) => self.op(Op::CompositeExtract, ty, &[value, row.into()]),
            _ => self.op(Op::CompositeExtract, ty, &[value, column.into(), row.into()]),
        }
    }

    /// A scalar, a vector or a matrix from all of its components.
    pub fn assemble(&mut self, shape: Numeric, scalars: &[Id]) -> Id {
        let ty = shape.with_scalar(shape.scalar);
        if shape.is_scalar() {
            return scalars[0];
        }
        self.require_arithmetic(shape.scalar);
        if !shape.is_matrix() {
            return self.op(Op::CompositeConstruct, ty, scalars);
        }
        let columns: Ids = scalars
            .chunks(shape.rows.into())
            .map(|column| self.assemble(Numeric { columns: 1, ..shape }, column))
            .collect();
        self.op(Op::CompositeConstruct, ty, &columns)
    }

    /// A matrix with a scalar on its diagonal, or with another matrix in the corner of the identity.
    fn fill_matrix(&mut self, shape: Numeric, value: Id, own: Numeric) -> Id {
        let places = (0..shape.columns).flat_map(|column| (0..shape.rows).map(move |row| (column, row)));
        let scalars = places.map(|(column, row)| match own.is_scalar() {
            true if column == row => value,
            false if column < own.columns && row < own.rows => self.component(value, own, column, row),
            _ => self.number(Type::scalar(shape.scalar), f64::from(column == row)),
        });
        let scalars: Ids = scalars.collect();
        self.assemble(shape, &scalars)
    }

    /// To, from or between buffer references.
    fn convert_address(&mut self, value: Id, from: Type, to: Type) -> Id {
        let address = Type::scalar(Scalar::Uint64);
        let is_integer = |ty: Type| ty.numeric().is_some_and(Numeric::is_scalar);
        let ty = self.plain(to);
        self.define_references();
        if from == to {
            value
        } else if is_integer(from) {
            let value = self.convert(value, from, address);
            self.op_with(Op::ConvertUToPtr, ty, &[value])
        } else if is_integer(to) {
            let value = self.op(Op::ConvertPtrToU, address, &[value]);
            self.convert(value, address, to)
        } else {
            self.op_with(Op::Bitcast, ty, &[value])
        }
    }
}
