"""Eigenvalues and eigenvectors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _values as values
from ._library import CData, lib, read_doubles
from ._outputs import output
from ._runner import Resource
from .field import Field

if TYPE_CHECKING:
    from .dirac import Operator


class Modes(Resource):
    """Orthonormal eigenvectors on the backend, from `Operator.eigen` or `Operator.read_modes`.

    `modes[i]` is a copy of one vector, and a solve takes them all as `deflate=modes`.
    """

    eigenvalues: NDArray[np.float64]
    """From the end of the spectrum inward."""
    residuals: NDArray[np.float64]
    """|A v - lambda v| of each."""
    info: dict[str, Any]
    """Of a search: `iterations`, `tolerance`, `block` and `solve_seconds`."""

    def __init__(self, operator: Operator, constructor: CData, argument: CData, *after: CData) -> None:
        super().__init__(operator._runner, "lq_modes")
        self.operator, self.info = operator, {}
        operator._call(constructor, argument, self._slot, *after)
        count = self._runner.ask(lib.lq_modes_count, self)
        self.eigenvalues, self.residuals = (
            self._runner.ask(getter, self, read=lambda pointer: read_doubles(pointer, count))
            for getter in (lib.lq_modes_values, lib.lq_modes_residuals)
        )

    def __len__(self) -> int:
        return len(self.eigenvalues)

    def __getitem__(self, index: int) -> Field:
        return self.vectors(range(len(self))[values.whole("the index", index)], 1)

    def vectors(self, first: int = 0, count: int | None = None) -> Field:
        """A copy of some vectors or all, as one batch on all sites. Even-odd modes are zero on the odd ones."""
        first = values.whole("first", first, 0, len(self) - 1)
        field = self.operator.field(values.count("count", count, len(self) - first) or len(self) - first)
        self._runner.call(lib.lq_modes_get, self, first, field)
        return field

    def save(self, path: values.FilePath, *, force: bool = False) -> None:
        """Write a file, as `lattiq eigen --save` does. Without `force`, one of another kind is not replaced."""
        self._runner.call(lib.lq_modes_save, self, output(self.operator.context, path, lib.LQ_KIND_MODES, force))

    def _describe(self) -> str:
        return f"{len(self)} of {self.operator.action}, from {self.eigenvalues[0]:.6g} to {self.eigenvalues[-1]:.6g}"
