"""The package's own `lattiq` command."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from typing import Any, NoReturn

from ._library import PREFIX
from .errors import ConvergenceError, Error, InputError, warn

PROGRAM = PREFIX / "bin/lattiq"


def _environment() -> dict[str, str]:
    """Where there is no /proc, as in a bare chroot, the loader must be told the program's folder."""
    return {**os.environ, "LD_ORIGIN_PATH": str(PROGRAM.parent)}


def main() -> NoReturn:
    """Become the command, so that signals, the exit status and an MPI launcher work as they do without Python."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(PROGRAM, ["lattiq", *sys.argv[1:]], _environment())


def run_command(subcommand: str, *arguments: object) -> dict[str, Any]:
    """Run the command as a process of one rank, and return its JSON: `run_command("info", path)`."""
    words = [os.fsdecode(word) if isinstance(word, (bytes, os.PathLike)) else str(word) for word in arguments]
    line = [str(PROGRAM), subcommand, "--json", "--quiet", "--comm", "single", *words]
    run = subprocess.run(line, env=_environment(), stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if run.returncode:
        message = (
            run.stderr.decode(errors="replace").strip().removeprefix("lattiq: error: ")
            or f"lattiq ended with the status {run.returncode}"
        )
        raise {2: InputError, 3: ConvergenceError}.get(run.returncode, Error)(message)
    result: dict[str, Any] = json.loads(run.stdout)
    for warning in result["warnings"]:
        warn(warning)
    return result
