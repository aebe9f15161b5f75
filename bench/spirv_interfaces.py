#!/usr/bin/env python3
"""Compiles a folder of Vulkan shaders with glisk and with glslang, validates glisk's SPIR-V, and compares interfaces.

Usage: spirv_interfaces.py GLISK FOLDER. Needs glslang, spirv-val and spirv-dis on the PATH.
"""

import collections
import contextlib
import json
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from commands import Failure, run

STAGES = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall".split()
ENVIRONMENTS = ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"]
# What a host, or the next stage, must agree with.
DECORATIONS = {
    *"Location Component Index DescriptorSet Binding InputAttachmentIndex SpecId Block BufferBlock Offset".split(),
    *"ArrayStride MatrixStride RowMajor ColMajor Flat NoPerspective Centroid Sample Patch PerPrimitiveEXT".split(),
    *"PerVertexKHR NonWritable NonReadable Coherent Volatile Restrict".split(),
}
DESCRIPTORS = {"Uniform", "UniformConstant", "StorageBuffer"}

# An id, or a member of a struct.
Target = str | tuple[str, int]
Numbers = set[tuple[object, ...]]


class Module:
    """The declarations of a SPIR-V file."""

    def __init__(self, path: Path) -> None:
        self.definitions: dict[str, list[str]] = {}
        self.names: dict[Target, str] = {}
        self.modes: set[str] = set()
        self.capabilities: set[str] = set()
        self.decorations: dict[Target, dict[str, list[str]]] = collections.defaultdict(dict)
        for line in run("spirv-dis", "--raw-id", "--no-header", path).split("OpFunction ")[0].splitlines():
            match shlex.split(line) if "OpString" not in line else []:
                case [result, "=", *definition] if definition:
                    self.definitions[result] = definition
                case ["OpName", target, name]:
                    self.names[target] = name
                case ["OpMemberName", target, member, name]:
                    self.names[target, int(member)] = name
                case ["OpDecorate", target, kind, *operands]:
                    self.decorations[target][kind] = operands
                case ["OpMemberDecorate", target, member, kind, *operands]:
                    self.decorations[target, int(member)][kind] = operands
                case ["OpExecutionMode" | "OpExecutionModeId", _, *mode]:
                    self.modes.add(" ".join(mode))
                case ["OpCapability", name]:
                    self.capabilities.add(name)

    def marks(self, target: Target) -> list[tuple[str, list[str]]]:
        return sorted(item for item in self.decorations[target].items() if item[0] in DECORATIONS)

    def describe(self, target: str, inside: tuple[str, ...] = ()) -> object:
        """A type or a constant by its structure, its names and its decorations."""
        if target in inside or target not in self.definitions:
            return self.names.get(target, "itself") if target in inside else target
        op, *operands = self.definitions[target]
        parts = [self.describe(operand, (*inside, target)) for operand in operands]
        if op == "OpTypeStruct":
            parts = [(self.names.get((target, at)), self.marks((target, at)), part) for at, part in enumerate(parts)]
        return [op, self.names.get(target) if op == "OpTypeStruct" else None, self.marks(target), *parts]

    def pointee(self, variable: str) -> str:
        target = self.definitions[self.definitions[variable][1]][2]
        while self.definitions[target][0] in ("OpTypeArray", "OpTypeRuntimeArray"):
            target = self.definitions[target][1]
        return target

    def variables(self) -> Iterator[tuple[str, str, str]]:
        """The id, name and storage class of each variable that the shader declares for the world outside."""
        for target, (op, *operands) in self.definitions.items():
            if op == "OpVariable" and operands[1] not in ("Private", "Workgroup"):
                parts: list[Target] = [target, (self.pointee(target), 0)]
                if not any("BuiltIn" in self.decorations[part] for part in parts):
                    yield target, self.names.get(target) or self.names[self.pointee(target)], operands[1]

    def interface(self) -> dict[tuple[str, str], object]:
        facts: dict[tuple[str, str], object] = {("modes", ""): sorted(self.modes)}
        for target, name, storage in self.variables():
            facts[storage, name] = self.marks(target), self.describe(self.definitions[target][1])
        for target in self.definitions:
            if "SpecId" in self.decorations[target]:
                facts["constant", self.decorations[target]["SpecId"][0]] = self.describe(target)
        return facts

    def number(self, target: Target, kind: str) -> int:
        return int(self.decorations[target].get(kind, [0])[0])

    def numbers(self) -> Numbers:
        """The part of the interface that `glisk reflect` also gives."""
        found: Numbers = set()
        for target, _, storage in self.variables():
            block = self.pointee(target)
            if storage in ("Input", "Output"):
                found.add((storage.lower() + "s", self.number(target, "Location")))
            elif storage in DESCRIPTORS:
                found.add(("descriptor", self.number(target, "DescriptorSet"), self.number(target, "Binding")))
            if storage != "UniformConstant" and "Offset" in self.decorations[block, 0]:
                members = range(len(self.definitions[block]) - 1)
                found |= {
                    (self.names[block], self.names[block, at], self.number((block, at), "Offset")) for at in members
                }
        return found


