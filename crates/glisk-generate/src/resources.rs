//! The templates that reach buffers, textures, images and shared memory. None of them races: an invocation writes
//! only its own elements, or those out of range, and shares others through barriers and atomics that commute.

/// `me` is below 256. `own` passes an index that is one of an invocation's four, and throws any other out of range.
pub const DECLARATIONS: &str = "layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform samplerCube cube;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform sampler2DShadow depths;
layout(binding = 5) uniform usampler2D labels;
layout(binding = 0, r32ui) uniform uimage2D marks;
layout(binding = 0, std140) uniform Settings { vec4 knobs[3]; float dials[4]; };
layout(binding = 0, std430) readonly buffer Source { Item table[3]; float source[]; };
layout(binding = 1, std430) readonly buffer Vectors { vec4 vectors[]; };
layout(binding = 2, std430) buffer States { vec4 states[]; };
layout(binding = 3, std430) buffer Rows { uint rows[]; };
layout(binding = 4, std430) buffer Columns { uint columns[]; };
layout(binding = 5, std430) buffer Totals { uint sums[5]; int highs[3]; uint flips[]; };
uint own(uint index, uint at) { return index < 4u ? at : index | 0x10000u; }
#define ROW(index) rows[row(uint(index))]
uint row(uint index) { return own(index, 4u * me + index); }
#define COLUMN(index) columns[column(uint(index))]
uint column(uint index) { return own(index, 256u * index + me); }
";

pub const ASSIGNMENTS: &[&str] = &[
    "ROW($x) = $u;",
    "rows[4u * me + 1u] += $u;",
    "COLUMN($x) ^= $u;",
    "columns[me] = $u;",
    "columns[me + 768u] = columns[me] + $u;",
    "states[me] = vec4($v, $f);",
    "states[me][$x] += $f;",
    "atomicAdd(sums[$x], $u);",
    "atomicAdd(sums[2], 1u);",
    "atomicMax(highs[$x], $i);",
    "atomicXor(flips[i0 ^ $i], $u);",
    "u0 += atomicExchange(ROW($x), $u);",
    "u0 += atomicCompSwap(COLUMN($x), 0u, $u);",
    "imageStore(marks, ivec2($x, me), uvec4($u));",
    "u0 ^= imageAtomicAdd(marks, ivec2($x, me), $u);",
];

/// The templates of a sort that read something.
pub fn reads(sort: &str) -> &'static [&'static str] {
    match sort {
        "f" => &[
            "source[$x]",
            "source[$i + i0]",
            "source[me]",
            "source[me + $u]",
            "source[3u * me - 7u]",
            "source[int(me) - int(u_time)]",
            "vectors[me].y",
            "vectors[$x][$x]",
            "table[$x].at[$x]",
            "states[me].z",
            "knobs[$x].w",
            "dials[$x]",
            "textureLod(depths, $v, 0.0)",
            "textureGather(picture, $v.xy, 1)[$x]",
        ],
        "v" => &[
            "vectors[me + 1u].xyz",
            "vectors[i0 + $i].wzy",
            "states[me].xyw",
            "textureLod(picture, $v.xy, $f).rgb",
            "textureLod(picture, p * 0.07, 0.0).gba",
            "textureLodOffset(picture, $v.xy, 1.0, ivec2(-3, 2)).rgb",
            "textureGrad(picture, $v.xy, v0.xy, v1.yz).rgb",
            "texelFetch(picture, ivec2($x, $x), int($x)).rgb",
            "textureLod(volume, $v, $f).rgb",
            "textureLod(cube, $v, $f).rgb",
            "textureLod(layers, $v, $f).rgb",
        ],
        "u" => &[
            "ROW($x)",
            "COLUMN($x)",
            "columns[me]",
            "imageLoad(marks, ivec2($x, me)).x",
            "textureLod(labels, $v.xy, $f).x",
        ],
        "i" => &["table[$x].tag", "source.length()", "textureSize(picture, int($x)).x"],
        _ => &[],
    }
}

/// Lookups whose level of detail comes from the neighbours.
pub const QUADS: &[&str] = &["texture(picture, $v.xy).r", "texture(picture, p * 0.2, $f).g", "texture(cube, $v).b"];

/// Each follows `layout(local_size_x = `.
pub const GROUP_SIZES: &[&str] = &["1", "7", "3, local_size_y = 5, local_size_z = 2", "8, local_size_y = 8", "85"];

pub const COMPUTE_DECLARATIONS: &str = "const uint SIZE = gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z;
layout(binding = 6, std430) coherent buffer Links { uint links[]; };
shared float ring[SIZE];
shared uint tally[5];
#define LOCAL gl_LocalInvocationIndex
";

pub const COMPUTE_MAIN: &str = "void main() {
    p = vec2(gl_GlobalInvocationID.xy) + 0.5; me = gl_WorkGroupID.x * SIZE + LOCAL;
    uint result = digest();
    rows[4u * me] ^= result;
}
";

/// Each leaves the memory free for the next.
pub const EXCHANGES: &[&str] = &[
    "ring[LOCAL] = $f; barrier(); $F = ring[$x]; barrier();",
    "ring[LOCAL] += $f; barrier(); $F += ring[(LOCAL + 1u) % SIZE] * ring[LOCAL ^ 2u]; barrier();",
    "for (uint gap = 4u; gap > 0u; gap >>= 1) { if (LOCAL < gap) ring[LOCAL] += ring[LOCAL + gap]; barrier(); }",
    "atomicAdd(tally[$x], $u); barrier(); u0 ^= tally[$x]; barrier();",
    "links[me] = $u; memoryBarrierBuffer(); barrier(); u0 += links[me - LOCAL + ($u & 255u) % SIZE]; barrier();",
];

/// Control flow that a whole workgroup takes together.
pub const UNIFORM_FLOW: &[&str] = &[
    "for (int turn = 0; turn < 2; turn++)",
    "for (int turn = 0; turn <= int(u_time); turn++)",
    "if (gl_WorkGroupID.x != 1u)",
];
