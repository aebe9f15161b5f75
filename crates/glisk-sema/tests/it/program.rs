//! What a linked program tells its host.

use glisk_sema::{LinkOptions, Module, Precision, StmtKind, Type};

use crate::support::{check, link, link_with};

fn type_of(module: &Module, name: &str) -> String {
    let variable = module.variables.items().iter().find(|variable| variable.name == name).expect("it is declared");
    module.types.display(variable.ty).to_string()
}

#[test]
fn the_interface() {
    let program = link(
        "
//- vert
#version 430
layout(location = 1) in vec4 position;
in mat2 turn;
in float weight;
struct Material { vec2 scale; sampler2D maps[2]; };
uniform Material material;
uniform float gain = 0.5;
layout(std140) uniform Camera { mat4 view; };
layout(location = 3) out vec2 sent;
void main() { gl_Position = position * weight; sent = turn[0]; }
//- frag
#version 430
layout(location = 7) uniform float gain;
layout(binding = 2) uniform atomic_uint first, rest[2];
layout(std140, binding = 4) uniform Camera { mat4 view; };
layout(location = 3) in vec2 taken;
void main() {}
",
    )
    .expect("it links");
    let attributes: Vec<_> = program.attributes.iter().map(|port| (port.name.as_str(), port.location)).collect();
    assert_eq!(attributes, [("position", 1), ("turn", 2), ("weight", 0)]);

    let [material, gain, ..] = &program.uniforms[..] else { panic!("there are four uniforms") };
    assert_eq!((gain.location, gain.initial.as_ref().map(|value| value[0].number())), (7, Some(0.5)));
    assert_eq!(program.types.select(material.ty, ".scale[1]"), Some((Type::FLOAT, 1)));
    assert_eq!(program.types.select(material.ty, ".maps[2]"), None);
    let opaques: Vec<_> = program.opaques.iter().map(|it| (it.name.as_str(), it.slot, it.binding, it.offset)).collect();
    let maps = [("material.maps[0]", 2, None, 0), ("material.maps[1]", 3, None, 0)];
    let counters = [("first", 0, Some(2), 0), ("rest[0]", 0, Some(2), 4), ("rest[1]", 1, Some(2), 8)];
    assert_eq!(opaques, [&maps[..], &counters].concat());

    let [camera] = &program.blocks[..] else { panic!("there is one block") };
    assert_eq!((camera.binding, camera.layout.size), (Some(4), 64));
    let [vertex, fragment] = &program.stages[..] else { panic!("there are two stages") };
    assert_eq!(vertex.module[fragment.varyings[0].output.expect("it is matched")].name, "sent");
}

#[test]
fn sizes_come_from_every_shader() {
    let program = link(
        "
//- vert
#version 120
uniform float weights[];
float local[];
float other();
void main() { gl_Position = vec4(weights[1] + local[1] + other()); }
//- vert
#version 120
float local[];
float other() { return local[4]; }
//- frag
#version 120
uniform float weights[];
void main() { gl_FragColor = vec4(weights[6]); }
",
    )
    .expect("it links");
    let module = &program.stages[0].module;
    assert_eq!([type_of(module, "weights"), type_of(module, "local")], ["float[7]", "float[5]"]);
    assert_eq!(module.initializers.len(), 1);
    assert!(module.functions.items().iter().all(|function| function.body.is_some()));
}

#[test]
fn separable_stages_match_members_with_loose_variables() {
    let program = link_with(
        LinkOptions { separable: true, ..LinkOptions::default() },
        "
//- vert
#version 440
layout(location = 0) out Sent { vec4 a; vec2 b; };
void main() { b = vec2(1.0); }
//- frag
#version 440
layout(location = 1) in vec2 taken;
void main() { taken.x; }
",
    )
    .expect("it links");
    let output = program.stages[1].varyings[0].output.expect("it is matched");
    assert_eq!(program.stages[0].module[output].name, "b");
}

#[test]
fn an_operation_has_the_highest_precision_of_its_operands() {
    let module = check(
        "
#version 300 es
precision mediump float;
uniform sampler2D picture;
void f(lowp float low, float medium, highp float high) {
    low * 2.0; low + medium; max(medium, high); texture(picture, vec2(high)); 1.0 + 2.0;
}
",
    )
    .module;
    let precision = |kind| if let StmtKind::Expr(expr) = kind { Some(module[expr].precision) } else { None };
    let found: Vec<_> = module.stmts.items().iter().filter_map(|statement| precision(statement.kind)).collect();
    assert_eq!(
        found,
        [Some(Precision::Low), Some(Precision::Medium), Some(Precision::High), Some(Precision::Low), None]
    );
}
