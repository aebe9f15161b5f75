#version 330
// Hands the surface to the fragment shader in an interface block.

uniform mat4 mvp;
in vec3 position;
in vec3 normal;
in vec2 uv;

out Surface {
    vec3 normal;
    vec2 uv;
} surface;

void main() {
    surface.normal = normal;
    surface.uv = uv;
    gl_Position = mvp * vec4(position, 1.0);
}
