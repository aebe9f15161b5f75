//! Types. Two types are the same exactly when their [`Type`] handles are equal.

mod handle;
mod locations;
mod names;
mod numeric;
mod opaque;

use glisk_syntax::Span;
use rustc_hash::FxHashMap;

use self::handle::Repr;
pub use self::handle::Type;
pub use self::numeric::{Numeric, Scalar};
pub use self::opaque::{Dimension, Opaque, TextureType};
use crate::{BuiltinVariable, ExprId, Packing, Qualifiers, limits};

/// What a [`Type`] is.
#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    /// `void`
    Void,
    /// See [`Type::ERROR`].
    Error,
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A sampler, image or atomic counter.
    Opaque(Opaque),
    /// An array.
    Array {
        /// The type of each element.
        element: Type,
        /// How many there are.
        size: ArraySize,
    },
    /// A struct or an interface block.
    Struct(&'a Struct),
    /// The subroutine type of this name.
    Subroutine(&'a str),
    /// The address of a block in a buffer.
    Reference(&'a BufferReference),
}

/// How many elements an array has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArraySize {
    /// This many.
    Fixed(u32),
    /// Not known until linking, which makes it `Fixed`.
    Unsized,
    /// As many as are bound: the last member of a storage block, or in Vulkan an array of descriptors.
    Runtime,
}

/// A type that `layout(buffer_reference) buffer` declares.
#[derive(Clone, Debug)]
pub struct BufferReference {
    /// The block's name.
    pub name: String,
    /// The block that it points to, or [`Type::VOID`] if that is never defined.
    pub block: Type,
    /// The rules that place the block's members.
    pub packing: Packing,
    /// What every address is a multiple of.
    pub align: u32,
}

/// A struct or an interface block.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Empty for an anonymous struct.
    pub name: String,
    /// Where it is defined.
    pub span: Span,
    /// Whether it is an interface block.
    pub is_block: bool,
    /// In the order declared.
    pub members: Vec<Member>,
}

/// A member of a struct or an interface block.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Where its name is declared.
    pub span: Span,
    /// In a struct, only the precision.
    pub qualifiers: Qualifiers,
    /// Set on the members of `gl_in[]` and `gl_out[]`.
    pub builtin: Option<BuiltinVariable>,
}

impl Member {
    /// All that tells it from another member, apart from where it is declared.
    pub(crate) fn identity(&self) -> MemberIdentity {
        (self.name.clone(), self.ty, self.qualifiers, self.builtin)
    }
}

pub(crate) type MemberIdentity = (String, Type, Qualifiers, Option<BuiltinVariable>);

/// The arrays, structs and subroutine types of a shader or a program.
#[derive(Clone, Debug, Default)]
pub struct Types {
    entries: Vec<(Entry, Summary)>,
    arrays: FxHashMap<(Type, ArraySize, Option<ExprId>), Type>,
}

#[derive(Clone, Debug)]
enum Entry {
    Array(Type, ArraySize, Option<ExprId>),
    Reference(BufferReference),
    Struct(Struct),
    Subroutine(String),
}

/// Facts about everything inside a type, kept so that no question needs a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub scalars: u32,
    /// The nodes of the type's tree, in which an array has one child.
    pub nodes: u32,
    pub depth: u32,
    /// A set of the `HAS_` bits.
    pub contents: u16,
}

impl Summary {
    pub const HAS_BOOL: u16 = 1;
    pub const HAS_INTEGER: u16 = 1 << 1;
    pub const HAS_DOUBLE: u16 = 1 << 2;
    pub const HAS_MATRIX: u16 = 1 << 3;
    pub const HAS_SAMPLER: u16 = 1 << 4;
    pub const HAS_IMAGE: u16 = 1 << 5;
    pub const HAS_COUNTER: u16 = 1 << 6;
    pub const HAS_ARRAY: u16 = 1 << 7;
    pub const HAS_UNSIZED: u16 = 1 << 8;
    pub const HAS_STRUCT: u16 = 1 << 9;
    pub const HAS_ERROR: u16 = 1 << 10;
    pub const HAS_SUBROUTINE: u16 = 1 << 11;
    /// Any of the opaque types that Vulkan adds.
    pub const HAS_HANDLE: u16 = 1 << 12;
    pub const HAS_REFERENCE: u16 = 1 << 13;
    pub const HAS_OPAQUE: u16 = Self::HAS_SAMPLER | Self::HAS_IMAGE | Self::HAS_COUNTER | Self::HAS_HANDLE;

    /// Which limit the type is past, if any.
    pub fn excess(self) -> Option<String> {
        let measures = [
            (self.scalars, limits::TYPE_SCALARS, "scalars"),
            (self.nodes, limits::TYPE_MEMBERS, "members"),
            (self.depth, limits::TYPE_DEPTH, "levels of nesting"),
        ];
        measures
            .into_iter()
            .find(|(found, limit, _)| found > limit)
            .map(|(_, limit, what)| format!("more than {limit} {what}"))
    }

