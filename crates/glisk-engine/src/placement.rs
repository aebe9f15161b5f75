//! Finding the parts of a value in memory by name.

use glisk_sema::{Layout, Parts, Scalar, Type, TypeKind, Types};

use crate::{Buffer, Error, Result};

/// Where a block, a uniform or a part of one lies in memory.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    pub(crate) types: &'a Types,
    /// The type of the value.
    pub ty: Type,
    /// Where it starts, in bytes.
    pub offset: u32,
    /// Where its own parts are.
    pub layout: &'a Layout,
}

impl<'a> Placement<'a> {
    /// A value at the start of its memory.
    pub fn new(types: &'a Types, ty: Type, layout: &'a Layout) -> Self {
        Self { types, ty, offset: 0, layout }
    }

    /// Follows a path such as `.lights[2].colour`.
    pub fn select(self, path: &str) -> Option<Self> {
        if let Some(path) = path.strip_prefix('[') {
            let (index, rest) = path.split_once(']')?;
            self.element(index.parse().ok()?)?.select(rest)
        } else if let Some(path) = path.strip_prefix('.') {
            let (name, rest) = split_path(path);
            let index = self.types.as_struct(self.ty)?.members.iter().position(|member| member.name == name)?;
            self.members().nth(index)?.select(rest)
        } else {
            path.is_empty().then_some(self)
        }
    }

    /// An element of an array.
    pub fn element(self, index: u32) -> Option<Self> {
        let Parts::Array { stride, element } = &self.layout.parts else { return None };
        let (ty, _) = self.types.indexed(self.ty).filter(|&(_, count)| count.is_none_or(|count| index < count))?;
        Some(Self { ty, offset: self.offset.checked_add(index.checked_mul(*stride)?)?, layout: element, ..self })
    }

    /// The members of a struct or block. Other types have none.
    pub fn members(self) -> impl Iterator<Item = Self> {
        let members = self.types.as_struct(self.ty).map_or(&[][..], |definition| &definition.members);
        let fields = if let Parts::Struct(fields) = &self.layout.parts { &fields[..] } else { &[] };
        let place = move |(member, field): (&glisk_sema::Member, &'a glisk_sema::Field)| Self {
            ty: member.ty,
            offset: self.offset + field.offset,
            layout: &field.layout,
            ..self
        };
        members.iter().zip(fields).map(place)
    }

    /// The type and byte offset of each scalar: matrices by column, arrays by element, structs by member.
    /// A sampler, image or subroutine is one `uint`.
    pub fn scalars(self) -> Vec<(Scalar, u32)> {
        let mut scalars = Vec::new();
        self.push_scalars(&mut scalars);
        scalars
    }

    fn push_scalars(self, scalars: &mut Vec<(Scalar, u32)>) {
        match (self.types.kind(self.ty), &self.layout.parts) {
            (TypeKind::Numeric(vector), Parts::Scalars { width }) => {
                scalars.extend((0..vector.rows.into()).map(|row| (vector.scalar, self.offset + row * width)));
            }
            (TypeKind::Numeric(matrix), Parts::Matrix { column_stride, row_stride }) => {
                for start in (0..matrix.columns.into()).map(|column| self.offset + column * column_stride) {
                    scalars.extend((0..matrix.rows.into()).map(|row| (matrix.scalar, start + row * row_stride)));
                }
            }
            (_, Parts::Array { .. }) => {
                let count = self.types.indexed(self.ty).and_then(|(_, count)| count).unwrap_or(0);
                (0..count).filter_map(|index| self.element(index)).for_each(|part| part.push_scalars(scalars));
            }
            (_, Parts::Struct(_)) => self.members().for_each(|member| member.push_scalars(scalars)),
            _ => scalars.push((Scalar::Uint, self.offset)),
        }
    }

    /// The values of the [`scalars`](Self::scalars), from what gives the word with an index.
    pub fn read(self, word: impl Fn(usize) -> u32) -> Vec<f64> {
        let value = |(scalar, offset): (Scalar, u32)| {
            let words = scalar_words(scalar, offset, 0).enumerate();
            scalar.kind().decode(words.map(|(half, (index, _))| u64::from(word(index)) << (32 * half)).sum())
        };
        self.scalars().into_iter().map(value).collect()
    }

    /// Stores `values`, one for each of the [`scalars`](Self::scalars), in a buffer. `name` is for messages.
    /// An array may be given only its first elements.
    pub fn write(self, name: &str, values: &[f64], buffer: &Buffer) -> Result<()> {
        let words = self.encode(name, values)?;
        words.into_iter().try_for_each(|(index, word)| buffer.write(index * 4, &word.to_le_bytes()))
    }

    /// The index and the new contents of each word that `values` change.
    pub(crate) fn encode(self, name: &str, values: &[f64]) -> Result<Vec<(usize, u32)>> {
        let scalars = self.scalars();
        let step = self.types.scalar_count(self.types.innermost(self.ty)) as usize;
        if values.is_empty() || values.len() > scalars.len() || !values.len().is_multiple_of(step) {
            let (ty, wanted, given) = (self.types.display(self.ty), scalars.len(), values.len());
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(Error::Invalid(format!(
                "`{name}` is a `{ty}`, which takes {wanted} value{plural}, not {given}"
            )));
        }
        let mut words = Vec::with_capacity(values.len());
        for (&(scalar, offset), &value) in scalars.iter().zip(values) {
            let lowest = if scalar == Scalar::Uint { 0.0 } else { i32::MIN.into() };
            let highest = if scalar == Scalar::Uint { u32::MAX.into() } else { i32::MAX.into() };
            if scalar.is_integer() && (value.fract() != 0.0 || !(lowest..=highest).contains(&value)) {
                return Err(Error::Invalid(format!(
                    "`{name}` has the type `{}`, which cannot hold {value}",
                    self.types.display(self.ty)
                )));
            }
            words.extend(scalar_words(scalar, offset, scalar.kind().encode(value)));
        }
        Ok(words)
    }
}

/// The index and contents of each word of a scalar.
pub(crate) fn scalar_words(scalar: Scalar, offset: u32, bits: u64) -> impl Iterator<Item = (usize, u32)> {
    (offset as usize / 4..).zip([bits as u32, (bits >> 32) as u32]).take(scalar.bytes().div_ceil(4) as usize)
}

/// Splits `lights[2].colour` into `lights` and the rest.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
}
