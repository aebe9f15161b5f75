"""A script of 10,000 draws of one small square each, which is too long to keep as a file."""

from pathlib import Path

SQUARE = "draw arrays GL_TRIANGLE_STRIP 0 4\n"
PROGRAM = """[require]
GLSL >= 3.30
SIZE 1280 720

[vertex shader]
#version 330 core
uniform vec2 u_at;
out vec2 v_corner;
void main() {
    v_corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(u_at + 0.02 * v_corner, 0.0, 1.0);
}

[fragment shader]
#version 330 core
in vec2 v_corner;
out vec4 fragColor;
void main() { fragColor = vec4(v_corner, 1.0, 1.0); }

[test]
"""


def write(folder: Path) -> Path:
    script = folder / "small_draws.shader_test"
    draws = (
        f"uniform vec2 u_at {i * 0.377 % 1.8 - 0.9:.3f} {i * 0.713 % 1.8 - 0.9:.3f}\n{SQUARE}" for i in range(10_000)
    )
    script.write_text(PROGRAM + "".join(draws) + f"uniform vec2 u_at -1 -1\n{SQUARE}probe rgb 0 0 0.04 0.07 1.0\n")
    return script
