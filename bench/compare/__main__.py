"""Compares glisk with llvmpipe, glslang and naga. docs/performance.md says what it needs."""

import argparse
import json
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import report
import shadertoy
import small_draws
from measure import Pair, Rig, Void, best_of, run, wall_ms
from PIL import Image

BENCH = Path(__file__).parent.parent
PARTS = ["fragment", "shadertoy", "pipeline", "compute", "wide", "glslang", "naga"]
STAGES = {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"}

results: report.Results = defaultdict(list)


def record(work: str, pair: Pair) -> None:
    results[work].append(pair)
    print(
        f"{work:32} {pair.name:26} {pair.glisk_ms:9.2f} ms {pair.peer_ms:9.2f} ms {pair.ratio:7.2f}x", file=sys.stderr
    )


def fragment_set(rig: Rig, backends: list[str]) -> None:
    bands = [Image.linear_gradient("L"), Image.radial_gradient("L"), Image.linear_gradient("L").rotate(90)]
    Image.merge("RGB", bands).resize((1024, 1024)).save(rig.scratch / "texture.png")
    for shader in sorted(BENCH.glob("fragment/*.frag")):
        frames, compiling = rig.fragment(shader, (1280, 720), backends, 120)
        for backend, frame in zip(backends, frames):
            record("Fragment set" + ("" if backend == "auto" else f", {backend}"), frame)
        record("To runnable code, fragment set", compiling)


def shadertoy_draw(rig: Rig, exports: Path, count: int, seed: int) -> None:
    print(f"Drawing Shadertoy shaders with --seed {seed}", file=sys.stderr)
    for shader in shadertoy.draw(exports, seed, rig.scratch):
        try:
            [frame], compiling = rig.fragment(shader, (480, 272), ["auto"], 10)
        except Void as reason:
            print(f"Left out {shader.stem}: {reason}", file=sys.stderr)
            continue
        record("Shadertoy", frame)
        record("To runnable code, Shadertoy", compiling)
        if len(results["Shadertoy"]) == count:
            return


def against_glslang(rig: Rig, glslang: str, shaders: Iterable[Path]) -> None:
    output = rig.scratch / "out.spv"
    for shader in shaders:
        ours = partial(wall_ms, rig.glisk, "compile", shader, "--target-env", "vulkan1.2", "-o", output)
        theirs = partial(wall_ms, glslang, shader, "--target-env", "vulkan1.2", "-o", output)
        try:
            record("To SPIR-V, against glslang", best_of(5 * rig.rounds, shader.name, ours, theirs))
        except Void as reason:
            print(f"Left out {shader}: {reason}", file=sys.stderr)


def against_naga(folder: Path) -> None:
    times = json.loads(
        run("cargo", "run", "-qr", "--manifest-path", BENCH / "naga/Cargo.toml", "--", folder, limit=3600)
    )
    record("To SPIR-V, against naga", Pair(f"{times['both_accept']} shaders", times["glisk_ms"], times["naga_ms"]))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 bench/compare", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--glisk", type=Path, default=BENCH.parent / "target/release/glisk")
    parser.add_argument("--backends", nargs="+", default=["auto", "avx2", "portable"], help="for the fragment set")
    parser.add_argument("--threads", type=int, default=1, help="for glisk and for llvmpipe")
    parser.add_argument("--rounds", type=int, default=2, help="how often to run each file; the best time counts")
    parser.add_argument("--mesa", type=Path, action="append", default=[], help="the prefix of one more Mesa")
    parser.add_argument("--shader-runner", default="/usr/lib/x86_64-linux-gnu/piglit/bin/shader_runner")
    parser.add_argument("--glslang", default="glslang")
    parser.add_argument("--shadertoy", type=Path, help="a folder of JSON exports; without it that part is skipped")
    parser.add_argument("--vulkan", type=Path, default=BENCH.parent / "examples/cmake", help="a folder of shaders")
    parser.add_argument("--count", type=int, default=100, help="how many shaders to draw from each folder")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--chart", type=Path, help="where to write an SVG")
    return parser.parse_args()


def compare(args: argparse.Namespace, rig: Rig) -> None:
    if "fragment" in args.only:
        fragment_set(rig, args.backends)
    if "shadertoy" in args.only and args.shadertoy:
        shadertoy_draw(rig, args.shadertoy, args.count, args.seed)
    for part in (part for part in ("pipeline", "compute", "wide") if part in args.only):
        for script in sorted(BENCH.glob(f"{part}/*.shader_test")):
            record(f"{part.capitalize()} set", rig.script(script))
    if "wide" in args.only:
        record("Wide set", rig.script(small_draws.write(rig.scratch)))
    if "glslang" in args.only:
        shaders = sorted(path for path in args.vulkan.rglob("*") if path.suffix in STAGES)
        against_glslang(rig, args.glslang, random.Random(args.seed).sample(shaders, min(args.count, len(shaders))))
    if "naga" in args.only:
        against_naga(args.vulkan)


def main() -> None:
    args = arguments()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            compare(args, Rig(args.glisk, args.shader_runner, args.mesa, args.threads, args.rounds, Path(scratch)))
        except (Void, FileNotFoundError) as reason:
            sys.exit(f"error: {reason}")
    print(report.table(results))
    if args.chart:
        args.chart.write_text(report.chart(results))


main()
