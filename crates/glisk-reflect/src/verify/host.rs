//! The structs of a host's source file, and their layout in memory.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::Language;

/// What a parser found in one source file.
#[derive(Debug)]
pub struct HostFile {
    /// Rust, or C and C++.
    pub language: Language,
    /// Its structs and type aliases, by name.
    pub types: HashMap<String, HostType>,
}

/// A type as the host's source writes it.
#[derive(Clone, Debug)]
pub enum HostType {
    /// A scalar, or a library's vector or matrix.
    Numbers(Numbers),
    /// An array. The count is 0 if it is left open.
    Array(Box<HostType>, u64),
    /// A struct that is defined here.
    Struct(HostStruct),
    /// One of [`HostFile::types`], if the file defines it.
    Named(String),
    /// Something whose layout is not known. The text completes "glisk does not know the layout of".
    Unknown(String),
}

/// Scalars of one kind, side by side.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    /// Whether they are floats. Integers and Booleans are not told apart.
    pub is_float: bool,
    /// The size of each.
    pub width: u64,
    /// More than 1 only for a matrix, which is column-major.
    pub columns: u64,
    /// The size of the vector, or of each column.
    pub rows: u64,
    /// What the offset of the whole, and of each column, is a multiple of.
    pub align: u64,
}

/// A struct's definition.
#[derive(Clone, Debug, Default)]
pub struct HostStruct {
    /// In the order declared.
    pub fields: Vec<HostField>,
    /// The alignment that it asks for, or 0.
    pub align: u64,
    /// The most alignment that its fields get, if it is packed.
    pub pack: Option<u64>,
    /// Whether the compiler may reorder its fields, as Rust does without `repr(C)`.
    pub is_unordered: bool,
    /// Where its name is in the file.
    pub at: Range<usize>,
}

/// A field's declaration.
#[derive(Clone, Debug)]
pub struct HostField {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: HostType,
    /// The alignment that it asks for, or 0.
    pub align: u64,
    /// Where its name is in the file.
    pub at: Range<usize>,
}

/// What a host's source does not say, so that nothing can be verified.
#[derive(Debug)]
pub struct Unknown {
    /// One line that names the cause.
    pub message: String,
    /// Where it is in the file.
    pub at: Range<usize>,
}

/// A host type with its sizes and offsets worked out.
pub(super) struct Placed {
    pub size: u64,
    pub align: u64,
    pub parts: Parts,
}

pub(super) enum Parts {
    Numbers(Numbers),
    Array(Rc<Placed>, u64),
    Struct { fields: Vec<PlacedField>, is_unordered: bool, at: Range<usize> },
}

pub(super) struct PlacedField {
    pub name: String,
    pub offset: u64,
    pub ty: Rc<Placed>,
    pub at: Range<usize>,
}

impl Numbers {
    /// One scalar.
    pub const fn scalar(is_float: bool, width: u64) -> Numbers {
        Numbers { is_float, width, columns: 1, rows: 1, align: width }
    }

    pub(super) fn column_stride(self) -> u64 {
        let size = self.rows * self.width;
        // Two columns of two floats fill one SIMD register.
        if self.columns > 1 && self.rows == 2 { size } else { size.next_multiple_of(self.align) }
    }
}

impl PlacedField {
    /// Whether its name says that it only fills a gap.
    pub fn is_padding(&self) -> bool {
        let name = self.name.to_lowercase();
        let words = ["pad", "unused", "reserved", "dummy", "spare", "filler", "align"];
        name.starts_with('_') || words.iter().any(|word| name.contains(word))
    }
}

/// Lays out types as C does, each named one only once.
pub(super) struct Placer<'a> {
    pub file: &'a HostFile,
    pub known: HashMap<&'a str, Rc<Placed>>,
}

impl<'a> Placer<'a> {
    const DEEPEST: u32 = 128;
    const LARGEST: u64 = 1 << 40;

    /// `at` is the field that has this type.
    pub fn place(&mut self, ty: &'a HostType, at: &Range<usize>, depth: u32) -> Result<Rc<Placed>, Unknown> {
        let unknown =
            |what: &str| Unknown { message: format!("glisk does not know the layout of {what}"), at: at.clone() };
        let placed = match ty {
            _ if depth > Self::DEEPEST => return Err(unknown("a type that contains itself")),
            HostType::Unknown(what) => return Err(unknown(what)),
            HostType::Named(name) => {
                if let Some(known) = self.known.get(name.as_str()) {
                    return Ok(known.clone());
                }
                let definition = self
                    .file
                    .types
                    .get(name)
                    .ok_or_else(|| unknown(&format!("`{name}`, which this file does not define")))?;
                let placed = self.place(definition, at, depth + 1)?;
                self.known.insert(name, placed.clone());
                return Ok(placed);
            }
            &HostType::Numbers(it) => {
                Placed { size: it.columns * it.column_stride(), align: it.align, parts: Parts::Numbers(it) }
            }
            HostType::Array(element, count) => {
                let element = self.place(element, at, depth + 1)?;
                Placed {
                    size: element.size.saturating_mul(*count),
                    align: element.align,
                    parts: Parts::Array(element, *count),
                }
            }
            HostType::Struct(definition) => self.place_struct(definition, depth)?,
        };
        if placed.size > Self::LARGEST { Err(unknown("a type of more than a terabyte")) } else { Ok(placed.into()) }
    }

    fn place_struct(&mut self, definition: &'a HostStruct, depth: u32) -> Result<Placed, Unknown> {
        let (mut fields, mut end, mut most) = (Vec::new(), 0u64, definition.align.clamp(1, Self::LARGEST));
        for field in &definition.fields {
            let ty = self.place(&field.ty, &field.at, depth + 1)?;
            let align = ty.align.min(definition.pack.unwrap_or(u64::MAX)).max(field.align).clamp(1, Self::LARGEST);
            let offset = end.next_multiple_of(align);
            (end, most) = (offset + ty.size, most.max(align));
            fields.push(PlacedField { name: field.name.clone(), offset, ty, at: field.at.clone() });
        }
        let parts = Parts::Struct {
            is_unordered: definition.is_unordered && fields.len() > 1,
            fields,
            at: definition.at.clone(),
        };
        Ok(Placed { size: end.next_multiple_of(most), align: most, parts })
    }
}
