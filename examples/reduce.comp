#version 430
// Sums each run of 64 numbers, by halving in shared memory.

layout(local_size_x = 64) in;
layout(std430) readonly buffer Values { float values[]; };
layout(std430) writeonly buffer Sums { float sums[]; };
shared float partial[64];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint index = gl_GlobalInvocationID.x;
    partial[lane] = index < uint(values.length()) ? values[index] : 0.0;
    for (uint reach = 32u; reach > 0u; reach /= 2u) {
        barrier();
        if (lane < reach) partial[lane] += partial[lane + reach];
    }
    if (lane == 0u) sums[gl_WorkGroupID.x] = partial[0];
}
