#!/usr/bin/env python3
"""Runs `.shader_test` programs on an OpenGL driver from glisk's SPIR-V, and lists those that fail their probes.

Usage: spirv_probes.py GLISK COUNT FOLDER... Needs SPIRV-Tools (val, dis, as), spirv-cross and piglit's shader_runner on the PATH.

It leaves out programs with legacy state or subroutines, which SPIR-V lacks, and groups those whose names differ only
in types and numbers. It takes one each from COUNT random groups. The scripts set values by name, which a driver drops
from SPIR-V, so each program goes back through spirv-cross. One that fails that way is given to the driver directly.
"""

import collections
import contextlib
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from commands import Failure, run

SUFFIXES = {
    "vertex shader": "vert",
    "tessellation control shader": "tesc",
    "tessellation evaluation shader": "tese",
    "geometry shader": "geom",
    "fragment shader": "frag",
    "compute shader": "comp",
}
PASSTHROUGH = """#if __VERSION__ == 100
#define in attribute
#endif
in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }
"""
RUNNER_FLAGS = ["-auto", "-fbo", "-ignore-missing-uniforms", "-report-subtests"]
LEGACY = re.compile(
    r"\b(gl_(\w*Color(?<!FragColor)\w*|\w*Matrix\w*|TexCoord|MultiTexCoord[1-7]|Normal\w*|Fog\w*|Light\w*|Clip(Vertex|Plane)"
    r"|\w*Material|Point|DepthRange|NumSamples)|ftransform|subroutine)\b"
)
VARIANT = re.compile(
    r"[biud]?(vec|mat)[\dx]+|float|double|u?int|bool|(high|medium|low)p|\d+|(?<=_)[xyzwrgbastpq]{1,4}(?=_)"
)


def choose(count: int, folders: Iterable[str]) -> list[Path]:
    families = collections.defaultdict(list)
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.shader_test")):
        if not LEGACY.search(path.read_text("latin-1")):
            families[path.parent, re.sub(r"[\W_]+", "-", VARIANT.sub("", path.stem))].append(path)
    rng = random.Random(1)
    return sorted(rng.choice(paths) for paths in rng.sample(list(families.values()), min(count, len(families))))


class Program:
    """A script, with its shaders compiled and validated."""

    def __init__(self, glisk: str, path: Path, scratch: Path) -> None:
        text = path.read_text("latin-1")
        is_es, major, minor = re.findall(r"^\s*GLSL (ES )?>= (\d)\.(\d+)", text, re.M)[0]
        version = f"#version {major}{minor:0<2}{' es' if is_es and major == '3' else ''}\n"
        passthrough = f"[vertex shader]\n{version if is_es else '#version 150'}\n{PASSTHROUGH}"
        parts = re.split(r"^\[([a-z ]+)\].*\n", text.replace("[vertex shader passthrough]", passthrough), flags=re.M)[
            1:
        ]
        sections = list(zip(parts[::2], parts[1::2]))
        self.sections = {name: body for name, body in sections if name not in SUFFIXES}
        self.size = "".join(re.findall(r"^SIZE .*\n", self.sections["require"], re.M))
        self.require = f"GLSL >= 4.50\n{self.size}" if is_es else self.sections["require"]
        self.modules: dict[str, str] = {}
        files = []
        for index, (name, code) in enumerate(sections):
            if name in SUFFIXES:
                files.append(scratch / f"{index}.{SUFFIXES[name]}")
                files[-1].write_text(code if "#version " in code else version + code, "latin-1")
                self.modules[name] = f"{files[-1]}.spv"
        run(glisk, "compile", "--link", "--auto-locations", "--target-env=opengl", "--format=short", *files)
        for module in self.modules.values():
            run("spirv-val", "--target-env", "opengl4.5", module)

    def through_spirv_cross(self) -> str:
        shaders = {
            name: run("spirv-cross", "--version", "450", "--no-es", module) for name, module in self.modules.items()
        }
        shaders = {name: restore_names(name, restore_counters(code)) for name, code in shaders.items()}
        return join(
            {"require": self.require},
            shaders,
            {name: body for name, body in self.sections.items() if name != "require"},
        )

    def directly(self) -> str:
        shaders = {f"{name} spirv": run("spirv-dis", module) for name, module in self.modules.items()}
        uniforms, attributes = locations("".join(shaders.values())), locations(shaders.get("vertex shader spirv", ""))
        test = re.sub(
            r"^(uniform \w+\s+)(\w+)(?:\[(\d+)\])?",
            lambda m: m[1] + number(uniforms, m[2], m[3]),
            self.sections["test"],
            flags=re.M,
        )
        rest = {"test": test}
        if data := self.sections.get("vertex data"):
            rest = {"vertex data": re.sub(r"(?<![\w/])(\w+)(?=/)", lambda m: number(attributes, m[1]), data)} | rest
        return join({"require": f"SPIRV ONLY\nGL >= 4.5\nGLSL >= 4.50\n{self.size}"}, shaders, rest)


