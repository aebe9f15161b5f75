#!/usr/bin/env python3
"""Compares `glisk reflect` with an OpenGL driver on random blocks, and compiles the host code that it writes.

Usage: layouts.py GLISK [COUNT] [SEED]. Needs EGL with OpenGL 4.5, rustc, cc, c++ and Node.js.
"""

import ctypes as c
import json
import pathlib
import random
import subprocess
import sys
import tempfile

NAMES = "type self new fn match register delete Self _pad4 near length".split() + [f"m{n}" for n in range(9)]


def random_block(rng, index):
    """Gives the declarations of one block, and whether it is a buffer."""
    structs = []

    def numeric():
        scalar = rng.choice(["", "", "", "d", "i", "u", "b"])
        size = lambda: rng.randint(2, 4)
        plain = {"": "float", "d": "double", "i": "int", "u": "uint", "b": "bool"}[scalar]
        matrix = f"{scalar}mat{size()}x{size()}" if scalar in "d" else plain
        return rng.choice([plain, f"{scalar}vec{size()}", matrix])

    def members(depth):
        found = []
        for name in rng.sample(NAMES, rng.randint(1, 5)):
            kind = numeric()
            if depth < 3 and rng.random() < 0.2:
                inner = " ".join(members(depth + 1))
                kind = f"S{index}_{len(structs)}"
                structs.append(f"struct {kind} {{ {inner} }};\n")
            dimensions = "".join(f"[{rng.randint(1, 3)}]" for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))
            found.append(f"{kind} {name}{dimensions};")
        return found

    is_buffer = rng.random() < 0.6
    lines = [rng.choice(["", "", "layout(row_major) ", "layout(column_major) "]) + line for line in members(0)]
    packing = rng.choice(["std140", "std430", "std430"] if is_buffer else ["std140"])
    if rng.random() < 0.15:
        lines[0] = f"layout(offset = {32 * rng.randint(1, 4)}) {lines[0]}"
    if rng.random() < 0.15:
        lines[-1] = f"layout(align = {rng.choice([16, 32, 64])}) {lines[-1]}"
    order = rng.choice(["", "", ", row_major"])
    storage = "buffer" if is_buffer else "uniform"
    return "".join(structs) + f"layout({packing}{order}) {storage} B{index} {{ {' '.join(lines)} }} b{index};\n", is_buffer


class Driver:
    def __init__(self):
        self.egl = egl = c.CDLL("libEGL.so.1")
        egl.eglGetDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = c.c_void_p
        display = c.c_void_p(egl.eglGetDisplay(None))
        assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(0x30A2)
        version = (c.c_int * 7)(0x3098, 4, 0x30FB, 5, 0x30FD, 1, 0x3038)
        assert egl.eglMakeCurrent(display, None, None, c.c_void_p(egl.eglCreateContext(display, None, None, version)))

    def __getattr__(self, name):
        kind = c.CFUNCTYPE(c.c_char_p if name == "glGetString" else c.c_int)
        return kind(self.egl.eglGetProcAddress(name.encode()))

    def layout(self, source, is_buffer):
        """Gives the block's size, and each variable's offset, strides and matrix order."""
        program = self.glCreateShaderProgramv(0x91B9, 1, c.byref(c.c_char_p(source.encode())))
        blocks, variables = (0x92E6, 0x92E5) if is_buffer else (0x92E2, 0x92E1)

        def query(interface, index, *properties):
            values = (c.c_int * len(properties))()
            self.glGetProgramResourceiv(program, interface, index, len(values), type(values)(*properties), len(values), None, values)
            return list(values)

        size, count = query(blocks, 0, 0x9303, 0x9304)
        found = {}
        for index in range(count):
            name = c.create_string_buffer(512)
            self.glGetProgramResourceName(program, variables, index, 512, None, name)
            found[name.value.decode()] = query(variables, index, 0x92FC, 0x92FE, 0x92FF, 0x9300)
        self.glDeleteProgram(program)
        return size, found


def variables(members, prefix, shift):
    """The same facts from glisk's JSON, under OpenGL's names."""
    for member in members:
        elements = [(prefix + member["name"], 0)]
        is_struct = bool(member["members"])
        for count in member["dimensions"][: None if is_struct else -1]:
            elements = [(f"{name}[{at}]", flat * count + at) for name, flat in elements for at in range(count)]
        stride = member["array_stride"] or 0
        for name, flat in elements:
            if is_struct:
                yield from variables(member["members"], name + ".", shift + flat * stride)
            else:
                last = member["dimensions"][-1] if stride else 0
                facts = [stride, member["matrix_stride"] or 0, int(bool(member["row_major"]))]
                yield name + ("[0]" if stride else ""), [member["offset"] + shift + flat * last * stride, *facts]


def main(glisk, count="1000", seed="1"):
    rng, driver, folder = random.Random(seed), Driver(), pathlib.Path(tempfile.mkdtemp())
    run = lambda *command: subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=folder).stdout
    glisk, code = pathlib.Path(glisk).resolve(), {"rust": "", "c": "", "ts": ""}
    differing = compared = trimmed = 0
    shader = lambda declarations: f"#version 450\nlayout(local_size_x = 1) in;\n{declarations}void main() {{}}\n"
    blocks = [random_block(rng, index) for index in range(int(count))]
    for start in range(0, len(blocks), 25):
        batch = blocks[start : start + 25]
        (folder / "batch.comp").write_text(shader("".join(text for text, _ in batch)))
        reflected = json.loads(run(glisk, "reflect", "batch.comp", "--format", "json"))["blocks"]
        for (text, is_buffer), block in zip(batch, reflected, strict=True):
            size, theirs = driver.layout(shader(text), is_buffer)
            ours = dict(variables(block["members"], block["name"] + ".", 0))
            compared += len(theirs)
            wrong = {name: (ours.get(name), facts) for name, facts in theirs.items() if ours.get(name) != facts}
            # Mesa rounds every size up to 16, and leaves out the end padding of a last struct that holds a `dvec4`.
            last, excess = block["members"][-1], -(-block["size"] // 16) * 16 - size
            is_trimmed = excess > 0 and bool(last["members"]) and last["align"] == 32
            trimmed += is_trimmed
            if wrong or not theirs or excess and not is_trimmed:
                differing += 1
                print(text, (block["size"], size), list(wrong.items())[:2], sep="\n")
        for language, path in [("rust", "batch.rs"), ("c", "batch.h"), ("ts", "batch.ts")]:
            subprocess.run([glisk, "reflect", "batch.comp", "--format", language, "-o", path], check=True, cwd=folder, stderr=subprocess.DEVNULL)
            code[language] += (folder / path).read_text().replace("#pragma once", "")
            if language != "ts":
                run(glisk, "reflect", "batch.comp", "--verify", path)
    print(f"{driver.glGetString(0x1F02).decode()}: {differing} of {count} blocks differ, in {compared} variables")
    print(f"{trimmed} more have a smaller size there, without the padding that ends their last struct", flush=True)
    for language, path in [("rust", "all.rs"), ("c", "all.c"), ("ts", "all.mts")]:
        (folder / path).write_text(code[language])
    run("rustc", "--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings", "all.rs")
    run("cc", "-std=c11", "-Wall", "-Werror", "-pedantic", "-fsyntax-only", "all.c")
    run("c++", "-std=c++20", "-Wall", "-Werror", "-fsyntax-only", "-xc++", "all.c")
    run("node", "all.mts")
    print("the Rust, C, C++ and TypeScript compile, and --verify accepts the Rust and the C")
    return differing > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
