#version 330
// A split screen: colour on the left of `split`, and its luminance on the right.

uniform vec2 u_resolution;
uniform float split = 0.5;
out vec4 color;

vec3 sunset(vec2 p) {
    vec3 sky = mix(vec3(1.0, 0.55, 0.25), vec3(0.2, 0.15, 0.45), smoothstep(-0.3, 0.5, p.y));
    sky = mix(vec3(1.0, 0.92, 0.6), sky, smoothstep(0.2, 0.205, length(p - vec2(-0.1, 0.02))));
    for (int ridge = 0; ridge < 3; ridge++) {
        float n = float(ridge);
        float height = -0.08 - 0.12 * n + 0.05 * sin(4.0 * p.x + 2.0 * n) + 0.02 * sin(11.0 * p.x + n);
        vec3 hill = vec3(0.55, 0.2, 0.35) / (1.0 + n);
        sky = mix(hill, sky, smoothstep(0.0, 1.5 / u_resolution.y, p.y - height));
    }
    return sky;
}

void main() {
    vec3 rgb = sunset((gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y);
    float side = gl_FragCoord.x - split * u_resolution.x;
    if (side > 0.0) rgb = vec3(dot(rgb, vec3(0.2126, 0.7152, 0.0722)));
    color = vec4(abs(side) < 1.0 ? vec3(1.0) : rgb, 1.0);
}
