"""The package's own liblattiq, and what is needed to speak to it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._api import ffi as ffi

CData = Any
"""Any object of cffi's."""

PREFIX = Path(__file__).parent / "_prefix"
"""An installation of lattiq. The library finds its plugins beside it."""

try:
    # Objects are freed until the interpreter's last moment, so the library is never unloaded.
    lib: Any = ffi.dlopen(str(PREFIX / "lib/liblattiq.so.0"), ffi.RTLD_NOW | ffi.RTLD_NODELETE)
except OSError as error:
    raise ImportError(f"lattiq's library cannot be loaded ({error}); install the package on this machine") from None


def struct(name: str, /, **members: Any) -> CData:
    """A C struct with these members and else its defaults. It keeps alive what the members point to."""
    made = ffi.new(f"{name} *", members)
    if hasattr(made, "struct_size"):
        made.struct_size = ffi.sizeof(name)
    return ffi.gc(made, lambda _: members)


def pointers(name: str, structs: list[CData]) -> CData:
    """A C array of pointers to these structs, which it keeps alive."""
    return ffi.gc(ffi.new(f"const {name} *[]", structs), lambda _: structs)


def text(characters: CData) -> str:
    """A C string, with NULL as an empty one."""
    return "" if characters == ffi.NULL else str(ffi.string(characters).decode(errors="replace"))


def doubles(array: NDArray[Any]) -> CData:
    """A contiguous array of float64 or complex128 as C's doubles."""
    return ffi.from_buffer("double[]", array)


def read_doubles(pointer: CData, count: int) -> NDArray[np.float64]:
    """A copy of a C array."""
    return np.array(ffi.unpack(pointer, count), np.float64)