def reflected_numbers(reflection: dict[str, Any]) -> Numbers:
    found: Numbers = {(side, port["location"]) for side in ("inputs", "outputs") for port in reflection[side]}
    bound = [item for item in reflection["samplers"] + reflection["blocks"] if item["binding"] is not None]
    found |= {("descriptor", item["set"] or 0, item["binding"]) for item in bound}
    return found | {
        (block["name"], it["name"], it["offset"]) for block in reflection["blocks"] for it in block["members"]
    }


def glslang_environment(shader: Path, output: Path) -> str:
    """glslang also writes modules that the environment does not allow, so this takes the first that is valid."""
    for environment in ENVIRONMENTS:
        with contextlib.suppress(Failure):
            run("glslang", "-V", "--target-env", environment, shader, "-o", output)
            run("spirv-val", "--target-env", environment, output)
            return environment
    raise Failure("glslang makes nothing valid")


def compare(glisk: str, shader: Path, ours: Path, theirs: Path) -> Iterator[str]:
    """Yields each step that `shader` passes, and prints why it fails the others."""
    try:
        environment = glslang_environment(shader, theirs)
        yield "glslang compiles"
        run(glisk, "compile", "--target-env", environment, shader, "-o", ours)
        yield "glisk compiles"
        run("spirv-val", "--target-env", environment, ours)
        yield "valid"
    except Failure as failure:
        return print(f"{shader}: {failure}")
    mine, other = Module(ours), Module(theirs)
    a, b = mine.interface(), other.interface()
    differences = [
        f"{key}\n  glisk   {a.get(key)}\n  glslang {b.get(key)}" for key in a | b if a.get(key) != b.get(key)
    ]
    reflection = json.loads(run(glisk, "reflect", shader, "--target", "vulkan", "--format", "json"))
    for step, faults in [
        ("same interface in the SPIR-V", differences),
        ("same numbers in `glisk reflect`", reflected_numbers(reflection) ^ other.numbers()),
        ("no capability that glslang does without", mine.capabilities - other.capabilities - {"Shader"}),
    ]:
        if faults:
            print(f"{shader}: not {step}:", *faults, sep="\n ")
        else:
            yield step


def main(glisk: str, folder: str) -> None:
    shaders = sorted(path for path in Path(folder).rglob("*") if path.suffix[1:] in STAGES)
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "ours.spv"), Path(scratch, "theirs.spv")
        passed = collections.Counter(step for shader in shaders for step in compare(glisk, shader, *outputs))
    for step, count in passed.items():
        print(f"{count} of {len(shaders)}: {step}")


if __name__ == "__main__":
    main(*sys.argv[1:])
