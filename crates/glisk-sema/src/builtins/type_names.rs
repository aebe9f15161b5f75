//! The names of the built-in types.

use crate::extension::Extension::*;
use crate::features::*;
use crate::gate::{FRAG, Gate, NO, since};
use crate::{Dimension, Opaque, Scalar, TextureType, Type};

/// A built-in type's name.
#[derive(Clone, Copy)]
pub struct TypeName {
    pub ty: Type,
    /// Where the name means the type.
    pub gate: Gate,
    /// Where it cannot be an identifier even so.
    pub reserved: Gate,
}

/// What `name` means, if it is a built-in type in any version.
pub fn type_name(name: &str) -> Option<TypeName> {
    let row = |ty, gate, reserved| Some(TypeName { ty, gate, reserved });
    match name {
        "void" => row(Type::VOID, ALWAYS, ALWAYS),
        "bool" => row(Type::BOOL, ALWAYS, ALWAYS),
        "int" => row(Type::INT, ALWAYS, ALWAYS),
        "uint" => row(Type::UINT, GLSL_130, NEVER),
        "float" => row(Type::FLOAT, ALWAYS, ALWAYS),
        "double" => row(Type::DOUBLE, DOUBLES, ALWAYS),
        "atomic_uint" => row(Type::from_opaque(Opaque::AtomicCounter), ATOMIC_COUNTERS, since(420, 300)),
        "sampler" | "samplerShadow" => {
            row(Type::from_opaque(Opaque::SamplerState { shadow: name != "sampler" }), VULKAN, NEVER)
        }
        "accelerationStructureEXT" => row(Type::from_opaque(Opaque::AccelerationStructure), RAYS, NEVER),
        "rayQueryEXT" => row(Type::from_opaque(Opaque::RayQuery), RAY_QUERIES, NEVER),
        _ if name.len() < 4 => None,
        _ => family(name, Scalar::Float).or_else(|| {
            let scalar = match name.as_bytes()[0] {
                b'b' => Scalar::Bool,
                b'i' => Scalar::Int,
                b'u' => Scalar::Uint,
                b'd' => Scalar::Double,
                b'f' => return sized(name),
                _ => return None,
            };
            family(&name[1..], scalar).or_else(|| sized(name))
        }),
    }
}

/// The names with a number of bits, such as `uint8_t` and `f16vec2`.
fn sized(name: &str) -> Option<TypeName> {
    let (kind, rest) = name.split_at(name.bytes().position(|byte| byte.is_ascii_digit())?);
    let (bits, shape) = rest.split_at(rest.bytes().position(|byte| !byte.is_ascii_digit())?);
    let (scalar, gate) = match (kind, bits) {
        ("i" | "int", "8") => (Scalar::Int8, INT8),
        ("u" | "uint", "8") => (Scalar::Uint8, INT8),
        ("i" | "int", "16") => (Scalar::Int16, INT16),
        ("u" | "uint", "16") => (Scalar::Uint16, INT16),
        ("i" | "int", "32") => (Scalar::Int, NEVER.or(&[EXT_shader_explicit_arithmetic_types_int32])),
        ("u" | "uint", "32") => (Scalar::Uint, NEVER.or(&[EXT_shader_explicit_arithmetic_types_int32])),
        ("i" | "int", "64") => (Scalar::Int64, INT64),
        ("u" | "uint", "64") => (Scalar::Uint64, INT64),
        ("f" | "float", "16") => (Scalar::Float16, FLOAT16),
        ("f" | "float", "32") => (Scalar::Float, NEVER.or(&[EXT_shader_explicit_arithmetic_types_float32])),
        ("f" | "float", "64") => (Scalar::Double, NEVER.or(&[EXT_shader_explicit_arithmetic_types_float64])),
        _ => return None,
    };
    let ty = match kind.len() {
        1 => family(shape, scalar)?.ty.numeric()?.with_scalar(scalar),
        _ => (shape == "_t").then(|| Type::scalar(scalar))?,
    };
    Some(TypeName { ty, gate, reserved: NEVER })
}

