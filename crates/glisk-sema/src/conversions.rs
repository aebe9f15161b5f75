//! Implicit conversions, and the choice among overloads that need them (GLSL 4.60, 4.1.10 and 6.1).

use smallvec::SmallVec;

use crate::gate::Dialect;
use crate::{Direction, FunctionId, Module, Scalar, Storage, Type, features};

/// The parameters of a signature.
pub(crate) type Parameters = SmallVec<(Type, Direction), 4>;

impl Module {
    pub(crate) fn parameters(&self, function: FunctionId) -> Parameters {
        let parameters = self[function].parameters.iter().map(|&parameter| &self[parameter]);
        let direction = |storage| if let Storage::Parameter(direction) = storage { direction } else { Direction::In };
        parameters.map(|parameter| (parameter.ty, direction(parameter.storage))).collect()
    }
}

impl Dialect {
    /// Whether `from` turns into `to` by itself.
    pub fn widens(&self, from: Scalar, to: Scalar) -> bool {
        match (from, to) {
            (Scalar::Int | Scalar::Uint, Scalar::Float) => self.has(&features::IMPLICIT_CONVERSIONS),
            (Scalar::Int, Scalar::Uint) => self.has(&features::INT_TO_UINT),
            (Scalar::Int | Scalar::Uint | Scalar::Float, Scalar::Double) => self.has(&features::DOUBLES),
            (Scalar::Bool, _) | (_, Scalar::Bool) => false,
            _ => {
                let (holds, sized) = (to.is_integer() || to.bytes() >= from.bytes(), from.is_sized() || to.is_sized());
                sized && holds && rank(from) < rank(to) && self.has(&features::SIZED)
            }
        }
    }

    /// Whether a value of type `from` can stand where `to` is needed.
    #[inline]
    pub fn converts(&self, from: Type, to: Type) -> bool {
        let shapes = from.numeric().zip(to.numeric());
        from == to || shapes.is_some_and(|(a, b)| a.with_scalar(b.scalar) == to && self.widens(a.scalar, b.scalar))
    }

    /// Whether arguments of these types fit, after any conversions.
    pub fn accepts(&self, parameters: &[(Type, Direction)], arguments: &[Type]) -> bool {
        parameters.len() == arguments.len()
            && parameters.iter().zip(arguments).all(|(&(parameter, direction), &argument)| match direction {
                _ if parameter == Type::ERROR => true,
                Direction::In => self.converts(argument, parameter),
                Direction::Out => self.converts(parameter, argument),
                Direction::InOut => argument == parameter,
            })
    }
}

/// The order in which scalars widen (GL_EXT_shader_explicit_arithmetic_types, Implicit Conversions).
fn rank(scalar: Scalar) -> (bool, u32, bool) {
    (scalar.is_float(), scalar.bytes(), !scalar.is_signed())
}

/// The one among `candidates` that is better than every other. Unless they are `ranked`, that is an only one.
pub(crate) fn best<T: Copy>(candidates: &[(T, Parameters)], arguments: &[Type], ranked: bool) -> Option<T> {
    let beats = |a: &(T, Parameters), b: &(T, Parameters)| ranked && is_better(&a.1, &b.1, arguments);
    let leader = candidates.iter().reduce(|leader, other| if beats(other, leader) { other } else { leader })?;
    candidates.iter().all(|other| std::ptr::eq(leader, other) || beats(leader, other)).then_some(leader.0)
}

/// Whether `a` fits some argument better than `b` does, and none worse.
fn is_better(a: &[(Type, Direction)], b: &[(Type, Direction)], arguments: &[Type]) -> bool {
    let conversion = |(parameter, direction): (Type, Direction), argument: Type| {
        let (from, to) = if direction == Direction::Out { (parameter, argument) } else { (argument, parameter) };
        from.numeric().zip(to.numeric()).filter(|_| from != to).map(|(from, to)| (from.scalar, to.scalar))
    };
    let beats = |first, second| match (first, second) {
        (_, None) | (Some(_), Some((Scalar::Float, Scalar::Double))) => false,
        (None | Some((Scalar::Float, Scalar::Double)), _) => true,
        (Some((from, to)), Some((_, other))) if [from, to, other].into_iter().any(Scalar::is_sized) => {
            rank(to) < rank(other)
        }
        (Some((_, to)), Some((_, other))) => to == Scalar::Float && other == Scalar::Double,
    };
    let mut pairs = (0..arguments.len()).map(|at| (conversion(a[at], arguments[at]), conversion(b[at], arguments[at])));
    pairs.clone().any(|(a, b)| beats(a, b)) && !pairs.any(|(a, b)| beats(b, a))
}
