#version 300 es
// A texture on a receding floor, multiplied by a tint. With no vertex shader, `uv` runs from 0 to 1 over the screen.
precision highp float;

uniform sampler2D picture;
uniform vec3 tint;
in vec2 uv;
out vec4 color;

void main() {
    float depth = 1.0 / (1.02 - uv.y);
    vec3 texel = texture(picture, 0.5 * depth * vec2(1.8 * (uv.x - 0.5), 1.0)).rgb;
    color = vec4(texel * tint, 1.0);
}
