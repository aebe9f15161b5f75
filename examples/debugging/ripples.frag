#version 300 es
// Ripples that are smooth on a desktop, and break up on a phone once it has run for a while.
precision mediump float;
uniform highp vec2 u_resolution;
uniform float u_time;
out vec4 color;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    float radius = length(p);
    float wave = sin(9.0 * radius - u_time);
    color = vec4(mix(vec3(0.05, 0.2, 0.4), vec3(0.6, 0.85, 0.95), 0.5 + 0.5 * wave), 1.0);
}
