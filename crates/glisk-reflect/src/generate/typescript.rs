//! TypeScript interfaces, and functions that write them into typed arrays.

use glisk_sema::Scalar;

use super::{Element, Field, Struct};
use crate::Member;

/// What cannot name both an interface and a constant, and the globals that the generated code uses.
pub const RESERVED: &str = "any arguments as await bigint boolean break case catch class const continue debugger \
    default delete do else enum eval export extends false finally for function if implements import in infer \
    instanceof interface keyof let never new null number object package private protected public readonly return \
    static string super switch symbol this throw true try type typeof undefined unique unknown var void while with \
    yield ArrayBufferView ArrayLike DataView Number at target value view";

pub fn writer(it: &Struct) -> String {
    let name = &it.name;
    let members = || it.fields.iter().filter_map(|field| Some((field, field.member?)));
    let properties: String = members()
        .map(|(field, member)| format!("  {}: {}; // {}\n", field.name, type_of(field, member), member.ty))
        .collect();
    let offsets: Vec<_> = members().map(|(field, _)| format!("{}: {}", field.name, field.offset)).collect();
    let size = match (it.size, members().next_back()) {
        (None, Some((field, member))) => format!("size: {},\n  stride: {}", field.offset, stride(member, 0)),
        (size, _) => format!("size: {}", size.unwrap_or(0)),
    };
    let statements: String = members().map(|(field, member)| format!("    {}\n", statement(field, member))).collect();
    let has_scalars = members().any(|(_, member)| member.numeric.is_some());
    let view = if has_scalars {
        "    const view = new DataView(target.buffer, target.byteOffset, target.byteLength);\n"
    } else {
        ""
    };
    format!(
        "export interface {name} {{\n{properties}}}\n\nexport const {name} = {{\n  {size},\n  offsets: {{ {} }},\n  \
         /** Writes `value` from byte `at` of `target` on. A matrix is flat, column after column. */\n  \
         write(target: ArrayBufferView, value: {name}, at: number = 0): void {{\n{view}{statements}  }},\n}} as const;\n",
        offsets.join(", ")
    )
}

fn type_of(field: &Field, member: &Member) -> String {
    let element = match &field.element {
        Element::Struct(name) => name,
        Element::Scalar(Scalar::Bool) => "boolean",
        Element::Scalar(Scalar::Int64 | Scalar::Uint64) => "bigint",
        Element::Scalar(_) => "number",
    };
    let depth = member.dimensions.len() + usize::from(member.numeric.is_some_and(|numeric| !numeric.is_scalar()));
    format!("{}{element}{}", "ArrayLike<".repeat(depth), ">".repeat(depth))
}

/// The stride of one of the member's dimensions.
fn stride(member: &Member, dimension: usize) -> u32 {
    member.element_size() * member.dimensions[dimension + 1..].iter().product::<u32>()
}

/// One statement, with a loop for each dimension. `$` keeps the counters apart from any name of GLSL's.
fn statement(field: &Field, member: &Member) -> String {
    let (mut loops, mut value, mut at) =
        (String::new(), format!("value.{}", field.name), format!("at + {}", field.offset));
    let mut repeat = |counter: &str, count: String, stride: u32| {
        loops += &format!("for (let {counter} = 0; {counter} < {count}; {counter}++) ");
        at += &format!(" + {stride} * {counter}");
    };
    for (dimension, &count) in member.dimensions.iter().enumerate() {
        let counter = format!("${dimension}");
        repeat(
            &counter,
            if count == 0 { format!("{value}.length") } else { count.to_string() },
            stride(member, dimension),
        );
        value += &format!("[{counter}]");
    }
    if let Some(numeric) = member.numeric.filter(|numeric| !numeric.is_scalar()) {
        let (width, vectors) = (numeric.scalar.bytes(), member.matrix_stride.unwrap_or(0));
        let (across, down) = if member.row_major == Some(true) { (width, vectors) } else { (vectors, width) };
        if numeric.is_matrix() {
            repeat("$c", numeric.columns.to_string(), across);
        }
        repeat("$r", numeric.rows.to_string(), down);
        value += &if numeric.is_matrix() { format!("[{} * $c + $r]", numeric.rows) } else { "[$r]".into() };
    }
    let (setter, order) = match field.element {
        Element::Struct(ref name) => return format!("{loops}{name}.write(target, {value}, {at});"),
        Element::Scalar(Scalar::Bool) => return format!("{loops}view.setUint32({at}, Number({value}), true);"),
        Element::Scalar(Scalar::Int8) => ("Int8", ""),
        Element::Scalar(Scalar::Uint8) => ("Uint8", ""),
        Element::Scalar(Scalar::Int16) => ("Int16", ", true"),
        Element::Scalar(Scalar::Uint16) => ("Uint16", ", true"),
        Element::Scalar(Scalar::Int) => ("Int32", ", true"),
        Element::Scalar(Scalar::Uint) => ("Uint32", ", true"),
        Element::Scalar(Scalar::Int64) => ("BigInt64", ", true"),
        Element::Scalar(Scalar::Uint64) => ("BigUint64", ", true"),
        Element::Scalar(Scalar::Float16) => ("Float16", ", true"),
        Element::Scalar(Scalar::Float) => ("Float32", ", true"),
        Element::Scalar(Scalar::Double) => ("Float64", ", true"),
    };
    format!("{loops}view.set{setter}({at}, {value}{order});")
}
