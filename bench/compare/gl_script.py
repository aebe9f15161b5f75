"""Runs a `.shader_test` that sets blend factors, which piglit's runner cannot, and prints the milliseconds it took.

It knows only the commands that such a benchmark needs. Python's start-up is left out of the time.
"""

import re
import sys
from ctypes import c_float
from pathlib import Path

from gl import gl, milliseconds, open_window, read_pixels, use_program

NAMES = {"GL_BLEND": 0xBE2, "GL_SRC_ALPHA": 0x302, "GL_ONE_MINUS_SRC_ALPHA": 0x303, "GL_TRIANGLE_STRIP": 5}
COLOR_BUFFER = 0x4000


def run(script: str) -> None:
    parts = re.split(r"^\[(.*)\]\n", script, flags=re.MULTILINE)
    sections, tolerance = dict(zip(parts[1::2], parts[2::2])), 0.01
    open_window(*map(int, sections["require"].split("SIZE")[1].split()[:2]))
    program = use_program(sections["vertex shader"].encode(), sections["fragment shader"].encode())
    for line in filter(None, sections["test"].splitlines()):
        match line.split():
            case ["enable", name]:
                gl("Enable", NAMES[name])
            case ["blend", "func", source, target]:
                gl("BlendFunc", NAMES[source], NAMES[target])
            case ["clear", "color", *color]:
                gl("ClearColor", *(c_float(float(channel)) for channel in color))
            case ["clear"]:
                # Otherwise the driver could drop the frame before.
                gl("Finish")
                gl("Clear", COLOR_BUFFER)
            case ["uniform", "float", name, value]:
                gl("Uniform1f", gl("GetUniformLocation", program, name.encode()), c_float(float(value)))
            case ["draw", "arrays", "instanced", mode, *counts]:
                gl("DrawArraysInstanced", NAMES[mode], *map(int, counts))
            case ["tolerance", value, *_]:
                tolerance = float(value)
            case ["probe", "rgb", x, y, *color]:
                seen = read_pixels(int(x), int(y), 1, 1)
                if any(abs(byte / 255 - float(wanted)) > tolerance for byte, wanted in zip(seen, color)):
                    sys.exit(f"`{line}` fails")
            case _:
                sys.exit(f"`{line}` is not known")


if __name__ == "__main__":
    print(milliseconds(lambda: run(Path(sys.argv[1]).read_text())))
