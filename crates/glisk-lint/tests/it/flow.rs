//! The rules that lean hardest on flow analysis. Each pair is a mistake and its near miss.

crate::support::cases! {
    uninitialized_read:
        "float x; color = vec4(x);" / "float x; x = u; color = vec4(x);",
        "float x; if (u > 0.) x = 1.; color = vec4(x);" / "float x; if (u > 0.) x = 1.; else x = 2.; color = vec4(x);",
        "float x; if (u > 0.) { if (n > 0) x = 1.; } color = vec4(x);" / "float x; if (u > 0.) x = 1.; if (u > 0.) color = vec4(x);",
        "float x; if (n == 0) color = vec4(x); x = 1.;" / "float x; if (n == 0) x = 1.; else if (n == 1) x = 2.; color = vec4(x);",
        "float x; if (u > 0.) return; color = vec4(x);" / "float x; if (u > 0.) x = 1.; else return; color = vec4(x);",
        "vec4 c; c.rgb = normal; color = c;" / "vec4 c; c.rgb = normal; color = c.rgbr;",
        "Ray r; r.origin = normal; color.rgb = r.direction;" / "Ray r; r.origin = normal; color.rgb = r.origin;",
        "float sum; for (int i = 0; i < n; i++) sum += u;" / "float d; for (int i = 0; i < n; i++) d = u; color = vec4(d);",
        "float last; for (int i = 0; i < n; i++) { color = vec4(last); last = u; }"
            / "float last; for (int i = 0; i < n; i++) { if (i > 0) color = vec4(last); last = u; }",
        "float d; for (int i = 0; i < n; i++) { if (u > 0.) break; d = min(d, u); }"
            / "float d; switch (n) { case 0: d = 1.; case 1: break; default: d = 2.; } color = vec4(d);",
        "void f(out float x) { x += 1.; } @ float y; f(y);" / "void f(out float x) { x = 1.; } @ float y; f(y); color = vec4(y);",
        "void f(out float x) {} @ float y; f(y); color = vec4(y);" / "void f(inout float x) { x = 1.; } @ float y; f(y); color = vec4(y);",
        "void f(inout float x) { x += 1.; } @ float y; f(y);" / "float whole; color = vec4(modf(u, whole)); color.x = whole;",
        "float g; void f() { g += u; } @ f();" / "float g; void f() { g += u; } @ g = 0.; f();",
        "float g; @ color = vec4(g); g = 1.;" / "float g; void f() { g = u; } @ f(); color = vec4(g);",
        "float t; if (u > 0. && t > 0.) discard;" / "bool f(out float t) { t = u; return true; } @ float t; if (u > 0. && f(t)) color.x = t;",
        "color += vec4(u);" / "color = vec4(0); color += vec4(u);",
        "#version 430\nlayout(local_size_x = 8) in; shared uint count; @ atomicAdd(count, 1u);"
            / "#version 430\nlayout(local_size_x = 8) in; shared uint count; @ if (gl_LocalInvocationIndex == 0u) count = 0u; barrier(); atomicAdd(count, 1u);";
    index_out_of_bounds:
        "for (int i = 0; i <= 4; i++) color.x = table[i];" / "for (int i = 0; i < 4; i++) color.x = table[i];",
        "for (int i = 0; i < 4; i++) color.x = table[i + 1];" / "for (int i = 0; i < 4; i++) if (i < 3) color.x = table[i + 1];",
        "for (int i = 3; i >= 0; i--) color.x = table[i - 1];" / "for (int i = 3; i > 0; i--) color.x = table[i - 1];",
        "for (int i = 0; i < 5; i += 2) color.x = table[i];" / "for (int i = 0; i < 5; i += 3) color.x = table[i];",
        "for (int i = 0; i < 9; i++) color.x = table[i];" / "for (int i = 0; i < 9; i++) { if (i == n) break; color.x = table[i]; }",
        "int i = 3; color.x = normal[i];" / "color.x = table[n] + table[int(fract(u) * 4.)];";
    pow_domain:
        "color.x = pow(sin(u), 3.);" / "color.x = pow(0.5 + 0.5 * sin(u), 3.);",
        "float d = uv.x - 0.5; color.x = pow(d, 2.);" / "float d = uv.x - 0.5; if (d > 0.) color.x = pow(d, 2.);",
        "color.x = pow(dot(normalize(normal), vec3(0, 1, 0)), 8.);" / "color.x = pow(max(dot(normalize(normal), vec3(0, 1, 0)), 0.), 8.);",
        "float zero = 0.; color.x = pow(zero, 0.);" / "color.x = pow(u, 2.2) + pow(sin(u) * sin(u), 0.5);";
    non_uniform_derivative:
        "if (uv.x > 0.5) color = texture(image, uv);" / "if (u > 0.5) color = texture(image, uv);",
        "if (uv.x > 0.5) discard; color.x = fwidth(uv.y);" / "color.x = fwidth(uv.y); if (uv.x > 0.5) discard;",
        "for (int i = 0; i < 4; i++) { vec4 c = texture(image, uv); if (c.a > 0.) break; }"
            / "for (int i = 0; i < 4; i++) { if (uv.x > 0.) break; } color = texture(image, uv);",
        "vec4 f(vec2 p) { return texture(image, p); } @ if (uv.x > 0.) color = f(uv);"
            / "vec4 f(vec2 p, float k) { return k > 0. ? texture(image, p) : vec4(0); } @ color = f(uv, u);",
        "float k = u; if (uv.x > 0.) k = 0.; if (k > 0.) color = texture(image, uv);"
            / "float k = u; if (uv.x > k) color.x = 0.; if (k > 0.) color = texture(image, uv);";
}
