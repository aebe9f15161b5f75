//! Structs for C and C++.

use glisk_sema::Scalar;

use super::{Element, Field, Struct};

/// The keywords of both languages, and names that common headers and compilers define as macros or types.
pub const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t \
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum explicit export extern false float for friend \
    goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected \
    public register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union \
    unsigned using virtual void volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _Bool _Complex _Generic \
    _Noreturn _Static_assert _Thread_local NULL errno far near linux unix size_t ptrdiff_t \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

pub const START: &str = "#pragma once\n\n#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";

pub fn definition(it: &Struct) -> String {
    let field = |field: &Field| {
        let element = match &field.element {
            Element::Scalar(scalar) => scalar_name(*scalar).into(),
            Element::Struct(name) => format!("struct {name}"),
        };
        let dimension = |count: &u32| match count {
            // C has no struct of only a flexible array.
            0 if it.fields.len() == 1 => "[1]".into(),
            0 => "[]".into(),
            _ => format!("[{count}]"),
        };
        format!(
            "    {element} {}{};{}\n",
            field.name,
            field.dimensions.iter().map(dimension).collect::<String>(),
            field.remark()
        )
    };
    format!("typedef struct {0} {{\n{1}}} {0};\n", it.name, it.fields.iter().map(field).collect::<String>())
}

pub fn checks(it: &Struct) -> String {
    let name = &it.name;
    let offset = |Field { name: field, offset, .. }: &Field| {
        format!("static_assert(offsetof({name}, {field}) == {offset}, \"{name}.{field}\");\n")
    };
    let size = it.size.map(|size| format!("static_assert(sizeof({name}) == {size}, \"{name}\");\n"));
    it.fields.iter().filter(|field| field.member.is_some()).map(offset).chain(size).collect()
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "float",
        Scalar::Double => "double",
        Scalar::Int => "int32_t",
        Scalar::Uint | Scalar::Bool => "uint32_t",
        Scalar::Int8 => "int8_t",
        Scalar::Uint8 => "uint8_t",
        Scalar::Int16 => "int16_t",
        Scalar::Uint16 | Scalar::Float16 => "uint16_t",
        Scalar::Int64 => "int64_t",
        Scalar::Uint64 => "uint64_t",
    }
}
