//! The scalar types.

use glisk_ops::Kind;

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Double,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int64,
    Uint64,
    Float16,
}

impl Scalar {
    /// What it computes in. A narrow type computes in 32 bits.
    pub const fn kind(self) -> Kind {
        match self {
            Self::Bool => Kind::Bool,
            Self::Int | Self::Int8 | Self::Int16 => Kind::Int,
            Self::Uint | Self::Uint8 | Self::Uint16 => Kind::Uint,
            Self::Float | Self::Float16 => Kind::Float,
            Self::Double => Kind::Double,
            Self::Int64 => Kind::Int64,
            Self::Uint64 => Kind::Uint64,
        }
    }

    /// The room that it takes in a buffer.
    pub const fn bytes(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Bool | Self::Int | Self::Uint | Self::Float => 4,
            Self::Double | Self::Int64 | Self::Uint64 => 8,
        }
    }

    /// Whether it is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float | Self::Double)
    }

    /// Whether it is a signed or an unsigned integer.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }
}
