"""Runs the programs that the checks in this folder drive."""

import re
import subprocess
from pathlib import Path


class Failure(Exception):
    """A program's name, and the line of its output that says why it failed."""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        output = done.stderr + done.stdout
        reason = re.search(r".*(error|fail|probe|exception|cannot).*", output, re.I)
        raise Failure(f"{Path(command[0]).name}: {reason[0] if reason else output[-200:]}")
    return done.stdout
