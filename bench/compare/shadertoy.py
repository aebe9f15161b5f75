"""Draws Shadertoy exports at random, as plain fragment shaders that glisk and a driver read alike."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

# Every input depends on a uniform, so that neither compiler can fold it.
BEFORE = """#version 300 es
precision highp float;
precision highp int;
uniform vec2 u_resolution;
uniform float u_time;
#define HW_PERFORMANCE 1
vec3 iResolution; float iTime, iTimeDelta, iFrameRate; int iFrame; vec4 iMouse, iDate;
out vec4 shadertoy_color;
"""
AFTER = """
void main() {
    iResolution = vec3(u_resolution, 1); iTime = u_time; iTimeDelta = u_time / 60.0; iFrameRate = u_time * 60.0;
    iFrame = int(iFrameRate); iMouse = vec4(u_time - 1.0); iDate = u_time * vec4(2024, 0, 1, 1);
    vec4 color = vec4(0);
    mainImage(color, gl_FragCoord.xy);
    shadertoy_color = vec4(color.rgb, 1);
}
"""


def draw(exports: Path, seed: int, folder: Path) -> Iterator[Path]:
    """Writes into `folder`, one at a time, the shaders that have a single pass and no inputs."""
    paths = sorted(exports.rglob("*.json"))
    random.Random(seed).shuffle(paths)
    for path in paths:
        passes = json.loads(path.read_bytes()).get("renderpass", [])
        if len(passes) == 1 and not passes[0]["inputs"] and "mainImage" in passes[0]["code"]:
            shader = folder / f"{path.stem}.frag"
            shader.write_text(BEFORE + passes[0]["code"] + AFTER, encoding="utf-8")
            yield shader
