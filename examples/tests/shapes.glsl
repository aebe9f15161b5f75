// Signed distances.

float box(vec2 p, vec2 half_size) {
    vec2 d = abs(p) - half_size;
    return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0);
}

vec2 rotated(vec2 p, float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p;
}
