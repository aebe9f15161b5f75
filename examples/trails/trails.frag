#version 330
// Fades the frame before, and adds three moving sparks.

uniform sampler2D before;
uniform vec2 u_resolution;
uniform float u_time;
out vec4 color;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    color = 0.97 * texelFetch(before, ivec2(gl_FragCoord.xy), 0);
    for (int spark = 0; spark < 3; spark++) {
        float phase = 2.0 * u_time + 2.1 * float(spark);
        vec2 offset = p - vec2(1.4 * sin(phase), 0.7 * sin(2.0 * phase + 0.6 * float(spark)));
        vec3 tint = vec3(0.25);
        tint[spark] = 1.0;
        color.rgb += 2.0 * tint * exp(-300.0 * dot(offset, offset));
    }
}
