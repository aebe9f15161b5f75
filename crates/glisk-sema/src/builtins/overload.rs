//! A row of the table of built-in functions, which stands for a family of signatures.

use smallvec::SmallVec;

use crate::gate::Gate;
use crate::{ArraySize, Builtin, Dimension, Direction, Numeric, Opaque, Scalar, TextureType, Type, Types};

/// A family of signatures of one function.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    pub name: &'static str,
    pub meaning: Builtin,
    pub gate: Gate,
    pub domain: Domain,
    pub result: Slot,
    pub parameters: &'static [Slot],
}

/// Makes rows from lines of `gate, domain, result(parameters): "name" meaning, ...;`.
macro_rules! overloads {
    ($wrap:expr; $($gate:expr, $domain:expr, $result:ident $parameters:tt: $($name:literal $meaning:expr),+;)*) => {
        &[$($(Overload {
            name: $name,
            meaning: $wrap($meaning),
            gate: $gate,
            domain: $domain,
            result: $result,
            parameters: overloads!(@list $parameters),
        },)+)*]
    };
    (@list ($($parameter:expr),*)) => { &[$($parameter),*] };
}
pub(super) use overloads;

/// What the generic type of a row ranges over.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// There is one signature.
    Plain,
    /// Scalars and vectors of these.
    Gen(&'static [Scalar]),
    Scalars(&'static [Scalar]),
    Vectors(&'static [Scalar]),
    Vector3(&'static [Scalar]),
    Matrices(&'static [Scalar]),
    Squares(&'static [Scalar]),
    /// The samplers in a set of [`shape`] bits.
    Samplers(u32),
    /// Likewise, the textures that have no sampling state.
    Textures(u32),
    /// The subpass inputs: either the multisampled ones or the others.
    Subpasses(bool),
    /// Every image of these scalars: either the multisampled ones or the others.
    Images(&'static [Scalar], bool),
}

/// The bit that stands for a sampler's shape in a set.
pub const fn shape(dimension: Dimension, arrayed: bool, multisampled: bool, shadow: bool) -> u32 {
    let base = if multisampled { 6 } else { dimension as u32 };
    1 << (base * 4 + arrayed as u32 * 2 + shadow as u32)
}

/// In a set of shapes: integer samplers are left out.
pub const FLOAT_ONLY: u32 = 1 << 31;

/// A result or a parameter, in terms of the row's generic type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Is(Type),
    /// The generic type.
    T,
    /// Its scalar.
    S,
    /// Its shape, with another scalar.
    Of(Scalar),
    OutT,
    OutInt,
    /// `T`, in buffer or shared memory.
    Memory,
    /// `T`, which must be a fragment input.
    Interpolant,
    ConstInt,
    /// A constant of this type.
    Const(Type),
    /// `Filtered`, as an `out` parameter.
    OutFiltered,
    /// `Texel`, as an `out` parameter.
    OutTexel,
    /// Three positions, as an `out` parameter.
    OutCorners,
    Transposed,
    Column,
    Row,
    /// Position, layer and reference.
    Coordinate,
    /// Position and divisor, as the shortest vector or as a `vec4`.
    Projective,
    /// Position and layer.
    Place,
    /// A position within a layer, or a gradient.
    Position,
    /// A texel's position and layer.
    Address,
    /// A constant texel offset.
    Offset,
    /// Four constant texel offsets.
    Offsets,
    /// What `textureSize` gives.
    Extent,
    /// A vector of four, or a `float` from a shadow sampler.
    Filtered,
    Texel,
}

impl Slot {
    pub fn direction(self) -> Direction {
        match self {
            Self::OutT | Self::OutInt | Self::OutFiltered | Self::OutTexel | Self::OutCorners => Direction::Out,
            Self::Memory => Direction::InOut,
            _ => Direction::In,
        }
    }

    /// The type when the generic type is `generic`. `argument` is what the call has in this place.
    #[inline]
    pub fn resolve(self, generic: Type, argument: Type, types: &mut Types) -> Type {
        match (self, generic.numeric()) {
            (Self::Is(ty) | Self::Const(ty), _) => ty,
            (Self::OutCorners, _) => types.array(Type::vector(Scalar::Float, 3), ArraySize::Fixed(3)),
            (Self::T | Self::OutT | Self::Memory | Self::Interpolant, _) => generic,
            (Self::ConstInt, _) => Type::INT,
            (Self::Offsets, _) => types.array(Type::vector(Scalar::Int, 2), ArraySize::Fixed(4)),
            (Self::Of(scalar), Some(n)) => n.with_scalar(scalar),
            (Self::OutInt, Some(n)) => n.with_scalar(Scalar::Int),
            (Self::Transposed, Some(n)) => Type::matrix(n.scalar, n.rows, n.columns),
            (Self::Column, Some(n)) => Type::vector(n.scalar, n.rows),
            (Self::Row, Some(n)) => Type::vector(n.scalar, n.columns),
            (_, Some(n)) => Type::scalar(n.scalar),
            (_, None) => {
                generic.opaque().and_then(Opaque::texture).map_or(Type::ERROR, |t| self.of_texture(t, argument))
            }
        }
    }

    fn of_texture(self, texture: TextureType, argument: Type) -> Type {
        let (position, layer) = (texture.dimension.coordinates() as u8, u8::from(texture.arrayed));
        let cube = texture.dimension == Dimension::Cube;
        let floats = |size| Type::vector(Scalar::Float, size);
        let ints = |size| Type::vector(Scalar::Int, size);
        match self {
            Self::Coordinate if texture.shadow => floats((position + layer + 1).clamp(3, 4)),
            Self::Coordinate | Self::Place => floats(position + layer),
            Self::Projective if texture.shadow || argument.numeric().is_some_and(|n| n.rows == 4) => floats(4),
            Self::Projective => floats(position + 1),
            Self::Position => floats(position),
            // The third coordinate of a cube image counts faces and layers together.
            Self::Address => ints((position + layer).min(3)),
            Self::Offset => ints(position),
            Self::Extent => ints(position + layer - u8::from(cube)),
            Self::Filtered | Self::OutFiltered if texture.shadow => Type::FLOAT,
            Self::Filtered | Self::OutFiltered | Self::Texel | Self::OutTexel => Type::vector(texture.scalar, 4),
            _ => Type::scalar(texture.scalar),
        }
    }
}

impl Overload {
    /// The choices of generic type that arguments of these types could fit.
    #[inline]
    pub fn generics(&self, arguments: &[Type]) -> SmallVec<Type, 4> {
        let first = arguments.first().copied().unwrap_or(Type::VOID);
        let opaque = |fits: bool| if fits { [first].into() } else { SmallVec::new() };
        let (scalars, fits): (_, fn(u8, u8) -> bool) = match (self.domain, first.opaque()) {
            (Domain::Plain, _) => return [Type::VOID].into(),
            (Domain::Subpasses(multisampled), Some(Opaque::Subpass(t))) => {
                return opaque(t.multisampled == multisampled);
            }
            (Domain::Samplers(set), Some(Opaque::Sampler(t))) | (Domain::Textures(set), Some(Opaque::Texture(t))) => {
                let listed = set & shape(t.dimension, t.arrayed, t.multisampled, t.shadow) != 0;
                return opaque(listed && (t.scalar == Scalar::Float || set & FLOAT_ONLY == 0));
            }
            (Domain::Images(scalars, multisampled), Some(Opaque::Image(t))) => {
                return opaque(t.multisampled == multisampled && scalars.contains(&t.scalar));
            }
            (Domain::Samplers(_) | Domain::Textures(_) | Domain::Subpasses(_) | Domain::Images(..), _) => {
                return SmallVec::new();
            }
            (Domain::Gen(scalars), _) => (scalars, |columns, _| columns == 1),
            (Domain::Scalars(scalars), _) => (scalars, |_, rows| rows == 1),
            (Domain::Vectors(scalars), _) => (scalars, |columns, rows| columns == 1 && rows > 1),
            (Domain::Vector3(scalars), _) => (scalars, |columns, rows| columns == 1 && rows == 3),
            (Domain::Matrices(scalars), _) => (scalars, |columns, rows| columns > 1 && rows > 1),
            (Domain::Squares(scalars), _) => (scalars, |columns, rows| columns > 1 && columns == rows),
        };
        match self.generic_shape(arguments) {
            Some((columns, rows)) if fits(columns, rows) => {
                scalars.iter().map(|&scalar| Type::matrix(scalar, columns, rows)).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// The columns and rows of the first argument that has the generic shape.
    fn generic_shape(&self, arguments: &[Type]) -> Option<(u8, u8)> {
        let numeric = |index: usize| -> Option<Numeric> { arguments.get(index)?.numeric() };
        if self.parameters[0] == Slot::Column {
            return Some((numeric(1)?.rows, numeric(0)?.rows));
        }
        let shaped = numeric(self.parameters.iter().position(|slot| !matches!(slot, Slot::S))?)?;
        Some((shaped.columns, shaped.rows))
    }
}
