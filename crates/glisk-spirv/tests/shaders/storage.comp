#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
// has: FConvert UConvert
layout(binding = 0) buffer Data { f16vec2 halves; uint8_t small; };
void main() { halves = f16vec2(vec2(halves) * float(uint(small))); }
