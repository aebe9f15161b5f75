#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// has: TypeForwardPointer ConvertUToPtr ConvertPtrToU SpecConstantOp SpecConstantComposite ArrayLength AtomicIAdd
// has: GroupNonUniformFAdd GroupNonUniformBallotBitCount GroupNonUniformQuadSwap FConvert ControlBarrier Switch Phi
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = 4;
layout(constant_id = 2) const bool FAST = true;
const uint TWICE = uint(COUNT) * 2u + gl_WorkGroupSize.x;
shared float partial[TWICE];

layout(buffer_reference) buffer Node;
struct Link { Node next; bool last; };
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Node { vec3 at; Link link; uint8_t tag; int hits; };
layout(push_constant) uniform Push { Node head; uvec2 raw; };
layout(binding = 0, scalar) buffer Data { uint64_t total; f16vec3 halves; i8vec4 bytes; layout(row_major) mat2x3 m; int16_t rest[]; };

void main() {
    Node node = FAST ? head : Node(raw);
    for (int i = 0; i < COUNT && uint64_t(node) != 0; i++) {
        Link link = node.link;
        node[1].at.zx = vec2(node.tag);
        atomicAdd(node.hits, int(node - head));
        node = link.last ? node + 2 : link.next;
    }
    halves = max(halves * 2.0hf, f16vec3(m[1]));
    bytes = unpack8(pack32(bytes) + rest.length()) + int8_t(300);
    rest[0] = abs(rest[1]) + 1s;
    atomicAdd(total, 1ul << 40);
    partial[gl_SubgroupInvocationID] = subgroupAdd(1.0) + subgroupClusteredMax(float(partial.length()), 4);
    barrier();
    switch (subgroupBallotExclusiveBitCount(subgroupBallot(subgroupElect()))) {
        case 0: case 1: m[0] = subgroupQuadSwapVertical(m[1]);
        default: subgroupBarrier(); break;
        case 2: if (subgroupAllEqual(subgroupShuffleXor(partial[0], 1))) return;
    }
}
