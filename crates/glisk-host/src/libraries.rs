//! The layouts of the scalars and of the libraries' types.

use glisk_reflect::verify::Numbers;

/// A scalar of C, or of OpenGL's or Vulkan's headers. `long` is left out, as its size depends on the platform.
pub fn c_scalar(name: &str) -> Option<Numbers> {
    let name = name.trim_start_matches("std::").trim_start_matches("glm::");
    let signless = name.split(' ').filter(|word| !matches!(*word, "signed" | "unsigned")).collect::<Vec<_>>().join(" ");
    let (is_float, width) = match signless.as_str() {
        "float" | "GLfloat" | "float32_t" => (true, 4),
        "double" | "GLdouble" | "float64_t" => (true, 8),
        "_Float16" | "float16_t" => (true, 2),
        "char" | "bool" | "_Bool" | "byte" | "int8_t" | "uint8_t" | "GLboolean" | "GLbyte" | "GLubyte" => (false, 1),
        "short" | "short int" | "int16_t" | "uint16_t" | "GLshort" | "GLushort" | "GLhalf" => (false, 2),
        "" | "int" | "uint" | "int32_t" | "uint32_t" | "GLint" | "GLuint" | "GLenum" | "VkBool32" => (false, 4),
        "long long" | "long long int" | "int64_t" | "uint64_t" | "GLint64" | "GLuint64" | "VkDeviceAddress" => {
            (false, 8)
        }
        _ => return None,
    };
    Some(Numbers::scalar(is_float, width))
}

/// A primitive of Rust.
pub fn rust_scalar(name: &str) -> Option<Numbers> {
    let bits = match name.split_at_checked(1)? {
        _ if name == "bool" => 8,
        ("f" | "i" | "u", bits @ ("8" | "16" | "32" | "64")) => bits.parse().ok()?,
        _ => return None,
    };
    Some(Numbers::scalar(name.starts_with('f'), bits / 8))
}

/// A type of glm. `aligned` says whether `GLM_FORCE_DEFAULT_ALIGNED_GENTYPES` is in force.
pub fn glm(name: &str, aligned: bool) -> Option<Numbers> {
    let (name, aligned) = match name.split_once('_') {
        Some(("aligned", rest)) => (rest, true),
        Some(("packed", rest)) => (rest, false),
        _ => (name, aligned),
    };
    let numbers = vector_or_matrix(&name.replace("quat", "vec4"))?;
    let is_vector_of_bytes = numbers.width == 1;
    Some(Numbers {
        align: if aligned && !is_vector_of_bytes {
            numbers.rows.next_power_of_two() * numbers.width
        } else {
            numbers.width
        },
        ..numbers
    })
}

/// A type of glam, with its default features on a target that has SIMD.
pub fn glam(name: &str) -> Option<Numbers> {
    let is_simd = matches!(name, "Vec3A" | "Vec4" | "Quat" | "Mat2" | "Mat3A" | "Mat4");
    let plain = if is_simd { name.trim_end_matches('A') } else { name };
    let numbers = vector_or_matrix(&plain.to_lowercase().replace("quat", "vec4"))
        .filter(|_| name.starts_with(char::is_uppercase))?;
    Some(Numbers { align: if is_simd { 16 } else { numbers.width }, ..numbers })
}

/// Reads a name such as `u16vec3` or `dmat4x3`.
fn vector_or_matrix(name: &str) -> Option<Numbers> {
    let count = |digit: &str| digit.parse().ok().filter(|count| (2..=4).contains(count));
    let (prefix, columns, rows) = match name.split_once("vec") {
        Some((prefix, size)) => (prefix, 1, count(size)?),
        None => {
            let (prefix, size) = name.split_once("mat")?;
            let (columns, rows) = size.split_once('x').unwrap_or((size, size));
            (prefix, count(columns)?, count(rows)?)
        }
    };
    let scalar = match prefix {
        "" | "f" => "f32",
        "d" => "f64",
        "i" | "u" => "u32",
        "b" => "bool",
        sized => sized,
    };
    Some(Numbers { columns, rows, ..rust_scalar(scalar)? })
}
