"""A progress bar for terminals and notebooks."""

from __future__ import annotations

import shutil
import sys
import time

QUIET_SECONDS = 0.5
SECONDS_BETWEEN_LINES = 0.1
WIDTH = 20


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook's cell, and not a log."""
    stream = sys.stderr
    return type(stream).__module__.startswith("ipykernel") or (hasattr(stream, "isatty") and stream.isatty())


class ProgressBar:
    """One line on standard error, which appears only if the work lasts."""

    def __init__(self) -> None:
        self._task = ""
        self._task_start = self._next_line = 0.0
        self._first_done = 0.0
        self._length = 0

    def __call__(self, task: str, done: float) -> None:
        now = time.monotonic()
        name = task.partition(":")[0]
        if not self._task:
            self._next_line = now + QUIET_SECONDS
        if name != self._task or done < self._first_done:
            self._task, self._task_start, self._first_done = name, now, done
        if now < self._next_line:
            return
        self._next_line = now + SECONDS_BETWEEN_LINES
        line = f"[{'#' * round(WIDTH * done):{WIDTH}}] {done:4.0%} {task}"
        if done > self._first_done:
            line += f", {(now - self._task_start) * (1 - done) / (done - self._first_done):.0f} s left"
        self._write(line[: shutil.get_terminal_size().columns - 1])

    def clear(self) -> None:
        """Remove the line."""
        self._task = ""
        if self._length:
            self._write("", end="\r")

    def _write(self, line: str, end: str = "") -> None:
        # Blanks cover the last line, since a notebook knows no escape codes for that.
        print(f"\r{line:{self._length or 1}}", end=end, file=sys.stderr, flush=True)
        self._length = len(line)
