#version 330
// A cube with a hole in each face. The outside is blue, and the inside, seen through the holes, is orange.

in Surface {
    vec3 normal;
    vec2 uv;
} surface;

out vec4 color;

void main() {
    if (distance(surface.uv, vec2(0.5)) < 0.36) discard;
    vec3 normal = gl_FrontFacing ? surface.normal : -surface.normal;
    vec3 paint = gl_FrontFacing ? vec3(0.2, 0.5, 1.0) : vec3(1.0, 0.55, 0.15);
    float light = 0.3 + 0.8 * max(dot(normal, normalize(vec3(0.3, 0.8, 0.55))), 0.0);
    color = vec4(paint * light, 1.0);
}
