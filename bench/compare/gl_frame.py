"""Times one fragment shader on the installed OpenGL driver, and prints what `glisk bench --format json` would.

Usage: gl_frame.py SHADER WIDTH HEIGHT FRAMES PICTURE TEXTURE
"""

import json
import sys
from ctypes import c_char_p, c_float
from pathlib import Path

from gl import RGBA, RGBA8, UNSIGNED_BYTE, bind_new, gl, milliseconds, open_window, read_pixels, use_program
from PIL import Image

TEXTURE_2D, MIN_FILTER, TRILINEAR, TRIANGLES, SCISSOR_TEST, VERSION = 0xDE1, 0x2801, 0x2703, 4, 0xC11, 0x1F02
ONE_TRIANGLE = b"void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }"


def upload(path: str) -> None:
    picture = Image.open(path).convert("RGBA").transpose(Image.FLIP_TOP_BOTTOM)
    bind_new("Texture", TEXTURE_2D)
    gl("TexImage2D", TEXTURE_2D, 0, RGBA8, *picture.size, 0, RGBA, UNSIGNED_BYTE, picture.tobytes())
    gl("GenerateMipmap", TEXTURE_2D)
    gl("TexParameteri", TEXTURE_2D, MIN_FILTER, TRILINEAR)
    gl("Finish")


def draw() -> None:
    gl("DrawArrays", TRIANGLES, 0, 3)
    gl("Finish")


def make_runnable(source: bytes, width: int, height: int) -> None:
    program = use_program(source.splitlines()[0] + b"\n" + ONE_TRIANGLE, source)
    gl("Uniform2f", gl("GetUniformLocation", program, b"u_resolution"), c_float(width), c_float(height))
    gl("Uniform1f", gl("GetUniformLocation", program, b"u_time"), c_float(1))
    # llvmpipe makes machine code only when something is drawn, so one pixel is.
    gl("Scissor", 0, 0, 1, 1)
    gl("Enable", SCISSOR_TEST)
    draw()
    gl("Disable", SCISSOR_TEST)


def main(shader: str, width: int, height: int, frames: int, picture: str, texture: str) -> None:
    source = Path(shader).read_bytes()
    open_window(width, height)
    if b"u_tex0" in source:
        upload(texture)
    compile_ms = milliseconds(lambda: make_runnable(source, width, height))
    frame_ms = min(milliseconds(draw) for _ in range(frames))
    pixels = Image.frombytes("RGBA", (width, height), read_pixels(0, 0, width, height))
    pixels.transpose(Image.FLIP_TOP_BOTTOM).save(picture, compress_level=1)
    version = gl("GetString", VERSION, returns=c_char_p).decode()
    print(json.dumps({"compile_ms": compile_ms, "frame_ms_min": frame_ms, "version": version}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), sys.argv[5], sys.argv[6])
