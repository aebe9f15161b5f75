//! Numbers in files: NumPy's `.npy`, and JSON.

use std::io::Write;
use std::path::Path;

use glisk::sema::Scalar;
use glisk::{Error, Result};
use npyz::{DType, NpyFile, TypeChar, WriterBuilder};
use serde_json::Value;

use super::inputs::read_text;
use super::output::{Failure, write_file};

/// The numbers of an array of any shape and any plain type, with the last index changing fastest.
pub fn read_npy(path: &Path) -> Result<Vec<f64>> {
    let read = || -> Result<Vec<f64>, Failure> {
        let bytes = std::fs::read(path)?;
        let file = NpyFile::new(&bytes[..])?;
        let DType::Plain(ty) = file.dtype() else { return Err("the array must hold plain numbers".into()) };
        if file.order() == npyz::Order::Fortran && file.shape().len() > 1 {
            return Err("the array is in Fortran order; save numpy.ascontiguousarray of it".into());
        }
        if file.len() > bytes.len() as u64 {
            return Err("the file is shorter than its header says".into());
        }
        macro_rules! numbers {
            ($type:ty) => {
                file.data::<$type>()?.map(|value| value.map(|value| value as f64)).collect::<Result<_, _>>()?
            };
        }
        Ok(match (ty.type_char(), ty.size_field()) {
            (TypeChar::Float, 4) => numbers!(f32),
            (TypeChar::Float, 8) => file.into_vec()?,
            (TypeChar::Int, 1) => numbers!(i8),
            (TypeChar::Int, 2) => numbers!(i16),
            (TypeChar::Int, 4) => numbers!(i32),
            (TypeChar::Int, 8) => numbers!(i64),
            (TypeChar::Uint, 1) => numbers!(u8),
            (TypeChar::Uint, 2) => numbers!(u16),
            (TypeChar::Uint, 4) => numbers!(u32),
            (TypeChar::Uint, 8) => numbers!(u64),
            (TypeChar::Bool, _) => file.into_vec::<bool>()?.into_iter().map(f64::from).collect(),
            _ => return Err(format!("its type is {ty}; use float32, float64, an integer type or bool").into()),
        })
    };
    read().map_err(|error| Error::file(path, error))
}

pub fn write_npy(path: &Path, scalar: Scalar, shape: &[u64], values: &[f64]) -> Result<()> {
    fn write<T: npyz::AutoSerialize>(
        file: impl Write,
        shape: &[u64],
        values: impl Iterator<Item = T>,
    ) -> Result<(), Failure> {
        let mut writer = npyz::WriteOptions::new().default_dtype().shape(shape).writer(file).begin_nd()?;
        writer.extend(values)?;
        Ok(writer.finish()?)
    }
    let values = values.iter().copied();
    write_file(path, |file| match scalar {
        Scalar::Float => write(file, shape, values.map(|value| value as f32)),
        Scalar::Int => write(file, shape, values.map(|value| value as i32)),
        Scalar::Uint => write(file, shape, values.map(|value| value as u32)),
        Scalar::Bool => write(file, shape, values.map(|value| value != 0.0)),
        _ => write(file, shape, values),
    })
}

pub fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_str(&read_text(path)?).map_err(|error| Error::file(path, error))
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
