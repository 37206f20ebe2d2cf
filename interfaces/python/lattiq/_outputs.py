"""What an output may replace: as with the command, only a file of its own kind."""

from __future__ import annotations

import os

from . import _values as values
from ._library import CData, ffi, lib
from ._runner import Resource
from .context import Context
from .errors import InputError

_CURE = "choose another path, or give force=True to replace it"


def output(context: Context, path: values.FilePath, kind: int, force: bool, links: Resource | None = None) -> CData:
    """The path for C, once it is known that writing there loses nothing. A gauge file must have these `links`."""
    name, found, matches = values.file_name(path), ffi.new("lq_file_kind *"), ffi.new("bool *", True)
    runner = context._runner
    runner.call(lib.lq_file_check_writable, context, name, 0)
    if values.flag("force", force):
        return name
    runner.call(lib.lq_file_identify, context, name, found)
    if found[0] not in (lib.LQ_KIND_NONE, kind):
        word = values.word_for(found[0], values.words("lq_file_kind", "KIND_"))
        raise InputError(f"{os.fsdecode(path)} is a file of another kind ({word}), and would be lost; {_CURE}")
    if links is not None and found[0] == kind:
        runner.call(lib.lq_gauge_matches_file, links, name, matches)
    if not matches[0]:
        raise InputError(f"{os.fsdecode(path)} has other links or a second field, which would be lost; {_CURE}")
    return name
