//! Each pair is a mistake and its near miss.

crate::support::cases! {
    write_to_in_parameter: "void f(float a[2]) { a[0] = a[1]; } @" / "void f(inout float a[2]) { a[0] = 1.; } @",
        "void f(Ray r) { r.origin += 1.; } @" / "vec3 f(Ray r) { r.origin += 1.; return r.origin; } @";
    integer_division_to_float: "color.x = 1 / 2;" / "color.x = 4 / 2;",
        "color.x = float(n / m);" / "color.xy = vec2(n % m, n / m);",
        "for (int i = 0; i < 8; i++) color.x = float(i / 8);" / "for (int i = 0; i < 8; i++) color.x = float(i) / 8.;",
        "color.x = u * (n / 2);" / "color.x = table[n / 2];";
    length_is_a_count: "color.x = normal.length();" / "color.x = length(normal) / float(normal.length());",
        "color.xy = uv / uv.length();" / "for (int i = 0; i < uv.length(); i++) color.x += table[i] / table.length();";
    truncating_conversion: "color.x = table[int(u * 3.)];" / "color.x = table[int(floor(u * 3. + 0.5))];",
        "color.x = round(2.5);" / "color.x = roundEven(2.5);";
    float_equality: "if (uv.x * 3. == 1.) discard;" / "if (u == 1. || length(uv) == 0.) discard;",
        "if (u * 0.1 != 0.3) discard;" / "float d = length(uv); if (min(d, u) == d) discard;";
    diagonal_matrix_constructor: "color = mat4(0.5)[0];" / "color = mat4(1.0)[0];";
    mixed_multiply_order: "color = M * vec4(u) + vec4(u) * M;" / "color = M * vec4(u) + vec4(u) * V;";
    componentwise_transform: "color = matrixCompMult(M, V)[0];" / "color = matrixCompMult(M, mat4(2.))[0];";
    struct_constructor_order: "vec3 origin = normal, direction = normal; Ray r = Ray(direction, origin);"
        / "vec3 origin = normal, direction = normal; Ray r = Ray(origin, direction);";
    inverse_trig_domain: "color.x = acos(dot(normal, normal.yzx));" / "color.x = acos(clamp(dot(normal, normal.yzx), -1., 1.));",
        "float c = dot(normalize(normal), normalize(normal.yzx)); color.x = asin(c);" / "color.x = asin(sin(u));",
        "color.x = asin(2. * sin(u));" / "float c = dot(normal, normal.yzx); if (abs(c) < 1.) color.x = acos(c);";
    atan_loses_quadrant: "color.x = atan(uv.y / uv.x);" / "color.x = atan(uv.y, uv.x);",
        "float slope = uv.y / uv.x; color.x = atan(slope);" / "color.x = atan(uv.y / length(uv)) + atan(uv.y / (length(uv) + uv.x));";
    angle_in_degrees: "color.x = sin(90.);" / "color.x = sin(radians(90.)) + sin(u * 90.);",
        "float f(float a) { return cos(a); } @ color.x = f(45.);" / "color.x = cos(3.);";
    smoothstep_edge_order: "color.x = smoothstep(1., 0., u);" / "color.x = smoothstep(0., 1., u);",
        "color.x = smoothstep(u + 0.1, u - 0.1, uv.x);" / "color.x = smoothstep(u - 0.1, u + 0.1, uv.x) + smoothstep(u, 0., uv.x);",
        "color.xy = smoothstep(vec2(0, 1), vec2(1), uv);" / "color.xy = smoothstep(vec2(0, 2), vec2(1, 3), uv);",
        "float w = fwidth(uv.x); color.x = smoothstep(-w, w, uv.x);" / "float w = max(fwidth(uv.x), 1e-6); color.x = smoothstep(-w, w, uv.x);";
    negative_modulo: "for (int i = 0; i < 4; i++) color.x = table[(i - 1) % 4];" / "for (int i = 0; i < 4; i++) color.x = table[(i + 3) % 4];",
        "color.x = mod(-1., 3.);" / "color.x = mod(u, 3.) + table[n % 4];";
    non_unit_direction: "color.rgb = reflect(vec3(u), normal);" / "color.rgb = reflect(normal, normalize(normal));",
        "vec3 N = normal; color.x = max(dot(N, vec3(0, 1, 0)), 0.);" / "color.x = max(dot(normalize(normal), vec3(0, 1, 0)), 0.);";
    normal_matrix: "gl_Position = V * M * vec4(uv, 0, 1); gl_Position = M * vec4(normal, 1); color.rgb = mat3(M) * normal;"
        / "gl_Position = M * vec4(normal, 1); color.rgb = transpose(inverse(mat3(M))) * normal;";
    implicit_lod_outside_fragment: "gl_Position = texture(image, uv);" / "gl_Position = textureLod(image, uv, 0.);";
    fragcoord_as_normalized: "color = texture(image, gl_FragCoord.xy);" / "color = texture(image, gl_FragCoord.xy / u);",
        "vec2 p = gl_FragCoord.xy; color.xy = p * 2. - 1.;" / "vec2 p = gl_FragCoord.xy; p /= u; color.xy = p * 2. - 1.;";
    frag_depth_write: "if (u > 0.) gl_FragDepth = u;" / "if (u > 0.) gl_FragDepth = u; else discard;",
        "if (u > 0.) return; gl_FragDepth = u;" / "gl_FragDepth = gl_FragCoord.z; if (u > 0.) gl_FragDepth = u;",
        "gl_FragDepth = gl_FragCoord.z;" / "gl_FragDepth = u;";
    low_precision_range: "#version 300 es\nin mediump vec4 p; @ gl_Position = p;" / "#version 300 es\nin vec4 p; @ gl_Position = p;",
        "#version 300 es\nout highp vec4 c; @ for (lowp int i = 0; i < 1000; i++) c = vec4(i);"
            / "#version 300 es\nout highp vec4 c; @ for (mediump int i = 0; i < 1000; i++) c = vec4(i);";
    unportable_precision: "color.x = fract(sin(u) * 43758.5453);" / "color.x = fract(sin(u) * 4.);";
    implementation_defined_layout: "uniform B { float x; }; @" / "layout(std140) uniform B { float x; }; @";
    block_binding: "layout(binding = 0) uniform A { float x; } a[2]; layout(binding = 1) uniform B { float y; }; @"
        / "layout(binding = 1) uniform A { float x; }; layout(binding = 1) buffer B { float y; }; @";
    resource_limit: "layout(std140) uniform B { float x[1025]; }; @" / "layout(std140) uniform B { float x[1024]; }; @";
    deprecated_name: "#version 330\nvarying vec4 v; @ gl_FragColor = v;" / "#version 120\nvarying vec4 v; @ gl_FragColor = v;",
        "#version 330\n @ float x = noise1(1.);" / "#version 330\n// no varying here\n @ float texture2D = 1.;";
    uniform_only_computation: "color = inverse(M * V)[0];" / "color = inverse(M * uv.x)[0];";
    dynamic_uniform_index: "uniform vec4 big[64]; @ color = big[int(uv.x)];" / "uniform vec4 big[64]; @ color = big[n];";
    prefer_builtin: "color.x = 1. / sqrt(u);" / "color.x = 2. / sqrt(u);",
        "color.x = uv.x * (1. - u) + uv.y * u;" / "color.x = uv.x * (1. - u) + uv.y * uv.x;",
        "color.xy = vec2(sin(uv.x * u), sin(uv.y * u));" / "color.xy = vec2(sin(uv.x * u), cos(uv.y * u));";
}
