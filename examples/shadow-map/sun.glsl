#pragma once

const vec3 TO_SUN = normalize(vec3(-0.7, 0.8, 0.35));

// An orthographic view along the sun's rays, with all three axes from -1 to 1.
vec3 seenFromSun(vec3 point) {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), TO_SUN));
    return point * mat3(right, cross(TO_SUN, right), -TO_SUN) / 4.0;
}
