//! How GLSL spells types.

use std::fmt::{self, Display};

use super::{ArraySize, Dimension, Numeric, Opaque, Scalar, Type, TypeKind, Types};

impl Types {
    /// `ty` as GLSL spells it, such as `vec3[4]`.
    pub fn display(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| {
            match self.kind(self.innermost(ty)) {
                TypeKind::Void => f.write_str("void"),
                TypeKind::Error | TypeKind::Array { .. } => f.write_str("?"),
                TypeKind::Numeric(numeric) => numeric.fmt(f),
                TypeKind::Opaque(opaque) => opaque.fmt(f),
                TypeKind::Struct(definition) if definition.name.is_empty() => f.write_str("struct {...}"),
                TypeKind::Struct(definition) => f.write_str(&definition.name),
                TypeKind::Reference(reference) => f.write_str(&reference.name),
                TypeKind::Subroutine(name) => f.write_str(name),
            }?;
            let mut rest = ty;
            while let Some((element, size)) = self.as_array(rest) {
                match size {
                    ArraySize::Fixed(count) => write!(f, "[{count}]"),
                    _ => f.write_str("[]"),
                }?;
                rest = element;
            }
            Ok(())
        })
    }
}

/// A scalar's name, and the prefix of its vectors, matrices and samplers.
fn spelling(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::Int8 => ("int8_t", "i8"),
        Scalar::Uint8 => ("uint8_t", "u8"),
        Scalar::Int16 => ("int16_t", "i16"),
        Scalar::Uint16 => ("uint16_t", "u16"),
        Scalar::Int => ("int", "i"),
        Scalar::Uint => ("uint", "u"),
        Scalar::Int64 => ("int64_t", "i64"),
        Scalar::Uint64 => ("uint64_t", "u64"),
        Scalar::Float16 => ("float16_t", "f16"),
        Scalar::Float => ("float", ""),
        Scalar::Double => ("double", "d"),
    }
}

impl Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (scalar, prefix) = spelling(self.scalar);
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(scalar),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "{prefix}mat{rows}"),
            (columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}

impl Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (family, texture) = match self {
            Self::Sampler(texture) => ("sampler", texture),
            Self::Image(texture) => ("image", texture),
            Self::AtomicCounter => return f.write_str("atomic_uint"),
            Self::Texture(texture) => ("texture", texture),
            Self::SamplerState { shadow } => return f.write_str(if *shadow { "samplerShadow" } else { "sampler" }),
            Self::Subpass(input) => {
                return write!(
                    f,
                    "{}subpassInput{}",
                    spelling(input.scalar).1,
                    if input.multisampled { "MS" } else { "" }
                );
            }
            Self::AccelerationStructure => return f.write_str("accelerationStructureEXT"),
            Self::RayQuery => return f.write_str("rayQueryEXT"),
        };
        let dimension = match texture.dimension {
            Dimension::D1 => "1D",
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            Dimension::Cube => "Cube",
            Dimension::Rect => "2DRect",
            Dimension::Buffer => "Buffer",
        };
        write!(f, "{}{family}{dimension}", spelling(texture.scalar).1)?;
        [(texture.multisampled, "MS"), (texture.arrayed, "Array"), (texture.shadow, "Shadow")]
            .into_iter()
            .try_for_each(|(present, word)| if present { f.write_str(word) } else { Ok(()) })
    }
}
