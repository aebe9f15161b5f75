//! Faults that only the linker sees.

use glisk_sema::LinkOptions;

use crate::support::{link, link_with};

#[test]
fn varyings_must_match() {
    link(
        "
//- vert
#version 420
out vec3 normal;
out vec2 texCoord;
flat out float depth;
void main() {}
//- frag
#version 420
in vec4 normal;
//      ^ link-mismatch: `vec4` here, but `vec3` in the vertex shader
in vec2 texcoord;
//      ^ unmatched-varying
in float depth;
//       ^ link-mismatch: `smooth` here, but `flat`
in float unread;
void main() { normal, texcoord, depth; }
",
    );
}

#[test]
fn a_block_mismatch_names_the_member() {
    link(
        "
//- vert
#version 330
uniform Camera { mat4 view; vec3 eye; };
void main() {}
//- frag
#version 330
uniform Camera { mat4 view; vec4 eye; };
//                               ^ link-mismatch: `Camera.eye`
void main() {}
",
    );
}

#[test]
fn es_uniforms_share_their_precision() {
    link(
        "
//- vert
#version 300 es
uniform int count;
void main() {}
//- frag
#version 300 es
uniform int count;
//          ^ link-mismatch: `mediump` here, but `highp`
void main() {}
",
    );
}

#[test]
fn locations_share_only_by_component() {
    link(
        "
//- vert
#version 440
layout(location = 0) out vec2 a;
layout(location = 0, component = 2) out float b;
layout(location = 1) out dvec3 c;
layout(location = 2) out float d;
//                             ^ location-overlap: location 2
void main() {}
",
    );
}

#[test]
fn shaders_of_one_stage() {
    link(
        "
//- frag
#version 330
float scale = 1.0;
void missing();
void twice() {}
void main() { missing(); }
//            ^ undefined-function
//- frag
#version 330
float scale = 2.0;
//            ^ link-mismatch: initial value
void twice() {}
//   ^ redefinition
",
    );
}

#[test]
fn a_stage_needs_its_layout() {
    link(
        "
//- comp
#version 430
void main() {}
//   ^ missing-layout: local_size_x
",
    );
}

#[test]
fn a_separable_program_redeclares_its_built_in_blocks() {
    link_with(
        LinkOptions { separable: true, redeclared_blocks: true },
        "
//- vert
#version 410
void main() { gl_Position = vec4(0.0); }
//- geom
#version 410
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { gl_Position = gl_in[0].gl_Position; }
//                          ^ link-mismatch: redeclare
",
    );
}
