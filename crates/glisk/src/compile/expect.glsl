// What comes before a file of unit tests. An expectation that fails assigns its values to `glisk_log_` variables.
#ifdef GL_ES
precision highp float;
precision highp int;
#endif

#define GLISK_EQ(T) void expect_eq(T a, T b) { if (a != b) { T glisk_log_actual = a, glisk_log_expected = b; } }
#define GLISK_FAIL(T) { T glisk_log_actual = a, glisk_log_expected = b; float glisk_log_tolerance = t; }
#define GLISK_NEAR(T, near) void expect_near(T a, T b, float t) { if (!(near)) GLISK_FAIL(T) }
#define GLISK_FLOAT(T, near) GLISK_EQ(T) GLISK_NEAR(T, near) void expect_near(T a, T b) { expect_near(a, b, 1e-5); }
#define GLISK_CLOSE(T, a, b) all(lessThanEqual(abs(a - b), T(t)))
#define GLISK_COLUMNS(T, i, j) GLISK_CLOSE(T, a[i], b[i]) && GLISK_CLOSE(T, a[j], b[j])

void expect(bool a) { if (!a) { bool glisk_log_actual = a; } }
GLISK_EQ(bool) GLISK_EQ(bvec2) GLISK_EQ(bvec3) GLISK_EQ(bvec4)
GLISK_EQ(int) GLISK_EQ(ivec2) GLISK_EQ(ivec3) GLISK_EQ(ivec4)
#if __VERSION__ >= 130
GLISK_EQ(uint) GLISK_EQ(uvec2) GLISK_EQ(uvec3) GLISK_EQ(uvec4)
#endif
GLISK_FLOAT(float, abs(a - b) <= t)
GLISK_FLOAT(vec2, GLISK_CLOSE(vec2, a, b))
GLISK_FLOAT(vec3, GLISK_CLOSE(vec3, a, b))
GLISK_FLOAT(vec4, GLISK_CLOSE(vec4, a, b))
GLISK_FLOAT(mat2, GLISK_COLUMNS(vec2, 0, 1))
GLISK_FLOAT(mat3, GLISK_COLUMNS(vec3, 0, 1) && GLISK_COLUMNS(vec3, 1, 2))
GLISK_FLOAT(mat4, GLISK_COLUMNS(vec4, 0, 1) && GLISK_COLUMNS(vec4, 2, 3))
#if __VERSION__ >= 400
GLISK_FLOAT(double, abs(a - b) <= t)
GLISK_FLOAT(dvec2, GLISK_CLOSE(dvec2, a, b))
GLISK_FLOAT(dvec3, GLISK_CLOSE(dvec3, a, b))
GLISK_FLOAT(dvec4, GLISK_CLOSE(dvec4, a, b))
#endif
