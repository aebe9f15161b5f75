#version 400

in vec3 position;
out vec3 on_sphere;

void main() { on_sphere = position; }
