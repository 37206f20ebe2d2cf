"""Gauge fields."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _gauge_files, _smoothing
from . import _values as values
from ._lattice_array import LatticeArray
from ._library import doubles, ffi, lib, struct
from ._outputs import output
from .context import Context, given_or_default
from .errors import InputError, warn

SU3_TOLERANCE = 1e-5
"""Rounding to 32 bits stays well below it."""
MOST_TO_PROJECT = 0.5
"""A folded-in sign or a stray zero link is further away, and projecting would hide it."""


class Gauge(LatticeArray):
    """SU(3) links. Make one with `read`, `unit`, `random` or `from_numpy`.

    Its arrays are [t, z, y, x, mu, row, column], with mu in the order x, y, z, t, and hold no boundary phases. Only
    `assign` and Markov chains change the links, and operators then follow. `smear`, `fix` and `flow` make new fields.
    """

    _KIND, _ORDER = "lq_gauge", lib.LQ_GAUGE_LEXICOGRAPHIC
    _axes = "t, z, y, x, mu, row, column"
    _start: str | None  # "cold" or "hot", until the links change

    info: dict[str, Any]
    """What is known of these links: the header of their file, their place in a chain, or how they were fixed."""

    def __init__(self, size: Sequence[int], *, context: Context | None = None) -> None:
        """Unit links."""
        extents = values.several("size", size, 4, values.whole)
        self._create(given_or_default(context), lib.lq_gauge_new, extents, ffi.NULL)
        self._start = "cold"

    def _create(self, context: Context, constructor: Any, *arguments: Any, after: Sequence[Any] = ()) -> None:
        super().__init__(context)
        self._runner.call(constructor, context, *arguments, self._slot, *after)
        self._learn_geometry()
        self.shape = (*self.block.size[::-1], 4, 3, 3)
        self._version = 0
        self._changed()

    def _changed(self) -> None:
        self._version += 1
        self._start = None
        self.info = {}

    @classmethod
    def unit(cls, size: Sequence[int], *, context: Context | None = None) -> Gauge:
        """A cold start, on a lattice with these extents in x, y, z and t."""
        return cls(size, context=context)

    @classmethod
    def random(cls, size: Sequence[int], seed: int, *, context: Context | None = None) -> Gauge:
        """A hot start. The links are the same on any rank grid."""
        gauge = cls(size, context=context)
        gauge._runner.call(lib.lq_gauge_randomize, gauge, values.seed_of(seed))
        gauge._start = "hot"
        return gauge

    @classmethod
    def read(cls, path: values.FilePath, *, context: Context | None = None, **options: Any) -> Gauge:
        """Read and check a file of any format.

        The options are format, size, ignore_checksum, reunitarize and any_links.
        """
        (known,) = values.split_options(options, _gauge_files.read_options)
        arguments = values.file_name(path), _gauge_files.read_options(**known)
        gauge, info = cls.__new__(cls), struct("lq_file_info")
        gauge._create(given_or_default(context), lib.lq_gauge_read, *arguments, after=[info])
        gauge.info = _gauge_files.facts(info)
        return gauge

    @classmethod
    def from_numpy(
        cls, array: Any, size: Sequence[int] | None = None, *, context: Context | None = None, **options: bool
    ) -> Gauge:
        """The links of any array that `assign` takes, with its options.

        On several ranks a block does not tell the whole lattice, so give its `size`, or the context's `ranks`.
        """
        context = given_or_default(context)
        if size is None:
            shape = tuple(array.shape if hasattr(array, "shape") else np.shape(array))
            if shape[4:] != (4, 3, 3):
                raise InputError(f"the array has the shape {shape}; give [{cls._axes}]")
            if context.rank_count > 1 and not context._grid:
                raise InputError("on several ranks the array is one block; give the whole lattice's size too")
            size = [length * ranks for length, ranks in zip(shape[3::-1], context._grid or (1, 1, 1, 1))]
        gauge = cls(size, context=context)
        gauge._take(array, **options)
        return gauge

    def assign(self, array: Any, *, reunitarize: bool = False, any_links: bool = False) -> Gauge:
        """Replace the links by those of another Gauge, or of a NumPy or DLPack array, and return self.

        Links outside SU(3) are refused and change nothing, unless `reunitarize` projects or `any_links` keeps them.
        """
        with Gauge(self.size, context=self.context) as checked:
            checked._take(array, reunitarize=reunitarize, any_links=any_links)
            self._copy_from(checked)
        return self

    def _take(self, array: Any, *, reunitarize: bool = False, any_links: bool = False) -> None:
        self._changed()
        if isinstance(array, Gauge) and array.context is self.context:
            self._copy_from(array)
        else:
            self._import(array)
        projects = values.flag("reunitarize", reunitarize)
        error = self._number(lib.lq_gauge_su3_error)
        if error > (
            MOST_TO_PROJECT if projects else math.inf if values.flag("any_links", any_links) else SU3_TOLERANCE
        ):
            cure = "give reunitarize=True" if error < MOST_TO_PROJECT else "keep them with any_links=True alone"
            raise InputError(
                f"the links are {error:.2g} away from SU(3); check that the axes are [{self._axes}] and that no "
                f"signs are folded in, or {cure}"
            )
        if projects:
            self._runner.call(lib.lq_gauge_reunitarize, self)

    def _copy_from(self, other: Gauge) -> None:
        try:
            self._runner.call(lib.lq_gauge_copy, self, other)
        finally:
            self._changed()

    def copy(self) -> Gauge:
        """A copy on the same backend."""
        made = self._bare_copy()
        made.info, made._start = dict(self.info), self._start
        return made

    def _bare_copy(self) -> Gauge:
        made = Gauge(self.size, context=self.context)
        made._copy_from(self)
        return made

    def write(
        self,
        path: values.FilePath,
        format: str = "ildg",
        *,
        precision: int | None = None,
        label: str | None = None,
        sequence: int | None = None,
        lfn: str | None = None,
        force: bool = False,
    ) -> None:
        """Write a gauge file. `label`, `sequence` and `lfn` default to those in `info`.

        Without `force`, a file with other links or of another kind is not replaced.
        """
        number = (self.info.get("sequence") or 0) if sequence is None else sequence
        options = struct(
            "lq_write_options",
            format=values.choice("format", format, _gauge_files.FORMATS, but=["default"]),
            precision=values.count("precision", precision),
            label=values.string("label", self.info.get("label") if label is None else label),
            sequence=values.whole("sequence", number, -(2**63), 2**63 - 1),
            lfn=values.string("lfn", self.info.get("lfn") if lfn is None else lfn),
        )
        self._runner.call(lib.lq_gauge_write, self, output(self.context, path, lib.LQ_KIND_GAUGE, force, self), options)
        if not (precision or self.info.get("precision") == 32 or lib.lq_file_format_has_precision(options.format, 64)):
            warn(f"the {format} format has only 32 bits, so the links in the file are rounded")

    def _number(self, function: Any, *more: Any) -> float:
        result = ffi.new("double *")
        self._runner.call(function, self, result, *more)
        return float(result[0])

    def plaquette(self, planes: str = "all") -> float:
        """The mean of Re tr / 3 over "all" plaquettes, or the "spatial" or "temporal" ones: 1 for unit links."""
        index = values.choice("planes", planes, {"all": 0, "spatial": 1, "temporal": 2})
        means = ffi.new("double[3]")
        self._runner.call(lib.lq_gauge_plaquette, self, means, means + 1, means + 2)
        return float(means[index])

    def rectangle(self) -> float:
        """The same for the 1x2 rectangles."""
        return self._number(lib.lq_gauge_rectangle)

    def polyakov(self) -> complex:
        """The mean over space of tr / 3 of the product of the time links."""
        loop = ffi.new("double[2]")
        self._runner.call(lib.lq_gauge_polyakov, self, loop)
        return complex(*loop)

    def link_trace(self) -> complex:
        """The mean of tr U / 3."""
        trace = ffi.new("double[2]")
        self._runner.call(lib.lq_gauge_det_trace, self, ffi.NULL, trace)
        return complex(*trace)

    def unitarity(self) -> float:
        """The largest entry of U U^+ - 1."""
        return self._number(lib.lq_gauge_unitarity)

    def is_open(self) -> bool:
        """Whether the boundaries in time are open."""
        result = ffi.new("bool *")
        self._runner.call(lib.lq_gauge_is_open, self, result)
        return bool(result[0])

    def energy_charge(self) -> dict[str, Any]:
        """The clover `energy` density and topological `charge`, and `energy_slices` and `charge_slices` by time."""
        totals, slices = ffi.new("double[2]"), np.empty((2, self.size[3]))
        self._runner.call(lib.lq_gauge_energy_charge_slices, self, totals, totals + 1, *map(doubles, slices))
        return {"energy": totals[0], "charge": totals[1], "energy_slices": slices[0], "charge_slices": slices[1]}

    def wilson_loops(self, r_max: int, t_max: int) -> NDArray[np.float64]:
        """The mean loops of R steps in space and T in time, as [R - 1, T - 1]."""
        loops = np.empty(
            (values.whole("r_max", r_max, 1, min(self.size[:3])), values.whole("t_max", t_max, 1, self.size[3]))
        )
        self._runner.call(lib.lq_gauge_wilson_loops, self, *loops.shape, doubles(loops))
        return loops

    def smear(self, kind: str, *parameters: float) -> Gauge:
        """New, smeared links: `smear("ape", 0.5, 10)`, or as with the command `smear("hyp:0.75,0.6,0.3,1")`.

        The kinds are ape, ape3, stout, stout3 and hyp. The last parameter is the number of steps.
        """
        smearing, made = _smoothing.link_smearing(kind, parameters), self._bare_copy()
        self._runner.call(lib.lq_gauge_smear, made, smearing)
        return made

    def fix(self, gauge: str = "landau", *, tol: float | None = None, max_iterations: int | None = None) -> Gauge:
        """New links in "landau" or "coulomb" gauge. Their `info` has `functional`, `theta` and `iterations`."""
        condition = values.choice("the gauge", gauge, values.words("lq_gauge_condition", "GAUGE_"), but=["unfixed"])
        limit = values.count("max_iterations", max_iterations)
        options = struct("lq_fix_options", tolerance=values.positive("tol", tol), max_iterations=limit)
        made, result = self._bare_copy(), struct("lq_fix_result")
        self._runner.call(lib.lq_gauge_fix, made, condition, options, result)
        made.info = {key: self.info[key] for key in ("label", "sequence") if key in self.info}
        made.info.update({key: getattr(result, key) for key in ("functional", "theta", "slice_theta", "iterations")})
        return made

    def flow(
        self, time: float, step: float = 0.01, *, adaptive: float | None = None, flow_action: str = "wilson"
    ) -> dict[str, Any]:
        """Run the gradient flow on a copy, with fixed steps or with an `adaptive` tolerance such as 1e-5.

        The result has the arrays `flow_time` and `plaquette`, those of `energy_charge`, the scales `t0` and `w0`, and
        the flowed `gauge`. A scale that is not reached is NaN.
        """
        step = values.positive("step", values.number("step", step))
        tolerance = values.positive("adaptive", adaptive)
        return _smoothing.flow(self._bare_copy(), values.number("time", time), step, tolerance, flow_action)

    def _fingerprint(self) -> int:
        """A number from which these links get noise of their own. It is the same on any rank grid."""
        if "fingerprint" in self.info:
            return int(self.info["fingerprint"], 16)
        # Few digits, so that a change of the last bits between backends seldom matters.
        facts = f"{self.size} {self.plaquette():.10e} {abs(self.link_trace()):.10e}"
        return int.from_bytes(hashlib.sha256(facts.encode()).digest()[:8], "big")

    def _describe(self) -> str:
        return f"{self._lattice()} on {self.context.backend}"
