#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_multiview : require
// has: SampledImage ImageFetch ImageRead ImageSparseSampleImplicitLod ImageSparseGather ImageSampleDrefImplicitLod
// has: DemoteToHelperInvocation TypeRuntimeArray ImageTexelPointer ImageSampleProjImplicitLod ImageQuerySizeLod
layout(set = 1, binding = 0) uniform texture2D textures[];
layout(set = 1, binding = 1) uniform sampler smoothly;
layout(set = 1, binding = 2) uniform samplerShadow compared;
layout(set = 1, binding = 3) uniform sampler2D plain;
layout(set = 1, binding = 4, r32ui) uniform uimage2D counts;
layout(set = 1, binding = 5, rg16f) readonly uniform image2D motion;
layout(set = 1, binding = 6) uniform samplerBuffer texels;
layout(set = 2, binding = 0, input_attachment_index = 1) uniform subpassInputMS before;
layout(set = 2, binding = 1) buffer Items { vec4 values[]; } items[];
layout(location = 0) flat in int which;
layout(location = 1) pervertexEXT in vec2 corners[];
layout(location = 0) out vec4 color;

vec4 look(texture2D from, sampler how, vec2 at) { return texture(sampler2D(from, how), at); }
vec4 first(readonly image2D from) { return imageLoad(from, ivec2(0)); }

void main() {
    vec2 at = corners[1] * gl_BaryCoordEXT.y;
    color = texture(sampler2D(textures[nonuniformEXT(which)], smoothly), at) + look(textures[0], smoothly, at);
    color += texture(nonuniformEXT(sampler2D(textures[which], smoothly)), at) + texelFetch(texels, 3);
    color.r += texture(sampler2DShadow(textures[1], compared), vec3(at, 0.5)) + textureSize(textures[2], 0).x;
    color += texelFetch(textures[2], ivec2(1), 0) + subpassLoad(before, 2) + textureProj(plain, color) + first(motion);
    color += items[nonuniformEXT(which)].values[gl_ViewIndex] + textureClampARB(plain, at, 2.0, 0.5);
    vec4 texel;
    if (!sparseTexelsResidentARB(sparseTextureOffsetClampARB(plain, at, ivec2(1), 1.0, texel, 0.5))) demote;
    sparseTextureGatherARB(plain, at, texel, 2);
    imageAtomicAdd(counts, ivec2(at), uint(gl_ShadingRateEXT));
    debugPrintfEXT("at %v2f\n", at + texel.xy);
}
