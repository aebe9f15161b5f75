//! Numbers in files: NumPy's `.npy`, and JSON.

use std::io::Write;
use std::path::Path;

use glisk::sema::Scalar;
use glisk::{Error, Result};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use serde_json::Value;

use super::inputs::read_text;
use super::output::Failure;

/// An array of any shape, order and plain numeric type.
pub struct Npy {
    /// The file, with its numbers made little-endian.
    bytes: Vec<u8>,
    start: usize,
    count: usize,
    width: usize,
    decode: fn(u64) -> f64,
    /// If it is in Fortran order, the size and the stride of each axis, the last first.
    axes: Vec<(usize, usize)>,
}

impl Npy {
    pub fn parse(mut bytes: Vec<u8>) -> Result<Npy, Failure> {
        const CUT_SHORT: &str = "the file is shorter than its header says";
        let mut rest = &bytes[..];
        let header = NpyHeader::from_reader(&mut rest).map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Failure::from(CUT_SHORT),
            _ => error.into(),
        })?;
        let DType::Plain(ty) = header.dtype() else { return Err("the array must hold plain numbers".into()) };
        let (start, width) = (bytes.len() - rest.len(), ty.size_field() as usize);
        let decode = decoder(ty.type_char(), width)
            .ok_or_else(|| format!("its type is {ty}; use a float of up to 64 bits, an integer type or bool"))?;
        let count = header.shape().iter().fold(1, |count: usize, &size| count.saturating_mul(size as usize));
        let data = bytes[start..].get_mut(..count.saturating_mul(width)).ok_or(CUT_SHORT)?;
        if ty.endianness() == Endianness::Big {
            data.chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
        let axes = header.shape().iter().zip(header.strides()).map(|(&size, &stride)| (size as usize, stride as usize));
        let axes = axes.rev().filter(|_| header.order() == Order::Fortran).collect();
        Ok(Npy { bytes, start, count, width, decode, axes })
    }

    /// The numbers, with the last index changing fastest.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count).map(|index| {
            let step = |(rest, at), &(size, stride): &(usize, usize)| (rest / size, at + rest % size * stride);
            let at = if self.axes.is_empty() { index } else { self.axes.iter().fold((index, 0), step).1 };
            (self.decode)(little_endian(&self.bytes[self.start + at * self.width..][..self.width]))
        })
    }
}

fn decoder(kind: TypeChar, width: usize) -> Option<fn(u64) -> f64> {
    Some(match (kind, width) {
        (TypeChar::Float, 2) => |bits| half::f16::from_bits(bits as u16).into(),
        (TypeChar::Float, 4) => |bits| f32::from_bits(bits as u32).into(),
        (TypeChar::Float, 8) => f64::from_bits,
        (TypeChar::Int, 1) => |bits| (bits as i8).into(),
        (TypeChar::Int, 2) => |bits| (bits as i16).into(),
        (TypeChar::Int, 4) => |bits| (bits as i32).into(),
        (TypeChar::Int, 8) => |bits| bits as i64 as f64,
        (TypeChar::Uint | TypeChar::Bool, 1..=8) => |bits| bits as f64,
        _ => return None,
    })
}

/// The number in up to eight bytes.
pub fn little_endian(bytes: &[u8]) -> u64 {
    match bytes.as_array() {
        Some(&word) => u32::from_le_bytes(word).into(),
        None => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

/// Starts a file of version 1.0 for these scalars. Gives the type and the width that they must then have.
pub fn write_npy_header(file: &mut impl Write, scalar: Scalar, shape: &[u64]) -> Result<(Scalar, usize), Failure> {
    let (name, scalar, width) = match scalar {
        Scalar::Float => ("<f4", scalar, 4),
        Scalar::Int => ("<i4", scalar, 4),
        Scalar::Uint => ("<u4", scalar, 4),
        Scalar::Bool => ("|b1", scalar, 1),
        _ => ("<f8", Scalar::Double, 8),
    };
    let sizes = String::from_iter(shape.iter().map(|size| format!("{size},")));
    let fields = format!("{{'descr': '{name}', 'fortran_order': False, 'shape': ({sizes})}}");
    // The data starts at a multiple of 64, after ten bytes, the fields, spaces and a line feed.
    let padded = (fields.len() + 11).next_multiple_of(64) - 11;
    file.write_all(b"\x93NUMPY\x01\x00")?;
    file.write_all(&u16::try_from(padded + 1)?.to_le_bytes())?;
    writeln!(file, "{fields:padded$}")?;
    Ok((scalar, width))
}

pub fn read_json(path: &Path) -> Result<Value> {
    let text = read_text(path)?;
    // Python writes these bare, although JSON has no such numbers.
    let has_bare_word =
        || ["NaN", "Infinity"].iter().any(|word| text.split('"').step_by(2).any(|it| it.contains(word)));
    serde_json::from_str(&text).map_err(|error| match has_bare_word() {
        true => Error::file(path, format!("{error}; NaN and Infinity need quotes around them")),
        false => Error::file(path, error),
    })
}

/// JSON has no NaN or infinity, so those are strings.
pub fn to_json(scalar: Scalar, value: f64) -> Value {
    match scalar {
        Scalar::Bool => (value != 0.0).into(),
        _ if scalar.is_integer() => (value as i64).into(),
        _ if !value.is_finite() => value.to_string().into(),
        // The shortest decimal that gives the same float, rather than all the digits of a double.
        Scalar::Float => (value as f32).to_string().parse().unwrap_or(value).into(),
        _ => value.into(),
    }
}

pub fn from_json(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_bool().map(f64::from)).or_else(|| value.as_str()?.parse().ok())
}
