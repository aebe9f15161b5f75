//! Values of any type.

use glisk_ops::Kind;
use glisk_sema::{Constant, Type, TypeKind, Types};
use std::fmt;
use std::sync::Arc;

/// A value. It displays as a GLSL constructor would make it.
#[derive(Clone)]
pub struct Value {
    types: Arc<Types>,
    ty: Type,
    scalars: Vec<Constant>,
}

impl Value {
    pub(super) fn new(types: Arc<Types>, ty: Type, scalars: Vec<Constant>) -> Self {
        Value { types, ty, scalars }
    }

    /// Its type as GLSL spells it.
    pub fn type_name(&self) -> String {
        self.types.display(self.ty).to_string()
    }

    /// Its flat scalars. Of a very large value, only the first are there.
    pub fn scalars(&self) -> &[Constant] {
        &self.scalars
    }

    /// Its members, elements, columns or components, each with its name. A scalar has none.
    pub fn parts(&self) -> Vec<(String, Value)> {
        let is_vector = self.ty.numeric().is_some_and(|numeric| !numeric.is_matrix());
        let name = |index: usize| if is_vector { "xyzw"[index..=index].into() } else { format!("[{index}]") };
        let parts: Vec<(String, Type)> = match (self.types.as_struct(self.ty), self.types.indexed(self.ty)) {
            (Some(definition), _) => definition.members.iter().map(|it| (it.name.clone(), it.ty)).collect(),
            (_, Some((part, Some(count)))) => {
                (0..self.scalars.len().min(count as usize)).map(|index| (name(index), part)).collect()
            }
            _ => Vec::new(),
        };
        let mut rest = &self.scalars[..];
        let take = |(name, ty)| {
            let own = rest.split_off(..self.types.scalar_count(ty) as usize)?;
            Some((name, Value::new(self.types.clone(), ty, own.into())))
        };
        parts.into_iter().map_while(take).collect()
    }

    /// Whether both have the same scalars. A NaN is the same as any other.
    pub fn is_same_as(&self, other: &Value) -> bool {
        let is_same =
            |(a, b): (&Constant, &Constant)| a.number() == b.number() || (a.number().is_nan() && b.number().is_nan());
        self.scalars.len() == other.scalars.len() && self.scalars.iter().zip(&other.scalars).all(is_same)
    }

    fn write(&self, f: &mut fmt::Formatter, ty: Type, rest: &mut &[Constant]) -> fmt::Result {
        let parts: Vec<Type> = match (self.types.kind(ty), self.types.indexed(ty)) {
            (TypeKind::Struct(definition), _) => definition.members.iter().map(|member| member.ty).collect(),
            (_, Some((element, count))) => vec![element; (count.unwrap_or(0) as usize).min(rest.len() + 1)],
            _ => return rest.split_off_first().map_or(Ok(()), |&scalar| write_scalar(f, scalar)),
        };
        write!(f, "{}(", self.types.display(ty))?;
        for (i, &part) in parts.iter().enumerate() {
            f.write_str(if i == 0 { "" } else { ", " })?;
            if rest.is_empty() {
                return f.write_str("...)");
            }
            self.write(f, part, rest)?;
        }
        f.write_str(")")
    }
}

fn write_scalar(f: &mut fmt::Formatter, scalar: Constant) -> fmt::Result {
    match scalar.kind {
        Kind::Bool => write!(f, "{}", scalar.bits != 0),
        Kind::Float => write!(f, "{:?}", scalar.number() as f32),
        Kind::Double => write!(f, "{:?}", scalar.number()),
        Kind::Uint => write!(f, "{}u", scalar.bits),
        _ => write!(f, "{}", scalar.number()),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, self.ty, &mut &self.scalars[..])
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
