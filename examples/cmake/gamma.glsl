vec3 encode(vec3 linear) {
    return pow(max(linear, 0.0), vec3(1.0 / 2.2));
}
