#version 330

uniform sampler2D light;
in vec2 uv;
out vec4 color;

void main() { color = vec4(1.0 - exp(-texture(light, uv).rgb), 1.0); }
