"""Exceptions and warnings."""

from __future__ import annotations

import sys
import warnings

from ._library import lib, text


class Error(Exception):
    """A failure in lattiq. Its text gives the cause and the cure."""


class InputError(Error, ValueError):
    """A bad value, a file that is missing or damaged, or an object that was closed."""


class ConvergenceError(Error):
    """A solver, the gauge fixing or a Markov chain did not converge."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""


class LattiqWarning(UserWarning):
    """What the command would print as a warning."""


_CLASSES: dict[int, type[Error]] = {
    lib.LQ_ERR_ARGUMENT: InputError,
    lib.LQ_ERR_INPUT: InputError,
    lib.LQ_ERR_GEOMETRY: InputError,
    lib.LQ_ERR_UNSUPPORTED: InputError,
    lib.LQ_ERR_CONVERGENCE: ConvergenceError,
    lib.LQ_ERR_MEMORY: OutOfMemoryError,
}


def check(status: int) -> None:
    """Raise the failure of this thread's last call, if it had one."""
    if status != lib.LQ_OK:
        raise _CLASSES.get(status, Error)(text(lib.lq_last_error()))


def warn(message: str) -> None:
    """Issue a warning at the script's line that called into the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LattiqWarning, stacklevel=level)
