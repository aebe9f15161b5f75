//! The tables of built-ins as text, for editors.

use crate::builtins::constants::CONSTANTS;
use crate::builtins::overload::{Domain, Overload, Slot};
use crate::builtins::type_names::type_name;
use crate::builtins::variables::{PER_VERTEX, UNIFORMS, UniformType, VARIABLES};
use crate::builtins::{FUNCTIONS, functions_named};
use crate::gate::Gate;
use crate::{ArraySize, Builtin, Direction, Id, Reference, Scalar, Shader, Storage, Type, Types};

/// A built-in name.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The name.
    pub name: String,
    /// What it names.
    pub kind: EntryKind,
    /// For a variable or a constant, its declaration.
    pub declaration: String,
    /// Whether the shader's version, extensions and stage have it.
    pub available: bool,
    /// The versions, extensions and stages that do.
    pub requires: String,
}

/// What a built-in name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum EntryKind {
    Function,
    Variable,
    Constant,
    Type,
}

/// One signature of a built-in function, with generic types as the specification writes them.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The type of the result.
    pub result: String,
    /// Each parameter's direction and type, and in a texture lookup its role.
    pub parameters: Vec<(String, Option<&'static str>)>,
    /// Whether the shader's version, extensions and stage have it.
    pub available: bool,
    /// The versions, extensions and stages that do.
    pub requires: String,
}

impl Shader {
    /// Every built-in of every version. A name comes once for each row that has it.
    pub fn catalog(&self) -> Vec<Entry> {
        let types = Types::default();
        let mut all = Vec::new();
        let mut add = |name: String, kind, declaration, gate: &Gate| {
            all.push(Entry { name, kind, declaration, available: self.dialect.has(gate), requires: gate.to_string() });
        };
        // The rows that only describe a construct have no name that a shader could write.
        let named = FUNCTIONS.iter().filter(|row| !row.name.contains(' '));
        named.for_each(|row| add(row.name.into(), EntryKind::Function, String::new(), &row.gate));
        for row in PER_VERTEX.iter().chain(VARIABLES) {
            let storage = if row.storage == Storage::Output { "out" } else { "in" };
            let size = match row.size {
                Some(ArraySize::Fixed(count)) => format!("[{count}]"),
                other => other.map_or("", |_| "[]").into(),
            };
            let declaration = format!("{storage} {} gl_{}{size}", types.display(row.element), row.name);
            add(format!("gl_{}", row.name), EntryKind::Variable, declaration, &row.gate);
        }
        for (row, name) in UNIFORMS.iter().flat_map(|row| row.names.split_whitespace().map(move |name| (row, name))) {
            let ty = match row.element {
                UniformType::Is(ty) => types.display(ty).to_string(),
                UniformType::Struct(name, _) => name.into(),
            };
            let size = row.size.map(|count| format!("[{count}]")).unwrap_or_default();
            add(format!("gl_{name}"), EntryKind::Variable, format!("uniform {ty} gl_{name}{size}"), &row.gate);
        }
        for (row, name) in CONSTANTS.iter().flat_map(|row| row.names.iter().map(move |name| (row, name))) {
            let declaration = match row.value {
                [x, y, z] => format!("const ivec3 gl_{name} = ivec3({x}, {y}, {z})"),
                value => format!("const int gl_{name} = {}", value[0] as i32),
            };
            add(format!("gl_{name}"), EntryKind::Constant, declaration, &row.gate);
        }
        type_names().for_each(|(name, _, gate)| add(name, EntryKind::Type, String::new(), &gate));
        all
    }

    /// The signatures of the built-in function `name`, in every version.
    pub fn signatures(&self, name: &str) -> Vec<Signature> {
        let mut all = Vec::new();
        for (_, row) in functions_named(name) {
            for (generic, gate) in samples(row) {
                // A signature is as new as the newer of the function and its type.
                let has_type = self.dialect.has_in_some_stage(&gate);
                let is_exotic = generic.numeric().is_some_and(|it| it.scalar == Scalar::Double);
                let requires = if is_exotic || !has_type { gate } else { row.gate }.to_string();
                let roles = roles(row, generic);
                let parameter = |(index, &slot): (usize, &Slot)| {
                    let direction = match slot.direction() {
                        Direction::In => "",
                        Direction::Out => "out ",
                        Direction::InOut => "inout ",
                    };
                    let role = roles.iter().find(|(at, _)| *at == index).map(|&(_, role)| role);
                    (format!("{direction}{}", spell(row, slot, generic)), role)
                };
                let parameters = row.parameters.iter().enumerate().map(parameter).collect();
                let available = has_type && self.dialect.has(&row.gate);
                all.push(Signature { result: spell(row, row.result, generic), parameters, available, requires });
            }
        }
        all
    }
}

