//! Rust structs.

use glisk_sema::Scalar;

use super::{Element, Field, Struct};

/// Keywords, and the names that the generated code itself uses.
pub const RESERVED: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield \
    f32 f64 i8 i16 i32 i64 u8 u16 u32 u64";

pub fn definition(it: &Struct) -> String {
    let field = |field: &Field| {
        let element = match &field.element {
            Element::Scalar(scalar) => scalar_name(*scalar),
            Element::Struct(name) => name,
        };
        format!("    pub {}: {},{}\n", field.name, arrays(element, field), field.remark())
    };
    let fields: String = it.fields.iter().map(field).collect();
    let is_plain = !it.name.contains('_') && it.name.starts_with(char::is_uppercase);
    let is_plain = is_plain
        && it.fields.iter().all(|field| !field.name.contains(char::is_uppercase) && !field.name.contains("__"));
    let allow = if is_plain { "" } else { "#[allow(non_camel_case_types, non_snake_case)]\n" };
    format!("#[repr(C)]\n#[derive(Clone, Copy, Debug)]\n{allow}pub struct {} {{\n{fields}}}\n", it.name)
}

/// A value to start from, and the assertions.
pub fn checks(it: &Struct) -> String {
    let name = &it.name;
    let zero = |field: &Field| {
        let element = match &field.element {
            Element::Scalar(Scalar::Float | Scalar::Double) => "0.0".into(),
            Element::Scalar(_) => "0".into(),
            Element::Struct(name) => format!("{name}::ZERO"),
        };
        format!("        {}: {},\n", field.name, arrays(&element, field))
    };
    let offset =
        |field: &Field| format!("    assert!(::core::mem::offset_of!({name}, {}) == {});\n", field.name, field.offset);
    let zeros: String = it.fields.iter().map(zero).collect();
    let offsets: String = it.fields.iter().filter(|field| field.member.is_some()).map(offset).collect();
    let size =
        it.size.map(|size| format!("    assert!(::core::mem::size_of::<{name}>() == {size});\n")).unwrap_or_default();
    format!(
        "\nimpl {name} {{\n    pub const ZERO: Self = Self {{\n{zeros}    }};\n}}\n\nconst _: () = {{\n{offsets}{size}}};\n"
    )
}

/// An array type and an array value are spelled alike.
fn arrays(element: &str, field: &Field) -> String {
    field.dimensions.iter().rfold(element.into(), |inner, count| format!("[{inner}; {count}]"))
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "f32",
        Scalar::Double => "f64",
        Scalar::Int => "i32",
        Scalar::Uint | Scalar::Bool => "u32",
        Scalar::Int8 => "i8",
        Scalar::Uint8 => "u8",
        Scalar::Int16 => "i16",
        Scalar::Uint16 | Scalar::Float16 => "u16",
        Scalar::Int64 => "i64",
        Scalar::Uint64 => "u64",
    }
}
