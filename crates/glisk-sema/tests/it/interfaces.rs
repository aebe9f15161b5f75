//! Inputs, outputs, blocks and layout qualifiers within one shader.

use glisk_syntax::Stage;

use crate::support::{check, check_stage};

#[test]
fn fragment_inputs_and_outputs() {
    check(
        "
#version 330
in int id;
//     ^ missing-flat
in bool flag;
//      ^ invalid-type
out mat2 matrix;
//       ^ invalid-type
layout(locaton = 0) out vec4 color;
//     ^ invalid-layout: did you mean `location`?
layout(location = 1) in vec2 uv;
//     ^ unavailable: GL_ARB_separate_shader_objects
void main() { color = vec4(0.0); gl_FragColor = color; }
//                               ^ conflicting-outputs
",
    );
}

#[test]
fn a_layout_sizes_the_vertex_arrays() {
    check_stage(
        Stage::Geometry,
        "
#version 150
in float early[];
layout(triangles) in;
in float wrong[2];
//       ^ invalid-array: 2 elements for 3 vertices
in float single;
//       ^ invalid-array: must be an array
float sized[early.length() == gl_in.length() ? 1 : -1];
",
    );
}

#[test]
fn a_control_shader_writes_its_own_vertex() {
    check_stage(
        Stage::TessControl,
        "
#version 400
layout(vertices = 3) out;
out float height[];
void main() {
    height[gl_InvocationID] = 1.0;
    height[0] = 1.0;
//  ^ not-assignable: own vertex
    if (gl_InvocationID == 0) barrier();
//                            ^ misplaced-statement
}
",
    );
}

#[test]
fn blocks() {
    check(
        "
#version 440
layout(std140) uniform A { vec4 a; layout(offset = 8) float b; };
//                                                          ^ invalid-layout: before 16
layout(std430) uniform B { sampler2D s; };
//     ^ invalid-layout: std430
//                                   ^ invalid-type
buffer C { float data[]; } c;
float C;
//    ^ redefinition
void f(int i) { c.data[i] = c.data.length(); }
",
    );
}

#[test]
fn a_redeclared_block_hides_what_it_leaves_out() {
    check_stage(
        Stage::Vertex,
        "
#version 410
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = vec4(gl_PointSize); }
//                               ^ undeclared: gl_PointSize
",
    );
}
