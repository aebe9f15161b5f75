#!/usr/bin/env python3
"""Runs `.shader_test` programs on an OpenGL driver after a trip through glisk's SPIR-V and back through spirv-cross.

Usage: spirv_probes.py GLISK COUNT FOLDER... Needs spirv-val, spirv-cross, glslang and piglit's shader_runner on the PATH.

It leaves out programs with legacy state or subroutines, which SPIR-V lacks, and groups those whose names differ only
in types and numbers. It takes one each from COUNT random groups. A program that fails makes the same trip through glslang's SPIR-V, to tell the
compiler's faults from those of the trip.
"""

import collections
import pathlib
import random
import re
import subprocess
import sys
import tempfile

SUFFIXES = {
    "vertex shader": "vert",
    "tessellation control shader": "tesc",
    "tessellation evaluation shader": "tese",
    "geometry shader": "geom",
    "fragment shader": "frag",
    "compute shader": "comp",
}
PASSTHROUGH = "[vertex shader]\n#version 150\nin vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }\n"
RUNNER_FLAGS = ["-auto", "-fbo", "-ignore-missing-uniforms", "-report-subtests"]
LEGACY = re.compile(
    r"\b(gl_(\w*Color(?<!FragColor)\w*|\w*Matrix\w*|TexCoord|MultiTexCoord[1-7]|Normal\w*|Fog\w*|Light\w*|Clip(Vertex|Plane)"
    r"|\w*Material|Point|DepthRange|NumSamples)|ftransform|subroutine)\b"
)
VARIANT = re.compile(r"[biud]?(vec|mat)[\dx]+|float|double|u?int|bool|(high|medium|low)p|\d+|(?<=_)[xyzwrgbastpq]{1,4}(?=_)")


class Failure(Exception):
    pass


def run(step, *command):
    outcome = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if outcome.returncode:
        reasons = [line for line in outcome.stdout.splitlines() if re.search("error|fail|probe|exception", line, re.I)]
        raise Failure(step, reasons[0] if reasons else outcome.stdout[-200:])
    return outcome.stdout


def choose(count, folders):
    families = collections.defaultdict(list)
    for path in sorted(path for folder in folders for path in pathlib.Path(folder).rglob("*.shader_test")):
        if not LEGACY.search(path.read_text("latin-1")):
            families[path.parent, re.sub(r"[\W_]+", "-", VARIANT.sub("", path.stem))].append(path)
    rng = random.Random(1)
    return sorted(rng.choice(paths) for paths in rng.sample(list(families.values()), min(count, len(families))))


def with_glisk(glisk):
    flags = "--link --auto-locations --target-env opengl --format short".split()

    def compile(files):
        run("compile", glisk, "compile", *flags, *files)
        return {file.suffix[1:]: f"{file}.spv" for file in files}

    return compile


def with_glslang(files):
    for file in files:
        run("compile", "glslang", "-G", "--aml", "--amb", "--glsl-version", "450", file, "-o", f"{file}.spv")
    return {file.suffix[1:]: f"{file}.spv" for file in files}


def round_trip(path, compile, scratch):
    """The script, with each shader replaced by what spirv-cross makes of its SPIR-V."""
    text = path.read_text("latin-1").replace("[vertex shader passthrough]", PASSTHROUGH)
    parts = re.split(r"^\[([a-z ]+)\].*\n", text, flags=re.M)[1:]
    sections = list(zip(parts[::2], parts[1::2]))
    is_es, major, minor = re.search(r"^\s*GLSL (ES )?>= (\d)\.(\d+)", text, re.M).groups()
    version = f"#version {major}{minor:0<2}{' es' if is_es and major == '3' else ''}\n"
    files = []
    for index, (name, code) in enumerate(sections):
        if name in SUFFIXES:
            files.append(scratch / f"{index}.{SUFFIXES[name]}")
            files[-1].write_text(code if "#version " in code else version + code, "latin-1")
    modules, shaders = compile(files), []
    for name, suffix in SUFFIXES.items():
        if suffix in modules:
            run("validate", "spirv-val", "--target-env", "opengl4.5", modules[suffix])
            code = run("spirv-cross", "spirv-cross", "--version", "450", "--no-es", modules[suffix])
            shaders.append((name, restore_names(code)))
    others = [(name, re.sub(r"GL ES >=.*", "", re.sub(r"GLSL ES >=.*", "GLSL >= 4.50", body))) for name, body in sections if name not in SUFFIXES]
    return "".join(f"[{name}]\n{body}\n" for name, body in others[:1] + shaders + others[1:])


def restore_names(code):
    """The runner feeds two attributes by name, at locations of its own."""
    code = re.sub(r"\w*gl_MultiTexCoord0\b", "piglit_texcoord", re.sub(r"\w*gl_Vertex\b", "piglit_vertex", code))
    return re.sub(r"layout\(location = \d+\) (in \w+ piglit_(vertex|texcoord);)", r"\1", code)


def attempt(path, compile, scratch):
    """Gives the step that fails and why, or nothing."""
    try:
        (script := scratch / "alone.shader_test").write_text(round_trip(path, compile, scratch))
        if '"pass"' not in (output := run("run", "shader_runner", script, *RUNNER_FLAGS)):
            return "run", output[-200:].strip()
    except Failure as failure:
        return failure.args


def passing(paths, compile, scratch):
    """Starting the driver takes longer than a test, so most are settled together."""
    scripts = {}
    for index, path in enumerate(paths):
        try:
            (scratch / f"{index}.shader_test").write_text(round_trip(path, compile, scratch))
            scripts[index] = scratch / f"{index}.shader_test"
        except Failure:
            pass
    output = subprocess.run(["shader_runner", *scripts.values(), *RUNNER_FLAGS], capture_output=True, text=True, errors="replace")
    return {paths[int(index)] for index in re.findall(r'"subtest": \{"(\d+)" : "pass"', output.stdout)}


def main(glisk, count, *folders):
    paths, compile, outcomes, stages = choose(int(count), folders), with_glisk(glisk), collections.Counter(), collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)
        for start in range(0, len(paths), 50):
            batch = paths[start : start + 50]
            passed = passing(batch, compile, scratch)
            for path in batch:
                if failure := path not in passed and attempt(path, compile, scratch):
                    control = attempt(path, with_glslang, scratch) or ["passes"]
                    print(f"{path}\t{failure[0]}\tglslang: {control[0]}\t{failure[1]}", flush=True)
                    outcomes[f"fail to {failure[0]} (glslang: {control[0]})"] += 1
                else:
                    outcomes["pass"] += 1
                    stages.update(suffix for name, suffix in SUFFIXES.items() if f"[{name}" in path.read_text("latin-1"))
    print(f"{len(paths)} programs: {dict(outcomes)}\nthose that pass have these stages: {dict(stages)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
