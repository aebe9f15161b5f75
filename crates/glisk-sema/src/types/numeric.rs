//! Scalars, vectors and matrices.

use glisk_ops::{Kind, Tensor};

use super::Type;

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

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Int8 | Self::Int16 | Self::Int | Self::Int64)
    }

    /// Whether it is one of the 8-, 16- and 64-bit types that only extensions have.
    pub const fn is_sized(self) -> bool {
        self as u8 >= Self::Int8 as u8
    }

    /// Whether it is a signed or an unsigned integer.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }
}

/// A scalar (1 by 1), a vector (1 column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    /// What each component is.
    pub scalar: Scalar,
    /// More than 1 only for a matrix.
    pub columns: u8,
    /// The size of the vector, or of each column.
    pub rows: u8,
}

impl Numeric {
    /// How many components there are.
    pub const fn count(self) -> usize {
        (self.columns * self.rows) as usize
    }

    /// Whether there is just one component.
    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// Whether there are several columns.
    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// The value that a constructor of this type makes from numeric arguments which the checker has accepted.
    pub fn construct<'a>(self, args: &[Tensor<'a>]) -> Tensor<'a> {
        let (columns, rows, kind) = (self.columns.into(), self.rows.into(), self.scalar.kind());
        match args {
            [only] if self.is_matrix() && (only.len() == 1 || only.columns() > 1) => {
                let first = only[0].to(kind);
                Tensor::from_fn(columns, rows, |column, row| match only.len() {
                    1 if column == row => first,
                    2.. if column < only.columns() && row < only.rows() => only.at(column, row).to(kind),
                    _ => first.like(i32::from(column == row)),
                })
            }
            [only] if only.len() == 1 => Tensor::vector(std::iter::repeat_n(only[0].to(kind), rows)),
            _ => Tensor::matrix(
                columns,
                args.iter().flat_map(|arg| arg.iter()).take(self.count()).map(|part| part.to(kind)),
            ),
        }
    }

    /// The type of this shape with components of another kind.
    pub const fn with_scalar(self, scalar: Scalar) -> Type {
        Type::matrix(scalar, self.columns, self.rows)
    }
}