/// Reads a name from which the scalar's prefix is gone.
fn family(name: &str, scalar: Scalar) -> Option<TypeName> {
    let (ty, gate, reserved) = match *name.as_bytes() {
        [b'v', b'e', b'c', size @ b'2'..=b'4'] => {
            let (gate, reserved) = match scalar {
                Scalar::Uint => (GLSL_130, NEVER),
                Scalar::Double => (DOUBLES, ALWAYS),
                _ => (ALWAYS, ALWAYS),
            };
            (Type::vector(scalar, size - b'0'), gate, reserved)
        }
        [b'm', b'a', b't', ref size @ ..] if scalar.is_float() => {
            let (columns, rows, gate) = match *size {
                [size @ b'2'..=b'4'] => (size, size, ALWAYS),
                [columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => (columns, rows, GLSL_120),
                _ => return None,
            };
            let (gate, reserved) = if scalar == Scalar::Double { (DOUBLES, since(400, 310)) } else { (gate, NEVER) };
            (Type::matrix(scalar, columns - b'0', rows - b'0'), gate, reserved)
        }
        _ if matches!(scalar, Scalar::Bool | Scalar::Double) => return None,
        _ => {
            if let Some(rest) = name.strip_prefix("sampler") {
                let texture = texture(rest, scalar)?;
                let (gate, reserved) = sampler_gates(texture);
                (Type::from_opaque(Opaque::Sampler(texture)), gate, reserved)
            } else if let Some(rest) = name.strip_prefix("texture") {
                let texture = texture(rest, scalar).filter(|texture| !texture.shadow)?;
                (Type::from_opaque(Opaque::Texture(texture)), VULKAN, NEVER)
            } else if let Some(rest @ ("" | "MS")) = name.strip_prefix("subpassInput") {
                let input = TextureType { multisampled: rest == "MS", ..texture("2D", scalar)? };
                (Type::from_opaque(Opaque::Subpass(input)), VULKAN.only(FRAG), NEVER)
            } else {
                let texture = texture(name.strip_prefix("image")?, scalar)?;
                (
                    Type::from_opaque(Opaque::Image(texture)),
                    image_gate(texture),
                    since(130, if texture.shadow { NO } else { 300 }),
                )
            }
        }
    };
    Some(TypeName { ty, gate, reserved })
}

/// Reads what follows `sampler` or `image`.
fn texture(mut name: &str, scalar: Scalar) -> Option<TextureType> {
    use Dimension::*;
    let mut strip = |suffix| name.strip_suffix(suffix).map(|rest| name = rest).is_some();
    let (shadow, arrayed, multisampled) = (strip("Shadow"), strip("Array"), strip("MS"));
    let dimension = match name {
        "1D" => D1,
        "2D" => D2,
        "3D" => D3,
        "Cube" => Cube,
        "2DRect" => Rect,
        "Buffer" => Buffer,
        _ => return None,
    };
    let exists = (!multisampled || dimension == D2)
        && (!arrayed || matches!(dimension, D1 | D2 | Cube))
        && (!shadow || (scalar == Scalar::Float && !multisampled && !matches!(dimension, D3 | Buffer)));
    exists.then_some(TextureType { scalar, dimension, arrayed, multisampled, shadow })
}

fn sampler_gates(TextureType { scalar, dimension, arrayed, multisampled, shadow }: TextureType) -> (Gate, Gate) {
    use Dimension::*;
    let float = scalar == Scalar::Float;
    match dimension {
        D2 if multisampled && arrayed => {
            (since(150, 320).or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array]), since(150, 300))
        }
        D2 if multisampled => (since(150, 310).or(&[ARB_texture_multisample]), since(150, 300)),
        Cube if arrayed => {
            let extensions = [ARB_texture_cube_map_array, OES_texture_cube_map_array, EXT_texture_cube_map_array];
            (since(400, 320).or(&extensions), since(400, 310))
        }
        Buffer => {
            (since(140, 320).or(&[OES_texture_buffer, EXT_texture_buffer]), since(if float { 130 } else { 140 }, 300))
        }
        Rect if float => (since(140, NO).or(&[ARB_texture_rectangle]), ALWAYS),
        Rect => (since(140, NO), since(140, 300)),
        D1 if !float => (since(130, NO), GLSL_130),
        _ if !float => (GLSL_130, NEVER),
        D1 if arrayed => (since(130, NO).or(&[EXT_texture_array]), GLSL_130),
        D1 => (DESKTOP, ALWAYS),
        D2 if arrayed => (GLSL_130.or(&[EXT_texture_array]), NEVER),
        D2 if shadow => (since(110, 300).or(&[EXT_shadow_samplers]), ALWAYS),
        D3 => (since(110, 300).or(&[OES_texture_3D]), ALWAYS),
        Cube if shadow => (GLSL_130, NEVER),
        D2 | Cube => (ALWAYS, ALWAYS),
    }
}

fn image_gate(texture: TextureType) -> Gate {
    let desktop = |es| since(420, es).or(&[ARB_shader_image_load_store]);
    match texture.dimension {
        _ if texture.shadow => NEVER,
        Dimension::D1 | Dimension::Rect => desktop(NO),
        _ if texture.multisampled => desktop(NO),
        Dimension::Buffer => desktop(320).or(&[OES_texture_buffer, EXT_texture_buffer]),
        Dimension::Cube if texture.arrayed => {
            desktop(320).or(&[OES_texture_cube_map_array, EXT_texture_cube_map_array])
        }
        _ => IMAGES,
    }
}
