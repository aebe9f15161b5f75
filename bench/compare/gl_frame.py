"""Times one fragment shader on the installed OpenGL driver, and prints what `glisk bench --format json` would.

Usage: gl_frame.py SHADER WIDTH HEIGHT FRAMES PICTURE TEXTURE
"""

import ctypes
import json
import sys
import time
from collections.abc import Callable
from ctypes import byref, c_char_p, c_float, c_int, c_uint, c_void_p
from pathlib import Path
from typing import Any

from PIL import Image

EGL = ctypes.CDLL("libEGL.so.1")
for name in ("eglGetProcAddress", "eglGetPlatformDisplay", "eglCreateContext"):
    getattr(EGL, name).restype = c_void_p

SURFACELESS, OPENGL_API, MAJOR_VERSION, MINOR_VERSION, NONE = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
TEXTURE_2D, RGBA, RGBA8, UNSIGNED_BYTE, MIN_FILTER, TRILINEAR = 0xDE1, 0x1908, 0x8058, 0x1401, 0x2801, 0x2703
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT, TRIANGLES, SCISSOR_TEST = 0x8D40, 0x8D41, 0x8CE0, 4, 0xC11
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS, VERSION = 0x8B31, 0x8B30, 0x8B82, 0x1F02

ONE_TRIANGLE = "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }"


def gl(name: str, *args: object, returns: type = c_int) -> Any:
    return ctypes.CFUNCTYPE(returns)(EGL.eglGetProcAddress(f"gl{name}".encode()))(*args)


def bind_new(kind: str, *target: int) -> c_uint:
    name = c_uint()
    gl(f"Gen{kind}s", 1, byref(name))
    gl(f"Bind{kind}", *target, name)
    return name


def open_window(width: int, height: int) -> None:
    display = c_void_p(EGL.eglGetPlatformDisplay(SURFACELESS, None, None))
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(OPENGL_API)
    context = EGL.eglCreateContext(display, None, None, (c_int * 5)(MAJOR_VERSION, 4, MINOR_VERSION, 5, NONE))
    if not context or not EGL.eglMakeCurrent(display, None, None, c_void_p(context)):
        sys.exit("there is no OpenGL 4.5 driver")
    bind_new("VertexArray")
    bind_new("Framebuffer", FRAMEBUFFER)
    gl("FramebufferRenderbuffer", FRAMEBUFFER, COLOR_ATTACHMENT, RENDERBUFFER, bind_new("Renderbuffer", RENDERBUFFER))
    gl("RenderbufferStorage", RENDERBUFFER, RGBA8, width, height)
    gl("Viewport", 0, 0, width, height)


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
    program, linked = gl("CreateProgram"), c_int()
    for stage, text in [(VERTEX_SHADER, source.splitlines()[0] + f"\n{ONE_TRIANGLE}".encode()), (FRAGMENT_SHADER, source)]:
        shader = gl("CreateShader", stage)
        gl("ShaderSource", shader, 1, byref(c_char_p(text)), None)
        gl("CompileShader", shader)
        gl("AttachShader", program, shader)
    gl("LinkProgram", program)
    gl("GetProgramiv", program, LINK_STATUS, byref(linked))
    if not linked:
        sys.exit("the driver rejects the shader")
    gl("UseProgram", program)
    gl("Uniform2f", gl("GetUniformLocation", program, b"u_resolution"), c_float(width), c_float(height))
    gl("Uniform1f", gl("GetUniformLocation", program, b"u_time"), c_float(1))
    # llvmpipe makes machine code only when something is drawn, so one pixel is.
    gl("Scissor", 0, 0, 1, 1)
    gl("Enable", SCISSOR_TEST)
    draw()
    gl("Disable", SCISSOR_TEST)


def milliseconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def main(shader: str, width: int, height: int, frames: int, picture: str, texture: str) -> None:
    source, pixels = Path(shader).read_bytes(), ctypes.create_string_buffer(4 * width * height)
    open_window(width, height)
    if b"u_tex0" in source:
        upload(texture)
    compile_ms = milliseconds(lambda: make_runnable(source, width, height))
    frame_ms = min(milliseconds(draw) for _ in range(frames))
    gl("ReadPixels", 0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels)
    Image.frombytes("RGBA", (width, height), pixels.raw).transpose(Image.FLIP_TOP_BOTTOM).save(picture, compress_level=1)
    version = gl("GetString", VERSION, returns=c_char_p).decode()
    print(json.dumps({"compile_ms": compile_ms, "frame_ms_min": frame_ms, "version": version}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), sys.argv[5], sys.argv[6])
