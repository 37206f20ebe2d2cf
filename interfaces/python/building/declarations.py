"""declarations.py INCLUDE_FOLDER OUTPUT: writes the module with which cffi knows the public C API."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import cffi


def declarations(include: Path) -> str:
    """The preprocessed lattiq.h, without what the system's headers declare."""
    compiler = shlex.split(os.environ.get("CC", "cc"))
    line = [*compiler, "-std=c11", "-E", "-D__attribute__(x)=", "-I.", "lattiq/lattiq.h"]
    output = subprocess.run(line, cwd=include, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    _, *pieces = re.split(r'^# \d+ "(.*)".*\n', output, flags=re.MULTILINE)
    ours = [text for file, text in zip(pieces[::2], pieces[1::2]) if Path(file).parts[:1] == ("lattiq",)]
    return "".join(ours) + "void free(void *);\n"  # for the texts that the library hands over


def write_module(include: Path, output: Path) -> None:
    """It holds no compiled code, so it serves every Python."""
    builder = cffi.FFI()
    builder.cdef(declarations(include))
    builder.set_source("lattiq._api", None)
    builder.emit_python_code(str(output))


if __name__ == "__main__":
    write_module(Path(sys.argv[1]), Path(sys.argv[2]))
