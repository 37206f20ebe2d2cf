"""Fermion fields and their arithmetic."""

from __future__ import annotations

import cmath
import numbers
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _values as values
from ._lattice_array import LatticeArray
from ._library import CData, doubles, lib, struct
from ._outputs import output
from .context import Context, given_or_default
from .errors import InputError

if TYPE_CHECKING:
    from .dirac import Operator

SITES = values.words("lq_sites", "SITES_")
BASES = values.words("lq_basis", "BASIS_")
_COUNTS = ("batch", "spins", "colours", "flavours", "ls")


class Field(LatticeArray):
    """A batch of fermion vectors in 64 bits, on the backend. `Operator.field` makes one that suits an action.

    Its arrays are [t, z, y, x, batch, spin, colour], in the DeGrand-Rossi basis. Staggered quarks have one spin.
    G-parity adds an axis for the flavour after the batch, and a fifth dimension one after that. A field of one parity
    has x // 2 in place of x. Fields can be added, subtracted and scaled, and an index or a slice copies vectors of the
    batch.
    """

    _KIND, _ORDER = "lq_field", lib.LQ_SPINOR_LEXICOGRAPHIC
    _SETTABLE = ("info", "operator", "source_at")

    batch: int
    sites: str
    """One of "all", "even" and "odd"."""
    operator: Operator | None
    """That for which it was made. Contractions take the boundary phases from it."""
    source_at: tuple[int, ...] | None
    """Where its source is, if that is known. Contractions count from there."""
    info: dict[str, Any]
    """Of a solution: `residual`, `iterations`, `solver`, `solve_seconds` and more."""

    def __init__(
        self,
        size: Sequence[int],
        batch: int = 1,
        *,
        spins: int = 4,
        colours: int = 3,
        flavours: int = 1,
        ls: int = 1,
        sites: str = "all",
        context: Context | None = None,
    ) -> None:
        """Zeros."""
        counts = {name: values.whole(name, n, 1) for name, n in zip(_COUNTS, (batch, spins, colours, flavours, ls))}
        shape = struct("lq_field_shape", sites=values.choice("sites", sites, SITES), **counts)
        context = given_or_default(context)
        self._create(context, lib.lq_field_new, context, values.several("size", size, 4, values.whole), shape)

    @classmethod
    def _made_by(cls, operator: Operator, constructor: CData, *arguments: Any) -> Field:
        field = cls.__new__(cls)
        field._create(operator.context, constructor, operator, *arguments)
        field.operator = operator
        return field

    def _create(self, context: Context, constructor: CData, *arguments: Any) -> None:
        super().__init__(context)
        self._runner.call(constructor, *arguments, self._slot)
        self._learn_geometry()
        self._counts: dict[str, int] = self._runner.ask(
            lib.lq_field_get_shape,
            self,
            read=lambda shape: {name: getattr(shape, name) for name in (*_COUNTS, "sites")},
        )
        self.sites = values.word_for(self._counts.pop("sites"), SITES)
        self.batch, spins, colours, flavours, ls = self._counts.values()
        x, y, z, t = self.block.size
        axes = {
            "t": t,
            "z": z,
            "y": y,
            **({"x": x} if self.sites == "all" else {"x // 2": x // 2}),
            "batch": self.batch,
        }
        axes.update({name: length for name, length in (("flavour", flavours), ("s", ls)) if length > 1})
        axes.update(spin=spins, colour=colours)
        self.shape, self._axes = tuple(axes.values()), ", ".join(axes)
        self.operator, self.source_at, self.info = None, None, {}

    def _like(self, batch: int | None = None) -> Field:
        counts = {**self._counts, "batch": batch or self.batch}
        made = Field(self.size, sites=self.sites, context=self.context, **counts)
        made.operator, made.source_at = self.operator, self.source_at
        return made

    @classmethod
    def read(
        cls,
        path: values.FilePath,
        *,
        basis: str | None = None,
        sites: str | None = None,
        context: Context | None = None,
    ) -> Field:
        """The vectors in a file of lattiq, MILC, Chroma, QUDA or tmLQCD. Some need their spin `basis` or their `sites`.

        To contract a stored propagator, read it with `Operator.source(source=path)`, which knows where its source was.
        """
        context, name, info = given_or_default(context), values.file_name(path), struct("lq_field_file_info")
        context._runner.call(lib.lq_field_probe, context, name, info)
        if info.needs_parity and sites is None:
            raise InputError("the file has one parity, and does not say which; give sites='even' or 'odd'")
        counts = {count: getattr(info, count) for count in _COUNTS[1:]}
        field = cls(
            list(info.size), info.vectors, sites=sites or values.word_for(info.sites, SITES), context=context, **counts
        )
        number = 0 if basis is None else values.choice("basis", basis, BASES)
        options = struct("lq_field_read_options", has_basis=basis is not None, basis=number)
        context._runner.call(lib.lq_field_read_with, field, name, 0, options)
        return field

    def write(
        self, path: values.FilePath, *, precision: int = 64, description: str | None = None, force: bool = False
    ) -> None:
        """Write all the vectors as a LIME file. Without `force`, a file of another kind is not replaced."""
        bits, words = values.whole("precision", precision, 1), values.string("description", description)
        options = struct("lq_field_write_options", precision=bits, description=words)
        self._runner.call(lib.lq_field_write, self, output(self.context, path, lib.LQ_KIND_PROPAGATOR, force), options)

    def assign(self, array: Any) -> Field:
        """Replace the values by those of another Field, a NumPy or DLPack array, or one number; and return self.

        An array on the host may be real or strided. One on the GPU is complex and contiguous, and never leaves it.
        """
        source_at = array.source_at if isinstance(array, Field) else None
        if isinstance(array, Field) and array.sites != self.sites:
            raise InputError(f"the fields cover {self.sites} and {array.sites} sites; use on_sites() first")
        if isinstance(array, Field) and array.context is self.context:
            self._runner.call(lib.lq_field_copy, self, array)
        elif _is_number(array) and array == 0 and self.context.rank_count == 1:  # other ranks may give arrays
            self._runner.call(lib.lq_field_zero, self)
        else:
            self._import(np.broadcast_to(array, self.shape) if _is_number(array) else array)
        self.source_at, self.info = source_at, {}
        return self

    def copy(self) -> Field:
        """A copy on the same backend."""
        return self._like().assign(self)

    def on_sites(self, sites: str) -> Field:
        """A copy on "even", "odd" or "all" sites, with zeros where this field has none."""
        made = Field(self.size, sites=sites, context=self.context, **self._counts)
        self._runner.call(lib.lq_field_copy, made, self)
        made.operator, made.source_at = self.operator, self.source_at
        return made

    def norm2(self) -> NDArray[np.float64]:
        """The squared norm of each vector, over all ranks."""
        result = np.empty(self.batch)
        self._runner.call(lib.lq_field_norm2, self, doubles(result))
        return result

    def dot(self, other: Field) -> NDArray[np.complex128]:
        """The sum of conj(self) other for each vector, over all ranks."""
        result = np.empty(self.batch, np.complex128)
        self._runner.call(lib.lq_field_dot, self, values.instance("other", other, Field), doubles(result))
        return result

    def _set_sum(self, own_factor: complex, other: Field, factor: complex) -> Field:
        a, b = complex(factor), complex(own_factor)
        if not (cmath.isfinite(a) and cmath.isfinite(b)):
            raise InputError("the factor is not finite; give one that is")
        self._runner.call(lib.lq_field_axpby, self, [a.real, a.imag], other, [b.real, b.imag])
        self.source_at, self.info = self.source_at if self.source_at == other.source_at else None, {}
        return self

    def __add__(self, other: Field) -> Field:
        return self.copy()._set_sum(1, other, 1) if isinstance(other, Field) else NotImplemented

    def __iadd__(self, other: Field) -> Field:
        return self._set_sum(1, other, 1) if isinstance(other, Field) else NotImplemented

    def __sub__(self, other: Field) -> Field:
        return self.copy()._set_sum(1, other, -1) if isinstance(other, Field) else NotImplemented

    def __isub__(self, other: Field) -> Field:
        return self._set_sum(1, other, -1) if isinstance(other, Field) else NotImplemented

    def __mul__(self, factor: complex) -> Field:
        if not _is_number(factor):
            return NotImplemented
        return self._like()._set_sum(0, self, factor)

    def __rmul__(self, factor: complex) -> Field:
        return self.__mul__(factor)

    def __imul__(self, factor: complex) -> Field:
        if not _is_number(factor):
            return NotImplemented
        return self._set_sum(0, self, factor)

    def __truediv__(self, divisor: complex) -> Field:
        if not _is_number(divisor):
            return NotImplemented
        return self * (1 / complex(divisor))

    def __itruediv__(self, divisor: complex) -> Field:
        if not _is_number(divisor):
            return NotImplemented
        return self.__imul__(1 / complex(divisor))

    def __neg__(self) -> Field:
        return self * -1

    def __len__(self) -> int:
        return self.batch

    def __getitem__(self, index: int | slice) -> Field:
        chosen = self._vectors(index)
        made = self._like(len(chosen))
        for place, vector in enumerate(chosen):
            self._runner.call(lib.lq_field_copy_vectors, made, place, self, vector, 1)
        return made

    def __setitem__(self, index: int | slice, array: Any) -> None:
        chosen = self._vectors(index)
        with self._like(len(chosen)).assign(array) as given:
            for place, vector in enumerate(chosen):
                self._runner.call(lib.lq_field_copy_vectors, self, vector, given, place, 1)
        self.info = {}

    def _vectors(self, index: int | slice) -> Sequence[int]:
        if not isinstance(index, (slice, numbers.Integral)):
            raise TypeError(f"the index is {index!r}; give a number or a slice of the batch, or index numpy()")
        chosen = range(self.batch)[index] if isinstance(index, slice) else [range(self.batch)[index]]
        if not chosen:
            raise InputError(f"the slice has none of the {self.batch} vectors; take at least one")
        return chosen

    def _describe(self) -> str:
        sites = "" if self.sites == "all" else f" ({self.sites} sites)"
        return f"{self._lattice()}{sites}, shape {self.shape}, on {self.context.backend}"


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Complex) and not isinstance(value, bool)
