//! Declarations and values, as GLSL would write them.

use glisk_sema::{Constant, Direction, Function, Module, Scalar, Storage, Type, TypeKind, Types, Variable};

/// Longer values are cut short.
const MOST_PARTS: usize = 16;

/// `vec3 name[4]`
pub fn typed(types: &Types, ty: Type, name: &str) -> String {
    let text = types.display(ty).to_string();
    let (base, dimensions) = text.split_at(text.find('[').unwrap_or(text.len()));
    format!("{base} {name}{dimensions}").trim_end().into()
}

pub fn variable(module: &Module, variable: &Variable) -> String {
    let layout = variable.qualifiers.layout;
    let items = [("location", layout.location), ("binding", layout.binding)];
    let items: Vec<_> = items.into_iter().filter_map(|(name, value)| Some(format!("{name} = {}", value?))).collect();
    let mut text = if items.is_empty() { String::new() } else { format!("layout({}) ", items.join(", ")) };
    text += if variable.qualifiers.constant { "const " } else { "" };
    text += match variable.storage {
        Storage::Input => "in ",
        Storage::Output | Storage::Parameter(Direction::Out) => "out ",
        Storage::Parameter(Direction::InOut) => "inout ",
        Storage::Uniform => "uniform ",
        Storage::Buffer => "buffer ",
        Storage::Shared => "shared ",
        _ => "",
    };
    text.extend(variable.qualifiers.precision.map(|precision| format!("{precision} ")));
    text += &typed(&module.types, variable.ty, &variable.name);
    if !variable.value.is_empty() {
        text += &format!(" = {}", value(&module.types, variable.ty, &module[variable.value]));
    }
    text
}

pub fn parameters(module: &Module, function: &Function) -> Vec<String> {
    function.parameters.iter().map(|&parameter| variable(module, &module[parameter])).collect()
}

pub fn function(module: &Module, function: &Function) -> String {
    format!("{} {}({})", module.types.display(function.result), function.name, parameters(module, function).join(", "))
}

/// A struct or a block with its members, or any other type's name.
pub fn definition(types: &Types, ty: Type) -> String {
    let Some(definition) = types.as_struct(ty) else { return types.display(ty).to_string() };
    let members = definition.members.iter().map(|member| format!("    {};\n", typed(types, member.ty, &member.name)));
    let keyword = if definition.is_block { "" } else { "struct " };
    format!("{keyword}{} {{\n{}}}", definition.name, members.collect::<String>())
}

/// A constant, from its flat scalars.
pub fn value(types: &Types, ty: Type, mut scalars: &[Constant]) -> String {
    let parts: Vec<Type> = match types.kind(ty) {
        TypeKind::Numeric(numeric) if numeric.is_scalar() => {
            return scalars.first().map(|&only| scalar(numeric.scalar, only)).unwrap_or_default();
        }
        TypeKind::Struct(definition) => definition.members.iter().map(|member| member.ty).collect(),
        _ if let Some((part, Some(count))) = types.indexed(ty) => vec![part; (count as usize).min(MOST_PARTS + 1)],
        _ => Vec::new(),
    };
    let mut texts = Vec::new();
    for &part in parts.iter().take(MOST_PARTS) {
        let own = scalars.split_off(..types.scalar_count(part) as usize).unwrap_or_default();
        texts.push(value(types, part, own));
    }
    texts.extend((parts.len() > MOST_PARTS).then(|| "…".into()));
    format!("{}({})", types.display(ty), texts.join(", "))
}

fn scalar(scalar: Scalar, constant: Constant) -> String {
    match scalar {
        Scalar::Bool => (constant.bits != 0).to_string(),
        Scalar::Double => format!("{:?}lf", constant.number()),
        Scalar::Float | Scalar::Float16 => format!("{:?}", constant.number() as f32),
        Scalar::Int64 => format!("{}l", constant.bits as i64),
        Scalar::Uint64 => format!("{}ul", constant.bits),
        Scalar::Uint => format!("{}u", constant.number()),
        _ => constant.number().to_string(),
    }
}
