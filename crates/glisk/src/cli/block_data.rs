//! The contents of a uniform or storage block, to and from files. Numbers go where the block's layout puts them.

use std::io::Write;
use std::path::Path;

use glisk::engine::Placement;
use glisk::sema::{ArraySize, Block, Parts, Scalar, Types};
use glisk::{Buffer, Error, Result};
use serde_json::Value;

use super::array_file::{from_json, read_json, read_npy, to_json, write_npy};
use super::inputs::has_suffix;
use super::output::write_file;

/// The most bytes of one buffer.
const LARGEST: usize = 1 << 31;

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
    pub fn zeroes(&self, elements: usize) -> Result<Vec<u8>> {
        let size = match self.tail {
            Some((first, stride)) => stride.saturating_mul(elements).saturating_add(first.offset as usize),
            None => self.block.layout.size as usize,
        };
        if size > LARGEST { Err(Error::Invalid("a buffer has at most 2 GiB".into())) } else { Ok(vec![0; size]) }
    }

    fn elements_in(&self, bytes: &[u8]) -> usize {
        self.tail.map_or(0, |(first, stride)| bytes.len().saturating_sub(first.offset as usize) / stride)
    }

    /// Every scalar of the block with this many elements in its run-time array.
    fn slots(&self, elements: usize) -> impl Iterator<Item = Slot> {
        let (element, stride) = self.tail.map_or((Vec::new(), 0), |(first, stride)| (first.scalars(), stride));
        let tail = (0..elements * element.len()).map(move |index| {
            let (scalar, offset) = element[index % element.len()];
            (scalar, offset + (index / element.len() * stride) as u32)
        });
        self.head.iter().copied().chain(tail)
    }

    /// Reads `.npy`, `.json` (as for `-`), or with any other suffix, the bytes as they are.
    pub fn read(&self, path: &Path) -> Result<Buffer> {
        refuse_tables(path)?;
        let bytes = if has_suffix(path, "npy") {
            self.encode_flat(&read_npy(path)?)
        } else if has_suffix(path, "json") || path == "-" {
            self.encode_json(&read_json(path)?)
        } else {
            Ok(std::fs::read(path).map_err(|error| Error::file(path, error))?)
        };
        Ok(Buffer::from_bytes(&bytes.map_err(|error| Error::file(path, error))?)?)
    }

    fn encode_flat(&self, values: &[f64]) -> Result<Vec<u8>> {
        let (head, each) = (self.head.len(), self.tail.map_or(0, |(first, _)| first.scalars().len()));
        let elements = values.len().saturating_sub(head).checked_div(each).unwrap_or(0);
        if head + elements * each != values.len() {
            let more =
                if each > 0 { format!(", and then {each} for each element of its array") } else { String::new() };
            let (name, given) = (&self.block.name, values.len());
            return Err(Error::Invalid(format!("the block `{name}` takes {head} numbers{more}, not {given}")));
        }
        let mut bytes = self.zeroes(elements)?;
        self.slots(elements).zip(values).try_for_each(|(slot, &value)| store(&mut bytes, slot, value))?;
        Ok(bytes)
    }

    /// Takes an object with the members' names, or else lists, however nested, of all the numbers in order.
    fn encode_json(&self, json: &Value) -> Result<Vec<u8>> {
        let members = self.types.as_struct(self.block.ty).map_or(&[][..], |it| &it.members);
        let mut values = Vec::new();
        match json {
            Value::Array(_) if members.len() == 1 => self.flatten(json, members[0].ty, &mut values)?,
            _ => self.flatten(json, self.block.ty, &mut values)?,
        }
        self.encode_flat(&values)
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
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        refuse_tables(path)?;
        if has_suffix(path, "npy") {
            return self.write_npy(path, bytes);
        }
        let is_json = has_suffix(path, "json") || path == "-";
        write_file(path, |file| {
            if is_json {
                self.write_json(file, self.whole(), bytes)?;
            }
            Ok(file.write_all(if is_json { b"\n" } else { bytes })?)
        })
    }

    /// A block with one member has that member's shape. Mixed types become doubles, which hold them all exactly.
    fn write_npy(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let elements = self.elements_in(bytes);
        let values: Vec<f64> = self.slots(elements).map(|slot| load(bytes, slot)).collect();
        let scalar = self.slots(1).map(|(scalar, _)| scalar).reduce(|a, b| if a == b { a } else { Scalar::Double });
        let mut shape = vec![values.len() as u64];
        if let Some([only]) = self.types.as_struct(self.block.ty).map(|it| &it.members[..]) {
            let (mut ty, mut sizes) = (only.ty, Vec::new());
            while let Some((inner, count)) = self.types.indexed(ty) {
                sizes.push(count.map_or(elements as u64, u64::from));
                ty = inner;
            }
            sizes.extend(self.types.as_struct(ty).map(|_| u64::from(self.types.scalar_count(ty))));
            shape = if sizes.is_empty() { shape } else { sizes };
        }
        write_npy(path, scalar.unwrap_or(Scalar::Double), &shape, &values)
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
            let count = if let ArraySize::Fixed(count) = size { count } else { self.elements_in(bytes) as u32 };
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

fn store(bytes: &mut [u8], (scalar, offset): Slot, value: f64) -> Result<()> {
    let bits = scalar.kind().encode(value);
    if scalar.is_integer() && scalar.kind().decode(bits) != value {
        return Err(Error::Invalid(format!("{value} cannot be stored in the integer at byte {offset}")));
    }
    let width = scalar.bytes() as usize;
    bytes[offset as usize..][..width].copy_from_slice(&bits.to_le_bytes()[..width]);
    Ok(())
}

fn load(bytes: &[u8], (scalar, offset): Slot) -> f64 {
    let (mut bits, width) = ([0; 8], scalar.bytes() as usize);
    if let Some(stored) = bytes.get(offset as usize..offset as usize + width) {
        bits[..width].copy_from_slice(stored);
    }
    scalar.kind().decode(u64::from_le_bytes(bits))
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
