#include "shapes.glsl"

void test_box() {
    expect(box(vec2(0.0), vec2(1.0)) < 0.0);
    expect_eq(box(vec2(4.0, 5.0), vec2(1.0)), 5.0);
}

void test_rotated() {
    expect_near(rotated(vec2(1.0, 0.0), radians(90.0)), vec2(0.0, 1.0));
}
