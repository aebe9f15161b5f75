"""Just enough OpenGL, with no window."""

import ctypes
import sys
import time
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p
from typing import Any

EGL = ctypes.CDLL("libEGL.so.1")
for name in ("eglGetProcAddress", "eglGetPlatformDisplay", "eglCreateContext"):
    getattr(EGL, name).restype = c_void_p

SURFACELESS, OPENGL_API, MAJOR_VERSION, MINOR_VERSION, NONE = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
RGBA, RGBA8, UNSIGNED_BYTE, FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT = 0x1908, 0x8058, 0x1401, 0x8D40, 0x8D41, 0x8CE0
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS = 0x8B31, 0x8B30, 0x8B82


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


def use_program(vertex: bytes, fragment: bytes) -> int:
    program, linked = gl("CreateProgram"), c_int()
    for stage, text in [(VERTEX_SHADER, vertex), (FRAGMENT_SHADER, fragment)]:
        shader = gl("CreateShader", stage)
        gl("ShaderSource", shader, 1, byref(c_char_p(text)), None)
        gl("CompileShader", shader)
        gl("AttachShader", program, shader)
    gl("LinkProgram", program)
    gl("GetProgramiv", program, LINK_STATUS, byref(linked))
    if not linked:
        sys.exit("the driver rejects the shader")
    gl("UseProgram", program)
    return int(program)


def read_pixels(x: int, y: int, width: int, height: int) -> bytes:
    pixels = ctypes.create_string_buffer(4 * width * height)
    gl("ReadPixels", x, y, width, height, RGBA, UNSIGNED_BYTE, pixels)
    return pixels.raw


def milliseconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)
