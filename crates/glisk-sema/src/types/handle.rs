//! The 32-bit handle of a type.

use super::{Dimension, Numeric, Opaque, Scalar, TextureType};

/// A type. Numeric and opaque types are spelled out in the handle; the others are entries of a
/// [`Types`](super::Types).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// A handle, unpacked.
#[derive(Clone, Copy, Debug)]
pub(super) enum Repr {
    Void,
    Error,
    Numeric(Numeric),
    Opaque(Opaque),
    Entry(u32),
}

// The lowest three bits of a handle. Those of a numeric or a texture type are followed by three bytes.
const NUMERIC: u8 = 0;
const SAMPLER: u8 = 1;
const IMAGE: u8 = 2;
const COUNTER: u8 = 3;
const VOID: u8 = 4;
const ERROR: u8 = 5;
const ENTRY: u8 = 6;
// The other opaque types end in 7.
const TEXTURE: u8 = 7;
const SUBPASS: u8 = 15;
const SAMPLER_STATE: u8 = 23;
const SHADOW_STATE: u8 = 31;
const ACCELERATION: u8 = 39;
const RAY_QUERY: u8 = 47;

/// In the order of their declaration, padded so that any four bits index it.
const SCALARS: [Scalar; 16] = {
    use Scalar::*;
    [Bool, Int, Uint, Float, Double, Int8, Uint8, Int16, Uint16, Int64, Uint64, Float16, Bool, Bool, Bool, Bool]
};
const DIMENSIONS: [Dimension; 6] =
    [Dimension::D1, Dimension::D2, Dimension::D3, Dimension::Cube, Dimension::Rect, Dimension::Buffer];

#[expect(missing_docs, reason = "the names are GLSL's")]
impl Type {
    pub const VOID: Self = Self(VOID as u32);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::Uint);
    pub const FLOAT: Self = Self::scalar(Scalar::Float);
    pub const DOUBLE: Self = Self::scalar(Scalar::Double);
}

impl Type {
    /// The type of something whose fault has been reported. It never occurs in a linked program.
    pub const ERROR: Self = Self(ERROR as u32);

    /// A scalar.
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::matrix(scalar, 1, 1)
    }

    /// A vector, or a scalar if `size` is 1.
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::matrix(scalar, 1, size)
    }

    /// A matrix, or a vector if `columns` is 1.
    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        Self(u32::from_le_bytes([NUMERIC, scalar as u8, columns, rows]))
    }

    /// An opaque type.
    pub const fn from_opaque(opaque: Opaque) -> Self {
        let (tag, texture) = match opaque {
            Opaque::Sampler(texture) => (SAMPLER, texture),
            Opaque::Image(texture) => (IMAGE, texture),
            Opaque::AtomicCounter => return Self(COUNTER as u32),
            Opaque::Texture(texture) => (TEXTURE, texture),
            Opaque::Subpass(texture) => (SUBPASS, texture),
            Opaque::SamplerState { shadow } => return Self(if shadow { SHADOW_STATE } else { SAMPLER_STATE } as u32),
            Opaque::AccelerationStructure => return Self(ACCELERATION as u32),
            Opaque::RayQuery => return Self(RAY_QUERY as u32),
        };
        let flags = texture.arrayed as u8 | (texture.multisampled as u8) << 1 | (texture.shadow as u8) << 2;
        Self(u32::from_le_bytes([tag, texture.scalar as u8, texture.dimension as u8, flags]))
    }

    pub(super) const fn entry(index: u32) -> Self {
        Self(index << 3 | ENTRY as u32)
    }

    /// The shape of a scalar, vector or matrix.
    #[inline]
    pub const fn numeric(self) -> Option<Numeric> {
        let [tag, scalar, columns, rows] = self.0.to_le_bytes();
        if tag == NUMERIC { Some(Numeric { scalar: SCALARS[scalar as usize % 16], columns, rows }) } else { None }
    }

    /// What an opaque type is.
    #[inline]
    pub const fn opaque(self) -> Option<Opaque> {
        let [tag, scalar, dimension, flags] = self.0.to_le_bytes();
        match tag {
            SAMPLER | IMAGE | TEXTURE | SUBPASS => {}
            COUNTER => return Some(Opaque::AtomicCounter),
            SAMPLER_STATE | SHADOW_STATE => return Some(Opaque::SamplerState { shadow: tag == SHADOW_STATE }),
            ACCELERATION => return Some(Opaque::AccelerationStructure),
            RAY_QUERY => return Some(Opaque::RayQuery),
            _ => return None,
        }
        let (scalar, dimension) = (SCALARS[scalar as usize], DIMENSIONS[dimension as usize]);
        let texture = TextureType {
            scalar,
            dimension,
            arrayed: flags & 1 != 0,
            multisampled: flags & 2 != 0,
            shadow: flags & 4 != 0,
        };
        Some(match tag {
            SAMPLER => Opaque::Sampler(texture),
            IMAGE => Opaque::Image(texture),
            TEXTURE => Opaque::Texture(texture),
            _ => Opaque::Subpass(texture),
        })
    }

    #[inline(always)]
    pub(super) fn unpack(self) -> Repr {
        match self {
            _ if let Some(numeric) = self.numeric() => Repr::Numeric(numeric),
            _ if self.0 % 8 == ENTRY as u32 => Repr::Entry(self.0 >> 3),
            _ if let Some(opaque) = self.opaque() => Repr::Opaque(opaque),
            Self::VOID => Repr::Void,
            _ => Repr::Error,
        }
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.unpack().fmt(f)
    }
}
