//! Built-in functions and variables, by version, extension and stage.

use glisk_sema::{ExprKind, Reference};
use glisk_syntax::Stage;

use crate::support::{check, check_stage};

#[test]
fn old_names_point_to_new_ones() {
    check(
        "
#version 460
uniform sampler2D s;
void f() { gl_FragColor = texture2D(s, vec2(0.0)); }
//         ^ removed: declare an output
//                        ^ removed: use `texture`
",
    );
}

#[test]
fn missing_functions_name_their_version_or_stage() {
    check_stage(
        Stage::Vertex,
        "
#version 140
void f(mat2 m) {
    determinant(inverse(m));
//  ^ unavailable: `#version 150`
    bitCount(1);
//  ^ unavailable: GL_ARB_gpu_shader5
    dFdx(1.0);
//  ^ wrong-stage: fragment
}
",
    );
}

#[test]
fn an_extension_can_warn() {
    check(
        "
#version 150
#extension GL_ARB_gpu_shader5 : warn
int n = bitCount(1);
//      ^ extension-used: GL_ARB_gpu_shader5
",
    );
}

#[test]
fn arguments_of_a_special_kind() {
    check(
        "
#version 430
uniform sampler2D s;
layout(r32i) readonly uniform iimage2D image;
void f(ivec2 p, int local) {
    textureOffset(s, vec2(p), p);
//                            ^ not-constant
    textureGather(s, vec2(p), 4);
//                            ^ invalid-argument: from 0 to 3
    atomicAdd(local, 1);
//            ^ invalid-argument: `buffer` and `shared`
    imageStore(image, p, imageLoad(image, p));
//             ^ not-assignable: readonly
}
",
    );
}

#[test]
fn lookups_name_their_arguments() {
    let module = check(
        "
#version 400
uniform sampler2DShadow a;
uniform samplerCubeArrayShadow b;
uniform sampler2DRect c;
void f() {
    textureProjOffset(a, vec4(1.0), ivec2(1), 0.5);
    texture(b, vec4(1.0), 0.25);
    texelFetchOffset(c, ivec2(0), ivec2(1));
}
",
    )
    .module;
    let lookups = module.exprs.items().iter().filter_map(|expr| match expr.kind {
        ExprKind::Builtin { function: glisk_sema::Builtin::Texture(lookup), args, .. } => {
            Some(lookup.args(module[module[args][0]].ty.opaque()?.texture()?, &module[args]))
        }
        _ => None,
    });
    let [a, b, c] = lookups.collect::<Vec<_>>()[..] else { panic!("there are three lookups") };
    assert!(matches!(a.reference, Some(Reference::Component(2))) && a.offset.is_some() && a.bias.is_some());
    assert!(matches!(b.reference, Some(Reference::Argument(_))) && b.bias.is_none());
    assert!(c.level.is_none() && c.offset.is_some());
}
