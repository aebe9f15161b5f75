//! Places: variables and their parts, whose indices have been evaluated but which are not yet read or written.

use super::{Home, Lowering, Result};
use crate::{Memory, Noted, Var};
use glisk_ops::{Kind, Num};
use glisk_sema::{BuiltinVariable, Constant, ExprId, ExprKind, Layout, Parts, Storage, Type, VariableId};
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Place<'a, 'p> {
    /// The type before `swizzle` is applied.
    pub ty: Type,
    pub swizzle: Option<SmallVec<u8, 4>>,
    pub at: At<'a, 'p>,
}

#[derive(Clone)]
pub(super) enum At<'a, 'p> {
    Flat(Flat<'a, 'p>),
    Memory(Address<'a, 'p>),
}

/// A stretch of flat scalars, from `offset` plus each step's index times its stride.
#[derive(Clone)]
pub(super) struct Flat<'a, 'p> {
    pub root: Root<'a, 'p>,
    pub offset: u32,
    pub steps: Vec<Step<'a>>,
}

#[derive(Clone)]
pub(super) enum Root<'a, 'p> {
    Constants(&'p [Constant]),
    Values(Rc<[Num<'a>]>),
    Variables(Rc<[Var<'a>]>),
}

/// An index that is not known until run time.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub index: Num<'a>,
    pub stride: u32,
    pub count: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Address<'a, 'p> {
    /// One memory, or those of an array of blocks.
    pub memories: &'p [Memory],
    pub which: Num<'a>,
    pub word: Num<'a>,
    /// Whether every index so far is in range.
    pub valid: Num<'a>,
    pub view: View<'p>,
    pub variable: VariableId,
    /// Which flat scalar of the variable comes first, for finding the samplers in a uniform struct.
    pub slot: Num<'a>,
}

/// How the parts at an address are arranged.
#[derive(Clone, Copy)]
pub(super) enum View<'p> {
    Layout(&'p Layout),
    /// An array of blocks, each with this layout.
    Blocks(&'p Layout),
    /// A scalar, or a vector whose components are this many bytes apart.
    Strided(u32),
}

impl<'a, 'p> Place<'a, 'p> {
    pub fn flat(ty: Type, root: Root<'a, 'p>) -> Self {
        Place { ty, swizzle: None, at: At::Flat(Flat { root, offset: 0, steps: Vec::new() }) }
    }

    pub fn values(ty: Type, values: &[Num<'a>]) -> Self {
        Self::flat(ty, Root::Values(values.into()))
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.at, At::Flat(Flat { root: Root::Constants(_), .. }))
    }
}

impl<'a, 'p> Lowering<'a, 'p> {
    pub(super) fn bind_interface(&mut self) {
        for (id, variable) in self.module.variables.iter() {
            if !matches!(variable.storage, Storage::Local | Storage::Global | Storage::Parameter(_)) {
                self.places[id.index()] = self.home(id).or_else(|| self.opaque_uniform(variable));
            } else if !variable.value.is_empty() {
                self.places[id.index()] = Some(Place::flat(variable.ty, Root::Constants(&self.module[variable.value])));
            }
        }
    }

    /// The whole of a variable that has a home.
    pub(super) fn home(&self, variable: VariableId) -> Option<Place<'a, 'p>> {
        let (ty, zero) = (self.module[variable].ty, self.b.uint(0));
        let (memories, word, view) = match self.homes[variable.index()].as_ref()? {
            Home::Variables(variables) => return Some(Place::flat(ty, Root::Variables(variables[..].into()))),
            Home::Memory { memory, base, layout } => (std::slice::from_ref(memory), *base, View::Layout(layout)),
            Home::Blocks(memories) => {
                let layout = &self.program.blocks[self.module[variable].resource as usize].layout;
                (&memories[..], zero, self.block_view(ty, layout))
            }
        };
        let address = Address { memories, which: zero, word, valid: self.b.bool(true), view, variable, slot: zero };
        Some(Place { ty, swizzle: None, at: At::Memory(address) })
    }

    fn block_view(&self, ty: Type, layout: &'p Layout) -> View<'p> {
        if self.types.as_array(ty).is_some() { View::Blocks(layout) } else { View::Layout(layout) }
    }

    /// Evaluates an expression as far as its place. One that is no l-value is evaluated in full.
    pub(super) fn place(&mut self, id: ExprId) -> Result<Place<'a, 'p>> {
        let expr = &self.module[id];
        if let Some(constants) = self.module.value(id) {
            return Ok(Place::flat(expr.ty, Root::Constants(constants)));
        }
        self.descend(expr.span, |this| match expr.kind {
            ExprKind::Variable(variable) => Ok(this.variable(variable)),
            ExprKind::Member { base, index } => this.place(base).map(|base| this.member(base, index, expr.ty)),
            ExprKind::Index { base, index } => {
                let (base, index) = (this.place(base)?, this.scalar(index)?);
                this.note_index(&base, index, id);
                Ok(this.element(base, index.to(Kind::Uint), expr.ty))
            }
            ExprKind::Swizzle { base, swizzle } => {
                let base = this.place(base)?;
                let through = |&component: &u8| base.swizzle.as_ref().map_or(component, |s| s[usize::from(component)]);
                Ok(Place { swizzle: Some(swizzle.components().iter().map(through).collect()), ..base })
            }
            _ => Ok(Place::values(expr.ty, &this.expr(id)?)),
        })
    }

    fn note_index(&self, base: &Place<'a, 'p>, index: Num<'a>, id: ExprId) {
        if self.b.is_annotated() {
            self.note_at(self.module[id].span, Noted::Index, &[index, self.count(base)]);
        }
    }

    /// How many elements, columns or components there are, as a `uint`.
    pub(super) fn count(&self, place: &Place<'a, 'p>) -> Num<'a> {
        match (&place.swizzle, self.types.indexed(place.ty), &place.at) {
            (Some(swizzle), ..) => self.b.uint(swizzle.len() as u32),
            (_, Some((_, None)), At::Memory(address)) => {
                let words = self.choose(*address, Kind::Uint, |buffer| self.b.length(buffer));
                (words.max(address.word) - address.word) / address.view.element().0
            }
            (_, indexed, _) => self.b.uint(indexed.and_then(|(_, count)| count).unwrap_or(1)),
        }
    }

    fn variable(&self, variable: VariableId) -> Place<'a, 'p> {
        let declared = &self.module[variable];
        if declared.builtin == Some(BuiltinVariable::HelperInvocation) {
            return Place::values(declared.ty, &[!self.enabled()]);
        }
        // Only a variable whose declaration cannot be reached has no place.
        let unwritten = || Place::flat(declared.ty, Root::Variables(self.variables(declared.ty).into()));
        self.places[variable.index()].clone().unwrap_or_else(unwritten)
    }

    fn member(&self, mut place: Place<'a, 'p>, index: u32, ty: Type) -> Place<'a, 'p> {
        let offset = self.types.member_offset(place.ty, index);
        match &mut place.at {
            At::Flat(flat) => flat.offset += offset,
            At::Memory(address) => *address = address.field(index as usize, offset),
        }
        Place { ty, ..place }
    }

    fn element(&self, mut place: Place<'a, 'p>, mut index: Num<'a>, ty: Type) -> Place<'a, 'p> {
        if let Some(swizzle) = place.swizzle.take() {
            let chosen = |rest, (&component, i)| index.eq(i).select(index.like(u32::from(component)), rest);
            index = swizzle.iter().zip(0u32..).fold(index.like(4), chosen);
        }
        let count = self.types.indexed(place.ty).map_or(Some(1), |(_, count)| count);
        let stride = self.types.scalar_count(ty);
        match &mut place.at {
            At::Flat(flat) => match (index.known(), count.unwrap_or(0)) {
                (Some(index), count) if index < count.into() => flat.offset += index as u32 * stride,
                (_, count) => flat.steps.push(Step { index, stride, count }),
            },
            At::Memory(address @ Address { view: View::Blocks(_), .. }) => {
                let (View::Blocks(layout), count) = (address.view, count.unwrap_or(0)) else { unreachable!() };
                address.valid &= index.lt(count);
                address.which = address.which * count + index;
                address.view = self.block_view(ty, layout);
            }
            At::Memory(address) => *address = address.element(index, count, stride),
        }
        Place { ty, ..place }
    }
}

impl<'a> Address<'a, '_> {
    /// The member at `index`, which starts `slots` flat scalars in.
    pub fn field(self, index: usize, slots: u32) -> Self {
        let View::Layout(Layout { parts: Parts::Struct(fields), .. }) = self.view else {
            unreachable!("a struct has a struct's layout")
        };
        let (word, view) = (self.word + fields[index].offset / 4, View::Layout(&fields[index].layout));
        Address { word, view, slot: self.slot + slots, ..self }
    }

    /// An element, a column or a component, each of which has `slots` flat scalars.
    pub fn element(self, index: Num<'a>, count: Option<u32>, slots: u32) -> Self {
        let (words, view) = self.view.element();
        // A run-time array is bounded by its buffer, so long as the address does not wrap.
        let count = count.unwrap_or(crate::MAX_WORDS as u32 / words.max(1));
        let valid = self.valid & index.lt(count);
        Address { word: self.word + index * words, valid, view, slot: self.slot + index * slots, ..self }
    }
}

impl View<'_> {
    /// How many words apart the elements are, and how each is arranged.
    pub fn element(self) -> (u32, Self) {
        match self {
            View::Strided(stride) | View::Layout(&Layout { parts: Parts::Scalars { width: stride }, .. }) => {
                (stride / 4, View::Strided(stride))
            }
            View::Layout(Layout { parts: Parts::Matrix { column_stride, row_stride }, .. }) => {
                (column_stride / 4, View::Strided(*row_stride))
            }
            View::Layout(Layout { parts: Parts::Array { stride, element }, .. }) => (stride / 4, View::Layout(element)),
            View::Layout(_) | View::Blocks(_) => unreachable!("the checker allows no index here"),
        }
    }
}
