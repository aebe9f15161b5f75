//! Samplers, images and atomic counters. Such a value is an index into the program's list of them.

use super::place::Place;
use super::{Lowering, OpaqueOp, Result, Scalars, TextureArgs, assign, read};
use crate::{Noted, Shape};
use glisk_ops::{Kind, Num};
use glisk_sema::{
    Access, AtomicOp, Builtin, Dimension, ExprId, Lookup, OpaqueUniform, Reference, Scalar, Storage, TextureType, Type,
    Variable,
};

impl<'a, 'p> Lowering<'a, 'p> {
    fn opaques_of(&self, uniform: &Variable) -> impl Iterator<Item = (&'p OpaqueUniform, u32)> {
        self.program.opaques.iter().zip(0..).filter(|(opaque, _)| opaque.uniform == uniform.resource)
    }

    /// A uniform that is opaque, or an array of opaque elements.
    pub(super) fn opaque_uniform(&self, variable: &Variable) -> Option<Place<'a, 'p>> {
        self.types.innermost(variable.ty).opaque().filter(|_| variable.storage == Storage::Uniform)?;
        let indices: Scalars = self.opaques_of(variable).map(|(_, index)| self.b.uint(index)).collect();
        Some(Place::values(variable.ty, &indices))
    }

    /// The opaque value that is flat scalar `slot` of a uniform.
    pub(super) fn opaque_in_struct(&self, uniform: &Variable, slot: Num<'a>) -> Num<'a> {
        let mut indices = vec![u32::MAX; self.types.scalar_count(uniform.ty) as usize];
        self.opaques_of(uniform).for_each(|(opaque, index)| indices[opaque.slot as usize] = index);
        self.b.load(self.b.table(indices), Shape::Lane, Kind::Uint, slot)
    }

    pub(super) fn opaque_builtin(&mut self, function: Builtin, args: &[ExprId], ty: Type) -> Result<Scalars<'a>> {
        let opaque = self.module[args[0]].ty.opaque();
        let (handle, texture) = (self.scalar(args[0])?, opaque.and_then(|opaque| opaque.texture()));
        let operation = match (function, texture) {
            (Builtin::Texture(lookup), Some(texture)) => {
                OpaqueOp::Texture(lookup, Box::new(self.texture_args(lookup, texture, args)?))
            }
            _ => self.operation(function, texture, &args[1..])?,
        };
        let mut value = match handle.known() {
            Some(index) => self.operate(index as usize, &operation, texture, ty).into_iter().collect(),
            None => {
                let (b, result) = (self.b, self.variables(ty));
                b.note(Noted::Chosen, &[handle]);
                for (index, candidate) in self.program.opaques.iter().enumerate() {
                    if Some(candidate.opaque) == opaque && self.program.uniforms[candidate.uniform as usize].used {
                        let run = || assign(&result, &self.operate(index, &operation, texture, ty));
                        b.when(handle.eq(index as u32), run);
                    }
                }
                read(&result)
            }
        };
        if function == Builtin::CounterDecrement {
            value[0] -= 1;
        }
        Ok(value)
    }

    fn operate(
        &mut self,
        index: usize,
        operation: &OpaqueOp<'a>,
        texture: Option<TextureType>,
        ty: Type,
    ) -> Vec<Num<'a>> {
        if self.b.is_annotated() {
            self.note_operation(index, operation, texture.filter(|texture| texture.dimension != Dimension::Cube));
        }
        self.hosted(|host| host.opaque(index, operation, ty))
    }

    /// Whole coordinates are indices into the texture, unless it is `None`.
    fn note_operation(&mut self, index: usize, operation: &OpaqueOp<'a>, texture: Option<TextureType>) {
        let (coordinate, level) = match operation {
            OpaqueOp::Texture(Lookup { access: Access::Fetch, .. }, args) if args.offset.is_empty() => {
                (&args.coordinate, args.level)
            }
            OpaqueOp::Texture(lookup, args) => {
                if lookup.access == Access::Implicit && self.alive.is_some() {
                    self.b.note(Noted::Neighbours, &[]);
                }
                return self.b.note(Noted::Used, &args.coordinate);
            }
            OpaqueOp::Store { coordinate, texel, .. } => {
                self.b.note(Noted::Used, texel);
                (coordinate, None)
            }
            OpaqueOp::Load { coordinate, .. } | OpaqueOp::Atomic { coordinate, .. } => (coordinate, None),
            _ => return,
        };
        if texture.is_some() {
            let size = Type::vector(Scalar::Int, coordinate.len() as u8);
            for (&at, size) in
                coordinate.iter().zip(self.hosted(|host| host.opaque(index, &OpaqueOp::Size { level }, size)))
            {
                self.b.note(Noted::Index, &[at, size.to(Kind::Uint)]);
            }
        }
    }

    fn operation(&mut self, function: Builtin, texture: Option<TextureType>, args: &[ExprId]) -> Result<OpaqueOp<'a>> {
        let enabled = self.enabled();
        match function {
            Builtin::Size => return Ok(OpaqueOp::Size { level: self.all(args)?.pop() }),
            Builtin::Samples => return Ok(OpaqueOp::Samples),
            Builtin::QueryLevels => return Ok(OpaqueOp::Levels),
            Builtin::QueryLod => return Ok(OpaqueOp::Lod { coordinate: self.all(args)? }),
            _ => {}
        }
        let (coordinate, rest) = args.split_at(usize::from(texture.is_some()));
        let (sample, rest) = rest.split_at(usize::from(texture.is_some_and(|texture| texture.multisampled)));
        let (coordinate, sample, operands) = (self.all(coordinate)?, self.all(sample)?.pop(), self.all(rest)?);
        let (op, operands) = match function {
            Builtin::ImageStore => return Ok(OpaqueOp::Store { enabled, coordinate, sample, texel: operands }),
            Builtin::ImageAtomic(op) | Builtin::CounterAtomic(op) => (op, operands),
            Builtin::CounterIncrement => (AtomicOp::Add, vec![self.b.uint(1)]),
            Builtin::CounterDecrement => (AtomicOp::Subtract, vec![self.b.uint(1)]),
            _ => return Ok(OpaqueOp::Load { coordinate, sample }),
        };
        Ok(OpaqueOp::Atomic { enabled, op, coordinate, sample, operands })
    }

    fn texture_args(&mut self, lookup: Lookup, texture: TextureType, args: &[ExprId]) -> Result<TextureArgs<'a>> {
        let args = lookup.args(texture, args);
        let mut coordinate = self.all(&[args.coordinate])?;
        if let Some(&divisor) = coordinate.last().filter(|_| lookup.projective) {
            coordinate.iter_mut().for_each(|part| *part /= divisor);
        }
        let reference = match args.reference {
            Some(Reference::Component(i)) => Some(coordinate[i]),
            Some(Reference::Argument(arg)) => Some(self.scalar(arg)?),
            None => None,
        };
        coordinate.truncate(texture.dimension.coordinates() + usize::from(texture.arrayed));
        Ok(TextureArgs {
            coordinate,
            reference,
            level: self.all(args.level.as_slice())?.pop(),
            sample: self.all(args.sample.as_slice())?.pop(),
            gradients: args.gradients.map(|[x, y]| Ok([self.all(&[x])?, self.all(&[y])?])).transpose()?,
            offset: self.all(args.offset.as_slice())?,
            bias: self.all(args.bias.as_slice())?.pop(),
            component: self.all(args.component.as_slice())?.pop().and_then(Num::known).unwrap_or(0) as usize % 4,
        })
    }
}
