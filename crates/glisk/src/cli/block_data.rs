//! The contents of a uniform or storage block, to and from files. Numbers go where the block's layout puts them.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use glisk::engine::Placement;
use glisk::sema::{ArraySize, Block, Parts, Scalar, Types};
use glisk::{Buffer, Error, Result};
use serde_json::Value;

use super::array_file::{Npy, from_json, little_endian, read_json, to_json, write_npy_header};
use super::inputs::{LARGEST_FILE, has_suffix, read_bytes};
use super::output::{Failure, write_file};

/// About how many bytes of a run-time array are converted at a time, so that no second copy of it is ever held.
const PIECE: usize = 1 << 16;

/// A scalar's type, and its offset in bytes.
type Slot = (Scalar, u32);

/// A block's layout, split at its run-time array.
pub struct Shape<'a> {
    pub block: &'a Block,
    types: &'a Types,
    /// The scalars of the members with a fixed size.
    head: Vec<Slot>,
    /// The first element of the run-time array, and the stride, if there is one.
    tail: Option<(Placement<'a>, usize)>,
}

impl<'a> Shape<'a> {
    pub fn new(block: &'a Block, types: &'a Types) -> Shape<'a> {
        let mut shape = Shape { block, types, head: Vec::new(), tail: None };
        for member in shape.whole().members() {
            match shape.open_array(member) {
                Some(tail) => shape.tail = Some(tail),
                None => shape.head.extend(member.scalars()),
            }
        }
        shape
    }

    fn whole(&self) -> Placement<'a> {
        Placement::new(self.types, self.block.ty, &self.block.layout)
    }

    fn open_array(&self, place: Placement<'a>) -> Option<(Placement<'a>, usize)> {
        let Parts::Array { stride, .. } = place.layout.parts else { return None };
        let is_open = !matches!(self.types.as_array(place.ty)?.1, ArraySize::Fixed(_));
        is_open.then_some((place.element(0)?, stride as usize))
    }

    pub fn has_open_array(&self) -> bool {
        self.tail.is_some()
    }

    /// Zeroes for the block with this many elements in its run-time array.
    pub fn zeroes(&self, elements: usize) -> Result<Buffer> {
        let size = match self.tail {
            Some((first, stride)) => stride.saturating_mul(elements).saturating_add(first.offset as usize),
            None => self.block.layout.size as usize,
        };
        if size as u64 > LARGEST_FILE {
            return Err(Error::Invalid("a buffer has at most 2 GiB".into()));
        }
        Ok(Buffer::zeroed(size)?)
    }

    fn elements_in(&self, size: usize) -> usize {
        self.tail.map_or(0, |(first, stride)| size.saturating_sub(first.offset as usize) / stride)
    }

    /// The scalars of one element of the run-time array, with offsets from the element's start.
    fn element_slots(&self) -> Vec<Slot> {
        let of = |(first, _): (Placement, _)| first.scalars().into_iter().map(move |(it, at)| (it, at - first.offset));
        self.tail.into_iter().flat_map(of).collect()
    }

    /// Visits a buffer of `size` bytes in order: each range of bytes, with the scalars in it.
    fn for_each_piece<E>(
        &self,
        size: usize,
        mut visit: impl FnMut(Range<usize>, &[Slot]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((first, stride)) = self.tail else { return visit(0..size, &self.head) };
        visit(0..size.min(first.offset as usize), &self.head)?;
        let (element, elements, at_once) = (self.element_slots(), self.elements_in(size), PIECE.div_ceil(stride));
        let shifted = |index: usize| element.iter().map(move |&(it, at)| (it, at + (index * stride) as u32));
        let slots = Vec::from_iter((0..at_once.min(elements)).flat_map(shifted));
        (0..elements).step_by(at_once).try_for_each(|done| {
            let (start, count) = (first.offset as usize + done * stride, at_once.min(elements - done));
            visit(start..start + count * stride, &slots[..count * element.len()])
        })
    }

    /// Reads `.npy`, `.json` (as for `-`), or with any other suffix, the bytes as they are.
    pub fn read(&self, path: &Path) -> Result<Buffer> {
        refuse_tables(path)?;
        let buffer = if has_suffix(path, "npy") {
            let array = Npy::parse(read_bytes(path)?).map_err(|error| Error::file(path, error))?;
            self.encode_flat(array.numbers())
        } else if has_suffix(path, "json") || path == "-" {
            self.encode_json(&read_json(path)?)
        } else {
            Buffer::from_bytes(&read_bytes(path)?).map_err(Error::from)
        };
        buffer.map_err(|error| Error::file(path, error))
    }

    fn encode_flat(&self, mut values: impl ExactSizeIterator<Item = f64>) -> Result<Buffer> {
        let (head, each) = (self.head.len(), self.element_slots().len());
        let elements = values.len().saturating_sub(head).checked_div(each).unwrap_or(0);
        if head + elements * each != values.len() {
            let more =
                if each > 0 { format!(", and then {each} for each element of its array") } else { String::new() };
            let (name, given) = (&self.block.name, values.len());
            return Err(Error::Invalid(format!("the block `{name}` takes {head} numbers{more}, not {given}")));
        }
        let buffer = self.zeroes(elements)?;
        self.for_each_piece(buffer.size(), |range, slots| -> Result<()> {
            let mut bytes = vec![0; range.len()];
            for (&(scalar, offset), value) in slots.iter().zip(&mut values) {
                let (bits, offset) = (scalar.kind().encode(value), offset as usize);
                if scalar.is_integer() && scalar.kind().decode(bits) != value {
                    let offset = range.start + offset;
                    return Err(Error::Invalid(format!("{value} cannot be stored in the integer at byte {offset}")));
                }
                store(&mut bytes[offset..][..scalar.bytes() as usize], bits);
            }
            Ok(buffer.write(range.start, &bytes)?)
        })?;
        Ok(buffer)
    }

    /// Takes an object with the members' names, or else lists, however nested, of all the numbers in order.
    fn encode_json(&self, json: &Value) -> Result<Buffer> {
        let members = self.types.as_struct(self.block.ty).map_or(&[][..], |it| &it.members);
        let mut values = Vec::new();
        match json {
            Value::Array(_) if members.len() == 1 => self.flatten(json, members[0].ty, &mut values)?,
            _ => self.flatten(json, self.block.ty, &mut values)?,
        }
        self.encode_flat(values.into_iter())
    }

    /// Appends the numbers of a value of type `ty`. Members that an object leaves out are zero.
    fn flatten(&self, json: &Value, ty: glisk::sema::Type, values: &mut Vec<f64>) -> Result<()> {
        let members = self.types.as_struct(self.types.innermost(ty)).map_or(&[][..], |it| &it.members);
        match json {
            Value::Array(parts) => parts.iter().try_for_each(|part| self.flatten(part, ty, values))?,
            Value::Object(object) => {
                if let Some(name) = object.keys().find(|&name| members.iter().all(|member| member.name != *name)) {
                    return Err(Error::unknown("member", name, members.iter().map(|member| &member.name)));
                }
                for member in members {
                    let (start, wanted) = (values.len(), self.types.scalar_count(member.ty) as usize);
                    match object.get(&member.name) {
                        Some(value) => self.flatten(value, member.ty, values)?,
                        None => values.resize(start + wanted, 0.0),
                    }
                    if wanted > 0 && values.len() - start != wanted {
                        let (name, given) = (&member.name, values.len() - start);
                        return Err(Error::Invalid(format!("`{name}` takes {wanted} numbers, not {given}")));
                    }
                }
            }
            _ => values.push(from_json(json).ok_or_else(|| Error::Invalid(format!("{json} is not a number")))?),
        }
        Ok(())
    }

    /// Writes `.npy`, `.json` (as for `-`), or with any other suffix, the bytes as they are.
    pub fn write(&self, path: &Path, buffer: &Buffer) -> Result<()> {
        refuse_tables(path)?;
        write_file(path, |file| {
            if has_suffix(path, "npy") {
                self.write_npy(file, buffer)
            } else if has_suffix(path, "json") || path == "-" {
                self.write_json(file, self.whole(), &buffer.to_bytes())?;
                Ok(writeln!(file)?)
            } else {
                Ok(file.write_all(&buffer.to_bytes())?)
            }
        })
    }

    /// Mixed types become doubles, which hold them all exactly.
    fn write_npy(&self, file: &mut impl Write, buffer: &Buffer) -> Result<(), Failure> {
        let scalars = self.head.iter().copied().chain(self.element_slots()).map(|(scalar, _)| scalar);
        let common = scalars.reduce(|a, b| if a == b { a } else { Scalar::Double }).unwrap_or(Scalar::Double);
        let (kind, width) = write_npy_header(file, common, &self.npy_shape(self.elements_in(buffer.size())))?;
        self.for_each_piece(buffer.size(), |range, slots| {
            let (bytes, mut packed) = (buffer.read(range.start, range.len())?, vec![0; width * slots.len()]);
            for (to, &slot) in packed.chunks_exact_mut(width).zip(slots) {
                store(to, kind.kind().encode(load(&bytes, slot)));
            }
            Ok(file.write_all(&packed)?)
        })
    }

    /// A block with one member has that member's shape, and any other is flat.
    fn npy_shape(&self, elements: usize) -> Vec<u64> {
        let mut shape = vec![(self.head.len() + elements * self.element_slots().len()) as u64];
        if let Some([only]) = self.types.as_struct(self.block.ty).map(|it| &it.members[..]) {
            let (mut ty, mut sizes) = (only.ty, Vec::new());
            while let Some((inner, count)) = self.types.indexed(ty) {
                sizes.push(count.map_or(elements as u64, u64::from));
                ty = inner;
            }
            sizes.extend(self.types.as_struct(ty).map(|_| u64::from(self.types.scalar_count(ty))));
            shape = if sizes.is_empty() { shape } else { sizes };
        }
        shape
    }

    fn write_json(&self, out: &mut dyn Write, place: Placement<'a>, bytes: &[u8]) -> std::io::Result<()> {
        if let Some(definition) = self.types.as_struct(place.ty) {
            for (index, (member, part)) in definition.members.iter().zip(place.members()).enumerate() {
                write!(out, "{}\"{}\": ", if index == 0 { "{" } else { ", " }, member.name)?;
                self.write_json(out, part, bytes)?;
            }
            return write!(out, "}}");
        }
        if let Some((_, size)) = self.types.as_array(place.ty) {
            let count = if let ArraySize::Fixed(count) = size { count } else { self.elements_in(bytes.len()) as u32 };
            write!(out, "[")?;
            for (index, element) in (0..count).filter_map(|index| place.element(index)).enumerate() {
                out.write_all(if index == 0 { b"" } else { b", " })?;
                self.write_json(out, element, bytes)?;
            }
            return write!(out, "]");
        }
        let numbers: Vec<Value> = place.scalars().into_iter().map(|slot| to_json(slot.0, load(bytes, slot))).collect();
        let rows = place.ty.numeric().filter(|it| it.is_matrix()).map(|matrix| usize::from(matrix.rows));
        match (&numbers[..], rows) {
            ([only], _) => write!(out, "{only}"),
            (_, Some(rows)) => write!(out, "{}", numbers.chunks(rows).collect::<Value>()),
            _ => write!(out, "{}", Value::from(numbers)),
        }
    }
}

/// Fills `to` with the low bytes of `bits`. Most scalars have four, and copying a fixed number is faster.
fn store(to: &mut [u8], bits: u64) {
    match to.as_mut_array() {
        Some(word) => *word = (bits as u32).to_le_bytes(),
        None => to.copy_from_slice(&bits.to_le_bytes()[..to.len()]),
    }
}

/// A scalar past the end is zero.
fn load(bytes: &[u8], (scalar, offset): Slot) -> f64 {
    let stored = bytes.get(offset as usize..).and_then(|rest| rest.get(..scalar.bytes() as usize));
    scalar.kind().decode(little_endian(stored.unwrap_or_default()))
}

/// Whoever names such a file does not mean its bytes.
fn refuse_tables(path: &Path) -> Result<()> {
    match ["csv", "tsv", "txt", "npz", "xlsx"].iter().find(|suffix| has_suffix(path, suffix)) {
        Some(suffix) => {
            Err(Error::file(path, format!("a buffer is .npy, .json or raw bytes such as .bin, not .{suffix}")))
        }
        None => Ok(()),
    }
}
