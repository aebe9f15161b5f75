#version 330
// Drops that melt into each other. `glisk preview` makes a control for each uniform.

uniform vec2 u_resolution;
uniform float u_time;
uniform vec3 warmColor = vec3(1.0, 0.42, 0.16);
uniform vec3 coolColor = vec3(0.1, 0.5, 0.95);
uniform float melt = 0.55;  // 0.01..1.5
uniform float gloss = 90.0; // 4..200
uniform int drops = 6;      // 1..10
uniform bool shadows = true;
out vec4 color;

float field(vec3 p) {
    float d = p.y + 0.9;
    for (int i = 0; i < drops; i++) {
        vec3 phase = vec3(2.4, 1.7, 4.1) * float(i) + 0.5 * u_time;
        float e = distance(p, vec3(1.7, 0.7, 0.8) * sin(phase)) - 0.42;
        float h = max(melt - abs(d - e), 0.0);
        d = min(d, e) - h * h / (4.0 * melt);
    }
    return d;
}

float march(vec3 origin, vec3 ray) {
    float t = 2.0;
    for (int i = 0; i < 64 && t < 14.0; i++) {
        float d = field(origin + t * ray);
        if (d < 0.002) break;
        t += d;
    }
    return t;
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.004, 0.0);
    return normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
}

float shadowAt(vec3 p, vec3 sun) {
    float lit = 1.0;
    for (float t = 0.15; t < 2.2; t *= 1.35) lit = min(lit, 2.5 * field(p + t * sun) / t);
    return smoothstep(-0.8, 1.0, lit);
}

void main() {
    vec2 uv = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    vec3 eye = vec3(0.0, 1.5, 4.6), sun = normalize(vec3(-0.5, 0.8, 0.45));
    vec3 ray = normalize(vec3(uv.x, uv.y - 0.95, -2.7));
    float depth = march(eye, ray);
    vec3 p = eye + depth * ray;
    vec3 normal = normalAt(p);

    float height = smoothstep(-0.95, 0.3, p.y);
    vec3 paint = mix(coolColor * coolColor, warmColor * warmColor, height);
    float lit = shadows ? shadowAt(p, sun) : 1.0;
    float diffuse = lit * max(dot(normal, sun), 0.0);
    float shine = lit * pow(max(dot(normal, normalize(sun - ray)), 0.0), gloss);
    float rim = pow(clamp(1.0 + dot(normal, ray), 0.0, 1.0), 4.0);
    vec3 light = paint * (0.12 + 0.9 * diffuse) + 0.9 * shine + 0.4 * rim * coolColor;

    float haze = smoothstep(4.5, 10.0, depth);
    color = vec4(sqrt(mix(light, 0.025 * coolColor, haze)), 1.0);
}
