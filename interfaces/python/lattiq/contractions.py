"""Mesons, baryons and sequential sources with any spin matrices. They are computed on the backend."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values as values
from ._library import CData, doubles, ffi, lib, struct
from ._runner import Resource
from .errors import InputError, check
from .field import Field

Spin = Union[str, ArrayLike]


def gamma(name: str) -> NDArray[np.complex128]:
    """The 4x4 product that a name spells, of 1, -, i, gx, gy, gz, gt, g5, C and P: "gxg5", "Cg5" or "P i g5 gz".

    The basis is DeGrand-Rossi's, C is gy gt, and P is (1 + gt) / 2.
    """
    matrix = np.empty((4, 4), np.complex128)
    spelled = values.string("the name", values.instance("the name", name, str))
    check(lib.lq_spin_parse(spelled, ffi.cast("lq_spin_matrix *", doubles(matrix))))
    return matrix


def _matrix(name: str, spin: Spin) -> NDArray[np.complex128]:
    matrix = gamma(spin) if isinstance(spin, str) else np.asarray(spin)
    if matrix.shape != (4, 4) or matrix.dtype.kind not in "iufc" or not np.isfinite(matrix).all():
        raise InputError(f"{name} is no spin matrix; give a name such as 'g5', or a 4x4 array of finite numbers")
    return matrix.astype(np.complex128)


def _hadron(kind: str, sink: Spin, source: Spin | None, projector: Spin | None = None, **more: float) -> CData:
    matrices = {"sink": _matrix("sink", sink)}
    matrices["source"] = matrices["sink"].conj().T if source is None else _matrix("source", source)
    if projector is not None:
        matrices["projector"] = _matrix("projector", projector)
    return struct(kind, **{name: {"e": np.dstack([m.real, m.imag]).tolist()} for name, m in matrices.items()}, **more)


class _Lines:
    """Propagators with their operators, and where and with which momenta they are projected."""

    def __init__(self, fields: Sequence[Field], source_at: Sequence[int] | None, momentum: Any) -> None:
        self.uses: list[Resource] = []
        self.lines = []
        for field in fields:
            operator = values.instance("a propagator", field, Field).operator
            if operator is None:
                raise InputError("a propagator has no operator, which gives its boundary phases; set its .operator")
            self.lines.append({"op": operator._address(operator), "propagator": operator._address(field)})
            self.uses += [operator, field]
        self.first = fields[0]
        places = {field.source_at for field in fields if field.source_at is not None}
        if source_at is None and len(places) > 1:
            raise InputError(f"the propagators have their sources at {sorted(places)}; give source_at to count from")
        place = next(iter(places), (0, 0, 0, 0)) if source_at is None else source_at
        self.source_at = tuple(values.several("source_at", place, 4, values.whole))
        self.projection = struct("lq_projection", source_at=self.source_at, **values.momenta("momentum", momentum))
        self.listed = momentum is not None and np.shape(momentum) != (3,)
        if self.listed and not self.projection.momentum_count:
            raise InputError("the list of momenta is empty; give at least one")

    def has_spin(self, **matrices: object) -> bool:
        if self.first._counts["spins"] == 1:
            values.forbid("on staggered quarks", **matrices)
        return self.first._counts["spins"] > 1

    def contract(self, function: CData, *arguments: Any) -> NDArray[np.complex128]:
        result = np.empty((max(self.projection.momentum_count, 1), self.first.size[3]), np.complex128)
        self.first._runner.call(function, *arguments, 1, self.projection, doubles(result), uses=self.uses)
        return result if self.listed else result.reshape(-1)

    def sequential(self, function: CData, sink_time: int, *arguments: Any) -> Field:
        result, time = self.first._like(), values.whole("sink_time", sink_time)
        self.first._runner.call(function, *arguments, self.projection, time, result, uses=self.uses)
        result.source_at = self.source_at
        return result


def _meson(sink: Spin | None, source: Spin | None) -> CData:
    return _hadron("lq_meson", "g5" if sink is None else sink, source)


def _baryon(sink: Spin | None, source: Spin | None, projector: Spin | None, exchange: float | None) -> CData:
    weight = 1 if exchange is None else values.number("exchange", exchange)
    return _hadron(
        "lq_baryon", "Cg5" if sink is None else sink, source, "P" if projector is None else projector, exchange=weight
    )


def meson(
    quark: Field,
    antiquark: Field,
    sink: Spin | None = None,
    source: Spin | None = None,
    *,
    momentum: Any = None,
    source_at: Sequence[int] | None = None,
) -> NDArray[np.complex128]:
    """tr[sink S source g5 S'^+ g5], summed over each time slice with exp(-i p.x).

    The matrices are names or 4x4 arrays. By default the sink is g5, and the source the sink's adjoint. Staggered quarks
    take none. `momentum` is a triple, for a result [t], or a list of them, for [momentum, t]. Times and positions count
    from the propagators' source.
    """
    lines = _Lines([quark, antiquark], source_at, momentum)
    hadron = _meson(sink, source) if lines.has_spin(sink=sink, source=source) else ffi.NULL
    return lines.contract(lib.lq_contract_mesons, *lines.lines, hadron)


def baryon(
    u: Field,
    d: Field,
    v: Field,
    sink: Spin | None = None,
    source: Spin | None = None,
    projector: Spin | None = None,
    *,
    exchange: float | None = None,
    momentum: Any = None,
    source_at: Sequence[int] | None = None,
) -> NDArray[np.complex128]:
    """eps eps (tr[projector u] tr[R v] + exchange tr[projector u R v]), where R = (sink d source)^T; else as `meson`.

    The defaults make `baryon(u, d, u)` the proton: the sink is C g5, the source its adjoint, the projector
    (1 + gt) / 2, and exchange 1.
    """
    lines = _Lines([u, d, v], source_at, momentum)
    has_spin = lines.has_spin(sink=sink, source=source, projector=projector, exchange=exchange)
    hadron = _baryon(sink, source, projector, exchange) if has_spin else ffi.NULL
    return lines.contract(lib.lq_contract_baryons, lines.lines, hadron)


def sequential_meson(
    quark: Field,
    antiquark: Field,
    sink: Spin | None = None,
    source: Spin | None = None,
    *,
    sink_time: int,
    momentum: Sequence[int] | None = None,
    source_at: Sequence[int] | None = None,
) -> Field:
    """The source for a three-point function of this meson, with the current in its quark.

    With `X = operator.propagator(that, reversed=True)`, `meson(quark, X, G, "1")` is the function for the current G.
    """
    lines = _Lines([quark, antiquark], source_at, momentum)
    return lines.sequential(lib.lq_sequential_meson, sink_time, *lines.lines, _meson(sink, source))


def sequential_baryon(
    u: Field,
    d: Field,
    v: Field,
    sink: Spin | None = None,
    source: Spin | None = None,
    projector: Spin | None = None,
    *,
    current_in: Sequence[int],
    sink_time: int,
    exchange: float | None = None,
    momentum: Sequence[int] | None = None,
    source_at: Sequence[int] | None = None,
) -> Field:
    """The same for a baryon. `current_in` numbers the lines with the current: (0, 2) for the proton's up quarks."""
    lines = _Lines([u, d, v], source_at, momentum)
    bits = sum({1 << values.whole("an entry of current_in", line, 0, 2) for line in current_in})
    return lines.sequential(
        lib.lq_sequential_baryon, sink_time, lines.lines, bits, _baryon(sink, source, projector, exchange)
    )
