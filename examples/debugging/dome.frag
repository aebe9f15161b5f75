#version 330
// A lit dome with a bug: outside its rim the picture is NaN.
uniform vec2 u_resolution;
out vec4 color;

float height(vec2 p) {
    return sqrt(1.0 - dot(p, p));
}

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y * 1.2;
    vec3 normal = vec3(p, height(p));
    float light = 0.1;
    for (int i = 1; i <= 6; i++) {
        vec3 lamp = normalize(vec3(cos(float(i)), sin(float(i)), float(i) - 2.0));
        light += 0.12 * (1.0 + dot(normal, lamp));
    }
    color = vec4(light * vec3(0.9, 0.6, 0.3), 1.0);
}
