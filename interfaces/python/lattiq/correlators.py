"""Sets of correlators, as dicts of arrays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _values as values
from ._library import CData, doubles, ffi, lib, read_doubles, struct, text
from .errors import check

_TRAITS = [name for name, _ in ffi.typeof("lq_correlator_traits").fields if name != "struct_size"]


def nested(rows: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    """Rows with names such as "partners/0/pion", arranged as in the command's JSON. NAME/re and NAME/im become one."""
    tree: dict[str, Any] = {}
    for name, row in rows.items():
        whole, _, part = name.rpartition("/")
        if part == "im" and f"{whole}/re" in rows:
            continue
        if part == "re" and f"{whole}/im" in rows:
            name, row = whole, row.astype(complex)
            row.imag = rows[f"{whole}/im"]
        *path, last = name.split("/")
        branch = tree
        for step in path:
            branch = branch.setdefault(step, {})
        branch[last] = row
    for branch in (tree, tree.get("point_sink", {})):
        if "partners" in branch:
            branch["partners"] = [branch["partners"][key] for key in sorted(branch["partners"], key=int)]
    return tree


def _flattened(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """The reverse of `nested`. What is no row, such as the size or a solve's time, is left out."""
    if isinstance(value, dict) or (isinstance(value, list) and all(isinstance(entry, dict) for entry in value)):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(f"{name}/{key}" if name else key, entry)
    elif isinstance(value, (np.ndarray, list)) and np.ndim(value) == 1:
        row = values.unmasked(name, value)
        yield from {f"{name}/re": row.real, f"{name}/im": row.imag}.items() if np.iscomplexobj(row) else [(name, row)]


class Correlators(dict[str, Any]):
    """A dict with the JSON keys of `lattiq propagator`. It also remembers what `fit` must know of the quarks."""

    traits: dict[str, Any]
    """The members of lq_correlator_traits."""

    @property
    def rows(self) -> dict[str, NDArray[Any]]:
        """The arrays that it has now, as real rows with flat names such as "mesons/g5"."""
        return dict(_flattened("", self))


def new_slot() -> CData:
    """Room for the address of an lq_correlators, which is freed with it."""
    return ffi.gc(ffi.new("lq_correlators **"), lambda slot: lib.lq_correlators_free(slot[0]))


def from_c(slot: CData) -> Correlators:
    """A copy of the library's set."""
    length, rows = lib.lq_correlators_length(slot[0]), {}
    for index in count():
        name = lib.lq_correlators_name(slot[0], index)
        if name == ffi.NULL:
            break
        rows[text(name)] = read_doubles(lib.lq_correlators_get(slot[0], name), length)
    made, traits = Correlators(nested(rows)), lib.lq_correlators_get_traits(slot[0])
    made.traits = {name: getattr(traits, name) for name in _TRAITS}
    return made


def to_c(rows: Mapping[str, NDArray[Any]], traits: Mapping[str, Any], length: int) -> CData:
    """The slot of a new lq_correlators."""
    slot = new_slot()
    if unknown := set(traits) - set(_TRAITS):
        raise TypeError(f"there is no trait '{unknown.pop()}'; choose from {', '.join(_TRAITS)}")
    check(lib.lq_correlators_new(length, slot))
    for name, row in rows.items():
        check(lib.lq_correlators_set(slot[0], values.string("name", name), doubles(values.reals(name, row, (length,)))))
    check(lib.lq_correlators_set_traits(slot[0], struct("lq_correlator_traits", **traits)))
    return slot
