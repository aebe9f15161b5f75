"""Times one workload on glisk and on a peer, taking turns so that both meet the same noise."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

HERE = Path(__file__).parent
# Pictures are shrunk before they are compared, since hashes made of `sin` give other noise on every driver.
SHRINK, MOST_DIFFERENT = 16, 8.0


class Void(Exception):
    """The two did not do the same work."""


@dataclass
class Pair:
    name: str
    glisk_ms: float
    peer_ms: float

    @property
    def ratio(self) -> float:
        return self.peer_ms / self.glisk_ms


def run(*command: object, env: dict[str, str] | None = None, limit: float = 120) -> str:
    try:
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, env=env, timeout=limit, check=False
        )
    except subprocess.TimeoutExpired:
        raise Void(f"{Path(str(command[0])).name} takes over {limit} s") from None
    if done.returncode:
        raise Void(f"{Path(str(command[0])).name}: {(done.stderr or done.stdout).strip()[-200:]}")
    return done.stdout


def wall_ms(*command: object, env: dict[str, str] | None = None) -> float:
    """`subprocess` would add a millisecond, which is most of what glisk needs for a small job."""
    words, environment = list(map(str, command)), dict(env or os.environ)
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(words[0], words, environment, file_actions=silence), 0)
    if status:
        raise Void(f"`{shlex.join(words)}` fails")
    return 1000 * (time.perf_counter() - start)


def best_of(rounds: int, name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> Pair:
    times = [(ours(), theirs()) for _ in range(rounds)]
    return Pair(name, min(pair[0] for pair in times), min(pair[1] for pair in times))


def difference(first: Path, second: Path) -> float:
    a, b = (Image.open(path).convert("RGB").reduce(SHRINK) for path in (first, second))
    return sum(ImageStat.Stat(ImageChops.difference(a, b)).mean) / 3


@dataclass
class Rig:
    """The programs, and how they are run."""

    glisk: Path
    shader_runner: str
    mesa_prefixes: list[Path]
    threads: int
    rounds: int
    scratch: Path

    def drivers(self) -> list[dict[str, str]]:
        """The environment for the system's llvmpipe, and for each other one."""
        system = os.environ | {
            "EGL_PLATFORM": "surfaceless",
            "PIGLIT_PLATFORM": "surfaceless_egl",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "MESA_SHADER_CACHE_DISABLE": "true",
            # This counts workers. With none, llvmpipe runs on the calling thread.
            "LP_NUM_THREADS": str(self.threads if self.threads > 1 else 0),
        }
        vendors = "share/glvnd/egl_vendor.d/50_mesa.json"
        return [system] + [
            system | {"LD_LIBRARY_PATH": str(prefix / "lib"), "__EGL_VENDOR_LIBRARY_FILENAMES": str(prefix / vendors)}
            for prefix in self.mesa_prefixes
        ]

    def fragment(
        self, shader: Path, size: tuple[int, int], backends: list[str], limit: float
    ) -> tuple[list[Pair], Pair]:
        """The time of a frame on each back end, and the time from source text to runnable code on the first."""
        texture, ours, theirs = (self.scratch / f"{name}.png" for name in ("texture", "ours", "theirs"))
        bench = [self.glisk, "bench", shader, "--size", "{}x{}".format(*size), "--time", 1, "--threads", self.threads]
        bench += ["--frames", 3, "--format", "json", "-o", ours]
        bench += ["--texture", f"u_tex0={texture}"] if "u_tex0" in shader.read_text(encoding="utf-8") else []
        peer = [sys.executable, HERE / "gl_frame.py", shader, *size, 3, theirs, texture]
        peers, own = [], []
        for _ in range(self.rounds):
            peers += [json.loads(run(*peer, env=env, limit=limit)) for env in self.drivers()]
            own.append([json.loads(run(*bench, "--backend", backend)) for backend in backends])
            if difference(ours, theirs) > MOST_DIFFERENT:
                raise Void("the pictures differ")

        def least(backend: int, figure: str) -> Pair:
            return Pair(shader.stem, min(runs[backend][figure] for runs in own), min(peer[figure] for peer in peers))

        return [least(backend, "frame_ms_min") for backend in range(len(backends))], least(0, "compile_ms")

    def script(self, path: Path) -> Pair:
        """The time of the whole process. Each checks the script's probes."""

        def on_driver(env: dict[str, str]) -> float:
            if "blend func" in path.read_text():
                return float(run(sys.executable, HERE / "gl_script.py", path, env=env))
            return wall_ms(self.shader_runner, path, "-auto", "-fbo", env=env)

        ours = [self.glisk, "test", path, "--threads", self.threads]
        return best_of(self.rounds, path.stem, lambda: wall_ms(*ours), lambda: min(map(on_driver, self.drivers())))
