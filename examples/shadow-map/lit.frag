#version 400
#include "sun.glsl"

uniform sampler2DShadow shadow_map;
in vec3 point;
in vec3 normal;
flat in vec3 paint;
out vec4 color;

void main() {
    vec3 unit = normalize(normal);
    // Stepping off the surface keeps it from shadowing itself.
    float lit = texture(shadow_map, 0.5 * seenFromSun(point + 0.02 * unit) + 0.5);
    vec3 sky = vec3(0.1, 0.13, 0.2) * (1.0 + 0.6 * unit.y);
    vec3 sun = vec3(1.0, 0.92, 0.8) * lit * max(dot(unit, TO_SUN), 0.0);
    color = vec4(pow(paint * (sky + sun), vec3(1.0 / 2.2)), 1.0);
}
