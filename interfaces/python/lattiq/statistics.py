"""Means, errors and fits over an ensemble, which is given in the order of its Markov chain. No context is needed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values as values
from ._library import CData, doubles, ffi, lib, pointers, struct, text
from .correlators import Correlators, from_c, new_slot, to_c
from .errors import InputError, check, warn

Ensemble = Union[Sequence[Correlators], ArrayLike]


def _options(count: int, bin: int | None, streams: Sequence[int] | None, **more: Any) -> CData:
    numbers = ffi.NULL if streams is None else ffi.new("int[]", values.several("streams", streams, count, values.whole))
    return struct("lq_ensemble_options", bin=values.count("bin", bin), stream=numbers, **more)


def _are_sets(ensemble: Any) -> bool:
    return isinstance(ensemble, Sequence) and len(ensemble) > 0 and all(isinstance(c, Correlators) for c in ensemble)


class _Sets:
    """An ensemble as the library's sets of correlators."""

    def __init__(self, ensemble: Any, name: str, traits: dict[str, Any]) -> None:
        if _are_sets(ensemble):
            self.length = len(next(iter(ensemble[0].rows.values()), ()))
            self._slots = [to_c(each.rows, {**each.traits, **traits}, self.length) for each in ensemble]
        else:
            table = values.reals("the ensemble", ensemble, (None, None))
            self.length = table.shape[1]
            self._slots = [to_c({name: row}, traits, self.length) for row in table]
        self.count = len(self._slots)
        self.array = pointers("lq_correlators", [slot[0] for slot in self._slots])


def average(ensemble: Ensemble, *, bin: int | None = None, streams: Sequence[int] | None = None) -> tuple[Any, Any]:
    """The mean and its error, of numbers, of arrays, or of the results of `Operator.measure`.

    Errors include the autocorrelation, or with `bin` come from the jackknife over bins of so many. `streams` numbers
    each member's chain, if there are several. A complex error has those of the real and the imaginary part.
    """
    if _are_sets(ensemble):
        sets, slots = _Sets(ensemble, "", {}), (new_slot(), new_slot())
        check(lib.lq_ensemble_average(sets.array, sets.count, _options(sets.count, bin, streams), *slots))
        return from_c(slots[0]), from_c(slots[1])
    array = values.unmasked("the ensemble", ensemble)
    if array.dtype.kind not in "biufc" or array.ndim == 0 or array.size == 0:
        raise InputError("the ensemble is empty or not of numbers; give one number or array for each configuration")
    array = np.require(array, complex if array.dtype.kind == "c" else float, ["C", "A"])
    table, results = array.reshape(len(array), -1).view(float), np.empty((2, *array.shape[1:]), array.dtype)
    rows, (mean, error) = [doubles(row) for row in table], results.reshape(2, -1)
    options = _options(len(rows), bin, streams)
    check(lib.lq_table_average(rows, len(rows), table.shape[1], options, doubles(mean), doubles(error)))
    return results[0], results[1]


def fit(
    ensemble: Ensemble,
    name: str = "pion",
    *,
    fit: Sequence[int] | None = None,
    states: int | None = None,
    uncorrelated: bool = False,
    bin: int | None = None,
    streams: Sequence[int] | None = None,
    **traits: Any,
) -> dict[str, Any]:
    """A hadron's mass, as in the `masses` of `lattiq spectrum`. If the data give none it is NaN, with a warning.

    The ensemble is the results of `Operator.measure`, of which `name` chooses a row; or a real array
    [configuration, t]. That is a meson's, or with the name "nucleon" a baryon's, and `traits` such as staggered=True
    say more of it. `fit` is a first and a last time slice. By default ranges and models are chosen and averaged.
    """
    sets, result = _Sets(ensemble, name, traits), struct("lq_mass_fit")
    tmin, tmax = (0, 0) if fit is None else values.several("fit", fit, 2, values.whole)
    if fit is not None and tmax <= 0:
        raise InputError(f"fit is {fit}; give a first time slice and a later one")
    more = {"states": values.count("states", states), "uncorrelated": values.flag("uncorrelated", uncorrelated)}
    options = _options(sets.count, bin, streams, tmin=tmin, tmax=tmax, **more)
    check(lib.lq_ensemble_fit_named(sets.array, sets.count, options, values.string("name", name), result, ffi.NULL))
    if math.isnan(result.mass):
        warn(f"{name} has no mass: {text(result.reason)}")
    keys = ("error", "states", "chi2_per_dof", "p_value", "tau_int", "correlated")
    return {"value": result.mass, "range": (result.tmin, result.tmax), **{key: getattr(result, key) for key in keys}}


def effective_mass(
    ensemble: Ensemble,
    name: str = "pion",
    *,
    bin: int | None = None,
    streams: Sequence[int] | None = None,
    **traits: Any,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The effective mass between t and t + 1, and its error, with NaN where there is none. Arguments as for `fit`."""
    sets = _Sets(ensemble, name, traits)
    options, (mass, error) = _options(sets.count, bin, streams), np.empty((2, sets.length))
    row = values.string("name", name)
    check(lib.lq_ensemble_effective_mass_named(sets.array, sets.count, options, row, doubles(mass), doubles(error)))
    return mass, error


def static_potential(wilson_loops: ArrayLike) -> dict[str, Any]:
    """The `potential` at each R - 1 and the Sommer scale `r0`, from Wilson loops or their means."""
    loops = values.reals("wilson_loops", wilson_loops, (None, None))
    potential, r0 = np.empty(len(loops)), ffi.new("double *")
    check(lib.lq_static_potential(doubles(loops), *loops.shape, doubles(potential), r0))
    return {"potential": potential, "r0": r0[0]}


def flow_scales(flow_time: ArrayLike, energy: ArrayLike) -> dict[str, float]:
    """`t0` and `w0`, from a flow's energy density or its mean. One that is not reached is NaN."""
    times = values.reals("flow_time", flow_time, (None,))
    curve = doubles(times), doubles(values.reals("energy", energy, times.shape)), len(times)
    t0, w0 = ffi.new("double *", math.nan), ffi.new("double *", math.nan)
    for name, results in (("t0", (t0, ffi.NULL)), ("w0", (ffi.NULL, w0))):
        if lib.lq_flow_scales(*curve, *results) != lib.LQ_OK:
            warn(f"{name} is NaN: {text(lib.lq_last_error())}")
    return {"t0": t0[0], "w0": w0[0]}


def topological_susceptibility(
    charges: ArrayLike, size: Sequence[int], *, bin: int | None = None, streams: Sequence[int] | None = None
) -> dict[str, float]:
    """Its `value` and `error`, and the charge's `tau_int`, on a periodic lattice of this size."""
    numbers, result = values.reals("charges", charges, (None,)), struct("lq_topology")
    sites = math.prod(values.several("size", size, 4, values.whole))
    check(
        lib.lq_topology_summarize(doubles(numbers), len(numbers), sites, _options(len(numbers), bin, streams), result)
    )
    if math.isnan(result.susceptibility):
        warn(f"the susceptibility is NaN: {text(result.reason)}")
    return {"value": result.susceptibility, "error": result.error, "tau_int": result.tau_int}
