#version 400
// Makes three balls and a flat disc from one sphere.
#include "sun.glsl"

layout(triangles, invocations = 4) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 view_projection;
uniform bool from_sun;
in vec3 on_sphere[];
out vec3 point;
out vec3 normal;
flat out vec3 paint;

const vec3 CENTRES[] = vec3[](vec3(0, -0.1, 0), vec3(-1, 1, 0), vec3(0.9, 0.6, -0.7), vec3(0.6, 0.35, 1.4));
const vec3 RADII[] = vec3[](vec3(3.4, 0.1, 3.4), vec3(1), vec3(0.6), vec3(0.35));
const vec3 PAINTS[] = vec3[](vec3(0.8), vec3(0.9, 0.2, 0.12), vec3(0.1, 0.4, 0.9), vec3(0.95, 0.7, 0.1));

void main() {
    for (int corner = 0; corner < 3; corner++) {
        point = CENTRES[gl_InvocationID] + RADII[gl_InvocationID] * on_sphere[corner];
        normal = normalize(on_sphere[corner] / RADII[gl_InvocationID]);
        paint = PAINTS[gl_InvocationID];
        gl_Position = from_sun ? vec4(seenFromSun(point), 1.0) : view_projection * vec4(point, 1.0);
        EmitVertex();
    }
}
