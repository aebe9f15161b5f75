#version 400
// Only the depths matter.

void main() {}