/// Tries every spelling on the table of type names, which only answers questions.
fn type_names() -> impl Iterator<Item = (String, Type, Gate)> {
    const PREFIXES: [&str; 12] = ["", "b", "i", "u", "d", "f16", "i8", "u8", "i16", "u16", "i64", "u64"];
    const PLAIN: &str = "void bool int uint float double atomic_uint float16_t int8_t uint8_t int16_t uint16_t \
        int64_t uint64_t samplerExternalOES sampler samplerShadow accelerationStructureEXT rayQueryEXT";
    const FAMILIES: &str = "vec2 vec3 vec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 \
        mat4x4 subpassInput subpassInputMS";
    const SHAPES: &str = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray 1DShadow 2DShadow \
        CubeShadow 2DRectShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow";
    let opaque = ["sampler", "image", "texture"].map(|kind| SHAPES.split(' ').map(move |it| format!("{kind}{it}")));
    let families = FAMILIES.split(' ').map(String::from).chain(opaque.into_iter().flatten());
    let names = families.flat_map(|family| PREFIXES.map(|prefix| format!("{prefix}{family}")));
    let names = PLAIN.split(' ').map(String::from).chain(names);
    names.filter_map(|name| type_name(&name).map(|row| (name, row.ty, row.gate)))
}

/// One type for each family that a row's generic type ranges over, with the gate of that type.
fn samples(row: &Overload) -> Vec<(Type, Gate)> {
    let shape = match row.domain {
        Domain::Plain => return vec![(Type::VOID, row.gate)],
        Domain::Samplers(_) | Domain::Textures(_) | Domain::Subpasses(_) | Domain::Images(..) => None,
        Domain::Scalars(_) => Some((1, 1)),
        Domain::Matrices(_) => Some((2, 3)),
        Domain::Squares(_) => Some((3, 3)),
        _ => Some((1, 3)),
    };
    let is_sample = |ty: Type| match (ty.numeric(), ty.opaque().and_then(|opaque| opaque.texture())) {
        (Some(numeric), _) => Some((numeric.columns, numeric.rows)) == shape,
        (_, Some(texture)) => shape.is_none() && (texture.scalar == Scalar::Float || !takes(row, with(ty, ""))),
        _ => false,
    };
    let is_usual = |name: &str, ty| Types::default().display(ty).to_string() == name;
    let fitting = type_names().filter(|(name, ty, _)| is_sample(*ty) && is_usual(name, *ty) && takes(row, *ty));
    fitting.map(|(_, ty, gate)| (ty, gate)).collect()
}

fn takes(row: &Overload, generic: Type) -> bool {
    let mut types = Types::default();
    let arguments: Vec<Type> = row.parameters.iter().map(|it| it.resolve(generic, Type::VOID, &mut types)).collect();
    generic != Type::ERROR && row.generics(&arguments).contains(&generic)
}

/// The sampler or image like `ty`, with another scalar's prefix.
fn with(ty: Type, prefix: &str) -> Type {
    let name = Types::default().display(ty).to_string();
    let is_float = ty.opaque().and_then(|it| it.texture()).is_some_and(|it| it.scalar == Scalar::Float);
    type_name(&format!("{prefix}{}", &name[usize::from(!is_float)..])).map_or(Type::ERROR, |row| row.ty)
}

/// A slot's type, with what varies in the sample `generic` spelled as a variable.
fn spell(row: &Overload, slot: Slot, generic: Type) -> String {
    let mut types = Types::default();
    let ty = slot.resolve(generic, Type::VOID, &mut types);
    let name = types.display(ty).to_string();
    match row.domain {
        _ if matches!(slot, Slot::Is(_) | Slot::Const(_)) => name,
        Domain::Gen(_) if let Some(prefix) = name.strip_suffix("vec3") => format!("gen{}Type", prefix.to_uppercase()),
        Domain::Vectors(_) => name.replace("vec3", "vecN"),
        Domain::Squares(_) => name.replace("mat3", "matN"),
        Domain::Matrices(_) => name.replace('2', "C").replace('3', "R"),
        _ if generic.opaque().is_some() && takes(row, with(generic, "i")) && takes(row, with(generic, "")) => {
            if matches!(slot, Slot::T | Slot::Filtered | Slot::Texel) { format!("g{name}") } else { name }
        }
        _ => name,
    }
}

/// The index and the role of each parameter of a texture lookup.
fn roles(row: &Overload, generic: Type) -> Vec<(usize, &'static str)> {
    let (Builtin::Texture(lookup), Some(texture)) = (row.meaning, generic.opaque().and_then(|it| it.texture())) else {
        return Vec::new();
    };
    let args = lookup.args(texture, &(0..row.parameters.len()).map(Id::new).collect::<Vec<_>>());
    let reference = if let Some(Reference::Argument(argument)) = args.reference { Some(argument) } else { None };
    let roles = [
        (Some(args.sampler), "sampler"),
        (Some(args.coordinate), "coord"),
        (reference, "compare"),
        (args.level, "lod"),
        (args.sample, "sampleIndex"),
        (args.gradients.map(|it| it[0]), "ddx"),
        (args.gradients.map(|it| it[1]), "ddy"),
        (args.offset, "offset"),
        (args.bias, "bias"),
        (args.component, "component"),
    ];
    roles.into_iter().filter_map(|(argument, role)| Some((argument?.index(), role))).collect()
}