def locations(assembly: str) -> dict[str, str]:
    return dict(re.findall(r"OpDecorate %(\w+) Location (\d+)", assembly))


def number(known: dict[str, str], name: str, index: str | None = None) -> str:
    return str(int(known[name]) + int(index or 0)) if name in known else name


def join(*groups: dict[str, str]) -> str:
    return "".join(f"[{name}]\n{body}\n" for sections in groups for name, body in sections.items())


def restore_counters(code: str) -> str:
    """spirv-cross writes an atomic counter as a plain variable."""
    declaration = r"(layout\(binding = \d+, offset = \d+\)) uint (\w+)"
    for _, name in re.findall(declaration, code):
        code, uses = re.subn(rf"\batomic(?!Counter)(\w+)\(({name})\b", r"atomicCounter\1ARB(\2", code)
        if uses:
            code = code.replace("\n", "\n#extension GL_ARB_shader_atomic_counter_ops : require\n", 1)
    return re.sub(declaration, r"\1 uniform atomic_uint \2", code)


def restore_names(stage: str, code: str) -> str:
    """The runner chooses the locations of attributes, and knows no name for a block that had none."""
    code = re.sub(r"\w*gl_MultiTexCoord0\b", "piglit_texcoord", re.sub(r"\w*gl_Vertex\b", "piglit_vertex", code))
    for instance in re.findall(r"^\} (_\d+);", code, re.M):
        code = re.sub(rf"\b{instance}\b\.?", "", code)
    return re.sub(r"layout\(location = \d+\) in ", "in ", code) if stage == "vertex shader" else code


def attempt(glisk: str, path: Path, route: Callable[[Program], str], scratch: Path) -> str | None:
    """Says why the program fails, if it does."""
    try:
        (script := scratch / "alone.shader_test").write_text(route(Program(glisk, path, scratch)))
        output = run("shader_runner", script, *RUNNER_FLAGS)
        return None if '"pass"' in output else output.splitlines()[0]
    except Failure as failure:
        return str(failure)


def passing(glisk: str, paths: list[Path], scratch: Path) -> set[Path]:
    """Starting the driver takes longer than a test, so most are settled together."""
    scripts = []
    for index, path in enumerate(paths):
        with contextlib.suppress(Failure):
            (script := scratch / f"{index}.shader_test").write_text(Program(glisk, path, scratch).through_spirv_cross())
            scripts.append(script)
    output = subprocess.run(
        ["shader_runner", *scripts, *RUNNER_FLAGS], capture_output=True, text=True, errors="replace"
    )
    return {paths[int(index)] for index in re.findall(r'"subtest": \{"(\d+)" : "pass"', output.stdout)}


def outcomes(glisk: str, paths: list[Path], scratch: Path) -> Iterator[tuple[Path, str]]:
    for batch in (paths[start : start + 50] for start in range(0, len(paths), 50)):
        passed = passing(glisk, batch, scratch)
        for path in batch:
            if path in passed or not (first := attempt(glisk, path, Program.through_spirv_cross, scratch)):
                yield path, "pass through spirv-cross"
            elif not (second := attempt(glisk, path, Program.directly, scratch)):
                yield path, "pass directly"
            else:
                print(f"{path}\n  through spirv-cross: {first}\n  directly: {second}", flush=True)
                yield path, "fail"


def main(glisk: str, count: str, *folders: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        results = dict(outcomes(glisk, choose(int(count), folders), Path(scratch)))
    texts = [path.read_text("latin-1") for path, result in results.items() if result != "fail"]
    print(f"{len(results)} programs:", dict(collections.Counter(results.values())))
    print(
        "stages of those that pass:",
        {suffix: sum(f"[{name}" in text for text in texts) for name, suffix in SUFFIXES.items()},
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