    fn leaf(scalars: usize, contents: u16) -> Self {
        Self { scalars: scalars as u32, nodes: 1, depth: 0, contents }
    }

    fn add(self, part: Self, count: u32) -> Self {
        Self {
            scalars: self.scalars.saturating_add(part.scalars.saturating_mul(count)),
            nodes: self.nodes.saturating_add(part.nodes),
            depth: self.depth.max(part.depth + 1),
            contents: self.contents | part.contents,
        }
    }
}

impl Types {
    /// What `ty` is.
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind<'_> {
        match ty.unpack() {
            Repr::Void => TypeKind::Void,
            Repr::Error => TypeKind::Error,
            Repr::Numeric(numeric) => TypeKind::Numeric(numeric),
            Repr::Opaque(opaque) => TypeKind::Opaque(opaque),
            Repr::Entry(index) => match &self.entries[index as usize].0 {
                &Entry::Array(element, size, _) => TypeKind::Array { element, size },
                Entry::Reference(reference) => TypeKind::Reference(reference),
                Entry::Struct(definition) => TypeKind::Struct(definition),
                Entry::Subroutine(name) => TypeKind::Subroutine(name),
            },
        }
    }

    /// The element type and size of an array.
    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, ArraySize)> {
        if let TypeKind::Array { element, size } = self.kind(ty) { Some((element, size)) } else { None }
    }

    /// The definition of a struct or a block.
    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        if let TypeKind::Struct(definition) = self.kind(ty) { Some(definition) } else { None }
    }

    /// The definition of the block that `ty` is, or is an array of.
    pub fn as_block(&self, ty: Type) -> Option<&Struct> {
        self.as_struct(self.innermost(ty)).filter(|definition| definition.is_block)
    }

    /// What `[]` gives, and how many there are if that is fixed: elements, columns or components.
    pub fn indexed(&self, ty: Type) -> Option<(Type, Option<u32>)> {
        match self.kind(ty) {
            TypeKind::Array { element, size: ArraySize::Fixed(count) } => Some((element, Some(count))),
            TypeKind::Array { element, .. } => Some((element, None)),
            TypeKind::Numeric(n) if n.is_matrix() => Some((Type::vector(n.scalar, n.rows), Some(n.columns.into()))),
            TypeKind::Numeric(n) if !n.is_scalar() => Some((Type::scalar(n.scalar), Some(n.rows.into()))),
            _ => None,
        }
    }

    /// `ty` without any of its array dimensions.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The sizes of all array dimensions, outermost first. One that is not fixed counts as 1.
    pub fn dimensions(&self, ty: Type) -> impl Iterator<Item = u32> {
        std::iter::successors(self.as_array(ty), |&(element, _)| self.as_array(element))
            .map(|(_, size)| if let ArraySize::Fixed(count) = size { count } else { 1 })
    }

    /// How many *flat scalars* a value has: matrices by column, arrays by element, structs by member.
    ///
    /// An opaque or subroutine value counts as one, and an array whose size is not fixed as none.
    pub fn scalar_count(&self, ty: Type) -> u32 {
        self.summary(ty).scalars
    }

    /// Where member `index` of the struct `ty` starts among its flat scalars.
    pub fn member_offset(&self, ty: Type, index: u32) -> u32 {
        let members = self.as_struct(ty).map_or(&[][..], |definition| &definition.members[..index as usize]);
        members.iter().map(|member| self.scalar_count(member.ty)).sum()
    }

    /// Calls `visit` with each numeric, opaque or subroutine part of `ty`, in the order of the flat scalars.
    pub fn for_each_leaf(&self, ty: Type, visit: &mut impl FnMut(Type)) {
        match self.kind(ty) {
            TypeKind::Array { element, size: ArraySize::Fixed(count) } => {
                (0..count).for_each(|_| self.for_each_leaf(element, visit));
            }
            TypeKind::Struct(definition) => definition.members.iter().for_each(|m| self.for_each_leaf(m.ty, visit)),
            TypeKind::Array { .. } | TypeKind::Void | TypeKind::Error => {}
            TypeKind::Numeric(_) | TypeKind::Opaque(_) | TypeKind::Subroutine(_) | TypeKind::Reference(_) => visit(ty),
        }
    }

    /// Follows a path such as `[2].colour` into `ty`. Gives the part's type and where its flat scalars start.
    pub fn select(&self, ty: Type, path: &str) -> Option<(Type, u32)> {
        let (part, offset, rest) = if let Some(path) = path.strip_prefix('[') {
            let (index, rest) = path.split_once(']')?;
            let (element, count) = self.indexed(ty)?;
            let index = index.parse().ok().filter(|index| Some(*index) < count)?;
            (element, index * self.scalar_count(element), rest)
        } else if let Some(path) = path.strip_prefix('.') {
            let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
            let members = &self.as_struct(ty)?.members;
            let index = members.iter().position(|member| member.name == name)?;
            (members[index].ty, self.member_offset(ty, index as u32), rest)
        } else {
            return path.is_empty().then_some((ty, 0));
        };
        self.select(part, rest).map(|(ty, inner)| (ty, offset + inner))
    }

    /// The array type with these elements.
    pub fn array(&mut self, element: Type, size: ArraySize) -> Type {
        self.specialized_array(element, size, None)
    }

    /// The expression over specialisation constants that sizes the array `ty`, whose own size is then the default.
    pub fn specialized_size(&self, ty: Type) -> Option<ExprId> {
        let Repr::Entry(index) = ty.unpack() else { return None };
        if let Entry::Array(.., size) = self.entries[index as usize].0 { size } else { None }
    }

    /// Whether `ty` is opaque, or holds something that is.
    pub fn has_opaque(&self, ty: Type) -> bool {
        self.summary(ty).contents & Summary::HAS_OPAQUE != 0
    }

    /// What a buffer reference points to.
    pub fn as_reference(&self, ty: Type) -> Option<&BufferReference> {
        if let TypeKind::Reference(reference) = self.kind(ty) { Some(reference) } else { None }
    }

    /// A new buffer reference type, whose block is defined later because it may hold the type itself.
    pub(crate) fn add_reference(&mut self, name: &str) -> Type {
        let reference = BufferReference { name: name.into(), block: Type::VOID, packing: Packing::Std430, align: 16 };
        self.add(Entry::Reference(reference), Summary::leaf(1, Summary::HAS_REFERENCE))
    }

    pub(crate) fn define_reference(&mut self, ty: Type, definition: BufferReference) {
        if let Repr::Entry(index) = ty.unpack() {
            self.entries[index as usize].0 = Entry::Reference(definition);
        }
    }

    pub(crate) fn specialized_array(&mut self, element: Type, size: ArraySize, expr: Option<ExprId>) -> Type {
        if let Some(&known) = self.arrays.get(&(element, size, expr)) {
            return known;
        }
        let (count, contents) = match size {
            ArraySize::Fixed(count) => (count, Summary::HAS_ARRAY),
            _ => (0, Summary::HAS_ARRAY | Summary::HAS_UNSIZED),
        };
        let summary = Summary::leaf(0, contents).add(self.summary(element), count);
        let ty = self.add(Entry::Array(element, size, expr), summary);
        self.arrays.insert((element, size, expr), ty);
        ty
    }

    /// A new struct or block type, which differs from every other.
    pub fn add_struct(&mut self, definition: Struct) -> Type {
        let empty = Summary::leaf(0, Summary::HAS_STRUCT);
        let summary = definition.members.iter().fold(empty, |sum, member| sum.add(self.summary(member.ty), 1));
        self.add(Entry::Struct(definition), summary)
    }

    /// A new subroutine type.
    pub fn add_subroutine(&mut self, name: String) -> Type {
        self.add(Entry::Subroutine(name), Summary::leaf(1, Summary::HAS_SUBROUTINE))
    }

    fn add(&mut self, entry: Entry, summary: Summary) -> Type {
        self.entries.push((entry, summary));
        Type::entry(self.entries.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn summary(&self, ty: Type) -> Summary {
        match ty.unpack() {
            Repr::Void => Summary::leaf(0, 0),
            Repr::Error => Summary::leaf(0, Summary::HAS_ERROR),
            Repr::Numeric(numeric) => {
                let kind = match numeric.scalar {
                    Scalar::Bool => Summary::HAS_BOOL,
                    Scalar::Double => Summary::HAS_DOUBLE,
                    Scalar::Float16 | Scalar::Float => 0,
                    _ => Summary::HAS_INTEGER,
                };
                Summary::leaf(numeric.count(), kind | if numeric.is_matrix() { Summary::HAS_MATRIX } else { 0 })
            }
            Repr::Opaque(Opaque::Sampler(_)) => Summary::leaf(1, Summary::HAS_SAMPLER),
            Repr::Opaque(Opaque::Image(_)) => Summary::leaf(1, Summary::HAS_IMAGE),
            Repr::Opaque(Opaque::AtomicCounter) => Summary::leaf(1, Summary::HAS_COUNTER),
            Repr::Opaque(_) => Summary::leaf(1, Summary::HAS_HANDLE),
            Repr::Entry(index) => self.entries[index as usize].1,
        }
    }
}
