//! The `[vertex data]` section: a header of `name/storage/type[/column]`, and a row of numbers for each vertex.

use crate::sema::{Program, Type};
use glisk_engine::{Attribute, AttributeFormat, Buffer, Format};

use super::Outcome;
use super::sections::{Kind, Script};
use super::words::{Number, Words};

/// Narrow integers are widened as they are read.
const STORAGE: &[(&str, Number)] = &[
    ("float", Number::Float),
    ("double", Number::Double),
    ("int", Number::Int),
    ("short", Number::Int),
    ("byte", Number::Int),
    ("uint", Number::Uint),
    ("ushort", Number::Uint),
    ("ubyte", Number::Uint),
];

#[derive(Default)]
pub struct VertexData {
    pub attributes: Vec<Attribute>,
    /// `None` if the script has no such section.
    pub rows: Option<u32>,
    pub indices: Vec<u32>,
}

struct Column {
    location: u32,
    number: Number,
    count: usize,
    bytes: Vec<u8>,
}

impl VertexData {
    pub fn parse(script: &Script, program: &Program) -> Outcome<Self> {
        let mut data = Self::default();
        for line in script.lines(Kind::Indices) {
            let mut words = Words::new(line.text);
            while !words.is_empty() {
                data.indices.push(words.number(Number::Uint).map_err(|problem| problem.at(script.path, line))? as u32);
            }
        }
        let mut lines = script.lines(Kind::VertexData);
        let Some(header) = lines.next() else { return Ok(data) };
        let columns = Words::new(header.text).map(|heading| Column::new(heading, program)).collect::<Outcome<Vec<_>>>();
        let (mut columns, mut rows) = (columns.map_err(|problem| problem.at(script.path, header))?, 0);
        for line in lines {
            let mut words = Words::new(line.text);
            columns.iter_mut().try_for_each(|column| column.read(&mut words)).map_err(|it| it.at(script.path, line))?;
            rows += 1;
        }
        let attributes =
            columns.iter().map(|column| attribute(column.location, column.number, column.count, &column.bytes));
        Ok(Self { attributes: attributes.collect::<Outcome<_>>()?, rows: Some(rows), ..data })
    }
}

impl Column {
    fn new(heading: &str, program: &Program) -> Outcome<Self> {
        let mut parts = heading.split('/');
        let (name, storage, ty) = (parts.next().unwrap_or_default(), parts.next(), parts.next().unwrap_or_default());
        let number = Words::new(storage.unwrap_or_default()).choice(STORAGE)?;
        let count = ty.chars().last().and_then(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
        let is_matrix = ty.contains("mat");
        let column = parts.next().map(|column| Words::new(column).uint()).transpose()?;
        if ty.is_empty() || !(1..=4).contains(&count) || (is_matrix && column.is_none()) {
            return Err(format!("`{heading}` is not of the form name/float/vec3 or name/float/mat3/0").into());
        }
        Ok(Self {
            location: location(program, name)?.saturating_add(column.unwrap_or(0)),
            number,
            count,
            bytes: Vec::new(),
        })
    }

    fn read(&mut self, words: &mut Words) -> Outcome {
        self.bytes.extend(words.numbers(self.number, self.count)?.into_iter().flat_map(|it| self.number.to_bytes(it)));
        Ok(())
    }
}

/// The location of an attribute or of an element of one. A number stands for itself.
pub fn location(program: &Program, path: &str) -> Outcome<u32> {
    let (name, rest) = path.split_at(path.find('[').unwrap_or(path.len()));
    let find = || {
        let port = program.attributes.iter().find(|port| port.name == name)?;
        let (rows, (_, first)) =
            (Type::numeric(program.types.innermost(port.ty))?.rows, program.types.select(port.ty, rest)?);
        Some(port.location + first / u32::from(rows))
    };
    path.parse().ok().or_else(find).ok_or_else(|| format!("the vertex shader has no input `{path}`").into())
}

/// An attribute with `count` numbers for each vertex.
pub fn attribute(location: u32, number: Number, count: usize, bytes: &[u8]) -> Outcome<Attribute> {
    let format = match number {
        Number::Double => AttributeFormat::Doubles(count as u8),
        Number::Float => [Format::R32F, Format::Rg32F, Format::Rgb32F, Format::Rgba32F][count - 1].into(),
        Number::Int => [Format::R32I, Format::Rg32I, Format::Rgb32I, Format::Rgba32I][count - 1].into(),
        Number::Uint => [Format::R32Ui, Format::Rg32Ui, Format::Rgb32Ui, Format::Rgba32Ui][count - 1].into(),
    };
    let stride = (number.size() * count) as u32;
    Ok(Attribute { location, buffer: Buffer::from_bytes(bytes)?, offset: 0, stride, format, divisor: 0 })
}

/// An attribute that has one value for all vertices.
pub fn constant(location: u32, value: [f32; 4]) -> Outcome<Attribute> {
    Ok(Attribute { stride: 0, ..attribute(location, Number::Float, 4, value.map(f32::to_le_bytes).as_flattened())? })
}
