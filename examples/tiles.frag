#version 330
// Glazed tiles under a moving lamp: Blinn-Phong light, with edges that `fwidth` keeps one pixel wide at any distance.

uniform vec2 u_resolution;
uniform float u_time;
out vec4 color;

const vec3 EYE = vec3(0.0, 3.4, -3.2);
const float GROUT = 0.035;

vec3 random3(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0xc2b2ae3du;
    return vec3(uvec3(bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
}

// How much of the pixel lies where `value` is positive.
float coverage(float value) {
    return clamp(0.5 + value / max(fwidth(value), 1e-5), 0.0, 1.0);
}

vec3 blinnPhong(vec3 point, vec3 normal, vec3 paint, float gloss) {
    vec3 toLamp = vec3(0.9 + 1.5 * sin(u_time), 2.2, 3.0) - point;
    vec3 light = normalize(toLamp);
    vec3 halfway = normalize(light + normalize(EYE - point));
    float diffuse = max(dot(normal, light), 0.0);
    float specular = gloss * pow(max(dot(normal, halfway), 0.0), 160.0);
    return 0.05 * paint + (paint * diffuse + specular) * vec3(13.0, 11.5, 9.5) / (4.0 + dot(toLamp, toLamp));
}

void main() {
    vec2 screen = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    vec3 ahead = normalize(vec3(0.0, -1.0, 1.35));
    vec3 ray = 2.2 * ahead + screen.x * vec3(1.0, 0.0, 0.0) + screen.y * vec3(0.0, ahead.z, -ahead.y);
    vec3 point = EYE - ray * EYE.y / ray.y;

    const mat2 TURN = mat2(0.87, 0.5, -0.5, 0.87);
    vec2 grid = TURN * point.xz;
    vec2 inTile = fract(grid) - 0.5;
    vec3 chance = random3(ivec2(floor(grid)));

    float edge = 0.12 - length(max(abs(inTile) - (0.38 - GROUT), 0.0));
    float star = 0.32 - dot(sqrt(abs(inTile)), vec2(0.55));
    vec3 glaze = mix(vec3(0.01, 0.1, 0.4), vec3(0.02, 0.45, 0.42), chance.x);
    glaze = mix(glaze, vec3(0.9, 0.55, 0.14), coverage(star) * step(0.6, chance.y));

    // Each tile is tilted a little, and rounded at its rim.
    vec2 slope = 0.05 * (chance.yz - 0.5) + 0.1 * inTile + inTile * (1.0 - smoothstep(0.0, 0.07, edge));
    slope = slope * TURN;
    vec3 tile = blinnPhong(point, normalize(vec3(slope.x, 1.0, slope.y)), glaze, 1.0);
    vec3 grout = blinnPhong(point, vec3(0.0, 1.0, 0.0), vec3(0.3, 0.28, 0.25), 0.0);
    vec3 radiance = mix(grout, tile, coverage(edge));
    color = vec4(pow(1.0 - exp(-1.3 * radiance), vec3(1.0 / 2.2)), 1.0);
}
