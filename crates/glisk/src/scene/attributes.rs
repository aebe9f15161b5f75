//! What a pass gives each input of its vertex shader.

use glisk_engine::{Attribute, AttributeFormat, Buffer, Format};
use glisk_sema::{Port, Types};

use super::{Mesh, Pass, Role};
use crate::{Error, Resource, Result};

/// The attributes for a complete mesh.
pub(super) fn of(pass: &Pass, mesh: &Mesh) -> Result<Vec<Attribute>> {
    let (interface, mut attributes) = (pass.program.interface(), Vec::new());
    let role = |port: &Port| pass.role(&port.name, true).filter(|role| role.is_attribute());
    let has_position = interface.attributes.iter().any(|port| role(port) == Some(Role::Position));
    for port in &interface.attributes {
        if let Some(values) = pass.constants.get(&port.name) {
            attributes.extend(constant(port, &interface.types, values)?);
        } else if let Some(role) = role(port).or((port.location == 0 && !has_position).then_some(Role::Position)) {
            attributes.push(from_mesh(port, mesh, role)?);
        } else if interface.stages[0].module[port.variable].is_used() {
            let all = interface.attributes.iter().map(|port| port.name.clone()).collect();
            return Err(Error::Unbound { kind: Resource::Attribute, name: port.name.clone(), all });
        }
    }
    Ok(attributes)
}

fn from_mesh(port: &Port, mesh: &Mesh, role: Role) -> Result<Attribute> {
    let (values, width) = mesh.attribute(role);
    let buffer = Buffer::from_bytes(&values.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>())?;
    Ok(Attribute::new(port.location, &buffer, [Format::Rg32F, Format::Rgb32F, Format::Rgba32F][width - 2]))
}

/// One attribute for each column or element. Doubles hold the values of every type exactly.
fn constant(port: &Port, types: &Types, values: &[f64]) -> Result<Vec<Attribute>> {
    let (name, count) = (&port.name, types.scalar_count(port.ty) as usize);
    if values.len() != count {
        let (ty, given) = (types.display(port.ty), values.len());
        return Err(Error::Invalid(format!("`{name}` is a `{ty}`, which takes {count} values, not {given}")));
    }
    let rows = types.innermost(port.ty).numeric().map_or(1, |shape| shape.rows);
    let column = |(values, location): (&[f64], u32)| {
        let buffer = Buffer::from_bytes(&Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())))?;
        Ok(Attribute { location, buffer, offset: 0, stride: 0, format: AttributeFormat::Doubles(rows), divisor: 0 })
    };
    values.chunks(rows.into()).zip(port.location..).map(column).collect()
}
