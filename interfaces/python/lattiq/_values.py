"""A script's values, checked and made ready for C. There a zero stands for a default, so here that takes None."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from ._library import CData, ffi
from .errors import InputError

T = TypeVar("T")
FilePath = Union[str, bytes, "os.PathLike[str]"]
INT_MAX = 2**31 - 1


def instance(name: str, value: object, kind: type[T]) -> T:
    """An object of this class."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} is of the type {type(value).__name__}; give a {kind.__name__}")
    return value


def flag(name: str, value: Any) -> bool:
    """True or False, and no text such as "no"."""
    if not isinstance(value, (numbers.Integral, np.bool_)):
        raise TypeError(f"{name} is {value!r}; give True or False")
    return bool(value)


def number(name: str, value: Any) -> float:
    """A finite real number."""
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise TypeError(f"{name} is {value!r}; give a real number")
    if not math.isfinite(value):
        raise InputError(f"{name} is {value}; give a finite number")
    return float(value)


def positive(name: str, value: Any) -> float:
    """A number above 0, or 0 for None."""
    if value is not None and number(name, value) <= 0:
        raise InputError(f"{name} is {value}; give a number above 0")
    return float(value or 0)


def whole(name: str, value: Any, least: int = -INT_MAX, most: int = INT_MAX) -> int:
    """A whole number in this range, which may be written as 1e5."""
    if number(name, value) % 1 or not least <= int(value) <= most:
        raise InputError(f"{name} is {value}; give a whole number from {least} to {most}")
    return int(value)


def count(name: str, value: Any, most: int = INT_MAX) -> int:
    """A whole number from 1 on, or 0 for None."""
    return 0 if value is None else whole(name, value, 1, most)


def seed_of(value: Any) -> int:
    """A seed of 64 bits."""
    return whole("seed", value, 0, 2**64 - 1)


def several(name: str, values: Any, length: int, each: Callable[[str, Any], T]) -> list[T]:
    """Exactly so many values."""
    if isinstance(values, (str, bytes)) or not isinstance(values, (Sequence, np.ndarray)):
        raise TypeError(f"{name} is {values!r}; give a sequence of {length} numbers")
    if len(values) != length:
        raise InputError(f"{name} has {len(values)} entries; give {length}")
    return [each(f"an entry of {name}", value) for value in values]


def unmasked(name: str, array: Any) -> NDArray[Any]:
    """Any array, unless it has a mask that NumPy would drop here."""
    rows = array if isinstance(array, (list, tuple)) else [array]
    if any(isinstance(row, np.ma.MaskedArray) and np.any(row.mask) for row in rows):
        raise InputError(f"{name} has masked entries; fill them or leave them out first")
    return np.asarray(array)


def reals(name: str, array: Any, shape: tuple[int | None, ...]) -> NDArray[np.float64]:
    """A contiguous array of doubles. None in the shape stands for any length but 0."""
    made = unmasked(name, array)
    if made.dtype.kind not in "iuf":
        raise TypeError(f"{name} has values of {made.dtype}; give real numbers")
    if made.ndim != len(shape) or not made.size or any(want not in (None, got) for want, got in zip(shape, made.shape)):
        raise InputError(f"{name} has the shape {made.shape}; give {str(shape).replace('None', 'any')}")
    return np.require(made, np.float64, ["C", "A"])


def weight_and_steps(name: str, pair: Any) -> tuple[float, int]:
    """The parameters of a smearing, or zeros for None."""
    weight, steps = (0.0, 0.0) if pair is None else several(name, pair, 2, number)
    return weight, whole(f"the number of steps of {name}", steps, 0)


def momenta(name: str, value: Any) -> dict[str, Any]:
    """The members `momenta` and `momentum_count` of a struct, from None, one triple or several."""
    triples = [] if value is None else [value] if np.shape(value) == (3,) else value
    entries = [n for triple in triples for n in several(name, triple, 3, whole)]
    return {"momenta": ffi.new("int[]", entries), "momentum_count": len(entries) // 3}


def string(name: str, value: Any) -> CData:
    """A C string, or NULL for None."""
    if value is None:
        return ffi.NULL
    encoded = os.fsencode(value if isinstance(value, bytes) else instance(name, value, str))
    if b"\0" in encoded:
        raise InputError(f"{name} has a null character; leave that out")
    return ffi.new("char[]", encoded)


def file_name(path: FilePath) -> CData:
    """The same for a path."""
    return string("the path", os.fspath(path))


@cache
def words(enum: str, prefix: str = "") -> dict[str, int]:
    """The command's words for a C enum: LQ_DILUTE_SPIN_COLOUR, with the prefix DILUTE_, is "spin-colour"."""
    return {
        name.removeprefix("LQ_").removeprefix(prefix).lower().replace("_", "-"): value
        for name, value in sorted(ffi.typeof(enum).relements.items(), key=lambda item: int(item[1]))
    }


def word_for(value: int, choices: dict[str, int]) -> str:
    """The word that stands for this value."""
    return next(word for word, meaning in choices.items() if meaning == value)


def choice(name: str, value: Any, choices: dict[str, int], but: Sequence[str] = ()) -> int:
    """The meaning of a word, in any letter case and with _ for -."""
    word = instance(name, value, str).lower().replace("_", "-")
    if word not in choices or word in but:
        raise InputError(f"{name} is {value!r}; give one of {', '.join(w for w in choices if w not in but)}")
    return choices[word]


def forbid(why: str, **options: object) -> None:
    """Refuse the first of these options that is given, since it would have no effect."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} has no effect {why}; leave it out")


def split_options(options: dict[str, Any], *takers: Callable[..., object]) -> list[dict[str, Any]]:
    """Sort keyword options by the functions that take them, and refuse any other with a list of all."""
    known = [taker.__kwdefaults__ or {} for taker in takers]
    for name in options:
        if not any(name in names for names in known):
            raise TypeError(
                f"there is no option '{name}'; choose from {', '.join(n for names in known for n in names)}"
            )
    return [{name: options[name] for name in names if name in options} for names in known]
