//! Reading and writing places. An index that is out of range reads zero and writes nothing.

use super::place::{Address, At, Flat, Place, Root, Step};
use super::{Lowering, Scalars};
use crate::{Memory, Noted, Shape, Touch};
use glisk_ops::{Kind, Num};
use glisk_sema::{Constant, Storage, Type, TypeKind};
use rustc_hash::FxHashMap;

/// An index that no memory has, even with a small offset added.
const NOWHERE: u32 = 1 << 31;

/// The tables made from constant arrays, by the address of their first constant and their offsets' strides and counts.
pub(super) type Tables = FxHashMap<(*const Constant, Vec<(u32, u32)>), [Memory; 2]>;

impl<'a, 'p> Lowering<'a, 'p> {
    pub(super) fn load(&mut self, place: &Place<'a, 'p>) -> Scalars<'a> {
        let whole = || 0..self.types.scalar_count(place.ty);
        let parts: smallvec::SmallVec<u32, 16> =
            place.swizzle.as_ref().map_or_else(|| whole().collect(), |s| s.iter().map(|&c| c.into()).collect());
        match &place.at {
            At::Flat(flat) => parts.iter().map(|&part| self.load_flat(flat, flat.offset + part)).collect(),
            At::Memory(address) => {
                let leaves = self.leaves(*address, place.ty);
                parts.iter().map(|&part| self.load_leaf(leaves[part as usize])).collect()
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place<'a, 'p>, values: &[Num<'a>]) {
        let part = |i: usize| place.swizzle.as_ref().map_or(i, |swizzle| swizzle[i].into());
        match &place.at {
            At::Flat(Flat { root: Root::Variables(variables), offset, steps }) => {
                for (start, chosen) in self.choices(steps) {
                    for (i, &value) in values.iter().enumerate() {
                        let variable = variables[(offset + start) as usize + part(i)];
                        variable.set(if steps.is_empty() { value } else { chosen.select(value, variable.get()) });
                    }
                }
            }
            At::Flat(_) => unreachable!("a variable that is written has builder variables"),
            At::Memory(address) => {
                let leaves = self.leaves(*address, place.ty);
                for (i, &value) in values.iter().enumerate() {
                    let (leaf, _) = leaves[part(i)];
                    self.note_touch(leaf, Touch::Write, &[value]);
                    for (memory, chosen) in self.writable(leaf) {
                        self.b.store_if(chosen, memory, leaf.word, value);
                    }
                }
            }
        }
    }

    fn load_flat(&mut self, flat: &Flat<'a, 'p>, offset: u32) -> Num<'a> {
        let at = |offset: u32| match &flat.root {
            Root::Constants(constants) => constants[offset as usize].on(&**self.b),
            Root::Values(values) => values[offset as usize],
            Root::Variables(variables) => variables[offset as usize].get(),
        };
        match flat.root {
            _ if flat.steps.is_empty() => at(offset),
            Root::Constants(constants) => self.look_up(&constants[offset as usize..], &flat.steps),
            _ => {
                let choose = |rest, (start, chosen): (u32, Num<'a>)| chosen.select(at(offset + start), rest);
                self.choices(&flat.steps).into_iter().fold(at(offset).like(0), choose)
            }
        }
    }

    /// Each offset that `steps` can add up to, with the condition for it.
    fn choices(&self, steps: &[Step<'a>]) -> smallvec::SmallVec<(u32, Num<'a>), 1> {
        steps.iter().fold([(0, self.b.bool(true))].into_iter().collect(), |outer, &Step { index, stride, count }| {
            let within =
                |(start, chosen): (u32, Num<'a>)| (0..count).map(move |i| (start + i * stride, chosen & index.eq(i)));
            outer.into_iter().flat_map(within).collect()
        })
    }

    /// Reads one scalar of a constant array from a table of its own, which is short enough to sit in a register.
    fn look_up(&mut self, constants: &[Constant], steps: &[Step<'a>]) -> Num<'a> {
        let (b, kind) = (self.b, constants[0].kind);
        let shape = steps.iter().map(|step| (step.stride, step.count)).collect();
        let tables = *self.tables.entry((constants.as_ptr(), shape)).or_insert_with(|| {
            let offsets = steps.iter().fold(vec![0], |outer, step| {
                outer.iter().flat_map(|start| (0..step.count).map(move |i| start + i * step.stride)).collect()
            });
            let half = |shift: u32| -> Vec<u32> {
                offsets.iter().map(|&at| (constants[at as usize].bits >> shift) as u32).collect()
            };
            [b.table(half(0)), b.table(if kind.is_wide() { half(32) } else { Vec::new() })]
        });
        let index = match steps {
            [step] => step.index,
            _ => {
                let valid = steps.iter().fold(b.bool(true), |valid, step| valid & step.index.lt(step.count));
                valid.select(steps.iter().fold(b.uint(0), |index, step| index * step.count + step.index), NOWHERE)
            }
        };
        let word = |table| b.load(table, Shape::Lane, Kind::Uint, index);
        match kind {
            Kind::Bool => word(tables[0]).ne(0),
            Kind::Double => word(tables[0]).join(word(tables[1])),
            _ => word(tables[0]).reinterpret(kind),
        }
    }

    /// The address and the type of each flat scalar.
    fn leaves(&self, address: Address<'a, 'p>, ty: Type) -> Vec<(Address<'a, 'p>, Type)> {
        let mut leaves = Vec::new();
        let word = address.valid.select(address.word, NOWHERE);
        self.find_leaves(Address { word, valid: self.b.bool(true), ..address }, ty, &mut leaves);
        leaves
    }

    fn find_leaves(&self, address: Address<'a, 'p>, ty: Type, leaves: &mut Vec<(Address<'a, 'p>, Type)>) {
        if let Some((element, count)) = self.types.indexed(ty) {
            let slots = self.types.scalar_count(element);
            for i in 0..count.unwrap_or(0) {
                self.find_leaves(address.element(self.b.uint(i), count, slots), element, leaves);
            }
        } else if let TypeKind::Struct(definition) = self.types.kind(ty) {
            let start = leaves.len();
            for (i, member) in definition.members.iter().enumerate() {
                self.find_leaves(address.field(i, (leaves.len() - start) as u32), member.ty, leaves);
            }
        } else {
            leaves.push((address, ty));
        }
    }

    fn load_leaf(&self, (address, ty): (Address<'a, 'p>, Type)) -> Num<'a> {
        if ty.opaque().is_some() {
            return self.opaque_in_struct(&self.module[address.variable], address.slot);
        }
        let kind = ty.numeric().map_or(Kind::Uint, |numeric| numeric.scalar.kind());
        self.note_touch(address, Touch::Read, &[]);
        self.choose(address, kind, |memory| self.b.load(memory, Shape::Lane, kind, address.word))
    }

    pub(super) fn note_touch(&self, address: Address<'a, 'p>, touch: Touch, value: &[Num<'a>]) {
        if self.b.is_annotated() && matches!(self.module[address.variable].storage, Storage::Buffer | Storage::Shared) {
            let happens = self.enabled() & address.valid & address.word.lt(NOWHERE);
            self.b.note(
                Noted::Touched(address.variable, touch),
                &[&[address.word, address.which, happens], value].concat(),
            );
        }
    }

    /// What `read` gives for the memory that the address is in.
    pub(super) fn choose(&self, address: Address<'a, 'p>, kind: Kind, read: impl Fn(Memory) -> Num<'a>) -> Num<'a> {
        candidates(address).fold(self.b.number(kind, 0.0), |rest, (memory, chosen)| chosen.select(read(memory), rest))
    }

    /// Each memory that a write to the address may go to, with the condition for it.
    pub(super) fn writable(&self, address: Address<'a, 'p>) -> impl Iterator<Item = (Memory, Num<'a>)> {
        let is_buffer = self.module[address.variable].storage == Storage::Buffer;
        let enabled = if is_buffer { self.enabled() & address.valid } else { address.valid };
        candidates(address).map(move |(memory, chosen)| (memory, chosen & enabled))
    }
}

fn candidates<'a>(address: Address<'a, '_>) -> impl Iterator<Item = (Memory, Num<'a>)> {
    let all = address.memories.iter().zip(0u32..).map(move |(&memory, i)| (memory, address.which.eq(i)));
    all.filter(|(_, chosen)| chosen.known() != Some(0))
}
