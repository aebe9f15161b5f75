//! Block layout, against offsets worked out from the rules of OpenGL 4.6, 7.6.2.2.

use glisk_sema::{Layout, Packing, Parts};

use crate::support::check;

fn layout(members: &str, packing: Packing) -> Layout {
    let text = format!("#version 440\nstruct S {{ float x; }};\nlayout(std430) buffer B {{ {members} }};");
    let module = check(&text).module;
    Layout::of(&module.types, module.variables.items()[0].ty, packing)
}

/// Each member's offset, and then the block's size.
fn offsets(members: &str, packing: Packing) -> Vec<u32> {
    let Layout { size, parts: Parts::Struct(fields), .. } = layout(members, packing) else { panic!("it is a block") };
    fields.iter().map(|field| field.offset).chain([size]).collect()
}

#[test]
fn each_packing() {
    let members = "float a; vec3 b; bool c; float d[2]; mat2 e; S f; dvec3 g;";
    assert_eq!(offsets(members, Packing::Std140), [0, 16, 28, 32, 64, 96, 128, 160]);
    assert_eq!(offsets(members, Packing::Shared), offsets(members, Packing::Std140));
    assert_eq!(offsets(members, Packing::Std430), [0, 16, 28, 32, 40, 56, 64, 96]);
    assert_eq!(offsets(members, Packing::Scalar), [0, 4, 16, 20, 28, 44, 48, 72]);
}

#[test]
fn explicit_places() {
    let members = "float a; layout(offset = 20) float b; layout(align = 64) float c; vec2 rest[];";
    assert_eq!(offsets(members, Packing::Std430), [0, 20, 64, 72, 72]);
}

#[test]
fn matrix_order() {
    let Parts::Struct(fields) = layout("mat2x3 a; layout(row_major) mat2x3 b[2];", Packing::Std430).parts else {
        panic!("it is a block")
    };
    assert_eq!((fields[0].layout.size, fields[0].layout.matrix_stride()), (32, Some((16, false))));
    assert_eq!((fields[1].layout.size, fields[1].layout.matrix_stride()), (48, Some((8, true))));
}
