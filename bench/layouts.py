#!/usr/bin/env python3
"""Compares `glisk reflect` with an OpenGL driver on random blocks, and compiles the host code that it writes.

Usage: layouts.py GLISK [COUNT] [SEED]. Needs EGL with OpenGL 4.5, rustc, cc, c++ and Node.js.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_int, create_string_buffer
from pathlib import Path
from typing import Any, NamedTuple

from commands import run
from compare.gl import gl, open_window

NAMES = "type self new fn match register delete Self _pad4 near length".split() + [f"m{n}" for n in range(9)]
SCALARS = {"": "float", "d": "double", "i": "int", "u": "uint", "b": "bool"}
SUFFIXES = {"rust": ".rs", "c": ".c", "ts": ".mts"}
BATCH = 25

RENDERER, COMPUTE_SHADER, DATA_SIZE, VARIABLE_COUNT = 0x1F01, 0x91B9, 0x9303, 0x9304
UNIFORM, UNIFORM_BLOCK, BUFFER_VARIABLE, STORAGE_BLOCK = 0x92E1, 0x92E2, 0x92E5, 0x92E6
OFFSET, ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR = 0x92FC, 0x92FE, 0x92FF, 0x9300


class Block(NamedTuple):
    declarations: str
    is_buffer: bool


def random_block(rng: random.Random, index: int) -> Block:
    structs: list[str] = []

    def numeric() -> str:
        scalar = rng.choice(["", "", "", "d", "i", "u", "b"])
        matrix = f"{scalar}mat{rng.randint(2, 4)}x{rng.randint(2, 4)}" if scalar in "d" else SCALARS[scalar]
        return rng.choice([SCALARS[scalar], f"{scalar}vec{rng.randint(2, 4)}", matrix])

    def members(depth: int) -> list[str]:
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
    head = f"layout({packing}{rng.choice(['', '', ', row_major'])}) {'buffer' if is_buffer else 'uniform'}"
    return Block("".join(structs) + f"{head} B{index} {{ {' '.join(lines)} }} b{index};\n", is_buffer)


def shader(*blocks: Block) -> str:
    declarations = "".join(block.declarations for block in blocks)
    return f"#version 450\nlayout(local_size_x = 1) in;\n{declarations}void main() {{}}\n"


def driver_layout(block: Block) -> tuple[int, dict[str, list[int]]]:
    """Gives the block's size, and each variable's offset, strides and matrix order."""
    program = gl("CreateShaderProgramv", COMPUTE_SHADER, 1, byref(c_char_p(shader(block).encode())))
    blocks, variables = (STORAGE_BLOCK, BUFFER_VARIABLE) if block.is_buffer else (UNIFORM_BLOCK, UNIFORM)

    def query(interface: int, index: int, *properties: int) -> list[int]:
        count = len(properties)
        keys, values = (c_int * count)(*properties), (c_int * count)()
        gl("GetProgramResourceiv", program, interface, index, count, keys, count, None, values)
        return list(values)

    size, count = query(blocks, 0, DATA_SIZE, VARIABLE_COUNT)
    found, name = {}, create_string_buffer(512)
    for index in range(count):
        gl("GetProgramResourceName", program, variables, index, len(name), None, name)
        found[name.value.decode()] = query(variables, index, OFFSET, ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR)
    gl("DeleteProgram", program)
    return size, found


def variables(members: list[dict[str, Any]], prefix: str, shift: int) -> Iterator[tuple[str, list[int]]]:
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


def verdict(block: Block, reflected: dict[str, Any]) -> str:
    size, theirs = driver_layout(block)
    ours = dict(variables(reflected["members"], reflected["name"] + ".", 0))
    wrong = [(name, ours.get(name), facts) for name, facts in theirs.items() if ours.get(name) != facts]
    # Mesa rounds every size up to 16.
    last, excess = reflected["members"][-1], -(-reflected["size"] // 16) * 16 - size
    if theirs and not wrong and excess == 0:
        return "are the same"
    if theirs and not wrong and excess > 0 and last["members"] and last["align"] == 32:
        return "are the same, but the driver's size leaves out the padding that ends their last struct"
    print(block.declarations, (reflected["size"], size), wrong[:2], sep="\n")
    return "differ"


def compare(glisk: str, blocks: list[Block], folder: Path) -> Iterator[str]:
    """Yields each block's verdict, and adds its host code to the files named `all`."""
    (source := folder / "batch.comp").write_text(shader(*blocks))
    yield from map(verdict, blocks, json.loads(run(glisk, "reflect", source, "--format", "json"))["blocks"])
    for language, suffix in SUFFIXES.items():
        run(glisk, "reflect", source, "--format", language, "-o", host := source.with_suffix(suffix))
        if language != "ts":
            run(glisk, "reflect", source, "--verify", host)
        with host.with_stem("all").open("a") as whole:
            whole.write(host.read_text().replace("#pragma once", ""))


def compile_hosts(folder: Path) -> None:
    run(
        "rustc",
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "-Dwarnings",
        "--out-dir",
        folder,
        folder / "all.rs",
    )
    run("cc", "-std=c11", "-Wall", "-Werror", "-pedantic", "-fsyntax-only", folder / "all.c")
    run("c++", "-std=c++20", "-Wall", "-Werror", "-fsyntax-only", "-xc++", folder / "all.c")
    run("node", folder / "all.mts")


def main(glisk: str, count: str = "1000", seed: str = "1") -> None:
    open_window(1, 1)
    print(gl("GetString", RENDERER, returns=c_char_p).decode())
    rng = random.Random(seed)
    blocks = [random_block(rng, index) for index in range(int(count))]
    with tempfile.TemporaryDirectory() as scratch:
        batches = (blocks[start : start + BATCH] for start in range(0, len(blocks), BATCH))
        verdicts = Counter(each for batch in batches for each in compare(glisk, batch, Path(scratch)))
        for text, number in verdicts.most_common():
            print(f"{number} of {count} {text}", flush=True)
        compile_hosts(Path(scratch))
    print("the Rust, C, C++ and TypeScript compile, and --verify accepts the Rust and the C")


if __name__ == "__main__":
    main(*sys.argv[1:])
